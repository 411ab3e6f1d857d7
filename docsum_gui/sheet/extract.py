"""What a sheet or any other export is made from: a document, the sentences chosen from it, and the reader's marks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from docsum_gui.core.part_names import short_name

if TYPE_CHECKING:
    from docsum_gui.core.document import Document, Sentence, Span
    from docsum_gui.core.marking.annotations import Note
    from docsum_gui.core.marking.marks import Marks, Verdict
    from docsum_gui.core.transcript import Transcript
    from docsum_gui.pages.source import Source
    from docsum_gui.summary.summarize import Summary

MAX_PHRASES = 8  # about two lines of the sheet


@dataclass(frozen=True)
class Extract:
    source: Source
    document: Document  # the whole file, also where only a part of it is exported
    chosen: tuple[int, ...]  # indices of sentences, in reading order
    keyphrases: tuple[Span, ...]
    transcript: Transcript | None = None
    marks: Marks = frozenset()  # for the reader's tags and metadata
    notes: tuple[Note, ...] = ()  # the highlights and notes among the marks, as far as they lie in what is exported
    part: int | None = None
    pages: range | None = None  # if the export is of these alone
    topic: str | None = None  # to which the sentences are an answer; empty if it has no spelling
    verdict: Verdict | None = None
    given: str = ""  # the path as the user gave it

    @property
    def shown_pages(self) -> range:
        """Those of the range, the part or the file."""
        if self.pages is not None:
            return self.pages
        return range(len(self.document.layout.pages)) if self.part is None else self.document.parts[self.part].pages

    @property
    def abstract(self) -> Sequence[Sentence]:
        """That of the part or the file. A range of pages has none."""
        own = self.document if self.part is None else self.document.parts[self.part]
        return own.abstract if self.pages is None else ()

    @property
    def headings(self) -> Sequence[int]:
        """The indices of those in the range, the part or the file. A part's title is no heading of its own."""
        document, own = self.document, range(len(self.document.headings))
        if self.part is not None:
            own = document.parts[self.part].headings
            own = own[len(own) - len(document.part(self.part).headings) :]
        return [index for index in own if self._shows(document.words.leaf[document.headings[index].words[0]])]

    @property
    def figures(self) -> Sequence[int]:
        """Likewise. Of a whole file, those of covers and the like are left out."""
        document = self.document
        parts = [part for part in document.parts if part.main] if self.part is None else [document.parts[self.part]]
        return [index for part in parts for index in part.figures if self._shows(document.figures[index].leaf)]

    def part_name(self, index: int) -> str:
        """As it stands among the file's other parts."""
        return short_name(self.document.parts[index].name or f"Part {index + 1}", self.document.name)

    def worded(self, note: Note) -> str:
        """The text of a note on a part or the document, saying which part where that is not plain."""
        is_plain = self.part is not None or len(self.document.parts) == 1
        return note.text if is_plain or note.part is None else f"{self.part_name(note.part)}: {note.text}"

    def _shows(self, leaf: int) -> bool:
        return self.pages is None or self.document.layout.leaves[leaf].page in self.pages


def extract_of(
    source: Source,
    summary: Summary,
    transcript: Transcript | None = None,
    marks: Marks = frozenset(),
    notes: Sequence[Note] = (),
) -> Extract:
    """`notes` are the whole file's, as `notes_of` places them."""
    phrases = tuple(phrase.words for phrase in summary.keyphrases(transcript)[:MAX_PHRASES])
    part = summary.part if len(summary.document.parts) > 1 else None
    own = tuple(note for note in notes if part in (None, note.part))
    topic = summary.query.text if summary.query else None
    return Extract(source, summary.document, summary.chosen, phrases, transcript, marks, own, part, topic=topic)
