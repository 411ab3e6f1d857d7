"""Reading the scan along its lines, so that the page itself is never turned or scaled."""

from dataclasses import dataclass

import cv2
import numpy as np

from docsum_gui.model.words import Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.groups import spread
from docsum_gui.vision.lines import TextLines

MAX_SAG = 0.3  # pixels; a curved line is read in straight pieces that miss it by no more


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
    shade: Pixels
    matrix: Floats  # (2, 3) or (3, 3), from the leaf's pixels to those of `shade`

    def read(self, lines: TextLines, grid: Grid) -> Pixels:
        """(rows, all the columns): the lines side by side."""
        reach = (grid.pitch * grid.columns / 2)[:, None]
        sag = (np.abs(lines.curve) * reach ** np.arange(lines.curve.shape[1]))[:, 2:].sum(axis=1)
        pieces = np.clip(np.ceil(np.sqrt(sag / MAX_SAG)), 1, np.maximum(grid.columns // 8, 1)).astype(int)
        line, piece = spread(pieces)
        first, last = ((piece + by) * grid.columns[line] // pieces[line] for by in (0, 1))
        pitch, unit = grid.pitch[line], grid.unit[line]
        x0, x1 = (grid.left[line] + (column + 0.5) * pitch for column in (first, last))
        y0, y1 = lines.baseline(line, x0), lines.baseline(line, x1)

        to_leaf = np.zeros((len(line), 3, 3))
        to_leaf[:, 0, 0], to_leaf[:, 0, 2], to_leaf[:, 2, 2] = pitch, x0, 1
        to_leaf[:, 1] = np.column_stack([(y1 - y0) / (last - first), unit, y0 - grid.top * unit])
        centred = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]])  # OpenCV counts from a pixel's middle
        to_shade = (centred @ np.vstack([self.matrix, (0, 0, 1)])[:3] @ to_leaf)[:, : len(self.matrix)]
        warp = cv2.warpAffine if len(self.matrix) == 2 else cv2.warpPerspective
        ends = np.cumsum(last - first).tolist()
        pixels = np.empty((grid.rows, ends[-1]), np.uint8)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        for matrix, start, stop in zip(to_shade, [0, *ends], ends, strict=False):
            warp(self.shade, matrix, (stop - start, grid.rows), pixels[:, start:stop], flags)
        return pixels
