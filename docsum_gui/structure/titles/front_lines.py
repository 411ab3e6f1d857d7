"""Describes the lines of a part's first and last leaves to the network that finds its title, authors and date."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.structure.layout.leaves import LARGER, Leaves
from docsum_gui.structure.titles.keywords import YEAR_IN_TEXT, long_words
from docsum_gui.structure.titles.wording import wording_of

FRONT_LEAVES = 6  # a cover, a notice, a half title, a frontispiece, the title page and its back
CHAPTER_LEAVES = 2  # its opening, and perhaps a half title
TOP, FOOT = 50, 16  # lines that are looked at from either end of a leaf
LATER_TOP, LATER_FOOT = 6, 7  # likewise, once a leaf of running text has gone by
FULL_LEAF = 8  # lines of prose, from which a leaf is one of running text
NEARBY = 5  # leaves, within which a title is said again
FULL_LINE = 0.8  # of the usual width
WORD_WIDTH = 6  # x-heights, with its space
CAPITAL = 1.42  # x-heights that a capital or an ascender rises
FLAT = 1.2  # likewise; in a line that rises less, vision has taken capitals for small letters


class FrontLines(NamedTuple):
    """One entry for each line. Places are in fractions of the leaf, and sizes in fractions of its width."""

    leaf: Ints  # from 0; FRONT_LEAVES stands for the last of a longer part
    x0: Floats
    x1: Floats
    y: Floats  # of the baseline
    size: Floats  # x-height
    bold: Floats
    italic: Floats
    words: Ints
    small: Floats  # share of the words that open with a small letter
    capitals: Bools
    figures: Floats  # share of those that open with no letter
    closed: Floats  # the chance that it ends as a sentence does
    text: NDArray[np.object_]  # as far as it is spelled

    def take(self, chosen: Ints | Bools) -> "FrontLines":
        return FrontLines(*(column[chosen] for column in self))  # type: ignore[arg-type]


def front_lines(leaves: Leaves, chapter: bool = False, body: int | None = None) -> tuple[FrontLines, Ints]:
    """The lines of the first leaves and of the last, where a letter is signed, and their places in the segmentation.

    If the text is known to start at the line `body`, other text on the leaves before it is left out.
    """
    counted = leaves.runs.any(leaves.worded) | (not leaves.worded.any())  # unlike a blank leaf with specks
    if body is not None:
        counted[: 1 + np.flatnonzero(leaves.text_lines[: leaves.runs.index[body]] >= FULL_LEAF).max(initial=-1)] = False
        counted[leaves.runs.index[body]] = True
    leaf = np.where(counted, np.cumsum(counted) - 1, -1)[leaves.runs.index]
    wanted = leaf < CHAPTER_LEAVES if chapter else (leaf < FRONT_LEAVES) | (leaf == leaf.max())
    own = np.flatnonzero(wanted & (leaf >= 0))
    return as_seen(leaves, own, leaf[own].clip(max=FRONT_LEAVES)), own


def as_seen(leaves: Leaves, own: Ints, leaf: Ints) -> FrontLines:
    """Those lines of the segmentation, with their leaves numbered so."""
    lines, words, layout = leaves.lines, leaves.lines.words, leaves.segments.layout
    width, height = np.array([(layout.leaves[at].width, layout.leaves[at].height) for at in lines.leaf[own].tolist()]).T
    flat = (lines.mean_by_width(words.baseline - words.box[:, 1]) < FLAT * lines.size)[own] & (layout.route == "image")
    first, sizes = lines.first[own], (lines.x1 - lines.x0)[own] / lines.size[own]
    # Without capitals only its size and length tell a title from text, and without spaces a row is no word.
    titled = words.caseless[first] & ((leaves.scale > LARGER) | (leaves.width < FULL_LINE))[own]
    return FrontLines(
        leaf,
        lines.x0[own] / width,
        lines.x1[own] / width,
        lines.baseline[own] / height,
        lines.size[own] / width / np.where(flat, CAPITAL, 1),
        lines.bold[own],
        lines.italic[own],
        np.where(words.unspaced[first], 1 + sizes.astype(int) // WORD_WIDTH, lines.runs.lengths[own]),
        leaves.openings[own, Opening.LOWER] * ~(flat | titled),
        leaves.capitals[own] | flat,
        leaves.openings[own, Opening.DIGIT :].sum(axis=1),
        lines.closed[own],
        np.array([leaves.segments.spelled(line) for line in own.tolist()], object),
    )


class Description(NamedTuple):
    """A network's inputs, with a row for each line or leaf that it is shown."""

    features: Floats
    lines: Floats  # (rows, lines, features) that are read one by one: a line's own wording, or the lines of a leaf
    neighbours: Ints  # the rows of those beside it, or its own


def describe(lines: FrontLines, chapter: bool = False) -> tuple[Description, Ints]:
    """Those lines that may matter, leaf by leaf from the top down, and their places among `lines`."""
    prose = (lines.words > 5) & (lines.small > 0.55)
    prose_lines = np.bincount(lines.leaf, prose, FRONT_LEAVES + 1)
    body_size = _median(lines.size, lines.words * (0.05 + prose))
    full = prose_lines >= FULL_LEAF
    shown = _near_the_ends(lines, full)
    own, prose = lines.take(shown), prose[shown]
    above, below, left = sides = _neighbours(own)
    inner = prose & prose[above] & prose[above[above]] & prose[below] & (above[above] != above)
    inner |= prose & (np.cumsum(full) > full)[own.leaf]
    inner &= (own.size < 1.15 * body_size) & (np.arange(len(inner)) > 0)
    kept = np.flatnonzero(~inner)
    columns = looks(own, body_size) + _standing(own) + _contrasts(own, above) + _contrasts(own, below)
    columns += [prose, inner[above], inner[below], left == np.arange(len(left)), np.full(len(prose), chapter)]
    columns += [np.log1p(count)[own.leaf] / 2 for count in (prose_lines, np.cumsum(prose_lines) - prose_lines)]
    columns += [np.log1p(np.cumsum(prose)) / 2, *said_elsewhere(own)]
    neighbours = np.column_stack([np.where(inner[side], np.arange(len(inner)), side) for side in sides])
    return Description(
        np.array(columns, np.float32).T[kept],
        wording_of(own.text[kept].tolist())[:, None],
        (np.cumsum(~inner, dtype=np.int64) - 1)[neighbours[kept]],
    ), shown[kept]


