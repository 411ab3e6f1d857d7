"""Finds a printed table of contents, whose lines are neither text nor headings."""

import numpy as np

from docsum_gui.core.arrays import Runs
from docsum_gui.core.words import NO_TERM, Bools, Floats, Opening
from docsum_gui.structure.layout.blocks import Segmentation

FEWEST_ENTRIES, ENTRY_SHARE = 5, 0.25  # page numbers in a table of contents, and their share of its leaf's lines
CONTENTS_LEAVES = 12  # among the first so many, and a twentieth of the rest
SHORTEST_PARAGRAPH = 6  # full lines without a page number, past which a leaf is text


def contents_lines(
    segments: Segmentation, runs: Runs, sizes: Floats, pitches: Floats, width: Floats, worded: Bools
) -> Bools:
    """Which lines lie where many end in a number set well apart. `runs`, `sizes` and `pitches` are by leaf."""
    lines, words = segments.lines, segments.lines.words
    leaf, size = runs.index, sizes[runs.index]
    before = lines.rows[(lines.runs.last - 1).clip(lines.runs.first)]
    apart = (
        (before == lines.last)
        | (words.box[lines.last, 0] - words.box[before, 2] > 3 * size)
        | (words.term[before] == NO_TERM)
    )
    edge = runs.quantile(lines.x1, np.ones(len(lines)), 0.9)[leaf]
    folio = (words.opening[lines.last, Opening.DIGIT] > 0.5) & apart & (np.abs(lines.x1 - edge) < 2 * size)
    entries, numbers = runs.sum(worded), runs.sum(lines.runs.sum(words.opening[lines.rows, Opening.DIGIT]))
    listed = (runs.sum(folio) >= np.maximum(FEWEST_ENTRIES, ENTRY_SHARE * entries)) & (numbers < 2.5 * entries)
    listed &= lines.leaf[runs.first] < CONTENTS_LEAVES + len(segments.layout.leaves) // 20
    top, bottom = runs.min(np.where(folio, lines.baseline, np.inf)), runs.max(lines.baseline * folio)
    paragraph = segments.blocks.sum(width > 0.9) > SHORTEST_PARAGRAPH
    paragraph &= segments.blocks.mean(folio) < ENTRY_SHARE / 2
    listed &= runs.sum(paragraph[segments.blocks.index]) == 0
    return listed[leaf] & (lines.baseline > (top - 1.5 * pitches)[leaf]) & (lines.baseline < bottom[leaf] + size)
