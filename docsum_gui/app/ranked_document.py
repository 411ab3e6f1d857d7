"""What a worker makes of a layout for the window: the document, its ranking, and the reader's marks placed in it."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from docsum_gui.app.word_index import WordIndex
from docsum_gui.core.document import Document
from docsum_gui.core.errors import InvalidModel
from docsum_gui.core.marking.annotations import Note, note_order, notes_of, part_marks, sentences_under, unplaced
from docsum_gui.core.marking.marks import PICKS, STRUCTURAL, Mark, MarkKind, Marks, of_kind, turns_of
from docsum_gui.core.metadata import name_of
from docsum_gui.core.part_names import short_name
from docsum_gui.core.quoting.hyphenation import common_words
from docsum_gui.core.transcript import Transcript
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.pages.source import Source
from docsum_gui.sheet.content import passages, sentence_passage
from docsum_gui.sheet.extract import extract_of
from docsum_gui.sheet.passages import Passage
from docsum_gui.sheet.word_images import SheetImages
from docsum_gui.store.cache import RANKING, Cache, key_of
from docsum_gui.store.records import Record, Settings
from docsum_gui.summary.answer import Answer
from docsum_gui.summary.models import load_model
from docsum_gui.summary.summarize import Summary, summarize

T = TypeVar("T")

LOOKAHEAD = 30  # sentences that are cut before the slider reaches them
MAX_RECENT = 6  # documents; an article takes some 8 MB
MAX_RECENT_WORDS = 100_000  # a book is not worth its room

log = logging.getLogger(__name__)


class MarkPlaces:
    """Where marks fall in one document. Each is looked up once, since in a book that takes milliseconds."""

    def __init__(self, document: Document, marks: Marks) -> None:
        self._document = document
        self._known: dict[tuple[Callable[..., Any], Mark], list[Any]] = {}
        self.notes(marks)
        self.unplaced(marks)
        self.sentences(of_kind(marks, *PICKS))

    def sentences(self, marks: Iterable[Mark]) -> frozenset[int]:
        """Those under pins or rejections: none, if the analysis has lost their words."""
        return frozenset(self._each(sentences_under, marks))

    def notes(self, marks: Marks) -> list[Note]:
        return sorted(self._each(notes_of, marks), key=note_order)

    def unplaced(self, marks: Marks) -> list[Mark]:
        return sorted(self._each(_unplaced, marks))

    def by_part(self, marks: Marks) -> list[tuple[int, Mark]]:
        """The marks, each after the index of its part."""
        return sorted(self._each(part_marks, marks))

    def _each(self, find: Callable[[Document, Marks], list[T]], marks: Iterable[Mark]) -> Iterator[T]:
        for mark in marks:
            if (found := self._known.get((find, mark))) is None:
                found = self._known[find, mark] = find(self._document, frozenset({mark}))
            yield from found


@dataclass(frozen=True)
class RankedDocument:
    content_hash: str | None
    marks: Marks  # those that bear on its ranking; the others only choose among its sentences
    model: str | Path
    summary: Summary  # of the whole file, on no topic
    word_index: WordIndex
    transcript: Transcript | None  # the text route's, with its hyphens learned
    places: MarkPlaces
    images: SheetImages = field(default_factory=dict)  # the words of its sheet, as far as they have been cut

    def is_ranked_for(self, marks: Marks, model: str | Path) -> bool:
        return (self.marks, self.model) == (_ranking_marks(marks), model)

    def is_read_for(self, marks: Marks) -> bool:
        return turns_of(self.marks) == turns_of(marks)

    def part_texts(self, marks: Marks, kind: MarkKind) -> dict[int, str]:
        """The texts of the marks of one kind, by the index of their part."""
        return {part: mark.text for part, mark in reversed(self.places.by_part(of_kind(marks, kind)))}

    def part_names(self, marks: Marks, transcript: Transcript | None) -> list[str]:
        """For each part: the reader's name, else its title less what that shares with the file's, else its number."""
        document, key = self.summary.document, ("part titles", self.marks)
        known = transcript.memo if transcript else {}
        if key not in known:
            known[key] = [short_name(name_of(document, part, transcript), document.name) for part in document.parts]
        given = self.part_texts(marks, MarkKind.PART_NAME)
        return [given.get(index) or title or f"Part {index + 1}" for index, title in enumerate(known[key])]

    def sheet(
        self, source: Source, record: Record, settings: Settings, text: Transcript | None, answer: Answer | None = None
    ) -> tuple[Summary, list[Passage], list[Passage]]:
        """The summary as the reader has steered it, its passages, and those that a longer one would add."""
        summary, notes = self._choose(record, settings.usual_length, answer), self.places.notes(record.marks)
        following = islice((index for index in summary.candidates() if index not in summary.chosen), LOOKAHEAD)
        shown = passages(extract_of(source, summary, text, record.marks, notes), settings.figures)
        return summary, shown, [sentence_passage(summary.document, index, text) for index in following]

    def _choose(self, record: Record, usual_length: int | None, answer: Answer | None) -> Summary:
        parts = len(self.summary.document.parts)
        part = record.part if parts > 1 and record.part in range(parts) else None
        pinned = self.places.sentences(of_kind(record.marks, MarkKind.PIN))
        rejected = self.places.sentences(of_kind(record.marks, MarkKind.REJECT)) - pinned
        summary = replace(self.summary, pinned=pinned, rejected=rejected, part=part, answer=answer)
        length = (record.length if part is None else record.part_length) or usual_length or summary.default_length
        return replace(summary, length=min(length, summary.max_length))


class RecentDocuments:
    """The documents last closed and the one likely to be opened next, kept in memory to be shown with no worker."""

    def __init__(self) -> None:
        # By hash and suffix, which decides how a text file is read.
        self._documents: dict[tuple[str | None, str], RankedDocument] = {}

    def get(self, source: Source, content_hash: str | None) -> RankedDocument | None:
        return self._documents.get((content_hash, source.paths[0].suffix))

    def keep(self, source: Source, ranked: RankedDocument) -> None:
        """Keep a document, unless it is locked: that would then open without its password."""
        if not source.password and len(ranked.summary.document.words) <= MAX_RECENT_WORDS:
            key = ranked.content_hash, source.paths[0].suffix
            others = [item for item in self._documents.items() if item[0] != key]
            self._documents = dict([*others, (key, ranked)][-MAX_RECENT:])

    def clear(self) -> None:
        self._documents.clear()


def rank_analysis(
    marks: Marks, model: str | Path, cache: Cache, analysis: Analysis, document: Document | None = None
) -> RankedDocument:
    """Rank a file, on a worker. Its document is built with the marks, unless it is given."""
    from docsum_gui.structure.build import build_document  # the window's process has no use for it

    document, content_hash = document or build_document(analysis.layout, marks), analysis.content_hash
    if transcript := Transcript.of_layout(document.layout):
        _ = transcript.hyphenation  # here, and not on the window's thread
    made = _summarize(document, _ranking_marks(marks), model), WordIndex(document), transcript
    # What a password guards is not left lying about, and a page may have been lost to a passing fault.
    if content_hash and not (analysis.source.password or analysis.layout.warnings):
        cache.save(_cache_key(analysis.source, content_hash, marks, model), made)
    return RankedDocument(content_hash, _ranking_marks(marks), model, *made, MarkPlaces(document, marks))


def load_ranked(
    marks: Marks, model: str | Path, cache: Cache, source: Source, content_hash: str
) -> RankedDocument | None:
    """What `rank_analysis` has made before with the same inputs, if it is still in the cache."""
    if not (made := cache.load(_cache_key(source, content_hash, marks, model))):
        return None
    summary, word_index, transcript = made
    places = MarkPlaces(summary.document, marks)
    return RankedDocument(content_hash, _ranking_marks(marks), model, summary, word_index, transcript, places)


def _unplaced(document: Document, marks: Marks) -> list[Mark]:
    return unplaced(document.layout, marks)


def _ranking_marks(marks: Marks) -> Marks:
    return of_kind(marks, *STRUCTURAL, MarkKind.PART_GENRE)


def _cache_key(source: Source, content_hash: str, marks: Marks, model: str | Path) -> str:
    """A text file's suffix decides how it is read, and a trained model's file may be replaced."""
    changed = model.stat().st_mtime_ns if isinstance(model, Path) and model.exists() else 0
    return key_of(content_hash, repr((source.paths[0].suffix, sorted(_ranking_marks(marks)), model, changed)), RANKING)


def _summarize(document: Document, marks: Marks, name: str | Path) -> Summary:
    """A model that cannot be used gives way to the default one, with a warning."""
    try:
        model, warnings = load_model(name), []
    except InvalidModel as error:
        log.warning("The chosen model cannot be used: %s", error)
        model, warnings = load_model(), [f"{error}. The default model was used instead."]
    summary = summarize(document, marks, model)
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
