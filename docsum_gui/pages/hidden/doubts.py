"""Records what a PDF page paints besides text, and where that might hide text."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
import pymupdf
from pymupdf import mupdf

from docsum_gui.core.words import Bools, Floats
from docsum_gui.pages.pdf.device import ClippingDevice, box_of, lightness
from docsum_gui.pages.pdf.drawing import annotation_boxes, run_contents, run_entries

BACKDROP = 0.6  # of the page's area; anything larger is the paper or a scan of it
TOUCHING = 3  # points; strokes this close belong to one drawing
BATCH = 256  # boxes merged at a time, since a plot may have a million
GRID = 800  # cells along the page's longer side: about one to a point
DARK_TEXT, LIGHT_TINT = 0.45, 0.7  # lightness; such text on such a tint is certainly legible
THICKEST_BAR, PLAIN_IMAGE = 30, 100  # points and pixels; an image with more of both is a picture
THIN_FRAME = 2  # points; a frame drawn with a thinner stroke hides nothing


class TextRun(NamedTuple):
    """Text that is painted in one operation."""

    text: mupdf.FzText
    matrix: mupdf.FzMatrix


class Drawings(ClippingDevice):
    """A MuPDF device that records what a page paints. Boxes are on the page as shown.

    It errs towards doubt: text that it does not doubt is certainly legible, so ordinary pages need not be rendered.
    """

    def __init__(self, page: pymupdf.Page) -> None:
        super().__init__(page)
        self.runs: list[TextRun] = []
        self.paths = 0
        self.pictured = 0.0  # the share of the page under images
        self.clipped_text = False  # some lies outside the page or a clip
        self.has_replacements = False  # the file gives other text in place of some glyphs
        self.dark: list[tuple[float, ...]] = []  # whatever may be a bar
        self.patches: list[tuple[float, ...]] = []  # rectangles of any colour, painted after the text
        self._size = width, height = page.rect.width, page.rect.height
        self._scale = GRID / max(width, height, 1)
        shape = math.ceil(height * self._scale) + 1, math.ceil(width * self._scale) + 1
        self._text, self._ground, self._doubt, self._buried, self._painted = np.zeros((5, *shape), bool)
        self._pictured_over_text = 0.0
        self._drawn: list[tuple[float, ...]] = []
        run_contents(page, self, all_layers=False)
        patches, drawn = self.patches.copy(), self._drawn.copy()
        run_entries(page, self)
        mupdf.fz_close_device(self)
        self.patches, self._drawn = patches, drawn  # a field's frame is neither
        for box in annotation_boxes(page):
            self._doubt[self._cells(box)] = self._painted[self._cells(box)] = True
            self.dark.append(box)

    def doubts(self, boxes: Floats) -> Bools:
        """Whether anything might hide the text in each box."""
        return self._touch(self._doubt, boxes)

    def covers(self, boxes: Floats) -> Bools:
        """Whether something is painted over the middle of each box, or something dark under it."""
        middles = np.tile((boxes[:, :2] + boxes[:, 2:]) / 2, 2)
        return self._touch(self._painted, middles) | self._touch(self._ground, middles)

    def buries(self, boxes: Floats) -> Bools:
        """Whether a scan is painted over the text in each box, which is one way to lay OCR's text."""
        return self._touch(self._buried, boxes) & (self._pictured_over_text > BACKDROP)

    def graphics(self, gaps: Floats) -> Floats:
        """(n, 4) of pictures, drawings, frames and rules. What lies mostly on the gaps in the text is none."""
        size = np.array(self._size)
        boxes = np.array(self._drawn, float).reshape(-1, 2, 2).clip(0, size).reshape(-1, 4)
        areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
        on_gaps = np.zeros(len(boxes))
        for gap in gaps:
            on_gaps += (np.minimum(boxes[:, 2:], gap[2:]) - np.maximum(boxes[:, :2], gap[:2])).clip(0).prod(axis=1)
        drawn = boxes[(areas > 3 * on_gaps) & (areas < BACKDROP * size.prod())]
        merged: Floats = np.empty((0, 4))
        for start in range(0, len(drawn), BATCH):
            merged = _merged(np.vstack([merged[-4 * BATCH :], drawn[start : start + BATCH]]))
        return merged

    def fill_text(self, _: Any, text: Any, ctm: Any, space: Any, colour: Any, alpha: float, *rest: Any) -> None:
        box, clip = box_of(mupdf.ll_fz_bound_text(text, None, ctm)), self._clips[-1]
        cells = self._cells(box)
        self.runs.append(TextRun(mupdf.FzText(mupdf.ll_fz_keep_text(text)), mupdf.FzMatrix(ctm)))
        self._text[cells] = True
        self._doubt[cells] |= self._ground[cells]
        if clip is None or alpha < 1 or lightness(space, colour) > DARK_TEXT:
            self._doubt[cells] = True
        elif not _holds(clip, box):
            inside = self._doubt[self._cells(clip)].copy()
            self._doubt[cells] = True
            self._doubt[self._cells(clip)] = inside
        self.clipped_text |= clip is None or not _holds(clip, box)
        x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        if self.patches and not any(_holds(patch, (box[0], y, x, y)) for patch in self.patches[-BATCH:]):
            self.patches = []  # more than a patch's label follows, so they were part of the design

    def begin_metatext(self, _: Any, kind: int, *rest: Any) -> None:
        self.has_replacements |= kind == mupdf.FZ_METATEXT_ACTUALTEXT

    def fill_path(
        self, _: Any, path: Any, even_odd: int, ctm: Any, space: Any, colour: Any, alpha: float, *rest: Any
    ) -> None:
        box = box_of(mupdf.ll_fz_bound_path(path, None, ctm))
        self.paths += 1
        self._drawn.append(box)
        self._cover(box, dark=lightness(space, colour) < LIGHT_TINT)
        if self.runs and alpha == 1 and self._clips[-1] and mupdf.ll_fz_path_is_rect(path, ctm):
            self.patches.append(box)

    def stroke_path(self, _: Any, path: Any, stroke: Any, ctm: Any, *rest: Any) -> None:
        width = stroke.linewidth * mupdf.ll_fz_matrix_expansion(ctm)
        self.paths += 1
        self._drawn.append(box_of(mupdf.ll_fz_bound_path(path, stroke, ctm)))
        x0, y0, x1, y1 = box_of(mupdf.ll_fz_bound_path(path, None, ctm))  # MuPDF allows for the sharpest mitre
        broad, straight = width >= THIN_FRAME, min(x1 - x0, y1 - y0) < THIN_FRAME  # a bar, or a strike
        if broad or straight or not mupdf.ll_fz_path_is_rect(path, ctm):
            self._cover((x0 - width / 2, y0 - width / 2, x1 + width / 2, y1 + width / 2), broad or straight, broad)

    def fill_image(self, _: Any, image: Any, ctm: Any, alpha: float, *rest: Any) -> None:
        box, share = self._picture(image, ctm)
        if self.runs and alpha == 1 and not image.mask:
            self._buried[self._cells(box)] |= self._text[self._cells(box)]
            self._pictured_over_text += share

    def fill_image_mask(self, _: Any, image: Any, ctm: Any, *rest: Any) -> None:
        self._picture(image, ctm)

    def fill_shade(self, _: Any, shade: Any, ctm: Any, *rest: Any) -> None:
        self._cover(self._clips[-1] or box_of(mupdf.ll_fz_bound_shade(shade, ctm)), dark=True)

    def begin_tile(self, _: Any, area: Any, view: Any, xstep: float, ystep: float, ctm: Any, *rest: Any) -> int:
        self._cover(box_of(mupdf.ll_fz_transform_rect(area, ctm)), dark=True)
        return 0  # not cached

    def _picture(self, image: Any, ctm: Any) -> tuple[tuple[float, ...], float]:
        """Note an image, and give its box and its share of the page."""
        width, height = self._size
        x0, y0, x1, y1 = box = box_of(mupdf.ll_fz_transform_rect(mupdf.fz_unit_rect, ctm))
        share = max(min(x1, width) - max(x0, 0), 0) * max(min(y1, height) - max(y0, 0), 0) / (width * height)
        self.pictured += share
        self._drawn.append(box)
        self._cover(box, dark=True, may_be_bar=min(x1 - x0, y1 - y0) < THICKEST_BAR or image.w * image.h < PLAIN_IMAGE)
        return box, share

    def _cover(self, box: tuple[float, ...], dark: bool, may_be_bar: bool = True) -> None:
        """Doubt the text beneath, and if this is dark, any that comes to lie on it."""
        cells = self._cells(box)
        if self.runs:
            self._doubt[cells] |= self._text[cells]
            self._painted[cells] |= self._text[cells]
        if dark:
            self._ground[cells] = True
        if dark and may_be_bar:
            self.dark.append(box)

    def _cells(self, box: tuple[float, ...]) -> tuple[slice, slice]:
        x0, y0, x1, y1 = [min(max(side * self._scale, -1), GRID) for side in box]
        return slice(max(int(y0), 0), int(y1 + 1)), slice(max(int(x0), 0), int(x1 + 1))

    def _touch(self, grid: Bools, boxes: Floats) -> Bools:
        if not grid.any():
            return np.zeros(len(boxes), bool)
        x0, y0, x1, y1 = (boxes * self._scale).astype(int).clip(0, np.tile(grid.shape[::-1], 2) - 1).T
        sums = cv2.integral(grid.view(np.uint8))
        return sums[y1 + 1, x1 + 1] - sums[y0, x1 + 1] - sums[y1 + 1, x0] + sums[y0, x0] > 0


def _holds(outer: tuple[float, ...], inner: tuple[float, ...]) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and outer[2] >= inner[2] and outer[3] >= inner[3]


def _merged(boxes: Floats) -> Floats:
    """Boxes that touch become their bounding box, until none touch."""
    while True:
        reaches = (boxes[:, None, 0] <= boxes[:, 2] + TOUCHING) & (boxes[:, None, 1] <= boxes[:, 3] + TOUCHING)
        first = (reaches & reaches.T).argmax(axis=1)
        if (first == np.arange(len(boxes))).all():
            return boxes
        while (first != first[first]).any():
            first = first[first]
        np.minimum.at(boxes[:, :2], first, boxes[:, :2].copy())
        np.maximum.at(boxes[:, 2:], first, boxes[:, 2:].copy())
        boxes = boxes[np.unique(first)]
