"""From the probabilities of symbols at each frame to spellings (CTC decoding)."""

from collections import defaultdict
from heapq import nlargest
from itertools import pairwise
from operator import itemgetter

import numpy as np

from docsum_gui.model.words import Floats, Ints
from docsum_gui.recognize.alphabet import BLANK, SPACE, SYMBOLS, compose

Candidates = tuple[tuple[str, float], ...]  # spellings and their probabilities, the likeliest first

LEAST_ODDS = 0.002  # a symbol that is less likely at a frame is not tried there
BEAM = 12  # spellings that are kept for a word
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
        symbols = _CODE_POINTS[self.best[frames]].tobytes().decode("utf-32-le")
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

    def candidates(self, word: int) -> Candidates:
        """The word's likeliest spellings, by a beam search that branches only at frames in doubt."""
        odds = self.odds[self.edges[word] : self.edges[word + 1]]
        frames, symbols = np.nonzero(odds > LEAST_ODDS)
        choices: list[list[tuple[str, float]]] = [[] for _ in odds]
        for frame, symbol, chance in zip(
            frames.tolist(), symbols.tolist(), odds[frames, symbols].tolist(), strict=True
        ):
            choices[frame].append((SYMBOLS[symbol], chance))
        beam = [("", 1.0)]  # a text ends in the blank's own character while its last symbol is a blank
        for options in choices:
            grown: defaultdict[str, float] = defaultdict(float)
            for text, chance in beam:
                last, head = text[-1:], text.rstrip("\0")
                for letter, own in options:
                    grown[text if letter == last else head + letter] += chance * own
            beam = nlargest(BEAM, grown.items(), itemgetter(1)) if len(grown) > BEAM else list(grown.items())
        spelled: defaultdict[str, float] = defaultdict(float)
        for text, chance in beam:
            spelled[compose(text.rstrip("\0"))] += chance
        return tuple(sorted(spelled.items(), key=itemgetter(1), reverse=True))
