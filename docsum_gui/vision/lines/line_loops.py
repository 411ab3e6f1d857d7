"""Compiled loops from the boxes of a leaf's marks to its lines: their slope, neighbours, gutters and baselines.

A box is (x0, y0, x1, y1), and `letter` is the usual height of one.
"""

# mypy: disable-error-code="valid-type"

from typing import Any

import cython
import numpy as np
from cython import bint, cast, cfunc, double, inline, uchar
from cython.cimports.libc.math import INFINITY, fabs, rint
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

# Baselines
TERMS = cython.declare(Whole, 5)  # of the polynomial
SLACK = cython.declare(Real, 0.12)  # of a line's usual mark; round letters overshoot by less, and descenders by more

# Fragments of lines
MIN_RISE = cython.declare(Real, -0.35)  # ascents above a baseline; a comma's middle
MAX_RISE = cython.declare(Real, 1.15)  # a superscript's
MAX_ACCENT_RISE = cython.declare(Real, 1.7)  # over a line that has hardly any tall letters
MIN_DROP_CAP = cython.declare(Real, 1.6)  # ascents of the line that it opens
FEW_MARKS = cython.declare(Whole, 3)

# Periods and commas
MIN_STOP = cython.declare(Real, 0.14)  # letters, either way
MAX_STOP_WIDTH = cython.declare(Real, 0.45)
MAX_STOP_HEIGHT = cython.declare(Real, 0.8)
LOWEST_STOP = cython.declare(Real, -0.15)  # x-heights from the baseline to its middle
HIGHEST_STOP = cython.declare(Real, 0.25)  # accents and the dot of an "i" lie further out
SPACE_AFTER = cython.declare(Real, 0.6)  # letters from its middle that are white
SPACE_ABOVE = cython.declare(Real, 0.7)
MAX_DOTS = cython.declare(Whole, 300)  # enough to tell
LONG_LINE = cython.declare(Whole, 8)  # marks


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
    found = np.empty((2, 2 * count), np.intp)
    pairs: Int[:, ::1] = found
    paired: Int = 0
    for mark in range(count):
        if after[mark] >= 0:
            pairs[0, paired], pairs[1, paired] = mark, after[mark]
            paired += 1
        if before[mark] >= 0 and after[before[mark]] != mark:
            pairs[0, paired], pairs[1, paired] = before[mark], mark
            paired += 1
    return found[0, :paired], found[1, :paired]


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
    crossing = np.zeros(len(left), np.uint8)
    crosses: uchar[::1] = crossing
    for pair in range(len(left)):
        if gaps[pair] >= NARROW_GAP:
            one, other = left[pair], right[pair]
            crosses[pair] = max(leading[other], trailing[one]) >= NARROW_SUPPORT or _is_gutter(
                gaps[pair], (cells[one, 1] + cells[one, 3]) // 2, cells[one, 2], cells[other, 0], blocked, channels
            )
    return crossing.view(bool)


@cfunc
def _on_grid(marks: Table, boxes: Table, letter: double) -> Ints:
    """The boxes in the cells of a grid that has a margin round the marks."""
    left: double = INFINITY
    top: double = INFINITY
    for mark in range(len(marks)):
        left, top = min(left, marks[mark, 0]), min(top, marks[mark, 1])
    found = np.empty((len(boxes), 4), np.intp)
    cells: Int[:, ::1] = found
    across, down = 1 / (CELL_WIDTH * letter), 1 / (CELL_HEIGHT * letter)
    for box in range(len(boxes)):
        for corner in range(2):
            cells[box, 2 * corner] = cast(Int, (boxes[box, 2 * corner] - left) * across + 2 * CHANNEL)
            cells[box, 2 * corner + 1] = cast(Int, (boxes[box, 2 * corner + 1] - top) * down + NEARBY + 1)
    return found


