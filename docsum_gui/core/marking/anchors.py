"""Places that outlive an analysis. Marks and labels are stored by page and box, never by the number of a word."""

from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from docsum_gui.core.document import Document, Span
from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Bools, Floats, Ints

DIGITS = 5  # of a fraction of the page: a fiftieth of a pixel at 300 dpi
EDGE = 0.005  # of the page's width, about half a letter: two readings of one word begin and end within it
MAX_SHIFT = 0.03  # of the page, some two lines
FITS = 0.5  # the share of an anchor's words that must fit, for it to be in place
TELLING = 3  # words; the widths of fewer also fit by chance
SAMPLE = 30  # words, by which a longer anchor is aligned


class Spot(NamedTuple):
    """A word's box in fractions of its page, so that it does not depend on what dpi was assumed."""

    page: int
    x0: float
    y0: float
    x1: float
    y1: float


Anchor = tuple[Spot, ...]  # a box for each word: on a skewed page, the box of a line would take in its neighbours


def anchor_of(layout: Layout, span: Span) -> Anchor:
    boxes = fractions(layout, span).astype(float).round(DIGITS).tolist()
    return tuple(Spot(page, *box) for page, box in zip(layout.pages_of(span).tolist(), boxes, strict=True))


def anchor_from_json(spots: Any) -> Anchor:
    """Raises ValueError unless `spots` is a list of [page, x0, y0, x1, y1]."""
    if not (isinstance(spots, list) and spots and all(map(_is_spot, spots))):
        raise ValueError("a place must be a list of [page, x0, y0, x1, y1]")
    return tuple(Spot(*spot) for spot in spots)


def find_words(layout: Layout, anchor: Anchor) -> Ints:
    """The rows of the words at that place, however they have since been split or joined."""
    return np.sort(span_at(layout, anchor))


def span_at(layout: Layout, anchor: Anchor) -> Span:
    """The same, in the anchor's own order."""
    spans: list[Span] = [np.empty(0, np.int64)]
    for page, group in groupby(anchor, lambda spot: spot.page):
        rows, boxes = words_on(layout, page)
        spots = _aligned(np.array(tuple(group), float)[:, 1:], boxes, len(anchor) >= TELLING)
        there = _meet(spots, boxes).any(axis=0)
        nearest = np.abs(boxes[there, None] - spots).sum(axis=2).argmin(axis=1)
        spans.append(rows[there][np.argsort(nearest, kind="stable")])
    rows = np.concatenate(spans)
    return rows[np.sort(np.unique(rows, return_index=True)[1])]


def words_on(layout: Layout, page: int) -> tuple[Ints, Floats]:
    """The rows of a page's words, and their boxes in fractions of it."""
    leaves = [number for number, leaf in enumerate(layout.leaves) if leaf.page == page] or [-1]
    rows = np.arange(*np.searchsorted(layout.words.leaf, np.array([leaves[0], leaves[-1] + 1], np.int32)))
    return rows, fractions(layout, rows)


def fitting(spots: Floats, boxes: Floats) -> Bools:
    """Which boxes begin and end where a spot does, on its line: a row for each spot."""
    offsets = boxes - spots[:, None]
    on_line = np.abs(offsets[..., 1] + offsets[..., 3]) < (spots[:, 3] - spots[:, 1])[:, None]
    return on_line & (np.abs(offsets[..., 0]) < EDGE) & (np.abs(offsets[..., 2]) < EDGE)


def _aligned(spots: Floats, boxes: Floats, is_telling: bool) -> Floats:
    """The spots, moved together to where words of their widths stand.

    Those that were taken from a scan's OCR layer can be a line out of place.
    """
    sample = spots[:SAMPLE]
    if (fit := fitting(sample, boxes).any(axis=1).mean()) >= FITS:
        return spots
    if not is_telling and _meet(spots, boxes).any():
        return spots
    offsets = (boxes - sample[: 2 * TELLING, None]).reshape(-1, 4)
    shifts = (offsets[:, :2] + offsets[:, 2:]) / 2
    shifts = shifts[(np.abs(offsets[:, 0] - offsets[:, 2]) < EDGE) & (np.abs(shifts).max(axis=1) < MAX_SHIFT)]
    shifts = np.tile(shifts[np.argsort(np.hypot(*shifts.T))], 2)
    fits = [fitting(sample + shift, boxes).any(axis=1).mean() for shift in shifts]
    return spots + shifts[np.argmax(fits)] if max(fits, default=0) >= max(FITS, 2 * fit) else spots


def _meet(spots: Floats, boxes: Floats) -> Bools:
    return centres_inside(spots, boxes) | centres_inside(boxes, spots).T


def find_sentences(document: Document, anchor: Anchor) -> list[int]:
    """The body sentences at that place: the parts, if it has since been split, or the whole that it has joined."""
    rows = find_words(document.layout, anchor)
    if not len(rows) or not document.sentences:
        return []
    lengths = np.array([len(sentence.words) for sentence in document.sentences])
    there = np.isin(np.concatenate([sentence.words for sentence in document.sentences]), rows)
    shared = np.add.reduceat(there.astype(int), np.cumsum(lengths) - lengths)
    return np.flatnonzero(2 * shared > np.minimum(lengths, len(rows))).tolist()


def fractions(layout: Layout, rows: Ints) -> Floats:
    return layout.page_boxes(rows) / np.tile(np.array(layout.pages, float)[layout.pages_of(rows)], 2)


def centres_inside(boxes: Floats, others: Floats) -> Bools:
    """A row for each of the boxes, and a column for each of the others."""
    (x, y), (x0, y0, x1, y1) = (boxes[:, :2] + boxes[:, 2:]).T[:, :, None] / 2, others.T.copy()
    return (x0 <= x) & (x <= x1) & (y0 <= y) & (y <= y1)


def _is_spot(spot: Any) -> bool:
    if not (isinstance(spot, list) and len(spot) == 5 and type(spot[0]) is int and 0 <= spot[0] < 2**31):
        return False
    return all(type(value) in (int, float) and -1 <= value <= 2 for value in spot[1:])  # ink may overhang the page
