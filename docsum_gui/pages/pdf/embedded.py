"""Decodes a PDF page that is one plain image, or strips or tiles of one, several times faster than it renders.

Whatever is not certainly the picture that a viewer shows gives None, and the page is rendered.
"""

import cv2
import numpy as np
import pymupdf

from docsum_gui.core.layout import PageSize
from docsum_gui.pages.pdf.contents import PageContents, PaintedImage
from docsum_gui.pages.pdf.samples import read_samples
from docsum_gui.pages.raster import Bitmap, Pixels, Raster, reduction

STRAIGHT = 0.5  # pixels; an edge that strays less is taken to be level
SEAM = 1  # pixels; strips are placed with rounded numbers, and are this far from meeting or from one scale


def embedded_raster(contents: PageContents, page: int, size: PageSize) -> Raster | None:
    """The page's pixels, if it shows nothing but a scan in a coding that `read_samples` knows."""
    images = contents.images
    if contents.drawn or not contents.scanned or not all(placed.direct for placed in images):
        return None
    if len(images) > 1 and any(placed.stencil for placed in images) and not all(p.image.bpc() == 1 for p in images):
        return None  # layers, in which the stencil's colour matters
    largest = max(images, key=lambda placed: placed.area)
    if reduction(size.width * largest.density, size.height * largest.density) > 1:
        return None
    aslant = len(images) == 1 and not is_level(largest)
    scale = (largest.density, largest.density) if aslant else scale_of(largest)
    if not (aslant or all(is_level(placed) and _has_scale(placed, scale) for placed in images)):
        return None
    samples = []
    for placed in images:
        if (piece := read_samples(placed.image.m_internal)) is None:
            return None
        samples.append(piece)
    if not (bilevel := all(piece.dtype == bool for piece in samples)):
        samples = [piece.view(np.uint8) - 1 if piece.dtype == bool else piece for piece in samples]
    image = placed_aslant(samples[0], largest, size) if aslant else _placed_level(samples, images, size, scale)
    return Raster(page, size, Bitmap.of_ink(image) if bilevel and not isinstance(image, Bitmap) else image, bilevel)


def is_level(placed: PaintedImage) -> bool:
    a, b, c, d, _, _ = map(abs, placed.matrix)
    width, height = placed.pixels
    return min(a, b) * width < STRAIGHT * max(a, b) and min(c, d) * height < STRAIGHT * max(c, d) and (a > b) == (d > c)


def _sides(placed: PaintedImage) -> tuple[tuple[int, float], tuple[int, float]]:
    """The pixels and the points of a level image, across the page and down it."""
    (a, b, c, d, _, _), (width, height) = map(abs, placed.matrix), placed.pixels
    return ((height, c), (width, b)) if b > a else ((width, a), (height, d))


def scale_of(placed: PaintedImage) -> tuple[float, float]:
    """Pixels a point, across the page and down it."""
    (columns, width), (rows, height) = _sides(placed)
    return columns / max(width, 1e-3), rows / max(height, 1e-3)


def _has_scale(placed: PaintedImage, scale: tuple[float, float]) -> bool:
    return all(abs(points * own - pixels) <= SEAM for (pixels, points), own in zip(_sides(placed), scale, strict=True))


