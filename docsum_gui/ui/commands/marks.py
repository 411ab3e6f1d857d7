"""The commands that mark sentences: pin, reject, start and end, undo, and saving a training pair."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from docsum_gui.app.application import Application
from docsum_gui.app.session import DocumentSession
from docsum_gui.core.marks import MarkKind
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
                do.start_here: lambda: self._session.edit.start_at(int(selection.span[0])),
                do.end_here: lambda: self._session.edit.end_at(int(selection.span[-1])),
                do.clear_bounds: lambda: self._session.edit.clear_bounds(),
                do.undo: lambda: self._session.edit.undo(),
                do.redo: lambda: self._session.edit.redo(),
                do.save_pair: self._save_pair,
                do.pair_folder: self._choose_pair_folder,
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

    def _save_pair(self) -> None:
        session = self._session

        def save(folder: Path) -> None:
            sentences = counted(len(session.chosen), "sentence")
            session.save_pair(folder, lambda labels: self._status.tell(f"Saved {sentences} as {labels}"))

        folder = recall(self._application, "pair_folder", "")
        save(Path(folder)) if folder else self._choose_pair_folder(save)

    def _choose_pair_folder(self, then: Callable[[Path], None] | None = None) -> None:
        def chosen(folder: Path) -> None:
            remember(self._application, pair_folder=str(folder))
            if then:
                then(folder)

        choose_folder(
            self._status.window(), "Folder for Training Pairs", recall(self._application, "pair_folder", ""), chosen
        )

    def _update_commands(self) -> None:
        do, session, sentence = self._do, self._selection.session, self._selection.sentence
        enable(sentence is not None, do.pin, do.reject)
        enable(self._selection.word is not None and self._selection.document, do.start_here, do.end_here)
        enable(session and session.chosen, do.save_pair)
        enable(session and {mark.kind for mark in session.marks} & {MarkKind.START, MarkKind.END}, do.clear_bounds)
        do.pin.setChecked(session is not None and sentence in session.pinned)
        do.reject.setChecked(session is not None and sentence in session.rejected)
        for action, verb, step in (
            (do.undo, "&Undo", session.edit.undo_label if session else None),
            (do.redo, "&Redo", session.edit.redo_label if session else None),
        ):
            action.setEnabled(bool(step))
            action.setText(f"{verb} {step}" if step else verb)
