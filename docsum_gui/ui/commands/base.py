"""What the sets of commands that act on the open document share."""

from PySide6.QtCore import QObject

from docsum_gui.app.application import Application
from docsum_gui.app.session import DocumentSession
from docsum_gui.core.document import Document
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.viewer import Viewer


class CommandSet(QObject):
    def __init__(
        self, application: Application, selection: Selection, viewer: Viewer, status: Status, do: Commands
    ) -> None:
        super().__init__(viewer)
        self._application, self._selection, self._viewer, self._status = application, selection, viewer, status
        self._do = do
        self._bind(do, selection)

    def _bind(self, do: Commands, selection: Selection) -> None:
        raise NotImplementedError

    @property
    def _session(self) -> DocumentSession:
        assert self._selection.session, "the commands are disabled without one"
        return self._selection.session

    @property
    def _document(self) -> Document:
        assert self._selection.document, "the commands are disabled without one"
        return self._selection.document
