"""The field that searches a whole folder. It is hidden until it is asked for."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from docsum_gui.ui.controls import announce, close_button, column, label, named, row
from docsum_gui.ui.icons import icon
from docsum_gui.ui.theme import MID_GREY


class FolderSearchField(QWidget):
    entered = Signal()  # Enter or Down: go to the results
    dismissed = Signal()

    def __init__(self, prompt: str, name: str) -> None:
        super().__init__()
        self.field = named(QLineEdit(placeholderText=prompt), name)
        self.field.addAction(icon("search", MID_GREY), QLineEdit.ActionPosition.LeadingPosition)
        self.field.installEventFilter(self)
        self.field.returnPressed.connect(self.entered)
        self.progress = label(look="faint", wrap=True)
        top = row(self.field, close_button("End the search", self.dismiss), spacing=2)
        self.setLayout(column(top, self.progress, margins=(10, 0, 10, 6), spacing=4))
        self.hide()

    def begin(self, query: str) -> None:
        self.show()
        self.field.setText(query or self.field.text())
        self.field.setFocus()
        self.field.selectAll()

    def dismiss(self) -> None:
        self.field.clear()
        self.hide()
        self.dismissed.emit()

    def show_progress(self, text: str, is_final: bool) -> None:
        if is_final and text != self.progress.text():
            announce(self, text)
        self.progress.setText(text)
        self.progress.setVisible(bool(text))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes Esc from the window's own command, and lets Down leave the field."""
        if not isinstance(event, QKeyEvent) or event.key() not in (Qt.Key.Key_Escape, Qt.Key.Key_Down):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self.dismiss() if event.key() == Qt.Key.Key_Escape else self.entered.emit()
        return True
