"""How the application tells the window what has happened."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Generic, ParamSpec

P = ParamSpec("P")


class State(Enum):
    """How far the analysis of a file has come."""

    WAITING = auto()
    ANALYZING = auto()
    READY = auto()
    FAILED = auto()
    CANCELLED = auto()


class Change(Enum):
    """What is new in a `DocumentSession`."""

    STATE = auto()
    PROGRESS = auto()
    PLACE = auto()  # the stored place has been read
    LAYOUT = auto()  # the file is being read again with a page turned: rows of words will mean others
    DOCUMENT = auto()  # a new structure or ranking: indices of sentences, headings and parts may mean others
    CHOICE = auto()  # the length, the part, the topic, the marks or the passages
    WORD_IMAGES = auto()  # of the sheet
    TEXT = auto()  # the transcript, its progress or its failure
    VERDICT = auto()
    STALE = auto()


class Signal(Generic[P]):
    """A list of functions to call, like Qt's signals but without Qt."""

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
