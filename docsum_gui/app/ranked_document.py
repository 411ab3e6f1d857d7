"""What a worker makes of a layout for the window: the document, its ranking, and the reader's marks placed in it."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from docsum_gui.app.word_index import WordIndex
from docsum_gui.core.anchors import find_sentences
from docsum_gui.core.annotations import Note, note_order, notes_of, part_marks
from docsum_gui.core.document import Document
from docsum_gui.core.errors import InvalidModel
from docsum_gui.core.hyphenation import common_words
from docsum_gui.core.marks import PICKS, Mark, MarkKind, Marks, structural, turns_of
from docsum_gui.core.transcript import Transcript
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.pages.source import Source
from docsum_gui.store.cache import RANKING, Cache, key_of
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

    def cache_key(self, source: Source, content_hash: str) -> str:
        """A text file's suffix decides how it is read, and a trained model's file may be replaced."""
        changed = self.model.stat().st_mtime_ns if isinstance(self.model, Path) and self.model.exists() else 0
        way = (source.paths[0].suffix, sorted(self.edits | self.genres), self.model, changed)
        return key_of(content_hash, repr(way), RANKING)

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
    transcript: Transcript | None  # the text route's, with its hyphens learned

    def choose(self, record: Record, usual_length: int | None, answer: Answer | None = None) -> Summary:
        """The summary with the reader's pins, rejections, part, topic and length. This takes no worker."""
        parts = len(self.summary.document.parts)
        part = record.part if parts > 1 and record.part in range(parts) else None
        pinned = self.places.marked(record.marks, MarkKind.PIN)
        rejected = self.places.marked(record.marks, MarkKind.REJECT) - pinned
        summary = replace(self.summary, pinned=pinned, rejected=rejected, part=part, answer=answer)
        length = (record.length if part is None else record.part_length) or usual_length or summary.default_length
        return replace(summary, length=min(length, summary.max_length))


def rank_analysis(
    marks: Marks, model: str | Path, cache: Cache, analysis: Analysis, document: Document | None = None
) -> RankedDocument:
    """Rank a file, on a worker. Its document is built with the marks, unless it is given."""
    from docsum_gui.structure.build import build_document  # the window's process has no use for it

    document, inputs = document or build_document(analysis.layout, marks), RankingInputs.of(marks, model)
    summary, word_index = _summarize(document, inputs), WordIndex(document)
    if transcript := Transcript.of_layout(document.layout):
        _ = transcript.hyphenation  # here, and not on the window's thread
    # What a password guards is not left lying about, and a page may have been lost to a passing fault.
    if analysis.content_hash and not (analysis.source.password or analysis.layout.warnings):
        cache.save(inputs.cache_key(analysis.source, analysis.content_hash), (summary, word_index, transcript))
    return RankedDocument(analysis.content_hash, inputs, summary, word_index, MarkPlaces(document, marks), transcript)


def load_ranked(
    marks: Marks, model: str | Path, cache: Cache, source: Source, content_hash: str
) -> RankedDocument | None:
    """What `rank_analysis` has made before with the same inputs, if it is still in the cache."""
    inputs = RankingInputs.of(marks, model)
    if not (stored := cache.load(inputs.cache_key(source, content_hash))):
        return None
    summary, word_index, transcript = stored
    return RankedDocument(content_hash, inputs, summary, word_index, MarkPlaces(summary.document, marks), transcript)


def _summarize(document: Document, inputs: RankingInputs) -> Summary:
    """A model that cannot be used gives way to the default one, with a warning."""
    try:
        model, warnings = load_model(inputs.model), []
    except InvalidModel as error:
        log.warning("The chosen model cannot be used: %s", error)
        model, warnings = load_model(), [f"{error}. The default model was used instead."]
    summary = summarize(document, inputs.genres, model)
    return replace(summary, ranking=replace(summary.ranking, warnings=(*warnings, *summary.ranking.warnings)))


def warm_up_window() -> None:
    """Load on a thread what the window's own would otherwise wait for, when it shows its first document."""
    import numpy.ma  # noqa: F401

    common_words()


def warm_up() -> None:
    """Have a worker load ahead of need what opening a document will."""
    import numpy.ma  # noqa: F401 - NumPy would load it during the first median

    import docsum_gui.jobs.pipeline
    import docsum_gui.jobs.questions
    import docsum_gui.sheet.cutting
    import docsum_gui.structure.build

    docsum_gui.jobs.pipeline.warm_up()
    load_model()
