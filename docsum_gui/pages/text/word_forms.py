"""What a word's spelling says of it: the same few facts that vision finds from its shape."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from docsum_gui.core.cues import Cue
from docsum_gui.core.quoting.writing import VOWEL_SIGNS
from docsum_gui.core.words import HYPHENS, Ending, Opening

OPENING_QUOTES = "\"'“‘„«¿¡`「『《〈"
CLOSING_QUOTES = "\"'”’»」』》〉\u200e\u200f"
OPENING_BRACKETS, CLOSING_BRACKETS = "([（【〔［", ")]）】〕］"
CORE = re.compile(rf"[^\W_](?:.*[^\W_])?[{VOWEL_SIGNS}]*")
# "word.12,13" and "word.[4]": a raised citation, flattened into the text. "3.14" is none.
CITATION_AFTER_MARK = re.compile(r"(?:(?<=[^\d.][.,;:?!])\d{1,3}(?:[,–−-]\d{1,3})*|(?<=[.,;:?!])\[[\d,–−-]+\])$")
RAISED = "⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱʰ-ʸˡ-ˣᵃ-ᵛᶜᶠᶻ"
LAST_MARKS = re.compile(
    rf"(?<=[^{RAISED}])(?<![{RAISED}],)[{RAISED}][{RAISED},*†‡]*?(?=[.,;:?!)\]\"'”’]*$)"
)  # "word¹²,¹³."
FIRST_MARKS = re.compile(rf"^[{RAISED}][{RAISED},]*+(?=\w)")
INITIALS = re.compile(r"(?:[A-Z]\.-?)+")
ENDINGS = {
    **dict.fromkeys(".…。．｡।॥۔׃", Ending.PERIOD),
    **dict.fromkeys("?!？！؟", Ending.QUESTION),
    **dict.fromkeys(",;、，；،؛", Ending.COMMA),
    **dict.fromkeys(":：", Ending.COLON),
    **dict.fromkeys(HYPHENS, Ending.HYPHEN),
    **dict.fromkeys(CLOSING_BRACKETS, Ending.BRACKET),
}


class WordForm(NamedTuple):
    core: str  # without surrounding punctuation and raised marks; empty for a bare symbol
    opening: Opening
    ending: Ending
    cue: Cue


@lru_cache(maxsize=1 << 17)
def word_form(text: str) -> WordForm:
    bare = CITATION_AFTER_MARK.sub("", LAST_MARKS.sub("", text)).lstrip(OPENING_QUOTES).rstrip(CLOSING_QUOTES)
    match = CORE.search(bare, mark.end() if (mark := FIRST_MARKS.match(bare)) else 0)
    core = match[0] if match else ""
    dotted = core + "." if match and bare[match.end() :].startswith(".") else core
    return WordForm(core, _opening(bare, core), _ending(bare), _cue(core, dotted))


@cache
def cue_spellings() -> dict[str, Cue]:
    lines = files("docsum_gui.resources").joinpath("cues.txt").read_text("utf-8").splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    return {spelling: Cue[name] for name, *spellings in rows for spelling in spellings}


def _opening(bare: str, core: str) -> Opening:
    first = bare[:1]
    if first.isupper():
        return Opening.CAPITALS if core.isupper() and sum(map(str.isalpha, core)) > 1 else Opening.CAPITAL
    if first.isalpha():
        return Opening.LOWER
    if first.isdigit():
        return Opening.DIGIT
    return Opening.BRACKET if first and first in OPENING_BRACKETS else Opening.SYMBOL


def _ending(bare: str) -> Ending:
    if bare.endswith("．") and bare[-2:-1].isdigit():  # a decimal point, among digits that each fill a square
        return Ending.NONE
    inside = ENDINGS.get(bare.rstrip(CLOSING_BRACKETS + CLOSING_QUOTES)[-1:])
    return inside if inside in (Ending.PERIOD, Ending.QUESTION) else ENDINGS.get(bare[-1:], Ending.NONE)


def _cue(core: str, dotted: str) -> Cue:
    if INITIALS.fullmatch(dotted):
        return Cue.INITIAL
    cues = cue_spellings()
    return cues.get(dotted.lower()) or cues.get(core.lower().replace("’", "'"), Cue.NONE)
