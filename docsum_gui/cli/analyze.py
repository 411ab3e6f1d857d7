"""`docsum analyze`: a line of JSON for each document."""

from argparse import Namespace
from functools import partial

from docsum_gui.cli.batch import run_batch
from docsum_gui.cli.terminal import Terminal
from docsum_gui.export.report import failure_report, report
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.jobs.pool import Pool
from docsum_gui.model.errors import DocsumError
from docsum_gui.pages.walk import find_documents


def analyze(options: Namespace) -> int:
    documents = find_documents(options.paths, join=options.join, password=options.password)
    thens = [partial(_line, listed.given, options.model) for listed in documents]
    failed = False
    with Pool(options.jobs) as pool, Terminal(len(documents), "documents") as terminal:
        for listed, outcome in run_batch(pool, terminal, options, documents, thens):
            if isinstance(outcome, DocsumError):
                failed, outcome = True, failure_report(listed.given, str(outcome))
            terminal.output(outcome)
    return int(failed)


def _line(file: str, model: str | None, analysis: Analysis) -> str:
    """On a worker."""
    from docsum_gui.summary.models import DEFAULT_KIND, load_model
    from docsum_gui.summary.summarize import summarize

    return report(
        file, analysis.document, summarize(analysis.document, model=load_model(model or DEFAULT_KIND)).ranking
    )
