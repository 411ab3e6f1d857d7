"""The steps of an export, each run on a worker. Imports stand inside, so that the parent loads nothing heavy."""

from __future__ import annotations

import logging
import pickle
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from docsum_gui.core.errors import DocsumError, ExportError, StoreError, UnreadableFile, WorkerFailed
from docsum_gui.core.marking.marks import NOTES, language_of, turns_of
from docsum_gui.export.kinds import CSV, SPLIT, ExportKind
from docsum_gui.export.output import Origin, Output
from docsum_gui.export.request import ExportItem, ExportReport, ExportRequest, Scope
from docsum_gui.jobs.logs import describe
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.store.records import Record

if TYPE_CHECKING:
    from docsum_gui.export.material import Material
    from docsum_gui.jobs.analysis import Analysis
    from docsum_gui.sheet.extract import Extract

log = logging.getLogger(__name__)

NAME_LETTERS = 50  # of a part's name in that of its file
MARKS_FOLLOWED = "Your marks from the window were followed; --no-cache ignores them."


@dataclass
class Prepared:
    """What one document gave."""

    report: ExportReport
    origin: Origin | None = None  # None if it could not be read
    pieces: dict[ExportKind, list[bytes]] = field(default_factory=dict)  # of the digests, pickled
    relevance: float = 0  # to the topic, if there is one
    off_topic: bool = False
    again: Record | None = None  # the reader has turned pages or chosen a language, so the analysis must follow this
    whole: bool = False  # the reader's marks need all the pages to be read


def prepare(request: ExportRequest, item: ExportItem, analysis: Analysis | None = None) -> Prepared:
    """Write a document's own files, and make its pieces of the digests."""
    prepared = Prepared(report := ExportReport())
    if analysis and not analysis.whole and request.cache and _needs_all_pages(analysis):
        return Prepared(report, whole=True)
    record = item.record or _followed_record(request, item.source, analysis, report)
    if not item.record and (turns_of(record.marks) or language_of(record.marks)):
        return Prepared(report, again=record)
    item = _summarized(request, replace(item, record=record), analysis)
    assert item.summary
    item.source.check_unchanged(item.version)
    report.warnings += item.summary.warnings
    prepared.origin = _origin(item, analysis)
    if record.marks and item.transcript and analysis and analysis.cached:
        from docsum_gui.store.following import record_words

        record_words(analysis.content_hash or "", item.summary.document, item.transcript)
    prepared.relevance, prepared.off_topic = item.summary.relevance, item.summary.nothing_on_topic
    materials = cache(partial(_materials, request, item))
    for kind in (*item.files, *request.digests):
        apart = request.scope.each_part or (kind is SPLIT and request.scope == Scope())
        try:
            _prepare_kind(kind, materials(apart), apart, request, item, prepared)
        except Exception as error:  # the other kinds may still succeed
            report.errors.append(explained(error, "Its row" if kind is CSV else f"Its {kind.suffix[1:]}"))
    return prepared


def bind(kind: ExportKind, pieces: Sequence[bytes | ExportReport], output: Output) -> list[str]:
    """Write a digest, and return what the user should be told of it. A table lists the documents that failed too."""
    kind.bind([pickle.loads(piece) if isinstance(piece, bytes) else _failed_row(piece) for piece in pieces], output)
    return output.notices


def explained(error: Exception, name: str) -> DocsumError:
    """Any error as one that names its cause."""
    if isinstance(error, WorkerFailed) and not str(error).startswith(name):
        return ExportError(f"{name} could not be exported: {error}")
    if isinstance(error, DocsumError):
        return error
    log.error("An export failed", exc_info=error)
    return ExportError(f"{name} cannot be written: {describe(error)}")


def _summarized(request: ExportRequest, item: ExportItem, analysis: Analysis | None) -> ExportItem:
    """The document as the window shows it, or would, and turned to the topic if there is one."""
    from docsum_gui.core.marking.spellings import respelled
    from docsum_gui.export.scope import as_excerpt
    from docsum_gui.structure.build import build_document
    from docsum_gui.summary.models import DEFAULT_KIND, load_model
    from docsum_gui.summary.summarize import summarize

    version, summary, record = item.version, item.summary, item.record
    transcript = analysis.transcript if analysis else item.transcript
    if summary is None:
        assert analysis and record
        document, model = build_document(analysis.layout, record.marks), load_model(request.model or DEFAULT_KIND)
        if not analysis.whole and request.scope.pages:
            document = as_excerpt(document, request.scope.pages.start)
        length = record.length if request.stored_lengths and record.length else request.length
        version, summary = item.source.version(), summarize(document, record.marks, model, length)
    if transcript and record:
        transcript = respelled(transcript, summary.document.layout, record.marks)
    if item.passages:
        summary = summary.with_passages(request.about, item.passages)
    elif request.about and transcript:
        from docsum_gui.jobs.questions import ask

        summary = ask(summary, request.about, transcript, keep=request.cache and item.source.password is None)
        summary = summary if item.summary else replace(summary, length=request.length or summary.default_length)
    return replace(item, summary=summary, transcript=transcript, version=version)


