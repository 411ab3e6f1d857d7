"""A leaf's lines, straightened, brought to one size and laid end to end."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.clean.shade import INK_LEVEL, Shade, as_bytes, halved, memory_of, transposed
from docsum_gui.vision.groups import median
from docsum_gui.vision.lines.finding import TextLines
from docsum_gui.vision.lines.strip_loops import pack_columns, read_lines, soften

X_HEIGHT = 12  # rows; enough to tell a period from a comma
X_LINE, BASELINE, ROWS = 9, 21, 28  # the first row of an "x", the first below it, and all
MARGINS = (20, 38)  # columns before and after a line, for the punctuation that its marks leave out
HUGE = 1.9  # times the usual size; the margins of such an initial, or crumb of a drawing, would take in other lines
OFF_CAPITAL = np.r_[:3, BASELINE + 1 : ROWS]  # the rows that a capital leaves white
BREAK = 5  # of those, the outermost that are left blank
MAX_REDUCTION = 2.3  # a letter's pixels to the strip's; sampling a finer scan would skip pixels
MAX_SLOPE = 0.07  # of the lines on the scan; along steeper ones, blocks of eight pixels would show as steps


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
        return pack_columns(self.pixels, INK_LEVEL)

    @cached_property
    def soft(self) -> Pixels:
        """Half the rows, in 7 bits, and blurred to match, so that any column stands for its neighbours."""
        return soften(self.pixels)


@dataclass(frozen=True)
class Sampler:
    """A page's shade in a form that its lines can be read from: they run along its rows, and are not too fine."""

    shade: Shade
    matrix: Floats  # (2, 3), from the leaf's pixels to those of `shade`

    @classmethod
    def along(cls, lines: TextLines, letter: float, shade: Shade, matrix: Floats) -> Self:
        """`matrix`, from the leaf to the shade, may be a homography. A plain scan is left as it is."""
        while letter > MAX_REDUCTION * X_HEIGHT:
            shade, matrix, letter = halved(shade), np.vstack([matrix[:2] / 2, matrix[2:]]), letter / 2
        across, down = np.abs(matrix[:2, 0])
        if len(matrix) == 2 and down < MAX_SLOPE * across:
            return cls(shade, matrix)
        if len(matrix) == 2 and across < MAX_SLOPE * down:
            return cls(transposed(shade), matrix[::-1])
        x = np.stack([lines.left, lines.middle, lines.right])
        points, margin = np.stack([x, lines.baseline(np.arange(len(lines)), x)]), 4 * lines.ascent
        low, high = (points - margin).min(axis=(1, 2)), (points + margin).max(axis=(1, 2))
        pixel = max(np.linalg.norm(high - low) / np.hypot(*shade.shape) / 2, 1)  # of the leaf; a warp may reach far
        # OpenCV counts from the middle of the first pixel.
        placing = np.array([[pixel, 0, low[0] + pixel / 2], [0, pixel, low[1] + pixel / 2], [0, 0, 1]])
        warp = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]]) @ np.vstack([matrix, (0, 0, 1)])[:3] @ placing
        size, flags = np.ceil((high - low) / pixel).astype(int).tolist(), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        level = cv2.warpPerspective(as_bytes(shade), warp, size, flags=flags)
        return cls(level, np.column_stack([np.eye(2), -low]) / pixel)


def cut_strip(sampler: Sampler, lines: TextLines, x_height: Floats, column_rules: Floats) -> Strip:
    """Resample the lines to X_HEIGHT, each with margins that stop short of any column rule."""
    unit = x_height / X_HEIGHT
    lengths = np.ceil((lines.right - lines.left) / unit).astype(int) + sum(MARGINS)
    origin = lines.left - MARGINS[0] * unit
    room = lines.room(column_rules) + np.outer(unit, (2, -3))
    lone = (lines.components <= 2) & (x_height > HUGE * median(x_height))
    room[lone, 0] = np.maximum(room[:, 0], lines.left - unit)[lone]
    room[lone, 1] = np.minimum(room[:, 1], lines.right)[lone]
    # The blank ends see that no ink runs from one line into the next.
    first = np.maximum(np.ceil((room[:, 0] - origin) / unit), BREAK)
    stop = np.minimum(np.floor((room[:, 1] - origin) / unit) + 1, lengths - BREAK)
    columns = np.array([lengths, first, stop], int).T
    read = read_lines(*memory_of(sampler.shade), sampler.matrix, lines, origin, unit, columns, BASELINE - 0.5)
    strip = Strip(*read, lines, x_height)
    if (initial := lone & (lines.components == 1)).any():  # above and below a drop cap lie lines of its paragraph
        strip.pixels[np.ix_(initial[strip.line], OFF_CAPITAL)] = 0
    return strip
