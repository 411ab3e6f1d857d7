"""Builds a Document from a Layout."""

from dataclasses import replace

import numpy as np

from docsum_gui.model.document import Block, Bounds, Document, Edits, Heading, Role, Sentence
from docsum_gui.model.edits import edits_of
from docsum_gui.model.layout import Box, Layout
from docsum_gui.model.marks import Marks
from docsum_gui.model.words import Bools, Ints, Opening
from docsum_gui.structure.blocks import Segmentation, segment
from docsum_gui.structure.broken_words import rejoined
from docsum_gui.structure.excerpt import Excerpt
from docsum_gui.structure.figures import caption_lines, find_figures
from docsum_gui.structure.flow import Flow
from docsum_gui.structure.front import is_label
from docsum_gui.structure.headings import heading_runs, with_levels
from docsum_gui.structure.line_features import line_features
from docsum_gui.structure.markup import markup_document
from docsum_gui.structure.omissions import omitted_after
from docsum_gui.structure.quality import with_warnings
from docsum_gui.structure.roles import find_roles
from docsum_gui.structure.run_in import run_in_words
from docsum_gui.structure.runs import Runs, shifted
from docsum_gui.structure.sentences import Break, find_breaks
from docsum_gui.structure.volumes import bound_together, part_starts


def build_document(layout: Layout, marks: Marks | Edits | Bounds = frozenset()) -> Document:
    """Finds the structure of a layout, heeding the reader's marks, or the edits or bounds that they resolve to.

    The document's layout has the rows of the one given, with a few more broken words rejoined.
    """
    edits = (
        Edits(marks) if isinstance(marks, Bounds) else marks if isinstance(marks, Edits) else edits_of(layout, marks)
    )
    return replace(_document(layout, edits.bounds), edits=edits)


def _document(layout: Layout, bounds: Bounds) -> Document:
    if not len(layout.words):
        return with_warnings(Document(layout, (), None, (), (), ()))
    if layout.markup is not None:
        return with_warnings(markup_document(layout, bounds))
    return with_warnings(
        rejoined(bound_together(layout, part_starts(layout.words), bounds, _found_document)), bounds != Bounds()
    )


def _found_document(layout: Layout, bounds: Bounds) -> Document:
    excerpt = Excerpt.of(layout, np.arange(len(layout.words)))
    return excerpt.restored(_read(excerpt.layout, excerpt.own_bounds(bounds)))


def _read(layout: Layout, bounds: Bounds) -> Document:
    segments = segment(layout)
    features = line_features(segments)
    roles = find_roles(segments, features, bounds)
    captions = caption_lines(segments, roles == Role.ASIDE.value)
    roles[captions >= 0] = Role.CAPTION.value
    running = (roles == Role.BODY.value) | (roles == Role.HEADING.value)
    flow = Flow(segments, segments.reordered(running))
    headings, sentences = _body(flow, roles[flow.places] == Role.HEADING.value, bounds)
    title = segments.lines.take(np.flatnonzero(roles == Role.TITLE.value)).rows
    return Document(
        layout=layout,
        blocks=_blocks(segments, roles),
        title=title if len(title) else None,
        abstract=_abstract(Flow(segments, np.flatnonzero(roles == Role.ABSTRACT.value))),
        headings=headings,
        sentences=sentences,
        figures=find_figures(segments, captions, running),
        omitted_after=frozenset(
            omitted_after(flow, ~running & (features["repeats"] < 0.5)).tolist() if sentences else ()
        ),
    )


def _body(flow: Flow, headed: Bools, bounds: Bounds) -> tuple[tuple[Heading, ...], tuple[Sentence, ...]]:
    if not len(flow.places):
        return (), ()
    in_heading = headed[flow.lines.runs.index] | run_in_words(flow, headed)
    places, runs = heading_runs(flow, in_heading)
    heading = np.searchsorted(places[runs.first], np.arange(len(flow.rows)), "right") - 1
    kept = ~in_heading
    if (flow.rows == bounds.first).any():
        kept &= np.cumsum(flow.rows == bounds.first) > 0
    kept &= shifted(np.cumsum(flow.rows == bounds.last), -1) == 0
    return with_levels(flow, places, runs), _sentences(flow, kept, heading)


def _abstract(flow: Flow) -> tuple[Sentence, ...]:
    if not len(flow.places):
        return ()
    return _sentences(flow, ~is_label(flow.lines.words, flow.rows), np.full(len(flow.rows), -1))


def _sentences(flow: Flow, kept: Bools, heading: Ints) -> tuple[Sentence, ...]:
    breaks = find_breaks(flow)
    before = shifted(breaks, -1)
    # An item's number is no sentence. The break before it passes to the item.
    label = (before > Break.NONE) & (breaks > Break.NONE) & (flow.opening[:, Opening.DIGIT :].sum(axis=1) > 0.5)
    kept = kept & ~label
    before = np.maximum(before, shifted(before * label, -1))[kept]
    before[Runs.of(heading[kept]).opens] = Break.PARAGRAPH
    runs, paragraph = Runs(before > Break.NONE), np.cumsum(before == Break.PARAGRAPH) - 1
    return tuple(
        map(Sentence, runs.split(flow.rows[kept]), paragraph[runs.first].tolist(), heading[kept][runs.first].tolist())
    )


def _blocks(segments: Segmentation, roles: Ints) -> tuple[Block, ...]:
    runs = Runs(segments.blocks.opens | Runs.of(roles).opens)
    leaves, boxes = segments.lines.leaf[runs.first].tolist(), runs.bounds(segments.lines.box).tolist()
    return tuple(map(Block, leaves, map(Box._make, boxes), map(Role, roles[runs.first].tolist())))
