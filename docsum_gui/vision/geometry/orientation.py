"""Whether a leaf lies upside down, in any alphabet."""

import numpy as np

from docsum_gui.core.words import Floats
from docsum_gui.vision.groups import pick
from docsum_gui.vision.ink_loops import count_overlaps
from docsum_gui.vision.lines.fonts import HEIGHTS, Profiles

LIKE_LATIN = 0.6  # ink below the lines over ink above; less is upright Latin, or else Cyrillic upside down
UPSIDE_DOWN_MARGIN = 1.2  # the same, for a page with too few periods to tell; pages are seldom upside down
STOP_SIDES = (0.14, 0.45, 0.8)  # letters: the least side of a period or a comma, its greatest width and height
STOP_LEVEL = (-0.15, 0.25)  # x-heights from the baseline to its middle; accents and the dot of an "i" lie further out
STOP_SPACE = (0.6, -0.7)  # letters from its middle that are white, onwards and upwards
MAX_DOTS = 300  # enough to tell
MIN_LEAD = 2  # standard deviations by which one side of the lines must have more of them


def is_upside_down(profiles: Profiles, boxes: Floats, letter: float) -> bool:
    """Periods and commas lie at the foot of a line. Failing those, there are more ascenders than descenders."""
    top, foot = profiles.edge(0.5, 1.15, 1), profiles.edge(-0.2, 0.3, -1)
    tails = _descending_over_ascending(profiles, top[:, None], foot[:, None])
    low, high = _stops(profiles, top, foot, boxes, letter)
    if abs(low - high) > max(MIN_LEAD * np.sqrt(low + high), (low + high) / (2 if tails < LIKE_LATIN else 3)):
        return high > low
    return tails > (UPSIDE_DOWN_MARGIN if high >= low else 1 / LIKE_LATIN)


def _descending_over_ascending(profiles: Profiles, top: Floats, foot: Floats) -> float:
    rise, drop = (HEIGHTS - top) / (top - foot), (foot - HEIGHTS) / (top - foot)
    lines = profiles.lines
    weight = np.where(lines.right - lines.left > 6 * lines.ascent, (lines.right - lines.left) / lines.ascent, 0)

    def ink_in(reach: Floats, near: float, far: float) -> float:
        band = (reach > near) & (reach < far)
        return float(weight @ ((profiles.ink * band).sum(axis=1) / np.maximum(band.sum(axis=1), 1)))

    # Capitals and digits have neither, and must not be turned over on account of a few commas.
    doubt = 0.01 * ink_in(rise, -1, 0)
    return ink_in(drop, 0.15, 0.35) / (ink_in(rise, 0.15, 0.35) + doubt + 1e-9)


def _stops(profiles: Profiles, top: Floats, foot: Floats, boxes: Floats, letter: float) -> tuple[int, int]:
    """How many marks like a period end a word at the foot of the lines, and how many at their top."""
    least, widest, tallest = np.array(STOP_SIDES) * letter
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    dots = boxes[(np.minimum(width, height) > least) & (width < widest) & (height < tallest)][:MAX_DOTS]
    x, y = ((dots[:, :2] + dots[:, 2:]) / 2).T
    lines = profiles.lines
    long = np.flatnonzero(lines.components >= 8)
    dot, line = np.divmod(np.flatnonzero(np.abs(y[:, None] - lines.curve[long, 0]) < 3 * letter), len(long))
    along = (x[dot] > lines.left[long[line]] - letter) & (x[dot] < lines.right[long[line]] + letter)
    dot, line = dot[along], long[line[along]]
    rise = (lines.baseline(line, x[dot]) - y[dot]) / lines.ascent[line]
    level = (rise - foot[line]) / (top - foot)[line]
    marks, counts = pick(boxes, np.maximum(width, height) > least), []
    for at, ahead in ((level, 1), (1 - level, -1)):
        found = dot[(at > STOP_LEVEL[0]) & (at < STOP_LEVEL[1])]
        # A period has a space above it and after it, and a crumb of a broken letter has not.
        here = np.column_stack([x[found], y[found]])
        there = here + ahead * letter * np.array(STOP_SPACE)
        spaces = np.hstack([np.minimum(here, there), np.maximum(here, there)])
        counts.append(int(np.count_nonzero(count_overlaps(spaces, marks) == 1)))
    return counts[0], counts[1]
