"""The first hits of a query in a document, each as one line of word images. Workers make them."""

from typing import NamedTuple

import numpy as np

from docsum_gui.app.folder.preview import PackedPicture
from docsum_gui.app.word_image_cache import cut_unchanged
from docsum_gui.core.metadata import cited_pages
from docsum_gui.core.quotation import quote
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.search.finder import Finder, Hit
from docsum_gui.search.query import SearchQuery
from docsum_gui.sheet.excerpt import Excerpt
from docsum_gui.sheet.passages import Passage, PassageKind
from docsum_gui.sheet.reflow import set_words

SHOWN_HITS = 2  # for each document
CONTEXT_WORDS = 7  # on either side: more than the widest list shows
ONE_LINE = 5000.0  # points, a measure that never breaks them
SCALE = 2.6  # pixels a point: sharp in a list on a dense screen


class HitContext(NamedTuple):
    page: int
    label: str  # "p. 135"
    text: str
    picture: PackedPicture
    hit: tuple[float, float]  # its left and right edges, as fractions of the picture's width


def hit_contexts(query: SearchQuery, analysis: Analysis) -> list[HitContext]:
    """Exact hits go before near ones, and those in different sentences before a second in the same."""
    assert analysis.transcript
    source, document, transcript = analysis.source, analysis.document, analysis.transcript
    finder, chosen = Finder(document, transcript), dict[int, tuple[Hit, Passage]]()
    for hit in sorted(finder.find(query, limit=10 * SHOWN_HITS), key=lambda hit: not hit.exact):
        if len(chosen) < SHOWN_HITS:
            rows = finder.context(hit).tolist()
            chosen.setdefault(rows[0], (hit, _passage(rows, tuple(hit.rows.tolist()), document.omitted_after)))
    passages = [passage for _, passage in chosen.values()]
    images = cut_unchanged(source, source.version(), Excerpt.whole(document.layout), passages)
    contexts = []
    for hit, passage in chosen.values():
        line, rows = set_words(passage, images[passage], ONE_LINE), tuple(hit.rows.tolist())
        boxes = [word.box for word in line.words if word.span == rows]
        contexts.append(
            HitContext(
                int(document.layout.pages_of(hit.rows)[0]),
                cited_pages(document, hit.rows[:1]),
                quote(document, np.concatenate(passage.spans), transcript),
                PackedPicture.of(line.render(SCALE)),
                (boxes[0].x0 / line.width, boxes[-1].x1 / line.width),
            )
        )
    return contexts


def _passage(sentence: list[int], hit: tuple[int, ...], omitted_after: frozenset[int]) -> Passage:
    """The words before, the hit, and the words after, as three spans."""
    start = sentence.index(hit[0])
    before, after = sentence[:start][-CONTEXT_WORDS:], sentence[start + len(hit) :][:CONTEXT_WORDS]
    gaps = tuple(row for row in (*before, *hit, *after) if row in omitted_after)
    return Passage(PassageKind.SENTENCE, tuple(tuple(rows) for rows in (before, hit, after) if rows), gaps=gaps)
