"""The one runner of exports, under the window, the command line and the library.

Each document is analyzed, summarized and prepared on a worker, which also writes the document's own files. The
digests are written last. Only pickled pieces pass through the caller's process.
"""

import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from docsum_gui.core.errors import Cancelled, ExportError, by_given_name
from docsum_gui.core.marking.marks import language_of, turns_of
from docsum_gui.export.kinds import CSV, HIGHLIGHTED, SEARCHABLE, SPLIT, ExportKind
from docsum_gui.export.output import Output
from docsum_gui.export.request import ExportItem, ExportReport, ExportRequest, Prepared, export_error
from docsum_gui.jobs.analysis import Analysis, Request
from docsum_gui.jobs.batch import Batch
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start


class ExportRunner:
    """Iterating runs the export, and blocks. It gives a report for each item in order, and then for each digest.

    A document or an output that fails does not stop the others. `progress` and `ask_password` are a `Batch`'s.
    """

    def __init__(
        self,
        pool: Pool,
        request: ExportRequest,
        priority: float = 0,
        progress: Callable[[float], object] = lambda done: None,
        ask_password: Callable[[str], str] = lambda name: "",
    ) -> None:
        self._request = replace(request, items=list(_with_distinct_files(request.items)))
        self._pool, self._priority, self._batch = pool, priority, Batch(pool.jobs, progress)
        self._ask_password = ask_password

    @cached_property
    def _shared(self) -> ExportRequest:
        """The request without its items, which travels with every task."""
        return replace(self._request, items=(), protected=_in_the_way(self._request))

    def __iter__(self) -> Iterator[ExportReport]:
        try:
            prepared = []
            for item, outcome in self._batch.unlocked(self._request.items, self._start, self._ask_password):
                prepared.append(self._finished(item, outcome))
                yield prepared[-1].report
            yield from self._write_digests(prepared)
        finally:
            self.cancel()

    def cancel(self) -> None:
        """From any thread. The iteration raises `Cancelled`, and what was written stays."""
        self._batch.cancel()

    def _start(self, item: ExportItem) -> Future[Prepared]:
        request, kinds = self._shared, {*item.files, *self._shared.digests}
        marks, prepare = item.record.marks if item.record else frozenset(), partial(_prepare, request, item)
        whole_text = bool(request.about) or SEARCHABLE in kinds
        asked = request.options.tesseract_language if whole_text and request.options.read_text else None
        if item.summary and not asked and (item.transcript or not (whole_text or language_of(marks))):
            return self._pool.submit(prepare, priority=self._priority)
        language, turns = asked or language_of(marks), tuple(sorted(turns_of(marks).items()))
        # A copy of a PDF takes its text along, but that of a DjVu must be written anew.
        layered = bool(kinds & {HIGHLIGHTED, SPLIT}) and item.source.name.lower().endswith((".djvu", ".djv"))
        pages = None if item.whole or item.summary else request.scope.pages
        reading = Request(item.source, request.route, request.cache, whole_text, language, turns, layered, pages)
        return start(self._pool, reading, prepare, priority=self._priority)

    def _finished(self, item: ExportItem, outcome: Prepared | Exception) -> Prepared:
        """A document's outcome, after any further analysis that its marks call for."""
        warnings: list[str] = []
        while isinstance(outcome, Prepared) and outcome.again:
            warnings += outcome.report.warnings
            outcome = self._batch.outcome(self._start(outcome.again))
        if isinstance(outcome, Exception):
            cause = by_given_name(export_error(outcome, item.source.name), item.source.name, item.given)
            outcome = Prepared(ExportReport(errors=[cause], unreadable=True))
        outcome.report.item, outcome.report.warnings = item, warnings + outcome.report.warnings
        return outcome

    def _write_digests(self, prepared: list[Prepared]) -> Iterator[ExportReport]:
        prepared.sort(key=lambda one: -one.relevance)
        silent = sum(one.off_topic for one in prepared) if any(one.relevance for one in prepared) else 0
        for kind, path in self._request.digests.items():
            left_out = 0 if kind in (CSV, SEARCHABLE) else silent  # an answer has no use for them
            shown = [
                one for one in prepared if (kind is CSV or one.pieces.get(kind)) and not (left_out and one.off_topic)
            ]
            pieces = [piece for one in shown for piece in one.pieces.get(kind) or (one.report,)]
            if self._batch.cancelled:
                raise Cancelled("The export was cancelled")
            if not pieces:
                if not any(one.report.errors for one in prepared):
                    yield ExportReport(errors=[ExportError(f"{path.name} is not written: there are no notes for it")])
                continue
            output = Output(path, [one.origin for one in shown if one.origin], self._shared.protected)
            notices = self._batch.outcome(self._pool.submit(_bind, kind, pieces, output, priority=self._priority))
            if isinstance(notices, Exception):
                yield ExportReport(errors=[export_error(notices, path.name)])
                continue
            count = f"{left_out:,} of {len(prepared):,} documents"
            notices += [f"Left out of {path.name}, with nothing on the topic: {count}."] * bool(left_out)
            yield ExportReport(written=[path], notices=notices)


def _prepare(request: ExportRequest, item: ExportItem, analysis: Analysis | None = None) -> Prepared:
    """Runs on a worker, which alone loads all that the steps need."""
    from docsum_gui.export.steps import prepare

    return prepare(request, item, analysis)


def _bind(kind: ExportKind, pieces: Sequence[bytes | ExportReport], output: Output) -> list[str]:
    """Write a digest on a worker, and give what the user should be told. A table gets the reports of failures too."""
    kind.bind([pickle.loads(piece) if isinstance(piece, bytes) else piece for piece in pieces], output)
    return output.notices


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
