"""What a worker makes of a layout for the window: the document, its ranking, and the reader's marks placed in it."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from docsum_gui.app.word_index import WordIndex
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.model.anchors import find_sentences
from docsum_gui.model.annotations import Note, note_order, notes_of, part_marks
from docsum_gui.model.document import Document
from docsum_gui.model.errors import InvalidModel
from docsum_gui.model.marks import PICKS, Mark, MarkKind, Marks, structural, turns_of
from docsum_gui.store.records import Record
from docsum_gui.summary.answer import Answer
from docsum_gui.summary.models import load_model
from docsum_gui.summary.summarize import Summary, summarize

log = logging.getLogger(__name__)


class RankingInputs(NamedTuple):
    """All that a file's ranking depends on. Other marks only choose among its sentences."""

    edits: Marks  # bounds, parts and turned pages
    genres: Marks
    model: str | Path

    @classmethod
    def of(cls, marks: Marks, model: str | Path) -> Self:
        return cls(structural(marks), frozenset(mark for mark in marks if mark.kind is MarkKind.PART_GENRE), model)

    def has_layout_for(self, marks: Marks) -> bool:
        return turns_of(self.edits) == turns_of(marks)


class MarkPlaces:
    """Where marks fall in one document. Each is looked up once, since in a book that takes milliseconds."""

    def __init__(self, document: Document, marks: Marks) -> None:
        self._document = document
        self._sentences: dict[Mark, list[int]] = {}
        self._notes: dict[Mark, list[Note]] = {}
        self._parts: dict[Mark, list[tuple[int, Mark]]] = {}
        self.notes(marks)
        for kind in PICKS:
            self.marked(marks, kind)
        for kind in (MarkKind.PART_NAME, MarkKind.PART_VERDICT):
            self.by_part(marks, kind)

    def sentences(self, mark: Mark) -> list[int]:
        """The sentences under a pin or a rejection: none, if the analysis has lost its words."""
        if mark not in self._sentences:
            self._sentences[mark] = find_sentences(self._document, mark.anchor)
        return self._sentences[mark]

    def marked(self, marks: Marks, kind: MarkKind) -> frozenset[int]:
        return frozenset(index for mark in marks if mark.kind is kind for index in self.sentences(mark))

    def notes(self, marks: Marks) -> list[Note]:
        self._notes |= {mark: notes_of(self._document, frozenset({mark})) for mark in marks.difference(self._notes)}
        return sorted((note for mark in marks for note in self._notes[mark]), key=note_order)

    def by_part(self, marks: Marks, kind: MarkKind) -> list[tuple[int, Mark]]:
        """The marks of one kind, each after the index of its part."""
        own = {mark for mark in marks if mark.kind is kind}
        self._parts |= {mark: part_marks(self._document, frozenset({mark}), kind) for mark in own - self._parts.keys()}
        return sorted(placed for mark in own for placed in self._parts[mark])


@dataclass(frozen=True)
class RankedDocument:
    content_hash: str | None
    inputs: RankingInputs
    summary: Summary  # of the whole file, on no topic
    word_index: WordIndex
    places: MarkPlaces

    def choose(self, record: Record, usual_length: int | None, answer: Answer | None = None) -> Summary:
        """The summary with the reader's pins, rejections, part, topic and length. This takes no worker."""
        parts = len(self.summary.document.parts)
        part = record.part if parts > 1 and record.part in range(parts) else None
        pinned = self.places.marked(record.marks, MarkKind.PIN)
        rejected = self.places.marked(record.marks, MarkKind.REJECT) - pinned
        summary = replace(self.summary, pinned=pinned, rejected=rejected, part=part, answer=answer)
        length = (record.length if part is None else record.part_length) or usual_length or summary.default_length
        return replace(summary, length=min(length, summary.max_length))


def rank_analysis(marks: Marks, model: str | Path, analysis: Analysis) -> RankedDocument:
    """Build and rank a file's document, on a worker."""
    from docsum_gui.structure.build import build_document  # the window's process has no use for it

    return rank_document(analysis.content_hash, build_document(analysis.layout, marks), marks, model)


def rank_document(content_hash: str | None, document: Document, marks: Marks, model: str | Path) -> RankedDocument:
    """Rank a document, on a worker. A model that cannot be used gives way to the default one, with a warning."""
    try:
        loaded, warnings = load_model(model), []
    except InvalidModel as error:
        log.warning("The chosen model cannot be used: %s", error)
        loaded, warnings = load_model(), [f"{error}. The default model was used instead."]
    summary = summarize(document, marks, loaded)
    summary = replace(summary, ranking=replace(summary.ranking, warnings=(*warnings, *summary.ranking.warnings)))
    inputs = RankingInputs.of(marks, model)
    return RankedDocument(content_hash, inputs, summary, WordIndex(document), MarkPlaces(document, marks))


def warm_up() -> None:
    """Have a worker load ahead of need what opening a document will."""
    import numpy.ma  # noqa: F401 - NumPy would load it during the first median

    import docsum_gui.jobs.page_steps
    import docsum_gui.sheet.cutting
    import docsum_gui.structure.build
    import docsum_gui.summary.stems

    docsum_gui.jobs.page_steps.warm_up()
    load_model()
