"""What `docsum summarize` has its workers do. Imports stand inside, so that the parent loads nothing heavy."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from docsum_gui.export.kinds import CSV, ExportKind
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.jobs.steps import describe
from docsum_gui.model.errors import DocsumError, ExportError, StoreError, UnreadableFile
from docsum_gui.pages.source import content_hash
from docsum_gui.pages.walk import Listed
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.options import Options

if TYPE_CHECKING:
    from docsum_gui.model.marks import Marks


@dataclass(frozen=True)
class Order:
    """What a worker is to make of one document."""

    model: str | None
    length: int
    options: Options
    own: dict[ExportKind, Path]
    digests: tuple[ExportKind, ...]
    inputs: tuple[Path, ...]
    row: bool  # for the table


@dataclass
class Made:
    notes: list[str] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    parts: dict[ExportKind, bytes] = field(default_factory=dict)  # of the digests; pickled, like the row
    row: bytes | str = ""  # or why there is none


def make(order: Order, analysis: Analysis) -> Made:
    made = Made()
    extract = _extract(order, analysis, made.notes)
    for kind in (*order.own, *order.digests):
        try:
            part = kind.prepare(extract, order.options)
            if path := order.own.get(kind):
                kind.bind([part], path, [*order.inputs, *analysis.source.paths])
                made.written.append(path)
            else:
                made.parts[kind] = pickle.dumps(part)
        except Exception as error:  # the other kinds may still succeed
            made.errors.append(cause_of(error, f"its {kind.suffix[1:]}"))
    if order.row:
        try:
            made.row = pickle.dumps(CSV.prepare(extract, order.options))
        except Exception as error:
            made.row = cause_of(error, "its row")
            made.errors.append(made.row)
    return made


def _extract(order: Order, analysis: Analysis, notes: list[str]) -> Extract:
    """The best sentences, as corrected by the marks that the reader has made in the window."""
    if marks := _marks(analysis, notes):
        from docsum_gui.app.study import make_study
        from docsum_gui.summary.models import DEFAULT_KIND

        study = make_study(analysis.layout, marks, order.model or DEFAULT_KIND)
        document, ranking, chosen = study.document, study.ranking, study.choose(marks, order.length)
        notes.append("Your marks from the window were followed; --no-cache ignores them.")
    else:
        document, ranking = analysis.document, analysis.ranking(order.model)
        chosen = tuple(ranking.order[: order.length])
    notes += [*document.warnings, *ranking.warnings]
    return Extract.of(analysis.source, document, ranking, chosen)


def _marks(analysis: Analysis, notes: list[str]) -> "Marks | None":
    if not analysis.content_hash:  # --no-cache
        return None
    from docsum_gui.store.user_store import UserStore

    try:
        return UserStore(notes.append).record(analysis.content_hash).marks
    except StoreError as error:
        notes.append(f"Any marks from the window are left out. {error}")
        return None


def bind(kind: ExportKind, parts: Sequence[bytes], path: Path) -> None:
    kind.bind([pickle.loads(part) for part in parts], path, ())


def tabulate(found: Sequence[tuple[Listed, bytes | str]], path: Path) -> list[str]:
    """From each document's pickled row, or its error, and the verdict that the reader gave it in the window."""
    from docsum_gui.export.table import Row
    from docsum_gui.store.user_store import UserStore

    notes: list[str] = []
    user_store, rows = UserStore(notes.append), []
    for listed, one in found:
        row = pickle.loads(one) if isinstance(one, bytes) else Row.failed(listed.source, one)
        verdict = None
        try:
            verdict = user_store.verdict(content_hash(listed.source))
        except StoreError as error:
            notes.append(f"The verdicts are left out. {error}")
        except UnreadableFile:  # its row says so
            pass
        rows.append(row.having(file=listed.given, verdict=verdict))
    CSV.bind(rows, path, ())
    return list(dict.fromkeys(notes))


def cause_of(error: Exception, output: object) -> str:
    if isinstance(error, ExportError):
        return str(error)
    return f"{output} cannot be written: {error if isinstance(error, DocsumError) else describe(error)}"
