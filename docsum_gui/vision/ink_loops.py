"""Compiled loops over a page's runs of ink, (row, start, stop), their connected components and the boxes of those."""

# mypy: disable-error-code="valid-type"

from typing import Any

import cython
import numpy as np
from cython import bint, cast, cfunc, double, uchar, ulonglong
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memset

from docsum_gui.core.words import Floats, Ints

Int: Any = cython.typedef(cython.Py_ssize_t)
Whole: Any = cython.typedef(cython.const[cython.Py_ssize_t])
Mask: Any = cython.typedef(cython.const[cython.ulonglong])
Int32: Any = cython.typedef(cython.int)
Bytes: Any = cython.typedef(cython.const[cython.uchar][:, ::1])
Flags: Any = cython.typedef(cython.const[cython.uchar][::1])
Runs: Any = cython.typedef(cython.const[cython.int][:, ::1])
Indices: Any = cython.typedef(cython.const[Int][:])
Numbers: Any = cython.typedef(cython.const[cython.double][:])
Table: Any = cython.typedef(cython.const[cython.double][:, :])

LOW_OF_PAIRS = cython.declare(Mask, 0x5555555555555555)
LOW_OF_FOURS = cython.declare(Mask, 0x3333333333333333)
LOW_OF_BYTES = cython.declare(Mask, 0x0F0F0F0F0F0F0F0F)
ONE_TO_A_BYTE = cython.declare(Mask, 0x0101010101010101)

MIN_LETTER = cython.declare(Whole, 5)  # pixels; nothing smaller can be read,
MAX_LETTER = cython.declare(Whole, 200)  # and nothing larger is running text
SIZE_STEPS = cython.declare(Whole, 5)  # to a pixel


