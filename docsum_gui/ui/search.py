"""The search field, and the count of what it or a click found."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from docsum_gui.app.application import Application
from docsum_gui.ui.commands import Commands, connect
from docsum_gui.ui.controls import action_button, label, named, row
from docsum_gui.ui.icons import icon
from docsum_gui.ui.navigation import Navigation
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import MID_GREY

CLICK_A_WORD = "Click a word to find it"


class SearchBar(QWidget):
    """A query stays from one document to the next, so that a folder can be checked for a word.

    The field always takes the keys, even where there is no text to search: else its letters would act as verdicts.
    """

    def __init__(
        self, application: Application, selection: Selection, navigation: Navigation, pages: QWidget, do: Commands
    ) -> None:
        super().__init__()
        self._application, self._selection, self._navigation, self._pages = application, selection, navigation, pages
        self.field = named(QLineEdit(), "Find")
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance(CLICK_A_WORD) + 60)
        self.field.addAction(icon("search", MID_GREY), QLineEdit.ActionPosition.LeadingPosition)
        self.count = label(look="faint")
        buttons = action_button(do.previous_hit), action_button(do.next_hit)
        self.setLayout(row(self.count, 6, self.field, *buttons, spacing=2))
        self.field.textEdited.connect(self._find)
        self.field.returnPressed.connect(self._step)
        connect({do.find: self._focus})
        navigation.escaped.connect(self.field.clear)
        selection.changed.connect(self._show_count)
        selection.document_changed.connect(self._follow_document)
        application.changed.connect(self._hint)

    @property
    def _has_text(self) -> bool:
        document = self._selection.document
        return document is None or document.layout.route == "text"

    def _focus(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def _find(self) -> None:
        self._selection.find_text(self.field.text(), lambda: self._navigation.step_hit(+1))

    def _step(self) -> None:
        if self.field.text() and not self._selection.query:
            self._find()
        else:
            backwards = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
            self._navigation.step_hit(-1 if backwards else +1)

    def _follow_document(self) -> None:
        self._hint()
        if self._selection.document and self.field.text():
            self._selection.find_text(self.field.text())

    def _hint(self) -> None:
        on_a_scan = "Find in the summary" if self._application.settings.read_text else CLICK_A_WORD
        self.field.setPlaceholderText("Find" if self._has_text else on_a_scan)

    def _show_count(self) -> None:
        selection, count = self._selection, len(self._selection.hits)
        if count and not selection.query:  # a click found these
            self.field.clear()
        if count:
            self.count.setText(f"{count:,} found" if selection.hit is None else f"{selection.hit + 1:,} of {count:,}")
        elif selection.query.strip() and selection.document:
            searchable = self._has_text or self._application.settings.read_text
            self.count.setText("Not found" if searchable else "No text: click a word")
        else:
            self.count.clear()
