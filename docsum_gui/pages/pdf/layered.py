"""Paints a layered scan (mixed raster content) in a fraction of the time that it takes to render.

Such a page is a coarse picture of the paper, and over it the ink's colour through fine masks of the letters. Both
pictures are first decoded small. If the paper is then blank and all ink dark, the masks alone are the page. Otherwise
every layer is painted in its order and colour, so that whatever the page covers stays covered.
"""

import math
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import pymupdf

from docsum_gui.core.layout import Box, PageSize
from docsum_gui.pages.pdf.contents import SPECK, PageContents, PaintedImage
from docsum_gui.pages.pdf.embedded import is_level, placed_aslant, scale_of, turned
from docsum_gui.pages.pdf.samples import read_mask, read_shades
from docsum_gui.pages.raster import LEGIBLE, VIVID, Bitmap, Pixels, Raster, reduction

Scale = tuple[float, float]  # pixels a point, across and down

INK_DENSITY = 0.6  # pixels a point, at least; ink keeps its colour for the width of a letter
PAPER_DENSITY = 0.9  # pixels a point, at least; a full stop that was left on the paper still shows
STROKE = np.ones((9, 9), np.uint8)  # points; print on the paper is narrower, and its shading wider
RIM = 0.03  # of the page, where the scanner's bed may show
LETTER, LETTER_INK = (9, 9), 10  # points, and the square points of ink that a letter has in them
SURROUNDINGS = np.ones((25, 25), np.uint8)  # points; paper is even over these, and a photograph is not
SLACK = 0.5  # points by which the edges of two boxes may differ


class _Unusual(Exception):
    """The page is left to the renderer."""


class _Layer:
    """An image, with its mask if it has one, turned as the page shows it."""

    def __init__(self, placed: PaintedImage) -> None:
        self.placed, stored = placed, placed.image if placed.stencil else placed.mask
        self.mask = turned(read_mask(stored), placed) if stored else None
        self.is_soft = stored is not None and stored.bpc() > 1
        self.shades = np.array([[placed.colour]], np.uint8)
        self.decode(INK_DENSITY if stored else PAPER_DENSITY)

    def decode(self, density: float = math.inf) -> None:
        """Decode its colours with at least so many pixels a point."""
        own = replace(self.placed, pixels=(self.placed.image.w(), self.placed.image.h()))
        if not own.stencil and math.prod(self.shades.shape[:2]) < max(math.prod(own.pixels), 2):
            if (shades := read_shades(own.image, int(math.log2(max(own.density / density, 1))))) is None:
                raise _Unusual
            self.shades = turned(shades, own)

    def area(self, scale: Scale) -> tuple[slice, slice]:
        """The rows and columns of the page in which it shows."""
        x0, y0, x1, y1 = _in_pixels(self.placed.visible, scale)
        return np.s_[y0:y1, x0:x1]

    def fitted(self, pixels: Pixels, scale: Scale, smoothing: int = cv2.INTER_NEAREST) -> Pixels:
        """Its mask or its colours, as they lie in that area."""
        (left, top, right, bottom), (rows, columns) = _in_pixels(self.placed.bounds, scale), self.area(scale)
        if pixels.shape[:2] != (bottom - top, right - left):
            pixels = cv2.resize(pixels, (max(right - left, 1), max(bottom - top, 1)), interpolation=smoothing)
        return pixels[rows.start - top : rows.stop - top, columns.start - left : columns.stop - left]


def layered_raster(contents: PageContents, page: int, size: PageSize) -> Raster | None:
    """The page at the resolution of its masks. None unless it shows nothing but such layers."""
    images = [placed for placed in contents.images if placed.area > SPECK**2]
    is_layered = any(placed.mask or placed.stencil for placed in images)
    if contents.drawn or not (contents.scanned and is_layered and all(placed.plain for placed in images)):
        return None
    paper = max(images, key=lambda placed: placed.area)
    try:
        images, sheet = (images, size) if is_level(paper) else _straightened(images, paper, size)
        broad = (placed for placed in images if placed.area > paper.area / 100)  # a signature may be finer
        scale = scale_of(max(broad, key=lambda placed: placed.density))
        if not all(_is_usual(placed, sheet) for placed in images) or reduction(*np.multiply(sheet, scale)) > 1:
            return None
        layers = list(map(_Layer, images))
        bilevel = _look_over(layers, sheet)
    except _Unusual:
        return None

    def on_page(pixels: Pixels) -> Pixels:
        return pixels if is_level(paper) else placed_aslant(pixels, replace(paper, pixels=pixels.shape[1::-1]), size)

    if bilevel:
        return Raster(page, size, Bitmap.of_ink(on_page(_ink(layers, sheet, scale))), True)
    paint = partial(_painted, layers, sheet)
    grey = on_page(paint(scale, colour=False))
    return Raster(page, size, grey, False, colours=lambda zoom: on_page(paint((zoom, zoom), colour=True)))


def _is_usual(placed: PaintedImage, size: PageSize) -> bool:
    x0, y0, x1, y1 = placed.bounds
    return is_level(placed) and (x1 - x0) * (y1 - y0) < 4 * size.width * size.height


