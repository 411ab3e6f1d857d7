"""Typefaces: their glyphs and measures, and the families to choose from."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import pymupdf

from docsum_gui.core.layout import Box

FONT_FOLDERS = (Path("/usr/share/fonts"), Path("/usr/share/texmf/fonts"))
LIGATURES = {"fi": "\ufb01", "fl": "\ufb02"}
# The one kind of kerning that changes how a word is read: a mark tucked under an overhanging letter.
KERNED_PAIR = re.compile(r"[rvwyFPTVWY][.,]")
KERN = 0.06  # ems


class Shaped(NamedTuple):
    """A string in one face. Lengths are in ems from its origin, y down."""

    glyphs: str  # the inside of a PDF TJ array
    advance: float
    ink: Box


class Typeface:
    def __init__(self, name: str) -> None:
        """`name` is that of a font built into MuPDF, or of an installed font file."""
        self.font = _open_file(_installed()[name]) if "." in name else pymupdf.Font(name)
        self.glyph = cache(self._glyph)
        self.shape = lru_cache(maxsize=1 << 14)(self._shape)
        self.x_height = -self.glyph("x")[2].y0
        self.cap_height = -self.glyph("H")[2].y0
        self.is_monospaced = self.glyph("i")[1] == self.glyph("m")[1]
        self.space = self.glyph("m")[1] if self.is_monospaced else max(self.glyph(" ")[1], 0.24)

    def has(self, character: str) -> bool:
        return self.glyph(character)[0] > 0

    def _glyph(self, character: str) -> tuple[int, float, Box]:
        code = ord(character)
        x0, y0, x1, y1 = self.font.glyph_bbox(code)
        return self.font.has_glyph(code), self.font.glyph_advance(code), Box(x0, -y1, x1, -y0)

    def _shape(self, text: str, tracking: float, refined: bool) -> Shaped:
        refined = refined and not self.is_monospaced
        for letters, ligature in LIGATURES.items():
            if refined and self.has(ligature):
                text = text.replace(letters, ligature)
        glyphs, inks, pen = [], [], 0.0
        for place, character in enumerate(text):
            number, advance, ink = self.glyph(character)
            extra = tracking - (KERN if refined and KERNED_PAIR.match(text, place) else 0)
            glyphs.append(f"<{number:04x}>{-1000 * extra:.0f}" if extra else f"<{number:04x}>")
            inks.append((pen + ink.x0, ink.y0, pen + ink.x1, ink.y1))
            pen += advance + extra
        x0, y0, x1, y1 = zip(*inks, strict=True)
        return Shaped("".join(glyphs), pen, Box(min(x0), min(y0), max(x1), max(y1)))


class Family(NamedTuple):
    kind: Literal["serif", "sans", "mono"]
    regular: str
    bold: str
    italic: str
    bold_italic: str

    def face(self, bold: bool = False, italic: bool = False) -> Typeface:
        return _face(self[1 + bold + 2 * italic])


TIMES = Family("serif", "tiro", "tibo", "tiit", "tibi")
HELVETICA = Family("sans", "helv", "hebo", "heit", "hebi")
COURIER = Family("mono", "cour", "cobo", "coit", "cobi")
BUILT_IN = (TIMES, HELVETICA, COURIER)


@cache
def all_families() -> tuple[Family, ...]:
    """The built-in families and those of families.txt, which `make fonts` installs."""
    lines = Path(__file__).with_name("families.txt").read_text("utf-8").splitlines()
    families = []
    for _package, kind, pattern, *styles in (line.split() for line in lines if not line.startswith("#")):
        families.append(Family(kind, *(pattern.replace("*", style.strip("_")) for style in styles)))  # type: ignore[arg-type]
    if missing := [name for family in families for name in family[1:] if name not in _installed()]:
        raise FileNotFoundError(f"{len(missing)} fonts are missing, {missing[0]} first: run `make fonts`")
    return (*BUILT_IN, *families)


_face = cache(Typeface)


def _open_file(path: Path) -> pymupdf.Font:
    """PyMuPDF's own way to open one gives every glyph the bounding box of the whole font."""
    font, use_glyph_boxes = pymupdf.Font(), 1
    font.this = pymupdf.mupdf.fz_new_font_from_file(None, str(path), 0, use_glyph_boxes)
    return font


@cache
def _installed() -> dict[str, Path]:
    return {path.name: path for folder in FONT_FOLDERS for path in folder.rglob("*.[ot]tf")}
