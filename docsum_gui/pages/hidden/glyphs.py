"""Tells which glyphs of a text layer can be seen, by looking for each one's shape in the rendered page.

A glyph is seen if points on its strokes have one shade and points just beside them another. That holds whatever
lies over or under it, and fails for any way of hiding it: a cover, a clip, a layer that is off, or its own colour.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
import pymupdf
from pymupdf import mupdf

from docsum_gui.core.words import Bools, Floats
from docsum_gui.pages.hidden.doubts import TextRun
from docsum_gui.pages.raster import LEGIBLE, Pixels

EM = 40  # pixels, of a glyph's pattern and of the type on the rendered page
POINTS = 24  # on a glyph's strokes, and as many beside them
BESIDE = (1.6, 3.2)  # pixels of the pattern from a stroke: past its blur, and short of the next letter
MAX_ZOOM, MAX_PIXELS = 10, 30e6  # pixels a point, and in all
INK_SEEN, PAPER_SEEN = 0.65, 0.5  # the shares of the points that must show; a strike or a rule spoils fewer
SHIFTS = ((0, 0), (-0.6, 0), (0.6, 0), (0, -0.6), (0, 0.6))  # pixels; MuPDF rounds a glyph's place, and a stem is thin
KEPT_FONTS = 64

_patterns: dict[int, tuple[mupdf.FzFont, dict[int, Floats | None]]] = {}  # by address, which the kept font holds


class Glyphs(NamedTuple):
    letters: list[str]
    places: Floats  # (n, 2) on the page: the middle of each, on its baseline
    points: Floats  # (n, 2 * POINTS, 2) on the page: on its strokes, then beside them

    def take(self, chosen: Bools) -> "Glyphs":
        return Glyphs([self.letters[n] for n in np.flatnonzero(chosen)], self.places[chosen], self.points[chosen])


def glyphs_near(runs: Sequence[TextRun], boxes: Floats) -> Glyphs:
    """The glyphs that leave ink, of those runs that reach any of the boxes, in the order of painting."""
    letters: list[str] = []
    placed = [np.empty((0, 2 * POINTS + 1, 2))]
    for span, matrix in _spans_near(runs, boxes):
        items = map(mupdf.FzTextSpan(span).items, range(span.len))
        known = _patterns_of(span.font)
        origins, patterns = [], []
        for item in items:
            if (glyph := item.gid) >= 0 and glyph not in known:
                known[glyph] = _pattern(span.font, glyph)
            if (pattern := known.get(glyph)) is not None:
                letters.append(chr(item.ucs) if 0 < item.ucs < 0x110000 else "\ufffd")
                origins.append((item.x, item.y))
                patterns.append(pattern)
        if patterns:
            in_text = np.array(patterns) @ _linear(span.trm) + np.array(origins)[:, None]
            placed.append(in_text @ _linear(matrix) + (matrix.e, matrix.f))
    points = np.concatenate(placed)
    return Glyphs(letters, points[:, 0], points[:, 1:])


def are_seen(glyphs: Glyphs, shown: pymupdf.DisplayList, em: float) -> Bools:
    """Whether each glyph shows in the drawing. `em` is the size in points of the smaller ones."""
    corners = np.array([glyphs.points.min(axis=(0, 1)) - 1, glyphs.points.max(axis=(0, 1)) + 1])
    area = pymupdf.Rect(*corners.ravel()) & shown.rect
    if area.is_empty:
        return np.zeros(len(glyphs.letters), bool)
    zoom = min(EM / em, MAX_ZOOM, math.sqrt(MAX_PIXELS / abs(area)))
    pixmap = shown.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY, alpha=False, clip=area)
    grey = np.frombuffer(pixmap.samples_mv, np.uint8).reshape(pixmap.h, pixmap.w)
    points, seen = glyphs.points * zoom - (pixmap.x, pixmap.y), np.zeros(len(glyphs.letters), bool)
    for shift in SHIFTS:
        seen[~seen] = _show(points[~seen] + shift, grey)
    return seen


def _show(points: Floats, grey: Pixels) -> Bools:
    """Whether the points on each glyph's strokes have one shade, and those beside them another."""
    (x, y), (height, width) = np.moveaxis(np.floor(points), 2, 0), grey.shape
    shades = grey[y.clip(0, height - 1).astype(int), x.clip(0, width - 1).astype(int)].astype(np.float32)
    ink, paper = shades[:, :POINTS], shades[:, POINTS:]
    ink_shade, paper_shade = np.median(ink, axis=1, keepdims=True), np.median(paper, axis=1, keepdims=True)
    middle, darker = (ink_shade + paper_shade) / 2, ink_shade < paper_shade
    on_page = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    return (
        (np.abs(ink_shade - paper_shade)[:, 0] >= LEGIBLE)
        & ((((ink < middle) == darker) & on_page[:, :POINTS]).mean(axis=1) >= INK_SEEN)
        & (((paper < middle) != darker).mean(axis=1) >= PAPER_SEEN)
    )


