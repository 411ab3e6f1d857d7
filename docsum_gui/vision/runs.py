"""Runs of ink: finding them, labelling their connected components, and bounding those."""

import numpy as np

from docsum_gui import native
from docsum_gui.core.layout import project
from docsum_gui.core.words import Floats, Ints
from docsum_gui.vision.clean.shade import INK_LEVEL, Shade, as_bytes, memory_of
from docsum_gui.vision.groups import bounds, connected, spread


def find_runs(shade: Shade, pixel: int, room: int) -> Ints | None:
    """The (row, start, stop) of each run of ink, in reading order; None if there are more than `room`.

    With a `pixel` of 2, they are runs of squares of four pixels, by their rounded mean.
    """
    if pixel not in (1, 2) or max(shade.shape) >= 2**30:
        raise ValueError("runs are found at full or half size")
    height, width = (side // pixel for side in shade.shape)
    if not native.compiled:
        shade = as_bytes(shade)
        corners = (shade[y::pixel, x::pixel][:height, :width] for y in range(pixel) for x in range(pixel))
        total = sum(corners, np.uint16(pixel**2 // 2))
        row, edge = np.nonzero(np.diff(total // pixel**2 > INK_LEVEL, axis=1, prepend=False, append=False))
        return np.column_stack([row[::2], edge[::2], edge[1::2]]).astype(np.int32) if len(row) <= 2 * room else None
    runs = np.empty((room + width, 3), np.int32)
    spare = np.zeros(width + 64, np.uint8), np.empty(width // 32 + 1, np.uint64), np.empty(width + 64, np.int32)
    count = native.call("find_runs", *memory_of(shade), height, width, pixel, INK_LEVEL, *spare, runs, room)
    return runs[:count] if count >= 0 else None


def label_runs(runs: Ints) -> Ints:
    """The 8-connected component of each run, from 0 in order of appearance."""
    runs = np.ascontiguousarray(runs, np.int32).reshape(-1, 3)
    if not native.compiled:
        row, start, stop = runs.T.astype(np.int64)
        first = np.searchsorted((row << 32) + stop, (row - 1 << 32) + start)
        run, step = spread(np.searchsorted((row << 32) + start, (row - 1 << 32) + stop, "right") - first)
        return connected(len(runs), run, first[run] + step)
    label = np.empty(len(runs), np.int64)
    native.call("label_runs", runs, len(runs), label)
    return label


def bound_runs(runs: Ints, label: Ints, homography: Floats) -> Floats:
    """The box round each label's pixels, taken as points (column, row), under a homography."""
    if runs.shape != (len(label), 3) or label.min(initial=0) < 0 or homography.shape != (3, 3):
        raise ValueError("each run needs a label from 0")
    count = int(label.max(initial=-1)) + 1
    if not native.compiled:
        ends = project(homography, np.vstack([runs[:, [1, 0]], runs[:, [2, 0]] - (1, 0)]).astype(float))
        return bounds(np.tile(ends, 2), np.tile(label, 2), count)
    boxes, runs = np.empty((count, 4)), np.ascontiguousarray(runs, np.int32)
    native.call("bound_runs", runs, native.integers(label), len(runs), native.doubles(homography), boxes, count)
    return boxes
