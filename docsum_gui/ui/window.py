"""The main window. It only puts the parts together."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from docsum_gui.reading.desk import Desk
from docsum_gui.ui import options
from docsum_gui.ui.commands import Commands, connect
from docsum_gui.ui.controls import column, frame
from docsum_gui.ui.dialogs.help import show_about, show_keys
from docsum_gui.ui.dialogs.messages import present
from docsum_gui.ui.dialogs.models import ModelsDialog
from docsum_gui.ui.exporting import Exporting
from docsum_gui.ui.folder.panel import FolderPanel
from docsum_gui.ui.icons import application_icon
from docsum_gui.ui.mailbox import Mailbox
from docsum_gui.ui.marking import Marking
from docsum_gui.ui.memory import recall, remember
from docsum_gui.ui.menus import fill_menu_bar
from docsum_gui.ui.notices import Problems, Stage
from docsum_gui.ui.opening import Opening
from docsum_gui.ui.search import Search
from docsum_gui.ui.sidebar import Sidebar
from docsum_gui.ui.spotlight import Spotlight
from docsum_gui.ui.status import Status
from docsum_gui.ui.stepping import Stepping
from docsum_gui.ui.summary.pane import SummaryPane
from docsum_gui.ui.theme import SYSTEM, Theme
from docsum_gui.ui.toolbar import ToolBar
from docsum_gui.ui.viewer.renderer import Renderer
from docsum_gui.ui.viewer.thumbnails import Thumbnails
from docsum_gui.ui.viewer.viewer import Viewer
from docsum_gui.ui.welcome import Welcome, name_of
from docsum_gui.workers.pool import Pool

FIRST_SIZE = (1440, 940)  # pixels, or as much of it as the screen has
SUMMARY_WIDTH = 460


class Window(QMainWindow):
    def __init__(self, analysis: Pool, rendering: Pool) -> None:
        """Rendering has a pool of its own, so that scrolling never queues behind analysis. The caller closes both."""
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(application_icon())
        self._mailbox = Mailbox()
        self.renderer = Renderer(self._mailbox, rendering)
        self.desk = desk = Desk(self._mailbox.post, analysis)
        self.theme = Theme(recall(desk, "theme", SYSTEM), self)
        self.do = do = Commands(self)
        self.spotlight = spotlight = Spotlight()

        self.status, self.problems = Status(spotlight), Problems()
        self.viewer = Viewer(spotlight, self.renderer, do)
        self.stage = Stage(spotlight, self.viewer, do)
        self.folder = FolderPanel(desk, spotlight, self.status, do)
        self.sidebar = Sidebar(desk, self.folder, Thumbnails(spotlight, self.viewer, self.renderer), do)
        models = options.model_menu(self, desk, do)
        self.summary = SummaryPane(desk, spotlight, self.viewer, models, do)
        self.search = Search(desk, spotlight, Stepping(spotlight, self.viewer, do), self.viewer, do)
        self.tools = ToolBar(self.viewer, self.search, do)
        self.welcome = Welcome(desk, do)
        self.opening = Opening(self, desk, spotlight, self.folder, do)
        Marking(desk, spotlight, self.status, do)
        Exporting(desk, spotlight, self.folder, self.status, do)
        options.connect_switches(desk, self.status, do)
        steps, themes = options.overlay_menu(self.viewer, self.status, do), options.theme_menu(self, desk, self.theme)
        fill_menu_bar(self.menuBar(), do, recent=self.opening.recent, steps=steps, themes=themes, models=models)

        self._arrange()
        self._connect()
        self.opening.open([])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opening.open(_dropped(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._mailbox.closed:
            geometry = bytes(self.saveGeometry().toHex().data()).decode()
            remember(self.desk, geometry=geometry)
            self.spotlight.show(None)
            self._mailbox.close()
            self.desk.close()

    def _arrange(self) -> None:
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1, opaqueResize=True)
        for part in (self.sidebar, self.stage, self.summary):
            self._splitter.addWidget(part)
        self._splitter.setStretchFactor(1, 1)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        self._stack.addWidget(self._splitter)
        whole = column(self.problems, self._stack, spacing=0)
        whole.setStretchFactor(self._stack, 1)
        self.setCentralWidget(frame(whole))
        self.addToolBar(self.tools)
        self.setStatusBar(self.status)
        if not self.restoreGeometry(QByteArray.fromHex(recall(self.desk, "geometry", "").encode())):
            self.resize(QSize(*FIRST_SIZE).boundedTo(self.screen().availableSize()))

    def _connect(self) -> None:
        do = self.do
        self.desk.problems.connect(self.problems.report)
        self._splitter.splitterMoved.connect(lambda *_: remember(self.desk, summary_width=self.summary.width()))
        self.stage.blocked.connect(self._focus_when_blocked)
        self.theme.changed.connect(do.tint)
        self.welcome.chosen.connect(self.opening.reopen)
        self.opening.opened.connect(self._show_what_is_open)
        self.spotlight.switched.connect(self._show_title)
        do.full_screen.toggled.connect(
            lambda _: self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        )
        connect({do.quit: self.close, do.keys: lambda: show_keys(self.menuBar()), do.about: lambda: show_about(self)})
        connect({do.retrain: self._retrain, do.models: self._manage_models})

    def _show_what_is_open(self) -> None:
        anything = bool(self.spotlight.reading or self.folder.pile)
        self._stack.setCurrentWidget(self._splitter if anything else self.welcome)
        self.tools.setVisible(anything)
        self.sidebar.follow_folder()
        side, summary = (
            self.sidebar.minimumWidth(),
            recall(self.desk, "summary_width", min(SUMMARY_WIDTH, self.width() // 3)),
        )
        self._splitter.setSizes([side, max(self.width() - side - summary, 1), summary])
        (self.viewer if anything else self.welcome).setFocus()

    def _focus_when_blocked(self) -> None:
        """In a folder the next key is a verdict, so a password field must not take it unasked."""
        reading = self.spotlight.reading
        retrying = reading is not None and reading.source.password is not None
        (self.folder.list if self.folder.pile and not retrying else self.stage.obstacle.password).setFocus()

    def _show_title(self) -> None:
        reading, pile = self.spotlight.reading, self.folder.pile
        names = (name_of(reading.source) if reading else "", pile.name if pile else "", "docsum")
        self.setWindowTitle(" — ".join(filter(None, names)).replace("[*]", "[*][*]"))  # one alone is Qt's placeholder

    def _retrain(self) -> None:
        from docsum_gui.ui.dialogs.retrain import RetrainDialog  # late, with all of training behind it

        present(RetrainDialog(self, self.desk, self._mailbox))

    def _manage_models(self) -> None:
        present(ModelsDialog(self, self.desk, self.do))


def _dropped(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
