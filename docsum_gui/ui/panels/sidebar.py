"""The side bar: the thumbnails, and a tab for each list that has something to show."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from docsum_gui.app.application import Application
from docsum_gui.ui.commands.registry import Commands, connect
from docsum_gui.ui.folder.panel import FolderPanel
from docsum_gui.ui.panels.contents import ContentsTree
from docsum_gui.ui.panels.notes import NotesPanel
from docsum_gui.ui.preferences import recall, remember
from docsum_gui.ui.viewer.thumbnails import Thumbnails

# Pixels: the least width, and the width that is wanted.
THUMBNAILS_WIDTHS = (176, 176)
LIST_WIDTHS = (220, 260)
FOLDER_WIDTHS = (240, 310)
MAX_WIDTH = 620


class Sidebar(QTabWidget):
    rearranged = Signal()  # shown, hidden, or wanting another width

    def __init__(
        self,
        application: Application,
        folder: FolderPanel,
        thumbnails: Thumbnails,
        contents: ContentsTree,
        notes: NotesPanel,
        do: Commands,
    ) -> None:
        super().__init__(documentMode=False)
        self.tabBar().setAccessibleName("Sidebar")
        self.setUsesScrollButtons(False)
        self.folder, self.thumbnails = folder, thumbnails
        self.contents, self.notes = contents, notes
        self.wanted_width = 0
        self._application, self._switch = application, do.sidebar
        self._widths = (0, 0)
        self._cramped = False
        self._asked: bool | None = None  # to be shown or hidden, since the document or folder was opened
        self.addTab(folder, "Folder")
        self.addTab(thumbnails, "Pages")
        for panel, name in ((contents, "Contents"), (notes, "Notes")):
            self.setTabVisible(self.addTab(panel, name), False)
        contents.filled.connect(self._offer_contents)
        contents.filled.connect(do.show_contents.setEnabled)
        notes.filled.connect(lambda filled: self.offer(notes, filled))
        connect({do.show_contents: lambda: self.bring_up(contents), do.show_notes: lambda: self.bring_up(notes)})
        do.sidebar.triggered.connect(self._toggle)

    def follow_folder(self) -> None:
        """Show the folder's list if there is one. Without one, the side bar is as the reader left it."""
        self._asked = None
        self.offer(self.folder, self.folder.queue is not None)
        self.setCurrentWidget(self.folder if self.folder.queue else self.thumbnails)
        self._arrange()

    def offer(self, panel: QWidget, offered: bool) -> None:
        """Show or hide a panel's tab."""
        if offered != self.isTabVisible(self.indexOf(panel)):
            if not offered and self.currentWidget() is panel:
                self.setCurrentWidget(self.folder if self.folder.queue else self.thumbnails)
            self.setTabVisible(self.indexOf(panel), offered)
            self._arrange()

    def bring_up(self, panel: QWidget) -> None:
        """Show a panel and give it the keyboard."""
        self._asked = True
        self.offer(panel, True)
        self.setCurrentWidget(panel)
        self._arrange()
        panel.setFocus()

    def set_cramped(self, cramped: bool) -> None:
        if cramped != self._cramped:
            self._cramped = cramped
            self._arrange()

    def _offer_contents(self, filled: bool) -> None:
        """A file's parts come to the front when they are found, unless a folder is being gone through."""
        is_new = not self.isTabVisible(self.indexOf(self.contents))
        self.offer(self.contents, filled)
        if is_new and self.contents.has_parts and not self.folder.queue:
            self.setCurrentWidget(self.contents)

    def _arrange(self) -> None:
        listed, tabs = self.folder.queue is not None, sum(map(self.isTabVisible, range(self.count())))
        widths = FOLDER_WIDTHS if listed else LIST_WIDTHS if tabs > 1 else THUMBNAILS_WIDTHS
        if widths != self._widths:
            self._widths, self.wanted_width = widths, widths[1]
        self.tabBar().setVisible(tabs > 1)
        self.setMinimumWidth(widths[0])
        self.setMaximumWidth(MAX_WIDTH if tabs > 1 else widths[1])
        usual = listed or (recall(self._application, "sidebar", True) and not self._cramped)
        self._switch.setChecked(usual if self._asked is None else self._asked)
        self.setVisible(self._switch.isChecked())
        self.rearranged.emit()

    def _toggle(self, shown: bool) -> None:
        self._asked = shown
        remember(self._application, sidebar=shown)
        self._arrange()
