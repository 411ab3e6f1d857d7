"""The one runner of exports, under the window, the command line and the library.

Each document is analyzed, summarized and prepared on a worker, which also writes the document's own files. The
digests are written last. Only sealed bytes pass through the caller's process.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from docsum_gui.core.errors import Cancelled, by_given_name
from docsum_gui.core.marks import language_of, turns_of
from docsum_gui.export import steps
from docsum_gui.export.kinds import CSV, SEARCHABLE, ExportKind
from docsum_gui.export.request import ExportItem, ExportReport, ExportRequest
from docsum_gui.export.steps import Prepared
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start

AHEAD = 4  # documents under way for each worker, so that none idles while another finishes a long one
TICK_SECONDS = 0.2  # between reports of progress


class ExportRunner:
    """Iterating runs the export, and blocks. It gives a report for each item in order, and then for each digest.

    A document or an output that fails does not stop the others. `progress` is told how many documents are done.
    """

    def __init__(
        self,
        pool: Pool,
        request: ExportRequest,
        priority: float = 0,
        progress: Callable[[float], object] = lambda done: None,
    ) -> None:
        self._request = replace(request, items=list(_with_distinct_files(request.items)))
        self._pool, self._priority, self._progress = pool, priority, progress
        self._running: deque[Future[Any]] = deque()
        self._cancelled = False

    @cached_property
    def _order(self) -> ExportRequest:
        """What travels with every task."""
        return replace(self._request, items=(), protected=_in_the_way(self._request))

    def __iter__(self) -> Iterator[ExportReport]:
        try:
            prepared = []
            for one in self._prepare_all():
                prepared.append(one)
                yield one.report
            yield from self._write_digests(prepared)
        finally:
            self.cancel()

    def cancel(self) -> None:
        """From any thread. The iteration raises `Cancelled`, and what was written stays."""
        self._cancelled = True
        for future in tuple(self._running):
            future.cancel()

    def _prepare_all(self) -> Iterator[Prepared]:
        items = self._request.items
        waiting = deque(items)
        for finished, item in enumerate(items):
            while waiting and len(self._running) < AHEAD * self._pool.jobs:
                self._running.append(self._start(waiting.popleft()))
            try:
                prepared: Prepared = self._next_result(finished)
                if prepared.again:
                    self._running.appendleft(self._start(replace(item, record=prepared.again)))
                    prepared = self._next_result(finished)
            except Cancelled:
                raise
            except Exception as error:
                cause = by_given_name(steps.explained(error, item.source.name), item.source.name, item.given)
                prepared = Prepared(ExportReport(errors=[cause], unreadable=True))
            prepared.report.item = item
            self._progress(finished + 1)
            yield prepared

    def _start(self, item: ExportItem) -> Future[Prepared]:
        order = self._order
        marks = item.record.marks if item.record else frozenset()
        whole_text = bool(order.about) or SEARCHABLE in (*item.files, *order.digests)
        asked = order.options.tesseract_language if whole_text and order.options.read_text else None
        if item.summarized and not asked and (item.summarized.transcript or not (whole_text or language_of(marks))):
            return self._pool.submit(steps.prepare, order, item, priority=self._priority)
        language, turns = asked or language_of(marks), tuple(sorted(turns_of(marks).items()))
        request = Request(item.source, order.route, order.cache, whole_text, language, turns)
        return start(self._pool, request, partial(steps.prepare, order, item), priority=self._priority)

    def _write_digests(self, prepared: list[Prepared]) -> Iterator[ExportReport]:
        prepared.sort(key=lambda one: -one.relevance)
        silent = sum(one.off_topic for one in prepared) if any(one.relevance for one in prepared) else 0
        for kind, path in self._request.digests.items():
            pieces: list[Any] = []
            left_out = 0 if kind in (CSV, SEARCHABLE) else silent  # an answer has no use for them
            for one in (one for one in prepared if not (left_out and one.off_topic)):
                pieces += one.pieces.get(kind) or ([steps.Failure.of(one.report)] if kind is CSV else [])
            if self._cancelled:
                raise Cancelled("The export was cancelled")
            if pieces:
                task = self._pool.submit(steps.bind, kind, pieces, path, self._order.protected, priority=self._priority)
                self._running.append(task)
                try:
                    notices = self._next_result(len(prepared))
                    if left_out:
                        count = f"{left_out:,} of {len(prepared):,} documents"
                        notices.append(f"Left out of {path.name}, with nothing on the topic: {count}.")
                    yield ExportReport(written=[path], notices=notices)
                except Cancelled:
                    raise
                except Exception as error:
                    yield ExportReport(errors=[steps.explained(error, path.name)])

    def _next_result(self, finished: int) -> Any:
        while not self._cancelled and not wait([self._running[0]], TICK_SECONDS).done:
            self._progress(finished + sum(getattr(job, "share_done", 0) for job in self._running))
        if self._cancelled or self._running[0].cancelled():
            raise Cancelled("The export was cancelled")
        return self._running.popleft().result()


def _with_distinct_files(items: Sequence[ExportItem]) -> Iterator[ExportItem]:
    """Where the outputs of a.pdf and a.tif would collide, the second is named "a (2)"."""
    uses: Counter[str] = Counter()

    def distinct(kind: ExportKind, path: Path) -> Path:
        uses[name := str(path).casefold()] += 1
        numbered = path.with_name(f"{path.name.removesuffix(kind.suffix)} ({uses[name]}){kind.suffix}")
        return path if uses[name] == 1 else distinct(kind, numbered)

    for item in items:
        yield replace(item, files={kind: distinct(kind, path) for kind, path in item.files.items()})


def _in_the_way(request: ExportRequest) -> list[Path]:
    """The inputs that an output might replace. Thousands of others should not travel with every task."""
    targets = [*request.digests.values(), *(path for item in request.items for path in item.files.values())]
    inputs = [*request.protected, *(path for item in request.items for path in item.source.paths)]
    taken = set(map(_identity, targets)) - {None}
    return [path.absolute() for path in inputs if taken and _identity(path) in taken]


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None
