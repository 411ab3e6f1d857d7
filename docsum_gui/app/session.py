"""An open document with its length, marks and search. Every method returns at once."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from docsum_gui.app.background import Done, Failed, Priority
from docsum_gui.app.events import Change, State
from docsum_gui.app.history import History, Step
from docsum_gui.app.marking import with_bound, with_sentence_mark
from docsum_gui.app.office import Memo, Office
from docsum_gui.app.opening import OpenFile
from docsum_gui.app.pairs import save_pair
from docsum_gui.app.study import Study, revise
from docsum_gui.app.word_image_cache import WordImageCache
from docsum_gui.model.document import Bounds, Document, Span
from docsum_gui.model.errors import DocsumError
from docsum_gui.model.marks import BOUNDS, MarkKind, Marks
from docsum_gui.pages.source import Source
from docsum_gui.sheet.content import Passage, passages, sentence_passage
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.word_images import SheetImages
from docsum_gui.summary.ranking import Ranking

MAX_LENGTH = 200  # sentences; more is no summary
LOOKAHEAD = 30  # sentences cut before the slider reaches them


class DocumentSession(OpenFile):
    def __init__(self, office: Office, source: Source) -> None:
        super().__init__(office, source)
        self.chosen: tuple[int, ...] = ()  # in reading order
        self.pinned: frozenset[int] = frozenset()
        self.rejected: frozenset[int] = frozenset()
        self.passages: list[Passage] = []
        self._study: Study | None = None
        self._word_images: WordImageCache | None = None
        self._revision: Future[Study] | None = None
        self._history = History()
        self.reload()

    @property
    def document(self) -> Document | None:
        return self._study.document if self._study else None

    @property
    def ranking(self) -> Ranking | None:
        return self._study.ranking if self._study else None

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._study.document.warnings + self._study.ranking.warnings if self._study else ()

    @property
    def clippings(self) -> SheetImages:
        return self._word_images.clippings if self._word_images else {}

    @property
    def extract(self) -> Extract | None:
        study = self._study
        return Extract.of(self.source, study.document, study.ranking, self.chosen) if study else None

    @property
    def length(self) -> int:
        """Pins count towards it."""
        return min((self._record and self._record.length) or self._office.settings.length, self.max_length)

    @property
    def max_length(self) -> int:
        return max(min(len(self._study.document.sentences), MAX_LENGTH), 1) if self._study else MAX_LENGTH

    def set_length(self, length: int) -> None:
        if self._study and (length := min(max(length, 1), self.max_length)) != self.length:
            self._update(length=length)
            self._choose()

    @property
    def marks(self) -> Marks:
        return self._record.marks if self._record else frozenset()

    @property
    def bounds(self) -> Bounds:
        return self._study.bounds if self._study else Bounds()

    def pin(self, sentence: int) -> None:
        self._mark("Pin Sentence", partial(with_sentence_mark, sentence, MarkKind.PIN))

    def reject(self, sentence: int) -> None:
        self._mark("Reject Sentence", partial(with_sentence_mark, sentence, MarkKind.REJECT))

    def unmark(self, sentence: int) -> None:
        self._mark("Clear Mark", partial(with_sentence_mark, sentence, None))

    def start_at(self, row: int) -> None:
        self._mark("Start Here", partial(with_bound, row, MarkKind.START))

    def end_at(self, row: int) -> None:
        self._mark("End Here", partial(with_bound, row, MarkKind.END))

    def clear_bounds(self) -> None:
        kept = frozenset(mark for mark in self.marks if mark.kind not in BOUNDS)
        self._mark("Clear Start and End", lambda study, marks: kept)

    @property
    def undo_label(self) -> str | None:
        return self._history.undo_label

    @property
    def redo_label(self) -> str | None:
        return self._history.redo_label

    def undo(self) -> None:
        if self.undo_label:
            self._set_marks(self._history.undo())

    def redo(self) -> None:
        if self.redo_label:
            self._set_marks(self._history.redo())

    def word_at(self, page: int, x: float, y: float) -> int | None:
        return self._study.word_index.word_at(page, x, y) if self._study else None

    def sentence_of(self, row: int) -> int | None:
        return self._study.word_index.sentence_of(row) if self._study else None

    def occurrences(self, span: Span) -> list[Span]:
        """Of a word or phrase, by its class: this needs no text."""
        return self._study.word_index.occurrences(np.asarray(span)) if self._study and len(span) else []

    def find(self, query: str) -> list[Span]:
        """In the document's text, or else in what Tesseract has read of the sheet."""
        if not (self._study and self._word_images):
            return []
        return self._study.word_index.find(query) or self._study.word_index.in_order(self._word_images.find(query))

    def text_of(self, span: Span) -> str | None:
        if not (self._study and self._word_images):
            return None
        return self._study.document.text_of(np.asarray(span)) or self._word_images.text_of(np.asarray(span))

    def save_pair(self, folder: Path, done: Done[Path] = None, failed: Failed = None) -> None:
        """The chosen sentences become labels in that folder, beside a copy of the document."""
        if extract := self.extract:
            self._office.background.run(save_pair, extract, self.bounds, self.version, folder, done=done, failed=failed)

    def refresh(self) -> None:
        """Follow a change of marks or settings."""
        if self._study:
            self._take(self._study)

    def _forget(self) -> None:
        super()._forget()
        if self._study and self._hash:
            self._office.memos.keep(self.source, self._hash, Memo(self._study, self.clippings))
        if self._word_images:
            self._word_images.close()
        if self._revision:
            self._revision.cancel()
        self._study = self._word_images = self._revision = None
        self.chosen, self.pinned, self.rejected, self.passages = (), frozenset(), frozenset(), []
        self._history = History()

    def _mark(self, label: str, change: Callable[[Study, Marks], Marks]) -> None:
        if self._study and (marks := change(self._study, self.marks)) != self.marks:
            self._history.add(Step(label, self.marks, marks))
            self._set_marks(marks)

    def _set_marks(self, marks: Marks) -> None:
        self._update(marks=marks)
        self.refresh()

    def _take(self, study: Study) -> None:
        """Show a study if it agrees with the marks and the model, and otherwise have it revised."""
        if not study.fits(self.marks, self._office.model):
            self._revise(study)
            self._choose()
            return
        before, self._study = self._study, study
        if not self._word_images:
            file, layout = (self.source, self.version), study.document.layout
            self._word_images = WordImageCache(
                self._office.background, file, layout, self.changed.emit, self._cannot_cut
            )
            if memo := self._memo():
                self._word_images.clippings.update(memo.clippings)
        self._choose(announce=study is before)
        if self.state is not State.READY:
            self._set_state(State.READY)
        if study is not before:
            self.changed.emit(Change.DOCUMENT)
            self.changed.emit(Change.CHOICE)

    def _revise(self, study: Study) -> None:
        def arrive(revised: Study) -> None:
            if self._revision is revision:
                self._revision = None
                self._take(revised)

        def fail(error: DocsumError) -> None:
            if self._revision is revision:
                self._revision = None
                (self._office.background.report if self._study else self._fail)(error)

        if not self._revision:  # one under way is checked again when it arrives
            self._revision = revision = self._office.background.run(
                revise, study, self.marks, self._office.model, done=arrive, failed=fail, priority=Priority.WATCHED
            )

    def _choose(self, announce: bool = True) -> None:
        if not (self._study and self._word_images and self.extract):
            return
        study, settings = self._study, self._office.settings
        self.pinned = study.marked(self.marks, MarkKind.PIN)
        self.rejected = study.marked(self.marks, MarkKind.REJECT) - self.pinned
        self.chosen = study.choose(self.marks, self.length)
        self.passages = passages(self.extract, settings.figures)
        following = islice(study.candidates({*self.chosen, *self.rejected}), LOOKAHEAD)
        ahead = [sentence_passage(study.document, index) for index in following]
        self._word_images.want(self.passages, ahead, settings.tesseract_language if settings.read_text else None)
        if announce:
            self.changed.emit(Change.CHOICE)

    def _cannot_cut(self, error: DocsumError) -> None:
        """The likely cause is a stale file, which needs no second message."""
        self.check_file(if_unchanged=lambda: self._office.background.report(error))
