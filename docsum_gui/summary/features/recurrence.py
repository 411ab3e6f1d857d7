"""Sentence features from how often its wording recurs, and how central its terms are (Radev's centroid).

A written summary borrows the phrases that the document itself keeps using, above all in its opening and its close.
"""

from typing import NamedTuple, Self

import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.summary.curves import Features, standardized
from docsum_gui.summary.features.mentions import Mentions
from docsum_gui.summary.prose import Prose, firsts

END_SHARE, END_SENTENCES = 0.08, 5  # the opening and the close are that share of the text, and at least that long
NEARBY = (1, 2, 3, 0, 3, 2, 1)  # weights of the sentences around one


def ends_of(count: int) -> tuple[Bools, Bools]:
    """Which sentences are in the opening, and which in the close."""
    opening = np.arange(count) < max(END_SHARE * count, END_SENTENCES)
    return opening, opening[::-1]


class WordRuns(NamedTuple):
    """For each word: a number for the pair and the triple of terms that it begins, and whether each is whole."""

    pair: Ints
    is_pair: Bools
    triple: Ints
    is_triple: Bools

    @classmethod
    def of(cls, prose: Prose) -> Self:
        def longer(runs: Ints, size: int) -> tuple[Ints, Bools]:
            keys = runs.astype(np.int64) * prose.term_count + np.roll(prose.term, 1 - size)
            return np.unique(keys, return_inverse=True)[1], prose.place + size <= prose.length[prose.sentence]

        pair, is_pair = longer(prose.term, 2)
        return cls(pair, is_pair, *longer(pair, 3))


def recurrence_features(prose: Prose, runs: WordRuns, stop: Bools) -> Features:
    pair, is_pair, triple, is_triple = runs
    content = (~stop[prose.term]).astype(int) + ~stop[np.roll(prose.term, -1)]
    opening, close = ends_of(prose.sentence_count)
    length = prose.length + 3.0  # so that two words of a short sentence prove little

    def elsewhere(run: Ints, counted: Bools) -> Floats:
        """How often each word's run occurs among the counted words, itself apart."""
        return np.bincount(run, counted)[run].astype(float) - counted

    def share(values: Floats | Bools, among: Bools = is_pair) -> Floats:
        return prose.by_sentence(values * among) / length

    others = elsewhere(pair, is_pair)
    richness = standardized(share(np.log1p(others), is_pair & (content > 0)))
    return {
        "recurring pairs": richness,
        "rank by recurring pairs": np.log1p(np.argsort(np.argsort(-richness, kind="stable"))),
        "share of recurring pairs": share(others > 0),
        "recurring phrases": share(np.log1p(others), is_pair & (content > 1)),
        "recurring triples": share(np.log1p(elsewhere(triple, is_triple)), is_triple),
        "pairs in opening": share(elsewhere(pair, is_pair & opening[prose.sentence]) > 0, is_pair & (content > 0)),
        "pairs in close": share(elsewhere(pair, is_pair & close[prose.sentence]) > 0, is_pair & (content > 0)),
        "first of recurring pairs": share(np.log1p(others), firsts(pair, is_pair) & (content > 0)),
        "recurring pairs nearby": _nearby(richness),
    }


def centrality_features(mentions: Mentions) -> Features:
    """Cosines of a sentence's terms, weighted by their rarity, with those of the rest of the text or of one end."""
    count = len(mentions.paragraph)
    weight = np.log1p(count / mentions.reach)[mentions.term]
    weight /= np.sqrt(mentions.by_sentence(weight**2))[mentions.sentence]

    def likeness(sentences: Bools) -> Floats:
        own = weight * sentences[mentions.sentence]
        centroid = mentions.by_term(own)
        return mentions.by_sentence(weight * (centroid[mentions.term] - own)) / (np.linalg.norm(centroid) + 1e-9)

    opening, close = ends_of(count)
    centrality = standardized(likeness(np.ones(count, bool)))
    return {
        "centrality": centrality,
        "centrality nearby": _nearby(centrality),
        "like opening": standardized(likeness(opening)),
        "like close": standardized(likeness(close)),
        "terms used once": mentions.by_sentence(mentions.reach[mentions.term] == 1) / mentions.size,
    }


def _nearby(values: Floats) -> Floats:
    margin = len(NEARBY) // 2
    return np.convolve(values, NEARBY)[margin:-margin] / sum(NEARBY)
