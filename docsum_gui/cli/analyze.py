"""The commands that print what is in each document: `analyze`, `text` and `search`.

Each has its output made on the worker that finishes the analysis. Imports stand inside those functions, so that the
parent loads nothing heavy.
"""

import json
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from docsum_gui.cli.terminal import ESCAPED, Terminal, given_documents
from docsum_gui.core.errors import DocsumError, by_given_name
from docsum_gui.export import JSON_FORMAT
from docsum_gui.jobs import pipeline
from docsum_gui.jobs.analysis import Analysis, Request, check_model
from docsum_gui.jobs.batch import Batch
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.walk import Listed

if TYPE_CHECKING:
    from docsum_gui.jobs.searching import Found
    from docsum_gui.search.query import SearchQuery

EAGER_WORKERS = 4  # loaded while the first file is opened; more start when there are pages for them


class Output(NamedTuple):
    text: str
    warnings: Sequence[str] = ()  # for standard error


def analyze(options: Namespace) -> int:
    """Print a line of JSON for each document."""
    then = partial(_report, options.model, options.about, options.text or options.ocr)
    return _print_each(options, given_documents(options), then, {})


def text(options: Namespace) -> int:
    """Print every page's words, and a form feed after each page."""
    return _print_each(options, given_documents(options), _text, {})


def search(options: Namespace) -> int:
    """Print the lines in which each document has the query."""
    from docsum_gui.jobs.searching import search_index
    from docsum_gui.search.query import SearchQuery

    if not any(map(str.isalnum, options.query)):
        options.refuse("the query has no word or number to look for")
    query, way = SearchQuery.parse(options.query), f"{options.route} {options.ocr and options.language}"
    documents = given_documents(options)
    sources = [listed.source for listed in documents]
    found = search_index(query, way, sources, brief=not options.json) if options.cache else {}
    known = {one.given: _lines(options.json, one.given, found[one.source]) for one in documents if one.source in found}
    return _print_each(options, documents, partial(_hits, query, way, options.json), known)


def _print_each(
    options: Namespace,
    documents: Sequence[Listed],
    then: Callable[[str, Analysis], Output],
    known: Mapping[str, Output],
) -> int:
    """Print what `then` makes of each document's analysis, unless its output is `known` without one."""
    reporting, language, failed = options.command == "analyze", options.language if options.ocr else None, False
    spelled = not reporting or options.text or options.ocr or bool(options.about)

    def begin(listed: Listed) -> Future[Output]:
        if listed.given in known:
            (done := Future[Output]()).set_result(known[listed.given])
            return done
        request = Request(listed.source, options.route, options.cache, spelled, language, text_if_layered=reporting)
        job = start(pool, request, partial(then, listed.given))
        for _ in range(min(pool.jobs, EAGER_WORKERS) - len(documents) if listed is documents[-1] else 0):
            pool.submit(pipeline.warm_up, options.route)
        return job

    with Pool(options.jobs) as pool, Terminal(len(documents), "documents") as terminal:
        if options.model:
            pool.submit(check_model, options.model).result()
        for listed, outcome in Batch(pool.jobs, terminal.show).unlocked(documents, begin, terminal.ask_password):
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
    from docsum_gui.summary.models import load_model
    from docsum_gui.summary.summarize import summarize

    document, transcript = analysis.document, analysis.transcript
    summary = summarize(document, model=load_model(model))
    if about:
        from docsum_gui.jobs.questions import ask, may_keep

        summary = ask(summary, about, transcript, may_keep(analysis))
    with_text |= analysis.layered or document.layout.route == "text"
    return Output(report(file, summary, transcript if with_text else None) + "\n")


def _text(file: str, analysis: Analysis) -> Output:
    from docsum_gui.export.plain_text import page_texts
    from docsum_gui.store.following import stored_corrections

    marks = stored_corrections(analysis.source, analysis.content_hash, analysis.layout)
    pages = page_texts(*analysis.corrected(marks))
    return Output("".join(page + "\f" for page in pages), analysis.text_warnings)


def _hits(query: "SearchQuery", way: str, as_json: bool, file: str, analysis: Analysis) -> Output:
    from docsum_gui.jobs.searching import search_analysis

    return _lines(as_json, file, search_analysis(query, way, analysis))


def _lines(as_json: bool, file: str, found: "Found") -> Output:
    hits, warnings = found
    if as_json:
        lines = [json.dumps({"format": JSON_FORMAT, "file": file} | vars(hit)) for hit in hits]
    else:
        exact = {(hit.page, hit.line) for hit in hits if hit.exact}
        # As with grep, a line with two hits shows once.
        shown = {(hit.page, hit.line): hit for hit in hits}
        lines = [
            f"{file}:{hit.label or hit.page + 1}:{hit.line}" + ("" if place in exact else f"  (near: {hit.text})")
            for place, hit in shown.items()
        ]
    return Output("".join(line.translate(ESCAPED) + "\n" for line in lines), warnings)
