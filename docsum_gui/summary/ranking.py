"""A Document becomes one fixed order of its sentences. A summary of any length is a prefix of it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from docsum_gui.document import Document
from docsum_gui.summary.models import Model
from docsum_gui.summary.phrases import Phrase, find_keyphrases, find_keywords, subject_terms
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.published import chen_bloomberg_features, kupiec_features
from docsum_gui.summary.stopwords import find_stop_terms
from docsum_gui.words import Floats, Ints


class Reason(NamedTuple):
    text: str
    weight: float  # log odds; above 0 it raised the score


@dataclass(frozen=True)
class Ranking:
    order: Ints  # sentence indices, best first
    stop_terms: tuple[int, ...]
    keywords: tuple[Phrase, ...]
    keyphrases: tuple[Phrase, ...]
    warnings: tuple[str, ...]
    parts: dict[str, Floats]

    def explain(self, sentence: int) -> tuple[Reason, ...]:
        """What raised and lowered the sentence's score, the strongest first."""
        reasons = (Reason(name, float(part[sentence] - part.mean())) for name, part in self.parts.items())
        return tuple(sorted(reasons, key=lambda reason: -abs(reason.weight)))


def rank(document: Document, model: Model) -> Ranking:
    prose = Prose.of(document)
    stop = find_stop_terms(prose)
    subject = subject_terms(prose, stop)
    features = (chen_bloomberg_features if model.kind == "chen-bloomberg" else kupiec_features)(prose, subject)
    curves = model.routes[document.layout.route].sentences
    order = np.argsort(-curves(features), kind="stable")
    keywords, keyphrases = find_keywords(prose, subject), find_keyphrases(prose, subject)
    return Ranking(order, tuple(np.flatnonzero(stop).tolist()), keywords, keyphrases, (), curves.parts(features))
