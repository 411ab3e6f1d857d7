"""Synthetic lines: set letter by letter in many typefaces at twice the strip's size, then worn and scanned."""

import logging
import random
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pymupdf
from PIL import Image, ImageDraw, ImageFont

from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.alphabet import FRACTIONS, LOWERED, RAISED, UNKNOWN
from docsum_gui.vision.lines.strip import BASELINE, ROWS, X_HEIGHT
from workshop.fit_recognizer.phrases import Phrase, cut_phrases
from workshop.fit_recognizer.wear import dotted, enlarged, scrawl, typewritten, worn
from workshop.fit_recognizer.wording import Wording
from workshop.typeset.faces import FONT_FOLDERS

X = 2 * X_HEIGHT  # pixels; the x-height of the type as it is set
HEIGHT, BASE = 128, 88  # rows of the canvas, and its baseline
WORDS_TO_A_LINE = 12
LIGATURES = re.compile("ffi|ffl|ff|fi|fl|.")
TEX_FONTS = Path("/usr/share/texlive/texmf-dist/fonts")
PROPORTIONAL_TYPED = (
    0.12  # times their weight; fitted to a fixed pitch, other faces stand in for typewriters that we lack
)
TYPED_MARKS = str.maketrans("“”‘’–—", "\"\"''--")
KERNED = re.compile("[TVWYPF][acegmnorsuA.,]|[rvwy][.,]|[AL][TVWY]")
SHIFTED = {form: plain for forms in (RAISED, LOWERED) for plain, form in forms.items()}
NOT_ROMAN = re.compile("[ſ\u0370-\u04ff\u1f00-\u1fff]")
SMALL_CAPITALS = 0.11  # share of the lines. They are labelled as capitals, or the network would waver at each letter
BARE_ONE = 0.04  # share of the lines whose figure one is an I, as in some sans-serif and old-style faces
STRUCK_OUT = 0.012  # share of the words
LOG = logging.getLogger(__name__)


class Glyph(NamedTuple):
    ink: Pixels
    left: int
    top: int  # from the baseline
    advance: float


class Style(NamedTuple):
    """How a line is set."""

    small_capitals: float  # their size, or 0 for small letters
    old_figures: bool
    small: float  # the size of raised and lowered figures
    rise: float  # pixels
    stacked: bool  # fractions have a level bar


class Typeface:
    def __init__(self, path: Path) -> None:
        probe = ImageFont.truetype(path, 200)
        self.has = cache(pymupdf.Font(fontfile=str(path)).has_glyph)
        x_height = next((-probe.getbbox(each, anchor="ls")[1] for each in "xκ" if self.has(ord(each))), 105)
        self.path, self.size = path, 200 * X / x_height
        self.font = cache(lambda scale: ImageFont.truetype(path, self.size * scale))
        self.glyph = cache(self._glyph)
        self.capital = -self.font(1).getbbox("H", anchor="ls")[1] if self.has(ord("H")) else X / 0.7
        self.is_monospaced = self.has(ord("m")) and probe.getlength("i") == probe.getlength("m")

    def _glyph(self, letters: str, scale: float, old_figures: bool) -> Glyph | None:
        """None if the font lacks it."""
        if not all(self.has(ord(letter)) for letter in letters):
            return None
        font, features = self.font(scale), ["onum" if old_figures else "lnum"]
        page = Image.new("L", (HEIGHT, HEIGHT))
        try:
            ImageDraw.Draw(page).text((X, BASE), letters, 255, font, "ls", features=features)
        except OSError as error:
            LOG.warning("%s cannot draw %r: %s", self.path.name, letters, error)
            return None
        left, top, width, height = cv2.boundingRect(pixels := np.asarray(page))
        ink = pixels[top : top + height, left : left + width].copy()
        return Glyph(ink, left - X, top - BASE, font.getlength(letters, features=features)) if width else None


@cache
def installed_fonts() -> dict[str, Path]:
    return {path.name: path for folder in (TEX_FONTS, *FONT_FOLDERS) for path in sorted(folder.rglob("*.[ot]tf"))}


@cache
def typefaces(blackletter: bool) -> dict[Typeface, float]:
    """Those of typefaces.txt, and how often each is used."""
    installed = installed_fonts()
    listed = Path(__file__).with_name("typefaces.txt").read_text("utf-8").split("# Blackletter\n")[blackletter]
    weights = {}
    for package, weight, *names in (line.split() for line in listed.splitlines() if not line.startswith("#")):
        if missing := [name for name in names if name not in installed]:
            raise FileNotFoundError(f"{missing[0]} of {package} is missing: run `make fonts`")
        for place, name in enumerate(names):
            weights[Typeface(installed[name])] = float(weight) * (0.6 / (len(names) - 1) if place else 1)
    return weights


@cache
def _faces_with(letter: str, blackletter: bool, typed: bool) -> tuple[list[Typeface], list[float]]:
    faces = {face: weight for face, weight in typefaces(blackletter).items() if face.has(ord(letter))}
    shares = [
        weight * (PROPORTIONAL_TYPED if typed and not face.is_monospaced else 1) for face, weight in faces.items()
    ]
    return list(faces), shares


