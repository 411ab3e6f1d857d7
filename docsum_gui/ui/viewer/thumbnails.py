"""Small pictures of the pages, with their highlights."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from docsum_gui.core.layout import Box
from docsum_gui.ui.controls import delayed
from docsum_gui.ui.lists import PaintedList
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import colours
from docsum_gui.ui.viewer import canvas
from docsum_gui.ui.viewer.arrangement import placement, turned
from docsum_gui.ui.viewer.renderer import Need, Renderer
from docsum_gui.ui.viewer.tiles import Tile
from docsum_gui.ui.viewer.viewer import Viewer

ROOM = QSize(132, 160)  # pixels for a picture
MARGIN = 10
LAG_MS = 120  # highlights follow once the slider rests, which leaves each of its steps to the pages and the sheet


class Thumbnails(PaintedList):
    def __init__(self, selection: Selection, view: Viewer, renderer: Renderer) -> None:
        super().__init__("Page thumbnails", "panel")
        self.setUniformItemSizes(True)
        self._selection, self._view, self._renderer = selection, view, renderer
        renderer.measured.connect(self._count)
        selection.document_changed.connect(self._count)
        renderer.drawn.connect(lambda page: self.update(self.texts.index(page)))
        self.picked.connect(view.jump)
        selection.picks_changed.connect(delayed(self, LAG_MS, self.viewport().update).start)
        view.arranged.connect(self.viewport().update)
        view.moved.connect(lambda: self.set_current(view.page))

    def row_height(self, row: int) -> int:
        return ROOM.height() + 2 * MARGIN + self.fontMetrics().height()

    def paint_row(self, painter: QPainter, row: int, rect: QRectF) -> None:
        tile, paper = self._tile(row), self._paper(row)
        paper.moveCenter(rect.adjusted(0, 0, 0, -self.fontMetrics().height()).center())
        transform = placement(self._renderer.sizes[row], tile.turns, paper)
        canvas.paint_paper(painter, paper, tile.dark)
        if self._renderer.image(tile) is not None:
            canvas.paint_tiles(painter, self._renderer, [tile], transform)
        if summary := self._selection.summary:
            canvas.paint_layers(painter, [partial(self._view.highlights.paint_picks, summary=summary)], row, transform)
        painter.setPen(QColor(colours().faint))
        at_foot = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        painter.drawText(rect.adjusted(0, 0, 0, -4), at_foot, self._selection.page_name(row))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self._renderer.want(Need.THUMBNAILS, [self._tile(page) for page in self.visible_rows()])

    def _count(self) -> None:
        self.texts.setStringList(
            [f"Page {self._selection.page_name(page)}" for page in range(len(self._renderer.sizes))]
        )
        self.set_current(self._view.page)

    def _paper(self, page: int) -> QRectF:
        width, height = turned(self._renderer.sizes[page], self._view.turns.get(page, 0))
        scale = min(ROOM.width() / width, ROOM.height() / height)
        return QRectF(0, 0, width * scale, height * scale)

    def _tile(self, page: int) -> Tile:
        size, turns = self._renderer.sizes[page], self._view.turns.get(page, 0)
        scale = self._paper(page).width() / turned(size, turns).width * self.devicePixelRatioF()
        return Tile(page, turns, scale, Box(0, 0, *size), self._view.is_darkened(page))
