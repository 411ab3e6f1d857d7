"""Words, held in arrays, with the little that is known of each without reading it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum, auto
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from docsum_gui.core.packed import PackedWords
from docsum_gui.core.scripts import CASELESS, LATIN, RIGHT_TO_LEFT, UNSPACED, script_of

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

HYPHENS = "-\u00ad\u2010\u2011"  # what may end the first half of a broken word
NO_TERM = -1  # a stray mark or symbol, with no letter or digit
STRUCK = "\u0336"  # follows each letter that is struck out, and draws the line through it
GAP = "[…]"  # what a quotation shows in place of whatever it leaves out


class Opening(IntEnum):
    """How a word begins, after any opening quote."""

    LOWER = 0
    CAPITAL = auto()  # Word, A, pH is not
    CAPITALS = auto()  # WORD: two letters or more, none small
    DIGIT = auto()
    BRACKET = auto()
    SYMBOL = auto()  # a bullet, dash or operator


class Ending(IntEnum):
    """How a word ends, before any closing quote or raised citation."""

    NONE = 0
    PERIOD = auto()  # also "word)." and "word.)"
    QUESTION = auto()  # or exclamation
    COMMA = auto()  # or semicolon
    COLON = auto()
    HYPHEN = auto()
    BRACKET = auto()


@dataclass(frozen=True)
class Words:
    """One row to a word. Lengths are in leaf coordinates.

    Rows go leaf by leaf. The words of a line are consecutive, in reading order; lines are in no particular order.
    In a script without spaces a word is one character, with the punctuation that clings to it. Latin words that follow
    each other within a right-to-left line are one row, and so keep their own order.
    A line is a run of words on one baseline that crosses no gutter, so a table row may be several lines.
    """

    leaf: Ints
    line: Ints  # counts up through the document
    box: Floats  # (n, 4): x0, y0, x1, y1 of the ink, punctuation included
    core: Floats  # (n, 2): x0 and x1 without leading and trailing punctuation
    baseline: Floats
    size: Floats  # the font's x-height, also where the word is all capitals
    bold: Floats  # 0 to 1
    italic: Floats  # 0 to 1
    opening: Floats  # (n, len(Opening)) probabilities; 0 or 1 where there is text
    ending: Floats  # (n, len(Ending)) likewise
    cue: Ints
    term: Ints  # the word's class, from 0, or NO_TERM
    continues: Bools  # the second half of a word broken at a line's end; both halves have one term
    covered: Bools  # stands for words that the page hides, as under a bar. It has no term, and its text is GAP
    text: Sequence[str] | None = None
    script: NDArray[np.bytes_] = field(default_factory=lambda: np.empty(0, "S4"))  # of its line, in ISO 15924

    def __post_init__(self) -> None:
        if not len(self.script):
            object.__setattr__(self, "script", np.full(len(self), LATIN, "S4"))

    @property
    def right_to_left(self) -> Bools:
        """Whether each word's line is in a script that is written from the right."""
        return np.isin(self.script, np.array(RIGHT_TO_LEFT, "S4"))

    @property
    def unspaced(self) -> Bools:
        """Whether each word's line is in a script that is written without spaces."""
        return np.isin(self.script, np.array(UNSPACED, "S4"))

    @property
    def caseless(self) -> Bools:
        """Whether each word's line is in a script without capitals, which the recognizer does not spell."""
        codes = np.array(CASELESS, "S4").view(np.uint32)
        return np.logical_or.reduce(codes[:, None] == self.script.view(np.uint32))

    def with_scripts(self, text: Sequence[str], units: Ints) -> Self:
        """Each run of words that share a unit, such as their line, gets the script that its text is in."""
        edges = np.flatnonzero(np.diff(units, prepend=-1, append=-1)).tolist()
        scripts = [script_of("".join(text[start:stop])) for start, stop in pairwise(edges)]
        return replace(self, script=np.repeat(np.array(scripts, "S4"), np.diff(edges).astype(int)))

    def main_script(self, rows: Ints) -> str:
        """The script of most of those words."""
        scripts, counts = np.unique(self.script[rows].view(np.uint32), return_counts=True)
        return str(scripts.view("S4")[counts.argmax()], "ascii") if len(rows) else LATIN

    def __len__(self) -> int:
        return len(self.leaf)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"text": PackedWords(self.text)} if isinstance(self.text, tuple) else vars(self)

    def take(self, rows: Ints) -> Self:
        """Just those rows."""
        text = None if self.text is None else tuple(self.text[row] for row in rows.tolist())
        return type(self)(**{name: getattr(self, name)[rows] for name in _ARRAYS}, text=text)

    @classmethod
    def none(cls) -> Self:
        """The words of a document that has none."""
        widths = {"box": (4,), "core": (2,), "opening": (len(Opening),), "ending": (len(Ending),)}
        kinds = dict.fromkeys(("leaf", "line", "cue", "term"), "i4") | {
            "continues": "?",
            "covered": "?",
            "script": "S4",
        }
        return cls(**{name: np.empty((0, *widths.get(name, ())), kinds.get(name, "f4")) for name in _ARRAYS}, text=None)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """The rows of one or more parts, one after another. Nothing is renumbered."""
        spelled = all(part.text is not None for part in parts)
        text = tuple(chain.from_iterable(part.text or () for part in parts)) if spelled else None
        return cls(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS}, text=text)


_ARRAYS = tuple(column.name for column in fields(Words) if column.name != "text")
