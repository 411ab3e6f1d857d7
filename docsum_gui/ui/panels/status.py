"""The status bar: passing messages, the export under way, and which route the document took."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QSizePolicy, QStatusBar

from docsum_gui.ui.controls import announce, button, frame, label, plain_caption, progress_bar, row
from docsum_gui.ui.selection import Selection

MESSAGE_MS = 8000
ROUTES = {"image": "Summarized from the scan, without OCR", "text": "Summarized from the document’s own text"}


class Status(QStatusBar):
    def __init__(self, selection: Selection) -> None:
        super().__init__(sizeGripEnabled=False)
        self._selection = selection
        self._cancel: Callable[[], object] = lambda: None
        self._result = Path()
        self._task_name, self._progress = label(look="faint"), progress_bar("Export progress")
        self._progress.setFixedWidth(140)
        self.task = frame(row(self._task_name, self._progress, button("Cancel", self._cancel_task, "link")))
        self.task.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._opener = button("", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self._result)), "link")
        self.route = label(look="faint")
        self.route.setContentsMargins(8, 0, 8, 0)
        self.setMinimumHeight(self.task.sizeHint().height() + 6)  # so that nothing jumps when a task shows
        for widget in (self.task, self._opener, self.route):
            self.addPermanentWidget(widget)
        self.task.hide()
        self._opener.hide()
        selection.document_changed.connect(self._show_route)
        selection.text_changed.connect(self._show_route)
        self.messageChanged.connect(lambda _: self._opener.hide())

    def tell(self, message: str, result: Path | None = None) -> None:
        self.showMessage(message, MESSAGE_MS * (3 if result else 1))
        announce(self, message)
        if result:
            self._result = result
            self._opener.setText(plain_caption(f"Open {result.name}"))
            self._opener.show()

    def start_task(self, name: str, cancel: Callable[[], object]) -> None:
        self._cancel = cancel
        self._task_name.setText(name)
        self._progress.setRange(0, 0)
        self.task.show()

    def show_progress(self, done: int, total: int) -> None:
        self._progress.setRange(0, total + 1)  # writing the file is the last step
        self._progress.setValue(done)

    def end_task(self) -> None:
        self.task.hide()

    def _cancel_task(self) -> None:
        self._cancel()
        self.end_task()

    def _show_route(self) -> None:
        """Say where the summary came from or, while that is the news, how a scan's text for searching stands."""
        session, document = self._selection.session, self._selection.document
        if not (session and document):
            self.route.clear()
        elif session.text.progress and document.layout.route == "image":
            self.route.setText("Making the scan searchable: page {:,} of {:,}".format(*session.text.progress))
        elif session.text.error or (session.text.transcript and session.text.transcript.warnings):
            self.route.setText("Some words cannot be searched or copied")
        else:
            self.route.setText(ROUTES[document.layout.route])