def _spans_near(runs: Sequence[TextRun], boxes: Floats) -> Iterator[tuple[Any, mupdf.FzMatrix]]:
    for text, matrix in runs:
        bounds = mupdf.ll_fz_bound_text(text.m_internal, None, matrix.internal())
        if ((boxes[:, :2] < (bounds.x1, bounds.y1)) & (boxes[:, 2:] > (bounds.x0, bounds.y0))).all(axis=1).any():
            span = text.m_internal.head
            while span:
                yield span, matrix
                span = span.next


def _patterns_of(font: Any) -> dict[int, Floats | None]:
    if (address := int(font.this)) not in _patterns:
        if len(_patterns) >= KEPT_FONTS:
            _patterns.clear()
        _patterns[address] = mupdf.FzFont(mupdf.ll_fz_keep_font(font)), {}
    return _patterns[address][1]


def _pattern(font: Any, glyph: int) -> Floats | None:
    """In the glyph's own space: its middle, the points on its strokes, and those beside them. None for a space."""
    bounds = mupdf.ll_fz_bound_glyph(font, glyph, mupdf.fz_identity)
    if not 0 < (side := max(bounds.x1 - bounds.x0, bounds.y1 - bounds.y0)) < 1e4:
        return None
    scale, margin = EM / (side if side > 4 else 1), 5  # a Type 3 font may have units of its own
    left, top = math.floor(bounds.x0 * scale) - margin, math.floor(bounds.y0 * scale) - margin
    right, bottom = math.ceil(bounds.x1 * scale) + margin, math.ceil(bounds.y1 * scale) + margin
    pixmap = pymupdf.Pixmap(pymupdf.csGRAY, (left, top, right, bottom), False)
    pixmap.clear_with(255)
    text, device = mupdf.FzText(), mupdf.fz_new_draw_device(mupdf.FzMatrix(), pixmap.this)
    mupdf.ll_fz_show_glyph(text.m_internal, font, mupdf.ll_fz_scale(scale, scale), glyph, 0, 0, 0, 0, 0)
    mupdf.fz_fill_text(device, text, mupdf.FzMatrix(), mupdf.fz_device_gray(), (0.0,), 1, mupdf.FzColorParams())
    mupdf.fz_close_device(device)
    grey = np.frombuffer(pixmap.samples_mv, np.uint8).reshape(pixmap.h, pixmap.w)
    ink = (grey < (255 + int(grey.min())) / 2).view(np.uint8)
    depth, distance = (cv2.distanceTransform(mask, cv2.DIST_L2, 3) for mask in (ink, 1 - ink))
    strokes = np.argwhere(ink & (depth >= min(0.9 * depth.max(), 1.9)))  # a hairline may miss every pixel
    beside = np.argwhere((distance > BESIDE[0]) & (distance < BESIDE[1]))
    if not len(strokes) or not len(beside):
        return None
    spread = [found[np.linspace(0, len(found) - 1, POINTS).astype(int), ::-1] for found in (strokes, beside)]
    points = (np.concatenate(spread) + np.array([left, top]) + 0.5) / scale
    return np.vstack([(points[POINTS:, 0].mean(), 0), points])


def _linear(matrix: Any) -> Floats:
    return np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]])
