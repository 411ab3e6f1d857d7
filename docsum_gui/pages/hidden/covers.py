"""Finds what is laid over a PDF page's print (annotations, redaction marks, patches on a scan) and what that hides.

Whatever is laid over is drawn twice, on white and on black. Where the two pictures agree it is opaque, however it was
drawn. Where they differ the page can be read through it.
"""

import dataclasses
from collections.abc import Iterator
from typing import Any, ClassVar

import cv2
import numpy as np
import pymupdf
from pymupdf import mupdf

from docsum_gui.core.layout import Box
from docsum_gui.pages.pdf.contents import PageContents
from docsum_gui.pages.pdf.device import lightness
from docsum_gui.pages.pdf.drawing import annotation_boxes, annotations_drawing, draw_grey, new_drawing, note_boxes
from docsum_gui.pages.raster import LEGIBLE, Pixels, Raster

ZOOM = 2  # pixels a point, at which covers are sought
MAX_SIDE = 3000  # pixels, for a page of poster size
HATCHING = 1.5  # points; the strokes of a scribble that lie closer than this are one cover
SOLID = 3.5  # points; a thinner stroke, like an underline or a strike, leaves letters legible
STROKE = 4.5  # points; letters' strokes are thinner, and bars and scanners' borders thicker
WORD_SPACE = 10  # points; hidden print that lies closer is one run
LINE_HEIGHTS = (3, 30)  # points, of a line of print
INK_SHARES = (0.05, 0.7)  # of a line's box; outside these it is dust or a picture
PAPER = 140  # grey; a scan that is mostly darker is a photograph
DARK = 100  # grey


def with_covers(raster: Raster, page: pymupdf.Page, contents: PageContents) -> Raster:
    """Add the opaque parts of annotations to a page's pixels, and turn any cover that hides print into a black bar.

    A white patch would otherwise drop words from a sentence with no sign. What is translucent hides nothing, and is
    left out, so a highlighted copy reads like its original.
    """
    annotated = bool(annotation_boxes(page))
    if not (annotated or contents.overlaid):
        return raster
    layers, zoom = [], min(ZOOM, MAX_SIDE / max(raster.size))
    shape = max(round(raster.size.height * zoom), 1), max(round(raster.size.width * zoom), 1)
    if contents.overlaid:
        scan, patches = _Splitter(page, contents.scan_images).drawings
        layers.append(patches)
    if annotated:
        layers.append(annotations := annotations_drawing(page))
    opaque, shade = _opacity(layers, shape)
    if not opaque.any():
        return raster
    pixels = _with_annotations(raster, page, annotations) if annotated else raster.pixels.copy()
    solid = _morphed(_morphed(opaque, cv2.MORPH_CLOSE, HATCHING * zoom), cv2.MORPH_OPEN, SOLID * zoom)
    hidden: list[Box] = []
    if solid.any():
        beneath = draw_grey([scan], shape, 255) if contents.overlaid else _resized(raster.pixels, shape)
        bars, lines = _bars(solid, shade, beneath, zoom)
        pixels[cv2.resize(bars, pixels.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0] = 0
        hidden = [Box(*(side / zoom for side in line)) for line in lines]
    return dataclasses.replace(raster, image=pixels, hidden=tuple(hidden))


def _opacity(layers: list[pymupdf.DisplayList], shape: tuple[int, ...]) -> tuple[Pixels, Pixels]:
    """1 where the layers hide what lies beneath, and their shade on white paper."""
    on_white, on_black = draw_grey(layers, shape, 255), draw_grey(layers, shape, 0)
    return (cv2.absdiff(on_white, on_black) < LEGIBLE).view(np.uint8), on_white


def _with_annotations(raster: Raster, page: pymupdf.Page, annotations: pymupdf.DisplayList) -> Pixels:
    """The pixels under the opaque parts of annotations. A note on blank paper is a reader's, and is not to be read."""
    opaque, shade = _opacity([annotations], raster.pixels.shape)
    for area in map(raster.area, note_boxes(page)):
        if shade[area].size and np.ptp(raster.pixels[area]) < LEGIBLE and np.median(shade[area]) > DARK:
            opaque[area] = 0
    if raster.bilevel:
        shade = cv2.threshold(shade, 127, 255, cv2.THRESH_BINARY)[1]
    return cv2.copyTo(shade, opaque, raster.pixels.copy())


def _bars(solid: Pixels, shade: Pixels, beneath: Pixels, zoom: float) -> tuple[Pixels, list[Box]]:
    """The mask to paint black, and the boxes of the runs of print that the solid covers hide, both in pixels."""
    bars, lines = np.zeros_like(solid), []
    ink = (_morphed(beneath, cv2.MORPH_BLACKHAT, STROKE * zoom) > 1.5 * LEGIBLE).view(np.uint8)
    on_paper = np.median(beneath[::8, ::8]) > PAPER
    _, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
    for label, (x, y, width, height, _) in enumerate(stats[1:].tolist(), 1):
        area = np.s_[y : y + height, x : x + width]
        cover, narrow = labels[area] == label, height < LINE_HEIGHTS[1] * zoom
        runs = list(_runs_of_print(ink[area] & cover, zoom)) if on_paper or narrow else []
        if runs and narrow:
            bars[area] |= cover
        elif runs and np.ptp(np.percentile(shade[area][cover], (2, 98))) < LEGIBLE:  # else it shows matter of its own
            for x0, y0, x1, y1 in runs:
                bars[area][y0:y1, x0:x1] = 1
        lines += [Box(x + x0, y + y0, x + x1, y + y1) for x0, y0, x1, y1 in runs]
    return bars, lines


def _runs_of_print(ink: Pixels, zoom: float) -> Iterator[tuple[int, int, int, int]]:
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, int(WORD_SPACE * zoom) | 1), np.uint8))
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
        share = ink[y : y + height, x : x + width].mean()
        if min(width, height) >= LINE_HEIGHTS[0] * zoom and INK_SHARES[0] < share < INK_SHARES[1]:
            yield x, y, x + width, y + height


