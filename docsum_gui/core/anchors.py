"""Places that outlive an analysis. Marks and labels are stored by page and box, never by the number of a word."""

from typing import Any, NamedTuple

import numpy as np

from docsum_gui.core.document import Document, Span
from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Bools, Floats, Ints

DIGITS = 5  # of a fraction of the page: a fiftieth of a pixel at 300 dpi


class Spot(NamedTuple):
    """A word's box in fractions of its page, so that it does not depend on what dpi was assumed."""

    page: int
    x0: float
    y0: float
    x1: float
    y1: float


Anchor = tuple[Spot, ...]  # a box for each word: on a skewed page, the box of a line would take in its neighbours


def anchor_of(layout: Layout, span: Span) -> Anchor:
    boxes = _fractions(layout, span).astype(float).round(DIGITS).tolist()
    return tuple(Spot(page, *box) for page, box in zip(layout.pages_of(span).tolist(), boxes, strict=True))


def anchor_from_json(spots: Any) -> Anchor:
    """Raises ValueError unless `spots` is a list of [page, x0, y0, x1, y1]."""
    if not (isinstance(spots, list) and spots and all(map(_is_spot, spots))):
        raise ValueError("a place must be a list of [page, x0, y0, x1, y1]")
    return tuple(Spot(*spot) for spot in spots)


def find_words(layout: Layout, anchor: Anchor) -> Ints:
    """The rows of the words at that place, however they have since been split or joined."""
    pages = {spot.page for spot in anchor}
    rows = np.flatnonzero(np.array([leaf.page in pages for leaf in layout.leaves], bool)[layout.words.leaf])
    spots, boxes = np.array(anchor, float), _fractions(layout, rows)
    meet = centres_inside(boxes, spots[:, 1:]) | centres_inside(spots[:, 1:], boxes).T
    return rows[(meet & (layout.pages_of(rows)[:, None] == spots[:, 0])).any(axis=1)]


def find_sentences(document: Document, anchor: Anchor) -> list[int]:
    """The body sentences at that place: the parts, if it has since been split, or the whole that it has joined."""
    rows = find_words(document.layout, anchor)
    if not len(rows) or not document.sentences:
        return []
    lengths = np.array([len(sentence.words) for sentence in document.sentences])
    there = np.isin(np.concatenate([sentence.words for sentence in document.sentences]), rows)
    shared = np.add.reduceat(there.astype(int), np.cumsum(lengths) - lengths)
    return np.flatnonzero(2 * shared > np.minimum(lengths, len(rows))).tolist()


def _fractions(layout: Layout, rows: Ints) -> Floats:
    return layout.page_boxes(rows) / np.tile(np.array(layout.pages, float)[layout.pages_of(rows)], 2)


def centres_inside(boxes: Floats, others: Floats) -> Bools:
    """A row for each of the boxes, and a column for each of the others."""
    centres = (boxes[:, None, :2] + boxes[:, None, 2:]) / 2
    return np.logical_and.reduce((others[:, :2] <= centres) & (centres <= others[:, 2:]), axis=2)


def _is_spot(spot: Any) -> bool:
    if not (isinstance(spot, list) and len(spot) == 5 and type(spot[0]) is int and 0 <= spot[0] < 2**31):
        return False
    return all(type(value) in (int, float) and -1 <= value <= 2 for value in spot[1:])  # ink may overhang the page
