"""The role of each line, from what two classifiers say of it."""

from enum import IntEnum, auto

import numpy as np

from docsum_gui.model.document import Bounds, Role
from docsum_gui.model.words import NO_TERM, Bools, Floats, Ints, Opening
from docsum_gui.structure.blocks import Galley
from docsum_gui.structure.classifiers import classifier
from docsum_gui.structure.features import line_features
from docsum_gui.structure.front import abstract_lines, title_lines
from docsum_gui.structure.landmarks import place_features
from docsum_gui.structure.runs import shifted
from docsum_gui.structure.zones import Zone, heeding_introduction, line_of, main_zone


class Kind(IntEnum):
    """What a line is, if it lies between the front and the back matter."""

    PROSE = 0
    HEADING = auto()
    ASIDE = auto()


LONGEST_NOTE = 100  # words
FARTHEST_TEXT = 30  # lines from a heading to its first paragraph; a small table may come between
ROLES_OF_KINDS = np.array([Role.BODY.value, Role.HEADING.value, Role.ASIDE.value])


def find_roles(galley: Galley, bounds: Bounds) -> Ints:
    """The value of each line's Role. Captions are still among the asides."""
    features = line_features(galley)
    zones, kinds = classifier("zones")(features | place_features(galley, features)), classifier("kinds")(features)
    zones = heeding_introduction(galley, zones, kinds[:, Kind.HEADING])
    roles = _running_roles(galley, zones, _likeliest_kinds(galley, kinds), bounds)
    body = roles == Role.BODY.value
    roles[(roles == Role.HEADING.value) & ~_may_head(galley, body)] = Role.ASIDE.value
    front = np.cumsum(body) == 0
    abstract = zones[:, Zone.ABSTRACT] / (1 - zones[:, Zone.MAIN]).clip(0.1)
    roles[abstract_lines(galley, abstract, front)] = Role.ABSTRACT.value
    unmarked = (np.maximum(features["bold"], features["CAPITALS words"]) < 0.4) & (zones[:, Zone.TITLE] < 0.8)
    plain = (galley.lines.size < 1.1 * galley.font.size) & (body | unmarked)
    title = zones[:, Zone.TITLE] * np.where(front, 1, 0.5 * (galley.lines.leaf <= galley.lines.leaf[0] + 1)) * ~plain
    roles[title_lines(galley, title, line_of(galley, bounds.first))] = Role.TITLE.value
    return roles


def _running_roles(galley: Galley, zones: Floats, kinds: Ints, bounds: Bounds) -> Ints:
    """Body, heading or aside."""
    main, block = main_zone(galley, zones, bounds), galley.blocks.index
    if bounds != Bounds():
        # What the reader points at is body, however it looks, and so is an abstract that comes after it.
        pointed = np.isin(
            block, [block[line_of(galley, row)] for row in (bounds.first, bounds.last) if row is not None]
        )
        kinds = np.where((pointed | (zones[:, Zone.ABSTRACT] > 0.5)) & (kinds == Kind.ASIDE), Kind.PROSE, kinds)
    elif (note := _is_note(galley)).any():
        main, kinds = main | note, np.where(note, Kind.PROSE, kinds)
    elif not (kinds[main] == Kind.PROSE).any():
        main = zones[:, Zone.BACK] < 0.9  # prose with no body after it is no front matter
    # The heading straight over the first paragraph is the body's, though it may say nothing that tells so.
    over_text = (
        (kinds == Kind.HEADING) & (zones[:, Zone.TITLE] < 0.3) & (galley.lines.space_below < 2.5 * galley.font.pitch)
    )
    if bounds.first is None:
        main |= over_text & shifted(main, 1)
    return ROLES_OF_KINDS[np.where(main, kinds, Kind.ASIDE)]


def _likeliest_kinds(galley: Galley, chances: Floats) -> Ints:
    """A line leans towards the kind of its passage, and does not cut short a sentence of the line above it."""
    lines, passages = galley.lines, galley.passages
    chances = (chances + passages.mean(chances, lines.runs.lengths)[passages.index]) / 2
    unfinished = (lines.closed < 0.2) & (galley.shortfall < 6)
    unfinished &= lines.x1 - lines.x0 > 0.6 * galley.font.measure
    runs_on = shifted(unfinished, -1) & ~galley.blocks.opens & (lines.words.opening[lines.first, Opening.CAPITAL] < 0.5)
    prose = chances[:, Kind.PROSE]
    inside = (lines.x1 - lines.x0 > 0.8 * galley.font.measure) & ~galley.blocks.opens & ~shifted(galley.blocks.opens, 1)
    prose += (shifted(prose, -1) > 0.7) * (runs_on | (inside & (shifted(prose, 1) > 0.7))) * 0.9
    return chances.argmax(axis=1)


def _is_note(galley: Galley) -> Bools:
    """A document of a few lines has no layout to go by. Its body is what reads as sentences, if most of it does."""
    lines, passages = galley.lines, galley.passages
    small = passages.mean(lines.mean(lines.words.opening[:, Opening.LOWER]), lines.runs.lengths) > 0.55
    closed = lines.closed[passages.last] > 0.5
    prose = (small & closed)[passages.index]
    return prose & (len(lines.rows) <= LONGEST_NOTE) & (np.average(prose, weights=lines.runs.lengths) > 0.5)


def _may_head(galley: Galley, body: Bools) -> Bools:
    """A heading has a word in it, and text after it that starts afresh. A displayed formula has not."""
    lines, words = galley.lines, galley.lines.words
    wide = words.core[:, 1] - words.core[:, 0] > 2.2 * words.size
    worded = lines.mean(wide * (words.term != NO_TERM) * words.opening[:, : Opening.DIGIT].sum(axis=1)) > 0.1
    following = np.minimum.accumulate(np.where(body, np.arange(len(lines)), len(lines))[::-1])[::-1]
    afresh = np.append(words.opening[lines.first, Opening.LOWER] < 0.9, False)[following]
    soon = following < np.minimum(np.arange(len(lines)) + FARTHEST_TEXT, len(lines))
    return worded & soon & (afresh | (lines.bold > 0.5) | (lines.size > 1.1 * galley.font.size))
