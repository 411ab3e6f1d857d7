"""Despeckling: the dots of a tint or a dithered watermark are erased from the text, in place."""

import cv2
import numpy as np

from docsum_gui.core.words import Floats
from docsum_gui.vision.clean.shade import INK_LEVEL, Shade, editing

MAX_SPECK = 0.17  # letters; the side of a square with a speck's area
TINT_FRINGE = 3  # letters; a tint's edge is known only to a cell or two


def despeckle(shade: Shade, box: Floats, letter: float) -> None:
    """Erase the specks in that box and round it. Periods are larger, and stay."""
    with editing(shade, box + np.array([-1, -1, 1, 1]) * TINT_FRINGE * letter) as (area, _corner):
        _, speck, stats, _ = cv2.connectedComponentsWithStats((area > INK_LEVEL).view(np.uint8), connectivity=4)
        is_small = stats[:, cv2.CC_STAT_AREA] < (MAX_SPECK * letter) ** 2
        area[is_small.take(speck.astype(int))] = 0
