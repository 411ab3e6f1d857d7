"""Compiled loops that read a page along its lines, so that the page itself need not be turned or scaled.

A line is resampled in two passes, each of which takes many pixels at a step: down the page in blocks of eight pixels,
and then along the line in whole columns. Both are linear. `matrix` leads from the leaf to the image, which is bytes or,
if `packed`, the rows of a Bitmap. The lines must run nearly along those rows. Beyond the image lies paper.
"""

# mypy: disable-error-code="valid-type"

from typing import Any

import cython
import numpy as np
from cython import bint, cast, cfunc, double, uchar, uint, ulonglong, ushort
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
TILE = cython.declare(Whole, 64)  # columns that are transposed at a time
MAX_SHEAR = cython.declare(Real, 2)  # pixels along the line for each row down; only huge type askew has more
FAR = cython.declare(Real, 1e6)  # pixels; what lies further off is drawn in, so that it fits a whole number
END = cython.declare(Whole, 1 << 30)  # 256ths; further off still, so that a loop along one row stops there

EVEN_BYTES = cython.declare(cython.const[cython.ulonglong], 0x00FF00FF00FF00FF)

UNPACKED = cython.declare(cython.ulonglong[256])  # the pixels of each byte of a bitmap, as eight bytes of 0 or 1
UNPACKED = np.unpackbits(np.arange(256, dtype=np.uint8)).view(np.uint64).tolist()

Image: Any = cython.struct(pixels=cython.p_const_uchar, stride=Int, height=Int, blocks=Int, packed=cython.bint)


def sum_rows(image: Bytes, packed: bint, matrix: Table, lines: Any, rises: Numbers) -> Floats:
    """The mean ink of each of the TextLines at those rises above its baseline, in ascents."""
    left: Numbers = lines.left
    right: Numbers = lines.right
    middle: Numbers = lines.middle
    ascent: Numbers = lines.ascent
    curve: Table = lines.curve
    source: Image = _image(image, packed)
    ink: double[:, ::1] = np.zeros((len(left), len(rises)))
    baseline: Int[::1] = np.empty(source.blocks + 1, np.intp)
    blended: uchar[::1] = np.empty(BLOCK * source.blocks + 1, np.uint8)
    pixels, stretch = cython.address(blended[0]), _stretch(matrix)
    for line in range(len(left)):
        one, other = _across(matrix, left[line], curve[line, 0]), _across(matrix, right[line], curve[line, 0])
        first = _block_at(min(one, other) + 1, 0, source.blocks)
        blocks = _block_at(max(one, other), -1, source.blocks - 1) + 1 - first
        _follow(matrix, curve[line], middle[line], first, max(blocks, 0), baseline)
        for row in range(len(rises)):
            down = _fixed(-rises[row] * ascent[line] * stretch)
            _blend_row(source, first, blocks, cython.address(baseline[0]), down, pixels)
            total: uint = 0
            for x in range(BLOCK * blocks):
                total += pixels[x]
            ink[line, row] = total / max(fabs(other - one), 1)
    return ink.base


