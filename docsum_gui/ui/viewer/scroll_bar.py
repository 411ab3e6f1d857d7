"""A scroll bar that shows where the highlights are."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar

Tick = tuple[float, QColor]  # the share of the way down
THICKNESS = 3  # pixels


class TickBar(QScrollBar):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Position in the document")
        self.ticks: Sequence[Tick] = ()

    def set_ticks(self, ticks: Sequence[Tick]) -> None:
        self.ticks = ticks
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        room = self.height() - THICKNESS
        with QPainter(self) as painter:
            for y, colour in {round(share * room): colour for share, colour in self.ticks}.items():
                painter.fillRect(QRectF(1, y, self.width() - 2, THICKNESS), colour)