def _straightened(
    images: list[PaintedImage], paper: PaintedImage, size: PageSize
) -> tuple[list[PaintedImage], PageSize]:
    """The images as they lie on that of the paper, which an OCR program has placed aslant, and the size of that."""
    a, b, c, d, _, _ = paper.matrix
    sheet = PageSize(math.hypot(a, b), math.hypot(c, d))
    back, straight = ~pymupdf.Matrix(paper.matrix) * pymupdf.Matrix(*sheet), []
    for placed in images:
        level = replace(placed, matrix=tuple(pymupdf.Matrix(placed.matrix) * back))
        on_sheet = np.clip(level.bounds, 0, sheet * 2)
        is_unclipped = np.allclose(placed.visible, np.clip(placed.bounds, 0, size * 2), atol=SLACK)
        if not (is_unclipped and np.allclose(level.bounds, on_sheet, atol=SLACK)):
            raise _Unusual
        straight.append(replace(level, visible=Box(*on_sheet)))
    return straight, sheet


def _look_over(layers: list[_Layer], size: PageSize) -> bool:
    """Whether the masks alone are the page. Any layer whose detail matters is decoded in full.

    Ink that is hard to tell from the paper may be hidden print, or a picture whose detail the mask does not hold.
    """
    paper, bilevel, inked = _white(size, (1, 1)), True, False
    for layer in layers:
        beneath, colours = paper[layer.area((1, 1))], layer.fitted(layer.shades, (1, 1), cv2.INTER_LINEAR)
        if not beneath.size:
            return False
        if layer.mask is None:
            beneath[:], bilevel = _grey(colours), bilevel and not inked
            marks = _within_rim(cv2.morphologyEx(beneath, cv2.MORPH_BLACKHAT, STROKE))
            if marks.max() > 1.5 * LEGIBLE or _has_letter(marks > LEGIBLE):
                layer.decode()
                bilevel = False
            continue
        ink, shade, inked = layer.fitted(layer.mask, (1, 1)) > 127, _grey(colours), True
        faint = ink & (cv2.absdiff(beneath, shade) < LEGIBLE)
        if _has_letter(faint) and _has_letter(
            faint & (cv2.morphologyEx(beneath, cv2.MORPH_GRADIENT, SURROUNDINGS) < LEGIBLE)
        ):
            layer.decode()
        red, green, blue = cv2.split(colours if colours.ndim == 3 else cv2.cvtColor(colours, cv2.COLOR_GRAY2RGB))
        vivid = cv2.max(cv2.absdiff(red, green), cv2.absdiff(red, blue)) > VIVID  # perhaps a stamp across print
        bilevel &= not layer.is_soft and not _has_letter(ink & (vivid | (cv2.subtract(beneath, shade) < LEGIBLE)))
    return bilevel and np.ptp(_within_rim(paper)) < 2 * LEGIBLE


def _ink(layers: list[_Layer], size: PageSize, scale: Scale) -> Pixels:
    ink = np.zeros(_in_pixels(Box(0, 0, *size), scale)[:1:-1], np.uint8)
    for layer in layers:
        if layer.mask is not None:
            ink[layer.area(scale)] |= layer.fitted(layer.mask, scale)
    return np.bitwise_and(ink, 1, out=ink).view(bool)


def _painted(layers: list[_Layer], size: PageSize, scale: Scale, colour: bool) -> Pixels:
    page = _white(size, scale, *[3] * colour)
    for layer in layers:
        room, shades = page[layer.area(scale)], layer.shades if colour else _grey(layer.shades)
        shades = cv2.cvtColor(shades, cv2.COLOR_GRAY2RGB) if shades.ndim < page.ndim else shades
        if not room.size:
            continue
        if layer.mask is None:
            room[:] = layer.fitted(shades, scale, cv2.INTER_LINEAR)
        elif not layer.is_soft:
            cv2.copyTo(layer.fitted(shades, scale), layer.fitted(layer.mask, scale), room)
        else:
            alpha = layer.fitted(cv2.merge([layer.mask] * 3) if colour else layer.mask, scale, cv2.INTER_LINEAR)
            ink = cv2.multiply(layer.fitted(shades, scale), alpha, scale=1 / 255)
            room[:] = cv2.add(ink, cv2.multiply(room, ~alpha, scale=1 / 255))
    return page


def _has_letter(ink: Pixels) -> bool:
    return bool(cv2.boxFilter(ink.view(np.uint8), -1, LETTER, normalize=False).max() >= LETTER_INK)


def _within_rim(pixels: Pixels) -> Pixels:
    rows, columns = (int(RIM * side) for side in pixels.shape)
    return pixels[rows : len(pixels) - rows, columns : pixels.shape[1] - columns]


def _white(size: PageSize, scale: Scale, *channels: int) -> Pixels:
    _, _, width, height = _in_pixels(Box(0, 0, *size), scale)
    return np.full((height, width, *channels), 255, np.uint8)


def _in_pixels(box: Box, scale: Scale) -> list[int]:
    return [round(side * factor) for side, factor in zip(box, scale * 2, strict=True)]


def _grey(pixels: Pixels) -> Pixels:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels
