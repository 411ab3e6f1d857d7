"""What our MuPDF devices share. The names and arguments of a device's methods are MuPDF's."""

from typing import Any

import pymupdf
from pymupdf import mupdf

from docsum_gui.core.layout import Box


class ClippingDevice(mupdf.FzDevice2):
    """Follows a page's clips. MuPDF calls every method of its own that a subclass defines."""

    def __init__(self, page: pymupdf.Page) -> None:
        super().__init__()
        self._page = Box(*page.rect)
        self._clips: list[Box | None] = [self._page]  # None for any effect but a rectangle
        for name in (*vars(ClippingDevice), *vars(type(self))):
            if enable := getattr(self, f"use_virtual_{name}", None):
                enable()

    def clip_path(self, _: Any, path: Any, even_odd: int, ctm: Any, *rest: Any) -> None:
        outer, bounds = self._clips[-1], mupdf.fz_rect()
        is_rect = outer and mupdf.ll_fz_path_is_rect_with_bounds(path, ctm, bounds)
        self._clips.append(shared(box_of(bounds), outer) if outer and is_rect else None)

    def clip_text(self, *_: Any) -> None:
        self._clips.append(None)

    clip_stroke_path = clip_stroke_text = clip_image_mask = begin_mask = clip_text

    def begin_group(
        self, _: Any, area: Any, space: Any, isolated: int, knockout: int, blend: int, alpha: float
    ) -> None:
        self._clips.append(self._clips[-1] if blend == mupdf.FZ_BLEND_NORMAL and alpha == 1 else None)

    def pop_clip(self, *_: Any) -> None:
        self._clips = self._clips[:-1] or self._clips

    def end_group(self, *_: Any) -> None:
        self.pop_clip()


def lightness(space: Any, colour: Any) -> float:
    """The lightness of a device's colour, roughly: from 0 for black or any full colour to 1 for white."""
    values = [mupdf.floats_getitem(colour, index) for index in range(mupdf.ll_fz_colorspace_n(space))]
    return 1 - max(values) if mupdf.ll_fz_colorspace_is_subtractive(space) else min(values, default=0)


def box_of(rect: Any) -> Box:
    return Box(rect.x0, rect.y0, rect.x1, rect.y1)


def shared(one: Box, other: Box) -> Box:
    return Box(max(one.x0, other.x0), max(one.y0, other.y0), min(one.x1, other.x1), min(one.y1, other.y1))
