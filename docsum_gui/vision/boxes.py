"""Arrays of boxes (x0, y0, x1, y1): choosing some, painting them on a grid, and counting those in an area."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from docsum_gui import native
from docsum_gui.core.words import Bools, Floats, Ints


def pick(boxes: NDArray[Any], chosen: Bools) -> NDArray[Any]:
    """`boxes[chosen]` with each side in one run of memory, which makes this and all sums on them far quicker."""
    return boxes.T.take(np.flatnonzero(chosen), axis=1).T


def paint_cells(cells: Ints, shape: tuple[int, int]) -> Bools:
    """A grid that is true under the boxes, their last row and column included."""
    grid, cells = np.zeros(shape, bool), native.integers(cells).reshape(-1, 4)
    if native.compiled:
        native.call("paint_cells", cells, len(cells), grid, *shape)
    else:
        for x0, y0, x1, y1 in np.maximum(cells + np.array([0, 0, 1, 1]), 0).tolist():
            grid[y0:y1, x0:x1] = True
    return grid


def count_overlaps(probes: Floats, boxes: Floats) -> Ints:
    """How many of the boxes each probe overlaps. Either may be as thin as a line or a point."""
    probes, sides = (np.ascontiguousarray(a, np.float32) for a in (probes.reshape(-1, 4), boxes.reshape(-1, 4).T))
    if not native.compiled:
        return ((sides[:2] < probes[:, 2:, None]) & (sides[2:] > probes[:, :2, None])).all(axis=1).sum(axis=1)
    overlaps = np.empty(len(probes), np.int32)
    native.call("count_overlaps", probes, len(probes), sides, sides.shape[1], overlaps)
    return overlaps
