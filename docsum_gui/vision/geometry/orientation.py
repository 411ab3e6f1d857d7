"""Whether a leaf lies upside down, in any alphabet."""

import numpy as np

from docsum_gui.core.words import Floats
from docsum_gui.vision.groups import pick
from docsum_gui.vision.ink_loops import count_overlaps
from docsum_gui.vision.lines.fonts import HEIGHTS, Profiles
from docsum_gui.vision.lines.line_loops import find_stops

LIKE_LATIN = 0.6  # ink below the lines over ink above; less is upright Latin, or else Cyrillic upside down
UPSIDE_DOWN_MARGIN = 1.2  # the same, for a page with too few periods to tell; pages are seldom upside down
MIN_MARK = 0.14  # letters; dust is smaller
MIN_LEAD = 2  # standard deviations by which one side of the lines must have more of them


def is_upside_down(profiles: Profiles, boxes: Floats, letter: float) -> bool:
    """Periods and commas lie at the foot of a line. Failing those, there are more ascenders than descenders."""
    top, foot = profiles.edge(0.5, 1.15, 1), profiles.edge(-0.2, 0.3, -1)
    tails = _descending_over_ascending(profiles, top[:, None], foot[:, None])
    # A period has a space above it and after it, and a crumb of a broken letter has not.
    upright, overturned = find_stops(boxes, letter, profiles.lines, top, foot)
    marks = pick(boxes, np.maximum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]) > MIN_MARK * letter)
    is_stop = count_overlaps(np.concatenate([upright, overturned]), marks) == 1
    low, high = int(is_stop[: len(upright)].sum()), int(is_stop[len(upright) :].sum())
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
