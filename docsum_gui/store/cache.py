"""Layouts and transcripts that were costly to find, one file each. Any of them may be lost or damaged without harm."""

import contextlib
import dataclasses
import hashlib
import json
import logging
import os
import random
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from docsum_gui import __version__
from docsum_gui.core.atomic import remove_abandoned_drafts, replacing
from docsum_gui.store.folders import cache_folder

if TYPE_CHECKING:
    from docsum_gui.core.layout import Layout
    from docsum_gui.core.transcript import Transcript

T = TypeVar("T")
Entry = tuple[dict[str, Any], dict[str, Any]]  # what is stored as JSON, and the arrays

FORMAT = 1
MAX_BYTES = 1 << 30  # some 20,000 pages; the least recently used go first
TRIM_SHARE = 1 / 64
# What layouts and transcripts depend on: packages, and patterns for their files.
MAKERS = (
    *((package, "**/*.py") for package in ("core", "pages", "vision", "recognize", "structure", "jobs")),
    *(("models", pattern) for pattern in ("shapes*", "recognizer*")),
    ("resources", "cues.txt"),
)

log = logging.getLogger(__name__)


def key_of(content_hash: str, reading: str) -> str:
    """The key of a document that was read in that way, by this version of the analysis."""
    return hashlib.sha256(f"{content_hash} {reading} {analysis_version()}".encode()).hexdigest()


@cache
def analysis_version() -> str:
    """A hash of the release, the models and, where it is at hand, the code that makes layouts and transcripts."""
    digest = hashlib.sha256(f"{FORMAT} {__version__}".encode())
    for package, pattern in MAKERS:
        for file in sorted(Path(str(files(f"docsum_gui.{package}"))).glob(pattern)):
            digest.update(file.read_bytes())
    return digest.hexdigest()


class Cache:
    """The folder of entries, safe to share between processes.

    A full disk or a read-only folder only means that nothing is kept.
    """

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self.folder = cache_folder().absolute() / "layouts"
        self.max_bytes = max_bytes

    def __contains__(self, key: str) -> bool:
        return os.access(self._path(key), os.R_OK)

    def load(self, key: str) -> "Layout | None":
        return self._load(key, _layout_of)

    def save(self, key: str, layout: "Layout") -> None:
        self._save(key, _layout_entry(layout))

    def load_transcript(self, key: str) -> "Transcript | None":
        return self._load(key, _transcript_of)

    def save_transcript(self, key: str, transcript: "Transcript") -> None:
        rest = {"text": list(transcript.text), "source": transcript.source, "warnings": transcript.warnings}
        others = {"other_readings": list(transcript.other_readings.items())}
        self._save(key, ({**rest, **others}, {"confidence": transcript.confidence}))

    def _load(self, key: str, make: Callable[[Entry], T]) -> T | None:
        import numpy as np

        try:
            with self._path(key).open("rb") as stream, np.load(stream) as stored:
                arrays = dict(stored)
            value = make((json.loads(arrays.pop("rest").tobytes()), arrays))
        except Exception:  # whatever is wrong with it, it is made again
            log.warning("An entry of the cache cannot be read", exc_info=True)
            return None
        with contextlib.suppress(OSError):  # a read-only cache still serves
            os.utime(self._path(key))
        return value

    def _save(self, key: str, entry: Entry) -> None:
        """Write a zip of arrays: its checksums reveal damage, and nothing in it is a pickle."""
        import numpy as np

        rest, arrays = entry
        encoded = json.dumps(rest, default=lambda numbers: numbers.tolist()).encode()
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # an entry may hold a document's text
            with replacing(self._path(key)) as draft, draft.open("wb") as stream:
                np.savez(stream, rest=np.frombuffer(encoded, np.uint8), **arrays)
            # Trimming looks at every entry, so it is done about once for each share of the room that is filled.
            if random.random() * self.max_bytes * TRIM_SHARE < self._path(key).stat().st_size:
                self._trim(self.max_bytes)
        except OSError as error:
            log.warning("A result cannot be cached: %s", error)

    def clear(self) -> None:
        self._trim(0)

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.npz"

    def _entries(self) -> Iterator[tuple[Path, os.stat_result]]:
        for path in self.folder.glob("*.npz"):
            with contextlib.suppress(OSError):  # another process may have removed it
                yield path, path.stat()

    def _trim(self, room: int) -> None:
        remove_abandoned_drafts(self.folder)
        for path, status in sorted(self._entries(), key=lambda entry: -entry[1].st_mtime_ns):
            room -= status.st_size
            if room < 0:
                with contextlib.suppress(OSError):
                    path.unlink()


def _layout_entry(layout: "Layout") -> Entry:
    arrays = dict(vars(layout.words))
    rest = vars(layout) | {
        "leaves": [dataclasses.asdict(leaf) for leaf in layout.leaves],
        "graphics": [(graphic.leaf, graphic.box) for graphic in layout.graphics],
        "markup": None if layout.markup is None else [dataclasses.astuple(block) for block in layout.markup],
        "display_text": list(layout.display_text.items()),
        "words": None if (text := arrays.pop("text")) is None else list(text),
    }
    return rest, arrays


def _layout_of(entry: Entry) -> "Layout":
    import numpy as np

    from docsum_gui.core.layout import Bookmark, Box, Graphic, Layout, Leaf, Markup, PageSize
    from docsum_gui.core.words import Words

    rest, arrays = entry
    fields: dict[str, Any] = {name: tuple(value) if isinstance(value, list) else value for name, value in rest.items()}
    fields |= {
        "pages": tuple(PageSize(*size) for size in rest["pages"]),
        "leaves": tuple(Leaf(**leaf | {"matrix": np.array(leaf["matrix"])}) for leaf in rest["leaves"]),
        "words": Words(**arrays, text=fields["words"]),
        "graphics": tuple(Graphic(leaf, Box(*box)) for leaf, box in rest["graphics"]),
        "markup": None if rest["markup"] is None else tuple(Markup(*block) for block in rest["markup"]),
        "bookmarks": tuple(Bookmark(*bookmark) for bookmark in rest["bookmarks"]),
        "display_text": dict(rest["display_text"]),
    }
    return Layout(**fields)


def _transcript_of(entry: Entry) -> "Transcript":
    from docsum_gui.core.transcript import Transcript

    rest, arrays = entry
    text, warnings, others = tuple(rest["text"]), tuple(rest["warnings"]), dict(rest["other_readings"])
    return Transcript(text, arrays["confidence"], rest["source"], warnings, others)
