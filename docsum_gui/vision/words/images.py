"""A word's image: its letters without punctuation, whole even where a line's end broke it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui import native
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.groups import spread
from docsum_gui.vision.lines.strip import ROWS, X_HEIGHT, Strip
from docsum_gui.vision.words.spaces import ColumnRuns

CANVAS_COLUMNS = 48
CANVAS_ROWS = range(1, 13)  # of the soft strip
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


def cut_word_images(strip: Strip, first: ColumnRuns, rest: ColumnRuns) -> tuple[WordImages, Floats]:
    """Each word's bitmap, and its grey picture stretched over a canvas of one size. `rest` is empty for most words."""
    break_at = first.width + BLEED + JOINT // 2
    width = first.width + 2 * BLEED + np.where(rest.width > 0, rest.width + JOINT, 0)
    leap = np.where(rest.width > 0, rest.start - first.stop - JOINT, 0)
    start = first.start - BLEED
    before = np.where(rest.width > 0, break_at - BLEED, first.width)  # the columns of the bitmap before the leap
    starts = np.column_stack([first.start, first.start + before + leap]).ravel()
    bits = copy_runs(strip.bits, starts, np.column_stack([before, width - 2 * BLEED - before]).ravel())

    features = stretch_words(strip.soft, np.stack([start, width, break_at, leap]))
    canvas = features[:, :-1]
    # Taking out the darkness makes a pale page's words like a dark one's.
    features *= 0.4 / np.sqrt(np.einsum("ij,ij->i", canvas, canvas)[:, None] / canvas.shape[1] + 1e-3)
    features[:, -1] = 3 * np.log(width / (5 * X_HEIGHT), dtype=np.float32)
    return WordImages(bits, width - 2 * BLEED), features


def copy_runs(bits: Ints, start: Ints, width: Ints) -> Ints:
    """Those runs of packed columns, end to end."""
    start, width, _ = native.indices(np.stack([start, width, start + width]), len(bits) + 1)
    if not native.compiled:
        run, step = spread(width)
        return bits[start[run] + step]
    copy = np.empty(width.sum(), np.uint32)
    native.call("copy_runs", np.ascontiguousarray(bits, np.uint32), start, width, len(start), copy)
    return copy


def stretch_words(soft: Pixels, words: Ints) -> Floats:
    """Each word of a soft strip over a canvas, with a 0 after it.

    The rows of `words` are its first column, its width, and after how many columns it leaps ahead by how many.
    """
    start, width, break_at, leap = native.integers(words)
    before = np.clip(break_at, 1, width)
    ends = [start, start + before - 1, start + leap + np.minimum(break_at, width - 1), start + leap + width - 1]
    native.indices(np.stack([*ends, width - 2, break_at - 1]), len(soft))
    features = np.zeros((len(start), CANVAS_COLUMNS * len(CANVAS_ROWS) + 1), np.float32)
    if native.compiled:
        native.call(
            "stretch_words", soft.reshape(len(soft), ROWS // 2), start, width, break_at, leap, len(start), features
        )
        return features
    places = (np.arange(CANVAS_COLUMNS)[:, None] + 0.5) / CANVAS_COLUMNS * (width - 1)
    left = places.astype(int)
    blend = (places - left).astype(np.float32)[..., None] / 255
    near, far = (soft[start + step + leap * (step >= break_at)][..., CANVAS_ROWS] for step in (left, left + 1))
    features[:, :-1] = (near * (np.float32(1 / 255) - blend) + far * blend).swapaxes(0, 1).reshape(len(start), -1)
    return features
