"""A page's ink, as bytes or as packed bits, and the few coarse looks that are taken at either."""

from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.raster import Bitmap, Pixels
from docsum_gui.vision.clean.pixel_loops import halve_bits, transpose_bits

Shade = Pixels | Bitmap  # as bytes, 0 is paper and 255 full ink

INK_LEVEL = 110  # of 255; a little under half, so that hairlines hold together


def as_bytes(shade: Shade) -> Pixels:
    """The shade itself, unless it is packed."""
    return shade.unpacked(black=255) if isinstance(shade, Bitmap) else shade


@contextmanager
def editing(shade: Shade, box: Floats) -> Iterator[tuple[Pixels, Ints]]:
    """The bytes of as much of a box as lies in the shade, to be changed in place, and their corner."""
    x0, y0, x1, y1 = np.clip(box, 0, shade.shape[::-1] * 2).astype(int).tolist()
    if isinstance(shade, Bitmap):
        rows = shade.rows[y0:y1, x0 // 8 : -(-x1 // 8)]
        pixels = as_bytes(Bitmap(rows, 8 * rows.shape[1]))
        yield pixels[:, x0 % 8 :][:, : x1 - x0], np.array([x0, y0])
        rows[:] = np.packbits(pixels, axis=1)
    else:
        yield shade[y0:y1, x0:x1], np.array([x0, y0])


def memory_of(shade: Shade) -> tuple[Pixels, bool]:
    """For a compiled loop: the rows of bytes, and whether they are packed."""
    is_packed = isinstance(shade, Bitmap)
    return np.ascontiguousarray(shade.rows if isinstance(shade, Bitmap) else shade), is_packed


def halved(shade: Shade) -> Pixels:
    """The mean of each square of four pixels."""
    height, width = (max(side // 2, 1) for side in shade.shape)
    if isinstance(shade, Bitmap) and min(shade.shape) > 1:
        return halve_bits(memory_of(shade)[0], width)
    return cv2.resize(as_bytes(shade)[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def transposed(shade: Shade) -> Shade:
    if isinstance(shade, Bitmap):
        return Bitmap(transpose_bits(memory_of(shade)[0], shade.width), len(shade.rows))
    return cv2.transpose(shade)


def enclosed(mask: Bools) -> Bools:
    """A mask without the parts that reach its edge."""
    framed = cv2.copyMakeBorder(mask.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=1)
    return cv2.floodFill(framed, None, (0, 0), 0)[1][1:-1, 1:-1] > 0