@cfunc
def _trace_channels(
    cells: Int[:, ::1], is_end: uchar[::1], side: Int, off: Int, blocked: uchar[:, ::1], channels: cython.short[:, ::1]
) -> Ints:
    """How many ends border the white channel that runs `off` that side of each end. Those with enough are counted."""
    ends: uchar[:, ::1] = np.zeros_like(blocked)
    found = np.zeros(len(is_end), np.intp)
    support: Int[::1] = found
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
    return found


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
@inline
def _passing(channels: cython.short[:, ::1], y: Int, start: Int, stop: Int) -> Int:
    total: Int = 0
    for x in range(start + 1, stop + 1):
        total += channels[y, x]
    return total


def fit_baselines(boxes: Table, line: Indices, span: double, stiffness: Numbers) -> tuple[Floats, Ints]:
    """A polynomial through the feet of each line's boxes, whatever its descenders. Lines are numbered from 0.

    Returns rows of left, right, ascent and the coefficients, and the number of boxes in each line. The polynomial is
    in the spans from the line's middle, and `stiffness` is what each power costs its fit.
    """
    sizes = np.bincount(line)
    counts: Int[::1] = sizes
    if len(stiffness) != TERMS or not sizes.all():
        raise ValueError("each line needs a box, and each term a stiffness")
    ends: Int[::1] = np.cumsum(sizes) - sizes
    order: Int[::1] = np.empty(len(line), np.intp)
    for box in range(len(line)):
        order[ends[line[box]]] = box
        ends[line[box]] += 1
    found = np.empty((len(counts), 3 + TERMS))
    fits: double[:, ::1] = found
    room: double[:, ::1] = np.empty((5, len(line) + 1))
    x, top, foot = cython.address(room[0, 0]), cython.address(room[1, 0]), cython.address(room[2, 0])
    y, spare = cython.address(room[3, 0]), cython.address(room[4, 0])
    costs: double[::1] = np.array(stiffness)
    for row in range(len(counts)):
        count, curve = counts[row], cython.address(fits[row, 3])
        left: double = INFINITY
        right: double = -INFINITY
        for n in range(count):
            box = order[ends[row] - count + n]
            left, right = min(left, boxes[box, 0]), max(right, boxes[box, 2])
            x[n], top[n], foot[n] = boxes[box, 0] + boxes[box, 2], boxes[box, 1], boxes[box, 3]
        # The middles give the trend; the marks that reach least far below it stand on the baseline.
        for n in range(count):
            x[n], y[n], spare[n] = (x[n] - left - right) / (2 * span), (top[n] + foot[n]) / 2, 0.2
        _fit(x, y, spare, count, cython.address(costs[0]), curve)
        drop = _quantile_apart(foot, y, count, 0.35, spare)
        slack = SLACK * _quantile_apart(foot, top, count, 0.5, spare) + 0.5
        for attempt in range(3):
            for n in range(count):
                stands: bint = fabs(foot[n] - y[n]) <= slack if attempt else fabs(foot[n] - y[n] - drop) <= 1.6 * slack
                y[n], spare[n] = foot[n], stands + 1e-3
            _fit(x, y, spare, count, cython.address(costs[0]), curve)
        fits[row, 0], fits[row, 1], fits[row, 2] = left, right, _quantile_apart(y, top, count, 0.85, spare)
    return found, sizes


