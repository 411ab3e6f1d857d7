"""Finds print that the lines of a page have left over: labels in pictures, other sizes of type, and sideways text."""

from dataclasses import replace

import cv2
import numpy as np

from docsum_gui.core.words import Bools, Floats
from docsum_gui.pages.raster import Raster
from docsum_gui.vision.clean.page_ink import PageInk
from docsum_gui.vision.clean.shade import editing
from docsum_gui.vision.ink_loops import paint_runs

CELL = 4  # pixels, to a cell of the map of what is read
LEAST_HEIGHT, GREATEST_HEIGHT = 7, 12  # of a letter: in pixels, and in the page's usual letters
WIDTHS = (0.1, 4)  # of a letter or a clump of letters, in its heights
NEAR, ALIKE = 0.6, 1.9  # heights between neighbouring letters, and the ratio of their heights
FEWEST_LETTERS = 3  # in a row
MOST_MARKS = 6000  # more are the dots of a picture
REACH = 0.6  # heights round a letter, in which lie its dot, its accent and the stop after it


def leftover_print(ink: PageInk, raster: Raster, read: Floats, sideways: bool) -> Raster | None:
    """A page with only the rows of letters that lie outside what is `read`: quadrilaterals, (n, 4, 2) in points.

    The rows run across the page, or up and down it. None if there is none.
    """
    height, width = ink.shade.shape
    taken = np.zeros((height // CELL + 1, width // CELL + 1), np.uint8)
    for quad in np.rint(read * (width, height) / raster.size / CELL).astype(np.int32):
        cv2.fillConvexPoly(taken, quad, (1,))
    boxes = ink.components.boxes
    x, y = ((boxes[:, :2] + boxes[:, 2:]) / (2 * CELL)).astype(int).clip(0, np.array(taken.shape[::-1]) - 1).T
    unread = np.flatnonzero(taken[y, x] == 0)
    boxes = boxes[unread]
    along = boxes[:, [1, 0, 3, 2]] if sideways else boxes
    lengths, heights = (along[:, 2:] - along[:, :2]).T
    like_letters = (heights >= LEAST_HEIGHT) & (heights < GREATEST_HEIGHT * ink.letter)
    like_letters &= (lengths > WIDTHS[0] * heights) & (lengths < WIDTHS[1] * heights)
    if not FEWEST_LETTERS <= like_letters.sum() <= MOST_MARKS:
        return None
    letters = np.flatnonzero(like_letters)[_in_rows(along[like_letters])]
    if not len(letters):
        return None
    # Dots and stops stay, but no rule, drawing or neighbouring line does.
    kept, pixel = np.zeros(len(x), bool), ink.components.pixel
    kept[unread[like_letters | (np.maximum(lengths, heights) < 2 * ink.letter)]] = True
    own = np.zeros((height // pixel + 1, width // pixel + 1), np.uint8)
    paint_runs(ink.components.runs[kept[ink.components.label]], 0, 0, own)
    own = cv2.resize(
        cv2.dilate(own, np.ones((3, 3), np.uint8)), None, fx=pixel, fy=pixel, interpolation=cv2.INTER_NEAREST
    )
    pixels = np.full((height, width), 255, np.uint8)
    for box in boxes[letters] + np.outer(REACH * heights[letters], (-1, -1, 1, 1)):
        with editing(ink.shade, box) as (shade, (left, top)):
            area = np.s_[top : top + len(shade), left : left + shade.shape[1]]
            pixels[area] = ~(shade * (own[area] > 0))
    return replace(raster, image=pixels, bilevel=True)


def _in_rows(boxes: Floats) -> Bools:
    """Whether each box is one of three or more of about one height that follow each other closely."""
    order = np.argsort(boxes[:, 1], kind="stable")
    x0, y0, x1, y1 = boxes[order].T
    # Each is compared with those that begin within its own height.
    counts = np.searchsorted(y0, (y0 + y1) / 2, "right") - np.arange(1, len(y0) + 1)
    one = np.repeat(np.arange(len(y0)), counts)
    other = one + 1 + np.arange(len(one)) - np.repeat(np.cumsum(counts) - counts, counts)
    shorter, taller = np.sort([(y1 - y0)[one], (y1 - y0)[other]], axis=0)
    gaps = np.maximum(x0[one], x0[other]) - np.minimum(x1[one], x1[other])
    linked = (gaps < NEAR * taller) & (gaps > -NEAR * shorter / 2) & (taller < ALIKE * shorter)
    one, other = one[linked], other[linked]
    inner = np.bincount(np.append(one, other), minlength=len(y0)) >= FEWEST_LETTERS - 1
    found = np.zeros(len(y0), bool)
    found[order[np.append(one, other)[np.tile(inner[one] | inner[other], 2)]]] = True
    return found
