"""Takes the words of a PDF page from MuPDF, turns them upright and puts them in lines."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from itertools import compress, pairwise
from typing import Self

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from docsum_gui.core.layout import Leaf
from docsum_gui.core.quoting.writing import has_shaped
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.pdf.drawing import entry_boxes, run_contents, run_entries
from docsum_gui.pages.text.clusters import with_clusters
from docsum_gui.pages.text.directions import with_columns
from docsum_gui.pages.text.letters import SAME_BASELINE, SUBSCRIPTS, Letters, Line, as_seen, chars_of

MAX_WORD_GAP = 1.0  # ems; a gutter may be this narrow, and structure/ mends the lines that stretch further
STRETCHED_SPACE = 1.7  # times the page's usual space; a typescript's may pass MAX_WORD_GAP
LEVEL = 0.98  # cosine; a line within 11 degrees of the page's direction is read
X_BAND = (0.45, 0.1)  # ems above the baseline, between which every letter has ink
BLANK = 72  # points; a field this near the words to its left is in their line
LOST_LINE = 0.8  # of a line's width; if its replacement text takes less, words were lost with it
MOST_DIRECTIONS = 6  # of text on a page; the letters round a seal have many more
# Figures over a stroke or straight over others. "10³/5" is a quotient, and "x²₁" and "¹⁴₆C" have two indices.
FRACTION = re.compile(r"(?<![^\W\d])([⁰¹²³⁴-⁹]+)(?:[/∕]?(?=[₀-₉])|⁄)([₀-₉]++|\d++)(?![A-Z])")
VULGAR = {unicodedata.normalize("NFKC", fraction): fraction for fraction in "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"}


@dataclass(frozen=True)
class LayerWords:
    """The words of one page, in the coordinates of its leaf."""

    text: NDArray[np.object_]
    span: NDArray[np.object_]  # that sets most of the word
    x0: Floats
    x1: Floats
    baseline: Floats
    em: Floats
    block: Ints  # MuPDF's, about a paragraph
    painted: Bools
    covered: Bools

    def __len__(self) -> int:
        return len(self.text)

    def take(self, rows: Ints | Bools) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def inserted(self, before: Ints, others: Self) -> Self:
        """With each of the others before that row."""
        return type(self)(*(np.insert(getattr(self, f.name), before, getattr(others, f.name)) for f in fields(self)))

    def boxes(self, above: float = X_BAND[0], below: float = -X_BAND[1]) -> Floats:
        """(n, 4), reaching that many ems from the baseline."""
        return np.column_stack([self.x0, self.baseline - above * self.em, self.x1, self.baseline + below * self.em])

    @property
    def level(self) -> Bools:
        """Whether each word but the last shares its baseline with the next."""
        return np.abs(np.diff(self.baseline)) < SAME_BASELINE * np.maximum(self.em[1:], self.em[:-1])

    def in_lines(self) -> tuple[Self, Bools]:
        """The words from left to right in each line, which OCR may write in any order, and which open a line."""
        level = self.level
        words = self.take(np.lexsort((self.x0, np.cumsum(np.append(True, ~level))[: len(self)])))
        gaps, (smaller, larger) = words.x0[1:] - words.x1[:-1], np.sort([words.em[1:], words.em[:-1]], axis=0)
        spaces = gaps[level & (gaps < 2 * larger)]
        usual = np.median(spaces) if len(spaces) else 0
        joined = level & (gaps < np.maximum(MAX_WORD_GAP * larger, STRETCHED_SPACE * usual)) & (larger < 2 * smaller)
        return words, np.append(True, ~joined)[: len(self)]

    def with_covered(self, covered: Bools) -> Self:
        return replace(self, covered=self.covered | covered)


class TextLayer:
    """A page's words in the order of the file, for each direction in which they run. The page's own comes first."""

    def __init__(self, page: pymupdf.Page, drawing: pymupdf.DisplayList, has_replacements: bool) -> None:
        """Read the text that lies on the page, within its clips and on layers that are on."""
        self._page, self._has_replacements = page, has_replacements
        whole = mupdf.FzMatrix(), mupdf.FzRect(mupdf.fz_infinite_rect), mupdf.FzCookie()
        self._lines = self._read(
            lambda device: mupdf.fz_run_display_list(drawing.this, device, *whole),
            page.rect,
            pymupdf.TEXT_MEDIABOX_CLIP,
        )
        self._entries = np.array(entry_boxes(page), float).reshape(-1, 4)
        self.directions = [(leaf, self._words(self._lines, leaf)) for leaf in _leaves(page, self._lines)]
        self.undrawn: Floats = np.empty((0, 4))  # the middle bands, on the page, of lines that are not drawn at all

    def add_undrawn(self) -> None:
        """Add, as covered words, what the drawn paragraphs lose to a crop, a clip or a layer that is off."""
        width, height = self._page.rect[2:]
        lines, drawn = self._read(self._paint_all, (-width, -height, 2 * width, 2 * height)), set(_places(self._lines))
        blocks = {line["block"] for line in lines if not drawn.isdisjoint(_places([line]))}
        boxes = np.array([line["bbox"] for line in lines if line["block"] not in blocks and _places([line])])
        low, high = boxes.reshape(-1, 2, 2).swapaxes(0, 1)
        inset = (high - low) / 3 * (high - low == (high - low).min(axis=1, keepdims=True))
        self.undrawn, lines = np.hstack([low + inset, high - inset]), [one for one in lines if one["block"] in blocks]
        for number, (leaf, shown) in enumerate(self.directions if not drawn.issuperset(_places(lines)) else ()):
            words, known = self._words(lines, leaf), set(zip(shown.text, shown.x0, shown.baseline, strict=True))
            undrawn = [word not in known for word in zip(words.text, words.x0, words.baseline, strict=True)]
            self.directions[number] = leaf, words.with_covered(np.array(undrawn, bool))

    def _paint_all(self, device: mupdf.FzDevice) -> None:
        run_contents(self._page, device, all_layers=True)
        run_entries(self._page, device)

    def _read(self, paint: Callable[[mupdf.FzDevice], object], area: Sequence[float], flags: int = 0) -> list[Line]:
        """The lines that are painted within an area."""

        def extract(more_flags: int) -> pymupdf.TextPage:
            text = mupdf.FzStextPage(mupdf.FzRect(*area))
            paint(device := mupdf.fz_new_stext_device(text, mupdf.FzStextOptions(flags | more_flags)))
            mupdf.fz_close_device(device)
            return pymupdf.TextPage(text)

        if has_shaped((text := extract(0)).extractText()):
            glyphs = extract(pymupdf.TEXT_IGNORE_ACTUALTEXT | pymupdf.TEXT_PRESERVE_LIGATURES)
            return with_clusters(_lines(glyphs), paint)
        return with_columns(
            _replaced(text, extract(pymupdf.TEXT_IGNORE_ACTUALTEXT)) if self._has_replacements else _lines(text)
        )

    def _words(self, lines: list[Line], leaf: Leaf) -> LayerWords:
        """What is filled in comes last in the file, and is moved to the line in whose blank it stands."""
        words = _words_along(lines, leaf)
        middles = np.column_stack([(words.x0 + words.x1) / 2, words.baseline - words.em / 4])
        places, baseline, block = np.arange(len(words), dtype=float), words.baseline.copy(), words.block.copy()
        for box in on_leaf(leaf, self._entries):
            inside = ((middles > box[:2]) & (middles < box[2:])).all(axis=1)
            for level in np.unique(words.baseline[inside]).tolist():
                own = inside & (words.baseline == level)
                before = ~inside & (np.abs(words.baseline - level) < words.em) & (words.x0 < box[0])
                if before.any() and box[0] - words.x1[label := np.where(before, words.x0, -np.inf).argmax()] < BLANK:
                    places[own], baseline[own], block[own] = places[label], baseline[label], block[label]
        return replace(words, baseline=baseline, block=block).take(np.argsort(places, kind="stable"))


def _places(lines: list[Line]) -> list[tuple[float, float]]:
    return [char["origin"] for line in lines for char in chars_of(line) if char["c"] != " "]


def _lines(text: pymupdf.TextPage) -> list[Line]:
    return [line | {"block": block["number"]} for block in text.extractRAWDICT()["blocks"] for line in block["lines"]]


def _replaced(text: pymupdf.TextPage, glyphs: pymupdf.TextPage) -> list[Line]:
    """The lines, with the text that the file gives in place of some glyphs (ActualText), unless words are lost by it.

    Some files replace a whole line with the hyphen that ends it.
    """
    replaced = _lines(text)
    if len("".join(text.extractText().split())) >= len("".join(glyphs.extractText().split())):
        return replaced
    boxes = np.array([line["bbox"] for line in replaced]).reshape(-1, 2, 2)
    middles, lengths = boxes.mean(axis=1), np.ptp(boxes, axis=1).max(axis=1)
    lines, any_lost = [], False
    for line in _lines(glyphs):
        low, high = np.reshape(line["bbox"], (2, 2))
        inside = np.flatnonzero(((middles >= low) & (middles <= high)).all(axis=1) & (lengths > 0))
        lost = lengths[inside].sum() < LOST_LINE * (high - low).max()
        lines += [line] if lost else [replaced[place] | {"block": line["block"]} for place in inside]
        lengths[inside], any_lost = 0, any_lost or lost
    return lines if any_lost else replaced


def _leaves(page: pymupdf.Page, lines: list[Line]) -> list[Leaf]:
    """The page, turned so that most of its text runs from left to right, and then for each other direction of text."""
    angles = np.arctan2(*np.array([line["dir"][::-1] for line in lines] or [(0, 1)]).T)
    lengths = np.array([sum(len(span["chars"]) for span in line["spans"]) + 1 for line in lines] or [1])
    turns, left, found = np.round(angles / (np.pi / 2)).astype(int) % 4, np.ones(len(angles), bool), list[Leaf]()
    while left.any() and len(found) < MOST_DIRECTIONS:
        # Upright text counts for more, so that a sideways table does not cost the column beside it.
        most = (np.bincount(turns, lengths * left, 4) * [5, 1, 1, 1]).argmax()
        angle = np.quantile(angles[left & (turns == most)], 0.5, method="nearest")
        along = left & (np.cos(angles - angle) > LEVEL)
        is_vertical = any("upright" in line for line in compress(lines, along))
        found.append(_turned(page, 0).directed("ttb") if is_vertical else _turned(page, angle))
        left &= ~along
    return found


def _words_along(lines: list[Line], leaf: Leaf) -> LayerWords:
    """The words of those lines that run along the leaf, in the order of the file."""
    across, down = leaf.matrix[:, 0].tolist()
    lines = [line for line in lines if line["dir"][0] * across + line["dir"][1] * down > LEVEL]
    letters = as_seen(Letters.of(lines, leaf))
    firsts, text = np.flatnonzero(letters.opens), letters.text.tolist()
    texts = ["".join(text[start:stop]) for start, stop in pairwise([*firsts.tolist(), len(text)])]
    # A word is set in the type of its middle letter, counting large ones for more: a raised citation is never it.
    weights = np.cumsum(np.append(0, (letters.em / letters.em.max(initial=1)) ** 6 + 1e-6))
    main = np.searchsorted(weights, (weights[firsts] + weights[np.append(firsts, len(text))[1:]]) / 2) - 1
    return LayerWords(
        text=np.array([word if word.isascii() else FRACTION.sub(_fraction, word) for word in texts], object),
        span=letters.span[main],
        x0=np.minimum.reduceat(letters.x0, firsts),
        x1=np.maximum.reduceat(letters.x1, firsts),
        baseline=letters.baseline[main],
        em=letters.em[main],
        block=letters.block[main],
        painted=letters.painted[main],
        covered=np.zeros(len(firsts), bool),
    )


def _fraction(match: re.Match[str]) -> str:
    """One character where there is one, like ½, and otherwise like ³⁄₁₆."""
    above, below = (unicodedata.normalize("NFKC", figures) for figures in match.groups())
    return VULGAR.get(f"{above}⁄{below}", f"{match[1]}⁄{below.translate(SUBSCRIPTS)}")


def on_leaf(leaf: Leaf, boxes: Floats) -> Floats:
    """Boxes of the page, (n, 4), on the leaf."""
    return np.sort(leaf.from_page(boxes.reshape(-1, 2, 2)), axis=1).reshape(-1, 4)


def on_page(leaf: Leaf, boxes: Floats) -> Floats:
    return np.sort(leaf.to_page(boxes.reshape(-1, 2, 2)), axis=1).reshape(-1, 4)


def _turned(page: pymupdf.Page, angle: float) -> Leaf:
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * [page.rect.width, page.rect.height] @ turn
    width, height = np.ptp(corners, axis=0).tolist()
    return Leaf(page.number, width, height, np.column_stack([turn, turn @ corners.min(axis=0)]), route="text")
