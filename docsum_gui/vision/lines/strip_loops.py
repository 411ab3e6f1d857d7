"""Compiled loops that read a page along its lines, so that the page itself need not be turned or scaled.

A line is resampled in two passes, each of which takes many pixels at a step: down the page in blocks of eight pixels,
and then along the line in whole columns. Both are linear. `matrix` leads from the leaf to the image, which is bytes or,
if `packed`, the rows of a Bitmap. The lines must run nearly along those rows. Beyond the image lies paper.
"""

# mypy: disable-error-code="valid-type"

from typing import Any

import cython
import numpy as np
from cython import bint, cast, cfunc, double, inline, uchar, uint, ushort
from cython.cimports.libc.math import fabs, floor
from cython.cimports.libc.string import memcpy, memset

from docsum_gui.core.words import Floats, Ints

Int: Any = cython.typedef(cython.Py_ssize_t)
Whole: Any = cython.typedef(cython.const[cython.Py_ssize_t])
Real: Any = cython.typedef(cython.const[cython.double])
Bytes: Any = cython.typedef(cython.const[cython.uchar][:, ::1])
IndexTable: Any = cython.typedef(cython.const[Int][:, :])
Table: Any = cython.typedef(cython.const[cython.double][:, :])
Numbers: Any = cython.typedef(cython.const[cython.double][:])

ROWS = cython.declare(Whole, 28)  # of the strip
LANES = cython.declare(Whole, 32)  # the same, padded for the processor's vectors
BLOCK = cython.declare(Whole, 8)  # pixels
MAX_SHEAR = cython.declare(Real, 2)  # pixels along the line for each row down; only huge type askew has more
FAR = cython.declare(Real, 1e6)  # pixels; what lies further off is drawn in, so that it fits a whole number

UNPACKED = cython.declare(cython.uchar[2048])  # the eight pixels of each byte
for pixel in range(2048):
    UNPACKED[pixel] = 255 * (pixel >> 3 >> (7 - (pixel & 7)) & 1)

Image: Any = cython.struct(pixels=cython.p_const_uchar, stride=Int, height=Int, blocks=Int, packed=cython.bint)


def sum_rows(
    image: Bytes,
    packed: bint,
    matrix: Table,
    lines: Any,
    rises: Numbers,
    most: Int,
) -> Floats:
    """The mean ink of each of the TextLines at those rises above its baseline, in ascents, in `most` blocks."""
    left: Numbers = lines.left
    right: Numbers = lines.right
    middle: Numbers = lines.middle
    ascent: Numbers = lines.ascent
    curve: Table = lines.curve
    source: Image = _image(image, packed)
    means = np.zeros((len(left), len(rises)))
    ink: double[:, ::1] = means
    offsets: Int[::1] = np.empty(len(rises), np.intp)
    totals: Int[::1] = np.empty(len(rises), np.intp)
    blended = cython.declare(cython.uchar[8])
    for line in range(len(left)):
        one, other = _across(matrix, left[line], curve[line, 0]), _across(matrix, right[line], curve[line, 0])
        first, last = _block_of(source, min(one, other) + 1), _block_of(source, max(one, other))
        blocks = last + 1 - first
        count = min(blocks, most)
        for row in range(len(rises)):
            offsets[row], totals[row] = _fixed(-rises[row] * ascent[line] * _stretch(matrix)), 0
        for sample in range(count):
            block = first + (2 * sample + 1) * blocks // (2 * count)
            y = _baseline_at(matrix, curve, line, middle[line], block)
            for row in range(len(rises)):
                if _blend(source, block, y + offsets[row], blended):
                    total: ushort = 0
                    for k in range(BLOCK):
                        total += blended[k]
                    totals[row] += total
        for row in range(len(rises) if count > 0 else 0):
            ink[line, row] = totals[row] * blocks / (count * max(fabs(other - one), 1))
    return means


def read_lines(
    image: Bytes,
    packed: bint,
    matrix: Table,
    lines: Any,
    origin: Numbers,
    unit: Numbers,
    columns: IndexTable,
    top: double,
    strip: uchar[:, ::1],
) -> None:
    """Resample the TextLines into a blank strip, each in squares of its `unit`, from `top` rows above its baseline.

    A line's `columns` are the one whose left edge lies at its `origin`, the first to fill, and the one to stop at.
    """
    middle: Numbers = lines.middle
    curve: Table = lines.curve
    if strip.shape[1] != ROWS:
        raise ValueError("the strip has the wrong number of rows")
    source: Image = _image(image, packed)
    margin = cast(Int, MAX_SHEAR * ROWS) + 2 * BLOCK
    band: uchar[:, ::1] = np.empty((BLOCK * (source.blocks + 2) + 2 * margin, LANES), np.uint8)
    down, shift, part = cython.declare(Int[32]), cython.declare(Int[32]), cython.declare(cython.ushort[32])
    blended, column = cython.declare(cython.uchar[8]), cython.declare(cython.uchar[32])
    for line in range(len(unit)):
        # Each row lies `shear` further along the image than the one above: so many whole pixels, and a part of one.
        shear = min(MAX_SHEAR, max(-MAX_SHEAR, matrix[0, 1] * unit[line]))
        for row in range(LANES):
            ahead = _fixed((row - top) * shear)
            shift[row], part[row] = ahead >> 8, ahead & 255
            down[row] = _fixed((row - top) * unit[line] * _stretch(matrix))
        start, stop = columns[line, 1], columns[line, 2]
        x = origin[line] + (start - columns[line, 0] + 0.5) * unit[line]
        one = _across(matrix, x, curve[line, 0] + curve[line, 1] * (x - middle[line]))
        pitch = (matrix[0, 0] + matrix[0, 1] * curve[line, 1]) * unit[line]
        other, reach = one + pitch * (stop - start), fabs(shear) * ROWS + 2
        first, last = _block_of(source, min(one, other) - reach), _block_of(source, max(one, other) + reach)
        length = BLOCK * max(last + 1 - first, 0) + 2 * margin

        memset(cython.address(band[0, 0]), 0, length * LANES)
        for block in range(first, last + 1):
            y = _baseline_at(matrix, curve, line, middle[line], block)
            corner = cython.address(band[margin + BLOCK * (block - first), 0])
            for row in range(ROWS):
                if _blend(source, block, y + down[row], blended):
                    for k in range(BLOCK):
                        corner[(k - shift[row]) * LANES + row] = blended[k]

        for at in range(start, stop):
            place = _fixed(one + pitch * (at - start) + (margin - BLOCK * first))
            if 0 <= place >> 8 < length - 2:
                _between(cython.address(band[place >> 8, 0]), place & 255, part, column)
                memcpy(cython.address(strip[at, 0]), column, ROWS)


