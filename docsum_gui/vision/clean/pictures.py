"""Ink that is not text: photographs, halftones, tints, drawings and rules."""

from dataclasses import dataclass

import cv2
import numpy as np

from docsum_gui.core.words import Bools, Floats
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.clean.pixel_loops import count_grains, mean_cells
from docsum_gui.vision.clean.shade import INK_LEVEL, Shade, editing, memory_of
from docsum_gui.vision.components import Components
from docsum_gui.vision.ink_loops import count_specks, paint_runs

CELL = 1.5  # letters; so that a cell of text always holds some paper
SAMPLES = 6  # rows of a cell
SOLID = 0.5  # of full ink; the boldest text stays below it
SPECKLED = 5  # specks to a cell; text has a dot or two
MAX_SPECK = 0.4  # letters; no letter is so small
GRAIN_ROWS = 8  # lone pixels are counted in one row of so many
MIN_DARK = 0.08  # share of a picture's cells that are solid
MIN_PICTURE = 4  # cells across and down; a blot or a large initial is smaller
MAX_GLYPH, MAX_HEADLINE = 9, 20  # letters; a taller mark is a drawing, unless it is one of a row
MIN_HEADLINE = 3  # large letters in a row
MIN_RULE = 6  # letters; a longer stroke is no dash
MAX_WORD = 30  # letters; a longer component that is no taller than a word is a heavy rule
EDGE = 0.015  # of the page; what reaches this close to its edge is the scanner's border

MIN_SCREEN = 8000  # marks; fewer dots cannot outvote a page of letters
DOTTED = 0.3  # share of the marks of a letter's size; in small, blurred print a tenth are dots
SCREEN_CELL = 8  # dots' widths
MAX_DOT = 0.17  # letters; the side of a square with the area of a tint's dot
TINT_FRINGE = 3  # letters; a tint's edge is known only to a cell or two


@dataclass(frozen=True)
class Patches:
    """The areas that are solid or speckled. Boxes are in the scan's pixels."""

    pictures: Floats
    tints: Floats  # speckled but nowhere dark: a shaded box or a watermark, which may lie under text
    dark: Bools  # the grid, true in the pictures
    cell: Floats  # its width and height

    def pictured(self, boxes: Floats) -> Bools:
        """Which marks lie in a picture."""
        if not len(self.pictures):
            return np.zeros(len(boxes), bool)
        x, y = ((boxes[:, :2] + boxes[:, 2:]) / (2 * self.cell)).astype(int).T
        return self.dark[y, x]


def find_patches(shade: Shade, boxes: Floats, letter: float) -> Patches:
    """Find photographs, halftones and tints, on a coarse grid of cells."""
    shape = tuple(max(round(side / (CELL * letter)), 1) for side in shade.shape)
    cell = np.array(shade.shape[::-1]) / shape[::-1]
    mean_cells(*memory_of(shade), cell, SAMPLES, darkness := np.empty(shape, np.float32))
    solid = darkness > SOLID
    if solid.any():
        for x0, y0, x1, y1 in (boxes[is_headline(boxes, letter)] / np.tile(cell, 2)).astype(int):
            solid[y0 : y1 + 1, x0 : x1 + 1] = False
    # Dithering leaves lone pixels, which tracing at half size misses.
    count_grains(*memory_of(shade), GRAIN_ROWS, cell, grains := np.zeros(shape, np.float32))
    count_specks(boxes, MAX_SPECK * letter, cell, specks := np.zeros(shape, np.int32))
    is_speckled = np.add(specks, cv2.blur(GRAIN_ROWS * grains, (3, 3)), dtype=np.float32) >= SPECKLED
    covered = cv2.medianBlur((solid | is_speckled).view(np.uint8), 3)
    covered = cv2.morphologyEx(covered, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    cores = cv2.erode(covered, np.ones((MIN_PICTURE, MIN_PICTURE), np.uint8), borderValue=0)
    if not cores.any():
        return Patches(np.empty((0, 4)), np.empty((0, 4)), cores > 0, cell)
    covered = cv2.bitwise_and(covered, cv2.dilate(cores, np.ones((2 * MIN_PICTURE + 1,) * 2, np.uint8)))

    count, patch, stats, _ = cv2.connectedComponentsWithStats(covered)
    areas = np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]]) * np.tile(cell, 2)
    is_dark = np.bincount(patch[solid], minlength=count) > MIN_DARK * stats[:, cv2.CC_STAT_AREA]
    is_dark[0] = False  # the paper
    return Patches(areas[is_dark], areas[1:][~is_dark[1:]], is_dark.take(patch.astype(int)), cell)


