"""Checks a text layer against the pixels. One made by OCR only roughly knows the size and the baseline of its type."""

from functools import cached_property

import numpy as np

from docsum_gui.export.ink import straighten
from docsum_gui.layout import Box, Layout
from docsum_gui.pages.raster import Raster

ROWS = 32  # of pixels to the claimed x-height
MIN_LETTERS = 18  # small ones; in fewer, the ascenders may outweigh the rest
BODY_LINES = 5  # measured on each page
SAME_SIZE = 1.15  # x-heights within this ratio differ only by the noise of measuring
# In claimed x-heights
ABOVE, BELOW = 2.5, 1.0  # what is looked at, from the claimed baseline
MIN_SHIFT, MAX_SHIFT = 0.12, 0.7
SIZES = (0.6, 1.7)


def is_same_size(one: float, other: float) -> bool:
    return other / SAME_SIZE < one < other * SAME_SIZE


class Gauge:
    """For one page of a document whose body is claimed to have the x-height `usual`."""

    def __init__(self, raster: Raster, layout: Layout, usual: float) -> None:
        self._raster, self._layout, self._usual = raster, layout, usual

    def correct(self, row: int, claimed: float) -> tuple[float, float]:
        """The x-height of that word's line, and how far its baseline lies below the claimed one."""
        expected = self._body_size if claimed == self._usual else claimed
        size, shift = self._measure(int(self._layout.words.line[row]), claimed) or (expected, 0)
        return expected if is_same_size(size, expected) else size, shift if abs(shift) > MIN_SHIFT * claimed else 0

    @cached_property
    def _body_size(self) -> float:
        words = self._layout.words
        here = np.array([leaf.page == self._raster.page for leaf in self._layout.leaves])[words.leaf]
        body = here & (np.abs(np.log(words.size / self._usual)) < np.log(SAME_SIZE))
        lines, lengths = np.unique(words.line[body], return_counts=True)
        measured = (self._measure(line, self._usual) for line in lines[np.argsort(-lengths)[:BODY_LINES]])
        return float(np.median([size for size, _ in filter(None, measured)] or self._usual))

    def _measure(self, line: int, size: float) -> tuple[float, float] | None:
        """Row by row, the ink of small letters rises most steeply at the x-height and falls so at the baseline."""
        words = self._layout.words
        rows = slice(*np.searchsorted(words.line, [line, line + 1]))
        if words.text is None or sum(map(str.islower, "".join(words.text[rows]))) < MIN_LETTERS:
            return None
        claimed = float(np.median(words.baseline[rows]))
        area = Box(words.box[rows, 0].min(), claimed - ABOVE * size, words.box[rows, 2].max(), claimed + BELOW * size)
        strip = straighten(self._raster, self._layout.leaves[words.leaf[rows.start]], area, ROWS / size)
        rise = np.gradient(np.abs(strip - np.median(strip[:, ::8])).mean(axis=1))
        heights = (np.arange(len(rise)) + 0.5) / ROWS - ABOVE
        shift = heights[np.where(np.abs(heights) < MAX_SHIFT, rise, np.inf).argmin()]
        above = shift - heights
        ratio = above[np.where((above > SIZES[0]) & (above < SIZES[1]), rise, -np.inf).argmax()]
        return float(size * ratio), float(size * shift)
