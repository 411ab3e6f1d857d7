"""What a worker does for one document of an export: it summarizes it as the window would, and prepares each kind."""

import logging
import pickle
import re
import textwrap
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from docsum_gui.core.document import Document
from docsum_gui.core.errors import ExportError, StoreError
from docsum_gui.core.marking.annotations import notes_of
from docsum_gui.core.marking.marks import NOTES, language_of, turns_of
from docsum_gui.core.marking.spellings import respelled
from docsum_gui.export.kinds import CSV, SPLIT, ExportKind
from docsum_gui.export.material import Material
from docsum_gui.export.output import Origin, Output
from docsum_gui.export.request import ExportItem, ExportReport, ExportRequest, Prepared, Scope, export_error
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.pages.files import keep_open
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.sheet.extract import Extract, extract_of
from docsum_gui.store.following import followed_record, needs_all_pages, record_words
from docsum_gui.store.records import Record
from docsum_gui.summary import DEFAULT_LENGTH
from docsum_gui.summary.models import load_model
from docsum_gui.summary.summarize import Summary, summarize

log = logging.getLogger(__name__)

NAME_LETTERS = 50  # of a part's name in that of its file
MARKS_FOLLOWED = "Your marks from the window were followed; --no-cache ignores them."


def prepare(request: ExportRequest, item: ExportItem, analysis: Analysis | None = None) -> Prepared:
    """Write a document's own files, and make its pieces of the digests."""
    report, source = ExportReport(), item.source
    if analysis and not analysis.whole and request.cache and _needs_all_pages(analysis):
        return Prepared(report, again=replace(item, whole=True))
    record = item.record or _stored_record(request, source, analysis, report.warnings)
    if not item.record and (turns_of(record.marks) or language_of(record.marks)):  # which the analysis must follow
        return Prepared(report, again=replace(item, record=record))
    item, summary = _summarized(request, item, record, analysis)
    source.check_unchanged(item.version)
    report.warnings += summary.warnings
    known_hash = (analysis and analysis.content_hash) or content_hash(source)
    origin = Origin(source, known_hash, bool(source.password) and keep_open(source, item.version).locked)
    if record.marks and item.transcript and analysis and analysis.cached:
        record_words(known_hash, summary.document, item.transcript)

    prepared = Prepared(report, origin, relevance=summary.relevance, off_topic=summary.nothing_on_topic)
    materials = cache(partial(_materials, request, item, record, summary))
    for kind in (*item.files, *request.digests):
        apart = request.scope.each_part or (kind is SPLIT and request.scope == Scope())
        try:
            for material in materials(apart):
                piece = kind.prepare(material)
                report.warnings += material.warnings
                if kind not in item.files:
                    prepared.pieces.setdefault(kind, []).extend([] if piece is None else [pickle.dumps(piece)])
                elif piece is None:
                    report.notices.append(f"{source.name} has no highlights or notes.")
                else:
                    own = item.files[kind]
                    path = _path_of_part(own, kind, material.extract, titled=not origin.locked) if apart else own
                    kind.bind([piece], Output(path, [origin], request.protected, report.notices))
                    report.written.append(path)
        except Exception as error:  # the other kinds may still succeed
            report.errors.append(export_error(error, "Its row" if kind is CSV else f"Its {kind.suffix[1:]}"))
    return prepared


def _summarized(
    request: ExportRequest, item: ExportItem, record: Record, analysis: Analysis | None
) -> tuple[ExportItem, Summary]:
    """The item with its corrected text, and its summary: as the window shows it, or would, and on the topic."""
    version, summary = item.version, item.summary
    transcript = analysis.transcript if analysis else item.transcript
    if summary is None:
        from docsum_gui.structure.build import build_document

        assert analysis
        document = build_document(analysis.layout, record.marks)
        if not analysis.whole and request.scope.pages:
            document = _as_excerpt(document, request.scope.pages.start)
        length = record.length if request.stored_lengths and record.length else request.length
        version, summary = item.source.version(), summarize(document, record.marks, load_model(request.model), length)
    transcript = transcript and respelled(transcript, summary.document.layout, record.marks)
    if item.passages:
        summary = summary.with_passages(request.about, item.passages)
    elif request.about and transcript:
        from docsum_gui.jobs.questions import ask

        summary = ask(summary, request.about, transcript, keep=request.cache and item.source.password is None)
        summary = summary if item.summary else replace(summary, length=request.length or summary.default_length)
    return replace(item, transcript=transcript, version=version), summary


