"""Compiled loops over the lines of a document and the blocks of a leaf. A box is (x0, y0, x1, y1)."""

# mypy: disable-error-code="valid-type"

from typing import Any

import cython
import numpy as np
from cython import double, uchar
from cython.cimports.libc.math import INFINITY, fabs, sqrt

from docsum_gui.core.words import Floats, Ints

Int: Any = cython.typedef(cython.Py_ssize_t)
Real: Any = cython.typedef(cython.const[cython.double])
Indices: Any = cython.typedef(cython.const[Int][:])
Table: Any = cython.typedef(cython.const[cython.double][:, :])
Numbers: Any = cython.typedef(cython.const[cython.double][:])

REACH = cython.declare(Real, 14)  # x-heights between baselines; past this, lines have no bearing on each other
SAME_BASELINE = cython.declare(Real, 0.9)  # x-heights; a superscript is raised less
FULL = cython.declare(Real, 0.15)  # share of the measure by which the width of a block of text may differ from it
WIDEST_SIDE = cython.declare(Real, 0.6)  # of the measure: a heading in the margin
TALLEST_SIDE = cython.declare(Real, 14)  # pitches


def neighbours(boxes: Table, heights: Numbers, sizes: Numbers, order: Indices) -> tuple[Ints, Ints, Ints]:
    """Of lines whose baselines are at `heights`, in that `order`: two (2, n) arrays of pairs, and a (4, n) one.

    The pairs are those within reach and those of them of which one lies over the other, the upper line first. The
    last array has the nearest line above, below, left and right of each, or -1.
    """
    count = len(order)
    total: Int = 0
    stops: Int[::1] = np.empty(count, np.intp)
    for place in range(count):
        stop, limit = place + 1, heights[order[place]] + REACH * sizes[order[place]]
        while stop < count and heights[order[stop]] <= limit:
            stop += 1
        stops[place] = stop
        total += stop - place - 1
    found, nearest = np.empty((4, total), np.intp), np.full((4, count), -1, np.intp)
    pairs: Int[:, ::1] = found
    near: Int[:, ::1] = nearest
    paired: Int = 0
    stacked: Int = 0
    for place in range(count):
        upper = order[place]
        for other in range(place + 1, stops[place]):
            lower = order[other]
            pairs[0, paired], pairs[1, paired] = upper, lower
            paired += 1
            if heights[lower] - heights[upper] < SAME_BASELINE * sqrt(sizes[upper] * sizes[lower]):
                left = upper if boxes[upper, 0] <= boxes[lower, 0] else lower
                right = upper + lower - left
                if near[2, right] < 0 or boxes[left, 0] >= boxes[near[2, right], 0]:
                    near[2, right] = left
                if near[3, left] < 0 or boxes[right, 0] <= boxes[near[3, left], 0]:
                    near[3, left] = right
            elif min(boxes[upper, 2], boxes[lower, 2]) > max(boxes[upper, 0], boxes[lower, 0]):
                pairs[2, stacked], pairs[3, stacked] = upper, lower
                stacked += 1
                near[0, lower] = upper
                if near[1, upper] < 0 or heights[lower] == heights[near[1, upper]]:
                    near[1, upper] = lower
    return found[:2], found[2:, :stacked], nearest


def side_headings(boxes: Table, size: double, pitch: double, measure: double) -> Ints:
    """For each block that stands in an empty left margin, level with the top of a block of text, that block; or -1."""
    found = np.full(len(boxes), -1, np.intp)
    headed: Int[::1] = found
    margin: double = INFINITY
    for block in range(len(boxes)):
        if fabs((boxes[block, 2] - boxes[block, 0]) / measure - 1) < FULL:
            margin = min(margin, boxes[block, 0])
    for side in range(len(boxes) if margin < INFINITY else 0):
        x1, y0, width = boxes[side, 2], boxes[side, 1], boxes[side, 2] - boxes[side, 0]
        if x1 < margin and 3 * size < width < WIDEST_SIDE * measure and boxes[side, 3] - y0 < TALLEST_SIDE * pitch:
            for text in range(len(boxes)):
                level = fabs(boxes[text, 1] - y0) < pitch and boxes[text, 2] - boxes[text, 0] > 0.7 * measure
                if level and x1 < boxes[text, 0] < (boxes[headed[side], 0] if headed[side] >= 0 else INFINITY):
                    headed[side] = text
    return found


def in_columns(boxes: Table, size: double, pitch: double, measure: double) -> Floats:
    """The boxes, with each side heading just above its text, and each short heading as wide as the column under it."""
    headed: Indices = side_headings(boxes, size, pitch, measure)
    moved: double[:, ::1] = np.array(boxes, order="C")
    for side in range(len(boxes)):
        if (text := headed[side]) >= 0:
            moved[side, 0], moved[side, 2] = boxes[text, 0], boxes[text, 2]
            moved[side, 1], moved[side, 3] = boxes[text, 1] - 0.2, boxes[text, 1] - 0.1
    found = np.array(moved)
    widened: double[:, ::1] = found
    for head in range(len(boxes)):
        for text in range(len(boxes) if moved[head, 3] - moved[head, 1] < 3 * pitch else 0):
            under = -size < moved[text, 1] - moved[head, 3] < 2 * pitch
            full = fabs((moved[text, 2] - moved[text, 0]) / measure - 1) < FULL
            if under and full and moved[text, 0] - size < moved[head, 0] and moved[head, 2] < moved[text, 2]:
                widened[head, 0], widened[head, 2] = moved[text, 0], moved[text, 2]
                break
    return found


def partial_order(boxes: Table, band: Indices, size: double) -> Ints:
    """Breuel's partial order of blocks that are sorted by their tops, band by band.

    A block precedes one below it that it overlaps horizontally, and one to its right unless a block that overlaps
    both lies between them.
    """
    count = len(boxes)
    relations = np.zeros((3, count, count), np.uint8)
    left_of: uchar[:, ::1] = relations[0]
    over: uchar[:, ::1] = relations[1]
    precedes: uchar[:, ::1] = relations[2]
    waiting: Int[::1] = np.zeros(count, np.intp)
    for one in range(count):
        for other in range(count):  # a hanging hyphen or some skew may cause a little overlap
            slack = min(size, (boxes[one, 2] - boxes[one, 0]) / 4) + min(size, (boxes[other, 2] - boxes[other, 0]) / 4)
            left_of[one, other] = boxes[one, 2] - slack <= boxes[other, 0]
            apart = left_of[one, other] or boxes[other, 2] - slack <= boxes[one, 0]
            over[one, other] = not apart and boxes[one, 1] + boxes[one, 3] < boxes[other, 1] + boxes[other, 3]
    for one in range(count):
        for other in range(count):
            first: uchar = (
                band[one] < band[other] if band[one] != band[other] else over[one, other] | left_of[one, other]
            )
            for between in range(count if first and band[one] == band[other] and not over[one, other] else 0):
                if over[other, between] and over[between, one]:
                    first = 0
                    break
            precedes[one, other] = first
            waiting[other] += first
    found = np.empty(count, np.intp)
    order: Int[::1] = found
    for place in range(count):
        block: Int = 0  # the highest that is free, or that breaks a cycle most cheaply
        for other in range(count):
            block = other if waiting[other] < waiting[block] else block
        order[place], waiting[block] = block, 3 * count
        for other in range(count):
            waiting[other] -= precedes[block, other]
    return found