def _morphed(pixels: Pixels, operation: int, side: float) -> Pixels:
    return cv2.morphologyEx(pixels, operation, np.ones((int(side) | 1,) * 2, np.uint8))


def _resized(pixels: Pixels, shape: tuple[int, int]) -> Pixels:
    return cv2.resize(pixels, shape[::-1], interpolation=cv2.INTER_AREA)


class _Splitter(mupdf.FzDevice2):
    """A MuPDF device that parts a page in two drawings: up to and with the scan's last image, and all that follows."""

    PAINTING = ("fill_path", "stroke_path", "fill_text", "stroke_text", "fill_shade", "fill_image", "fill_image_mask")
    CLIPPING = ("clip_path", "clip_stroke_path", "clip_text", "clip_stroke_text", "clip_image_mask", "pop_clip")
    FUNCTIONS: ClassVar = {"end_mask": "end_mask_tr", "begin_tile": "begin_tile_tid"}  # that take all the arguments
    NESTING = ("begin_mask", "end_mask", "begin_group", "end_group", "begin_tile", "end_tile")

    def __init__(self, page: pymupdf.Page, scan_images: int) -> None:
        super().__init__()
        self.drawings, self._devices = zip(new_drawing(page), new_drawing(page), strict=True)
        self._images_left = scan_images
        self._masks = 0  # soft masks that are being drawn; either part may need them
        self._groups: list[bool] = []  # of each open group, whether it began after the scan
        for name in self.PAINTING + self.CLIPPING + self.NESTING:
            getattr(self, f"use_virtual_{name}")()
            setattr(self, name, lambda _, *arguments, name=name: self._pass_on(name, arguments))
        mupdf.fz_run_page_contents(page.this, self, mupdf.FzMatrix(), mupdf.FzCookie())
        for device in (self, *self._devices):
            mupdf.fz_close_device(device)

    def _pass_on(self, name: str, arguments: tuple[Any, ...]) -> int | None:
        after, devices = self._images_left <= 0, list(self._devices)
        self._masks += (name == "begin_mask") - (name == "end_mask")
        self._images_left -= name.startswith("fill_image")
        if name in self.PAINTING and not self._masks:
            devices = [devices[after]]
        elif name == "begin_group":
            self._groups.append(after)
        # Without the scan in it, a group that held the scan would make a blended highlight opaque.
        if (name == "begin_group" and not after) or (name == "end_group" and not self._groups.pop()):
            devices = devices[:1]
        if name == "fill_text":  # the binding takes this one colour as a tuple
            text, ctm, space, colour, *rest = arguments
            arguments = (text, ctm, mupdf.ll_fz_device_gray(), (lightness(space, colour),), *rest)
        function = getattr(mupdf, f"ll_fz_{self.FUNCTIONS.get(name, name)}")
        for device in devices:
            function(device.m_internal, *arguments)
        return 0 if name == "begin_tile" else None  # the tile is not cached
