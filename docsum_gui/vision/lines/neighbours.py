"""Which mark follows which along a line of text."""

import numpy as np

from docsum_gui import native
from docsum_gui.core.words import Floats, Ints
from docsum_gui.vision.groups import spread

MAX_STAGGER = 0.42  # of the shorter mark; the middles of "h" and "p" differ by a third, a superscript's by more
MAX_HEIGHT_RATIO = 2.3  # a bracket beside an "a"; a drop cap is taller
LOOK_AHEAD = 3  # marks; enough to pass over a superscript


def neighbours(boxes: Floats, letter: float) -> tuple[Ints, Ints]:
    """Pairs of rows, left and right: each mark with the nearest one on either side that could share its line."""
    after, before = _nearest(native.doubles(boxes).reshape(-1, 4), letter)
    left = np.flatnonzero(after >= 0)
    right = np.flatnonzero((before >= 0) & (after[before] != np.arange(len(boxes))))
    return np.concatenate([left, before[right]]), np.concatenate([after[left], right])


def _nearest(boxes: Floats, letter: float) -> Ints:
    """(2, n): each mark's neighbour on its right, and on its left; -1 if it has none."""
    height, middle = boxes[:, 3] - boxes[:, 1], (boxes[:, 1] + boxes[:, 3]) / 2
    # Marks that can pair share a horizontal band, and are near each other when sorted along it.
    bands = np.floor((middle + np.outer((-1, 1), height * (MAX_STAGGER / 2))) / (letter / 2)).astype(np.int64)
    bands -= bands.min(initial=0)
    order, nearest = np.argsort(boxes[:, 0]), np.full((2, len(boxes)), -1, np.int64)
    if native.compiled:
        recent = np.full((bands.max(initial=0) + 1, LOOK_AHEAD), -1, np.int64)
        marks = boxes, native.integers(order), native.indices(bands, len(recent)), len(boxes)
        native.call("find_neighbours", *marks, LOOK_AHEAD, MAX_STAGGER, MAX_HEIGHT_RATIO, recent, nearest)
        return nearest

    rank, step = spread((bands[1] - bands[0] + 1)[order])
    band = bands[0, order[rank]] + step
    mark, band = order[rank][np.argsort(band, kind="stable")], np.sort(band)
    ahead = [(np.flatnonzero(band[skip:] == band[:-skip]), skip) for skip in range(1, LOOK_AHEAD + 1)]
    left = np.concatenate([mark[places] for places, _ in ahead])
    right = np.concatenate([mark[places + skip] for places, skip in ahead])
    shorter, taller = np.minimum(height[left], height[right]), np.maximum(height[left], height[right])
    fits = (np.abs(middle[left] - middle[right]) < MAX_STAGGER * shorter) & (taller < MAX_HEIGHT_RATIO * shorter)
    left, right = left[fits], right[fits]
    leftwards, rightwards = np.argsort(-np.argsort(order)[right]), np.lexsort((left, boxes[left, 2]))
    nearest[0, left[leftwards]], nearest[1, right[rightwards]] = right[leftwards], left[rightwards]  # the last stays
    return nearest
