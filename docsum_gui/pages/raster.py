"""A page as grey pixels."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.core.layout import Box, PageSize

Pixels = NDArray[Any]  # bytes; OpenCV's annotations promise no dtype

MAX_RASTER = 100_000_000  # pixels; a larger scan is reduced, which leaves a broadsheet 300 dpi
LEGIBLE = 40  # grey levels between ink and paper; print with less contrast is hidden
VIVID = 45  # levels between the lightest and darkest channels; browned ink and colour fringes have fewer
MARGIN = 0.08  # of a page; stamps, download notices and the shadows of its edges lie within it
DARKEST_PAPER, DUST = 100, 0.001  # grey, and the share of a blank page that may be specks
WHOLE = slice(None)
LOST_PAGE = PageSize(612, 792)  # stands in for a page whose size cannot be read


class DamagedPage(UnreadableFile):
    """One page cannot be decoded, though others may be."""


@dataclass(frozen=True)
class Bitmap:
    """A bilevel image as packed bits, which stay in the processor's cache.

    Black is 1. A row's first pixel is its highest bit, and the bits past its end are 0.
    """

    rows: Pixels  # (height, ceil(width / 8))
    width: int

    @classmethod
    def of_ink(cls, ink: Pixels) -> Self:
        """Black wherever the array is not 0."""
        return cls(np.packbits(ink, axis=1), ink.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), self.width

    @property
    def size(self) -> int:
        return len(self.rows) * self.width

    @property
    def nbytes(self) -> int:
        return self.rows.nbytes

    def inverted(self) -> Self:
        return type(self)(self.rows ^ np.packbits(np.ones(self.width, bool)), self.width)

    def unpacked(self, black: int) -> Pixels:
        """A byte to a pixel: `black`, which is 0 or 255, and its opposite."""
        bits = np.unpackbits(self.rows, axis=1, count=self.width)
        return np.negative(bits, out=bits) if black else np.subtract(bits, 1, out=bits)


@dataclass(frozen=True)
class Raster:
    """Exactly the page that a viewer shows, in grey, at the scan's own resolution. Pixels need not be square."""

    page: int
    size: PageSize
    image: Pixels | Bitmap  # as it was decoded
    bilevel: bool  # known to hold only 0 and 255
    damaged: bool = False  # part of it could not be decoded
    hidden: tuple[Box, ...] = ()  # print that the file still holds under something opaque, in points
    coloured: bool = False  # it was made grey from a scan in colour
    colours: Callable[[float], Pixels] | None = None  # paints that at some pixels a point, faster than it renders
    overprinted: bool = False  # it is type, and something is painted where some of that is

    @cached_property
    def pixels(self) -> Pixels:
        """0 is black, 255 white."""
        return grey_of(self.image)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.image.shape

    def crop(self, rows: slice, columns: slice) -> Pixels:
        """Those of `pixels`, without unpacking the rest."""
        return grey_of(self.image, rows, columns)

    def area(self, box: Box) -> tuple[slice, slice]:
        """The rows and columns of a box of the page."""
        down, across = self.shape[0] / self.size.height, self.shape[1] / self.size.width
        y0, y1, x0, x1 = (
            max(round(side), 0) for side in (box.y0 * down, box.y1 * down, box.x0 * across, box.x1 * across)
        )
        return slice(y0, y1), slice(x0, x1)


def grey_of(image: Pixels | Bitmap, rows: slice = WHOLE, columns: slice = WHOLE) -> Pixels:
    """An image's pixels, or some of them, in which 0 is black."""
    if not isinstance(image, Bitmap):
        return image[rows, columns]
    left, right, _ = columns.indices(image.width)
    first = left // 8  # only the bytes that hold those columns are unpacked
    part = Bitmap(image.rows[rows, first : right // 8 + 1], max(left, right) - 8 * first)
    return part.unpacked(black=0)[:, left % 8 :]


def reduction(width: float, height: float) -> int:
    """The whole factor that brings an image within MAX_RASTER."""
    return max(math.ceil(math.sqrt(width * height / MAX_RASTER)), 1)


def is_blank(grey: Pixels) -> bool:
    """Whether nothing but paper shows inside a page's margins, as on the back of a scanned sheet."""
    top, left = (int(MARGIN * side) for side in grey.shape)
    inner = grey[top : len(grey) - top, left : grey.shape[1] - left]
    paper = np.median(inner)
    return bool(paper > DARKEST_PAPER and (np.abs(inner - paper) > LEGIBLE).mean() < DUST)
