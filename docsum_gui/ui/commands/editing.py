"""The commands that change a document's marks: pins, bounds and notes, its parts, and corrections."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from docsum_gui.app.training_pair import save_pair
from docsum_gui.core.document import Bounds, Span
from docsum_gui.core.marking.annotations import Note
from docsum_gui.core.marking.marks import Mark, MarkKind, Verdict
from docsum_gui.core.marking.spellings import corrected_alike, words_like
from docsum_gui.sheet.pages import page_of
from docsum_gui.ui.commands.base import CommandSet
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import begin_typing, column, counted, frame, label, named
from docsum_gui.ui.dialogs.details import ask_details, ask_part_name, edit_note
from docsum_gui.ui.dialogs.messages import choose_folder
from docsum_gui.ui.selection import Selection

MAX_HIGHLIGHT = 3000  # words; more than a few pages is a slip of the hand
EXCERPT_WORDS = 14  # of a highlight, in the list and over its note
POPUP_GAP = 4  # pixels between a word and the field below it


class MarkCommands(CommandSet):
    """Pin, reject, start and end, highlight and note, undo, and save a training pair."""

    def _bind(self, do: Commands, selection: Selection) -> None:
        for command, kind in ((do.pin, MarkKind.PIN), (do.reject, MarkKind.REJECT)):
            is_marked = partial(self._is_marked, kind)
            command.bind(partial(self._toggle, kind), when=lambda: selection.sentence is not None, checked=is_marked)
        for command, kind in ((do.start_here, MarkKind.START), (do.end_here, MarkKind.END)):
            is_bound = partial(self._is_bound, kind)
            command.bind(partial(self._toggle_bound, kind), when=lambda: selection.has_words, checked=is_bound)
        do.highlight.bind(self._toggle_highlight, when=lambda: selection.has_words, checked=lambda: selection.note)
        do.note.bind(self._note_selection, when=lambda: selection.has_words)
        do.note_part.bind(
            lambda: self._edit(None, selection.part_at(self._viewer.page)), when=lambda: selection.has_parts
        )
        do.note_document.bind(lambda: self._edit(None, None), when=lambda: selection.document)
        for command, field in ((do.details, "Title"), (do.tags, "Tags")):
            command.bind(partial(self._ask_details, field), when=lambda: selection.document)
        do.undo.bind(lambda: self._session.edit.undo(), when=self._undoable, text=lambda: f"&Undo{self._undoable()}")
        do.redo.bind(lambda: self._session.edit.redo(), when=self._redoable, text=lambda: f"&Redo{self._redoable()}")
        do.save_pair.bind(self._save_pair, when=lambda: selection.chosen)

    def remove(self, mark: Mark) -> None:
        self._session.edit.remove(mark)
        self._status.tell(f"The {'note' if mark.text else mark.kind} was removed. Undo brings it back.")

    def subject(self, span: Span | None, part: int | None) -> str:
        """What a note on those words, that part or else the document is about."""
        session = self._session
        if span is None:
            return "On the document" if part is None else f"On {session.part_names[part]}"
        page = self._selection.page_name(page_of(self._document, span))
        excerpt = session.text.quote(span[:EXCERPT_WORDS]) if session.text.transcript else ""
        words = f"“{excerpt}{' …' * (len(span) > EXCERPT_WORDS)}”" if excerpt else counted(len(span), "word")
        return f"p. {page} · {words}"

    def _undoable(self) -> str:
        session = self._selection.session
        return f" {session.edit.done[-1].label}" if session and session.edit.done else ""

    def _redoable(self) -> str:
        session = self._selection.session
        return f" {session.edit.undone[-1].label}" if session and session.edit.undone else ""

    def _toggle(self, kind: MarkKind) -> None:
        if (sentence := self._selection.sentence) is not None:
            self._session.edit.mark_sentence(sentence, None if self._is_marked(kind) else kind)

    def _is_marked(self, kind: MarkKind) -> bool:
        summary, sentence = self._selection.summary, self._selection.sentence
        return summary is not None and sentence in (summary.pinned if kind is MarkKind.PIN else summary.rejected)

    def _toggle_bound(self, kind: MarkKind) -> None:
        if self._is_bound(kind):
            self._session.edit.clear_bound(kind)
        else:
            self._session.edit.set_bound(int(self._selection.span[0 if kind is MarkKind.START else -1]), kind)

    def _is_bound(self, kind: MarkKind) -> bool:
        """Whether the selection is where the reader has had the text start, or end."""
        bounds = self._selection.document.edits.bounds if self._selection.document else Bounds()
        row = bounds.first if kind is MarkKind.START else bounds.last
        return row is not None and row in self._selection.span

    def _toggle_highlight(self) -> None:
        if note := self._selection.note:
            self.remove(note.mark)
        elif self._fits(span := self._selection.span):
            self._session.edit.write_note(self._session.edit.new_note(span), "")

    def _note_selection(self) -> None:
        note = self._selection.note
        if note or self._fits(self._selection.span):
            self._edit(note.span if note else self._selection.span, None, note)

    def _fits(self, span: Span) -> bool:
        if len(span) > MAX_HIGHLIGHT:
            self._status.tell(f"A highlight holds at most {MAX_HIGHLIGHT:,} words. Put a note on the part instead.")
        return len(span) <= MAX_HIGHLIGHT

    def _edit(self, span: Span | None, part: int | None, note: Note | None = None) -> None:
        session = self._session
        if span is None:
            note = next((note for note in session.notes if note.span is None and note.part == part), None)
        mark = note.mark if note else session.edit.new_note(span, part)
        edit_note(self._viewer.window(), self.subject(span, part), mark, session.edit)

    def _ask_details(self, field: str) -> None:
        ask_details(self._viewer.window(), self._session, field)

    def _save_pair(self) -> None:
        def save(folder: Path) -> None:
            application.remember(pair_folder=str(folder))
            application.background.run(step, folder, done=lambda labels: self._status.tell(f"{saved} as {labels}"))

        application, session = self._application, self._session
        assert session.summary
        step = partial(save_pair, session.source, session.version, session.summary)
        saved = f"Saved {counted(len(session.chosen), 'sentence')}"
        folder = application.settings.recall("pair_folder", "")
        save(Path(folder)) if folder else choose_folder(self._viewer.window(), "Folder for Training Pairs", "", save)


class PartCommands(CommandSet):
    """Go to a part, start, join or rename it, and give it a verdict."""

    def _bind(self, do: Commands, selection: Selection) -> None:
        do.whole_file.bind(
            partial(self.show, None), when=lambda: selection.summary and selection.summary.part is not None
        )
        do.start_part.bind(self._start, when=lambda: selection.has_words)
        for command, call in (
            (do.next_part, partial(self._step, +1)),
            (do.previous_part, partial(self._step, -1)),
            (do.join_part, self._join),
            (do.rename_part, self._rename),
            (do.keep_part, partial(self._judge, Verdict.KEEP)),
            (do.maybe_part, partial(self._judge, Verdict.MAYBE)),
            (do.skip_part, partial(self._judge, Verdict.SKIP)),
        ):
            command.bind(call, when=lambda: selection.has_parts)
        self._viewer.rested.connect(self._follow_page)

    def show(self, part: int | None) -> None:
        """Summarize a part and go to its start, or with None summarize the whole file."""
        self._session.show_part(part)
        if part is not None and (document := self._selection.document):
            self._selection.select()
            self._viewer.jump(document.parts[part].page)
            if (first := document.parts[part].first) is not None:  # it may begin low on its page
                self._selection.reveal_requested.emit(np.array([first]))

    @property
    def _part(self) -> int:
        return self._selection.part_at(self._viewer.page)

    def _follow_page(self) -> None:
        """A reader who scrolls out of the part that is summarized gets the summary of the part in view."""
        summary, page = self._selection.summary, self._viewer.page
        if summary and summary.part is not None:
            shown = self._viewer.arrangement.pages_in(self._viewer.area)
            if set(shown).isdisjoint(summary.document.parts[summary.part].pages):
                self._session.show_part(summary.document.part_of_page(page))

    def _step(self, step: int) -> None:
        summary = self._selection.summary
        assert summary
        part = self._part if summary.part is None else summary.part + step
        self.show(part if 0 <= part < len(summary.document.parts) else None)

    def _start(self) -> None:
        assert self._selection.word is not None
        before = self._session.marks
        self._session.edit.start_part(self._selection.word)
        self._status.tell(f"A part {'already' if self._session.marks == before else 'now'} starts at this line.")

    def _join(self) -> None:
        names, part = self._session.part_names, self._part
        self._session.edit.join_part(part)
        self._status.tell(
            f"Joined “{names[part]}” to “{names[part - 1]}”" if part else "No part comes before this one."
        )

    def _rename(self) -> None:
        rename = partial(self._session.edit.rename_part, self._part)
        ask_part_name(self._viewer.window(), self._session.part_names[self._part], rename)

    def _judge(self, verdict: Verdict) -> None:
        """Give the part that verdict, or take it back if it has it."""
        session, part = self._session, self._part
        given = None if session.part_verdicts.get(part) is verdict else verdict
        session.edit.set_part_verdict(part, given)
        self._status.tell(f"{(given or 'undecided').capitalize()}: {session.part_names[part]}")


class Correcting(CommandSet):
    """Correct a misread word, a page's number and the end of a sentence, each where it stands."""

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
        below = word.bottom() + POPUP_GAP + size.height() < room.bottom()
        x, y = min(word.left(), room.right() - size.width()), word.top() - POPUP_GAP - size.height()
        popup.move(
            viewer.viewport().mapToGlobal(QPoint(max(round(x), 0), round(word.bottom() + POPUP_GAP if below else y)))
        )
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
