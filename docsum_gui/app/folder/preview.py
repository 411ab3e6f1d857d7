"""What workers make for a folder's list: each document's title and first hits, and the next document ready to open."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from docsum_gui.app.ranked_document import RankedDocument, rank_analysis
from docsum_gui.app.word_image_cache import BATCH, cut_unchanged
from docsum_gui.core.document import Document, Span
from docsum_gui.core.marking.marks import Marks
from docsum_gui.core.metadata import cited_pages, printed_metadata
from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.transcript import with_extra_words
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.pages.raster import Pixels
from docsum_gui.search.finder import Finder
from docsum_gui.search.query import SearchQuery
from docsum_gui.sheet.content import passages, title_passage
from docsum_gui.sheet.excerpt import Excerpt
from docsum_gui.sheet.extract import extract_of
from docsum_gui.sheet.passages import Passage, PassageKind, passage_of
from docsum_gui.sheet.reflow import set_words
from docsum_gui.store.cache import Cache
from docsum_gui.store.records import Record, Settings

TITLE_MEASURE = 340.0  # points, about 42 letters
TITLE_SCALE = 1.6  # pixels a point: sharp in a list on a dense screen
TITLE_LINES, TITLE_WORDS = 3, 22  # what a row has room for
SHOWN_HITS = 2  # for each document
CONTEXT_WORDS = 7  # on either side: more than the widest list shows
ONE_LINE = 5000.0  # points, a measure that never breaks them
HIT_SCALE = 2.6  # pixels a point: sharp in a list on a dense screen


@dataclass(frozen=True, slots=True)
class PackedPicture:
    """Black on white, compressed: the titles of 5,000 documents would otherwise take 200 MB."""

    data: bytes
    shape: tuple[int, ...]

    @classmethod
    def of(cls, pixels: Pixels) -> Self:
        return cls(zlib.compress(pixels.tobytes()), pixels.shape)

    def unpack(self) -> Pixels:
        return np.frombuffer(zlib.decompress(self.data), np.uint8).reshape(self.shape)


@dataclass(frozen=True, slots=True)
class Preview:
    """What the list shows of a document. For want of a title, its picture is of the first words."""

    pages: int
    picture: PackedPicture | None
    title: str  # empty where it is not spelled
    warnings: tuple[str, ...]
    edits: Marks  # the reader's bounds, parts and turns that it follows


def make_preview(edits: Marks, analysis: Analysis) -> Preview:
    from docsum_gui.structure.build import build_document

    source, layout = analysis.source, analysis.layout
    document = build_document(layout, edits)
    whole, picture = title_passage(source.name, document), None
    if spans := whole.spans or [tuple(sentence.words.tolist()) for sentence in document.sentences[:1]]:
        passage = Passage(whole.kind, (spans[0][:TITLE_WORDS],))
        images = cut_unchanged(source, source.version(), Excerpt.whole(layout), [passage])[passage]
        lines = set_words(passage, images, TITLE_MEASURE)
        shown = lines.lines[:TITLE_LINES]
        picture = PackedPicture.of(
            replace(lines, lines=shown, height=sum(line.height for line in shown)).render(TITLE_SCALE)
        )
    return Preview(len(layout.pages), picture, printed_metadata(document, None).title, document.warnings, edits)


def make_ready(
    record: Record, settings: Settings, model: str | Path, cache: Cache, analysis: Analysis
) -> RankedDocument:
    """A document as it will first be shown, with the words of its sheet."""
    source, ranked = analysis.source, rank_analysis(record.marks, model, cache, analysis)
    extract = extract_of(source, ranked.choose(record, settings.usual_length), None, record.marks)
    sheet = [passage for passage in passages(extract, settings.figures) if passage.spans][:BATCH]
    excerpt = Excerpt.whole(ranked.summary.document.layout)
    return replace(ranked, images=cut_unchanged(source, source.version(), excerpt, sheet))


class HitContext(NamedTuple):
    page: int
    label: str  # "p. 135"
    text: str
    picture: PackedPicture
    hit: tuple[float, float]  # its left and right edges, as fractions of the picture's width


def hit_contexts(query: SearchQuery, marks: Marks, analysis: Analysis) -> list[HitContext]:
    """A query's first hits, each as one line of word images. Exact ones come first, and no sentence comes twice."""
    source, (document, transcript) = analysis.source, with_extra_words(*analysis.corrected(marks))
    finder, chosen = Finder(document, transcript), dict[int, tuple[Span, Passage]]()
    for hit in sorted(finder.find(query, limit=10 * SHOWN_HITS), key=lambda hit: not hit.exact):
        if len(chosen) < SHOWN_HITS and (sentence := finder.context(hit))[0] not in chosen:
            chosen[int(sentence[0])] = hit.rows, _round_hit(document, sentence, hit.rows)
    passages = [passage for _, passage in chosen.values()]
    images = cut_unchanged(source, source.version(), Excerpt.whole(document.layout), passages)
    contexts = []
    for rows, passage in chosen.values():
        line = set_words(passage, images[passage], ONE_LINE)
        boxes = [word.box for word in line.words if word.span == tuple(rows.tolist())]
        contexts.append(
            HitContext(
                int(document.layout.pages_of(rows)[0]),
                cited_pages(document, rows[:1]),
                quote(document, np.concatenate(passage.spans), transcript),
                PackedPicture.of(line.render(HIT_SCALE)),
                (boxes[0].x0 / line.width, boxes[-1].x1 / line.width),
            )
        )
    return contexts


def _round_hit(document: Document, sentence: Span, hit: Span) -> Passage:
    """The words before, the hit, and the words after, as three spans."""
    start = sentence.tolist().index(hit[0])
    spans = sentence[:start][-CONTEXT_WORDS:], hit, sentence[start + len(hit) :][:CONTEXT_WORDS]
    whole = passage_of(PassageKind.SENTENCE, document, [np.concatenate(spans)], None)
    return replace(whole, spans=tuple(tuple(rows.tolist()) for rows in spans if len(rows)))