def _median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    return float(values[order[np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)]])


def _near_the_ends(lines: FrontLines, full: Bools) -> Ints:
    """The lines near the top or the foot of their leaves, in order. A speck counts for nothing."""
    solid = np.flatnonzero((lines.text != "") | (lines.x1 - lines.x0 > 5 * lines.size) | (len(lines.leaf) < FOOT))
    solid = solid if len(solid) else np.arange(len(lines.leaf))
    order = solid[np.lexsort((lines.y[solid], lines.leaf[solid]))]
    leaf, place = lines.leaf[order], np.arange(len(order))
    later = (np.cumsum(full) > full)[leaf]
    near_top = place - np.searchsorted(leaf, leaf) < np.where(later | (leaf == FRONT_LEAVES), LATER_TOP, TOP)
    near_foot = np.searchsorted(leaf, leaf, "right") - place <= np.where(later, LATER_FOOT, FOOT)
    return order[near_top | near_foot]


def _neighbours(lines: FrontLines) -> list[Ints]:
    """For each line, the nearest one over it, under it and before it in its row; itself if there is none."""
    drop, same, gap = lines.y - lines.y[:, None], lines.leaf == lines.leaf[:, None], lines.x0[:, None] - lines.x1
    down = np.where(same & (gap < 0) & (gap.T < 0) & (drop > lines.size / 2), drop, np.inf)
    back = np.where(same & (gap >= 0) & (np.abs(drop) < lines.size), gap, np.inf)
    return [np.where(np.isfinite(far.min(1)), far.argmin(1), np.arange(len(far))) for far in (down.T, down, back)]


def looks(lines: FrontLines, body_size: float | Floats) -> list[NDArray[Any]]:
    """A line's place and type, and how much of it is spelled."""
    width, size = (lines.x1 - lines.x0).clip(1e-3), np.log(lines.size / body_size)
    return [
        *(3 * (column - 0.5) for column in (lines.x0, lines.x1, lines.y, width)),
        np.exp(-12 * np.abs(lines.x0 + lines.x1 - 1)),
        (2 * size).clip(-2, 3),
        np.tanh(6 * size),
        np.log(lines.size / 0.009).clip(-1, 2),
        *(lines.bold, lines.italic, lines.small, lines.capitals, lines.figures, lines.closed),
        np.log(lines.words) - 1,
        np.log(width / lines.size) - 3,
        (1.5 * np.array(list(map(len, lines.text))) * lines.size / width).clip(max=1),
        np.array([bool(YEAR_IN_TEXT.search(text)) for text in lines.text]),
    ]


def _standing(lines: FrontLines) -> list[NDArray[Any]]:
    """How a line stands among those of its leaf."""
    same, size, middle = lines.leaf == lines.leaf[:, None], np.log(lines.size), (lines.x0 + lines.x1) / 2
    ink = same * ((lines.x1 - lines.x0) * np.minimum(lines.words, 3))
    total, place = ink.sum(axis=1).clip(1e-6), np.arange(len(size))
    return [
        *(lines.leaf == leaf for leaf in range(FRONT_LEAVES + 1)),
        np.log1p(place - np.searchsorted(lines.leaf, lines.leaf)) / 2,
        np.log1p(np.searchsorted(lines.leaf, lines.leaf, "right") - place) / 2,
        np.exp(-25 * np.abs(middle - ink @ middle / total)),
        np.tanh(3 * (size - ink @ size / total)),
        np.log1p(3 * (ink * (size > size[:, None] + 0.1)).sum(axis=1)),  # how much on its leaf is larger
        lines.bold - ink @ lines.bold / total,
    ]


def _contrasts(lines: FrontLines, other: Ints) -> list[NDArray[Any]]:
    """How each line differs from its neighbour on one side."""
    gap, left, right = (column[other] - column for column in (lines.y, lines.x0, lines.x1))
    return [
        gap == 0,
        np.log((np.abs(gap) / lines.size).clip(1, 40)) - 1,
        np.log(np.abs(gap).clip(0.008) / 0.03),
        np.tanh(4 * np.log(lines.size[other] / lines.size)),
        np.abs(lines.bold[other] - lines.bold),
        lines.capitals[other] != lines.capitals,
        np.exp(-60 * np.abs(left)),
        np.exp(-30 * np.abs(left + right)),
    ]


def said_elsewhere(lines: FrontLines) -> list[Floats]:
    """The share of each line's words that the few leaves before it say too, and likewise those after it."""
    words = [(leaf, set(long_words(text))) for leaf, text in zip(lines.leaf.tolist(), lines.text, strict=True)]
    said = defaultdict[int, set[str]](set)
    for leaf, own in words:
        said[leaf] |= own
    near = (
        {leaf: set().union(*(said[leaf + way * step] for step in range(1, NEARBY))) for leaf in list(said)}
        for way in (-1, 1)
    )
    return [np.array([len(own & others[leaf]) / (len(own) + 0.5) for leaf, own in words]) for others in near]
