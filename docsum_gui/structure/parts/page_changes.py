"""What changes from one leaf to the next: the running heads, the font, the paper and the vocabulary."""

import numpy as np

from docsum_gui.core.words import NO_TERM, Bools, Floats, Ints, Opening
from docsum_gui.structure.layout.leaves import FEWEST_LINES, Leaves

WINDOW = 3  # leaves on either side of a boundary, whose fonts, heads and vocabularies are compared
FONT_STEPS = (0.07, 0.07, 0.1)  # log ratios of x-height, pitch and line width that tell two designs apart
FEWEST_TERMS = 40  # on either side of a boundary, for their overlap to mean anything
OTHER_PAPER = 0.04  # log ratio of the sides of two papers; a scanner's crop varies less


def head_signs(leaves: Leaves) -> list[Floats]:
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
    return [np.tanh(before / 2), np.tanh(after / 2), kept, ~headed * around.clip(0, 1)]


def change_signs(leaves: Leaves) -> list[Floats]:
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
    return [
        np.tanh(_least_change(fonts, known) / 2),
        np.tanh(_least_change(papers, np.ones(len(known), bool)) / OTHER_PAPER),
        np.tanh(1 - cohesion / max(usual, 0.02)) * enough,
    ]


def _least_change(values: Floats, known: Bools) -> Floats:
    """By leaf: the least difference between any known leaf in the window before it and any in that from it on."""
    places = np.flatnonzero(known)
    if not len(places):
        return np.zeros(len(known))
    split = np.searchsorted(places, np.arange(len(known)))
    before, after = (places[(split[:, None] + np.arange(WINDOW) - by).clip(0, len(places) - 1)] for by in (WINDOW, 0))
    return np.abs(values[before][:, :, None] - values[after][:, None]).max(axis=3).min(axis=(1, 2))


def _shared_terms(leaves: Leaves, rows: Ints, reach: int) -> Ints:
    """By leaf: how many terms of those rows occur within reach both before it and from it on, and on each side."""
    words = leaves.lines.words
    rows = np.sort(rows[words.term[rows] != NO_TERM])
    own = np.split(words.term[rows], np.searchsorted(words.leaf[rows], leaves.number[1:]))
    terms = [set[int]()] * reach + [set(each.tolist()) for each in own]
    spans = [set().union(*terms[first : first + reach]) for first in range(len(terms))]
    return np.array([(len(a & b), len(a), len(b)) for a, b in zip(spans, spans[reach:], strict=False)]).T
