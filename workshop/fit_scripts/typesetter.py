"""Sets sentences of any script on pages, through HarfBuzz as Pillow drives it, and knows where each mark is."""

import re
import subprocess
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFont

from docsum_gui.core.layout import Direction
from docsum_gui.core.scripts import UNSPACED, script_of
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.scripts.networks import Mark

SIZE = 20  # pixels; the x-height of ten-point type at 300 dpi
# A letter by which each script is measured, and the share of its height that stands for the x-height.
GAUGES = {
    "Latn": ("x", 1), "Cyrl": ("х", 1), "Grek": ("κ", 1), "Arab": ("ا", 0.8), "Hebr": ("ה", 0.86), "Deva": ("म", 0.86),
    "Hani": ("国", 0.57), "Jpan": ("国", 0.57), "Kore": ("한", 0.57), "Beng": ("ম", 0.86), "Taml": ("ப", 1),
    "Thai": ("ม", 1), "Armn": ("ո", 1), "Geor": ("ი", 1), "Ethi": ("በ", 0.75), "Telu": ("ల", 1), "Gujr": ("મ", 0.86),
    "Guru": ("ਮ", 0.86), "Mlym": ("മ", 1),
}  # fmt: skip
SQUARE = (*UNSPACED, "Kore")  # scripts whose characters are centred on the line
MIDDLE = 0.76  # x-heights from the baseline up to their middle
PUNCTUATION = {
    Mark.OPENER: "([«“‘「『（《〈【", Mark.CLOSER: ")]»”’」』）》〉】", Mark.STOP: ".。．।॥۔", Mark.QUESTION: "?!؟？！",
    Mark.COMMA: ",;،؛、，；", Mark.COLON: ":：",
}  # fmt: skip
MARKS = {character: mark for mark, characters in PUNCTUATION.items() for character in characters}
_SIGNS = re.escape("".join(MARKS) + '"')
_FOREIGN = r"[A-Za-z]\w*(?:[ .-]{1,2}[A-Za-z0-9]+)*"
_NUMBER = r"[０-９]|\d+(?:[.,:/٫–-]\d+)*[%٪]?"


class Piece(NamedTuple):
    """What is shaped in one go: a word's letters, a number, or one mark of punctuation."""

    text: str
    mark: Mark
    spaced: bool  # a space comes before it


class Shaped(NamedTuple):
    """Lengths are in pixels from the pen, which moves along the line as it is read."""

    ink: Pixels
    left: int
    top: int
    advance: float


class Word(NamedTuple):
    text: str
    sentence: int  # counts up through the document, titles and headings too
    box: tuple[int, int, int, int]
    marks: list[tuple[Mark, int, int]]  # each piece, from where to where


class Line(NamedTuple):
    """Along the axes of a Leaf."""

    baseline: int
    size: float
    words: list[Word]


class Page(NamedTuple):
    ink: Pixels  # along the axes of a Leaf, 255 for black
    lines: list[Line]
    direction: Direction

    @property
    def picture(self) -> Pixels:
        """As it is printed."""
        ink = self.ink.T if self.direction == "ttb" else self.ink
        return 255 - (ink if self.direction == "ltr" else ink[:, ::-1])


class Paragraph(NamedTuple):
    sentences: Sequence[str]
    scale: float = 1  # of its type; a title or a heading is larger


@dataclass(frozen=True)
class Style:
    """Lengths are in x-heights."""

    family: str
    direction: Direction = "ltr"
    variant: str = "regular"  # or "bold" or "italic"
    fallback: str = "FreeSerif"  # the family for what the other lacks
    measure: float = 64  # the length of a line
    lines: int = 26  # to a column
    columns: int = 1
    gutter: float = 4
    margin: float = 8
    pitch: float = 3.4
    space: float = 0.6
    tracking: float = 0  # between the characters of a script without spaces
    justified: bool = True
    tight: bool = False  # full-width punctuation takes only the room of its ink


