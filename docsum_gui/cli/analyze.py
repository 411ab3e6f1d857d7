"""The commands that print what is in each document: `analyze`, `text` and `search`.

Each has its output made on the worker that finishes the analysis. Imports stand inside those functions, so that the
parent loads nothing heavy.
"""

import json
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from docsum_gui.cli.terminal import ESCAPED, Terminal
from docsum_gui.core.errors import DocsumError, by_given_name
from docsum_gui.export import JSON_FORMAT
from docsum_gui.export.batch import Batch
from docsum_gui.jobs import pipeline
from docsum_gui.jobs.analysis import Analysis, Request, check_model
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import Job, start
from docsum_gui.pages.walk import Listed, find_documents

EAGER_WORKERS = 4  # loaded while the first file is opened; more start when there are pages for them


class Output(NamedTuple):
    text: str
    warnings: Sequence[str] = ()  # for standard error


def analyze(options: Namespace) -> int:
    """Print a line of JSON for each document."""
    with_text = options.text or options.ocr
    then = partial(_report, options.model, options.about, with_text)
    return _print_each(options, then, with_text or bool(options.about), reporting=True)


def text(options: Namespace) -> int:
    """Print every page's words, and a form feed after each page."""
    return _print_each(options, _text, True)


def search(options: Namespace) -> int:
    """Print the lines in which each document has the query."""
    if not any(map(str.isalnum, options.query)):
        options.refuse("the query has no word or number to look for")
    return _print_each(options, partial(_hits, options.query, options.json), True)


def _print_each(
    options: Namespace, then: Callable[[str, Analysis], Output], spelled: bool, reporting: bool = False
) -> int:
    documents = find_documents(options.paths, join=options.join, password=options.password)
    language, failed = options.language if options.ocr else None, False

    def begin(listed: Listed) -> Job[Output]:
        request = Request(listed.source, options.route, options.cache, spelled, language, text_if_layered=reporting)
        job = start(pool, request, partial(then, listed.given))
        for _ in range(min(pool.jobs, EAGER_WORKERS) - len(documents) if listed is documents[-1] else 0):
            pool.submit(pipeline.warm_up, options.route)
        return job

    with Pool(options.jobs) as pool, Terminal(len(documents), "documents") as terminal:
        if options.model:
            pool.submit(check_model, options.model).result()
        for listed, outcome in Batch(pool.jobs, terminal.show, terminal.ask_password).outcomes(documents, begin):
            if isinstance(outcome, Exception):
                if not isinstance(outcome, DocsumError):
                    raise outcome
                outcome, failed = by_given_name(outcome, listed.source.name, listed.given), True
                terminal.say(f"docsum: {outcome}")
                if reporting:
                    terminal.output(json.dumps({"format": JSON_FORMAT, "file": listed.given, "error": str(outcome)}))
            else:
                for warning in outcome.warnings:
                    terminal.say(f"{listed.given}: {warning}")
                terminal.output(outcome.text, end="")
    return int(failed)


def _report(model: str | None, about: str, with_text: bool, file: str, analysis: Analysis) -> Output:
    from docsum_gui.export.report import report
    from docsum_gui.summary.models import DEFAULT_KIND, load_model
    from docsum_gui.summary.summarize import summarize

    document, transcript = analysis.document, analysis.transcript
    summary = summarize(document, model=load_model(model or DEFAULT_KIND))
    if about:
        from docsum_gui.jobs.questions import ask, may_keep

        summary = ask(summary, about, transcript, may_keep(analysis))
    with_text |= analysis.layered or document.layout.route == "text"
    return Output(report(file, summary, transcript if with_text else None) + "\n")


def _text(file: str, analysis: Analysis) -> Output:
    from docsum_gui.export.plain_text import page_texts

    assert analysis.transcript
    return Output(
        "".join(page + "\f" for page in page_texts(analysis.document, analysis.transcript)), _doubts(analysis)
    )


def _hits(query: str, as_json: bool, file: str, analysis: Analysis) -> Output:
    from docsum_gui.export.hits import search_hits
    from docsum_gui.search.query import SearchQuery

    assert analysis.transcript
    hits = search_hits(SearchQuery.parse(query), analysis.document, analysis.transcript)
    if as_json:
        lines = [json.dumps({"format": JSON_FORMAT, "file": file} | vars(hit)) for hit in hits]
    else:
        exact = {(hit.page, hit.line) for hit in hits if hit.exact}
        # As with grep, a line with two hits shows once.
        shown = {(hit.page, hit.line): hit for hit in hits}
        lines = [
            f"{file}:{hit.label or hit.page + 1}:{hit.line}".translate(ESCAPED)
            + ("" if place in exact else f"  (near: {hit.text})")
            for place, hit in shown.items()
        ]
    return Output("".join(line + "\n" for line in lines), _doubts(analysis))


def _doubts(analysis: Analysis) -> tuple[str, ...]:
    """The warnings that bear on the text, such as lost pages. Those about sentences do not."""
    return (*analysis.layout.warnings, *(analysis.transcript.warnings if analysis.transcript else ()))
