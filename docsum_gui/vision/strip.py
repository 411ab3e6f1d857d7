"""A leaf's lines, straightened, brought to one size and laid end to end."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from docsum_gui.model.words import Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.components import INK_LEVEL
from docsum_gui.vision.groups import spread
from docsum_gui.vision.lines import TextLines
from docsum_gui.vision.sampling import Grid, Sampler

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

    @cached_property
    def bits(self) -> Ints:
        """Each column packed into one number, the top row in its lowest bit."""
        padded = cv2.copyMakeBorder(self.pixels, 0, 0, 0, 32 - ROWS, cv2.BORDER_CONSTANT, value=0)
        return np.packbits(padded > INK_LEVEL, bitorder="little").view("<u4")

    @cached_property
    def soft(self) -> Pixels:
        """Half the rows, and blurred to match, so that any column stands for its neighbours."""
        pairs = self.pixels.view(np.uint16)
        return cv2.GaussianBlur(((pairs >> 9) + ((pairs & 255) >> 1)).astype(np.uint8), (1, 3), 0)

    def inked(self, start: int, stop: int) -> Ints:
        """The columns with ink in those rows, between sentinels for the strip's ends."""
        return np.concatenate([[-1], np.flatnonzero((self.bits & rows(start, stop)) != 0), [len(self.pixels)]])


def cut_strip(sampler: Sampler, lines: TextLines, x_height: Floats, column_rules: Floats) -> Strip:
    """Resample the lines to X_HEIGHT, each with margins that stop short of any column rule."""
    unit = x_height / X_HEIGHT
    lengths = np.ceil((lines.right - lines.left) / unit).astype(int) + sum(MARGINS)
    grid = Grid(lines.left - MARGINS[0] * unit, unit, lengths, unit, BASELINE - 0.5, ROWS)
    pixels = cv2.transpose(sampler.read(lines, grid))
    line, step = spread(lengths)
    pixels[(step < BREAK) | (step >= lengths[line] - BREAK)] = 0  # so that no ink runs from one line into the next
    x = grid.left[line] + step * unit[line]
    if len(column_rules):
        room = lines.room(column_rules) + np.outer(unit, (2, -3))
        pixels[(x < room[line, 0]) | (x > room[line, 1])] = 0
    for lone in np.flatnonzero((lines.components <= 2) & (x_height > HUGE * np.median(x_height))).tolist():
        pixels[(line == lone) & ((x < lines.left[lone] - unit[lone]) | (x > lines.right[lone]))] = 0
    return Strip(pixels, line, x, lines, x_height)
