"""Pieces of pages, and the tasks that the render process runs to draw them. It must not need Qt."""

import math
from typing import NamedTuple

import numpy as np

from docsum_gui.core.layout import Box, PageSize
from docsum_gui.pages.files import keep_open
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.source import FileVersion, Source

SIDE = 1536  # pixels; a page at reading size is one tile, since every tile decodes the scan again
DARK_PAPER, DARK_INK = 32, 226  # grey levels; full contrast glares
INSET = 0.25  # pixels; keeps a renderer that rounds outwards from adding a row


class OpenSource(NamedTuple):
    """A source as it was when it was put on view. It stays open, so its pages outlast a file that is deleted."""

    source: Source
    version: FileVersion


class Tile(NamedTuple):
    page: int
    turns: int  # quarters, clockwise
    scale: float  # screen pixels a point
    box: Box  # on the page, before it is turned
    dark: bool = False  # light ink on dark paper


def tiles_over(page: int, size: PageSize, turns: int, scale: float, part: Box, dark: bool) -> list[Tile]:
    """The tiles that cover this part of a page."""
    step = SIDE / scale

    def cuts(start: float, stop: float, limit: float) -> list[tuple[float, float]]:
        steps = range(int(max(start, 0) / step), math.ceil(min(stop, limit - 1 / scale) / step))
        return [(index * step, min((index + 1) * step, limit)) for index in steps]

    return [
        Tile(page, turns, scale, Box(x0, y0, x1, y1), dark)
        for y0, y1 in cuts(part.y0, part.y1, size.height)
        for x0, x1 in cuts(part.x0, part.x1, size.width)
    ]


def warm_up() -> None:
    """Load the decoders before the first document needs them."""
    import docsum_gui.pages.pdf.document  # noqa: F401


def measure(source: Source) -> tuple[OpenSource, tuple[PageSize, ...]]:
    opened = OpenSource(source, source.version())
    return opened, keep_open(*opened).sizes


def draw_tile(opened: OpenSource, tile: Tile) -> Pixels:
    inset = INSET / tile.scale
    x0, y0, x1, y1 = tile.box
    pixels = keep_open(*opened).render(tile.page, tile.scale, Box(x0 + inset, y0 + inset, x1 - inset, y1 - inset))
    return np.ascontiguousarray(np.rot90(darken(pixels) if tile.dark else pixels, -tile.turns))


def darken(pixels: Pixels) -> Pixels:
    """Invert the lightness and keep the hue, so that a red stamp stays red."""
    red, green, blue = pixels.transpose(2, 0, 1)
    lightest, darkest = np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
    inverted = pixels - darkest[..., None] + (255 - lightest)[..., None]
    return np.linspace(DARK_PAPER, DARK_INK, 256).astype(np.uint8)[inverted]
