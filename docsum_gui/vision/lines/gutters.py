"""Gutters: white channels that run down beside the aligned ends of many lines."""

import numpy as np

from docsum_gui import native
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.vision.boxes import paint_cells, pick

CELL = np.array([0.2, 0.7])  # letters across and down; only the horizontal needs to be fine
CHANNEL = 3  # cells; the narrowest gutter
REACH = 70  # cells up and down, about twenty lines
NARROW_GAP, NARROW_SUPPORT = 0.75, 7  # letters, and aligned line ends; spaces seldom line up this often by chance
MIN_OBSTACLE = 0.4  # letters; dust does not close a channel
MIN_SUPPORT = 3  # aligned line ends that make a channel; two line up by chance
WIDE_GAPS = ((1.7, 8), (2.5, 5), (3.5, 3))  # letters, and the ends along its channels that make such a gap a gutter
RULE_SUPPORT = 100  # aligned line ends that a rule counts as: more than any gutter needs
MAX_SPACE, MAX_ENCLOSED_SPACE = 5, 14  # letters; the second for a loose line with text above and below


def crosses_gutter(boxes: Floats, left: Ints, right: Ints, letter: float, rules: Floats) -> Bools:
    """Whether the gap between each pair of neighbouring marks is more than a space. Upright rules count as gutters."""
    gap = boxes[right, 0] - boxes[left, 2]
    height = boxes[:, 3] - boxes[:, 1]
    size = np.maximum(np.minimum(height[left], height[right]), 0.8 * letter)
    origin = np.tile((boxes[:, 0].min(), boxes[:, 1].min()) - CELL * letter * (2 * CHANNEL, REACH + 1), 2)
    cells, ruled = (((some - origin) / np.tile(CELL * letter, 2)).astype(int) for some in (boxes, rules))
    shape = (cells[:, 3].max() + REACH + 1, cells[:, 2].max() + 2 * CHANNEL + 2)
    widening = CHANNEL // 2 * np.array([-1, 0, 1, 0])
    blocked = paint_cells(pick(cells, height > MIN_OBSTACLE * letter) + widening, shape)
    row = (cells[:, 1] + cells[:, 3]) // 2

    channels = paint_cells(ruled, shape) * np.int16(RULE_SUPPORT)
    support = np.zeros((2, len(boxes)), int)
    tight = gap < NARROW_GAP * size
    for side, (joined, column) in enumerate(((right, cells[:, 0] - CHANNEL), (left, cells[:, 2] + CHANNEL))):
        ends = height > 0.6 * letter
        ends[joined[tight]] = False
        support[side, ends], traced = trace_channels(row[ends], column[ends], blocked, REACH, MIN_SUPPORT)
        channels += traced

    cut = (np.maximum(support[0, right], support[1, left]) >= NARROW_SUPPORT) & ~tight
    wide = np.flatnonzero(~tight)
    level, start, stop = row[left[wide]], cells[left[wide], 2], cells[right[wide], 0]
    rows = (level + np.array([[-7], [-3], [0], [3], [7]])) * shape[1]
    along = sum_cells(channels, rows + start, rows + stop)
    bordering = along[1:-1].max(axis=0)  # an overhanging "f" may close the channel on its own line
    width = gap[wide] / size[wide]
    cut[wide] |= along[::2].min(axis=0) >= 2 * NARROW_SUPPORT  # in the midst of a long gutter
    nearby = blocked[level[:, None, None] + np.outer((-1, 1), (2, 3, 4, 5)), ((start + stop) // 2)[:, None, None]]
    cut[wide] |= width > np.where(nearby.any(axis=2).all(axis=1), MAX_ENCLOSED_SPACE, MAX_SPACE)
    for least_width, least_ends in WIDE_GAPS:
        cut[wide] |= (width > least_width) & (bordering >= least_ends)
    return cut


def trace_channels(row: Ints, column: Ints, blocked: Bools, reach: int, least: int) -> tuple[Ints, Ints]:
    """Follow the white channel up and down from each cell, for at most `reach` rows, until it is `blocked`.

    Returns how many of the cells border each channel, and a grid that counts the channels with at least `least`.
    """
    height, width = blocked.shape
    if ((row < reach) | (row >= height - reach) | (column < 1) | (column >= width - 1)).any():
        raise ValueError("a channel would leave the bounds of the grid")
    ends, channels = np.zeros(blocked.size, bool), np.zeros(blocked.shape, np.int16)
    starts = row.astype(np.int64) * width + column
    ends[starts - 1] = ends[starts] = ends[starts + 1] = True
    if not native.compiled:
        cells = starts[:, None, None] + np.outer((-width, width), np.arange(1, reach + 1))
        is_open = np.logical_and.accumulate(~blocked.ravel()[cells], axis=2)
        support = 1 + (ends[cells] & is_open).sum(axis=(1, 2))
        sound = support >= least
        np.add.at(channels.ravel(), np.append(cells[is_open & sound[:, None, None]], starts[sound]), np.int16(1))
        return support, channels
    support, blocked = np.empty(len(starts), np.int64), np.ascontiguousarray(blocked, bool)
    native.call("trace_channels", starts, len(starts), width, reach, least, blocked, ends, channels, support)
    return support, channels


def sum_cells(grid: Ints, first: Ints, last: Ints) -> Ints:
    """The sum of the flattened grid after each `first` cell, up to its `last`."""
    grid, (first, last) = np.ascontiguousarray(grid, np.int16), native.indices(np.stack([first, last]), grid.size)
    if not native.compiled:
        passed = np.cumsum(grid, dtype=np.int64)
        return passed[np.maximum(first, last)] - passed[first]
    sums = np.empty(first.shape, np.int64)
    native.call("sum_cells", grid, first, last, sums.size, sums)
    return sums
