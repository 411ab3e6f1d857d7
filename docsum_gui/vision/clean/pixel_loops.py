"""Compiled loops over a page's pixels. An `image` is a grid of bytes or, if it is `packed`, the rows of a Bitmap."""

# mypy: disable-error-code="valid-type"

from typing import Any

import cython
import numpy as np
from cython import bint, cast, cfunc, uchar, uint, ulonglong
from cython.cimports.libc.string import memcpy

from docsum_gui.core.words import Bools, Ints

Int: Any = cython.typedef(cython.Py_ssize_t)
Whole: Any = cython.typedef(cython.const[cython.Py_ssize_t])
Mask: Any = cython.typedef(cython.const[cython.ulonglong])
Int32: Any = cython.typedef(cython.int)
Bytes: Any = cython.typedef(cython.const[cython.uchar][:, ::1])
Numbers: Any = cython.typedef(cython.const[cython.double][:])
Singles: Any = cython.typedef(cython.const[cython.float][:, ::1])

# In a square of eight by eight bits: one quarter of its squares of two, of four and of eight.
ACROSS_TWOS = cython.declare(Mask, 0x00AA00AA00AA00AA)
ACROSS_FOURS = cython.declare(Mask, 0x0000CCCC0000CCCC)
ACROSS_EIGHTS = cython.declare(Mask, 0x00000000F0F0F0F0)

FAR_OFF = cython.declare(Whole, 1_000_000)  # pixels; stands for no ink at all
LONE_LEAD = cython.declare(Whole, 200)  # of 255, by which a lone pixel is darker than the four beside it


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
            for x in range(8 * group, 8 * group + 8 if eight else 0):
                while lone[x]:
                    counts[cast(Int, y / cell[1]), cast(Int, (8 * x if packed else x) / cell[0])] += 1
                    lone[x] &= lone[x] - 1


def halve_bits(rows: Bytes, width: Int) -> Ints:
    """The mean of each square of four bits, as `width` bytes to a row."""
    if not 0 < width <= 4 * rows.shape[1]:
        raise ValueError("the rows are shorter than their width")
    pixels: uchar[:, ::1] = np.empty((len(rows) // 2, width), np.uint8)
    fours: uint[::1] = np.empty(rows.shape[1], np.uint32)
    # For each byte, the shade that each of its four pairs adds; the two rows' together reach 254.
    pairs = np.unpackbits(np.arange(256, dtype=np.uint8)).reshape(256, 4, 2).sum(axis=2)
    shades: uint[::1] = np.array([0, 64, 127], np.uint8)[pairs].view(np.uint32).ravel()
    for y in range(len(pixels)):
        with cython.boundscheck(False):
            for byte in range(len(fours)):
                fours[byte] = shades[rows[2 * y, byte]] + shades[rows[2 * y + 1, byte]]
        memcpy(cython.address(pixels[y, 0]), cython.address(fours[0]), width)
    return pixels.base


def transpose_bits(rows: Bytes, width: Int) -> Ints:
    """The rows of the transposed bitmap. Squares of eight are transposed as numbers, by swapping opposite quarters."""
    columns: uchar[:, ::1] = np.zeros((8 * rows.shape[1], (len(rows) + 7) // 8), np.uint8)
    for down in range(columns.shape[1]):
        for across in range(rows.shape[1]):
            square: ulonglong = 0
            for y in range(8 * down, 8 * down + 8):
                square = square << 8 | (rows[y, across] if y < len(rows) else 0)
            if square:
                square = _swapped(_swapped(_swapped(square, 7, ACROSS_TWOS), 14, ACROSS_FOURS), 28, ACROSS_EIGHTS)
                for x in range(8):
                    columns[8 * across + x, down] = square >> (56 - 8 * x) & 255
    return columns.base[:width]


@cfunc
def _swapped(bits: ulonglong, apart: Int, lower: ulonglong) -> ulonglong:
    differing: ulonglong = (bits ^ bits >> apart) & lower
    return bits ^ differing ^ differing << apart


def erase_stroke(shade: uchar[:, :], ink: uchar[:, :], stroke: Bytes, kept: Int) -> Ints:
    """Erase a level stroke, but for where ink crosses it. Ink that only touches it keeps the nearest `kept` rows.

    Returns (3, columns): the stroke's middle row, and how far it is to the ink above it and below it.
    """
    height = len(stroke)
    found: Int[:, ::1] = np.empty((3, stroke.shape[1]), np.intp)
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
    return found.base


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
    found: uchar[:, ::1] = np.zeros(((rows + across - 1) // across, (columns + across - 1) // across), np.uint8)
    for row in range(found.shape[0]):
        for column in range(found.shape[1]):
            y, x = row * across, column * across
            if _is_dark(grid, y, x):
                found[row, column] = _in_block(grid, y, x, across, along) or _in_block(grid, y, x, along, across)
    return found.base.view(bool)


@cfunc
def _is_dark(grid: Samples, y: Int, x: Int) -> bint:
    if not (0 <= y < grid.rows and 0 <= x < grid.columns):
        return False
    row, x = grid.image + y * grid.step * grid.stride, x * grid.step
    return row[x >> 3] >> (7 - (x & 7)) & 1 if grid.packed else row[x] < grid.level


@cfunc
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
    shade: uchar[:, ::1] = np.empty((height, width), np.uint8)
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
    return shade.base