def _as_excerpt(document: Document, first_page: int) -> Document:
    """A file of which only the front and some later pages were read, as one part.

    What was not read may lie between. So earlier headings are dropped, and so is a title that has no page to itself,
    which may be that of a bundle's first paper.
    """
    layout, title = document.layout, document.title
    if title is not None and len({leaf.page for leaf in layout.leaves if leaf.page < first_page}) < first_page:
        prose = layout.pages_of(np.array([sentence.words[0] for sentence in document.sentences], int))
        if layout.pages_of(title)[0] in prose:
            document = replace(document, title=None, name=None, authors=None, date=None, source=None, abstract=())
    pages = layout.pages_of(np.array([heading.words[0] for heading in document.headings], int))
    skipped = int((pages < first_page).sum())
    sentences = tuple(replace(one, heading=max(one.heading - skipped, -1)) for one in document.sentences)
    return replace(document, headings=document.headings[skipped:], sentences=sentences, parts=())


def _materials(
    request: ExportRequest, item: ExportItem, record: Record, summary: Summary, each_part: bool
) -> list[Material]:
    """What is to be exported of a document: all of it, a part or some pages, or else each part."""
    document, name, pages, part = summary.document, item.source.name, request.scope.pages, request.scope.part
    marks = frozenset(mark for mark in record.marks if request.options.notes or mark.kind not in NOTES)
    notes, count = notes_of(document, marks), len(document.layout.pages)

    def material(narrowed: Summary, **fields: Any) -> Material:
        extract = extract_of(item.source, narrowed, item.transcript, marks, notes)
        return Material(replace(extract, given=item.given, verdict=record.verdict, **fields), request.options)

    if pages is not None:
        if not (pages := range(pages.start, min(pages.stop, count))):
            raise ExportError(f"{name} has no page {pages.start + 1}: it has {count:,}")
        own = tuple(n for n in notes if n.span is not None and np.isin(document.layout.pages_of(n.span), pages).all())
        # The key phrases may be those of other pages.
        return [material(_on_pages(summary, pages, request.length), pages=pages, notes=own, keyphrases=())]
    if part is not None and part >= len(document.parts):
        raise ExportError(f"{name} has no part {part + 1}: it has {len(document.parts):,}")
    parts = range(len(document.parts)) if each_part else [part]
    return [material(_of_part(summary, part, request.length)) for part in parts]


def _of_part(summary: Summary, part: int | None, length: int | None) -> Summary:
    if part == summary.part or len(summary.document.parts) == 1:
        return summary
    summary = replace(summary, part=part)
    return replace(summary, length=length or summary.default_length)


def _on_pages(summary: Summary, pages: range, length: int | None) -> Summary:
    """Only sentences that lie wholly on those pages, so that nothing of another page is handed on."""
    document = summary.document
    ends = np.array([sentence.words[[0, -1]] for sentence in document.sentences], int).reshape(-1, 2)
    outside = frozenset(np.flatnonzero(~np.isin(document.layout.pages_of(ends), pages).all(axis=1)).tolist())
    pinned, rejected = summary.pinned - outside, summary.rejected | outside
    return replace(summary, part=None, length=length or DEFAULT_LENGTH, pinned=pinned, rejected=rejected)


def _path_of_part(path: Path, kind: ExportKind, extract: Extract, titled: bool) -> Path:
    """Such as "book.part-03 Boyhood.pdf", so that the files sort in order."""
    parts, index = extract.document.parts, extract.part or 0
    words = re.findall(r"[^\W_]+(?:['’-][^\W_]+)*", extract.part_name(index) if titled and parts[index].name else "")
    name = textwrap.shorten(" ".join(words), NAME_LETTERS, placeholder="")
    number = f"{index + 1:0{max(len(str(len(parts))), 2)}}"
    return path.with_name(f"{path.name.removesuffix(kind.suffix)}.part-{number} {name}".rstrip() + kind.suffix)


def _stored_record(request: ExportRequest, source: Source, analysis: Analysis | None, warnings: list[str]) -> Record:
    """The reader's work on a document. Without the cache the marks are ignored, but a table still gets the verdict."""
    if not (request.cache or CSV in request.digests):
        return Record()
    layout = analysis.layout if request.cache and analysis and analysis.whole else None
    try:
        record = followed_record(source, layout, warnings.append)
    except StoreError as error:
        warnings.append(f"Any marks and verdict from the window are left out. {error}")
        return Record()
    warnings += [MARKS_FOLLOWED] if request.cache and record.marks else []
    return record if request.cache else Record(verdict=record.verdict)


def _needs_all_pages(analysis: Analysis) -> bool:
    try:
        return needs_all_pages(analysis.source, analysis.layout)
    except StoreError as error:  # which the user is told of when the marks are read
        log.info("The marks cannot be looked at: %s", error)
        return False