def synthetic_phrases(corpus: Path, script: str, lines: int, typed_share: float) -> Iterator[Phrase]:
    """Phrases from that many lines. A share of them is typed: set at a fixed pitch, and worn harder."""
    rng, noise = random.Random(script), np.random.default_rng(list(script.encode()))
    wording = Wording(corpus, script, rng)
    for _ in range(lines):
        words, typed = wording.line(WORDS_TO_A_LINE), rng.random() < typed_share
        rarest = (
            "x"
            if script in ("latin", "blackletter", "unreadable")
            else max(filter(str.isalpha, text := "".join(words)), default=text[0])
        )
        faces, weights = _faces_with(rarest, script == "blackletter", typed)
        if not faces:
            continue
        face = rng.choices(faces, weights)[0]
        if script == "blackletter" and face.has(ord("ſ")):
            words = [re.sub(r"s(?=\w)", "ſ", word) for word in words]
        canvas, edges, words = set_line(face, words, rng, typed)
        if not words:
            continue
        # Vision misjudges the x-height of a line of capitals or digits, and of a short one.
        small_letters = sum(map(str.islower, text := "".join(words))) / len(text)
        scale = rng.gauss(1, 0.04)
        if small_letters < 0.4 or rng.random() < 0.06:
            scale *= rng.choice((1, X / face.capital / 0.7, X / face.capital / 0.7, rng.uniform(0.66, 1.3)))
        if not typed and rng.random() < (0.4 if small_letters < 0.4 else 0.1):
            canvas = enlarged(canvas, rng)
        stretch = scale * (rng.uniform(0.85, 1.25) if typed else rng.triangular(0.7, 1.35, 1))
        top = 2 * BASELINE + rng.gauss(0, 0.7) - BASE * scale
        if small_letters < 0.1 and rng.random() < 0.35:  # and the baseline of figures, in old style or in a table
            top -= X * rng.uniform(-0.35, 0.4)
        slant = rng.gauss(0, 0.025) - 0.2 * (rng.random() < 0.02)
        matrix = np.array([[stretch, slant, -slant * BASE], [0, scale, top]])
        line = cv2.warpAffine(canvas, matrix, (2 * int(canvas.shape[1] * stretch / 2), 2 * ROWS))
        if typed and rng.random() < 0.75:
            line = rng.choice((typewritten, dotted))(line, rng)
        if script == "unreadable":  # upside down, or no print at all
            line = rng.choice((np.roll(line[::-1, ::-1], rng.randint(-4, 8), 0), scrawl(line.shape[1], rng)))
            edges = [canvas.shape[1] - edge for edge in reversed(edges)]
            words.reverse()
        yield from cut_phrases(worn(line, rng, noise), [int(edge * stretch / 2) for edge in edges], words)


def _glyph_of(face: Typeface, unit: str, style: Style) -> Glyph | None:
    """A character or a ligature. What is raised or lowered is made of the face's plain figures."""
    if (plain := SHIFTED.get(unit)) is not None:
        rise = style.rise if unit in RAISED.values() else -0.5 * style.rise
        glyph = face.glyph("–" if plain == "-" else plain, style.small, False)
        return glyph and glyph._replace(top=glyph.top - round(rise))
    if unit in FRACTIONS and (style.stacked or not face.has(ord(unit))):
        over, under = (face.glyph(each, 0.55, False) for each in unicodedata.normalize("NFKC", unit)[::2])
        return over and under and _stacked(over.ink, under.ink)
    if style.small_capitals and unit.islower():
        return face.glyph(unit.upper(), style.small_capitals, False)
    return face.glyph(unit, 1, style.old_figures and unit.isdigit())


def _stacked(over: Pixels, under: Pixels) -> Glyph:
    """A fraction with a level bar."""
    width = max(over.shape[1], under.shape[1]) + 4
    parts = [np.pad(ink, ((2, 2), (2, width - 2 - ink.shape[1]))) for ink in (over, under)]
    ink = np.vstack([parts[0], np.full((2, width), 255, np.uint8), parts[1]])
    return Glyph(ink, 1, 7 - len(ink), width + 2)


def _strike(canvas: Pixels, left: float, right: float, rng: random.Random) -> None:
    """Rule a word through, once or twice, as a printer or a pen does."""
    slope, thickness = rng.choice((0, 0, 0.12)) * X, rng.choice((1, 2, 2, 3, 4))
    for height in (0.35, 0.7) if rng.random() < 0.15 else (rng.uniform(0.38, 0.72),):
        ends = [(round(x + rng.uniform(-2, 2)), round(BASE - height * X + rng.gauss(0, slope))) for x in (left, right)]
        cv2.line(canvas, ends[0], ends[1], 255, thickness)


