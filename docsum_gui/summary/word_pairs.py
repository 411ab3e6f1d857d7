"""The second step of the sections model: how likely is each recurring pair of words to be in a summary?

Their chances add up to how much of a written summary a sentence may be expected to carry.
"""

from dataclasses import dataclass

import numpy as np

from docsum_gui.model.words import Bools, Floats, Ints
from docsum_gui.summary.curves import Features, best_first, standardized
from docsum_gui.summary.mentions import Mentions
from docsum_gui.summary.prose import Prose, distinct_pairs
from docsum_gui.summary.recurrence import ends_of, word_runs

LONE_PAIR = 0.1  # the chance of a pair that occurs in one sentence only
SHORTEST = 3  # words added to a sentence's length, so that being short gains little
STOP_WORD = -8.0  # stands for the log odds of a stop word, below those of any term
PLACES = ("holds", "asks", "recounts", "speaks of itself", "methods", "results", "conclusion")  # a pair is counted in
COMPANY = ("centrality", "citations", "recurring pairs", "position", "relative echo")  # averaged over its sentences


@dataclass(frozen=True)
class WordPairs:
    """The pairs of neighbouring words that occur in more than one sentence."""

    mentions: Mentions  # its `terms` are where each pair first occurs among the words of the prose
    halves: Ints  # (2, pairs): each word's index among the content terms, or -1 for a stop word
    length: Ints  # of each sentence, in words
    features: Features  # of each pair

    @classmethod
    def of(cls, prose: Prose, stop: Bools, sentences: Features) -> "WordPairs":
        pair, is_pair = word_runs(prose, prose.term, 2)
        sentence, kind = distinct_pairs(prose.sentence[is_pair], pair[is_pair])
        recurs = np.bincount(kind)[kind] > 1
        kinds, index = np.unique(kind[recurs], return_inverse=True)
        places = np.flatnonzero(is_pair & np.isin(pair, kinds))
        first = places[np.unique(pair[places], return_index=True)[1]]
        mentions = Mentions(sentence[recurs].astype(np.int32), index.astype(np.int32), first, prose.paragraph)
        halves = np.where(stop, -1, np.cumsum(~stop) - 1)[prose.term[[first, first + 1]]].astype(np.int32)
        return cls(mentions, halves, prose.length, _features(prose, mentions, halves, sentences))

    def features_given(self, term_odds: Floats) -> Features:
        """With the log odds of the two words, which the first step gives."""
        odds = np.append(term_odds, STOP_WORD)[self.halves]
        return self.features | {"likelier word": odds.max(axis=0), "other word": odds.min(axis=0)}

    def expected(self, chances: Floats) -> Floats:
        """How many of each sentence's pairs are in the summary, if the recurring ones have these chances."""
        recurring = self.mentions.by_sentence(chances[self.mentions.term] - LONE_PAIR)
        return recurring + LONE_PAIR * (self.length + SHORTEST)

    def sentence_features(self, chances: Floats) -> Features:
        mentions, length = self.mentions, self.length + SHORTEST
        share = self.expected(chances) / length
        owned = mentions.by_sentence((chances / mentions.reach)[mentions.term]) / length
        return {
            "likely wording": standardized(share),
            "rank by likely wording": np.log1p(np.argsort(best_first(share))),
            "share of likely wording": standardized(owned),
        }


def _features(prose: Prose, mentions: Mentions, halves: Ints, sentences: Features) -> Features:
    first, reach, stop_words = mentions.terms, mentions.reach, (halves < 0).sum(axis=0)
    terms = prose.term[[first, first + 1]]
    opening, close = ends_of(prose.sentence_count)
    places = {"opening": opening, "close": close, "first of paragraph": sentences["before in paragraph"] == 0}
    places |= {name: sentences[name] for name in PLACES}
    features = {
        "reach": np.log(reach) * (stop_words < 2),
        "reach of stop words": np.log(reach) * (stop_words == 2),
        "stop words": stop_words,
        "bond": np.log(reach / prose.frequency[terms].min(axis=0, initial=len(prose.term))),
        "number": prose.is_number[terms].any(axis=0),
        "punctuated": ~prose.unpunctuated[first],
        "width": prose.width[terms].sum(axis=0),
        "first mention": np.log1p(prose.sentence[first]),
        "document length": np.full(len(first), np.log(prose.sentence_count)),
        **{f"in {name}": np.minimum(mentions.by_term(one[mentions.sentence]), 3) for name, one in places.items()},
        **{f"company: {name}": mentions.by_term(sentences[name][mentions.sentence]) / reach for name in COMPANY},
    }
    return {name: values.astype(np.float32) for name, values in features.items()}
