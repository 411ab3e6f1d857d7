"""Compiled loops over a page's pixels, its runs of ink and their boxes.

An `image` is a grid of bytes or, if it is `packed`, the rows of a Bitmap. A run is (row, start, stop).
"""

# mypy: disable-error-code="valid-type"

from typing import Any

import cython
import numpy as np
from cython import bint, cast, cfunc, double, inline, uchar, uint, ulonglong
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy, memset

from docsum_gui.core.words import Bools, Floats, Ints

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
Singles: Any = cython.typedef(cython.const[cython.float][:, ::1])

LOW_OF_PAIRS = cython.declare(Mask, 0x5555555555555555)
LOW_OF_FOURS = cython.declare(Mask, 0x3333333333333333)
LOW_OF_BYTES = cython.declare(Mask, 0x0F0F0F0F0F0F0F0F)
ONE_TO_A_BYTE = cython.declare(Mask, 0x0101010101010101)
# In a square of eight by eight bits: one quarter of its squares of two, of four and of eight.
ACROSS_TWOS = cython.declare(Mask, 0x00AA00AA00AA00AA)
ACROSS_FOURS = cython.declare(Mask, 0x0000CCCC0000CCCC)
ACROSS_EIGHTS = cython.declare(Mask, 0x00000000F0F0F0F0)

FAR_OFF = cython.declare(Whole, 1_000_000)  # pixels; stands for no ink at all
MIN_LETTER = cython.declare(Whole, 5)  # pixels; nothing smaller can be read,
MAX_LETTER = cython.declare(Whole, 200)  # and nothing larger is running text
SIZE_STEPS = cython.declare(Whole, 5)  # to a pixel
LONE_LEAD = cython.declare(Whole, 200)  # of 255, by which a lone pixel is darker than the four beside it


def find_runs(rows: Bytes, width: Int, halve: Int, room: Int) -> Ints | None:
    """The runs of a bitmap in reading order; None if there are more than `room`.

    If `halve` is 1, they are runs of the squares of four pixels of which two or more are black.
    """
    width -= width % 2 * halve
    if not 0 <= width <= 8 * rows.shape[1]:
        raise ValueError("the rows are shorter than their width")
    found = np.empty((room + width, 3), np.int32)
    runs: Int32[:, ::1] = found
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
    return found[:count]


@cfunc
@inline
@cython.exceptval(check=False)
def _majority(upper: ulonglong, lower: ulonglong) -> ulonglong:
    """Both bits of each pair are set where two or more of its square of four are."""
    either, both = upper | lower, upper & lower
    return 3 * ((both | both >> 1 | (either & either >> 1)) & LOW_OF_PAIRS)


@cfunc
@inline
@cython.exceptval(check=False)
def _trailing_zeros(bits: ulonglong) -> Int:
    """Compilers know this way of counting bits, and make one instruction of it."""
    bits = ~bits & (bits - 1)
    bits -= bits >> 1 & LOW_OF_PAIRS
    bits = (bits & LOW_OF_FOURS) + (bits >> 2 & LOW_OF_FOURS)
    return ((bits + (bits >> 4)) & LOW_OF_BYTES) * ONE_TO_A_BYTE >> 56


def label_runs(runs: Runs) -> Ints:
    """The 8-connected component of each run, from 0 in order of appearance."""
    labels = np.arange(len(runs))
    parent: Int[::1] = labels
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
    return labels


def connected(count: Int, first: Indices, second: Indices) -> Ints:
    """Label `count` items from 0, in order of appearance, so that each linked pair shares a label."""
    labels = np.arange(count)
    parent: Int[::1] = labels
    for pair in range(len(first)):
        _unite(parent, first[pair], second[pair])
    _number_sets(parent)
    return labels


@cfunc
@inline
def _unite(parent: Int[::1], one: Int, other: Int) -> Int:
    """Union-find, in which a parent always comes before its children. Returns the root."""
    one, other = _root(parent, one), _root(parent, other)
    parent[max(one, other)] = min(one, other)
    return min(one, other)


@cfunc
@inline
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


