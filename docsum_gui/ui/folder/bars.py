"""What comes and goes in the folder's panel: the search field, a question with its answer, an offer to join pages."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from docsum_gui.app.folder.answers import FolderAnswers
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.indexer import Coverage
from docsum_gui.app.folder.queue import FolderQueue
from docsum_gui.store.passages import IndexedSentence
from docsum_gui.ui.commands.registry import Command
from docsum_gui.ui.controls import (
    STRETCH,
    announce,
    begin_typing,
    button,
    close_button,
    column,
    counted,
    label,
    named,
    row,
)
from docsum_gui.ui.images import icon
from docsum_gui.ui.lists import CaptionedList
from docsum_gui.ui.theme import MID_GREY

NAME_WIDTH = 200  # pixels for the name of a passage's document, which the narrowest list holds


class FolderSearchField(QWidget):
    entered = Signal()  # Enter or Down: go to the results
    dismissed = Signal()

    def __init__(self, prompt: str, name: str) -> None:
        super().__init__()
        self.field = named(QLineEdit(placeholderText=prompt), name)
        self.field.addAction(icon("search", MID_GREY), QLineEdit.ActionPosition.LeadingPosition)
        self.field.installEventFilter(self)
        self.field.returnPressed.connect(self.entered)
        self.progress = label(look="faint", wrap=True)
        top = row(self.field, close_button("End the search", self.dismiss), spacing=2)
        self.setLayout(column(top, self.progress, margins=(10, 0, 10, 6), spacing=4))
        self.hide()

    def begin(self, query: str) -> None:
        self.show()
        self.field.setText(query or self.field.text())
        begin_typing(self.field)

    def dismiss(self) -> None:
        self.field.clear()
        self.hide()
        self.dismissed.emit()

    def show_progress(self, text: str, is_final: bool) -> None:
        if is_final and text != self.progress.text():
            announce(self, text)
        self.progress.setText(text)
        self.progress.setVisible(bool(text))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes Esc from the window's own command, and lets Down leave the field."""
        if not isinstance(event, QKeyEvent) or event.key() not in (Qt.Key.Key_Escape, Qt.Key.Key_Down):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self.dismiss() if event.key() == Qt.Key.Key_Escape else self.entered.emit()
        return True


class PassageList(CaptionedList):
    """Each row is a sentence under its document and page."""

    def __init__(self) -> None:
        super().__init__("Passages that answer the question")
        self.passages: list[tuple[Entry, IndexedSentence]] = []

    def set_passages(self, passages: list[tuple[Entry, IndexedSentence]]) -> None:
        """The current one stays current, wherever it now stands."""
        if passages != self.passages:
            place = self.currentIndex().row()
            current, self.passages = self.passages[place] if place >= 0 else None, passages
            elided, middle = self.fontMetrics().elidedText, Qt.TextElideMode.ElideMiddle
            rows = [(f"{elided(entry.name, middle, NAME_WIDTH)}, {one.pages}", one.text) for entry, one in passages]
            self.set_rows(rows, passages.index(current) if current in passages else -1)

    def tip(self, row: int) -> str:
        entry, sentence = self.passages[row]
        return f"{sentence.text}\n{entry.name}, {sentence.pages}"


class AnswersPanel(QWidget):
    asked = Signal(str)  # empty when the question is ended

    def __init__(self) -> None:
        super().__init__()
        self.finder = FolderSearchField("Ask a question and press Enter", "Question to the folder")
        self.list, self._question = PassageList(), ""
        self.setLayout(column(self.finder, self.list, margins=(0, 8, 0, 0), spacing=0))
        self.finder.entered.connect(self._enter)
        self.finder.dismissed.connect(self._end)
        self.hide()

    def begin(self, question: str) -> None:
        self.show()
        self.finder.begin(question)
        self.asked.emit(self.finder.field.text())

    def follow(self, answers: FolderAnswers) -> None:
        self._question, left_out = answers.question, answers.coverage.left_out
        self.list.set_passages(answers.passages or [])
        state = _state(answers) + f" · {left_out:,} locked or unreadable" * bool(left_out)
        is_final = answers.is_settled and not answers.coverage.waiting
        self.finder.show_progress(state if answers.question else "", is_final and bool(answers.question))

    def _enter(self) -> None:
        """Ask, or go to the first passage if that has been done."""
        if (text := self.finder.field.text()).split() != self._question.split():
            self.asked.emit(text)
        elif self.list.passages:
            self.list.setFocus()
            self.list.set_current(0)
            self.list.picked.emit(0)

    def _end(self) -> None:
        self.hide()
        self.asked.emit("")


def _state(answers: FolderAnswers) -> str:
    """How the search stands. "Nothing was found" comes only once all is searched, and names meaning only if used."""
    searched, waiting, _ = answers.coverage
    if answers.passages is None:
        return "Searching…"
    if waiting:
        return f"{searched:,} of {searched + waiting:,} searched…"
    if answers.by_words_alone and not answers.is_settled:
        return f"{counted(answers.by_words_alone, 'document')} still to be searched by meaning…"
    if answers.passages:
        documents = counted(len({entry for entry, _ in answers.passages}), "document")
        return f"{counted(len(answers.passages), 'passage')} from {documents}, the best first"
    is_by_meaning = answers.by_meaning and not answers.by_words_alone
    return "Nothing was found, by words or by meaning" if is_by_meaning else "The words were not found"


def search_progress(found: int, coverage: Coverage) -> str:
    """What a search has found. It says "Not found" only once all that can be searched has been."""
    if coverage.waiting:
        return f"{found:,} so far · {coverage.searched:,} of {coverage.searched + coverage.waiting:,} searched…"
    outcome = f"Found in {counted(found, 'document')}" if found else "Not found"
    return f"{outcome} · {coverage.left_out:,} locked or unreadable" if coverage.left_out else outcome


class PageFolderOffer(QWidget):
    """Offers to list each subfolder of numbered page images as one document, until the reader has answered.

    The command then joins or parts the current document's subfolder.
    """

    def __init__(self, command: Command) -> None:
        super().__init__()
        self._command = command
        self._queue: FolderQueue | None = None
        self._undecided: list[Path] = []
        self._current: Path | None = None
        self.text = label(wrap=True)
        self.join = button("", lambda: self._answer(self._undecided, True))
        decline = close_button("Keep the pages apart", lambda: self._answer(self._undecided, False))
        self.setLayout(column(self.text, row(self.join, STRETCH, decline), margins=(12, 2, 10, 8), spacing=4))
        command.bind(lambda: self._answer([self._current] if self._current else [], command.isChecked()))

    def follow(self, queue: FolderQueue | None, current: Entry | None) -> None:
        folders = queue.page_folders if queue else {}
        self._queue, self._undecided = queue, [folder for folder, joined in folders.items() if joined is None]
        self._current = current.source.paths[0].parent if current else None
        self._command.setEnabled(self._current in folders)
        self._command.setChecked(bool(self._current and folders.get(self._current)))
        self.setVisible(bool(self._undecided))
        if len(self._undecided) == 1:
            self.text.setText(f"“{self._undecided[0].name}” holds numbered pages.")
            self.join.setText("List as One Document")
        else:
            self.text.setText(f"{len(self._undecided):,} subfolders hold numbered pages.")
            self.join.setText("List Each as One Document")

    def _answer(self, folders: list[Path], joined: bool) -> None:
        if self._queue:
            self._queue.join_pages(folders, joined)
