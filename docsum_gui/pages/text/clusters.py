"""Gives back to each glyph the letters that it stands for, in the scripts whose letters join or change places.

MuPDF turns right-to-left words round letter by letter, which swaps the letters of a ligature and strands vowel marks.
It also repeats letters of the clusters of Indian scripts.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from math import isclose
from statistics import median
from typing import Any

from pymupdf import mupdf
from unicode_segmentation_rs import graphemes

from docsum_gui.core.quoting.writing import has_right_to_left, has_shaped
from docsum_gui.pages.text.letters import Char, Line, chars_of

INDIAN = re.compile("[\u0900-\u109f\u1780-\u17ff]")  # and the scripts of south-east Asia that come from them
STRETCH = "\u0640"  # the stroke that lengthens an Arabic word to justify its line
KERNS = (0.1, 0.5)  # ems of white that may be taken for a space, and yet lie within a word
FLAT = 0.16  # ems; a glyph so flat, for which the file gives no letter, is that stroke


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
                if not advances or letter == "\ufffd":
                    ink = mupdf.ll_fz_bound_glyph(span.font, item.gid, mupdf.fz_identity)
                    advances &= ink.y1 - ink.y0 > FLAT
                    middle = middle if advances else (ink.x0 + ink.x1) / 2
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
    bases = _with_marks(device.glyphs)
    known = {glyph.key: glyph for glyph in bases}
    every = {glyph.key: replace(glyph, text="") for glyph in device.glyphs if not glyph.advances} | known
    lost = known.keys() - {_key(char) for line in lines for char in chars_of(line) if _has_width(char)}
    for line in lines:
        is_shaped = has_shaped("".join(char["c"] for char in chars_of(line)))  # or else MuPDF's spaces hold
        for span in line["spans"]:
            chars = (c for c in span["chars"] if _has_width(c) or _key(c) in lost or (c["c"] == " " and not is_shaped))
            span["chars"] = [_cluster(char, every.get(_key(char))) for char in chars]
        if is_shaped:
            _close_up(chars_of(line), max(line["spans"][0]["size"], 1))
    return lines


def _with_marks(glyphs: list[_Glyph]) -> list[_Glyph]:
    """The glyphs that take up room, with the text of their marks.

    In right-to-left text, a program paints all marks before their letters or all after them. Most lie over their own.
    """
    bases, marks = list[_Glyph](), list[tuple[int, _Glyph]]()  # each mark with the number of the base that follows it
    for glyph in glyphs:
        if glyph.advances:
            bases.append(glyph)
        elif bases and INDIAN.match(glyph.text):
            bases[-1].text += glyph.text
        elif glyph.text.strip("\ufffd" + STRETCH):
            marks.append((len(bases), glyph))
    between = [(mark, *bases[place - 1 : place + 1]) for place, mark in marks if 0 < place < len(bases)]
    are_after = 2 * sum(_distance(mark, one) < _distance(mark, other) for mark, one, other in between) > len(between)
    for place, mark in marks if are_after else reversed(marks):
        if 0 <= place - are_after < len(bases):
            bases[place - are_after].text += mark.text
    return bases


def _close_up(chars: list[Char], em: float) -> None:
    """Where a line has its spaces painted, other white is within a word, as kerning leaves it after some letters."""
    chars.sort(key=lambda char: char["bbox"][0])
    pairs = [(one, other) for one, other in pairwise(chars) if " " not in (one["c"], other["c"])]
    kerned = [(one, other) for one, other in pairs if KERNS[0] < (other["bbox"][0] - one["bbox"][2]) / em < KERNS[1]]
    spaces = [char["bbox"][2] - char["bbox"][0] for char in chars if char["c"] == " "]
    for one, other in kerned if 2 * len(kerned) < len(spaces) else ():
        if not isclose(other["bbox"][0] - one["bbox"][2], median(spaces), rel_tol=0.05):  # a space that is not painted
            one["bbox"] = *one["bbox"][:2], other["bbox"][0], one["bbox"][3]


def _key(char: Char) -> tuple[float, float, str]:
    return char["origin"][0], char["origin"][1], _plain(char["c"])[0]


def _has_width(char: Char) -> bool:
    """Unlike a mark, the rest of a ligature, or a space that MuPDF has supplied."""
    x0, y0, x1, y1 = char["bbox"]
    return not char["synthetic"] and x0 != x1 and y0 != y1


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
