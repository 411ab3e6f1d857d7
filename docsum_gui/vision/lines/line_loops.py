"""Compiled loops that link a leaf's marks into lines: their slope, their neighbours, and the gutters between them.

A box is (x0, y0, x1, y1), and `letter` is the usual height of one.
"""

# mypy: disable-error-code="valid-type"

from typing import Any

import cython
import numpy as np
from cython import bint, cast, cfunc, double, uchar
from cython.cimports.libc.math import INFINITY, fabs
from cython.cimports.libc.string import memset

from docsum_gui.core.words import Bools, Floats, Ints

Int: Any = cython.typedef(cython.Py_ssize_t)
Whole: Any = cython.typedef(cython.const[cython.Py_ssize_t])
Real: Any = cython.typedef(cython.const[cython.double])
Int32: Any = cython.typedef(cython.int)
Indices: Any = cython.typedef(cython.const[Int][:])
Table: Any = cython.typedef(cython.const[cython.double][:, :])
Numbers: Any = cython.typedef(cython.const[cython.double][:])

# Neighbours
MAX_STAGGER = cython.declare(Real, 0.42)  # of the shorter mark; the middles of "h" and "p" differ by a third
MAX_HEIGHT_RATIO = cython.declare(Real, 2.3)  # a bracket beside an "a"; a drop cap is taller
LOOK_BACK = cython.declare(Whole, 3)  # marks; enough to pass over a superscript

# Gutters are sought on a grid, on which only the horizontal needs to be fine.
CELL_WIDTH = cython.declare(Real, 0.2)  # letters
CELL_HEIGHT = cython.declare(Real, 0.7)
CHANNEL = cython.declare(Whole, 3)  # cells; the narrowest gutter
REACH = cython.declare(Whole, 70)  # cells up and down, about twenty lines
NEARBY = cython.declare(Whole, 7)  # cells up and down, about two lines
MIN_OBSTACLE = cython.declare(Real, 0.4)  # letters; dust does not close a channel
MIN_END = cython.declare(Real, 0.6)  # letters; a lower mark ends no line
NARROW_GAP = cython.declare(Real, 0.75)  # letters; the narrowest gutter
NARROW_SUPPORT = cython.declare(Whole, 7)  # aligned line ends; spaces seldom line up this often by chance
MIN_SUPPORT = cython.declare(Whole, 3)  # aligned line ends that make a channel; two line up by chance
RULE_SUPPORT = cython.declare(Whole, 100)  # aligned line ends that a rule counts as: more than any gutter needs
MAX_SPACE = cython.declare(Real, 5)  # letters
MAX_ENCLOSED_SPACE = cython.declare(Real, 14)  # letters, in a loose line with text above and below


def pile_up(boxes: Table, slopes: Numbers, cell: double) -> Ints:
    """For each slope: the sum of the squared counts of the boxes' tops and feet in rows, `cell` high, along it."""
    steepest: double = np.abs(slopes).max()
    top: double = INFINITY
    bottom: double = -INFINITY
    for mark in range(len(boxes)):
        reach: double = steepest * fabs(boxes[mark, 0] + boxes[mark, 2]) / 2
        top, bottom = min(top, boxes[mark, 1] - reach), max(bottom, boxes[mark, 3] + reach)
    piles: Int32[:, ::1] = np.zeros((int((bottom - top) / cell) + 2, len(slopes)), np.int32)
    for mark in range(len(boxes)):
        x = (boxes[mark, 0] + boxes[mark, 2]) / (2 * cell)
        head, foot = (boxes[mark, 1] - top) / cell, (boxes[mark, 3] - top) / cell
        for tried in range(len(slopes)):
            piles[cast(Int, head - slopes[tried] * x), tried] += 1
            piles[cast(Int, foot - slopes[tried] * x), tried] += 1
    return np.einsum("ij,ij->j", piles, piles)