def erase_screen(shade: Shade, components: Components, letter: float) -> bool:
    """Erase a halftone, if its dots are so large and many that they pass for the page's letters. Says if it did.

    A dot is squarish, with one run in each of its rows, and hardly a letter is.
    """
    boxes, pixel = components.boxes, components.pixel
    if len(boxes) < MIN_SCREEN:
        return False
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    is_plain, side = np.bincount(components.label) * pixel == height, np.maximum(width, height)
    is_dot = is_plain & (np.abs(width - height) < (width + height) / 4)
    if is_dot[height > letter / 2].mean() < DOTTED:
        return False
    x, y = ((boxes[:, :2] + boxes[:, 2:]) / (2 * SCREEN_CELL * letter)).astype(int).T
    dots = np.zeros((y.max() + 1, x.max() + 1), np.float32)
    np.add.at(dots, (y[is_dot], x[is_dot]), 1)
    cores = cv2.blur(dots, (3, 3)) >= SPECKLED  # text has only lone cells that are so dotted
    screen = cv2.dilate(cores.view(np.uint8), np.ones((3, 3), np.uint8))[y, x] > 0
    mask: Pixels = np.zeros([side // pixel + 1 for side in shade.shape], np.uint8)
    erased = screen & (is_dot | (side <= np.where(is_plain, 2, 1) * letter))  # with the dots that are cut or ragged
    paint_runs(components.runs[erased[components.label]], 0, 0, mask)
    if pixel > 1:
        mask = cv2.dilate(cv2.resize(mask, None, fx=pixel, fy=pixel, interpolation=cv2.INTER_NEAREST), np.ones((3, 3)))
    with editing(shade, np.array([0, 0, *shade.shape[::-1]])) as (area, _corner):
        area[mask[: len(area), : area.shape[1]] > 0] = 0
    return True


def is_headline(boxes: Floats, letter: float) -> Bools:
    """Large marks that stand level with others of their height. Heavy headlines are as solid as a picture."""
    width, height = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    large = np.flatnonzero(
        (height > 3 * letter) & (height < MAX_HEADLINE * letter) & (width > height / 8) & (width < 2 * height)
    )[:500]
    found = np.zeros(len(boxes), bool)
    if len(large) < MIN_HEADLINE:
        return found
    apart = np.abs(boxes[large, None] - boxes[large]) / height[large, None, None]
    peers = (apart[..., 3] < 0.05) & (apart[..., 1] < 0.35) & (apart[..., 0] < 2.2)
    found[large] = peers.sum(axis=1) >= MIN_HEADLINE
    return found


def is_drawn(boxes: Floats, letter: float) -> Bools:
    """Marks too tall to be letters, and rules."""
    width, height = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    is_level_rule = (width > MIN_RULE * letter) & (height < 0.6 * letter + 0.006 * width)
    is_level_rule |= (width > MAX_WORD * letter) & (height < 1.3 * letter)
    if (is_tall := height > MAX_GLYPH * letter).any():
        is_tall &= ~is_headline(boxes, letter)
    return is_tall | is_level_rule | is_upright_rule(boxes, letter)


def is_upright_rule(boxes: Floats, letter: float) -> Bools:
    """Which components are upright rules or pieces of one: slimmer than any "l"."""
    width, height = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    return (height > 2.2 * letter) & (width < np.minimum(height / 12, letter))


def near_edges(boxes: Floats, width: float, height: float) -> Bools:
    """(n, 4): whether each side of each box is at the edge of the page."""
    return np.hstack([boxes[:, :2], (width, height) - boxes[:, 2:]]) < EDGE * max(width, height)


def is_border(boxes: Floats, width: float, height: float) -> Bools:
    """Which graphics are the dark surround of the paper, or the shadow of its edge."""
    near_edge = near_edges(boxes, width, height)
    extent = np.sort((boxes[:, 2:] - boxes[:, :2]) / (width, height), axis=1)
    return (near_edge.any(axis=1) & (extent[:, 0] < 0.12)) | (near_edge.sum(axis=1) >= 2) & (extent[:, 1] > 0.9)


def despeckle(shade: Shade, box: Floats, letter: float) -> None:
    """Erase the dots of a tint or a dithered watermark, in that box and round it. Periods are larger, and stay."""
    with editing(shade, box + np.array([-1, -1, 1, 1]) * TINT_FRINGE * letter) as (area, _corner):
        _, speck, stats, _ = cv2.connectedComponentsWithStats((area > INK_LEVEL).view(np.uint8), connectivity=4)
        is_small = stats[:, cv2.CC_STAT_AREA] < (MAX_DOT * letter) ** 2
        area[is_small.take(speck.astype(int))] = 0
