"""Words in, Document out."""

from enum import IntEnum, auto

import numpy as np

from docsum_gui.document import Block, Bounds, Document, Heading, Role, Sentence
from docsum_gui.layout import Box, Layout
from docsum_gui.structure.blocks import Galley, set_galley
from docsum_gui.structure.classifiers import classifier
from docsum_gui.structure.declared import declared_document
from docsum_gui.structure.features import line_features, place_features
from docsum_gui.structure.figures import caption_lines, find_figures
from docsum_gui.structure.flow import Flow
from docsum_gui.structure.front import abstract_lines, is_label, title_lines
from docsum_gui.structure.headings import heading_runs, levelled
from docsum_gui.structure.quality import judged
from docsum_gui.structure.run_in import run_in_words
from docsum_gui.structure.runs import Runs, shifted
from docsum_gui.structure.sentences import Break, find_breaks
from docsum_gui.structure.zones import Zone, main_zone
from docsum_gui.words import Bools, Floats, Ints


class Kind(IntEnum):
    """What a line is, if it lies between the front and the back matter."""

    PROSE = 0
    HEADING = auto()
    ASIDE = auto()


def build_document(layout: Layout, bounds: Bounds = Bounds()) -> Document:  # noqa: B008 - Bounds is frozen
    if not len(layout.words):
        return judged(Document(layout, (), None, (), (), ()))
    if layout.markup is not None:
        return judged(declared_document(layout, bounds))
    galley = set_galley(layout)
    roles = _roles(galley, bounds)
    running = (roles == Role.BODY.value) | (roles == Role.HEADING.value)
    captions = caption_lines(galley, roles == Role.ASIDE.value)
    roles[captions >= 0] = Role.CAPTION.value
    title = galley.lines.take(np.flatnonzero(roles == Role.TITLE.value)).rows
    headings, sentences = _body(galley, running, roles == Role.HEADING.value, bounds)
    abstract = _abstract(galley, np.flatnonzero(roles == Role.ABSTRACT.value))
    figures = find_figures(galley, captions, running)
    return judged(
        Document(layout, _blocks(galley, roles), title if len(title) else None, abstract, headings, sentences, figures)
    )


def _roles(galley: Galley, bounds: Bounds) -> Ints:
    features = line_features(galley)
    zones = classifier("zones")(features | place_features(galley, features))
    main = main_zone(galley, zones, bounds)
    kinds = _smoothed(galley, classifier("kinds")(features)).argmax(axis=1)
    roles = np.array([Role.BODY.value, Role.HEADING.value, Role.ASIDE.value])[np.where(main, kinds, Kind.ASIDE)]
    front = np.cumsum(roles == Role.BODY.value) == 0
    roles[abstract_lines(galley, zones[:, Zone.ABSTRACT] / (1 - zones[:, Zone.MAIN]).clip(0.1) * front)] = (
        Role.ABSTRACT.value
    )
    roles[title_lines(galley, zones[:, Zone.TITLE] * np.where(front, 1, 0.5))] = Role.TITLE.value
    return roles


def _smoothed(galley: Galley, kinds: Floats) -> Floats:
    passages = galley.passages
    return kinds + passages.mean(kinds, galley.lines.runs.lengths)[passages.index]


def _body(
    galley: Galley, running: Bools, headed: Bools, bounds: Bounds
) -> tuple[tuple[Heading, ...], tuple[Sentence, ...]]:
    if not running.any():
        return (), ()
    flow = Flow(galley, galley.reordered(running))
    in_heading = headed[flow.places][flow.lines.runs.index] | run_in_words(flow, headed[flow.places])
    places, runs = heading_runs(flow, in_heading)
    heading = np.searchsorted(places[runs.first], np.arange(len(flow.rows)), "right") - 1
    kept = ~in_heading
    if (flow.rows == bounds.first).any():
        kept &= np.cumsum(flow.rows == bounds.first) > 0
    kept &= shifted(np.cumsum(flow.rows == bounds.last), -1) == 0
    return levelled(flow, places, runs), _sentences(flow, kept, heading)


def _abstract(galley: Galley, lines: Ints) -> tuple[Sentence, ...]:
    if not len(lines):
        return ()
    flow = Flow(galley, lines)
    return _sentences(flow, ~is_label(galley.lines.words, flow.rows), np.full(len(flow.rows), -1))


def _sentences(flow: Flow, kept: Bools, heading: Ints) -> tuple[Sentence, ...]:
    before = shifted(find_breaks(flow), -1)[kept]
    before[Runs.of(heading[kept]).opens] = Break.PARAGRAPH
    runs, paragraph = Runs(before > Break.NONE), np.cumsum(before == Break.PARAGRAPH) - 1
    return tuple(
        map(Sentence, runs.split(flow.rows[kept]), paragraph[runs.first].tolist(), heading[kept][runs.first].tolist())
    )


def _blocks(galley: Galley, roles: Ints) -> tuple[Block, ...]:
    runs = Runs(galley.blocks.opens | Runs.of(roles).opens)
    leaves, boxes = galley.lines.leaf[runs.first].tolist(), runs.bounds(galley.lines.box).tolist()
    return tuple(map(Block, leaves, map(Box._make, boxes), map(Role, roles[runs.first].tolist())))
