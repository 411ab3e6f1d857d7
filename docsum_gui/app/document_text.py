"""An open document's transcript, which follows the highlights in the background, and typed search in it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from docsum_gui.app.background import Background, Priority, Tasks, request_for
from docsum_gui.app.word_index import MAX_HITS
from docsum_gui.core.document import Document, Span
from docsum_gui.core.errors import DocsumError, UnreadableFile
from docsum_gui.core.layout import Layout
from docsum_gui.core.marking.marks import MarkKind, Marks, of_kind
from docsum_gui.core.marking.spellings import respelled
from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.transcript import Transcript
from docsum_gui.jobs.analysis import Analysis, Request
from docsum_gui.pages.source import Source
from docsum_gui.search.finder import Finder, Hit
from docsum_gui.search.query import SearchQuery

Found = Callable[[list[Hit]], object]


class SearchableText(NamedTuple):
    as_read: Transcript
    spellings: Marks  # the reader's corrections
    transcript: Transcript  # with them, and with what it has learned of its hyphens, so that quoting is quick
    finder: Finder
    places: Layout | None  # of its hits, if it has words beyond the document's own


class DocumentText:
    """A document's transcript, and search in it.

    `changed` is called on progress or failure with False, and with True when there is another transcript.
    """

    def __init__(self, background: Background, changed: Callable[[bool], object]) -> None:
        self.transcript: Transcript | None = None
        self.progress: tuple[int, int] | None = None  # pages spelled, and pages in all; None when none is under way
        self.error: DocsumError | None = None
        self._reading, self._finding, self._changed = Tasks(background), Tasks(background), changed
        self._document: Document | None = None
        self._ready: SearchableText | None = None
        self._spellings: Marks = frozenset()
        self._request: Request | None = None
        self._search: tuple[str, Found] | None = None

    @property
    def hit_places(self) -> Layout | None:
        """The layout with the extra words in which a hit may lie, if there are any."""
        return self._ready.places if self._ready else None

    def quote(self, span: Span) -> str | None:
        """The text of some words, or None until there is a transcript."""
        if not (self._document and self.transcript):
            self.hurry()
            return None
        return quote(self._document, np.asarray(span), self.transcript)

    def find(self, typed: str, done: Found) -> None:
        """Give `done` the exact and the near hits in reading order, once all the text is there.

        It is called again if another transcript arrives. A further search takes the place of this one.
        """
        self._finding.cancel()
        self._search = (typed, done)
        if not (query := SearchQuery.as_typed(typed)):
            done([])
        elif self._ready:
            self._finding.on_thread(self._ready.finder.find, query, MAX_HITS, done=done)
        else:
            self._prepare()
            self.hurry()

    def forget_search(self) -> None:
        self._finding.cancel()
        self._search = None

    def hurry(self) -> None:
        """Let the transcript overtake other work, since the reader now waits for it."""
        self._reading.prioritize(Priority.ASKED)

    def start(self, document: Document, transcript: Transcript | None) -> None:
        """Take a newly read document. On the text route its transcript is there at once."""
        self._document, self.transcript = document, transcript

    def follow(self, source: Source, document: Document, marks: Marks) -> None:
        """Have the document spelled, in the language and with the corrections that its marks name."""
        self._document, request = document, request_for(source, marks, text=True)
        self._spellings = of_kind(marks, MarkKind.SPELLING)
        if request != self._request:
            self._reading.cancel()
            self._request, self.progress, self.error = request, None, None
            if document.layout.route == "image":
                self.progress = (0, len(document.layout.pages))
                then = partial(spelled, len(document.words), self._spellings)
                priority = Priority.ASKED if self._search else Priority.TEXT
                self._reading.analyze(request, then, priority, self._arrive, self._fail, self._advance)
            self._changed(False)
        self._prepare()

    def stop(self) -> None:
        self._reading.cancel()
        self.forget_search()
        self.transcript = self.progress = self.error = self._document = self._ready = self._request = None

    def _prepare(self) -> None:
        """Have the corrections applied. A text layer is made searchable only then or for a query, to save time."""
        document, ready = self._document, self._ready
        is_due = ready.spellings != self._spellings if ready else self._search or self._spellings
        if is_due and document and self._request and self.transcript and not (self._reading.busy or self.error):
            arguments = (document, ready.as_read if ready else self.transcript, self._spellings)
            self._reading.run(searchable, *arguments, done=self._arrive, failed=self._fail)
            self._advance(0, len(document.layout.pages))

    def _advance(self, done: int, total: int) -> None:
        self.progress = (done, total)
        self._changed(False)

    def _arrive(self, text: SearchableText) -> None:
        is_scan = self._document and self._document.layout.route == "image"
        is_new = bool(is_scan or self._ready or text.spellings)
        self._ready, self.transcript, self.progress = text, text.transcript, None
        if self._search:
            self.find(*self._search)
        self._prepare()
        self._changed(is_new)

    def _fail(self, error: DocsumError) -> None:
        self.error, self.progress = error, None
        self._changed(False)


def spelled(word_count: int, spellings: Marks, analysis: Analysis) -> SearchableText:
    """The last step of spelling a file, on a worker. Its words must be those that are on view."""
    if not analysis.transcript or len(analysis.layout.words) != word_count:
        raise UnreadableFile(f"{analysis.source.name} changed while it was being read: open it again")
    return searchable(analysis.document, analysis.transcript, spellings)


def searchable(document: Document, as_read: Transcript, spellings: Marks) -> SearchableText:
    transcript = respelled(as_read, document.layout, spellings)
    places = transcript.extra and document.layout.followed_by(transcript.extra).boxes_only()
    return SearchableText(as_read, spellings, transcript, Finder(document, transcript), places)


def installed_languages() -> list[str]:
    """Tesseract's. A worker lists them, so that the window's process loads no image library for it."""
    from docsum_gui.recognize.tesseract import languages

    return languages()
