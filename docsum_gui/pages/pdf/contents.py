"""Lists the images, paths and text of a PDF page, without decoding or drawing any of it."""

import math
from dataclasses import dataclass, replace
from typing import Any

import pymupdf
from pymupdf import mupdf

from docsum_gui.core.layout import Box
from docsum_gui.pages.pdf.device import ClippingDevice, box_of, lightness, shared

SCAN_SHARE = 0.5  # of the page; images that fill less are figures
COVERING = 0.9  # of the page; an opaque image this large hides what was painted before it
STAMP_MARGIN = 0.08  # of the page; download notices and Bates numbers lie within it
STAMP_SLOPE = 0.3  # about 17 degrees: more than any skew, and less than a diagonal watermark
OPAQUE = 0.8  # alpha; print can be read through anything fainter
SPECK, MAX_SPECKS = 3.5, 4  # points, and how many; OCR programs leave such dots on a scan, and they hide no letter
DARK_STENCIL = 128  # in every channel; it is then as good as black
LIGHT = 0.95  # of white; a lighter fill under a scan is only paper


@dataclass(frozen=True)
class PaintedImage:
    """An image on a page."""

    image: mupdf.FzImage
    pixels: tuple[int, int]  # the width and height of the image, or of its mask where that is finer
    matrix: tuple[float, ...]  # six numbers, from the unit square to the page
    visible: Box  # within the page and the clip
    plain: bool  # opaque, and clipped by nothing but a rectangle and its own mask
    stencil: bool
    colour: tuple[int, ...] = (0, 0, 0)  # a stencil's red, green and blue
    mask: mupdf.FzImage | None = None

    @property
    def direct(self) -> bool:
        """Whether its samples are shown as they are: it has no mask, and a stencil is painted dark."""
        return self.plain and not self.mask and max(self.colour) < DARK_STENCIL

    @property
    def bounds(self) -> Box:
        return _bounds(self.matrix)

    @property
    def area(self) -> float:
        return _area(self.visible)

    @property
    def density(self) -> float:
        """Pixels a point, in the finer direction."""
        (a, b, c, d, _, _), (width, height) = self.matrix, self.pixels
        return max(width / max(math.hypot(a, b), 1e-3), height / max(math.hypot(c, d), 1e-3))


