"""A new model beside the current one and the lead baseline, as a table and a curve."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidgetItem, QWidget

from docsum_gui.training.evaluation import Comparison
from docsum_gui.ui.controls import column, counted, label, named, row, table
from docsum_gui.ui.dialogs.curve import CurveChart

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Results(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._about, self.warning = label(wrap=True), label(look="warning", wrap=True)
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
        layout = column(self._about, self.warning, self.table, self.chart, row(caption, self.name), spacing=10)
        layout.setStretchFactor(self.chart, 1)
        self.setLayout(layout)

    def show_comparison(self, comparison: Comparison, name: str) -> None:
        documents = counted(comparison.model.documents, "document")
        self._about.setText(f"Trained on {documents}. Each was scored by a model that had not seen it.")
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
