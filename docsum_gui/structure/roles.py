"""The role of each line, from what two classifiers say of it."""

from enum import IntEnum, auto

import numpy as np

from docsum_gui.document import Bounds, Role
from docsum_gui.structure.blocks import Galley
from docsum_gui.structure.classifiers import classifier
from docsum_gui.structure.features import line_features
from docsum_gui.structure.front import abstract_lines, title_lines
from docsum_gui.structure.landmarks import place_features
from docsum_gui.structure.runs import shifted
from docsum_gui.structure.zones import Zone, line_of, main_zone
from docsum_gui.words import NO_TERM, Bools, Ending, Floats, Ints, Opening


class Kind(IntEnum):
    """What a line is, if it lies between the front and the back matter."""

    PROSE = 0
    HEADING = auto()
    ASIDE = auto()


ROLES_OF_KINDS = np.array([Role.BODY.value, Role.HEADING.value, Role.ASIDE.value])


def find_roles(galley: Galley, bounds: Bounds) -> Ints:
    """The value of each line's Role. Captions are still among the asides."""
    features = line_features(galley)
    zones = classifier("zones")(features | place_features(galley, features))
    kinds = _likeliest_kinds(galley, classifier("kinds")(features))
    roles = ROLES_OF_KINDS[np.where(main_zone(galley, zones, bounds), kinds, Kind.ASIDE)]
    roles[(roles == Role.HEADING.value) & ~_may_head(galley, roles == Role.BODY.value)] = Role.ASIDE.value
    front = np.cumsum(roles == Role.BODY.value) == 0
    abstract = zones[:, Zone.ABSTRACT] / (1 - zones[:, Zone.MAIN]).clip(0.1)
    roles[abstract_lines(galley, abstract * front)] = Role.ABSTRACT.value
    title = zones[:, Zone.TITLE] * np.where(front, 1, 0.5)
    if title.max() < 0.3:
        title = np.maximum(title, 0.3 * _large(galley) * (galley.lines.leaf == galley.lines.leaf[0]))
    if (first := line_of(galley, bounds.first)) is not None:
        title = _just_before(galley, first, title)
    roles[title_lines(galley, title)] = Role.TITLE.value
    return roles


def _likeliest_kinds(galley: Galley, chances: Floats) -> Ints:
    """A line leans towards the kind of its passage, and does not cut short a sentence of the line above it."""
    lines, passages = galley.lines, galley.passages
    chances = (chances + passages.mean(chances, lines.runs.lengths)[passages.index]) / 2
    unfinished = (lines.words.ending[lines.last, Ending.PERIOD : Ending.COMMA].sum(axis=1) < 0.2) & (
        galley.shortfall < 6
    )
    unfinished &= lines.x1 - lines.x0 > 0.6 * galley.font.measure
    runs_on = shifted(unfinished, -1) & ~galley.blocks.opens & (lines.words.opening[lines.first, Opening.CAPITAL] < 0.5)
    prose = chances[:, Kind.PROSE]
    prose += runs_on * (shifted(prose, -1) > 0.7) * 0.9
    return chances.argmax(axis=1)


def _may_head(galley: Galley, body: Bools) -> Bools:
    """A heading has a word in it, and text after it that starts afresh. A displayed formula has not."""
    lines, words = galley.lines, galley.lines.words
    wide = words.core[:, 1] - words.core[:, 0] > 2.5 * words.size
    worded = lines.mean(wide * (words.term != NO_TERM) * words.opening[:, : Opening.DIGIT].sum(axis=1)) > 0.1
    following = np.minimum.accumulate(np.where(body, np.arange(len(lines)), len(lines))[::-1])[::-1]
    afresh = np.append(words.opening[lines.first, Opening.LOWER] < 0.9, False)[following]
    return worded & (afresh | ((lines.bold > 0.5) & (following < len(lines))))


def _just_before(galley: Galley, first: int, title: Floats) -> Floats:
    """Where the reader says that the article starts, its title is large type on that leaf or the one before."""
    lines = galley.lines
    before = np.arange(len(lines)) < first

    near = before & (lines.leaf >= lines.leaf[first] - 1)
    return np.where(near, np.maximum(title, _large(galley)), 0.3 * title * before)


def _large(galley: Galley) -> Floats:
    """From 0 to 1: how much a line looks like a title by its size alone."""
    lines = galley.lines
    spelled = lines.runs.sum(lines.words.term[lines.rows] != NO_TERM) > 1
    return (lines.size / galley.font.size - 1.2).clip(0, 1) * spelled
