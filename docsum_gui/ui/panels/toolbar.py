"""The tool bar, with its field for the page's number."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QToolBar, QWidget

from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import action_button, begin_typing, label, menu_button, menu_of, named, row
from docsum_gui.ui.images import ICON_SIDE
from docsum_gui.ui.panels.search import SearchBar
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.viewer import Viewer

# Pixels. A narrower bar leaves out the buttons that are least missed, so that Find and Export stay.
ROOMY, TIGHT = 1150, 900
PLACE_SIGN = "#"  # before a number: the place in the file, whatever is printed
HINT = f"Go to a page by its printed number, or with {PLACE_SIGN} by its place in the file"


class PageField(QWidget):
    """The number of the page on view, and "go to page". The place in the file stands beside a printed number."""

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
        do.go_to_page.bind(lambda: begin_typing(self.field), when=lambda: len(viewer.arrangement))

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
        place = f"of {count:,}" if printed == str(page + 1) else f"({page + 1:,} of {count:,})"
        self.place.setText(place if count else "")


def find_page(typed: str, labels: Sequence[str | None], current: int) -> int | None:
    """The nearest page with that printed number, as a bundle has several. Failing that, the page at that place."""
    printed = [page for page, label in enumerate(labels) if label and label.casefold() == typed.casefold()]
    if printed:
        return min(printed, key=lambda page: abs(page - current))
    place = typed.removeprefix(PLACE_SIGN).strip()
    return int(place) - 1 if place.isdecimal() and len(place) < 10 and 0 < int(place) <= len(labels) else None


class ToolBar(QToolBar):
    def __init__(self, viewer: Viewer, page: PageField, search: SearchBar, do: Commands) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(ICON_SIDE, ICON_SIDE))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.page, self.export, self._viewer = page, action_button(do.export, "flat"), viewer
        self._zoom = menu_button("Zoom", menu_of(self, [do.fit_width, do.fit_page, do.actual_size]))
        self._zoom.setFixedWidth(self.fontMetrics().horizontalAdvance("1000%") + 30)
        spare = [action_button(action) for action in (do.open, do.open_folder, do.forward, do.zoom_out, do.zoom_in)]
        open_file, open_folder, forward, zoom_out, zoom_in = spare
        skim, previous, back = action_button(do.skim, "flat"), action_button(do.previous_pick), action_button(do.back)
        groups: list[list[QWidget]] = [
            [action_button(do.sidebar), open_file, open_folder],
            [back, forward, page],
            [zoom_out, self._zoom, zoom_in],
            [previous, action_button(do.next_pick), skim, search],
            [self.export],
        ]
        slots: dict[QWidget, QAction] = {}
        for group in groups:
            if slots:
                self.addSeparator()
            slots |= {widget: self.addWidget(widget) for widget in group}
        self._needs = {slots[each]: ROOMY for each in spare} | {slots[each]: TIGHT for each in (skim, previous, back)}
        viewer.moved.connect(self._show_zoom)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        for slot, width in self._needs.items():
            slot.setVisible(self.width() >= width)

    def _show_zoom(self) -> None:
        self._zoom.setEnabled(len(self._viewer.arrangement) > 0)
        self._zoom.setText(f"{self._viewer.magnification:.0%}")
