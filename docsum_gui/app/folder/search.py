"""Searches all the documents of a folder, and the reader's notes on them."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from docsum_gui.app.analyses import AnalysisQueue, AnalysisTask, request_for
from docsum_gui.app.background import Background, Priority
from docsum_gui.app.events import State
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.indexer import FolderIndexer
from docsum_gui.app.folder.preview import HitContext, hit_contexts
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.marking.marks import WRITTEN, Marks
from docsum_gui.search.query import SearchQuery
from docsum_gui.search.tokens import tokens_of
from docsum_gui.store.index import SearchIndex

log = logging.getLogger(__name__)


class SearchResult(NamedTuple):
    """How one document matches."""

    exact: int = 0
    near: int = 0
    notes: tuple[str, ...] = ()  # the reader's notes, tags and details that match


class Coverage(NamedTuple):
    """The numbers of documents that a search has seen, that it has yet to see, and that it cannot."""

    searched: int = 0
    waiting: int = 0
    left_out: int = 0

    @classmethod
    def of(cls, entries: Sequence[Entry], indexer: FolderIndexer) -> "Coverage":
        rest = [entry for entry in entries if entry.content_hash not in indexer.indexed]
        left_out = sum(
            entry.state is State.FAILED or entry.source.password is not None or entry in indexer.unreadable
            for entry in rest
        )
        return cls(len(entries) - len(rest), len(rest) - left_out, left_out)


class FolderSearch:
    """`changed` is called when there are new `results` or contexts."""

    def __init__(
        self, background: Background, analyses: AnalysisQueue, indexer: FolderIndexer, changed: Callable[[], object]
    ) -> None:
        self.query = SearchQuery(())
        self.results: dict[Entry, SearchResult] | None = None  # the most relevant first; None before the first answer
        self.coverage = Coverage()  # of those results
        self.contexts: dict[Entry, list[HitContext]] = {}
        self._background, self._analyses, self._indexer, self._changed = background, analyses, indexer, changed
        self._index = SearchIndex()
        self._asked: object = None  # all that the results depend on
        self._busy = False
        self._cutting: dict[Entry, AnalysisTask] = {}

    @property
    def typed(self) -> str:
        """The query as it would be typed into one document's search field, to find the same hits."""
        return " ".join(f'"{" ".join(phrase)}"' for phrase in self.query.phrases)

    def set_query(self, text: str) -> None:
        """Take another query. The results of the one before stay until `update` has brought its own."""
        if (query := SearchQuery.parse(text)) != self.query:
            self.query, self.contexts = query, {}
            self.want_contexts([])
        if not query:
            self.results = self._asked = None

    def update(self, entries: Sequence[Entry]) -> None:
        """Search again, if the query, the index or the notes have changed and no search is under way."""

        def done(coverage: Coverage, results: dict[Entry, SearchResult]) -> None:
            self._busy = False
            if query == self.query:
                self.results, self.coverage = results, coverage
            self._changed()

        def failed(error: DocsumError) -> None:
            self._background.report(error)
            done(Coverage(left_out=len(entries)), {})

        if self._busy or not (query := self.query):
            return
        indexed, coverage = self._indexer.indexed, Coverage.of(entries, self._indexer)
        hashes = {entry: entry.content_hash for entry in entries if entry.content_hash in indexed}
        marks = {entry: own for entry in entries if (own := entry.marks)}
        if self._asked != (asked := (query, hashes, dict(self._indexer.indexed), marks, coverage)):
            self._asked, self._busy = asked, True
            self._background.on_thread(self._search, query, hashes, marks, done=partial(done, coverage), failed=failed)

    def want_contexts(self, entries: Sequence[Entry]) -> None:
        """Have the first hits of those entries cut from their pages, and of no others."""
        for entry in self._cutting.keys() - set(entries):
            self._analyses.cancel(self._cutting.pop(entry))
        for entry in entries:
            result = (self.results or {}).get(entry, SearchResult())
            if result.exact + result.near and entry not in self.contexts and entry not in self._cutting:
                request, then = (
                    request_for(entry.source, entry.marks, text=True),
                    partial(hit_contexts, self.query, entry.marks),
                )
                finish = partial(self._on_contexts, entry)
                self._cutting[entry] = self._analyses.add(AnalysisTask(request, then, Priority.AHEAD, finish, finish))

    def _search(
        self, query: SearchQuery, hashes: Mapping[Entry, str], marks: Mapping[Entry, Marks]
    ) -> dict[Entry, SearchResult]:
        """Runs on a thread. What the reader has written about a document counts for more than its text."""
        copies: dict[str, list[Entry]] = {}
        for entry, content_hash in hashes.items():
            copies.setdefault(content_hash, []).append(entry)
        results = {
            entry: SearchResult(notes=notes) for entry in marks if (notes := matching_notes(query, marks[entry]))
        }
        for match in self._index.search(query, copies):
            for entry in copies[match.content_hash]:
                results[entry] = SearchResult(match.exact, match.near, results.get(entry, SearchResult()).notes)
        return results

    def _on_contexts(self, entry: Entry, outcome: list[HitContext] | DocsumError) -> None:
        del self._cutting[entry]
        if isinstance(outcome, DocsumError):
            log.warning("The hits of a document could not be shown: %s", outcome)
        self.contexts[entry] = outcome if isinstance(outcome, list) else []
        self._changed()


def matching_notes(query: SearchQuery, marks: Marks) -> tuple[str, ...]:
    """The notes, tags and details that hold any of the query's phrases, if between them they hold all."""
    texts = {mark.text: f" {' '.join(tokens_of(mark.text))} " for mark in marks if mark.kind in WRITTEN}
    holders = [{text for text, tokens in texts.items() if f" {' '.join(one)} " in tokens} for one in query.phrases]
    return tuple(sorted(set().union(*holders))) if all(holders) else ()
