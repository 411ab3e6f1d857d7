"""Finds the print and the solid bars in a page's pixels, so that a text layer can be checked against them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from docsum_gui.core.layout import Leaf
from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.raster import LEGIBLE, Pixels, Raster

EM = 20  # pixels to the em of the page's usual type: enough to tell a space between words
MAX_SIDE = 3000  # pixels
STROKE = 0.45  # ems; the strokes of letters are thinner
BAR = (0.5, 0.8)  # ems; the least height and width of a bar, which no letter fills
DARK = 0.6  # of the paper's brightness
FAINT_PRINT = 0.4  # of the contrast of the page's usual print; anything fainter is grain, or shows through


@dataclass(frozen=True)
class LeafInk:
    """A page's pixels in the coordinates of its leaf."""

    grey: Pixels  # dark print on light paper
    zoom: float  # pixels a point
    em: float  # points, of the usual type

    @staticmethod
    def zoom_for(leaf: Leaf, em: float) -> float:
        return min(EM / em, MAX_SIDE / max(leaf.width, leaf.height))

    @classmethod
    def of(cls, raster: Raster, leaf: Leaf, em: float) -> Self:
        """Resample a page to its leaf. Print that the raster knows to be hidden is blacked out."""
        zoom, pixels = cls.zoom_for(leaf, em), raster.pixels.copy() if raster.hidden else raster.pixels
        for box in raster.hidden:
            pixels[raster.area(box)] = 0
        density = np.array(pixels.shape[::-1]) / raster.size
        while density.min() > 1.4 * zoom and min(pixels.shape) > 1:
            rows, columns = pixels.shape[0] // 2, pixels.shape[1] // 2
            pixels = cv2.resize(pixels[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)
            density /= 2
        matrix = density[:, None] * leaf.matrix / (zoom, zoom, 1)
        matrix[:, 2] += matrix[:, :2].sum(axis=1) / 2 - 0.5  # OpenCV's coordinates are those of pixels' centres
        size = max(round(leaf.width * zoom), 1), max(round(leaf.height * zoom), 1)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cls(cv2.warpAffine(pixels, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), zoom, em)

    @cached_property
    def strokes(self) -> Pixels:
        """1 on thin dark marks, whatever the shade of the paper around them."""
        contrast = cv2.morphologyEx(self.grey, cv2.MORPH_BLACKHAT, self._kernel(STROKE, STROKE))
        sample = contrast[::3, ::3]
        marks = sample[sample > LEGIBLE / 2]
        usual = np.percentile(marks, 80) if len(marks) else 0
        return (contrast > max(FAINT_PRINT * usual, LEGIBLE / 2)).view(np.uint8)

    @cached_property
    def dark(self) -> Pixels:
        return (self.grey < DARK * np.percentile(self.grey[::8, ::8], 75)).view(np.uint8)

    @cached_property
    def bars(self) -> Pixels:
        """1 on solid dark areas. Print in a shadow is not solid, and the specks of a photocopy do not count."""
        solid = cv2.subtract(self.dark, cv2.morphologyEx(self.strokes, cv2.MORPH_OPEN, np.ones((3, 1), np.uint8)))
        return cv2.morphologyEx(cv2.medianBlur(solid, 3), cv2.MORPH_OPEN, self._kernel(*BAR))

    def shares(self, mask: Pixels, boxes: Floats) -> Floats:
        """The share of each box of the leaf that a mask fills."""
        x0, y0, x1, y1 = self.pixels(boxes).T
        sums = cv2.integral(mask)
        return (sums[y1, x1] - sums[y0, x1] - sums[y1, x0] + sums[y0, x0]) / np.maximum((x1 - x0) * (y1 - y0), 1)

    def mask(self, boxes: Floats) -> Pixels:
        """1 within the boxes of the leaf."""
        mask = np.zeros_like(self.grey)
        for x0, y0, x1, y1 in self.pixels(boxes).tolist():
            mask[y0:y1, x0:x1] = 1
        return mask

    def pixels(self, boxes: Floats) -> Ints:
        return np.round(boxes * self.zoom).clip(0, np.tile(self.grey.shape[::-1], 2)).astype(int)

    def _kernel(self, height: float, width: float) -> Pixels:
        return np.ones([int(side * self.em * self.zoom) | 1 for side in (height, width)], np.uint8)