def read_lines(
    image: Bytes,
    packed: bint,
    matrix: Table,
    lines: Any,
    origin: Numbers,
    unit: Numbers,
    columns: IndexTable,
    top: double,
) -> tuple[Ints, Ints, Floats]:
    """The TextLines end to end, each in squares of its `unit`, from `top` rows above its baseline.

    A line's `columns` are how many it has from its `origin`, the first to fill, and the one to stop at. Returns the
    pixels, and the line and the x of each column.
    """
    middle: Numbers = lines.middle
    curve: Table = lines.curve
    if not 0 <= top <= ROWS:
        raise ValueError("the baseline lies outside the strip")
    count: Int = 0
    for line in range(len(unit)):
        count += columns[line, 0]
    strip: uchar[:, ::1] = np.zeros((count, ROWS), np.uint8)
    line_of: Int[::1] = np.empty(count, np.intp)
    x_of: double[::1] = np.empty(count)
    done: Int = 0
    source: Image = _image(image, packed)
    margin = cast(Int, MAX_SHEAR * ROWS) + 2 * BLOCK
    longest = BLOCK * source.blocks + 2 * margin + TILE
    rows: uchar[:, ::1] = np.empty((ROWS, longest), np.uint8)
    band: uchar[:, ::1] = np.zeros((longest, LANES), np.uint8)  # the same, transposed
    baseline: Int[::1] = np.empty(source.blocks + 1, np.intp)
    part = cython.declare(cython.ushort[32])
    memset(part, 0, cython.sizeof(part))
    stretch = _stretch(matrix)
    for line in range(len(unit)):
        start, stop = done + columns[line, 1], done + columns[line, 2]
        left, width = origin[line], unit[line]
        line_of[done : done + columns[line, 0]] = line
        edges: double[::1] = x_of[done : done + columns[line, 0]]
        for at in range(len(edges)):
            edges[at] = left + at * width
        done += columns[line, 0]
        x = origin[line] + (columns[line, 1] + 0.5) * unit[line]
        one = _across(matrix, x, curve[line, 0] + curve[line, 1] * (x - middle[line]))
        pitch = (matrix[0, 0] + matrix[0, 1] * curve[line, 1]) * unit[line]
        shear = min(MAX_SHEAR, max(-MAX_SHEAR, matrix[0, 1] * unit[line]))  # along the image, from row to row
        other, reach = one + pitch * (stop - start), fabs(shear) * ROWS + 2
        first = _block_at(min(one, other) - reach, 0, source.blocks)
        blocks = max(_block_at(max(one, other) + reach, -1, source.blocks - 1) + 1 - first, 0)
        length = BLOCK * blocks + 2 * margin
        _follow(matrix, curve[line], middle[line], first, blocks, baseline)

        for row in range(ROWS):
            # The shear's whole pixels are taken out here, and the part that is left in the second pass.
            ahead, down = _fixed((row - top) * shear), _fixed((row - top) * width * stretch)
            part[row] = ahead & 255
            memset(cython.address(rows[row, 0]), 0, length)
            out = cython.address(rows[row, margin - (ahead >> 8)])
            _blend_row(source, first, blocks, cython.address(baseline[0]), down, out)
        _transpose(cython.address(rows[0, 0]), longest, length, cython.address(band[0, 0]))
        place: Int = _fixed(one + (margin - BLOCK * first)) << 8  # in 65,536ths
        step = _fixed(256 * pitch)
        for at in range(start, stop):
            if 0 <= place >> 16 < length - 2:
                _between(cython.address(band[place >> 16, 0]), place >> 8 & 255, part, cython.address(strip[at, 0]))
            place += step
    return strip.base, line_of.base, x_of.base


@cfunc
def _image(image: Bytes, packed: bint) -> Image:
    blocks = image.shape[1] if packed else image.shape[1] // BLOCK
    return Image(cython.address(image[0, 0]), image.shape[1], len(image), blocks, packed)


@cfunc
def _fixed(pixels: double) -> Int:
    """In 256ths."""
    return cast(Int, floor(256 * (pixels if fabs(pixels) < FAR else -FAR)))


