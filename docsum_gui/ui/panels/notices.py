"""What stands above the pages or in their place: a failure, a lock, a file that changed, the offer of a model."""

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QPushButton, QWidget

from docsum_gui.app.application import Application
from docsum_gui.core.errors import DocsumError, LockedFile
from docsum_gui.sheet.pages import page_of
from docsum_gui.store.meaning import MEGABYTES, download, has_model
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import STRETCH, announce, button, column, label, named, row, stack
from docsum_gui.ui.dialogs.messages import complain
from docsum_gui.ui.images import icon
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import colours
from docsum_gui.ui.viewer.viewer import Viewer

ALTERED = "You marked a file of this name whose pages were a little different. Its marks are kept."
CHECK_MS = 2000  # how often the file on view is checked for changes
MAX_LINES = 10  # of one notice, so that it leaves room for the pages
EMBLEM = 48  # pixels
DOWNLOAD_SECONDS = 3600  # enough for a telephone line
OFFER = (
    f"A question can also find passages that put it in other words. That takes a model of {MEGABYTES} MB, "
    "fetched once from Hugging Face. Your documents and questions stay on this computer."
)
RISE = 16  # pixels from the signpost to the foot of the view


class Banner(QFrame):
    """A notice with its buttons. It shows while it has a text."""

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self.setProperty("look", "notice")
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(row(self.text, *buttons, margins=(14, 6, 8, 6), grow=self.text))
        self.hide()

    def say(self, text: str) -> None:
        self.text.setText(text)
        self.setVisible(bool(text))


class PageArea(QFrame):
    """The pages, if there are any to show. Nothing here is modal, so a bad file never holds up a folder."""

    blocked = Signal()

    def __init__(self, selection: Selection, viewer: Viewer, search: QWidget, do: Commands) -> None:
        super().__init__()
        self.setMinimumWidth(200)
        self._selection, self._viewer = selection, viewer
        self.answer = button("Reload", self._answer)
        self.banner, self.error_page = Banner(self.answer), ErrorPage(selection)
        self._stack = stack(viewer, self.error_page)
        self.setLayout(column(self.banner, search, self._stack, spacing=0, grow=self._stack))
        self.setFocusProxy(viewer)
        self._checks = QTimer(self, interval=CHECK_MS)
        self._checks.timeout.connect(lambda: selection.session.check_file() if selection.session else None)
        self._checks.start()
        do.reload.bind(selection.reload, when=lambda: selection.session)
        selection.state_changed.connect(self._follow)
        viewer.arranged.connect(self._follow)

    def _answer(self) -> None:
        if (session := self._selection.session) and self.banner.text.text() == ALTERED:
            session.take_over_earlier_work()
        else:
            self._selection.reload()

    def _follow(self) -> None:
        session = self._selection.session
        error = session.error if session else None
        blocked = error is not None and not len(self._viewer.arrangement)
        notice = "" if blocked or not session else session.stale or str(error or "")
        offer = ALTERED if session and session.earlier_work and not notice else ""
        self.answer.setText("Take Them Over" if offer else "Reload")
        self.banner.say(notice or offer)
        if blocked != (self._stack.currentWidget() is self.error_page):
            self._stack.setCurrentWidget(self.error_page if blocked else self._viewer)
            if blocked:
                self.blocked.emit()


class ProblemBanner(Banner):
    """Faults met in the background, such as marks that could not be saved. They stay until they are dismissed."""

    def __init__(self) -> None:
        dismiss = button("Dismiss", self._dismiss)
        super().__init__(dismiss)
        self.dismiss = dismiss
        self._messages: list[str] = []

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
        self.say("\n".join(lines[:MAX_LINES] + rest))
        self.dismiss.setText(f"Next of {len(self._messages):,}" if len(self._messages) > 1 else "Dismiss")


class ErrorPage(QFrame):
    """The cause of a failure, or the question for a password."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._emblem, self.message = label(centred=True), label(wrap=True, centred=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.password = named(QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText="Password"), "Password")
        self.password.setFixedWidth(180)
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


class MeaningOffer(Banner):
    """Offers the model for search by meaning, the first time that a question is asked."""

    fetched = Signal()

    def __init__(self, application: Application, do: Commands) -> None:
        buttons = button(f"Download ({MEGABYTES} MB)", self._fetch, "primary"), button("No, Thanks", self._decline)
        super().__init__(*buttons)
        self.accept, self.decline = buttons
        self._application, self._command = application, do.fetch_meaning
        do.fetch_meaning.bind(self._offer)

    def offer_once(self) -> None:
        if self.isHidden() and not has_model() and not self._application.settings.recall("meaning_declined", False):
            self._offer()

    def _offer(self, text: str = OFFER, can_choose: bool = True) -> None:
        self.say(text)
        self.accept.setVisible(can_choose)
        self.decline.setVisible(can_choose)
        self._command.setEnabled(can_choose)
        announce(self, text)

    def _decline(self) -> None:
        self._application.remember(meaning_declined=True)
        self.hide()

    def _fetch(self) -> None:
        def done(_: bool) -> None:
            self.hide()
            self._command.setEnabled(True)
            self.fetched.emit()

        def failed(error: DocsumError) -> None:
            self._offer(f"{error}. Questions are still answered by their words.")

        self._offer(f"Downloading the model for search by meaning ({MEGABYTES} MB)…", can_choose=False)
        self._application.background.run(download, done=done, failed=failed, seconds=DOWNLOAD_SECONDS)


class Signpost(QPushButton):
    """A button over the pages that leads to the first highlight, for as long as that lies below the view."""

    def __init__(self, selection: Selection, viewer: Viewer, do: Commands) -> None:
        super().__init__(viewer)
        self._selection, self._viewer = selection, viewer
        self.setProperty("look", "primary")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setToolTip(f"{do.next_pick.key} goes from highlight to highlight")
        self.hide()
        self.clicked.connect(do.next_pick.trigger)
        for signal in (viewer.rested, viewer.arranged, selection.picks_changed):
            signal.connect(self._follow)

    def _follow(self) -> None:
        summary, view = self._selection.summary, self._viewer.viewport().geometry()
        picks = [summary.document.sentences[index].words for index in summary.chosen] if summary else []
        page = page_of(summary.document, picks[0]) if summary and picks else None
        # In columns, a later sentence of the page may stand higher than the first.
        near = (span for span in picks if summary and page_of(summary.document, span) == page)
        lines = [line for span in near for line in self._viewer.rects_of(span)]
        self.setVisible(bool(lines) and all(line.bottom() > self._viewer.area.bottom() for line in lines))
        if page is not None and not self.isHidden():
            down = max(page - self._viewer.page, 0)  # not its number, which a cover may share
            place = "below" if not down else "on the next page" if down == 1 else f"{down:,} pages down"
            self.setText(f"The first highlight is {place}")
            self.setIcon(icon("down", colours().on_accent))
            self.adjustSize()
            self.move(view.center().x() - self.width() // 2, view.bottom() - self.height() - RISE)
