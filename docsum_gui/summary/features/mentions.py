"""Which sentences mention which content terms: a sparse matrix of ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.summary.curves import Values
from docsum_gui.summary.prose import Prose, distinct_pairs, firsts, flattened

CONTENDERS = 150  # the best sentences, among which repeats are looked for


@dataclass(frozen=True)
class Mentions:
    """The pairs of a sentence and a term in it, in the order of the sentences. A term counts once in a sentence."""

    sentence: Ints
    term: Ints  # an index into `terms`
    terms: Ints  # the prose's numbers for them
    paragraph: Ints  # of each sentence
    in_title: Bools  # of each term. On pixels about half are missed, since the title's font has classes of its own
    in_headings: Bools

    @classmethod
    def of(cls, prose: Prose, stop: Bools) -> "Mentions":
        content = ~stop[prose.term]
        sentence, term = distinct_pairs(prose.sentence[content], prose.term[content])
        terms, term = np.unique(term, return_inverse=True)
        title, headings = prose.document.title, [heading.words for heading in prose.document.headings]
        in_title, in_headings = (
            np.isin(prose.terms[terms], prose.words.term[flattened(spans)[0]])
            for spans in ([] if title is None else [title], headings)
        )
        return cls(sentence.astype(np.int32), term.astype(np.int32), terms, prose.paragraph, in_title, in_headings)

    @cached_property
    def size(self) -> Floats:
        """Of each sentence, in terms; at least 1."""
        return np.maximum(self.by_sentence(None), 1)

    @cached_property
    def reach(self) -> Floats:
        """Of each term, in sentences."""
        return self.by_term(None)

    @cached_property
    def is_first(self) -> Bools:
        return firsts(self.term, np.ones(len(self.term), bool))

    def by_sentence(self, values: Values | None) -> Floats:
        return np.bincount(self.sentence, values, len(self.paragraph)).astype(float)

    def by_term(self, values: Values | None) -> Floats:
        return np.bincount(self.term, values, len(self.terms)).astype(float)

    def outdone(self, order: Ints) -> Floats:
        """Each sentence's greatest overlap with one before it in that order; 0 for those far down."""
        contenders, overlap = order[:CONTENDERS], np.zeros(len(self.paragraph))
        overlap[contenders] = np.tril(self.likeness(contenders, contenders)).max(axis=1)
        return overlap

    def likeness(self, these: Ints, those: Ints) -> Floats:
        """The Dice overlap of each of these sentences with each of those; 0 with itself. Give a few hundred at most."""
        (row, term), (other_row, other_term) = self._rows(these), self._rows(those)
        here, there = (np.bincount(part, minlength=len(self.terms)) > 0 for part in (term, other_term))
        shared = here & there & (self.reach > 1)
        column = np.cumsum(shared) * shared  # the rest fall into column 0, which is dropped
        one, other = (np.zeros((len(part), shared.sum() + 1), np.float32) for part in (these, those))
        one[row, column[term]] = other[other_row, column[other_term]] = 1
        size = self.size.astype(np.float32)
        return 2 * (one[:, 1:] @ other[:, 1:].T) / (size[these, None] + size[those]) * (these[:, None] != those)

    def _rows(self, sentences: Ints) -> tuple[Ints, Ints]:
        """Their mentions: the index among `sentences`, and the term."""
        starts, stops = np.searchsorted(self.sentence, np.array([sentences, sentences + 1], self.sentence.dtype))
        row = np.repeat(np.arange(len(sentences)), stops - starts)
        return row, self.term[np.arange(len(row)) + (stops - np.cumsum(stops - starts))[row]]
