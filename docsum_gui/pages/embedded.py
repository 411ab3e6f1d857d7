"""Decodes a PDF page that is one plain image directly, several times faster than it renders.

Whatever is not certainly the picture that a viewer shows gives None, and the page is rendered.
"""

import cv2
import numpy as np
import pymupdf

from docsum_gui.model.layout import PageSize
from docsum_gui.pages.contents import PageContents, PlacedImage
from docsum_gui.pages.raster import Pixels, Raster, reduction
from docsum_gui.pages.samples import Samples, read_samples

SCAN_SHARE = 0.5  # of the page; a smaller image is a figure
STRAIGHT = 0.5  # pixels; an edge that strays less is taken to be level


def embedded_raster(contents: PageContents, page: int, size: PageSize) -> Raster | None:
    if contents.drawn or len(contents.images) != 1:
        return None
    [placed] = contents.images
    if not placed.direct or abs(placed.visible) < SCAN_SHARE * size.width * size.height:
        return None
    if reduction(size.width * placed.density, size.height * placed.density) > 1:
        return None
    if (samples := read_samples(placed.image.m_internal)) is None:
        return None
    pixels = _placed_level(samples.pixels, placed, size) if _is_level(placed) else _placed_aslant(samples, placed, size)
    return Raster(page, size, pixels, samples.bilevel, samples.damaged)


def _is_level(placed: PlacedImage) -> bool:
    a, b, c, d, _, _ = map(abs, placed.matrix)
    width, height = placed.pixels
    return min(a, b) * width < STRAIGHT * max(a, b) and min(c, d) * height < STRAIGHT * max(c, d) and (a > b) == (d > c)


def _placed_level(pixels: Pixels, placed: PlacedImage, size: PageSize) -> Pixels:
    """Turn and flip the image as it is placed, then crop or pad it to the page."""
    a, b, c, d, _, _ = placed.matrix
    if abs(b) > abs(a):
        pixels, a, d = cv2.transpose(pixels), c, b
    pixels = pixels[:: 1 if d > 0 else -1, :: 1 if a > 0 else -1]
    scale = pymupdf.Matrix(pixels.shape[1] / abs(a), pixels.shape[0] / abs(d))
    left, top, _, _ = map(round, pymupdf.Rect(0, 0, 1, 1) * placed.matrix * scale)
    x0, y0, x1, y1 = map(round, placed.visible * scale)
    shown = pixels[max(y0 - top, 0) : y1 - top, max(x0 - left, 0) : x1 - left]
    shape = round(size.height * scale.d), round(size.width * scale.a)
    if shown.shape == shape:
        return np.ascontiguousarray(shown)
    page = np.full(shape, 255, np.uint8)
    room = page[y0 : y0 + shown.shape[0], x0 : x0 + shown.shape[1]]
    room[:] = shown[: room.shape[0], : room.shape[1]]
    return page


def _placed_aslant(samples: Samples, placed: PlacedImage, size: PageSize) -> Pixels:
    """Resample an image that is placed aslant, which is how OCR programs straighten a scan."""
    rows, columns = samples.pixels.shape
    width, height = round(size.width * placed.density), round(size.height * placed.density)
    scale = pymupdf.Matrix(width / size.width, height / size.height)
    # OpenCV's coordinates are those of pixels' centres.
    to_unit = pymupdf.Matrix(1 / columns, 0, 0, 1 / rows, 0.5 / columns, 0.5 / rows)
    matrix = np.reshape(to_unit * placed.matrix * scale * pymupdf.Matrix(1, 0, 0, 1, -0.5, -0.5), (3, 2)).T
    smoothing = cv2.INTER_NEAREST if samples.bilevel else cv2.INTER_LINEAR
    page = cv2.warpAffine(samples.pixels, matrix, (width, height), flags=smoothing, borderValue=(255,))
    x0, y0, x1, y1 = map(round, placed.visible * scale)
    page[:y0] = page[y1:] = page[:, :x0] = page[:, x1:] = 255
    return page
