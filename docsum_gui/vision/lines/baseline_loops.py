"""Compiled loops that fit each line's baseline, and find what stands on it: fragments, periods and the x-line."""

# mypy: disable-error-code="valid-type"

from typing import Any

import cython
import numpy as np
from cython import bint, cast, cfunc, double, uchar
from cython.cimports.libc.math import INFINITY, fabs, rint
from cython.cimports.libc.string import memset

from docsum_gui.core.words import Bools, Floats, Ints

Int: Any = cython.typedef(cython.Py_ssize_t)
Whole: Any = cython.typedef(cython.const[cython.Py_ssize_t])
Real: Any = cython.typedef(cython.const[cython.double])
Indices: Any = cython.typedef(cython.const[Int][:])
Table: Any = cython.typedef(cython.const[cython.double][:, :])
Numbers: Any = cython.typedef(cython.const[cython.double][:])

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
    fits: double[:, ::1] = np.empty((len(counts), 3 + TERMS))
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
    return fits.base, sizes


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
    taken: uchar[::1] = np.zeros(len(order), np.uint8)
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
    return taken.base.view(bool)


@cfunc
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


def find_edges(ink: Table, heights: Numbers, low: double, high: double, sign: double) -> Floats:
    """For each profile of ink, the height between those limits at which it rises (1) or falls (-1) most sharply."""
    edges: double[::1] = np.empty(len(ink))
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
    return edges.base