@cache
def _find_font(family: str, variant: str) -> tuple[str, int, frozenset[str]]:
    """The file of a family's font, its number there, and the characters that it has."""
    asked = ["fc-match", "--format", "%{family}|%{file}|%{index}|%{charset}", f"{family}:{variant}"]
    names, path, index, charset = subprocess.run(asked, capture_output=True, text=True, check=True).stdout.split("|")
    if family not in names.split(","):
        raise FileNotFoundError(f"The font {family} is missing: run `make fonts`")
    spans = ([int(end, 16) for end in span.split("-")] for span in charset.split())
    return path, int(index), frozenset(chr(code) for span in spans for code in range(span[0], span[-1] + 1))


@lru_cache(maxsize=256)
def _open_font(family: str, variant: str, script: str, size: int) -> tuple[ImageFont.FreeTypeFont, int]:
    """The font whose x-height in that script is `size`, and how far it must be lowered to stand on the baseline."""
    (path, index, _), (letter, share) = _find_font(family, variant), GAUGES[script]

    def gauge(font: ImageFont.FreeTypeFont) -> tuple[int, int]:
        mask, (_, top) = font.getmask2(letter, "L", anchor="ls")
        return top + mask.getbbox()[1], top + mask.getbbox()[3]

    top, foot = gauge(large := ImageFont.truetype(path, 200, index, layout_engine=ImageFont.Layout.RAQM))
    top, foot = gauge(font := large.font_variant(size=200 * size / (share * (foot - top))))
    return font, round(-MIDDLE * size - (top + foot) / 2) if script in SQUARE else -foot


@lru_cache(maxsize=1 << 17)
def _shape(text: str, family: str, variant: str, script: str, size: int, direction: Direction) -> Shaped:
    font, drop = _open_font(family, variant, script, size)
    upright = direction == "ttb" and unicodedata.east_asian_width(text[0]) in "WF"
    backward = direction == "rtl" and unicodedata.bidirectional(text[0]) not in ("L", "EN", "AN")
    options = {"direction": "rtl" if backward else "ltr", "features": ["vert"] if upright else None}
    mask, (left, top) = font.getmask2(text, "L", anchor="ls", **options)
    ink, advance = np.array(Image.Image()._new(mask)).reshape(mask.size[::-1]), font.getlength(text, **options)
    x0, y0, x1, y1 = mask.getbbox() or (0, 0, 0, 0)
    ink, left, top = ink[y0:y1, x0:x1], left + x0, top + y0 + drop
    if upright:  # it is turned about the middle of its square
        across, down = left + ink.shape[1] - advance / 2, top + MIDDLE * size
        return Shaped(np.rot90(ink), round(font.size / 2 + down), round(-MIDDLE * size - across), font.size)
    if direction == "rtl":
        return Shaped(ink[:, ::-1], round(advance) - left - ink.shape[1], top, advance)
    return Shaped(ink, left, top, advance)


def split_words(sentence: str, script: str) -> list[list[Piece]]:
    """The sentence's words, as docsum counts them: with their punctuation, and a run of Latin words as one."""
    letters = r"\S" if script in UNSPACED else rf"[^\s\d{_SIGNS}]+"
    foreign = "(?!)" if script == "Latn" else _FOREIGN.replace(r"\w", "[A-Za-z0-9]")
    found = re.findall(rf"( ?)({foreign}|{_NUMBER}|[{_SIGNS}]|{letters})", sentence)
    closed_at = len(sentence.rstrip(PUNCTUATION[Mark.CLOSER] + '"'))
    words: list[list[Piece]] = []
    passed = 0
    for space, text in found:
        passed += len(space + text)
        mark = MARKS.get(text, Mark.DIGIT if text[0].isdigit() else Mark.LETTER)
        if text == '"':
            mark = Mark.OPENER if space or not words else Mark.CLOSER
        clings = mark >= Mark.CLOSER or (words and words[-1][-1].mark == Mark.OPENER)
        if not words or ((space or script in UNSPACED) and not clings):
            words.append([])
        words[-1].append(Piece(text, Mark.LETTER if text == "." and passed < closed_at else mark, bool(space)))
    return words


