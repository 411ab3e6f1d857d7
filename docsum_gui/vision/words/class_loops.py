"""Compiled loops over classes of word images: which signatures are alike, and what a class's members add up to."""

# mypy: disable-error-code="valid-type"

from typing import Any

import cython
import numpy as np
from cython import cast, cfunc, double, uchar
from cython.cimports.libc.math import sqrt
from cython.cimports.libc.string import memcpy

from docsum_gui.core.words import Floats, Ints

Int: Any = cython.typedef(cython.Py_ssize_t)
Whole: Any = cython.typedef(cython.const[cython.Py_ssize_t])
Real: Any = cython.typedef(cython.const[cython.double])
Int32: Any = cython.typedef(cython.int)
Bytes: Any = cython.typedef(cython.const[cython.uchar][:, ::1])
Indices: Any = cython.typedef(cython.const[Int][:])
Singles: Any = cython.typedef(cython.const[cython.float][:, ::1])

SIGNATURE = cython.declare(Whole, 64)  # numbers
UNIT = cython.declare(Real, 8192)  # the length of a signature in whole numbers, whose squared distances fit in 32 bits
WIDTH_SHARE = cython.declare(Real, 0.07)  # of a word's width; its images differ by no more than that,
WIDTH_SLACK = cython.declare(Real, 4)  # and so many columns


def most_alike(signatures: Singles, width: Indices, least: double) -> tuple[Ints, Ints]:
    """Pairs of rows: each with the other of about its width whose signature is nearest, if their cosine is `least`."""
    if signatures.shape[1] != SIGNATURE:
        raise ValueError("a signature has the wrong length")
    order: Int[::1] = np.argsort(width, kind="stable")
    widths: Int[::1] = np.sort(width)
    units: cython.short[:, ::1] = np.empty((len(order), SIGNATURE), np.int16)
    for row in range(len(order)):
        own, unit = cython.address(signatures[order[row], 0]), cython.address(units[row, 0])
        scale: cython.float = UNIT / sqrt(_dot(own, own) + 1e-12)
        for at in range(SIGNATURE):
            unit[at] = cast(cython.short, own[at] * scale)
    limit = cast(Int32, 2 * (1 - least) * UNIT * UNIT)
    nearest: Int32[::1] = np.full(len(order), limit, np.int32)
    partners = np.full(len(order), -1)
    partner: Int[::1] = partners
    stop: Int = 0
    for row in range(len(order)):
        while stop < len(order) and widths[stop] * (1 - WIDTH_SHARE) <= widths[row] + WIDTH_SLACK:
            stop += 1
        unit = cython.address(units[row, 0])
        for other in range(row + 1, stop):
            theirs = unit + (other - row) * SIGNATURE
            distance = _squared_distance(unit, theirs)
            if distance < limit:  # most pairs are far apart in the first quarter alone
                for quarter in range(16, SIGNATURE, 16):
                    distance += _squared_distance(unit + quarter, theirs + quarter)
                if distance < nearest[row]:
                    nearest[row], partner[order[row]] = distance, order[other]
                if distance < nearest[other]:
                    nearest[other], partner[order[other]] = distance, order[row]
    paired = np.flatnonzero(partners >= 0)
    return paired, partners[paired]


@cfunc
def _squared_distance(one: cython.p_short, other: cython.p_short) -> Int32:
    """Of sixteen numbers."""
    total: Int32 = 0
    for at in range(16):
        apart: cython.short = one[at] - other[at]
        total += apart * apart
    return total


@cfunc
def _dot(one: cython.p_const_float, other: cython.p_const_float) -> cython.float:
    """Of two signatures, in eight sums that the processor can keep side by side."""
    sums = cython.declare(cython.float[8])
    for lane in range(8):
        sums[lane] = 0
    for at in range(0, SIGNATURE, 8):
        for lane in range(8):
            sums[lane] += one[at + lane] * other[at + lane]
    return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7]


def sum_signatures(signatures: Singles, label: Indices, count: Int) -> tuple[Floats, Ints]:
    """The sum of the signatures of each of `count` labels, and the row of the one that is most like it."""
    if signatures.shape[1] != SIGNATURE:
        raise ValueError("a signature has the wrong length")
    sums, typical = np.zeros((count, SIGNATURE), np.float32), np.zeros(count, np.intp)
    totals: cython.float[:, ::1] = sums
    chosen: Int[::1] = typical
    likest: double[::1] = np.full(count, -np.inf)
    for row in range(len(label)):
        own, total = cython.address(signatures[row, 0]), cython.address(totals[label[row], 0])
        for at in range(SIGNATURE):
            total[at] += own[at]
    for row in range(len(label)):
        own = cython.address(signatures[row, 0])
        likeness = _dot(own, cython.address(totals[label[row], 0])) / sqrt(_dot(own, own) + 1e-12)
        if likeness >= likest[label[row]]:
            likest[label[row]], chosen[label[row]] = likeness, row
    return sums, typical


def mean_canvases(canvases: Bytes, label: Indices, counts: Indices) -> Ints:
    """The mean of the rows of each label, which has so many."""
    size = canvases.shape[1]
    mean: uchar[:, ::1] = np.empty((len(counts), size), np.uint8)
    order: Int[::1] = np.argsort(label)
    totals: Int32[::1] = np.empty(size, np.int32)
    total = cython.address(totals[0])
    done: Int = 0
    for group in range(len(counts)):
        out = cython.address(mean[group, 0])
        if counts[group] == 1:
            memcpy(out, cython.address(canvases[order[done], 0]), size)
        else:
            totals[:] = 0
            for member in range(done, done + counts[group]):
                own = cython.address(canvases[order[member], 0])
                for at in range(size):
                    total[at] += own[at]
            share: cython.float = 1.0 / max(counts[group], 1)
            for at in range(size):
                out[at] = cast(uchar, total[at] * share + cast(cython.float, 0.5))
        done += counts[group]
    return mean.base
