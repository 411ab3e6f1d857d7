"""The field for a question to the whole folder, and the list of the passages that answer it."""

from PySide6.QtCore import QRect, QRectF, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QWidget

from docsum_gui.app.folder.answers import FolderAnswers
from docsum_gui.app.folder.entry import Entry
from docsum_gui.store.passages import IndexedSentence
from docsum_gui.ui.controls import column, counted, smaller
from docsum_gui.ui.folder.search_field import FolderSearchField
from docsum_gui.ui.panels.painted_list import PaintedList
from docsum_gui.ui.theme import colours

MARGIN, PADDING = 14, 7  # pixels, beside and above a row's text
MAX_LINES = 7  # of a passage; the tool tip and the page have the rest
WRAPPED = Qt.TextFlag.TextWordWrap


class PassageList(PaintedList):
    """Each row is a sentence over its document and page."""

    def __init__(self) -> None:
        super().__init__("Passages that answer the question", "panel")
        self.passages: list[tuple[Entry, IndexedSentence]] = []
        self._texts = QStringListModel(self)
        self.setModel(self._texts)

    def set_passages(self, passages: list[tuple[Entry, IndexedSentence]]) -> None:
        """The current one stays current, wherever it now stands."""
        if passages != self.passages:
            place = self.currentIndex().row()
            current, self.passages = self.passages[place] if place >= 0 else None, passages
            self._texts.setStringList([self.tip(place) for place in range(len(passages))])
            self.set_current(passages.index(current) if current in passages else -1)

    def tip(self, row: int) -> str:
        entry, sentence = self.passages[row]
        return f"{sentence.text}\n{entry.name}, {sentence.pages}"

    def row_height(self, row: int) -> int:
        return self._fitted(row)[1] + QFontMetrics(smaller(self.font())).height() + 2 * PADDING + 2

    def paint_row(self, painter: QPainter, row: int, rect: QRectF) -> None:
        (entry, sentence), inner = self.passages[row], rect.adjusted(MARGIN, PADDING, -MARGIN, -PADDING)
        painter.setFont(self.font())
        painter.setPen(QColor(colours().ink))
        painter.drawText(inner, WRAPPED, self._fitted(row)[0])
        painter.setFont(smaller(self.font()))
        painter.setPen(QColor(colours().faint))
        metrics, pages = painter.fontMetrics(), f", {sentence.pages}"
        room = round(inner.width()) - metrics.horizontalAdvance(pages)
        name = metrics.elidedText(entry.name, Qt.TextElideMode.ElideMiddle, room)
        painter.drawText(inner, Qt.AlignmentFlag.AlignBottom, name + pages)

    def _fitted(self, row: int) -> tuple[str, int]:
        """The text, cut short with an ellipsis if it is long, and its height."""
        metrics, width = self.fontMetrics(), max(self.viewport().width() - 2 * MARGIN, 1)
        text = metrics.elidedText(self.passages[row][1].text, Qt.TextElideMode.ElideRight, (MAX_LINES - 1) * width)
        return text, metrics.boundingRect(QRect(0, 0, width, 0), WRAPPED, text).height()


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
    """It says that nothing was found only once all has been searched, and of meaning only if that was."""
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
