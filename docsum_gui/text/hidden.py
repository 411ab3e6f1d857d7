"""The hidden text that OCR lays over a scan fits the ink only roughly."""

from collections.abc import Sequence

import numpy as np

from docsum_gui.model.words import Bools, Floats

MOST_WIDENING = 0.4  # of a word's width
MOST_JUMBLED = 0.1  # of the words come after one that lies to their right
WIDEST_SPACE = 0.63  # ems, for the narrower spaces of a page; a typewriter's are 0.6
FEWEST_LINES = 10  # on a page, to tell its pitch


def is_misfit(extent: Floats, em: Floats, level: Bools) -> bool:
    """Whether a page's words, in the order of the file, are jumbled or far too small. Such OCR is also wrong often.

    `level` tells whether each word but the last shares its baseline with the next.
    """
    gaps = ((extent[1:, 0] - extent[:-1, 1]) / em[1:])[level]
    backwards = (np.diff(extent[:, 0]) < 0)[level]
    return bool(len(gaps) and (backwards.mean() > MOST_JUMBLED or np.quantile(gaps, 0.25) > WIDEST_SPACE))


def widened(extent: Floats, em: Floats, opens_line: Bools) -> Floats:
    """Words start where their ink does, but may end short of it. So each gets most of the space after it."""
    x0, x1 = extent.T
    inner = ~np.roll(opens_line, -1)
    spare = ((np.roll(x0, -1) - x1 - 0.2 * em) / (x1 - x0).clip(1)).clip(0, MOST_WIDENING)
    usual = np.median(spare[inner]) if inner.any() else 0
    return np.column_stack([x0, x1 + np.where(inner, spare, min(usual, MOST_WIDENING / 2)) * (x1 - x0)])


def evened(ems: Sequence[Floats], baselines: Sequence[Floats]) -> list[Floats]:
    """OCR guesses the font's size afresh on each page. The pitch of the lines shows where it is really the same."""
    ratios = np.full(len(ems), np.nan)
    for page, (em, baseline) in enumerate(zip(ems, baselines, strict=True)):
        steps = np.diff(baseline)
        steps = steps[(steps > 0.8 * em[1:]) & (steps < 3 * em[1:])]
        if len(steps) >= FEWEST_LINES:
            ratios[page] = np.median(steps) / np.median(em)
    known = ~np.isnan(ratios)
    factors = np.where(known, ratios / np.median(ratios[known]), 1) if known.any() else np.ones(len(ems))
    # A greater difference is one of spacing, not of size.
    return [em * factor if 0.75 < factor < 1.33 else em for em, factor in zip(ems, factors, strict=True)]
