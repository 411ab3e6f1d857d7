"""Finds the structure of one part: its title, abstract, headings, sentences and figures."""

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.cues import Cue
from docsum_gui.core.document import Block, Bounds, Document, Heading, Role, Sentence
from docsum_gui.core.layout import Box
from docsum_gui.core.quoting.gaps import DISPLAYS
from docsum_gui.core.words import NO_TERM, Bools, Ints, Opening
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.figures import caption_lines, find_figures
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.parts.chapters import SHORTEST_BOOK
from docsum_gui.structure.parts.starts import Form
from docsum_gui.structure.roles.asides import with_asides
from docsum_gui.structure.roles.bookmarks import bookmarked_headings, with_bookmarked, with_bookmarked_levels
from docsum_gui.structure.roles.continuation import with_continuations
from docsum_gui.structure.roles.headings import heading_runs, with_levels, with_sound_headings
from docsum_gui.structure.roles.labelling import find_roles, line_chances
from docsum_gui.structure.roles.run_in import run_in_words
from docsum_gui.structure.roles.zones import line_of
from docsum_gui.structure.sentences.boundaries import Break, find_breaks
from docsum_gui.structure.sentences.flow import Flow
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.front import says_abstract
from docsum_gui.structure.titles.names import name_of, without_note_mark
from docsum_gui.structure.titles.openings import title_block
from docsum_gui.structure.titles.title_page import find_credits


def read_part(leaves: Leaves, bounds: Bounds, form: Form) -> Document:
    """The document that the leaves make by themselves."""
    segments, layout = leaves.segments, leaves.segments.layout
    credits = find_credits(leaves, form is Form.CHAPTER, line_of(segments, bounds.first))
    block = title_block(leaves, form, credits)
    chances, zones = line_chances(leaves)
    roles = with_sound_headings(leaves, find_roles(leaves, chances, zones, bounds, block))
    if form is Form.COVER and Cue.ABSTRACT not in layout.words.cue[leaves.lines.first]:  # but a dedication or a blurb
        roles[roles == Role.ABSTRACT] = Role.UNKNOWN
    if form is Form.COVER or (form is Form.CHAPTER and keywords.LISTS.match(block.name or "")):
        listed = (form is Form.CHAPTER) | (leaves.text_lines == 0)[leaves.runs.index]
        listed = (roles == Role.HEADING) | ((roles == Role.BODY) & listed)
        roles[listed & (bounds == Bounds())] = Role.UNKNOWN
    is_long = form is Form.CHAPTER or len(leaves.runs) >= SHORTEST_BOOK  # an article's contents have no back matter
    bookmarked = [each for each in bookmarked_headings(leaves) if not (roles[each.lines] == Role.TITLE).any()]
    roles = with_bookmarked(leaves, roles, bookmarked, bounds.last is None and is_long)
    captions = caption_lines(segments, roles == Role.UNKNOWN)
    roles[captions >= 0] = Role.CAPTION
    roles = with_continuations(leaves, roles)
    figures = find_figures(leaves, captions, (roles == Role.BODY) | (roles == Role.HEADING))
    roles = with_asides(leaves, chances, roles, figures)
    running = (roles == Role.BODY) | (roles == Role.HEADING)
    flow = Flow(segments, segments.reordered(running), np.isin(roles, DISPLAYS))
    headings, sentences = _body(flow, roles[flow.places] == Role.HEADING, bounds)
    title = without_note_mark(layout.words, block.rows)
    return Document(
        layout=layout,
        blocks=_blocks(segments, roles),
        title=title if len(title) else None,
        name=name_of(layout, title) if len(title) < len(block.rows) else block.name,
        authors=credits.authors,
        date=credits.date,
        source=credits.source,
        title_in_doubt=block.in_doubt,
        abstract=_abstract(Flow(segments, np.flatnonzero(roles == Role.ABSTRACT))),
        headings=with_bookmarked_levels(leaves, headings, bookmarked),
        sentences=sentences,
        figures=figures,
    )


def _body(flow: Flow, headed: Bools, bounds: Bounds) -> tuple[tuple[Heading, ...], tuple[Sentence, ...]]:
    if not len(flow.places):
        return (), ()
    in_heading = headed[flow.lines.runs.index] | run_in_words(flow, headed)
    places, runs = heading_runs(flow, in_heading, headed)
    heading = np.searchsorted(places[runs.first], np.arange(len(flow.rows)), "right") - 1
    kept = ~in_heading
    if (flow.rows == bounds.first).any():
        kept &= np.cumsum(flow.rows == bounds.first) > 0
    kept &= shifted(np.cumsum(flow.rows == bounds.last), -1) == 0
    return with_levels(flow, places, runs), _sentences(flow, kept, heading)


def _abstract(flow: Flow) -> tuple[Sentence, ...]:
    if not len(flow.places):
        return ()
    return _sentences(flow, says_abstract(flow.segments.layout, flow.rows), np.full(len(flow.rows), -1))


def _sentences(flow: Flow, kept: Bools, heading: Ints) -> tuple[Sentence, ...]:
    breaks = find_breaks(flow)
    before = shifted(breaks, -1)
    # An item's number is no sentence. The break before it passes to the item.
    label = (before > Break.NONE) & (breaks > Break.NONE) & (flow.opening[:, Opening.DIGIT :].sum(axis=1) > 0.5)
    kept = kept & ~label
    before = np.maximum(before, shifted(before * label, -1))[kept]
    before[Runs.of(heading[kept]).opens] = Break.PARAGRAPH
    runs = Runs(before > Break.NONE)
    words, rows = flow.lines.words, flow.rows[kept]
    shown = runs.any(~words.covered[rows] & (words.term[rows] != NO_TERM))[runs.index]  # bars or specks are no sentence
    kept[kept] = shown
    before = np.maximum(before, shifted(before * ~shown, -1))[shown]
    runs, paragraph = Runs(before > Break.NONE), np.cumsum(before == Break.PARAGRAPH)
    paragraph -= paragraph[:1]
    return tuple(
        map(Sentence, runs.split(flow.rows[kept]), paragraph[runs.first].tolist(), heading[kept][runs.first].tolist())
    )


def _blocks(segments: Segmentation, roles: Ints) -> tuple[Block, ...]:
    lines, runs = segments.lines, Runs(segments.blocks.opens | Runs.of(roles).opens)
    leaves, boxes = lines.leaf[runs.first].tolist(), map(Box._make, runs.bounds(lines.box).tolist())
    spans = Runs(lines.runs.opens & runs.opens[lines.runs.index]).split(lines.rows)
    columns = map(tuple, segments.columns[segments.blocks.index[runs.first]].tolist())
    blocks = list(map(Block, leaves, boxes, map(Role, roles[runs.first].tolist()), spans, columns))
    words, placed = lines.words, np.zeros(len(lines.words), bool)
    placed[lines.rows] = True
    for row in np.flatnonzero(~placed).tolist():  # the segmentation drops nothing else
        box = Box(*words.box[row].tolist())
        blocks.append(Block(int(words.leaf[row]), box, Role.LINE_NUMBER, np.array([row]), box[::2]))
    return tuple(sorted(blocks, key=lambda block: block.leaf))
