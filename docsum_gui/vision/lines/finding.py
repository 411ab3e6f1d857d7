"""Connected components become lines of text, each with its own gently curved baseline."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.vision.groups import spread
from docsum_gui.vision.ink_loops import connected
from docsum_gui.vision.lines.column_rules import room_round
from docsum_gui.vision.lines.line_loops import crosses_gutter, fit_baselines, neighbours

MIN_HEIGHT = 0.5  # letters; a footnote's "a"
SPAN = 25  # letters; the unit of distance along a baseline, about half a column
# What each power of that distance costs a baseline's fit, so that only long lines slope and the longest bend.
FLAT, CURLED = (1e-8, 0.05, 0.3, 1e6, 1e6), (1e-8, 0.01, 0.01, 0.01, 0.01)
FRAGMENT_RISE = (-0.35, 1.15)  # ascents above a baseline; from a comma's middle to a superscript's
MAX_ACCENT_RISE = 1.7  # ascents above the baseline of a line that has hardly any tall letters
MIN_DROP_CAP = 1.6  # ascents of the line that it opens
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
        return TextLines(*(getattr(self, field.name)[rows] for field in fields(self)))

    def baseline(self, line: Ints, x: Floats) -> Floats:
        offset = x - self.middle[line]
        y = self.curve[:, -1][line]
        for factor in self.curve.T[-2::-1]:
            y = y * offset + factor[line]
        return y

    @cached_property
    def are_curled(self) -> bool:
        reach = (self.right - self.left) / 2
        sag = (np.abs(self.curve[:, 2]) * reach**2 / self.ascent)[reach > 10 * self.ascent]
        return len(sag) > 3 and bool(np.mean(sag > MIN_SAG) > 0.3)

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
        return self.are_curled or (len(stray) > 7 and bool(np.mean(stray > MIN_STRAY) > 0.15))

    def lowered(self, by: Floats) -> "TextLines":
        return replace(self, curve=self.curve + np.outer(by, np.eye(len(FLAT))[0]))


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
    return _without_fragments(lines, lines.room(column_rules))


def _fitted(boxes: Floats, line: Ints, letter: float, stiffness: tuple[float, ...]) -> TextLines:
    fits, counts = fit_baselines(boxes, line, SPAN * letter, np.array(stiffness))
    left, right, ascent = fits[:, :3].T.copy()
    curve = fits[:, 3:] / (SPAN * letter) ** np.arange(len(stiffness))
    return TextLines(left, right, (left + right) / 2, curve, np.maximum(ascent, 2), counts)


def _without_fragments(lines: TextLines, room: Floats) -> TextLines:
    """Merge into each line the short ones that its superscripts, commas and broken letters make."""
    width = lines.right - lines.left
    centre = lines.curve[:, 0] - lines.ascent / 2
    order = np.argsort(centre)
    first, last = np.searchsorted(centre[order], centre + np.outer((-2, 2), lines.ascent))
    host, step = spread(last - first)
    guest = order[first[host] + step]
    reach = 0.5 * lines.ascent[host]
    near = (lines.left[guest] < lines.right[host] + reach) & (lines.right[guest] > lines.left[host] - reach)
    near &= (width[guest] < width[host]) & (lines.components[guest] <= lines.components[host] + 2)
    near &= (lines.middle[guest] > room[host, 0]) & (lines.middle[guest] < room[host, 1])
    host, guest = host[near], guest[near]
    rise = (lines.baseline(host, lines.middle[guest]) - centre[guest]) / lines.ascent[host]
    inside = lines.left[guest] > lines.left[host]
    fits = inside | (lines.ascent[guest] < MIN_DROP_CAP * lines.ascent[host])  # a drop cap keeps to itself
    taken = (rise > FRAGMENT_RISE[0]) & (rise < FRAGMENT_RISE[1]) & fits
    # Letters that touch the next line's make a tall mark between the two.
    taken |= inside & (lines.components[guest] <= 3) & (rise > -0.7) & (rise < 1.6)
    # Greek accents are large enough to line up by themselves.
    is_sparse = (lines.components[guest] <= 3) | (width[guest] > 2 * lines.ascent[host] * lines.components[guest])
    taken |= is_sparse & (lines.ascent[guest] < 0.75 * lines.ascent[host]) & (rise > 1) & (rise < MAX_ACCENT_RISE)
    host, guest = host[taken], guest[taken]
    left, right = lines.left.copy(), lines.right.copy()
    np.minimum.at(left, host, lines.left[guest])
    np.maximum.at(right, host, lines.right[guest])
    return replace(lines, left=left, right=right).take(np.bincount(guest, minlength=len(lines)) == 0)
