"""Pictures for figures: plots, bar charts, diagrams, listings and photographs."""

from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from workshop.typeset.design import Style
from workshop.typeset.faces import COURIER
from workshop.typeset.lines import set_text
from workshop.typeset.strips import Photograph, Strip, stack, turned
from workshop.typeset.truth import Role

AXIS_ROOM = 26  # points, for the ticks' numbers
NARROWEST_PANEL = 130
LISTING_LINES = ("for each {} in {} do", "{} = {}({})", "if {} is {} then", "end", "({row}) The {} of the {}.")


def draw_picture(seed: int, kind: str, terms: Sequence[str], width: float, style: Style) -> Strip:
    """One panel, or several side by side."""
    rng = Random(seed)
    panels = rng.randint(1, max(1, int(width / NARROWEST_PANEL)))
    each = width / panels - 6 * (panels > 1)
    height = min(each * rng.uniform(0.5, 0.9), 230)
    picture = Strip()
    for panel in range(panels):
        picture.put(PICTURES[kind](rng, terms, each, height, style), panel * width / panels)
        if panels > 1:
            picture.put(lettering(f"({'abcd'[panel]})", style, each), panel * width / panels, height + 2)
    return picture


def lettering(text: str, style: Style, width: float, align: str = "centre") -> Strip:
    return stack(set_text(text, style.but(align=align), width, Role.FIGURE))


def _axes(rng: Random, terms: Sequence[str], width: float, height: float, style: Style) -> tuple[Strip, float]:
    """Also returns the y of the horizontal axis."""
    floor, step = height - AXIS_ROOM, rng.choice([1, 5, 20, 0.5])
    strip = Strip(height).draw(f"0.7 w {AXIS_ROOM} 0 m {AXIS_ROOM} {floor:.1f} l {width:.1f} {floor:.1f} l S")
    for tick in range(5):
        x, y = AXIS_ROOM + tick * (width - AXIS_ROOM) / 4.5, floor - tick * floor / 4.5
        strip.draw(f"0.5 w {x:.1f} {floor:.1f} m {x:.1f} {floor + 3:.1f} l 23 {y:.1f} m {AXIS_ROOM} {y:.1f} l S")
        strip.put(lettering(f"{tick * step:g}", style, 21, "right"), 0, y - style.pitch / 2)
        strip.put(lettering(str(10 * tick), style, 24), x - 12, floor + 4)
    return strip.put(lettering(rng.choice(terms).capitalize(), style, width), 0, height - style.pitch), floor


def _plot(rng: Random, terms: Sequence[str], width: float, height: float, style: Style) -> Strip:
    strip, floor = _axes(rng, terms, width, height, style)
    strip.put(turned(lettering(f"{rng.choice(terms).capitalize()} (%)", style, 200)), -2, floor / 2 + 100)
    xs = np.linspace(AXIS_ROOM + 6, width - 6, rng.randint(6, 30))
    for series in range(rng.randint(1, 3)):
        ys = np.cumsum([rng.uniform(-0.5, 1) for _ in xs])
        points = list(zip(xs, floor - 5 - (ys - ys.min()) / np.ptp(ys) * floor * rng.uniform(0.4, 0.9), strict=True))
        strip.draw(" ".join(f"{x - 1.5:.1f} {y - 1.5:.1f} 3 3 re f" for x, y in points))
        if rng.random() < 0.7:
            path = " ".join(f"{x:.1f} {y:.1f} {'l' if place else 'm'}" for place, (x, y) in enumerate(points))
            strip.draw(f"0.8 w [{'3 2' * (series == 1)}] 0 d {path} S")
        strip.put(lettering(rng.choice(terms), style, width / 2 + 20, "left"), AXIS_ROOM + 8, series * style.pitch)
    return strip


def _bars(rng: Random, terms: Sequence[str], width: float, height: float, style: Style) -> Strip:
    strip, floor = _axes(rng, terms, width, height, style)
    bars = rng.randint(4, 12)
    pitch, greys = (width - AXIS_ROOM - 6) / bars, rng.sample([0, 0.3, 0.6, 0.85, 1], 2)
    for bar in range(bars):
        tall = floor * rng.uniform(0.1, 0.95)
        outline = f"{AXIS_ROOM + 6 + bar * pitch:.1f} {floor - tall:.1f} {0.7 * pitch:.1f} {tall:.1f} re"
        strip.draw(f"0.5 w {greys[bar % 2]} g {outline} B")
    return strip


def _diagram(rng: Random, terms: Sequence[str], width: float, height: float, style: Style) -> Strip:
    strip, tall = Strip(height), 2 * style.pitch + 8
    across, down = max(1, int(width / 100)), max(1, int(height / (tall + 14)))
    for row in range(down):
        for column in range(across):
            x, y, wide = column * width / across + 6, row * height / down, width / across - 12
            strip.draw(f"0.7 w {x:.1f} {y:.1f} {wide:.1f} {tall:.1f} re S")
            strip.put(lettering(" ".join(rng.choices(terms, k=2)).capitalize(), style, wide - 4), x + 2, y + 4)
            if row:
                strip.draw(f"{x + wide / 2:.1f} {y:.1f} 0.7 {tall - height / down:.1f} re f")
    return strip


def _photograph(rng: Random, _terms: Sequence[str], width: float, height: float, _style: Style) -> Strip:
    noise, size = np.random.default_rng(rng.getrandbits(32)), (int(2 * width), int(2 * height))
    roughness = rng.uniform(0.4, 0.9)
    octaves = (cv2.resize(noise.normal(size=(3 << n, 3 << n)), size, interpolation=cv2.INTER_CUBIC) for n in range(6))
    clouds = sum(octave * roughness**n for n, octave in enumerate(octaves))
    pixels = np.clip(rng.uniform(60, 170) + 45 * clouds, 0, 255).astype(np.uint8)
    return Strip(height, [(0, 0, Photograph(width, height, pixels))])


def _listing(rng: Random, terms: Sequence[str], width: float, height: float, style: Style) -> Strip:
    """An algorithm, or a linguist's examples: a figure that is all text."""
    style, strip = style.but(family=rng.choice([style.family, COURIER]), size=style.size * 1.1), Strip(height)
    for row in range(int(height / style.pitch)):
        words = rng.choice(LISTING_LINES).format(*rng.choices(terms, k=3), row=row + 1)
        line, *_ = set_text(words, style.but(align="left", indent=rng.randrange(3)), width, Role.FIGURE)
        strip.put(line, y=row * style.pitch)
    return strip


PICTURES = {"listing": _listing, "plot": _plot, "bars": _bars, "diagram": _diagram, "photograph": _photograph}
