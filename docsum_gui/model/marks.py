"""The reader's marks on a document, each tied to a place on the page."""

from enum import StrEnum, auto
from typing import NamedTuple

from docsum_gui.model.anchors import Anchor


class MarkKind(StrEnum):
    PIN = auto()
    REJECT = auto()
    START = auto()
    END = auto()


BOUNDS = (MarkKind.START, MarkKind.END)  # the other kinds mark sentences


class Mark(NamedTuple):
    kind: MarkKind
    anchor: Anchor


Marks = frozenset[Mark]
