"""Asks what to export, of which documents, and how."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QDialog, QFormLayout, QLayout, QLineEdit, QRadioButton, QWidget

from docsum_gui.app.application import Application
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.session import DocumentSession
from docsum_gui.export.kinds import CSV, HIGHLIGHTED, MARKDOWN, RIS, SEARCHABLE, SHEET, SPLIT, WORD, ExportKind
from docsum_gui.export.request import Scope, page_range
from docsum_gui.sheet.options import STYLES, TEXT_SIZES
from docsum_gui.ui.controls import STRETCH, button, choice, column, label, named, plain_caption, row
from docsum_gui.ui.dialogs.messages import choose_files

Items = Sequence[DocumentSession | Entry]

KINDS = {
    SHEET: ("Summary &sheet", "A PDF. Several documents make one digest, with bookmarks."),
    WORD: ("&Word", "Quotations with their citations, your notes, and a list of references."),
    HIGHLIGHTED: ("&Highlighted copy", "The pages, with highlights and notes that any PDF viewer shows."),
    MARKDOWN: ("&Markdown", "The key sentences with their page numbers, for your notes."),
    CSV: ("&Table", "A CSV file with a row for each document: a finding aid."),
    RIS: ("Re&ferences", "A RIS file, which Zotero and EndNote import."),
    SEARCHABLE: ("Searcha&ble copy", "The scan as it is, with unseen text over its words."),
    SPLIT: ("Separate p&arts", "A PDF for each chapter or document in the file."),
}
PAPERS = {"A4": "a4", "Letter": "letter"}
OTHER_STYLE = "From a CSL file…"
PRINTABLE = (SHEET, HIGHLIGHTED)
SIZE = (600, 350)  # which a screen of 1440 by 900 holds at 200%
NAME_LETTERS = 36  # of a part or a topic, so that a long one does not widen the dialog


class ExportDialog(QDialog):
    """The dialog for all exports. Its choices are kept, so they also hold for printing and for copied citations."""

    def __init__(
        self, parent: QWidget, application: Application, offers: Mapping[str, Items], offer: str, topic: str = ""
    ) -> None:
        """`offers` are the sets of documents to choose from. `topic` is what the reader has asked of the open one."""
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.to_printer = False
        self._application, self._offers, self._topic = application, list(offers.values()), topic
        self._scopes: list[Scope | None] = []  # None for the pages that are typed
        options, kinds = application.settings.options, self._kinds()
        names = [name if _session(items) else f"{name} ({len(items):,})" for name, items in offers.items()]
        self.documents, self.paper = choice("Documents", names), choice("Paper", list(PAPERS))
        self.documents.setCurrentIndex(list(offers).index(offer))
        self.paper.setCurrentIndex(options.paper == "letter")
        self.extent, self.pages = choice("Extent", []), named(QLineEdit(placeholderText="3-7"), "Pages")
        self.pages.setToolTip("By their places in the file")
        self.pages.setFixedWidth(72)
        self.contents = choice("Contents", ["Summaries", "Only my highlights and notes"])
        self.contents.setCurrentIndex(application.settings.recall("export_only_notes", False))
        self.citations = choice("Citations", [])
        self._offer_styles(options.style)
        self.text_size = choice("Text size", [f"{size}%" for size in TEXT_SIZES])
        self.text_size.setCurrentText(f"{options.text_size}%")
        self.figures = _check_box("Include the main fi&gures", options.figures)
        self.notes = _check_box("Include my &notes, highlights and tags", options.notes)
        self.on_topic = _check_box(f"&Only what they say about “{plain_caption(_short(topic))}”", True)
        self.read_text = _check_box("Have Tesseract &read the text of scans", options.read_text)
        self._form = form = QFormLayout(horizontalSpacing=14)
        form.addRow("&Documents", self.documents)
        form.addRow(caption := label("&Extent"), row(self.extent, self.pages))
        caption.setBuddy(self.extent)
        fields = {"&Contents": self.contents, "C&itations": self.citations, "&Paper": self.paper}
        for name, field in (fields | {"Text si&ze": self.text_size}).items():
            form.addRow(name, field)
        self.explanation = label("", "faint")
        self.print = button("Print…", lambda: self._proceed(to_printer=True))
        self.proceed = button("Export…", self._proceed, "primary")
        self.proceed.setDefault(True)
        buttons = row(self.print, STRETCH, button("Cancel", self.reject), self.proceed)
        choices = column(form, self.figures, self.notes, self.on_topic, self.read_text, STRETCH, spacing=6)
        body = row(kinds, 40, choices, grow=choices)
        self.setLayout(column(body, self.explanation, 4, buttons, margins=(22, 18, 22, 14)))
        self.setMinimumSize(*SIZE)  # so that it stands still as its rows come and go
        self.kinds.idToggled.connect(self._follow_kind)
        self.contents.currentIndexChanged.connect(self._follow_kind)
        self.documents.currentIndexChanged.connect(self._offer_scopes)
        self.citations.activated.connect(self._choose_style)
        for signal in (self.extent.currentIndexChanged, self.pages.textChanged):
            signal.connect(self._enable)
        self._offer_scopes()
        self._follow_kind()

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

    @property
    def only_notes(self) -> bool:
        return self.kind is WORD and self.contents.currentIndex() == 1

    def _kinds(self) -> QLayout:
        self.kinds, layout = QButtonGroup(self), column(spacing=9)
        last = self._application.settings.recall("export_kind", "")
        for place, (kind, (name, explanation)) in enumerate(KINDS.items()):
            option = QRadioButton(name)
            option.setAccessibleDescription(explanation)
            self.kinds.addButton(option, place)
            option.setChecked(place == 0 or kind.name == last)
            layout.addWidget(option)
        layout.addStretch()
        return layout

    def _offer_styles(self, chosen: str) -> None:
        self.citations.clear()
        for style, name in ({**STYLES, chosen: STYLES.get(chosen) or _short(Path(chosen).stem)}).items():
            self.citations.addItem(name, style)
        self.citations.addItem(OTHER_STYLE)
        self.citations.setCurrentIndex(self.citations.findData(chosen))

    def _choose_style(self) -> None:
        """It is kept at once, since copied citations follow it too."""

        def keep(style: str) -> None:
            self._application.remember(citation_style=style)
            self._offer_styles(style)

        style = self.citations.currentData()
        keep(style or self._application.settings.options.style)
        if not style:
            choose_files(self, "Citation Style", "", "CSL styles (*.csl)", lambda paths: keep(str(paths[0])))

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
        self._enable()

    def _follow_kind(self) -> None:
        if self.kind is CSV or self.only_notes:  # verdicts and notes are of most use when they are all together
            self.documents.setCurrentIndex(self.documents.count() - 1)
        self._enable()

    def _enable(self) -> None:
        by_pages = self._scopes[self.extent.currentIndex()] is None if self.extent.count() else False
        ready = not by_pages or page_range(self.pages.text()) is not None
        kind, has_topic = self.kind, bool(self._topic) and not _session(self.items)
        self.pages.setVisible(by_pages)
        self.explanation.setText(KINDS[kind][1])
        self.contents.setItemText(0, "The answer" if self._topic else "Summaries")
        rows = {self.contents: [WORD], self.citations: [WORD], self.paper: [SHEET, WORD], self.text_size: [SHEET]}
        for field, kinds in rows.items():
            self._form.setRowVisible(field, kind in kinds)
        self.figures.setVisible(kind in (SHEET, MARKDOWN))
        self.notes.setVisible(kind not in (SEARCHABLE, SPLIT) and not self.only_notes)
        self.on_topic.setVisible(has_topic and not self.only_notes)
        self.read_text.setVisible(kind is not SPLIT and self._application.has_tesseract)
        self.print.setEnabled(ready and kind in PRINTABLE)
        self.proceed.setEnabled(ready)

    def _proceed(self, to_printer: bool = False) -> None:
        self.to_printer = to_printer
        self._application.change_settings(
            paper=PAPERS[self.paper.currentText()],
            figures=self.figures.isChecked(),
            read_text=self.read_text.isChecked(),
        )
        self._application.remember(
            export_kind=self.kind.name,
            export_notes=self.notes.isChecked(),
            export_only_notes=bool(self.contents.currentIndex()),
            export_text_size=TEXT_SIZES[self.text_size.currentIndex()],
        )
        self.accept()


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
