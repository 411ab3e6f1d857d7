"""Background normalization: a grey scan's tint, shadows and show-through are taken out of its ink."""

import cv2
import numpy as np

from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.clean.pixel_loops import divide_by_paper
from docsum_gui.vision.clean.shade import INK_LEVEL, enclosed

PAPER_CELLS = 300  # along the page's longer side, to estimate the paper's brightness
PAPER_REACH = 5  # cells; wider than a letter, narrower than a shadow or a watermark's stroke
DARKEST_PAPER = 0.35  # of the usual brightness; what is darker is a picture or a border
FAINTEST_INK = 50  # of 255 below the paper; what is fainter is grain, or print showing through
PALEST_PRINT = 90  # of 255 below the paper; stretching paler print to black would make ink of the grain
STRONG_INK = 190  # of 255; most strokes of the front reach it
MIN_GHOST, MAX_GHOST = 30, 145  # of 255; fainter show-through does no harm, and what is darker is pale print
MIN_GHOST_SHARE = 0.02  # of the strong ink; a few smudges are less
GHOST_KNEE = 20  # of 255; how much darker than the show-through the edge of a stroke is put
BAND = 16  # rows; show-through is measured in one band of eight
TILE = 96  # pixels along a band; a short word
MIN_MINGLED = 0.18  # share of the tiles with strong ink that show-through is found in too; grey type keeps apart


def normalized(grey: Pixels) -> Pixels:
    """Divide by the paper's brightness, which evens out tint and shadow, and stretch faint print to full ink."""
    cell = max(max(grey.shape) // PAPER_CELLS, 1)
    coarse = np.ascontiguousarray(grey[::cell, ::cell])
    paper = cv2.morphologyEx(cv2.medianBlur(coarse, 3), cv2.MORPH_CLOSE, np.ones((PAPER_REACH, PAPER_REACH), np.uint8))
    usual = _level_under(paper, 0.75)
    darkest = cv2.erode(paper, np.ones((5, 5), np.uint8))
    on_paper = darkest > int(0.6 * usual)
    # The paper must not be blurred into a desk or a border, whose edge would then be ink.
    paper = np.where(~on_paper & ~enclosed(~on_paper), darkest, paper)
    paper = np.maximum(cv2.blur(paper, (3, 3)), np.uint8(max(DARKEST_PAPER * usual, 1)))
    darkness = 255 - cv2.divide(coarse, paper, scale=255)
    inked = darkness[on_paper & (darkness > FAINTEST_INK)]
    full = max(_level_under(inked, 0.85), PALEST_PRINT) if len(inked) > 100 else 255
    inverse = cv2.resize(1 / paper.astype(np.float32), (grey.shape[1], len(paper)))
    shade = divide_by_paper(np.ascontiguousarray(grey), inverse, 255 * 255.5 / full)
    if ghost := _show_through(shade):
        edge = max(ghost + GHOST_KNEE, INK_LEVEL)
        shades = np.interp(range(256), [ghost, edge, (edge + 255) / 2, 255], [0, INK_LEVEL, (INK_LEVEL + 255) / 2, 255])
        cv2.LUT(shade, shades.astype(np.uint8), shade)
    return shade


def _level_under(pixels: Pixels, share: float, least: int = 0) -> int:
    """The level up to which that share of the pixels from `least` up lie."""
    passed = np.cumsum(cv2.calcHist([pixels], [0], None, [256], [0, 256]).ravel()[least:])
    return least + int(np.searchsorted(passed, share * passed[-1]))


def _show_through(shade: Pixels) -> int:
    """The shade up to which print from the back, or a highlighter, darkens the paper; 0 if nothing does.

    It is measured away from all strong ink. Pale print on the front is told from it by reaching up to strong ink, or
    else by having room of its own: the back's lines take no notice of the front's.
    """
    rows = np.flatnonzero(np.arange(len(shade) // BAND * BAND) % (8 * BAND) < BAND)
    if not len(rows) or shade.shape[1] < TILE:
        return 0
    bands, reach = shade[rows, : shade.shape[1] // TILE * TILE], BAND // 4
    strong = cv2.dilate(bands, np.ones((2 * reach + 1,) * 2, np.uint8)) >= STRONG_INK
    faint = (bands * ~strong).reshape(-1, BAND, bands.shape[1])[:, reach:-reach].reshape(-1, bands.shape[1])
    if np.count_nonzero(faint >= MIN_GHOST) < MIN_GHOST_SHARE * np.count_nonzero(bands >= STRONG_INK) + 50:
        return 0
    ghost = _level_under(faint, 0.98, MIN_GHOST)
    front, back = (
        marks.reshape(len(rows) // BAND, -1, bands.shape[1]).any(axis=1).reshape(-1, TILE).any(axis=1)
        for marks in (strong, faint > ghost // 2)
    )
    is_mingled = np.count_nonzero(front & back) > MIN_MINGLED * np.count_nonzero(front)
    return ghost if ghost < (MAX_GHOST if is_mingled else INK_LEVEL - GHOST_KNEE) else 0
