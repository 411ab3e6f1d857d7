"""What an export is asked, and what it reports. Light to import."""

from __future__ import annotations

import logging
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from docsum_gui.core.errors import DocsumError, ExportError, WorkerFailed
from docsum_gui.export.kinds import ExportKind
from docsum_gui.jobs.logs import describe
from docsum_gui.sheet.options import Options

if TYPE_CHECKING:
    from docsum_gui.core.transcript import Transcript
    from docsum_gui.export.output import Origin
    from docsum_gui.jobs.analysis import RouteChoice
    from docsum_gui.pages.source import FileVersion, Source
    from docsum_gui.store.records import Record
    from docsum_gui.summary.summarize import Summary

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ExportItem:
    """One document. It is analyzed, unless it comes with its summary, as the window's open one does."""

    source: Source
    record: Record | None = None  # the reader's marks, length and verdict; None reads them from the store
    summary: Summary | None = None
    transcript: Transcript | None = None
    version: FileVersion = ()  # of the file when it was read for that summary
    given: str = ""  # its path as the user gave it, if that is not the source's
    files: Mapping[ExportKind, Path] = field(default_factory=dict)  # those of its own
    passages: tuple[int, ...] = ()  # its share of a folder's answer, by first words, in place of its own answer
    whole: bool = False  # all its pages must be read, even if only some are exported


@dataclass(frozen=True)
class Scope:
    """How much of each document to export. By default, all of it."""

    part: int | None = None  # from 0
    each_part: bool = False
    pages: range | None = None  # places in the file, from 0


def page_range(text: str) -> range | None:
    """The pages, from 0, that a user means by "3", "3-7" or "3-". None for anything else."""
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*(?:([-–])\s*(\d{0,9})\s*)?", text)):
        return None
    first, last = int(match[1]), int(match[3] or sys.maxsize) if match[2] else int(match[1])
    return range(first - 1, last) if 0 < first <= last else None


@dataclass(frozen=True)
class ExportRequest:
    items: Sequence[ExportItem]
    digests: Mapping[ExportKind, Path] = field(default_factory=dict)  # the files that all the items share
    options: Options = field(default_factory=Options)
    scope: Scope = field(default_factory=Scope)
    protected: Sequence[Path] = ()  # besides the items' own files, those that no output may replace
    # How to summarize the items that do not come summarized.
    model: str | Path | None = None
    length: int | None = None  # None suits it to each document
    stored_lengths: bool = False  # a length that the reader has set for a document goes before `length`
    about: str = ""  # a topic. The digests then have the most relevant document first
    route: RouteChoice = "auto"
    cache: bool = True  # False also ignores the reader's marks


@dataclass
class ExportReport:
    """What became of one item, or of one digest."""

    item: ExportItem | None = None
    written: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # of the analysis, which the window shows already
    notices: list[str] = field(default_factory=list)  # of the export: a file set aside, a copy that is not locked
    errors: list[DocsumError] = field(default_factory=list)
    unreadable: bool = False  # the error is that the document could not be analyzed, and it names the file


@dataclass
class Prepared:
    """What a worker gives back for one document."""

    report: ExportReport
    origin: Origin | None = None  # None if it could not be read
    pieces: dict[ExportKind, list[bytes]] = field(default_factory=dict)  # of the digests, pickled
    relevance: float = 0  # to the topic, if there is one
    off_topic: bool = False
    again: ExportItem | None = None  # nothing was exported yet: the reader's marks need it to be analyzed as this


def export_error(error: Exception, name: str) -> DocsumError:
    """Any error as one that names its cause, and what could not be exported."""
    if isinstance(error, WorkerFailed) and not str(error).startswith(name):
        return ExportError(f"{name} could not be exported: {error}")
    if isinstance(error, DocsumError):
        return error
    log.error("An export failed", exc_info=error)
    return ExportError(f"{name} cannot be written: {describe(error)}")
