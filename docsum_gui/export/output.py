"""The one way by which an export reaches the disk: whole or not at all, and over nothing of the user's."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from docsum_gui.core.atomic import replacing
from docsum_gui.core.errors import ExportError
from docsum_gui.pages.walk import MARK_BYTES, OUTPUT_MARK

# Each export ends with a checksum of itself, by which we know later that nobody has changed it.
CHECKSUM = "docsum-checksum:" + "0" * 32  # as a format writes it; `writing` fills in the digits
DIGITS = re.compile(rb"(?<=docsum-checksum:)[0-9a-f]{32}")
TAIL_BYTES = 256  # from the end of the file, within which it lies
OUR_ENDING = re.compile(r"(\.(summary|highlighted|searchable))?(\.[^.]*)?$", re.IGNORECASE)


@contextmanager
def writing(path: Path, inputs: Iterable[Path], notices: list[str] | None = None) -> Iterator[Path]:
    """Give a draft that becomes `path` once it is whole. A failure leaves what was there before.

    A file that is in the way, unless it is empty or an untouched export, is set aside, and `notices` says where.
    """
    refuse_inputs(path, inputs)
    aside = None
    try:
        if path.exists() and not path.is_file():
            raise ExportError(f"{path.name or path} cannot be written: it is a folder or a device")
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            yield draft
            _fill_checksum(draft)
            aside = set_aside(path)
    except (FileExistsError, NotADirectoryError) as error:
        raise ExportError(f"{path.name} cannot be written: {path.parent} is not a folder") from error
    except OSError as error:
        raise ExportError(f"{path.name} cannot be written: {(error.strerror or str(error)).lower()}") from error
    finally:
        if aside and not path.exists():
            aside.rename(path.resolve())
    if aside and notices is not None:
        notices.append(aside_notice(path, aside))


def set_aside(path: Path) -> Path | None:
    """Rename the file at `path`, if replacing it would lose something, and return its new path."""
    path = path.resolve()
    if not path.is_file() or not path.stat().st_size or is_untouched(path):
        return None
    names = (OUR_ENDING.sub(rf" (earlier{f' {n}' * (n > 1)})\g<0>", path.name, count=1) for n in count(1))
    return path.rename(next(free for name in names if not os.path.lexists(free := path.with_name(name))))


def aside_notice(path: Path, aside: Path) -> str:
    where = aside.name if aside.parent == path.parent.resolve() else aside
    return f"{path.name} was already there, and may hold work of yours. It is kept as {where}"


def is_untouched(path: Path) -> bool:
    """Whether the file is an export of ours, byte for byte as it was written."""
    with suppress(PermissionError):
        found = _checksum(path)
        return found is not None and found[1] == found[2]
    return False


def sign_pdf(draft: Path, skipped_by_walks: bool = True) -> None:
    """Add the checksum, and the mark by which a walk knows our output. As comments at the end, they move nothing."""
    comments = [CHECKSUM.encode(), *[OUTPUT_MARK] * skipped_by_walks]
    with draft.open("rb+") as stream:
        start = stream.seek(-MARK_BYTES, os.SEEK_END)
        before, keyword, after = stream.read().rpartition(b"startxref")
        stream.seek(start)
        stream.write(before + b"".join(b"% " + comment + b"\n" for comment in comments) + keyword + after)


def refuse_inputs(path: Path, inputs: Iterable[Path]) -> None:
    """Raise if `path` is one of the inputs: by identity, so that no link or other spelling of its name gets past."""
    for other in inputs:
        with suppress(OSError):
            if path.samefile(other):
                raise ExportError(f"{path.name} is one of the documents being read: choose another name for the export")


def _fill_checksum(draft: Path) -> None:
    if (found := _checksum(draft)) and not found[1].strip(b"0"):
        with draft.open("rb+") as stream:
            stream.seek(found[0])
            stream.write(found[2])


def _checksum(path: Path) -> tuple[int, bytes, bytes] | None:
    """Where the digits of a file's checksum are, what they say, and what they should: a hash of all the rest."""
    with path.open("rb") as stream:
        start = stream.seek(max(path.stat().st_size - TAIL_BYTES, 0))
        tail = stream.read()
        if not (matches := list(DIGITS.finditer(tail))):
            return None
        digits, digest = matches[-1], hashlib.sha256()
        stream.seek(0)
        while chunk := stream.read(min(start - stream.tell(), 1 << 20)):
            digest.update(chunk)
    digest.update(tail[: digits.start()] + tail[digits.end() :])
    return start + digits.start(), digits[0], digest.hexdigest()[:32].encode()
