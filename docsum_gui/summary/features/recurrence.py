"""Sentence features from what recurs: its terms and its wording elsewhere in the text, and its echoes.

A written summary borrows the phrases that the document itself keeps using, above all in its opening and its close.
"""

from typing import NamedTuple, Self

import numpy as np

from docsum_gui.core.words import Bools, Ending, Floats, Ints, Opening
from docsum_gui.summary.curves import Features, standardized
from docsum_gui.summary.features.mentions import Mentions
from docsum_gui.summary.features.outline import Outline
from docsum_gui.summary.prose import Prose, ends_of, firsts, next_of

NEARBY = (1, 2, 3, 0, 3, 2, 1)  # weights of the sentences around one

STRETCH = 500  # sentences compared with each other at a time: a long article, or a chapter. It keeps the cost linear
ZONE = 40  # sentences of the introduction's end, or of the conclusion, that all others are compared with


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
    content = (~stop[prose.term]).astype(int) + ~stop[next_of(prose.term)]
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


def topic_features(prose: Prose, outline: Outline, mentions: Mentions, runs: WordRuns, stop: Bools) -> Features:
    commonness, size = np.log(mentions.reach[mentions.term]), mentions.size
    rarity = np.log1p(prose.sentence_count / mentions.reach)
    titled, echoes = mentions.in_title, _echoes(outline, mentions)
    bracketed = (prose.opening == Opening.BRACKET) & (prose.ending != Ending.NONE)
    defined = bracketed & firsts(prose.term, prose.frequency[prose.term] > 3)
    return {
        "common terms": mentions.by_sentence(commonness - commonness.sum() / max(len(commonness), 1)) / size,
        "content words": np.log(size),
        "defines": np.minimum(prose.by_sentence(defined), 2),
        "first mentions": mentions.by_sentence(commonness * mentions.is_first) / np.sqrt(size),
        "title": mentions.by_sentence((titled * rarity)[mentions.term]) / max(rarity[titled].sum(), 1),
        "like title": mentions.by_sentence(titled[mentions.term]) / (size + titled.sum()),
        "headings": mentions.by_sentence(mentions.in_headings[mentions.term]) / size,
        "phrases in other sections": _travelling_pairs(prose, outline, runs, stop),
        "relative echo": standardized(echoes["echo in other section"]),
        **echoes,
    }


def _travelling_pairs(prose: Prose, outline: Outline, runs: WordRuns, stop: Bools) -> Floats:
    """The share of a sentence's pairs of neighbouring words that another section has too."""
    section = outline.section[prose.sentence]
    some_section = np.zeros(len(section), int)  # that has each pair
    some_section[runs.pair] = section
    travels = np.bincount(runs.pair, section != some_section[runs.pair]) > 0
    return prose.share_in(runs.is_pair & ~(stop[prose.term] & stop[next_of(prose.term)]) & travels[runs.pair])


def _echoes(outline: Outline, mentions: Mentions) -> Features:
    """How like each sentence is to the most like of some others. What authors say twice, they also put in a summary."""
    count = len(outline.section)
    introduction = np.flatnonzero(outline.ends_introduction)[-ZONE:]
    conclusion = np.flatnonzero(outline.concludes)[-ZONE:]
    found = []
    for these in np.array_split(np.arange(count), -(-count // STRETCH)):
        those = np.concatenate([these, introduction, conclusion])
        likeness = mentions.likeness(these, those)
        near = likeness[:, : len(these)]
        apart = likeness * (mentions.paragraph[these, None] != mentions.paragraph[those])
        _, to_introduction, to_conclusion = np.split(apart, [len(these), len(these) + len(introduction)], axis=1)
        others = {
            "echo in other section": likeness * (outline.section[these, None] != outline.section[those]),
            "echo of introduction": to_introduction,
            "echo of conclusion": to_conclusion,
            "echo earlier": np.tril(near),
            "echo later": np.triu(near),
            "like previous": np.append(0, np.diag(near, 1))[:, None],
            "like next": np.append(np.diag(near, 1), 0)[:, None],
        }
        found.append({name: values.max(axis=1, initial=0) for name, values in others.items()})
    return {name: np.concatenate([part[name] for part in found]) for name in found[0]}
