"""Files and folders, as a user names them, become documents."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from docsum_gui.pages.formats import plain
from docsum_gui.pages.names import ARCHIVE_SUFFIXES, DJVU_SUFFIXES, PICTURE_SUFFIXES, natural_order
from docsum_gui.pages.source import Source

log = logging.getLogger(__name__)

PAGE_SUFFIXES = (".pdf", *PICTURE_SUFFIXES, *DJVU_SUFFIXES, *ARCHIVE_SUFFIXES)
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
FEWEST_NUMBERED = 3  # page images that make a document
IN_SERIES = 0.8  # of a folder's pictures
SPARSEST = 2.2  # numbers to a page; a scan of fronts alone has every other one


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


def numbered_pages(files: Sequence[Path]) -> bool:
    """Whether the documents of one folder are page images in one numbered series, and so may be one document.

    Only their names are looked at. A cover or two may stand beside the series, and a few numbers may be missing.
    """
    if not all(file.name.lower().endswith(PICTURE_SUFFIXES) for file in files):
        return False
    series: dict[tuple[str, ...], list[int]] = {}
    for file in files:
        pieces = re.split(r"([0-9]+)", file.stem.lower())
        for place in range(1, len(pieces), 2):  # any one number of the name may be the page's
            series.setdefault((*pieces[:place], "", *pieces[place + 1 :]), []).append(int(pieces[place]))
    numbers = max(series.values(), key=len, default=[])
    return (
        len(numbers) >= max(FEWEST_NUMBERED, IN_SERIES * len(files))
        and len(set(numbers)) == len(numbers)
        and max(numbers) - min(numbers) < SPARSEST * len(numbers)
    )


def page_folders(found: Iterable[Listed]) -> dict[Path, Listed]:
    """The subfolders of a walk that hold numbered page images, each as one document, by its `relative` path."""
    folders: dict[Path, list[Listed]] = {}
    for listed in found:
        folders.setdefault(listed.source.paths[0].parent, []).append(listed)
    documents = {}
    for inside in folders.values():
        first, paths = inside[0], tuple(listed.source.paths[0] for listed in inside)
        if first.relative.parent.name and numbered_pages(paths):
            given = os.path.dirname(first.given)  # noqa: PTH120, which would respell it
            documents[first.relative.parent] = Listed(
                Source(paths, first.source.password), given, first.relative.parent
            )
    return documents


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
        files = (Path(parent, name) for name in names if name.lower().endswith(suffixes))
        yield from (file for file in files if _is_wanted(file) and not _is_other_archive(file))
    yield from (Path(error.filename) for error in unlisted if Path(error.filename) != folder)


def _is_other_archive(path: Path) -> bool:
    if path.suffix.lower() not in ARCHIVE_SUFFIXES:
        return False
    from docsum_gui.pages.formats.members import may_hold_pages

    return not may_hold_pages(path)


def _is_wanted(path: Path) -> bool:
    return not path.name.startswith(".") and not is_output(path)
