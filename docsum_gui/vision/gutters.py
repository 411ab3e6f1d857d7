"""Gutters: white channels that run down beside the aligned ends of many lines."""

import cv2
import numpy as np

from docsum_gui.model.words import Bools, Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.kernels import trace_channels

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
    origin = boxes[:, :2].min(axis=0) - CELL * letter * (2 * CHANNEL, REACH + 1)
    cells = ((boxes - np.tile(origin, 2)) / np.tile(CELL * letter, 2)).astype(int)
    shape = (cells[:, 3].max() + REACH + 1, cells[:, 2].max() + 2 * CHANNEL + 2)
    blocked = cv2.dilate(_painted(cells[height > MIN_OBSTACLE * letter], shape), np.ones((1, CHANNEL), np.uint8)) > 0
    row = (cells[:, 1] + cells[:, 3]) // 2

    ruled = _painted(((rules - np.tile(origin, 2)) / np.tile(CELL * letter, 2)).astype(int), shape)
    channels = RULE_SUPPORT * ruled.astype(np.int16)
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
    passed = np.cumsum(channels, axis=1, dtype=np.int16)
    along = np.array([passed[level + by, stop] - passed[level + by, start] for by in (-7, -3, 0, 3, 7)])
    bordering = along[1:-1].max(axis=0)  # an overhanging "f" may close the channel on its own line
    width = gap[wide] / size[wide]
    cut[wide] |= along[::2].min(axis=0) >= 2 * NARROW_SUPPORT  # in the midst of a long gutter
    nearby = blocked[level[:, None, None] + np.outer((-1, 1), (2, 3, 4, 5)), ((start + stop) // 2)[:, None, None]]
    cut[wide] |= width > np.where(nearby.any(axis=2).all(axis=1), MAX_ENCLOSED_SPACE, MAX_SPACE)
    for least_width, least_ends in WIDE_GAPS:
        cut[wide] |= (width > least_width) & (bordering >= least_ends)
    return cut


def _painted(cells: Ints, shape: tuple[int, int]) -> Pixels:
    """A grid with 1 under the boxes, made by summing their corners."""
    height, width = shape
    x0, y0, x1, y1 = np.clip(cells + np.array([0, 0, 1, 1]), 0, [width, height] * 2).T
    corners = np.zeros((height + 1, width + 1), np.float32)
    for y, x, sign in ((y0, x0, 1), (y1, x1, 1), (y0, x1, -1), (y1, x0, -1)):
        np.add.at(corners.ravel(), y * (width + 1) + x, np.float32(sign))
    return (cv2.integral(corners, sdepth=cv2.CV_32F)[1:-1, 1:-1] > 0).view(np.uint8)
