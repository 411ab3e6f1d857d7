"""A Document becomes one fixed order of its sentences. A summary of any length is a prefix of it."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.model.document import Document
from docsum_gui.model.words import Ints
from docsum_gui.summary.models import Model
from docsum_gui.summary.phrases import Phrase, find_keyphrases, find_keywords, subject_terms
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.reasons import Reason, explain
from docsum_gui.summary.scoring import Scores, gather_evidence, score
from docsum_gui.summary.stopwords import stop_odds

DOUBTFUL = -1  # log odds of being a stop word, above which a term is not shown as a keyword or in a phrase
KUPIEC_ON_PIXELS = "Without text, the kupiec model leaves out its fixed-phrase and uppercase features."


@dataclass(frozen=True)
class Ranking:
    kind: str  # of the model
    scores: Scores
    stop_terms: tuple[int, ...] = ()
    keywords: tuple[Phrase, ...] = ()
    keyphrases: tuple[Phrase, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def order(self) -> Ints:
        """The indices of the document's sentences, the best first."""
        return self.scores.order

    def explain(self, sentence: int) -> tuple[Reason, ...]:
        """What raised and lowered the sentence's score, the strongest first."""
        return explain(self.scores, sentence, self.kind)


def rank(document: Document, model: Model) -> Ranking:
    prose = Prose.of(document)
    if not len(prose.term):
        return Ranking(model.kind, Scores({}, {}, np.arange(prose.sentence_count)))
    odds = stop_odds(prose)
    stop, subject = odds > 0, subject_terms(prose, odds > DOUBTFUL)
    has_text = document.words.text is not None
    return Ranking(
        model.kind,
        score(gather_evidence(prose, stop, model.kind), model.routes["text" if has_text else "image"]),
        tuple(np.flatnonzero(stop).tolist()),
        find_keywords(prose, subject),
        find_keyphrases(prose, subject),
        (KUPIEC_ON_PIXELS,) if model.kind == "kupiec" and not has_text else (),
    )
