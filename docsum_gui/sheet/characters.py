"""Sets Chinese and Japanese characters in their squares, and stands those of vertical text upright in a row."""

import numpy as np

from docsum_gui.pages.raster import Pixels
from docsum_gui.sheet.word_images import WordImage, side_by_side, trimmed

# In ems, of which a character's square has one each way
MIDDLE = 0.38  # of the square, above the baseline
BEARING = 0.08  # the least white between two characters
WIDEST = 1.25  # what is longer is a Latin word or a number, which lies along a vertical line
THINNEST = 0.22  # a long stroke that is thinner is a dash, or the sign of a long vowel, which turn with their line
STOP_SIZE = 0.42  # no stop or comma is larger, and every bracket is
AFTER_MARK = 0.3  # of white


def in_square(word: WordImage, em: float, is_punctuated: bool) -> WordImage:
    """With the white that belongs to it, so that characters are set evenly with no space between them."""
    width = word.pixels.shape[1]
    white = max(em - width, BEARING * em if width < WIDEST * em else AFTER_MARK * em) / 2
    sides = round(white), round(max(white, AFTER_MARK * em * is_punctuated))
    return word._replace(pixels=np.pad(word.pixels, ((0, 0), sides), constant_values=255), unspaced=True)


def upright(word: WordImage, em: float) -> WordImage:
    """A character that was cut lying on its side. Its brackets are right as they lie, and its stops change corners."""
    start, stop = word.core[0] or 0, word.core[1] or word.pixels.shape[1]
    before, core, after = (trimmed(piece, word.baseline) for piece in np.split(word.pixels, [start, stop], axis=1))
    pieces = [before, core if _lies_along(core, em) else _turned(core, MIDDLE * em), after]
    pieces = [_turned(one, STOP_SIZE * em / 3) if _is_stop(one, em) else one for one in pieces if not one.is_blank]
    whole = side_by_side(pieces, round(2 * BEARING * em)) if pieces else word
    return word._replace(pixels=whole.pixels, baseline=whole.baseline, core=(None, None))


def _lies_along(core: WordImage, em: float) -> bool:
    across, along = np.divide(core.pixels.shape, em)
    return bool(along > WIDEST or (across < THINNEST and along > STOP_SIZE) or _is_stop(core, em))


def _is_stop(mark: WordImage, em: float) -> bool:
    """Whether it is small, and in the corner of its square that is to the right of the column."""
    return max(mark.pixels.shape) < STOP_SIZE * em and mark.baseline - len(mark.pixels) / 2 > (MIDDLE + BEARING) * em


def _turned(piece: WordImage, height: float) -> WordImage:
    """Upright, with its middle that many pixels above the baseline."""
    pixels: Pixels = np.rot90(piece.pixels, -1)
    return piece if piece.is_blank else WordImage(pixels, round(height + len(pixels) / 2))
