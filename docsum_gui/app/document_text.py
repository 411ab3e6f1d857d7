"""An open document's transcript, which follows the highlights in the background, and typed search in it."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

import numpy as np

from docsum_gui.app.analyses import AnalysisQueue, AnalysisTask, request_for
from docsum_gui.app.background import Background, Priority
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
    """`changed` is called on progress or failure with False, and with True when there is another transcript."""

    def __init__(self, background: Background, analyses: AnalysisQueue, changed: Callable[[bool], object]) -> None:
        self.transcript: Transcript | None = None
        self.progress: tuple[int, int] | None = None  # pages spelled, and pages in all; None when none is under way
        self.error: DocsumError | None = None
        self._background, self._analyses, self._changed = background, analyses, changed
        self._document: Document | None = None
        self._ready: SearchableText | None = None
        self._spellings: Marks = frozenset()
        self._request: Request | None = None
        self._spelling: AnalysisTask | None = None
        self._preparing: Future[SearchableText] | None = None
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
        self._search = search = (typed, done)
        query = SearchQuery.as_typed(typed)
        if not query:
            done([])
        elif self._ready:
            self._background.on_thread(
                self._ready.finder.find,
                query,
                MAX_HITS,
                done=lambda hits: done(hits) if self._search is search else None,
            )
        else:
            self._prepare()
            self.hurry()

    def forget_search(self) -> None:
        self._search = None

    def hurry(self) -> None:
        """Let the transcript overtake other work, since the reader now waits for it."""
        if self._spelling:
            self._analyses.reprioritize(self._spelling, Priority.ASKED)

    def start(self, document: Document, transcript: Transcript | None) -> None:
        """Take a newly read document. On the text route its transcript is there at once."""
        self._document, self.transcript = document, transcript

    def follow(self, source: Source, document: Document, marks: Marks) -> None:
        """Have the document spelled, in the language and with the corrections that its marks name."""
        self._document, request = document, request_for(source, marks, text=True)
        self._spellings = of_kind(marks, MarkKind.SPELLING)
        if request != self._request:
            self._cancel()
            self._request, self.progress, self.error = request, None, None
            if document.layout.route == "image":
                self.progress = (0, len(document.layout.pages))
                then = partial(spelled, len(document.words), self._spellings)
                task = AnalysisTask(request, then, Priority.TEXT, self._arrive, self._fail, self._advance)
                self._spelling = self._analyses.add(task)
                if self._search:
                    self.hurry()
            self._changed(False)
        self._prepare()

    def stop(self) -> None:
        self._cancel()
        self.transcript = self.progress = self.error = self._document = self._ready = None
        self._request = self._search = None

    def _prepare(self) -> None:
        """Have the corrections applied. A text layer is made searchable only then or for a query, to save time."""
        document, request, ready = self._document, self._request, self._ready
        is_due = ready.spellings != self._spellings if ready else self._search or self._spellings
        if (
            is_due
            and document
            and request
            and self.transcript
            and not (self._preparing or self._spelling or self.error)
        ):
            done, failed = (partial(self._if_wanted, request, step) for step in (self._arrive, self._fail))
            arguments = (document, ready.as_read if ready else self.transcript, self._spellings)
            self._preparing = self._background.run(searchable, *arguments, done=done, failed=failed)
            self._advance(0, len(document.layout.pages))

    def _cancel(self) -> None:
        self._analyses.cancel(self._spelling)
        if self._preparing:
            self._preparing.cancel()
        self._spelling = self._preparing = None

    def _if_wanted(self, request: Request, step: Callable[..., None], outcome: object) -> None:
        if request is self._request:
            step(outcome)

    def _advance(self, done: int, total: int) -> None:
        self.progress = (done, total)
        self._changed(False)

    def _arrive(self, text: SearchableText) -> None:
        is_new = bool(self._spelling or self._ready or text.spellings)
        self._ready, self.transcript = text, text.transcript
        self.progress = self._spelling = self._preparing = None
        if self._search:
            self.find(*self._search)
        self._prepare()
        self._changed(is_new)

    def _fail(self, error: DocsumError) -> None:
        self.error = error
        self.progress = self._spelling = self._preparing = None
        self._changed(False)


def spelled(word_count: int, spellings: Marks, analysis: Analysis) -> SearchableText:
    """The last step of spelling a file, on a worker. Its words must be those that are on view."""
    if not analysis.transcript or len(analysis.layout.words) != word_count:
        raise UnreadableFile(f"{analysis.source.name} changed while it was being read: open it again")
    return searchable(analysis.document, analysis.transcript, spellings)


def searchable(document: Document, as_read: Transcript, spellings: Marks) -> SearchableText:
    transcript = respelled(as_read, document.layout, spellings)
    places = transcript.extra and document.layout.followed_by(transcript.extra)
    return SearchableText(as_read, spellings, transcript, Finder(document, transcript), places)


def installed_languages() -> list[str]:
    """Tesseract's. A worker lists them, so that the window's process loads no image library for it."""
    from docsum_gui.recognize.tesseract import languages

    return languages()
