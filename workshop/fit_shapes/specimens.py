"""Type specimens: pages crowded with the punctuation, capitals and cue words that real pages have too few of."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import pymupdf

from docsum_gui.core.cues import Cue
from docsum_gui.pages.text.word_forms import CORE, cue_spellings
from workshop.fit_shapes.truth import TrueWord
from workshop.typeset.faces import Family

WIDTH, HEIGHT, MARGIN = 480, 620, 30  # points

# Ways to punctuate a word, and how often. "^" starts what is raised, and "_" is a thin space.
PUNCTUATIONS = {
    "{}": 1100, "{}.": 130, "{},": 70, "{};": 14, "{}:": 20, "{}?": 14, "{}!": 4, "{}-": 14,
    "({}": 14, "{})": 10, "{}).": 14, "{}),": 7, "{}.)": 4, "({})": 5, "[{}": 2, "{}].": 2,
    "“{}": 10, "{}”": 5, "{}.”": 10, "{},”": 6, "{}”.": 3, "{}?”": 2, '"{}': 5, '{}."': 6, '{},"': 3,
    "‘{}’": 3, "{}’s": 5, "“_{}": 2, "{}._”": 2, "{}_;": 3, "{}_:": 3, "{}_?": 3,
    "{}.^{n}": 14, "{}.^{n},{m}": 8, "{}.^{n}–{m}": 4, "{}.^[{n}]": 3, "{},^{n}": 9, "{},^{n},{m}": 4,
    "{}^{n}": 6, "{}^{n},{m}": 4, "{}^{n}^.": 8, "{}^{n},{m}^.": 4, "{}^{n}^,": 4,
    "[{n}].": 9, "[{n}],": 4, "[{n}]": 4, "{n}].": 4, "{n}.": 10, "{n},": 5, "{n}.{m}": 6, "{n}": 10, "({n}).": 4,
    "{n}%.": 2, "{I}.": 14, "{I}.,": 4, "{I}.{J}.": 3, "{I}": 5,
    "•": 4, "–": 3, "=": 3, "&": 2, "±": 1, "<": 1, "*{}": 1,
}  # fmt: skip
CAPITALS = "ABCDEFGHIIJKLMNOPRSTVW"


@dataclass(frozen=True)
class _Setting:
    """What holds for a few lines."""

    size: float
    style: tuple[bool, bool]  # bold, italic
    case: str  # "as written", "title", "capitals" or "small capitals"
    cues: float  # the share of words that are cues
    underlined: bool
    measure: float  # the share of the line that is filled


def cue_words(group: Collection[Cue]) -> list[str]:
    """The group's spellings, to draw from. The first of each cue is its commonest, and is there four times."""
    by_cue = [[spelling for spelling, cue in cue_spellings().items() if cue is one] for one in sorted(group)]
    return [spelling for spellings in by_cue for spelling in spellings + spellings[:1] * 3]


