"""How the model tells the window what happened."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Generic, ParamSpec

P = ParamSpec("P")


class State(Enum):
    WAITING = auto()
    ANALYZING = auto()
    READY = auto()
    FAILED = auto()
    CANCELLED = auto()


class Change(Enum):
    STATE = auto()
    PROGRESS = auto()
    PLACE = auto()  # the stored place has been read
    DOCUMENT = auto()  # a new structure or ranking: indices of sentences and headings may mean others now
    CHOICE = auto()  # the length, the marks or the passages
    CLIPPINGS = auto()
    TEXT = auto()  # Tesseract has read some clippings
    VERDICT = auto()
    STALE = auto()


class Signal(Generic[P]):
    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def connect(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def disconnect(self, listener: Callable[P, object]) -> None:
        self._listeners = [other for other in self._listeners if other != listener]

    def clear(self) -> None:
        self._listeners = []

    def emit(self, *arguments: P.args, **keywords: P.kwargs) -> None:
        for listener in tuple(self._listeners):
            listener(*arguments, **keywords)
