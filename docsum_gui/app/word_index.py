"""Finds words: under the pointer, by their class, and by their text."""

import unicodedata
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate, groupby

import numpy as np

from docsum_gui.model.anchors import centres_inside
from docsum_gui.model.document import Document, Span
from docsum_gui.model.words import NO_TERM, Ints

REACH = 0.6  # x-heights from a word's ink within which a click still means it
MAX_HITS = 5000  # nobody steps through more, and listing them would stall the window
PLAIN_MARKS = str.maketrans("‘’“”‐‑–−", "''\"\"----", "\u00ad")


class WordIndex:
    """Built on a worker, so that each question takes the window a millisecond or so."""

    def __init__(self, document: Document) -> None:
        self._layout = document.layout
        words = document.words
        self._sentences = np.full(len(words), -1, np.int32)
        for index, sentence in enumerate(document.sentences):
            self._sentences[sentence.words] = index
        order = _reading_order(document)
        self.position = np.argsort(order).astype(np.int32)  # of each row in the order of reading
        # The body comes unbroken, so that a phrase is found across a footnote, a figure or a page.
        body = [sentence.words for sentence in document.sentences]
        self._flow = np.concatenate([*body, order[self._sentences[order] < 0]]).astype(np.int32)
        self._starts = np.flatnonzero(~words.continues[self._flow])  # in the flow, of each whole word
        self._terms = words.term[self._flow[self._starts]]
        self._text = None if words.text is None else Searchable(self._spellings(words.text))

    def word_at(self, page: int, x: float, y: float) -> int | None:
        words, nearest = self._layout.words, (REACH, -1)
        for number, leaf in enumerate(self._layout.leaves):
            if leaf.page == page and len(rows := np.arange(*np.searchsorted(words.leaf, [number, number + 1]))):
                point, boxes = leaf.from_page(np.array([x, y])), words.box[rows]
                outside = np.maximum(np.maximum(boxes[:, :2] - point, point - boxes[:, 2:]), 0)
                distances = np.hypot(*outside.T) / words.size[rows]
                nearest = min(nearest, (float(distances.min()), int(rows[distances.argmin()])))
        return None if nearest[1] < 0 else nearest[1]

    def sentence_of(self, row: int) -> int | None:
        return None if self._sentences[row] < 0 else int(self._sentences[row])

    def occurrences(self, span: Span) -> list[Span]:
        """Every run of the same word classes, in the order of reading."""
        words = self._layout.words
        terms = words.term[span[np.append(True, ~words.continues[span[1:]])]].tolist()
        if set(terms) == {NO_TERM}:
            return [span]
        firsts = np.arange(len(self._terms) - len(terms) + 1)
        for offset, term in enumerate(terms):
            firsts = firsts[self._terms[firsts + offset] == term]
        return self._spans([(first, first + len(terms)) for first in firsts[:MAX_HITS].tolist()])

    def find(self, query: str) -> list[Span]:
        return self._spans(self._text.find(query)) if self._text else []

    def in_order(self, spans: Sequence[Span]) -> list[Span]:
        return sorted(spans, key=lambda span: self.position[span[0]])

    def _spans(self, runs: Sequence[tuple[int, int]]) -> list[Span]:
        edges = np.append(self._starts, len(self._flow))
        return self.in_order([self._flow[edges[first] : edges[stop]] for first, stop in runs])

    def _spellings(self, text: Sequence[str]) -> list[str]:
        spellings: list[str] = []
        for row, continues in zip(self._flow.tolist(), self._layout.words.continues[self._flow].tolist(), strict=True):
            if not continues:
                spellings.append(text[row])
            elif spellings:
                spellings[-1] += text[row]
        return spellings


class Searchable:
    """Words as one text, whatever their case, accents, ligatures and hyphens."""

    def __init__(self, words: Sequence[str]) -> None:
        spellings = {word: _folded(word) for word in set(words)}
        folded = [spellings[word] for word in words]
        self._text = " ".join(folded)
        self._ends = np.array(list(accumulate(len(word) + 1 for word in folded)), np.int32)

    def find(self, query: str) -> list[tuple[int, int]]:
        """The first word of each hit, and the one after its last."""
        needle = " ".join(_folded(query).split())
        hits: list[tuple[int, int]] = []
        start = self._text.find(needle) if needle else -1
        while start >= 0 and len(hits) < MAX_HITS:
            first, last = bisect(self._ends, start), bisect(self._ends, start + len(needle) - 1)
            hits.append((first, last + 1))
            start = self._text.find(needle, self._ends[last])
        return hits


def _folded(text: str) -> str:
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.translate(PLAIN_MARKS))
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return text.casefold().replace("-", "")


def _reading_order(document: Document) -> Ints:
    """All rows: block by block, and in a block line by line."""
    words = document.words
    lines, line_of = np.unique(words.line, return_index=True, return_inverse=True)[1:]  # by their first words
    block = np.full(len(lines), len(document.blocks))
    for leaf, group in groupby(enumerate(document.blocks), lambda numbered: numbered[1].leaf):
        numbers, boxes = map(np.array, zip(*((number, each.box) for number, each in group), strict=True))
        here = np.flatnonzero(words.leaf[lines] == leaf)
        inside = centres_inside(words.box[lines[here]], boxes)
        block[here] = np.where(inside.any(axis=1), numbers[inside.argmax(axis=1)], block[here])
    return np.lexsort((words.baseline[lines][line_of], block[line_of], words.leaf))
