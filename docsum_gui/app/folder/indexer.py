"""Has a folder's documents spelled and put in the search index, when the workers have nothing more urgent."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from docsum_gui.app.background import Background, Priority, State, Tasks, request_for
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.fingerprint import Fingerprint
from docsum_gui.core.errors import DocsumError, UnreadableFile
from docsum_gui.core.marking.marks import STRUCTURAL, MarkKind, Marks, of_kind
from docsum_gui.core.metadata import Metadata, printed_metadata
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.jobs.questions import index_passages
from docsum_gui.search.finder import Finder
from docsum_gui.store.following import record_words
from docsum_gui.store.index import SearchIndex

log = logging.getLogger(__name__)


class Coverage(NamedTuple):
    """The numbers of documents that a search has seen, that it has yet to see, and that it cannot."""

    searched: int = 0
    waiting: int = 0
    left_out: int = 0


class FolderIndexer:
    """Indexes entries. `read` is called with each entry's fingerprint, or with None if its text could not be had."""

    def __init__(self, background: Background, read: Callable[[Entry, Fingerprint | None], object]) -> None:
        self.indexed: dict[str, str] = {}  # content hashes, each with the way in which it was read
        self._unreadable: set[Entry] = set()
        self._jobs, self._tasks, self._read = background.pool.jobs, Tasks(background), read
        self._index = SearchIndex()
        self._asked: dict[Entry, Marks] = {}  # each with the marks that bear on its text
        self._waiting: dict[Entry, None] = {}  # in order
        self._priority = Priority.INDEX
        self._paused = True
        background.on_thread(self._index.hashes, done=self._begin, failed=self._begin_without_index)

    def add(self, entry: Entry) -> None:
        """Have an entry read, unless it has been in just that way. What a password guards stays out of the index."""
        marks = of_kind(entry.marks, *STRUCTURAL, MarkKind.SPELLING, MarkKind.LANGUAGE)
        if not entry.source.password and self._asked.get(entry) != marks:
            self.remove(entry)
            self._asked[entry], self._waiting[entry] = marks, None
            self._fill()

    def remove(self, entry: Entry) -> None:
        self._asked.pop(entry, None)
        self._waiting.pop(entry, None)
        self._unreadable.discard(entry)
        self._tasks.cancel(entry)

    def is_left_out(self, entry: Entry) -> bool:
        return entry.state is State.FAILED or entry.source.password is not None or entry in self._unreadable

    def coverage(self, entries: Sequence[Entry]) -> Coverage:
        rest = [entry for entry in entries if entry.content_hash not in self.indexed]
        left_out = sum(map(self.is_left_out, rest))
        return Coverage(len(entries) - len(rest), len(rest) - left_out, left_out)

    def hurry(self, wanted: bool) -> None:
        """Go before the rest of the folder's previews, for as long as the reader waits for the texts."""
        self._priority = Priority.TEXT if wanted else Priority.INDEX
        self._tasks.prioritize(self._priority)
        self._fill()

    def forget(self) -> None:
        """Follow the clearing of the index. Nothing is put back until the reader wants the texts."""
        self.stop()
        self.indexed, self._waiting = {}, dict.fromkeys(self._asked)

    def stop(self) -> None:
        self._paused, self._priority = True, Priority.INDEX
        self._tasks.cancel()
        self._waiting = {}

    def _begin(self, indexed: dict[str, str]) -> None:
        self.indexed |= indexed
        self._paused = False
        self._fill()

    def _begin_without_index(self, error: DocsumError) -> None:
        log.warning("The search index could not be listed: %s", error)
        self._begin({})

    def _fill(self) -> None:
        """One worker is left alone, since the last step on a book takes seconds and cannot be overtaken."""
        room = 0 if self._paused and self._priority is Priority.INDEX else max(self._jobs - 1, 1)
        while self._waiting and len(self._tasks.keys) < room:
            del self._waiting[entry := next(iter(self._waiting))]
            request, way = request_for(entry.source, marks := self._asked[entry], text=True), str(sorted(marks))
            if not (is_there := self.indexed.get(entry.content_hash or "") == way):
                self.indexed.pop(entry.content_hash or "", None)
            then = partial(read_text, None if is_there else self._index, marks)
            done, failed = partial(self._finish, entry, way), partial(self._leave_out, entry)
            self._tasks.analyze(request, then, self._priority, done, failed, key=entry)

    def _finish(self, entry: Entry, way: str, outcome: tuple[str, Fingerprint, Metadata]) -> None:
        content_hash, fingerprint, entry.printed = outcome
        self.indexed[content_hash] = way
        self._read(entry, fingerprint)
        self._fill()

    def _leave_out(self, entry: Entry, error: DocsumError) -> None:
        log.warning("A document is left out of the search index: %s", error)
        self._unreadable.add(entry)
        self._read(entry, None)
        self._fill()


def read_text(index: SearchIndex | None, marks: Marks, analysis: Analysis) -> tuple[str, Fingerprint, Metadata]:
    """Put a document in the index, if one is given, and take its fingerprint and its details. This runs on a worker."""
    transcript, content_hash = analysis.transcript, analysis.content_hash
    if not (transcript and content_hash) or (transcript.warnings and not any(transcript.text)):
        raise UnreadableFile(f"The words of {analysis.source.name} cannot be spelled")
    document, transcript = analysis.corrected(marks)
    record_words(content_hash, document, transcript)
    if index:
        index_passages(content_hash, document, transcript)
        index.add(content_hash, Finder(document, transcript), str(sorted(marks)))
    return content_hash, Fingerprint.of(" ".join(transcript.text)), printed_metadata(document, transcript)
