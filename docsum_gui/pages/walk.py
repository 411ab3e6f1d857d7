"""Files and folders, as a user names them, become documents."""

import logging
import math
import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from docsum_gui.pages.formats.names import (
    ARCHIVE_SUFFIXES,
    DOCUMENT_SUFFIXES,
    FOREIGN,
    PAGE_SUFFIXES,
    PICTURE_SUFFIXES,
    TEXT_SUFFIXES,
    natural_key,
)
from docsum_gui.pages.source import Source

log = logging.getLogger(__name__)

OUTPUT_MARK = b"written by docsum"  # a comment that ends a sheet, a digest or a copy, which may have any name
MARK_BYTES = 96  # from the end
ORIGINALS = re.compile(rb"copy of((?: \d+@-?\d+)+)\n% " + OUTPUT_MARK)  # their sizes and times, before a copy's mark
ORIGINALS_BYTES = 1 << 19  # from the end; enough for a copy of 10,000 files
COPY_ENDINGS = (".highlighted.pdf", ".searchable.pdf")
SUMMARY_ENDING = ".summary.txt"  # the label of a training pair
UNCOMPRESSED = (".tif", ".tiff", ".bmp", ".pbm", ".pgm", ".ppm", ".pnm")  # two scans may well be of one size
FEWEST_NUMBERED = 2  # page images that make a document
IN_SERIES = 0.8  # of a folder's pictures
SPARSEST = 2.2  # numbers to a page; a scan of fronts alone has every other one


@dataclass(frozen=True)
class Listed:
    source: Source
    given: str  # the path as the user gave it, or its folder's with the rest added
    relative: Path  # below the folder that was given; for a file that was given, its name


def find_documents(
    paths: Iterable[str | Path], *, join: bool = False, password: str | None = None, foreign: bool = False
) -> list[Listed]:
    """Each file given, and those that each folder holds at any depth, in natural order.

    A folder that holds no documents, or cannot be listed, stands for itself, and opening it says what is wrong.
    With `foreign`, Word files and the like are listed too, so that the user learns that they are not read.
    """
    suffixes = PAGE_SUFFIXES if join else DOCUMENT_SUFFIXES
    found = []
    for given in (givens := [str(path) for path in paths]):
        path = Path(given)
        if os.path.isdir(path) and (inside := _documents_in(path, suffixes, foreign)):  # noqa: PTH112, which may raise
            for file in sorted(inside, key=natural_key):
                relative = file.relative_to(path)
                found.append(Listed(Source((file,), password), os.path.join(given, relative), relative))  # noqa: PTH118
        else:
            found.append(Listed(Source((path,), password), given, Path(path.name)))
    if not join or not found:
        return found
    found.sort(key=lambda listed: natural_key(listed.source.paths[0]))
    files = tuple(dict.fromkeys(listed.source.paths[0] for listed in found))
    given = givens[0] if len(givens) == 1 else found[0].given  # a folder of pages is the document, and names it
    return [Listed(Source(files, password), given, Path(Path(os.path.abspath(given)).name))]  # noqa: PTH100


def numbered_pages(files: Sequence[Path]) -> bool:
    """Whether the pictures of one folder are one numbered series, and so are likely to be one document.

    Only their names are looked at. A cover or two may stand beside the series, and a few numbers may be missing.
    """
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


def page_folders(found: Iterable[Listed]) -> dict[Path, tuple[Path, ...]]:
    """The subfolders of a walk that hold several pictures, which may be the pages of one document, with those."""
    folders: dict[Path, list[Path]] = {}
    for listed in found:
        if listed.relative.parent.name and listed.relative.name.lower().endswith(PICTURE_SUFFIXES):
            folders.setdefault(listed.source.paths[0].parent, []).append(listed.source.paths[0])
    return {folder: tuple(pictures) for folder, pictures in folders.items() if len(pictures) > 1}


def walk(folder: Path, unlisted: Callable[[OSError], object]) -> Iterator[tuple[Path, list[str]]]:
    """Each folder at any depth, with the names of its files. Hidden ones are passed over, as are a digest's pictures.

    Links to folders are followed last, so that each comes once and by its own name. One that leads upward is not.
    """
    tops, seen = deque([folder]), set()
    while tops:
        for parent, folders, names in os.walk(tops.popleft(), onerror=unlisted):
            if (real := Path(parent).resolve()) in seen:
                folders.clear()
                continue
            seen.add(real)
            wanted = (name for name in folders if name[0] != "." and not _is_digest_pictures(Path(parent, name)))
            folders[:] = sorted(wanted, key=str.lower)
            links = (path for name in folders if (path := Path(parent, name)).is_symlink())
            tops += (link for link in links if link.resolve() not in real.parents)
            yield Path(parent), [name for name in names if name[0] != "."]