class PageContents(ClippingDevice):
    """A MuPDF device that records what a page paints."""

    def __init__(self, page: pymupdf.Page) -> None:
        super().__init__(page)
        self.images: list[PaintedImage] = []
        self.drawn = 0  # visible paths and runs of text
        self.has_text = False  # visible, and more than a stamp on a scan
        self.stamps: list[Box] = []  # opaque text on a scan, aslant or in its margin
        self.scan_images = 0  # how many images are painted up to the scan's last: it may come in strips or layers
        self.overlaid = False  # a path or another image is painted over the scan
        self.paints_over_text = False  # something broad is painted where visible text is, and may hide it
        self._texts: list[Box] = []
        self._painted_images, self._scan_area, self._specks = 0, 0.0, 0
        self._mask: PaintedImage | None = None  # which clips what is painted next
        cookie = mupdf.FzCookie()
        mupdf.fz_run_page_contents(page.this, self, mupdf.FzMatrix(), cookie)
        mupdf.fz_close_device(self)
        self.errors: int = cookie.errors()

    @property
    def scanned(self) -> bool:
        return self._scan_area >= SCAN_SHARE * _area(self._page)

    def fill_image(self, _: Any, image: Any, ctm: Any, alpha: float, *rest: Any) -> None:
        placed = self._place(image, ctm, alpha == 1 and not image.use_colorkey)
        if image.mask and self._mask and self._mask.matrix == placed.matrix:  # MuPDF has just clipped to it
            self.images.pop()
            plain = self._mask.plain and alpha == 1 and not image.use_colorkey
            placed = replace(placed, visible=self._mask.visible, plain=plain, mask=self._mask.image)
        self._mask = None
        if placed.direct and placed.area > COVERING * _area(self._page):
            self.images, self.drawn, self.has_text, self.stamps, self.overlaid = [], 0, False, [], False
        self._add(placed, is_layer=bool(image.mask) and image.mask.bpc == 1)

    def fill_image_mask(self, _: Any, image: Any, ctm: Any, space: Any, colour: Any, alpha: float, *rest: Any) -> None:
        self._add(replace(self._place(image, ctm, alpha == 1), colour=_rgb(space, colour)), is_layer=True)

    def clip_image_mask(self, _: Any, image: Any, ctm: Any, *rest: Any) -> None:
        self._mask = self._place(image, ctm, True)
        self.images.append(replace(self._mask, plain=False))
        self._clips.append(None)

    def fill_path(self, _: Any, path: Any, even_odd: int, ctm: Any, space: Any, colour: Any, *rest: Any) -> None:
        x0, y0, x1, y1 = box = box_of(mupdf.ll_fz_bound_path(path, None, ctm))
        self._paint(box)
        if self.scanned and max(x1 - x0, y1 - y0) < SPECK and self._specks < MAX_SPECKS:
            self._specks += 1
        elif self.drawn or self.images or lightness(space, colour) < LIGHT:
            self._draw()

    def fill_text(self, _: Any, text: Any, ctm: Any, space: Any, colour: Any, alpha: float, *rest: Any) -> None:
        if self.has_text or not self.images or (alpha > OPAQUE and not self._is_stamp(text, ctm)):
            self.drawn, self.has_text = self.drawn + 1, True
            self._texts.append(box_of(mupdf.ll_fz_bound_text(text, None, ctm)))
        elif alpha > OPAQUE:
            self.stamps.append(box_of(mupdf.ll_fz_bound_text(text, None, ctm)))

    def stroke_path(self, _: Any, path: Any, stroke: Any, ctm: Any, *rest: Any) -> None:
        if self._texts and stroke.linewidth * mupdf.ll_fz_matrix_expansion(ctm) > SPECK:
            self._paint(box_of(mupdf.ll_fz_bound_path(path, stroke, ctm)))
        self._draw()

    def fill_shade(self, *_: Any) -> None:
        self._paint(self._clips[-1] or self._page)
        self._draw()

    def stroke_text(self, *_: Any) -> None:
        self._draw()

    def begin_tile(self, *_: Any) -> int:
        self.fill_shade()
        return 0  # not cached

    def pop_clip(self, *_: Any) -> None:
        super().pop_clip()
        self._mask = None

    def _draw(self) -> None:
        self.drawn += 1
        self.overlaid = self.overlaid or self.scanned

    def _paint(self, box: Box) -> None:
        if not self.paints_over_text and min(box.x1 - box.x0, box.y1 - box.y0) > SPECK:
            self.paints_over_text = any(_area(shared(box, text)) > SPECK**2 for text in self._texts)

    def _place(self, image: Any, ctm: Any, opaque: bool) -> PaintedImage:
        clip, matrix = self._clips[-1], (ctm.a, ctm.b, ctm.c, ctm.d, ctm.e, ctm.f)
        visible = shared(_bounds(matrix), clip or self._page)
        pixels = max(((part.w, part.h) for part in (image, image.mask) if part), key=math.prod)
        kept = mupdf.FzImage(mupdf.ll_fz_keep_image(image))
        return PaintedImage(kept, pixels, matrix, visible, opaque and clip is not None, bool(image.imagemask))

    def _add(self, placed: PaintedImage, is_layer: bool) -> None:
        """Note an image as a strip or layer of the scan, or else as a patch on it."""
        self._painted_images += 1
        self._paint(placed.visible)
        if self.scanned and not self.overlaid and not is_layer and placed.area < SCAN_SHARE * _area(self._page):
            self.overlaid = any(_area(shared(placed.visible, old.visible)) > placed.area / 2 for old in self.images)
        if not self.overlaid:
            self.scan_images, self._scan_area = self._painted_images, self._scan_area + placed.area
        self.images.append(placed)

    def _is_stamp(self, text: Any, ctm: Any) -> bool:
        """Whether text is aslant or in the margin, as watermarks and download notices are."""
        turn = mupdf.ll_fz_concat(text.head.trm, ctm)
        aslant = min(abs(turn.a), abs(turn.b)) > STAMP_SLOPE * max(abs(turn.a), abs(turn.b))
        _, _, width, height = self._page
        inner = Box(
            STAMP_MARGIN * width, STAMP_MARGIN * height, (1 - STAMP_MARGIN) * width, (1 - STAMP_MARGIN) * height
        )
        return aslant or not _area(shared(inner, box_of(mupdf.ll_fz_bound_text(text, None, ctm))))


def _rgb(space: Any, colour: Any) -> tuple[int, ...]:
    values = [mupdf.floats_getitem(colour, index) for index in range(mupdf.ll_fz_colorspace_n(space))]
    rgb = mupdf.ll_fz_convert_color(space, values, mupdf.ll_fz_device_rgb(), None, mupdf.fz_default_color_params)
    return tuple(round(255 * value) for value in rgb[:3])


def _bounds(matrix: tuple[float, ...]) -> Box:
    """Those of the unit square."""
    a, b, c, d, e, f = matrix
    return Box(
        e + min(a, 0) + min(c, 0), f + min(b, 0) + min(d, 0), e + max(a, 0) + max(c, 0), f + max(b, 0) + max(d, 0)
    )


def _area(box: Box) -> float:
    return max(box.x1 - box.x0, 0) * max(box.y1 - box.y0, 0)
