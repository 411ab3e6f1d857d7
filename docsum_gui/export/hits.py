"""The hits of a search in one document, as the command line and the library give them."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.core.document import Document, Span
from docsum_gui.core.layout import Layout
from docsum_gui.core.quotation import quote, quote_line
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.word_order import printed_lines
from docsum_gui.core.words import GAP
from docsum_gui.search.finder import Finder
from docsum_gui.search.query import SearchQuery

PageBox = tuple[int, float, float, float, float]
AROUND_WORDS = "\"'“”‘’„«»()[].,;:?!"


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


def search_hits(query: SearchQuery, document: Document, transcript: Transcript) -> list[SearchHit]:
    """In reading order."""
    finder = Finder(document, transcript)
    if not (hits := finder.find(query)):
        return []
    lines = printed_lines(document)
    line_of = np.empty(len(document.words), int)
    line_of[np.concatenate(lines)] = np.repeat(np.arange(len(lines)), list(map(len, lines)))
    found = []
    for hit in hits:
        boxes = line_boxes(document.layout, hit.rows)
        text, context = (quote(document, span, transcript) for span in (hit.rows, finder.context(hit)))
        page, line = boxes[0][0], quote_line(document, lines[line_of[hit.rows[0]]], transcript)
        text = text.removesuffix(f" {GAP}").strip(AROUND_WORDS)
        found.append(SearchHit(page, document.labels[page], boxes, text, context, hit.exact, line))
    return found


def line_boxes(layout: Layout, span: Span) -> tuple[PageBox, ...]:
    """The page and the bounding box of each line that a span touches."""
    corners = ((page, quad.T.round(2).tolist()) for page, quad in layout.line_quads(span))
    return tuple((page, min(xs), min(ys), max(xs), max(ys)) for page, (xs, ys) in corners)
