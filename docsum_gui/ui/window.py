"""The main window. It only puts the parts together."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QByteArray, QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from docsum_gui.app.application import Application
from docsum_gui.jobs.pool import Pool
from docsum_gui.ui.commands.editing import Correcting, MarkCommands, PartCommands
from docsum_gui.ui.commands.exporting import Exporting
from docsum_gui.ui.commands.menus import Switches, fill_menu_bar
from docsum_gui.ui.commands.navigation import Navigation
from docsum_gui.ui.commands.opening import Opener
from docsum_gui.ui.commands.quoting import Quoting
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import column, frame, stack
from docsum_gui.ui.dialogs.help import open_log, show_about, show_guide, show_keys
from docsum_gui.ui.dialogs.messages import confirm, fitted, present
from docsum_gui.ui.dialogs.models import ModelsDialog
from docsum_gui.ui.folder.panel import FolderPanel
from docsum_gui.ui.images import application_icon
from docsum_gui.ui.panels.contents import ContentsTree
from docsum_gui.ui.panels.notes import NotesPanel
from docsum_gui.ui.panels.notices import MeaningOffer, PageArea, ProblemBanner, Signpost
from docsum_gui.ui.panels.panes import Panes, Sidebar
from docsum_gui.ui.panels.search import SearchBar, SearchStrip
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.panels.toolbar import PageField, ToolBar
from docsum_gui.ui.panels.welcome import Welcome, name_of
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.summary.pane import SummaryPane
from docsum_gui.ui.theme import SYSTEM, Theme
from docsum_gui.ui.viewer.pointer import Pointer
from docsum_gui.ui.viewer.renderer import Renderer
from docsum_gui.ui.viewer.thumbnails import Thumbnails
from docsum_gui.ui.viewer.viewer import Viewer

FIRST_SIZE = (1440, 940)  # pixels, or as much of it as the screen has
CASCADE = QPoint(32, 32)  # pixels from one window to the next


class Dispatcher(QObject):
    """Lets any thread have a function called on the window's."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, function: Callable[[], object]) -> None:
        self.posted.emit(function)

    def _call(self, function: Callable[[], object]) -> None:
        function()


