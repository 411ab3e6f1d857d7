"""Gives each word one script, where Latin, Cyrillic and Greek have letters that look alike."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from docsum_gui.core.words import Floats
from docsum_gui.recognize.alphabet import GREEK_ACCENTS, LOOKALIKES, NUMBERS, SYMBOLS, TWINS
from docsum_gui.recognize.decoding import Decoded

SCRIPTS = ("LATIN", *TWINS)
LEAF_WEIGHT = 0.8  # letters; what the script of its leaf counts for in a word
STRAY = 0.02  # times the probability of a letter of another script than its word's
POLYTONIC = 0.02  # breathings and old accents to a letter; polytonic Greek has about 0.1
_POLYTONIC = [NUMBERS[accent] for accent in GREEK_ACCENTS + "\u0300"]
_TO_SCRIPT = {script: str.maketrans(*twins) for script, twins in TWINS.items()}
_LETTERS = re.compile(r"(?:[^\W\d_⁰-₉¹²³]|[\u0300-\u036f])+")
_OTHER_LETTER = re.compile("[\u0370-\u052f\u1f00-\u1fff]")
_ROMAN_NUMERAL = re.compile("[IVX]{2,}|[IV]")


@cache
def _is_of(script: str, symbol: str) -> bool:
    return symbol in TWINS.get(script, ("",))[0] or unicodedata.name(symbol, "").startswith(script)


_HAS = np.array([[_is_of(script, symbol) for script in SCRIPTS] for symbol in SYMBOLS], np.float32)
_IS_LETTER = _HAS.any(axis=1)
_ONLY = _HAS * (_HAS.sum(axis=1, keepdims=True) == 1)
_WEIGHTS = np.where(_HAS.T.astype(bool) | ~_IS_LETTER, 1, STRAY).astype(np.float32)
_PARTS_WORDS = np.array([symbol in " -–—/" or symbol.isdigit() for symbol in SYMBOLS], np.float32)


def keep_to_one_script(odds: Floats, scripts: Sequence[str] = SCRIPTS) -> str:
    """Weigh down, in each run of letters, those that its script lacks. Returns that of `scripts` with most letters."""
    run = np.cumsum(odds @ _PARTS_WORDS > 0.5)
    leaf = np.argmax((1 + odds.sum(axis=0) @ _ONLY) * np.isin(SCRIPTS, scripts))
    votes = np.array([np.bincount(run, column) for column in (odds @ _HAS).T])
    votes[leaf] += LEAF_WEIGHT
    odds *= _WEIGHTS[votes.argmax(axis=0)[run]]
    if SCRIPTS[leaf] == "GREEK" and (found := odds.sum(axis=0))[_POLYTONIC].sum() < POLYTONIC * found[_IS_LETTER].sum():
        odds[:, _POLYTONIC] *= STRAY
    odds /= odds.sum(axis=1, keepdims=True)
    return SCRIPTS[int(leaf)]


def has_other_letters(word: str) -> bool:
    return bool(_OTHER_LETTER.search(word))


def mixes_scripts(word: str) -> bool:
    """Whether Latin letters stand in one run with others, as in no word but a symbol such as μg."""
    return any(len(run) > 3 and has_other_letters(run) and any(map(str.isascii, run)) for run in _LETTERS.findall(word))


def in_own_letters(decoded: Decoded, script: str) -> Decoded:
    """With each Latin letter that stands for a Cyrillic or Greek one replaced. `script` is that of most words."""

    def run_in_own(found: re.Match[str]) -> str:
        letters = unicodedata.normalize("NFD", found[0])
        fitting = [
            each for each in (script, *SCRIPTS) if all(_is_of(each, one) or not one.isalpha() for one in letters)
        ]
        if not fitting or fitting[0] == "LATIN" or _ROMAN_NUMERAL.fullmatch(letters):
            return found[0]
        return unicodedata.normalize("NFC", letters.translate(_TO_SCRIPT[fitting[0]]))

    def in_own(word: str) -> str:
        if script == "LATIN" and word.isascii():
            return word
        word = _LETTERS.sub(run_in_own, word)
        capitals = word.upper().translate(LOOKALIKES)
        return capitals if capitals.isascii() and mixes_scripts(word) else word  # they were small capitals

    candidates = {
        row: tuple((in_own(word), chance) for word, chance in found) for row, found in decoded.candidates.items()
    }
    return Decoded(list(map(in_own, decoded.text)), decoded.sureness, candidates)
