"""A new model beside the current one and the lead baseline, as a table, a curve and each document's picks."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTabWidget, QTreeWidgetItem, QWidget

from docsum_gui.app.background import Background
from docsum_gui.training.evaluation import Comparison
from docsum_gui.ui.controls import column, counted, frame, label, named, row, scrolling, table
from docsum_gui.ui.dialogs.curve import CurveChart
from docsum_gui.ui.dialogs.picks import PicksBeforeAndAfter

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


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
        figures = column(self.table, self.chart, margins=(0, 8, 0, 0), spacing=10)
        figures.setStretchFactor(self.chart, 1)
        self._tabs.addTab(scrolling(frame(figures), "Figures"), "&Figures")
        self._tabs.addTab(self.picks, "&Picks Before and After")
        layout = column(self.about, self.warning, self._tabs, row(caption, self.name), spacing=10)
        layout.setStretchFactor(self._tabs, 1)
        self.setLayout(layout)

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
