"""The connected components of the ink: letters, clumps of letters, specks and pictures."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from docsum_gui.core.layout import project
from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.raster import Bitmap, Pixels
from docsum_gui.vision.clean.shade import INK_LEVEL, Shade, halved, memory_of
from docsum_gui.vision.ink_loops import bound_moved, bound_runs, find_runs, label_runs, letter_size, paint_runs

FINE_PAGE, FINE_LETTER = 2800, 11  # pixels; a letter page at 255 dpi, and six-point type at 300
MAX_RUNS = 0.1  # to a pixel; the densest text has half that, and the dots of a halftone would swamp the later steps
FEW_RUNS = 500_000  # so many are quickly dealt with, however busy the page
MAX_BOX_ERROR = 0.7  # pixels; less than a scan's own raggedness


@dataclass(frozen=True)
class Components:
    """Connected components, held as runs of pixels, since turning these is far cheaper than turning the picture."""

    runs: Ints  # (n, 3): row, start and stop
    label: Ints  # the component of each run
    pixel: int  # the side of the runs' pixels, in those of the scan
    _outlines: dict[int, Floats] = field(default_factory=dict)

    @cached_property
    def boxes(self) -> Floats:
        return bound_runs(self.runs, self.label, self.pixel)

    @cached_property
    def length(self) -> Floats:
        """The longer side of each box."""
        return np.maximum(self.boxes[:, 2] - self.boxes[:, 0], self.boxes[:, 3] - self.boxes[:, 1])

    def boxes_under(self, matrix: Floats) -> Floats:
        """Each component's box after an affine map or a homography that about keeps lengths."""
        boxes = carried(self.boxes, matrix)
        # A letter on a page that lies a little askew has much the same box either way.
        is_changed = self.length * (np.abs(matrix[0, :2]).min() if len(matrix) == 2 else np.inf) > MAX_BOX_ERROR
        if is_changed.any():
            homography = np.vstack([matrix, (0, 0, 1)])
            bound_moved(self.runs, self.label, self.pixel, homography, is_changed.view(np.uint8), boxes)
        return boxes

    def runs_of(self, component: int) -> Ints:
        top, bottom = self.boxes[component, 1::2] / self.pixel
        first, last = (bisect_left(self.runs[:, 0], row) for row in (top, bottom))
        return self.runs[first:last].compress(self.label[first:last] == component, axis=0)

    def mask(self, component: int) -> tuple[Pixels, int, int]:
        """One component's own pixels, and the column and row of their corner."""
        left, top, right, bottom = (round(side / self.pixel) for side in self.boxes[component].tolist())
        paint_runs(self.runs_of(component), left, top, mask := np.zeros((bottom - top, right - left), np.uint8))
        return mask, left, top

    def outline(self, component: int) -> Floats:
        """The (n, 2) corners of one component's outer outline."""
        if component not in self._outlines:
            mask, *corner = self.mask(component)
            corners = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=corner)[0][0][:, 0]
            self._outlines[component] = (corners + 0.5) * self.pixel
        return self._outlines[component]


def find_components(shade: Shade) -> Components:
    """Label the connected components, at half the resolution where that leaves the letters large enough."""
    if max(shade.shape) > FINE_PAGE:
        components = _labelled(shade, 2, 1)
        if letter_size(components.boxes, upright=False) >= FINE_LETTER:
            return components
    return _labelled(shade, 1, 1)


def _labelled(shade: Shade, pixel: int, reduced: int) -> Components:
    """In squares of `pixel`, of a shade that is already `reduced`; or coarser, if the page is all halftone dots."""
    room = max(int(MAX_RUNS * shade.size / pixel**2), FEW_RUNS)
    ink = shade if isinstance(shade, Bitmap) else Bitmap.of_ink((halved(shade) if pixel == 2 else shade) > INK_LEVEL)
    runs = find_runs(memory_of(ink)[0], ink.width, ink is shade and pixel == 2, room)
    if runs is None:
        return _labelled(halved(shade), pixel, 2 * reduced)
    return Components(runs, label_runs(runs), pixel * reduced)


def carried(boxes: Floats, matrix: Floats) -> Floats:
    """Boxes under a map that about keeps lengths. A turn leaves them their size, as a quarter turn does."""
    if len(matrix) == 3:
        corners = project(matrix, boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]])
        return np.hstack([corners.min(axis=1), corners.max(axis=1)])
    middle, half = matrix[:, :2] / 2, np.abs(matrix[:, :2]).round() / 2
    sides = np.empty((4, 4))
    sides[:2, :2] = sides[2:, 2:] = middle + half
    sides[:2, 2:] = sides[2:, :2] = middle - half
    return (sides @ boxes.T + matrix[[0, 1, 0, 1], 2:]).T
