"""Saves a summary as a training pair: the document, and beside it the sentences that the reader settled on."""

import filecmp
import shutil
from itertools import count
from pathlib import Path

from docsum_gui.core.atomic import replacing
from docsum_gui.core.errors import ExportError
from docsum_gui.export.output import explained
from docsum_gui.pages.formats.names import PAGE_SUFFIXES, TEXT_SUFFIXES
from docsum_gui.pages.source import FileVersion, Source
from docsum_gui.summary.summarize import Summary


def save_pair(source: Source, version: FileVersion, summary: Summary, folder: Path) -> Path:
    """Runs on a worker, and returns the labels' path. Saving a document again replaces its labels."""
    from docsum_gui.training.labels import LABELS_SUFFIX, save_labels

    source.check_unchanged(version)
    if source.password:
        raise ExportError(f"{source.name} is locked, so training could not open it: save an unlocked copy first")
    if not summary.chosen:
        raise ExportError(f"{source.name} has no sentences to learn from")
    labels = _place_document(source, folder).with_suffix(LABELS_SUFFIX)
    save_labels(labels, summary)
    return labels


def _place_document(source: Source, folder: Path) -> Path:
    """The document in that folder, copied there if need be. Joined files become one PDF."""
    from docsum_gui.export.copies.copying import joined_pdf

    first = source.paths[0]
    joined = joined_pdf(source) if len(source.paths) > 1 else None
    suffix = ".pdf" if joined else first.suffix
    documents = [path for path in folder.glob("*") if path.suffix.lower() in PAGE_SUFFIXES + TEXT_SUFFIXES]
    for number in count(1):
        target = folder / f"{first.stem}{f' ({number})' * (number > 1)}{suffix}"
        if target.is_file() and (target.read_bytes() == joined if joined else filecmp.cmp(first, target, False)):
            break
        if not target.exists() and all(other.stem != target.stem for other in documents):
            with explained(target):
                folder.mkdir(parents=True, exist_ok=True)
                with replacing(target) as draft:
                    draft.write_bytes(joined) if joined else shutil.copyfile(first, draft)
            break
    return target
