"""Sets Markdown or plain text on A4 pages, so that it can be shown and highlighted like any document."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import pymupdf

from docsum_gui.core.layout import PageSize
from docsum_gui.core.quoting import writing
from docsum_gui.pages.formats.plain import TextBlock, read_blocks
from docsum_gui.pages.formats.shaping import drawn_pages, ems, text_at

# Marks are stored by page and box, so these measures are part of the stored formats: changing one moves every word.
PAGE = PageSize(595, 842)  # points: A4
MARGIN = 64  # points
LEADING = 1.35  # ems
PARAGRAPH_GAP = 0.6  # ems
SAMPLE = 1000  # letters of a block, that tell its script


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
    right_to_left: bool
    words: list[str]
    starts: list[float]  # of each word, from the edge of the page at which the line begins
    widths: list[float]


@dataclass(frozen=True)
class TypesetText:
    blocks: list[TextBlock]
    lines: list[TypesetLine]

    @property
    def sizes(self) -> tuple[PageSize, ...]:
        return (PAGE,) * (self.lines[-1].page + 1 if self.lines else 1)


def set_text(path: Path, data: bytes | None = None, unshaped: bool = False) -> TypesetText:
    """Set a Markdown or text file in one ragged column.

    `unshaped` sets every script letter by letter from the left: the marks in stores of versions 1 and 2 lie on that.
    """
    blocks = [block for block in read_blocks(path, data) if block.text.strip()]
    lines, page, y = [], 0, float(MARGIN)
    for index, block in enumerate(blocks):
        style = _style(block)
        y += 0 if block.verbatim else PARAGRAPH_GAP * style.size
        room = LEADING * style.size * (1 if block.level is None else 3)  # a heading stays with its text
        words = block.text.split() if unshaped else writing.words_of(block.text)
        right_to_left = not (block.verbatim or unshaped) and writing.is_right_to_left(words)
        for line in _lines(words, block.text, style, right_to_left, unshaped):
            if y + room > PAGE.height - MARGIN:
                page, y = page + 1, MARGIN
            y += LEADING * style.size
            lines.append(TypesetLine(index, page, y, style, right_to_left, *line))
    return TypesetText(blocks, lines)


def to_pdf(typeset: TypesetText) -> pymupdf.Document:
    """Draw the lines on the pages of a new PDF."""
    contents = [list[str]() for _ in typeset.sizes]
    for line in typeset.lines:
        (face, size), y, drawn = line.style, PAGE.height - line.baseline, []
        spaces = [*writing.spaces(line.words)[1:], ""]
        words = _shown(line.words, line.right_to_left, typeset.blocks[line.block].text)
        for word, start, width, space in zip(words, line.starts, line.widths, spaces, strict=True):
            x, shown = (PAGE.width - start - width, word) if line.right_to_left else (start, word + space)
            drawn.append(text_at(shown, face, size, x, y))
        contents[line.page] += drawn[:: -1 if line.right_to_left else 1]
    return drawn_pages(["\n".join(content) for content in contents], PAGE)


def _style(block: TextBlock) -> TypeStyle:
    if block.level is not None:
        return HEADINGS[min(block.level, len(HEADINGS) - 1)]
    return VERBATIM if block.verbatim else BODY


def _lines(
    words: list[str], text: str, style: TypeStyle, right_to_left: bool, unshaped: bool
) -> Iterator[tuple[list[str], list[float], list[float]]]:
    """The words of each line of a block's text, with their starts and widths."""
    (face, size), is_mixed = style, not unshaped and writing.has_right_to_left(text)
    space, right = size * ems(" ", face), PAGE.width - MARGIN

    def measured(words: list[str]) -> tuple[list[float], list[float]]:
        """The width of each, and the step from its start to that of the next."""
        if unshaped:
            widths = [size * sum(map(pymupdf.Font(face).glyph_advance, map(ord, word))) for word in words]
            return widths, [width + space for width in widths]
        widths = [size * ems(word, face) for word in _shown(words, right_to_left, text)]
        after = [*writing.spaces(words)[1:], ""]
        return widths, [width + space if gap else width for width, gap in zip(widths, after, strict=True)]

    (widths, steps), breaks, x = measured(words), [0], float(MARGIN)
    for index, width in enumerate(widths):
        if x + width > right and index > breaks[-1]:
            breaks.append(index)
            x = MARGIN
        x += steps[index]
    for line in map(slice, breaks, [*breaks[1:], None]):
        own, placed = words[line], (widths[line], steps[line])
        if is_mixed:
            own = [" ".join(own[run]) for run in writing.contrary_runs(own, right_to_left)]
            placed = measured(own)
        yield own, list(accumulate(placed[1][:-1], initial=float(MARGIN))), placed[0]


def _shown(words: list[str], right_to_left: bool, text: str) -> list[str]:
    """Words of that text, each with its letters from left to right."""
    if not (right_to_left or writing.has_right_to_left("".join(words))):
        return words
    is_arabic = bool(writing.has_arabic(text[:SAMPLE]))
    return [writing.reordered(word, right_to_left, is_arabic) for word in words]
