"""The one way by which an export reaches the disk."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from docsum_gui.atomic import replacing
from docsum_gui.errors import ExportError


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
    except OSError as error:
        raise ExportError(f"{path.name} cannot be written: {(error.strerror or str(error)).lower()}") from error


def refuse_inputs(path: Path, inputs: Iterable[Path]) -> None:
    """By identity, so that no link or other spelling of an input's name gets past."""
    for other in inputs:
        with contextlib.suppress(OSError):
            if path.samefile(other):
                raise ExportError(f"{path.name} is one of the documents being read: choose another name for the export")
