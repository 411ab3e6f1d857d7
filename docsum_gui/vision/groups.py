"""Sums, quantiles and unions over groups of rows, without a Python loop over either."""

import numpy as np

from docsum_gui.words import Floats, Ints


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """For groups of those sizes laid end to end: each row's group, and its place in it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


def quantiles(values: Floats, group: Ints, groups: int, share: float) -> Floats:
    """Each group's value at that share of the way from its least to its greatest; 0 for an empty group."""
    counts = np.bincount(group, minlength=groups)
    ordered = np.append(values[np.lexsort((values, group))], 0)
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
    root = np.arange(count)
    while len(apart := np.flatnonzero(root[first] != root[second])):
        first, second = root[first[apart]], root[second[apart]]
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(above := root[root], root):
            root = above
    return (np.cumsum(root == np.arange(count)) - 1)[root]


def sums(rows: Floats, group: Ints) -> Floats:
    """The sum of each group's rows. No group may be empty."""
    first = least_of_each(np.arange(len(group), dtype=float), group)
    total = rows[first]
    # Most groups have one row, and the rest are added as runs.
    rest = np.setdiff1d(np.arange(len(group)), first, assume_unique=True)
    if len(rest):
        rest = rest[np.argsort(group[rest], kind="stable")]
        runs = np.flatnonzero(np.diff(group[rest], prepend=-1))
        total[group[rest[runs]]] += np.add.reduceat(rows[rest], runs)
    return total
