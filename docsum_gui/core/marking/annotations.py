"""Places the reader's marks in a document: notes, highlights, tags, choices for parts, and edits of its structure."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from docsum_gui.core.document import Bounds, Document, Edits, Span
from docsum_gui.core.genre import Genre
from docsum_gui.core.layout import Layout
from docsum_gui.core.marking.anchors import find_sentences, find_words, span_at
from docsum_gui.core.marking.marks import QUOTED, Mark, MarkKind, Marks, Verdict, of_kind
from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.transcript import Transcript


@dataclass(frozen=True)
class Note:
    """A highlight of some words, with or without a text, or a note on a part or on the whole document."""

    mark: Mark
    span: Span | None = field(default=None, compare=False)  # the highlighted words, in reading order
    part: int | None = None  # that it is about, or in which the words begin; None for the document's note

    @property
    def text(self) -> str:
        return self.mark.text


def notes_of(document: Document, marks: Marks) -> list[Note]:
    """The document's note, and then part by part its own notes and its highlights, by page."""
    notes = [Note(mark) for mark in marks if mark.kind is MarkKind.NOTE]
    notes += [Note(mark, None, part) for part, mark in part_marks(document, of_kind(marks, MarkKind.PART_NOTE))]
    for mark in marks:
        if mark.kind is MarkKind.HIGHLIGHT and len(span := span_at(document.layout, mark.anchor)):
            notes.append(Note(mark, span, part_of_word(document, int(span[0]))))
    return sorted(notes, key=note_order)


def note_order(note: Note) -> tuple[int, int, Mark]:
    return -1 if note.part is None else note.part, -1 if note.span is None else int(note.span[0]), note.mark


def unplaced(layout: Layout, marks: Marks) -> list[Mark]:
    """The marks whose words, or some of whose pages, the file does not have."""
    quoted = sorted(mark for mark in marks if mark.kind in QUOTED)
    pages = len(layout.pages)
    return [m for m in quoted if any(spot.page >= pages for spot in m.anchor) or not len(span_at(layout, m.anchor))]


def with_words(document: Document, transcript: Transcript, marks: Marks) -> list[Mark]:
    """The marks with the words on which they lie."""
    spans = ((mark, span_at(document.layout, mark.anchor)) for mark in marks)
    return [replace(mark, words=quote(document, span, transcript)) for mark, span in spans if len(span)]


def unplaced_subject(mark: Mark) -> str:
    """What an unplaced mark was on."""
    kind = {MarkKind.HIGHLIGHT: "Highlight", MarkKind.PIN: "Pin"}.get(
        mark.kind, f"Part’s {mark.kind.partition('_')[2]}"
    )
    words = f"“{mark.words}”" if mark.words else "words that were not recorded"
    return f"{kind}, no longer in this file · {words}"


def tags_of(marks: Marks) -> tuple[str, ...]:
    return tuple(sorted((mark.text for mark in marks if mark.kind is MarkKind.TAG), key=str.casefold))


def sentences_under(document: Document, marks: Marks) -> list[int]:
    return [index for mark in marks for index in find_sentences(document, mark.anchor)]


def genres_of(document: Document, marks: Marks) -> dict[int, Genre]:
    """The parts whose kind the reader has overruled."""
    found = part_marks(document, of_kind(marks, MarkKind.PART_GENRE))
    return {part: Genre(mark.text) for part, mark in reversed(found) if mark.text in list(Genre)}


def part_verdicts(document: Document, marks: Marks) -> dict[int, Verdict]:
    found = part_marks(document, of_kind(marks, MarkKind.PART_VERDICT))
    return {part: Verdict(mark.text) for part, mark in reversed(found) if mark.text in list(Verdict)}


def part_marks(document: Document, marks: Marks) -> list[tuple[int, Mark]]:
    """The marks, each after the index of the part that now holds its anchor, in the order of pages."""
    placed = ((find_words(document.layout, mark.anchor), mark) for mark in sorted(marks))
    return [(part_of_word(document, int(rows[0])), mark) for rows, mark in placed if len(rows)]


def part_of_word(document: Document, row: int) -> int:
    """The index of the part that holds a word. Where parts share a page, the nearest block decides."""
    words, parts = document.words, document.parts
    leaf = int(words.leaf[row])
    page = document.layout.leaves[leaf].page
    sharing = [index for index, part in enumerate(parts) if page in part.pages]
    centre = (words.box[row, :2] + words.box[row, 2:]) / 2

    def distances(index: int) -> Iterator[tuple[float, int]]:
        for block in document.blocks[parts[index].blocks.start : parts[index].blocks.stop]:
            if block.leaf == leaf:
                yield float(np.abs(centre - np.clip(centre, block.box[:2], block.box[2:])).sum()), index

    if len(sharing) == 1:
        return sharing[0]
    if beginning := [index for index in sharing if parts[index].first == row]:
        return beginning[0]
    return min((pair for index in sharing for pair in distances(index)), default=(0, document.part_of_page(page)))[1]


def edits_of(layout: Layout, marks: Marks) -> Edits:
    """The marks that bear on structure, by row. One whose words are no longer found is passed over."""

    def rows(kind: MarkKind, end: int = 0) -> dict[int, str]:
        found = ((find_words(layout, mark.anchor), mark.text) for mark in sorted(marks) if mark.kind is kind)
        return {int(words[end]): text for words, text in found if len(words)}

    return Edits(
        Bounds(min(rows(MarkKind.START), default=None), max(rows(MarkKind.END, -1), default=None)),
        frozenset(rows(MarkKind.PART_START)),
        frozenset(rows(MarkKind.PART_JOIN)),
        frozenset(rows(MarkKind.PART_NAME).items()),
    )
