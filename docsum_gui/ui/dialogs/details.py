"""The dialogs in which the reader types: a note, a part's name, and a document's details and tags."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from docsum_gui.app.mark_editor import MarkEditor
from docsum_gui.app.session import DocumentSession
from docsum_gui.core.imprint import ReferenceType
from docsum_gui.core.marking.annotations import tags_of
from docsum_gui.core.marking.marks import Mark
from docsum_gui.core.metadata import Metadata
from docsum_gui.ui.controls import STRETCH, button, choice, column, label, named, row
from docsum_gui.ui.dialogs.messages import FORM_WIDTH, ask, present

HINTS = {
    "Title": "",
    "Authors": "Divided by semicolons",
    "Date": "",
    "Source": "Journal, 24(2); or publisher; or Court, No. 12-3",
    "Tags": "Divided by commas",
}


def edit_note(parent: QWidget, about: str, note: Mark, editor: MarkEditor) -> None:
    """Every keystroke is saved, so there is nothing to cancel. Undo takes back all that was typed."""
    begun = False

    def save() -> None:
        nonlocal note, begun
        written = editor.write_note(note, field.toPlainText(), goes_on=begun)
        note, begun = written, begun or written != note

    dialog = QDialog(parent)
    dialog.setWindowTitle("Note")
    dialog.setMinimumWidth(FORM_WIDTH)
    field = named(QPlainTextEdit(note.text, tabChangesFocus=True), "Note")
    field.moveCursor(QTextCursor.MoveOperation.End)
    foot = row(label("The note is saved as you type.", "faint"), STRETCH, button("Done", dialog.accept, "primary"))
    dialog.setLayout(column(label(about, wrap=True), field, 4, foot, margins=(20, 18, 20, 16), spacing=10))
    QShortcut(QKeySequence("Ctrl+Return"), dialog).activated.connect(dialog.accept)
    field.textChanged.connect(save)
    dialog.accepted.connect(save)  # words without a text are highlighted
    present(dialog)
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
    ask(
        parent,
        "Details",
        [form, label("Citations, the folder’s list and exports follow these.", "faint")],
        "Save",
        save,
    )
    fields[focus].setFocus()
