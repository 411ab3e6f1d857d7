"""Evidence is gathered from a document once, and any parameters of a kind can then score it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from docsum_gui.core.arrays import sigmoid
from docsum_gui.core.genre import Genre
from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.summary.coverage import BREADTHS, GUIDE, Essential, essential_bonuses, essentials_of, pick_in_turn
from docsum_gui.summary.curves import Features, best_first
from docsum_gui.summary.features.abstract import abstract_points
from docsum_gui.summary.features.flaws import BARS, handicaps
from docsum_gui.summary.features.mentions import Mentions
from docsum_gui.summary.features.outline import Outline, place_features
from docsum_gui.summary.features.recurrence import WordRuns, centrality_features, recurrence_features, topic_features
from docsum_gui.summary.features.salience import salience_features, term_features
from docsum_gui.summary.features.statements import Statements
from docsum_gui.summary.features.word_pairs import WordPairs
from docsum_gui.summary.features.wording import wording_features
from docsum_gui.summary.genres import detect_genre
from docsum_gui.summary.models import Parameters
from docsum_gui.summary.phrases import Phrase, subject_terms
from docsum_gui.summary.prose import Prose

LEAD_BONUS = 1.5  # log odds for the first sentence of a short item or of a clause
FRAGMENT = 5.0  # log odds of the cost of gaps: a lost start, or a third of the sentence
REPEAT_COST = ((0.6, 0.8, 1.0), (0.0, 1.0, 8.0))  # Dice overlaps with a better sentence, and their log odds


@dataclass(frozen=True)
class PartRanking:
    """One part, ranked as it would be alone. Its sentences are counted from its own first."""

    order: Ints  # the best first
    features: Features
    weights: dict[str, Floats]  # what each feature and each set rule adds to each sentence's score
    genre: Genre | None = None  # None if the model ranks all genres alike
    detected: Genre | None = None  # the genre before the reader overruled it
    keyphrases: tuple[Phrase, ...] = ()

    def total(self, names: Iterable[str]) -> Floats:
        """What those features and rules add together. One that the model lacks adds nothing."""
        return sum((self.weights[name] for name in names if name in self.weights), np.zeros(len(self.order)))

    @property
    def barred(self) -> Bools:
        """The sentences that are never picks."""
        return self.total(BARS) < 0

    @property
    def sound(self) -> Bools:
        """The sentences that are not plainly fragments."""
        return self.total(["gaps"]) > -FRAGMENT


@dataclass(frozen=True)
class PublishedEvidence:
    """What the two published models know of each sentence."""

    sentences: Features

    def features(self, parameters: Parameters) -> Features:
        return self.sentences

    def score(self, parameters: Parameters) -> PartRanking:
        weights = parameters.sentences.weights(self.sentences)
        order = best_first(sum(weights.values(), np.zeros(len(self.sentences["length"]))))
        return PartRanking(order, self.sentences, weights)


@dataclass(frozen=True)
class SectionsEvidence:
    """What the sections model knows of each sentence, term and pair of words."""

    sentences: Features
    terms: Features
    mentions: Mentions
    pairs: WordPairs
    heading: Ints  # that each sentence is under
    points: Floats  # how well each sentence makes each point of the abstract
    genre: Genre
    detected: Genre
    essentials: tuple[Essential, ...]
    rules: dict[str, Floats]  # log odds that no training changes

    def features(self, parameters: Parameters) -> Features:
        return self._features(parameters.of_genre(self.genre).terms(self.terms))

    def score(self, parameters: Parameters) -> PartRanking:
        own, zeros = parameters.of_genre(self.genre), np.zeros(len(self.heading))
        term_odds = own.terms(self.terms)
        features = self._features(term_odds)
        weights = own.sentences.weights(features)
        chances = sigmoid(own.pairs(self.pairs.features(term_odds, sum(weights.values(), zeros))))
        features["likely wording"] = wording = self.pairs.log_share(chances)
        weights |= self.rules | {"likely wording": BREADTHS[self.genre].wording * wording}
        weights["abstract"] = GUIDE * self.points.max(axis=0, initial=0)
        merit = sum(weights.values(), zeros)

        bonuses = essential_bonuses(self.essentials, merit, sum((self.rules[bar] for bar in BARS), zeros) == 0)
        lift = sum(bonuses.values(), zeros)
        repeats = -np.interp(self.mentions.outdone(best_first(merit + lift)), *REPEAT_COST)
        roles = parameters.role_chances(features) if self.genre is Genre.ARTICLE else np.zeros((0, len(merit)))
        order, costs = pick_in_turn(merit + lift + repeats * (lift == 0), self, chances, roles)
        costs = {name: cost * (lift == 0) for name, cost in (costs | {"repeats": repeats}).items()}
        order = order[best_first(np.where(lift > 0, merit + lift, -np.inf)[order])]  # the essentials keep their order
        return PartRanking(order, features, weights | bonuses | costs, self.genre, self.detected)

    def _features(self, term_odds: Floats) -> Features:
        return self.sentences | salience_features(self.mentions, sigmoid(term_odds))


Evidence = PublishedEvidence | SectionsEvidence


def gather_evidence(prose: Prose, stop: Bools, kind: str, genre: Genre | None = None) -> Evidence:
    """The prose must have a word. `genre` overrules the one that is detected."""
    if kind == "sections":
        return _sections_evidence(prose, stop, genre)
    from docsum_gui.summary.features.published import chen_bloomberg_features, kupiec_features

    published = kupiec_features if kind == "kupiec" else chen_bloomberg_features
    return PublishedEvidence(published(prose, subject_terms(prose, stop)))


def _sections_evidence(prose: Prose, stop: Bools, genre: Genre | None) -> SectionsEvidence:
    outline, mentions, statements = Outline.of(prose), Mentions.of(prose, stop), Statements(prose)
    runs, detected = WordRuns.of(prose), detect_genre(prose, statements)
    genre = genre or detected
    sentences = (
        place_features(prose, outline)
        | topic_features(prose, outline, mentions, runs, stop)
        | recurrence_features(prose, runs, stop)
        | centrality_features(mentions)
        | wording_features(prose, stop, statements, outline.section == 0)
    )
    return SectionsEvidence(
        sentences=_compact(sentences),
        terms=_compact(term_features(prose, outline, mentions, sentences)),
        mentions=mentions,
        pairs=WordPairs.of(prose, runs, mentions),
        heading=prose.heading,
        points=abstract_points(prose, mentions),
        genre=genre,
        detected=detected,
        essentials=essentials_of(prose, statements, genre),
        rules=handicaps(prose, stop, statements, genre) | {"leads": LEAD_BONUS * _leads(prose, genre)},
    )


def _leads(prose: Prose, genre: Genre) -> Floats:
    """A short item begins with its news, and a clause with its rule: the exceptions follow."""
    if genre is Genre.RULES:
        is_item = prose.any_in((prose.place == 0) & (prose.opening == Opening.BRACKET))  # "(d) Any rules."
        return np.diff(prose.paragraph, prepend=-1) * (1.0 - is_item)
    return (genre is Genre.SHORT) * 0.5 ** np.minimum(np.arange(prose.sentence_count), 20)


def _compact(features: Features) -> Features:
    """Training holds the evidence of every document at once."""
    return {name: values.astype(np.float32) for name, values in features.items()}
