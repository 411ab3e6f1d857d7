"""Evidence is gathered from a document once, and any parameters of a kind can then score it."""

from dataclasses import dataclass, field

import numpy as np

from docsum_gui.core.arrays import sigmoid
from docsum_gui.core.genre import Genre
from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.summary.coverage import (
    BREADTHS,
    GUIDE,
    Content,
    Essential,
    essential_bonuses,
    essentials_of,
    pick_in_turn,
)
from docsum_gui.summary.curves import Features, best_first
from docsum_gui.summary.features.abstract import abstract_points
from docsum_gui.summary.features.flaws import (
    digression_costs,
    gap_costs,
    is_pleasantry,
    log_wholeness,
    quoted_costs,
    says_nothing,
    unfinished_costs,
)
from docsum_gui.summary.features.mentions import Mentions
from docsum_gui.summary.features.outline import Outline, place_features
from docsum_gui.summary.features.recurrence import WordRuns, centrality_features, recurrence_features, topic_features
from docsum_gui.summary.features.salience import salience_features, term_features
from docsum_gui.summary.features.statements import Statements
from docsum_gui.summary.features.word_pairs import WordPairs
from docsum_gui.summary.features.wording import genre_wording_features, leans, opens_on_a_finding, wording_features
from docsum_gui.summary.genres import detect_genre
from docsum_gui.summary.models import Parameters
from docsum_gui.summary.phrases import subject_terms
from docsum_gui.summary.prose import Prose

# A match with a summary does not show how a pick reads among the others, so these are set and not learned.
LEANING_COST = 1.2  # log odds
LEAD_BONUS = 1.5  # log odds for the first sentence of a short item or of a clause
BARRED_COST = 30.0  # log odds; more than any sentence can make up
FRAGMENT = 5.0  # log odds of the cost of gaps: a lost start, or a third of the sentence
REPEAT_COST = ((0.6, 0.8, 1.0), (0.0, 1.0, 8.0))  # Dice overlaps with a better sentence, and their log odds
BARS = ("says nothing", "pleasantry")


@dataclass(frozen=True)
class Scores:
    features: Features
    parts: dict[str, Floats]  # what each feature and each set rule adds to each sentence
    order: Ints
    genre: Genre | None = None  # None if the model ranks all genres alike
    detected: Genre | None = None  # the genre before the reader overruled it

    @property
    def barred(self) -> Bools:
        """The sentences that are never picks."""
        return sum((self.parts[bar] for bar in BARS if bar in self.parts), np.zeros(len(self.order))) < 0

    @property
    def sound(self) -> Bools:
        """The sentences that are not plainly fragments."""
        return self.parts.get("gaps", np.zeros(len(self.order))) > -FRAGMENT


@dataclass(frozen=True)
class PublishedEvidence:
    sentences: Features

    def features(self, parameters: Parameters) -> Features:
        return self.sentences

    def score(self, parameters: Parameters) -> Scores:
        parts = parameters.sentences.parts(self.sentences)
        return Scores(self.sentences, parts, best_first(sum(parts.values(), np.zeros(len(self.sentences["length"])))))


