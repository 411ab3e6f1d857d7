"""What is exported: a document and the sentences chosen from it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from docsum_gui.model.document import Document, Span
    from docsum_gui.pages.source import Source
    from docsum_gui.summary.ranking import Ranking

MAX_PHRASES = 8  # about two lines of the sheet


@dataclass(frozen=True)
class Extract:
    source: Source
    document: Document
    chosen: tuple[int, ...]  # indices of sentences, in reading order
    keyphrases: tuple[Span, ...]

    @classmethod
    def of(cls, source: Source, document: Document, ranking: Ranking, chosen: Iterable[int]) -> Self:
        phrases = tuple(phrase.words for phrase in ranking.keyphrases[:MAX_PHRASES])
        return cls(source, document, tuple(sorted(map(int, chosen))), phrases)
