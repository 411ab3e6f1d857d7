"""Offers to list each subfolder of numbered page images as one document."""

from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.queue import FolderQueue
from docsum_gui.ui.commands.registry import connect, enable
from docsum_gui.ui.controls import STRETCH, button, close_button, column, label, row


class PageFolderOffer(QWidget):
    """It shows until the reader has answered. The command then joins or parts the current document's subfolder."""

    def __init__(self, command: QAction) -> None:
        super().__init__()
        self._command = command
        self._queue: FolderQueue | None = None
        self._undecided: list[Path] = []
        self._current: Path | None = None
        self.text = label(wrap=True)
        self.join = button("", lambda: self._answer(self._undecided, True))
        decline = close_button("Keep the pages apart", lambda: self._answer(self._undecided, False))
        self.setLayout(column(self.text, row(self.join, STRETCH, decline), margins=(12, 2, 10, 8), spacing=4))
        connect({command: lambda: self._answer([self._current] if self._current else [], command.isChecked())})

    def follow(self, queue: FolderQueue | None, current: Entry | None) -> None:
        folders = queue.page_folders if queue else {}
        self._queue, self._undecided = queue, [folder for folder, joined in folders.items() if joined is None]
        self._current = current.source.paths[0].parent if current else None
        enable(self._current in folders, self._command)
        self._command.setChecked(bool(self._current and folders.get(self._current)))
        self.setVisible(bool(self._undecided))
        if len(self._undecided) == 1:
            self.text.setText(f"“{self._undecided[0].name}” holds numbered pages.")
            self.join.setText("List as One Document")
        else:
            self.text.setText(f"{len(self._undecided):,} subfolders hold numbered pages.")
            self.join.setText("List Each as One Document")

    def _answer(self, folders: list[Path], joined: bool) -> None:
        if self._queue:
            self._queue.join_pages(folders, joined)
