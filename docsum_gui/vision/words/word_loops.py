"""Compiled loops over a strip's words: what the networks see of them, and how their images are matched.

`pixels`, `soft` and `bits` are those of a Strip, and a run of its columns reaches from `start` to before `stop`. The
networks take ink in 7 bits, since sums of 8 would overflow on processors without VNNI.
"""

# mypy: disable-error-code="valid-type"

from typing import Any

import cython
import numpy as np
from cython import cast, cfunc, double, uchar, uint, ushort
from cython.cimports.libc.math import INFINITY, fabs, sqrt
from cython.cimports.libc.string import memcpy

from docsum_gui.core.words import Bools, Floats, Ints

Int: Any = cython.typedef(cython.Py_ssize_t)
Whole: Any = cython.typedef(cython.const[cython.Py_ssize_t])
Real: Any = cython.typedef(cython.const[cython.double])
Int32: Any = cython.typedef(cython.int)
Bytes: Any = cython.typedef(cython.const[cython.uchar][:, ::1])
IndexTable: Any = cython.typedef(cython.const[Int][:, :])
Flags: Any = cython.typedef(cython.const[cython.uchar][::1])
Numbers: Any = cython.typedef(cython.const[cython.double][:])
Indices: Any = cython.typedef(cython.const[Int][:])
Columns: Any = cython.typedef(cython.const[cython.uint][::1])
Singles: Any = cython.typedef(cython.const[cython.float][:, ::1])

ROWS = cython.declare(Whole, 28)  # of the strip
SOFT_ROWS = cython.declare(Whole, 14)
SHARED_ROWS = cython.declare(Whole, 2)  # at its top, into which the line above may reach
STROKE_TOP = cython.declare(Whole, 11)  # the rows in which strokes are measured, clear of the serifs
STROKE_ROWS = cython.declare(Whole, 8)
MAX_FLANK = cython.declare(Whole, 60)  # columns of ink beside a gap; more tell nothing new

MIN_DROP = cython.declare(Real, 1.5)  # x-heights from a line to the next
MAX_DROP = cython.declare(Real, 7)
MAX_SHIFT = cython.declare(Real, 12)  # x-heights between their beginnings

CANVAS_COLUMNS = cython.declare(Whole, 48)
CANVAS_ROWS = cython.declare(Whole, 12)  # of the soft strip, from its second
CANVAS_INK = cython.declare(Real, 25.6)  # the root mean square of a canvas; its darkest ink then fits in 7 bits
CANVAS_FLOOR = cython.declare(Real, 16)  # added to its mean square, so that a blank one stays so
BLEED = cython.declare(Whole, 2)  # columns beyond a word's core, for serifs and for the arm of an "r"
JOINT = cython.declare(Whole, 2)  # columns; the white between the halves of a mended word

COMPARED = cython.declare(cython.const[cython.uint], 0x3FFFFF8)  # rows 3 to 25, clear of the neighbouring lines
NEAR_OUTLIERS = cython.declare(Real, 0.012)  # of the box's area: keeps the images of a short word together
FAR_OUTLIERS = cython.declare(Whole, 9)  # pixels: keeps apart long words that differ in one letter


