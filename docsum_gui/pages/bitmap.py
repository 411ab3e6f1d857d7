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
