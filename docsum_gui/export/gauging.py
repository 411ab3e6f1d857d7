"""Checks a text layer against the pixels. One made by OCR only roughly knows the size and the baseline of its type."""

from typing import NamedTuple

import numpy as np

from docsum_gui.export.ink import straighten
from docsum_gui.export.passages import Rows
from docsum_gui.layout import Box, Layout
from docsum_gui.pages.raster import Raster
from docsum_gui.words import Floats, Ints

ROWS = 32  # of pixels to the claimed x-height
MIN_LETTERS = 18  # small ones; in fewer, the ascenders may outweigh the rest
PARTS = 3  # of a long line, measured apart to find its slope
MAX_LINES = 5  # measured for one size
SAME_SIZE = 1.15  # x-heights within this ratio differ only by the noise of measuring
# In claimed x-heights
ABOVE, BELOW = 2.5, 1.0  # what is looked at, from the claimed baseline
MIN_SHIFT, MAX_SHIFT = 0.12, 0.7
SIZES = (0.6, 1.7)


class Measure(NamedTuple):
    size: float
    places: Floats  # along the line
    baselines: Floats  # at those places


class Gauge:
    """For one page of a document whose body is claimed to have the x-height `usual`."""

    def __init__(self, raster: Raster, layout: Layout, usual: float) -> None:
        self._raster, self._layout, self._usual = raster, layout, usual
        self._on_page = np.array([leaf.page == raster.page for leaf in layout.leaves])[layout.words.leaf]
        self._measures: dict[tuple[int, float], Measure | None] = {}

    def size(self, span: Rows, claimed: float) -> float:
        """The x-height of a span, from its longest lines. All that are in the body's font get the same."""
        words = self._layout.words
        if claimed == self._usual:
            rows = np.flatnonzero(self._on_page & (np.abs(np.log(words.size / claimed)) < np.log(SAME_SIZE)))
        else:
            rows = np.array(span)[self._on_page[list(span)]]
        lines, lengths = np.unique(words.line[rows], return_counts=True)
        measures = (self._measured(line, claimed) for line in lines[np.argsort(-lengths)[:MAX_LINES]].tolist())
        return float(np.median([measure.size for measure in measures if measure] or claimed))

    def baselines(self, rows: Ints, size: float) -> Floats:
        """Of some words of one line, whose x-height is claimed to be `size`."""
        words = self._layout.words
        if not (line := self._measured(int(words.line[rows[0]]), size)):
            return words.baseline[rows]
        slope = np.polyfit(line.places, line.baselines, 1) if len(line.places) > 1 else line.baselines
        found = np.polyval(slope, words.box[rows][:, 0::2].mean(axis=1))
        return found if np.abs(found - words.baseline[rows]).max() > MIN_SHIFT * size else words.baseline[rows]

    def _measured(self, line: int, size: float) -> Measure | None:
        if (line, size) not in self._measures:
            self._measures[line, size] = self._measure(line, size)
        return self._measures[line, size]

    def _measure(self, line: int, size: float) -> Measure | None:
        """Row by row, the ink of small letters rises most steeply at the x-height and falls so at the baseline."""
        words = self._layout.words
        rows = slice(*np.searchsorted(words.line, [line, line + 1]))
        letters = sum(map(str.islower, "".join(words.text[rows]))) if words.text else 0
        if letters < MIN_LETTERS:
            return None
        claimed = float(np.median(words.baseline[rows]))
        area = Box(words.box[rows, 0].min(), claimed - ABOVE * size, words.box[rows, 2].max(), claimed + BELOW * size)
        strip = straighten(self._raster, self._layout.leaves[words.leaf[rows.start]], area, ROWS / size)
        parts = np.array_split(np.abs(strip - np.median(strip[:, ::8])), min(letters // MIN_LETTERS, PARTS), axis=1)
        rise = np.gradient([part.mean(axis=1) for part in parts], axis=1)
        heights = (np.arange(len(strip)) + 0.5) / ROWS - ABOVE
        shifts = heights[np.where(np.abs(heights) < MAX_SHIFT, rise, np.inf).argmin(axis=1)]
        above = shifts[:, None] - heights
        ratios = shifts - heights[np.where((above > SIZES[0]) & (above < SIZES[1]), rise, -np.inf).argmax(axis=1)]
        places = area.x0 + (np.arange(len(parts)) + 0.5) / len(parts) * (area.x1 - area.x0)
        return Measure(size * float(np.median(ratios)), places, claimed + size * shifts)
