"""A document's structure. Both routes meet here."""

from dataclasses import dataclass
from enum import Enum, auto

from docsum_gui.model.layout import Box, Layout
from docsum_gui.model.words import HYPHENS, Ints, Words

Span = Ints  # rows of Words, in reading order


class Role(Enum):
    BODY = auto()
    TITLE = auto()
    ABSTRACT = auto()
    HEADING = auto()
    CAPTION = auto()
    ASIDE = auto()  # authors, running heads, tables, footnotes, references and the like


@dataclass(frozen=True)
class Block:
    leaf: int
    box: Box
    role: Role


@dataclass(frozen=True)
class Sentence:
    words: Span
    paragraph: int  # counts up from 0
    heading: int = -1  # index of the last heading before it, if any


@dataclass(frozen=True)
class Heading:
    words: Span
    level: int  # from 1


@dataclass(frozen=True)
class Figure:
    leaf: int
    box: Box
    caption: Span


@dataclass(frozen=True)
class Bounds:
    """The reader's word on where the article starts and ends: rows of its first and last words."""

    first: int | None = None
    last: int | None = None


@dataclass(frozen=True)
class Document:
    layout: Layout
    blocks: tuple[Block, ...]  # everything, in reading order
    title: Span | None
    abstract: tuple[Sentence, ...]
    headings: tuple[Heading, ...]
    sentences: tuple[Sentence, ...]  # the body alone, in reading order
    figures: tuple[Figure, ...] = ()
    warnings: tuple[str, ...] = ()  # the layout's included

    @property
    def words(self) -> Words:
        return self.layout.words

    def text_of(self, span: Span) -> str | None:
        """The span's text with broken words mended, or None on the image route."""
        if self.words.text is None:
            return None
        pieces: list[str] = []
        for row in span.tolist():
            if pieces and self.words.continues[row]:
                pieces[-1] = pieces[-1].rstrip(HYPHENS) + self.words.text[row]
            else:
                pieces.append(self.words.text[row])
        return " ".join(pieces)
