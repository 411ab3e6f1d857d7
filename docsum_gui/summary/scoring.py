"""Evidence is gathered from a document once, and any parameters of a kind can then score it."""

from dataclasses import dataclass, field

import numpy as np

from docsum_gui.model.network import sigmoid
from docsum_gui.model.words import Bools, Floats, Ints
from docsum_gui.summary.curves import Curves, Features, best_first
from docsum_gui.summary.mentions import Mentions
from docsum_gui.summary.models import Parameters
from docsum_gui.summary.outline import Outline
from docsum_gui.summary.phrases import subject_terms
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.published import chen_bloomberg_features, kupiec_features
from docsum_gui.summary.salience import salience_features, term_features
from docsum_gui.summary.sections import place_features, topic_features
from docsum_gui.summary.wholeness import log_wholeness
from docsum_gui.summary.wording import leans, wording_features

# A match with an abstract does not show how a pick reads among the others, so these two are set and not learned.
LEANING_COST = 0.5  # log odds
REPEAT_COST = ((0.4, 0.7, 0.9, 1.0), (0.0, 0.5, 2.0, 8.0))  # Dice overlaps with a better sentence, and their log odds


@dataclass(frozen=True)
class Evidence:
    """The published kinds have features of sentences only."""

    sentences: Features
    terms: Features = field(default_factory=dict)
    mentions: Mentions | None = None
    handicaps: dict[str, Floats] = field(default_factory=dict)  # log odds, at most 0, that no training changes

    def features(self, salience: Curves) -> Features:
        if self.mentions is None:
            return self.sentences
        return self.sentences | salience_features(self.mentions, sigmoid(salience(self.terms)))


@dataclass(frozen=True)
class Scores:
    features: Features
    parts: dict[str, Floats]  # what each feature and handicap adds to each sentence
    order: Ints


def gather_evidence(prose: Prose, stop: Bools, kind: str) -> Evidence:
    """The document must have a sentence."""
    if kind != "sections":
        published = kupiec_features if kind == "kupiec" else chen_bloomberg_features
        return Evidence(published(prose, subject_terms(prose, stop)))
    outline, mentions = Outline.of(prose), Mentions.of(prose, stop)
    sentences = (
        place_features(prose, outline)
        | topic_features(prose, outline, mentions, stop)
        | wording_features(prose, stop, outline.section == 0)
    )
    handicaps = {"leans": -LEANING_COST * leans(prose), "broken": log_wholeness(prose, stop)}
    terms = term_features(prose, outline, mentions, sentences)
    return Evidence(_compact(sentences), _compact(terms), mentions, handicaps)


def score(evidence: Evidence, parameters: Parameters) -> Scores:
    features = evidence.features(parameters.terms)
    parts = parameters.sentences.parts(features) | evidence.handicaps
    total = sum(parts.values(), np.zeros(len(features["length"])))
    if evidence.mentions is not None:
        parts["repeats"] = -np.interp(evidence.mentions.outdone(best_first(total)), *REPEAT_COST)
        total = total + parts["repeats"]
    return Scores(features, parts, best_first(total))


def _compact(features: Features) -> Features:
    """Training holds the evidence of every document at once."""
    return {name: values.astype(np.float32) for name, values in features.items()}
