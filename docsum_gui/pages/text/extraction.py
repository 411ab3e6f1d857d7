"""Takes the words of a PDF page from MuPDF, turns them upright and puts them in lines."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from docsum_gui.core.layout import Leaf
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.hidden.drawings import run_contents

MAX_WORD_GAP = 1.0  # ems; a gutter may be this narrow, and structure/ mends the lines that stretch further
STRETCHED_SPACE = 1.7  # times the page's usual space; a typescript's may pass MAX_WORD_GAP
LEVEL = 0.98  # cosine; a line within 11 degrees of the page's direction is read
SAME_BASELINE = 0.55  # ems; a superscript is raised by less, and the next line lies further
X_BAND = (0.45, 0.1)  # ems above the baseline, between which every letter has ink

Span = dict[str, Any]  # as MuPDF gives it: text of one font, size and colour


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


def drawn_text(drawing: pymupdf.DisplayList) -> pymupdf.TextPage:
    """The text that lies on the page, within its clips and on layers that are on."""
    return pymupdf.TextPage(drawing.get_textpage(pymupdf.TEXT_MEDIABOX_CLIP))


def all_text(page: pymupdf.Page) -> pymupdf.TextPage:
    """Also the text that is cropped off, clipped away or on a layer that is off."""
    width, height = page.rect.width, page.rect.height
    text = mupdf.FzStextPage(mupdf.FzRect(-width, -height, 2 * width, 2 * height))
    run_contents(page, mupdf.fz_new_stext_device(text, mupdf.FzStextOptions()), all_layers=True)
    return pymupdf.TextPage(text)


def read_words(page: pymupdf.Page, text: pymupdf.TextPage, leaf: Leaf | None = None) -> tuple[Leaf, LayerWords]:
    """The words that run along the leaf, in the order of the file. Without a leaf, one is fitted to most of them."""
    lines = {
        (block["number"], number): line
        for block in text.extractDICT()["blocks"]
        for number, line in enumerate(block["lines"])
    }
    leaf = leaf or _upright_leaf(page, list(lines.values()))
    lines = {key: line for key, line in lines.items() if np.dot(line["dir"], leaf.matrix[:, 0]) > LEVEL}
    found = [word for word in text.extractWORDS() if word[5:7] in lines]
    spans = [_span_of(word, lines[word[5:7]]["spans"]) for word in found]
    boxes = on_leaf(leaf, np.array([word[:4] for word in found]))
    return leaf, LayerWords(
        text=np.array([word[4] for word in found], object),
        span=np.array(spans, object),
        x0=boxes[:, 0],
        x1=boxes[:, 2],
        baseline=leaf.from_page(np.array([span["origin"] for span in spans]).reshape(-1, 2))[:, 1],
        em=np.array([span["size"] for span in spans]).clip(1),
        block=np.array([word[5] for word in found], np.intp),
        covered=np.zeros(len(found), bool),
    )


def on_leaf(leaf: Leaf, boxes: Floats) -> Floats:
    """Boxes of the page, (n, 4), on the leaf."""
    return np.sort(leaf.from_page(boxes.reshape(-1, 2, 2)), axis=1).reshape(-1, 4)


def on_page(leaf: Leaf, boxes: Floats) -> Floats:
    return np.sort(leaf.to_page(boxes.reshape(-1, 2, 2)), axis=1).reshape(-1, 4)


def _upright_leaf(page: pymupdf.Page, lines: list[dict[str, Any]]) -> Leaf:
    """The page, turned so that most of its text runs from left to right."""
    angles = np.array([np.arctan2(line["dir"][1], line["dir"][0]) for line in lines] or [0])
    lengths = [sum(len(span["text"]) for span in line["spans"]) for line in lines] or [1]
    turns = np.round(angles / (np.pi / 2)).astype(int) % 4
    # Upright text counts for more, so that a sideways table does not cost the column beside it.
    most = (np.bincount(turns, np.add(lengths, 1), 4) * [5, 1, 1, 1]).argmax()
    angle = np.quantile(angles[turns == most], 0.5, method="nearest")
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * [page.rect.width, page.rect.height] @ turn
    width, height = np.ptp(corners, axis=0).tolist()
    return Leaf(page.number, width, height, np.column_stack([turn, turn @ corners.min(axis=0)]), route="text")


def _span_of(word: tuple[Any, ...], spans: list[dict[str, Any]]) -> dict[str, Any]:
    """The span that sets most of a word. A raised citation is smaller, and so never the one."""
    reaching = [span for span in spans if span["bbox"][0] < word[2] and span["bbox"][2] > word[0]] or spans
    if len(reaching) == 1:
        return reaching[0]

    def claim(span: dict[str, Any]) -> float:
        x0, y0, x1, y1 = span["bbox"]
        shared = max(min(x1, word[2]) - max(x0, word[0]), 0) * max(min(y1, word[3]) - max(y0, word[1]), 0)
        return float(shared * span["size"] ** 6)

    return max(reaching, key=claim)
