"""A small chart of the share of right picks against the summary's length."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from docsum_gui.ui.controls import smaller
from docsum_gui.ui.theme import PICK_EDGE, colours

Series = tuple[str, Sequence[tuple[float, float]]]  # its name, and (share of the document, share right)
DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)  # so that colour is not the only sign
GRID = 5  # intervals on each axis
Align = Qt.AlignmentFlag


class CurveChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Right picks against the summary’s length")
        self.setMinimumSize(380, 130)
        self.setFont(smaller(self.font()))
        self.curves: Sequence[Series] = ()

    def set_curves(self, curves: Sequence[Series]) -> None:
        self.curves = curves
        lines = (f"{name}: " + ", ".join(f"{y:.0%} at {x:.0%}" for x, y in points) for name, points in curves)
        self.setAccessibleDescription(". ".join(lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self.fontMetrics().height()
        legend = 5 * line + max((self.fontMetrics().horizontalAdvance(name) for name, _ in self.curves), default=0)
        plot = QRectF(self.rect()).adjusted(3 * line, 2 * line, -legend, -2.6 * line)
        longest = max((x for _, points in self.curves for x, _ in points), default=1)
        inks = (QColor(colours().accent), PICK_EDGE, QColor(colours().faint))
        with QPainter(self) as painter:
            self._paint_axes(painter, plot, longest)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, ((name, points), ink, dash) in enumerate(zip(self.curves, inks, DASHES, strict=False)):
                painter.setPen(QPen(ink, 2.2, dash, Qt.PenCapStyle.RoundCap))
                shape = [plot.bottomLeft() + QPointF(x / longest * plot.width(), -y * plot.height()) for x, y in points]
                painter.drawPolyline(QPolygonF(shape))
                key = plot.topRight() + QPointF(1.5 * line, (1.3 * place + 0.5) * line)  # beside the curves
                painter.drawLine(key, key + QPointF(1.6 * line, 0))
                painter.setPen(QColor(colours().ink))
                painter.drawText(key + QPointF(2 * line, 0.3 * line), name)

    def _paint_axes(self, painter: QPainter, plot: QRectF, longest: float) -> None:
        line = self.fontMetrics().height()
        for share in (step / GRID for step in range(GRID + 1)):
            x, y = plot.left() + share * plot.width(), plot.bottom() - share * plot.height()
            painter.setPen(QColor(colours().line))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            painter.setPen(QColor(colours().faint))
            painter.drawText(QRectF(0, y - line / 2, plot.left() - 5, line), Align.AlignRight, f"{share:.0%}")
            below = QRectF(x - 2 * line, plot.bottom() + 3, 4 * line, line)
            painter.drawText(below, Align.AlignHCenter, f"{share * longest:.0%}")
        painter.drawText(self.rect(), Align.AlignTop | Align.AlignLeft, "Summary sentences found")
        foot = QRectF(plot.left(), 0, plot.width(), self.height())
        painter.drawText(foot, Align.AlignBottom | Align.AlignHCenter, "Share of the document picked")
