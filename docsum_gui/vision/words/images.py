"""A word's image: its letters without punctuation, whole even where a line's end broke it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui.core.words import Floats, Ints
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


def cut_word_images(strip: Strip, first: ColumnRuns, rest: ColumnRuns) -> tuple[WordImages, Pixels]:
    """Each word's bitmap, and its grey picture stretched over a canvas of one size. `rest` is empty for most words."""
    halves = np.array([first.start, first.stop]), np.array([rest.start, rest.stop])
    bits, width, canvases = cut_words(strip.bits, strip.soft, *halves)
    return WordImages(bits, width), canvases
