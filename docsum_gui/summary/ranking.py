"""A Document becomes one fixed order of its sentences. A summary of any length is a prefix of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from docsum_gui.core.document import Document
from docsum_gui.core.genre import Genre
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.summary.models import Model
from docsum_gui.summary.phrases import Phrase, find_keyphrases, find_keywords
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.scoring import PartRanking, gather_evidence
from docsum_gui.summary.stopwords import stop_odds

KUPIEC_ON_PIXELS = "Without text, the kupiec model leaves out its fixed-phrase and uppercase features."


@dataclass(frozen=True)
class Ranking:
    """What a model makes of a file, before the reader chooses a length, pins or rejects."""

    kind: str  # of the model
    parts: tuple[PartRanking, ...]
    order: Ints  # the indices of the document's sentences, the best first
    # Of the main parts together
    stop_terms: tuple[int, ...] = ()
    keywords: tuple[Phrase, ...] = ()
    keyphrases: tuple[Phrase, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def ranks(self) -> Ints:
        """Of each sentence in the whole file, from 1."""
        return np.argsort(self.order) + 1

    @cached_property
    def barred(self) -> Bools:
        """Whether each sentence is a bare citation, a pleasantry or the like, and so never a pick."""
        return np.concatenate([part.barred for part in self.parts])

    @property
    def standing(self) -> Floats:
        """Of each sentence: 1 for the best of the file, down to 0 for the worst."""
        return 1 - (self.ranks - 1) / max(len(self.order) - 1, 1)


def rank(document: Document, model: Model, genres: Mapping[int, Genre] | None = None) -> Ranking:
    """Rank each part, and interleave them. `genres` are the reader's, by the index of the part."""
    route, main, parts, whole = document.layout.route, main_parts(document), [], None
    for index in range(len(document.parts)):
        ranked = PartRanking(np.arange(len(document.parts[index].sentences)), {}, {})
        if read := _read(document.part(index)):
            prose, odds, phrases = read
            evidence = gather_evidence(prose, odds > 0, model.kind, (genres or {}).get(index))
            ranked = replace(evidence.score(model.routes[route]), keyphrases=phrases)
        parts.append(ranked)
        whole = read if main == [index] else whole
    order = _interleaved(parts, main)
    warnings = (KUPIEC_ON_PIXELS,) if model.kind == "kupiec" and route == "image" and document.sentences else ()
    sentences = (document.sentences[index] for part in main for index in document.parts[part].sentences)
    if not (whole := whole or _read(replace(document, sentences=tuple(sentences)))):
        return Ranking(model.kind, tuple(parts), order, warnings=warnings)
    prose, odds, phrases = whole
    stop_terms = tuple(prose.terms[odds > 0].tolist())
    return Ranking(model.kind, tuple(parts), order, stop_terms, find_keywords(prose, odds), phrases, warnings)


def main_parts(document: Document) -> list[int]:
    """The parts that the whole file's summary covers: the main ones with running text, or else any that have some."""
    having = [index for index, part in enumerate(document.parts) if part.sentences]
    return [index for index in having if document.parts[index].main] or having


def _read(document: Document) -> tuple[Prose, Floats, tuple[Phrase, ...]] | None:
    """Its body, the log odds that each term is a stop word, and its key phrases. None if it has no word."""
    prose = Prose.of(document)
    return (prose, odds := stop_odds(prose), find_keyphrases(prose, odds)) if len(prose.term) else None


def _interleaved(parts: Sequence[PartRanking], main: Sequence[int]) -> Ints:
    """The best sentence of each main part, the longest part first, and then the rest in proportion to their lengths.

    That is Sainte-Laguë's apportionment, with one seat granted to each that has a sound sentence for it. The other
    parts follow in the same way, and last of all what is never a pick.
    """
    lengths = np.array([len(part.order) for part in parts])
    place = np.concatenate([np.arange(length) for length in lengths])
    aside = np.repeat(~np.isin(np.arange(len(parts)), main), lengths)
    barred = np.concatenate([part.barred[part.order] for part in parts])
    granted = (place == 0) & np.concatenate([part.sound[part.order] for part in parts])
    turn = np.lexsort(((place + 0.5) / np.repeat(lengths, lengths), ~granted, aside, barred))
    first_of_part = np.arange(len(place)) - place
    return (first_of_part + np.concatenate([part.order for part in parts]))[turn]
