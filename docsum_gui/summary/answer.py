"""The sentences of one document that answer a question."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.core.words import Floats, Ints
from docsum_gui.search.passages import Passages, Question, rank_passages
from docsum_gui.summary.ranking import Ranking
from docsum_gui.summary.reasons import Reason

STANDING = 0.15  # for the file's best sentence, beside 1 for all the asked words: it settles near ties
RELEVANCE = (0.6, 0.25, 0.15)  # the shares that the three strongest sentences have in a document's relevance
SIGNS = {  # what is said of a sentence that has more of a sign than the others on the topic, and of one with less
    "words": ("It holds words that were asked for", ""),
    "meaning": ("It is close to the question in meaning", ""),
    "paragraph": ("Its paragraph holds much of the question", "Other paragraphs hold more of the question"),
    "standing": ("It ranks well in the summary of the whole", "It ranks low in the summary of the whole"),
    "repeats": ("", "It repeats a better sentence"),
}
AGAINST_THE_WHOLE = ("words", "meaning")  # most of the document has next to nothing of these


@dataclass(frozen=True)
class Answer:
    question: Question
    order: Ints  # only the sentences on the topic, the best first
    signs: dict[str, Floats]  # what each sign adds, in that order
    relevance: float  # from 0 to 1, comparable between documents

    @classmethod
    def of(cls, question: Question, passages: Passages, ranking: Ranking) -> "Answer":
        order, signs, strength = rank_passages(question, [passages], STANDING * ranking.standing)
        return cls(question, order, signs, float(sum(map(np.multiply, RELEVANCE, np.sort(strength)[::-1]))))

    def explain(self, sentence: int) -> tuple[Reason, ...]:
        if not len(found := np.flatnonzero(self.order == sentence)):
            return (Reason("It was not found to answer the question", -1.0),)
        weights = {n: part[found[0]] - part.mean() * (n not in AGAINST_THE_WHOLE) for n, part in self.signs.items()}
        reasons = (Reason(SIGNS[name][int(weight < 0)], float(weight)) for name, weight in weights.items() if weight)
        return tuple(sorted((reason for reason in reasons if reason.text), key=lambda reason: -abs(reason.weight)))

    def denial(self, scope: str) -> str:
        """What may be said if nothing was found. Without meaning, only that the words are not there."""
        topic = f"“{self.question.text}”" if self.question.text else "that topic"
        if self.question.vector is None:
            return f"The words of {topic} were not found in this {scope}."
        return f"Nothing on {topic} was found in this {scope}, by its words or by its meaning."
