"""The commands that correct a misread word, a page's number and the end of a sentence, each where it stands."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from docsum_gui.core.marking.spellings import corrected_alike, words_like
from docsum_gui.ui.commands.base import CommandSet
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import begin_typing, column, counted, frame, label, named
from docsum_gui.ui.selection import Selection

GAP = 4  # pixels between a word and the field below it


class Correcting(CommandSet):
    def _bind(self, do: Commands, selection: Selection) -> None:
        do.correct_word.bind(
            self._word, when=lambda: selection.has_words and not self._document.words.covered[selection.word]
        )
        do.correct_number.bind(self._number, when=lambda: selection.document)
        do.end_sentence.bind(self._sentence_end, when=self._place_in_sentence, text=self._name_of_sentence_end)

    def _word(self) -> None:
        session, document, row = self._session, self._document, self._selection.word
        assert row is not None, "the command is disabled without a word"
        if not (transcript := session.text.transcript):
            session.text.hurry()
            self._status.tell(str(session.text.error or "The words are still being spelled. Try again in a moment."))
            return

        def correct(text: str) -> None:
            like = others if everywhere.isChecked() else []
            texts = {other: text and corrected_alike(transcript.text[other], read, text) for other in like}
            session.edit.correct_words(texts | {row: text})
            self._status.tell(f"Corrected {counted(len(like) + 1, 'word')}." if text else "The correction is gone.")

        def ask(like: list[int]) -> None:
            if self._selection.document is document:
                others.extend(like)
                everywhere.setText(f"&Also the {counted(len(like), 'other word')} like it")
                self._offer("The word as it is printed", read, correct, *[everywhere] * bool(like))

        read, everywhere, others = transcript.text[row], QCheckBox(), list[int]()
        self._application.background.on_thread(words_like, document.layout, transcript, row, done=ask)

    def _number(self) -> None:
        session, document, row = self._session, self._document, self._selection.word
        page = int(document.layout.pages_of(np.array([row]))[0]) if self._word_in_view() else self._viewer.page
        hint = label("The pages round it are counted from this one.", "faint")
        prompt, shown = f"The number printed on page {page + 1} of the file", document.labels[page] or ""
        self._offer(prompt, shown, lambda text: session.edit.number_page(page, text), hint)

    def _sentence_end(self) -> None:
        found = self._place_in_sentence()
        assert found, "the command is disabled outside a sentence"
        row, is_last = found
        self._session.edit.end_sentence(row, not is_last)
        self._status.tell("The sentence now goes on." if is_last else "The sentence now ends here.")

    def _offer(self, prompt: str, text: str, then: Callable[[str], object], *more: QWidget) -> None:
        """A field under the selected word, which stays in sight. Enter takes its text, and Esc or a click leaves it."""
        viewer, field = self._viewer, named(QLineEdit(text, placeholderText="As docsum reads it"), prompt)
        popup = frame(column(label(prompt, "faint"), field, *more, margins=(10, 8, 10, 10), spacing=6), "popup")
        popup.setParent(viewer, Qt.WindowType.Popup)
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def finish() -> None:
            then(" ".join(field.text().split()))
            popup.close()

        for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            QShortcut(key, popup).activated.connect(finish)
        size, room = popup.sizeHint(), viewer.viewport().rect()
        word = self._word_in_view() or QRectF((room.width() - size.width()) / 2, 0, 0, 0)
        below = word.bottom() + GAP + size.height() < room.bottom()
        x, y = min(word.left(), room.right() - size.width()), word.top() - GAP - size.height()
        popup.move(viewer.viewport().mapToGlobal(QPoint(max(round(x), 0), round(word.bottom() + GAP if below else y))))
        popup.show()
        begin_typing(field)

    def _word_in_view(self) -> QRectF | None:
        """Where the selected word is in the viewport."""
        row, area = self._selection.word, self._viewer.area
        rects = self._viewer.rects_of(np.array([row])) if row is not None else []
        return next((rect.translated(-area.topLeft()) for rect in rects if area.intersects(rect)), None)

    def _place_in_sentence(self) -> tuple[int, bool] | None:
        """The last row of the selected word, which may be broken, and whether its sentence ends there."""
        document, row, index = self._selection.document, self._selection.word, self._selection.sentence
        if not document or row is None:
            return None
        abstracts = (sentence for part in document.parts for sentence in part.abstract)
        for sentence in abstracts if index is None else [document.sentences[index]]:
            if row in (rows := sentence.words.tolist()):
                rest = rows[rows.index(row) :]
                rest = rest[1:] if rest[1:] and document.words.continues[rest[1]] else rest
                return rest[0], len(rest) == 1
        return None

    def _name_of_sentence_end(self) -> str:
        found = self._place_in_sentence()
        return "The &Sentence Goes On" if found and found[1] else "The &Sentence Ends Here"