@cfunc
def _ones(bits: uint) -> uint:
    """Compilers know this way of counting bits, and make one instruction of it."""
    bits -= bits >> 1 & 0x55555555
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    return cast(uint, ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24


def narrow(bits: Columns, start: Indices, stop: Indices, rows: uint) -> Ints:
    """(2, n): each run from its first to its last ink in those rows; as it was if it has none there."""
    edges: Int[:, ::1] = np.empty((2, len(start)), np.intp)
    for run in range(len(start)):
        first: Int = start[run]
        last: Int = stop[run] - 1
        while first <= last and not bits[first] & rows:
            first += 1
        while last > first and not bits[last] & rows:
            last -= 1
        edges[0, run] = first if first <= last else start[run]
        edges[1, run] = last + 1
    return edges.base


def find_white(bits: Columns, rows: uint, least: Int) -> Ints:
    """(2, n): the runs of at least so many columns that have no ink in those rows."""
    gaps: Int[:, ::1] = np.empty((2, len(bits) // max(least, 1) + 1), np.intp)
    count: Int = 0
    start: Int = 0
    for x in range(len(bits) + 1):
        is_inked: Int = x == len(bits) or bits[x] & rows != 0
        gaps[0, count], gaps[1, count] = start, x
        count += is_inked & (x - start >= least)
        start = x + 1 if is_inked else start
    return gaps.base[:, :count]


def measure_ink(bits: Columns, start: Indices, stop: Indices) -> Ints:
    """(4, n): each run's pixels, the rows that they lie in as bits, and the first and last of those that are its own.

    Ink in the strip's first rows belongs to the line above, unless it joins ink further in.
    """
    found: Int[:, ::1] = np.empty((4, len(start)), np.intp)
    for run in range(len(start)):
        mass: uint = 0
        rows: uint = 0
        for x in range(start[run], stop[run]):
            mass += _ones(bits[x])
            rows |= bits[x]
        first: Int = 0 if rows >> SHARED_ROWS & 1 else SHARED_ROWS
        last: Int = ROWS - 1
        while first < last and not rows >> first & 1:
            first += 1
        while last > first and not rows >> last & 1:
            last -= 1
        found[0, run], found[1, run], found[2, run], found[3, run] = mass, rows, first, last
    return found.base


def measure_gaps(
    bits: Columns,
    start: Indices,
    stop: Indices,
    core: uint,
    line: Indices,
    of_line: Singles,
) -> Floats:
    """For each gap: its width, that in the `core` rows, those of the gaps and the ink round it, and its line's."""
    count = len(start)
    found: cython.float[:, ::1] = np.empty((count, 8 + of_line.shape[1]), np.float32)
    for gap in range(count):
        right: Int = (start[gap] + stop[gap]) // 2
        left: Int = right - 1
        while right < len(bits) and not bits[right] & core:
            right += 1
        while left >= 0 and not bits[left] & core:
            left -= 1
        before, after = gap - 1 if gap else count - 1, gap + 1 if gap + 1 < count else 0
        earlier, later = before - 1 if before else count - 1, after + 1 if after + 1 < count else 0
        found[gap, 0], found[gap, 1] = stop[gap] - start[gap], right - left
        found[gap, 2], found[gap, 3] = stop[later] - start[later], stop[after] - start[after]
        found[gap, 4], found[gap, 5] = stop[before] - start[before], stop[earlier] - start[earlier]
        found[gap, 6] = min(max(start[gap] - stop[before], 1), MAX_FLANK)
        found[gap, 7] = min(max(start[after] - stop[gap], 1), MAX_FLANK)
        for measure in range(of_line.shape[1]):
            found[gap, 8 + measure] = of_line[line[gap], measure]
    return found.base


def cut_gaps(soft: Bytes, start: Indices, stop: Indices, flank: Indices) -> Ints:
    """A row of ink for each gap: the columns at those distances before it, its middle one, and those after it."""
    if soft.shape[1] != SOFT_ROWS:
        raise ValueError("the strip has the wrong number of rows")
    side = len(flank)
    ink: uchar[:, ::1] = np.empty((len(start), (2 * side + 1) * SOFT_ROWS), np.uint8)
    for gap in range(len(start)):
        row = cython.address(ink[gap, 0])
        memcpy(row + side * SOFT_ROWS, cython.address(soft[(start[gap] + stop[gap]) // 2, 0]), SOFT_ROWS)
        for n in range(side):
            before, after = max(start[gap] - flank[n], 0), min(stop[gap] - 1 + flank[n], len(soft) - 1)
            memcpy(row + n * SOFT_ROWS, cython.address(soft[before, 0]), SOFT_ROWS)
            memcpy(row + (side + 1 + n) * SOFT_ROWS, cython.address(soft[after, 0]), SOFT_ROWS)
    return ink.base


def measure_strokes(pixels: Bytes, start: Indices, stop: Indices) -> Floats:
    """(2, n): the ink in each word's core, and how much that changes from each column to the next."""
    if pixels.shape[1] != ROWS:
        raise ValueError("the strip has the wrong number of rows")
    found: cython.float[:, ::1] = np.empty((2, len(start)), np.float32)
    for word in range(len(start)):
        area: Int32 = 0
        outline: Int32 = 0
        for x in range(start[word], min(stop[word], len(pixels) - 1)):
            core = cython.address(pixels[x, STROKE_TOP])
            for row in range(STROKE_ROWS):
                area += core[row]
                outline += abs(cast(Int32, core[row]) - cast(Int32, core[row + ROWS]))
        found[0, word], found[1, word] = area, outline
    return found.base


def cut_ends(pixels: Bytes, start: Indices, stop: Indices, origin: Indices, width: Int) -> Ints:
    """A row of ink for each word: so many columns from its `origin`, of which those beyond the word are blank."""
    rows = pixels.shape[1]
    ink: uchar[:, ::1] = np.zeros((len(start), width * rows), np.uint8)
    for word in range(len(start)):
        first, last = max(origin[word], start[word] - 1, 0), min(origin[word] + width, stop[word] + 1, len(pixels))
        if first < last:
            source, target = cython.address(pixels[first, 0]), cython.address(ink[word, (first - origin[word]) * rows])
            for at in range((last - first) * rows):
                target[at] = source[at] >> 1
    return ink.base


def place_trims(bits: Columns, origin: Indices, trim: Indices, whole: Indices) -> Ints:
    """Where the letters give way to punctuation: the emptiest column near twice `trim` from the `origin`.

    A trim of 0 says that they do not, and gives the end of the `whole` word.
    """
    found: Int[::1] = np.array(whole)
    for word in range(len(found)):
        least: uint = ROWS + 1
        for step in range(5 if trim[word] else 0):
            x = origin[word] + 2 * trim[word] + (-(step + 1) // 2 if step % 2 else step // 2)  # 0, -1, 1, -2, 2
            ink = _ones(bits[min(max(x, 0), len(bits) - 1)])
            if ink < least:
                found[word], least = x, ink
    return found.base


def pair_halves(line: Indices, hyphenated: Flags, lines: Any, x_height: Numbers) -> tuple[Ints, Ints]:
    """The hyphenated words that end one of the TextLines, and for each the word that opens the line below it."""
    left: Numbers = lines.left
    level: Numbers = lines.curve[:, 0]
    opener: Int[::1] = np.full(len(left), -1)
    for word in range(len(line) - 1, -1, -1):
        opener[line[word]] = word
    broken_of: dict[int, int] = {}
    for word in range(len(line)):
        if hyphenated[word] and (word + 1 == len(line) or line[word + 1] != line[word]):
            own, rest, least = line[word], cast(Int, -1), cast(double, INFINITY)
            for below in range(len(left)):
                drop, shift = (level[below] - level[own]) / x_height[own], fabs(left[below] - left[own]) / x_height[own]
                if (
                    opener[below] >= 0
                    and MIN_DROP < drop < MAX_DROP
                    and shift < MAX_SHIFT
                    and drop + shift / 10 < least
                ):
                    rest, least = opener[below], drop + shift / 10
            # What is itself broken, and alone on its line, ends no word.
            if rest >= 0 and not (hyphenated[rest] and (rest + 1 == len(line) or line[rest + 1] != line[rest])):
                broken_of.setdefault(rest, word)
    return np.array(list(broken_of.values()), np.intp), np.array(list(broken_of), np.intp)


def cut_words(bits: Columns, soft: Bytes, first: IndexTable, rest: IndexTable) -> tuple[Ints, Ints, Ints]:
    """The words' bitmaps end to end, the width of each, and its grey picture stretched over a canvas.

    `first` and `rest` are (2, n): the runs of the halves of each word. The second is empty unless it was broken.
    """
    if soft.shape[1] != SOFT_ROWS:
        raise ValueError("the strip has the wrong number of rows")
    count = first.shape[1]
    widths = np.empty(count, np.intp)
    width: Int[::1] = widths
    for word in range(count):
        more = rest[1, word] - rest[0, word]
        width[word] = first[1, word] - first[0, word] + (more + JOINT if more > 0 else 0)
    bitmaps, canvases = np.empty(widths.sum(), np.uint32), np.empty((count, CANVAS_COLUMNS * CANVAS_ROWS), np.uint8)
    packed: uint[::1] = bitmaps
    canvas: uchar[:, ::1] = canvases
    stretched = cython.declare(cython.ushort[576])
    done: Int = 0
    for word in range(count):
        start, joint = first[0, word], first[1, word] + JOINT // 2
        leap: Int = rest[0, word] - first[1, word] - JOINT if rest[1, word] > rest[0, word] else 0
        for x in range(start, start + width[word]):
            packed[done] = bits[x + leap if x >= joint else x]
            done += 1
        for column in range(CANVAS_COLUMNS):
            place = (2 * column + 1) * 128 * (width[word] + 2 * BLEED - 1) // CANVAS_COLUMNS  # in 256ths
            x = start - BLEED + (place >> 8)
            near: cython.p_const_uchar = cython.address(soft[x + leap if x >= joint else x, 1])
            far: cython.p_const_uchar = cython.address(soft[x + 1 + leap if x + 1 >= joint else x + 1, 1])
            late: ushort = place & 255
            for row in range(CANVAS_ROWS):
                stretched[column * CANVAS_ROWS + row] = near[row] * (256 - late) + far[row] * late
        _even_darkness(stretched, cython.address(canvas[word, 0]))
    return bitmaps, widths, canvases


@cfunc
@cython.exceptval(check=False)
def _even_darkness(stretched: cython.p_ushort, canvas: cython.p_uchar) -> cython.void:
    """Bring a canvas, given in 256ths, to the one darkness, which makes a pale page's words like a dark one's."""
    squares: Int32 = 0
    for at in range(CANVAS_COLUMNS * CANVAS_ROWS):
        level: cython.short = stretched[at] >> 5
        squares += level * level
    gain: ushort = cast(
        ushort, 4096 * CANVAS_INK / sqrt(squares / 64.0 / (CANVAS_COLUMNS * CANVAS_ROWS) + CANVAS_FLOOR)
    )
    for at in range(CANVAS_COLUMNS * CANVAS_ROWS):
        ink: ushort = cast(ushort, cast(ushort, cast(uint, stretched[at]) * gain >> 16) + 8) >> 4
        canvas[at] = ink if ink < 127 else 127


def copy_runs(bits: Columns, start: Indices, width: Indices) -> Ints:
    """Those runs of packed columns, end to end."""
    copy: uint[::1] = np.empty(np.sum(width), np.uint32)
    done: Int = 0
    for run in range(len(start)):
        for x in range(start[run], start[run] + width[run]):
            copy[done] = bits[x]
            done += 1
    return copy.base


def match_images(bits: Columns, width: Indices, first: Indices, second: Indices) -> Bools:
    """Whether, in each pair of the images that lie end to end, the ink of either lies in the other's dilated ink.

    This is the two-test rank blur hit-miss transform (Chen and Bloomberg, 1997), with dilations of 1 and 2 pixels.
    """
    start: Int[::1] = np.cumsum(width) - width
    both: uint[:, ::1] = np.zeros((2, np.max(width, initial=0) + 4), np.uint32)  # with two white columns on each side
    matches: uchar[::1] = np.empty(len(first), np.uint8)
    one, other = cython.address(both[0, 2]), cython.address(both[1, 2])
    for pair in range(len(first)):
        wider = max(width[first[pair]], width[second[pair]], 1)
        for side in range(2):
            image = second[pair] if side else first[pair]
            step = (cast(cython.longlong, width[image]) << 32) // wider
            for x in range(wider):
                both[side, x + 2] = bits[start[image] + ((step * x + step // 2) >> 32)]
            both[side, wider + 2] = both[side, wider + 3] = 0
        matches[pair] = _lies_in(one, other, wider) and _lies_in(other, one, wider)
    return matches.base.view(bool)


@cfunc
def _lies_in(ink: cython.p_uint, cover: cython.p_uint, width: Int) -> cython.bint:
    near: uint = 0
    far: uint = 0
    for x in range(width):
        three: uint = cover[x - 1] | cover[x] | cover[x + 1]
        five: uint = three | cover[x - 2] | cover[x + 2]
        five |= five << 1 | five >> 1
        near += _ones(ink[x] & COMPARED & ~(three | three << 1 | three >> 1))
        far += _ones(ink[x] & COMPARED & ~(five | five << 1 | five >> 1))
    return near <= NEAR_OUTLIERS * width * ROWS and far <= FAR_OUTLIERS
