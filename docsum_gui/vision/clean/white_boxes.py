"""Redactions that are white boxes with an outline: empty rectangles that stand among the words of a text."""

import cv2
import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.components import Components
from docsum_gui.vision.geometry.deskew import lies_sideways
from docsum_gui.vision.ink_loops import count_overlaps, find_hollows

# In letters
MIN_INSIDE = (1.8, 0.9)  # along and across the line: room for a short word
MAX_OUTLINE = 0.5  # its thickness
BESIDE, ABOVE = 5, 4  # from a box to the words before or after it, and to the line over or under it

MIN_LETTERS = (3, 12)  # that lie so near it, beside it or else above and below
MIN_OBLONG = 1.3  # length to height, of a box that is shorter than a line; a tick box is square
MIN_SQUARE = 0.85  # share of a hole's outline that runs along the sides of its rectangle
MAX_CORNERS = 12  # of a hole; the bars and spikes of a chart make more
MAX_BOXES = 12  # that touch each other; more are a grid
MAX_RUNS = 40  # to a row of pixels, with the letters that touch it; more make a picture
SLACK = 4  # pixels by which the width of a box varies from row to row


def find_white_boxes(components: Components, letter: float) -> list[Floats]:
    """The outlines (n, 2) of the boxes, in the scan's pixels."""
    hollow = _hollow(components, letter)
    found = [outline for component in hollow.tolist() for outline in _empty_boxes(components, component, letter)]
    if not found:
        return []
    boxes, sides = components.boxes, components.length
    marks = boxes[(sides > 0.6 * letter) & (sides < 3 * letter)]
    axes = [1, 0, 3, 2] if lies_sideways(boxes, letter) else [0, 1, 2, 3]
    bounds = np.array([[*outline.min(axis=0), *outline.max(axis=0)] for outline in found])
    in_text = _in_text(bounds[:, axes], marks[:, axes], letter)
    return [outline for outline, kept in zip(found, in_text, strict=True) if kept]


def _hollow(components: Components, letter: float) -> Ints:
    """The components that have two parallel sides with white between them. Most pages pay only for this."""
    runs, label, unit = components.runs, components.label, letter / components.pixel
    along, across = (side * unit for side in MIN_INSIDE)
    if len(run := find_hollows(runs, label, across)) <= across / 2:
        return run[:0]
    gap = runs[run + 1, 1] - runs[run, 2]
    keys, rows = np.unique(label[run].astype(int) << 16 | gap // SLACK, return_counts=True)
    found = np.unique(keys[rows > 0.5 * np.where((keys & 0xFFFF) * SLACK > along - SLACK, across, along)] >> 16)
    if not len(found):
        return found
    height = (components.boxes[found, 3] - components.boxes[found, 1]) / components.pixel
    return found[[len(components.runs_of(component)) for component in found] < MAX_RUNS * height]


def _empty_boxes(components: Components, component: int, letter: float) -> list[Floats]:
    """The outlines round a component's holes, if those are mostly empty rectangles. The cells of a table hold words."""
    pixel, unit = components.pixel, letter / components.pixel
    ink, left, top = components.mask(component)
    outlines, tree = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [outline for outline, parent in zip(outlines, tree[0, :, 3], strict=True) if parent >= 0]
    holes = [hole for hole in holes if cv2.contourArea(hole) > MIN_INSIDE[0] * MIN_INSIDE[1] * unit**2]
    holes = [hole for hole in holes if min(cv2.minAreaRect(hole)[1]) > MIN_INSIDE[1] * unit]
    if not holes or len(holes) > MAX_BOXES:
        return []
    square, areas = np.array([_is_square(hole, unit) for hole in holes]), np.array(list(map(cv2.contourArea, holes)))
    if not square.any():
        return []
    numbered = np.zeros_like(ink)
    for number, hole in enumerate(holes, 1):
        cv2.drawContours(numbered, [hole], 0, number, cv2.FILLED)
    x0, y0, x1, y1 = components.boxes.T / pixel
    within = (x0 > left) & (y0 > top) & (x1 < left + ink.shape[1]) & (y1 < top + len(ink))
    marks = components.boxes[within & (components.length > 0.6 * letter)] / pixel - (left, top, left, top)
    x, y = ((marks[:, :2] + marks[:, 2:]) / 2).astype(int).T
    filled = np.bincount(numbered[y, x], minlength=len(holes) + 1)[1:] > 0
    empty = square & ~filled
    if (square & filled).sum() > 1 or areas[empty].sum() < 2 * areas[~empty].sum():
        return []
    runs = components.runs_of(component)
    reach = 2 * int(min(np.median(runs[:, 2] - runs[:, 1]), MAX_OUTLINE * unit)) - 1
    covered = cv2.dilate(np.append(0, empty).astype(np.uint8)[numbered], np.ones((max(reach, 1),) * 2, np.uint8))
    outlines = cv2.findContours(covered, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [(outline[:, 0] + (left + 0.5, top + 0.5)) * pixel for outline in outlines]


def _is_square(hole: Pixels, letter: float) -> bool:
    """Whether it is a rectangle, or several that overlap, however the page lies askew."""
    corners = cv2.approxPolyDP(hole, 0.2 * letter, True)[:, 0]
    across, down = (corners - np.roll(corners, 1, axis=0)).T
    askew = np.abs(np.sin(2 * (np.arctan2(down, across) - np.radians(cv2.minAreaRect(hole)[2]))))
    lengths = np.hypot(across, down)
    return len(corners) <= MAX_CORNERS and bool(lengths[askew < 0.15].sum() > MIN_SQUARE * lengths.sum())


def _in_text(boxes: Floats, marks: Floats, letter: float) -> Bools:
    """Which boxes of an upright page are oblong and have letters close by, as those of a diagram have not."""
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    beside = count_overlaps(boxes + letter * np.array([-BESIDE, 0.3, BESIDE, -0.3]), marks)
    around = count_overlaps(boxes + letter * np.array([0, -ABOVE, 0, ABOVE]), marks)
    oblong = (width > MIN_OBLONG * height) | (width > 30 * letter)
    return oblong & ((beside >= MIN_LETTERS[0]) | (around >= MIN_LETTERS[1]))
