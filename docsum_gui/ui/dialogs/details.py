"""The dialogs about the open document: a note, a part's name, its details and tags, and its language."""

from collections.abc import Callable

from PySide6.QtCore import QLocale
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from docsum_gui.app.application import Application
from docsum_gui.app.background import Priority
from docsum_gui.app.document_text import installed_languages
from docsum_gui.app.mark_editor import MarkEditor
from docsum_gui.app.session import DocumentSession
from docsum_gui.core.imprint import ReferenceType
from docsum_gui.core.marking.annotations import tags_of
from docsum_gui.core.marking.marks import Mark, language_of
from docsum_gui.core.metadata import Metadata
from docsum_gui.ui.controls import choice, label, named
from docsum_gui.ui.dialogs.messages import ask, complain

HINTS = {
    "Title": "",
    "Authors": "Divided by semicolons",
    "Date": "",
    "Source": "Journal, 24(2); or publisher; or Court, No. 12-3",
    "Tags": "Divided by commas",
}
NOT_INSTALLED = "Tesseract is not installed. Install it, with its data for the document’s language."
OWN = "None: docsum’s own recognizer (Latin, Cyrillic, Greek)"
EXPLANATION = (
    "Tesseract reads the whole document, for search and copying. It is much slower than docsum, and plays no part in "
    "the summary. If a language is missing here, install Tesseract’s data for it."
)


def edit_note(parent: QWidget, about: str, note: Mark, editor: MarkEditor) -> None:
    """Every keystroke is saved, so there is nothing to cancel. Undo takes back all that was typed."""
    begun = False

    def save() -> None:
        nonlocal note, begun
        written = editor.write_note(note, field.toPlainText(), goes_on=begun)
        note, begun = written, begun or written != note

    field = named(QPlainTextEdit(note.text, tabChangesFocus=True), "Note")
    field.moveCursor(QTextCursor.MoveOperation.End)
    field.textChanged.connect(save)
    hint = label("The note is saved as you type.", "faint")
    ask(parent, "Note", [label(about, wrap=True), field], "Done", save, hint)  # words without a text are highlighted
    field.setFocus()


def ask_part_name(parent: QWidget, name: str, then: Callable[[str], object]) -> None:
    field = named(QLineEdit(name, placeholderText="As it is printed"), "Name of the part")
    field.selectAll()
    ask(parent, "Rename Part", [field], "Rename", lambda: then(field.text()) if field.text() != name else None)
    field.setFocus()


def ask_details(parent: QWidget, session: DocumentSession, focus: str) -> None:
    """Edit what the document is cited by, and its tags. The keyboard starts in the field called `focus`."""

    def save() -> None:
        *details, tags = (field.text() for field in fields.values())
        chosen = list(ReferenceType)[kind.currentIndex()]
        session.edit.set_details(Metadata(*details), tags.split(","), shown, chosen * (chosen != reference.type))

    reference, form, fields = session.reference(), QFormLayout(), {}
    shown, kind = reference.details, choice("Type", [one.label for one in ReferenceType])
    kind.setCurrentText(reference.type.label)
    form.addRow(label("Type"), kind)
    for (name, hint), text in zip(HINTS.items(), [*shown, ", ".join(tags_of(session.marks))], strict=True):
        fields[name] = field = named(QLineEdit(text, placeholderText=hint), name)
        field.setCursorPosition(len(text) if name == "Tags" else 0)
        form.addRow(label(name), field)
    hint_label = label("Citations, the folder’s list and exports follow these.", "faint")
    ask(parent, "Details", [form, hint_label], "Save", save)
    fields[focus].setFocus()


def ask_language(parent: QWidget, application: Application, session: DocumentSession) -> None:
    """Ask in which language Tesseract is to read the document."""

    def offer(languages: list[str]) -> None:
        if not languages:
            complain(parent, NOT_INSTALLED)
        if session.closed or not languages:
            return
        box = choice("Language", [OWN])
        for code in sorted(languages, key=_language_name):
            box.addItem(_language_name(code), code)
        box.setCurrentIndex(max(box.findData(language_of(session.marks) or application.settings.tesseract_language), 0))
        fields = [label(EXPLANATION, wrap=True), box]
        ask(parent, "Read with Tesseract", fields, "Read", lambda: read(box.currentData()))

    def read(language: str | None) -> None:
        session.edit.set_language(language)
        session.text.hurry()
        if language:
            application.change_settings(tesseract_language=language)

    application.background.run(installed_languages, done=offer, priority=Priority.WATCHED)


def _language_name(code: str) -> str:
    """Such as "German (deu)"."""
    language = QLocale.codeToLanguage(code.partition("_")[0])
    return code if language == QLocale.Language.AnyLanguage else f"{QLocale.languageToString(language)} ({code})"
