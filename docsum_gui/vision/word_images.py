"""A word's image: its letters without punctuation, whole even where a line's end broke it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui.model.words import Bools, Floats, Ints
from docsum_gui.vision.groups import spread
from docsum_gui.vision.spaces import ColumnRuns
from docsum_gui.vision.strip import X_HEIGHT, Strip

CANVAS_COLUMNS = 48
CANVAS_ROWS = slice(1, 13)  # of the soft strip
BLEED = 2  # columns beyond the core, for serifs and for the arm of an "r"
JOINT = 2  # columns; the white between the halves of a mended word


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

    def take(self, rows: Ints) -> Self:
        owner, column = spread(self.width[rows])
        return type(self)(self.bits[self.start[rows][owner] + column], self.width[rows])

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
    apart = ~np.isin(rest, broken)
    return broken[found][once][apart], rest[apart]


def cut_word_images(strip: Strip, first: ColumnRuns, rest: ColumnRuns) -> tuple[WordImages, Floats]:
    """Each word's bitmap, and its grey picture stretched over a canvas of one size. `rest` is empty for most words."""
    break_at = first.width + BLEED + JOINT // 2
    width = first.width + 2 * BLEED + np.where(rest.width > 0, rest.width + JOINT, 0)
    leap = np.where(rest.width > 0, rest.start - first.stop - JOINT, 0)

    def columns(word: Ints, step: Ints) -> Ints:
        return first.start[word] - BLEED + step + leap[word] * (step >= break_at[word])

    owner, step = spread(width)
    source = columns(owner, step)
    in_bleed = (step < BLEED) | (step >= width[owner] - BLEED)
    images = WordImages(strip.bits[source[~in_bleed]], width - 2 * BLEED)

    places = (np.arange(CANVAS_COLUMNS) + 0.5) / CANVAS_COLUMNS * (width[:, None] - 1)
    left, words = places.astype(int), np.arange(len(width))[:, None]
    blend = (places - left).astype(np.float32)[..., None] / 255
    soft = np.ascontiguousarray(strip.soft[:, CANVAS_ROWS])
    near, far = (soft.take(columns(words, left + by), axis=0) for by in (0, 1))
    canvas = (near * (np.float32(1 / 255) - blend) + far * blend).reshape(len(width), -1)
    # Taking out the darkness makes a pale page's words like a dark one's.
    canvas *= 0.4 / np.sqrt(np.einsum("ij,ij->i", canvas, canvas)[:, None] / canvas.shape[1] + 1e-3)
    return images, np.hstack([canvas, 3 * np.log(width[:, None] / (5 * X_HEIGHT), dtype=np.float32)])
