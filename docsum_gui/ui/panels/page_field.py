"""The number of the page on view, and "go to page". The place in the file stands beside a printed number."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from docsum_gui.ui.commands.registry import Commands, connect
from docsum_gui.ui.controls import label, named, row
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.viewer import Viewer

PLACE_SIGN = "#"  # before a number: the place in the file, whatever is printed
HINT = f"Go to a page by its printed number, or with {PLACE_SIGN} by its place in the file"


class PageField(QWidget):
    def __init__(self, selection: Selection, viewer: Viewer, status: Status, do: Commands) -> None:
        super().__init__()
        self._selection, self._viewer, self._status = selection, viewer, status
        self.field = named(QLineEdit(), "Page number")
        self.field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("0000") + 22)
        self.field.setToolTip(HINT)
        self.place = label(look="faint")
        self.place.setMinimumWidth(self.fontMetrics().horizontalAdvance("of 00") + 4)  # steady from file to file
        self.setLayout(row(self.field, self.place, margins=(0, 0, 4, 0), spacing=6))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.field.returnPressed.connect(self._go)
        self.field.editingFinished.connect(self._show_page)
        for signal in (viewer.moved, selection.document_changed):
            signal.connect(lambda: None if self.field.isModified() else self._show_page())
        connect({do.go_to_page: self._ask})

    def _ask(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def _go(self) -> None:
        document, typed = self._selection.document, self.field.text().strip()
        labels = document.labels if document else (None,) * len(self._viewer.arrangement)
        if (page := find_page(typed, labels, self._viewer.page)) is not None:
            self._viewer.jump(page)
        elif typed:
            self._status.tell(f"There is no page “{typed}”. {HINT}.")
        self._viewer.setFocus()

    def _show_page(self) -> None:
        count, page = len(self._viewer.arrangement), self._viewer.page
        printed = self._selection.page_label(page)
        self.field.setEnabled(count > 0)
        self.field.setText(printed if count else "")
        self.place.setText(
            "" if not count else f"of {count:,}" if printed == str(page + 1) else f"({page + 1:,} of {count:,})"
        )


def find_page(typed: str, labels: Sequence[str | None], current: int) -> int | None:
    """The nearest page with that printed number, as a bundle has several. Failing that, the page at that place."""
    printed = [page for page, label in enumerate(labels) if label and label.casefold() == typed.casefold()]
    if printed:
        return min(printed, key=lambda page: abs(page - current))
    place = typed.removeprefix(PLACE_SIGN).strip()
    return int(place) - 1 if place.isdecimal() and len(place) < 10 and 0 < int(place) <= len(labels) else None
