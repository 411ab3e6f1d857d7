"""Words and phrases of a text without spaces: runs of characters that recur. None of this needs their spelling."""

import re
from functools import cached_property

import numpy as np

from docsum_gui.core.document import Span
from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Bools, Ending, Floats, Ints, Opening

# Dice's coefficients of two characters that follow one another
ONE_WORD = 0.15  # from which they are taken for a word
INSEPARABLE = 0.55  # from which neither is a stop word, however common
COMMON, FEWEST_USES = 0.005, 6  # of the characters, and in all: about the thirty commonest
PARTICLE, NAME_LENGTH = 0.015, 4  # a stop word that is rarer than this may open or close a run of that length
LONGEST_RUN, MOST_RUNS = 10, 30  # characters; and runs of each length that are looked at
SAME_NEIGHBOUR = 0.7  # of a run's occurrences; if more have one character beside them, it is a piece of a longer run
HIRAGANA, KATAKANA = re.compile("[ぁ-ゖ]"), re.compile("[ァ-ヺー]")  # for Japanese grammar, and for foreign words


class Characters:
    """Some sentences' characters in reading order. Each array has one entry for each."""

    def __init__(self, layout: Layout, rows: Span, sentence: Ints) -> None:
        words = layout.words
        self._layout, self.rows, self.term = layout, rows, np.unique(words.term[rows], return_inverse=True)[1]
        unmarked = (words.ending[rows, Ending.NONE] > 0.5) & (np.roll(words.opening[rows, Opening.BRACKET], -1) < 0.5)
        self._linked = unmarked & (np.diff(sentence, append=-1) == 0)  # to the next
        self._frequency = np.bincount(self.term)[self.term]

    @cached_property
    def pairs(self) -> Bools:
        """Which make a word with the next. Of two pairs that share a character, the closer wins."""
        company, pairs = self._company * ~(self.stop & np.roll(self.stop, -1)), np.zeros(len(self.term), bool)
        for _ in range(3):  # a pair that lost to a neighbour may stand once that has lost in turn
            pairs |= (company >= ONE_WORD) & (company > np.roll(company, 1)) & (company >= np.roll(company, -1))
            company[pairs | np.roll(pairs, 1) | np.roll(pairs, -1)] = 0
        return pairs

    @cached_property
    def stop(self) -> Bools:
        """Which are stop words: frequent, and so small that they stand beside any other."""
        closest = np.zeros(len(self.term))
        np.maximum.at(closest, self.term, np.maximum(self._company, np.roll(self._company, 1)))
        stop = (self._frequency >= max(COMMON * len(self.term), FEWEST_USES)) & (closest[self.term] < INSEPARABLE)
        return (stop & ~self._are(KATAKANA)) | self._are(HIRAGANA)

    def runs(self) -> list[Ints]:
        """The places, (occurrences, length), of each run that recurs whole. Those with the most text come first."""
        foreign, numeral = self._are(KATAKANA), self._layout.words.opening[self.rows, Opening.DIGIT] > 0.5
        inner = foreign & np.roll(foreign, -1) & self._linked
        particle = self.stop & ((self._frequency >= PARTICLE * len(self.term)) | self._are(HIRAGANA))
        starts, kinds, found = np.arange(len(self.term)), self.term, []
        for length in range(2, LONGEST_RUN + 1):
            goes_on = self._linked[starts + length - 2] & (np.bincount(kinds)[kinds] > 1)
            starts = starts[goes_on]
            kinds = np.unique(kinds[goes_on] * len(self.term) + self.term[starts + length - 1], return_inverse=True)[1]
            counts, ends = np.bincount(kinds), starts + length - 1
            idle = numeral | (self.stop if length < NAME_LENGTH else particle)
            sound = ~(idle[starts] | inner[starts - 1] | idle[ends] | inner[ends])
            whole = (np.bincount(kinds, sound) > counts / 2) & (counts > 1 + (length == 2))
            for joint, beside in (starts - 1, starts - 1), (ends, (ends + 1) % len(self.term)):
                clings = self._linked[joint] & ~particle[beside]
                whole &= self._commonest(kinds, self.term[beside], clings) <= SAME_NEIGHBOUR * counts
            commonest = np.flatnonzero(whole)[np.argsort(-counts[whole], kind="stable")[:MOST_RUNS]]
            found += [starts[kinds == kind, None] + np.arange(length) for kind in commonest]
        return sorted(found, key=lambda places: -(len(places) - 1) * places.shape[1] ** 1.5)

    @cached_property
    def _company(self) -> Floats:
        """Dice's coefficient with the next, or 0 if they meet but once."""
        pair = np.unique(self.term * len(self.term) + np.roll(self.term, -1), return_inverse=True)[1]
        meetings = np.bincount(pair, self._linked)[pair] * self._linked
        return np.where(meetings > 1, 2 * meetings / (self._frequency + np.roll(self._frequency, -1)), 0)

    def _commonest(self, kinds: Ints, neighbours: Ints, counted: Bools) -> Ints:
        """For each kind, how often its commonest neighbour stands beside it."""
        keys, counts = np.unique((kinds * len(self.term) + neighbours)[counted], return_counts=True)
        most = np.zeros(kinds.max(initial=-1) + 1, int)
        np.maximum.at(most, keys // len(self.term), counts)
        return most

    def _are(self, syllables: re.Pattern[str]) -> Bools:
        """Which are spelled as one of those, if the layout has text."""
        text, firsts = self._layout.words.text, self.rows[np.unique(self.term, return_index=True)[1]].tolist()
        return np.array([bool(text and syllables.search(text[row])) for row in firsts], bool)[self.term]
