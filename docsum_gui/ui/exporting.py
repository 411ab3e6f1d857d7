"""Exports and printing, from the question to the message that they are done."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from docsum_gui.app.application import Application
from docsum_gui.app.session import DocumentSession
from docsum_gui.export.kinds import SHEET, ExportKind
from docsum_gui.export.request import ExportReport
from docsum_gui.model.errors import DocsumError
from docsum_gui.model.marks import Verdict
from docsum_gui.ui.commands import Commands, connect, enable
from docsum_gui.ui.dialogs.export import ExportDialog, Items
from docsum_gui.ui.dialogs.messages import choose_output, complain, present
from docsum_gui.ui.folder.panel import FolderPanel
from docsum_gui.ui.opening import SAMPLE
from docsum_gui.ui.preferences import recall, remember
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.status import Status

THIS = "This document"
BUSY = "Another export is still running. Wait for it, or cancel it in the status bar."


class Exporting(QObject):
    def __init__(
        self, application: Application, selection: Selection, folder: FolderPanel, status: Status, do: Commands
    ) -> None:
        super().__init__(status)
        self._application, self._selection, self._folder, self._status = application, selection, folder, status
        connect({do.export: lambda: self._ask(many=False), do.export_folder: lambda: self._ask(many=True)})
        connect({do.print: self._print})
        selection.document_changed.connect(lambda: enable(selection.document, do.export, do.print))

    def _scopes(self) -> dict[str, Items]:
        """The sets of documents on offer, the widest last. Empty ones and repeats are left out."""
        session, queue = self._selection.session, self._folder.queue
        offers: dict[str, Items] = {THIS: [session] if session and session.document else []}
        if queue:
            kept, likely = queue.view([Verdict.KEEP]), queue.view([Verdict.KEEP, Verdict.MAYBE])
            shown = self._folder.list.entries
            offers["Marked keep"] = kept
            offers["Marked keep or maybe"] = likely if likely != kept else []
            offers["Shown in the list"] = shown if shown not in (kept, likely, queue.entries) else []
            offers["All in the folder"] = queue.entries
        return {name: items for name, items in offers.items() if items}

    def _ask(self, many: bool) -> None:
        if self._status.task.isVisible():
            self._status.tell(BUSY)
            return
        scopes = self._scopes()
        dialog = ExportDialog(
            self._status.window(), self._application, scopes, next(name for name in scopes if (name != THIS) == many)
        )
        dialog.accepted.connect(lambda: self._choose_path(dialog.kind, dialog.items))
        present(dialog)

    def _choose_path(self, kind: ExportKind, items: Items) -> None:
        def chosen(path: Path) -> None:
            remember(self._application, export_folder=str(path.parent))
            self._run(kind, items, path, "Exporting", lambda path: self._status.tell(f"Exported to {path}", path))

        first, queue = items[0].source.paths[0], self._folder.queue
        stem = queue.name if queue and not isinstance(items[0], DocumentSession) else first.stem
        folder = recall(self._application, "export_folder", str(Path.home() if first == SAMPLE else first.parent))
        choose_output(self._status.window(), "Export", Path(folder, stem + kind.suffix), chosen)

    def _print(self) -> None:
        from docsum_gui.ui.printing import PrintJob  # late, since Qt then looks for printers

        if self._status.task.isVisible():
            self._status.tell(BUSY)
        elif session := self._selection.session:
            items: Items = [session, *(self._folder.queue.entries if self._folder.queue else ())]
            inputs = [path for item in items for path in item.source.paths]
            job = PrintJob(self._application, self._status, session.source.name, inputs)
            job.ask(lambda path: self._run(SHEET, [session], path, "Printing", job.print))

    def _run(self, kind: ExportKind, items: Items, path: Path, name: str, then: Callable[[Path], object]) -> None:
        def done(report: ExportReport) -> None:
            self._status.end_task()
            then(report.written[0])
            if remarks := [*report.notices, *map(str, report.errors)]:
                self._application.background.report("\n".join(remarks))

        def failed(error: DocsumError) -> None:
            self._status.end_task()
            complain(self._status.window(), str(error))

        export = self._application.export(
            kind, items, path, done=done, failed=failed, progress=self._status.show_progress
        )
        self._status.start_task(name, export.cancel)
