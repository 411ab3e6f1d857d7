"""What a summary sheet holds, from top to bottom."""

from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby

from docsum_gui.model.document import Document, Span
from docsum_gui.model.layout import Graphic
from docsum_gui.sheet.extract import Extract

MAX_FIGURES = 3  # one row of thumbnails
MAX_CAPTION_WORDS = 24  # more than fits under a thumbnail
MAX_HEADINGS = 120  # beyond this a table of contents is no longer taken in at a glance

Rows = tuple[int, ...]


class PassageKind(Enum):
    TITLE = auto()
    NAME = auto()  # the file's name and size
    NOTE = auto()  # a warning or remark of ours
    SECTION = auto()  # a heading of the sheet itself
    ABSTRACT = auto()
    PHRASES = auto()
    SENTENCE = auto()
    CONTENTS = auto()
    FIGURES = auto()


@dataclass(frozen=True)
class Passage:
    """A paragraph of the sheet. Equal passages look alike, so they serve as keys for what was cut or drawn."""

    kind: PassageKind
    spans: tuple[Rows, ...] = ()  # its sentences, phrases or captions
    label: str = ""  # our own words: a page number, a name or a note
    level: int = 0  # of a heading in the table of contents, from 0
    figures: tuple[Graphic, ...] = ()  # one for each caption
    index: int = field(default=-1, compare=False)  # of the sentence or heading in its document


def passages(extract: Extract, figures: bool = True, max_headings: int = MAX_HEADINGS) -> list[Passage]:
    document = extract.document
    sections = {
        "Author’s abstract": _abstract(document),
        "Key phrases": [Passage(PassageKind.PHRASES, tuple(map(_rows, extract.keyphrases)))]
        if extract.keyphrases
        else [],
        "Key sentences": [sentence_passage(document, index) for index in extract.chosen],
        "Contents": _contents(document, max_headings),
        "Figures": _figures(document) if figures else [],
    }
    title = title_passage(extract.source.name, document)
    sheet = [title, Passage(PassageKind.NAME, label=_byline(extract, titled=bool(title.spans)))]
    sheet += [Passage(PassageKind.NOTE, label=warning) for warning in document.warnings]
    for name, body in sections.items():
        sheet += [Passage(PassageKind.SECTION, label=name), *body] if body else []
    return sheet


def title_passage(name: str, document: Document) -> Passage:
    """What passes for the title of a page without prose is seldom one."""
    if document.title is None or not (document.sentences or document.abstract):
        return Passage(PassageKind.TITLE, label=printable(name))
    return Passage(PassageKind.TITLE, (_rows(document.title),))


def sentence_passage(document: Document, index: int) -> Passage:
    words = document.sentences[index].words
    return Passage(PassageKind.SENTENCE, (_rows(words),), f"p. {page_number(document, words)}", index=index)


def heading_passage(document: Document, index: int, level: int = 0) -> Passage:
    words = document.headings[index].words
    return Passage(PassageKind.CONTENTS, (_rows(words),), str(page_number(document, words)), level, index=index)


def page_number(document: Document, span: Span) -> int:
    """The page on which a span starts, as a viewer counts."""
    return document.layout.leaves[document.words.leaf[span[0]]].page + 1


def heading_depths(document: Document) -> list[int]:
    """Each heading's depth in a tree that starts at 0 and skips no level, as outlines and nested lists require."""
    depths: list[int] = []
    ancestors: list[int] = []
    for heading in document.headings:
        ancestors = [level for level in ancestors if level < heading.level]
        depths.append(len(ancestors))
        ancestors.append(heading.level)
    return depths


def printable(text: str) -> str:
    """File names and text layers may hold control characters, and bytes that are no characters at all."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _rows(span: Span) -> Rows:
    return tuple(span.tolist())


def _byline(extract: Extract, titled: bool) -> str:
    count = len(extract.document.layout.pages)
    size = "1 page" if count == 1 else f"{count:,} pages"
    return f"{printable(extract.source.name)}  ·  {size}" if titled else size


def _abstract(document: Document) -> list[Passage]:
    paragraphs = groupby(document.abstract, lambda sentence: sentence.paragraph)
    return [
        Passage(PassageKind.ABSTRACT, tuple(_rows(sentence.words) for sentence in group)) for _, group in paragraphs
    ]


def _contents(document: Document, limit: int) -> list[Passage]:
    """As many whole levels of the tree as fit the limit."""
    depths = heading_depths(document)
    too_deep = max(sorted(depths)[limit], 1) if len(depths) > limit else len(depths)
    shown = [index for index, depth in enumerate(depths) if depth < too_deep][:limit]
    entries = [heading_passage(document, index, depths[index]) for index in shown]
    left = len(depths) - len(shown)
    return entries + ([Passage(PassageKind.NOTE, label=f"{len(shown)} of {len(depths):,} headings")] if left else [])


def _figures(document: Document) -> list[Passage]:
    """The main figures: the largest, and those with a caption before those without."""

    def weight(index: int) -> tuple[bool, float]:
        figure = document.figures[index]
        return len(figure.caption) > 0, (figure.box.x1 - figure.box.x0) * (figure.box.y1 - figure.box.y0)

    best = sorted(range(len(document.figures)), key=weight, reverse=True)[:MAX_FIGURES]
    main = [document.figures[index] for index in sorted(best)]
    captions = tuple(_rows(figure.caption[:MAX_CAPTION_WORDS]) for figure in main)
    places = tuple(Graphic(figure.leaf, figure.box) for figure in main)
    return [Passage(PassageKind.FIGURES, captions, figures=places)] if main else []
