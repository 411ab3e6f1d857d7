"""A copy of a scan with unseen text over its words. Its images are untouched."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pymupdf

from docsum_gui.core.anchors import centres_inside
from docsum_gui.core.errors import ExportError
from docsum_gui.core.layout import Layout
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.word_order import printed_lines
from docsum_gui.core.words import GAP, Floats, Ints
from docsum_gui.export.copying import Copy, write_copies
from docsum_gui.export.material import Material
from docsum_gui.export.pdf.assembly import Pages
from docsum_gui.export.pdf.outline import OutlineItem
from docsum_gui.export.pdf.unseen_text import X_HEIGHT, UnseenFont
from docsum_gui.pages.files import PageFile, keep_open
from docsum_gui.sheet.passages import printable

SOUND_SHARE = 0.5  # of the words under a page's own text that it must spell as we do; a garbled layer has next to none
LINE_DRIFT = 0.45  # ems by which the baselines of one line may differ; Poppler allows half
MAX_SHIFT = 0.4  # ems by which a word may move, and still cover the middle of its ink


class UnseenLine(NamedTuple):
    texts: list[str]
    points: Floats  # (words, 3, 2) on the page: each word's start and end on the baseline, and its x-line's start


@dataclass(frozen=True)
class SearchableCopy(Copy):
    lines: dict[int, list[UnseenLine]]  # by page

    def decorate(self, pdf: pymupdf.Document, pages: Pages) -> list[OutlineItem]:
        font = UnseenFont(pdf)
        for number, lines in self.lines.items():
            content = ""
            for line in lines:
                starts, ends, tops = pages[number].to_pdf(line.points).swapaxes(0, 1)
                content += font.line(line.texts, *_levelled(starts, ends, tops - starts))
            pages[number].add_beneath(content.encode(), (font.name, font.xref))
        font.finish()
        return []


def prepare(material: Material) -> SearchableCopy:
    extract, lines = material.extract, {}
    layout, transcript = extract.document.layout, extract.transcript
    assert transcript
    if layout.route == "image":
        if transcript.warnings and not any(text for text in transcript.text if text != GAP):
            raise ExportError(f"It cannot be made searchable. {' '.join(transcript.warnings)}")
        file, by_page = keep_open(extract.source, extract.source.version()), defaultdict(list)
        for rows in printed_lines(extract.document):
            by_page[layout.leaves[layout.words.leaf[rows[0]]].page].append(rows)
        for page in (page for page in extract.shown_pages if page in by_page):
            known = _in_own_layer(file, page, layout, np.concatenate(by_page[page]), transcript)
            if new := list(_lines(layout, by_page[page], transcript, known)):
                lines[page] = new
    return SearchableCopy.of(extract, lines=lines)


def bind(copies: Sequence[SearchableCopy], path: Path, inputs: Sequence[Path], notices: list[str]) -> None:
    write_copies(copies, path, inputs, notices, exact=True)
    for copy in copies:
        if copy.lines:
            notices.append(f"The unseen text of {path.name} is machine-read, and may hold mistakes.")
        else:
            notices.append(f"No text was added to {copy.name}: it has no words that cannot be searched already.")


def _lines(layout: Layout, lines: Sequence[Ints], transcript: Transcript, known: set[int]) -> Iterator[UnseenLine]:
    words = layout.words
    for line in lines:
        texts = {row: GAP if words.covered[row] else printable(transcript.text[row]).strip() for row in line.tolist()}
        if rows := [row for row, text in texts.items() if text and row not in known]:
            (x0, _, x1, _), y = words.box[rows].T, words.baseline[rows]
            top = y - np.median(words.size[rows])  # one size, or viewers take each word for a line
            points = np.array([[x0, y], [x1, y], [x0, top]]).transpose(2, 0, 1)
            yield UnseenLine([texts[row] for row in rows], layout.leaves[words.leaf[rows[0]]].to_page(points))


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


def _in_own_layer(file: PageFile, page: int, layout: Layout, rows: Ints, transcript: Transcript) -> set[int]:
    """The rows for which the page has sound text already, such as an earlier OCR layer or a typed stamp."""
    if (shown := file.pdf_page(page)) is None or not (own := shown.get_text("words")):
        return set()
    boxes = np.array([pymupdf.Rect(word[:4]) * shown.rotation_matrix for word in own])
    ours = layout.page_boxes(rows)
    under = rows[(centres_inside(ours, boxes) | centres_inside(boxes, ours).T).any(axis=1)].tolist()
    theirs, mine = Counter(_letters(word[4]) for word in own), Counter(_letters(transcript.text[row]) for row in under)
    return set(under) if (theirs & mine).total() >= SOUND_SHARE * len(under) else set()


def _letters(word: str) -> str:
    return re.sub(r"\W", "", word.casefold())
