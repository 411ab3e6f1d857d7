"""What workers make for a folder's list: each document's preview, and the next document ready to open."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from docsum_gui.app.ranked_document import rank_analysis
from docsum_gui.app.recent_documents import ReadyDocument
from docsum_gui.app.word_image_cache import BATCH, cut_unchanged
from docsum_gui.core.marks import Marks
from docsum_gui.core.metadata import printed_metadata
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.pages.raster import Pixels
from docsum_gui.sheet.content import passages, title_passage
from docsum_gui.sheet.excerpt import Excerpt
from docsum_gui.sheet.extract import extract_of
from docsum_gui.sheet.passages import Passage
from docsum_gui.sheet.reflow import set_words
from docsum_gui.store.cache import Cache
from docsum_gui.store.records import Record, Settings

TITLE_MEASURE = 340.0  # points, about 42 letters
TITLE_SCALE = 1.6  # pixels a point: sharp in a list on a dense screen
TITLE_LINES, TITLE_WORDS = 3, 22  # what a row has room for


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
) -> ReadyDocument:
    """A document as it will first be shown, with the words of its sheet."""
    source, ranked = analysis.source, rank_analysis(record.marks, model, cache, analysis)
    extract = extract_of(source, ranked.choose(record, settings.usual_length), None, record.marks)
    sheet = [passage for passage in passages(extract, settings.figures) if passage.spans][:BATCH]
    excerpt = Excerpt.whole(ranked.summary.document.layout)
    return ReadyDocument(ranked, cut_unchanged(source, source.version(), excerpt, sheet))
