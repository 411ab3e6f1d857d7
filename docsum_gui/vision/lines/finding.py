"""Connected components become lines of text, each with its own gently curved baseline."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.vision.ink_loops import connected
from docsum_gui.vision.lines.baseline_loops import absorb_fragments, fit_baselines
from docsum_gui.vision.lines.line_loops import crosses_gutter, neighbours, room_round

MIN_HEIGHT = 0.5  # letters; a footnote's "a"
SPAN = 25  # letters; the unit of distance along a baseline, about half a column
# What each power of that distance costs a baseline's fit, so that only long lines slope and the longest bend.
FLAT, CURLED = (1e-8, 0.05, 0.3, 1e6, 1e6), (1e-8, 0.01, 0.01, 0.01, 0.01)
MIN_STRAY = 0.25  # ascents, from the middle of a line to its end; a word that is further off looks crooked
MIN_SAG = 0.1  # ascents, from the middle of a line to its ends; a page whose long lines sag more is curled


@dataclass(frozen=True)
class TextLines:
    """A leaf's lines of text, one to a row, in the leaf's pixels."""

    left: Floats
    right: Floats
    middle: Floats
    curve: Floats  # (n, 5): the baseline's y, as a polynomial in the distance from the middle
    ascent: Floats  # from the baseline to the top of the tall letters
    components: Ints  # how many it is made of

    def __len__(self) -> int:
        return len(self.left)

    def take(self, rows: Ints | Bools) -> "TextLines":
        return TextLines(*(getattr(self, name)[rows] for name in self.__match_args__))

    def baseline(self, line: Ints, x: Floats) -> Floats:
        offset, curve = x - self.middle[line], self.curve.T.take(line, axis=1)
        return curve[0] + offset * (curve[1] + offset * (curve[2] + offset * (curve[3] + offset * curve[4])))

    @cached_property
    def are_curled(self) -> bool:
        reach = (self.right - self.left) / 2
        sag = (np.abs(self.curve[:, 2]) * reach**2 / self.ascent)[reach > 10 * self.ascent]
        return len(sag) > 3 and bool(np.count_nonzero(sag > MIN_SAG) > 0.3 * len(sag))

    def room(self, column_rules: Floats) -> Floats:
        """(n, 2): the x of the column rules on either side of each line."""
        return room_round(self.middle, self.curve[:, 0] - self.ascent / 2, column_rules)

    @property
    def are_bent(self) -> bool:
        """Whether so many lines stray from the level, by their curve or their slope, that the leaf needs dewarping."""
        reach = (self.right - self.left) / 2
        stray = ((np.abs(self.curve[:, 1]) + np.abs(self.curve[:, 2]) * reach) * reach / self.ascent)[
            reach > 6 * self.ascent
        ]
        return self.are_curled or (len(stray) > 7 and bool(np.count_nonzero(stray > MIN_STRAY) > 0.15 * len(stray)))

    def lowered(self, by: Floats) -> "TextLines":
        curve = self.curve.copy()
        curve[:, 0] += by
        return replace(self, curve=curve)


def find_lines(boxes: Floats, letter: float, rules: Floats, column_rules: Floats) -> TextLines:
    """Link the components that may be text into lines that cross no gutter or rule, and fit their baselines."""
    height = boxes[:, 3] - boxes[:, 1]
    tall = np.flatnonzero(height >= MIN_HEIGHT * letter)
    if not len(tall):
        return TextLines(np.empty(0), np.empty(0), np.empty(0), np.empty((0, len(FLAT))), np.empty(0), np.empty(0, int))
    left, right = neighbours(marks := boxes.take(tall, axis=0), letter)
    joined = ~crosses_gutter(boxes, tall[left], tall[right], letter, rules)
    if len(column_rules):
        x, y = ((marks[:, :2] + marks[:, 2:]) / 2).T
        room = room_round(x, y, column_rules)
        joined &= (x[right] < room[left, 1]) & (x[left] > room[right, 0])
    line = connected(len(tall), left[joined], right[joined])
    lines = _fitted(marks, line, letter, FLAT)
    if lines.are_curled:
        lines = _fitted(marks, line, letter, CURLED)
    return lines.take(~absorb_fragments(lines, lines.room(column_rules)))


def _fitted(boxes: Floats, line: Ints, letter: float, stiffness: tuple[float, ...]) -> TextLines:
    fits, counts = fit_baselines(boxes, line, SPAN * letter, np.array(stiffness))
    left, right, ascent = fits[:, :3].T.copy()
    curve = fits[:, 3:] / (SPAN * letter) ** np.arange(len(stiffness))
    return TextLines(left, right, (left + right) / 2, curve, np.maximum(ascent, 2), counts)
