"""Where to cut the words of a line apart, and their punctuation off. Lengths are in the pixels of the line's strip."""

import numpy as np

from docsum_gui.core.words import Floats, Ints, Words
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.text.word_forms import word_form
from docsum_gui.sheet.cleaning import STROKE

DRIFT_COST = 0.12  # of a gap's width, for each unit that it lies from where the text layer has a space
# In x-heights
MAX_DRIFT = 3.5  # how far an OCR layer may misplace the side of a word: some three letters
CLEAR_SPACE = 0.6  # a gap this wide is surely a space
OVERHANG = 0.24  # of an italic f or a soft edge beyond the word's box
SEARCH = 0.35  # either side of where a mark is expected to begin, for the white before it
MARK_WIDTH = 0.62  # of a hyphen, bracket or quote
STOP_WIDTH = 0.42  # of a period or comma


def mark_widths(words: Words, row: int) -> Floats:
    """The punctuation before and after a word, in x-heights. With text, its spelling tells."""
    if words.text is None:
        return np.asarray(np.abs(words.core[row] - words.box[row, 0::2]) / words.size[row])
    before, _, after = words.text[row].partition(word_form(words.text[row]).core or words.text[row])
    return np.array([_width(before), _width(after)])


def on_ink(band: Pixels, claimed: Floats, x_height: float) -> Floats:
    """The sides of words as their ink has them. An OCR layer's may be some letters out.

    Neighbours part at one gap, the widest near where the layer has a space, so no ink is lost or cut twice.
    """
    blank = np.concatenate([[False], (band >= STROKE).all(axis=0), [False]])
    starts, stops = np.flatnonzero(np.diff(blank)).reshape(-1, 2).T
    if len(starts) < 2:
        return claimed
    spaces = np.sort(np.concatenate([claimed[:1, 0], claimed.ravel(), claimed[-1:, 1]]).reshape(-1, 2))
    drift = np.maximum(np.maximum(starts - spaces[:, 1:], spaces[:, :1] - stops), 0)
    middles = np.concatenate([[-np.inf], claimed.mean(axis=1), [np.inf]])[:, None]
    beyond = (stops < middles[:-1]) | (starts > middles[1:])  # the far side of either word
    gaps = (np.minimum(stops - starts, CLEAR_SPACE * x_height) - DRIFT_COST * drift - x_height * beyond).argmax(axis=1)
    sides = np.column_stack([stops[gaps[:-1]], starts[gaps[1:]]]).astype(float)
    return sides if (np.diff(gaps) >= 0).all() and gaps[-1] > gaps[0] else claimed


def columns(strip: Pixels, sides: Floats, x_height: float) -> Ints:
    """(n, 2): each word's first column and the one after its last.

    A cut lies a little outside the word, but never past halfway to its neighbour.
    """
    cuts = sides + OVERHANG * x_height * np.array([-1, 1])
    between = (sides[:-1, 1] + sides[1:, 0]) / 2
    cuts[:-1, 1] = np.minimum(np.maximum(between, sides[:-1, 1]), cuts[:-1, 1])
    cuts[1:, 0] = np.minimum(np.maximum(between, cuts[1:, 0]), sides[1:, 0])
    left = np.minimum(np.maximum(cuts[:, 0].round(), 0), strip.shape[1] - 1)
    return np.column_stack([left, np.maximum(cuts[:, 1].round(), left + 1)]).astype(int)


def core_columns(word: Pixels, sides: Floats, marks: Floats, x_height: float) -> tuple[int | None, int | None]:
    """On each side of a word that has punctuation, the whitest column near where its `marks` begin."""

    def whitest(side: float, mark: float) -> int | None:
        if abs(mark) <= OVERHANG / 2:
            return None
        reach, expected = int(min(SEARCH, 0.7 * abs(mark)) * x_height), side + mark * x_height
        near = np.clip(round(expected) + np.arange(-reach, reach + 1), 0, word.shape[1] - 1)
        ink = (255 - word[:, near]).sum(axis=0) + 40 * np.abs(near - expected)  # of equals, the nearest
        return int(near[ink.argmin()])

    return whitest(sides[0], marks[0]), whitest(sides[1], -marks[1])


def _width(marks: str) -> float:
    return sum(STOP_WIDTH if mark in ".,;:" else MARK_WIDTH for mark in marks)