def copy_mark(originals: Iterable[Path]) -> bytes:
    """The mark of a copy, by which a walk knows whether it also meets the files that the copy was made from."""
    stamps = "".join(" {}@{}".format(*_stamp(path)) for path in dict.fromkeys(originals))
    return f"copy of{stamps}\n% ".encode() + OUTPUT_MARK


def is_output(path: Path) -> bool:
    """Whether docsum wrote the file, by the mark at its end."""
    return path.name.lower().endswith((".pdf", *TEXT_SUFFIXES)) and OUTPUT_MARK in _tail(path, MARK_BYTES)


def _documents_in(top: Path, suffixes: tuple[str, ...], foreign: bool) -> list[Path]:
    """The documents in a folder, and the subfolders that cannot be listed.

    What only repeats one of them is left out: our sheets, digests and copies, and training labels.
    """
    files, outputs, unlisted = list[Path](), list[Path](), list[OSError]()
    for folder, names in walk(top, unlisted.append):
        own = [folder / name for name in names if name.lower().endswith(suffixes)]
        stems = {file.stem.lower() for file in own}
        for file in own:
            name = file.name.lower()
            if is_output(file):
                outputs.append(file)
            elif not (name.endswith(SUMMARY_ENDING) and name.removesuffix(SUMMARY_ENDING) in stems):
                files += [] if _is_other_archive(file) else [file]
        if foreign:  # unless it was saved as a PDF too, or is Word's lock
            others = (folder / name for name in names if name.lower().endswith(tuple(FOREIGN)) and name[:2] != "~$")
            files += [file for file in others if file.stem.lower() not in stems]
    files += _lone_copies(outputs, files) if outputs else []
    return files + [Path(error.filename) for error in unlisted if Path(error.filename) != top]


def _lone_copies(outputs: list[Path], files: list[Path]) -> Iterator[Path]:
    """Those of our outputs that are copies whose originals are not among the files."""
    by_size, by_name = defaultdict(list), {}
    for file in files:
        size, time = _stamp(file)
        by_name[file.with_suffix("")] = time
        by_size[size].append((file, time))

    def is_met(name: str | None, size: int, time: int) -> bool:
        """Whether a file of that size has the original's time or its name: copying loses one, renaming the other."""
        return any(
            (own == time and name in (None, file.stem))
            if file.suffix.lower() in UNCOMPRESSED
            else own == time or name == file.stem
            for file, own in by_size[size]
        )

    for output in outputs:
        bare = output.with_suffix("").with_suffix("") if output.name.endswith(COPY_ENDINGS) else None
        if found := ORIGINALS.search(_tail(output, ORIGINALS_BYTES)):
            stamps = [tuple(map(int, stamp.split(b"@"))) for stamp in found[1].split()]
            if not all(is_met(bare.name if bare and len(stamps) == 1 else None, *stamp) for stamp in stamps):
                yield output
        elif bare and by_name.get(bare, math.inf) > _stamp(output)[1]:
            yield output  # it does not name its original, and no older file of its name lies beside it


def _stamp(path: Path) -> tuple[int, int]:
    """A file's size, and its time of change."""
    try:
        status = path.stat()
    except OSError as error:  # opening it will say so
        log.info("%s has no size: %s", path, error)
        return 0, 0
    return status.st_size, status.st_mtime_ns


def _tail(path: Path, count: int) -> bytes:
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as stream:
            stream.seek(max(path.stat().st_size - count, 0))
            return stream.read()
    except OSError as error:
        log.info("Cannot tell whether %s is an export: %s", path, error)
        return b""


def _is_digest_pictures(folder: Path) -> bool:
    return folder.suffix == ".images" and any(is_output(folder.with_suffix(suffix)) for suffix in TEXT_SUFFIXES)


def _is_other_archive(path: Path) -> bool:
    if path.suffix.lower() not in ARCHIVE_SUFFIXES:
        return False
    from docsum_gui.pages.formats.archive import may_hold_documents

    return not may_hold_documents(path)
