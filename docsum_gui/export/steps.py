"""The steps of an export, each run on a worker. Imports stand inside, so that the parent loads nothing heavy."""

from __future__ import annotations

import logging
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from docsum_gui.export.kinds import CSV, ExportKind
from docsum_gui.export.request import ExportItem, ExportReport, ExportRequest, Summarized
from docsum_gui.jobs.steps import describe
from docsum_gui.model.errors import DocsumError, ExportError, StoreError, UnreadableFile, WorkerFailed
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.store.records import Record

if TYPE_CHECKING:
    from docsum_gui.jobs.analysis import Analysis

log = logging.getLogger(__name__)

MARKS_FOLLOWED = "Your marks from the window were followed; --no-cache ignores them."


@dataclass
class Prepared:
    """What one document gave."""

    report: ExportReport
    pieces: dict[ExportKind, list[bytes]] = field(default_factory=dict)  # of the digests, pickled
    relevance: float = 0  # to the topic, if there is one


@dataclass(frozen=True)
class Failure:
    """A document that failed. The table lists it all the same."""

    source: Source
    given: str
    error: str

    @classmethod
    def of(cls, report: ExportReport) -> Self:
        assert report.item
        return cls(report.item.source, report.item.given, str(report.errors[-1]))


def prepare(request: ExportRequest, item: ExportItem, analysis: Analysis | None = None) -> Prepared:
    """Write a document's own files, and make its pieces of the digests."""
    from docsum_gui.export.scope import extracts_of

    prepared = Prepared(report := ExportReport())
    record = item.record or _followed_record(request, item.source, report)
    summarized = item.summarized or _summarize(request, analysis, record)
    summary = summarized.summary
    item.source.check_unchanged(summarized.version)
    report.warnings += summary.warnings
    prepared.relevance = summary.relevance
    extracts = extracts_of(item.source, summary, summarized.transcript, record.marks, request.scope, request.length)
    extracts = [replace(extract, given=item.given, verdict=record.verdict) for extract in extracts]
    for kind in (*item.files, *request.digests):
        try:
            pieces = [kind.prepare(extract, request.options) for extract in extracts]
            if path := item.files.get(kind):
                report.notices += kind.bind(pieces, path, [*request.protected, *item.source.paths])
                report.written.append(path)
            else:
                prepared.pieces[kind] = [pickle.dumps(piece) for piece in pieces]
        except Exception as error:  # the other kinds may still succeed
            report.errors.append(explained(error, "Its row" if kind is CSV else f"Its {kind.suffix[1:]}"))
    return prepared


def bind(kind: ExportKind, pieces: Sequence[bytes | Failure], path: Path, protected: Sequence[Path]) -> list[str]:
    """Write a digest, and return what the user should be told of it."""
    opened = [_failed_row(piece) if isinstance(piece, Failure) else pickle.loads(piece) for piece in pieces]
    return kind.bind(opened, path, protected)


def explained(error: Exception, name: str) -> DocsumError:
    """Any error as one that names its cause."""
    if isinstance(error, WorkerFailed) and not str(error).startswith(name):
        return ExportError(f"{name} could not be exported: {error}")
    if isinstance(error, DocsumError):
        return error
    log.error("An export failed", exc_info=error)
    return ExportError(f"{name} cannot be written: {describe(error)}")


def _summarize(request: ExportRequest, analysis: Analysis | None, record: Record) -> Summarized:
    """The document as the window would show it."""
    from docsum_gui.structure.build import build_document
    from docsum_gui.summary.models import DEFAULT_KIND, load_model
    from docsum_gui.summary.summarize import summarize

    assert analysis
    document, model = build_document(analysis.layout, record.marks), load_model(request.model or DEFAULT_KIND)
    length = record.length if request.stored_lengths and record.length else request.length
    return Summarized(analysis.source.version(), summarize(document, record.marks, model, length))


def _followed_record(request: ExportRequest, source: Source, report: ExportReport) -> Record:
    """Without the cache the marks are ignored, but a table still gets the verdict."""
    if not request.cache:
        return Record(verdict=_stored(source, report.warnings).verdict if CSV in request.digests else None)
    record = _stored(source, report.warnings)
    report.warnings += [MARKS_FOLLOWED] if record.marks else []
    return record


def _stored(source: Source, warnings: list[str]) -> Record:
    from docsum_gui.store.user_store import UserStore

    try:
        return UserStore(warnings.append).record(content_hash(source))
    except StoreError as error:
        warnings.append(f"Any marks and verdict from the window are left out. {error}")
        return Record()


def _failed_row(failure: Failure) -> Any:
    from docsum_gui.export.table import Row

    try:
        verdict = _stored(failure.source, []).verdict
    except UnreadableFile:  # as its row says
        verdict = None
    return Row.failed(failure.source, failure.error).having(file=failure.given, verdict=verdict)
