"""Gives a role to each line that is neither running text nor a title, an abstract or a caption.

A quotation passes over furniture in silence, so a line gets such a role only on evidence. The rest stay unknown.
"""

from collections.abc import Sequence

import numpy as np

from docsum_gui.core.arrays import Runs, ranges
from docsum_gui.core.cues import FUNCTION_WORDS, Cue, among
from docsum_gui.core.document import Figure, Role
from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.layout.lines import NONE
from docsum_gui.structure.roles.classifiers import Features

SMALL_PRINT = 0.95  # of the text's x-height, below which a block is in smaller type
PULL_QUOTE = 1.35  # times the text's x-height, in a block of several words
FORMULA = 0.45  # share of a line's words that are figures, symbols or single letters

# In pitches
ATTACHED = 2.5  # from a line of text, within which a display may belong to its sentence
SET_OFF = 1.5  # above a block that does not carry on the text over it
OUTSIDE = 0.7  # beyond the usual first or last line of text, from which a line is in the margin
PICTURE = 6  # each way; a smaller graphic may be a bracket or a root

# In x-heights
NARROW = 2.2  # a narrower word is a letter or a sign
WIDEST_FOLIO = 7  # "- 123 -"


def with_asides(leaves: Leaves, features: Features, roles: Ints, figures: Sequence[Figure]) -> Ints:
    """The roles, with one for each unknown line that shows what it is, and each note or cell that passed for body."""
    lines, words, blocks = leaves.lines, leaves.lines.words, leaves.segments.blocks
    notes, sure_notes = _footnotes(leaves, features, roles)
    roles = np.where(sure_notes & (roles == Role.BODY), Role.UNKNOWN, roles)
    cells = (roles == Role.BODY) & _may_be_cells(leaves, features)
    given, roles = roles, np.where(cells, Role.UNKNOWN, roles)
    body = roles == Role.BODY
    free = ~_continues_text(leaves, body | (roles == Role.ABSTRACT))
    number = (lines.runs.lengths <= 3) & ~leaves.worded & (lines.x1 - lines.x0 < WIDEST_FOLIO * lines.size)
    margin, floating = _in_margins(leaves, body, free, number), _floats(leaves, roles)
    symbols = (words.opening[:, Opening.DIGIT :].sum(axis=1) > 0.5) | (np.diff(words.core)[:, 0] < NARROW * words.size)
    formula = lines.mean(symbols) > FORMULA
    pulled = (blocks.mean(leaves.scale) > PULL_QUOTE) & (blocks.sum(lines.runs.lengths) > 3)
    pulled &= blocks.mean(lines.mean(symbols & ~among(words.cue, FUNCTION_WORDS))) < FORMULA / 3
    signs = {
        Role.PAGE_NUMBER: margin & number,
        Role.RUNNING_HEAD: margin & ~(notes & leaves.is_text),
        Role.CONTENTS: leaves.in_contents,
        Role.FIGURE: _in_pictures(leaves, figures, body) | ((floating == Cue.FIGURE) & free),
        Role.TABLE: (floating == Cue.TABLE) & free,
        Role.BACK_MATTER: (np.cumsum(body[::-1])[::-1] == 0) & body.any() & free,
        Role.FOOTNOTE: notes,
        Role.SIDEBAR: pulled[blocks.index] | ((features["framed"] > 0.5) & free & ~formula),
        Role.FRONT_MATTER: (np.cumsum(body) == 0) & body.any() & free,
        Role.FORMULA: formula,
        Role.LIST: features["crowded"] > 0.1,
    }
    cells &= signs[Role.FIGURE] | signs[Role.TABLE] | (signs[Role.LIST] & ~leaves.segments.parted & free)
    found = np.select(list(signs.values()), list(signs), Role.UNKNOWN)
    return np.where((given == Role.UNKNOWN) | cells, found, given)


def _may_be_cells(leaves: Leaves, features: Features) -> Bools:
    """The lines of blocks that have no full line, and that are in small print or among other short ones."""
    blocks = leaves.segments.blocks
    odd = (features["crowded"] > 0.1) | (leaves.scale < SMALL_PRINT) | ~leaves.worded
    return (~blocks.any((leaves.width > 0.8) | (leaves.lines.closed > 0.5)) & (blocks.mean(odd) > 0.5))[blocks.index]


def _continues_text(leaves: Leaves, text: Bools) -> Bools:
    """The passages that lie straight under a sentence that has not ended, or straight over one that has begun."""
    lines, passages, near = leaves.lines, leaves.segments.passages, ATTACHED * leaves.pitch[leaves.runs.index]
    begun = text & (lines.words.opening[lines.first, Opening.LOWER] > 0.5)
    under = (lines.above != NONE) & (text & (lines.closed < 0.5))[lines.above] & (lines.space_above < near)
    over = (lines.below != NONE) & begun[lines.below] & (lines.space_below < near)
    alike = passages.mean(leaves.scale, lines.runs.lengths) > SMALL_PRINT
    return (passages.any(under | over) & alike)[passages.index]


