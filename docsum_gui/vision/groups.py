"""Choices and medians among the rows of arrays, without a Python loop."""

import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """For groups of those sizes laid end to end: each row's group, and its place in it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - np.repeat(np.cumsum(counts) - counts, counts)


def least_of_each(values: Floats, group: Ints) -> Ints:
    """The row of the least value in each group that has rows."""
    least = np.full(group.max(initial=0) + 1, np.inf, values.dtype)
    np.minimum.at(least, group, values)
    rows = np.full(len(least), -1)
    ties = np.flatnonzero(values == least[group])
    rows[group[ties]] = ties
    return rows[rows >= 0]


def pick(boxes: Floats, chosen: Bools) -> Floats:
    """`boxes[chosen]` with each side in one run of memory, which makes this and all sums on them far quicker."""
    return boxes.T.compress(chosen, axis=1).T


def median(values: Floats, counts: Ints | None = None) -> float:
    """The median of values that each count so many times. It costs a fifth of NumPy's, which handles far more."""
    if counts is None:
        ordered = np.sort(values)
        return float(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
    order = values.argsort()
    passed = counts[order].cumsum()
    return float(values[order[passed.searchsorted(passed[-1] // 2, "right")]])
