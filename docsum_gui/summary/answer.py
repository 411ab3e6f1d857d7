"""The sentences that speak of a query's topic, the best first and without repeats.

A sentence scores by the asked words that it and its paragraph hold, weighted by their rarity, and by related terms:
those that keep the asked words company in this document (pseudo-relevance feedback).
"""

from dataclasses import dataclass, field

import numpy as np

from docsum_gui.core.document import Document
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.summary.curves import best_first
from docsum_gui.summary.features.mentions import Mentions
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.query import Query
from docsum_gui.summary.ranking import Ranking
from docsum_gui.summary.reasons import Reason

MIN_COVERAGE = 0.55  # of the query's weight, in one paragraph; over half, so one word of two is not the topic
NEAR_BEST = 0.6  # of the best paragraph's coverage, which another needs to be on the topic
RELATED_TERMS = 12
MIN_LIFT = 3  # times commoner beside the asked words than in the whole, for a term to be related
MIN_RELATED = 0.5  # of the most that any sentence has, for one that holds no asked word
SATURATION = 2  # sentences on the topic, at which a document has half the relevance that it can reach (BM25's k1)
# What each sign is worth, beside 4 for holding every asked word.
ASKED, TOGETHER, PARAGRAPH, RELATED, STANDING = 4.0, 1.0, 1.0, 1.5, 2.0
REPEAT_COST = ((0.3, 0.6, 0.9), (0.0, 2.0, 8.0))  # Dice overlaps with a better sentence, and what they cost
SIGNS = {  # what is said of a sentence that has more of a sign than the others on the topic, and of one with less
    "asked": ("It holds words that were asked for", "Others hold more of the words that were asked for"),
    "together": ("The asked words stand together in it", ""),
    "paragraph": ("Its paragraph keeps to the topic", "Other paragraphs keep closer to the topic"),
    "related": ("It holds terms that go with the topic here", "It holds few terms that go with the topic"),
    "standing": ("It ranks well in the summary of the whole", "It ranks low in the summary of the whole"),
    "repeats": ("", "It repeats a better sentence"),
}


@dataclass(frozen=True)
class Answer:
    query: Query
    order: Ints = field(default_factory=lambda: np.zeros(0, np.intp))  # only the sentences on the topic
    relevance: float = 0  # from 0 to 1, comparable between documents
    scores: dict[str, Floats] = field(default_factory=dict)  # what each sign adds, in that order

    def explain(self, sentence: int) -> tuple[Reason, ...]:
        if not len(found := np.flatnonzero(self.order == sentence)):
            return (Reason("It is not about the topic", -ASKED),)
        # The asked words count against the whole document, most of which has none.
        weights = {name: part[found[0]] - part.mean() * (name != "asked") for name, part in self.scores.items()}
        reasons = (Reason(SIGNS[name][int(weight < 0)], float(weight)) for name, weight in weights.items() if weight)
        return tuple(sorted((reason for reason in reasons if reason.text), key=lambda reason: -abs(reason.weight)))


def answer(document: Document, ranking: Ranking, query: Query) -> Answer:
    if not any(query.words) or not len((prose := Prose.of(document)).term):
        return Answer(query)
    hits = np.array([np.isin(prose.rows, np.array(rows, np.intp), kind="table") for rows in query.words])
    holds = np.array([np.bincount(prose.sentence[hit], minlength=prose.sentence_count) > 0 for hit in hits])
    weights = np.log1p(prose.sentence_count / np.maximum(holds.sum(axis=1), 1))
    weights /= weights.sum()
    asked = weights @ holds
    covered = (weights @ [np.bincount(prose.paragraph, one) > 0 for one in holds])[prose.paragraph]
    if covered.max() < MIN_COVERAGE:
        return Answer(query)
    direct = (asked > 0) & (covered >= max(NEAR_BEST * covered.max(), MIN_COVERAGE))

    mentions = Mentions.of(prose, np.isin(prose.terms, ranking.stop_terms))
    related = _related(mentions, asked * direct, np.isin(mentions.terms, prose.term[hits.any(axis=0)]))
    topic = np.flatnonzero(direct | (related >= MIN_RELATED))
    density = np.bincount(prose.paragraph, asked) / (np.bincount(prose.paragraph) + 1)
    scores = {
        "asked": ASKED * asked[topic],
        "together": TOGETHER * _together(prose, hits)[topic],
        "paragraph": PARAGRAPH * (density[prose.paragraph] + covered)[topic],
        "related": RELATED * related[topic],
        "standing": STANDING * ranking.standing[topic],
    }
    total = np.zeros(prose.sentence_count)
    total[topic] = sum(scores.values())
    scores["repeats"] = -np.interp(mentions.outdone(topic[best_first(total[topic])])[topic], *REPEAT_COST)
    order = best_first(total[topic] + scores["repeats"])
    relevance = _relevance(asked * direct, float(covered.max()))
    return Answer(query, topic[order], relevance, {name: part[order] for name, part in scores.items()})


def _together(prose: Prose, hits: Bools) -> Floats:
    """The share of the query's neighbouring words that are neighbours in each sentence too."""
    met = np.zeros(prose.sentence_count)
    for meeting in hits[:-1, :-1] & hits[1:, 1:]:
        met[prose.sentence[:-1][meeting]] += 1
    return met / max(len(hits) - 1, 1)


def _related(mentions: Mentions, asked: Floats, is_asked: Bools) -> Floats:
    """How rich each sentence is in the terms that go with the asked ones, from 0 to 1. It takes two such terms."""
    beside = mentions.by_term(asked[mentions.sentence])
    lift = beside / (mentions.reach * asked.mean())
    recurs = mentions.by_term(asked[mentions.sentence] > 0) > 1
    worth = np.where(recurs & (lift >= MIN_LIFT) & ~is_asked, np.sqrt(beside) * np.log(np.maximum(lift, 1)), 0)
    worth[best_first(worth)[RELATED_TERMS:]] = 0
    richness = mentions.by_sentence(worth[mentions.term]) * (mentions.by_sentence(worth[mentions.term] > 0) > 1)
    return richness / max(richness.max(), 1e-9)


def _relevance(asked: Floats, coverage: float) -> float:
    """It grows with the sentences on the topic, and with their share of the document."""
    amount = float(np.sum(asked**2))
    return coverage * (amount / (amount + SATURATION) + (amount / len(asked)) ** 0.5) / 2
