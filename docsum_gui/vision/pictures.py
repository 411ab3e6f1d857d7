"""Ink that is not text: photographs, halftones, drawings and rules."""

import cv2
import numpy as np

from docsum_gui.pages.raster import Pixels
from docsum_gui.words import Bools, Floats

CELL = 1.5  # letters
SAMPLES = 6  # along a cell's side
SOLID = 0.5  # of full ink; the boldest text stays below it
SPECKLED = 5  # specks to a cell, beyond the page's usual dirt
MIN_PICTURE = 4  # cells across and down
MAX_GLYPH = 9  # letters; a taller mark is a drawing
MIN_RULE = 6  # letters; a longer stroke is no dash
EDGE = 0.015  # of the page; what reaches this close to its edge is the scanner's border


def find_pictures(shade: Pixels, boxes: Floats, letter: float) -> tuple[Floats, Bools]:
    """The boxes of areas that are solid or speckled, and which marks lie in them."""
    columns, rows = (max(round(side / (CELL * letter)), 1) for side in shade.shape[::-1])
    cell = np.array(shade.shape[::-1]) / (columns, rows)
    sample = cv2.resize(shade, (columns * SAMPLES, rows * SAMPLES), interpolation=cv2.INTER_NEAREST)
    solid = cv2.resize(sample, (columns, rows), interpolation=cv2.INTER_AREA) > 255 * SOLID
    x, y = ((boxes[:, :2] + boxes[:, 2:]) / 2 / cell).astype(int).T
    is_speck = np.maximum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]) < 0.4 * letter
    specks = np.bincount((y * columns + x)[is_speck], minlength=rows * columns).reshape(rows, columns)
    covered = (solid | (specks >= SPECKLED + 3 * np.percentile(specks, 30))).view(np.uint8)
    covered = cv2.medianBlur(covered, 3)
    covered = cv2.morphologyEx(covered, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    cores = cv2.erode(covered, np.ones((MIN_PICTURE, MIN_PICTURE), np.uint8), borderValue=0)
    covered &= cv2.dilate(cores, np.ones((2 * MIN_PICTURE + 1,) * 2, np.uint8))
    areas = cv2.connectedComponentsWithStats(covered)[2][1:, :4].astype(float)
    areas[:, 2:] += areas[:, :2]
    return areas * np.tile(cell, 2), covered[y, x] > 0


def is_drawn(boxes: Floats, letter: float) -> Bools:
    """Marks too tall to be letters, and rules."""
    width, height = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    return (height > MAX_GLYPH * letter) | ((width > MIN_RULE * letter) & (height < 0.6 * letter + 0.006 * width))


def is_upright_rule(boxes: Floats, letter: float) -> Bools:
    return (boxes[:, 3] - boxes[:, 1] > MAX_GLYPH * letter) & (boxes[:, 2] - boxes[:, 0] < letter)


def is_border(boxes: Floats, width: float, height: float) -> Bools:
    near_edge = np.hstack([boxes[:, :2], (width, height) - boxes[:, 2:]]) < EDGE * max(width, height)
    extent = np.sort((boxes[:, 2:] - boxes[:, :2]) / (width, height), axis=1)
    return (near_edge.any(axis=1) & (extent[:, 0] < 0.12)) | (near_edge.sum(axis=1) >= 2) & (extent[:, 1] > 0.9)