def _in_margins(leaves: Leaves, body: Bools, free: Bools, number: Bools) -> Bools:
    """Running heads and feet and page numbers: they recur, or stand outside the text of the leaves around them."""
    lines, leaf = leaves.lines, leaves.runs.index
    first = leaves.runs.min(np.where(body, lines.baseline, np.inf))
    last = leaves.runs.max(np.where(body, lines.baseline, -np.inf))
    top = np.minimum(leaves.around(first, 0.2), first) - OUTSIDE * leaves.pitch
    foot = np.maximum(leaves.around(last, 0.8), last) + OUTSIDE * leaves.pitch
    outside = (lines.baseline < top[leaf]) | (lines.baseline > foot[leaf])
    beyond = (lines.baseline < first[leaf]) | (lines.baseline > last[leaf])
    outermost = beyond & (np.minimum(*leaves.depths) < SET_OFF)
    apart = np.minimum(*(np.abs(lines.baseline - edge[leaf]) for edge in (first, last))) > SET_OFF * leaves.pitch[leaf]
    head = outside & ~leaves.is_text & (free | (apart & outermost & leaves.worded))
    head &= outermost | (np.cumsum(body) > 0)  # the rest is front matter
    return (leaves.running & beyond) | head | (number & (outside | outermost | (beyond & apart & free)))


def _floats(leaves: Leaves, roles: Ints) -> Ints:
    """The cue of a caption that shares each line's stretch between running text or is level with it, or NONE."""
    caption = roles == Role.CAPTION
    stretches = Runs(Runs.of(caption | (roles == Role.UNKNOWN)).opens | leaves.runs.opens)
    cue, level = stretches.max(caption * leaves.segments.labels), leaves.lines.baseline
    found = cue[stretches.index]
    for stretch in np.flatnonzero(cue == Cue.TABLE).tolist():  # one across two columns is read in two stretches
        own = leaves.own(leaves.runs.index[stretches.first[stretch]])
        levels = level[stretches.first[stretch] : stretches.last[stretch] + 1]
        found[own[(found[own] == Cue.NONE) & (levels.min() <= level[own]) & (level[own] <= levels.max())]] = cue[
            stretch
        ]
    return found.astype(int)


def _in_pictures(leaves: Leaves, figures: Sequence[Figure], body: Bools) -> Bools:
    """The lines that lie in a figure, or in a large graphic that holds no running text."""
    lines, segments = leaves.lines, leaves.segments
    inside, centres = np.zeros(len(lines), bool), (lines.box[:, :2] + lines.box[:, 2:]) / 2
    for leaf, first, last in zip(leaves.number.tolist(), leaves.runs.first, leaves.runs.last + 1, strict=True):
        boxes = segments.graphics[leaf]
        boxes = boxes[(boxes[:, 2:] - boxes[:, :2]).min(axis=1) > PICTURE * segments.font.pitch].tolist()
        if boxes := boxes + [figure.box for figure in figures if figure.leaf == leaf]:
            corners, own = np.array(boxes)[:, None], centres[first:last]
            held = ((corners[..., :2] < own) & (own < corners[..., 2:])).all(axis=2)
            inside[first:last] = np.compress((held & body[first:last]).sum(axis=1) < 2, held, axis=0).any(axis=0)
    return inside


def _footnotes(leaves: Leaves, features: Features, roles: Ints) -> tuple[Bools, Bools]:
    """The lines from a note's first block to the foot of its column, and those of them that are notes beyond doubt.

    Such a block lies below all the text there, and is in small print, under a rule, or as wide as the text yet set off.
    """
    segments, lines, blocks = leaves.segments, leaves.lines, leaves.segments.blocks
    first, count, boxes = blocks.first, lines.runs.lengths, blocks.bounds(lines.box)
    small = (
        blocks.mean(lines.size, count)
        < SMALL_PRINT * np.maximum(leaves.size, segments.font.size)[leaves.runs.index[first]]
    )
    body = blocks.any(roles == Role.BODY)
    text = body & ~small
    marked = lines.words.opening[lines.first[first], Opening.DIGIT :].sum(axis=1) > 0.5
    ruled, spaced = features["rule above"][first] > 0.5, lines.space_above[first] > SET_OFF * segments.font.pitch
    wide = (blocks.lengths > 1) & (boxes[:, 2] - boxes[:, 0] > 0.85 * segments.font.measure) & blocks.any(count > 5)
    upper, lower = _one_over_another(boxes, lines.leaf[first])

    def any_of(chosen: Bools, mine: Ints, theirs: Ints) -> Bools:
        return np.bincount(mine[chosen[theirs]], minlength=len(blocks)) > 0

    opens = ~body & blocks.any(leaves.worded) & any_of(body, lower, upper)
    sure = opens & small & (ruled | (marked & wide)) & any_of(text, lower, upper) & ~any_of(text, upper, lower)
    sure &= ~blocks.any(roles == Role.CAPTION) & ~any_of(blocks.any(roles == Role.CAPTION), lower, upper)
    notes = sure | (opens & (small | ruled | (wide & (spaced | marked))) & ~any_of(body, upper, lower))
    return (notes | any_of(notes, lower, upper))[blocks.index], any_of(sure, lower, upper)[blocks.index]


def _one_over_another(boxes: Floats, leaf: Ints) -> tuple[Ints, Ints]:
    """Every two boxes of one leaf that overlap from side to side, the upper one first."""
    leaves = Runs.of(leaf)
    counts = leaves.lengths[leaves.index]
    one, other = np.repeat(np.arange(len(leaf)), counts), ranges(leaves.first[leaves.index], counts)
    x0, y0, x1, _ = boxes.T
    over = (y0[one] < y0[other]) & (x0[one] < x1[other]) & (x0[other] < x1[one])
    return one[over], other[over]
