"""One document of a folder, and what workers make for it: its title for the list, and its first view."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from docsum_gui.app.background import State
from docsum_gui.app.ranked_document import RankedDocument, rank_analysis
from docsum_gui.app.record_cache import RecordCache
from docsum_gui.app.word_image_cache import BATCH, cut_unchanged
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.marking.marks import MarkKind, Marks, Verdict
from docsum_gui.core.metadata import Metadata, printed_metadata
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.source import Source
from docsum_gui.sheet.content import title_passage
from docsum_gui.sheet.excerpt import Excerpt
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
) -> RankedDocument:
    """A document as it will first be shown, with the words of its sheet."""
    source, ranked = analysis.source, rank_analysis(record.marks, model, cache, analysis)
    sheet = [passage for passage in ranked.sheet(source, record, settings, None)[1] if passage.spans][:BATCH]
    excerpt = Excerpt.whole(ranked.summary.document.layout)
    return replace(ranked, images=cut_unchanged(source, source.version(), excerpt, sheet))


@dataclass(eq=False, slots=True)
class Entry:
    source: Source
    name: str  # its path below the folder
    records: RecordCache
    content_hash: str | None = None
    state: State = State.WAITING  # of its preview; CANCELLED once it is listed no more
    preview: Preview | None = None
    error: DocsumError | None = None
    printed: Metadata | None = None  # its title, authors and date as they are printed, once it is spelled
    duplicate: "Entry | None" = None  # another file that is the same document

    @property
    def verdict(self) -> Verdict | None:
        return self.records[self.content_hash].verdict if self.content_hash else self.records.verdict(self.source)

    @property
    def marks(self) -> Marks:
        return self.records[self.content_hash].marks

    def shares_work_with(self, other: "Entry") -> bool:
        return self.records.document_of(self.content_hash or "") == self.records.document_of(other.content_hash or "")

    @property
    def given_title(self) -> str:
        """The title that the reader has typed, if any."""
        return next((mark.text for mark in self.marks if mark.kind is MarkKind.TITLE), "")

    @property
    def pages(self) -> int | None:
        return self.preview.pages if self.preview else None
