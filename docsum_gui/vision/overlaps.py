"""Counting the boxes that lie in an area."""

import numpy as np

from docsum_gui import native
from docsum_gui.model.words import Floats, Ints


def count_overlaps(probes: Floats, boxes: Floats) -> Ints:
    """How many of the boxes each probe overlaps. Either may be as thin as a line or a point."""
    probes, sides = (np.ascontiguousarray(a, np.float32) for a in (probes.reshape(-1, 4), boxes.reshape(-1, 4).T))
    if not native.compiled:
        return ((sides[:2] < probes[:, 2:, None]) & (sides[2:] > probes[:, :2, None])).all(axis=1).sum(axis=1)
    overlaps = np.empty(len(probes), np.int32)
    native.call("count_overlaps", probes, len(probes), sides, sides.shape[1], overlaps)
    return overlaps
