"""Checks and corrects the geometry of the hidden text that OCR lays over a scan."""

from collections.abc import Sequence

import numpy as np

from docsum_gui.model.words import Bools, Floats

MOST_WIDENING = 0.4  # of a word's width
MOST_JUMBLED = 0.1  # of the words come after one that lies to their right
WIDEST_SPACE = 0.63  # ems, for the narrower spaces of a page; a typewriter's are 0.6
NARROW_SPACE = 0.2  # ems; what is left between two widened words
PITCHES = (0.8, 3)  # ems; a step outside these is not one to the next line
SIZE_ERRORS = (0.75, 1.33)  # factors; a greater difference is one of spacing, not of size
FEWEST_LINES = 10  # on a page, to tell its pitch


def is_misfit(extent: Floats, em: Floats, level: Bools) -> bool:
    """Whether a page's words, in the order of the file, are jumbled or far too small. Such OCR is also wrong often.

    `level` tells whether each word but the last shares its baseline with the next.
    """
    gaps = ((extent[1:, 0] - extent[:-1, 1]) / em[1:])[level]
    backwards = (np.diff(extent[:, 0]) < 0)[level]
    return bool(len(gaps) and (backwards.mean() > MOST_JUMBLED or np.quantile(gaps, 0.25) > WIDEST_SPACE))


def widened(extent: Floats, em: Floats, opens_line: Bools) -> Floats:
    """Give each word most of the space after it: words start where their ink does, but may end short of it."""
    x0, x1 = extent.T
    inner = ~np.roll(opens_line, -1)
    spare = ((np.roll(x0, -1) - x1 - NARROW_SPACE * em) / (x1 - x0).clip(1)).clip(0, MOST_WIDENING)
    usual = np.median(spare[inner]) if inner.any() else 0
    return np.column_stack([x0, x1 + np.where(inner, spare, min(usual, MOST_WIDENING / 2)) * (x1 - x0)])


def evened(ems: Sequence[Floats], baselines: Sequence[Floats]) -> list[Floats]:
    """Give pages of one line pitch one font size, which OCR guesses afresh on each."""
    ratios = np.full(len(ems), np.nan)
    for page, (em, baseline) in enumerate(zip(ems, baselines, strict=True)):
        steps = np.diff(baseline)
        steps = steps[(steps > PITCHES[0] * em[1:]) & (steps < PITCHES[1] * em[1:])]
        if len(steps) >= FEWEST_LINES:
            ratios[page] = np.median(steps) / np.median(em)
    known = ~np.isnan(ratios)
    factors = np.where(known, ratios / np.median(ratios[known]), 1) if known.any() else np.ones(len(ems))
    factors[(factors <= SIZE_ERRORS[0]) | (factors >= SIZE_ERRORS[1])] = 1
    return [em * factor for em, factor in zip(ems, factors, strict=True)]
