"""An export from the window: the runner on a thread of its own, with its outcome handed to the window's thread."""

import threading
from collections.abc import Callable

from docsum_gui.app.background import Background, Priority
from docsum_gui.core.errors import DocsumError, ExportError
from docsum_gui.export.request import ExportReport, ExportRequest
from docsum_gui.export.runner import ExportRunner
from docsum_gui.jobs.pool import Outcome


class ExportTask:
    """A document that fails is left out and reported. The export fails only if nothing could be written.

    `done` is given the files that were written, and what the user should be told of them.
    """

    def __init__(
        self,
        background: Background,
        request: ExportRequest,
        done: Callable[[ExportReport], object],
        failed: Callable[[DocsumError], object],
        progress: Callable[[int, int], object] = lambda done, total: None,
    ) -> None:
        self._background, self._total, self._progress = background, len(request.items), progress
        self._outcome: Outcome[ExportReport] = Outcome()
        self._runner = ExportRunner(background.pool, request, Priority.ASKED, self._advance)
        background.watch(self._outcome, done, failed)
        threading.Thread(target=self._run, name="docsum export", daemon=True).start()

    def cancel(self) -> None:
        self._outcome.cancel()
        self._runner.cancel()

    def _advance(self, done: float) -> None:
        self._background.post(lambda: self._outcome.cancelled() or self._progress(int(done), self._total))

    def _run(self) -> None:
        try:
            report = _in_one(list(self._runner))
        except Exception as error:
            self._outcome.settle(False, error)
        else:
            self._outcome.settle(True, report)


def _in_one(reports: list[ExportReport]) -> ExportReport:
    whole = ExportReport()
    for report in reports:
        whole.written += report.written
        whole.notices += report.notices
        whole.errors += report.errors
    if not whole.written:
        raise whole.errors[-1] if whole.errors else ExportError("There is nothing to export")
    return whole
