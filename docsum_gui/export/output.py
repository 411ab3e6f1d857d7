"""The one way by which an export reaches the disk."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from docsum_gui.model.atomic import replacing
from docsum_gui.model.errors import ExportError
from docsum_gui.pages.walk import MARK_BYTES, OUTPUT_MARK


@contextlib.contextmanager
def writing(path: Path, inputs: Iterable[Path]) -> Iterator[Path]:
    """Give a draft that becomes `path` once it is whole. A failure leaves what was there before."""
    refuse_inputs(path, inputs)
    try:
        if path.exists() and not path.is_file():
            raise ExportError(f"{path.name or path} cannot be written: it is a folder or a device")
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            yield draft
    except (FileExistsError, NotADirectoryError) as error:
        raise ExportError(f"{path.name} cannot be written: {path.parent} is not a folder") from error
    except OSError as error:
        raise ExportError(f"{path.name} cannot be written: {(error.strerror or str(error)).lower()}") from error


def sign_pdf(draft: Path) -> None:
    """Add the comment by which a walk of the folder knows our output. Before `startxref`, it moves no object."""
    with draft.open("rb+") as stream:
        start = stream.seek(-MARK_BYTES, os.SEEK_END)
        before, keyword, after = stream.read().rpartition(b"startxref")
        stream.seek(start)
        stream.write(before + b"% " + OUTPUT_MARK + b"\n" + keyword + after)


def refuse_inputs(path: Path, inputs: Iterable[Path]) -> None:
    """By identity, so that no link or other spelling of an input's name gets past."""
    for other in inputs:
        with contextlib.suppress(OSError):
            if path.samefile(other):
                raise ExportError(f"{path.name} is one of the documents being read: choose another name for the export")
