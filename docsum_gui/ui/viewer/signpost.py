"""A button over the pages that leads to the first highlight, for as long as that lies below the view."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from docsum_gui.sheet.pages import page_of
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.images import icon
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import colours
from docsum_gui.ui.viewer.viewer import Viewer

RISE = 16  # pixels above the foot of the view


class Signpost(QPushButton):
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
