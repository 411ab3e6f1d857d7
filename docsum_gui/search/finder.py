"""Finds a query in one document's transcript."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from docsum_gui.core.document import Document, Span
from docsum_gui.core.packed import PackedWords
from docsum_gui.core.quoting.quotation import QuotedWord, quotations
from docsum_gui.core.quoting.word_order import word_flow, word_order
from docsum_gui.core.quoting.writing import joined
from docsum_gui.core.transcript import Transcript, with_extra_words
from docsum_gui.core.words import GAP, Ints
from docsum_gui.search.matching import MatchKind, Variant, variants
from docsum_gui.search.query import SearchQuery, Tokens
from docsum_gui.search.tokens import tokens_of_word

CONTEXT_WORDS = 12  # on either side of a hit that is in no sentence


class Hit(NamedTuple):
    rows: Span
    exact: bool  # false where it is spelled otherwise, but may well be what was asked for


class Finder:
    """A transcript prepared for search. Building it is for a worker; a query then takes milliseconds."""

    def __init__(self, document: Document, transcript: Transcript) -> None:
        document, transcript = with_extra_words(document, transcript)
        order = word_order(document)
        self._position = np.argsort(order).astype(np.int32)
        self._flow, body = word_flow(document, order), [sentence.words for sentence in document.sentences]
        self._place = np.empty(len(order), np.int32)
        self._place[self._flow] = np.arange(len(self._flow))
        self._sentence_edges = np.cumsum([0, *map(len, body)])

        words, places = self._quoted(document, [*body, self._flow[self._sentence_edges[-1] :]], transcript)
        self._words, self._word_places = PackedWords([word.text for word in words]), np.array(places, np.int32)
        for row, other in transcript.other_readings.items():  # each by itself, so that they make no phrase
            words += [QuotedWord(GAP, ()), QuotedWord(other, (row,))]
        tokens = {text: tokens_of_word(text) for text in {word.text for word in words}}
        listed = [token for word in words for token in tokens[word.text]]
        self.text = f" {' '.join(listed)} "  # every token, between spaces
        self.doubtful = frozenset(token for word in words if word.doubtful for token in tokens[word.text])
        self._vocabulary = " ".join(sorted(set(listed)))
        self._starts = np.cumsum([1, *(len(token) + 1 for token in listed)], dtype=np.int32)
        ends = np.array([(word.rows[0], word.rows[-1]) if word.rows else (0, 0) for word in words], int).reshape(-1, 2)
        self._extent = self._place[ends].repeat([len(tokens[word.text]) for word in words], axis=0)  # in the flow

    @property
    def vocabulary(self) -> list[str]:
        return self._vocabulary.split()

    def find(
        self, query: SearchQuery, limit: int | None = None, spellings: Sequence[Sequence[Variant]] = ()
    ) -> list[Hit]:
        """The hits of all its phrases in reading order, or none if one is missing. `limit` is for each phrase.

        `spellings` are those of each phrase, if the index has found them already.
        """
        spellings = spellings or [variants(phrase, self.vocabulary) for phrase in query.phrases]
        each = [list(islice(self._hits(own, query.within_words), limit)) for own in spellings]
        hits = chain.from_iterable(each) if all(each) else ()
        return sorted(hits, key=lambda hit: self._position[hit.rows[0]])

    def context(self, hit: Hit) -> Span:
        """The sentences that the hit lies in, or the words round it if it is not in the body."""
        (first, last), edges = self._place[hit.rows[[0, -1]]], self._sentence_edges
        if last < edges[-1]:
            return self._flow[
                edges[np.searchsorted(edges, first, "right") - 1] : edges[np.searchsorted(edges, last, "right")]
            ]
        return self._flow[self._neighbours(first, -1) : self._neighbours(last, 1) + 1]

    def quote(self, rows: Span) -> str:
        """The text of a hit or of its context, without the document."""
        first, last = 2 * self._place[rows[[0, -1]]]
        start, stop = self._word_places.searchsorted(np.array([first, last + 1], np.int32))
        return joined(self._words[start:stop])

    def _quoted(
        self, document: Document, spans: list[Span], transcript: Transcript
    ) -> tuple[list[QuotedWord], list[int]]:
        """The spans' words, each with twice its place in the flow. A gap between two spans has an odd place."""
        spans, place_of = [span for span in spans if len(span)], self._place.tolist()
        seams = [np.array([one[-1], other[0]]) for one, other in pairwise(spans)]
        seams = [seam for seam in seams if self._position[seam[1]] != self._position[seam[0]] + 1]
        parted = {seam.rows[0] for seam in quotations(document, seams) if seam.rows[0] in seam.gaps}
        words, places, place = [], [], 0
        for quotation in quotations(document, spans, transcript):
            for word in quotation.words:
                words.append(word)
                places.append(2 * place_of[word.rows[0]] if word.rows else place)
                place = 2 * place_of[word.rows[-1]] if word.rows else place
            if quotation.rows[-1] in parted and words and words[-1].text != GAP:
                words.append(QuotedWord(GAP, ()))
                places.append(2 * place_of[quotation.rows[-1]] + 1)
        return words, places

    def _neighbours(self, place: int, step: int) -> int:
        """The furthest place in that direction up to which the flow is also what the page shows in a row."""
        for _ in range(CONTEXT_WORDS):
            further = place + step
            if not 0 <= further < len(self._flow):
                break
            if self._position[self._flow[further]] != self._position[self._flow[place]] + step:
                break
            place = further
        return place

    def _hits(self, spellings: Sequence[Variant], within_words: bool) -> Iterator[Hit]:
        """The exact ones first."""
        taken: set[int] = set()
        for variant in spellings:
            exact = variant.match is MatchKind.EXACT
            if variant.applies(self.doubtful):
                for first, last in self._runs(variant.tokens, padded=not (exact and within_words)):
                    if (start := int(self._extent[first, 0])) not in taken:
                        taken.add(start)
                        yield Hit(self._rows(first, last), exact)

    def _runs(self, tokens: Tokens, padded: bool) -> Iterator[tuple[int, int]]:
        """The first and last token of each occurrence."""
        letters = " ".join(tokens)
        needle = f" {letters} " if padded else letters
        at = self.text.find(needle)
        while at >= 0:
            start = at + padded
            first, last = self._starts.searchsorted(np.array([start, start + len(letters) - 1], np.int32), "right") - 1
            yield first, last
            at = self.text.find(needle, self._starts[last + 1] - 1)

    def _rows(self, first: int, last: int) -> Ints:
        return self._flow[self._extent[first, 0] : self._extent[last, 1] + 1]
