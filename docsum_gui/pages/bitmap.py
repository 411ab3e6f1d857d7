"""A bilevel image as packed bits. It is an eighth of the size of its pixels, and so stays in the processor's cache."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]  # bytes; OpenCV's annotations promise no dtype


@dataclass(frozen=True)
class Bitmap:
    """Black is 1. A row's first pixel is its highest bit, and the bits past its end are 0."""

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

    # What follows serves the C kernels of vision/, and goes with them.

    def __post_init__(self) -> None:
        if self.rows.dtype == np.uint64:
            bits = np.unpackbits(self.rows.view(np.uint8), axis=1, count=self.width, bitorder="little")
            object.__setattr__(self, "rows", np.packbits(bits, axis=1))

    @property
    def words(self) -> Pixels:
        words = np.zeros((len(self.rows), self.width // 64 + 1), np.uint64)
        mirrored = np.packbits(np.unpackbits(np.arange(256, dtype=np.uint8)), bitorder="little")
        words.view(np.uint8)[:, : self.rows.shape[1]] = mirrored[self.rows]
        return words

    @classmethod
    def of_pixels(cls, pixels: Pixels) -> Self:
        return cls.of_ink(pixels > 127)

    def crop(self, left: int, top: int, right: int, bottom: int) -> Self:
        return self.of_ink(np.unpackbits(self.rows[top:bottom], axis=1, count=self.width)[:, left:right])

    def paste(self, other: Self, left: int, top: int, area: tuple[int, int, int, int], opaque: bool) -> None:
        band = self.rows[top : top + len(other.rows)]
        bits = np.unpackbits(band, axis=1, count=self.width)
        bits[:, left : left + other.width] = other.unpacked(255)
        band[:] = np.packbits(bits, axis=1)
