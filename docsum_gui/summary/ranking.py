"""A Document becomes one fixed order of its sentences. A summary of any length is a prefix of it."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType

import numpy as np

from docsum_gui.core.document import Document
from docsum_gui.core.genre import Genre
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.summary.models import Model
from docsum_gui.summary.phrases import Phrase, Vocabulary, find_vocabulary
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.reasons import Reason, explain
from docsum_gui.summary.scoring import Scores, gather_evidence
from docsum_gui.summary.stopwords import stop_odds

KUPIEC_ON_PIXELS = "Without text, the kupiec model leaves out its fixed-phrase and uppercase features."
AS_DETECTED: Mapping[int, Genre] = MappingProxyType({})


@dataclass(frozen=True)
class PartRanking:
    """One part, ranked as it would be alone."""

    sentences: range  # of the whole document
    scores: Scores  # by the part's own numbering
    vocabulary: Vocabulary

    @property
    def genre(self) -> Genre | None:
        """None if the model ranks all genres alike."""
        return self.scores.genre

    @property
    def detected(self) -> Genre | None:
        """The genre before the reader overruled it."""
        return self.scores.detected

    @property
    def order(self) -> Ints:
        """The indices of its sentences in the whole document, the best first."""
        return self.scores.order + self.sentences.start

    @property
    def keywords(self) -> tuple[Phrase, ...]:
        return self.vocabulary.keywords

    @property
    def keyphrases(self) -> tuple[Phrase, ...]:
        return self.vocabulary.keyphrases


@dataclass(frozen=True)
class Ranking:
    kind: str  # of the model
    parts: tuple[PartRanking, ...]
    order: Ints  # the indices of the document's sentences, the best first
    vocabulary: Vocabulary  # of the main parts together
    warnings: tuple[str, ...] = ()

    @property
    def stop_terms(self) -> tuple[int, ...]:
        return self.vocabulary.stop_terms

    @property
    def keywords(self) -> tuple[Phrase, ...]:
        return self.vocabulary.keywords

    @property
    def keyphrases(self) -> tuple[Phrase, ...]:
        return self.vocabulary.keyphrases

    @cached_property
    def ranks(self) -> Ints:
        """Of each sentence in the whole file, from 1."""
        return np.argsort(self.order) + 1

    @cached_property
    def part_ranks(self) -> Ints:
        """Of each sentence in its part, from 1."""
        return np.concatenate([np.argsort(part.scores.order) + 1 for part in self.parts])

    @cached_property
    def barred(self) -> Bools:
        """Whether each sentence is a bare citation, a pleasantry or the like, and so never a pick."""
        return np.concatenate([part.scores.barred for part in self.parts])

    @property
    def standing(self) -> Floats:
        """Of each sentence: 1 for the best of the file, down to 0 for the worst."""
        return 1 - (self.ranks - 1) / max(len(self.order) - 1, 1)

    def explain(self, sentence: int) -> tuple[Reason, ...]:
        """What raised and lowered the sentence's score in its part, the strongest first."""
        part = self.parts[bisect_right(self.parts, sentence, key=lambda part: part.sentences.stop)]
        return explain(part.scores, sentence - part.sentences.start, self.kind)


def rank(document: Document, model: Model, genres: Mapping[int, Genre] = AS_DETECTED) -> Ranking:
    """`genres` are the reader's, by the index of the part."""
    parts = tuple(_rank_part(document, index, model, genres.get(index)) for index in range(len(document.parts)))
    main = main_parts(document)
    if len(main) == 1:
        vocabulary = parts[main[0]].vocabulary
    else:
        sentences = tuple(document.sentences[index] for part in main for index in parts[part].sentences)
        prose = Prose.of(replace(document, sentences=sentences))
        vocabulary = find_vocabulary(prose, stop_odds(prose)) if len(prose.term) else Vocabulary()
    warns = model.kind == "kupiec" and document.layout.route == "image" and document.sentences
    return Ranking(model.kind, parts, _interleaved(parts, main), vocabulary, (KUPIEC_ON_PIXELS,) if warns else ())


def main_parts(document: Document) -> list[int]:
    """The parts that the whole file's summary covers: the main ones with running text, or else any that have some."""
    having = [index for index, part in enumerate(document.parts) if part.sentences]
    return [index for index in having if document.parts[index].main] or having


def _rank_part(document: Document, index: int, model: Model, genre: Genre | None) -> PartRanking:
    sentences, prose = document.parts[index].sentences, Prose.of(document.part(index))
    if not len(prose.term):
        return PartRanking(sentences, Scores({}, {}, np.arange(prose.sentence_count)), Vocabulary())
    odds = stop_odds(prose)
    scores = gather_evidence(prose, odds > 0, model.kind, genre).score(model.routes[document.layout.route])
    return PartRanking(sentences, scores, find_vocabulary(prose, odds))


def _interleaved(parts: Sequence[PartRanking], main: Sequence[int]) -> Ints:
    """The best sentence of each main part, the longest part first, and then the rest in proportion to their lengths.

    That is Sainte-Laguë's apportionment, with one seat granted to each that has a sound sentence for it. The other
    parts follow in the same way, and last of all what is never a pick.
    """
    lengths = np.array([len(part.sentences) for part in parts])
    place = np.concatenate([np.arange(length) for length in lengths])
    aside = np.repeat(~np.isin(np.arange(len(parts)), main), lengths)
    barred = np.concatenate([part.scores.barred[part.scores.order] for part in parts])
    granted = (place == 0) & np.concatenate([part.scores.sound[part.scores.order] for part in parts])
    turn = np.lexsort(((place + 0.5) / np.repeat(lengths, lengths), ~granted, aside, barred))
    return np.concatenate([part.order for part in parts])[turn]