@cfunc
@cython.exceptval(check=False)
def _fit(
    x: cython.p_double,
    y: cython.p_double,
    weight: cython.p_double,
    count: Int,
    stiffness: cython.p_const_double,
    curve: cython.p_double,
) -> cython.void:
    """Ridge regression of `y` on the powers of `x`, by Gaussian elimination. `y` becomes the fitted values."""
    moments, targets, normal = (
        cython.declare(cython.double[9]),
        cython.declare(cython.double[5]),
        cython.declare(cython.double[5][5]),
    )
    memset(moments, 0, cython.sizeof(moments))
    memset(targets, 0, cython.sizeof(targets))
    for n in range(count):
        power = weight[n]
        for term in range(2 * TERMS - 1):
            moments[term] += power
            if term < TERMS:
                targets[term] += power * y[n]
            power *= x[n]
    for i in range(TERMS):
        for j in range(TERMS):
            normal[i][j] = moments[i + j] + (stiffness[i] if i == j else 0)
    for i in range(TERMS):
        for j in range(i + 1, TERMS):
            factor = normal[j][i] / normal[i][i]
            for k in range(i, TERMS):
                normal[j][k] -= factor * normal[i][k]
            targets[j] -= factor * targets[i]
    for i in range(TERMS - 1, -1, -1):
        for j in range(i + 1, TERMS):
            targets[i] -= normal[i][j] * curve[j]
        curve[i] = targets[i] / normal[i][i]
    for n in range(count):
        y[n] = curve[0] + x[n] * (curve[1] + x[n] * (curve[2] + x[n] * (curve[3] + x[n] * curve[4])))


