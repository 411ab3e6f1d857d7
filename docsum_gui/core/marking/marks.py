"""The reader's marks on a document. Those about a place are tied to it by page and box, so they outlive an analysis."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import StrEnum, auto

from docsum_gui.core.marking.anchors import Anchor, Spot


class MarkKind(StrEnum):
    """The values are stored, so they never change."""

    # Anchored on a sentence.
    PIN = auto()
    REJECT = auto()
    # Anchored on one word.
    START = auto()
    END = auto()
    PART_START = auto()  # a part begins at the word's line
    # Anchored on the first word of a part.
    PART_JOIN = auto()  # it belongs to the part before
    PART_NAME = auto()
    PART_GENRE = auto()
    PART_VERDICT = auto()
    PART_NOTE = auto()
    # Anchored on any words. Its text, if it has one, is a note.
    HIGHLIGHT = auto()
    # Anchored on a whole page. Its text is the number of clockwise quarter turns that set the page upright.
    TURN = auto()
    PAGE_NUMBER = auto()  # likewise; its text is the page's printed number, which counts on through its run
    # Corrections, anchored on one word.
    SPELLING = auto()
    SENTENCE_END = auto()
    SENTENCE_JOIN = auto()  # the sentence goes on after it
    # About the whole document, with no anchor.
    NOTE = auto()
    TAG = auto()
    TITLE = auto()
    AUTHORS = auto()
    DATE = auto()
    SOURCE = auto()
    TYPE = auto()  # of reference
    LANGUAGE = auto()  # in which Tesseract is to read it


class Verdict(StrEnum):
    KEEP = auto()
    MAYBE = auto()
    SKIP = auto()


BOUNDS = (MarkKind.START, MarkKind.END)
PICKS = (MarkKind.PIN, MarkKind.REJECT)
METADATA = (MarkKind.TITLE, MarkKind.AUTHORS, MarkKind.DATE, MarkKind.SOURCE)
UNANCHORED = (MarkKind.NOTE, MarkKind.TAG, MarkKind.LANGUAGE, MarkKind.TYPE, *METADATA)
NOTES = (MarkKind.HIGHLIGHT, MarkKind.PART_NOTE, MarkKind.NOTE, MarkKind.TAG)
WRITTEN = (*NOTES, MarkKind.PART_NAME, *METADATA)
# Those that stay in sight, with their words, when their place is gone.
QUOTED = (MarkKind.HIGHLIGHT, MarkKind.PIN, MarkKind.PART_NOTE, MarkKind.PART_NAME, MarkKind.PART_VERDICT)
SENTENCE_ENDS = (MarkKind.SENTENCE_END, MarkKind.SENTENCE_JOIN)
CORRECTIONS = (MarkKind.SPELLING, MarkKind.PAGE_NUMBER, *SENTENCE_ENDS)
STRUCTURAL = (
    *(*BOUNDS, MarkKind.PART_START, MarkKind.PART_JOIN, MarkKind.PART_NAME),
    *(MarkKind.TURN, MarkKind.PAGE_NUMBER, *SENTENCE_ENDS),
)


@dataclass(frozen=True, order=True, slots=True)
class Mark:
    kind: MarkKind
    anchor: Anchor = ()
    text: str = ""
    words: str = field(default="", compare=False, repr=False)  # under the anchor, kept in case its page goes

    @property
    def slot(self) -> Hashable:
        """Marks of one slot replace each other: a document starts once, and a part has one name."""
        if self.kind in BOUNDS:
            return self.kind
        return (self.kind, self.anchor, self.text) if self.kind in NOTES else (self.kind, self.anchor)


Marks = frozenset[Mark]


def with_marks(marks: Marks, *new: Mark) -> Marks:
    """The marks with the new ones, each in place of any other of its slot."""
    slots = {mark.slot for mark in new}
    return frozenset(mark for mark in marks if mark.slot not in slots).union(new)


def of_kind(marks: Marks, *kinds: MarkKind) -> Marks:
    return frozenset(mark for mark in marks if mark.kind in kinds)


def structural(marks: Marks) -> Marks:
    """The marks that change how a document is built."""
    return of_kind(marks, *STRUCTURAL)


def page_anchor(page: int) -> Anchor:
    return (Spot(page, 0.0, 0.0, 1.0, 1.0),)


def language_of(marks: Marks) -> str | None:
    return next((mark.text for mark in marks if mark.kind is MarkKind.LANGUAGE), None)


def turns_of(marks: Marks) -> dict[int, int]:
    """The pages that the reader has turned, each with the clockwise quarter turns that set it upright."""
    turns = (mark for mark in marks if mark.kind is MarkKind.TURN and mark.text in ("0", "1", "2", "3"))
    return {mark.anchor[0].page: int(mark.text) for mark in turns}
