"""Describes each leaf to the network of models/structure-starts.onnx, which tells what begins on it."""

from collections.abc import Sequence
from enum import IntEnum, auto
from itertools import pairwise

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.cues import Cue
from docsum_gui.core.runtime import shipped_network
from docsum_gui.core.words import Bools, Floats, Opening
from docsum_gui.structure.layout.leaves import LARGER, Leaves
from docsum_gui.structure.layout.page_numbers import PageNumber, numbered_leaves
from docsum_gui.structure.parts.page_changes import change_signs, head_signs
from docsum_gui.structure.titles.front_lines import Description, as_seen, looks, said_elsewhere
from docsum_gui.structure.titles.wording import wording_of

STRETCH = 40  # leaves that the network compares with each other, at most
HEAD_LINES, FOOT_LINES = 7, 3  # of a leaf, which the network reads one by one
ONE_FONT = 0.04  # log of the ratio of x-heights in large type; its sizes lie a fifth apart
TELLING = (Cue.ABSTRACT, Cue.KEYWORDS, Cue.INTRODUCTION, Cue.REFERENCES, Cue.FIGURE, Cue.TABLE)


class Opens(IntEnum):
    """What may begin on a leaf, in the order of the network's outputs."""

    DOCUMENT = 0
    CHAPTER = auto()
    APPARATUS = auto()  # a preface, the contents, an index


