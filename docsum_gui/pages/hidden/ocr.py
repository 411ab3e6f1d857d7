"""Checks the unseen words that OCR lays over a scan against the scan's ink, for `--route text` and for copies."""

from dataclasses import replace

import cv2
import numpy as np

from docsum_gui.core.words import Bools, Floats
from docsum_gui.pages.hidden.ink import LeafInk
from docsum_gui.pages.text.extraction import LayerWords

MOST_WIDENING = 0.4  # of a word's width
WIDEST_SPACE = 0.63  # ems, for the narrower spaces of a page; a typewriter's are 0.6
LEAST_SPACE = 0.14  # ems; a narrower one is between the letters of a word
MOST_SHIFT = 0.7  # ems, from where a word is said to start to where its ink does
INK_BAND = (-0.7, 0.05)  # ems from the baseline: all letters and stops, and nothing of the next line
BARRED = 0.4  # ems of a word under a bar: a letter
LARGE_TYPE = 1.6  # times the usual size
LEAST_INK = 0.02  # of a word's box; the thinnest print fills a tenth
LEVEL_BAND, RAISED_BAND = (0.55, 0), (0.95, -0.55)  # ems above and below the baseline: small letters; a footnote's mark
RAISED_INK = 0.1  # of the raised band; the descenders of the line above fill less


def fitted(words: LayerWords, opens_line: Bools, ink: LeafInk) -> LayerWords:
    """Move the ends of each word to those of its ink. A word with no ink near keeps its place."""
    x0, x1 = words.x0.copy(), words.x1.copy()
    sums = cv2.integral(cv2.max(ink.strokes, ink.bars))
    firsts = np.flatnonzero(opens_line)
    for first, stop in zip(firsts.tolist(), [*firsts[1:].tolist(), len(words)], strict=True):
        line = slice(first, stop)
        em, middles = words.em[(first + stop) // 2], (x0[line] + x1[line]) / 2
        reach = np.array([x0[first] - em, x1[stop - 1] + 2 * em]) * ink.zoom
        columns = np.arange(*reach.clip(0, sums.shape[1] - 1).astype(int))
        baseline = np.interp(columns / ink.zoom, middles, words.baseline[line])
        top, bottom = (((baseline + by * em) * ink.zoom).clip(0, len(sums) - 1).astype(int) for by in INK_BAND)
        counts = sums[bottom, columns + 1] - sums[bottom, columns] - sums[top, columns + 1] + sums[top, columns]
        inked = columns[counts > 1] / ink.zoom
        if len(inked):
            breaks = np.flatnonzero(np.diff(inked) > LEAST_SPACE * em)
            starts, ends = inked[np.append(0, breaks + 1)], inked[np.append(breaks, -1)] + 1 / ink.zoom
            x0[line], x1[line] = _fitted_line(x0[line], x1[line], starts, ends, em)
            bar_starts = columns[ink.bars[((top + bottom) // 2).clip(max=len(sums) - 2), columns] > 0] / ink.zoom
            next_bar = np.append(bar_starts, np.inf)[np.searchsorted(bar_starts, x0[line])]
            x1[line] = np.minimum(x1[line], np.maximum(words.x1[line], next_bar))  # no word grows into a bar
    return replace(words, x0=x0, x1=x1)


def _fitted_line(x0: Floats, x1: Floats, starts: Floats, ends: Floats, em: float) -> tuple[Floats, Floats]:
    """The new x0 and x1 of a line's words, given where its runs of ink start and end.

    A word starts at the near run with most room before it, and ends with the last run before the next word.
    """
    room = np.append(em, starts[1:] - ends[:-1]).clip(max=em / 2)
    shifts = np.abs(starts - x0[:, None])
    run = (shifts - 2 * room).argmin(axis=1)
    has_ink = ((ends > x0[:, None] + LEAST_SPACE * em) & (starts < x0[:, None] + MOST_SHIFT * em)).any(axis=1)
    shift = np.where(has_ink, shifts[np.arange(len(run)), run], np.inf)
    nearest = np.full(len(starts), np.inf)
    np.minimum.at(nearest, run, shift)
    new_x0 = np.where((shift < MOST_SHIFT * em) & (shift == nearest[run]), starts[run], x0)
    limits = np.append(new_x0[1:], np.inf)
    # Ink far past a word's claimed end, or after a wide space at the end of the line, is not the word's.
    latest = np.minimum(limits - LEAST_SPACE * em, x1 + np.minimum(MOST_WIDENING * (x1 - x0), em))
    wide = starts[1:][(starts[1:] - ends[:-1] > WIDEST_SPACE * em) & (starts[1:] > new_x0[-1])]
    latest[-1] = min([latest[-1], *wide[:1]])
    last = np.searchsorted(starts, latest) - 1
    found = (last >= 0) & (ends[last] > new_x0)
    new_x1 = np.minimum(np.where(found, np.minimum(ends[last], x1 + 2 * em), x1), limits)
    return new_x0, np.maximum(new_x1, new_x0 + LEAST_SPACE * em)


def under_bars(words: LayerWords, ink: LeafInk) -> Bools:
    """Whether a bar lies on each word, or on a letter's width of it. Large type has strokes as wide as a bar."""
    widths, share = words.x1 - words.x0, ink.shares(ink.bars, words.boxes())
    large = words.em > LARGE_TYPE * ink.em
    return np.where(large, share > 0.9, share * widths > np.minimum(widths / 2, BARRED * words.em))


def on_blank_paper(words: LayerWords, ink: LeafInk) -> Bools:
    """Whether the scan shows nothing where each word should be. A single letter may be OCR's reading of a speck."""
    lettered = np.array([sum(map(str.isalnum, text)) > 1 for text in words.text], bool)
    inked = ink.strokes | ink.dark
    level, raised = (ink.shares(inked, words.boxes(*band)) for band in (LEVEL_BAND, RAISED_BAND))
    return lettered & (level < LEAST_INK) & (raised < RAISED_INK)
