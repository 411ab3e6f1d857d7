"""Lists the images, paths and text of a PDF page, without decoding or drawing any of it."""

import math
from dataclasses import dataclass
from typing import Any

import pymupdf
from pymupdf import mupdf

COVERING = 0.9  # of the page; an opaque image this large hides what was painted before it
STAMP_MARGIN = 0.08  # of the page; download notices and Bates numbers lie within it
STAMP_SLOPE = 0.3  # about 17 degrees: more than any skew, and less than a diagonal watermark
LIGHT = 0.95  # of white; a lighter fill under a scan is only paper


@dataclass(frozen=True)
class PlacedImage:
    """An image on a page."""

    image: mupdf.FzImage
    matrix: pymupdf.Matrix  # from the unit square to the page
    visible: pymupdf.Rect  # within the page and the clip
    direct: bool  # its samples are shown as they are: no mask, no transparency, and a stencil is painted dark

    @property
    def pixels(self) -> tuple[int, int]:
        """The width and height of the image, or of its mask where that is finer."""
        image = self.image.m_internal
        return max(((part.w, part.h) for part in (image, image.mask) if part), key=lambda size: size[0] * size[1])

    @property
    def density(self) -> float:
        """Pixels a point, in the finer direction."""
        (a, b, c, d, _, _), (width, height) = self.matrix, self.pixels
        return max(width / max(math.hypot(a, b), 1e-3), height / max(math.hypot(c, d), 1e-3))


class PageContents(mupdf.FzDevice2):
    """A MuPDF device that records what a page paints. The names and arguments of its methods are MuPDF's."""

    def __init__(self, page: pymupdf.Page) -> None:
        super().__init__()
        self.images: list[PlacedImage] = []
        self.drawn = 0  # visible paths and runs of text
        self.has_text = False  # visible, and more than a stamp on a scan
        self._page = page.rect
        self._clips: list[pymupdf.Rect | None] = [self._page]  # None for any effect but a rectangle
        for name in vars(PageContents):
            if enable := getattr(self, f"use_virtual_{name}", None):
                enable()
        cookie = mupdf.FzCookie()
        mupdf.fz_run_page_contents(page.this, self, mupdf.FzMatrix(), cookie)
        mupdf.fz_close_device(self)
        self.errors: int = cookie.errors()

    def fill_image(self, _: Any, image: Any, ctm: Any, alpha: float, *rest: Any) -> None:
        placed = self._place(image, ctm, alpha == 1 and not image.use_colorkey)
        if placed.direct and abs(placed.visible) > COVERING * abs(self._page):
            self.images, self.drawn, self.has_text = [], 0, False
        self.images.append(placed)

    def fill_image_mask(self, _: Any, image: Any, ctm: Any, space: Any, colour: Any, alpha: float, *rest: Any) -> None:
        self.images.append(self._place(image, ctm, alpha == 1 and _lightness(space, colour) < 0.5))

    def clip_image_mask(self, _: Any, image: Any, ctm: Any, *rest: Any) -> None:
        self.images.append(self._place(image, ctm, False))
        self._clips.append(None)

    def fill_path(self, _: Any, path: Any, even_odd: int, ctm: Any, space: Any, colour: Any, *rest: Any) -> None:
        self.drawn += bool(self.drawn or self.images or _lightness(space, colour) < LIGHT)

    def fill_text(self, _: Any, text: Any, ctm: Any, space: Any, colour: Any, alpha: float, *rest: Any) -> None:
        if self.has_text or not self.images or (alpha == 1 and not self._is_stamp(text, ctm)):
            self.drawn, self.has_text = self.drawn + 1, True

    def stroke_path(self, *_: Any) -> None:
        self.drawn += 1

    stroke_text = fill_shade = stroke_path

    def clip_path(self, _: Any, path: Any, even_odd: int, ctm: Any, *rest: Any) -> None:
        outer, bounds = self._clips[-1], mupdf.fz_rect()
        is_rect = outer is not None and mupdf.ll_fz_path_is_rect_with_bounds(path, ctm, bounds)
        self._clips.append(_rect(bounds) & outer if is_rect else None)

    def clip_text(self, *_: Any) -> None:
        self._clips.append(None)

    clip_stroke_path = clip_stroke_text = begin_mask = clip_text

    def begin_group(
        self, _: Any, area: Any, space: Any, isolated: int, knockout: int, blend: int, alpha: float
    ) -> None:
        self._clips.append(self._clips[-1] if blend == mupdf.FZ_BLEND_NORMAL and alpha == 1 else None)

    def begin_tile(self, *_: Any) -> int:
        self.drawn += 1
        return 0  # not cached

    def pop_clip(self, *_: Any) -> None:
        self._clips = self._clips[:-1] or self._clips

    end_group = pop_clip

    def _place(self, image: Any, ctm: Any, direct: bool) -> PlacedImage:
        matrix, clip = pymupdf.Matrix(ctm.a, ctm.b, ctm.c, ctm.d, ctm.e, ctm.f), self._clips[-1]
        visible = pymupdf.Rect(0, 0, 1, 1) * matrix & (self._page if clip is None else clip)
        return PlacedImage(mupdf.FzImage(mupdf.ll_fz_keep_image(image)), matrix, visible, direct and clip is not None)

    def _is_stamp(self, text: Any, ctm: Any) -> bool:
        """Whether text is aslant or in the margin, as watermarks and download notices are."""
        turn = mupdf.ll_fz_concat(text.head.trm, ctm)
        aslant = min(abs(turn.a), abs(turn.b)) > STAMP_SLOPE * max(abs(turn.a), abs(turn.b))
        x, y = STAMP_MARGIN * self._page.width, STAMP_MARGIN * self._page.height
        inner = pymupdf.Rect(x, y, self._page.width - x, self._page.height - y)
        return aslant or not inner.intersects(_rect(mupdf.ll_fz_bound_text(text, None, ctm)))


def _rect(rect: Any) -> pymupdf.Rect:
    return pymupdf.Rect(rect.x0, rect.y0, rect.x1, rect.y1)


def _lightness(space: Any, colour: Any) -> float:
    """From 0 for black to 1 for white, roughly."""
    values = [mupdf.floats_getitem(colour, index) for index in range(mupdf.ll_fz_colorspace_n(space))]
    return 1 - max(values) if mupdf.ll_fz_colorspace_is_subtractive(space) else min(values, default=0)
