"""Layouts that were costly to find, one file each. Any of them may be lost or damaged without harm."""

import contextlib
import dataclasses
import hashlib
import json
import logging
import os
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from docsum_gui import __version__
from docsum_gui.model.atomic import remove_abandoned_drafts, replacing
from docsum_gui.store.folders import cache_folder

if TYPE_CHECKING:
    from docsum_gui.model.layout import Layout

FORMAT = 1
MAX_BYTES = 1 << 30  # some 20,000 pages; the least recently used go first
# What a layout depends on, as packages and the openings of their files' names.
MAKERS = {
    **dict.fromkeys(("model", "pages", "text", "vision", "recognize", "jobs"), ("",)),
    "models": ("shapes", "recognizer"),
    "resources": ("cues",),
}


log = logging.getLogger(__name__)


def key_of(content_hash: str, route: str) -> str:
    return hashlib.sha256(f"{content_hash} {route} {analysis_version()}".encode()).hexdigest()


@cache
def analysis_version() -> str:
    """Differs with the release, the shape model and, where it is at hand, the code that finds layouts."""
    digest = hashlib.sha256(f"{FORMAT} {__version__}".encode())
    for package, opening in MAKERS.items():
        folder = files(f"docsum_gui.{package}")
        for file in sorted(folder.iterdir() if folder.is_dir() else (), key=lambda file: file.name):
            if file.name.startswith(opening) and file.is_file():
                digest.update(file.read_bytes())
    return digest.hexdigest()


class Cache:
    """Safe to share between processes. A full disk or a read-only folder only means that nothing is kept."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self.folder = cache_folder().absolute() / "layouts"
        self.max_bytes = max_bytes

    def __contains__(self, key: str) -> bool:
        return os.access(self._path(key), os.R_OK)

    def load(self, key: str) -> "Layout | None":
        try:
            layout = _read(self._path(key))
        except Exception:  # whatever is wrong with it, it is made again
            log.warning("A cached layout cannot be read", exc_info=True)
            return None
        with contextlib.suppress(OSError):
            os.utime(self._path(key))
        return layout

    def save(self, key: str, layout: "Layout") -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # a layout may hold a document's text
            with replacing(self._path(key)) as draft:
                _write(draft, layout)
            self._trim(self.max_bytes)
        except OSError as error:
            log.warning("A layout cannot be cached: %s", error)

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


def _write(path: Path, layout: "Layout") -> None:
    """A zip of arrays: its checksums reveal damage, and nothing in it is a pickle."""
    import numpy as np

    arrays = {field.name: getattr(layout.words, field.name) for field in dataclasses.fields(layout.words)}
    rest = {
        "route": layout.route,
        "pages": layout.pages,
        "leaves": [dataclasses.asdict(leaf) for leaf in layout.leaves],
        "graphics": [(graphic.leaf, graphic.box) for graphic in layout.graphics],
        "markup": None if layout.markup is None else [dataclasses.astuple(block) for block in layout.markup],
        "warnings": layout.warnings,
        "labels": layout.labels,
        "bookmarks": layout.bookmarks,
        "display_text": list(layout.display_text.items()),
        "text": None if (text := arrays.pop("text")) is None else list(text),
    }
    encoded = json.dumps(rest, default=lambda numbers: numbers.tolist()).encode()
    with path.open("wb") as stream:
        np.savez(stream, rest=np.frombuffer(encoded, np.uint8), **arrays)


def _read(path: Path) -> "Layout":
    import numpy as np

    from docsum_gui.model.layout import Bookmark, Box, Graphic, Layout, Leaf, Markup, PageSize
    from docsum_gui.model.words import Words

    with path.open("rb") as stream, np.load(stream) as stored:
        arrays = dict(stored)
    rest = json.loads(arrays.pop("rest").tobytes())
    return Layout(
        route=rest["route"],
        pages=tuple(PageSize(*size) for size in rest["pages"]),
        leaves=tuple(Leaf(**leaf | {"matrix": np.array(leaf["matrix"])}) for leaf in rest["leaves"]),
        words=Words(**arrays, text=None if rest["text"] is None else tuple(rest["text"])),
        graphics=tuple(Graphic(leaf, Box(*box)) for leaf, box in rest["graphics"]),
        markup=None if rest["markup"] is None else tuple(Markup(*block) for block in rest["markup"]),
        warnings=tuple(rest["warnings"]),
        labels=tuple(rest["labels"]),
        bookmarks=tuple(Bookmark(*entry) for entry in rest["bookmarks"]),
        display_text=dict(rest["display_text"]),
    )
