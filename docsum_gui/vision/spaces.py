"""A strip is cut into words at the gaps that are spaces."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.network import Network
from docsum_gui.vision.groups import quantiles
from docsum_gui.vision.strip import BASELINE, ROWS, X_LINE, Strip
from docsum_gui.words import Bools, Floats, Ints

# Gaps are sought in these rows, which miss underlining, the hook of an "f" and the tail of a "j".
GAP_ROWS = (X_LINE - 3, BASELINE)
MIN_SPACE = 2  # columns
CLEAR_SPACE = 40  # columns; no wider gap lies within a word
FLANK = np.array([1, 3, 5, 7, 10]) - 1  # the columns that are looked at on either side of a gap
MIN_INK = 9  # pixels; a word with less is dust


@dataclass(frozen=True)
class Runs:
    """Runs of a strip's columns."""

    start: Ints
    stop: Ints

    def __len__(self) -> int:
        return len(self.start)

    @property
    def width(self) -> Ints:
        return self.stop - self.start

    def take(self, rows: Ints | Bools) -> "Runs":
        return Runs(self.start[rows], self.stop[rows])


def find_words(strip: Strip, judge: Network) -> Runs:
    gaps = find_gaps(strip)
    is_space = ~within_line(strip, gaps)
    if len(doubtful := np.flatnonzero(~is_space)):
        is_space[doubtful] = judge(gap_features(strip, gaps.take(doubtful)))[:, 0] > 0
    return words_between(strip, gaps.take(is_space))


def find_gaps(strip: Strip) -> Runs:
    """Every white run that could be a space, with those between lines and at the strip's ends."""
    inked = strip.inked(*GAP_ROWS)
    before = np.flatnonzero(np.diff(inked) > MIN_SPACE)
    return Runs(inked[before] + 1, inked[before + 1])


def within_line(strip: Strip, gaps: Runs) -> Bools:
    line = np.append(strip.line, -1)  # so that both ends of the strip belong to no line
    return (line[gaps.start - 1] == line[gaps.stop]) & (gaps.width < CLEAR_SPACE)


def gap_features(strip: Strip, gaps: Runs) -> Floats:
    """For gaps within lines: their width beside that of the others near and far, and the ink on either side."""
    line, width, count = strip.line[gaps.start], gaps.width.astype(np.float32), len(strip.lines)
    per_column = np.bincount(line, minlength=count) / np.bincount(strip.line)
    # Counting each gap once for each of its columns lets the spaces outvote the many narrow gaps.
    voters = np.repeat(np.arange(len(gaps)), np.minimum(gaps.width, 10))
    spaces = [quantiles(width[voters], line[voters], count, share)[line] for share in (0.5, 0.75)]
    narrow = quantiles(width, line, count, 0.4)[line]
    on_page = [np.full(len(gaps), value) for value in (np.median(width), *np.percentile(width[voters], (50, 75)))]
    middle, core = (gaps.start + gaps.stop) // 2, strip.inked(X_LINE + 2, BASELINE - 3)
    after = np.searchsorted(core, middle)
    lengths = [
        width,
        core[after] - core[after - 1],
        *(np.roll(width, by) for by in (-2, -1, 1, 2)),
        np.clip(gaps.start - np.roll(gaps.stop, 1), 1, 60),
        np.clip(np.roll(gaps.start, -1) - gaps.stop, 1, 60),
        *spaces,
        narrow,
        *on_page,
        100 * per_column[line],
    ]
    columns = np.column_stack([gaps.start[:, None] - 1 - FLANK, middle, gaps.stop[:, None] + FLANK])
    ink = strip.soft.take(columns, axis=0, mode="clip").reshape(len(gaps), -1) * np.float32(1 / 255)
    return np.hstack([2 * np.log(np.array(lengths, np.float32).T / 6), ink])


def words_between(strip: Strip, spaces: Runs) -> Runs:
    """The ink between spaces, with what overhangs into them, but for dust and for ink beyond a line's ends."""
    inked = strip.inked(2, ROWS - 2)
    reach = np.minimum(spaces.width // 2, 4)
    start = inked[np.searchsorted(inked, spaces.stop - reach)][:-1]
    stop = inked[np.searchsorted(inked, spaces.start + reach) - 1][1:] + 1
    words = Runs(start, stop).take(stop > start)
    line = strip.line[words.start]
    mass = np.concatenate([[0], np.cumsum(np.bitwise_count(strip.bits))])
    return words.take(
        (strip.x[words.stop - 1] > strip.lines.left[line])
        & (strip.x[words.start] < strip.lines.right[line] - 1)
        & (mass[words.stop] - mass[words.start] >= MIN_INK)
    )
