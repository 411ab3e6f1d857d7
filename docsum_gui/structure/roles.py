"""The role of each line, from what two classifiers say of it."""

from enum import IntEnum, auto

import numpy as np

from docsum_gui.document import Bounds, Role
from docsum_gui.structure.blocks import Galley
from docsum_gui.structure.classifiers import classifier
from docsum_gui.structure.features import line_features
from docsum_gui.structure.front import abstract_lines, title_lines
from docsum_gui.structure.landmarks import place_features
from docsum_gui.structure.zones import Zone, line_of, main_zone
from docsum_gui.words import Floats, Ints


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
    front = np.cumsum(roles == Role.BODY.value) == 0
    abstract = zones[:, Zone.ABSTRACT] / (1 - zones[:, Zone.MAIN]).clip(0.1)
    roles[abstract_lines(galley, abstract * front)] = Role.ABSTRACT.value
    title = zones[:, Zone.TITLE] * np.where(front, 1, 0.5)
    if (first := line_of(galley, bounds.first)) is not None:
        title = _just_before(galley, first, title)
    roles[title_lines(galley, title)] = Role.TITLE.value
    return roles


def _likeliest_kinds(galley: Galley, kinds: Floats) -> Ints:
    passages = galley.passages
    return (kinds + passages.mean(kinds, galley.lines.runs.lengths)[passages.index]).argmax(axis=1)


def _just_before(galley: Galley, first: int, title: Floats) -> Floats:
    """Where the reader says that the article starts, its title is large type on that leaf or the one before."""
    lines = galley.lines
    before = np.arange(len(lines)) < first
    large = (lines.size / galley.font.size - 1.2).clip(0, 1) * (lines.runs.lengths > 1)
    near = before & (lines.leaf >= lines.leaf[first] - 1)
    return np.where(near, np.maximum(title, large / 2), 0.3 * title * before)
