"""A folder of documents, analyzed in the background from the selected one onwards."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path

from docsum_gui.app.analyses import Ticket
from docsum_gui.app.background import Priority
from docsum_gui.app.events import Signal, State
from docsum_gui.app.ledger import Paths
from docsum_gui.app.office import Memo, Office
from docsum_gui.app.tasks import Glance, foresee, glance
from docsum_gui.jobs.steps import Survey
from docsum_gui.model.errors import DocsumError
from docsum_gui.model.marks import Verdict
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.pages.walk import Listed, find_documents

VERDICT_ORDER = (Verdict.KEEP, Verdict.MAYBE, None, Verdict.SKIP)


class Order(Enum):
    NAME = auto()
    VERDICT = auto()
    PAGES = auto()


@dataclass(eq=False)
class Entry:
    source: Source
    name: str  # its path below the folder
    state: State = State.WAITING
    pages: int | None = None
    error: DocsumError | None = None
    verdict: Verdict | None = None
    title_picture: Pixels | None = None  # black on white
    title: str = ""  # where there is text
    warnings: tuple[str, ...] = ()


class FolderQueue:
    def __init__(self, office: Office, paths: Sequence[Path]) -> None:
        self.paths = tuple(paths)
        self.name = (paths[0].name or str(paths[0])) if len(paths) == 1 else f"{len(paths)} files"
        self.entries: list[Entry] = []  # in natural order
        self.listed: Signal[[]] = Signal()  # once, when the entries are there
        self.changed: Signal[Entry] = Signal()
        self.closed = False
        self._office = office
        self._by_paths: dict[Paths, Entry] = {}
        self._tickets: dict[Entry, Ticket] = {}
        self._selected: Entry | None = None
        self._next: Ticket | None = None
        office.ledger.judged.connect(self._on_verdict)
        office.background.on_disk(find_documents, self.paths, done=self._on_listed)

    def select(self, entry: Entry) -> None:
        """It goes first, and then those after it."""
        self._selected = entry
        for other, ticket in self._tickets.items():
            self._office.analyses.reprioritize(ticket, self._priority(other))
        if entry.state is State.WAITING:
            self._start(entry)
        self._look_ahead(self.entries[self.entries.index(entry) + 1 :])

    def judge(self, entry: Entry, verdict: Verdict | None) -> None:
        self._office.ledger.judge(entry.source, verdict)

    def view(self, verdicts: Collection[Verdict | None] = VERDICT_ORDER, order: Order = Order.NAME) -> list[Entry]:
        """None stands for the entries that have no verdict yet."""
        entries = [entry for entry in self.entries if entry.verdict in verdicts]
        if order is Order.VERDICT:
            entries.sort(key=lambda entry: VERDICT_ORDER.index(entry.verdict))
        elif order is Order.PAGES:
            entries.sort(key=lambda entry: (entry.pages is None, entry.pages or 0))
        return entries

    def holds(self, source: Source) -> bool:
        return source.paths in self._by_paths

    def revive(self, source: Source) -> None:
        """A file that failed here has been opened after all, perhaps with a password."""
        if (entry := self._by_paths.get(source.paths)) and entry.state is State.FAILED:
            entry.source, entry.error = source, None
            self._start(entry)

    def close(self) -> None:
        self.closed = True
        self.listed.clear()
        self.changed.clear()
        self._office.ledger.judged.disconnect(self._on_verdict)
        for ticket in (*self._tickets.values(), self._next):
            self._office.analyses.drop(ticket)

    def _on_listed(self, found: Sequence[Listed]) -> None:
        for listed in found:
            self._by_paths.setdefault(listed.source.paths, Entry(listed.source, str(listed.relative)))
        self.entries = list(self._by_paths.values())
        self.listed.emit()
        self._identify(0)
        self._fill()

    def _identify(self, place: int) -> None:
        """Hash the files one by one, so that verdicts show long before the analyses are through."""

        def known(digest: str) -> None:
            self._office.ledger.fetch(self.entries[place].source, digest)
            self._identify(place + 1)

        if place < len(self.entries) and not self.closed:
            source = self.entries[place].source
            self._office.background.on_disk(
                content_hash, source, done=known, failed=lambda _: self._identify(place + 1)
            )

    def _fill(self) -> None:
        """Enough to keep every worker busy, and few enough that a new selection soon has its say."""
        first = self.entries.index(self._selected) if self._selected else 0
        for entry in self.entries[first:] + self.entries[:first]:
            if self.closed or len(self._tickets) >= self._office.background.pool.jobs:
                return
            if entry.state is State.WAITING:
                self._start(entry)

    def _look_ahead(self, following: Sequence[Entry]) -> None:
        """Have the next document ready, sheet and all, while the reader looks at this one."""

        def keep(found: tuple[str, Memo]) -> None:
            if not office.memos.get(source, found[0]):
                office.memos.keep(source, *found)

        office = self._office
        if self._next and self._selected and self._next.source != self._selected.source:
            office.analyses.drop(self._next)
        if sources := [entry.source for entry in following if entry.state is not State.FAILED]:
            source, then = sources[0], partial(foresee, office.settings, office.model)
            self._next = office.analyses.add(Ticket(source, then, Priority.AHEAD, keep, failed=lambda error: None))

    def _priority(self, entry: Entry) -> Priority:
        return Priority.AHEAD if entry is self._selected else Priority.IDLE

    def _start(self, entry: Entry) -> None:
        callbacks = (partial(callback, entry) for callback in (self._on_glance, self._on_error, self._on_progress))
        self._tickets[entry] = self._office.analyses.add(
            Ticket(entry.source, glance, self._priority(entry), *callbacks)
        )
        entry.state = State.ANALYZING
        self.changed.emit(entry)

    def _on_progress(self, entry: Entry, survey: Survey, pages_done: int) -> None:
        if entry.pages != survey.pages:
            entry.pages = survey.pages
            self.changed.emit(entry)

    def _on_glance(self, entry: Entry, seen: Glance) -> None:
        entry.title_picture, entry.title, entry.warnings = seen.title_picture, seen.title, seen.warnings
        self._finish(entry, State.READY)

    def _on_error(self, entry: Entry, error: DocsumError) -> None:
        entry.error = error
        self._finish(entry, State.FAILED)

    def _finish(self, entry: Entry, state: State) -> None:
        entry.state = state
        del self._tickets[entry]
        self.changed.emit(entry)
        self._fill()

    def _on_verdict(self, paths: Paths) -> None:
        entry = self._by_paths.get(paths)
        if entry and (verdict := self._office.ledger.verdict(entry.source)) != entry.verdict:
            entry.verdict = verdict
            self.changed.emit(entry)
