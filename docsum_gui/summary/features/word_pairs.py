"""The last step of the sections model: how likely is each pair of neighbouring words to be in a summary?

A pair gets there with any sentence that has it, so the chief evidence is how well those sentences score. The chances
add up to how much of a written summary a sentence may be expected to carry.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui.core.words import Floats, Ints
from docsum_gui.summary.curves import Features
from docsum_gui.summary.features.mentions import Mentions
from docsum_gui.summary.features.recurrence import WordRuns
from docsum_gui.summary.prose import Prose

STOP_WORD = -8.0  # stands for the log odds of a stop word, below those of any term
NO_SUPPORT = 0.3  # average sentences; keeps the logarithm of a pair that occurs once near the others
MAX_SCORE = 5.0  # log odds from the average, so that one sentence cannot support its pairs without bound


@dataclass(frozen=True)
class WordPairs:
    """The pairs of neighbouring words in the sentences, in reading order."""

    first: Ints  # the word's index in the prose
    sentence: Ints
    pair: Ints  # the same number for the same two terms
    halves: Ints  # (2, entries): each word's index among the content terms, or -1 for a stop word
    length: Ints  # of each sentence, in words
    fixed: Features  # those that no earlier step changes

    @classmethod
    def of(cls, prose: Prose, runs: WordRuns, mentions: Mentions) -> Self:
        first = np.flatnonzero(runs.is_pair).astype(np.int32)
        pair, terms = runs.pair[first].astype(np.int32), prose.term[[first, first + 1]]
        content = np.full(prose.term_count, -1, np.int32)
        content[mentions.terms] = np.arange(len(mentions.terms))
        count, frequency = np.bincount(pair)[pair], prose.frequency[terms]
        fixed = {
            "count": np.log(count),
            "count by chance": np.log(frequency[0] * frequency[1] / len(prose.term)) * (count == 1),
            "same next word": np.log(np.bincount(runs.triple)[runs.triple[first]] / count),
            "document length": np.full(len(first), np.log(len(prose.term))),
            "stop words": (content[terms] < 0).sum(axis=0),
            "number": prose.is_number[terms].any(axis=0),
            "punctuated": ~prose.unpunctuated[first],
            "place": np.minimum(prose.place[first], 3),
        }
        compact = {name: values.astype(np.float16) for name, values in fixed.items()}
        return cls(first, prose.sentence[first].astype(np.int32), pair, content[terms], prose.length, compact)

    def features(self, term_odds: Floats, scores: Floats) -> Features:
        """Given the log odds of the terms and the scores of the sentences, which the earlier steps find."""
        own = np.clip(scores - scores.mean(), -MAX_SCORE, MAX_SCORE)[self.sentence]
        weight = np.exp(own)
        support = np.bincount(self.pair, weight)[self.pair] - weight
        odds = np.append(term_odds, STOP_WORD)[self.halves]
        return self.fixed | {
            "own sentence": own,
            "own sentence alone": own / (1 + support),
            "other sentences": np.log(support + NO_SUPPORT),
            "other sentences, if stop words": np.log1p(support) * (self.fixed["stop words"] == 2),
            "likelier word": np.maximum(*odds),
            "other word": np.minimum(*odds),
        }

    def log_share(self, chances: Floats) -> Floats:
        """The log of the share of each sentence that is in the summary, if its pairs have these chances."""
        return np.log((np.bincount(self.sentence, chances, len(self.length)) + 0.1) / (self.length + 1))

    def shared_with(self, sentence: int) -> Ints:
        """The entries whose pairs that sentence has."""
        has = np.zeros(self.length.sum(), bool)
        has[self.pair[self.sentence == sentence]] = True
        return np.flatnonzero(has[self.pair])
