"""Opens documents and folders: from the command line, the dialogs, a drop, the recent files and the folder's list."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from docsum_gui.app.application import Application
from docsum_gui.app.folder.queue import FolderQueue
from docsum_gui.pages.formats.names import PAGE_SUFFIXES, TEXT_SUFFIXES
from docsum_gui.pages.source import Source
from docsum_gui.pages.walk import find_documents
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import plain_caption
from docsum_gui.ui.dialogs.messages import choose_files, choose_folder
from docsum_gui.ui.folder.panel import FolderPanel
from docsum_gui.ui.panels.welcome import name_of
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import RESOURCES

SAMPLE = RESOURCES / "sample.pdf"


class Opener(QObject):
    opened = Signal()  # a document or a folder, or nothing any more
    window_requested = Signal(list)  # for these paths

    def __init__(self, application: Application, selection: Selection, folder: FolderPanel, do: Commands) -> None:
        super().__init__(folder)
        self._application, self._selection, self._folder, self._do = application, selection, folder, do
        self.recent = QMenu("Open &Recent", folder)
        self.recent.aboutToShow.connect(self._list_recent)
        folder.selected.connect(lambda entry: selection.show(application.open(entry.source)))
        documents, join = PAGE_SUFFIXES + TEXT_SUFFIXES, partial(self.open, join=True)
        do.open.bind(partial(self._choose, "Open", documents, self.open))
        do.open_window.bind(partial(self._choose, "Open in New Window", documents, self.window_requested.emit))
        do.open_pages.bind(partial(self._choose, "Open Page Images as One Document", PAGE_SUFFIXES, join))
        do.open_folder.bind(self._choose_folder)
        do.open_sample.bind(lambda: self.open([SAMPLE]))
        do.forget_recent.bind(application.forget_recent)
        do.close.bind(lambda: self.open([]), when=lambda: selection.session or folder.queue)

    def open(self, paths: Sequence[Path], join: bool = False) -> None:
        """Open paths. One file is a document. A folder or several files make a list, unless they are joined."""
        if join and paths:
            self._application.background.run(
                partial(find_documents, join=True), paths, done=lambda found: self._show(found[0].source)
            )
        elif len(paths) > 1 or any(map(os.path.isdir, paths)):
            self._show(None, self._application.open_folder(paths))
        else:
            self._show(Source(tuple(paths)) if paths else None)

    def reopen(self, source: Source) -> None:
        self._show(source) if len(source.paths) > 1 else self.open(source.paths)

    def _show(self, source: Source | None, queue: FolderQueue | None = None) -> None:
        self._folder.show_queue(queue)
        self._selection.show(self._application.open(source) if source else None)
        self.opened.emit()

    def _choose(self, title: str, suffixes: Sequence[str], then: Callable[[list[Path]], object]) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in suffixes)
        choose_files(self._folder.window(), title, self._start(), f"Documents ({patterns})", then)

    def _choose_folder(self) -> None:
        choose_folder(self._folder.window(), "Open Folder", self._start(), lambda path: self.open([path]))

    def _start(self) -> str:
        """Where a dialog starts: beside what was opened last."""
        latest = (source.paths[0] for source in self._application.recent if source.paths[0] != SAMPLE)
        return next((str(path.parent) for path in latest), "")

    def _list_recent(self) -> None:
        self.recent.clear()
        for source in self._application.recent:
            action = self.recent.addAction(plain_caption(name_of(source)), partial(self.reopen, source))
            action.setStatusTip(str(source.paths[0]))
        self.recent.addSeparator()
        self.recent.addAction(self._do.forget_recent)
        self._do.forget_recent.setEnabled(bool(self._application.recent))
