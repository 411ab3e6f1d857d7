"""A strip is cut into words at the gaps that are spaces."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.core.network import Network
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.vision.lines.strip import BASELINE, ROWS, X_HEIGHT, X_LINE, Strip, rows

# Gaps are sought in these rows, which miss underlining, the hook of an "f" and the tail of a "j".
GAP_ROWS = (X_LINE - 3, BASELINE)
CORE_ROWS = (X_LINE + 2, BASELINE - 3)  # which miss serifs too
MIN_SPACE = 2  # columns
CLEAR_SPACE = 40  # columns; no wider gap lies within a word
FLANK = np.array([1, 3, 5, 7, 10]) - 1  # the columns that are looked at on either side of a gap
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


def find_words(strip: Strip, judge: Network, covered: ColumnRuns | None = None) -> ColumnRuns:
    """Cut the strip at the gaps that `judge` takes for spaces, and at those that hold a blanked bar."""
    gaps = find_gaps(strip)
    is_space = ~within_line(strip, gaps)
    hidden: Floats | float = 0
    if covered:
        hidden = np.bincount(strip.line[covered.start], covered.width, len(strip.lines)) / X_HEIGHT
        is_space[np.searchsorted(gaps.start, covered.start, "right") - 1] = True
    if len(doubtful := np.flatnonzero(~is_space)):
        is_space[doubtful] = judge(gap_features(strip, gaps.take(doubtful), hidden))[:, 0] > 0
    return words_between(strip, gaps.take(is_space))


def find_gaps(strip: Strip) -> ColumnRuns:
    """Every white run that could be a space, with those between lines and at the strip's ends."""
    white = np.concatenate([[False], strip.bits & rows(*GAP_ROWS) == 0, [False]])
    gaps = ColumnRuns(*np.flatnonzero(white[1:] != white[:-1]).reshape(-1, 2).T)
    return gaps.take(gaps.width >= MIN_SPACE)


def within_line(strip: Strip, gaps: ColumnRuns) -> Bools:
    before, after = (strip.line.take(columns, mode="clip") for columns in (gaps.start - 1, gaps.stop))
    return (before == after) & (gaps.start > 0) & (gaps.stop < len(strip.line)) & (gaps.width < CLEAR_SPACE)


def gap_features(strip: Strip, gaps: ColumnRuns, hidden: Floats | float = 0) -> Floats:
    """For gaps within lines: their width beside that of the others near and far, and the ink on either side.

    `hidden` is the length of each line that lies under bars, in x-heights.
    """
    line, width = strip.line[gaps.start], gaps.width
    words = np.maximum((strip.lines.right - strip.lines.left) / strip.x_height - hidden, 0) / WORD_LENGTH
    on_line = _ranked(width, line, words).take(line, axis=0)
    on_page = _ranked(width, np.zeros_like(line), words.sum(keepdims=True))[:, 1::2].repeat(len(gaps), axis=0)
    middle, count = (gaps.start + gaps.stop) // 2, len(gaps)
    beside = np.take(width, np.arange(-2, count + 2), mode="wrap")
    lengths = [
        width,
        strip.seek(middle, 1, CORE_ROWS) - strip.seek(middle - 1, -1, CORE_ROWS),
        *(beside[by:][:count] for by in (4, 3, 1, 0)),
        np.clip(gaps.start - np.roll(gaps.stop, 1), 1, 60),
        np.clip(np.roll(gaps.start, -1) - gaps.stop, 1, 60),
        *on_line.T,
        *on_page.T,
        words[line] + 1,
    ]
    columns = np.column_stack([gaps.start[:, None] - 1 - FLANK, middle, gaps.stop[:, None] + FLANK])
    ink = strip.soft.take(columns, axis=0, mode="clip").reshape(count, -1)
    features = np.zeros((count, len(lengths) + ink.shape[1]), np.float32)
    features[:, len(lengths) :] = ink
    features *= np.float32(1 / 255)
    features[:, : len(lengths)] = 2 * np.log(np.array(lengths, np.float32) / 6).T
    return features


def _ranked(width: Ints, line: Ints, words: Floats) -> Ints:
    """Each line's gaps at set ranks from its widest: the first are likely to be spaces, and the last not."""
    counts = np.bincount(line, minlength=len(words))[:, None]
    falling = np.append((-np.sort(CLEAR_SPACE * line - width)) % CLEAR_SPACE, 1)
    rank = np.outer(words, RANKS).astype(int)
    return falling[np.where(rank < counts, np.cumsum(counts, axis=0) - counts + rank, -1)]


def words_between(strip: Strip, spaces: ColumnRuns) -> ColumnRuns:
    """The ink between spaces, with what overhangs into them, but for dust and for ink beyond a line's ends."""
    reach, band = np.minimum(spaces.width // 2, 4), (2, ROWS - 2)
    start = strip.seek((spaces.stop - reach)[:-1], 1, band)
    stop = strip.seek((spaces.start + reach)[1:] - 1, -1, band) + 1
    words = ColumnRuns(start, stop).take(stop > start)
    line = strip.line[words.start]
    mass = np.add.reduceat(np.bitwise_count(strip.bits), np.column_stack([words.start, words.stop]).ravel(), dtype=int)
    return words.take(
        (strip.x[words.stop - 1] > strip.lines.left[line])
        & (strip.x[words.start] < strip.lines.right[line] - 1)
        & (mass[::2] >= MIN_INK)
    )
