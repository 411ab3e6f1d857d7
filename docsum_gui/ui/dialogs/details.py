"""The dialogs in which the reader types: a note, a part's name, and a document's details and tags."""

from collections.abc import Callable

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from docsum_gui.app.session import DocumentSession
from docsum_gui.core.annotations import tags_of
from docsum_gui.core.metadata import Metadata
from docsum_gui.ui.controls import label, named
from docsum_gui.ui.dialogs.messages import ask

HINTS = {
    "Title": "",
    "Authors": "Divided by semicolons",
    "Date": "",
    "Source": "The journal, book, court or archive",
    "Tags": "Divided by commas",
}


def ask_note(parent: QWidget, about: str, text: str, then: Callable[[str], object]) -> None:
    field = named(QPlainTextEdit(text), "Note")
    field.setTabChangesFocus(True)
    field.moveCursor(QTextCursor.MoveOperation.End)
    fields = [label(about, wrap=True), field, label("Ctrl+Enter saves the note.", "faint")]
    ask(parent, "Note", fields, "Save", lambda: then(field.toPlainText()))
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
        session.edit.set_details(Metadata(*details), tags.split(","), shown)

    shown, form, fields = session.metadata, QFormLayout(), {}
    for (name, hint), text in zip(HINTS.items(), [*shown, ", ".join(tags_of(session.marks))], strict=True):
        fields[name] = field = named(QLineEdit(text, placeholderText=hint), name)
        field.setCursorPosition(len(text) if name == "Tags" else 0)
        form.addRow(label(name), field)
    ask(
        parent,
        "Details",
        [form, label("Citations, the folder’s list and exports follow these.", "faint")],
        "Save",
        save,
    )
    fields[focus].setFocus()
