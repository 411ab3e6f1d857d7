"""Where the outputs of `docsum summarize` go."""

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from docsum_gui.core.errors import ExportError
from docsum_gui.export.kinds import CSV, HIGHLIGHTED, MARKDOWN, RIS, SEARCHABLE, SHEET, SPLIT, WORD, ExportKind
from docsum_gui.export.output import refuse_inputs
from docsum_gui.export.request import ExportItem
from docsum_gui.pages.walk import Listed, is_output


def plan_targets(options: Namespace, documents: Sequence[Listed]) -> tuple[list[ExportItem], dict[ExportKind, Path]]:
    """Each document with the files of its own, and the files that all share."""
    named = {
        SHEET: options.sheet,
        HIGHLIGHTED: options.annotated,
        MARKDOWN: options.markdown,
        WORD: options.docx,
        SEARCHABLE: options.searchable,
    }
    lists = {kind: path for kind, path in {CSV: options.csv, RIS: options.ris}.items() if path}
    outs = {kind: out for kind, out in named.items() if out is not None}
    outs = outs if outs or lists or options.split else {SHEET: "."}
    folders = {kind: Path(out) for kind, out in outs.items() if _is_folder(out)}
    digests = {kind: Path(out) for kind, out in outs.items() if kind not in folders}
    own_files = (folder / f"{_name(listed)}{kind.suffix}" for kind, folder in folders.items() for listed in documents)
    targets = set(map(os.path.realpath, [*digests.values(), *own_files]))
    # A walk lists our copy of a document that has since changed. It is no input if a new one is to take its name.
    earlier = {one.given for one in documents if os.path.realpath(one.given) in targets and is_output(Path(one.given))}
    documents = [listed for listed in documents if listed.given not in earlier or listed.given in options.paths]
    inputs = [path.absolute() for listed in documents for path in listed.source.paths]
    digests |= lists
    folders |= {SPLIT: options.split} if options.split else {}
    files = digests.values()
    if len({os.path.realpath(file) for file in files}) < len(files):
        options.refuse("two outputs are given the same file")
    try:
        for file in files:
            refuse_inputs(file, [*inputs, Path(options.model)] if options.model else inputs)
    except ExportError as error:
        options.refuse(str(error))
    items = []
    for listed in documents:
        own = {kind: folder / f"{_name(listed)}{kind.suffix}" for kind, folder in folders.items()}
        items.append(ExportItem(listed.source, given=listed.given, files=own))
    return items, digests


def _is_folder(out: str) -> bool:
    """One that exists, or a name that reads as one: `sheets/` or `sheets`, but not `sheets.pdf`."""
    if os.path.lexists(out):
        return Path(out).is_dir()
    return out.endswith(("/", os.sep)) or not Path(out).suffix


def _name(listed: Listed) -> Path:
    """An input's subfolders and name."""
    joined_folder = Path(listed.given).is_dir()  # whose name has no extension to drop
    return listed.relative.parent / (listed.relative.name if joined_folder else listed.relative.stem)
