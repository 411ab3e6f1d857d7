"""Asks what to export, of which documents, and how."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QDialog, QFormLayout, QLayout, QRadioButton, QWidget

from docsum_gui.app.application import Application
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.session import DocumentSession
from docsum_gui.export.kinds import CSV, HIGHLIGHTED, MARKDOWN, SHEET, ExportKind
from docsum_gui.ui.controls import STRETCH, button, choice, column, label, row, smaller

Items = Sequence[DocumentSession | Entry]

KINDS = {
    SHEET: ("Summary &sheet", "A PDF. Several documents make one digest, with bookmarks."),
    HIGHLIGHTED: ("&Highlighted copy", "The whole document, with highlights that any PDF viewer shows."),
    MARKDOWN: ("&Markdown", "The key sentences with their page numbers, for your notes."),
    CSV: ("&Table", "A CSV file with a row for each document and its verdict."),
}
PAPERS = {"A4": "a4", "Letter": "letter"}


class ExportDialog(QDialog):
    """The choices of paper, figures and Tesseract go into the settings, so they also hold for printing."""

    def __init__(self, parent: QWidget, application: Application, scopes: Mapping[str, Items], scope: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._application, self._scopes = application, list(scopes.values())
        self.kinds = QButtonGroup(self)
        choices = column(spacing=1)
        for place, (name, explanation) in enumerate(KINDS.values()):
            option, note = QRadioButton(name), label(explanation, "faint")
            option.setChecked(place == 0)
            option.setAccessibleDescription(explanation)
            note.setFont(smaller(self.font()))
            note.setContentsMargins(22, 0, 0, 8)
            self.kinds.addButton(option, place)
            choices.addLayout(column(option, note, spacing=0))
        names = [
            name if isinstance(items[0], DocumentSession) else f"{name} ({len(items):,})"
            for name, items in scopes.items()
        ]
        self.scope, self.paper = choice("Documents", names), choice("Paper", list(PAPERS))
        self.scope.setCurrentIndex(list(scopes).index(scope))
        self.paper.setCurrentIndex(application.settings.paper == "letter")
        self.figures = QCheckBox("Include the main &figures")
        self.figures.setChecked(application.settings.figures)
        self.read_text = QCheckBox("&Read the chosen sentences with Tesseract")
        self.read_text.setChecked(application.settings.read_text)
        self.read_text.setEnabled(application.has_tesseract)
        if not application.has_tesseract:
            self.read_text.setText(f"{self.read_text.text()} (not installed)")
        form = QFormLayout(horizontalSpacing=14)
        form.addRow("&Documents", self.scope)
        form.addRow("&Paper", self.paper)
        self.proceed = button("Export…", self._proceed, "primary")
        self.proceed.setDefault(True)
        buttons = row(STRETCH, button("Cancel", self.reject), self.proceed)
        layout = column(choices, form, 2, self.figures, self.read_text, 10, buttons, margins=(22, 20, 22, 16))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.kinds.idToggled.connect(self._follow_kind)
        self._follow_kind()

    @property
    def kind(self) -> ExportKind:
        return list(KINDS)[self.kinds.checkedId()]

    @property
    def items(self) -> Items:
        return self._scopes[self.scope.currentIndex()]

    def _follow_kind(self) -> None:
        self.paper.setEnabled(self.kind is SHEET)
        self.figures.setEnabled(self.kind in (SHEET, MARKDOWN))
        if self.kind is CSV:  # a table of verdicts is of most use with all of them
            self.scope.setCurrentIndex(self.scope.count() - 1)

    def _proceed(self) -> None:
        paper = PAPERS[self.paper.currentText()]
        self._application.change_settings(
            paper=paper, figures=self.figures.isChecked(), read_text=self.read_text.isChecked()
        )
        self.accept()