def typeset(paragraphs: Sequence[Paragraph], style: Style) -> list[Page]:
    """A larger paragraph is bold and has a line's room above it. The first is then a title, and centred."""
    script = script_of(" ".join(paragraphs[-1].sentences))
    measure, pitch, margin = style.measure * SIZE, style.pitch * SIZE, style.margin * SIZE
    step, depth = measure + style.gutter * SIZE, style.lines * pitch
    shape = round(depth + 2 * margin), round((style.columns - 1) * step + measure + 2 * margin)
    pages, column, y, counted = [Page(np.zeros(shape, np.uint8), [], style.direction)], 0, 0.0, 0
    for number, (sentences, scale) in enumerate(paragraphs):
        words = [(counted + n, word) for n, text in enumerate(sentences) for word in split_words(text, script)]
        counted, is_title = counted + len(sentences), scale > 1 and not number
        y += pitch * (scale > 1 and y > 0)
        for placed in _break_lines(words, script, style, scale, is_title):
            if y + pitch * (scale if scale == 1 else 3) > depth + 1:
                column, y = (column + 1) % style.columns, 0.0
                pages += [Page(np.zeros(shape, np.uint8), [], style.direction)] * (not column)
            y += pitch * scale
            _print(pages[-1], placed, margin + column * step, round(margin + y - SIZE), round(SIZE * scale))
        y += pitch * (is_title + 0.4 * (scale > 1))
    return pages


_Placed = list[tuple[int, list[tuple[Piece, Shaped, float]]]]  # each word's sentence, and its pieces with their pens


def _break_lines(
    words: list[tuple[int, list[Piece]]], script: str, style: Style, scale: float, centred: bool
) -> Iterator[_Placed]:
    size, measure, unspaced = round(SIZE * scale), style.measure * SIZE, script in UNSPACED
    variant = "bold" if scale > 1 else style.variant
    if GAUGES[script][0] not in _find_font(style.family, variant)[2]:  # as in many italics
        variant = "regular"

    def shaped(piece: Piece) -> Shaped:
        has = _find_font(style.family, variant)[2].issuperset(piece.text.replace("\u200c", ""))
        font = (style.family, variant, script) if has else (style.fallback, "regular", "Latn")
        found = _shape(piece.text, *font, size, style.direction)
        if style.tight and piece.mark >= Mark.OPENER and found.advance > 1.5 * size:
            return found._replace(left=size // 5, advance=max(found.ink.shape[1] + size // 2, size))
        return found

    def moved(line: _Placed, by: float, stretch: float) -> _Placed:
        return [(n, [(*its, pen + by + at * stretch) for *its, pen in word]) for at, (n, word) in enumerate(line)]  # type: ignore[misc]

    line: _Placed = []
    pen = (2 if unspaced else 3) * size * (scale == 1.0)
    for sentence, pieces in words:
        end, word = pen, []
        pen += size * (style.tracking if unspaced else style.space) * bool(line)
        start = pen
        for piece in pieces:
            pen += style.space * size * (piece.spaced and (unspaced or bool(word)))
            word.append((piece, its := shaped(piece), pen))
            pen += its.advance
        if pen > measure and line:
            stretch = min((measure - end) / max(len(line) - 1, 1), 1.5 * size)
            yield moved(line, (measure - end) / 2, 0) if centred else moved(line, 0, stretch * style.justified)
            line, pen = moved([(sentence, word)], -start, 0), pen - start
        else:
            line.append((sentence, word))
    yield moved(line, (measure - pen) / 2 * centred, 0)


def _print(page: Page, placed: _Placed, left: float, baseline: int, size: int) -> None:
    words = []
    for sentence, pieces in placed:
        boxes = []
        for _, (ink, across, down, _), pen in pieces:
            x, y = max(round(left + pen + across), 0), max(baseline + down, 0)
            spot = page.ink[y : y + len(ink), x : x + ink.shape[1]]
            np.maximum(spot, ink[: len(spot), : spot.shape[1]], out=spot)
            boxes.append((x, y, x + ink.shape[1], y + len(ink)))
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        marks = [(piece.mark, start, stop) for (piece, *_), start, stop in zip(pieces, x0, x1, strict=True)]
        text = "".join(piece.text for piece, *_ in pieces)
        words.append(Word(text, sentence, (min(x0), min(y0), max(x1), max(y1)), marks))
    page.lines.append(Line(baseline, size, words))
