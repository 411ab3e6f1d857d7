"""Sums, quantiles and unions over groups of rows, without a Python loop over either."""

import numpy as np

from docsum_gui.model.words import Floats, Ints

SMALL_GROUP = 6  # rows


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """For groups of those sizes laid end to end: each row's group, and its place in it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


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
    root = np.arange(count)
    while len(apart := np.flatnonzero(root[first] != root[second])):
        first, second = root[first[apart]], root[second[apart]]
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(above := root[root], root):
            root = above
    return (np.cumsum(root == np.arange(count)) - 1)[root]


def sums(rows: Floats, group: Ints) -> Floats:
    """The sum of each group's rows. No group may be empty."""
    order, counts = np.argsort(group, kind="stable"), np.bincount(group)
    starts = np.cumsum(counts) - counts
    total = rows[order[starts]]
    # Most groups are small, and adding their second rows at once, then their third, is faster than reduceat.
    for place in range(1, SMALL_GROUP):
        total[counts > place] += rows[order[starts[counts > place] + place]]
    for large in np.flatnonzero(counts > SMALL_GROUP).tolist():
        total[large] += rows[order[starts[large] + SMALL_GROUP : starts[large] + counts[large]]].sum(axis=0)
    return total
