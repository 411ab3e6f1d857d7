"""The document on view, and what is selected and found in it. The parts of the window follow this, not each other."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QObject, Signal

from docsum_gui.app.events import Change
from docsum_gui.app.session import DocumentSession
from docsum_gui.model.document import Document, Span
from docsum_gui.search.finder import Hit
from docsum_gui.summary.ranking import Ranking

NOTHING: Span = np.array([], int)


class Selection(QObject):
    leaving = Signal()  # the session is about to be closed or read again
    switched = Signal()  # to another file or none, or to the same file read again
    state_changed = Signal()  # the session's state, progress or staleness
    place_loaded = Signal()  # the stored place is known
    document_changed = Signal()  # another structure or ranking, or none
    picks_changed = Signal()  # the picks or the marks
    word_images_changed = Signal()  # word images for the sheet, or their text
    verdict_changed = Signal()
    changed = Signal()  # the word, the sentence or the hits
    reveal_requested = Signal(object)  # a span to bring into view

    def __init__(self) -> None:
        super().__init__()
        self.session: DocumentSession | None = None
        self.word: int | None = None  # a row, which outlasts a new structure as the index of a sentence would not
        self.hits: Sequence[Span] = ()
        self.hit: int | None = None
        self.query = ""  # what was typed to find the hits, unless a click found them
        self._whole = NOTHING
        self._stepped = False  # to a hit, since the hits were found

    @property
    def document(self) -> Document | None:
        return self.session.document if self.session else None

    @property
    def ranking(self) -> Ranking | None:
        return self.session.summary.ranking if self.session and self.session.summary else None

    @property
    def sentence(self) -> int | None:
        index = self.session.word_index if self.session else None
        return index.sentence_of(self.word) if index and self.word is not None else None

    @property
    def span(self) -> Span:
        """The phrase, heading or the like that was chosen as a whole; else the word's sentence; else the word."""
        if len(self._whole) or self.word is None:
            return self._whole
        sentence = self.sentence
        return (
            self.document.sentences[sentence].words if self.document and sentence is not None else np.array([self.word])
        )

    def page_label(self, page: int) -> str:
        """A page's printed number, or else its place in the file."""
        labels = self.document.labels if self.document else ()
        return (labels[page] if page < len(labels) else None) or str(page + 1)

    def page_name(self, page: int) -> str:
        """A page's printed number, with its place in the file if that differs: "135 (4)"."""
        label = self.page_label(page)
        return label if label == str(page + 1) else f"{label} ({page + 1})"

    def show(self, session: DocumentSession | None) -> None:
        """Put a session on view, and close the one that was."""
        if self.session:
            self.leaving.emit()
            self.session.close()
        self.session = session
        if session:
            session.changed.connect(self._relay)
        self._start_over()

    def reload(self, password: str | None = None) -> None:
        if self.session:
            self.leaving.emit()
            self.session.reload() if password is None else self.session.unlock(password)
            self._start_over()

    def _start_over(self) -> None:
        self.word, self._whole, self.hits, self.hit, self.query = None, NOTHING, (), None, ""
        for signal in (
            self.switched,
            self.state_changed,
            self.document_changed,
            self.picks_changed,
            self.verdict_changed,
            self.changed,
        ):
            signal.emit()

    def select(self, span: Span = NOTHING) -> None:
        """Select a span. One word stands for its sentence."""
        self._select(span, (), None)

    def dismiss(self) -> None:
        """Drop the hits of a search and keep the sentence that it found. With no search, select nothing."""
        if self.query or (self.hits and self._stepped):
            self._select(NOTHING if self.word is None else np.array([self.word]), (), None)
        else:
            self.select()

    def go_to(self, span: Span) -> None:
        self.select(span)
        self.reveal_requested.emit(span)

    def find_like(self, span: Span) -> None:
        """Select a word or phrase, and find the others of its class."""
        hits = self.session.word_index.occurrences(span) if self.session and self.session.word_index else []
        holding = np.flatnonzero(np.concatenate([*hits, []]) == span[0])[:1]
        own = np.searchsorted(np.cumsum([len(hit) for hit in hits]), holding, "right").tolist()
        self._select(span, hits, own[0] if own else None)

    def find_text(self, query: str, then: Callable[[], object] = lambda: None) -> None:
        def found(hits: list[Hit]) -> None:
            if self.query == query:
                self.hits, self.hit = [hit.rows for hit in hits], None
                self.changed.emit()
                then()

        self.query = query
        if self.session:
            self.session.text.find(query, found)

    def go_to_hit(self, index: int) -> None:
        """Select a hit and reveal it. The index wraps round at both ends."""
        if self.hits:
            index %= len(self.hits)
            self._select(self.hits[index][:1], self.hits, index, self.query)
            self._stepped = True
            self.reveal_requested.emit(self.hits[index])

    def _select(self, span: Span, hits: Sequence[Span], hit: int | None, query: str = "") -> None:
        self.word = int(span[0]) if len(span) else None
        self._whole = span if len(span) > 1 else NOTHING
        self.hits, self.hit, self.query = hits, hit, query
        self._stepped = False
        self.changed.emit()

    def _relay(self, change: Change) -> None:
        if change is Change.LAYOUT:
            self._start_over()
            return
        {
            Change.STATE: self.state_changed,
            Change.PROGRESS: self.state_changed,
            Change.STALE: self.state_changed,
            Change.PLACE: self.place_loaded,
            Change.DOCUMENT: self.document_changed,
            Change.CHOICE: self.picks_changed,
            Change.CLIPPINGS: self.word_images_changed,
            Change.TEXT: self.word_images_changed,
            Change.VERDICT: self.verdict_changed,
        }[change].emit()
        if change is Change.DOCUMENT:
            self.changed.emit()
