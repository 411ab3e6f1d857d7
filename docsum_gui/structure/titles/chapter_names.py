"""Mends the names of a scanned book's chapters, whose large and ornate type is often misspelled."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from docsum_gui.core.layout import Layout
from docsum_gui.recognize.lexicon import Lexicon, lexicon_for
from docsum_gui.structure.layout.page_numbers import PageNumber, roman_value
from docsum_gui.structure.titles.keywords import APPARATUS, ROMAN_LOOK_ALIKES

WORD = re.compile(r"[^\W\d_]{3,}")
NUMBERED = re.compile(r"(?P<label>(?:[^\W\d]{5,} )?)(?P<number>[^\s.]{1,6})(?P<rest>(?:\..*)?)")
LOOK_ALIKES = ("ec", "lti", "rtf", "bh", "nu", "ao", "EFB", "CGO", "ILT", "OQD", "HNM", "RKB", "UV")
COMMON = 1e-6  # of running text; a rarer word is no likelier than an unknown name
LETTERS_TO_AN_ERROR = 5  # in a word that a running head spells otherwise
FEWEST_HEADS = 2  # that must agree on it


def respelled(name: str, own: Layout, lexicon: Lexicon) -> str:
    """A name with each word as the running heads of its part spell it, or else as the common word that it resembles."""
    said = Counter(WORD.findall(" ".join(own.display_text.values()).lower()))

    def mended(match: re.Match[str]) -> str:
        word, small = match[0], match[0].lower()
        if said[small] >= FEWEST_HEADS or roman_value(word):
            return word
        for other, count in said.most_common():
            near = Levenshtein.distance(small, other) <= len(other) // LETTERS_TO_AN_ERROR
            if count >= FEWEST_HEADS and near and not (other.startswith(small) or small.startswith(other)):
                return other.upper() if word.isupper() else other.capitalize() if word[0].isupper() else other
        options = [word, *_look_alikes(word)]
        frequencies = lexicon.frequencies([option.lower() for option in options])
        return options[frequencies.argmax()] if frequencies[0] < COMMON / 10 and frequencies.max() > COMMON else word

    return WORD.sub(mended, name)


def lexicon_of(layout: Layout) -> Lexicon:
    return lexicon_for(WORD.findall(" ".join(layout.display_text.values()).lower()))


def _look_alikes(word: str) -> list[str]:
    """The word with one letter changed for another of like shape."""
    return [
        word[:place] + other + word[place + 1 :]
        for place, letter in enumerate(word)
        for group in LOOK_ALIKES
        if letter in group
        for other in group
    ]


def renumbered(names: Sequence[str | None]) -> list[str | None]:
    """The names, with a misread number put right where the numbers on both sides of it are two apart."""
    matches = [NUMBERED.fullmatch(name or "") for name in names]
    numbers = [None, None, *(match and _number(match["number"]) for match in matches), None, None]
    mended = list(names)
    for place, match in enumerate(matches):
        earlier, before, own, after, later = numbers[place : place + 5]
        if before and after:
            wanted = before.at(1) if after.value == before.value + 2 else None
        elif before:  # the last
            wanted = before.at(1) if earlier and earlier.value == before.value - 1 else None
        else:
            wanted = after.at(-1) if after and later and later.value == after.value + 1 > 2 else None
        legible = match and not match["label"] and not match["rest"]  # a title of one short word
        if match and wanted and not legible and not APPARATUS.match(match[0]) and (own is None or (before and after)):
            mended[place] = f"{match['label']}{wanted}{match['rest']}"
    return mended


def _number(text: str) -> PageNumber | None:
    if text.isdecimal():
        return PageNumber(0, int(text), "1")
    value = roman_value(text.translate(ROMAN_LOOK_ALIKES))
    return PageNumber(0, value, "I") if value else None
