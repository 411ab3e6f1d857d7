"""The unseen text that a copy gets over the words of its pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np
import pymupdf
from pikepdf import Name

from docsum_gui.core.layout import Layout
from docsum_gui.core.marking.anchors import centres_inside
from docsum_gui.core.quoting.word_order import printed_lines
from docsum_gui.core.transcript import Transcript, with_extra_words
from docsum_gui.core.words import GAP, Floats, Ints
from docsum_gui.export.copies.assembly import pdf_page
from docsum_gui.export.copies.hidden import placed_words
from docsum_gui.export.material import Material
from docsum_gui.export.pdf.page import PdfPage
from docsum_gui.export.pdf.unseen_text import X_HEIGHT, UnseenFont
from docsum_gui.pages.files import keep_open
from docsum_gui.sheet.passages import printable

SOUND_SHARE = 0.5  # of the words under a page's own text that it must spell as we do; a garbled layer has next to none
LINE_DRIFT = 0.45  # ems by which the baselines of one line may differ; Poppler allows half
MAX_SHIFT = 0.4  # ems by which a word may move, and still cover the middle of its ink


class UnseenLine(NamedTuple):
    texts: list[str]
    points: Floats  # (words, 3, 2) on the page: each word's start and end on the baseline, and its x-line's start


def unseen_lines(material: Material, anew: Set[int], completed: Set[int]) -> dict[int, list[UnseenLine]]:
    """By page: all the words of those that are written `anew`, and what the own text of the `completed` lacks."""
    document, source, lines = material.extract.document, material.extract.source, {}
    if whole := material.extract.transcript:
        document, whole = with_extra_words(document, whole)
    layout, by_page = document.layout, defaultdict(list)
    wanted = anew | {leaf.page for leaf in layout.leaves if leaf.page in completed and leaf.route == "image"}
    for rows in printed_lines(document) if wanted else ():
        if (page := layout.leaves[layout.words.leaf[rows[0]]].page) in wanted:
            by_page[page].append(rows)
    spans = [rows for lines in by_page.values() for rows in lines]
    if by_page and (transcript := material.transcript_of(spans) if document is material.extract.document else whole):
        for page, printed in by_page.items():
            shown = None if page in anew else pdf_page(keep_open(source, source.version()), page)
            known = set() if shown is None else _in_own_layer(shown, layout, np.concatenate(printed), transcript)
            if new := list(_lines(layout, printed, transcript, known)):
                lines[page] = new
    return lines


def add_lines(target: PdfPage, lines: Sequence[UnseenLine], font: UnseenFont) -> None:
    """They are drawn first, when no state that the page's own content leaves behind can matter."""
    content = ""
    for line in lines:
        starts, ends, tops = target.to_pdf(line.points).swapaxes(0, 1)
        content += font.line(line.texts, *_levelled(starts, ends, tops - starts))
    target.page.add_resource(font.font, Name.Font, Name(font.name))
    target.page.contents_add(f"q\n{content}Q\n".encode(), prepend=True)


def _lines(layout: Layout, lines: Sequence[Ints], transcript: Transcript, known: set[int]) -> Iterator[UnseenLine]:
    words = layout.words
    for line in lines:
        texts = {row: GAP if words.covered[row] else printable(transcript.text[row]).strip() for row in line.tolist()}
        if rows := [row for row, text in texts.items() if text and row not in known]:
            leaf = layout.leaves[words.leaf[rows[0]]]
            step = -1 if leaf.direction == "rtl" else 1  # text is laid from the left of the paper
            rows = rows[::step]
            (x0, x1), y = words.box[rows, ::2].T[::step], words.baseline[rows]
            top = y - np.median(words.size[rows])  # one size, or viewers take each word for a line
            points = np.array([[x0, y], [x1, y], [x0, top]]).transpose(2, 0, 1)
            yield UnseenLine([texts[row] for row in rows], leaf.to_page(points))


def _levelled(starts: Floats, ends: Floats, ups: Floats) -> tuple[Floats, Floats, Floats]:
    """The words of a skewed line, each made level, since Poppler would break them where their baseline has drifted.

    It breaks the line for the same reason, so the words also move towards one baseline if that takes little.
    """
    direction = (ends - starts).sum(axis=0)
    along = int(np.abs(direction).argmax())
    across, em = 1 - along, float(np.median(np.abs(ups[:, 1 - along]))) / X_HEIGHT
    heights = (starts[:, across] + ends[:, across]) / 2
    middle, reach = (heights.min() + heights.max()) / 2, LINE_DRIFT * em / 2
    drawn_in = heights.clip(middle - reach, middle + reach)
    starts, ends, ups = starts.copy(), ends.copy(), ups.copy()
    starts[:, across] = ends[:, across] = drawn_in if np.abs(drawn_in - heights).max() <= MAX_SHIFT * em else heights
    ups[:, along] = 0
    return starts, ends, ups


def _in_own_layer(shown: pymupdf.Page, layout: Layout, rows: Ints, transcript: Transcript) -> set[int]:
    """The rows for which the page has sound text already, such as an earlier OCR layer or a typed stamp."""
    own, boxes = placed_words(shown)
    if not own:
        return set()
    ours = layout.page_boxes(rows)
    under = rows[(centres_inside(ours, boxes) | centres_inside(boxes, ours).T).any(axis=1)].tolist()
    theirs, mine = _letters(own), _letters(transcript.text[row] for row in under)
    return set(under) if (theirs & mine).total() >= SOUND_SHARE * len(under) else set()


def _letters(words: Iterable[str]) -> Counter[str]:
    return Counter(re.sub(r"[^\w\0]", "", "\0".join(words).casefold()).split("\0"))
