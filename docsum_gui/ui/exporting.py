"""Exports and printing, from the question to the message that they are done."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from docsum_gui.errors import DocsumError
from docsum_gui.export.kinds import SHEET, ExportKind
from docsum_gui.reading.desk import Desk
from docsum_gui.reading.reading import Reading
from docsum_gui.store.records import Verdict
from docsum_gui.ui.commands import Commands, connect, enable
from docsum_gui.ui.dialogs.export import ExportDialog, Items
from docsum_gui.ui.dialogs.messages import choose_output, complain, present
from docsum_gui.ui.folder.panel import FolderPanel
from docsum_gui.ui.memory import recall, remember
from docsum_gui.ui.opening import SAMPLE
from docsum_gui.ui.spotlight import Spotlight
from docsum_gui.ui.status import Status

THIS = "This document"
BUSY = "Another export is still running. Wait for it, or cancel it in the status bar."


class Exporting(QObject):
    def __init__(self, desk: Desk, spotlight: Spotlight, folder: FolderPanel, status: Status, do: Commands) -> None:
        super().__init__(status)
        self._desk, self._spotlight, self._folder, self._status = desk, spotlight, folder, status
        connect({do.export: lambda: self._ask(many=False), do.export_folder: lambda: self._ask(many=True)})
        connect({do.print: self._print})
        spotlight.analyzed.connect(lambda: enable(spotlight.document, do.export, do.print))

    def _scopes(self) -> dict[str, Items]:
        """The sets of documents on offer, the widest last. Empty ones and repeats are left out."""
        reading, pile = self._spotlight.reading, self._folder.pile
        offers: dict[str, Items] = {THIS: [reading] if reading and reading.document else []}
        if pile:
            kept, likely = pile.view([Verdict.KEEP]), pile.view([Verdict.KEEP, Verdict.MAYBE])
            shown = self._folder.list.entries
            offers["Marked keep"] = kept
            offers["Marked keep or maybe"] = likely if likely != kept else []
            offers["Shown in the list"] = shown if shown not in (kept, likely, pile.entries) else []
            offers["All in the folder"] = pile.entries
        return {name: items for name, items in offers.items() if items}

    def _ask(self, many: bool) -> None:
        if self._status.task.isVisible():
            self._status.tell(BUSY)
            return
        scopes = self._scopes()
        dialog = ExportDialog(
            self._status.window(), self._desk, scopes, next(name for name in scopes if (name != THIS) == many)
        )
        dialog.accepted.connect(lambda: self._choose_path(dialog.kind, dialog.items))
        present(dialog)

    def _choose_path(self, kind: ExportKind, items: Items) -> None:
        def chosen(path: Path) -> None:
            remember(self._desk, export_folder=str(path.parent))
            self._run(kind, items, path, "Exporting", lambda path: self._status.tell(f"Exported to {path}", path))

        first, pile = items[0].source.paths[0], self._folder.pile
        stem = pile.name if pile and not isinstance(items[0], Reading) else first.stem
        folder = recall(self._desk, "export_folder", str(Path.home() if first == SAMPLE else first.parent))
        choose_output(self._status.window(), "Export", Path(folder, stem + kind.suffix), chosen)

    def _print(self) -> None:
        from docsum_gui.ui.printing import PrintJob  # late, since Qt then looks for printers

        if self._status.task.isVisible():
            self._status.tell(BUSY)
        elif reading := self._spotlight.reading:
            items: Items = [reading, *(self._folder.pile.entries if self._folder.pile else ())]
            inputs = [path for item in items for path in item.source.paths]
            job = PrintJob(self._desk, self._status, reading.source.name, inputs)
            job.ask(lambda path: self._run(SHEET, [reading], path, "Printing", job.print))

    def _run(self, kind: ExportKind, items: Items, path: Path, name: str, then: Callable[[Path], object]) -> None:
        def done(path: Path) -> None:
            self._status.end_task()
            then(path)

        def failed(error: DocsumError) -> None:
            self._status.end_task()
            complain(self._status.window(), str(error))

        export = self._desk.export(kind, items, path, done=done, failed=failed, progress=self._status.show_progress)
        self._status.start_task(name, export.cancel)
