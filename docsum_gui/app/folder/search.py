"""Searches all the documents of a folder, and the reader's notes on them."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from docsum_gui.app.background import Background, Priority, Tasks, request_for
from docsum_gui.app.folder.entry import Entry, PackedPicture
from docsum_gui.app.folder.indexer import Coverage, FolderIndexer
from docsum_gui.app.word_image_cache import cut_unchanged
from docsum_gui.core.document import Document, Span
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.marking.marks import WRITTEN, Marks
from docsum_gui.core.metadata import cited_pages
from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.transcript import with_extra_words
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.search.finder import Finder
from docsum_gui.search.query import SearchQuery
from docsum_gui.search.tokens import tokens_of
from docsum_gui.sheet.excerpt import Excerpt
from docsum_gui.sheet.passages import Passage, PassageKind, passage_of
from docsum_gui.sheet.reflow import set_words
from docsum_gui.store.index import SearchIndex

log = logging.getLogger(__name__)
SHOWN_HITS = 2  # for each document
CONTEXT_WORDS = 7  # on either side: more than the widest list shows
ONE_LINE = 5000.0  # points, a measure that never breaks them
HIT_SCALE = 2.6  # pixels a point: sharp in a list on a dense screen


class SearchResult(NamedTuple):
    """How one document matches."""

    exact: int = 0
    near: int = 0
    notes: tuple[str, ...] = ()  # the reader's notes, tags and details that match


class HitContext(NamedTuple):
    """A hit with the words round it, as one line."""

    page: int
    label: str  # "p. 135"
    text: str
    picture: PackedPicture
    hit: tuple[float, float]  # its left and right edges, as fractions of the picture's width


class FolderSearch:
    """A typed query and its results. `changed` is called when there are new `results` or contexts."""

    def __init__(self, background: Background, indexer: FolderIndexer, changed: Callable[[], object]) -> None:
        self.query = SearchQuery(())
        self.results: dict[Entry, SearchResult] | None = None  # the most relevant first; None before the first answer
        self.coverage = Coverage()  # of those results
        self.contexts: dict[Entry, list[HitContext]] = {}
        self._background, self._indexer, self._changed = background, indexer, changed
        self._index = SearchIndex()
        self._asked: object = None  # all that the results depend on
        self._searching, self._cutting = Tasks(background), Tasks(background)

    def set_query(self, text: str) -> None:
        """Take another query. The results of the one before stay until `update` has brought its own."""
        if (query := SearchQuery.parse(text)) != self.query:
            self.query, self.contexts = query, {}
            self._cutting.cancel()
        if not query:
            self.results = self._asked = None

    def update(self, entries: Sequence[Entry]) -> None:
        """Search again, if the query, the index or the notes have changed and no search is under way."""

        def done(coverage: Coverage, results: dict[Entry, SearchResult]) -> None:
            if query == self.query:
                self.results, self.coverage = results, coverage
            self._changed()

        def failed(error: DocsumError) -> None:
            self._background.report(error)
            done(Coverage(left_out=len(entries)), {})

        if self._searching.busy or not (query := self.query):
            return
        indexed, coverage = self._indexer.indexed, self._indexer.coverage(entries)
        hashes = {entry: entry.content_hash for entry in entries if entry.content_hash in indexed}
        marks = {entry: own for entry in entries if (own := entry.marks)}
        if self._asked != (asked := (query, hashes, dict(self._indexer.indexed), marks, coverage)):
            self._asked = asked
            self._searching.on_thread(self._search, query, hashes, marks, done=partial(done, coverage), failed=failed)

    def want_contexts(self, entries: Sequence[Entry]) -> None:
        """Have the first hits of those entries cut from their pages, and of no others."""
        for unwanted in set(self._cutting.keys).difference(entries):
            self._cutting.cancel(unwanted)
        for entry in entries:
            result = (self.results or {}).get(entry, SearchResult())
            if result.exact + result.near and entry not in self.contexts and entry not in self._cutting.keys:
                request = request_for(entry.source, entry.marks, text=True)
                then, finish = partial(hit_contexts, self.query, entry.marks), partial(self._on_contexts, entry)
                self._cutting.analyze(request, then, Priority.AHEAD, finish, finish, key=entry)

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
        if isinstance(outcome, DocsumError):
            log.warning("The hits of a document could not be shown: %s", outcome)
        self.contexts[entry] = outcome if isinstance(outcome, list) else []
        self._changed()


def matching_notes(query: SearchQuery, marks: Marks) -> tuple[str, ...]:
    """The notes, tags and details that hold any of the query's phrases, if between them they hold all."""
    texts = {mark.text: f" {' '.join(tokens_of(mark.text))} " for mark in marks if mark.kind in WRITTEN}
    holders = [{text for text, tokens in texts.items() if f" {' '.join(one)} " in tokens} for one in query.phrases]
    return tuple(sorted(set().union(*holders))) if all(holders) else ()


def hit_contexts(query: SearchQuery, marks: Marks, analysis: Analysis) -> list[HitContext]:
    """A query's first hits, each as one line of word images. Exact ones come first, and no sentence comes twice."""
    source, (document, transcript) = analysis.source, with_extra_words(*analysis.corrected(marks))
    finder, chosen = Finder(document, transcript), dict[int, tuple[Span, Passage]]()
    for hit in sorted(finder.find(query, limit=10 * SHOWN_HITS), key=lambda hit: not hit.exact):
        if len(chosen) < SHOWN_HITS and (sentence := finder.context(hit))[0] not in chosen:
            chosen[int(sentence[0])] = hit.rows, _round_hit(document, sentence, hit.rows)
    passages = [passage for _, passage in chosen.values()]
    images = cut_unchanged(source, source.version(), Excerpt.whole(document.layout), passages)
    contexts = []
    for rows, passage in chosen.values():
        line = set_words(passage, images[passage], ONE_LINE)
        boxes = [word.box for word in line.words if word.span == tuple(rows.tolist())]
        contexts.append(
            HitContext(
                int(document.layout.pages_of(rows)[0]),
                cited_pages(document, rows[:1]),
                quote(document, np.concatenate(passage.spans), transcript),
                PackedPicture.of(line.render(HIT_SCALE)),
                (boxes[0].x0 / line.width, boxes[-1].x1 / line.width),
            )
        )
    return contexts


def _round_hit(document: Document, sentence: Span, hit: Span) -> Passage:
    """The words before, the hit, and the words after, as three spans."""
    start = sentence.tolist().index(hit[0])
    spans = sentence[:start][-CONTEXT_WORDS:], hit, sentence[start + len(hit) :][:CONTEXT_WORDS]
    whole = passage_of(PassageKind.SENTENCE, document, [np.concatenate(spans)], None)
    return replace(whole, spans=tuple(tuple(rows.tolist()) for rows in spans if len(rows)))
