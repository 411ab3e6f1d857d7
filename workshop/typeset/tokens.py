"""Marked-up text becomes measured words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, groupby
from typing import NamedTuple

from docsum_gui.core.layout import Box
from workshop.typeset.design import Style
from workshop.typeset.faces import TIMES, Shaped, Typeface
from workshop.typeset.truth import Role

MARKUP = re.compile(
    r"\*\*(?P<bold>[^*]+)\*\*|\*(?P<italic>\w[^*]*)(?<! )\*"
    r"|\^\{(?P<up>[^} ]+)\}|_\{(?P<down>[^} ]+)\}|(?P<plain>.[^*^_]*)"
)
SMALL_LETTERS = re.compile("[a-zà-öø-þ]+")  # Greek ones are symbols, and keep their case
SCRIPT_SIZE = 0.68  # of the text's
SMALL_CAPITAL_SIZE = 0.78
RISES = {"up": 0.36, "down": -0.16}  # ems

Piece = tuple[str, str]  # some text, and the group of MARKUP that matched it


@dataclass(frozen=True)
class Tag:
    """What a word is part of."""

    role: Role
    level: int = 0
    sentence: int = -1
    paragraph: int = -1
    block: int = field(default_factory=count().__next__)  # only its being distinct matters


class StyledText(NamedTuple):
    face: Typeface
    size: float
    x: float
    rise: float
    shaped: Shaped


class Token(NamedTuple):
    """One word. Lengths are in points from the start of its baseline."""

    pieces: tuple[Piece, ...]
    style: Style
    tag: Tag
    runs: tuple[StyledText, ...]
    width: float
    space: float  # after it
    continues: bool = False

    @property
    def text(self) -> str:
        text = "".join(text for text, _ in self.pieces)
        return _capitals(text) if self.style.case == "capitals" else text

    @property
    def ink(self) -> Box:
        x0, y0, x1, y1 = zip(*map(_ink, self.runs), strict=True)
        return Box(min(x0), min(y0), max(x1), max(y1))

    def is_mostly(self, kind: str) -> bool:
        return 2 * sum(len(text) for text, its in self.pieces if its == kind) >= len(self.text)

    def split(self, place: int, hyphen: str) -> tuple["Token", "Token"]:
        """Broken after that many characters of its first piece."""
        (text, kind), *others = self.pieces
        head = _token(((text[:place] + hyphen, kind),), self.style, self.tag)
        tail = _token(((text[place:], kind), *others), self.style, self.tag)
        return head._replace(continues=self.continues), tail._replace(space=self.space, continues=True)


def tokenize(text: str, style: Style, tag: Tag) -> list[Token]:
    words: list[list[Piece]] = [[]]
    for match in MARKUP.finditer(text):
        kind = str(match.lastgroup)
        for place, piece in enumerate(match[kind].split(" ")):
            if place:
                words.append([])
            if piece:
                words[-1].append((piece, kind))
    return [_token(tuple(pieces), style, tag) for pieces in words if pieces]


def _token(pieces: tuple[Piece, ...], style: Style, tag: Tag) -> Token:
    runs, pen = [], 0.0
    for text, kind in pieces:
        for face, size, letters in _in_faces(text, kind, style):
            shaped = face.shape(letters, style.tracking, style.refined)
            runs.append(StyledText(face, size, pen, RISES.get(kind, 0) * style.size, shaped))
            pen += shaped.advance * size
    return Token(pieces, style, tag, tuple(runs), pen, (style.family.face().space + 2 * style.tracking) * style.size)


def _in_faces(text: str, kind: str, style: Style) -> Iterator[tuple[Typeface, float, str]]:
    bold, italic = style.bold or kind == "bold", style.italic != (kind == "italic")
    face, size = style.family.face(bold, italic), style.size * (SCRIPT_SIZE if kind in RISES else 1)
    if text.isascii() and not style.case:
        yield face, size, text
        return

    def look(character: str) -> tuple[bool, bool]:
        return face.has(character), style.case == "small capitals" and bool(SMALL_LETTERS.match(character))

    for (present, small), characters in groupby(text, look):
        letters = "".join(characters)
        own = face if present else TIMES.face(bold, italic)
        yield own, size * (SMALL_CAPITAL_SIZE if small else 1), _capitals(letters) if style.case else letters


def _capitals(text: str) -> str:
    return SMALL_LETTERS.sub(lambda letters: letters[0].upper(), text)


def _ink(run: StyledText) -> tuple[float, float, float, float]:
    x0, y0, x1, y1 = run.shaped.ink
    return run.x + x0 * run.size, y0 * run.size - run.rise, run.x + x1 * run.size, y1 * run.size - run.rise
