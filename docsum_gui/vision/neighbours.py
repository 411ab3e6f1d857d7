"""Which mark follows which along a line of text."""

import numpy as np

from docsum_gui.model.words import Floats, Ints
from docsum_gui.vision.groups import least_of_each, spread

MAX_STAGGER = 0.42  # of the shorter mark; the middles of "h" and "p" differ by a third, a superscript's by more
MAX_HEIGHT_RATIO = 2.3  # a bracket beside an "a"; a drop cap is taller
LOOK_AHEAD = 3  # marks; enough to pass over a superscript


def neighbours(boxes: Floats, letter: float) -> tuple[Ints, Ints]:
    """Pairs of rows, left and right: each mark with the nearest one on either side that could share its line."""
    height, middle = boxes[:, 3] - boxes[:, 1], (boxes[:, 1] + boxes[:, 3]) / 2
    # Marks that can pair share a horizontal band, and are near each other when sorted along it.
    top, bottom = (((middle + side * height * MAX_STAGGER / 2) // (letter / 2)).astype(int) for side in (-1, 1))
    mark, step = spread(bottom - top + 1)
    band = top[mark] + step
    order = np.argsort(band * 1e5 + boxes[mark, 0])
    mark, band = mark[order], band[order]
    ahead = [(np.flatnonzero(band[skip:] == band[:-skip]), skip) for skip in range(1, LOOK_AHEAD + 1)]
    left = np.concatenate([mark[places] for places, _ in ahead])
    right = np.concatenate([mark[places + skip] for places, skip in ahead])

    shorter, taller = np.minimum(height[left], height[right]), np.maximum(height[left], height[right])
    fits = (np.abs(middle[left] - middle[right]) < MAX_STAGGER * shorter) & (taller < MAX_HEIGHT_RATIO * shorter)
    left, right = left[fits], right[fits]
    gap = boxes[right, 0] - boxes[left, 2]
    nearest = np.zeros(len(gap), bool)
    nearest[least_of_each(gap, left)] = nearest[least_of_each(gap, right)] = True
    return left[nearest], right[nearest]
