"""What a sheet or any other export is made from: a document, the sentences chosen from it, and the reader's marks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from docsum_gui.model.document import Document, Span
    from docsum_gui.model.marks import Marks, Verdict
    from docsum_gui.model.transcript import Transcript
    from docsum_gui.pages.source import Source
    from docsum_gui.summary.ranking import Ranking
    from docsum_gui.summary.summarize import Summary

MAX_PHRASES = 8  # about two lines of the sheet


@dataclass(frozen=True)
class Extract:
    source: Source
    document: Document  # the whole file, also where only a part of it is exported
    chosen: tuple[int, ...]  # indices of sentences, in reading order
    keyphrases: tuple[Span, ...]
    transcript: Transcript | None = None
    marks: Marks = frozenset()  # for the reader's highlights, notes, tags and metadata
    part: int | None = None
    pages: range | None = None  # if the export is of these alone
    topic: str | None = None  # to which the sentences are an answer; empty if it has no spelling
    verdict: Verdict | None = None
    given: str = ""  # the path as the user gave it

    @classmethod
    def of(cls, source: Source, document: Document, ranking: Ranking, chosen: Iterable[int]) -> Self:
        phrases = tuple(phrase.words for phrase in ranking.keyphrases[:MAX_PHRASES])
        return cls(source, document, tuple(sorted(map(int, chosen))), phrases)

    @property
    def shown_pages(self) -> range:
        """Those of the range, the part or the file."""
        if self.pages is not None:
            return self.pages
        return range(len(self.document.layout.pages)) if self.part is None else self.document.parts[self.part].pages


def extract_of(
    source: Source, summary: Summary, transcript: Transcript | None = None, marks: Marks = frozenset()
) -> Extract:
    phrases = tuple(phrase.words for phrase in summary.keyphrases(transcript)[:MAX_PHRASES])
    topic = summary.query.text if summary.query else None
    return Extract(source, summary.document, summary.chosen, phrases, transcript, marks, summary.part, topic=topic)
