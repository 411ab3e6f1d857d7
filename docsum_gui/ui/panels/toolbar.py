"""The one tool bar."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QToolBar, QWidget

from docsum_gui.ui import icons
from docsum_gui.ui.commands.menus import fill
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import action_button, menu_button
from docsum_gui.ui.panels.page_field import PageField
from docsum_gui.ui.panels.search import SearchBar
from docsum_gui.ui.viewer.viewer import Viewer

# Pixels. A narrower bar leaves out the buttons that are least missed, so that Find and Export stay.
ROOMY, TIGHT = 1150, 900


class ToolBar(QToolBar):
    def __init__(self, viewer: Viewer, page: PageField, search: SearchBar, do: Commands) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(icons.SIDE, icons.SIDE))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.page, self.export, self._viewer = page, action_button(do.export, "flat"), viewer
        self._zoom = menu_button("Zoom", fill(QMenu(self), [do.fit_width, do.fit_page, do.actual_size]))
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
        self._needs = {slots[widget]: ROOMY for widget in spare} | {
            slots[each]: TIGHT for each in (skim, previous, back)
        }
        viewer.moved.connect(self._show_zoom)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        for slot, width in self._needs.items():
            slot.setVisible(self.width() >= width)

    def _show_zoom(self) -> None:
        self._zoom.setEnabled(len(self._viewer.arrangement) > 0)
        self._zoom.setText(f"{self._viewer.magnification:.0%}")
