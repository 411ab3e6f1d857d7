"""The role of each line, from what two classifiers say of it."""

import numpy as np

from docsum_gui.core.arrays import shifted
from docsum_gui.core.cues import Cue
from docsum_gui.core.document import Bounds, Role
from docsum_gui.core.words import NO_TERM, Bools, Floats, Ints, Opening
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.parts.page_signs import ONE_FONT
from docsum_gui.structure.roles.classifiers import Features, classify
from docsum_gui.structure.roles.line_kinds import (
    LARGER,
    LONGEST_HEADING,
    LineKind,
    line_kinds,
    with_plain_headings,
    with_plain_text,
)
from docsum_gui.structure.roles.position_features import position_features
from docsum_gui.structure.roles.zones import Zone, body_from, heeding_introduction, line_of, main_zone
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.front import (
    FARTHEST_LABEL,
    abstract_lines,
    first_text,
    from_its_label,
    has_sections,
    is_abstract,
)
from docsum_gui.structure.titles.title_lines import TitleBlock

LONGEST_NOTE = 100  # words
FARTHEST_TEXT = 30  # lines from a heading to its first paragraph; a small table may come between
ROLES_OF_KINDS = np.array([Role.BODY, Role.HEADING, Role.UNKNOWN])
LARGE_HEADING = 1.15  # times the body's x-height, from which one line is a heading because others like it are
NEAREST_TEXT = 2.5  # pitches from a heading down to its paragraph, at most
NARROWEST_WORD = 2.2  # x-heights; narrower ink may be a formula's letter


def find_roles(leaves: Leaves, features: Features, bounds: Bounds, block: TitleBlock) -> Ints:
    """The value of each line's Role. Captions are still among the asides."""
    segments = leaves.segments
    zones, chances = (
        classify("zones", features | position_features(segments, features)),
        classify("kinds", features),
    )
    kinds = line_kinds(leaves, chances)
    if block.body is not None and not _has_labelled_abstract(leaves, block):
        return _plain_roles(leaves, zones, kinds, bounds, block.lines, block.body)
    zones = heeding_introduction(segments, zones, chances[:, LineKind.HEADING])
    roles = _running_roles(segments, zones, kinds, bounds)
    body, headings = roles == Role.BODY, roles == Role.HEADING
    front = np.cumsum(body) == 0
    title = block.lines
    abstract = abstract_lines(segments, zones[:, Zone.ABSTRACT] / (1 - zones[:, Zone.MAIN]).clip(0.1), front)
    if len(abstract) and is_abstract(segments, abstract, headings, title):
        roles[from_its_label(leaves, abstract)] = Role.ABSTRACT
    elif (
        bounds == Bounds()
        and not has_sections(segments, headings)
        and (start := first_text(leaves, title, front)) is not None
    ):
        return _plain_roles(leaves, zones, kinds, bounds, title, start, True)
    roles[title] = Role.TITLE
    return roles


def with_fellow_headings(leaves: Leaves, roles: Ints) -> Ints:
    """The roles, with a heading for each large aside that is set as other headings are, or that opens an appendix.

    The classifier knows a heading by the prose under it, and so misses that of a glossary or a list.
    """
    lines, blocks, spelled = leaves.lines, leaves.segments.blocks, leaves.segments.spelled
    large = leaves.display & (leaves.scale > LARGE_HEADING) & blocks.opens & (lines.words.opening[lines.first, 0] < 0.5)
    models = np.flatnonzero(large & (roles == Role.HEADING))
    if len(models) < 2:
        return roles
    begun = np.cumsum(roles == Role.BODY) > 0
    brief = (blocks.sum(lines.runs.lengths) <= LONGEST_HEADING) & (blocks.mean(leaves.display) == 1)
    asked = np.flatnonzero(large & begun & brief[blocks.index] & (roles == Role.UNKNOWN))
    models = models[:: 1 + len(models) // 100]
    looks = np.column_stack([np.log(lines.size) / ONE_FONT, lines.bold / 0.4, lines.x0 / lines.size])
    alike = (np.abs(looks[asked, None] - looks[models]).max(axis=2) < 1).sum(axis=1) > 1
    named = leaves.titles[asked] & np.array([keywords.APPARATUS.match(spelled(line)) for line in asked.tolist()], bool)
    last_leaf = lines.leaf[np.append(asked[named], np.flatnonzero(roles == Role.BODY))].max(initial=0)
    found = np.isin(blocks.index, blocks.index[asked[named | (alike & (lines.leaf[asked] <= last_leaf))]])
    return np.where(found & (roles == Role.UNKNOWN), Role.HEADING, roles)


def _plain_roles(
    leaves: Leaves, zones: Floats, kinds: Ints, bounds: Bounds, title: list[int], start: int, keep_back: bool = False
) -> Ints:
    """The roles in what is no article: it has no abstract, and its body begins at the line `start`."""
    zones = body_from(leaves.segments, zones, start, keep_back)
    roles = _running_roles(leaves.segments, zones, with_plain_headings(leaves, with_plain_text(leaves, kinds)), bounds)
    if bounds.first is None:
        roles[:start] = Role.UNKNOWN
    roles[title] = Role.TITLE
    return roles


def _has_labelled_abstract(leaves: Leaves, block: TitleBlock) -> bool:
    """Whether a chapter opens as an article does, as in a volume of proceedings."""
    first = leaves.lines.first[block.body :][:FARTHEST_LABEL]
    return bool(((leaves.lines.words.cue[first] == Cue.ABSTRACT) & (leaves.lines.words.opening[first, 0] < 0.5)).any())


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
    kinds = np.where(main, kinds, LineKind.ASIDE)
    kinds[(kinds == LineKind.HEADING) & ~_may_head(segments, kinds == LineKind.PROSE)] = LineKind.ASIDE
    return ROLES_OF_KINDS[kinds]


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
