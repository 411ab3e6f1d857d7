"""Synthetic lines: set letter by letter in many typefaces at twice the strip's size, then worn and scanned."""

import logging
import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pymupdf
from PIL import Image, ImageDraw, ImageFont

from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.alphabet import UNKNOWN
from docsum_gui.vision.lines.strip import BASELINE, ROWS, X_HEIGHT
from workshop.fit_recognizer.phrases import Phrase, cut_phrases
from workshop.fit_recognizer.wear import struck, worn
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
LOG = logging.getLogger(__name__)


class Glyph(NamedTuple):
    ink: Pixels
    left: int
    top: int  # from the baseline
    advance: float


class Typeface:
    def __init__(self, path: Path) -> None:
        probe = ImageFont.truetype(path, 200)
        self.path, self.size = path, 200 * X / -probe.getbbox("x", anchor="ls")[1]
        self.font = cache(lambda scale: ImageFont.truetype(path, self.size * scale))
        self.glyph = cache(self._glyph)
        self.capital = -self.font(1).getbbox("H", anchor="ls")[1]
        self.is_monospaced = probe.getlength("i") == probe.getlength("m")
        self.has = cache(pymupdf.Font(fontfile=str(path)).has_glyph)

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


def typefaces() -> tuple[list[Typeface], list[float]]:
    """Those of typefaces.txt, and how often each is used."""
    installed = {path.name: path for folder in (TEX_FONTS, *FONT_FOLDERS) for path in sorted(folder.rglob("*.[ot]tf"))}
    faces, weights = [], []
    for line in Path(__file__).with_name("typefaces.txt").read_text("utf-8").splitlines()[1:]:
        package, weight, *names = line.split()
        if missing := [name for name in names if name not in installed]:
            raise FileNotFoundError(f"{missing[0]} of {package} is missing: run `make fonts`")
        faces += [Typeface(installed[name]) for name in names]
        others = len(names) - 1
        weights += [float(weight), *(0.6 * float(weight) / others for _ in range(others))]
    return faces, weights


def synthetic_phrases(corpus: Path, lines: int, seed: int, typed: bool = False) -> Iterator[Phrase]:
    """Phrases from that many lines. `typed` sets them at a fixed pitch, and wears them harder."""
    rng, noise = random.Random(seed), np.random.default_rng(seed)
    wording = Wording(corpus, rng)
    faces, weights = _typefaces()
    if typed:
        weights = np.multiply(weights, [1 if face.is_monospaced else PROPORTIONAL_TYPED for face in faces]).tolist()
    for face in rng.choices(faces, weights, k=lines):
        foreign = rng.random() < 0.035
        words = wording.foreign(WORDS_TO_A_LINE) if foreign else wording.line(WORDS_TO_A_LINE)
        canvas, edges, words = set_line(face, words, rng, typed)
        if not words:
            continue
        if foreign:
            words = [UNKNOWN * len(word) for word in words]
        # Vision misjudges the x-height of a line of capitals or digits, and of a short one.
        small_letters = sum(map(str.islower, text := "".join(words))) / len(text)
        scale = rng.gauss(1, 0.04)
        if small_letters < 0.4 or rng.random() < 0.04:
            scale *= rng.choice((1, X / face.capital / 0.7, X / face.capital / 0.7, rng.uniform(0.68, 1.3)))
        stretch = scale * (rng.uniform(0.85, 1.25) if typed else rng.triangular(0.74, 1.3, 1))
        top = 2 * BASELINE + rng.gauss(0, 0.7) - BASE * scale
        if small_letters < 0.1 and rng.random() < 0.25:  # and the baseline of old-style figures, which descend
            top -= X * rng.uniform(-0.1, 0.45)
        slant = rng.gauss(0, 0.025) - 0.2 * (rng.random() < 0.02)
        matrix = np.array([[stretch, slant, -slant * BASE], [0, scale, top]])
        line = cv2.warpAffine(canvas, matrix, (2 * int(canvas.shape[1] * stretch / 2), 2 * ROWS))
        if typed and rng.random() < 0.6:
            line = struck(line, rng)
        yield from cut_phrases(worn(line, rng, noise), [int(edge * stretch / 2) for edge in edges], words)


