"""The one way by which an export reaches the disk: whole or not at all, and over nothing of the user's."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from docsum_gui.core.atomic import replacing
from docsum_gui.core.errors import ExportError, cause_of
from docsum_gui.pages.source import Source
from docsum_gui.store.exports import is_export_of, record_export

OUR_ENDING = re.compile(r"(\.(summary|highlighted|searchable))?(\.[^.]*)?$", re.IGNORECASE)
PRIVATE_FOLDER = 0o700


@dataclass(frozen=True)
class Origin:
    """A document that goes into an export."""

    source: Source
    hash: str
    locked: bool = False  # it needs the source's password


@dataclass
class Output:
    """A file to write, and what the user should then be told of it."""

    path: Path
    origins: Sequence[Origin] = ()
    protected: Sequence[Path] = ()  # the other files that it may not replace
    notices: list[str] = field(default_factory=list)

    @property
    def inputs(self) -> list[Path]:
        return [*self.protected, *(path for origin in self.origins for path in origin.source.paths)]

    @contextmanager
    def writing(self, private: bool = False) -> Iterator[Path]:
        """Give a draft that becomes the file once it is whole. A failure leaves what was there before.

        A file that is in the way is set aside, unless it is empty or an untouched export of these documents.
        If it is `private`, a new file is for its owner alone.
        """
        path, documents, aside = self.path, {origin.hash for origin in self.origins}, None
        refuse_inputs(path, self.inputs)
        with explained(path):
            if path.exists() and not path.is_file():
                raise ExportError(f"{path.name or path} cannot be written: it is a folder or a device")
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with replacing(path, private) as draft:
                    yield draft
                    aside = set_aside(path, documents)
            finally:
                if aside and not path.exists():
                    aside.rename(path.resolve())
        record_export(path, documents)
        self.notices += [aside_notice(path, aside)] if aside else []

    @contextmanager
    def writing_unlocked(self) -> Iterator[Path]:
        """The same for a format that can have no password. What comes from a locked file is private."""
        locked = dict.fromkeys(origin.source.name for origin in self.origins if origin.locked)
        with self.writing(private=bool(locked)) as draft:
            yield draft
        self.notices += [f"{name} is locked, but {self.path.name} opens without a password." for name in locked]


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn an `OSError` into an `ExportError` that names the file and the cause."""
    try:
        yield
    except (FileExistsError, NotADirectoryError) as error:
        raise ExportError(f"{path.name} cannot be written: {path.parent} is not a folder") from error
    except OSError as error:
        raise ExportError(f"{path.name} cannot be written: {cause_of(error)}") from error


def set_aside(path: Path, documents: Collection[str] = ()) -> Path | None:
    """Rename the file at `path`, unless it is empty or an untouched export of those documents. Gives its new path."""
    path = path.resolve()
    if not path.is_file() or not path.stat().st_size or is_export_of(path, documents):
        return None
    names = (OUR_ENDING.sub(rf" (earlier{f' {n}' * (n > 1)})\g<0>", path.name, count=1) for n in count(1))
    return path.rename(next(free for name in names if not os.path.lexists(free := path.with_name(name))))


def aside_notice(path: Path, aside: Path) -> str:
    where = aside.name if aside.parent == path.parent.resolve() else aside
    return f"{path.name} was already there, and may hold another document or work of yours. It is kept as {where}"


def refuse_inputs(path: Path, inputs: Iterable[Path]) -> None:
    """Raise if `path` is one of the inputs: by identity, so that no link or other spelling of its name gets past."""
    for other in inputs:
        with suppress(OSError):
            if path.samefile(other):
                raise ExportError(f"{path.name} is one of the documents being read: choose another name for the export")
