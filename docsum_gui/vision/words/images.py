"""A word's image: its letters without punctuation, whole even where a line's end broke it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.lines.strip import X_HEIGHT, Strip
from docsum_gui.vision.words.spaces import ColumnRuns
from docsum_gui.vision.words.word_loops import copy_runs, cut_words


@dataclass(frozen=True)
class WordImages:
    """Packed bitmaps, end to end. They are for matching only."""

    bits: Ints  # a number to a column
    width: Ints

    def __len__(self) -> int:
        return len(self.width)

    @property
    def start(self) -> Ints:
        return np.cumsum(self.width) - self.width

    @property
    def length(self) -> Floats:
        """(n, 1): what the networks are told of each width, which a canvas does not show."""
        return 3 * np.log((self.width[:, None] + 4) / (5 * X_HEIGHT), dtype=np.float32)

    def take(self, rows: Ints) -> Self:
        return type(self)(copy_runs(self.bits, self.start[rows], self.width[rows]), self.width[rows])

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(np.concatenate([part.bits for part in parts]), np.concatenate([part.width for part in parts]))


def hyphenated_pairs(strip: Strip, words: ColumnRuns, hyphenated: Bools) -> tuple[Ints, Ints]:
    """The hyphenated words that end a line, and for each the word that opens the line below it."""
    line, lines = strip.line[words.start], strip.lines
    openers = np.flatnonzero(np.diff(line, prepend=-1))
    broken = np.flatnonzero(hyphenated & (np.diff(line, append=-1) != 0))
    above, below = line[broken, None], line[openers]
    drop = (lines.curve[below, 0] - lines.curve[above, 0]) / strip.x_height[above]
    shift = np.abs(lines.left[below] - lines.left[above]) / strip.x_height[above]
    distance = np.where((drop > 1.5) & (drop < 7) & (shift < 12), drop + shift / 10, np.inf)
    found = np.isfinite(distance).any(axis=1)
    rest, once = np.unique(openers[distance.argmin(axis=1)][found], return_index=True)
    apart = (rest[:, None] != broken).all(axis=1)
    return broken[found][once][apart], rest[apart]


def cut_word_images(strip: Strip, first: ColumnRuns, rest: ColumnRuns) -> tuple[WordImages, Pixels]:
    """Each word's bitmap, and its grey picture stretched over a canvas of one size. `rest` is empty for most words."""
    halves = np.array([first.start, first.stop]), np.array([rest.start, rest.stop])
    bits, width, canvases = cut_words(strip.bits, strip.soft, *halves)
    return WordImages(bits, width), canvases
