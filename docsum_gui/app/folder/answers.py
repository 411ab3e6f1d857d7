"""A question put to a whole folder, and the vectors of its documents, which are made when the workers are idle."""

import logging
from collections.abc import Callable, Sequence

from docsum_gui.app.background import Background, Priority, Tasks
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.indexer import Coverage, FolderIndexer
from docsum_gui.core.errors import DocsumError
from docsum_gui.jobs.questions import FolderAnswer, ask_folder, index_more_vectors
from docsum_gui.store.meaning import has_model
from docsum_gui.store.passages import IndexedSentence

log = logging.getLogger(__name__)


class FolderAnswers:
    """Asks the index. `changed` is called when there are new `passages`, or when `update` might bring some."""

    def __init__(self, background: Background, indexer: FolderIndexer, changed: Callable[[], object]) -> None:
        self.question = ""
        self.passages: list[tuple[Entry, IndexedSentence]] | None = None  # the best first; None before the answer
        self.coverage = Coverage()  # of those passages
        self.by_words_alone = 0  # of the documents searched; copies count once
        self.by_meaning = False  # whether any was
        self._background, self._indexer, self._changed = background, indexer, changed
        self._asked: object = None  # all that the passages depend on
        self._asking, self._embedding = Tasks(background), Tasks(background)
        self._embedded: set[str] = set()  # the hashes for which no more vectors are to be made

    @property
    def is_settled(self) -> bool:
        return not (self._asking.busy or self._embedding.busy)

    def ask(self, text: str) -> None:
        """Take another question, or none. `update` answers it."""
        if (question := " ".join(text.split())) != self.question:
            self.question, self.passages, self._asked = question, None, None

    def update(self, entries: Sequence[Entry]) -> None:
        """Make more vectors, and ask again if the question or the index has changed and no answer is under way."""
        indexed = self._indexer.indexed
        first_copies = {name: entry for entry in reversed(entries) if (name := entry.content_hash) and name in indexed}
        self._embedded &= indexed.keys()
        if not self._embedding.busy and has_model() and (waiting := first_copies.keys() - self._embedded):
            self._embed(min(waiting))
        coverage = self._indexer.coverage(entries)
        asked = self.question, {name: indexed[name] for name in first_copies}, len(self._embedded), coverage
        if self.question and not self._asking.busy and asked != self._asked:
            self._asked = asked
            self._answer(self.question, first_copies, coverage)

    def stop(self) -> None:
        self._asking.cancel()
        self._embedding.cancel()

    def _answer(self, question: str, entries: dict[str, Entry], coverage: Coverage) -> None:
        def done(answer: FolderAnswer) -> None:
            if question == self.question:
                self.passages = [(entries[name], sentence) for name, sentence in answer.passages]
                self.coverage, self.by_meaning = coverage, answer.by_meaning > 0
                self.by_words_alone = len(entries) - answer.by_meaning
            self._changed()

        def failed(error: DocsumError) -> None:
            self._background.report(error)
            if question == self.question:
                self.passages, self.coverage = [], Coverage(left_out=sum(coverage))
            self._changed()

        self._asking.run(ask_folder, question, list(entries), done=done, failed=failed, priority=Priority.WATCHED)

    def _embed(self, content_hash: str) -> None:
        def done(more: bool) -> None:
            if more:
                self._embed(content_hash)
            else:
                self._embedded.add(content_hash)
                self._changed()

        def failed(error: DocsumError) -> None:
            log.warning("A document is searched by its words alone: %s", error)
            done(False)

        priority = Priority.TEXT if self.question else Priority.INDEX
        self._embedding.run(index_more_vectors, content_hash, done=done, failed=failed, priority=priority)