@cfunc
def _block_at(x: double, least: Int, most: Int) -> Int:
    return min(max((_fixed(x) >> 8) // BLOCK, least), most)


@cfunc
def _across(matrix: Table, x: double, y: double) -> double:
    """The image's column at a point of the leaf, from the middle of its first."""
    return matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2] - 0.5


@cfunc
def _stretch(matrix: Table) -> double:
    """The rows that are passed in one column of the image, for each row of the leaf."""
    return matrix[1, 1] - matrix[0, 1] * matrix[1, 0] / matrix[0, 0]


@cfunc
def _follow(matrix: Table, curve: Numbers, middle: double, first: Int, count: Int, rows: Int[::1]) -> cython.void:
    """The image's `rows`, in 256ths, in which a baseline crosses the middle of so many blocks, and then the END."""
    scale, left, top, lean = matrix[0, 0], matrix[0, 2], matrix[1, 2], matrix[0, 1] * curve[0]
    slope, stretch = matrix[1, 0] / scale, _stretch(matrix)
    c0, c1, c2, c3, c4 = curve[0], curve[1], curve[2], curve[3], curve[4]
    rows[count] = END
    for n in range(count):
        column = BLOCK * (first + n + 0.5) - left
        x = (column - lean) / scale - middle
        rows[n] = _fixed(slope * column + stretch * (c0 + x * (c1 + x * (c2 + x * (c3 + x * c4)))) + top - 0.5)


@cfunc
@cython.exceptval(check=False)
def _blend_row(
    image: Image, first: Int, count: Int, baseline: cython.pointer[Int], down: Int, out: cython.p_uchar
) -> cython.void:
    """So many blocks, each at `down` from its `baseline`, both in 256ths of a row. A block is worked as one number."""
    upper: ulonglong = 0
    lower: ulonglong = 0
    n: Int = 0
    while n < count:
        y = (baseline[n] + down) >> 8  # which many blocks in a row share
        if not 0 <= y < image.height - 1:
            memset(out + BLOCK * n, 0, BLOCK)
            n += 1
            continue
        above, past = image.pixels + y * image.stride + (first if image.packed else BLOCK * first), down - (y << 8)
        below, late = above + image.stride, cast(ulonglong, baseline[n] + past)
        while image.packed and late < 256:
            upper = UNPACKED[above[n]] * (255 - late) + UNPACKED[below[n]] * late
            memcpy(out + BLOCK * n, cython.address(upper), BLOCK)
            n += 1
            late = baseline[n] + past
        while late < 256:
            memcpy(cython.address(upper), above + BLOCK * n, BLOCK)
            memcpy(cython.address(lower), below + BLOCK * n, BLOCK)
            even: ulonglong = (upper & EVEN_BYTES) * (256 - late) + (lower & EVEN_BYTES) * late
            odd: ulonglong = (upper >> 8 & EVEN_BYTES) * (256 - late) + (lower >> 8 & EVEN_BYTES) * late
            upper = even >> 8 & EVEN_BYTES | odd & ~EVEN_BYTES
            memcpy(out + BLOCK * n, cython.address(upper), BLOCK)
            n += 1
            late = baseline[n] + past


@cfunc
@cython.exceptval(check=False)
def _transpose(rows: cython.p_uchar, stride: Int, length: Int, band: cython.p_uchar) -> cython.void:
    """Four rows at a time are interleaved, and then moved as one number."""
    fours = cython.declare(cython.uchar[256])
    for done in range(0, length, TILE):
        for group in range(ROWS // 4):
            corner = rows + 4 * group * stride + done
            for x in range(TILE):
                for row in range(4):
                    fours[4 * x + row] = corner[row * stride + x]
            for x in range(TILE):
                memcpy(band + (done + x) * LANES + 4 * group, fours + 4 * x, 4)


@cfunc
@cython.exceptval(check=False)
def _between(three: cython.p_uchar, common: ushort, own: cython.p_ushort, out: cython.p_uchar) -> cython.void:
    """Interpolate among three columns: each row lies `common` and its `own` 256ths past the first."""
    column = cython.declare(cython.uchar[32])
    for row in range(LANES):
        past: cython.short = common + own[row] - 256
        late: ushort = past if past > 0 else 0
        early: ushort = late - past
        total: ushort = three[row] * early + three[LANES + row] * (256 - early - late) + three[2 * LANES + row] * late
        column[row] = cast(ushort, total + 128) >> 8
    memcpy(out, column, ROWS)


def pack_columns(strip: Bytes, level: uchar) -> Ints:
    """Each column as a number, with a bit for each row above `level`: the top row in the lowest."""
    if strip.shape[1] != ROWS:
        raise ValueError("the strip has the wrong number of rows")
    bits: uint[::1] = np.empty(len(strip), np.uint32)
    for x in range(len(strip)):
        column = cython.address(strip[x, 0])
        total: uint = 0
        for row in range(ROWS):
            total |= cast(uint, column[row] > level) << row
        bits[x] = total
    return bits.base


def soften(strip: Bytes) -> Ints:
    """Half the rows, blurred by 1 2 1 along the strip, in 7 bits. The first and last columns are left blank."""
    if strip.shape[1] != ROWS:
        raise ValueError("the strip has the wrong number of rows")
    soft: uchar[:, ::1] = np.zeros((len(strip), ROWS // 2), np.uint8)
    pairs, out = cast(cython.p_ushort, cython.address(strip[0, 0])), cython.address(soft[0, 0])
    for at in range(ROWS // 2, (len(strip) - 1) * (ROWS // 2)):
        before, own, after = pairs[at - ROWS // 2], pairs[at], pairs[at + ROWS // 2]
        upper: ushort = (before & 255) + 2 * (own & 255) + (after & 255)
        lower: ushort = (before >> 8) + 2 * (own >> 8) + (after >> 8)
        out[at] = cast(ushort, upper + lower + 4) >> 4
    return soft.base
