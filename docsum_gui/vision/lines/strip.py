"""A leaf's lines, straightened, brought to one size and laid end to end."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from docsum_gui import native
from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.clean.shade import INK_LEVEL
from docsum_gui.vision.groups import median
from docsum_gui.vision.lines.finding import TextLines
from docsum_gui.vision.lines.sampling import Grid, Sampler

X_HEIGHT = 12  # rows; enough to tell a period from a comma
X_LINE, BASELINE, ROWS = 9, 21, 28  # the first row of an "x", the first below it, and all
MARGINS = (20, 38)  # columns before and after a line, for the punctuation that its marks leave out
HUGE = 1.9  # times the usual size; the margins of such an initial, or crumb of a drawing, would take in other lines
BREAK = 5  # of those, the outermost that are left blank


def rows(start: int, stop: int) -> np.uint32:
    """The bits of those rows in a packed column."""
    return np.uint32((1 << stop) - (1 << start))


@dataclass(frozen=True)
class Strip:
    pixels: Pixels  # (columns, ROWS), so that a word is one run of memory
    line: Ints  # of each column
    x: Floats  # of each column's left edge, in the leaf's pixels
    lines: TextLines
    x_height: Floats  # of each line, in the leaf's pixels

    def __post_init__(self) -> None:
        if self.pixels.dtype != np.uint8 or self.pixels.shape[1:] != (ROWS,) or len(self.pixels) < 2:
            raise ValueError(f"a strip is at least two columns of {ROWS} bytes")

    @cached_property
    def bits(self) -> Ints:
        """Each column packed into one number, the top row in its lowest bit."""
        if not native.compiled:
            return np.packbits(self.pixels > INK_LEVEL, axis=1, bitorder="little").view("<u4").ravel()
        bits = np.empty(len(self.pixels), np.uint32)
        native.call("pack_columns", self.pixels, len(bits), INK_LEVEL, bits)
        return bits

    @cached_property
    def soft(self) -> Pixels:
        """Half the rows, and blurred to match, so that any column stands for its neighbours."""
        if not native.compiled:
            return cv2.GaussianBlur(self.pixels[:, ::2] // 2 + self.pixels[:, 1::2] // 2, (1, 3), 0)
        soft = np.empty((len(self.pixels), ROWS // 2), np.uint8)
        native.call("soften", self.pixels, len(soft), soft)
        return soft

    def seek(self, columns: Ints, way: int, band: tuple[int, int]) -> Ints:
        """From each column, the first with ink in a band of rows, going right (1) or left (-1), or off the end."""
        found = np.minimum(np.maximum(columns, -1), len(self.bits), dtype=np.int64, order="C")
        if native.compiled:
            native.call("seek_ink", self.bits, len(self.bits), int(rows(*band)), np.sign(way) or 1, found, found.size)
            return found
        inked = np.concatenate([[-1], np.flatnonzero(self.bits & rows(*band)), [len(self.bits)]])
        return inked[np.searchsorted(inked, found) if way >= 0 else np.searchsorted(inked, found, "right") - 1]


def cut_strip(sampler: Sampler, lines: TextLines, x_height: Floats, column_rules: Floats) -> Strip:
    """Resample the lines to X_HEIGHT, each with margins that stop short of any column rule."""
    unit = x_height / X_HEIGHT
    lengths = np.ceil((lines.right - lines.left) / unit).astype(int) + sum(MARGINS)
    grid = Grid(lines.left - MARGINS[0] * unit, unit, lengths, unit, BASELINE - 0.5, ROWS)
    pixels, starts = sampler.read(lines, grid), np.cumsum(lengths) - lengths
    x = np.repeat(grid.left - starts * unit, lengths) + np.arange(len(pixels), dtype=float) * np.repeat(unit, lengths)
    pixels[starts[:, None] + np.arange(-BREAK, BREAK)] = 0  # so that no ink runs from one line into the next
    room = lines.room(column_rules) + np.outer(unit, (2, -3))
    lone = (lines.components <= 2) & (x_height > HUGE * median(x_height))
    room[lone, 0] = np.maximum(room[:, 0], lines.left - unit)[lone]
    room[lone, 1] = np.minimum(room[:, 1], lines.right)[lone]
    for line in np.flatnonzero((room[:, 0] > grid.left) | (room[:, 1] < grid.left + lengths * unit)).tolist():
        own = slice(starts[line], starts[line] + lengths[line])
        pixels[own][(x[own] < room[line, 0]) | (x[own] > room[line, 1])] = 0
    return Strip(pixels, np.repeat(np.arange(len(lines)), lengths), x, lines, x_height)
