"""`docsum summarize`: sheets, highlighted copies, Markdown and a table."""

import dataclasses
import pickle
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from docsum_gui.cli.batch import run_batch
from docsum_gui.cli.targets import Targets, plan_targets
from docsum_gui.cli.terminal import Terminal
from docsum_gui.errors import DocsumError, ExportError, StoreError, UnreadableFile
from docsum_gui.export.kinds import CSV, ExportKind
from docsum_gui.export.options import Options
from docsum_gui.pages.source import content_hash
from docsum_gui.pages.walk import Listed, find_documents
from docsum_gui.pipeline.analysis import Analysis
from docsum_gui.pipeline.steps import describe
from docsum_gui.workers.pool import Pool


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
    warnings: list[str]
    written: list[Path] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    parts: dict[ExportKind, bytes] = field(default_factory=dict)  # of the digests; pickled, like the row
    row: bytes | None = None


def summarize(options: Namespace) -> int:
    documents = find_documents(options.paths, join=options.join, password=options.password)
    targets = plan_targets(options, documents)
    thens = [partial(_make, order) for order in _orders(options, targets)]
    outcomes: list[tuple[Listed, Made | DocsumError]] = []
    with Pool(options.jobs) as pool, Terminal(len(documents), "documents") as terminal:
        for listed, outcome in run_batch(pool, terminal, options, documents, thens):
            outcomes.append((listed, outcome))
            if isinstance(outcome, Made):
                _tell(terminal, listed, outcome)
        made = [outcome for _, outcome in outcomes if isinstance(outcome, Made)]
        well = [len(made) == len(documents), not any(outcome.errors for outcome in made)]
        for kind, path in targets.digests.items():
            if parts := [outcome.parts[kind] for outcome in made if kind in outcome.parts]:
                well.append(_write(pool, terminal, path, partial(_bind, kind, parts)))
        if options.csv:
            rows = [(listed, one.row if isinstance(one, Made) else str(one)) for listed, one in outcomes]
            well.append(_write(pool, terminal, options.csv, partial(_tabulate, rows)))
    return int(not all(well))


def _orders(options: Namespace, targets: Targets) -> list[Order]:
    if options.ocr:
        from docsum_gui.export.tesseract import is_installed

        if not is_installed():
            options.refuse("--ocr needs Tesseract, which is not installed")
    looks = Options(options.paper, options.figures, options.ocr, options.language)
    digests, row = tuple(targets.digests), bool(options.csv)
    return [Order(options.model, options.length, looks, own, digests, targets.inputs, row) for own in targets.each]


def _tell(terminal: Terminal, listed: Listed, made: Made) -> None:
    for warning in made.warnings:
        terminal.say(f"{listed.given}: {warning}")
    for error in made.errors:
        terminal.say(f"docsum: {listed.given}: {error}")
    for path in made.written:
        terminal.say(f"Wrote {path}")


def _write(pool: Pool, terminal: Terminal, path: Path, writer: Callable[[Path], Sequence[str] | None]) -> bool:
    """The writer may return notes for the user."""
    try:
        notes = pool.submit(writer, path).result()
    except Exception as error:
        terminal.say(f"docsum: {_cause(error, path)}")
        return False
    for message in (*(notes or ()), f"Wrote {path}"):
        terminal.say(message)
    return True


def _cause(error: Exception, output: object) -> str:
    if isinstance(error, ExportError):
        return str(error)
    return f"{output} cannot be written: {error if isinstance(error, DocsumError) else describe(error)}"


# The rest runs on the workers.


def _make(order: Order, analysis: Analysis) -> Made:
    from docsum_gui.export.extract import Extract

    ranking = analysis.ranking(order.model)
    extract = Extract.of(analysis.source, analysis.document, ranking, ranking.order[: order.length])
    made = Made([*analysis.document.warnings, *ranking.warnings])
    for kind in (*order.own, *order.digests):
        try:
            part = kind.prepare(extract, order.options)
            if path := order.own.get(kind):
                kind.bind([part], path, [*order.inputs, *analysis.source.paths])
                made.written.append(path)
            else:
                made.parts[kind] = pickle.dumps(part)
        except Exception as error:  # the other kinds may still succeed
            made.errors.append(_cause(error, f"its {kind.suffix[1:]}"))
    if order.row:
        made.row = pickle.dumps(CSV.prepare(extract, order.options))
    return made


def _bind(kind: ExportKind, parts: Sequence[bytes], path: Path) -> None:
    kind.bind([pickle.loads(part) for part in parts], path, ())


def _tabulate(found: Sequence[tuple[Listed, bytes | str | None]], path: Path) -> list[str]:
    """From each document's pickled row, or its error, and the verdict that the reader gave it in the window."""
    from docsum_gui.export.table import Row
    from docsum_gui.store.shelf import Shelf

    notes: list[str] = []
    shelf, rows = Shelf(notes.append), []
    for listed, one in found:
        row = pickle.loads(one) if isinstance(one, bytes) else Row.of(listed.source, error=one or "")
        verdict = None
        try:
            verdict = shelf.verdict(content_hash(listed.source))
        except StoreError as error:
            notes.append(f"The verdicts are left out. {error}")
        except UnreadableFile:  # its row says so
            pass
        rows.append(dataclasses.replace(row, cells=row.cells | {"file": listed.given, "verdict": verdict or ""}))
    CSV.bind(rows, path, ())
    return list(dict.fromkeys(notes))
