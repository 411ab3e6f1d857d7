"""Column rules, which no line of text crosses however close it comes. A worn rule is joined up from its pieces."""

import cv2
import numpy as np

from docsum_gui.core.words import Bools, Floats
from docsum_gui.vision.groups import pick
from docsum_gui.vision.ink_loops import connected

MIN_RULE = 25  # letters, all its pieces together; a bracket or a bar in the margin is shorter
MAX_BREAK = 80  # letters between two pieces of one rule
MAX_DRIFT = 1, 0.02  # letters by which they may be out of line, and letters more for each letter between them
MAX_LEAN = 0.05  # the slope by which a rule may be out of upright
MIN_BREAKS = 3  # a rule with so many is worn, and may have lost its ends too
STEP = 8  # letters; the length of the sections in which a rule is followed, about four lines
STRADDLE = 0.3  # letters; a component that reaches so far to both sides lies across the rule
MIN_STRADDLERS = 3  # to a section; so many are running text, and fewer may be letters stuck to the rule
PARALLEL = 3  # letters from a rule, where its columns have begun
MAX_ON_RULE = 0.4  # straddlers on a rule for each on those parallels
HEADLINE = 2.5  # letters high; one such straddler is enough
CLEARANCE = 0.3  # letters on either side of a rule that belong to no line
MAX_PIECES = 1500  # more are hatching


def upright_sides(outline: Floats, letter: float) -> Floats:
    """The long upright sides of a frame, or of rules that meet, as the boxes of short pieces."""
    corners = cv2.approxPolyDP(outline.astype(np.float32), letter / 2, True)[:, 0]
    pieces = [np.empty((0, 4))]
    for start, stop in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        across, down = np.abs(stop - start)
        if down > STEP * letter and across < MAX_LEAN * down:
            knots = np.linspace(start, stop, int(down / (STEP * letter)) + 1)
            pieces.append(np.hstack([np.minimum(knots[:-1], knots[1:]), np.maximum(knots[:-1], knots[1:])]))
    return np.vstack(pieces)


def find_column_rules(pieces: Floats, boxes: Floats, letter: float) -> Floats:
    """The sections (x, top, bottom) of the rules that upright `pieces` are part of, among the text's `boxes`."""
    length = pieces[:, 3] - pieces[:, 1]
    if length.sum() < MIN_RULE * letter or len(pieces) > MAX_PIECES or not len(boxes):
        return np.empty((0, 3))
    x = pieces[:, ::2].mean(axis=1)
    apart = np.maximum(pieces[:, 1] - pieces[:, 3:], pieces[:, 1:2] - pieces[:, 3]).clip(0)
    in_line = np.abs(x - x[:, None]) < MAX_DRIFT[0] * letter + MAX_DRIFT[1] * apart
    chain = connected(len(pieces), *np.nonzero(in_line & (apart < MAX_BREAK * letter)))
    long = np.flatnonzero(np.bincount(chain, length) >= MIN_RULE * letter)
    return np.vstack([np.empty((0, 3)), *(_followed(pieces[chain == rule], boxes, letter) for rule in long)])


def _followed(pieces: Floats, boxes: Floats, letter: float) -> Floats:
    """One rule's sections: along its pieces, and if it is worn, on from them until text lies across its way."""
    pieces = pieces[np.argsort(pieces[:, 1])]
    is_worn = np.count_nonzero(pieces[1:, 1] - np.maximum.accumulate(pieces[:-1, 3]) > letter / 4) >= MIN_BREAKS
    if is_worn:
        edges = np.arange(boxes[:, 1].min(), boxes[:, 3].max() + STEP * letter, STEP * letter)
        top, bottom = edges[:-1], edges[1:]
    else:
        top, bottom = pieces[:, 1], pieces[:, 3]
    middles = (pieces[:, :2] + pieces[:, 2:]) / 2
    x = np.interp((top + bottom) / 2, *middles[np.argsort(middles[:, 1])].T[::-1])
    sections, reach = np.column_stack([x, top, bottom]), (PARALLEL + 1) * letter
    boxes = pick(boxes, (boxes[:, 2] > x.min() - reach) & (boxes[:, 0] < x.max() + reach))
    across = _crossing(boxes, sections, STRADDLE * letter)
    is_headline = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) > HEADLINE * letter
    limit = MIN_STRADDLERS * np.maximum((bottom - top) / (STEP * letter), 1)
    is_open = across.sum(axis=0) < limit
    if is_worn:  # where the ink has run, letters stick to it for a line or two
        is_open[1:-1] |= is_open[:-2] & is_open[2:]
    is_open &= ~across[is_headline].any(axis=0)
    is_ruled = ((pieces[:, 1:2] < bottom) & (pieces[:, 3:] > top)).any(axis=0)
    # Over a whole stretch, far fewer letters lie on a rule than on a parallel through the text beside it.
    stretch = np.cumsum(np.diff(is_ruled, prepend=False))
    on, left, right = (
        np.bincount(stretch, _crossing(boxes, sections + np.array([by, 0, 0]), STRADDLE * letter).sum(axis=0))
        for by in (0, -PARALLEL * letter, PARALLEL * letter)
    )
    is_open &= (on <= MAX_ON_RULE * (left + right) / 2)[stretch]
    run = np.cumsum(~is_open)
    return sections[is_open & np.isin(run, run[is_open & is_ruled])]


def parted(boxes: Floats, sections: Floats, letter: float) -> Floats:
    """The boxes, cut back from the rules: one that lies across a rule becomes two, and a crumb of the rule none."""
    if not len(sections):
        return boxes
    reach = CLEARANCE * letter
    # Only the few boxes that reach over the x of some section need be tried with each.
    first, last = np.searchsorted(np.sort(sections[:, 0]), (boxes[:, 0] - reach, boxes[:, 2] + reach))
    near = np.flatnonzero(last > first)
    box, section = np.nonzero(_crossing(boxes[near], sections, -reach))
    box = near[box]
    left, right = boxes[box], boxes[box]
    left[:, 2] = np.minimum(left[:, 2], sections[section, 0] - reach)
    right[:, 0] = np.maximum(right[:, 0], sections[section, 0] + reach)
    halves = np.vstack([left, right])
    return np.vstack([np.delete(boxes, box, axis=0), halves[halves[:, 2] - halves[:, 0] > reach]])


def _crossing(boxes: Floats, sections: Floats, reach: float) -> Bools:
    """(boxes, sections): whether the box is level with the section, and reaches that far to both sides of it."""
    x, top, bottom = sections.T[..., None]
    level = (boxes[:, 1] + boxes[:, 3]) / 2
    return ((boxes[:, 0] + reach < x) & (boxes[:, 2] - reach > x) & (top <= level) & (level < bottom)).T
