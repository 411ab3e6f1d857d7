"""Describes the lines of a part's first and last leaves to the network that finds its title, authors and date."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.titles.keywords import YEAR_IN_TEXT, long_words

FRONT_LEAVES = 5  # a cover, a notice, a half title, the title page and its back
TOP, FOOT = 50, 16  # lines that are looked at from either end of a leaf
LATER_TOP, LATER_FOOT = 8, 6  # likewise, once a leaf of running text has gone by
FULL_LEAF = 8  # lines of prose, from which a leaf is one of running text
LETTERS = 48  # that the network reads of a line: half from its start and half from its end
FOLDED = str.maketrans("123456789", "000000000")  # one figure says as much as another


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
    capitals: Floats  # share of those in capitals
    figures: Floats  # share of those that open with no letter
    closed: Floats  # the chance that it ends as a sentence does
    text: NDArray[np.object_]  # as far as it is spelled

    def take(self, chosen: Ints | Bools) -> "FrontLines":
        return FrontLines(*(column[chosen] for column in self))  # type: ignore[arg-type]


def front_lines(leaves: Leaves, body: int | None = None) -> tuple[FrontLines, Ints]:
    """The lines of the first leaves and of the last, where a letter is signed, and their places in the segmentation.

    If the text is known to start at the line `body`, other text on the leaves before it is left out.
    """
    lines, leaf, layout = leaves.lines, leaves.runs.index, leaves.segments.layout
    if body is not None:
        leaf = leaf - 1 - np.flatnonzero(leaves.text_lines[: leaf[body]] >= FULL_LEAF).max(initial=-1)
    own = np.flatnonzero((leaf >= 0) & ((leaf < FRONT_LEAVES) | (leaf == leaf[-1])))
    width, height = np.array([(layout.leaves[at].width, layout.leaves[at].height) for at in lines.leaf[own].tolist()]).T
    openings = leaves.openings[own]
    return FrontLines(
        leaf[own].clip(max=FRONT_LEAVES),
        lines.x0[own] / width,
        lines.x1[own] / width,
        lines.baseline[own] / height,
        lines.size[own] / width,
        lines.bold[own],
        lines.italic[own],
        lines.runs.lengths[own],
        openings[:, Opening.LOWER],
        openings[:, Opening.CAPITALS],
        openings[:, Opening.DIGIT :].sum(axis=1),
        lines.closed[own],
        np.array([leaves.segments.spelled(line) for line in own.tolist()], object),
    ), own


class Description(NamedTuple):
    """The network's inputs, with a row for each line that it is shown."""

    features: Floats
    letters: Ints
    neighbours: Ints  # the rows of the lines straight above and below, or its own


