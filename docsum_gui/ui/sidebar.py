"""The side bar: the folder's list, if there is one, and the thumbnails."""

from PySide6.QtWidgets import QTabWidget

from docsum_gui.app.application import Application
from docsum_gui.ui.commands import Commands
from docsum_gui.ui.folder.panel import FolderPanel
from docsum_gui.ui.preferences import recall, remember
from docsum_gui.ui.viewer.thumbnails import Thumbnails

FOLDER_WIDTH, THUMBNAILS_WIDTH = 310, 176  # pixels, at least


class Sidebar(QTabWidget):
    def __init__(self, application: Application, folder: FolderPanel, thumbnails: Thumbnails, do: Commands) -> None:
        super().__init__(documentMode=False)
        self.tabBar().setAccessibleName("Sidebar")
        self.folder, self.thumbnails = folder, thumbnails
        self._application, self._switch = application, do.sidebar
        self.addTab(folder, "Folder")
        self.addTab(thumbnails, "Pages")
        do.sidebar.triggered.connect(self._toggle)

    def follow_folder(self) -> None:
        """Show the folder's list if there is one. Without one, the side bar is as the reader left it."""
        listed = self.folder.queue is not None
        self.setTabVisible(0, listed)
        self.tabBar().setVisible(listed)
        self.setCurrentIndex(0 if listed else 1)
        self.setMinimumWidth(FOLDER_WIDTH if listed else THUMBNAILS_WIDTH)
        self.setMaximumWidth(2 * FOLDER_WIDTH if listed else THUMBNAILS_WIDTH)
        self._switch.setChecked(listed or recall(self._application, "sidebar", True))
        self.setVisible(self._switch.isChecked())

    def _toggle(self, shown: bool) -> None:
        self.setVisible(shown)
        remember(self._application, sidebar=shown)