def count_grains(image: Bytes, packed: bint, step: Int, cell: Numbers, counts: cython.float[:, ::1]) -> None:
    """Count the pixels with no ink above, below or beside them in the grid's cells, in one row of every `step`."""
    size: Int = image.shape[1]
    marks: uchar[::1] = np.zeros(size + 8, np.uint8)
    lone = cython.address(marks[0])
    eight: ulonglong = 0
    for row in range((len(image) - 3) // max(step, 1) + 1 if len(image) > 2 else 0):
        y = 1 + row * step
        above, own, below = (
            cython.address(image[y - 1, 0]),
            cython.address(image[y, 0]),
            cython.address(image[y + 1, 0]),
        )
        if packed:
            for x in range(1, size - 1):
                lone[x] = own[x] & ~(
                    above[x] | below[x] | own[x] << 1 | own[x] >> 1 | own[x - 1] << 7 | own[x + 1] >> 7
                )
        else:
            for x in range(1, size - 1):
                around: uchar = max(max(above[x], below[x]), max(own[x - 1], own[x + 1]))
                lone[x] = (own[x] > around) & (cast(uchar, own[x] - around) > LONE_LEAD)
        for group in range((size + 7) // 8):
            memcpy(cython.address(eight), lone + 8 * group, 8)
            while eight:
                x = (8 * group + _trailing_zeros(eight) // 8) * (8 if packed else 1)
                counts[cast(Int, y / cell[1]), cast(Int, x / cell[0])] += 1
                eight &= eight - 1


def find_hollows(runs: Runs, label: Indices, least: double) -> Ints:
    """The runs that the next follows in the same component, with a gap of more than `least` between them."""
    found = np.empty(len(runs), np.intp)
    hollows: Int[::1] = found
    count: Int = 0
    for run in range(len(runs) - 1):
        hollows[count] = run
        count += (label[run] == label[run + 1]) & (runs[run + 1, 1] - runs[run, 2] > least)
    return found[:count]


def paint_runs(runs: Runs, left: Int, top: Int, mask: uchar[:, ::1]) -> None:
    """Set the runs' pixels in a mask whose corner is at (left, top)."""
    for run in range(len(runs)):
        mask[runs[run, 0] - top, runs[run, 2] - 1 - left] = 1  # which checks its end
        memset(cython.address(mask[runs[run, 0] - top, runs[run, 1] - left]), 1, max(runs[run, 2] - runs[run, 1], 0))


def count_overlaps(probes: Table, boxes: Floats) -> Ints:
    """How many of the boxes each probe overlaps. Either may be as thin as a line or a point."""
    sides: cython.float[:, ::1] = np.ascontiguousarray(boxes.reshape(-1, 4).T, np.float32)
    counts = np.empty(len(probes), np.intp)
    overlaps: Int[::1] = counts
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
    return counts


def halve_bits(rows: Bytes, width: Int) -> Ints:
    """The mean of each square of four bits, as `width` bytes to a row."""
    if not 0 < width <= 4 * rows.shape[1]:
        raise ValueError("the rows are shorter than their width")
    halved = np.empty((len(rows) // 2, width), np.uint8)
    pixels: uchar[:, ::1] = halved
    fours: uint[::1] = np.empty(rows.shape[1], np.uint32)
    # For each byte, the shade that each of its four pairs adds; the two rows' together reach 254.
    pairs = np.unpackbits(np.arange(256, dtype=np.uint8)).reshape(256, 4, 2).sum(axis=2)
    shades: uint[::1] = np.array([0, 64, 127], np.uint8)[pairs].view(np.uint32).ravel()
    for y in range(len(pixels)):
        with cython.boundscheck(False):
            for byte in range(len(fours)):
                fours[byte] = shades[rows[2 * y, byte]] + shades[rows[2 * y + 1, byte]]
        memcpy(cython.address(pixels[y, 0]), cython.address(fours[0]), width)
    return halved


def transpose_bits(rows: Bytes, width: Int) -> Ints:
    """The rows of the transposed bitmap. Squares of eight are transposed as numbers, by swapping opposite quarters."""
    transposed = np.zeros((8 * rows.shape[1], (len(rows) + 7) // 8), np.uint8)
    columns: uchar[:, ::1] = transposed
    for down in range(columns.shape[1]):
        for across in range(rows.shape[1]):
            square: ulonglong = 0
            for y in range(8 * down, 8 * down + 8):
                square = square << 8 | (rows[y, across] if y < len(rows) else 0)
            if square:
                square = _swapped(_swapped(_swapped(square, 7, ACROSS_TWOS), 14, ACROSS_FOURS), 28, ACROSS_EIGHTS)
                for x in range(8):
                    columns[8 * across + x, down] = square >> (56 - 8 * x) & 255
    return transposed[:width]


@cfunc
@inline
@cython.exceptval(check=False)
def _swapped(bits: ulonglong, apart: Int, lower: ulonglong) -> ulonglong:
    differing: ulonglong = (bits ^ bits >> apart) & lower
    return bits ^ differing ^ differing << apart


def erase_stroke(shade: uchar[:, :], ink: uchar[:, :], stroke: Bytes, kept: Int) -> Ints:
    """Erase a level stroke, but for where ink crosses it. Ink that only touches it keeps the nearest `kept` rows.

    Returns (3, columns): the stroke's middle row, and how far it is to the ink above it and below it.
    """
    height = len(stroke)
    measures = np.empty((3, stroke.shape[1]), np.intp)
    found: Int[:, ::1] = measures
    for x in range(stroke.shape[1]):
        first: Int = 0
        last: Int = height - 1
        while first < last and not stroke[first, x]:
            first += 1
        while last > first and not stroke[last, x]:
            last -= 1
        above: Int = first - 1
        below: Int = last + 1
        while above >= 0 and not ink[above, x]:
            above -= 1
        while below < height and not ink[below, x]:
            below += 1
        above, below = above if above >= 0 else -FAR_OFF, below if below < height else FAR_OFF
        found[0, x], found[1, x], found[2, x] = (first + last) // 2, first - above, below - last
        if first - above > 1 or below - last > 1:
            for y in range(max(first, above + kept + 1), min(last + 1, below - kept)):
                shade[y, x] = 0
    return measures


def mean_cells(image: Bytes, packed: bint, cell: Numbers, samples: Int, means: cython.float[:, ::1]) -> None:
    """The share of ink in each of the grid's cells, which are so wide and high, in so many of its rows."""
    size: Int = image.shape[1]
    sums: cython.ushort[::1] = np.empty(size, np.uint16)
    total = cython.address(sums[0])
    across = cell[0] / (8 if packed else 1)
    for row in range(means.shape[0]):
        sums[:] = 0
        for sample in range(samples):
            own = cython.address(image[cast(Int, (row + (sample + 0.5) / samples) * cell[1]), 0])
            for x in range(size):
                ones: uchar = own[x] - (own[x] >> 1 & 0x55)
                ones = (ones & 0x33) + (ones >> 2 & 0x33)
                total[x] += 32 * ((ones + (ones >> 4)) & 15) if packed else own[x]
        for column in range(means.shape[1]):
            start = cast(Int, column * across)
            stop: Int = max(cast(Int, (column + 1) * across), start + 1)
            ink: Int = 0
            for x in range(start, min(stop, size)):
                ink += sums[x]
            means[row, column] = ink / (256.0 * samples * (stop - start))


Samples: Any = cython.struct(
    image=cython.p_const_uchar, stride=Int, packed=cython.bint, rows=Int, columns=Int, level=Int, step=Int
)


def find_blocks(image: Bytes, packed: bint, level: Int, step: Int, along: Int, across: Int) -> Bools:
    """Where blocks of `along` by `across` samples, either way round, are black in a bitmap or under a grey `level`.

    The samples are `step` pixels apart. Every block holds one of those that are `across` apart, so only they are tried.
    """
    if min(step, across) < 1:
        raise ValueError("a block has samples")
    rows: Int = (len(image) + step - 1) // step
    columns: Int = (image.shape[1] * (8 if packed else 1) + step - 1) // step
    grid: Samples = Samples(cython.address(image[0, 0]), image.shape[1], packed, rows, columns, level, step)
    blocks = np.zeros(((rows + across - 1) // across, (columns + across - 1) // across), np.uint8)
    found: uchar[:, ::1] = blocks
    for row in range(found.shape[0]):
        for column in range(found.shape[1]):
            y, x = row * across, column * across
            if _is_dark(grid, y, x):
                found[row, column] = _in_block(grid, y, x, across, along) or _in_block(grid, y, x, along, across)
    return blocks.view(bool)


@cfunc
@inline
@cython.exceptval(check=False)
def _is_dark(grid: Samples, y: Int, x: Int) -> bint:
    if not (0 <= y < grid.rows and 0 <= x < grid.columns):
        return False
    row, x = grid.image + y * grid.step * grid.stride, x * grid.step
    return row[x >> 3] >> (7 - (x & 7)) & 1 if grid.packed else row[x] < grid.level


@cfunc
@inline
@cython.exceptval(check=False)
def _in_block(grid: Samples, y: Int, x: Int, height: Int, width: Int) -> bint:
    """Whether a dark block of that size holds the sample (y, x)."""
    first, last = x, x
    while first > x - width + 1 and _is_dark(grid, y, first - 1):
        first -= 1
    while last < x + width - 1 and _is_dark(grid, y, last + 1):
        last += 1
    for left in range(first, last + 2 - width):
        top, bottom = y, y + 1
        while bottom - top < height and _are_dark(grid, top - 1, left, width):
            top -= 1
        while bottom - top < height and _are_dark(grid, bottom, left, width):
            bottom += 1
        if bottom - top == height:
            return True
    return False


@cfunc
@inline
@cython.exceptval(check=False)
def _are_dark(grid: Samples, y: Int, left: Int, width: Int) -> bint:
    x = left
    while x < left + width and _is_dark(grid, y, x):
        x += 1
    return x == left + width


def divide_by_paper(grey: Bytes, inverse: Singles, full: cython.float) -> Ints:
    """`full` * (1 - grey / paper) in bytes. `inverse` is one over the paper in a few rows, spread evenly down it."""
    height: Int = grey.shape[0]
    width: Int = grey.shape[1]
    if inverse.shape[1] != width:
        raise ValueError("the paper is not as wide as the page")
    divided = np.empty((height, width), np.uint8)
    shade: uchar[:, ::1] = divided
    for y in range(height):
        place = max((y + 0.5) * len(inverse) / height - 0.5, 0)
        above = cast(Int, place)
        upper, lower = cython.address(inverse[above, 0]), cython.address(inverse[min(above + 1, len(inverse) - 1), 0])
        late: cython.float = (place - above) * full
        early: cython.float = full - late
        row, out = cython.address(grey[y, 0]), cython.address(shade[y, 0])
        for x in range(width):
            ink: Int32 = cast(Int32, full - row[x] * (upper[x] * early + lower[x] * late))
            out[x] = 0 if ink < 0 else 255 if ink > 255 else ink
    return divided
