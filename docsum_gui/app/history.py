"""Undo and redo of the reader's marks."""

from typing import NamedTuple

from docsum_gui.model.marks import Marks


class Step(NamedTuple):
    label: str
    before: Marks
    after: Marks


class History:
    def __init__(self) -> None:
        self._done: list[Step] = []
        self._undone: list[Step] = []

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def add(self, step: Step) -> None:
        self._done.append(step)
        self._undone.clear()

    def undo(self) -> Marks:
        self._undone.append(self._done.pop())
        return self._undone[-1].before

    def redo(self) -> Marks:
        self._done.append(self._undone.pop())
        return self._done[-1].after
