"""The side bar, and how the window's width is shared among it, the pages and the summary."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from docsum_gui.app.application import Application
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.folder.panel import FolderPanel
from docsum_gui.ui.panels.contents import ContentsTree
from docsum_gui.ui.panels.notes import NotesPanel
from docsum_gui.ui.viewer.thumbnails import Thumbnails

SUMMARY_WIDTH = 460  # pixels, until the reader drags the divide
PAGE_SHARE = 0.5  # of the width, which the panes leave to the pages as far as they can shrink
NARROW = 1200  # pixels; in a narrower window the side bar shows only when it is asked for
# Pixels: the least width, and the width that is wanted.
LIST_WIDTHS = (190, 250)
FOLDER_WIDTHS = (240, 310)
MAX_WIDTH = 620


class Sidebar(QTabWidget):
    """The table of contents and the thumbnails, and the folder and the notes if there are any."""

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
        self.setMaximumWidth(MAX_WIDTH)
        self.setElideMode(Qt.TextElideMode.ElideRight)
        for panel, name in ((folder, "Folder"), (contents, "Contents"), (thumbnails, "Pages"), (notes, "Notes")):
            self.addTab(panel, name)
        self.setTabVisible(self.indexOf(notes), False)
        self.tabBarClicked.connect(self._remember_tab)
        contents.filled.connect(self._offer_contents)
        notes.filled.connect(lambda filled: self.offer(notes, filled))
        do.show_contents.bind(lambda: self.bring_up(contents))
        do.show_notes.bind(lambda: self.bring_up(notes) if notes.rows else None)
        do.sidebar.triggered.connect(self._toggle)

    def follow_folder(self) -> None:
        """Show the folder's list if there is one. Without one, the side bar is as the reader left it."""
        self._asked = None
        self.offer(self.folder, self.folder.queue is not None)
        self.setCurrentWidget(self._usual_panel())
        self._arrange()

    def offer(self, panel: QWidget, offered: bool) -> None:
        """Show or hide a panel's tab."""
        if offered != self.isTabVisible(self.indexOf(panel)):
            if not offered and self.currentWidget() is panel:
                self.setCurrentWidget(self._usual_panel())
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
            self._cramped, self._asked = cramped, None
            self._arrange()

    def _usual_panel(self) -> QWidget:
        pages = self._application.settings.recall("thumbnails", False)
        return self.folder if self.folder.queue else self.thumbnails if pages else self.contents

    def _remember_tab(self, tab: int) -> None:
        if self.widget(tab) in (self.thumbnails, self.contents):
            self._application.remember(thumbnails=self.widget(tab) is self.thumbnails)

    def _offer_contents(self, filled: bool) -> None:
        """The thumbnails stand in for a table that is empty."""
        if self.currentWidget() in (self.contents, self.thumbnails) and not (self._asked or self.folder.queue):
            self.setCurrentWidget(self._usual_panel() if filled else self.thumbnails)

    def _arrange(self) -> None:
        listed = self.folder.queue is not None
        widths = FOLDER_WIDTHS if listed else LIST_WIDTHS
        if widths != self._widths:
            self._widths, self.wanted_width = widths, widths[1]
        self.setMinimumWidth(widths[0])
        usual = listed or (self._application.settings.recall("sidebar", True) and not self._cramped)
        self._switch.setChecked(usual if self._asked is None else self._asked)
        self.setVisible(self._switch.isChecked())
        self.rearranged.emit()

    def _toggle(self, shown: bool) -> None:
        self._asked = shown
        self._application.remember(sidebar=shown)
        self._arrange()


class Panes(QSplitter):
    """Shares the width among the side bar, the pages and the summary. In a narrow window the pages come first."""

    def __init__(
        self, application: Application, sidebar: Sidebar, pages: QWidget, summary: QWidget, do: Commands
    ) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1, opaqueResize=True)
        self._application, self._sidebar, self._summary = application, sidebar, summary
        for pane in (sidebar, pages, summary):
            self.addWidget(pane)
        self.setStretchFactor(1, 1)
        self.splitterMoved.connect(self._remember)
        self._pages, self._summary_only = pages, do.summary_only
        sidebar.rearranged.connect(self._share)
        do.summary_only.toggled.connect(self._show_summary_only)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._sidebar.set_cramped(self.width() < NARROW or self._summary_only.isChecked())
        self._share()

    def _show_summary_only(self, alone: bool) -> None:
        self._pages.setVisible(not alone)
        self._sidebar.set_cramped(self.width() < NARROW or alone)
        self._share()
        (self._summary if alone else self._pages).setFocus()

    def _share(self) -> None:
        """Each pane gets the width that it wants, or both shrink alike towards their least."""
        sidebar, summary = self._sidebar, self._summary
        least = [0 if sidebar.isHidden() else sidebar.minimumWidth(), summary.minimumWidth()]
        wanted = [
            0 if sidebar.isHidden() else sidebar.wanted_width,
            max(self._application.settings.recall("summary_width", SUMMARY_WIDTH), least[1]),
        ]
        room = self.width() * (1 - PAGE_SHARE) if self.width() < NARROW else self.width() - NARROW * PAGE_SHARE
        share = min(max(room - sum(least), 0) / max(sum(wanted) - sum(least), 1), 1)
        left, right = (round(low + share * (high - low)) for low, high in zip(least, wanted, strict=True))
        self.setSizes([left, max(self.width() - left - right - 2 * self.handleWidth(), 1), right])

    def _remember(self, position: int, handle: int) -> None:
        if handle == 1:
            self._sidebar.wanted_width = self._sidebar.width()
        else:
            self._application.remember(summary_width=self._summary.width())
