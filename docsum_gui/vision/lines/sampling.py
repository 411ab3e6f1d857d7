"""Reading the scan along its lines, so that the page itself is never turned or scaled."""

from dataclasses import dataclass

import numpy as np

from docsum_gui import native
from docsum_gui.core.layout import project
from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.clean.shade import Shade, as_bytes, memory_of
from docsum_gui.vision.groups import spread
from docsum_gui.vision.lines.finding import TextLines

# The kernel counts in 65,536ths of a pixel, in 32 bits.
MAX_SIDE, FARTHEST = 32_000, (-300, 32_400)
MIN_ROWS = 8  # it reads so many at once
SPAN = 32  # rows; a column is read in even steps through its first point and the one so far below


@dataclass(frozen=True)
class Grid:
    """Where to read each line, in the leaf's pixels."""

    left: Floats
    pitch: Floats  # from one column to the next
    columns: Ints
    unit: Floats  # from one row to the next
    top: float  # rows from the first row's middle down to the baseline
    rows: int


@dataclass(frozen=True)
class Sampler:
    shade: Shade
    matrix: Floats  # (2, 3) or (3, 3), from the leaf's pixels to those of `shade`

    def read(self, lines: TextLines, grid: Grid) -> Pixels:
        """(all the columns, rows): the lines end to end, interpolated bilinearly. Beyond the shade lies paper."""
        matrix = np.vstack([self.matrix, (0, 0, 1)])[:3]
        table = np.column_stack([grid.left, grid.pitch, grid.unit, lines.middle, lines.curve]).astype(float)
        if grid.rows < MIN_ROWS or max(self.shade.shape) > MAX_SIDE or table.shape != (len(grid.columns), 9):
            raise ValueError("the grid or the shade is out of bounds")
        if not native.compiled or min(self.shade.shape) < 3:
            return self._interpolated(matrix, lines, grid)
        columns = native.indices(grid.columns, 2**31)
        pixels = np.empty((columns.sum(), grid.rows), np.uint8)
        where = native.doubles(matrix), native.doubles(table), columns, len(table), float(grid.top), grid.rows
        native.call("read_lines", *memory_of(self.shade), *self.shade.shape, *where, pixels)
        return pixels

    def _interpolated(self, matrix: Floats, lines: TextLines, grid: Grid) -> Pixels:
        line, column = spread(grid.columns)
        x, unit = grid.left[line] + (column + 0.5) * grid.pitch[line], grid.unit[line]
        y = lines.baseline(line, x) - grid.top * unit
        first, last = (
            ((project(matrix, np.column_stack([x, y + by * unit])) - 0.5).clip(*FARTHEST) * 2**16).astype(np.int32).T
            for by in (0, SPAN)
        )
        places = first[..., None] + np.arange(grid.rows, dtype=np.int32) * ((last - first) // SPAN)[..., None]
        (u, v), (across, down) = places >> 16, places >> 8 & 255
        shade = np.pad(as_bytes(self.shade), (0, 1))
        inside = (u >= 0) & (u < self.shade.shape[1] - 1) & (v >= 0) & (v < self.shade.shape[0] - 2)
        u, v = u * inside, v * inside
        above, below = (
            inside * (shade[row, u] * (256 - across) + shade[row, u + 1] * across + 128 >> 8) for row in (v, v + 1)
        )
        return (above * (256 - down) + below * down + 128 >> 8).astype(np.uint8)
