"""From the probabilities of symbols at each frame to spellings (CTC decoding)."""

from typing import NamedTuple

import numpy as np

from docsum_gui.core.words import Floats, Ints
from docsum_gui.recognize.alphabet import SYMBOLS, compose
from docsum_gui.recognize.consistency import with_noughts
from docsum_gui.recognize.decoding_loops import search

Candidates = tuple[tuple[str, float], ...]  # spellings and their probabilities, the likeliest first

SETTLED = 0.98  # a word that is spelled less surely keeps its other spellings
LEAST_CHANCE = 0.008  # of another spelling, for it to be kept
_CODE_POINTS = np.array([ord(symbol) for symbol in SYMBOLS], "<u2")


class Decoded(NamedTuple):
    text: list[str]
    sureness: Floats  # the probability of each spelling
    candidates: dict[int, Candidates]  # of the words in doubt


def decode(odds: Floats, start: Ints, stop: Ints, most: int = 1) -> Decoded:
    """The words that lie in those frames, each with up to `most` candidates."""
    symbols, word, chance = search(odds, start, stop, SETTLED, most)
    written = with_noughts(compose(_CODE_POINTS[symbols[::-1]].tobytes().decode("utf-16-le")))
    spellings = written.split("\0")[:0:-1]
    first = np.searchsorted(word, np.arange(len(start)))
    others: dict[int, dict[str, float]] = {}
    for place in np.flatnonzero((chance >= LEAST_CHANCE) & (np.bincount(word)[word] > 1)).tolist():
        own = others.setdefault(int(word[place]), {})
        own[spellings[place]] = own.get(spellings[place], 0) + float(chance[place])
    candidates = {row: tuple(own.items()) for row, own in others.items() if len(own) > 1}
    return Decoded([spellings[place] for place in first.tolist()], chance[first], candidates)
