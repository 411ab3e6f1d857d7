"""A document, the reader's marks and a length become a summary. Every front end gets its summary here."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from docsum_gui.model.anchors import find_sentences
from docsum_gui.model.document import Document
from docsum_gui.model.marks import MarkKind, Marks
from docsum_gui.summary import DEFAULT_LENGTH
from docsum_gui.summary.models import Model, load_model
from docsum_gui.summary.ranking import Ranking, rank


@dataclass(frozen=True)
class Summary:
    """A ranked document and the sentences chosen from it. Replacing its length, pins or rejections costs nothing."""

    document: Document
    ranking: Ranking
    length: int = DEFAULT_LENGTH  # pins count towards it
    pinned: frozenset[int] = frozenset()  # indices of sentences
    rejected: frozenset[int] = frozenset()

    @cached_property
    def chosen(self) -> tuple[int, ...]:
        """All the pinned sentences, and the best of the rest up to the length, in reading order."""
        return tuple(sorted([*self.pinned, *islice(self.candidates(), max(self.length - len(self.pinned), 0))]))

    def candidates(self) -> Iterator[int]:
        """The sentences that are neither pinned nor rejected, the best first."""
        marked = self.pinned | self.rejected
        return (index for index in map(int, self.ranking.order) if index not in marked)

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.document.warnings, *self.ranking.warnings)


def summarize(
    document: Document, marks: Marks = frozenset(), model: Model | None = None, length: int = DEFAULT_LENGTH
) -> Summary:
    """Rank the sentences with that model, or the default one, and choose among them as the marks say."""
    pinned = _marked(document, marks, MarkKind.PIN)
    rejected = _marked(document, marks, MarkKind.REJECT) - pinned
    return Summary(document, rank(document, model or load_model()), length, pinned, rejected)


def _marked(document: Document, marks: Marks, kind: MarkKind) -> frozenset[int]:
    return frozenset(index for mark in marks if mark.kind is kind for index in find_sentences(document, mark.anchor))