class Window(QMainWindow):
    opened: ClassVar[list["Window"]] = []  # nothing else holds a second window

    def __init__(self, analysis: Pool, rendering: Pool) -> None:
        """Build the window on two pools, so that scrolling never queues behind analysis. The caller closes both."""
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(application_icon())
        self._pools = analysis, rendering
        self.application = application = Application(Dispatcher().post, analysis)
        self.renderer = Renderer(application.background, rendering)
        self.theme = Theme(application.settings.recall("theme", SYSTEM), self)
        self.do = do = Commands(self)
        self.selection = selection = Selection()

        self.status, self.problems = Status(selection), ProblemBanner()
        self.meaning_offer = MeaningOffer(application, do)
        self.viewer = Viewer(application, selection, self.renderer, do)
        shared = application, selection, self.viewer, self.status, do
        navigation, parts, marks = Navigation(*shared), PartCommands(*shared), MarkCommands(*shared)
        switches = Switches(*shared)
        Correcting(*shared)
        Quoting(*shared)
        self.search, self.search_strip = SearchBar(selection, navigation, do), SearchStrip(selection, navigation, do)
        self.page_area = PageArea(selection, self.viewer, self.search_strip, do)
        self.folder = FolderPanel(application, selection, self.status, do)
        thumbnails = Thumbnails(selection, self.viewer, self.renderer)
        contents = ContentsTree(selection, self.viewer, parts, do)
        notes = NotesPanel(selection, self.viewer, marks, self.status)
        self.sidebar = Sidebar(application, self.folder, thumbnails, contents, notes, do)
        self.summary = SummaryPane(application, selection, self.viewer, switches.kinds, do)
        self.summary.sheet.part_chosen.connect(parts.show)
        self.tools = ToolBar(self.viewer, PageField(selection, self.viewer, self.status, do), self.search, do)
        self.welcome = Welcome(application, do)
        self.opening = Opener(application, selection, self.folder, do)
        self.signpost = Signpost(selection, self.viewer, do)
        Pointer(selection, self.viewer, do)
        Exporting(application, selection, self.folder, self.status, do)
        fill_menu_bar(self.menuBar(), do, recent=self.opening.recent, themes=switches.theme_menu(self.theme))

        self._arrange()
        self._connect()
        self.opening.open([])
        self.opened.append(self)

    def open_another(self, paths: Sequence[Path]) -> None:
        """Open these in a new window, which shares this one's workers."""
        window = Window(*self._pools)
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.move(self.pos() + CASCADE)
        window.opening.open(paths)
        window.show()

    def shut_down(self) -> None:
        """Save the place and the marks, and stop all work, without asking."""
        if self in self.opened:
            self.application.remember(geometry=bytes(self.saveGeometry().toHex().data()).decode())
            self.folder.show_queue(None)
            self.selection.show(None)
            self.application.close()
            self.opened.remove(self)
            self.close()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self in self.opened:
            self.do.tint()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opening.open(_dropped(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        question = ""
        if self.application.writer.has_lost_work:
            question = "Some marks or verdicts could not be saved. Close the window and lose them?"
        elif self.status.task.isVisibleTo(self):
            question = "An export is still being written. Close the window and abandon it?"
        if question and self in self.opened:
            event.ignore()
            confirm(self, question, "Close", self.shut_down)
        else:
            self.shut_down()

    def _arrange(self) -> None:
        self._panes = Panes(self.application, self.sidebar, self.page_area, self.summary, self.do)
        self._stack = stack(self.welcome, self._panes)
        self.setCentralWidget(
            frame(column(self.problems, self.meaning_offer, self._stack, spacing=0, grow=self._stack))
        )
        self.addToolBar(self.tools)
        self.setStatusBar(self.status)
        if not self.restoreGeometry(QByteArray.fromHex(self.application.settings.recall("geometry", "").encode())):
            self.resize(fitted(QSize(*FIRST_SIZE), self))

    def _connect(self) -> None:
        do, selection = self.do, self.selection
        for signal in (selection.changed, selection.picks_changed, selection.state_changed):
            signal.connect(do.refresh)
        self.application.changed.connect(do.refresh)
        self.folder.hit_requested.connect(self.search.seek)
        self.folder.search_requested.connect(lambda: self.sidebar.bring_up(self.folder))
        self.application.background.problems.connect(self.problems.report)
        self.page_area.blocked.connect(self._focus_when_blocked)
        self.opening.window_requested.connect(self.open_another)
        self.viewer.annotations.file_requested.connect(lambda path: self.open_another([path]))
        self.search_strip.folder_requested.connect(self.folder.search)
        self.search_strip.topic_requested.connect(self.summary.topic.ask)
        self.search_strip.notes_requested.connect(lambda _: self.sidebar.bring_up(self.sidebar.notes))
        self.search_strip.notes_requested.connect(self.sidebar.notes.show_next_of)
        self.summary.topic.typed.connect(self.meaning_offer.offer_once)
        self.folder.answers.asked.connect(lambda question: self.meaning_offer.offer_once() if question else None)
        self.meaning_offer.fetched.connect(self.summary.topic.ask_again)
        self.meaning_offer.fetched.connect(self.folder.refresh_soon)
        self.welcome.chosen.connect(self.opening.reopen)
        self.opening.opened.connect(self._show_what_is_open)
        selection.switched.connect(self._show_title)
        do.full_screen.bind(lambda: self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen))
        do.quit.bind(QApplication.closeAllWindows)
        do.keys.bind(lambda: show_keys(self, do))
        do.guide.bind(lambda: show_guide(self))
        do.about.bind(lambda: show_about(self))
        do.log.bind(lambda: open_log(self))
        do.retrain.bind(self._retrain)
        do.models.bind(lambda: present(ModelsDialog(self, self.application, do)))

    def _show_what_is_open(self) -> None:
        anything = bool(self.selection.session or self.folder.queue)
        self._stack.setCurrentWidget(self._panes if anything else self.welcome)
        self.tools.setVisible(anything)
        self.sidebar.follow_folder()
        (self.viewer if anything else self.welcome).setFocus()

    def _focus_when_blocked(self) -> None:
        """In a folder the next key is a verdict, so a password field must not take it unasked."""
        session = self.selection.session
        retrying = session is not None and session.source.password is not None
        (self.folder.list if self.folder.queue and not retrying else self.page_area.error_page.password).setFocus()

    def _show_title(self) -> None:
        session, queue = self.selection.session, self.folder.queue
        names = (name_of(session.source) if session else "", queue.name if queue else "", "docsum")
        self.setWindowTitle(" — ".join(filter(None, names)).replace("[*]", "[*][*]"))  # one alone is Qt's placeholder

    def _retrain(self) -> None:
        from docsum_gui.ui.dialogs.retrain import RetrainDialog  # late, with all of training behind it

        present(RetrainDialog(self, self.application))


def _dropped(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
