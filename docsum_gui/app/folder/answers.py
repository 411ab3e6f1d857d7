"""A question put to a whole folder, and the vectors of its documents, which are made when the workers are idle."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from docsum_gui.app.background import Background, Priority
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.indexer import FolderIndexer
from docsum_gui.app.folder.search import Coverage
from docsum_gui.core.errors import DocsumError
from docsum_gui.jobs.questions import FolderAnswer, ask_folder, index_more_vectors
from docsum_gui.store.meaning import has_model
from docsum_gui.store.passages import IndexedSentence

log = logging.getLogger(__name__)


class FolderAnswers:
    """`changed` is called when there are new `passages`, or when `update` might bring some."""

    def __init__(self, background: Background, indexer: FolderIndexer, changed: Callable[[], object]) -> None:
        self.question = ""
        self.passages: list[tuple[Entry, IndexedSentence]] | None = None  # the best first; None before the answer
        self.coverage = Coverage()  # of those passages
        self.by_words_alone = 0  # of the documents searched; copies count once
        self.by_meaning = False  # whether any was
        self._background, self._indexer, self._changed = background, indexer, changed
        self._asked: object = None  # all that the passages depend on
        self._asking: Future[FolderAnswer] | None = None
        self._embedding: Future[bool] | None = None
        self._embedded: set[str] = set()  # the hashes for which no more vectors are to be made

    @property
    def is_settled(self) -> bool:
        return not (self._asking or self._embedding)

    def ask(self, text: str) -> None:
        """Take another question, or none. `update` answers it."""
        if (question := " ".join(text.split())) != self.question:
            self.question, self.passages, self._asked = question, None, None

    def update(self, entries: Sequence[Entry]) -> None:
        """Make more vectors, and ask again if the question or the index has changed and no answer is under way."""
        indexed = self._indexer.indexed
        first_copies = {name: entry for entry in reversed(entries) if (name := entry.content_hash) and name in indexed}
        self._embedded &= indexed.keys()
        if not self._embedding and has_model() and (waiting := first_copies.keys() - self._embedded):
            self._embed(min(waiting))
        asked = (
            self.question,
            {name: indexed[name] for name in first_copies},
            len(self._embedded),
            coverage := Coverage.of(entries, self._indexer),
        )
        if self.question and not self._asking and asked != self._asked:
            self._asked = asked
            self._answer(self.question, first_copies, coverage)

    def stop(self) -> None:
        for task in self._asking, self._embedding:
            if task:
                task.cancel()
        self.question, self._asking, self._embedding = "", None, None

    def _answer(self, question: str, entries: dict[str, Entry], coverage: Coverage) -> None:
        def done(answer: FolderAnswer) -> None:
            self._asking = None
            if question == self.question:
                self.passages = [(entries[name], sentence) for name, sentence in answer.passages]
                self.coverage, self.by_meaning = coverage, answer.by_meaning > 0
                self.by_words_alone = len(entries) - answer.by_meaning
            self._changed()

        def failed(error: DocsumError) -> None:
            self._background.report(error)
            self._asking = None
            if question == self.question:
                self.passages, self.coverage = [], Coverage(left_out=sum(coverage))
            self._changed()

        self._asking = self._background.run(
            ask_folder, question, list(entries), done=done, failed=failed, priority=Priority.WATCHED
        )

    def _embed(self, content_hash: str) -> None:
        def done(more: bool) -> None:
            if more and self._embedding:
                self._embed(content_hash)
            else:
                self._embedding = None
                self._embedded.add(content_hash)
                self._changed()

        def failed(error: DocsumError) -> None:
            log.warning("A document is searched by its words alone: %s", error)
            done(False)

        priority = Priority.TEXT if self.question else Priority.INDEX
        self._embedding = self._background.run(
            index_more_vectors, content_hash, done=done, failed=failed, priority=priority
        )
