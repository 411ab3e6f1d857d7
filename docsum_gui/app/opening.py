"""A file on its way to being read: its analysis, its stored record, and whether it is still the same file."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from docsum_gui.app.analyses import Ticket
from docsum_gui.app.background import Priority
from docsum_gui.app.events import Change, Signal, State
from docsum_gui.app.ledger import Paths
from docsum_gui.app.office import Memo, Office
from docsum_gui.app.study import Study
from docsum_gui.app.tasks import first_study, identify, staleness
from docsum_gui.jobs.steps import Survey
from docsum_gui.model.errors import DocsumError, UnreadableFile
from docsum_gui.model.marks import Verdict
from docsum_gui.pages.source import FileVersion, Source
from docsum_gui.store.records import Place, Record

T = TypeVar("T")


class OpenFile(ABC):
    """The half of a `DocumentSession` that needs no sentences."""

    def __init__(self, office: Office, source: Source) -> None:
        self.source = source
        self.changed: Signal[Change] = Signal()
        self.state = State.WAITING
        self.progress = (0, 0)  # pages done, and pages in all
        self.error: DocsumError | None = None
        self.stale: str | None = None  # says how, once the file has changed or vanished
        self.version: FileVersion = ()
        self.closed = False
        self._office = office
        self._ticket: Ticket | None = None
        self._hash: str | None = None
        self._record: Record | None = None  # None until it has been read
        self._attempt = 0  # answers to an earlier one are ignored
        office.ledger.judged.connect(self._on_verdict)

    @property
    def place(self) -> Place:
        return (self._record and self._record.place) or Place()

    def set_place(self, place: Place) -> None:
        """Ignored until the stored place is known, so that the first view of a page does not replace it."""
        self._update(place=place)

    @property
    def verdict(self) -> Verdict | None:
        return self._office.ledger.verdict(self.source)

    def set_verdict(self, verdict: Verdict | None) -> None:
        self._office.ledger.judge(self.source, verdict)

    def reload(self) -> None:
        """Analyze the file as it now is: at first, after a failure or Cancel, or once it is stale."""
        self._forget()
        self.error = self.stale = self._hash = self._record = None
        self.version, self.progress = (), (0, 0)
        done, failed = self._if_current(self._on_identity), self._if_current(lambda error: self._analyze())
        self._office.background.on_disk(identify, self.source, done=done, failed=failed)
        self._set_state(State.ANALYZING)

    def unlock(self, password: str) -> None:
        """The password lives in this object's source and nowhere else."""
        self.source = replace(self.source, password=password)
        self.reload()

    def cancel(self) -> None:
        if self.state is State.ANALYZING:
            self._forget()
            self._set_state(State.CANCELLED)

    def check_file(self, if_unchanged: Callable[[], object] = lambda: None) -> None:
        """`Change.STALE` follows if the file has changed or vanished."""

        def checked(how: str | None) -> None:
            if not how:
                if_unchanged()
            elif not self.stale:
                self.stale = how
                self.changed.emit(Change.STALE)

        if self.version and not self.stale:
            self._office.background.on_disk(staleness, self.source, self.version, done=self._if_current(checked))

    def close(self) -> None:
        self.closed = True
        self.changed.clear()
        self._office.ledger.judged.disconnect(self._on_verdict)
        self._forget()

    @abstractmethod
    def _take(self, study: Study) -> None:
        """Both the analysis and the record are there."""

    def _forget(self) -> None:
        """Drop the work under way."""
        self._office.analyses.drop(self._ticket)
        self._attempt += 1

    def _if_current(self, step: Callable[[T], None]) -> Callable[[T], None]:
        attempt = self._attempt
        return lambda answer: step(answer) if attempt == self._attempt else None

    def _update(self, **changes: object) -> None:
        if self._hash and self._record:
            before, self._record = self._record, replace(self._record, **changes)  # type: ignore[arg-type]
            self._office.ledger.update(self._hash, before, self._record)

    def _set_state(self, state: State) -> None:
        self.state = state
        self.changed.emit(Change.STATE)

    def _fail(self, error: DocsumError) -> None:
        self.error = error
        self._set_state(State.FAILED)

    def _on_identity(self, identity: tuple[FileVersion, str]) -> None:
        self.version, self._hash = identity
        self._office.ledger.fetch(self.source, self._hash, self._if_current(self._on_record))

    def _on_record(self, record: Record) -> None:
        self._record = record
        memo = self._memo()
        if not memo:
            self._analyze()
        self.changed.emit(Change.PLACE)
        if memo and self.state is State.ANALYZING and not self.closed:
            self._take(memo.study)

    def _memo(self) -> Memo | None:
        return self._office.memos.get(self.source, self._hash) if self._hash else None

    def _analyze(self) -> None:
        """Also for a file that could not be identified: the analysis knows best what to say of it."""
        then = partial(first_study, self._record.marks if self._record else frozenset(), self._office.model)
        ticket = Ticket(self.source, then, Priority.WATCHED, self._on_study, self._fail, self._on_progress)
        self._ticket = self._office.analyses.add(ticket)

    def _on_progress(self, survey: Survey, pages_done: int) -> None:
        self.progress = (max(pages_done, self.progress[0]), survey.pages)
        self.changed.emit(Change.PROGRESS)

    def _on_study(self, found: tuple[str | None, Study]) -> None:
        content_hash, study = found
        if content_hash == self._hash:
            self._take(study)
        else:  # its marks would be another file's
            self._fail(UnreadableFile(f"{self.source.name} changed while it was being read: open it again"))

    def _on_verdict(self, paths: Paths) -> None:
        if paths == self.source.paths:
            self.changed.emit(Change.VERDICT)
