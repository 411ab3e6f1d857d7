"""The reader's marks and verdicts while the window is open. A change shows at once, and is saved in the background."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from docsum_gui.app.background import Background, Signal, Tasks
from docsum_gui.app.store_writer import StoreWriter
from docsum_gui.core.errors import DocsumError, StoreError, UnreadableFile
from docsum_gui.core.marking.marks import Mark, Marks, Verdict, with_marks
from docsum_gui.pages.source import FileVersion, Source, content_hash
from docsum_gui.store.records import Record
from docsum_gui.store.user_store import UserStore

Paths = tuple[Path, ...]

NO_RECORD = Record()

log = logging.getLogger(__name__)


class Identity(NamedTuple):
    """Which state of a file was read."""

    version: FileVersion
    content_hash: str


class RecordCache:
    """The window's only copy of each document's `Record`. Sessions and folders read it here, by a file's hash."""

    def __init__(self, background: Background, store: UserStore, writer: StoreWriter) -> None:
        self.changed: Signal[Paths] = Signal()  # for each known file of a document, unless only its place has changed
        self._background, self._store, self._writer = background, store, writer
        self._hashes: dict[Paths, str] = {}
        self._documents: dict[str, str] = {}  # by a file's hash, that of its record, if it shares another's
        # The next three go by the hash of a record.
        self._records: dict[str, Record] = {}
        self._files: dict[str, set[Paths]] = defaultdict(set)
        self._writes: dict[str, dict[str | Mark, int]] = defaultdict(dict)  # the last of each field and mark
        self._awaiting_hash: dict[Paths, Verdict | None] = {}  # verdicts given before the file had been read
        self._read_problem = ""

    def __getitem__(self, content_hash: str | None) -> Record:
        return self._records.get(self.document_of(content_hash or ""), NO_RECORD)

    def document_of(self, content_hash: str) -> str:
        """The hash of a file's record: its own, or that of a file with the same pages."""
        return self._documents.get(content_hash, content_hash)

    def hash_of(self, source: Source) -> str | None:
        """The content hash that the file had when it was last loaded."""
        return self._hashes.get(source.paths)

    def load(
        self, tasks: Tasks, sources: Sequence[Source], done: Callable[[list[Identity | DocsumError]], object]
    ) -> None:
        """Hash the files and read their records afresh, as one of those tasks."""
        saved_through = self._writer.saved_through

        def read() -> tuple[list[Identity | DocsumError], dict[str, Record]]:
            identities = [_identify(source) for source in sources]
            return identities, self._read([one.content_hash for one in identities if isinstance(one, Identity)])

        def arrive(found: tuple[list[Identity | DocsumError], dict[str, Record]]) -> None:
            identities, stored = found
            for source, identity in zip(sources, identities, strict=True):
                if isinstance(identity, Identity):
                    self._adopt(source.paths, identity.content_hash, stored.get(identity.content_hash), saved_through)
            done(identities)

        tasks.on_thread(read, done=arrive, failed=lambda error: done([error] * len(sources)))

    def refresh(self, source: Source, done: Callable[[], object] = lambda: None) -> None:
        """Read a loaded file's record again, for what a worker or another window has added."""
        saved_through, content_hash = self._writer.saved_through, self.hash_of(source)

        def arrive(stored: dict[str, Record]) -> None:
            if content_hash and content_hash == self.hash_of(source):
                self._adopt(source.paths, content_hash, stored.get(content_hash), saved_through)
            done()

        self._background.on_thread(self._read, [content_hash] if content_hash else [], done=arrive)

    def change(self, content_hash: str | None, **changes: Any) -> None:
        """Replace fields of a record. A file that has not been hashed yet has none, and nothing happens."""
        if not content_hash:
            return
        document, before = self.document_of(content_hash), self[content_hash]
        for name, value in changes.items():
            if name == "marks":
                self._save_marks(document, before.marks, value)
            elif value != getattr(before, name) or name == "verdict":  # another window may have stored another
                save = partial(self._store.set_field, document, name, value)
                self._writes[document][name] = self._writer.write((document, name), save, minor=name != "verdict")
        self._set(document, replace(before, **changes))

    def keep_words(self, content_hash: str, marks: Marks, worded: Callable[[Marks], list[Mark]]) -> None:
        """Store the words under some marks. `worded` finds them, on the writer's thread."""
        self._writer.write(marks, lambda: self._store.keep_words(content_hash, worded(marks)), minor=True)

    def verdict(self, source: Source) -> Verdict | None:
        return self._awaiting_hash.get(source.paths, self[self.hash_of(source)].verdict)

    def set_verdict(self, source: Source, verdict: Verdict | None) -> None:
        """Give a verdict to a file and all its copies, also if it has not been read yet."""

        def check(identities: list[Identity | DocsumError]) -> None:
            if isinstance(identities[0], DocsumError):
                self._background.report(f"The verdict was not saved, since {identities[0]}")

        if known := self.hash_of(source):
            self.change(known, verdict=verdict)
        else:
            self._awaiting_hash[source.paths] = verdict
            self.changed.emit(source.paths)
            self.load(self._background, [source], check)

    def close(self) -> None:
        """Queue the verdicts whose files are still being hashed."""

        def save(paths: Paths, verdict: Verdict | None) -> None:
            self._store.set_field(content_hash(Source(paths)), "verdict", verdict)

        for paths, verdict in self._awaiting_hash.items():
            self._writer.write(paths, partial(save, paths, verdict))

    def _read(self, hashes: Sequence[str]) -> dict[str, Record]:
        """Runs on a thread. A store that cannot be read does not keep a document from opening."""
        try:
            stored = self._store.records(hashes)
        except StoreError as error:
            log.warning("Records could not be read: %s", error)
            if str(error) != self._read_problem:
                self._background.report(error)
            self._read_problem = str(error)
            return {}
        self._read_problem = ""
        return stored

    def _adopt(self, paths: Paths, content_hash: str, stored: Record | None, saved_through: int) -> None:
        """Take a record that was read from the store, but keep the changes that were not yet saved when it was read."""
        own, writes = self[content_hash], self._writes[self.document_of(content_hash)]
        stored, newer = stored or own, [what for what, number in writes.items() if number > saved_through]
        touched = frozenset(what for what in newer if isinstance(what, Mark))
        fields = {what: getattr(own, what) for what in newer if isinstance(what, str)}
        record = replace(stored, marks=with_marks(stored.marks - touched, *(own.marks & touched)), **fields)
        is_new = self._hashes.get(paths) != content_hash
        self._hashes[paths], moved = content_hash, set[Paths]()
        if (document := stored.document or self.document_of(content_hash)) != self.document_of(content_hash):
            self._documents[content_hash], moved = document, self._files.pop(content_hash, set())
            self._writes[document] |= writes
        self._set(document, record)
        self._files[document] |= {paths, *moved}
        self._tell(tuple(moved), own, record)
        if paths in self._awaiting_hash:
            self.change(content_hash, verdict=self._awaiting_hash.pop(paths))
        elif is_new:
            self.changed.emit(paths)

    def _set(self, document: str, record: Record) -> None:
        before, self._records[document] = self._records.get(document, NO_RECORD), record
        self._tell(tuple(self._files[document]), before, record)

    def _tell(self, files: Sequence[Paths], before: Record, after: Record) -> None:
        for paths in files:
            if replace(after, place=before.place) != before:
                self.changed.emit(paths)

    def _save_marks(self, document: str, before: Marks, after: Marks) -> None:
        """Save all unsaved changes in one transaction, so that a rewritten note is never missing, nor there twice."""
        writes, saved_through = self._writes[document], self._writer.saved_through
        unsaved = (what for what, number in writes.items() if isinstance(what, Mark) and number > saved_through)
        touched = (before ^ after).union(unsaved)
        save = partial(self._store.change_marks, document, touched - after, frozenset(m for m in after if m in touched))
        writes.update(dict.fromkeys(touched, self._writer.write((document, "marks"), save)))


def _identify(source: Source) -> Identity | DocsumError:
    try:
        return Identity(source.version(), content_hash(source))
    except UnreadableFile as error:
        return error
