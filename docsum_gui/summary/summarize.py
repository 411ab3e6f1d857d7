"""A document, the reader's marks and a length become a summary. Every front end gets its summary here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from docsum_gui.core.document import Document, Span
from docsum_gui.core.genre import Genre
from docsum_gui.core.marking.annotations import genres_of, sentences_under
from docsum_gui.core.marking.marks import MarkKind, Marks, of_kind
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import Ints
from docsum_gui.summary import DEFAULT_LENGTH
from docsum_gui.summary.models import Model, load_model
from docsum_gui.summary.phrases import Phrase, spelled_once
from docsum_gui.summary.prose import flattened
from docsum_gui.summary.ranking import Ranking, main_parts, rank

if TYPE_CHECKING:
    from docsum_gui.search.passages import Question
    from docsum_gui.summary.answer import Answer
    from docsum_gui.summary.reasons import Reason

MAX_LENGTH = 200  # sentences; more is no summary, but of a long file
MAX_SHARE = 0.05  # of a long file's sentences


@dataclass(frozen=True)
class Summary:
    """A ranked document and the sentences chosen from it.

    Replacing its length, pins, rejections or part costs nothing. Sentences go by their indices in the whole document.
    """

    document: Document
    ranking: Ranking
    length: int = DEFAULT_LENGTH  # pins count towards it
    pinned: frozenset[int] = frozenset()
    rejected: frozenset[int] = frozenset()
    part: int | None = None  # None for the whole file
    answer: Answer | None = None  # to a question

    @cached_property
    def order(self) -> Ints:
        """The sentences that are in the part and on the topic, the best first."""
        order = self.answer.order if self.answer else self.ranking.order
        if self.part is None:
            return order
        sentences = self.document.parts[self.part].sentences
        return order[(order >= sentences.start) & (order < sentences.stop)]

    @cached_property
    def chosen(self) -> tuple[int, ...]:
        """The pinned sentences of `order`, and the best of the rest up to the length, in reading order."""
        pinned = self.order[np.isin(self.order, list(self.pinned))].tolist()
        return tuple(sorted([*pinned, *islice(self.candidates(), max(self.length - len(pinned), 0))]))

    def candidates(self) -> Iterator[int]:
        """The sentences that are neither pinned nor rejected, the best first.

        What is never a pick is left out, unless the length was raised to take in the whole text.
        """
        marked, everything = self.pinned | self.rejected, self.length >= max(len(self.order), DEFAULT_LENGTH + 1)
        return (index for index in map(int, self.order if everything else self._eligible) if index not in marked)

    @cached_property
    def _eligible(self) -> Ints:
        """`order` without bare citations, pleasantries and the like, unless it has nothing else."""
        barred = self.ranking.barred[self.order]
        return self.order if barred.all() else self.order[~barred]

    def rank_of(self, sentence: int) -> int | None:
        """Its place in `order`, from 1."""
        return next((int(place) + 1 for place in np.flatnonzero(self.order == sentence)), None)

    @cached_property
    def ranks(self) -> Ints:
        """Of each sentence in the whole file, from 1. Those on the topic come first."""
        if self.answer is None:
            return self.ranking.ranks
        rest = self.ranking.order[~np.isin(self.ranking.order, self.answer.order)]
        return np.argsort(np.concatenate([self.answer.order, rest])) + 1

    @cached_property
    def part_ranks(self) -> Ints:
        """Of each sentence in its own part, from 1. Those on the topic come first."""
        ranks = (self.ranks[part.sentences.start : part.sentences.stop] for part in self.document.parts)
        return np.concatenate([np.argsort(np.argsort(one)) + 1 for one in ranks])

    @property
    def default_length(self) -> int:
        """An overview of a file has a sentence for each of its main parts."""
        is_overview = self.part is None and self.answer is None
        return max(DEFAULT_LENGTH, len(main_parts(self.document)) * is_overview)

    @property
    def max_length(self) -> int:
        count = len(self._eligible)
        return max(min(count, max(MAX_LENGTH, round(MAX_SHARE * count), 2 * self.default_length)), 1)

    @property
    def genre(self) -> Genre | None:
        """What the part was ranked as. None for a whole file of several parts, or if the model knows no genres."""
        parts = self.ranking.parts
        return None if self.part is None and len(parts) > 1 else parts[self.part or 0].genre

    def keyphrases(self, transcript: Transcript | None = None) -> tuple[Phrase, ...]:
        """Those of the part or the file. With a transcript, phrases that are spelled alike are one."""
        phrases = (self.ranking if self.part is None else self.ranking.parts[self.part]).keyphrases
        if transcript is None:
            return phrases
        if (key := tuple((phrase.places.tobytes(), phrase.best) for phrase in phrases)) not in transcript.memo:
            transcript.memo[key] = spelled_once(phrases, transcript)
        return tuple(transcript.memo[key])

    def explain(self, sentence: int) -> tuple[Reason, ...]:
        """What raised and lowered the sentence's score, the strongest first."""
        from docsum_gui.summary.reasons import explain

        if self.answer:
            return self.answer.explain(sentence)
        part = self.document.part_of_sentence(sentence)
        return explain(
            self.ranking.parts[part], sentence - self.document.parts[part].sentences.start, self.ranking.kind
        )

    def about(self, answer: Answer | None) -> Summary:
        """The same summary, turned to a topic or back."""
        return replace(self, answer=answer)

    def answer_click(self, span: Span, text: str = "") -> Answer:
        """What the document says about some of its own words. `jobs.questions` answers typed ones."""
        from docsum_gui.search.passages import Passages, Question
        from docsum_gui.summary.answer import Answer

        return Answer.of(Question.clicked(self.document, span, text), Passages.by_class(self.document), self.ranking)

    def with_passages(self, question: str, rows: Sequence[int]) -> Summary:
        """Just the sentences that hold those words, as this document's share of a folder's answer."""
        from docsum_gui.search.passages import Question
        from docsum_gui.summary.answer import Answer

        words, sentence = flattened([sentence.words for sentence in self.document.sentences])
        order = np.array([*dict.fromkeys(index for row in rows for index in sentence[words == row])], np.intp)
        return replace(self, answer=Answer(Question.typed(question), order, {}, 1.0), length=MAX_LENGTH, part=None)

    @property
    def query(self) -> Question | None:
        return self.answer.question if self.answer else None

    @property
    def nothing_on_topic(self) -> bool:
        return self.answer is not None and not len(self.order)

    @property
    def relevance(self) -> float:
        """How much the file has to say on the topic, from 0 to 1. It is comparable between files."""
        return self.answer.relevance if self.answer else 0.0

    @property
    def warnings(self) -> tuple[str, ...]:
        warnings = (*self.document.warnings, *self.ranking.warnings)
        if self.answer is None or not self.nothing_on_topic:
            return warnings
        return (*warnings, self.answer.denial("document" if self.part is None else "part"))


def summarize(
    document: Document, marks: Marks = frozenset(), model: Model | None = None, length: int | None = None
) -> Summary:
    """Rank the file's sentences with that model, or the default one, and choose among them as the marks say."""
    pinned = frozenset(sentences_under(document, of_kind(marks, MarkKind.PIN)))
    rejected = frozenset(sentences_under(document, of_kind(marks, MarkKind.REJECT))) - pinned
    ranking = rank(document, model or load_model(), genres_of(document, marks))
    summary = Summary(document, ranking, DEFAULT_LENGTH, pinned, rejected)
    return replace(summary, length=summary.default_length if length is None else length)
