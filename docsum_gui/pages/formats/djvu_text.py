"""Lays a DjVu page's hidden text over its scan in a PDF, so that it is checked and read like any OCR layer."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pymupdf

from docsum_gui.pages.raster import Raster

Expression = int | str | list["Expression"]  # as djvused prints them

TOKEN = re.compile(r'"((?:[^"\\]|\\.)*)"|([()])|([^\s()"]+)', re.DOTALL)
ESCAPES = re.compile(r"(?:\\[0-7]{1,3}|\\[ -~])+")
ASCENDER = 0.7  # ems, from the baseline to the top of a tall letter
SAME_SIZE = 0.25  # a line that is within this share of the page's usual size has that size
SLOPE_WORDS = 5  # the fewest in a line whose slope is measured
ADVANCE = 0.5  # ems, of every letter of the hidden font


class TextZone(NamedTuple):
    """A word and the box of its ink, in pixels from the bottom left."""

    x0: float
    y0: float
    x1: float
    y1: float
    text: str


def parse(text: str) -> list[Expression]:
    """The S-expressions in djvused's output."""
    stack: list[list[Expression]] = [[]]
    for string, bracket, atom in TOKEN.findall(text):
        if bracket == "(":
            stack[-1].append(opened := list[Expression]())
            stack.append(opened)
        elif bracket:
            stack = stack[:-1] or stack
        else:
            stack[-1].append(int(atom) if re.fullmatch(r"-?\d{1,9}", atom) else atom or ESCAPES.sub(_unescaped, string))
    return stack[0]


def page_with_text(raster: Raster, zones: list[Expression], stored: tuple[int, int], turns: int) -> pymupdf.Document:
    """A PDF of that one page. The zones are in the pixels of the page as stored, before its quarter turns."""
    lines = [[_turned(word, stored, turns) for word in line] for zone in zones for line in _lines(zone) if line]
    letters = dict.fromkeys(" " + "".join(word.text for line in lines for word in line))
    codes = {letter: f"{code:04x}" for code, letter in enumerate(letters, 1)}
    (width, height), (rows, columns) = raster.size, raster.pixels.shape
    scale = width / max(stored[turns % 2], 1)
    document = pymupdf.open()
    page = document.new_page(width=width, height=height)

    def stream(data: bytes, keys: str = "") -> str:
        document.update_object(xref := document.get_new_xref(), f"<<{keys}>>")
        document.update_stream(xref, data, compress=False)
        return f"{xref} 0 R"

    samples = np.packbits(raster.pixels, axis=1) if raster.bilevel else raster.pixels
    depth = f"/BitsPerComponent {1 if raster.bilevel else 8}/ColorSpace/DeviceGray"
    image = stream(samples.tobytes(), f"/Subtype/Image/Width {columns}/Height {rows}{depth}")
    pairs = "".join(f"<{code}><{letter.encode('utf-16-be').hex()}>" for letter, code in codes.items())
    spellings = stream(f"1 begincodespacerange<0000><ffff>endcodespacerange 1 beginbfchar{pairs}endbfchar".encode())
    system = "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
    glyphs = f"/Subtype/CIDFontType2/BaseFont/Courier{system}/FontDescriptor<</Flags 32>>/DW {1000 * ADVANCE:.0f}"
    font = f"/Subtype/Type0/Encoding/Identity-H/DescendantFonts[<<{glyphs}>>]/ToUnicode {spellings}"
    text = " ".join(_operators(lines, codes))
    content = f"q {width:f} 0 0 {height:f} 0 0 cm/I Do Q {scale:f} 0 0 {scale:f} 0 0 cm BT 3 Tr {text} ET"
    document.xref_set_key(page.xref, "Resources", f"<</XObject<</I {image}>>/Font<</F<<{font}>>>>>>")
    document.xref_set_key(page.xref, "Contents", stream(content.encode()))
    return document


def _unescaped(match: re.Match[str]) -> str:
    return codecs.decode(match[0], "unicode_escape").encode("latin-1", "replace").decode(errors="replace")


def _lines(zone: Expression, depth: int = 0) -> Iterator[list[TextZone]]:
    """The words of each line. Zones nest: page, column, region, paragraph, line, word and character."""
    match zone:
        case ["line" | "word", int(), int(), int(), int(), *_]:
            yield list(_words(zone))
        case [_, int(), int(), int(), int(), *children] if depth < 5:
            loose = [child for child in children if isinstance(child, list) and child[:1] == ["word"]]
            words = [word for child in loose for word in _words(child)]
            breaks = [n for n in range(1, len(words)) if words[n].x0 < words[n - 1].x0]
            yield from (words[start:stop] for start, stop in zip([0, *breaks], [*breaks, len(words)], strict=True))
            yield from (line for child in children if not loose for line in _lines(child, depth + 1))


def _words(zone: Expression) -> Iterator[TextZone]:
    """Where a zone has several words and no boxes for them, its width is shared out by their lengths."""
    match zone:
        case [kind, int(x0), int(y0), int(x1), int(y1), *children]:
            inner = [child for child in children if isinstance(child, list) and child]
            if kind == "line" and inner and inner[0][0] == "word":
                yield from (word for child in inner if child[0] == "word" for word in _words(child))
                return
            texts = (child[-1] if isinstance(child, list) and child else child for child in children)
            text = " ".join("".join(text for text in texts if isinstance(text, str)).split())
            step = (x1 - x0) / max(len(text), 1)
            for word in re.finditer(r"\S+", text):
                yield TextZone(x0 + step * word.start(), y0, x0 + step * word.end(), y1, word[0])


def _turned(word: TextZone, stored: tuple[int, int], turns: int) -> TextZone:
    width, height = stored
    for _ in range(turns):
        word, width, height = TextZone(height - word.y1, word.x0, height - word.y0, word.x1, word.text), height, width
    return word


def _operators(lines: list[list[TextZone]], codes: dict[str, str]) -> Iterator[str]:
    """Set each word to the width of its ink, on its line's baseline."""
    measured = [_measured(line) for line in lines]
    usual = np.median([em for baselines, em in measured for _ in baselines] or [1])
    for line, (baselines, em) in zip(lines, measured, strict=True):
        em = float(usual) if abs(em / usual - 1) < SAME_SIZE else em
        for word, baseline in zip(line, baselines, strict=True):
            # MuPDF takes the size from the matrix's determinant, which must therefore be 1.
            stretch = np.clip((word.x1 - word.x0) / len(word.text) / (ADVANCE * em), 0.1, 10)
            letters = "".join(codes[letter] for letter in word.text + " ")
            yield f"/F {em:f} Tf {stretch:f} 0 0 {1 / stretch:f} {word.x0:f} {baseline:f} Tm<{letters}>Tj"


def _measured(line: list[TextZone]) -> tuple[list[float], float]:
    """The baseline under each word, and the size of the type. Most words have no descender, and some an ascender."""
    x0, y0, x1, y1 = np.array([word[:4] for word in line], float).T
    middles = (x0 + x1) / 2
    steps = [
        (y0[b] - y0[a]) / (middles[b] - middles[a])
        for b in range(len(line))
        for a in range(max(b - 20, 0), b)
        if middles[b] > middles[a]
    ]
    rise = middles * (np.median(steps) if len(line) >= SLOPE_WORDS and steps else 0)
    baselines = rise + np.quantile(y0 - rise, 0.7)
    return baselines.tolist(), max(float(np.quantile(y1 - baselines, 0.8)) / ASCENDER, 1)
