"""Messages, questions and file choosers."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from docsum_gui.ui.controls import STRETCH, Child, button, column, row

FORM_WIDTH = 480  # pixels
FRAME = QSize(8, 40)  # pixels left for the desktop's frame round a window
Button = QMessageBox.StandardButton
Mode = QFileDialog.FileMode


def fitted(size: QSize, window: QWidget) -> QSize:
    """That size, or as much of it as the window's screen has."""
    return size.boundedTo(window.screen().availableSize() - FRAME)


def present(dialog: QDialog) -> None:
    """Show a dialog over its parent, no larger than the screen, and let go of it when it closes."""
    if dialog.testAttribute(Qt.WidgetAttribute.WA_Resized):
        dialog.resize(fitted(dialog.size(), dialog))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    QDialog.open(dialog)  # the print dialog hides this method behind one of its own


def complain(parent: QWidget, message: str) -> None:
    present(_box(parent, QMessageBox.Icon.Warning, message, Button.Ok))


def confirm(parent: QWidget, question: str, verb: str, then: Callable[[], object]) -> None:
    box = _box(parent, QMessageBox.Icon.Question, question, Button.Cancel)
    box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: then())
    present(box)


def ask(
    parent: QWidget, title: str, fields: Sequence[Child], verb: str, then: Callable[[], object], hint: Child = None
) -> None:
    """Show some fields over a verb, with Cancel or else a hint. Ctrl+Enter accepts also where Enter is a new line."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(FORM_WIDTH)
    proceed = button(verb, dialog.accept, "primary")
    foot = row(hint, STRETCH, proceed) if hint else row(STRETCH, button("Cancel", dialog.reject), proceed)
    dialog.setLayout(column(*fields, 4, foot, margins=(20, 18, 20, 16), spacing=10))
    proceed.setDefault(True)
    QShortcut(QKeySequence("Ctrl+Return"), dialog).activated.connect(dialog.accept)
    dialog.accepted.connect(then)
    present(dialog)


def choose_files(parent: QWidget, title: str, start: str, kinds: str, then: Callable[[list[Path]], object]) -> None:
    _choose(QFileDialog(parent, title, start, f"{kinds};;All files (*)", fileMode=Mode.ExistingFiles), then)


def choose_folder(parent: QWidget, title: str, start: str, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title, start, fileMode=Mode.Directory)
    _choose(dialog, lambda paths: then(paths[0]))


def choose_output(parent: QWidget, title: str, suggestion: Path, then: Callable[[Path], object]) -> None:
    suffix = suggestion.suffix
    dialog = QFileDialog(parent, title, str(suggestion.parent), f"{suffix[1:].upper()} files (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(suggestion.name)
    _choose(dialog, lambda paths: then(paths[0]))


def _choose(dialog: QFileDialog, then: Callable[[list[Path]], object]) -> None:
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    present(dialog)


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str, buttons: Button) -> QMessageBox:
    box = QMessageBox(icon, "docsum", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box
