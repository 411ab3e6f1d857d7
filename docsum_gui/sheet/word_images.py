"""Words and figures cut from the page, ready to be set at any width."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from docsum_gui.core.quoting.quotation import Rows
from docsum_gui.pages.raster import Pixels
from docsum_gui.sheet.passages import Passage, PassageKind

RESOLUTION = 5  # pixels a point of the sheet, or 360 dpi: finer than the scans, so cutting loses nothing
SPACE = 0.72  # x-heights between words: from ink to ink, so with the letters' side bearings
TRACE = 230  # grey; what is lighter is not even the last of a soft edge
X_HEIGHTS = {  # points; 4.8 is that of Times at 10.7
    PassageKind.TITLE: 8.0,
    PassageKind.AUTHORS: 4.3,
    PassageKind.ABSTRACT: 4.3,
    PassageKind.PHRASES: 4.8,
    PassageKind.SENTENCE: 4.8,
    PassageKind.HIGHLIGHT: 4.8,
    PassageKind.PART: 5.0,
    PassageKind.CONTENTS: 4.0,
    PassageKind.FIGURES: 3.4,
}


class WordImage(NamedTuple):
    """One word, black on white, at RESOLUTION."""

    pixels: Pixels
    baseline: int  # pixels from the top
    text: str = ""  # if it is spelled
    doubtful: bool = False  # whether the text may be wrong
    rows: Rows = ()  # two if it was broken at a line's end, and none for a gap
    span: Rows = ()  # the sentence, phrase, heading or caption that it belongs to
    core: tuple[int | None, int | None] = (None, None)  # the columns within its punctuation, where that may have to go
    unspaced: bool = False  # it has its own white, and is set with no space beside it
    # For spelling it as it is printed.
    x_height: float = 0  # pixels, of its own type
    gap: float = inf  # pixels of white since the word before it, if that was cut from the same line

    @property
    def width(self) -> float:
        return self.pixels.shape[1] / RESOLUTION

    @property
    def is_blank(self) -> bool:
        return self.pixels.size == 1

    def without_marks(self, leading: bool, trailing: bool) -> "WordImage":
        columns = slice(self.core[0] if leading else None, self.core[1] if trailing else None)
        if columns == slice(None):
            return self
        left, right = (None if gone else side for side, gone in zip(self.core, (leading, trailing), strict=True))
        return trimmed(self.pixels[:, columns], self.baseline, (left, right and right - (columns.start or 0)))


BLANK = WordImage(np.full((1, 1), 255, np.uint8), 1)


def side_by_side(parts: Sequence[WordImage], gap: int) -> WordImage:
    """One word of several parts, on one baseline and that many pixels apart."""
    ascent, descent = max(part.baseline for part in parts), max(len(part.pixels) - part.baseline for part in parts)
    pads = (((ascent - part.baseline, descent - len(part.pixels) + part.baseline), (gap, 0)) for part in parts)
    pixels = np.hstack([np.pad(part.pixels, pad, constant_values=255) for part, pad in zip(parts, pads, strict=True)])
    return WordImage(pixels[:, gap:], ascent, rows=sum((part.rows for part in parts), ()))


def trimmed(pixels: Pixels, baseline: int, core: tuple[int | None, int | None] = (None, None)) -> WordImage:
    """The word without the white around it. Its `gap` is the white that was on its left."""
    if not (part := inked_part(pixels)):
        return BLANK
    left, right = (side if side is None else max(side - part[1].start, 0) for side in core)
    return WordImage(pixels[part].copy(), baseline - part[0].start, core=(left, right), gap=part[1].start)


def inked_part(pixels: Pixels) -> tuple[slice, slice] | None:
    """The rows and columns that hold ink, if any do."""
    inked = np.less(pixels, TRACE)
    down, across = inked.any(axis=1).tobytes(), inked.any(axis=0).tobytes()  # bytes are searched faster than arrays
    return (slice(down.find(1), down.rfind(1) + 1), slice(across.find(1), across.rfind(1) + 1)) if 1 in down else None


class PassageImages(NamedTuple):
    """All that was cut for one passage."""

    spans: tuple[tuple[WordImage, ...], ...] = ()
    thumbnails: tuple[Pixels, ...] = ()  # of its figures, in colour


SheetImages = dict[Passage, PassageImages]
