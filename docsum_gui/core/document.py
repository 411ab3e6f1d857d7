"""A document's structure. Both routes meet here."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from docsum_gui.core.layout import Box, Layout
from docsum_gui.core.words import Ints, Words

Span = Ints  # rows of Words, in reading order


class Role(IntEnum):
    """What a line is on its page."""

    UNKNOWN = 0
    BODY = auto()
    TITLE = auto()
    ABSTRACT = auto()
    HEADING = auto()
    FRONT_MATTER = auto()  # authors, addresses, an imprint
    BACK_MATTER = auto()  # references, acknowledgements, an index
    CONTENTS = auto()  # an entry of a printed table of contents
    FORMULA = auto()
    LIST = auto()  # or a table that has no caption, and so may belong to a sentence
    CAPTION = auto()
    FIGURE = auto()  # the lettering of a picture
    TABLE = auto()
    SIDEBAR = auto()  # a box or a pull quote
    FOOTNOTE = auto()
    RUNNING_HEAD = auto()  # or foot
    PAGE_NUMBER = auto()
    LINE_NUMBER = auto()


class Block(NamedTuple):
    """Lines that stand together and have one role."""

    leaf: int
    box: Box
    role: Role
    words: Span
    column: tuple[float, float]  # the left and right edges of the column that it stands in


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
class Edits:
    """The reader's changes to the structure, by rows of Words. The bounds are those of the whole file."""

    bounds: Bounds = Bounds()
    starts: frozenset[int] = frozenset()  # a part begins at the line of each
    joins: frozenset[int] = frozenset()  # the part that holds each is joined to the one before it
    names: frozenset[tuple[int, str]] = frozenset()  # the part that holds the row has that name


@dataclass(frozen=True)
class Part:
    """A chapter of a book, a document of a bundle, an article of an issue or an opinion in a court's file."""

    pages: range  # from that of its title; parts that meet in mid-page share that page
    first: int | None  # the row of its first word, on which a mark about the part is anchored; None if it has no words
    main: bool = True  # false for a cover, a preface, a licence or an index, which the file's summary passes over
    title: Span | None = None
    name: str | None = None  # the reader's, the file's bookmark, or the title as text with its number
    authors: Span | None = None
    date: Span | None = None
    abstract: tuple[Sentence, ...] = ()
    # Indices into the Document's tuples. Each item is in exactly one part.
    sentences: range = range(0)
    headings: range = range(0)
    figures: range = range(0)
    blocks: range = range(0)
    source: Span | None = field(default=None, kw_only=True)  # the line that names who issued it

    @property
    def page(self) -> int:
        return self.pages.start


@dataclass(frozen=True)
class Document:
    """The structure of a file, or of one part of it. Title, name, authors, date and abstract are those of the whole."""

    layout: Layout
    blocks: tuple[Block, ...]  # everything, in reading order
    title: Span | None
    abstract: tuple[Sentence, ...]
    headings: tuple[Heading, ...]
    sentences: tuple[Sentence, ...]  # the body alone, in reading order
    figures: tuple[Figure, ...] = ()
    warnings: tuple[str, ...] = ()  # the layout's included
    name: str | None = None  # the title as text, if it is spelled
    authors: Span | None = None
    date: Span | None = None
    source: Span | None = None
    title_in_doubt: bool = False  # then it is shown as printed, but left out of catalogues and citations
    parts: tuple[Part, ...] = ()  # in order, and never empty: a document with none given is its own one part
    labels: tuple[str | None, ...] = ()  # for each page of the file: its printed number, or else the file's own label
    edits: Edits = Edits()  # with which it was built

    def __post_init__(self) -> None:
        if not self.labels:
            object.__setattr__(self, "labels", self.layout.labels or (None,) * len(self.layout.pages))
        if len(self.parts) < 2:
            place = self.parts[0] if self.parts else Part(range(len(self.layout.pages)), 0 if len(self.words) else None)
            object.__setattr__(self, "parts", (self._as_part(place),))

    def _as_part(self, place: Part) -> Part:
        return replace(
            place,
            title=self.title,
            name=self.name,
            authors=self.authors,
            date=self.date,
            source=self.source,
            abstract=self.abstract,
            sentences=range(len(self.sentences)),
            headings=range(len(self.headings)),
            figures=range(len(self.figures)),
            blocks=range(len(self.blocks)),
        )

    def part(self, index: int) -> "Document":
        """One part as a document of its own, with the same layout, rows and pages.

        Its sentence `i` is the whole's `parts[index].sentences[i]`. Paragraphs and headings count from 0 again.
        In the whole, a part's title is a heading of level 1 over its own; here it is the title and no heading.
        """
        part = self.parts[index]
        if len(self.parts) == 1:
            return self
        own = self.sentences[part.sentences.start : part.sentences.stop]
        headings = self.headings[part.headings.start : part.headings.stop]
        titled = int(bool(headings) and part.title is not None and headings[0].words[0] == part.title[0])
        first_heading = part.headings.start + titled
        return replace(
            self,
            blocks=self.blocks[part.blocks.start : part.blocks.stop],
            title=part.title,
            name=part.name,
            authors=part.authors,
            date=part.date,
            source=part.source,
            title_in_doubt=False,
            abstract=part.abstract,
            headings=tuple(Heading(heading.words, heading.level - titled) for heading in headings[titled:]),
            sentences=tuple(
                Sentence(s.words, s.paragraph - own[0].paragraph, max(s.heading - first_heading, -1)) for s in own
            ),
            figures=self.figures[part.figures.start : part.figures.stop],
            parts=(part,),
        )

    def part_of_sentence(self, sentence: int) -> int:
        return bisect_right(self.parts, sentence, key=lambda part: part.sentences.stop)

    def part_of_page(self, page: int) -> int:
        """The last part that begins on that page or before it."""
        return max(bisect_right(self.parts, page, key=lambda part: part.page) - 1, 0)

    @property
    def words(self) -> Words:
        return self.layout.words

    @cached_property
    def block_of(self) -> Ints:
        """The block of each row of `words`, or -1."""
        found = np.full(len(self.words), -1, np.int32)
        if spans := [block.words for block in self.blocks]:
            found[np.concatenate(spans)] = np.repeat(np.arange(len(spans)), list(map(len, spans)))
        return found

    @cached_property
    def known_gaps(self) -> dict[tuple[int, ...], tuple[int, ...]]:
        """Those of the spans that were quoted, since the window quotes them again at each step of its slider."""
        return {}
