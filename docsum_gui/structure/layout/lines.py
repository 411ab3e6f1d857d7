"""Lines of words, their nearest neighbours, and the font of the running text."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from docsum_gui.core.arrays import Runs, mode, ranges
from docsum_gui.core.cues import PROSE_WORDS, among
from docsum_gui.core.words import Bools, Ending, Floats, Ints, Opening, Words
from docsum_gui.structure.layout.layout_loops import neighbours

NONE = -1  # in place of a neighbour
LEAF_APART = 1e5  # points; more than any leaf measures, so that one number can tell both leaf and place
USUAL_PITCH = 2.6  # x-heights from baseline to baseline
SAME_SIZE = 0.06  # ratio, less one, within which x-heights are taken for one font; a point size is a tenth
SAME_LENGTH = 0.08  # likewise for pitches and line widths


class BodyFont(NamedTuple):
    """The predominant font, which is the unit of all that follows."""

    size: float  # x-height
    pitch: float  # from baseline to baseline
    measure: float  # the width of a full line
    bold: float
    italic: float


@dataclass(frozen=True)
class WordLines:
    words: Words
    rows: Ints  # of `words`, line after line
    runs: Runs  # over `rows`

    def __len__(self) -> int:
        return len(self.runs)

    def take(self, chosen: Ints) -> "WordLines":
        """Just those lines, in that order."""
        places = ranges(self.runs.first[chosen], self.runs.lengths[chosen])
        return WordLines(self.words, self.rows[places], Runs(self.runs.opens[places]))

    def mean(self, of_words: Floats | Bools) -> Floats:
        """For each line, the mean of a column of `words`."""
        return self.runs.mean(of_words.take(self.rows, axis=0))

    def mean_by_width(self, of_words: Floats) -> Floats:
        """For each line, the mean of a column weighted by word width, since a long word's font is surer."""
        return self.runs.sum(of_words[self.rows] * self._widths) / self._width_sums

    @cached_property
    def _widths(self) -> Floats:
        return (self.words.box[:, 2] - self.words.box[:, 0])[self.rows].clip(0.1)

    @cached_property
    def _width_sums(self) -> Floats:
        return self.runs.sum(self._widths)

    @cached_property
    def first(self) -> Ints:
        return self.rows[self.runs.first]

    @cached_property
    def last(self) -> Ints:
        return self.rows[self.runs.last]

    @cached_property
    def leaf(self) -> Ints:
        return self.words.leaf[self.first]

    @cached_property
    def box(self) -> Floats:
        return self.runs.bounds(self.words.box.take(self.rows, axis=0))

    @property
    def x0(self) -> Floats:
        return self.box[:, 0]

    @property
    def x1(self) -> Floats:
        return self.box[:, 2]

    @cached_property
    def baseline(self) -> Floats:
        return self.mean_by_width(self.words.baseline)

    @cached_property
    def size(self) -> Floats:
        return self.mean_by_width(self.words.size).clip(0.1)

    @cached_property
    def bold(self) -> Floats:
        return self.mean_by_width(self.words.bold)

    @cached_property
    def italic(self) -> Floats:
        return self.mean_by_width(self.words.italic)

    @cached_property
    def closed(self) -> Floats:
        """The chance that a line ends as a sentence does."""
        return self.words.ending[self.last, Ending.PERIOD : Ending.COMMA].sum(axis=1)

    @cached_property
    def prose(self) -> Floats:
        """A weight that is high for running text, and low for tables and references."""
        lower, common = self.mean(self.words.opening[:, Opening.LOWER]), self.mean(among(self.words.cue, PROSE_WORDS))
        return lower**3 * (0.2 + common) * (self.runs.lengths - 2).clip(0.01)

    @cached_property
    def _neighbours(self) -> tuple[Ints, Ints, Ints]:
        heights = self.leaf * LEAF_APART + self.baseline
        return neighbours(self.box.astype(float), heights, self.size.astype(float), np.argsort(heights, kind="stable"))

    @property
    def pairs(self) -> Ints:
        """(2, n): every two lines within reach of each other, the upper one first."""
        return self._neighbours[0]

    @property
    def stacked(self) -> Ints:
        """The pairs of which one lies over the other."""
        return self._neighbours[1]

    @property
    def above(self) -> Ints:
        return self._neighbours[2][0]

    @property
    def below(self) -> Ints:
        return self._neighbours[2][1]

    @property
    def left(self) -> Ints:
        return self._neighbours[2][2]

    @property
    def right(self) -> Ints:
        return self._neighbours[2][3]

    @cached_property
    def space_above(self) -> Floats:
        """The distance from the baseline above; infinite if there is none within reach."""
        return np.where(self.above == NONE, np.inf, self.baseline - self.baseline[self.above])

    @cached_property
    def space_below(self) -> Floats:
        return np.where(self.below == NONE, np.inf, self.baseline[self.below] - self.baseline)

    @cached_property
    def space_left(self) -> Floats:
        return np.where(self.left == NONE, np.inf, self.x0 - self.x1[self.left])

    @cached_property
    def space_right(self) -> Floats:
        return np.where(self.right == NONE, np.inf, self.x0[self.right] - self.x1)

    def neighbours_among(self, chosen: Bools) -> tuple[Ints, Ints]:
        """For each line, the nearest of the chosen ones above it and below it."""
        upper, lower = self.stacked
        over, under, (above, below) = chosen[upper], chosen[lower], np.full((2, len(self)), NONE)
        above[lower[over]] = upper[over]  # the pairs go down the page, and the last one stands
        below[upper[under][::-1]] = lower[under][::-1]
        return above, below


def body_font(lines: WordLines) -> BodyFont:
    """The modal size, pitch and line width, weighted towards lines that look like prose."""
    # Later pages count for less, since a long list of references may outweigh a short article.
    weights = lines.prose * (1 - 0.5 * lines.leaf / (lines.leaf.max() + 1))
    size = mode(lines.size, weights, SAME_SIZE)
    weights = weights * np.exp(-((np.log(lines.size / size) / SAME_SIZE) ** 2)) + 1e-6
    spaced = lines.space_below < 7 * size
    pitch = mode(lines.space_below[spaced], weights[spaced], SAME_LENGTH) if spaced.any() else USUAL_PITCH * size
    measure = mode((lines.x1 - lines.x0).clip(size), weights, SAME_LENGTH)
    bold, italic = (float(np.average(style, weights=weights)) for style in (lines.bold, lines.italic))
    return BodyFont(size, pitch, measure, bold, italic)
