"""What is really printed on a born-digital page, letter by letter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Self

import pymupdf

from docsum_gui.pages.text.word_forms import CORE

BOLD_NAME = re.compile(r"bold|black|heavy|demi|semib|medi(?!um)|[.+-]B$|[.-]BI$|bx\d", re.IGNORECASE)
ITALIC_NAME = re.compile(r"ital|obli|[.-]B?It?$|cmti|cmmi", re.IGNORECASE)


@dataclass(frozen=True)
class TrueWord:
    """Lengths are in points."""

    text: str  # without what is raised
    left: float
    right: float
    letters: tuple[float, float]  # left and right, without punctuation
    baseline: float
    size: float
    bold: bool
    italic: bool
    font: str

    @classmethod
    def of(cls, text: str, edges: list[float], raised: list[bool], *rest: Any) -> Self:
        """`edges` are those between the characters, with the two outer ones."""
        level = "".join(" " if up else letter for letter, up in zip(text, raised, strict=True))
        first, last = core.span() if (core := CORE.search(level)) else (0, len(text))
        return cls(level.replace(" ", "") or text, edges[0], edges[-1], (edges[first], edges[last]), *rest)


def read_truth(page: pymupdf.Page) -> Iterator[TrueWord]:
    for block in page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for line in (line for line in block["lines"] if line["dir"][0] > 0.99):
            characters = [character | {"span": span} for span in line["spans"] for character in span["chars"]]
            for blank, run in groupby(characters, lambda character: character["c"].isspace()):
                if not blank:
                    yield _word(list(run), max(line["spans"], key=lambda span: len(span["chars"]) * span["size"]))


def _word(characters: list[dict[str, Any]], usual: dict[str, Any]) -> TrueWord:
    span, baseline = characters[len(characters) // 3]["span"], usual["chars"][0]["origin"][1]
    return TrueWord.of(
        "".join(character["c"] for character in characters),
        [character["bbox"][0] for character in characters] + [characters[-1]["bbox"][2]],
        [baseline - character["origin"][1] > 0.2 * usual["size"] for character in characters],
        baseline,
        usual["size"],
        bool(span["flags"] & pymupdf.TEXT_FONT_BOLD or BOLD_NAME.search(span["font"])),
        bool(span["flags"] & pymupdf.TEXT_FONT_ITALIC or ITALIC_NAME.search(span["font"])),
        span["font"],
    )
