"""Which files make up a document. Light to import: no decoder is loaded here."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import IO, NamedTuple

from docsum_gui.core.errors import UnreadableFile, cause_of
from docsum_gui.pages.limits import check_bytes

FileVersion = tuple[tuple[int, int, int], ...]  # each file's identity, size and time of change


@dataclass(frozen=True)
class Source:
    """One file, or several whose pages make one document in this order."""

    paths: tuple[Path, ...]
    password: str | None = field(default=None, repr=False)  # never printed, never stored

    @property
    def name(self) -> str:
        """What to call the document in a message: the name of its first file."""
        return self.paths[0].name

    def version(self) -> FileVersion:
        """The files' identities, sizes and times: cheap to take, and different once a file has changed."""
        versions = []
        for path in self.paths:
            with explain_os_errors(path):
                status = path.stat()
            versions.append((status.st_ino, status.st_size, status.st_mtime_ns))
        return tuple(versions)

    def touched(self) -> tuple[int, ...]:
        """When each file or its attributes last changed. It shows a rewrite that kept the size and the date."""
        with explain_os_errors(self.paths[0]):
            return tuple(path.stat().st_ctime_ns for path in self.paths)

    def check_unchanged(self, version: FileVersion) -> None:
        if self.version() != version:
            raise UnreadableFile(f"{self.name} changed while it was being read: open it again")


class Member(NamedTuple):
    """A file in an archive or a portfolio."""

    name: str
    open: Callable[[], IO[bytes]]


def content_hash(source: Source) -> str:
    """SHA-256 of the file, or of the hashes of several. Marks are stored under it, so it can never change."""
    return _content_hash(source.paths, source.version(), source.touched())


@contextmanager
def explain_os_errors(path: Path) -> Iterator[None]:
    """Turn an `OSError` into an `UnreadableFile` that names the file and the cause."""
    try:
        yield
    except OSError as error:
        if isinstance(error, FileNotFoundError):
            raise UnreadableFile(f"{path.name} was not found in {path.absolute().parent}: {cause_of(error)}") from None
        raise UnreadableFile(f"{path.name} cannot be read: {cause_of(error)}") from None


@lru_cache(maxsize=8)
def _content_hash(paths: tuple[Path, ...], version: FileVersion, _touched: tuple[int, ...]) -> str:
    hashes = []
    for path, (_, size, _) in zip(paths, version, strict=True):
        check_bytes(path.name, size)
        if not path.is_file():  # a pipe would never end
            raise UnreadableFile(f"{path.name} is not a file: save it as one first")
        with explain_os_errors(path), path.open("rb") as stream:
            hashes.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()