def _origin(item: ExportItem, analysis: Analysis | None) -> Origin:
    from docsum_gui.pages.files import keep_open

    known = (analysis and analysis.content_hash) or content_hash(item.source)
    return Origin(item.source, known, bool(item.source.password) and keep_open(item.source, item.version).locked)


def _materials(request: ExportRequest, item: ExportItem, each_part: bool) -> list[Material]:
    from docsum_gui.export.material import Material
    from docsum_gui.export.scope import extracts_of

    record = item.record
    assert record and item.summary
    marks = frozenset(mark for mark in record.marks if request.options.notes or mark.kind not in NOTES)
    scope = replace(request.scope, each_part=each_part)
    extracts = extracts_of(item.source, item.summary, item.transcript, marks, scope, request.length)
    return [Material(replace(one, given=item.given, verdict=record.verdict), request.options) for one in extracts]


def _prepare_kind(
    kind: ExportKind,
    materials: Sequence[Material],
    apart: bool,
    request: ExportRequest,
    item: ExportItem,
    prepared: Prepared,
) -> None:
    report, own, origin = prepared.report, item.files.get(kind), prepared.origin
    assert origin
    for material in materials:
        piece = kind.prepare(material)
        report.warnings += material.warnings
        if piece is None:
            report.notices += [f"{item.source.name} has no highlights or notes."] * bool(own)
        elif own:
            path = _of_part(own, kind, material.extract, titled=not origin.locked) if apart else own
            kind.bind([piece], Output(path, [origin], request.protected, report.notices))
            report.written.append(path)
        else:
            prepared.pieces.setdefault(kind, []).append(pickle.dumps(piece))


def _of_part(path: Path, kind: ExportKind, extract: Extract, titled: bool) -> Path:
    """Such as "book.part-03 Boyhood.pdf", so that the files sort in order."""
    parts, index = extract.document.parts, extract.part or 0
    words = re.findall(r"[^\W_]+(?:['’-][^\W_]+)*", extract.part_name(index) if titled and parts[index].name else "")
    name = textwrap.shorten(" ".join(words), NAME_LETTERS, placeholder="")
    number = f"{index + 1:0{max(len(str(len(parts))), 2)}}"
    return path.with_name(f"{path.name.removesuffix(kind.suffix)}.part-{number} {name}".rstrip() + kind.suffix)


def _followed_record(request: ExportRequest, source: Source, analysis: Analysis | None, report: ExportReport) -> Record:
    """Without the cache the marks are ignored, but a table still gets the verdict."""
    if not request.cache:
        return Record(verdict=_stored(source, report.warnings).verdict if CSV in request.digests else None)
    record = _stored(source, report.warnings, analysis)
    report.warnings += [MARKS_FOLLOWED] if record.marks else []
    return record


def _stored(source: Source, warnings: list[str], analysis: Analysis | None = None) -> Record:
    from docsum_gui.store.following import followed_record

    try:
        return followed_record(source, analysis.layout if analysis and analysis.whole else None, warnings.append)
    except StoreError as error:
        warnings.append(f"Any marks and verdict from the window are left out. {error}")
        return Record()


def _needs_all_pages(analysis: Analysis) -> bool:
    from docsum_gui.store.following import needs_all_pages

    try:
        return needs_all_pages(analysis.source, analysis.layout)
    except StoreError as error:  # which the user is told of when the marks are read
        log.info("The marks cannot be looked at: %s", error)
        return False


def _failed_row(report: ExportReport) -> dict[str, str]:
    item = report.item
    assert item
    try:
        verdict = _stored(item.source, []).verdict
    except UnreadableFile:  # as its row says
        verdict = None
    return {"file": item.given or str(item.source.paths[0]), "verdict": verdict or "", "error": str(report.errors[-1])}
