"""Exports and printing, from the question to the message that they are done."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from docsum_gui.app.application import Application, ExportChoice
from docsum_gui.app.session import DocumentSession
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.marking.marks import Verdict
from docsum_gui.export.kinds import SEARCHABLE, SHEET, SPLIT
from docsum_gui.export.request import ExportReport
from docsum_gui.pages.source import Source
from docsum_gui.ui.commands.opening import SAMPLE
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.dialogs.export import ExportDialog, Items, scope_on_view
from docsum_gui.ui.dialogs.messages import choose_folder, choose_output, complain, present
from docsum_gui.ui.folder.panel import FolderPanel
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.selection import Selection

THIS, ANSWER = "This document", "Those that answer the question"
BUSY = "Another export is still running. Wait for it, or cancel it in the status bar."


class Exporting(QObject):
    """Carries out the commands that export and print."""

    def __init__(
        self, application: Application, selection: Selection, folder: FolderPanel, status: Status, do: Commands
    ) -> None:
        super().__init__(status)
        self._application, self._selection, self._folder, self._status = application, selection, folder, status
        do.export.bind(self._ask, when=lambda: selection.document or folder.has_entries())
        do.export_folder.bind(lambda: self._ask(many=True), when=folder.has_entries)
        do.print.bind(self._print, when=lambda: selection.document)

    def _offers(self) -> dict[str, Items]:
        """The sets of documents on offer, the widest last. Empty ones and repeats are left out."""
        session, queue = self._selection.session, self._folder.queue
        offers: dict[str, Items] = {THIS: [session] if session and session.document else []}
        if queue:
            kept, likely = queue.view([Verdict.KEEP]), queue.view([Verdict.KEEP, Verdict.MAYBE])
            shown = self._folder.list.entries
            offers[ANSWER] = list(dict.fromkeys(entry for entry, _ in queue.answers.passages or ()))
            offers["Marked keep"] = kept
            offers["Marked keep or maybe"] = likely if likely != kept else []
            offers["Shown in the list"] = shown if shown not in (kept, likely, queue.entries) else []
            offers["All in the folder"] = queue.entries
        return {name: items for name, items in offers.items() if items}

    def _ask(self, many: bool = False) -> None:
        """One dialog exports the open document and the folder's. With `many`, it starts with the folder's."""
        if self._is_busy():
            return
        offers, session = self._offers(), self._selection.session
        offer = next(name for name in offers if not many or name != THIS)
        answers = self._folder.queue.answers if self._folder.queue and ANSWER in offers else None
        passages = [(entry, sentence.row) for entry, sentence in answers.passages or ()] if answers else []
        topic = answers.question if answers else session.topic.text if session else ""
        dialog = ExportDialog(self._status.window(), self._application, offers, offer, topic)

        def proceed() -> None:
            listed = passages if dialog.topic and dialog.items is offers.get(ANSWER) else []
            choice = ExportChoice(dialog.kind, dialog.items, dialog.scope, dialog.topic, listed, dialog.only_notes)
            (self._choose_printer if dialog.to_printer else self._choose_path)(choice)

        dialog.accepted.connect(proceed)
        present(dialog)

    def _print(self) -> None:
        if not self._is_busy() and (session := self._selection.session):
            self._choose_printer(ExportChoice(SHEET, [session], scope_on_view(session)))

    def _is_busy(self) -> bool:
        if busy := self._status.task.isVisible():
            self._status.tell(BUSY)
        return busy

    def _choose_path(self, choice: ExportChoice) -> None:
        """Ask where to export: a folder for the kinds that make a file for each part or scan, and otherwise a file."""
        into_folder = choice.kind is SPLIT or (choice.kind is SEARCHABLE and len(choice.items) > 1)

        def chosen(path: Path) -> None:
            self._application.remember(export_folder=str(path if into_folder else path.parent))
            self._export(choice, path)

        first = choice.items[0].source.paths[0]
        folder = self._application.settings.recall(
            "export_folder", str(Path.home() if first == SAMPLE else first.parent)
        )
        if into_folder:
            choose_folder(self._status.window(), "Export into a Folder", folder, chosen)
        else:
            suggestion = Path(folder, self._name(choice) + choice.kind.suffix)
            choose_output(self._status.window(), "Export", suggestion, chosen)

    def _name(self, choice: ExportChoice) -> str:
        """The name to suggest for the file: that of the folder or the document, with the part or the pages."""
        queue, scope, first = self._folder.queue, choice.scope, choice.items[0]
        name = queue.name if queue and not isinstance(first, DocumentSession) else first.source.paths[0].stem
        if scope.pages:
            return f"{name}.from-page-{scope.pages.start + 1}"
        return name if scope.part is None else f"{name}.part-{scope.part + 1:02}"

    def _choose_printer(self, choice: ExportChoice) -> None:
        from docsum_gui.ui.commands.printing import PrintJob  # late, since Qt then looks for printers

        def write(path: Path, is_final: bool) -> None:
            if is_final:
                return self._export(choice, path)
            return self._run(choice, path, lambda: job.print(Source((path,), password)), printing=True)

        password = next(filter(None, (item.source.password for item in choice.items)), None)  # which the PDF keeps
        job = PrintJob(self._application, self._status, self._name(choice))
        job.ask(write)

    def _export(self, choice: ExportChoice, path: Path) -> None:
        self._run(choice, path, lambda: self._status.tell(f"Exported to {path}", path))

    def _run(self, choice: ExportChoice, path: Path, then: Callable[[], object], printing: bool = False) -> None:
        """When `printing`, nothing is said about the file, which is only on its way to the printer."""

        def done(report: ExportReport) -> None:
            self._status.end_task()
            then()
            left_out = [f"Left out of {'the print' if printing else path.name}:", *map(str, report.errors)]
            if remarks := [*dict.fromkeys(() if printing else report.notices), *(left_out if report.errors else ())]:
                self._application.background.report("\n".join(remarks))

        def failed(error: DocsumError) -> None:
            self._status.end_task()
            complain(self._status.window(), str(error))

        tasks = self._application.export(choice, path, done, failed, self._status.show_progress)
        self._status.start_task("Printing" if printing else "Exporting", tasks.cancel)
