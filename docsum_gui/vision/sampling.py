"""Reading the scan along its lines, so that the page itself is never turned or scaled."""

from dataclasses import dataclass

import cv2
import numpy as np

from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.lines import Lines
from docsum_gui.words import Floats, Ints

FOLD = 64  # columns to a row of OpenCV's map, whose sides must stay under 32,767


@dataclass(frozen=True)
class Sampler:
    shade: Pixels
    matrix: Floats  # (2, 3), from the leaf's pixels to those of `shade`

    def columns(self, lines: Lines, line: Ints, x: Floats, unit: Floats, depths: Floats) -> Pixels:
        """(len(x), len(depths)): the ink at each `x`, at those depths below the baseline, in each line's `unit`."""
        (a, b, c), (d, e, f) = self.matrix
        factors = np.zeros((-(-len(x) // FOLD) * FOLD, 4), np.float32)
        factors[: len(x)] = np.column_stack([x, lines.baseline(line, x), unit[line], np.ones(len(x))])
        terms = np.empty((4, len(depths), 2), np.float32)
        terms[0], terms[1], terms[2], terms[3] = (a, d), (b, e), np.outer(depths, (b, e)), (c - 0.5, f - 0.5)
        sampled = np.empty((len(factors), len(depths)), np.uint8)
        for start in range(0, len(factors), 64 * FOLD):  # in pieces that stay in the processor's cache
            piece = slice(start, start + 64 * FOLD)
            places = (factors[piece] @ terms.reshape(4, -1)).reshape(-1, FOLD * len(depths), 2)
            cv2.remap(self.shade, places, None, cv2.INTER_LINEAR, sampled[piece].reshape(places.shape[:2]))  # type: ignore[call-overload]
        return sampled[: len(x)]