@cython.boundscheck(False)  # a row has at most `width` + 1 edges, and there is room for a row past `room`
def find_runs(rows: Bytes, width: Int, halve: Int, room: Int) -> Ints | None:
    """The runs of a bitmap in reading order; None if there are more than `room`.

    If `halve` is 1, they are runs of the squares of four pixels of which two or more are black.
    """
    width -= width % 2 * halve
    if not 0 <= width <= 8 * rows.shape[1]:
        raise ValueError("the rows are shorter than their width")
    runs: Int32[:, ::1] = np.empty((max(room, 0) + width, 3), np.int32)
    edges: Int32[::1] = np.empty(width + 2, np.int32)
    # Rows are taken back to front, since a word's lowest bit is the quickest to find.
    words: ulonglong[:, ::1] = np.zeros((2, (width + 7) // 64 + 1), np.uint64)
    size, count = (width + 7) // 8, cast(Int, 0)
    for y in range(len(rows) >> halve if width else 0):
        for half in range(1 + halve):
            row = cython.address(rows[(y << halve) + half, 0])
            backwards = cast(cython.p_uchar, cython.address(words[half, 0]))
            for byte in range(size):
                backwards[byte] = row[size - 1 - byte]
            backwards[0] &= 255 << (8 * size - width)
        edge: Int = 0
        beyond: ulonglong = 0
        for word in range(words.shape[1]):
            bits: ulonglong = _majority(words[0, word], words[1, word]) if halve else words[0, word]
            changes: ulonglong = bits ^ (bits << 1 | beyond)
            beyond = bits >> 63
            while changes:
                edges[edge] = (8 * size - 64 * word - _trailing_zeros(changes)) >> halve
                edge += 1
                changes &= changes - 1
        for run in range(edge // 2 - 1, -1, -1):
            runs[count, 0], runs[count, 1], runs[count, 2] = y, edges[2 * run + 1], edges[2 * run]
            count += 1
        if count > room:
            return None
    return runs.base[:count]


@cfunc
def _majority(upper: ulonglong, lower: ulonglong) -> ulonglong:
    """Both bits of each pair are set where two or more of its square of four are."""
    either, both = upper | lower, upper & lower
    return 3 * ((both | both >> 1 | (either & either >> 1)) & LOW_OF_PAIRS)


@cfunc
def _trailing_zeros(bits: ulonglong) -> Int:
    """Compilers know this way of counting bits, and make one instruction of it."""
    bits = ~bits & (bits - 1)
    bits -= bits >> 1 & LOW_OF_PAIRS
    bits = (bits & LOW_OF_FOURS) + (bits >> 2 & LOW_OF_FOURS)
    return ((bits + (bits >> 4)) & LOW_OF_BYTES) * ONE_TO_A_BYTE >> 56


@cython.boundscheck(False)  # every index is that of an earlier run
def label_runs(runs: Runs) -> Ints:
    """The 8-connected component of each run, from 0 in order of appearance."""
    if runs.shape[1] != 3:
        raise ValueError("a run is a row, a start and a stop")
    parent: Int[::1] = np.arange(len(runs))
    above: Int = 0  # the first run of the row above that may still touch one of this row
    row_start: Int = 0
    for run in range(len(runs)):
        row, start, stop = runs[run, 0], runs[run, 1], runs[run, 2]
        if row != runs[row_start, 0]:
            above = row_start if row == runs[row_start, 0] + 1 else run
            row_start = run
        while above < row_start and runs[above, 2] < start:
            above += 1
        if above < row_start and runs[above, 1] <= stop:
            parent[run] = parent[above]
            while above + 1 < row_start and runs[above + 1, 1] <= stop:
                above += 1
                _unite(parent, above, run)
    _number_sets(parent)
    return parent.base


def connected(count: Int, first: Indices, second: Indices) -> Ints:
    """Label `count` items from 0, in order of appearance, so that each linked pair shares a label."""
    parent: Int[::1] = np.arange(count)
    for pair in range(len(first)):
        _unite(parent, first[pair], second[pair])
    _number_sets(parent)
    return parent.base


@cfunc
def _unite(parent: Int[::1], one: Int, other: Int) -> Int:
    """Union-find, in which a parent always comes before its children. Returns the root."""
    one, other = _root(parent, one), _root(parent, other)
    parent[max(one, other)] = min(one, other)
    return min(one, other)


@cfunc
def _root(parent: Int[::1], item: Int) -> Int:
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


@cfunc
def _number_sets(parent: Int[::1]) -> Int:
    """Replace each parent by the number of its set. Returns how many there are."""
    sets: Int = 0
    for item in range(len(parent)):
        is_root: bint = parent[item] == item
        parent[item] = sets if is_root else parent[parent[item]]
        sets += is_root
    return sets


def bound_runs(runs: Runs, label: Indices, pixel: Int) -> Floats:
    """The box round the runs of each label, whose pixels are `pixel` wide. Each side lies in one run of memory."""
    edges: Int32[:, ::1] = np.empty((len(runs), 4), np.int32)
    count: Int = 0
    for run in range(len(runs)):
        box, row, start, stop = label[run], runs[run, 0], runs[run, 1], runs[run, 2]
        if box == count:
            edges[box, 0], edges[box, 1], edges[box, 2] = start, row, stop
            count += 1
        edges[box, 0], edges[box, 2], edges[box, 3] = min(edges[box, 0], start), max(edges[box, 2], stop), row + 1
    return np.multiply(edges[:count], pixel, dtype=float, order="F")


def bound_moved(runs: Runs, label: Indices, pixel: Int, matrix: Table, wanted: Flags, boxes: double[:, :]) -> None:
    """Set each `wanted` label's box to that round its runs under a (3, 3) matrix that about keeps lengths."""
    for box in range(len(boxes)):
        if wanted[box]:
            boxes[box, 0], boxes[box, 1], boxes[box, 2], boxes[box, 3] = INFINITY, INFINITY, -INFINITY, -INFINITY
    for run in range(len(runs)):
        box = label[run]
        for end in range(2 if wanted[box] else 0):
            x, y = (runs[run, 1 + end] + 0.5 - end) * pixel, (runs[run, 0] + 0.5) * pixel
            depth: double = 1 / (matrix[2, 0] * x + matrix[2, 1] * y + matrix[2, 2])
            for axis in range(2):
                place: double = (matrix[axis, 0] * x + matrix[axis, 1] * y + matrix[axis, 2]) * depth
                boxes[box, axis] = min(boxes[box, axis], place - pixel / 2.0)
                boxes[box, 2 + axis] = max(boxes[box, 2 + axis], place + pixel / 2.0)


def letter_size(boxes: Table, upright: bint) -> float:
    """The usual height of a letter in pixels, which is the x-height or a little more; 0 if there are none.

    Unless the page is known to be `upright`, a letter's height is its longer side, if letters have not run together.
    """
    counts: Int[::1] = np.zeros(MAX_LETTER * SIZE_STEPS + 1, np.intp)
    letters: Int = 0
    for box in range(len(boxes)):
        width, height = boxes[box, 2] - boxes[box, 0], boxes[box, 3] - boxes[box, 1]
        short, long = (height, height) if upright else (min(width, height), max(width, height))
        size = min(long, 1.4 * short)
        if (short + 1e-6 >= MIN_LETTER) & (long < 12 * short) & (size < MAX_LETTER):
            counts[cast(Int, size * SIZE_STEPS + 0.5)] += 1
            letters += 1
    # Weighing by area outvotes the dots of a halftone; the cap keeps the picture itself from voting.
    weights: double[::1] = np.zeros(len(counts))
    cap: Int = 0
    smaller: Int = 0
    for step in range(1, len(counts)):
        cap = step if smaller <= 0.95 * letters and counts[step] else cap
        smaller += counts[step]
        weights[step] = weights[step - 1] + counts[step] * cap * cap
    return int(np.searchsorted(weights, 0.3 * weights[len(counts) - 1])) / cast(double, SIZE_STEPS)


def count_specks(boxes: Table, largest: double, cell: Numbers, counts: Int32[:, ::1]) -> None:
    """Count the boxes that are smaller than that in the grid's cells, which are so wide and high."""
    for box in range(len(boxes)):
        if max(boxes[box, 2] - boxes[box, 0], boxes[box, 3] - boxes[box, 1]) < largest:
            x, y = (boxes[box, 0] + boxes[box, 2]) / (2 * cell[0]), (boxes[box, 1] + boxes[box, 3]) / (2 * cell[1])
            counts[cast(Int, y), cast(Int, x)] += 1


def find_hollows(runs: Runs, label: Indices, least: double) -> Ints:
    """The runs that the next follows in the same component, with a gap of more than `least` between them."""
    hollows: Int[::1] = np.empty(len(runs), np.intp)
    count: Int = 0
    for run in range(len(runs) - 1):
        hollows[count] = run
        count += (label[run] == label[run + 1]) & (runs[run + 1, 1] - runs[run, 2] > least)
    return hollows.base[:count]


def paint_runs(runs: Runs, left: Int, top: Int, mask: uchar[:, ::1]) -> None:
    """Set the runs' pixels in a mask whose corner is at (left, top)."""
    for run in range(len(runs)):
        mask[runs[run, 0] - top, runs[run, 2] - 1 - left] = 1  # which checks its end
        memset(cython.address(mask[runs[run, 0] - top, runs[run, 1] - left]), 1, max(runs[run, 2] - runs[run, 1], 0))


def count_overlaps(probes: Table, boxes: Floats) -> Ints:
    """How many of the boxes each probe overlaps. Either may be as thin as a line or a point."""
    sides: cython.float[:, ::1] = np.ascontiguousarray(boxes.reshape(-1, 4).T, np.float32)
    overlaps: Int[::1] = np.empty(len(probes), np.intp)
    for probe in range(len(probes)):
        x0: cython.float = probes[probe, 0]
        y0: cython.float = probes[probe, 1]
        x1: cython.float = probes[probe, 2]
        y1: cython.float = probes[probe, 3]
        found: Int32 = 0
        with cython.boundscheck(False):
            for box in range(sides.shape[1]):
                found += (sides[0, box] < x1) & (sides[1, box] < y1) & (sides[2, box] > x0) & (sides[3, box] > y0)
        overlaps[probe] = found
    return overlaps.base
