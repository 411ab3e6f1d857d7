"""Asks what to export, of which documents, and how."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QDialog, QFormLayout, QLayout, QLineEdit, QRadioButton, QWidget

from docsum_gui.app.application import Application
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.session import DocumentSession
from docsum_gui.export.kinds import CSV, HIGHLIGHTED, MARKDOWN, RIS, SEARCHABLE, SHEET, SPLIT, ExportKind
from docsum_gui.export.request import Scope, page_range
from docsum_gui.sheet.options import Options
from docsum_gui.ui.controls import STRETCH, button, choice, column, label, named, plain_caption, row, smaller
from docsum_gui.ui.preferences import recall, remember

Items = Sequence[DocumentSession | Entry]

KINDS = {
    SHEET: ("Summary &sheet", "A PDF. Several documents make one digest, with bookmarks."),
    HIGHLIGHTED: ("&Highlighted copy", "The pages, with highlights and notes that any PDF viewer shows."),
    MARKDOWN: ("&Markdown", "The key sentences with their page numbers, for your notes."),
    CSV: ("&Table", "A CSV file with a row for each document: a finding aid."),
    RIS: ("&Citations", "A RIS file, which Zotero and EndNote import."),
    SEARCHABLE: ("Searcha&ble copy", "The scan as it is, with unseen text over its words."),
    SPLIT: ("Separate p&arts", "A PDF for each chapter or document in the file."),
}
PAPERS = {"A4": "a4", "Letter": "letter"}
PRINTABLE = (SHEET, HIGHLIGHTED)
NAME_LETTERS = 36  # of a part or a topic, so that a long one does not widen the dialog


class ExportDialog(QDialog):
    """The choices of paper, figures, notes and Tesseract are kept, so they also hold for printing."""

    def __init__(
        self, parent: QWidget, application: Application, offers: Mapping[str, Items], offer: str, topic: str = ""
    ) -> None:
        """`offers` are the sets of documents to choose from. `topic` is what the reader has asked of the open one."""
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.to_printer = False
        self._application, self._offers, self._topic = application, list(offers.values()), topic
        self._scopes: list[Scope | None] = []  # None for the pages that are typed
        settings, kinds = application.settings, self._kinds()
        names = [name if _session(items) else f"{name} ({len(items):,})" for name, items in offers.items()]
        self.documents, self.paper = choice("Documents", names), choice("Paper", list(PAPERS))
        self.documents.setCurrentIndex(list(offers).index(offer))
        self.paper.setCurrentIndex(settings.paper == "letter")
        self.extent, self.pages = choice("Extent", []), named(QLineEdit(placeholderText="3-7"), "Pages")
        self.pages.setToolTip("By their places in the file")
        self.pages.setFixedWidth(72)
        self.figures = _check_box("Include the main &figures", settings.figures)
        self.notes = _check_box("Include my &notes, highlights and tags", options_of(application).notes)
        self.on_topic = _check_box(f"&Only what they say about “{plain_caption(_short(topic))}”", True)
        self.read_text = _check_box("Have Tesseract &read the text of scans", settings.read_text)
        form = QFormLayout(horizontalSpacing=14)
        form.addRow("&Documents", self.documents)
        form.addRow(caption := label("&Extent"), row(self.extent, self.pages))
        form.addRow("&Paper", self.paper)
        caption.setBuddy(self.extent)
        self.print = button("Print…", lambda: self._proceed(to_printer=True))
        self.proceed = button("Export…", self._proceed, "primary")
        self.proceed.setDefault(True)
        buttons = row(self.print, STRETCH, button("Cancel", self.reject), self.proceed)
        choices = column(form, 2, self.figures, self.notes, self.on_topic, self.read_text, STRETCH)
        layout = column(row(kinds, 18, choices), 10, buttons, margins=(22, 20, 22, 16))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.read_text.setVisible(application.has_tesseract)
        self.kinds.idToggled.connect(self._follow_kind)
        self.documents.currentIndexChanged.connect(self._offer_scopes)
        self.extent.currentIndexChanged.connect(self._enable)
        self.pages.textChanged.connect(self._enable)
        self._offer_scopes()

    @property
    def kind(self) -> ExportKind:
        return list(KINDS)[self.kinds.checkedId()]

    @property
    def items(self) -> Items:
        return self._offers[self.documents.currentIndex()]

    @property
    def scope(self) -> Scope:
        return self._scopes[self.extent.currentIndex()] or Scope(pages=page_range(self.pages.text()))

    @property
    def topic(self) -> str:
        """For documents that are not open. The open one is exported as it is on view."""
        return self._topic if self.on_topic.isChecked() and not self.on_topic.isHidden() else ""

    def _kinds(self) -> QLayout:
        self.kinds, layout = QButtonGroup(self), column(spacing=1)
        for place, (name, explanation) in enumerate(KINDS.values()):
            option, note = QRadioButton(name), label(explanation, "faint")
            option.setChecked(place == 0)
            option.setAccessibleDescription(explanation)
            note.setFont(smaller(self.font()))
            note.setContentsMargins(22, 0, 0, 8)
            self.kinds.addButton(option, place)
            layout.addLayout(column(option, note, spacing=0))
        return layout

    def _offer_scopes(self) -> None:
        """The parts of the open document by name, beginning with the one on view."""
        session = _session(self.items)
        parts = session.part_names if session and len(session.part_names) > 1 else []
        offers: list[tuple[str, Scope | None]] = [("The whole file" if session else "Whole files", Scope())]
        offers += [("Each part", Scope(each_part=True))] if parts or not session else []
        offers += [("Pages", None)] if session else []
        offers += [(f"{index + 1}. {_short(name)}", Scope(index)) for index, name in enumerate(parts)]
        self.extent.clear()
        self._scopes = [scope for _, scope in offers]
        self.extent.addItems([name for name, _ in offers])
        self.extent.setCurrentIndex(self._scopes.index(scope_on_view(session)) if session and parts else 0)
        self.on_topic.setVisible(bool(self._topic) and not session)

    def _follow_kind(self) -> None:
        if self.kind is CSV:  # a table of verdicts is of most use with all of them
            self.documents.setCurrentIndex(self.documents.count() - 1)
        self._enable()

    def _enable(self) -> None:
        by_pages = self._scopes[self.extent.currentIndex()] is None if self.extent.count() else False
        ready = not by_pages or page_range(self.pages.text()) is not None
        self.pages.setVisible(by_pages)
        self.paper.setEnabled(self.kind is SHEET)
        self.figures.setEnabled(self.kind in (SHEET, MARKDOWN))
        self.notes.setEnabled(self.kind not in (SEARCHABLE, SPLIT))
        self.read_text.setEnabled(self.kind is not SPLIT)
        self.print.setEnabled(ready and self.kind in PRINTABLE)
        self.proceed.setEnabled(ready)

    def _proceed(self, to_printer: bool = False) -> None:
        self.to_printer = to_printer
        self._application.change_settings(
            paper=PAPERS[self.paper.currentText()],
            figures=self.figures.isChecked(),
            read_text=self.read_text.isChecked(),
        )
        remember(self._application, export_notes=self.notes.isChecked())
        self.accept()


def options_of(application: Application) -> Options:
    """As the reader last chose them."""
    return replace(application.settings.options, notes=recall(application, "export_notes", True))


def scope_on_view(session: DocumentSession) -> Scope:
    return Scope(session.summary.part if session.summary else None)


def _check_box(text: str, checked: bool) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(checked)
    return box


def _session(items: Items) -> DocumentSession | None:
    return items[0] if isinstance(items[0], DocumentSession) else None


def _short(text: str) -> str:
    return text if len(text) <= NAME_LETTERS else f"{text[: NAME_LETTERS - 1]}…"
