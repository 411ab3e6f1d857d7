"""From the probabilities of symbols at each frame to spellings (CTC decoding)."""

from collections import defaultdict
from heapq import nlargest
from itertools import pairwise
from operator import itemgetter

import numpy as np

from docsum_gui.core.words import Floats, Ints
from docsum_gui.recognize.alphabet import BLANK, FOREIGN, SPACE, SYMBOLS, compose
from docsum_gui.vision.groups import spread

Candidates = tuple[tuple[str, float], ...]  # spellings and their probabilities, the likeliest first

LEAST_ODDS = 0.012  # a symbol that is less likely at a frame is not tried there, unless it is the likeliest
BEAM = 6  # spellings that are kept for a word
LOOKED_FOREIGN = 0.8  # the most probability that a Latin letter gets if it looked like another script's
_CODE_POINTS = np.array([ord(symbol) for symbol in SYMBOLS], "<u4")


class Decoded:
    """The likeliest symbol at each frame, for words that lie end to end: word i between `edges[i]` and the next."""

    def __init__(self, odds: Floats, edges: Ints) -> None:
        self.odds, self.edges = odds, edges
        self.best = odds.argmax(axis=1)

    def spellings(self) -> list[str]:
        begins = np.diff(self.best, prepend=BLANK) != 0
        begins[self.edges[:-1]] = True
        frames = np.flatnonzero(begins & (self.best != BLANK))
        symbols = _written(self.best[frames])
        return [compose(symbols[a:b]) for a, b in pairwise(np.searchsorted(frames, self.edges).tolist())]

    def sureness(self) -> Floats:
        """Nearly the probability of each spelling: the product over its frames of all that would leave it as it is."""
        odds, best, frames = self.odds, self.best, np.arange(len(self.best))
        before, after, blank = np.roll(best, 1), np.roll(best, -1), odds[:, BLANK]
        kept = odds[frames, best]
        # A frame that is blank, or that ends a run of one symbol, may as well go to its neighbour's symbol.
        spare = ((best == BLANK) | (before == best) | (after == best)) & (before != after)
        for neighbour in (before, after):
            kept += odds[frames, neighbour] * (spare & (neighbour != best) & (neighbour != BLANK))
        # A symbol that turns blank is lost only if the frames beside it lack it too.
        elsewhere = np.maximum(odds[frames - 1, best], odds[(frames + 1) % len(frames), best])
        kept += blank * elsewhere * ((best != BLANK) & ((before != best) | (after != best)))
        for side in (self.edges[:-1], self.edges[1:] - 1):  # the space between words is not in question here
            kept[side] += np.where(best[side] == SPACE, blank[side], odds[side, SPACE])
        return np.multiply.reduceat(np.minimum(kept, 1), self.edges[:-1])

    def candidates(self, words: Ints) -> list[Candidates]:
        """The likeliest spellings of each of those words."""
        word, step = spread(np.diff(self.edges)[words])
        odds, best = (each[self.edges[words][word] + step] for each in (self.odds, self.best))
        tried = odds > LEAST_ODDS
        tried[np.arange(len(best)), best] = True
        frames, symbols = np.divmod(np.flatnonzero(tried), odds.shape[1])
        options = list(zip(_written(symbols), odds[frames, symbols].tolist(), strict=True))
        choices = [options[a:b] for a, b in pairwise(np.searchsorted(frames, np.arange(len(odds) + 1)).tolist())]
        return [_search(choices[a:b]) for a, b in pairwise(np.searchsorted(word, np.arange(len(words) + 1)).tolist())]


def keep_to_one_script(odds: Floats, edges: Ints) -> None:
    """In a word whose letters are mostly Latin, make all so: a small capital H or M looks Cyrillic."""
    if len(frames := np.flatnonzero(odds[:, FOREIGN] > 0.5)):
        word = np.searchsorted(edges, frames, "right") - 1
        latin = np.add.reduceat(1 - odds[:, : FOREIGN + 1].sum(axis=1), edges[:-1])
        frames = frames[(latin > np.bincount(word, minlength=len(latin)))[word]]
        letters = odds[frames, FOREIGN + 1 :]
        odds[frames] = 0
        odds[frames, FOREIGN + 1 :] = letters * (LOOKED_FOREIGN / letters.sum(axis=1, keepdims=True))


def _written(symbols: Ints) -> str:
    return _CODE_POINTS[symbols].tobytes().decode("utf-32-le")


def _search(choices: list[list[tuple[str, float]]]) -> Candidates:
    """A beam search over the symbols that each frame may have. It branches only at frames in doubt."""
    beam, sure = {"": 1.0}, ""  # a text ends in the blank's own character while its last symbol is a blank
    for options in choices:
        if len(options) == 1:
            letter = options[0][0]
            sure = sure if letter == sure[-1:] else sure + letter
        else:
            beam, sure = _grown(_grown(beam, [(sure, 1)]) if sure else beam, options), ""
    spelled: defaultdict[str, float] = defaultdict(float)
    for text, chance in _grown(beam, [(sure + "\0", 1)]).items():
        spelled[compose(text[:-1])] += chance
    return tuple(sorted(spelled.items(), key=itemgetter(1), reverse=True))


def _grown(beam: dict[str, float], options: list[tuple[str, float]]) -> dict[str, float]:
    """The beam after one of those runs of symbols, without the texts that have become too unlikely."""
    grown: dict[str, float] = {}
    least = LEAST_ODDS * max(beam.values())
    for run, own in options:
        first, rest = run[0], run[1:-1].replace("\0", "") + run[1:][-1:]
        for text, chance in beam.items():
            if (chance := chance * own) >= least:
                longer = text if text[-1:] == first else text.rstrip("\0") + first
                longer = longer.rstrip("\0") + rest if rest else longer
                grown[longer] = grown.get(longer, 0) + chance
    return dict(nlargest(BEAM, grown.items(), itemgetter(1))) if len(grown) > BEAM else grown
