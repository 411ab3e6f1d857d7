"""Takes into a text the lines that carry on its sentences, whatever they look like.

The classifier judges a line by its words, so it misses those that are full of capitals, initials, citations or symbols,
and the pieces of a line that a wide space has parted. How a line is set among its neighbours tells better.
"""

import numpy as np

from docsum_gui.core.document import Role
from docsum_gui.core.words import Bools, Ints, Opening
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.layout.line_merge import chains
from docsum_gui.structure.layout.lines import NONE

NEXT_LINE = 1.45  # pitches between the baselines of one paragraph, which a fraction or a script may spread
SAME_TYPE = 0.1  # log of the ratio of x-heights
MISMEASURED = 0.4  # likewise for a line in the midst of a text, which capitals, an underline or a bar may distort
FLUSH = 7  # x-heights by which the lines of a paragraph differ at their start, be it indented or hanging
RAGGED = 7  # x-heights that a full line may leave to spare after the next line's first word
SQUEEZED, CRUMB = 0.6, 0.7  # pitches to the next line, and times the x-height: the crumbs of a hand-drawn underline


def with_continuations(leaves: Leaves, roles: Ints) -> Ints:
    """The roles, with that of the body or the abstract for each unknown line in which one of their sentences runs.

    What is squeezed between two lines in tiny type is no line of the body.
    """
    lines = leaves.lines
    squeezed = np.minimum(lines.space_above, lines.space_below) < SQUEEZED * leaves.pitch[leaves.runs.index]
    crumbs = squeezed & (leaves.scale < CRUMB) & (roles == Role.BODY)
    roles = np.where(crumbs, Role.UNKNOWN, roles)
    head = chains(_carried_on(leaves, roles))
    for role in (Role.BODY, Role.ABSTRACT):
        reached = np.bincount(head[roles == role], minlength=len(roles))[head] > 0
        roles = np.where(reached & (roles == Role.UNKNOWN) & ~crumbs, role, roles)
    return roles


def _carried_on(leaves: Leaves, roles: Ints) -> Ints:
    """For each line, the one whose sentence it carries on, or NONE."""
    segments, lines = leaves.segments, leaves.lines
    text = (roles == Role.BODY) | (roles == Role.ABSTRACT)
    free = text | ((roles == Role.UNKNOWN) & ~leaves.furniture & ~leaves.in_contents)
    (above, below), left = (
        lines.neighbours_among(leaves.worded & (leaves.scale > CRUMB)),
        lines.left,
    )  # specks and underlines part no lines
    reach = NEXT_LINE * leaves.pitch[leaves.runs.index]
    near_above, near_below = (
        (other != NONE) & (np.abs(lines.baseline - lines.baseline[other]) < reach) for other in (above, below)
    )
    small = lines.words.opening[lines.first, Opening.LOWER] > 0.5

    def alike(other: Ints, surely_text: Bools | bool) -> Bools:
        unlike = np.abs(np.log(lines.size / lines.size[other]))
        return free & free[other] & (unlike < np.where(surely_text, MISMEASURED, SAME_TYPE))

    parted = segments.parted & alike(left, True) & ((near_above & text[above]) | (near_below & text[below]))
    start, end = chains(np.where(parted, left, NONE)), np.arange(len(lines))
    pieces = np.flatnonzero(parted)[np.argsort(lines.x0[parted])]
    end[start[pieces]] = pieces
    start, end = start[above], end[start[above]]  # the first and last pieces of the line above

    first_word = lines.words.box[lines.first, 2] - lines.x0
    full = segments.columns[segments.blocks.index[end], 1] - lines.x1[end] - first_word < RAGGED * lines.size
    flush = np.abs(lines.x0 - lines.x0[start]) < FLUSH * lines.size
    wide = (lines.x1 - lines.x0 > 0.85 * (lines.x1[end] - lines.x0[start])) & (lines.runs.lengths > 3)
    between = near_below & (
        (text[above] & text[below] & small[below])
        | (wide & (lines.closed[end] < 0.5) & (text[below] | text[below[below]]))
    )
    follows = near_above & full & flush & ((lines.closed[end] < 0.5) | small | between) & alike(above, between)
    follows &= leaves.worded | between | (lines.closed > 0.5)
    return np.where(parted, left, np.where(follows, above, NONE))
