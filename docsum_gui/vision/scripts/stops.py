"""Learns what a leaf's own stop looks like, to tell it from commas, specks and other dots.

In an unfamiliar typeface the network may doubt whether a mark is a period or a comma. But one page prints all its stops
alike, so those of which it is surest settle the rest.
"""

import numpy as np

from docsum_gui.core.arrays import sigmoid
from docsum_gui.core.words import Floats, Ints
from docsum_gui.vision.lines.strip import BASELINE, ROWS, X_HEIGHT, Strip

FEWEST_STOPS = 3  # sure ones that are alike, from which they show the leaf's stop
WIDEST = 14  # columns of the strip; no stop is wider
# By how much prints of one mark differ: in the row of their middle, and in the logarithms of their height and width.
SPREAD = np.array([1.3, 0.13, 0.2])
FARTHEST = 3  # spreads; a mark that is further from the leaf's stop is something else
TALLER, ROUND = 2, 0.25  # spreads by which a comma is taller than a dot; the logarithm of a dot's height over its width
ODDS = (-4, 2.5)  # the least and the most that the network's own log odds count for
MOST_LIKENESS = 3  # the log odds that a shape may add; a mark that the network surely takes for a comma stays one


def shapes_of(strip: Strip, boxes: Floats, line: Ints, column: Ints) -> Floats:
    """(n, 3): the middle, height and width of the ink of marks round those columns, as moments, in SPREADs."""
    unit = strip.x_height[line, None] / X_HEIGHT
    across, down = np.arange(-WIDEST // 2, WIDEST // 2 + 1), np.arange(ROWS)
    sides = BASELINE + (boxes[:, 1::2] - strip.lines.baseline(line, boxes[:, 0])[:, None]) / unit
    ink = strip.pixels.take(column[:, None] + across, axis=0, mode="clip").astype(np.float32)
    ink *= (np.abs(across) < (boxes[:, 2:3] - boxes[:, :1]) / (2 * unit) + 1.5)[..., None]
    ink *= ((down > sides[:, :1] - 2) & (down < sides[:, 1:] + 1))[:, None]

    def moments(profile: Floats, places: Ints) -> tuple[Floats, Floats]:
        shares = profile / profile.sum(axis=1, keepdims=True).clip(1)
        return shares @ places, np.log(shares @ places**2 - (shares @ places) ** 2 + 0.1) / 2

    return np.column_stack([*moments(ink.sum(axis=1), down), moments(ink.sum(axis=2), across)[1]]) / SPREAD


def settled_stops(shapes: Floats, stop: Floats, sure: Floats, is_dot: bool) -> Floats:
    """The chance that each mark is a stop and no comma, from its shape and the chance that the network gave it.

    `sure` is the chance that it is either. If the script's stop `is_dot`, a round mark is likely one wherever
    commas stand out as taller.
    """
    alike = np.exp(-((shapes[:, None] - shapes) ** 2).sum(axis=2) / 2) * sure
    if is_dot:
        height, width = (shapes * SPREAD)[:, 1:].T
        taller = (shapes[:, 1] > shapes[:, 1:2] + TALLER) @ (sure * (1 - stop))
        stop = np.where((taller >= FEWEST_STOPS) & (np.abs(height - width) < ROUND), 0.7 + 0.3 * stop, stop)
    comma = 1 - stop
    support = alike @ (stop**4 - comma**4)
    if support.max(initial=0) < FEWEST_STOPS / 2:
        return stop
    misfit = _misfit(shapes, alike[support.argmax()] * stop)
    rival = np.full(len(shapes), FARTHEST**2 / 2)
    if (others := (misfit > 2) * (comma + 0.1)).sum() > 1:
        rival = np.minimum(rival, _misfit(shapes, alike[(alike @ others).argmax()] * others))
    odds = np.log((stop + 1e-3) / (1.001 - stop)).clip(*ODDS)
    return sigmoid(odds + np.minimum(rival - misfit, MOST_LIKENESS))


def _misfit(shapes: Floats, weights: Floats) -> Floats:
    """Half the squared distance of each shape from their weighted mean."""
    return ((shapes - np.average(shapes, 0, weights)) ** 2).sum(axis=1) / 2
