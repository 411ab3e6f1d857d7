"""Checks a text layer against the pixels. One made by OCR only roughly knows the size and the baseline of its type."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from docsum_gui.core.layout import Box, Layout
from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.raster import Raster
from docsum_gui.sheet.cleaning import straighten

ROWS = 32  # of pixels to the claimed x-height
MIN_LETTERS = 18  # small ones; in fewer, the ascenders may outweigh the rest
PARTS = 3  # of a long line, measured apart to find its slope
MAX_LINES = 5  # measured for one size
TOLERANCES = (0.02, 0.15)  # the very same font, or failing that, one of about its size
# In claimed x-heights
ABOVE, BELOW = 2.5, 1.0  # what is looked at, from the claimed baseline
MIN_SHIFT, MAX_SHIFT = 0.12, 0.7  # of the baseline: less is the noise of measuring, and more may be another line
SIZES = (0.6, 1.7)  # between which the true x-height is sought


class Measure(NamedTuple):
    size: float
    places: Floats  # along the line
    baselines: Floats  # at those places


class TextMetrics:
    """For one page."""

    def __init__(self, raster: Raster, layout: Layout) -> None:
        self._raster, self._layout = raster, layout
        self._on_page = np.array([leaf.page == raster.page for leaf in layout.leaves])[layout.words.leaf]
        self._measures: dict[tuple[int, float], Measure | None] = {}

    def size(self, claimed: float, heading: Sequence[int]) -> float:
        """The true x-height behind a claimed one: from a heading's own rows, or the page's longest such lines."""
        words = self._layout.words
        own = np.isin(np.arange(len(words)), heading)
        for alike in (own, *(np.abs(words.size / claimed - 1) < tolerance for tolerance in TOLERANCES)):
            lines, lengths = np.unique(words.line[alike & self._on_page], return_counts=True)
            measures = (self._measured(line, claimed) for line in lines[np.argsort(-lengths)[:MAX_LINES]].tolist())
            if sizes := [measure.size for measure in measures if measure]:
                return float(np.median(sizes))
        return claimed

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