def _placed_level(
    samples: list[Pixels], images: list[PaintedImage], size: PageSize, scale: tuple[float, float]
) -> Pixels | Bitmap:
    """Turn and flip each image as it is placed, and lay what shows of it on a white page."""
    across, down = scale
    shape = round(size.height * down), round(size.width * across)
    page: Pixels | Bitmap | None = None
    seams: tuple[set[int], set[int]] = set(), set()  # the edges so far, across and down
    for piece, placed in zip(samples, images, strict=True):
        image, left, top = turned(piece, placed), round(placed.bounds.x0 * across), round(placed.bounds.y0 * down)
        height, width = image.shape
        x0, y0, x1, y1 = (round(side * factor) for side, factor in zip(placed.visible, scale * 2, strict=True))
        if len(images) > 1:
            x0, x1 = (_snapped(x, left, width, seams[0]) for x in (x0, x1))
            y0, y1 = (_snapped(y, top, height, seams[1]) for y in (y0, y1))
            left, top = _met(left, width, seams[0]), _met(top, height, seams[1])
            seams[0].update((left, left + width))
            seams[1].update((top, top + height))
        elif (left, top, x0, y0, y1, x1, height, width) == (0, 0, 0, 0, *shape, *shape):
            return image
        if page is None:
            white = Bitmap(np.zeros((shape[0], (shape[1] + 7) // 8), np.uint8), shape[1])
            page = white if piece.dtype == bool else np.full(shape, 255, np.uint8)
        _paste(page, image, left, top, (x0, y0, x1, y1), opaque=not placed.stencil)
    assert page is not None
    return page


def turned(image: Pixels, placed: PaintedImage) -> Pixels:
    """Turned and flipped as a level image is placed."""
    a, b, c, d, _, _ = placed.matrix
    transposed, mirrored, flipped = (True, c < 0, b < 0) if abs(b) > abs(a) else (False, a < 0, d < 0)
    pixels = cv2.transpose(image.view(np.uint8)) if transposed else image.view(np.uint8)
    pixels = cv2.flip(pixels, -1 if mirrored and flipped else int(mirrored)) if mirrored or flipped else pixels
    return pixels.view(image.dtype)


def _paste(
    page: Pixels | Bitmap, image: Pixels, left: int, top: int, area: tuple[int, int, int, int], opaque: bool
) -> None:
    x0, y0 = max(area[0], left, 0), max(area[1], top, 0)
    x1, y1 = min(area[2], left + image.shape[1], page.shape[1]), min(area[3], top + len(image), page.shape[0])
    if x0 >= x1 or y0 >= y1:
        return
    shown = image[y0 - top : y1 - top, x0 - left : x1 - left]
    if not isinstance(page, Bitmap):
        page[y0:y1, x0:x1] = shown if opaque else page[y0:y1, x0:x1] | shown
        return
    # Bits are packed before they are moved, since they are then an eighth as many bytes.
    bits, room, shift = np.packbits(shown, axis=1), page.rows[y0:y1, x0 // 8 : (x1 + 7) // 8], x0 % 8
    if opaque:
        room &= ~np.packbits(np.arange(x1 - x0 + shift) >= shift)
    room[:, : bits.shape[1]] |= bits >> shift if shift else bits
    if shift:
        room[:, 1:] |= bits[:, : room.shape[1] - 1] << 8 - shift


def _met(start: int, length: int, seams: set[int]) -> int:
    """The start of a strip, moved if that makes it meet an earlier one: a white seam would cut through letters."""
    return next((start + by for by in (0, -SEAM, SEAM) if {start + by, start + by + length} & seams), start)


def _snapped(edge: int, start: int, length: int, seams: set[int]) -> int:
    """An edge of the visible part of a strip. One that is the strip's own moves with it."""
    moved = _met(start, length, seams)
    return moved if abs(edge - start) <= SEAM else moved + length if abs(edge - start - length) <= SEAM else edge


def placed_aslant(samples: Pixels, placed: PaintedImage, size: PageSize) -> Pixels:
    """Resample an image that is placed aslant, which is how OCR programs straighten a scan."""
    rows, columns = samples.shape[:2]
    width, height = round(size.width * placed.density), round(size.height * placed.density)
    scale = pymupdf.Matrix(width / size.width, height / size.height)
    # OpenCV's coordinates are those of pixels' centres.
    to_unit = pymupdf.Matrix(1 / columns, 0, 0, 1 / rows, 0.5 / columns, 0.5 / rows)
    matrix = np.reshape(to_unit * placed.matrix * scale * pymupdf.Matrix(1, 0, 0, 1, -0.5, -0.5), (3, 2)).T
    smoothing, white = (cv2.INTER_NEAREST, 0) if samples.dtype == bool else (cv2.INTER_LINEAR, 255)
    page = cv2.warpAffine(samples.view(np.uint8), matrix, (width, height), flags=smoothing, borderValue=(white,) * 3)
    x0, y0, x1, y1 = map(round, pymupdf.Rect(placed.visible) * scale)
    page[:y0] = page[y1:] = page[:, :x0] = page[:, x1:] = white
    return page.view(samples.dtype)
