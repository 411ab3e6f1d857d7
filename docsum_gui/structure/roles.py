"""The role of each line, from what two classifiers say of it."""

from enum import IntEnum, auto

import numpy as np

from docsum_gui.model.document import Bounds, Role
from docsum_gui.model.words import NO_TERM, Bools, Floats, Ints, Opening
from docsum_gui.structure.blocks import Segmentation
from docsum_gui.structure.classifiers import Features, classifier
from docsum_gui.structure.front import abstract_lines, title_lines
from docsum_gui.structure.position_features import position_features
from docsum_gui.structure.runs import shifted
from docsum_gui.structure.zones import Zone, heeding_introduction, line_of, main_zone


class LineKind(IntEnum):
    """What a line is, if it lies between the front and the back matter."""

    PROSE = 0
    HEADING = auto()
    ASIDE = auto()


LONGEST_NOTE = 100  # words
FARTHEST_TEXT = 30  # lines from a heading to its first paragraph; a small table may come between
ROLES_OF_KINDS = np.array([Role.BODY.value, Role.HEADING.value, Role.ASIDE.value])
LARGER = 1.1  # times the body's x-height, from which type stands out by size alone
NEAREST_TEXT = 2.5  # pitches from a heading down to its paragraph, at most
NARROWEST_WORD = 2.2  # x-heights; narrower ink may be a formula's letter


def find_roles(segments: Segmentation, features: Features, bounds: Bounds) -> Ints:
    """The value of each line's Role. Captions are still among the asides."""
    zones, kinds = classifier("zones")(features | position_features(segments, features)), classifier("kinds")(features)
    zones = heeding_introduction(segments, zones, kinds[:, LineKind.HEADING])
    roles = _running_roles(segments, zones, _likeliest_kinds(segments, kinds), bounds)
    body = roles == Role.BODY.value
    roles[(roles == Role.HEADING.value) & ~_may_head(segments, body)] = Role.ASIDE.value
    front = np.cumsum(body) == 0
    abstract = zones[:, Zone.ABSTRACT] / (1 - zones[:, Zone.MAIN]).clip(0.1)
    roles[abstract_lines(segments, abstract, front)] = Role.ABSTRACT.value
    unmarked = (np.maximum(features["bold"], features["CAPITALS words"]) < 0.4) & (zones[:, Zone.TITLE] < 0.8)
    plain = (segments.lines.size < LARGER * segments.font.size) & (body | unmarked)
    title = (
        zones[:, Zone.TITLE] * np.where(front, 1, 0.5 * (segments.lines.leaf <= segments.lines.leaf[0] + 1)) * ~plain
    )
    roles[title_lines(segments, title, line_of(segments, bounds.first))] = Role.TITLE.value
    return roles


def _running_roles(segments: Segmentation, zones: Floats, kinds: Ints, bounds: Bounds) -> Ints:
    """The role of each line among body, heading and aside."""
    main, block = main_zone(segments, zones, bounds), segments.blocks.index
    if bounds != Bounds():
        # What the reader points at is body, however it looks, and so is an abstract that comes after it.
        pointed = np.isin(
            block, [block[line_of(segments, row)] for row in (bounds.first, bounds.last) if row is not None]
        )
        kinds = np.where((pointed | (zones[:, Zone.ABSTRACT] > 0.5)) & (kinds == LineKind.ASIDE), LineKind.PROSE, kinds)
    elif (note := _is_note(segments)).any():
        main, kinds = main | note, np.where(note, LineKind.PROSE, kinds)
    elif not (kinds[main] == LineKind.PROSE).any():
        main = zones[:, Zone.BACK] < 0.9  # prose with no body after it is no front matter
    # The heading straight over the first paragraph is the body's, though it may say nothing that tells so.
    over_text = (
        (kinds == LineKind.HEADING)
        & (zones[:, Zone.TITLE] < 0.3)
        & (segments.lines.space_below < NEAREST_TEXT * segments.font.pitch)
    )
    if bounds.first is None:
        main |= over_text & shifted(main, 1)
    return ROLES_OF_KINDS[np.where(main, kinds, LineKind.ASIDE)]


def _likeliest_kinds(segments: Segmentation, chances: Floats) -> Ints:
    """The kind of each line, leaning towards that of its passage, and to prose where a sentence runs on."""
    lines, passages = segments.lines, segments.passages
    chances = (chances + passages.mean(chances, lines.runs.lengths)[passages.index]) / 2
    unfinished = (lines.closed < 0.2) & (segments.shortfall < 6)
    unfinished &= lines.x1 - lines.x0 > 0.6 * segments.font.measure
    runs_on = (
        shifted(unfinished, -1) & ~segments.blocks.opens & (lines.words.opening[lines.first, Opening.CAPITAL] < 0.5)
    )
    prose = chances[:, LineKind.PROSE]
    inside = (
        (lines.x1 - lines.x0 > 0.8 * segments.font.measure)
        & ~segments.blocks.opens
        & ~shifted(segments.blocks.opens, 1)
    )
    prose += (shifted(prose, -1) > 0.7) * (runs_on | (inside & (shifted(prose, 1) > 0.7))) * 0.9
    return chances.argmax(axis=1)


def _is_note(segments: Segmentation) -> Bools:
    """The lines that read as sentences, in a document too short to have a layout and mostly made of such."""
    lines, passages = segments.lines, segments.passages
    small = passages.mean(lines.mean(lines.words.opening[:, Opening.LOWER]), lines.runs.lengths) > 0.55
    closed = lines.closed[passages.last] > 0.5
    prose = (small & closed)[passages.index]
    return prose & (len(lines.rows) <= LONGEST_NOTE) & (np.average(prose, weights=lines.runs.lengths) > 0.5)


def _may_head(segments: Segmentation, body: Bools) -> Bools:
    """Whether each line could be a heading: unlike a formula, it holds a word and the text after it starts afresh."""
    lines, words = segments.lines, segments.lines.words
    wide = words.core[:, 1] - words.core[:, 0] > NARROWEST_WORD * words.size
    worded = lines.mean(wide * (words.term != NO_TERM) * words.opening[:, : Opening.DIGIT].sum(axis=1)) > 0.1
    following = np.minimum.accumulate(np.where(body, np.arange(len(lines)), len(lines))[::-1])[::-1]
    afresh = np.append(words.opening[lines.first, Opening.LOWER] < 0.9, False)[following]
    soon = following < np.minimum(np.arange(len(lines)) + FARTHEST_TEXT, len(lines))
    return worded & soon & (afresh | (lines.bold > 0.5) | (lines.size > LARGER * segments.font.size))
