"""Words become glyphs of MuPDF's built-in fonts. HarfBuzz shapes the scripts whose letters join or change places.

Text is given here as it is `shown`: in the order in which it stands from left to right.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pymupdf
from pymupdf import mupdf
from unicode_segmentation_rs import graphemes

from docsum_gui.core.quoting.writing import has_right_to_left, has_shaped, has_unspaced

FONTS: dict[str, mupdf.FzFont] = {}  # that have been used, by the names that operators call them


class Glyphs(NamedTuple):
    """A word in type of size 1."""

    width: float
    operators: str  # that draw it in a PDF


@lru_cache(maxsize=1 << 17)
def ems(shown: str, face: str) -> float:
    """The width of a word."""
    return _glyphs(shown, face).width if has_shaped(shown) else sum([_advance(letter, face) for letter in shown])


def text_at(shown: str, face: str, size: float, x: float, y: float) -> str:
    """The operators that draw text from a point of its baseline, measured from the bottom left of the page."""
    return f"{size:.2f} 0 0 {size:.2f} {x:.2f} {y:.2f} Tm {_glyphs(shown, face).operators}"


def drawn_pages(texts: Sequence[str], paper: tuple[float, float]) -> pymupdf.Document:
    """A new PDF, with a page for each string of such operators."""
    pdf = mupdf.pdf_specifics((document := pymupdf.open()).this)
    resources = mupdf.pdf_add_new_dict(pdf, 1)
    fonts = mupdf.pdf_dict_put_dict(resources, mupdf.pdf_new_name("Font"), len(FONTS))
    for name in (name for name in FONTS if any(f"/{name} " in text for text in texts)):
        mupdf.pdf_dict_puts(fonts, name, mupdf.pdf_add_cid_font(pdf, FONTS[name]))
    for text in texts:
        content = mupdf.fz_new_buffer_from_copied_data(f"BT {text} ET".encode())
        mupdf.pdf_insert_page(pdf, -1, mupdf.pdf_add_page(pdf, mupdf.FzRect(0, 0, *paper), 0, resources, content))
    return document


@lru_cache(maxsize=1 << 17)
def _glyphs(shown: str, face: str) -> Glyphs:
    """What the face lacks comes from other fonts."""
    width, operators = 0.0, []
    for (font, shaped, backwards), alike in groupby(graphemes(shown, True), lambda letter: _kind(letter[0], face)):
        text = "".join([*alike][:: -1 if backwards else 1])
        operators.append(f"/{font} 1 Tf")
        for advance, drawing in _shaped(text, font, backwards) if shaped else [_unshaped(text, font)]:
            width += advance
            operators.append(drawing)
    return Glyphs(width, " ".join(operators))


@cache
def _kind(letter: str, face: str) -> tuple[str, bool, bool]:
    """The font that has a letter, whether it needs shaping, and whether it runs from the right."""
    script = getattr(mupdf, f"UCDN_SCRIPT_{unicodedata.name(letter, '?').split()[0]}", 0)  # also of its punctuation
    script = mupdf.UCDN_SCRIPT_HAN if has_unspaced(letter) else script
    _, font = mupdf.fz_encode_character_with_fallback(_face(face).this, ord(letter), script, 0)
    FONTS.setdefault(name := re.sub(r"\W", "", mupdf.fz_font_name(font)), font)
    return name, bool(has_shaped(letter)), bool(has_right_to_left(letter))


def _unshaped(text: str, font: str) -> tuple[float, str]:
    advances, codes = zip(*(_glyph(letter, font) for letter in text), strict=True)
    return sum(advances), f"<{''.join(codes)}>Tj {sum(advances):.4f} 0 Td"


def _shaped(text: str, font: str, backwards: bool) -> Iterator[tuple[float, str]]:
    """The advance and the operators of each cluster of glyphs, with its letters for whoever copies it."""
    import uharfbuzz

    buffer, shaper = uharfbuzz.Buffer(), _shaper(font)
    buffer.add_codepoints(list(map(ord, text)))
    buffer.guess_segment_properties()
    buffer.direction = "rtl" if backwards else "ltr"
    uharfbuzz.shape(shaper, buffer)
    placed = list(zip(buffer.glyph_infos, buffer.glyph_positions, strict=True))
    stops = dict(pairwise([*sorted({glyph.cluster for glyph, _ in placed}), len(text)]))
    for start, cluster in groupby(placed, lambda pair: pair[0].cluster):
        width, drawn = 0.0, ""
        for glyph, place in cluster:
            x, y, advance = (length / shaper.face.upem for length in (place.x_offset, place.y_offset, place.x_advance))
            drawn += f"{x:.4f} {y:.4f} Td <{glyph.codepoint:04x}>Tj {advance - x:.4f} {-y:.4f} Td "
            width += advance
        letters = text[start : stops[start]].encode("utf-16-be").hex()
        yield width, f"/Span<</ActualText<feff{letters}>>>BDC {drawn}EMC"


@cache
def _glyph(letter: str, font: str) -> tuple[float, str]:
    """Its advance, and its code in a PDF."""
    glyph = mupdf.fz_encode_character(FONTS[font], ord(letter))
    return mupdf.fz_advance_glyph(FONTS[font], glyph, 0), f"{glyph:04x}"


@cache
def _advance(letter: str, face: str) -> float:
    return _glyphs(letter, face).width


@cache
def _face(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)


@cache
def _shaper(font: str) -> Any:
    import uharfbuzz

    program = mupdf.FzBuffer(mupdf.ll_fz_keep_buffer(FONTS[font].m_internal.buffer))
    return uharfbuzz.Font(uharfbuzz.Face(mupdf.fz_buffer_extract_copy(program)))
