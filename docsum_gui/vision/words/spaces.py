"""A strip is cut into words at the gaps that are spaces."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.core.runtime import Network
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.lines.strip import BASELINE, ROWS, X_HEIGHT, X_LINE, Strip, rows
from docsum_gui.vision.words.word_loops import cut_gaps, find_white, measure_gaps, measure_ink, narrow

# Gaps are sought in these rows, which miss underlining, the hook of an "f" and the tail of a "j".
GAP_ROWS = (X_LINE - 3, BASELINE)
CORE_ROWS = (X_LINE + 2, BASELINE - 3)  # which miss serifs too
MIN_SPACE = 2  # columns
CLEAR_SPACE = 40  # columns; no wider gap lies within a word
FLANK = np.array([1, 3, 5, 7, 10])  # the columns that are looked at on either side of a gap
WORD_LENGTH = 6  # x-heights, with its space
RANKS = (0.2, 0.5, 0.9, 1.5, 2.5)  # times the likely number of words
MIN_INK = 9  # pixels; a word with less is dust


@dataclass(frozen=True)
class ColumnRuns:
    """Runs of a strip's columns."""

    start: Ints
    stop: Ints

    def __len__(self) -> int:
        return len(self.start)

    @property
    def width(self) -> Ints:
        return self.stop - self.start

    def take(self, rows: Ints | Bools) -> "ColumnRuns":
        return ColumnRuns(self.start[rows], self.stop[rows])

    def narrowed(self, strip: Strip, band: tuple[int, int]) -> "ColumnRuns":
        """Each run from its first to its last ink in those rows; as it was if it has none there."""
        return ColumnRuns(*narrow(strip.bits, self.start, self.stop, rows(*band)))


def find_words(strip: Strip, judge: Network, covered: ColumnRuns | None = None) -> ColumnRuns:
    """Cut the strip at the gaps that `judge` takes for spaces, and at those that hold a blanked bar."""
    gaps = find_gaps(strip)
    is_space = ~within_line(strip, gaps)
    hidden: Floats | float = 0
    if covered:
        hidden = np.bincount(strip.line[covered.start], covered.width, len(strip.lines)) / X_HEIGHT
        is_space[np.searchsorted(gaps.start, covered.start, "right") - 1] = True
    if len(doubtful := np.flatnonzero(~is_space)):
        is_space[doubtful] = judge(*gap_features(strip, gaps.take(doubtful), hidden))[0][:, 0] > 0
    return words_between(strip, gaps.take(is_space))


def find_gaps(strip: Strip) -> ColumnRuns:
    """Every white run that could be a space, with those between lines and at the strip's ends."""
    return ColumnRuns(*find_white(strip.bits, rows(*GAP_ROWS), MIN_SPACE))


def within_line(strip: Strip, gaps: ColumnRuns) -> Bools:
    before, after = (strip.line.take(columns, mode="clip") for columns in (gaps.start - 1, gaps.stop))
    return (before == after) & (gaps.start > 0) & (gaps.stop < len(strip.line)) & (gaps.width < CLEAR_SPACE)


def gap_features(strip: Strip, gaps: ColumnRuns, hidden: Floats | float = 0) -> tuple[Pixels, Floats]:
    """For gaps within lines: the ink on either side, and their width beside that of the others near and far.

    `hidden` is the length of each line that lies under bars, in x-heights.
    """
    line, count = strip.line[gaps.start], len(strip.lines)
    words = np.maximum((strip.lines.right - strip.lines.left) / strip.x_height - hidden, 0) / WORD_LENGTH
    widths = np.bincount(CLEAR_SPACE * line + gaps.width, minlength=CLEAR_SPACE * count).reshape(count, -1)
    on_page = _ranked(widths.sum(axis=0, keepdims=True), words.sum(keepdims=True))[:, 1::2].repeat(count, axis=0)
    of_line = np.hstack([_ranked(widths, words), on_page, words[:, None] + 1], dtype=np.float32)
    lengths = measure_gaps(strip.bits, gaps.start, gaps.stop, rows(*CORE_ROWS), line, of_line)
    return cut_gaps(strip.soft, gaps.start, gaps.stop, FLANK), 2 * np.log(lengths / 6)


def _ranked(widths: Ints, words: Floats) -> Ints:
    """From each line's counts of gaps by width, those at set ranks from its widest. The first are likely spaces."""
    at_least = np.cumsum(widths[:, :1:-1], axis=1)
    return 1 + (at_least[:, None] > np.outer(words, RANKS).astype(int)[..., None]).sum(axis=2)


def words_between(strip: Strip, spaces: ColumnRuns) -> ColumnRuns:
    """The ink between spaces, with what overhangs into them, but for dust and for ink beyond a line's ends."""
    reach = np.minimum(spaces.width // 2, 4)
    words = ColumnRuns((spaces.stop - reach)[:-1], (spaces.start + reach)[1:]).narrowed(strip, (2, ROWS - 2))
    line = strip.line[words.start]
    return words.take(
        (strip.x[words.stop - 1] > strip.lines.left[line])
        & (strip.x[words.start] < strip.lines.right[line] - 1)
        & (measure_ink(strip.bits, words.start, words.stop)[0] >= MIN_INK)
    )