def neighbours(boxes: Table, letter: double) -> tuple[Ints, Ints]:
    """Pairs of rows, left and right: each mark with the nearest one on either side that could share its line."""
    count = len(boxes)
    top: double = INFINITY
    bottom: double = -INFINITY
    for mark in range(count):
        top, bottom = min(top, boxes[mark, 1]), max(bottom, boxes[mark, 3])
    # Marks that can pair share a band, half a letter high. Each is tried with the last few of each of its bands.
    first_band = cast(Int, 2 * top / letter) - 1 if count else 0
    recent: Int[:, ::1] = np.full((int(2 * (bottom - top) / letter) + 4 if count else 0, LOOK_BACK), -1)
    after: Int[::1] = np.full(count, -1)
    before: Int[::1] = np.full(count, -1)
    order: Int[::1] = np.argsort(np.asarray(boxes)[:, 0])
    for right in order:
        height, middle = boxes[right, 3] - boxes[right, 1], (boxes[right, 1] + boxes[right, 3]) / 2
        highest = cast(Int, (2 * middle - MAX_STAGGER * height) / letter - first_band)
        for band in range(highest, cast(Int, (2 * middle + MAX_STAGGER * height) / letter - first_band) + 1):
            for back in range(LOOK_BACK - 1, -1, -1):
                left = recent[band, back]
                recent[band, back] = recent[band, back - 1] if back else right
                if left < 0:
                    continue
                other = boxes[left, 3] - boxes[left, 1]
                shorter, apart = min(height, other), fabs(middle - (boxes[left, 1] + boxes[left, 3]) / 2)
                if apart < MAX_STAGGER * shorter and max(height, other) < MAX_HEIGHT_RATIO * shorter:
                    if after[left] < 0:
                        after[left] = right
                    rival = before[right]
                    lead = boxes[left, 2] - boxes[rival, 2] if rival >= 0 else 1
                    if lead > 0 or (lead == 0 and left > rival):
                        before[right] = left
    pairs: Int[:, ::1] = np.empty((2, 2 * count), np.intp)
    paired: Int = 0
    for mark in range(count):
        if after[mark] >= 0:
            pairs[0, paired], pairs[1, paired] = mark, after[mark]
            paired += 1
        if before[mark] >= 0 and after[before[mark]] != mark:
            pairs[0, paired], pairs[1, paired] = before[mark], mark
            paired += 1
    return pairs.base[0, :paired], pairs.base[1, :paired]


def crosses_gutter(boxes: Table, left: Indices, right: Indices, letter: double, rules: Floats) -> Bools:
    """Whether the gap between each pair of neighbouring marks is more than a space. Upright rules count as gutters.

    A gutter is a white channel that runs down beside the aligned ends of many lines.
    """
    cells: Int[:, ::1] = _on_grid(boxes, np.concatenate([boxes, rules]), letter)
    height: Int = 0
    width: Int = 0
    for mark in range(len(boxes)):
        height, width = max(height, cells[mark, 3] + NEARBY + 1), max(width, cells[mark, 2] + 2 * CHANNEL + 2)
    blocked: uchar[:, ::1] = np.zeros((height, width), np.uint8)
    channels: cython.short[:, ::1] = np.zeros((height, width), np.int16)  # how many run through each cell
    is_end: uchar[:, ::1] = np.empty((2, len(boxes)), np.uint8)  # on its left, and on its right
    for mark in range(len(boxes)):
        is_end[0, mark] = is_end[1, mark] = boxes[mark, 3] - boxes[mark, 1] > MIN_END * letter
        if boxes[mark, 3] - boxes[mark, 1] > MIN_OBSTACLE * letter:
            x0, x1 = cells[mark, 0] - CHANNEL // 2, cells[mark, 2] + CHANNEL // 2
            for y in range(cells[mark, 1], cells[mark, 3] + 1):
                blocked[y, x1] = True  # which checks the end
                memset(cython.address(blocked[y, x0]), 1, max(x1 + 1 - x0, 0))
    for rule in range(len(boxes), len(cells)):
        for y in range(max(cells[rule, 1], 0), min(cells[rule, 3] + 1, height)):
            for x in range(max(cells[rule, 0], 0), min(cells[rule, 2] + 1, width)):
                channels[y, x] = RULE_SUPPORT
    gaps: double[::1] = np.empty(len(left))  # in letters of the pair's own size
    for pair in range(len(left)):
        one, other = left[pair], right[pair]
        size = max(min(boxes[one, 3] - boxes[one, 1], boxes[other, 3] - boxes[other, 1]), 0.8 * letter)
        gaps[pair] = (boxes[other, 0] - boxes[one, 2]) / size
        if gaps[pair] < NARROW_GAP:
            is_end[0, other] = is_end[1, one] = False

    leading: Int[::1] = _trace_channels(cells, is_end[0], 0, -CHANNEL, blocked, channels)
    trailing: Int[::1] = _trace_channels(cells, is_end[1], 2, CHANNEL, blocked, channels)
    crosses: uchar[::1] = np.zeros(len(left), np.uint8)
    for pair in range(len(left)):
        if gaps[pair] >= NARROW_GAP:
            one, other = left[pair], right[pair]
            crosses[pair] = max(leading[other], trailing[one]) >= NARROW_SUPPORT or _is_gutter(
                gaps[pair], (cells[one, 1] + cells[one, 3]) // 2, cells[one, 2], cells[other, 0], blocked, channels
            )
    return crosses.base.view(bool)


