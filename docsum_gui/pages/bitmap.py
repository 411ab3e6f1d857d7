"""A bilevel image as packed bits. It is an eighth of the size of its pixels, and so stays in the processor's cache."""

from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from docsum_gui import native

Pixels = NDArray[Any]  # bytes; OpenCV's annotations promise no dtype

WORD = 64  # bits
MIRRORED = np.packbits(np.unpackbits(np.arange(256, dtype=np.uint8)), bitorder="little")  # each byte, back to front


@dataclass(frozen=True)
class Bitmap:
    """Black is 1. A row's first pixel is its lowest bit, and the bits past its end are 0."""

    words: NDArray[np.uint64]  # (height, width // WORD + 1), so that every row ends in white
    width: int

    def __post_init__(self) -> None:
        if self.words.dtype != np.uint64 or self.words.shape[1:] != (self.width // WORD + 1,):
            raise ValueError("the words do not fit the bitmap's width")

    @classmethod
    def white(cls, height: int, width: int) -> Self:
        return cls(np.zeros((height, width // WORD + 1), np.uint64), width)

    @classmethod
    def of_rows(cls, rows: Pixels, width: int) -> Self:
        """From bytes as files hold them, with the first pixel in the highest bit."""
        bitmap = cls.white(len(rows), width)
        bitmap.words.view(np.uint8)[:, : rows.shape[1]] = cv2.LUT(rows, MIRRORED)
        bitmap.words[:, -1] &= _first_bits(width % WORD)
        return bitmap

    @classmethod
    def of_pixels(cls, pixels: Pixels) -> Self:
        """Black where the bytes are above 127."""
        if not native.compiled:
            return cls.of_rows(np.packbits(pixels > 127, axis=1), pixels.shape[1])
        bitmap = cls.white(*pixels.shape)
        native.call("pack_bits", np.ascontiguousarray(pixels, np.uint8), *bitmap.shape, bitmap.words)
        return bitmap

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.words), self.width

    @property
    def size(self) -> int:
        return len(self.words) * self.width

    @property
    def nbytes(self) -> int:
        return self.words.nbytes

    def inverted(self) -> Self:
        words = ~self.words
        words[:, -1] &= _first_bits(self.width % WORD)
        return type(self)(words, self.width)

    def unpacked(self, black: int) -> Pixels:
        """A byte to a pixel: `black`, which is 0 or 255, and its opposite."""
        if not native.compiled:
            bits = np.unpackbits(self.words.view(np.uint8), axis=1, count=self.width, bitorder="little")
            return np.where(bits, np.uint8(black), np.uint8(255 - black))
        pixels = np.empty(self.shape, np.uint8)
        native.call("unpack_bits", self.words, *self.shape, 255 - black, pixels)
        return pixels

    def crop(self, left: int, top: int, right: int, bottom: int) -> Self:
        """That part of it, which is white where it reaches past the edge."""
        part = self.white(bottom - top, right - left)
        part.paste(self, -left, -top, (0, 0, *part.shape[::-1]), opaque=False)
        return part

    def turned(self, transposed: bool, mirrored: bool, flipped: bool) -> Self:
        """Transposed, then mirrored from left to right, then flipped from top to bottom, as far as each is asked."""
        bitmap = self
        if transposed:
            bitmap = bitmap.turned(False, False, mirrored)._transposed()
        elif mirrored:
            bitmap = bitmap._transposed().turned(True, True, False)
        return type(self)(bitmap.words[::-1].copy(), bitmap.width) if flipped else bitmap

    def paste(self, other: Self, left: int, top: int, area: tuple[int, int, int, int], opaque: bool) -> None:
        """Lay another bitmap at (left, top), as far as it lies in `area`. Its white counts only if it is `opaque`."""
        x0, x1 = max(area[0], left, 0), min(area[2], left + other.width, self.width)
        y0, y1 = max(area[1], top, 0), min(area[3], top + len(other.words), len(self.words))
        if x0 >= x1 or y0 >= y1:
            return
        source, room = other.words[y0 - top : y1 - top], self.words[y0:y1]
        count, (skip, shift) = room.shape[1], divmod(-left, WORD)
        moved = np.zeros((len(source), count + 1), np.uint64)
        first, last = max(skip, 0), min(skip + count + 1, source.shape[1])
        moved[:, first - skip : last - skip] = source[:, first:last]
        inside = np.frombuffer(((1 << x1) - (1 << x0)).to_bytes(8 * count, "little"), np.uint64)
        if opaque:
            room &= ~inside
        room |= (moved[:, :-1] >> np.uint64(shift) | moved[:, 1:] << np.uint64(WORD - shift)) & inside

    def _transposed(self) -> Self:
        if not native.compiled:
            return self.of_pixels(self.unpacked(255).T.copy())
        result = self.white(*self.shape[::-1])
        native.call("transpose_bits", self.words, *self.shape, result.words)
        return result


def _first_bits(count: int) -> np.uint64:
    return np.uint64((1 << count) - 1)
