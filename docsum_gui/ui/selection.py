"""The document on view, and what is selected and found in it. The parts of the window follow this, not each other."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QObject, Signal

from docsum_gui.app.session import Change, DocumentSession
from docsum_gui.app.word_index import WordIndex
from docsum_gui.core.document import Document, Span
from docsum_gui.core.layout import Layout
from docsum_gui.core.marking.annotations import Note, part_of_word
from docsum_gui.core.transcript import Transcript
from docsum_gui.search.finder import Hit
from docsum_gui.sheet.pages import page_name
from docsum_gui.summary.summarize import Summary

NOTHING: Span = np.array([], int)


class Selection(QObject):
    leaving = Signal()  # the session is about to be closed or read again
    switched = Signal()  # to another file or none, or to the same file read again
    state_changed = Signal()  # the session's state, progress or staleness
    place_loaded = Signal()
    document_changed = Signal()  # another structure or ranking, or none
    picks_changed = Signal()  # or the marks, the part or the topic
    word_images_changed = Signal()
    text_changed = Signal()  # the transcript, its progress or its failure
    changed = Signal()  # the selected words or the hits
    found = Signal()  # a typed query has been answered
    word_clicked = Signal()
    reveal_requested = Signal(object)  # a span to bring into view

    def __init__(self) -> None:
        super().__init__()
        self.session: DocumentSession | None = None
        self.topic = ""  # it stays from one document to the next, so that a folder can be asked one question
        self._forget()

    def _forget(self) -> None:
        self.word: int | None = None  # a row, which outlasts a new structure as the index of a sentence would not
        self.ends: tuple[int, int] | None = None  # of a dragged selection: the fixed one, and the one that moves
        self._whole = NOTHING
        self._drop_hits()

    def _drop_hits(self) -> None:
        if self.session:
            self.session.text.forget_search()
        self.query = ""  # what was typed to find the hits, unless a click found them
        self.searching = False
        self.exact: Sequence[Span] = ()  # the hits of the query, and those that are spelled a little otherwise
        self.near: Sequence[Span] = ()
        self.hits: Sequence[Span] = ()  # those that are stepped through
        self.hit: int | None = None
        self._stepped = False

    @property
    def document(self) -> Document | None:
        return self.session.document if self.session else None

    @property
    def summary(self) -> Summary | None:
        return self.session.summary if self.session else None

    @property
    def chosen(self) -> tuple[int, ...]:
        return self.summary.chosen if self.summary else ()

    @property
    def word_index(self) -> WordIndex | None:
        return self.session.word_index if self.session else None

    @property
    def transcript(self) -> Transcript | None:
        return self.session.text.transcript if self.session else None

    @property
    def notes(self) -> list[Note]:
        return self.session.notes if self.session else []

    @property
    def has_words(self) -> bool:
        return self.word is not None and self.document is not None

    @property
    def has_parts(self) -> bool:
        return self.document is not None and len(self.document.parts) > 1

    @property
    def sentence(self) -> int | None:
        return self.word_index.sentence_of(self.word) if self.word_index and self.word is not None else None

    @property
    def span(self) -> Span:
        """The words that were dragged over or chosen as a whole; else the word's sentence or heading; else the word."""
        if len(self._whole) or self.word is None:
            return self._whole
        document, sentence = self.document, self.sentence
        if document and sentence is not None:
            return document.sentences[sentence].words
        return next((span for span in _other_units(document) if self.word in span), self.phrase)

    @property
    def phrase(self) -> Span:
        """Like `span`, but a clicked word or a hit stands for itself and not for its sentence."""
        if self.hit is not None and self.word is not None:  # an extra word is found, but cannot be selected
            return self.hits[self.hit]
        return self._whole if len(self._whole) or self.word is None else np.array([self.word])

    @property
    def note(self) -> Note | None:
        """The highlight of just the selected words, or else the one in which a word was clicked."""
        selected, notes = self.span, [(note, note.span) for note in self.notes if note.span is not None]
        same = (note for note, span in notes if np.array_equal(span, selected))
        around = (note for note, span in notes if not len(self._whole) and self.word in span)
        return next(same, None) or next(around, None)

    def part_at(self, page: int) -> int:
        """The part that a command means: the one summarized, else the selection's, else the one on this page."""
        assert self.summary
        if self.summary.part is not None:
            return self.summary.part
        document = self.summary.document
        return document.part_of_page(page) if self.word is None else part_of_word(document, self.word)

    def page_label(self, page: int) -> str:
        """A page's printed number, or else its place in the file."""
        labels = self.document.labels if self.document else ()
        return (labels[page] if page < len(labels) else None) or str(page + 1)

    def page_name(self, page: int) -> str:
        document = self.document
        return page_name(document, page) if document and page < len(document.labels) else str(page + 1)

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

    def select(self, span: Span = NOTHING) -> None:
        """Select a span. One word stands for its sentence."""
        self._leave_hits()
        self._select(span)

    def select_between(self, fixed: int, moving: int) -> None:
        """Select just the words from one to the other, as a drag does. A broken word is taken whole."""
        if (fixed, moving) == self.ends or not ((index := self.word_index) and self.document):
            return
        continues = self.document.words.continues
        first, last = sorted((fixed, moving), key=lambda row: index.position[row])
        if continues[first] and index.sentence_of(before := index.word_after(first, -1)) == index.sentence_of(first):
            first = before
        if continues[after := index.word_after(last)]:
            last = after
        self._leave_hits()
        self._whole = index.span_between(first, last)
        self.word, self.ends = int(self._whole[0]), (fixed, moving)
        self.changed.emit()

    def dismiss(self) -> None:
        """Drop the hits of a search and keep the sentence that it found. With no search, select nothing."""
        searched = self.query or (self.hits and self._stepped)
        self._drop_hits()
        self.select(np.array([self.word]) if searched and self.word is not None else NOTHING)

    def go_to(self, span: Span) -> None:
        self.select(span)
        self.reveal_requested.emit(span)

    def find_like(self, span: Span) -> None:
        """Select a word or phrase, and find the others of its class unless a typed query is being followed."""
        if self.query:
            self.select(span)
            return
        self._drop_hits()
        self.hits = self.word_index.occurrences(span) if self.word_index else []
        holding = np.flatnonzero(np.concatenate([*self.hits, []]) == span[0])[:1]
        own = np.searchsorted(np.cumsum([len(hit) for hit in self.hits]), holding, "right").tolist()
        self.hit = own[0] if own else None
        self._select(span)

    @property
    def places(self) -> Layout | None:
        """Where the document's words lie, and after them the extra words that only search finds."""
        return self.session.text.hit_places or self.document.layout if self.session and self.document else None

    def find_text(self, query: str) -> None:
        """Look for typed words. `found` follows once all of the document has been searched."""

        def found(hits: list[Hit]) -> None:
            if self.query == query:
                self.searching = False
                self.exact = [hit.rows for hit in hits if hit.exact]
                self.near = [hit.rows for hit in hits if not hit.exact]
                self.step_through_near(not self.exact)
                self.found.emit()

        if not self.query:
            self._drop_hits()
        self.query, self.searching = query, True
        if self.session and self.document:
            self.session.text.find(query, found)
        self.changed.emit()

    def step_through_near(self, near: bool) -> None:
        """Choose which hits of a typed query are stepped through: the near ones or the exact ones."""
        self.hits, self.hit = self.near if near and self.near else self.exact, None
        self.changed.emit()

    def go_to_hit(self, index: int) -> None:
        """Select a hit and reveal it. The index wraps round at both ends."""
        if self.hits:
            self.hit, self._stepped = index % len(self.hits), True
            first = self.hits[self.hit][:1]
            self._select(first if self.document and first[0] < len(self.document.words) else NOTHING)
            self.reveal_requested.emit(self.hits[index % len(self.hits)])

    def _leave_hits(self) -> None:
        """The hits of a typed query stay framed until Esc. Those of a click go with the selection."""
        self.hit = None
        if not self.query:
            self._drop_hits()

    def _select(self, span: Span) -> None:
        self.word = int(span[0]) if len(span) else None
        self._whole, self.ends = span if len(span) > 1 else NOTHING, None
        self.changed.emit()

    def _start_over(self) -> None:
        self._forget()
        self.switched.emit()
        self.state_changed.emit()
        self._relay(Change.LAYOUT)

    def _relay(self, change: Change) -> None:
        if change is Change.LAYOUT:
            self._forget()
        for signal in {
            Change.STATE: [self.state_changed],
            Change.PLACE: [self.place_loaded],
            Change.LAYOUT: [self.document_changed, self.picks_changed, self.text_changed, self.changed],
            Change.DOCUMENT: [self.document_changed, self.changed],
            Change.CHOICE: [self.picks_changed],
            Change.WORD_IMAGES: [self.word_images_changed],
            Change.TEXT: [self.text_changed],
        }[change]:
            signal.emit()


def _other_units(document: Document | None) -> Iterator[Span]:
    """What a click selects as a whole outside the body: the abstracts' sentences, the titles and the headings."""
    for part in document.parts if document else ():
        yield from (sentence.words for sentence in part.abstract)
        yield from () if part.title is None else (part.title,)
    yield from (heading.words for heading in (document.headings if document else ()))