@cfunc
def _on_grid(marks: Table, boxes: Table, letter: double) -> Ints:
    """The boxes in the cells of a grid that has a margin round the marks."""
    left: double = INFINITY
    top: double = INFINITY
    for mark in range(len(marks)):
        left, top = min(left, marks[mark, 0]), min(top, marks[mark, 1])
    cells: Int[:, ::1] = np.empty((len(boxes), 4), np.intp)
    across, down = 1 / (CELL_WIDTH * letter), 1 / (CELL_HEIGHT * letter)
    for box in range(len(boxes)):
        for corner in range(2):
            cells[box, 2 * corner] = cast(Int, (boxes[box, 2 * corner] - left) * across + 2 * CHANNEL)
            cells[box, 2 * corner + 1] = cast(Int, (boxes[box, 2 * corner + 1] - top) * down + NEARBY + 1)
    return cells.base


@cfunc
def _trace_channels(
    cells: Int[:, ::1], is_end: uchar[::1], side: Int, off: Int, blocked: uchar[:, ::1], channels: cython.short[:, ::1]
) -> Ints:
    """How many ends border the white channel that runs `off` that side of each end. Those with enough are counted."""
    ends: uchar[:, ::1] = np.zeros_like(blocked)
    support: Int[::1] = np.zeros(len(is_end), np.intp)
    for mark in range(len(is_end)):
        if is_end[mark]:
            y, x = (cells[mark, 1] + cells[mark, 3]) // 2, cells[mark, side] + off
            ends[y, x - 1] = ends[y, x] = ends[y, x + 1] = True
    for mark in range(len(is_end)):
        if is_end[mark]:
            x = cells[mark, side] + off
            top: Int = (cells[mark, 1] + cells[mark, 3]) // 2
            bottom: Int = top
            highest, lowest = max(top - REACH, 0), min(top + REACH, len(blocked) - 1)
            count: Int = 1
            while top > highest and not blocked[top - 1, x]:
                top -= 1
                count += ends[top, x]
            while bottom < lowest and not blocked[bottom + 1, x]:
                bottom += 1
                count += ends[bottom, x]
            support[mark] = count
            if count >= MIN_SUPPORT:
                for y in range(top, bottom + 1):
                    channels[y, x] += 1
    return support.base


@cfunc
def _is_gutter(
    gap: double, y: Int, start: Int, stop: Int, blocked: uchar[:, ::1], channels: cython.short[:, ::1]
) -> bint:
    """Whether a gap of so many letters, between those cells of row `y`, has the channels that its width needs."""
    own = _passing(channels, y, start, stop)
    if min(own, _passing(channels, y - NEARBY, start, stop), _passing(channels, y + NEARBY, start, stop)) >= (
        2 * NARROW_SUPPORT
    ):
        return True  # in the midst of a long gutter
    # An overhanging "f" may close the channel on its own line. The wider the gap, the fewer channels it needs.
    bordering = max(own, _passing(channels, y - 3, start, stop), _passing(channels, y + 3, start, stop))
    if gap > (1.7 if bordering >= 8 else 2.5 if bordering >= 5 else 3.5 if bordering >= 3 else MAX_ENCLOSED_SPACE):
        return True
    above: bint = False
    below: bint = False
    for step in range(2, 6):
        above |= blocked[y - step, (start + stop) // 2]
        below |= blocked[y + step, (start + stop) // 2]
    return gap > MAX_SPACE and not (above and below)


@cfunc
def _passing(channels: cython.short[:, ::1], y: Int, start: Int, stop: Int) -> Int:
    total: Int = 0
    for x in range(start + 1, stop + 1):
        total += channels[y, x]
    return total


def room_round(x: Numbers, y: Numbers, sections: Table) -> Floats:
    """For each point, the x of the nearest section (x, top, bottom) on its left and on its right, or infinity."""
    room: double[:, ::1] = np.empty((len(x), 2))
    for point in range(len(x)):
        room[point, 0], room[point, 1] = -INFINITY, INFINITY
        for section in range(len(sections)):
            if (sections[section, 1] <= y[point]) & (y[point] < sections[section, 2]):
                if sections[section, 0] < x[point]:
                    room[point, 0] = max(room[point, 0], sections[section, 0])
                else:
                    room[point, 1] = min(room[point, 1], sections[section, 0])
    return room.base
