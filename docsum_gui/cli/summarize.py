"""`docsum summarize`: sheets, copies, Markdown, a table and citations."""

import os
from argparse import Namespace
from pathlib import Path

from docsum_gui.cli.terminal import Terminal, given_documents
from docsum_gui.core.errors import ExportError
from docsum_gui.export.kinds import CSV, HIGHLIGHTED, MARKDOWN, RIS, SEARCHABLE, SHEET, SPLIT, WORD, ExportKind
from docsum_gui.export.output import refuse_inputs
from docsum_gui.export.request import ExportItem, ExportReport, ExportRequest, Scope, page_range
from docsum_gui.export.runner import ExportRunner
from docsum_gui.jobs.analysis import check_model
from docsum_gui.jobs.pool import Pool
from docsum_gui.pages.walk import Listed, is_output
from docsum_gui.sheet.options import STYLES, Options

# By their options: the kinds that go to a file or to a folder, and those that list all the documents in one file.
OUTS = {"sheet": SHEET, "annotated": HIGHLIGHTED, "markdown": MARKDOWN, "docx": WORD, "searchable": SEARCHABLE}
LISTS = {"csv": CSV, "ris": RIS}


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
    items, digests = _targets(options)
    return ExportRequest(
        items,
        digests,
        Options(
            read_text=options.ocr,
            tesseract_language=options.language,
            **{
                name: getattr(options, name)
                for name in ("paper", "figures", "notes", "only_notes", "style", "text_size")
            },
        ),
        _scope(options),
        protected=[Path(options.model)] if options.model else [],
        model=options.model,
        length=options.length,
        about=options.about.strip(),
        route=options.route,
        cache=options.cache,
    )


def _targets(options: Namespace) -> tuple[list[ExportItem], dict[ExportKind, Path]]:
    """Each document with the files of its own, and the files that all share."""
    outs = {kind: out for name, kind in OUTS.items() if (out := getattr(options, name)) is not None}
    lists = {kind: path for name, kind in LISTS.items() if (path := getattr(options, name))}
    outs = outs if outs or lists or options.split else {SHEET: "."}
    folders = {kind: Path(out) for kind, out in outs.items() if _is_folder(out)}
    digests = {kind: Path(out) for kind, out in outs.items() if kind not in folders}
    folders |= {SPLIT: options.split} if options.split else {}
    items = [
        ExportItem(one.source, given=one.given, files=_own_files(one, folders)) for one in given_documents(options)
    ]

    # A walk lists our copy of a document that has since changed. It is no input if a new one is to take its name.
    own = (path for item in items for kind, path in item.files.items() if kind is not SPLIT)
    targets = set(map(os.path.realpath, [*digests.values(), *own]))
    earlier = {one.given for one in items if os.path.realpath(one.given) in targets and is_output(Path(one.given))}
    items = [item for item in items if item.given not in earlier or item.given in options.paths]

    digests |= lists
    if len(set(map(os.path.realpath, digests.values()))) < len(digests):
        options.refuse("two outputs are given the same file")
    inputs = [path for item in items for path in item.source.paths] + ([Path(options.model)] if options.model else [])
    try:
        for file in digests.values():
            refuse_inputs(file, inputs)
    except ExportError as error:
        options.refuse(str(error))
    return items, digests


def _is_folder(out: str) -> bool:
    """One that exists, or a name that reads as one: `sheets/` or `sheets`, but not `sheets.pdf`."""
    if os.path.lexists(out):
        return Path(out).is_dir()
    return out.endswith(("/", os.sep)) or not Path(out).suffix


def _own_files(listed: Listed, folders: dict[ExportKind, Path]) -> dict[ExportKind, Path]:
    """In each of the folders, under the input's subfolders and name."""
    joined_folder = Path(listed.given).is_dir()  # whose name has no extension to drop
    name = listed.relative.parent / (listed.relative.name if joined_folder else listed.relative.stem)
    return {kind: folder / f"{name}{kind.suffix}" for kind, folder in folders.items()}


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
