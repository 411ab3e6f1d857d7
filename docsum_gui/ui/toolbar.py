"""The one tool bar."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QSpinBox, QToolBar, QWidget

from docsum_gui.ui import icons
from docsum_gui.ui.commands import Commands, connect
from docsum_gui.ui.controls import action_button, label, menu_button
from docsum_gui.ui.menus import fill
from docsum_gui.ui.search import SearchBar
from docsum_gui.ui.viewer.viewer import Viewer


class ToolBar(QToolBar):
    def __init__(self, viewer: Viewer, search: SearchBar, do: Commands) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(icons.SIDE, icons.SIDE))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._viewer = viewer
        self.page = QSpinBox()
        self.page.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.page.setKeyboardTracking(False)
        self.page.setAccessibleName("Page number")
        self.page.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.page.setFixedWidth(self.fontMetrics().horizontalAdvance("0000") + 22)
        self._pages = label(look="faint")
        self._pages.setContentsMargins(4, 0, 4, 0)
        self._pages.setMinimumWidth(self.fontMetrics().horizontalAdvance("of 00") + 12)  # steady from file to file
        self._zoom = menu_button("Zoom", fill(QMenu(self), [do.fit_width, do.fit_page, do.actual_size]))
        self._zoom.setFixedWidth(self.fontMetrics().horizontalAdvance("1000%") + 30)
        groups: list[list[QWidget]] = [
            [action_button(do.sidebar), action_button(do.open), action_button(do.open_folder)],
            [action_button(do.back), action_button(do.forward), self.page, self._pages],
            [action_button(do.zoom_out), self._zoom, action_button(do.zoom_in)],
            [action_button(do.previous_pick), action_button(do.next_pick), action_button(do.skim, "flat")],
        ]
        for group in groups:
            for widget in group:
                self.addWidget(widget)
            if group is not groups[-1]:
                self.addSeparator()
        room = QWidget()
        room.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(room)
        self.addWidget(search)
        self.addSeparator()
        self.addWidget(action_button(do.export, "flat"))
        self.page.valueChanged.connect(lambda number: viewer.jump(number - 1))
        self.page.lineEdit().returnPressed.connect(viewer.setFocus)
        viewer.moved.connect(self._follow)
        connect({do.go_to_page: self._ask_page, do.deselect: self._leave})

    def _ask_page(self) -> None:
        self.page.setFocus()
        self.page.selectAll()

    def _leave(self) -> None:
        if self.page.hasFocus():
            self._follow()
            self._viewer.setFocus()

    def _follow(self) -> None:
        count = len(self._viewer.arrangement)
        self.page.blockSignals(True)
        self.page.setRange(min(count, 1), count)
        self.page.setSpecialValueText("" if count else " ")
        self.page.setValue(self._viewer.page + 1)
        self.page.blockSignals(False)
        self.page.setEnabled(count > 0)
        self._pages.setText(f"of {count:,}" if count else "")
        self._zoom.setEnabled(count > 0)
        self._zoom.setText(f"{self._viewer.magnification:.0%}")