def opening_chances(leaves: Leaves, printed: Sequence[PageNumber]) -> Floats:
    """By leaf: the chance of each of Opens."""
    count = len(leaves.runs)
    if count == 1:
        return np.zeros((1, len(Opens)))
    features, lines, neighbours = describe_leaves(leaves, printed)
    stretches = np.array_split(np.arange(count), -(-count // STRETCH))
    inputs = ((features[own], lines[own], neighbours[own].clip(own[0], own[-1]) - own[0]) for own in stretches)
    return np.vstack([shipped_network("structure-starts", optimize=False)(*own)[0] for own in inputs])


def describe_leaves(leaves: Leaves, printed: Sequence[PageNumber]) -> Description:
    """A row for each leaf: what it holds, what changes there, and its first and last lines."""
    lines, runs, places = leaves.lines, leaves.runs, np.arange(len(leaves.runs))
    first_text = np.minimum.reduceat(np.where(leaves.is_text, np.arange(len(lines)), len(lines) - 1), runs.first)
    cues = lines.words.cue[lines.first] * (lines.words.opening[lines.first, Opening.LOWER] < 0.5)
    counts = [leaves.text_lines, leaves.word_counts / 10, runs.sum(leaves.in_contents), runs.sum(~leaves.worded)]
    counts += [runs.sum(leaves.titles), runs.sum(leaves.display & ~leaves.above_text), places.clip(max=8) * 1.0]
    columns = [
        *(np.log1p(count) / 2 for count in counts),
        *(runs.any(cues == cue) for cue in TELLING),
        *_numbering(leaves, printed),
        *head_signs(leaves),
        *change_signs(leaves),
        np.tanh((leaves.text_top - leaves.usual_top) / leaves.pitch / 6),
        np.tanh(shifted(leaves.room_below, -1) / 5),
        np.diff(leaves.number, prepend=0) > 1,  # after a blank leaf
        lines.words.opening[lines.first[first_text], Opening.LOWER] * (leaves.text_lines > 0),
        shifted(_ends_open(leaves), -1),
        _as_in_mid_page(leaves),
    ]
    neighbours = (places[:, None] + [-1, 1, 2]).clip(0, places[-1])
    return Description(np.array(columns, np.float32).T, _outer_lines(leaves), neighbours)


def _outer_lines(leaves: Leaves) -> Floats:
    """(leaves, lines, features), with zeros where a leaf has fewer. A speck counts for nothing."""
    lines, leaf = leaves.lines, leaves.runs.index
    solid = np.flatnonzero(leaves.worded | leaves.titles | ~leaves.runs.any(leaves.worded)[leaf])
    solid = solid[np.lexsort((lines.baseline[solid], leaf[solid]))]
    runs, place = Runs.of(leaf[solid]), np.arange(len(solid))
    down, up = place - runs.first[runs.index], runs.last[runs.index] - place
    outer = (down < HEAD_LINES) | (up < FOOT_LINES)
    own, slot = solid[outer], np.where(down < HEAD_LINES, down, HEAD_LINES + up)[outer]
    seen, pitch = as_seen(leaves, own, leaf[own]), leaves.pitch[leaf[own]]
    widths = np.array([paper.width for paper in leaves.segments.layout.leaves])[lines.leaf[own]]
    columns = [
        *looks(seen, leaves.size[leaf[own]] / widths),
        *said_elsewhere(seen),
        *(column[own] for column in (leaves.running, leaves.is_text, leaves.centred, leaves.above_text)),
        *(np.tanh(space[own] / pitch / 3) for space in (lines.space_above, lines.space_below)),
        np.tanh((lines.baseline[own] - leaves.usual_top[leaf[own]]) / pitch / 5),
        *(slot == 0, slot == 1, slot < HEAD_LINES, np.ones(len(own))),
        *wording_of(seen.text.tolist()).T,
    ]
    found = np.zeros((len(leaves.runs), HEAD_LINES + FOOT_LINES, len(columns)), np.float32)
    found[leaf[own], slot] = np.array(columns, np.float32).T
    return found


def _as_in_mid_page(leaves: Leaves) -> Bools:
    """By leaf: whether more lines of its title's size stand under text than over it, as sections' headings do."""
    sizes = np.log(leaves.lines.size)
    large = leaves.display & (leaves.scale > LARGER) & leaves.segments.blocks.opens
    own = leaves.runs.max(np.where(leaves.titles & leaves.worded, sizes, -np.inf))
    under, over = (
        np.diff(np.searchsorted(np.sort(sizes[large & chosen]), [own - ONE_FONT, own + ONE_FONT]), axis=0)[0]
        for chosen in (~leaves.above_text, leaves.above_text)
    )
    return np.asarray(under > over)


def _ends_open(leaves: Leaves) -> Bools:
    """By leaf: whether its last line of text is full and has no stop."""
    last = np.maximum.reduceat(np.arange(len(leaves.lines)) * leaves.is_text, leaves.runs.first)
    return (leaves.lines.closed[last] < 0.5) & (leaves.width[last] > 0.9) & (leaves.text_lines > 0)


def _numbering(leaves: Leaves, printed: Sequence[PageNumber]) -> list[Bools]:
    """By leaf: whether the page numbers begin there, break off or go on."""
    numbers = numbered_leaves(printed, len(leaves.segments.layout.leaves))
    here = [numbers.get(leaf) for leaf in leaves.number.tolist()]
    pairs = list(zip([None, *here], here, strict=False))
    goes_on = np.array([bool(a and b and a.run == b.run) for a, b in pairs])
    read = np.isin(leaves.number, [number.leaf for number in printed])
    enclosed = np.zeros(len(here), bool)  # by two printed numbers of one run
    for before, after in pairwise(printed):
        enclosed[slice(*np.searchsorted(leaves.number, [before.leaf + 1, after.leaf + 1]))] = before.run == after.run
    after_roman = np.array([bool(a and a.style in "iI") for a, _ in pairs])
    skips = np.array([bool(a and b and a.style == b.style and 0 < b.value - a.value < 4) for a, b in pairs])
    one = np.array([bool(b and b.value == 1 and b.style == "1") for b in here])
    return [
        one & (read | shifted(read, 1) | shifted(read, 2)),
        np.array([bool(a or b) for a, b in pairs]) & ~goes_on & ~skips,
        *(enclosed, read, after_roman),
    ]
