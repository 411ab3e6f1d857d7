"""Results that were costly to find, one file each. Any of them may be lost or damaged without harm."""

import contextlib
import hashlib
import logging
import os
import pickle
import random
import zlib
from collections.abc import Iterable, Iterator
from functools import cache, partial, reduce
from importlib.resources import files
from pathlib import Path
from typing import Any

from docsum_gui import __version__
from docsum_gui.core.atomic import remove_abandoned_drafts, replacing
from docsum_gui.store.folders import cache_folder

MAX_BYTES = 1 << 30  # some 20,000 pages; the least recently used go first
TRIM_SHARE = 1 / 64  # of the room; trimming looks at every entry, so it is done about once as that much is filled
CHECKSUM_BYTES, CHUNK_BYTES = 4, 1 << 16
# The packages on which an entry depends.
READING = ("core", "pages", "vision", "recognize", "structure", "jobs", "models", "resources")
SEARCHING = (*READING, "search")
RANKING = (*READING, "summary", "app")
# An entry may name our data classes and NumPy's arrays, and nothing else: so opening one runs no code of its choosing.
OWN_MODULES = ("docsum_gui.core.", "docsum_gui.search.", "docsum_gui.summary.", "docsum_gui.app.word_index")
OTHER_MODULES = ("numpy", "builtins", "collections")
OTHER_NAMES = ("_frombuffer", "_reconstruct", "scalar", "ndarray", "dtype", "range", "Counter")

log = logging.getLogger(__name__)


def key_of(content_hash: str, reading: str, makers: tuple[str, ...] = READING) -> str:
    """The key of what this version of those packages makes of a document that is read in that way."""
    return hashlib.sha256(f"{content_hash} {reading} {code_version(makers)}".encode(errors="replace")).hexdigest()


@cache
def code_version(packages: tuple[str, ...]) -> str:
    """A hash of the release and of the sizes and times of the packages' files. Reading them would slow every start."""
    statuses = [status for package in packages for status in _statuses(str(files(f"docsum_gui.{package}")))]
    return hashlib.sha256(f"{__version__} {sorted(statuses)}".encode()).hexdigest()


class Cache:
    """The folder of entries, safe to share between processes. On a full or read-only disk nothing is kept."""

    def __init__(self) -> None:
        self.folder = cache_folder() / "results"

    def __contains__(self, key: str) -> bool:
        return os.access(self.folder / key, os.R_OK)

    def load(self, key: str) -> Any:
        """What was saved under that key, or None."""
        try:
            with (self.folder / key).open("rb") as stream:  # read twice, so that a book is not held twice
                if stream.read(CHECKSUM_BYTES) != _checksum(iter(partial(stream.read, CHUNK_BYTES), b"")):
                    raise ValueError("its checksum is wrong")
                stream.seek(CHECKSUM_BYTES)
                value = _DataUnpickler(stream).load()
        except FileNotFoundError:
            return None
        except Exception:  # whatever is wrong with it, it is made again
            log.warning("An entry of the cache cannot be read", exc_info=True)
            return None
        with contextlib.suppress(OSError):  # a read-only cache still serves
            os.utime(self.folder / key)
        return value

    def save(self, key: str, value: object) -> None:
        """Keep a value that is made of our data classes, arrays and Python's own containers."""
        content = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # an entry may hold a document's text
            with replacing(self.folder / key) as draft, draft.open("wb") as stream:
                stream.writelines([_checksum([content]), content])
            if random.random() * MAX_BYTES * TRIM_SHARE < len(content):
                self._trim(MAX_BYTES)
        except OSError as error:
            log.warning("A result cannot be cached: %s", error)

    def clear(self) -> None:
        self._trim(0)

    def _entries(self) -> Iterator[tuple[Path, os.stat_result]]:
        """Each entry with its status, also those that other releases have left in the folders beside this one."""
        for name in (self.folder.name, "layouts", "ranked"):
            for path in self.folder.with_name(name).glob("[!.]*"):
                with contextlib.suppress(OSError):  # another process may have removed it
                    yield path, path.stat()

    def _trim(self, room: int) -> None:
        remove_abandoned_drafts(self.folder)
        for path, status in sorted(self._entries(), key=lambda entry: -entry[1].st_mtime_ns):
            room -= status.st_size
            if room < 0:
                with contextlib.suppress(OSError):
                    path.unlink()


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] in OTHER_MODULES and name in OTHER_NAMES:
            return super().find_class(module, name)
        found = super().find_class(module, name) if module.startswith(OWN_MODULES) else None
        if not (isinstance(found, type) and found.__module__ == module):
            raise pickle.UnpicklingError(f"{module}.{name} is not data")
        return found


def _checksum(chunks: Iterable[bytes]) -> bytes:
    return reduce(lambda crc, chunk: zlib.crc32(chunk, crc), chunks, 0).to_bytes(CHECKSUM_BYTES)


def _statuses(folder: str) -> Iterator[tuple[str, int, int]]:
    with contextlib.suppress(FileNotFoundError), os.scandir(folder) as entries:  # a bundle has no folders of source
        for entry in entries:
            if entry.is_file():
                yield entry.name, entry.stat().st_size, entry.stat().st_mtime_ns
            elif entry.name != "__pycache__":
                yield from _statuses(entry.path)
