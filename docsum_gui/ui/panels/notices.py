"""What stands above the pages or in their place when something is wrong: a failure, a lock, a file that changed."""

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QBoxLayout, QFrame, QLineEdit, QStackedWidget, QWidget

from docsum_gui.core.errors import LockedFile
from docsum_gui.ui.commands.registry import Commands, connect, enable
from docsum_gui.ui.controls import STRETCH, announce, button, column, frame, label, row
from docsum_gui.ui.dialogs.messages import complain
from docsum_gui.ui.icons import icon
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import colours
from docsum_gui.ui.viewer.viewer import Viewer

ALTERED = "You marked a file of this name whose pages were a little different. Its marks are kept."
CHECK_MS = 2000  # how often the file on view is checked for changes
MAX_LINES = 10  # of one notice, so that it leaves room for the pages
EMBLEM = 48  # pixels


class PageArea(QFrame):
    """The pages, if there are any to show. Nothing here is modal, so a bad file never holds up a folder."""

    blocked = Signal()

    def __init__(self, selection: Selection, viewer: Viewer, search: QWidget, do: Commands) -> None:
        super().__init__()
        self.setMinimumWidth(200)
        self._selection, self._viewer, self._do = selection, viewer, do
        self.notice = label(wrap=True)
        self.answer = button("Reload", self._answer)
        self.banner = frame(_notice(self.notice, self.answer), "notice")
        self.error_page = ErrorPage(selection)
        self._stack = QStackedWidget()
        self._stack.addWidget(viewer)
        self._stack.addWidget(self.error_page)
        self.setLayout(layout := column(self.banner, search, self._stack, spacing=0))
        layout.setStretchFactor(self._stack, 1)
        self.setFocusProxy(viewer)
        self._checks = QTimer(self, interval=CHECK_MS)
        self._checks.timeout.connect(lambda: selection.session.check_file() if selection.session else None)
        self._checks.start()
        connect({do.reload: selection.reload})
        selection.state_changed.connect(self._follow)
        viewer.arranged.connect(self._follow)

    def _answer(self) -> None:
        session = self._selection.session
        session.take_over_earlier_work() if session and self.notice.text() == ALTERED else self._do.reload.trigger()

    def _follow(self) -> None:
        session = self._selection.session
        error = session.error if session else None
        blocked = error is not None and not len(self._viewer.arrangement)
        notice = "" if blocked or not session else session.stale or str(error or "")
        offer = ALTERED if session and session.earlier_work and not notice else ""
        self.notice.setText(notice or offer)
        self.answer.setText("Take Them Over" if offer else "Reload")
        self.banner.setVisible(bool(notice or offer))
        if blocked != (self._stack.currentWidget() is self.error_page):
            self._stack.setCurrentWidget(self.error_page if blocked else self._viewer)
            if blocked:
                self.blocked.emit()
        enable(session, self._do.reload)


class ProblemBanner(QFrame):
    """Faults met in the background, such as marks that could not be saved. They stay until they are dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "notice")
        self._messages: list[str] = []
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.dismiss = button("Dismiss", self._dismiss)
        self.setLayout(_notice(self.text, self.dismiss))
        self.hide()

    def report(self, message: str) -> None:
        """Show a message at once, over any that are still unread."""
        if dialog := QApplication.activeModalWidget():  # it would hide the notice, and is the likely cause
            complain(dialog, message)
        else:
            self._messages = [message, *(other for other in self._messages if other != message)]
            announce(self, message)
            self._show_first()

    def _dismiss(self) -> None:
        del self._messages[0]
        self._show_first()

    def _show_first(self) -> None:
        lines = self._messages[0].splitlines() if self._messages else []
        rest = [f"and {len(lines) - MAX_LINES:,} more"] if len(lines) > MAX_LINES else []
        self.text.setText("\n".join(lines[:MAX_LINES] + rest))
        self.dismiss.setText(f"Next of {len(self._messages):,}" if len(self._messages) > 1 else "Dismiss")
        self.setVisible(bool(self._messages))


def _notice(text: QWidget, answer: QWidget) -> QBoxLayout:
    line = row(text, answer, margins=(14, 6, 8, 6))
    line.setStretchFactor(text, 1)
    return line


class ErrorPage(QFrame):
    """The cause of a failure, or the question for a password."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._emblem, self.message = label(), label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for each in (self._emblem, self.message):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText="Password")
        self.password.setFixedWidth(180)
        self.password.setAccessibleName("Password")
        self.password.returnPressed.connect(self._try)
        self._button = button("Try Again", self._try, "primary")
        entry = row(STRETCH, self.password, self._button, STRETCH)
        parts = (STRETCH, self._emblem, self.message, entry, STRETCH, STRETCH)
        self.setLayout(column(*parts, margins=(40, 0, 40, 0), spacing=14))
        selection.state_changed.connect(self._follow)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._follow()

    def _try(self) -> None:
        password = self.password.text() if self.password.isVisibleTo(self) else None
        self.password.clear()
        self._selection.reload(password)

    def _follow(self) -> None:
        session = self._selection.session
        if not (session and session.error):
            self.password.clear()
            return
        locked = isinstance(session.error, LockedFile)
        asking = f"{session.source.name} is locked. Enter its password, which is never stored."
        wrong = f"That password does not open {session.source.name}. Try again."
        self.message.setText((wrong if session.source.password else asking) if locked else str(session.error))
        self._emblem.setPixmap(icon("lock" if locked else "warning", colours().faint, EMBLEM).pixmap(EMBLEM))
        self.password.setVisible(locked)
        self._button.setText("Unlock" if locked else "Try Again")
