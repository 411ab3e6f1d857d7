"""What the two ends of a word show: capitals, punctuation, weight and slant."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.core.runtime import Network
from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.groups import median
from docsum_gui.vision.lines.strip import BASELINE, X_HEIGHT, X_LINE, Strip, rows
from docsum_gui.vision.words.spaces import ColumnRuns
from docsum_gui.vision.words.word_loops import cut_ends, measure_strokes, place_trims

# Each end is looked at from the outermost ink near the baseline, which passes over quotes and raised citations.
FOOT_ROWS = (BASELINE - 4, BASELINE)
HEAD_COLUMNS, TAIL_COLUMNS = range(-7, 17), range(-19, 9)
FIRST_LETTER = np.arange(-3, 10)
MAX_DOUBT = 0.06  # of how words begin; Latin print has 0.02, and Greek and Cyrillic over 0.09
FEW_WORDS = 30  # too few for that doubt to mean anything
TRIMS = 14  # where the letters begin or end: at the word's own end, or at every second column that is looked at
BAR_WEIGHT = 6.5  # as `stroke_weight` gives it; nearly four times the usual stroke, so a redaction and no letter
# A word's core is its ink in these rows, where periods, commas and quotes have none.
CORE_ROWS = (X_LINE + 2, BASELINE - 4)


@dataclass(frozen=True)
class Ends:
    opening: Floats
    ending: Floats
    bold: Floats
    italic: Floats
    lettered: Bools  # holds a letter or digit
    letters: ColumnRuns  # the word without its punctuation

    def take(self, rows: Ints) -> "Ends":
        arrays = (self.opening, self.ending, self.bold, self.italic)
        opening, ending, bold, italic = (array[rows] for array in arrays)
        return Ends(opening, ending, bold, italic, self.lettered[rows], self.letters.take(rows))


def read_ends(strip: Strip, words: ColumnRuns, head: Network, tail: Network) -> Ends:
    """Each network gives the chance of each kind of end, the trim, and the log odds of bold, italic and lettered."""
    first, last = feet(strip, words)
    weight = stroke_weight(strip, words)
    opening, head_trim, head_style = head(*end_features(strip, words, first, HEAD_COLUMNS, weight))
    ending, tail_trim, tail_style = tail(*end_features(strip, words, last, TAIL_COLUMNS, weight))
    start = np.maximum(place_trims(strip.bits, first + HEAD_COLUMNS[0], head_trim, words.start), words.start)
    stop = np.minimum(place_trims(strip.bits, last + TAIL_COLUMNS[0], tail_trim, words.stop), words.stop)
    sound = stop - start > 2
    bold, italic, lettered = (0.5 + 0.5 * np.tanh((head_style + tail_style) / 4)).T  # the sigmoid of their mean
    return Ends(
        opening=_settled_by_height(strip, first, opening),
        ending=ending,
        bold=bold,
        italic=italic,
        lettered=(lettered > 0.5) & (weight[:, 0] < BAR_WEIGHT),
        letters=ColumnRuns(np.where(sound, start, words.start), np.where(sound, stop, words.stop)),
    )


def _settled_by_height(strip: Strip, first: Ints, opening: Floats) -> Floats:
    """In a script that the network does not know, a word begins with a small letter unless that letter is tall."""
    if len(opening) < FEW_WORDS or 1 - opening.max(axis=1).mean() < MAX_DOUBT:
        return opening
    columns = strip.bits.take(first[:, None] + FIRST_LETTER, mode="clip")
    # Unlike an accent, a capital runs unbroken through the x-line.
    is_tall = ((columns & rows(X_LINE - 2, X_LINE + 1)) == rows(X_LINE - 2, X_LINE + 1)).any(axis=1)
    is_letter = np.bitwise_count(np.bitwise_or.reduce(columns, axis=1) & rows(X_LINE, BASELINE)) >= X_HEIGHT - 2
    opening[is_letter & ~is_tall] = np.eye(len(Opening))[Opening.LOWER]
    return opening


def feet(strip: Strip, words: ColumnRuns) -> tuple[Ints, Ints]:
    """The first and last column of each word with ink near the baseline."""
    footing = words.narrowed(strip, FOOT_ROWS)
    return footing.start, footing.stop - 1


def stroke_weight(strip: Strip, words: ColumnRuns) -> Floats:
    """(n, 2) logarithms: each word's stroke width over the page's usual one, and that usual one."""
    area, outline = measure_strokes(strip.pixels, words.start, words.stop)
    stroke = np.log((2 * area + 500) / (outline + 250))
    usual = median(stroke, words.width // 12 + 1)
    return np.column_stack([5 * (stroke - usual), np.full(len(words), 3 * (usual - 1))])


def end_features(strip: Strip, words: ColumnRuns, foot: Ints, columns: range, weight: Floats) -> tuple[Pixels, Floats]:
    """The ink in those columns round each word's `foot`; and its weight, and how far it reaches beyond them."""
    overhang = np.column_stack([foot + columns[0] - words.start, words.stop - foot - columns[-1]])
    measures = np.hstack([weight, np.arcsinh(overhang / X_HEIGHT, dtype=np.float32)], dtype=np.float32)
    return cut_ends(strip.pixels, words.start, words.stop, foot + columns[0], len(columns)), measures
