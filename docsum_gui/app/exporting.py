"""One export from the window: its documents are prepared in parallel, each with its own marks, and then bound."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from docsum_gui.app.analyses import Ticket
from docsum_gui.app.background import Priority
from docsum_gui.app.office import Office
from docsum_gui.app.session import DocumentSession
from docsum_gui.app.tasks import prepare_closed, prepare_open
from docsum_gui.export.kinds import CSV, ExportKind
from docsum_gui.export.table import Row
from docsum_gui.model.errors import DocsumError, ExportError
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.sheet.options import Options
from docsum_gui.store.records import Record


@dataclass(frozen=True)
class Commission:
    kind: ExportKind
    items: Sequence[DocumentSession | Source]
    path: Path
    options: Options
    inputs: Sequence[Path]  # every file that is open or listed: none may be overwritten


class Export:
    """A document that fails is left out and reported. The export fails only if nothing is left."""

    def __init__(
        self,
        office: Office,
        order: Commission,
        done: Callable[[Path], object],
        failed: Callable[[DocsumError], object],
        progress: Callable[[int, int], object],
    ) -> None:
        self._office, self._order = office, order
        self._done, self._failed, self._progress = done, failed, progress
        self._sources = [item.source if isinstance(item, DocumentSession) else item for item in order.items]
        self._results: dict[int, Any] = {}  # a part, or the error that it failed with
        self._tickets: list[Ticket] = []
        self._tasks: list[Future[Any]] = []
        self._cancelled = False
        for place in range(len(order.items)):
            self._prepare(place)
        if not order.items:
            office.background.post(lambda: failed(ExportError("There are no documents to export")))

    def cancel(self) -> None:
        self._cancelled = True
        for ticket in self._tickets:
            self._office.analyses.drop(ticket)
        for task in self._tasks:
            task.cancel()

    def _prepare(self, place: int) -> None:
        item, source, background = self._order.items[place], self._sources[place], self._office.background
        arrive = partial(self._arrive, place)
        if isinstance(item, DocumentSession) and (extract := item.extract):
            arguments = (self._order.kind, self._order.options, extract, item.version)
            self._tasks.append(background.run(prepare_open, *arguments, done=arrive, failed=arrive))
        else:
            fetch = partial(self._office.ledger.fetch, source, done=partial(self._analyze, place))
            self._tasks.append(background.on_disk(content_hash, source, done=fetch, failed=arrive))

    def _analyze(self, place: int, record: Record) -> None:
        if not self._cancelled:
            office, order, arrive = self._office, self._order, partial(self._arrive, place)
            length = record.length or office.settings.length
            then = partial(prepare_closed, order.kind, order.options, record.marks, length, office.model)
            self._tickets.append(
                office.analyses.add(Ticket(self._sources[place], then, Priority.ASKED, arrive, arrive))
            )

    def _arrive(self, place: int, result: Any) -> None:
        if not self._cancelled:
            self._results[place] = result
            self._progress(len(self._results), len(self._sources))
            if len(self._results) == len(self._sources):
                self._bind([self._results.pop(place) for place in range(len(self._sources))])

    def _bind(self, results: list[Any]) -> None:
        if self._order.kind is CSV:
            results = [self._row(source, result) for source, result in zip(self._sources, results, strict=True)]
        parts = [result for result in results if not isinstance(result, DocsumError)]
        errors = [result for result in results if isinstance(result, DocsumError)]
        if not parts:
            self._failed(errors[0])
            return
        order, background = self._order, self._office.background

        def written(_: object) -> None:
            self._done(order.path)
            if errors:
                background.report("\n".join([f"Left out of {order.path.name}:", *map(str, errors)]))

        task = background.run(order.kind.bind, parts, order.path, order.inputs, done=written, failed=self._failed)
        self._tasks.append(task)

    def _row(self, source: Source, result: Row | DocsumError) -> Row:
        """The table lists failures too."""
        row = Row.failed(source, str(result)) if isinstance(result, DocsumError) else result
        return row.having(verdict=self._office.ledger.verdict(source))
