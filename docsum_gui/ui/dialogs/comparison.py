"""A new model beside the current one and the lead baseline, as a table, a curve and each document's picks."""

from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTabWidget, QTextBrowser, QTreeWidgetItem, QWidget

from docsum_gui.app.background import Background, Priority, Tasks
from docsum_gui.jobs.analysis import Request
from docsum_gui.pages.source import Source
from docsum_gui.training.evaluation import Comparison, picks_of
from docsum_gui.ui.controls import choice, column, counted, frame, label, named, row, scrolling, smaller, table
from docsum_gui.ui.theme import PICK_EDGE, colours

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
Series = tuple[str, Sequence[tuple[float, float]]]  # its name, and (share of the document, share right)
DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)  # so that colour is not the only sign
GRID = 5  # intervals on each axis
Align = Qt.AlignmentFlag


class Results(QWidget):
    def __init__(self, background: Background) -> None:
        super().__init__()
        self.about, self.warning = label(wrap=True), label(look="warning", wrap=True)
        self.table = table(
            "Cross-validated results", "Summary sentences found", "At the summary’s length", "At a quarter"
        )
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.chart = CurveChart()
        self.name = named(QLineEdit(), "Name of the new model")
        caption = label("&Name")
        caption.setBuddy(self.name)
        self.picks, self._tabs = PicksBeforeAndAfter(background), QTabWidget()
        self._tabs.tabBar().setAccessibleName("Views of the comparison")
        figures = column(self.table, self.chart, margins=(0, 8, 0, 0), spacing=10, grow=self.chart)
        self._tabs.addTab(scrolling(frame(figures), "Figures"), "&Figures")
        self._tabs.addTab(self.picks, "&Picks Before and After")
        self.setLayout(
            column(self.about, self.warning, self._tabs, row(caption, self.name), spacing=10, grow=self._tabs)
        )

    def show_comparison(self, comparison: Comparison, documents: Sequence[Path], name: str) -> None:
        self.about.setText(_account(comparison))
        self._tabs.setTabEnabled(0, bool(comparison.rows))
        self.picks.show_documents(comparison, documents)
        self.warning.setText(comparison.warning or "")
        self.warning.setVisible(bool(comparison.warning))
        self.table.clear()
        for score in comparison.rows:
            item = QTreeWidgetItem(self.table, [score.name, f"{score.summary:.1%}", f"{score.summary_at_quarter:.1%}"])
            for place in (1, 2):
                item.setTextAlignment(place, RIGHT)
                self.table.headerItem().setTextAlignment(place, RIGHT)
        rows = len(comparison.rows) * self.table.sizeHintForRow(0)
        self.table.setFixedHeight(rows + self.table.header().sizeHint().height() + 12)
        self.chart.set_curves([(score.name, score.curve) for score in comparison.rows])
        self.name.setText(name)


def _account(comparison: Comparison) -> str:
    """Which model did better, and how far the figures can be trusted."""
    scored, current = comparison.scored, comparison.current
    if not scored:
        return "The current model has learned from all these documents, so they cannot show which model is better."
    verdict = "The new model did better" if comparison.is_better else "The new model did no better"
    if not current.seen:
        fairness = "The current model does not record what it learned from: if it saw any of them, they flatter it."
    else:
        fairness = "Each was scored by models that had not learned from it."
    seen = comparison.documents - scored
    others = f" The current model had learned from {seen:,} more, which were not scored." if seen else ""
    return f"{verdict} than the current one on {counted(scored, 'document')}. {fairness}{others}"


class CurveChart(QWidget):
    """The share of right picks against the summary's length."""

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


class PicksBeforeAndAfter(QWidget):
    """One document's picks by the current model and by the new one, side by side."""

    def __init__(self, background: Background) -> None:
        super().__init__()
        self.tasks = Tasks(background)
        self._comparison: Comparison | None = None
        self._documents: Sequence[Path] = ()
        self.document, self.picks = choice("Document", ()), named(QTextBrowser(), "Picks before and after")
        self.setLayout(column(self.document, self.picks, margins=(0, 8, 0, 0)))
        self.document.currentIndexChanged.connect(self._read)

    def show_documents(self, comparison: Comparison, documents: Sequence[Path]) -> None:
        self._comparison, self._documents = comparison, documents
        self.document.clear()
        self.document.addItems([path.name for path in documents])

    def _read(self, index: int) -> None:
        self.tasks.cancel()
        if self._comparison and index >= 0:
            self.picks.setPlainText("Reading…")
            request = Request(Source((self._documents[index],)), text=True)
            then = partial(picks_of, (self._comparison.current, self._comparison.model))
            self.tasks.analyze(
                request, then, Priority.WATCHED, self._show, lambda error: self.picks.setPlainText(str(error))
            )

    def _show(self, picks: list[list[str]]) -> None:
        self.picks.setHtml(_table(*picks))


def _table(before: list[str], after: list[str]) -> str:
    """The picks that both models make are faint, so that the changes stand out."""

    def cell(picks: list[str], others: list[str], change: str) -> str:
        kept = f"<p style='color: {colours().faint}'>"
        lines = ((kept if pick in others else f"<p><b>{change}:</b> ") + escape(pick) + "</p>" for pick in picks)
        return f"<td width='50%'>{''.join(lines)}</td>"

    head = "<tr><th align='left'>Before</th><th align='left'>After</th></tr>"
    cells = cell(before, after, "Dropped") + cell(after, before, "New")
    return f"<table width='100%' cellpadding='6'>{head}<tr>{cells}</tr></table>"
