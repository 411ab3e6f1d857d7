"""Text that has no pages of its own is set on some, so that it can be shown and highlighted like any document."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import pymupdf

from docsum_gui.model.layout import PageSize
from docsum_gui.pages.plain import Passage, read_passages

# Marks are stored by page and box, so these measures are part of the stored formats: changing one moves every word.
PAGE = PageSize(595, 842)  # points: A4
MARGIN = 64  # points
LEADING = 1.35  # ems
PARAGRAPH_GAP = 0.6  # ems


class Face(NamedTuple):
    font: str  # one of MuPDF's built-in fonts
    size: float  # points

    @property
    def bold(self) -> bool:
        return self.font == "tibo"


BODY, VERBATIM = Face("tiro", 11), Face("cour", 9)
HEADINGS = (Face("tibo", 19), Face("tibo", 14), Face("tibo", 12), Face("tibo", 11))  # by level, the title first


class Line(NamedTuple):
    passage: int
    page: int
    baseline: float
    face: Face
    words: list[str]
    starts: list[float]  # of each word, from the page's left edge
    widths: list[float]


@dataclass(frozen=True)
class Galley:
    passages: list[Passage]
    lines: list[Line]

    @property
    def sizes(self) -> tuple[PageSize, ...]:
        return (PAGE,) * (self.lines[-1].page + 1 if self.lines else 1)


def set_text(path: Path) -> Galley:
    """Set a Markdown or text file in one ragged column."""
    passages = [passage for passage in read_passages(path) if passage.text.strip()]
    lines, page, y = [], 0, float(MARGIN)
    for index, passage in enumerate(passages):
        face = _face(passage)
        y += 0 if passage.verbatim else PARAGRAPH_GAP * face.size
        room = LEADING * face.size * (1 if passage.level is None else 3)  # a heading stays with its text
        for words, starts, widths in _broken(passage.text.split(), face):
            if y + room > PAGE.height - MARGIN:
                page, y = page + 1, MARGIN
            y += LEADING * face.size
            lines.append(Line(index, page, y, face, words, starts, widths))
    return Galley(passages, lines)


def to_pdf(galley: Galley) -> pymupdf.Document:
    document = pymupdf.open()
    writers = [pymupdf.TextWriter((0, 0, *size)) for size in galley.sizes]
    for line in galley.lines:
        text = " ".join(line.words)
        writers[line.page].append((MARGIN, line.baseline), text, _font(line.face.font), line.face.size)
    for writer in writers:
        writer.write_text(document.new_page(width=PAGE.width, height=PAGE.height))
    return document


@lru_cache(maxsize=1 << 17)
def ems(text: str, font: str) -> float:
    """The width of some text."""
    return sum(_advance(letter, font) for letter in text)


def _face(passage: Passage) -> Face:
    if passage.level is not None:
        return HEADINGS[min(passage.level, len(HEADINGS) - 1)]
    return VERBATIM if passage.verbatim else BODY


def _broken(words: list[str], face: Face) -> list[tuple[list[str], list[float], list[float]]]:
    """The words of each line, with their starts and widths."""
    font, size = face
    widths = [ems(word, font) * size for word in words]
    space, right = ems(" ", font) * size, PAGE.width - MARGIN
    starts, breaks, x = [], [0], float(MARGIN)
    for index, width in enumerate(widths):
        if x + width > right and index > breaks[-1]:
            breaks.append(index)
            x = MARGIN
        starts.append(x)
        x += width + space
    return [(words[a:b], starts[a:b], widths[a:b]) for a, b in zip(breaks, [*breaks[1:], len(words)], strict=True)]


@cache
def _advance(letter: str, font: str) -> float:
    return _font(font).glyph_advance(ord(letter))


@cache
def _font(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)
