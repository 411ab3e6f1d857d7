"""The documents last ranked, kept on disk, so that reopening one after a restart needs no worker."""

import hashlib
import io
import logging
import pickle
import zlib
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import docsum_gui
from docsum_gui.core.atomic import remove_abandoned_drafts, replacing
from docsum_gui.store.cache import MAKERS
from docsum_gui.store.folders import cache_folder

MAX_FILES, MAX_BYTES = 100, 1 << 28  # an article takes 1 MB, a book 30; the least recently used go first
RANKERS = ("summary", "app")  # with those that make layouts, the packages that an entry depends on
# An entry may name our data classes and NumPy's arrays, and nothing else: so opening one runs no code of its choosing.
OWN_MODULES = ("docsum_gui.core.", "docsum_gui.summary.", "docsum_gui.app.word_index")
OTHER_MODULES, OTHER_NAMES = (
    ("numpy", "builtins"),
    ("_frombuffer", "_reconstruct", "scalar", "ndarray", "dtype", "range"),
)

log = logging.getLogger(__name__)


class RankedCache:
    """Safe to share between processes. Any entry may be lost or damaged without harm."""

    def __init__(self) -> None:
        self.folder = cache_folder().absolute() / "ranked"

    def load(self, key: str) -> Any:
        """What was saved under that key by this very code, or None."""
        path = self._path(key)
        try:
            content = path.read_bytes()
            if _checksum(memoryview(content)[4:]) != content[:4]:
                raise ValueError("its checksum is wrong")
            (stream := io.BytesIO(content)).seek(4)
            value = _DataUnpickler(stream).load()
        except FileNotFoundError:
            return None
        except Exception:  # whatever is wrong with it, it is made again
            log.warning("A ranked document in the cache cannot be read", exc_info=True)
            return None
        with suppress(OSError):  # a read-only cache still serves
            path.touch()
        return value

    def save(self, key: str, value: object) -> None:
        content = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # an entry may hold a document's text
            with replacing(self._path(key)) as draft, draft.open("wb") as stream:
                stream.writelines([_checksum(content), content])
            self._trim(MAX_BYTES)
        except OSError as error:
            log.warning("A ranked document cannot be cached: %s", error)

    def clear(self) -> None:
        self._trim(0)

    def _path(self, key: str) -> Path:
        return self.folder / f"{hashlib.sha256(f'{key} {_code_version()}'.encode(errors='replace')).hexdigest()}.bin"

    def _trim(self, room: int) -> None:
        remove_abandoned_drafts(self.folder)
        entries = sorted(((path.stat(), path) for path in self.folder.glob("*.bin")), key=lambda e: -e[0].st_mtime_ns)
        for count, (status, path) in enumerate(entries):
            room -= status.st_size
            if room < 0 or count >= MAX_FILES:
                path.unlink(missing_ok=True)


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] in OTHER_MODULES and name in OTHER_NAMES:
            return super().find_class(module, name)
        found = super().find_class(module, name) if module.startswith(OWN_MODULES) else None
        if not (isinstance(found, type) and found.__module__ == module):
            raise pickle.UnpicklingError(f"{module}.{name} is not data")
        return found


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4)


@cache
def _code_version() -> str:
    """The release, with the sizes and times of its files. Hashing them would take longer than a load."""
    folders = (Path(str(files(f"docsum_gui.{package}"))) for package in (*MAKERS, *RANKERS))
    statuses = [path.stat() for folder in folders for path in sorted(folder.glob("*.*"))]
    return f"{docsum_gui.__version__} {[(status.st_size, status.st_mtime_ns) for status in statuses]}"
