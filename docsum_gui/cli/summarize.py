"""`docsum summarize`: sheets, copies, Markdown, a table and citations."""

from argparse import Namespace
from pathlib import Path

from docsum_gui.cli.documents import given_documents
from docsum_gui.cli.targets import plan_targets
from docsum_gui.cli.terminal import Terminal
from docsum_gui.core.errors import ExportError
from docsum_gui.export.request import ExportReport, ExportRequest, Scope, page_range
from docsum_gui.export.runner import ExportRunner
from docsum_gui.jobs.analysis import check_model
from docsum_gui.jobs.pool import Pool
from docsum_gui.sheet.options import STYLES, Options


def summarize(options: Namespace) -> int:
    request, failed = export_request(options), False
    with Pool(options.jobs) as pool, Terminal(len(request.items), "documents") as terminal:
        if options.model:
            pool.submit(check_model, options.model).result()
        for report in ExportRunner(pool, request, progress=terminal.show, ask_password=terminal.ask_password):
            _tell(terminal, report)
            failed |= bool(report.errors)
    return int(failed)


def export_request(options: Namespace) -> ExportRequest:
    if options.ocr:
        from docsum_gui.recognize.tesseract import is_installed

        if not is_installed():
            options.refuse("--ocr needs Tesseract, which is not installed")
    if options.style not in STYLES:
        from docsum_gui.export.citations import load_style

        try:
            load_style(options.style)
        except ExportError as error:
            options.refuse(f"{error}. --style takes {', '.join(STYLES)} or a CSL file")
    items, digests = plan_targets(options, given_documents(options))
    return ExportRequest(
        items,
        digests,
        Options(
            *(options.paper, options.figures, options.ocr, options.language),
            *(options.notes, options.only_notes, options.style, options.text_size),
        ),
        _scope(options),
        protected=[Path(options.model)] if options.model else [],
        model=options.model,
        length=options.length,
        about=options.about.strip(),
        route=options.route,
        cache=options.cache,
    )


def _scope(options: Namespace) -> Scope:
    if options.pages is None:
        return Scope(options.part and options.part - 1, options.each_part)
    pages = page_range(options.pages)
    if pages is None:
        options.refuse(f"--pages takes a page or a range of pages such as 3-7, which {options.pages} is not")
    return Scope(pages=pages)


def _tell(terminal: Terminal, report: ExportReport) -> None:
    given = f"{report.item.given}: " if report.item else ""
    for message in dict.fromkeys([*report.warnings, *report.notices]):
        terminal.say(given + message)
    for error in dict.fromkeys(map(str, report.errors)):  # one cause may stop every kind
        is_named = report.unreadable or (report.item and error.startswith(f"{report.item.given} "))
        terminal.say(f"docsum: {error if is_named else given + error}")
    for path in report.written:
        terminal.say(f"Wrote {path}")