def specimen(
    family: Family, size: float, prose: list[str], cues: list[str], rng: random.Random
) -> tuple[pymupdf.Page, list[TrueWord]]:
    """A page of that prose, with words drawn from `cues` strewn among it."""
    page = pymupdf.open().new_page(width=WIDTH, height=HEIGHT)
    writer, truth = pymupdf.TextWriter(page.rect), []
    leading = rng.uniform(1.08, 1.4)
    stops = (1.0, 0.0, 0.0)
    if rng.random() < 0.4:
        stops = (rng.uniform(0.75, 1.7), rng.uniform(-0.06, 0.08), rng.uniform(-0.02, 0.06))
    typesetter = _Typesetter(family, rng.choice((0.7, 0.85, 1, 1, 1.2)), rng.choice((0, 0, 0.008, 0.016)), stops, rng)
    source = iter(prose[rng.randrange(len(prose) // 4) :] * 20)
    y = MARGIN + size
    while y < HEIGHT - MARGIN - 60:
        setting, count = _next_setting(rng, size)
        for _ in range(count):
            y += setting.size * leading
            line = list(typesetter.set_line(writer, _tokens(source, cues, setting, rng), setting, y))
            if setting.underlined and line:
                page.draw_line((MARGIN, y + 0.13 * size), (line[-1].right, y + 0.13 * size), width=0.05 * size)
            truth += line
    writer.write_text(page)
    _scribble(page, y + size, rng)
    return page, truth


def _next_setting(rng: random.Random, size: float) -> tuple[_Setting, int]:
    if rng.random() < 0.5:
        style = (False, rng.random() < 0.1)
        return _Setting(size * rng.choice((1, 1, 1, 0.85)), style, "as written", 0.1, False, 1), rng.randint(3, 5)
    style = rng.choice(((True, False), (True, False), (False, False), (False, True), (True, True)))
    case = rng.choice(("as written", "title", "title", "title", "capitals", "capitals", "small capitals"))
    size *= rng.choice((0.9, 1, 1, 1.15, 1.3, 1.7))
    return _Setting(size, style, case, 0.6, rng.random() < 0.06, rng.choice((0.05, 0.3, 1, 1))), 1


def _tokens(source: Iterator[str], cues: list[str], setting: _Setting, rng: random.Random) -> Iterator[str]:
    for pattern in rng.choices(list(PUNCTUATIONS), list(PUNCTUATIONS.values()), k=40):
        word = rng.choice(cues) if rng.random() < setting.cues else next(source)
        if setting.case != "as written" or rng.random() < 0.08:
            word = word.upper() if setting.case == "capitals" else word[0].upper() + word[1:]
        if pattern != "{}" and (core := CORE.search(word)):
            word = core[0]
        n, m = (rng.randint(1, rng.choice((9, 60))) for _ in range(2))
        yield pattern.format(word, n=n, m=m, I=rng.choice(CAPITALS), J=rng.choice(CAPITALS))


@dataclass(frozen=True)
class _Typesetter:
    family: Family
    spacing: float  # times the font's own space
    wobble: float  # ems by which worn type and typewriters miss their place
    stops: tuple[float, float, float]  # periods and commas: times their size, and ems right and down from their place
    rng: random.Random

    def set_line(
        self, writer: pymupdf.TextWriter, tokens: Iterator[str], setting: _Setting, y: float
    ) -> Iterator[TrueWord]:
        rng, size, x = self.rng, setting.size, float(MARGIN)
        space = self.family.face().space * size * self.spacing * rng.choice((0.8, 0.9, 1, 1, 1.2, 1.5, 2.2, 3))
        tracking = size * rng.choice(
            (0.04, 0.1) if "capitals" in setting.case and rng.random() < 0.3 else (-0.025, -0.012, 0, 0, 0.015)
        )
        for token in tokens:
            style = setting.style if rng.random() < 0.95 else (rng.random() < 0.5, rng.random() < 0.5)
            face = self.family.face(*style)
            letters = [(letter, part % 2 == 1) for part, piece in enumerate(token.split("^")) for letter in piece]
            if not all(face.has(letter) for letter, _ in letters):
                continue
            if x > MARGIN and x + face.font.text_length(token, size) > MARGIN + setting.measure * (WIDTH - 2 * MARGIN):
                return
            edges = [x]
            for letter, raised in letters:
                small = setting.case == "small capitals" and letter.islower()
                own_size = size * (0.65 if raised else 0.78 if small else 1)
                letter = letter.upper()[0] if small else letter
                across, down = (rng.gauss(0, self.wobble * size) for _ in range(2))
                swell, right, lower = self.stops if letter in ".," else (1, 0, 0)
                across += own_size * (right - (swell - 1) * face.glyph(letter)[1] / 2)
                down += own_size * lower - 0.35 * size * raised
                if letter != "_":
                    writer.append((edges[-1] + across, y + down), letter, face.font, own_size * swell)
                edges.append(edges[-1] + tracking + own_size * (0.17 if letter == "_" else face.glyph(letter)[1]))
            text = "".join(letter for letter, _ in letters).replace("_", " ")
            font = f"{face.font.name} {setting.case == 'small capitals'}"
            yield TrueWord.of(text, edges, [raised for _, raised in letters], y, size, *style, font)
            x = edges[-1] + space + 2 * tracking
            if token.endswith(".") and rng.random() < 0.2:
                x += size * rng.uniform(0.2, 0.8)


def _scribble(page: pymupdf.Page, top: float, rng: random.Random) -> None:
    """The scraps of a drawing, which are no words."""
    shape = page.new_shape()
    for _ in range(40):
        centre = pymupdf.Point(rng.uniform(MARGIN, WIDTH - MARGIN), rng.uniform(top + 10, HEIGHT - 10))
        reach = rng.uniform(2, 9)
        points = [centre + pymupdf.Point(rng.gauss(0, reach), rng.gauss(0, reach / 2)) for _ in range(4)]
        if rng.random() < 0.4:
            shape.draw_bezier(*points)
        else:
            shape.draw_polyline(points[: rng.randint(2, 4)])
        shape.finish(width=rng.uniform(0.3, 1.5), fill=(0,) if rng.random() < 0.3 else None, closePath=False)
    shape.commit()
