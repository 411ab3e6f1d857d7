"""Finds print that the lines of a page have left over: labels in pictures, other sizes of type, and sideways text."""

from dataclasses import replace

import cv2
import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.raster import Bitmap, Raster
from docsum_gui.vision.clean.page_ink import PageInk
from docsum_gui.vision.clean.shade import editing
from docsum_gui.vision.ink_loops import connected, paint_runs

CELL = 4  # pixels, to a cell of the map of what is read
LEAST_HEIGHT, GREATEST_HEIGHT = 7, 12  # of a letter: in pixels, and in the page's usual letters
WIDTHS = (0.1, 4)  # of a letter or a clump of letters, in its heights
NEAR, ALIKE = 0.6, 1.9  # heights between neighbouring letters, and the ratio of their heights
FEWEST_LETTERS = 4  # in a row; specks and the signs of a formula line up in threes
MOST_MARKS = 6000  # more are the dots of a picture
REACH = 0.6  # heights round a letter, in which lie its dot, its accent and the stop after it
TILE = (256, 32)  # pixels


def ranks_over(ink: PageInk, raster: Raster, quads: Floats, ranks: Ints) -> Ints:
    """For each component, the highest rank of the words that it lies under, or 0. They are (n, 4, 2) in points."""
    height, width = ink.shade.shape
    highest = np.zeros((height // CELL + 1, width // CELL + 1), np.uint8)
    quads = np.rint(quads * (width, height) / raster.size / CELL).astype(np.int32)
    for word in np.argsort(ranks).tolist():
        cv2.fillConvexPoly(highest, quads[word], (int(ranks[word]),))
    boxes = ink.components.boxes
    x, y = ((boxes[:, :2] + boxes[:, 2:]) / (2 * CELL)).astype(int).clip(0, np.array(highest.shape[::-1]) - 1).T
    return highest[y, x]


def in_rows(ink: PageInk, marks: Ints, sideways: bool) -> Ints:
    """Those of the components that stand in rows like letters, which run across the page or up and down it."""
    boxes = ink.components.boxes[marks][:, [1, 0, 3, 2] if sideways else slice(None)]
    lengths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    like_letters = (heights >= LEAST_HEIGHT) & (heights < GREATEST_HEIGHT * ink.letter)
    like_letters &= (lengths > WIDTHS[0] * heights) & (lengths < WIDTHS[1] * heights)
    if not FEWEST_LETTERS <= like_letters.sum() <= MOST_MARKS:
        return marks[:0]
    return marks[like_letters][_are_in_rows(boxes[like_letters])]


def page_of(ink: PageInk, raster: Raster, letters: Ints, marks: Ints) -> Raster:
    """A page with only those letters and the small ones of the `marks` near them: no rule, drawing or other line."""
    components, (height, width) = ink.components, ink.shade.shape
    sides, pixel = components.boxes[:, 2:] - components.boxes[:, :2], components.pixel
    kept = np.zeros(len(sides), bool)
    kept[letters] = kept[marks[sides[marks].max(axis=1) < 2 * ink.letter]] = True
    own = np.zeros((height // pixel + 1, width // pixel + 1), np.uint8)
    paint_runs(components.runs[kept[components.label]], 0, 0, own)
    is_packed = isinstance(ink.shade, Bitmap)
    image = (
        Bitmap(np.zeros((height, -(-width // 8)), np.uint8), width) if is_packed else np.zeros((height, width), "u1")
    )
    for box in _joined(components.boxes[letters] + np.outer(REACH * sides[letters].max(axis=1), (-1, -1, 1, 1))):
        with editing(ink.shade, box) as (shade, (left, top)), editing(image, box) as (copy, _):
            rows, columns = np.arange(top, top + len(shade)) // pixel, np.arange(left, left + shade.shape[1]) // pixel
            near = cv2.dilate(own[rows][:, columns], np.ones((2 * pixel + 1, 2 * pixel + 1), np.uint8))
            copy[:] = shade * (near > 0)  # with the greys along the strokes
    return replace(raster, image=image if isinstance(image, Bitmap) else ~image, bilevel=True)


def _joined(boxes: Floats) -> Floats:
    """The bounds of the boxes that begin in each tile of the page, which are far fewer."""
    tile = boxes[:, :2] // TILE @ (1, 2**16)
    boxes, first = boxes[tile.argsort()], np.flatnonzero(np.diff(np.sort(tile), prepend=-np.inf))
    return np.hstack([np.minimum.reduceat(boxes[:, :2], first), np.maximum.reduceat(boxes[:, 2:], first)])


def _are_in_rows(boxes: Floats) -> Bools:
    """Whether each box is one of several of about one height that follow each other closely."""
    order = np.argsort(boxes[:, 1], kind="stable")
    x0, y0, x1, y1 = boxes[order].T
    # Each is compared with those that begin within its own upper half.
    counts = np.searchsorted(y0, (y0 + y1) / 2, "right") - np.arange(1, len(y0) + 1)
    one = np.repeat(np.arange(len(y0)), counts)
    other = one + 1 + np.arange(len(one)) - np.repeat(np.cumsum(counts) - counts, counts)
    shorter, taller = np.sort([(y1 - y0)[one], (y1 - y0)[other]], axis=0)
    gaps = np.maximum(x0[one], x0[other]) - np.minimum(x1[one], x1[other])
    linked = (gaps < NEAR * taller) & (gaps > -NEAR * shorter / 2) & (taller < ALIKE * shorter)
    row = connected(len(y0), order[one[linked]], order[other[linked]])
    return np.bincount(row)[row] >= FEWEST_LETTERS
