"""Sets Markdown or plain text on A4 pages, so that it can be shown and highlighted like any document."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import pymupdf

from docsum_gui.core.layout import PageSize
from docsum_gui.pages.formats.plain import TextBlock, read_blocks

# Marks are stored by page and box, so these measures are part of the stored formats: changing one moves every word.
PAGE = PageSize(595, 842)  # points: A4
MARGIN = 64  # points
LEADING = 1.35  # ems
PARAGRAPH_GAP = 0.6  # ems


class TypeStyle(NamedTuple):
    font: str  # one of MuPDF's built-in fonts
    size: float  # points

    @property
    def bold(self) -> bool:
        return self.font == "tibo"


BODY, VERBATIM = TypeStyle("tiro", 11), TypeStyle("cour", 9)
HEADINGS = (
    TypeStyle("tibo", 19),
    TypeStyle("tibo", 14),
    TypeStyle("tibo", 12),
    TypeStyle("tibo", 11),
)  # by level, the title first


class TypesetLine(NamedTuple):
    block: int
    page: int
    baseline: float
    style: TypeStyle
    words: list[str]
    starts: list[float]  # of each word, from the page's left edge
    widths: list[float]


@dataclass(frozen=True)
class TypesetText:
    blocks: list[TextBlock]
    lines: list[TypesetLine]

    @property
    def sizes(self) -> tuple[PageSize, ...]:
        return (PAGE,) * (self.lines[-1].page + 1 if self.lines else 1)


def set_text(path: Path, data: bytes | None = None) -> TypesetText:
    """Set a Markdown or text file in one ragged column."""
    blocks = [block for block in read_blocks(path, data) if block.text.strip()]
    lines, page, y = [], 0, float(MARGIN)
    for index, block in enumerate(blocks):
        style = _style(block)
        y += 0 if block.verbatim else PARAGRAPH_GAP * style.size
        room = LEADING * style.size * (1 if block.level is None else 3)  # a heading stays with its text
        for words, starts, widths in _break_lines(block.text.split(), style):
            if y + room > PAGE.height - MARGIN:
                page, y = page + 1, MARGIN
            y += LEADING * style.size
            lines.append(TypesetLine(index, page, y, style, words, starts, widths))
    return TypesetText(blocks, lines)


def to_pdf(typeset: TypesetText) -> pymupdf.Document:
    """Draw the lines on the pages of a new PDF."""
    document = pymupdf.open()
    writers = [pymupdf.TextWriter((0, 0, *size)) for size in typeset.sizes]
    for line in typeset.lines:
        text = " ".join(line.words)
        writers[line.page].append((MARGIN, line.baseline), text, _font(line.style.font), line.style.size)
    for writer in writers:
        writer.write_text(document.new_page(width=PAGE.width, height=PAGE.height))
    return document


@lru_cache(maxsize=1 << 17)
def ems(text: str, font: str) -> float:
    """The width of some text."""
    return sum(_advance(letter, font) for letter in text)


def _style(block: TextBlock) -> TypeStyle:
    if block.level is not None:
        return HEADINGS[min(block.level, len(HEADINGS) - 1)]
    return VERBATIM if block.verbatim else BODY


def _break_lines(words: list[str], style: TypeStyle) -> list[tuple[list[str], list[float], list[float]]]:
    """The words of each line, with their starts and widths."""
    font, size = style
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
