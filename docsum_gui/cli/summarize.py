"""`docsum summarize`: sheets, highlighted copies, Markdown and a table."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from docsum_gui.cli.batch import run_batch
from docsum_gui.cli.making import Made, Order, bind, cause_of, make, tabulate
from docsum_gui.cli.targets import Targets, plan_targets
from docsum_gui.cli.terminal import Terminal
from docsum_gui.jobs.pool import Pool
from docsum_gui.model.errors import DocsumError
from docsum_gui.pages.walk import Listed, find_documents
from docsum_gui.sheet.options import Options


def summarize(options: Namespace) -> int:
    documents = find_documents(options.paths, join=options.join, password=options.password)
    targets = plan_targets(options, documents)
    thens = [partial(make, order) for order in _orders(options, targets)]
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
                well.append(_write(pool, terminal, path, partial(bind, kind, parts)))
        if options.csv:
            rows = [(listed, one.row if isinstance(one, Made) else str(one)) for listed, one in outcomes]
            well.append(_write(pool, terminal, options.csv, partial(tabulate, rows)))
    return int(not all(well))


def _orders(options: Namespace, targets: Targets) -> list[Order]:
    if options.ocr:
        from docsum_gui.sheet.tesseract import is_installed

        if not is_installed():
            options.refuse("--ocr needs Tesseract, which is not installed")
    looks = Options(options.paper, options.figures, options.ocr, options.language)
    digests, row = tuple(targets.digests), bool(options.csv)
    return [Order(options.model, options.length, looks, own, digests, targets.inputs, row) for own in targets.each]


def _tell(terminal: Terminal, listed: Listed, made: Made) -> None:
    for note in made.notes:
        terminal.say(f"{listed.given}: {note}")
    for error in dict.fromkeys(made.errors):  # one cause may stop every kind
        terminal.say(f"docsum: {listed.given}: {error}")
    for path in made.written:
        terminal.say(f"Wrote {path}")


def _write(pool: Pool, terminal: Terminal, path: Path, writer: Callable[[Path], Sequence[str] | None]) -> bool:
    """The writer may return notes for the user."""
    try:
        notes = pool.submit(writer, path).result()
    except Exception as error:
        terminal.say(f"docsum: {cause_of(error, path)}")
        return False
    for message in (*(notes or ()), f"Wrote {path}"):
        terminal.say(message)
    return True
