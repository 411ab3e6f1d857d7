"""Chosen lines read one after another, with the measures of each word and line break."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docsum_gui.core.arrays import shifted
from docsum_gui.core.words import Bools, Ending, Floats, Ints, Opening
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.lines import WordLines
from docsum_gui.structure.roles.classifiers import Features


@dataclass(frozen=True)
class Flow:
    segments: Segmentation
    places: Ints  # of the lines in the segmentation
    displays: Bools | None = None  # which of all its lines are formulas, lists or unknown

    @cached_property
    def lines(self) -> WordLines:
        return self.segments.lines.take(self.places)

    @property
    def rows(self) -> Ints:
        return self.lines.rows

    @cached_property
    def opening(self) -> Floats:
        return self.lines.words.opening[self.rows]

    @cached_property
    def ending(self) -> Floats:
        return self.lines.words.ending[self.rows]

    @cached_property
    def stop(self) -> Floats:
        """How likely each word is to end in a mark that may close a sentence."""
        return self.ending[:, Ending.PERIOD] + self.ending[:, Ending.QUESTION]

    @cached_property
    def capital(self) -> Floats:
        return self.opening[:, Opening.CAPITAL] + self.opening[:, Opening.CAPITALS]

    @cached_property
    def width(self) -> Floats:
        """The width of each word, in x-heights of its line."""
        core = self.lines.words.core[self.rows]
        return (core[:, 1] - core[:, 0]) / self.lines.size[self.lines.runs.index]

    @cached_property
    def space(self) -> Floats:
        """The space after each word, as the log of its ratio to the usual one in its line; 0 at the line's end."""
        runs, box = self.lines.runs, self.lines.words.box[self.rows]
        inner = ~shifted(runs.opens, 1)
        inner[-1] = False
        gaps = np.log((shifted(box[:, 0], 1) - box[:, 2]).clip(0.1 * self.segments.font.size)) * inner
        return (gaps - (runs.sum(gaps) / (runs.lengths - 1).clip(1))[runs.index]) * inner

    @cached_property
    def line_breaks(self) -> Features:
        """What the page shows between each line and the next."""
        segments, lines, font = self.segments, self.lines, self.segments.font
        indent, shortfall = segments.indent[self.places], segments.shortfall[self.places]
        alone = (segments.blocks.lengths == 1)[segments.blocks.index[self.places]]
        shortfall = np.where(alone, (font.measure - lines.x1 + lines.x0).clip(0) / font.size, shortfall)
        first_width = (lines.words.box[lines.first, 2] - lines.x0) / font.size
        drop = (shifted(lines.baseline, 1) - lines.baseline) / font.pitch
        step = (shifted(lines.x0, 1) - lines.x0) / font.size
        below = (shifted(lines.leaf, 1) == lines.leaf) & (drop > 0) & (np.abs(step) * font.size < 0.8 * font.measure)
        closed = self.stop[lines.runs.last] * shifted(self.capital[lines.runs.first], 1)
        indented, spaced = shifted(indent, 1) > 1.2, below & (drop > 1.2)
        inner = (closed < 0.5) & ~alone
        return {
            "line ends": np.ones(len(lines)),
            "shortfall": np.tanh(shortfall / 12),
            "falls short": np.tanh(shortfall / 1.5),
            "room for the next word": np.tanh((shortfall - shifted(first_width, 1)) / 3).clip(0),
            "indent": np.tanh(indent / 2),
            "next indent": np.tanh(shifted(indent, 1) / 2),
            "indent after next": np.tanh(shifted(indent, 2) / 2),
            "step in": np.tanh(step / 2) * below,
            "drop": np.tanh(3 * (drop - 1)) * below,
            "far drop": np.tanh((drop - 1) / 4) * below,
            "new column": ~below,
            "new block": shifted(segments.blocks.opens[self.places], 1),
            "lines skipped": shifted(self.places, 1) != self.places + 1,
            "next size": np.tanh(5 * np.log(shifted(lines.size, 1).clip(0.1) / lines.size)),
            "paragraphs are indented": np.full(len(lines), np.tanh(3 * np.average(indented, weights=closed + 1e-6))),
            "paragraphs are spaced": np.full(len(lines), np.tanh(3 * np.average(spaced, weights=closed + 1e-6))),
            "lines are ragged": np.full(len(lines), np.average(shortfall > 1, weights=inner + 1e-6)),
        }
