"""The body and the headings of a script without capitals, where they are plain from the layout alone.

The line network leans on capitals and on English cue words, and without them takes some prose for notes or heads.
"""

import numpy as np

from docsum_gui.core.arrays import shifted
from docsum_gui.core.document import Role
from docsum_gui.core.words import Ints, Opening
from docsum_gui.structure.layout.leaves import Leaves

SAME_SIZE = 0.07  # of the logarithm of an x-height on one leaf; from leaf to leaf it is measured half as well
FULL = 0.75  # of the measure; a ragged line of prose is longer
MOST_FIGURES = 0.2  # share of a block's words; a table or a list of references has more


def with_caseless_text(leaves: Leaves, roles: Ints) -> Ints:
    """Blocks of full lines in the text's font are body, and a short, large or bold line between them a heading."""
    lines, blocks, font = leaves.lines, leaves.segments.blocks, leaves.segments.font
    if not (free := lines.words.caseless[lines.first]).any():
        return roles
    free &= (roles != Role.TITLE) & (roles != Role.ABSTRACT)
    larger, full = np.log(lines.size / font.size), lines.x1 - lines.x0 > FULL * font.measure
    plain = free & (np.abs(larger) < 2 * SAME_SIZE) & (np.abs(np.log(leaves.scale)) < SAME_SIZE)
    marked = free & ~full & ((np.log(leaves.scale) > SAME_SIZE) | (lines.bold > font.bold + 0.5)) & (lines.closed < 0.5)
    figures = blocks.mean(leaves.openings[:, Opening.DIGIT], lines.runs.lengths)
    is_prose = (blocks.sum(plain & full) >= np.maximum(2, blocks.lengths / 2)) & (figures < MOST_FIGURES)
    body = (plain & ~marked & is_prose[blocks.index]) | (roles == Role.BODY)
    body |= plain & ~leaves.furniture & shifted(body & full & (lines.closed < 0.5), -1) & (full | (lines.closed > 0.5))
    heading = marked & shifted(body, 1) & (np.cumsum(body) > 0) & ~leaves.furniture
    return np.where(heading, Role.HEADING, np.where(body, Role.BODY, roles))
