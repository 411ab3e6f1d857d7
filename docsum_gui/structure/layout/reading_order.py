"""The reading order of the blocks on a leaf."""

import numpy as np

from docsum_gui.core.words import Floats, Ints
from docsum_gui.structure.layout.layout_loops import in_columns, partial_order
from docsum_gui.structure.layout.lines import LEAF_APART, BodyFont

MOST_BLOCKS = 250  # ordering is cubic; past this many on a leaf, the smallest follow their neighbours
BAND_GAP = 1.2  # pitches of white across the whole leaf
NEAR = 4  # pitches; with body text this near on both sides, a gap is only that over a heading
FEWEST_WORDS = 7  # for a block to be text
OTHER_SIZE = 0.07  # the least difference between the fonts above and below such a gap


def bands(boxes: Floats, sizes: Floats, weights: Floats, graphics: Floats, font: BodyFont) -> Ints:
    """Numbers the blocks by horizontal band. One ends at a gap across the leaf with a rule or a change of font."""
    order = np.argsort(boxes[:, 1])
    tops, bottoms = boxes[order[1:], 1], np.maximum.accumulate(boxes[order[:-1], 3])
    band = np.zeros(len(boxes), int)
    if not (tops > bottoms).any():
        return band
    weight, total = np.cumsum(weights[order]), np.cumsum((weights * sizes)[order])
    upper, lower = total[:-1] / weight[:-1], (total[-1] - total[:-1]) / (weight[-1] - weight[:-1]).clip(1e-3)
    x0, y0, x1, y1 = graphics.T[:, :, None]
    inside = (y0 < tops) & (y1 > bottoms)
    ruled = (inside & (y1 - y0 < font.size) & (x1 - x0 > 1.5 * font.measure)).any(axis=0)
    pictured = (inside & (y1 - y0 > font.pitch)).any(axis=0)
    changes = (tops - bottoms > BAND_GAP * font.pitch) & (np.abs(lower / upper - 1) > OTHER_SIZE) & ~pictured
    text = boxes[(np.abs(sizes / font.size - 1) < OTHER_SIZE / 2) & (weights > FEWEST_WORDS)]
    above, below = bottoms - text[:, 3, None], text[:, 1, None] - tops
    changes &= ~np.all([((gap >= 0) & (gap < NEAR * font.pitch)).any(axis=0) for gap in (above, below)], axis=0)
    band[order[1:]] = np.cumsum(changes | (ruled & (tops > bottoms)))
    return band


def reading_order(boxes: Floats, band: Ints, font: BodyFont) -> Ints:
    """The order in which the blocks of a leaf are read."""
    chosen, rest = np.arange(len(boxes)), np.empty(0, int)
    if len(boxes) > MOST_BLOCKS:
        chosen, rest = np.split(np.argsort(-(boxes[:, 2:] - boxes[:, :2]).prod(axis=1), kind="stable"), [MOST_BLOCKS])
    chosen = chosen[np.argsort(boxes[chosen, 1], kind="stable")]
    placed = in_columns(boxes[chosen].astype(float), font.size, font.pitch, font.measure)
    return _with_the_rest(boxes, chosen[partial_order(placed, band[chosen].astype(np.intp), font.size)], rest)


def _with_the_rest(boxes: Floats, order: Ints, rest: Ints) -> Ints:
    """The order, with each of the other blocks after the nearest above it in its column, or else before the next."""
    if not len(rest):
        return order
    x0, y0, x1, _ = boxes[order].T
    middle, top = boxes[rest, ::2].mean(axis=1)[:, None], boxes[rest, 1, None]
    astray = np.maximum(x0 - middle, middle - x1).clip(0)
    nearest = (LEAF_APART * astray + np.where(y0 <= top, top - y0, LEAF_APART / 2 + y0)).argmin(axis=1)
    both = np.concatenate([order, rest])
    return both[np.lexsort((boxes[both, 1], np.concatenate([np.arange(len(order)), nearest])))]
