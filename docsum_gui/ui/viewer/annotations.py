"""The file's own links and comments: finding them under the pointer, and following a link."""

import logging
from collections import defaultdict
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPointF, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QPainter
from PySide6.QtWidgets import QWidget

from docsum_gui.app.application import Application
from docsum_gui.app.background import Priority, State, Tasks
from docsum_gui.pages.pdf.annotations import Comment, Link, read_annotations
from docsum_gui.ui import theme
from docsum_gui.ui.dialogs.messages import complain, confirm
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.canvas import pen, to_rect

log = logging.getLogger(__name__)

WEB_SCHEMES = ("http", "https", "mailto")  # any other could start a program
MAX_ADDRESS = 300  # characters shown of an address


class FileAnnotations(QObject):
    """The links and comments, which are read after the analysis, so that the highlights do not wait for them."""

    changed = Signal()
    file_requested = Signal(object)  # the Path of another document, which the reader has agreed to open

    def __init__(self, application: Application, selection: Selection, view: QWidget) -> None:
        super().__init__(view)
        self.links: list[Link] = []
        self.comments: list[Comment] = []
        self.focused: Link | None = None  # by the keyboard
        self._tasks, self._selection, self._view = Tasks(application.background), selection, view
        self._by_page: dict[int, list[Link | Comment]] = {}
        self._is_asked = False
        selection.switched.connect(self._forget)
        selection.state_changed.connect(self._read)

    def at(self, page: int, point: QPointF) -> Link | Comment | None:
        return next((each for each in self._by_page.get(page, ()) if to_rect(each.box).contains(point)), None)

    def describe(self, annotation: Link | Comment) -> str:
        if isinstance(annotation, Comment):
            return f"{annotation.author}: {annotation.text}" if annotation.author else annotation.text
        if annotation.target:
            return f"Go to page {self._selection.page_name(annotation.target[0])}"
        return _shown(QUrl(annotation.address))

    def leave_by(self, link: Link) -> None:
        """Ask, and then open a web address in the browser or another file in docsum. Nothing else is ever opened."""
        url, session = QUrl(link.address), self._selection.session
        if url.scheme() in WEB_SCHEMES:
            question = f"This link leaves the document, for\n{_shown(url)}"
            confirm(self._view, question, "Open", lambda: QDesktopServices.openUrl(url))
        elif session and url.scheme() in ("file", "") and not url.host() and not url.path().startswith(("//", "\\")):
            path = session.source.paths[0].parent / Path(url.toLocalFile() or url.path())
            question = f"This link leaves the document. Open this file in a new window?\n{path}"
            confirm(self._view, question, "Open", lambda: self.file_requested.emit(path))
        else:
            complain(
                self._view, f"docsum follows links to web pages, mail and local documents only, not to\n{_shown(url)}"
            )

    def paint(self, painter: QPainter, page: int) -> None:
        if self.focused and self.focused.page == page:
            painter.setPen(pen(theme.PIN_EDGE, 2))
            painter.drawRect(to_rect(self.focused.box))

    def _forget(self) -> None:
        self._tasks.cancel()
        self._is_asked = False
        self._keep(([], []))

    def _read(self) -> None:
        session = self._selection.session
        if session and not self._is_asked and session.state in (State.READY, State.CANCELLED):
            self._is_asked, failed = True, partial(log.warning, "Links and comments were not read: %s")
            self._tasks.run(read_annotations, session.source, done=self._keep, failed=failed, priority=Priority.AHEAD)

    def _keep(self, found: tuple[list[Link], list[Comment]]) -> None:
        (self.links, self.comments), self.focused = found, None
        self._by_page = defaultdict(list)
        for annotations in (self.links, self.comments):
            for each in annotations:
                self._by_page[each.page].append(each)
        self.changed.emit()


def _shown(url: QUrl) -> str:
    """An address in ASCII and without a user's name, so that it cannot pass for another."""
    bare = QUrl(url)
    if url.userInfo():
        bare.setAuthority(url.authority().rpartition("@")[2])
    text = bytes(bare.toEncoded().data()).decode()
    return text if len(text) <= MAX_ADDRESS else text[:MAX_ADDRESS] + "…"
