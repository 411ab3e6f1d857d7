"""The commands that mark a document: pin, reject, start and end, highlights and notes, undo, and a training pair."""

from functools import partial
from pathlib import Path

from docsum_gui.app.training_pair import save_pair
from docsum_gui.core.document import Bounds, Span
from docsum_gui.core.marking.annotations import Note
from docsum_gui.core.marking.marks import Mark, MarkKind
from docsum_gui.sheet.pages import page_of
from docsum_gui.ui.commands.base import CommandSet
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import counted
from docsum_gui.ui.dialogs.details import ask_details, edit_note
from docsum_gui.ui.dialogs.messages import choose_folder
from docsum_gui.ui.selection import Selection

MAX_HIGHLIGHT = 3000  # words; more than a few pages is a slip of the hand
EXCERPT_WORDS = 14  # of a highlight, in the list and over its note


class MarkCommands(CommandSet):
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