@cfunc
def _image(image: Bytes, packed: bint) -> Image:
    blocks = image.shape[1] if packed else image.shape[1] // BLOCK
    return Image(cython.address(image[0, 0]), image.shape[1], len(image), blocks, packed)


@cfunc
@inline
@cython.exceptval(check=False)
def _fixed(pixels: double) -> Int:
    """In 256ths."""
    return cast(Int, floor(256 * (pixels if fabs(pixels) < FAR else -FAR)))


@cfunc
@inline
@cython.exceptval(check=False)
def _block_of(image: Image, x: double) -> Int:
    return min(max((_fixed(x) >> 8) // BLOCK, 0), image.blocks)


@cfunc
@inline
def _across(matrix: Table, x: double, y: double) -> double:
    """The image's column at a point of the leaf, from the middle of its first."""
    return matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2] - 0.5


@cfunc
@inline
def _stretch(matrix: Table) -> double:
    """The rows that are passed in one column of the image, for each row of the leaf."""
    return matrix[1, 1] - matrix[0, 1] * matrix[1, 0] / matrix[0, 0]


@cfunc
@inline
def _baseline_at(matrix: Table, curve: Table, line: Int, middle: double, block: Int) -> Int:
    """The image's row, in 256ths, in which a baseline crosses the middle of a block."""
    column = BLOCK * (block + 0.5) - matrix[0, 2]
    offset = (column - matrix[0, 1] * curve[line, 0]) / matrix[0, 0] - middle
    y: double = 0
    for term in range(curve.shape[1] - 1, -1, -1):
        y = y * offset + curve[line, term]
    return _fixed(matrix[1, 0] / matrix[0, 0] * column + _stretch(matrix) * y + matrix[1, 2] - 0.5)


@cfunc
@inline
@cython.exceptval(check=False)
def _blend(image: Image, block: Int, y: Int, blended: cython.p_uchar) -> bint:
    """A block's pixels at a row that is given in 256ths. Returns False, and gives none, for mere paper."""
    row = y >> 8
    if not (0 <= row < image.height - 1 and block < image.blocks):
        return False
    upper: cython.p_const_uchar = image.pixels + row * image.stride + (block if image.packed else BLOCK * block)
    lower: cython.p_const_uchar = upper + image.stride
    if image.packed:
        if not upper[0] | lower[0]:
            return False
        upper, lower = UNPACKED + BLOCK * upper[0], UNPACKED + BLOCK * lower[0]
    late: ushort = y & 255
    for k in range(BLOCK):
        blended[k] = cast(ushort, upper[k] * (256 - late) + lower[k] * late + 128) >> 8
    return True


@cfunc
@inline
@cython.exceptval(check=False)
def _between(three: cython.p_uchar, common: ushort, own: cython.p_ushort, column: cython.p_uchar) -> cython.void:
    """Interpolate among three columns: each row lies `common` and its `own` 256ths past the first."""
    for row in range(LANES):
        past: ushort = common + own[row]
        early: ushort = 256 - past if past < 256 else 0
        late: ushort = past - 256 if past > 256 else 0
        total: ushort = three[row] * early + three[LANES + row] * (256 - early - late) + three[2 * LANES + row] * late
        column[row] = cast(ushort, total + 128) >> 8


def pack_columns(strip: Bytes, level: uchar) -> Ints:
    """Each column as a number, with a bit for each row above `level`: the top row in the lowest."""
    if strip.shape[1] != ROWS:
        raise ValueError("the strip has the wrong number of rows")
    packed = np.empty(len(strip), np.uint32)
    bits: uint[::1] = packed
    for x in range(len(strip)):
        column = cython.address(strip[x, 0])
        total: uint = 0
        for row in range(ROWS):
            total |= cast(uint, column[row] > level) << row
        bits[x] = total
    return packed


def soften(strip: Bytes) -> Ints:
    """Half the rows, blurred by 1 2 1 along the strip, in 7 bits. The first and last columns are left blank."""
    if strip.shape[1] != ROWS:
        raise ValueError("the strip has the wrong number of rows")
    softened = np.zeros((len(strip), ROWS // 2), np.uint8)
    soft: uchar[:, ::1] = softened
    pairs, out = cast(cython.p_ushort, cython.address(strip[0, 0])), cython.address(soft[0, 0])
    for at in range(ROWS // 2, (len(strip) - 1) * (ROWS // 2)):
        before, own, after = pairs[at - ROWS // 2], pairs[at], pairs[at + ROWS // 2]
        upper: ushort = (before & 255) + 2 * (own & 255) + (after & 255)
        lower: ushort = (before >> 8) + 2 * (own >> 8) + (after >> 8)
        out[at] = cast(ushort, upper + lower + 4) >> 4
    return softened
