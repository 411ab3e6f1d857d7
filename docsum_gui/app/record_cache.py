"""The reader's marks and verdicts while the window is open. A change shows at once, and is saved in the background."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from docsum_gui.app.background import Background
from docsum_gui.app.events import Signal
from docsum_gui.app.store_writer import StoreWriter
from docsum_gui.core.errors import DocsumError, StoreError, UnreadableFile
from docsum_gui.core.marks import Marks, Verdict
from docsum_gui.pages.source import FileVersion, Source, content_hash
from docsum_gui.store.records import Record
from docsum_gui.store.user_store import UserStore

Paths = tuple[Path, ...]

NO_RECORD = Record()
FIELDS = tuple(field.name for field in fields(Record))

log = logging.getLogger(__name__)


class Identity(NamedTuple):
    """Which state of a file was read."""

    version: FileVersion
    content_hash: str


class RecordCache:
    """The window's only copy of each document's `Record`, by content hash. Sessions and folders read it here."""

    def __init__(self, background: Background, store: UserStore, writer: StoreWriter) -> None:
        self.judged: Signal[Paths] = Signal()  # for each known copy of the document
        self.edited: Signal[Paths] = Signal()  # likewise: its marks, lengths or part
        self._background, self._store, self._writer = background, store, writer
        self._records: dict[str, Record] = {}
        self._last_write: dict[tuple[str, str], int] = {}  # of each field that was changed here
        self._hashes: dict[Paths, str] = {}
        self._copies: dict[str, set[Paths]] = defaultdict(set)
        self._awaiting_hash: dict[Paths, Verdict | None] = {}  # verdicts given before the file had been read
        self._read_problem = ""

    def __getitem__(self, content_hash: str | None) -> Record:
        return self._records.get(content_hash or "", NO_RECORD)

    def hash_of(self, source: Source) -> str | None:
        """The content hash that the file had when it was last loaded."""
        return self._hashes.get(source.paths)

    def load(self, sources: Sequence[Source], done: Callable[[list[Identity | DocsumError]], object]) -> None:
        """Hash the files and read their records afresh, so that another window's changes are seen."""
        saved_through = self._writer.saved_through

        def arrive(found: tuple[list[Identity | DocsumError], dict[str, Record]]) -> None:
            identities, stored = found
            for source, identity in zip(sources, identities, strict=True):
                if isinstance(identity, Identity):
                    self._adopt(source.paths, identity.content_hash, stored.get(identity.content_hash), saved_through)
            done(identities)

        self._background.on_thread(self._read, sources, done=arrive, failed=lambda error: done([error] * len(sources)))

    def change(self, content_hash: str, **changes: Any) -> None:
        """Replace fields of a record."""
        before = self[content_hash]
        for name, value in changes.items():
            if name == "marks":
                self._save_marks(content_hash, before.marks, value)
            elif value != getattr(before, name) or name == "verdict":  # another window may have stored another
                save = partial(self._store.set_field, content_hash, name, value)
                key = (content_hash, name)
                self._last_write[key] = self._writer.write(key, save, minor=name != "verdict")
        self._set(content_hash, replace(before, **changes))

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
            self.judged.emit(source.paths)
            self.load([source], check)

    def close(self) -> None:
        """Queue the verdicts whose files are still being hashed."""

        def save(paths: Paths, verdict: Verdict | None) -> None:
            self._store.set_field(content_hash(Source(paths)), "verdict", verdict)

        for paths, verdict in self._awaiting_hash.items():
            self._writer.write(paths, partial(save, paths, verdict))

    def _read(self, sources: Sequence[Source]) -> tuple[list[Identity | DocsumError], dict[str, Record]]:
        """Runs on a thread. A store that cannot be read does not keep a document from opening."""
        identities = [_identify(source) for source in sources]
        try:
            stored = self._store.records([one.content_hash for one in identities if isinstance(one, Identity)])
        except StoreError as error:
            log.warning("Records could not be read: %s", error)
            if str(error) != self._read_problem:
                self._background.report(error)
            self._read_problem = str(error)
            return identities, {}
        self._read_problem = ""
        return identities, stored

    def _adopt(self, paths: Paths, content_hash: str, stored: Record | None, saved_through: int) -> None:
        """Take what was read, but for the fields that were changed here too late for the reading to see."""
        own = self[content_hash]
        newer = [name for name in FIELDS if self._last_write.get((content_hash, name), 0) > saved_through]
        self._set(content_hash, replace(stored or own, **{name: getattr(own, name) for name in newer}))
        is_new = self._hashes.get(paths) != content_hash
        self._hashes[paths] = content_hash
        self._copies[content_hash].add(paths)
        if paths in self._awaiting_hash:
            self.change(content_hash, verdict=self._awaiting_hash.pop(paths))
        elif is_new:
            self.judged.emit(paths)

    def _set(self, content_hash: str, record: Record) -> None:
        before, self._records[content_hash] = self[content_hash], record
        for paths in tuple(self._copies[content_hash]):
            if record.verdict != before.verdict:
                self.judged.emit(paths)
            if replace(record, verdict=before.verdict, place=before.place) != before:
                self.edited.emit(paths)

    def _save_marks(self, content_hash: str, before: Marks, after: Marks) -> None:
        """Mark by mark, the new ones first: a note that is rewritten is then never missing from the store."""
        for mark in (*after - before, *before - after):
            one = frozenset({mark})
            save = partial(self._store.change_marks, content_hash, one & before, one & after)
            self._last_write[content_hash, "marks"] = self._writer.write((content_hash, mark), save)


def _identify(source: Source) -> Identity | DocsumError:
    try:
        return Identity(source.version(), content_hash(source))
    except UnreadableFile as error:
        return error