def describe(lines: FrontLines) -> tuple[Description, Ints]:
    """Those lines that may matter, leaf by leaf from the top down, and their places among `lines`."""
    prose = (lines.words > 5) & (lines.small > 0.55)
    prose_lines = np.bincount(lines.leaf, prose, FRONT_LEAVES + 1)
    body_size = _median(lines.size, lines.words * (0.05 + prose))
    shown = _near_the_ends(lines, prose_lines >= FULL_LEAF)
    own, prose = lines.take(shown), prose[shown]
    above, below = _neighbours(own)
    inner = prose & prose[above] & prose[above[above]] & prose[below] & (above[above] != above)
    inner &= own.size < 1.15 * body_size
    kept = np.flatnonzero(~inner)
    columns = _looks(own, body_size) + _contrasts(own, above) + _contrasts(own, below) + _wording(own)
    columns += [prose, inner[above], inner[below], np.log1p(prose_lines)[own.leaf] / 2]
    columns += [np.log1p(np.cumsum(prose_lines) - prose_lines)[own.leaf] / 2, np.log1p(np.cumsum(prose)) / 2]
    neighbours = np.column_stack([np.where(inner[side], np.arange(len(inner)), side) for side in (above, below)])
    return Description(
        np.array(columns, np.float32).T[kept],
        letters_of(own.text[kept]),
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


def _neighbours(lines: FrontLines) -> tuple[Ints, Ints]:
    """For each line, the nearest one over it and the nearest under it; itself if there is none."""
    drop, places = lines.y - lines.y[:, None], np.arange(len(lines.y))
    stacked = (lines.leaf == lines.leaf[:, None]) & (lines.x0 < lines.x1[:, None]) & (lines.x1 > lines.x0[:, None])
    distance = np.where(stacked & (drop > lines.size / 2), drop, np.inf)
    above, below = (np.where(np.isfinite(distance.min(axis)), distance.argmin(axis), places) for axis in (0, 1))
    return above, below


def _looks(lines: FrontLines, body_size: float) -> list[NDArray[Any]]:
    """A line's place and type, by itself and among the lines of its leaf."""
    same, width, size = lines.leaf == lines.leaf[:, None], lines.x1 - lines.x0, np.log(lines.size / body_size)
    ink = same * (width * np.minimum(lines.words, 3))
    total = ink.sum(axis=1).clip(1e-6)
    middle = (lines.x0 + lines.x1) / 2
    abreast = same & (np.abs(lines.y - lines.y[:, None]) < lines.size[:, None])
    place = np.arange(len(size))
    return [
        *(lines.leaf == leaf for leaf in range(FRONT_LEAVES + 1)),
        *(3 * (column - 0.5) for column in (lines.x0, lines.x1, lines.y, width)),
        np.log1p(place - np.searchsorted(lines.leaf, lines.leaf)) / 2,
        np.log1p(np.searchsorted(lines.leaf, lines.leaf, "right") - place) / 2,
        np.exp(-25 * np.abs(middle - 0.5)),
        np.exp(-25 * np.abs(middle - ink @ middle / total)),
        (2 * size).clip(-2, 3),
        np.tanh(6 * size),
        np.log(lines.size / 0.009).clip(-1, 2),
        np.tanh(3 * (size - ink @ size / total)),
        np.log1p(3 * (ink * (size > size[:, None] + 0.1)).sum(axis=1)),  # how much on its leaf is larger
        lines.bold,
        lines.bold - ink @ lines.bold / total,
        *(lines.italic, lines.small, lines.capitals, lines.figures, lines.closed),
        np.log(lines.words) - 1,
        np.log(width.clip(1e-3) / lines.size) - 3,
        (abreast & (lines.x0 < lines.x0[:, None])).any(axis=1),
        (abreast & (lines.x0 > lines.x0[:, None])).any(axis=1),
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
        np.exp(-60 * np.abs(left)),
        np.exp(-30 * np.abs(left + right)),
    ]


def _wording(lines: FrontLines) -> list[NDArray[Any]]:
    """How much of each line is spelled, in what case, and whether other leaves say it again."""
    words = [set(long_words(text)) for text in lines.text]
    on_leaves = {(leaf, word) for leaf, own in zip(lines.leaf.tolist(), words, strict=True) for word in own}
    said = Counter(word for _, word in on_leaves)
    rows = [
        (
            min(len(text.split()) / count, 1),
            sum(map(str.isupper, text)) / (len(text) + 1),
            sum(map(str.isdigit, text)) / (len(text) + 1),
            bool(YEAR_IN_TEXT.search(text)),
            sum(said[word] > 1 for word in own) / (len(own) + 0.5),
        )
        for text, count, own in zip(lines.text, lines.words.tolist(), words, strict=True)
    ]
    return list(np.array(rows).T)


def letters_of(texts: Iterable[str]) -> Ints:
    """A row of LETTERS codes for each text, with marks for its start and its end."""
    marked = (f"^ {text.lower().translate(FOLDED)} $".encode("ascii", "replace") if text else b"" for text in texts)
    half = LETTERS // 2
    cut = (own.ljust(LETTERS, b"\0") if len(own) <= LETTERS else own[:half] + own[-half:] for own in marked)
    return np.frombuffer(b"".join(cut), np.uint8).reshape(-1, LETTERS).astype(np.int64)
