"""Tells the body, its headings and the abstract from the other lines, by what the line network says of each."""

import numpy as np

from docsum_gui.core.arrays import shifted
from docsum_gui.core.cues import PROSE_WORDS, Cue, among
from docsum_gui.core.document import Bounds, Role
from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.leaves import LARGER, Leaves
from docsum_gui.structure.roles.classifiers import classify
from docsum_gui.structure.roles.line_features import line_features
from docsum_gui.structure.roles.zones import Zone, body_from, heeding_labels, line_of, main_zone
from docsum_gui.structure.titles.front import (
    FARTHEST_LABEL,
    abstract_lines,
    first_text,
    from_its_label,
    has_sections,
    is_abstract,
)
from docsum_gui.structure.titles.openings import TitleBlock

LONGEST_NOTE = 100  # words
NEAREST_TEXT = 2.5  # pitches from a heading down to its paragraph, at most
SMALL_PRINT = 0.96  # of the text's x-height
COMMON_WORDS = 0.22  # share of the words; English prose has over 0.3, and references about 0.15
UNLIKELY = 0.1  # the chance below which a line is no heading, whatever its fellows are
LONELY = 0.25  # what stands in for their chance where it has none, so that it then needs 0.75 of its own
MOST_FELLOWS = 200  # that each is compared with
ONE_STYLE = np.array([0.12, 0.4, 0.5, 0.5, 0.5, 0.6])  # in log size, bold, italic, capitals, centred, a closing stop


def line_chances(leaves: Leaves) -> tuple[Floats, Floats]:
    """For each line, the chance of each Role that it would have within the body, and that of each Zone."""
    chances = classify("lines", features := line_features(leaves))
    # Worn small print has few words that are known for prose, and so a note passes for a list or an address.
    notes = (features["small print at the foot"] > 0.8) & (leaves.width > 0.7)
    for role in (Role.LIST, Role.FRONT_MATTER):
        chances[notes, Role.FOOTNOTE] += chances[notes, role]
        chances[notes, role] = 0
    return chances[:, : len(Role)], chances[:, len(Role) :]


def find_roles(leaves: Leaves, chances: Floats, zones: Floats, bounds: Bounds, block: TitleBlock) -> Ints:
    """The Role of each line, among the body, a heading, the title, the abstract and unknown."""
    segments = leaves.segments
    if block.body is not None and not _has_labelled_abstract(leaves, block):
        return _plain_roles(leaves, zones, chances, bounds, block.lines, block.body)
    zones = heeding_labels(segments, zones, chances[:, Role.HEADING])
    roles = _running_roles(segments, zones, _kinds(leaves, chances), bounds)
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
        return _plain_roles(leaves, zones, chances, bounds, title, start, True)
    roles[title] = Role.TITLE
    return roles


def _kinds(leaves: Leaves, chances: Floats) -> Ints:
    """Whether each line is prose, a heading or neither, leaning towards what its passage is."""
    lines, passages, own = leaves.lines, leaves.segments.passages, chances[:, [Role.BODY, Role.HEADING]]
    # A last paragraph is more easily taken for a note than the other way round, and the loss is greater.
    unmarked = lines.words.opening[lines.first[passages.first], Opening.DIGIT :].sum(axis=1) < 0.5
    unmarked &= passages.mean(lines.size, lines.runs.lengths) > SMALL_PRINT * leaves.segments.font.size
    own[:, 0] += chances[:, Role.FOOTNOTE] * unmarked[passages.index]
    own[:, 1] += chances[:, Role.SIDEBAR] * (leaves.segments.in_side_block & (leaves.scale > LARGER))
    prose, heading = ((own + passages.mean(own, lines.runs.lengths)[passages.index]) / 2).T
    note = np.append(chances[:, Role.FOOTNOTE] - own[:, 0] > 0.2, False)
    prose *= ~(note[lines.above] & note[lines.below])  # a line of a note may be measured too large
    kinds = np.where(prose > 0.45, Role.BODY, Role.UNKNOWN)
    kinds[(_with_its_fellows(leaves, heading) > 0.5) & (heading > prose)] = Role.HEADING
    return np.where(leaves.in_contents | leaves.furniture, Role.UNKNOWN, kinds)


def _with_its_fellows(leaves: Leaves, heading: Floats) -> Floats:
    """Each line's chance of being a heading, taken halfway to that of the others that are set as it is."""
    lines, asked, found = leaves.lines, np.flatnonzero(heading > UNLIKELY), heading / 2
    looks = [np.log(lines.size), lines.bold, lines.italic, leaves.capitals, leaves.centred, lines.closed]
    looks, some = (np.array(looks)[:, asked].T / ONE_STYLE), slice(None, None, 1 + len(asked) // MOST_FELLOWS)
    block = leaves.segments.blocks.index[asked]
    alike = (np.abs(looks[:, None] - looks[some]) < 1).all(axis=2) & (block[:, None] != block[some])
    theirs = heading[asked][some]  # the likelier count for more
    found[asked] += (alike @ theirs**2 + LONELY**2) / (alike @ theirs + LONELY) / 2
    return found


def _plain_roles(
    leaves: Leaves,
    zones: Floats,
    chances: Floats,
    bounds: Bounds,
    title: list[int],
    start: int,
    keep_back: bool = False,
) -> Ints:
    """The roles in what is no article: it has no abstract, and its body begins at the line `start`."""
    segments, lines, blocks = leaves.segments, leaves.lines, leaves.segments.blocks
    # Numbered paragraphs that are full of dates look like references, but for their common words.
    text = blocks.mean(lines.mean(among(lines.words.cue, PROSE_WORDS)), lines.runs.lengths)[blocks.index] > COMMON_WORDS
    text &= blocks.any(lines.words.opening[lines.first, Opening.DIGIT] > 0.5)[blocks.index]
    text &= lines.size > SMALL_PRINT * segments.font.size
    chances = chances.copy()
    chances[text, Role.BODY] += chances[text, Role.BACK_MATTER]
    roles = _running_roles(
        segments, body_from(segments, zones, start, keep_back & ~text), _kinds(leaves, chances), bounds
    )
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
        kinds = np.where((pointed | (zones[:, Zone.ABSTRACT] > 0.5)) & (kinds == Role.UNKNOWN), Role.BODY, kinds)
    elif (note := _is_note(segments)).any():
        main, kinds = main | note, np.where(note, Role.BODY, kinds)
    elif not (kinds[main] == Role.BODY).any():
        main = zones[:, Zone.BACK] < 0.9  # prose with no body after it is no front matter
        main &= np.cumsum(abstract := zones[:, Zone.ABSTRACT] > 0.25) >= abstract.any()
    # The heading straight over the first paragraph is the body's, though it may say nothing that tells so.
    over_text = (
        (kinds == Role.HEADING)
        & (zones[:, Zone.TITLE] < 0.3)
        & (segments.lines.space_below < NEAREST_TEXT * segments.font.pitch)
    )
    if bounds.first is None:
        main |= over_text & shifted(main, 1)
    return np.where(main, kinds, Role.UNKNOWN)


def _is_note(segments: Segmentation) -> Bools:
    """The lines that read as sentences, in a document too short to have a layout and mostly made of such."""
    lines, passages = segments.lines, segments.passages
    small = passages.mean(lines.mean(lines.words.opening[:, Opening.LOWER]), lines.runs.lengths) > 0.55
    closed = lines.closed[passages.last] > 0.5
    prose = (small & closed)[passages.index]
    return prose & (len(lines.rows) <= LONGEST_NOTE) & (np.average(prose, weights=lines.runs.lengths) > 0.5)
