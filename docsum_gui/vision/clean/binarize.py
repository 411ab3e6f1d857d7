"""Binarization: a scan's grey values become ink on clean paper, in square pixels.

The greys along a stroke's edge are kept, for resampling. Ink is whatever exceeds `INK_LEVEL`.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from docsum_gui.pages.raster import Bitmap, Pixels, Raster, grey_of
from docsum_gui.vision.clean.normalize import normalized
from docsum_gui.vision.clean.shade import Shade, halved, memory_of
from docsum_gui.vision.components import find_components
from docsum_gui.vision.ink_loops import letter_size

MAX_SIDE = 32_000  # pixels; OpenCV samples no larger image
LARGE_PAGE = 20e6  # pixels; above A3 at 300 dpi it pays to ask whether half the resolution will do
SMALL_PAGE = 1400  # pixels along it; its letters run together unless they are enlarged while still grey
AMPLE_LETTER = 26  # pixels; letters this tall lose nothing by halving
PROBE = 2000  # pixels; the side of the central square that is asked
GLANCE = 60  # samples along each side, which tell a page's mean grey
PLAINLY_LIGHT = 190  # the mean grey above which a page cannot be a negative
MIN_STRETCH = 0.02  # share by which a pixel's sides must differ for squaring it to be worth a resampling


@dataclass(frozen=True)
class Binarized:
    """A page's ink, and whether the scan showed it white on black."""

    shade: Shade
    grey: Pixels | Bitmap  # the same before the light was evened out, which turns a wide dark fill into paper
    negative: bool


def binarize(raster: Raster) -> Binarized:
    """Separate the ink from the paper, at a resolution that suits the later steps. Packed bits stay so if they can."""
    image, negative = raster.image, _is_negative(raster.image)
    if negative:
        image = image.inverted() if isinstance(image, Bitmap) else cv2.bitwise_not(image)
    image = _squared(image, raster)
    while max(image.shape) > MAX_SIDE or (image.size > LARGE_PAGE and _has_ample_letters(image)):
        image = cv2.bitwise_not(halved(image)) if isinstance(image, Bitmap) else halved(image)
    if isinstance(image, Bitmap):
        return Binarized(Bitmap(image.rows.copy(), image.width), image, negative)
    if max(image.shape) < SMALL_PAGE and not raster.bilevel:
        factor = min(1 + 3 * SMALL_PAGE // (2 * max(image.shape)), 4)
        image = cv2.resize(image, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC)
    return Binarized(cv2.bitwise_not(image) if raster.bilevel else normalized(image), image, negative)


def _is_negative(image: Pixels | Bitmap) -> bool:
    """Whether dark is the greater part of the tiles that hold print. Borders and solid pictures have no vote."""
    if grey_sample(image, GLANCE, GLANCE).mean() > PLAINLY_LIGHT:
        return False
    tiles, side = 24, 10
    sample = grey_sample(image, tiles * side, tiles * side)
    low, high = np.percentile(sample, (0.5, 99.5))
    dark = (sample < (low + high) / 2).reshape(tiles, side, tiles, side).mean(axis=(1, 3))
    printed = dark[(dark > 0.03) & (dark < 0.97)]
    return bool(dark.mean() > 0.5 and len(printed) and np.mean(printed > 0.55) > 0.7)


def grey_sample(image: Pixels | Bitmap, height: int, width: int) -> Pixels:
    """A grid of so many pixels of a scan, in which 0 is black."""
    rows, is_packed = memory_of(image)
    sample: Pixels = cv2.resize(rows, (width, height), interpolation=cv2.INTER_NEAREST)
    return (sample >> 7) - 1 if is_packed else sample  # the first pixel of each byte stands for it


def _squared(image: Pixels | Bitmap, raster: Raster) -> Pixels | Bitmap:
    """Stretch the coarser direction, as a fax needs."""
    height, width = image.shape
    stretch = (width / raster.size.width) / (height / raster.size.height)
    if abs(stretch - 1) < MIN_STRETCH:
        return image
    shape = (width, round(height * stretch)) if stretch > 1 else (round(width / stretch), height)
    return cv2.resize(grey_of(image), shape, interpolation=cv2.INTER_LINEAR)


def _has_ample_letters(image: Pixels | Bitmap) -> bool:
    top, left = (max(side - PROBE, 0) // 2 for side in image.shape)
    probe: Shade
    if isinstance(image, Bitmap):
        probe = Bitmap.of_ink(~grey_of(image, slice(top, top + PROBE), slice(left, left + PROBE)))
    else:
        probe = normalized(image[top : top + PROBE, left : left + PROBE])
    return letter_size(find_components(probe).boxes, upright=False) >= AMPLE_LETTER
