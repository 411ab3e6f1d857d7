"""The reader's last word: pin, reject, start and end, undo, copy, and saving the result as a training pair."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from docsum_gui.document import Span
from docsum_gui.reading.desk import Desk
from docsum_gui.reading.reading import Reading
from docsum_gui.store.records import MarkKind
from docsum_gui.ui.commands import Commands, connect, enable
from docsum_gui.ui.controls import counted
from docsum_gui.ui.dialogs.messages import choose_folder
from docsum_gui.ui.memory import recall, remember
from docsum_gui.ui.spotlight import Spotlight
from docsum_gui.ui.status import Status

NO_TEXT = "A scan has no text to copy. With Tesseract installed, Summary ▸ Read Chosen Sentences reads the picks."


class Marking(QObject):
    def __init__(self, desk: Desk, spotlight: Spotlight, status: Status, do: Commands) -> None:
        super().__init__(status)
        self._desk, self._spotlight, self._status, self._do = desk, spotlight, status, do
        connect(
            {
                do.pin: lambda: self._toggle(self._reading.pinned, self._reading.pin),
                do.reject: lambda: self._toggle(self._reading.rejected, self._reading.reject),
                do.start_here: lambda: self._reading.start_at(int(spotlight.selection[0])),
                do.end_here: lambda: self._reading.end_at(int(spotlight.selection[-1])),
                do.clear_bounds: lambda: self._reading.clear_bounds(),
                do.undo: lambda: self._reading.undo(),
                do.redo: lambda: self._reading.redo(),
                do.copy: lambda: self._copy([spotlight.selection]),
                do.copy_summary: lambda: self._copy([self._words_of(index) for index in self._reading.chosen]),
                do.save_pair: self._save_pair,
                do.pair_folder: self._choose_pair_folder,
            }
        )
        spotlight.chosen.connect(self._update_commands)
        spotlight.selected.connect(self._update_commands)

    @property
    def _reading(self) -> Reading:
        assert self._spotlight.reading, "the commands are disabled without one"
        return self._spotlight.reading

    def _words_of(self, sentence: int) -> Span:
        assert self._reading.document
        return self._reading.document.sentences[sentence].words

    def _toggle(self, marked: frozenset[int], mark: Callable[[int], None]) -> None:
        if (sentence := self._spotlight.sentence) is not None:
            self._reading.unmark(sentence) if sentence in marked else mark(sentence)

    def _copy(self, spans: list[Span]) -> None:
        if text := "\n\n".join(filter(None, map(self._reading.text_of, spans))):
            QGuiApplication.clipboard().setText(text)
        self._status.tell(f"Copied {counted(len(text.split()), 'word')}" if text else NO_TEXT)

    def _save_pair(self) -> None:
        reading = self._reading

        def save(folder: Path) -> None:
            sentences = counted(len(reading.chosen), "sentence")
            reading.save_pair(folder, lambda labels: self._status.tell(f"Saved {sentences} as {labels}"))

        folder = recall(self._desk, "pair_folder", "")
        save(Path(folder)) if folder else self._choose_pair_folder(save)

    def _choose_pair_folder(self, then: Callable[[Path], None] | None = None) -> None:
        def chosen(folder: Path) -> None:
            remember(self._desk, pair_folder=str(folder))
            if then:
                then(folder)

        choose_folder(self._status.window(), "Folder for Training Pairs", recall(self._desk, "pair_folder", ""), chosen)

    def _update_commands(self) -> None:
        do, reading, sentence = self._do, self._spotlight.reading, self._spotlight.sentence
        enable(sentence is not None, do.pin, do.reject)
        enable(self._spotlight.word is not None and self._spotlight.document, do.start_here, do.end_here, do.copy)
        enable(reading and reading.chosen, do.copy_summary, do.save_pair)
        enable(reading and {mark.kind for mark in reading.marks} & {MarkKind.START, MarkKind.END}, do.clear_bounds)
        do.pin.setChecked(reading is not None and sentence in reading.pinned)
        do.reject.setChecked(reading is not None and sentence in reading.rejected)
        for action, verb, step in (
            (do.undo, "&Undo", reading.undo_label if reading else None),
            (do.redo, "&Redo", reading.redo_label if reading else None),
        ):
            action.setEnabled(bool(step))
            action.setText(f"{verb} {step}" if step else verb)