_typefaces = cache(typefaces)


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
    small_capitals, old_figures = rng.random() < 0.06 * (not typed), rng.random() < 0.4
    pitch = X * rng.uniform(1.2, 1.55) if typed and not face.is_monospaced else face.font(1).getlength("m")
    # Many typewriters have a long hyphen, and no key for the figure one.
    keys = {key: struck_as for key, struck_as in ("-–", "1l") if typed and rng.random() < 0.35}
    ligatures = not (typed or face.is_monospaced or small_capitals) and rng.random() < 0.8
    tracking = X * rng.choice((-0.06, -0.03, 0, 0, 0, 0, 0.03, 0.07))
    if rng.random() < (0.35 if small_capitals or "".join(words).isupper() else 0.015):
        tracking = X * rng.uniform(0.08, 0.45)
    space = X * rng.choice((0.42, 0.5, 0.6, 0.7, 0.8, 1, 1.3, 1.9)) + 2 * max(tracking, 0)
    if typed or face.is_monospaced:
        space = pitch * rng.choice((1, 1, 1, 1.5))
    wobble = rng.choice((0, 0.4, 0.9, 1.3) if typed or face.is_monospaced else (0, 0, 0.3, 0.6))
    thin = X * rng.uniform(0.2, 0.5) * (rng.random() < 0.3)  # old printers set this inside quotes and before ";"
    placed, edges, kept, x = [], [], [], 16.0
    for word in words:
        level, _, raised = (word.translate(TYPED_MARKS) if typed else word).partition("^")
        units = LIGATURES.findall(level) if ligatures else list(level)
        glyphs = [
            face.glyph(unit.upper(), 0.76, False)
            if small_capitals and unit.islower()
            else face.glyph(keys.get(unit, unit), 1, old_figures and unit.isdigit())
            for unit in units
        ] + [face.glyph(unit, 0.65, False) for unit in raised]
        if not units or None in glyphs:
            continue
        edges.append(x - 3)
        kept.append(level + raised)
        for place, (unit, glyph) in enumerate(zip([*units, *raised], filter(None, glyphs), strict=True)):
            if typed and not face.is_monospaced:
                glyph = _at_pitch(glyph, pitch, unit.isalnum())
            elif place and place < len(units):
                x += thin * (unit in ";:?!”»" or units[place - 1] in "“‘«")
                x -= 0.14 * X * (ligatures and KERNED.match(units[place - 1] + unit) is not None)
            across, down = (rng.gauss(0, wobble), rng.gauss(0, wobble)) if wobble else (0, 0)
            down -= 0.7 * X * (place >= len(units))
            placed.append((glyph.ink, max(round(x + glyph.left + across), 0), round(BASE + glyph.top + down)))
            x += glyph.advance + tracking
        x += space * rng.uniform(0.9, 1.15) + X * rng.uniform(1, 4) * (rng.random() < 0.08)
    canvas = np.zeros((HEIGHT, int(x) + 4 * X), np.uint8)
    for ink, left, top in placed:
        spot = canvas[max(top, 0) : top + len(ink), left : left + ink.shape[1]]
        np.maximum(spot, ink[: len(spot), : spot.shape[1]], out=spot)
    if rng.random() < 0.25:  # the lines above and below show in a tightly set page
        lead = round(X * rng.uniform(2.05, 2.5))
        others = np.roll(canvas, rng.randrange(40, 400), axis=1)
        canvas[:-lead] |= others[lead:]
        canvas[lead:] |= others[:-lead]
    if rng.random() < 0.02:
        row = BASE + rng.randint(2, 8)
        canvas[row : row + rng.randint(1, 3)] = 255
    return canvas, [*edges, x - 3], kept
