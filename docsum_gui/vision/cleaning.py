"""Despeckling and underline removal: ink that lies on the text is erased, in place."""

import cv2
import numpy as np

from docsum_gui.model.words import Floats
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.components import INK_LEVEL

MAX_SPECK = 0.17  # letters; the side of a square with a speck's area
TINT_FRINGE = 3  # letters; a tint's edge is known only to a cell or two
MIN_UNDERLINE = 7  # letters; a shorter one does not upset its line
LEVEL_RUN = 3.5  # letters; longer than any letter's stroke, and short enough to lie within a skewed rule


def despeckle(shade: Pixels, box: Floats, letter: float) -> None:
    """Erase the specks in that box and round it. Periods are larger, and stay."""
    x0, y0, x1, y1 = np.maximum(box + np.array([-1, -1, 1, 1]) * TINT_FRINGE * letter, 0).astype(int)
    area = shade[y0:y1, x0:x1]
    _, speck, stats, _ = cv2.connectedComponentsWithStats((area > INK_LEVEL).view(np.uint8), connectivity=4)
    is_small = stats[:, cv2.CC_STAT_AREA] < (MAX_SPECK * letter) ** 2
    area[is_small[speck.astype(int)]] = 0


def erase_underlines(shade: Pixels, boxes: Floats, letter: float) -> bool:
    """Erase the underlines that touch their letters and so make one mark of them. Says whether there were any."""
    width, height = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    suspects = boxes[
        (width > MIN_UNDERLINE * letter) & (width > 4 * height) & (height > letter) & (height < 6 * letter)
    ]
    found = False
    for x0, y0, x1, y1 in suspects.astype(int).tolist():
        area = shade[y0:y1, x0:x1]
        run = np.ones((1, round(LEVEL_RUN * letter) | 1), np.uint8)
        ruled = cv2.morphologyEx(area, cv2.MORPH_OPEN, run) > INK_LEVEL
        # A rule by itself, or a bar, is all the ink that its box holds.
        if ruled.any(axis=0).mean() > 0.9 and ruled.sum() < 0.5 * np.count_nonzero(area > INK_LEVEL):
            area[ruled], found = 0, True
    return found