def _at_pitch(glyph: Glyph, pitch: float, is_letter: bool) -> Glyph:
    """The glyph in the middle of a typewriter's cell. A letter is stretched or squeezed most of the way to fill it."""
    height, width = glyph.ink.shape
    stretch = min((pitch / glyph.advance) ** 0.85, 1.6) if is_letter else 1.2
    ink = cv2.resize(glyph.ink, (max(round(width * stretch), 1), height))
    return Glyph(ink, round((pitch - ink.shape[1]) / 2), glyph.top, pitch)


def set_line(
    face: Typeface, words: list[str], rng: random.Random, typed: bool
) -> tuple[Pixels, list[float], list[str]]:
    """The picture, the edges between its words, and those of the words that the face can print."""
    is_roman = not typed and not NOT_ROMAN.search("".join(words))
    small_capitals = rng.choice((X / face.capital, 0.72, 0.78, 0.84)) * (rng.random() < SMALL_CAPITALS * is_roman)
    small = rng.choice((0.58, 0.66, 0.74, 0.8))
    style = Style(small_capitals, rng.random() < 0.33, small, X * rng.uniform(0.55, 0.95), rng.random() < 0.3)
    pitch = X * rng.uniform(1.2, 1.55) if typed and not face.is_monospaced else face.font(1).getlength("m")
    # Many typewriters have a long hyphen, and no key for the figure one.
    keys = {key: struck_as for key, struck_as in ("-–", "1l") if typed and rng.random() < 0.35}
    if not typed and rng.random() < BARE_ONE:
        keys["1"] = "I"
    ligatures = not (typed or face.is_monospaced or small_capitals) and rng.random() < 0.8
    tracking = X * rng.choice((-0.06, -0.03, 0, 0, 0, 0, 0.03, 0.07))
    if rng.random() < (0.35 if small_capitals or "".join(words).isupper() else 0.05):
        tracking = X * rng.triangular(0.08, 0.85, 0.2)
    space = X * rng.choice((0.42, 0.5, 0.6, 0.7, 0.8, 1, 1.3, 1.9)) + 2 * max(tracking, 0)
    if typed or face.is_monospaced:
        space = pitch * rng.choice((1, 1, 1, 1.5))
    wobble = rng.choice((0, 0.4, 0.9, 1.3) if typed or face.is_monospaced else (0, 0, 0.3, 0.6))
    thin = X * rng.uniform(0.2, 0.5) * (rng.random() < 0.3)  # old printers set this inside quotes and before ";"
    placed, edges, kept, strikes, x = [], [], [], [], 16.0
    for word in words:
        level, _, raised = (word.translate(TYPED_MARKS) if typed else word).partition("^")
        units = LIGATURES.findall(level) if ligatures else list(level)
        glyphs = [_glyph_of(face, keys.get(unit, unit), style) for unit in units]
        glyphs += [face.glyph(unit, small, False) for unit in raised]
        if not units or None in glyphs:
            continue
        is_raised = [unit in RAISED.values() for unit in units]
        edges.append(x - 3)
        kept.append((level.upper() if small_capitals else level) + raised)
        for place, (unit, glyph) in enumerate(zip([*units, *raised], filter(None, glyphs), strict=True)):
            if typed and not face.is_monospaced:
                glyph = _at_pitch(glyph, pitch, unit.isalnum())
            elif place and place < len(units):
                x += thin * (unit in ";:?!”»" or units[place - 1] in "“‘«")
                x -= 0.14 * X * (ligatures and KERNED.match(units[place - 1] + unit) is not None)
            across, down = (rng.gauss(0, wobble), rng.gauss(0, wobble)) if wobble else (0, 0)
            # A comma between raised figures is raised too.
            down -= style.rise * (
                place >= len(units) or (unit == "," and is_raised[place - 1 : place + 2 : 2] == [True, True])
            )
            placed.append((glyph.ink, max(round(x + glyph.left + across), 0), round(BASE + glyph.top + down)))
            x += glyph.advance + tracking
        if len(units) > 1 and rng.random() < STRUCK_OUT:
            strikes.append((edges[-1] + 3, x))
            kept[-1] = UNKNOWN
        x += space * rng.uniform(0.9, 1.15) + X * rng.uniform(1, 4) * (rng.random() < 0.08)
    canvas = np.zeros((HEIGHT, int(x) + 4 * X), np.uint8)
    for ink, left, top in placed:
        spot = canvas[max(top, 0) : top + len(ink), left : left + ink.shape[1]]
        np.maximum(spot, ink[: len(spot), : spot.shape[1]], out=spot)
    for ends in strikes:
        _strike(canvas, *ends, rng)
    if rng.random() < 0.25:  # the lines above and below show in a tightly set page
        lead = round(X * rng.uniform(2.05, 2.5))
        others = np.roll(canvas, rng.randrange(40, 400), axis=1)
        canvas[:-lead] |= others[lead:]
        canvas[lead:] |= others[:-lead]
    if rng.random() < 0.02:
        row = BASE + rng.randint(2, 8)
        canvas[row : row + rng.randint(1, 3)] = 255
    return canvas, [*edges, x - 3], kept
