"""Gives a role to each line that is neither running text nor a title, an abstract or a caption.

A quotation passes over furniture in silence, so a line gets such a role only where that is nearly sure.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from docsum_gui.core.arrays import Runs
from docsum_gui.core.document import Figure, Role
from docsum_gui.core.quoting.gaps import DISPLAYS, FURNITURE
from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.structure.layout.leaves import MARGIN_DEPTH, Leaves
from docsum_gui.structure.layout.lines import NONE
from docsum_gui.structure.roles.labelling import SMALL_PRINT, line_chances

SURE = 0.6  # the chance from which a line is furniture
BEYOND_DOUBT = 0.9  # the same for one that a sentence may run into
ATTACHED = 2.5  # pitches from a line of text, within which a display may belong to its sentence
FIRST_MARK = re.compile(r"[1¹](?!\d)|[*†]")


def with_asides(leaves: Leaves, chances: Floats, roles: Ints, figures: Sequence[Figure]) -> Ints:
    """The roles, with one for each line that is still unknown, given the line network's chances of each."""
    lines, body = leaves.lines, roles == Role.BODY
    free = ~_continues_text(leaves, body | (roles == Role.ABSTRACT))
    furniture, display = (np.array(some)[chances[:, some].argmax(axis=1)] for some in (FURNITURE, DISPLAYS))
    others = 1 - 0.9 * (chances[:, Role.HEADING] + free * chances[:, Role.BODY])  # than what it has proved not to be
    share = leaves.segments.passages.mean(chances[:, FURNITURE].sum(axis=1) / others)[leaves.segments.passages.index]
    sure = share > np.where(free, SURE, BEYOND_DOUBT)
    sure &= (furniture != Role.RUNNING_HEAD) | (np.minimum(*leaves.depths) < MARGIN_DEPTH)
    running = (furniture == Role.RUNNING_HEAD) | (leaves.in_margin & (chances[:, Role.RUNNING_HEAD] > SURE / 2))
    found = np.where(sure, furniture, display)
    found[~sure & free & body.any() & (np.cumsum(body) == 0)] = Role.FRONT_MATTER
    found[~sure & free & body.any() & (np.cumsum(body[::-1])[::-1] == 0)] = Role.BACK_MATTER
    for leaf, (x0, y0, x1, y1) in ((figure.leaf, figure.box) for figure in figures):
        level = (lines.leaf == leaf) & (y0 < lines.baseline) & (lines.baseline < y1)
        found[level & (x0 < lines.x1) & (lines.x0 < x1)] = Role.FIGURE
    found[leaves.in_contents | (chances[:, Role.CONTENTS] > SURE)] = Role.CONTENTS
    outermost = (np.minimum(*leaves.depths) < 0.5) & leaves.in_margin
    margin = leaves.furniture | (sure & running) | (outermost & (lines.runs.lengths == 1) & ~leaves.worded)
    found[margin] = np.where(leaves.worded, Role.RUNNING_HEAD, Role.PAGE_NUMBER)[margin]
    return np.where(roles == Role.UNKNOWN, found, roles)


def _continues_text(leaves: Leaves, text: Bools) -> Bools:
    """What is as large as the text, and straight under a sentence that has not ended or over one that has begun."""
    lines, passages, near = leaves.lines, leaves.segments.passages, ATTACHED * leaves.pitch[leaves.runs.index]
    begun = text & (lines.words.opening[lines.first, Opening.LOWER] > 0.5)
    under = (lines.above != NONE) & (text & (lines.closed < 0.5))[lines.above] & (lines.space_above < near)
    over = (lines.below != NONE) & begun[lines.below] & (lines.space_below < near)
    return passages.any(under | over)[passages.index] & (lines.size > SMALL_PRINT * leaves.segments.font.size)


def citing_parts(leaves: Leaves, part: Ints) -> Ints:
    """The part of each line, with the footnotes under a start in mid-page given back to the part that cites them.

    The later part's own begin at a mark that counts from 1 again, or at once if the earlier one has had none.
    """
    lines, runs = leaves.lines, Runs.of(part)
    if leaves.runs.opens[runs.first].all():
        return part
    passages, part = leaves.segments.passages, part.copy()
    notes = (passages.mean(line_chances(leaves)[0][:, Role.FOOTNOTE]) > SURE)[passages.index]
    marked = notes & passages.opens & (lines.words.opening[lines.first, Opening.DIGIT :].sum(axis=1) > 0.5)
    term = lines.words.term[lines.first]
    for earlier, later in pairwise(runs.split(np.arange(len(part)))):
        shared = later[lines.leaf[later] == lines.leaf[earlier[-1]]]
        marks, own = earlier[marked[earlier]], shared[notes[shared]]
        afresh = (term[own] == term[marks[0]]) if len(marks) else np.ones(len(own), bool)
        for place, line in enumerate(own.tolist()):
            afresh[place] = bool(FIRST_MARK.match(text)) if (text := leaves.segments.spelled(line)) else afresh[place]
        afresh &= marked[own] & (leaves.is_text & ~notes)[shared].any()
        part[own[np.cumsum(afresh) == 0]] = part[earlier[0]]
    return part
