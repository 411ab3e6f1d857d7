"""Finding the words of a leaf that need not be read, since they repeat another print of their class."""

import cv2
import numpy as np

from docsum_gui.core.words import NO_TERM, Floats, Ints
from docsum_gui.vision.groups import least_of_each, spread
from docsum_gui.vision.page import WordStrip

WIDTH_SLACK = 2  # columns; a period or a narrow letter is wider
NEAR = np.ones((3, 1), np.uint8)  # columns and rows
MOST_DIFFERENCE = 6  # pixels; four prints in five differ by less, and "while" from "white" by ten
LETTER = 5  # columns; about the part in which two letters differ
LEAST_GAP = 5  # columns on either side; with less, vision may have split one word


def originals(strip: WordStrip) -> Ints:
    """For each word, the row whose spelling it may share, which is its own if there is none.

    Vision's classes ignore punctuation, so only bare words count. The one of middling width stands for its class.
    A class may hold two words that differ in a letter, so each print must also match that one closely.
    """
    words, original = strip.words, np.arange(len(strip.words))
    spaced = np.concatenate([[True], words.start[1:] - words.stop[:-1] >= LEAST_GAP, [True]])
    bare = np.flatnonzero((strip.term != NO_TERM) & (strip.letters.width == words.width) & spaced[1:] & spaced[:-1])
    if len(bare):
        group, width = np.unique(strip.term[bare], return_inverse=True)[1], words.width[bare]
        mean = np.bincount(group, width) / np.bincount(group)
        typical = least_of_each(np.abs(width - mean[group]), group)[group]
        original[bare] = np.where(np.abs(width - width[typical]) <= WIDTH_SLACK, bare[typical], bare)
    if len(rows := np.flatnonzero(original != np.arange(len(words)))):
        unlike = rows[_difference(strip, rows, original[rows]) > MOST_DIFFERENCE]
        original[unlike] = unlike
    return original


def _difference(strip: WordStrip, rows: Ints, others: Ints) -> Floats:
    """For pairs of words laid over each other, the ink that differs where they differ most, in pixels."""
    start, width = strip.words.start, strip.words.width
    pair, step = spread(width[rows])
    own = strip.strip.pixels.take(start[rows][pair] + step, axis=0)
    across = start[others][pair] + ((step + 0.5) * (width[others] / width[rows])[pair]).astype(int)
    other = strip.strip.pixels.take(across, axis=0)
    # Ink counts only if the other print has none near it, since edges never agree.
    extra = cv2.add(cv2.subtract(own, cv2.dilate(other, NEAR)), cv2.subtract(other, cv2.dilate(own, NEAR)))
    by_column = extra @ np.full(extra.shape[1], 1 / 255, np.float32)
    return np.maximum.reduceat(np.convolve(by_column, np.ones(LETTER), "same"), np.flatnonzero(step == 0))
