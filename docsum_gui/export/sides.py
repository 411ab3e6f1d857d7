"""Where to cut the words of a line apart, and their punctuation off."""

import numpy as np

from docsum_gui.pages.raster import Pixels
from docsum_gui.text.spelling import spell
from docsum_gui.words import Bools, Floats, Ints, Words

# In x-heights
OVERHANG = 0.24  # of an italic f or a soft edge beyond the word's box
INNER_REACH = 0.6  # further between words, where an OCR layer may have left out a quote or a dash
SEARCH = 0.25  # either side of where a mark is expected to begin, for the white before it
MARK_WIDTH = 0.65  # of a hyphen, bracket or quote
STOP_WIDTH = 0.5  # of a period or comma


def cores(words: Words, rows: Ints) -> Floats:
    """A text layer may not say where a word's punctuation begins, but its spelling tells roughly."""
    core = words.core[rows].astype(float)
    if words.text is None:
        return core
    for place, row in enumerate(rows.tolist()):
        text = words.text[row]
        if (letters := spell(text).core) and np.allclose(core[place], words.box[row, 0::2]):
            before, _, after = text.partition(letters)
            core[place] += np.array([_width(before), -_width(after)]) * words.size[row]
    return core


def columns(strip: Pixels, sides: Floats, core: Floats, bare: Bools, x_height: float) -> Ints:
    """Each word's first column and the one after its last. All are (n, 2), and in the strip's pixels.

    A cut lies a little outside the word, but never past halfway to its neighbour.
    On a side that is to be `bare`, it goes through the whitest column near the edge of the `core`.
    """
    cuts = sides + np.array([-OVERHANG, OVERHANG]) * x_height
    between = (sides[:-1, 1] + sides[1:, 0]) / 2
    cuts[:-1, 1] = np.clip(between, sides[:-1, 1], sides[:-1, 1] + INNER_REACH * x_height)
    cuts[1:, 0] = np.clip(between, sides[1:, 0] - INNER_REACH * x_height, sides[1:, 0])
    for word, side in np.argwhere(bare & (np.abs(core - sides) > OVERHANG / 2 * x_height)):
        reach = int(SEARCH * x_height)
        near = np.clip(round(core[word, side]) + np.arange(-reach, reach + 1), 0, strip.shape[1] - 1)
        ink = (255 - strip[:, near]).sum(axis=0) + 40 * np.abs(near - core[word, side])  # of equals, the nearest
        cuts[word, side] = near[ink.argmin()]
    left = np.clip(cuts[:, 0].round(), 0, strip.shape[1] - 1)
    return np.column_stack([left, np.maximum(cuts[:, 1].round(), left + 1)]).astype(int)


def _width(marks: str) -> float:
    return sum(STOP_WIDTH if mark in ".,;:" else MARK_WIDTH for mark in marks)
