"""Sets the pages of journals anew in other typefaces, so that vision cuts real tables and references in many."""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pymupdf

from workshop.fit_recognizer.synthetic import installed_fonts, typefaces

# Tables and references are often in a light sans-serif, which scanning breaks up.
LIGHT = """
SourceSansPro-Light.otf SourceSansPro-Regular.otf FiraSans-Light.otf OpenSans-Light.ttf Lato-Light.ttf Roboto-Light.ttf
HindMadurai-Light.otf GilliusADF-Regular.otf
""".split()  # noqa: SIM905
LIGHT_SHARE = 0.35  # of the blocks of text
NEW_FIGURES = 0.4  # share of the figures that are drawn anew
NOTED = 0.25  # share of the spans that get a raised or lowered number
PAGE_FIGURES = 50  # a page is drawn in proportion to its figures and so many more


def reset_pages(articles: Sequence[Path], count: int) -> Iterator[pymupdf.Page]:
    rng, pages = random.Random(0), [page for article in articles for page in pymupdf.open(article)]
    weights = [PAGE_FIGURES + sum(map(str.isdigit, page.get_text())) for page in pages]
    faces = {face.path: weight for face, weight in typefaces(False).items() if face.has(ord("x"))}
    for old in rng.choices(pages, weights, k=count):
        page = pymupdf.open().new_page(width=old.rect.width, height=old.rect.height)
        for block in old.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
            is_light = rng.random() < LIGHT_SHARE
            path = installed_fonts()[rng.choice(LIGHT)] if is_light else rng.choices([*faces], [*faces.values()])[0]
            writer, scale = pymupdf.TextWriter(page.rect), rng.uniform(0.8, 1)
            for line in block["lines"]:
                if line["dir"][0] > 0.99:
                    _set_line(writer, line, _font(path), scale, rng)
            writer.write_text(page, color=rng.choice((0, 0, 0, 0, 0.14, 0.25)))
        yield page


@cache
def _font(path: Path) -> pymupdf.Font:
    return pymupdf.Font(fontfile=str(path))


def _set_line(
    writer: pymupdf.TextWriter, line: dict[str, Any], font: pymupdf.Font, scale: float, rng: random.Random
) -> None:
    """In its old place, and no wider."""
    pieces = []
    for span in line["spans"]:
        text = re.sub(r"\d", lambda old: str(rng.randrange(10)) if rng.random() < NEW_FIGURES else old[0], span["text"])
        text, size, y = "".join(each for each in text if font.has_glyph(ord(each))), span["size"], span["origin"][1]
        if (ends := [end.end() for end in re.finditer(r"[a-zA-Z][.,]?(?= )", text)]) and rng.random() < NOTED:
            end, rise = rng.choice(ends), rng.uniform(0.28, 0.42) if rng.random() < 0.8 else -rng.uniform(0.1, 0.2)
            note = rng.choice(("{}", "{}", "{}{}", "{}{}", "{},{}")).format(*rng.choices("01112234567890", k=2))
            pieces += [(text[:end], size, y), (note, size * rng.uniform(0.58, 0.75), y - rise * size)]
            text = text[end:]
        pieces.append((text, size, y))
    x, _, right, _ = line["bbox"]
    scale = min(scale, (right - x) / max(sum(font.text_length(text, size) for text, size, _ in pieces), 1))
    for text, size, y in pieces:
        if text and scale > 0.7:
            x = writer.append((x, y), text, font, size * scale)[1].x
