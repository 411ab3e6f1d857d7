"""A page's ink, as bytes or as packed bits, and the few coarse looks that are taken at either."""

from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from docsum_gui import native
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.bitmap import Bitmap
from docsum_gui.pages.raster import Pixels

Shade = Pixels | Bitmap  # as bytes, 0 is paper and 255 full ink

INK_LEVEL = 110  # of 255; a little under half, so that hairlines hold together
LONE_LEAD = 200  # of 255, by which a lone pixel is darker than the four beside it


def as_bytes(shade: Shade) -> Pixels:
    """The shade itself, unless it is packed."""
    return shade.unpacked(black=255) if isinstance(shade, Bitmap) else shade


@contextmanager
def editing(shade: Shade, box: Floats) -> Iterator[tuple[Pixels, Ints]]:
    """The bytes of as much of a box as lies in the shade, to be changed in place, and their corner."""
    x0, y0, x1, y1 = np.clip(box, 0, shade.shape[::-1] * 2).astype(int).tolist()
    if isinstance(shade, Bitmap):
        pixels = as_bytes(shade.crop(x0, y0, x1, y1))
        yield pixels, np.array([x0, y0])
        shade.paste(Bitmap.of_pixels(pixels), x0, y0, (x0, y0, x1, y1), opaque=True)
    else:
        yield shade[y0:y1, x0:x1], np.array([x0, y0])


def memory_of(shade: Shade) -> tuple[Pixels, int, bool]:
    """For a kernel: the array, its bytes to a row, and whether they are packed."""
    if isinstance(shade, Bitmap):
        return shade.words, 8 * shade.words.shape[1], True
    if shade.dtype != np.uint8 or shade.ndim != 2:
        raise ValueError("a shade is a grid of bytes")
    return np.ascontiguousarray(shade), shade.shape[1], False


def halved(shade: Shade) -> Pixels:
    """The mean of each square of four pixels."""
    height, width = (max(side // 2, 1) for side in shade.shape)
    if not (native.compiled and isinstance(shade, Bitmap) and min(shade.shape) > 1):
        return cv2.resize(as_bytes(shade)[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
    pixels = np.empty((height, width), np.uint8)
    native.call("halve_bits", *memory_of(shade)[:2], height, width, pixels)
    return pixels


def subsampled(shade: Shade, height: int, width: int) -> Pixels:
    """A grid of so many pixels, taken at even steps."""
    rows, columns = np.arange(height) * shade.shape[0] // height, np.arange(width) * shade.shape[1] // width
    if not native.compiled:
        return as_bytes(shade)[np.ix_(rows, columns)]
    pixels = np.empty((height, width), np.uint8)
    rows, columns = native.indices(rows, shade.shape[0]), native.indices(columns, shade.shape[1])
    native.call("subsample", *memory_of(shade), rows, height, columns, width, pixels)
    return pixels


def lone_pixels(shade: Shade, step: int) -> tuple[Ints, Ints]:
    """The rows and columns of the pixels with no ink above, below or beside them, in one row of every `step`."""
    source = shade.words if isinstance(shade, Bitmap) else shade
    above, level, below = (source[row : max(len(source) - 2, 0) + row : step] for row in range(3))
    if not len(level) or shade.shape[1] < 3:
        return np.empty(0, int), np.empty(0, int)
    if isinstance(shade, Bitmap):
        level = level.ravel()
        beside = (above | below).ravel() | level << 1 | level >> 1 | np.roll(level, 1) >> 63 | np.roll(level, -1) << 63
        lone = level & ~beside
        word = np.flatnonzero(lone != 0)
        bit = np.flatnonzero(np.unpackbits(lone[word].view(np.uint8), bitorder="little").view(bool))
        row, column = np.divmod(64 * word[bit >> 6] + (bit & 63), 64 * above.shape[1])
        inner = (column > 0) & (column < shade.width - 1)
        return row[inner] * step + 1, column[inner]
    around = cv2.max(cv2.max(above, below)[:, 1:-1], cv2.max(level[:, :-2], level[:, 2:]))
    row, column = np.divmod(np.flatnonzero(cv2.subtract(level[:, 1:-1], around) > LONE_LEAD), around.shape[1])
    return row * step + 1, column + 1


def find_blocks(image: Shade, level: int, step: int, along: int, across: int) -> Bools:
    """Where blocks of `along` by `across` samples, either way round, are black in a bitmap or under a grey `level`.

    The samples are `step` pixels apart. The result says of one in `across`, each way, whether it lies in such a block.
    """
    if min(step, across) < 1 or along < across:
        raise ValueError("a block has samples, and no more across than along")
    rows, columns = (-(-side // step) for side in image.shape)
    found = np.zeros((-(-rows // across), -(-columns // across)), bool)
    if native.compiled:
        native.call("find_blocks", *memory_of(image), rows, columns, level, step, along, across, found)
        return found
    dark = as_bytes(image)[::step, ::step] > 0 if isinstance(image, Bitmap) else image[::step, ::step] < level
    for height, width in ((along, across), (across, along)):
        block = np.ones((height, width), np.uint8)
        corners = cv2.erode(dark.view(np.uint8), block, anchor=(0, 0), borderValue=0)
        found |= cv2.dilate(corners, block, anchor=(width - 1, height - 1))[::across, ::across] > 0
    return found


def enclosed(mask: Bools) -> Bools:
    """A mask without the parts that reach its edge."""
    framed = cv2.copyMakeBorder(mask.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=1)
    return cv2.floodFill(framed, None, (0, 0), 0)[1][1:-1, 1:-1] > 0
