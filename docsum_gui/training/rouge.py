"""A document's words beside its written summary's, for ROUGE-2 (Lin) and the LexRank baseline (Erkan and Radev)."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.summary.curves import best_first

BUDGET = 250  # words of an extract at most: about a page of a summary sheet
SHORTEST = 3  # words added to a sentence's length, so that being short gains little
DAMPING, ITERATIONS = 0.85, 30  # of LexRank's random walk


@dataclass(frozen=True)
class Tokens:
    """Words as numbers, the same for the same word."""

    body: Ints  # one to a word of the Prose
    length: Ints  # of each sentence
    summary: Ints

    @classmethod
    def of(cls, body: Sequence[Hashable], length: Ints, summary: Sequence[Hashable]) -> Self:
        numbers = {word: number for number, word in enumerate(dict.fromkeys([*body, *summary]))}
        body_numbers, summary_numbers = (np.array([numbers[w] for w in words], np.int32) for words in (body, summary))
        return cls(body_numbers, length, summary_numbers)

    @property
    def in_summary(self) -> Bools:
        """Whether the summary has the pair of words that each word of the body begins."""
        follows = np.diff(self._sentence, append=-1) == 0
        return np.append(np.isin(_pairs(self.body), _pairs(self.summary)), False) & follows

    @property
    def carried(self) -> Floats:
        """The share of each sentence's pairs that the summary has."""
        return np.bincount(self._sentence, self.in_summary, len(self.length)) / (self.length + SHORTEST)

    def rouge_2(self, order: Ints) -> float:
        """F1 of the pairs, for an extract in that order that is cut off at the summary's length or the budget."""
        ends = np.cumsum(self.length)
        sentences = [self.body[ends[index] - self.length[index] : ends[index]] for index in order[:BUDGET].tolist()]
        extract, wanted = _pairs(np.concatenate(sentences)[: min(len(self.summary), BUDGET)]), _pairs(self.summary)
        (ours, our_counts), (theirs, their_counts) = (np.unique(p, return_counts=True) for p in (extract, wanted))
        _, here, there = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
        return float(2 * np.minimum(our_counts[here], their_counts[there]).sum() / max(len(extract) + len(wanted), 1))

    def lexrank(self) -> Ints:
        """Continuous LexRank on tf-idf cosines, the best first. The matrix of cosines is applied but never formed."""
        count = len(self.length)
        (sentence, word), frequency = np.unique([self._sentence, self.body], axis=1, return_counts=True)
        weight = frequency * np.log(count / np.bincount(word)[word])
        weight /= np.sqrt(np.bincount(sentence, weight**2))[sentence] + 1e-9

        def linked(values: Floats) -> Floats:
            by_word = np.bincount(word, weight * values[sentence])
            return np.bincount(sentence, weight * by_word[word], count).astype(float)

        centrality = np.ones(count)
        degree = linked(centrality) + 1e-9
        for _ in range(ITERATIONS):
            centrality = 1 - DAMPING + DAMPING * linked(centrality / degree)
        return best_first(centrality)

    @property
    def _sentence(self) -> Ints:
        return np.repeat(np.arange(len(self.length)), self.length)


def _pairs(words: Ints) -> Ints:
    return words[:-1].astype(np.int64) << 32 | words[1:]
