"""The reading order of the blocks on a leaf."""

import numpy as np

from docsum_gui.core.words import Floats, Ints
from docsum_gui.structure.layout.lines import LEAF_APART, BodyFont

MOST_BLOCKS = 250  # ordering is cubic; past this many on a leaf, the smallest follow their neighbours
BAND_GAP = 1.2  # pitches of white across the whole leaf
NEAR = 4  # pitches; with body text this near on both sides, a gap is only that over a heading
FEWEST_WORDS = 7  # for a block to be text
WIDEST_SIDE = 0.6  # of a full line: a heading in the margin
TALLEST_SIDE = 14  # pitches
OTHER_SIZE = 0.07  # the least difference between the fonts above and below such a gap


def bands(boxes: Floats, sizes: Floats, weights: Floats, graphics: Floats, font: BodyFont) -> Ints:
    """Numbers the blocks by horizontal band. One ends at a gap across the leaf with a rule or a change of font."""
    order = np.argsort(boxes[:, 1])
    tops, bottoms = boxes[order[1:], 1], np.maximum.accumulate(boxes[order[:-1], 3])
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
    band = np.zeros(len(boxes), int)
    band[order[1:]] = np.cumsum(changes | (ruled & (tops > bottoms)))
    return band


def reading_order(boxes: Floats, band: Ints, font: BodyFont) -> Ints:
    """Breuel's partial order, band by band.

    A block precedes one below it that it overlaps horizontally, and one to its right unless a block that overlaps
    both lies between them.
    """
    by_area = np.argsort(-(boxes[:, 2:] - boxes[:, :2]).prod(axis=1), kind="stable")
    chosen = by_area[:MOST_BLOCKS]
    chosen = chosen[np.argsort(boxes[chosen, 1], kind="stable")]
    (x0, y0, x1, y1), band = _in_their_columns(_over_their_text(boxes[chosen], font), font).T, band[chosen]
    margin = np.minimum(font.size, (x1 - x0) / 4)  # of overlap, which a hanging hyphen or some skew may cause
    left_of = (x1 - margin)[:, None] <= x0 + margin
    over = ~left_of & ~left_of.T & ((y0 + y1)[:, None] < y0 + y1)
    steps = over.astype(np.float32)
    precedes = over | (left_of & (steps @ steps == 0).T)
    precedes = np.where(band[:, None] == band, precedes, band[:, None] < band)
    waiting, order = precedes.sum(axis=0), []
    for _ in chosen:
        order.append(block := waiting.argmin())  # the highest that is free, or that breaks a cycle most cheaply
        waiting -= precedes[block]
        waiting[block] = 2 * MOST_BLOCKS + 1
    return _with_the_rest(boxes, chosen[order], by_area[MOST_BLOCKS:])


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


def side_headings(boxes: Floats, font: BodyFont) -> Ints:
    """For each block of a leaf that stands in an empty left margin, level with the top of a block of text, that block.

    For the others, -1.
    """
    x0, y0, x1, y1 = boxes.T
    full = np.abs((x1 - x0) / font.measure - 1) < 0.15
    in_margin = (
        (x1 - x0 < WIDEST_SIDE * font.measure)
        & (x1 - x0 > 3 * font.size)
        & (x1 < x0[full].min(initial=np.inf))
        & full.any()
    )
    level = (np.abs(y0 - y0[:, None]) < font.pitch) & (x0 > x1[:, None]) & (x1 - x0 > 0.7 * font.measure)
    level &= (in_margin & (y1 - y0 < TALLEST_SIDE * font.pitch))[:, None]
    return np.where(level.any(axis=1), np.where(level, x0, np.inf).argmin(axis=1), -1)


def _over_their_text(boxes: Floats, font: BodyFont) -> Floats:
    """The boxes, with each side heading moved to just above the text that it heads."""
    text = side_headings(boxes, font)
    x0, y0, x1, _ = boxes[text].T
    return np.where((text >= 0)[:, None], np.column_stack([x0, y0 - 0.2, x1, y0 - 0.1]), boxes)


def _in_their_columns(boxes: Floats, font: BodyFont) -> Floats:
    """The boxes, with each short heading widened to the column under it, so that it follows what overhangs that."""
    x0, y0, x1, y1 = boxes.T
    gap = y0 - y1[:, None]
    under = (gap > -font.size) & (gap < 2 * font.pitch) & (np.abs((x1 - x0) / font.measure - 1) < 0.15)
    under &= (x0 - font.size < x0[:, None]) & (x1[:, None] < x1) & (y1 - y0 < 3 * font.pitch)[:, None]
    column = np.where(under.any(axis=1), under.argmax(axis=1), np.arange(len(boxes)))
    return np.column_stack([x0[column], y0, x1[column], y1])
