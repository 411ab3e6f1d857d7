"""The connected components of the ink: letters, clumps of letters, specks and pictures."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from docsum_gui.model.words import Floats, Ints
from docsum_gui.pages.raster import Pixels

INK_LEVEL = 110  # of 255; a little under half, so that hairlines hold together
FINE_PAGE, FINE_LETTER = 2800, 11  # pixels; a letter page at 255 dpi, and six-point type at 300
MAX_BUSYNESS = 0.2  # share of the pixels that differ from their neighbour; the densest text has half that
SMALL_MASK = 1e6  # pixels; so few are quickly traced, however busy
MIN_LETTER, MAX_LETTER = 5, 200  # pixels; nothing smaller can be read, and nothing larger is running text


@dataclass(frozen=True)
class Components:
    """Connected components, held as outlines, since turning these is far cheaper than turning the picture."""

    points: Floats  # (2, n): the x and y of every outline's corners, one outline after another
    starts: Ints
    outer: Ints  # the outlines that are not those of holes
    pixel: int  # the side of the pixels that were traced

    @cached_property
    def boxes(self) -> Floats:
        return self.boxes_under(np.eye(2, 3))

    def boxes_under(self, matrix: Floats) -> Floats:
        """Each mark's box after an affine map or a homography that about keeps lengths."""
        moved, offset = matrix[:, :2].astype(np.float32) @ self.points, matrix[:, 2]
        if len(matrix) == 3:
            moved += offset[:, None]
            moved, offset = moved[:2] / moved[2], np.zeros(2)
        low, high = (edge.reduceat(moved, self.starts, axis=1)[:, self.outer].T for edge in (np.minimum, np.maximum))
        return np.hstack([low + offset - self.pixel / 2, high + offset + self.pixel / 2])

    def outline(self, component: int) -> Floats:
        """The (n, 2) corners of one component's outer outline."""
        number = self.outer[component]
        stop = self.starts[number + 1] if number + 1 < len(self.starts) else None
        return self.points[:, self.starts[number] : stop].T


def find_components(shade: Pixels) -> Components:
    """Trace the connected components, at half the resolution where that leaves the letters large enough."""
    if max(shade.shape) > FINE_PAGE:
        marks = _traced(halved(shade), 2)
        if rough_letter_size(marks.boxes) >= FINE_LETTER:
            return marks
    return _traced(shade, 1)


def halved(pixels: Pixels) -> Pixels:
    height, width = (max(side // 2, 1) for side in pixels.shape)
    return cv2.resize(pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def _traced(shade: Pixels, pixel: int) -> Components:
    mask = cv2.threshold(shade, INK_LEVEL, 255, cv2.THRESH_BINARY)[1]
    if mask.size > SMALL_MASK and np.mean(mask[::16, 1:] != mask[::16, :-1]) > MAX_BUSYNESS:
        return _traced(halved(shade), 2 * pixel)  # a page of halftone dots would take seconds and gigabytes
    outlines = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    lengths = np.fromiter(map(len, outlines), int, len(outlines))
    starts = np.cumsum(lengths) - lengths
    corners = np.concatenate(outlines) if outlines else np.empty((0, 2))
    points = corners.reshape(-1, 2).T.astype(np.float32, order="C")
    # Tracing starts at the top of an outer outline, but beside a hole.
    outer = np.flatnonzero(points[1, starts] == np.minimum.reduceat(points[1], starts))
    return Components((points + 0.5) * pixel, starts, outer, pixel)


def rough_letter_size(boxes: Floats) -> float:
    """The usual size of a letter in pixels, whichever way the page lies; 0 if there are none."""
    sides = boxes[:, 2:] - boxes[:, :2]
    short, long = np.minimum(*sides.T), np.maximum(*sides.T)
    # A letter's height is its longer side, unless letters have run together.
    return _usual(np.minimum(long, 1.4 * short)[(short >= MIN_LETTER) & (long < 12 * short)])


def letter_size(boxes: Floats) -> float:
    """The usual height of a letter on an upright page: the x-height or a little more."""
    height = boxes[:, 3] - boxes[:, 1]
    return _usual(height[height >= MIN_LETTER])


def _usual(sizes: Floats) -> float:
    sizes = np.sort(sizes[sizes < MAX_LETTER])
    if not len(sizes):
        return 0.0
    # Weighing by size outvotes the dots of a halftone; the cap keeps the picture itself from voting.
    weights = np.cumsum(np.minimum(sizes, sizes[int(0.95 * len(sizes))]) ** 2)
    return float(sizes[np.searchsorted(weights, 0.3 * weights[-1])])
