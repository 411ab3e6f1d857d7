"""The inner loops of vision, compiled from `kernels.c`, each with a NumPy twin that gives the same result.

The twins say what a kernel does, and run in a checkout that has not been built. Bounds are checked here, not in C.
"""

import ctypes
import logging
from pathlib import Path
from typing import Any

import numpy as np

from docsum_gui.model.layout import project
from docsum_gui.model.words import Bools, Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.groups import bounds, connected, spread

log = logging.getLogger(__name__)

LIBRARY = Path(__file__).with_name("kernels.native")  # setup.py builds it
compiled = ctypes.CDLL(str(LIBRARY)) if LIBRARY.exists() else None
if compiled:
    compiled.find_runs.restype = ctypes.c_int64
else:
    log.info("The kernels are not built, so their slower twins run")


def find_runs(shade: Pixels, pixel: int, level: int, room: int) -> Ints | None:
    """The (row, start, stop) of each run darker than `level`, in reading order; None if there are more than `room`.

    With a `pixel` of 2, they are runs of squares of four pixels, by their rounded mean.
    """
    if shade.dtype != np.uint8 or pixel not in (1, 2) or not 0 <= level < 256 or max(shade.shape) >= 2**30:
        raise ValueError("runs are found in bytes, at full or half size")
    height, width = (side // pixel for side in shade.shape)
    if not compiled:
        corners = (shade[y::pixel, x::pixel][:height, :width] for y in range(pixel) for x in range(pixel))
        total = sum(corners, np.uint16(pixel**2 // 2))
        row, edge = np.nonzero(np.diff(total // pixel**2 > level, axis=1, prepend=False, append=False))
        return np.column_stack([row[::2], edge[::2], edge[1::2]]).astype(np.int32) if len(row) <= 2 * room else None
    runs, mask = np.empty((room, 3), np.int32), np.empty(width + 16, np.uint8)
    count = _call(
        "find_runs", np.ascontiguousarray(shade), shade.shape[1], height, width, pixel, level, mask, runs, room
    )
    return runs[:count] if count >= 0 else None


def label_runs(runs: Ints) -> Ints:
    """The 8-connected component of each run, from 0 in order of appearance."""
    runs = np.ascontiguousarray(runs, np.int32).reshape(-1, 3)
    if not compiled:
        row, start, stop = runs.T.astype(np.int64)
        first = np.searchsorted((row << 32) + stop, (row - 1 << 32) + start)
        run, step = spread(np.searchsorted((row << 32) + start, (row - 1 << 32) + stop, "right") - first)
        return connected(len(runs), run, first[run] + step).astype(np.int32)
    label = np.empty(len(runs), np.int32)
    _call("label_runs", runs, len(runs), label)
    return label


def bound_runs(runs: Ints, label: Ints, homography: Floats) -> Floats:
    """The box round each label's pixels, taken as points (column, row), under a homography."""
    if runs.shape != (len(label), 3) or label.min(initial=0) < 0 or homography.shape != (3, 3):
        raise ValueError("each run needs a label from 0")
    count = int(label.max(initial=-1)) + 1
    if not compiled:
        ends = project(homography, np.vstack([runs[:, [1, 0]], runs[:, [2, 0]] - (1, 0)]).astype(float))
        return bounds(np.tile(ends, 2), np.tile(label, 2), count)
    boxes = np.tile([np.inf, np.inf, -np.inf, -np.inf], (count, 1))
    runs, label = (np.ascontiguousarray(array, np.int32) for array in (runs, label))
    _call("bound_runs", runs, label, len(runs), np.ascontiguousarray(homography, float), boxes)
    return boxes


def trace_channels(row: Ints, column: Ints, blocked: Bools, reach: int, least: int) -> tuple[Ints, Ints]:
    """Follow the white channel up and down from each cell, for at most `reach` rows, until it is `blocked`.

    Returns how many of the cells border each channel, and a grid that counts the channels with at least `least`.
    """
    height, width = blocked.shape
    if ((row < reach) | (row >= height - reach) | (column < 1) | (column >= width - 1)).any():
        raise ValueError("a channel would leave the grid")
    ends, channels = np.zeros(blocked.shape, bool), np.zeros(blocked.shape, np.int16)
    ends[row, column - 1] = ends[row, column] = ends[row, column + 1] = True
    starts = row.astype(np.int64) * width + column
    if not compiled:
        cells = starts[:, None, None] + np.outer((-width, width), np.arange(1, reach + 1))
        is_open = np.logical_and.accumulate(~blocked.ravel()[cells], axis=2)
        support = 1 + (ends.ravel()[cells] & is_open).sum(axis=(1, 2))
        sound = support >= least
        np.add.at(channels.ravel(), np.append(cells[is_open & sound[:, None, None]], starts[sound]), np.int16(1))
        return support, channels
    support, blocked = np.empty(len(starts), np.int64), np.ascontiguousarray(blocked, bool)
    _call("trace_channels", starts, len(starts), width, reach, least, blocked, ends, channels, support)
    return support, channels


def _call(kernel: str, *arguments: Any) -> int:
    """Call a kernel with contiguous arrays as pointers, and with numbers as 64 bits."""
    values = (ctypes.c_void_p(a.ctypes.data) if isinstance(a, np.ndarray) else ctypes.c_int64(a) for a in arguments)
    return int(getattr(compiled, kernel)(*values))
