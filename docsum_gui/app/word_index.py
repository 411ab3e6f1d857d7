"""Finds a document's words: under the pointer, in reading order, and by their class."""

import numpy as np

from docsum_gui.core.document import Document, Span
from docsum_gui.core.quoting.word_order import word_flow, word_order
from docsum_gui.core.words import NO_TERM

REACH = 0.6  # x-heights from a word's ink within which a click still means it
MAX_HITS = 5000  # nobody steps through more, and listing them would stall the window


class WordIndex:
    """Tables over a document's words. A worker builds them, so that a look-up takes the window a millisecond."""

    def __init__(self, document: Document) -> None:
        self._layout, words = document.layout, document.words
        self._sentences = np.full(len(words), -1, np.int32)
        for index, sentence in enumerate(document.sentences):
            self._sentences[sentence.words] = index
        self._order = order = word_order(document).astype(np.int32)
        self.position = np.argsort(order).astype(np.int32)  # of each row in the order of reading
        self._flow = word_flow(document, order)
        self._starts = np.flatnonzero(~words.continues[self._flow])  # in the flow, of each whole word
        self._terms = words.term[self._flow[self._starts]]
        self._running = self._sentences >= 0  # the words of the body and its headings
        for heading in document.headings:
            self._running[heading.words] = True

    def word_at(self, page: int, x: float, y: float, reach: float = REACH) -> int | None:
        """The word nearest to a point of a page, if it is within that many x-heights."""
        words, nearest = self._layout.words, (reach, -1)
        for number, leaf in enumerate(self._layout.leaves):
            if leaf.page == page and len(rows := np.arange(*np.searchsorted(words.leaf, [number, number + 1]))):
                point, boxes = leaf.from_page(np.array([x, y])), words.box[rows]
                outside = np.maximum(np.maximum(boxes[:, :2] - point, point - boxes[:, 2:]), 0)
                distances = np.hypot(*outside.T) / words.size[rows]
                nearest = min(nearest, (float(distances.min()), int(rows[distances.argmin()])))
        return None if nearest[1] < 0 else nearest[1]

    def sentence_of(self, row: int) -> int | None:
        return None if self._sentences[row] < 0 else int(self._sentences[row])

    def word_after(self, row: int, step: int = 1) -> int:
        """The word that many places on in reading order, or the first or last one."""
        return int(self._order[np.clip(self.position[row] + step, 0, len(self._order) - 1)])

    def span_between(self, one: int, other: int) -> Span:
        """The words from one to the other, in reading order.

        Between two words of the running text, the running heads, captions and footnotes at a break of page or column
        are left out. Anything else that stands between them, such as a formula or a list, is kept.
        """
        first, last = sorted(self.position[[one, other]])
        rows = self._order[first : last + 1]
        if not (self._running[one] and self._running[other]):
            return rows
        words, running = self._layout.words, self._running[rows]
        text = rows[running]
        at_break = (np.diff(words.leaf[text]) != 0) | (np.diff(words.baseline[text]) < -words.size[text[1:]])
        return rows[running | ~np.append(at_break, False)[np.cumsum(running) - 1]]

    def occurrences(self, span: Span) -> list[Span]:
        """Every run of the same word classes, in reading order. This needs no text."""
        words, span = self._layout.words, np.asarray(span)
        terms = words.term[span[np.append(True, ~words.continues[span[1:]])]].tolist()
        if set(terms) == {NO_TERM}:
            return [span]
        firsts = np.arange(len(self._terms) - len(terms) + 1)
        for offset, term in enumerate(terms):
            firsts = firsts[self._terms[firsts + offset] == term]
        edges = np.append(self._starts, len(self._flow))
        runs = [self._flow[edges[first] : edges[first + len(terms)]] for first in firsts[:MAX_HITS].tolist()]
        return sorted(runs, key=lambda run: self.position[run[0]])