@dataclass(frozen=True)
class SectionsEvidence:
    sentences: Features
    terms: Features
    mentions: Mentions
    pairs: WordPairs
    heading: Ints  # that each sentence is under
    points: Floats  # how well each sentence makes each point of the abstract
    genre: Genre
    detected: Genre
    essentials: tuple[Essential, ...] = ()
    # Log odds that no training changes
    rules: dict[str, Floats] = field(default_factory=dict)

    def features(self, parameters: Parameters) -> Features:
        return self._features(parameters.of_genre(self.genre).terms(self.terms))

    def score(self, parameters: Parameters) -> Scores:
        own, breadth = parameters.of_genre(self.genre), BREADTHS[self.genre]
        term_odds = own.terms(self.terms)
        features = self._features(term_odds)
        parts = own.sentences.parts(features)
        learned = sum(parts.values(), np.zeros(len(self.heading)))
        chances = sigmoid(own.pairs(self.pairs.features(term_odds, learned)))
        wording = self.pairs.log_share(chances)
        parts |= self.rules | {"likely wording": breadth.wording * wording}
        parts["abstract"] = GUIDE * self.points.max(axis=0, initial=0)
        merit = _total(parts)
        bonuses = essential_bonuses(self.essentials, merit, _total({bar: self.rules[bar] for bar in BARS}) == 0)
        lift = sum(bonuses.values(), np.zeros(len(merit)))
        repeats = -np.interp(self.mentions.outdone(best_first(merit + lift)), *REPEAT_COST)
        roles = parameters.role_chances(features) if self.genre is Genre.ARTICLE else np.zeros((0, len(merit)))
        content = Content(self.pairs, chances, self.mentions, self.heading, self.points, roles)
        order, costs = pick_in_turn(merit + lift + repeats * (lift == 0), content, breadth)
        costs = {name: cost * (lift == 0) for name, cost in (costs | {"repeats": repeats}).items()}
        order = order[best_first(np.where(lift > 0, merit + lift, -np.inf)[order])]  # the essentials keep their order
        return Scores(features | {"likely wording": wording}, parts | bonuses | costs, order, self.genre, self.detected)

    def _features(self, term_odds: Floats) -> Features:
        return self.sentences | salience_features(self.mentions, sigmoid(term_odds))


Evidence = PublishedEvidence | SectionsEvidence


def gather_evidence(prose: Prose, stop: Bools, kind: str, genre: Genre | None = None) -> Evidence:
    """The prose must have a word. `genre` overrules the one that is detected."""
    if kind == "sections":
        return sections_evidence(prose, stop, genre)
    from docsum_gui.summary.features.published import chen_bloomberg_features, kupiec_features

    published = kupiec_features if kind == "kupiec" else chen_bloomberg_features
    return PublishedEvidence(published(prose, subject_terms(prose, stop)))


def sections_evidence(prose: Prose, stop: Bools, genre: Genre | None = None) -> SectionsEvidence:
    outline, mentions, statements = Outline.of(prose), Mentions.of(prose, stop), Statements.of(prose)
    runs, detected = WordRuns.of(prose), detect_genre(prose, statements)
    genre = genre or detected
    sentences = (
        place_features(prose, outline)
        | topic_features(prose, outline, mentions, stop)
        | recurrence_features(prose, runs, stop)
        | centrality_features(mentions)
        | wording_features(prose, stop, outline.section == 0)
        | genre_wording_features(prose, statements)
    )
    rules = {
        "leans": -LEANING_COST * (leans(prose) & ~opens_on_a_finding(prose)),
        "broken": log_wholeness(prose, stop),
        "gaps": -gap_costs(prose),
        "says nothing": -BARRED_COST * says_nothing(prose, statements),
        "pleasantry": -BARRED_COST * is_pleasantry(prose, statements, genre),
        "unfinished": -unfinished_costs(prose),
        "quoted": -quoted_costs(prose, statements, genre),
        **{name: -cost for name, cost in digression_costs(prose, genre).items()},
        "leads": LEAD_BONUS * _leads(prose, genre),
    }
    terms, pairs = term_features(prose, outline, mentions, sentences), WordPairs.of(prose, runs, mentions)
    return SectionsEvidence(
        *(_compact(sentences), _compact(terms), mentions, pairs, prose.heading, abstract_points(prose, mentions)),
        *(genre, detected, essentials_of(prose, statements, genre), rules),
    )


def _leads(prose: Prose, genre: Genre) -> Floats:
    """A short item begins with its news, and a clause with its rule: the exceptions follow."""
    if genre is Genre.RULES:
        is_item = prose.by_sentence((prose.place == 0) & (prose.opening == Opening.BRACKET)) > 0  # "(d) Any rules."
        return np.diff(prose.paragraph, prepend=-1) * (1.0 - is_item)
    return (genre is Genre.SHORT) * 0.5 ** np.minimum(np.arange(prose.sentence_count), 20)


def _total(parts: dict[str, Floats]) -> Floats:
    return sum(parts.values(), np.zeros(1))


def _compact(features: Features) -> Features:
    """Training holds the evidence of every document at once."""
    return {name: values.astype(np.float32) for name, values in features.items()}
