"""Dewarping: one smooth surface through the curved baselines of a curled page."""

import numpy as np
from numpy.polynomial.legendre import legvander2d

from docsum_gui.core.words import Floats
from docsum_gui.vision.lines.finding import TextLines

DEGREES = (6, 2)  # across and down; a page bends sharply into its fold, and evenly from head to foot
KNOTS = (33, 9)  # across and down; between them a line is straight to a tenth of a letter
SAMPLES = 12  # along each line
MIN_LINE = 6  # ascents; a shorter line is fitted with too few letters to bend
STIFFNESS = 0.01  # what a term costs beside a sample's error; it keeps the surface calm where there is no text


def find_curl(lines: TextLines, width: float, height: float) -> list[list[float]]:
    """`Leaf.curl` for a leaf of that size: by how much its lines sag at each knot of a grid."""
    lines = lines.take(lines.right - lines.left > MIN_LINE * lines.ascent)
    x = np.linspace(lines.left, lines.right, SAMPLES, axis=1)
    y = lines.baseline(np.arange(len(lines))[:, None], x)
    low, high = np.array([x.min(), y.min()]), np.array([x.max(), y.max()])

    def terms(x: Floats, y: Floats) -> Floats:
        points = np.stack(np.broadcast_arrays(x, y), axis=-1)
        across, down = np.moveaxis(2 * np.clip((points - low) / np.maximum(high - low, 1), 0, 1) - 1, -1, 0)
        return legvander2d(across, down, DEGREES)[..., DEGREES[1] + 1 :]  # without those that only move a whole line

    level = y.mean(axis=1, keepdims=True)  # where each line lies once it is flat
    for _ in range(2):
        basis = terms(x, level)
        varying = (basis - basis.mean(axis=1, keepdims=True)).reshape(y.size, -1)
        normal = varying.T @ varying + STIFFNESS * np.eye(varying.shape[1])
        factors = np.linalg.solve(normal, varying.T @ (y - level).ravel())
        level = (y - basis @ factors).mean(axis=1, keepdims=True)
    sag = terms(np.linspace(0, width, KNOTS[0]), np.linspace(0, height, KNOTS[1])[:, None]) @ factors
    return (sag / height).round(6).tolist()
