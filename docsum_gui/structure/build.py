"""Builds a Document from a Layout: divides it into parts, reads each by itself, and binds them together."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from docsum_gui.core.document import Bounds, Document, Edits
from docsum_gui.core.layout import Layout
from docsum_gui.core.marking.annotations import edits_of
from docsum_gui.core.marking.marks import Marks
from docsum_gui.core.words import Ints
from docsum_gui.structure.corrections import corrected
from docsum_gui.structure.layout.blocks import segment
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.layout.page_numbers import numbered_leaves, page_labels, printed_numbers, within_documents
from docsum_gui.structure.markup import markup_document, markup_starts
from docsum_gui.structure.part import read_part
from docsum_gui.structure.parts.binding import ReadPart, bound_together
from docsum_gui.structure.parts.part_layout import PartLayout
from docsum_gui.structure.parts.starts import Form, Starts, find_starts
from docsum_gui.structure.roles.asides import citing_parts
from docsum_gui.structure.sentences.broken_words import rejoined
from docsum_gui.structure.sentences.quality import with_warnings
from docsum_gui.structure.titles.chapter_names import lexicon_of, renumbered, respelled
from docsum_gui.structure.titles.court_cases import under_one_case
from docsum_gui.structure.titles.names import name_of


class Division(NamedTuple):
    """The words of one part."""

    rows: Ints  # in reading order
    form: Form


def build_document(layout: Layout, marks: Marks | Edits | Bounds = frozenset()) -> Document:
    """Finds the structure of a layout, heeding the reader's marks, or the edits or bounds that they resolve to.

    The document's layout has the rows of the one given, with a few more broken words rejoined.
    """
    if isinstance(marks, Bounds):
        marks = Edits(marks)
    edits = marks if isinstance(marks, Edits) else edits_of(layout, marks)
    if not len(layout.words):
        return with_warnings(Document(layout, (), None, (), (), (), edits=edits))
    corrections = frozenset() if isinstance(marks, Edits) else marks
    if layout.markup is not None:
        return with_warnings(corrected(_from_markup(layout, edits), corrections))
    return with_warnings(corrected(rejoined(_from_geometry(layout, edits)), corrections), edits.bounds != Bounds())


def _from_markup(layout: Layout, edits: Edits) -> Document:
    order, parts = np.arange(len(layout.words)), []
    block_starts = np.array([0, *(block.start for block in layout.markup or ())])
    opening = block_starts[np.searchsorted(block_starts, order, "right") - 1]
    for rows, form in _divisions(order, opening, layout.words.leaf, markup_starts(layout), edits):
        excerpt = PartLayout.of(layout, rows)
        document = markup_document(excerpt.layout, excerpt.own_bounds(edits.bounds), form)
        parts.append(ReadPart(excerpt.restored(document), rows, form))
    return bound_together(layout, parts, edits, layout.labels)


def _from_geometry(layout: Layout, edits: Edits) -> Document:
    whole = PartLayout.of(layout, np.arange(len(layout.words)))
    leaves = Leaves(segment(whole.layout))
    printed, runs = printed_numbers(leaves), leaves.lines.runs
    numbers = within_documents(numbered_leaves(printed, len(whole.layout.leaves)), printed, whole.layout)
    starts = {int(runs.first[line]): form for line, form in find_starts(leaves, printed).items()}
    order = whole.rows[leaves.lines.rows]
    divisions = _divisions(order, _line_openings(leaves), layout.words.leaf[order], starts, edits)
    divisions = _with_cited_notes(leaves, order, divisions)
    parts, lexicon = [], cache(partial(lexicon_of, layout))
    for rows, form in divisions:
        excerpt = whole if len(divisions) == 1 else PartLayout.of(layout, np.unique(rows))
        font = leaves.segments.font if form is Form.COVER else None
        own = leaves if excerpt is whole else Leaves(segment(excerpt.layout, font))
        document = read_part(own, excerpt.own_bounds(edits.bounds), form)
        if form is Form.CHAPTER and document.name and layout.route == "image":
            document = replace(document, name=respelled(document.name, excerpt.layout, lexicon()))
        document = excerpt.restored(document)
        if edits.starts and document.title is None and document.headings and document.headings[0].words[0] == rows[0]:
            document = replace(document, name=name_of(layout, document.headings[0].words))  # begun at a section
        parts.append(ReadPart(document, rows, form))
    names = under_one_case([part.document.name for part in parts])
    names = renumbered(names) if layout.route == "image" else names
    parts = [part.named(name) for part, name in zip(parts, names, strict=True)]
    return bound_together(layout, parts, edits, page_labels(whole.layout, numbers))


def _with_cited_notes(leaves: Leaves, order: Ints, divisions: Sequence[Division]) -> Sequence[Division]:
    part = np.repeat(np.arange(len(divisions)), [len(each.rows) for each in divisions])
    cited = citing_parts(leaves, part[leaves.lines.runs.first])[leaves.lines.runs.index]
    if (cited == part).all():
        return divisions
    return [Division(order[cited == at], each.form) for at, each in enumerate(divisions) if at in cited]


def _line_openings(leaves: Leaves) -> Ints:
    """For each word in reading order, where a part that the reader starts there begins.

    That is the start of its line, or of its leaf if only a running head comes before.
    """
    before: Ints = np.cumsum(leaves.content) - leaves.content
    top = leaves.runs.first[leaves.runs.index]
    line = np.where(before == before[top], top, np.arange(len(top)))
    return leaves.lines.runs.first[line][leaves.lines.runs.index]


def _divisions(order: Ints, opening: Ints, leaf: Ints, starts: Starts, edits: Edits) -> Sequence[Division]:
    """The rows of `order`, cut at the starts that were found and that the reader added, but for those they joined.

    `starts` and `opening` are places in `order`, and `leaf` has an entry for each place.
    """
    for place in np.flatnonzero(np.isin(order, list(edits.starts))).tolist():
        starts = {int(opening[place]): Form.DOCUMENT} | starts
    cuts = sorted(starts)
    for place in np.flatnonzero(np.isin(order, list(edits.joins))).tolist():
        cut = cuts[np.searchsorted(cuts, place, "right") - 1]
        if cut and leaf[cut] == leaf[place]:  # or else the part that was joined is no longer found
            starts = {other: form for other, form in starts.items() if other != cut}
    return [Division(order[start:stop], starts[start]) for start, stop in pairwise([*sorted(starts), len(order)])]