@cfunc
@cython.exceptval(check=False)
def _quantile_apart(
    one: cython.p_double, other: cython.p_double, count: Int, share: double, values: cython.p_double
) -> double:
    """That quantile of the differences `one` - `other`, by quickselect in `values`."""
    for n in range(count):
        values[n] = one[n] - other[n]
    rank = cast(Int, rint((count - 1) * share))
    low: Int = 0
    high: Int = count
    while high - low > 1:
        pivot = values[(low + high) // 2]
        less: Int = low
        for n in range(low, high):
            values[n], values[less] = values[less], values[n]
            less += values[less] < pivot
        if rank < less:
            high = less
            continue
        low = less
        for n in range(less, high):
            values[n], values[low] = values[low], values[n]
            low += not values[low] > pivot
        if rank < low:
            break
    return values[rank]


def absorb_fragments(lines: Any, room: Table) -> Bools:
    """Which of the TextLines are the superscripts, commas or broken letters of another, which is widened to hold them.

    `room` is the x of the column rules on either side of each line.
    """
    left: Numbers = lines.left.copy()
    right: Numbers = lines.right.copy()
    middle: Numbers = lines.middle
    ascent: Numbers = lines.ascent
    marks: Indices = lines.components
    curve: Table = lines.curve
    new_left: double[:] = lines.left
    new_right: double[:] = lines.right
    centres = lines.curve[:, 0] - lines.ascent / 2
    order: Indices = np.argsort(centres)
    centre: Numbers = centres[order]
    absorbed = np.zeros(len(order), np.uint8)
    taken: uchar[::1] = absorbed
    for place in range(len(order)):
        host, height = order[place], ascent[order[place]]
        near: Int = place
        while near and centre[near - 1] >= centre[place] - 2 * height:
            near -= 1
        while near < len(order) and centre[near] < centre[place] + 2 * height:
            guest, width = order[near], right[order[near]] - left[order[near]]
            near += 1
            if not (
                left[guest] < right[host] + height / 2
                and right[guest] > left[host] - height / 2
                and width < right[host] - left[host]
                and marks[guest] <= marks[host] + 2
                and room[host, 0] < middle[guest] < room[host, 1]
            ):
                continue
            rise = (_baseline(curve, host, middle[guest] - middle[host]) - centre[near - 1]) / height
            inside: bint = left[guest] > left[host]
            is_sparse: bint = marks[guest] <= FEW_MARKS or width > 2 * height * marks[guest]
            if (
                (MIN_RISE < rise < MAX_RISE and (inside or ascent[guest] < MIN_DROP_CAP * height))
                # Letters that touch the next line's make a tall mark between the two.
                or (inside and marks[guest] <= FEW_MARKS and -0.7 < rise < 1.6)
                # Greek accents are large enough to line up by themselves.
                or (is_sparse and ascent[guest] < 0.75 * height and 1 < rise < MAX_ACCENT_RISE)
            ):
                taken[guest] = True
                new_left[host], new_right[host] = min(new_left[host], left[guest]), max(new_right[host], right[guest])
    return absorbed.view(bool)


@cfunc
@inline
def _baseline(curve: Table, line: Int, offset: double) -> double:
    y: double = 0
    for term in range(curve.shape[1] - 1, -1, -1):
        y = y * offset + curve[line, term]
    return y


def find_stops(boxes: Table, letter: double, lines: Any, top: Numbers, foot: Numbers) -> tuple[Floats, Floats]:
    """For each mark like a period at the foot of a long line, the box that is white if it is one; and so upside down.

    The small letters of each of the TextLines reach from `foot` to `top`, in ascents above its baseline.
    """
    left: Numbers = lines.left
    right: Numbers = lines.right
    middle: Numbers = lines.middle
    ascent: Numbers = lines.ascent
    curve: Table = lines.curve
    long: Indices = np.flatnonzero(lines.components >= LONG_LINE)
    upright, overturned = [], []
    dots: Int = 0
    for mark in range(len(boxes)):
        width, height = (boxes[mark, 2] - boxes[mark, 0]) / letter, (boxes[mark, 3] - boxes[mark, 1]) / letter
        if not (MIN_STOP < width < MAX_STOP_WIDTH and MIN_STOP < height < MAX_STOP_HEIGHT and dots < MAX_DOTS):
            continue
        dots += 1
        x, y = (boxes[mark, 0] + boxes[mark, 2]) / 2, (boxes[mark, 1] + boxes[mark, 3]) / 2
        for line in long:
            if fabs(y - curve[line, 0]) < 3 * letter and left[line] - letter < x < right[line] + letter:
                rise = (_baseline(curve, line, x - middle[line]) - y) / ascent[line]
                level = (rise - foot[line]) / (top[line] - foot[line])
                if LOWEST_STOP < level < HIGHEST_STOP:
                    upright.append((x, y - SPACE_ABOVE * letter, x + SPACE_AFTER * letter, y))
                elif LOWEST_STOP < 1 - level < HIGHEST_STOP:
                    overturned.append((x - SPACE_AFTER * letter, y, x, y + SPACE_ABOVE * letter))
    return np.array(upright).reshape(-1, 4), np.array(overturned).reshape(-1, 4)


def room_round(x: Numbers, y: Numbers, sections: Table) -> Floats:
    """For each point, the x of the nearest section (x, top, bottom) on its left and on its right, or infinity."""
    found = np.empty((len(x), 2))
    room: double[:, ::1] = found
    for point in range(len(x)):
        room[point, 0], room[point, 1] = -INFINITY, INFINITY
        for section in range(len(sections)):
            if (sections[section, 1] <= y[point]) & (y[point] < sections[section, 2]):
                if sections[section, 0] < x[point]:
                    room[point, 0] = max(room[point, 0], sections[section, 0])
                else:
                    room[point, 1] = min(room[point, 1], sections[section, 0])
    return found


def find_edges(ink: Table, heights: Numbers, low: double, high: double, sign: double) -> Floats:
    """For each profile of ink, the height between those limits at which it rises (1) or falls (-1) most sharply."""
    found = np.empty(len(ink))
    edges: double[::1] = found
    change: double[::1] = np.zeros(len(heights) + 3)  # from each height to the next, between two zeros on either side
    for line in range(len(ink)):
        for step in range(len(heights) - 1):
            change[step + 2] = max(sign * (ink[line, step + 1] - ink[line, step]), 1e-6)
        best: Int = 0
        sharpest: double = 0
        for step in range(len(heights) - 1):
            sharpness = change[step + 2] + 0.7 * (change[step + 1] + change[step + 3])
            if low <= (heights[step] + heights[step + 1]) / 2 <= high and sharpness > sharpest:
                best, sharpest = step, sharpness
        total: double = 0
        moment: double = 0
        for step in range(max(best - 2, 0), min(best + 3, len(heights) - 1)):
            total += change[step + 2]
            moment += change[step + 2] * (heights[step] + heights[step + 1]) / 2
        edges[line] = moment / total
    return found
