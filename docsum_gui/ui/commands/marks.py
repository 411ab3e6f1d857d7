"""The commands that mark sentences: pin, reject, start and end, undo, and saving a training pair."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from docsum_gui.app.application import Application
from docsum_gui.app.session import DocumentSession
from docsum_gui.core.document import Bounds
from docsum_gui.core.marking.marks import MarkKind
from docsum_gui.ui.commands.registry import Commands, connect, enable
from docsum_gui.ui.controls import counted
from docsum_gui.ui.dialogs.messages import choose_folder
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.preferences import recall, remember
from docsum_gui.ui.selection import Selection


class MarkCommands(QObject):
    def __init__(self, application: Application, selection: Selection, status: Status, do: Commands) -> None:
        super().__init__(status)
        self._application, self._selection, self._status, self._do = application, selection, status, do
        connect(
            {
                do.pin: lambda: self._toggle(self._session.pinned, self._session.edit.pin),
                do.reject: lambda: self._toggle(self._session.rejected, self._session.edit.reject),
                do.start_here: lambda: self._toggle_bound(MarkKind.START),
                do.end_here: lambda: self._toggle_bound(MarkKind.END),
                do.undo: lambda: self._session.edit.undo(),
                do.redo: lambda: self._session.edit.redo(),
                do.save_pair: self._save_pair,
            }
        )
        selection.picks_changed.connect(self._update_commands)
        selection.changed.connect(self._update_commands)

    @property
    def _session(self) -> DocumentSession:
        assert self._selection.session, "the commands are disabled without one"
        return self._selection.session

    def _toggle(self, marked: frozenset[int], mark: Callable[[int], None]) -> None:
        if (sentence := self._selection.sentence) is not None:
            self._session.edit.unmark(sentence) if sentence in marked else mark(sentence)

    def _toggle_bound(self, kind: MarkKind) -> None:
        edit, span = self._session.edit, self._selection.span
        if self._is_bound(kind):
            edit.clear_bounds(kind)
        else:
            edit.start_at(int(span[0])) if kind is MarkKind.START else edit.end_at(int(span[-1]))

    def _is_bound(self, kind: MarkKind) -> bool:
        """Whether the selection is where the reader has had the text start, or end."""
        bounds = self._selection.document.edits.bounds if self._selection.document else Bounds()
        return (bounds.first if kind is MarkKind.START else bounds.last) in self._selection.span

    def _save_pair(self) -> None:
        session = self._session

        def save(folder: Path) -> None:
            remember(self._application, pair_folder=str(folder))
            sentences = counted(len(session.chosen), "sentence")
            session.save_pair(folder, lambda labels: self._status.tell(f"Saved {sentences} as {labels}"))

        folder = recall(self._application, "pair_folder", "")
        save(Path(folder)) if folder else choose_folder(self._status.window(), "Folder for Training Pairs", "", save)

    def _update_commands(self) -> None:
        do, session, sentence = self._do, self._selection.session, self._selection.sentence
        enable(sentence is not None, do.pin, do.reject)
        enable(self._selection.word is not None and self._selection.document, do.start_here, do.end_here)
        enable(session and session.chosen, do.save_pair)
        do.start_here.setChecked(self._is_bound(MarkKind.START))
        do.end_here.setChecked(self._is_bound(MarkKind.END))
        do.pin.setChecked(session is not None and sentence in session.pinned)
        do.reject.setChecked(session is not None and sentence in session.rejected)
        for action, verb, step in (
            (do.undo, "&Undo", session.edit.undo_label if session else None),
            (do.redo, "&Redo", session.edit.redo_label if session else None),
        ):
            action.setEnabled(bool(step))
            action.setText(f"{verb} {step}" if step else verb)
