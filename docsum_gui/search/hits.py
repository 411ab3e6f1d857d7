"""The hits of a search in one document, as the command line and the library give them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from docsum_gui.core.document import Document, Span
from docsum_gui.core.layout import Layout
from docsum_gui.core.packed import PackedWords
from docsum_gui.core.quoting.quotation import quote_line
from docsum_gui.core.quoting.word_order import printed_lines
from docsum_gui.core.quoting.writing import AROUND_WORDS
from docsum_gui.core.transcript import Transcript, with_extra_words
from docsum_gui.core.words import GAP
from docsum_gui.search.finder import Finder
from docsum_gui.search.matching import Variant
from docsum_gui.search.query import SearchQuery

PageBox = tuple[int, float, float, float, float]


@dataclass(frozen=True)
class SearchHit:
    """One place at which a document has a word or phrase of a query."""

    page: int
    """Where it begins, counting from 0."""
    label: str | None
    """That page's printed number, if it is known."""
    boxes: tuple[PageBox, ...]
    """`(page, x0, y0, x1, y1)` for each of its lines, in points from the top left of the page as a viewer shows it."""
    text: str
    """As the document spells it."""
    context: str
    """Its sentence, or outside the body the words round it."""
    exact: bool
    """False where it is spelled otherwise, but may well be what was asked for."""
    line: str
    """The printed line on which it begins."""


class Concordance:
    """All that is needed to give a document's hits, in a few arrays, so that a book's loads in a moment."""

    def __init__(self, document: Document, transcript: Transcript) -> None:
        document, transcript = with_extra_words(document, transcript)
        self.finder, self._labels = Finder(document, transcript), document.labels
        self._layout, lines = document.layout.boxes_only(), printed_lines(document)
        self._lines = PackedWords([quote_line(document, rows, transcript) for rows in lines])
        self._line_of = np.empty(len(document.words), np.int32)
        if lines:
            self._line_of[np.concatenate(lines)] = np.repeat(np.arange(len(lines)), list(map(len, lines)))

    def hits(
        self, query: SearchQuery, spellings: Sequence[Sequence[Variant]] = (), brief: bool = False
    ) -> list[SearchHit]:
        """In reading order. `spellings` are as for `Finder.find`. If `brief`, the hits have no boxes and no context."""
        found, finder, layout = [], self.finder, self._layout
        for hit in finder.find(query, spellings=spellings):
            boxes, context = ((), "") if brief else (line_boxes(layout, hit.rows), finder.quote(finder.context(hit)))
            text = finder.quote(hit.rows).removesuffix(GAP).strip(AROUND_WORDS + " ")
            page, line = layout.leaves[layout.words.leaf[hit.rows[0]]].page, self._lines[self._line_of[hit.rows[0]]]
            found.append(SearchHit(page, self._labels[page], boxes, text, context, hit.exact, line))
        return found


def line_boxes(layout: Layout, span: Span) -> tuple[PageBox, ...]:
    """The page and the bounding box of each line that a span touches."""
    corners = ((page, quad.T.round(2).tolist()) for page, quad in layout.line_quads(span))
    return tuple((page, min(xs), min(ys), max(xs), max(ys)) for page, (xs, ys) in corners)
