"""Despeckling: the dots of a tint or a dithered watermark are erased from the text, in place."""

import cv2
import numpy as np

from docsum_gui.model.words import Floats
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.shade import INK_LEVEL

MAX_SPECK = 0.17  # letters; the side of a square with a speck's area
TINT_FRINGE = 3  # letters; a tint's edge is known only to a cell or two


def despeckle(shade: Pixels, box: Floats, letter: float) -> None:
    """Erase the specks in that box and round it. Periods are larger, and stay."""
    x0, y0, x1, y1 = np.maximum(box + np.array([-1, -1, 1, 1]) * TINT_FRINGE * letter, 0).astype(int)
    area = shade[y0:y1, x0:x1]
    _, speck, stats, _ = cv2.connectedComponentsWithStats((area > INK_LEVEL).view(np.uint8), connectivity=4)
    is_small = stats[:, cv2.CC_STAT_AREA] < (MAX_SPECK * letter) ** 2
    area[is_small[speck.astype(int)]] = 0
