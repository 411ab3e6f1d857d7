"""Sums, quantiles and unions over groups of rows, without a Python loop over either."""

import numpy as np

from docsum_gui import native
from docsum_gui.core.words import Floats, Ints


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """For groups of those sizes laid end to end: each row's group, and its place in it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - np.repeat(np.cumsum(counts) - counts, counts)


def quantiles(values: Floats, group: Ints, groups: int, share: float) -> Floats:
    """Each group's value at that share of the way from its least to its greatest; 0 for an empty group."""
    counts = np.bincount(group, minlength=groups)
    span = 2 * float(np.abs(values).max(initial=0)) + 1
    ordered = np.append(np.sort(values + span * group) - span * np.repeat(np.arange(groups), counts), 0)
    picks = np.cumsum(counts) - counts + np.rint((counts - 1) * share).astype(int)
    return ordered[np.where(counts > 0, picks, -1)]


def least_of_each(values: Floats, group: Ints) -> Ints:
    """The row of the least value in each group that has rows."""
    least = np.full(group.max(initial=0) + 1, np.inf, values.dtype)
    np.minimum.at(least, group, values)
    rows = np.full(len(least), -1)
    ties = np.flatnonzero(values == least[group])
    rows[group[ties]] = ties
    return rows[rows >= 0]


def bounds(boxes: Floats, group: Ints, groups: int) -> Floats:
    """The box round each group's boxes."""
    edges = np.empty((4, groups), boxes.dtype)
    edges[:2], edges[2:] = np.inf, -np.inf
    for side, widen in enumerate((np.minimum, np.minimum, np.maximum, np.maximum)):
        widen.at(edges[side], group, boxes[:, side])
    return edges.T


def connected(count: int, first: Ints, second: Ints) -> Ints:
    """Label `count` items from 0, in order of appearance, so that each linked pair shares a label."""
    first, second = native.indices(np.stack([first, second]), count)
    root = np.arange(count, dtype=np.int64)
    if native.compiled:
        native.call("connect_pairs", first, second, len(first), root, count)
        return root
    while len(apart := np.flatnonzero(root[first] != root[second])):
        first, second = root[first[apart]], root[second[apart]]
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(above := root[root], root):
            root = above
    return (np.cumsum(root == np.arange(count)) - 1)[root]


def sums(rows: Floats, group: Ints) -> Floats:
    """The sum of each group's rows, in single precision."""
    total = np.zeros((group.max(initial=-1) + 1, rows.shape[1]), np.float32)
    rows, group = np.ascontiguousarray(rows, np.float32), native.indices(group.reshape(len(rows)), len(total))
    if native.compiled:
        native.call("sum_rows", rows, group, *rows.shape, total)
    else:
        np.add.at(total, group, rows)
    return total


def median(values: Floats, counts: Ints | None = None) -> float:
    """The median of values that each count so many times. It costs a fifth of NumPy's, which handles far more."""
    ordered = np.sort(values if counts is None else np.repeat(values, counts))
    return float(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
