"""A Document becomes one fixed order of its sentences. A summary of any length is a prefix of it."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from docsum_gui.core.document import Document
from docsum_gui.core.genre import Genre
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.summary.models import Model
from docsum_gui.summary.phrases import Phrase, find_keyphrases, find_keywords
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.scoring import Scores, gather_evidence
from docsum_gui.summary.stopwords import stop_odds

if TYPE_CHECKING:
    from docsum_gui.summary.reasons import Reason

KUPIEC_ON_PIXELS = "Without text, the kupiec model leaves out its fixed-phrase and uppercase features."
AS_DETECTED: Mapping[int, Genre] = MappingProxyType({})


@dataclass(frozen=True)
class PartRanking:
    """One part, ranked as it would be alone."""

    sentences: range  # of the whole document
    scores: Scores  # by the part's own numbering
    keyphrases: tuple[Phrase, ...] = ()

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


@dataclass(frozen=True)
class Ranking:
    kind: str  # of the model
    parts: tuple[PartRanking, ...]
    order: Ints  # the indices of the document's sentences, the best first
    # Of the main parts together
    stop_terms: tuple[int, ...] = ()
    keywords: tuple[Phrase, ...] = ()
    keyphrases: tuple[Phrase, ...] = ()
    warnings: tuple[str, ...] = ()

    @cached_property
    def ranks(self) -> Ints:
        """Of each sentence in the whole file, from 1."""
        return np.argsort(self.order) + 1

    @cached_property
    def barred(self) -> Bools:
        """Whether each sentence is a bare citation, a pleasantry or the like, and so never a pick."""
        return np.concatenate([part.scores.barred for part in self.parts])

    @property
    def standing(self) -> Floats:
        """Of each sentence: 1 for the best of the file, down to 0 for the worst."""
        return 1 - (self.ranks - 1) / max(len(self.order) - 1, 1)

    def explain(self, sentence: int) -> "tuple[Reason, ...]":
        """What raised and lowered the sentence's score in its part, the strongest first."""
        from docsum_gui.summary.reasons import explain

        part = self.parts[bisect_right(self.parts, sentence, key=lambda part: part.sentences.stop)]
        return explain(part.scores, sentence - part.sentences.start, self.kind)


def rank(document: Document, model: Model, genres: Mapping[int, Genre] = AS_DETECTED) -> Ranking:
    """`genres` are the reader's, by the index of the part."""
    main, parts, whole = main_parts(document), [], None
    for index, part in enumerate(document.parts):
        prose = Prose.of(document.part(index))
        if not len(prose.term):
            parts.append(PartRanking(part.sentences, Scores({}, {}, np.arange(prose.sentence_count))))
            continue
        odds = stop_odds(prose)
        evidence = gather_evidence(prose, odds > 0, model.kind, genres.get(index))
        scores = evidence.score(model.routes[document.layout.route])
        parts.append(PartRanking(part.sentences, scores, phrases := find_keyphrases(prose, odds)))
        if main == [index]:
            whole = prose, odds, phrases
    ranking = Ranking(model.kind, tuple(parts), _interleaved(parts, main))
    if model.kind == "kupiec" and document.layout.route == "image" and document.sentences:
        ranking = replace(ranking, warnings=(KUPIEC_ON_PIXELS,))
    if not (whole := whole or _together(document, main)):
        return ranking
    prose, odds, phrases = whole
    stop_terms = tuple(prose.terms[odds > 0].tolist())
    return replace(ranking, stop_terms=stop_terms, keywords=find_keywords(prose, odds), keyphrases=phrases)


def main_parts(document: Document) -> list[int]:
    """The parts that the whole file's summary covers: the main ones with running text, or else any that have some."""
    having = [index for index, part in enumerate(document.parts) if part.sentences]
    return [index for index in having if document.parts[index].main] or having


def _together(document: Document, parts: Sequence[int]) -> tuple[Prose, Floats, tuple[Phrase, ...]] | None:
    """Those parts as one text, with the odds of its stop words and its key phrases. None if they have no word."""
    sentences = tuple(document.sentences[index] for part in parts for index in document.parts[part].sentences)
    prose = Prose.of(replace(document, sentences=sentences))
    return (prose, odds := stop_odds(prose), find_keyphrases(prose, odds)) if len(prose.term) else None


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
