"""The search field, and the count of what it or a click found."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from docsum_gui.reading.desk import Desk
from docsum_gui.ui.commands import Commands, connect
from docsum_gui.ui.controls import action_button, label, row
from docsum_gui.ui.icons import icon
from docsum_gui.ui.spotlight import Spotlight
from docsum_gui.ui.stepping import Stepping


class Search(QWidget):
    def __init__(self, desk: Desk, spotlight: Spotlight, stepping: Stepping, pages: QWidget, do: Commands) -> None:
        super().__init__()
        self._desk, self._spotlight, self._stepping, self._pages = desk, spotlight, stepping, pages
        self._typed_hits: object = None
        self._typing = False
        self.field = QLineEdit()
        self.field.setAccessibleName("Find")
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("Click a word to find it") + 70)
        self.field.addAction(icon("search", "#858b96"), QLineEdit.ActionPosition.LeadingPosition)
        for decoration in self.field.findChildren(QWidget):
            decoration.setAccessibleName("Find")
        self.count = label(look="faint")
        buttons = action_button(do.previous_hit), action_button(do.next_hit)
        self.setLayout(row(self.count, 6, self.field, *buttons, spacing=2))
        self.field.textEdited.connect(self._find)
        self.field.returnPressed.connect(self._step)
        connect({do.find: self._focus, do.deselect: self._leave})
        spotlight.selected.connect(self._show_count)
        spotlight.analyzed.connect(self._offer)
        desk.changed.connect(self._offer)

    def _focus(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def _leave(self) -> None:
        if self.field.hasFocus():
            self._pages.setFocus()

    def _find(self, query: str) -> None:
        self._typing = True
        self._spotlight.find_text(query)
        self._typed_hits, self._typing = self._spotlight.hits, False
        self._stepping.step_hit(+1)

    def _step(self) -> None:
        self._stepping.step_hit(-1 if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier else +1)

    def _show_count(self) -> None:
        hits, hit = self._spotlight.hits, self._spotlight.hit
        if not self._typing and hits is not self._typed_hits:
            self.field.clear()
        if hits:
            self.count.setText(f"{len(hits):,} found" if hit is None else f"{hit + 1:,} of {len(hits):,}")
        else:
            self.count.setText("Not found" if self.field.text().strip() else "")

    def _offer(self) -> None:
        document = self._spotlight.document
        has_text = document is not None and document.words.text is not None
        typed = has_text or (document is not None and self._desk.settings.read_text)
        self.field.setReadOnly(not typed)
        self.field.setEnabled(document is not None)
        hint = "Find in the summary" if typed else "Click a word to find it"
        self.field.setPlaceholderText("Find" if has_text or not document else hint)
