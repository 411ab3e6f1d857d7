"""Gives back to each glyph the letters that it stands for, in the scripts whose letters join or change places.

MuPDF turns right-to-left words round letter by letter, which swaps the letters of a ligature and strands vowel marks.
It also repeats letters of the clusters of Indian scripts.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pymupdf import mupdf
from unicode_segmentation_rs import graphemes

from docsum_gui.core.quoting.writing import has_right_to_left
from docsum_gui.pages.text.letters import Line

INDIAN = re.compile("[\u0900-\u109f\u1780-\u17ff]")  # and the scripts of south-east Asia that come from them
STRETCH = "\u0640"  # the stroke that lengthens an Arabic word to justify its line

Char = dict[str, Any]  # as MuPDF gives it


@dataclass
class _Glyph:
    key: tuple[float, float, str]  # by which MuPDF's character is known: its origin and its first letter
    text: str
    centre: float  # across the page, of its advance, or of its ink if it has none
    advances: bool


class _Glyphs(mupdf.FzDevice2):
    """A MuPDF device that lists the glyphs as they are painted."""

    def __init__(self) -> None:
        super().__init__()
        self.glyphs: list[_Glyph] = []
        self._replacements: list[tuple[int, str]] = []  # that are open: the first glyph of each, and its text
        for name in ("fill_text", "stroke_text", "ignore_text", "begin_metatext", "end_metatext"):
            getattr(self, f"use_virtual_{name}")()

    def fill_text(self, _: Any, text: Any, ctm: Any, *rest: Any) -> None:
        span = text.head
        while span:
            scale = mupdf.ll_fz_concat(span.trm, ctm).a
            for item in map(mupdf.FzTextSpan(span).items, range(span.len)):
                letter = _plain(chr(item.ucs)) if 0 < item.ucs < 0x110000 else "\ufffd"
                if item.gid < 0 and self.glyphs:  # the rest of a ligature
                    self.glyphs[-1].text += letter
                    continue
                origin, middle = mupdf.ll_fz_transform_point_xy(item.x, item.y, ctm), item.adv / 2
                advances = item.adv > 0 and letter != STRETCH and unicodedata.category(letter[0]) != "Mn"
                if not advances:
                    ink = mupdf.ll_fz_bound_glyph(span.font, item.gid, mupdf.fz_identity)
                    middle = (ink.x0 + ink.x1) / 2
                self.glyphs.append(_Glyph((origin.x, origin.y, letter[0]), letter, origin.x + scale * middle, advances))
            span = span.next

    ignore_text = fill_text

    def stroke_text(self, _: Any, text: Any, stroke: Any, ctm: Any, *rest: Any) -> None:
        self.fill_text(_, text, ctm)

    def begin_metatext(self, _: Any, kind: int, text: str) -> None:
        self._replacements.append((len(self.glyphs), text if kind == mupdf.FZ_METATEXT_ACTUALTEXT else ""))

    def end_metatext(self, *_: Any) -> None:
        """The text that the file gives for a cluster of glyphs (ActualText) goes to the first that takes up room."""
        first, text = self._replacements.pop() if self._replacements else (0, "")
        if len((text or "").split()) == 1 and (cluster := self.glyphs[first:]):
            for glyph in cluster:
                glyph.text = ""
            max(cluster, key=lambda glyph: glyph.advances).text = _plain(text)


def with_clusters(lines: list[Line], paint: Callable[[mupdf.FzDevice2], object]) -> list[Line]:
    """Leave in the lines a character for each glyph that takes up room, with all its letters from left to right."""
    paint(device := _Glyphs())
    bases: list[_Glyph] = []
    marks: list[
        _Glyph
    ] = []  # since the last base. In right-to-left text, most programs paint them before their letter.
    for glyph in device.glyphs:
        if glyph.advances:
            for mark in reversed(marks):
                near = [base for base in (glyph, *bases[-1:]) if not base.text.isspace()] or [glyph]
                min(near, key=partial(_distance, mark)).text += mark.text
            bases.append(glyph)
            marks = []
        elif bases and INDIAN.match(glyph.text):
            bases[-1].text += glyph.text
        elif glyph.text != "\ufffd":
            marks.append(glyph)
    spans, known = [span for line in lines for span in line["spans"]], {glyph.key: glyph for glyph in bases}
    wide = {_key(char) for span in spans for char in span["chars"] if _has_width(char)}
    for span in spans:
        chars = (char for char in span["chars"] if _has_width(char) or (_key(char) in known and _key(char) not in wide))
        span["chars"] = [_cluster(char, known.get(_key(char))) for char in chars]
    return lines


def _key(char: Char) -> tuple[float, float, str]:
    return char["origin"][0], char["origin"][1], _plain(char["c"])[0]


def _has_width(char: Char) -> bool:
    """Unlike a mark, the rest of a ligature, or a space that MuPDF has supplied."""
    return not char["synthetic"] and char["bbox"][0] != char["bbox"][2]


def _cluster(char: Char, glyph: _Glyph | None) -> Char:
    """A character with the letters and the width of its glyph, which MuPDF may have mistaken for the mark before it."""
    text = unicodedata.normalize("NFC", (glyph.text if glyph else char["c"]).replace(STRETCH, ""))
    text = "".join(reversed(graphemes(text, True))) if len(text) > 1 and has_right_to_left(text) else text
    x0, y0, x1, y1 = char["bbox"]
    return char | {"text": text, "bbox": (x0, y0, 2 * glyph.centre - x0 if glyph and x0 == x1 else x1, y1)}


def _distance(mark: _Glyph, base: _Glyph) -> float:
    """How far a mark lies outside a letter, along the line and across it."""
    return abs(mark.centre - base.centre) - abs(base.centre - base.key[0]) + abs(mark.key[1] - base.key[1])


def _plain(text: str) -> str:
    """With plain letters for ligatures, and for the forms that they take within a word."""
    return "".join(unicodedata.normalize("NFKC", c).lstrip() or c if "\ufb00" <= c < "\ufeff" else c for c in text)
