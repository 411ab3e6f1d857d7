"""Where to cut the words of a line apart, and their punctuation off. Lengths are in the pixels of the line's strip."""

import numpy as np

from docsum_gui.model.words import Bools, Floats, Ints, Words
from docsum_gui.pages.raster import Pixels
from docsum_gui.sheet.cleaning import STROKE
from docsum_gui.text.spelling import spell

DRIFT_COST = 0.12  # of a gap's width, for each unit that it lies from where the text layer has a space
# In x-heights
MAX_DRIFT = 3.5  # how far an OCR layer may misplace the side of a word: some three letters
CLEAR_SPACE = 0.6  # a gap this wide is surely a space
OVERHANG = 0.24  # of an italic f or a soft edge beyond the word's box
SEARCH = 0.35  # either side of where a mark is expected to begin, for the white before it
MARK_WIDTH = 0.62  # of a hyphen, bracket or quote
STOP_WIDTH = 0.42  # of a period or comma


def mark_widths(words: Words, rows: Ints) -> Floats:
    """(n, 2): the punctuation before and after each word, in x-heights. With text, its spelling tells."""
    if words.text is None:
        return np.abs(words.core[rows] - words.box[rows][:, 0::2]) / words.size[rows, None]
    parts = (text.partition(spell(text).core or text)[::2] for text in (words.text[row] for row in rows))
    return np.array([[_width(before), _width(after)] for before, after in parts])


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


def columns(strip: Pixels, sides: Floats, marks: Floats, bare: Bools, x_height: float) -> Ints:
    """(n, 2): each word's first column and the one after its last.

    A cut lies a little outside the word, but never past halfway to its neighbour.
    On a side that is to be `bare`, it goes through the whitest column near where the `marks` begin.
    """
    outwards = np.array([-1, 1]) * x_height
    cuts, core = sides + OVERHANG * outwards, sides - marks * outwards
    between = (sides[:-1, 1] + sides[1:, 0]) / 2
    cuts[:-1, 1] = np.clip(between, sides[:-1, 1], cuts[:-1, 1])
    cuts[1:, 0] = np.clip(between, cuts[1:, 0], sides[1:, 0])
    for word, side in np.argwhere(bare & (marks > OVERHANG / 2)):
        reach = int(min(SEARCH, 0.7 * marks[word, side]) * x_height)
        near = np.clip(round(core[word, side]) + np.arange(-reach, reach + 1), 0, strip.shape[1] - 1)
        ink = (255 - strip[:, near]).sum(axis=0) + 40 * np.abs(near - core[word, side])  # of equals, the nearest
        cuts[word, side] = near[ink.argmin()]
    left = np.clip(cuts[:, 0].round(), 0, strip.shape[1] - 1)
    return np.column_stack([left, np.maximum(cuts[:, 1].round(), left + 1)]).astype(int)


def _width(marks: str) -> float:
    return sum(STOP_WIDTH if mark in ".,;:" else MARK_WIDTH for mark in marks)
