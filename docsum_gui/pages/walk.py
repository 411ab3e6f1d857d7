"""Files and folders, as a user names them, become documents."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docsum_gui.pages import plain
from docsum_gui.pages.source import Source

log = logging.getLogger(__name__)

PNM_SUFFIXES = (".pbm", ".pgm", ".ppm", ".pnm")
PAGE_SUFFIXES = (".pdf", ".tif", ".tiff", ".png", ".jpg", ".jpeg", ".jp2", ".bmp", ".gif", ".webp", *PNM_SUFFIXES)
TEXT_SUFFIXES = plain.SUFFIXES
# What docsum itself writes, and the labels of training pairs.
OUTPUT_ENDINGS = (
    ".summary.pdf",
    ".highlighted.pdf",
    ".searchable.pdf",
    ".summary.md",
    ".summary.images",
    ".summary.txt",
)
OUTPUT_MARK = b"written by docsum"  # a comment that ends a sheet or a digest, which may have any name
MARK_BYTES = 96  # from the end


@dataclass(frozen=True)
class Listed:
    source: Source
    given: str  # the path as the user gave it, or its folder's with the rest added
    relative: Path  # below the folder that was given; for a file that was given, its name


def find_documents(paths: Iterable[str | Path], *, join: bool = False, password: str | None = None) -> list[Listed]:
    """Each file given, and those that each folder holds at any depth, in natural order.

    A folder that holds no documents, or cannot be listed, stands for itself, and opening it says what is wrong.
    """
    suffixes = PAGE_SUFFIXES if join else PAGE_SUFFIXES + TEXT_SUFFIXES
    found = []
    for given in (givens := [str(path) for path in paths]):
        path = Path(given)
        if os.path.isdir(path) and (inside := list(_walk(path, suffixes))):  # noqa: PTH112, which may raise
            for file in sorted(inside, key=natural_order()):
                relative = file.relative_to(path)
                found.append(Listed(Source((file,), password), os.path.join(given, relative), relative))  # noqa: PTH118
        else:
            found.append(Listed(Source((path,), password), given, Path(path.name)))
    if not join or not found:
        return found
    key = natural_order()
    found.sort(key=lambda listed: key(listed.source.paths[0]))
    files = tuple(dict.fromkeys(listed.source.paths[0] for listed in found))
    given = givens[0] if len(givens) == 1 else found[0].given  # a folder of pages is the document, and names it
    return [Listed(Source(files, password), given, Path(Path(os.path.abspath(given)).name))]  # noqa: PTH100


def natural_order() -> Callable[[Path], Any]:
    """A sort key by which 2 comes before 10."""
    from natsort import natsort_keygen, ns

    return natsort_keygen(alg=ns.PATH | ns.IGNORECASE)


def is_output(path: Path) -> bool:
    """Whether docsum wrote the file, by its name or the mark at its end."""
    name = path.name.lower()
    if name.endswith(OUTPUT_ENDINGS):
        return True
    try:
        if name.endswith(".images"):  # beside a Markdown digest
            return any(is_output(path.with_suffix(suffix)) for suffix in TEXT_SUFFIXES)
        if not name.endswith((".pdf", *TEXT_SUFFIXES)) or not path.is_file():
            return False
        with path.open("rb") as stream:
            stream.seek(max(path.stat().st_size - MARK_BYTES, 0))
            return OUTPUT_MARK in stream.read()
    except OSError as error:
        log.info("Cannot tell whether %s is an export: %s", path, error)
        return False


def _walk(folder: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    unlisted: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unlisted.append):
        folders[:] = [name for name in folders if _is_wanted(Path(parent, name))]
        yield from filter(_is_wanted, (Path(parent, name) for name in names if name.lower().endswith(suffixes)))
    yield from (Path(error.filename) for error in unlisted if Path(error.filename) != folder)


def _is_wanted(path: Path) -> bool:
    return not path.name.startswith(".") and not is_output(path)
