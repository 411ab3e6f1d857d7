"""What changes from one leaf to the next: the running heads, the font, the paper and the vocabulary."""

import numpy as np

from docsum_gui.core.arrays import ramp, shifted
from docsum_gui.core.words import NO_TERM, Bools, Floats, Ints, Opening
from docsum_gui.structure.layout.leaves import FEWEST_LINES, Leaves
from docsum_gui.structure.roles.classifiers import Features

WINDOW = 3  # leaves on either side of a boundary, whose fonts, heads and vocabularies are compared
FONT_STEPS = (0.07, 0.07, 0.1)  # log ratios of x-height, pitch and line width that tell two designs apart
FEWEST_TERMS = 40  # on either side of a boundary, for their overlap to mean anything
LOST_COHESION = (0.4, 0.8)  # share of the usual overlap of terms that is lost: from no sign to a full one
OTHER_PAPER = (0.015, 0.04)  # log ratio of the paper's sides, likewise; a scanner's crop varies less


def head_signs(leaves: Leaves) -> Features:
    """By leaf: whether the running heads change there, go on, or are missing."""
    lines, from_head = leaves.lines, leaves.depths[0]
    heads = leaves.running & leaves.worded
    rows = lines.rows[heads[lines.runs.index]]
    shared, before, after = _shared_terms(leaves, rows, 2)
    kept = shared / np.minimum(before, after).clip(1)
    headed = leaves.runs.any(
        (from_head < 0.5) & (lines.baseline < (leaves.usual_top - leaves.pitch)[leaves.runs.index])
    )
    around = np.convolve(headed, [1, 1, 0, 1, 1])[2:-2] / 3
    return {
        "heads change": np.maximum(before > 1, 0.5 * (after > 1)) * (1 - ramp(kept, 0.1, 0.4)),
        "heads go on": ramp(kept, 0.5, 0.9) * (shared > 1),
        "head missing": ~headed * around.clip(0, 1),
    }


def change_signs(leaves: Leaves) -> Features:
    """By leaf: whether the font, the paper or the vocabulary changes there."""
    layout, words = leaves.segments.layout, leaves.lines.words
    fonts = np.log(np.column_stack([leaves.size, leaves.pitch, leaves.measure]).clip(0.1)) / FONT_STEPS
    papers = np.log(
        [sorted((layout.leaves[number].width, layout.leaves[number].height)) for number in leaves.number.tolist()]
    )
    known = leaves.text_lines >= FEWEST_LINES
    small = np.flatnonzero(words.opening[:, Opening.LOWER] > 0.5)
    shared, before, after = _shared_terms(leaves, small, WINDOW)
    cohesion = shared / np.minimum(before, after).clip(1)
    enough = np.minimum(before, after) > FEWEST_TERMS
    usual = np.quantile(cohesion[enough], 0.7) if enough.any() else 0
    # The change is seen from the leaves next to it too, though less.
    deepest = cohesion <= 1.15 * np.minimum(*(np.roll(np.where(enough, cohesion, 1), by) for by in (-1, 1)))
    return {
        "other font": ramp(_least_change(fonts, known), 0.6, 1.5),
        "other paper": ramp(_least_change(papers, np.ones(len(known), bool)), *OTHER_PAPER),
        "new vocabulary": ramp(1 - cohesion / max(usual, 0.02), *LOST_COHESION) * enough * (0.5 + 0.5 * deepest),
    }


def _least_change(values: Floats, known: Bools) -> Floats:
    """By leaf: the least difference between any known leaf in the window before it and any in that from it on."""
    places = np.flatnonzero(known)
    if not len(places):
        return np.zeros(len(known))
    split = np.searchsorted(places, np.arange(len(known)))
    before, after = (places[(split[:, None] + np.arange(WINDOW) - by).clip(0, len(places) - 1)] for by in (WINDOW, 0))
    return np.abs(values[before][:, :, None] - values[after][:, None]).max(axis=3).min(axis=(1, 2))


def _shared_terms(leaves: Leaves, rows: Ints, reach: int) -> tuple[Ints, Ints, Ints]:
    """By leaf: how many terms of those rows occur within reach both before it and from it on, and on each side."""
    words, count = leaves.lines.words, len(leaves.runs)
    rows = rows[words.term[rows] != NO_TERM]
    leaf = np.searchsorted(leaves.number, words.leaf[rows])
    term, leaf = np.divmod(np.unique(words.term[rows].astype(np.int64) * (count + 1) + leaf), count + 1)
    far = 2 * (count + reach)
    previous = np.where(shifted(term + 1, -1) == term + 1, shifted(leaf, -1), -far)
    following = np.where(shifted(term + 1, 1) == term + 1, shifted(leaf, 1), far)

    def covering(first: Ints, last: Ints) -> Ints:
        """How many of the ranges hold each leaf."""
        first, stop = first.clip(0, count), (last + 1).clip(0, count)
        some = first < stop
        return np.cumsum(np.bincount(first[some], minlength=count + 1) - np.bincount(stop[some], minlength=count + 1))[
            :-1
        ]

    return (
        covering(np.maximum(previous + 1, leaf - reach + 1), np.minimum(leaf, previous + reach)),
        covering(leaf + 1, np.minimum(leaf + reach, following)),
        covering(np.maximum(leaf - reach + 1, previous + 1), leaf),
    )
