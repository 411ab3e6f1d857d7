"""The size of each line's font, from how its ink is spread in height."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.core.words import Floats
from docsum_gui.vision.clean.shade import memory_of
from docsum_gui.vision.lines.baseline_loops import find_edges
from docsum_gui.vision.lines.finding import TextLines
from docsum_gui.vision.lines.strip import Sampler
from docsum_gui.vision.lines.strip_loops import sum_rows

HEIGHTS = np.linspace(1.45, -0.5, 40)  # ascents above the baseline, from the top down
X_TO_CAPITAL = 0.7  # the x-height of a line that has only capitals or digits
MAX_ASCENDER_INK = 0.6  # of the ink in the line's core; a line with more near its top is all capitals
MIN_DESCENDER_INK = 0.08  # of the same; the commas among capitals have less
MAX_HIDDEN = 0.6  # of a line; what bars leave of it beyond that is too little to measure
MIN_FONT = 0.4  # of the usual x-height; nothing smaller is legible


@dataclass(frozen=True)
class Profiles:
    """The horizontal projection profile of each line: its mean ink at each of HEIGHTS."""

    sampler: Sampler
    lines: TextLines
    ink: Floats  # (lines, HEIGHTS)

    def between(self, low: float, high: float) -> Floats:
        band = (low <= HEIGHTS) & (high >= HEIGHTS)
        return self.ink @ band / np.count_nonzero(band)

    def edge(self, low: float, high: float, sign: int) -> Floats:
        """The height between those limits at which, going down, ink begins (1) or ends (-1) most sharply."""
        return find_edges(self.ink, HEIGHTS, low, high, sign)


def find_profiles(sampler: Sampler, lines: TextLines) -> Profiles:
    ink = sum_rows(*memory_of(sampler.shade), sampler.matrix, lines, HEIGHTS)
    return Profiles(sampler, lines, ink)


def measure_fonts(profiles: Profiles, hidden: Floats) -> tuple[TextLines, Floats]:
    """The lines with their baselines set exactly, and the x-height of each. `hidden` is its share under bars."""
    lines = profiles.lines
    foot = np.where(hidden < MAX_HIDDEN, profiles.edge(-0.15, 0.15, -1), 0)
    core = profiles.between(0.15, 0.55)
    has_small_letters = profiles.between(0.84, 0.92) < MAX_ASCENDER_INK * core
    top = np.where(has_small_letters, profiles.edge(0.55, 0.88, 1), profiles.edge(0.8, 1.15, 1))
    # Greek and Cyrillic have few ascenders, and accents in their place, but descenders show small letters too.
    descends = ~has_small_letters & (profiles.between(-0.3, -0.17) > MIN_DESCENDER_INK * core)
    top, has_small_letters = np.where(descends, profiles.edge(0.55, 1.15, 1), top), has_small_letters | descends
    height = (top - foot) * lines.ascent
    letters = (lines.right - lines.left) / np.maximum(height, 1) * np.maximum(1 - hidden, 1e-3)
    usual = predominant(height, letters * np.where(has_small_letters, 1, 0.01))

    # A line of even height is all capitals, unless ascenders rise from it or it is as low as the usual "x".
    rises = np.minimum(profiles.between(1.08, 1.17), profiles.between(1.17, 1.3)) > 0.03 * core
    height = np.where(has_small_letters | rises | (height < 1.12 * usual), height, X_TO_CAPITAL * height)
    uncertainty = 0.03 + 0.6 / np.maximum(letters, 4)
    height = np.where((np.abs(height / usual - 1) < uncertainty) | (hidden >= MAX_HIDDEN), usual, height)
    return lines.lowered(-foot * lines.ascent), np.maximum(height, MIN_FONT * usual)


def predominant(sizes: Floats, weights: Floats) -> float:
    """The size of the font that most of the text is set in."""
    logs = np.log(np.maximum(sizes, 1e-3))
    bins = ((logs - logs.min()) / 0.02).astype(int)
    crowding = np.convolve(np.bincount(bins, weights), (1, 2, 3, 2, 1))[2:-2]
    near = np.abs(bins - np.argmax(crowding)) <= 2
    return float(np.exp(logs[near] @ (votes := weights[near] + 1e-9) / votes.sum()))
