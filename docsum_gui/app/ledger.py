"""The shelf as the window sees it: a change shows at once, and is written by a thread of its own."""

from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from threading import Lock

from docsum_gui.app.background import Background
from docsum_gui.app.events import Signal
from docsum_gui.model.errors import StoreError, UnreadableFile
from docsum_gui.model.marks import Verdict
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.store.records import Record
from docsum_gui.store.user_store import UserStore

Paths = tuple[Path, ...]


class Ledger:
    """A write that fails is reported once, kept, and tried again with the next one and on closing."""

    def __init__(self, background: Background) -> None:
        self.user_store = UserStore(background.report)
        self.judged: Signal[Paths] = Signal()
        self._background = background
        self._clerk = ThreadPoolExecutor(1, "docsum store")
        self._lock = Lock()
        self._unwritten: dict[Hashable, Callable[[], None]] = {}
        self._reported: set[str] = set()
        self._edited: dict[str, Record] = {}  # what the shelf would hold if every write had worked
        self._hashes: dict[Paths, str] = {}
        self._verdicts: dict[str | Paths, Verdict | None] = {}  # by paths until the hash is known

    def write(self, change: Callable[[], None], about: Hashable = None) -> None:
        """A change replaces one `about` the same thing that is still waiting, as a dragged slider's are."""
        with self._lock:
            self._unwritten[about or change] = change
        self._clerk.submit(self._flush)

    def fetch(self, source: Source, digest: str, done: Callable[[Record], object] = lambda record: None) -> None:
        """Read a document's record, after the writes that are under way."""

        def arrive(record: Record) -> None:
            self._identify(source.paths, digest, record.verdict)
            done(record)

        self._background.watch(self._clerk.submit(self._read, digest), arrive)

    def update(self, digest: str, before: Record, after: Record) -> None:
        self._edited[digest] = after
        if after.marks != before.marks:
            self.write(lambda: self.user_store.change_marks(digest, before.marks, after.marks))
        if (length := after.length) and length != before.length:
            self.write(lambda: self.user_store.set_field(digest, "length", length), (digest, "length"))
        if (place := after.place) and place != before.place:
            self.write(lambda: self.user_store.set_field(digest, "place", place), (digest, "place"))

    def verdict(self, source: Source) -> Verdict | None:
        return self._verdicts.get(self._hashes.get(source.paths, source.paths))

    def judge(self, source: Source, verdict: Verdict | None) -> None:
        """Copies of a file share their verdict."""
        digest = self._hashes.get(source.paths)
        self._verdicts[digest or source.paths] = verdict
        self.write(lambda: self.user_store.set_verdict(digest or content_hash(source), verdict))
        for paths in [paths for paths, other in self._hashes.items() if other == digest] or [source.paths]:
            self.judged.emit(paths)

    def report(self, error: StoreError) -> None:
        if str(error) not in self._reported:
            self._reported.add(str(error))
            self._background.report(error)

    def close(self) -> None:
        self._clerk.submit(self._flush)
        self._clerk.shutdown()

    def _identify(self, paths: Paths, digest: str, stored: Verdict | None) -> None:
        self._hashes[paths] = digest
        self._verdicts[digest] = self._verdicts.pop(paths, self._verdicts.get(digest, stored))
        self.judged.emit(paths)

    def _read(self, digest: str) -> Record:
        try:
            stored = self.user_store.record(digest)
        except StoreError as error:
            self.report(error)
            stored = Record()
        if self._unwritten and digest in self._edited:
            return replace(self._edited[digest], verdict=stored.verdict)
        return stored

    def _flush(self) -> None:
        with self._lock:
            waiting = list(self._unwritten.items())
        for about, change in waiting:
            try:
                change()
            except StoreError as error:
                self.report(error)
                return
            except UnreadableFile as error:
                self._background.report(f"The verdict was not saved, since {error}")
            with self._lock:
                if self._unwritten[about] is change:
                    del self._unwritten[about]
        if waiting:
            self._reported.clear()
