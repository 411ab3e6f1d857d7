"""What the names of files say: which kinds a folder or an archive is searched for, and in what order they go."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from unicodedata import normalize

MARKDOWN_SUFFIXES = (".md", ".markdown")
TEXT_SUFFIXES = (*MARKDOWN_SUFFIXES, ".txt")
PICTURE_SUFFIXES = (
    *(".tif", ".tiff", ".png", ".jpg", ".jpeg", ".jp2", ".heic", ".heif", ".bmp", ".gif", ".webp"),
    *(".pbm", ".pgm", ".ppm", ".pnm"),
)
ARCHIVE_SUFFIXES = (".zip", ".cbz")
PAGE_SUFFIXES = (".pdf", *PICTURE_SUFFIXES, ".djvu", ".djv", *ARCHIVE_SUFFIXES)
DOCUMENT_SUFFIXES = (*PAGE_SUFFIXES, *TEXT_SUFFIXES)
FOREIGN = {  # documents that docsum does not open
    **dict.fromkeys((".doc", ".docx", ".docm"), "a Word file"),
    **dict.fromkeys((".xls", ".xlsx"), "an Excel file"),
    **dict.fromkeys((".ppt", ".pptx"), "a PowerPoint file"),
    **dict.fromkeys((".odt", ".ods", ".odp"), "an OpenDocument file"),
    **dict.fromkeys((".eml", ".msg"), "an e-mail"),
    ".rtf": "a Rich Text file",
    ".epub": "an e-book",
}
MAX_LISTED = 10  # files in one message
DIGITS = re.compile(r"(\d{1,99})")


def natural_key(path: PurePath) -> list[list[str | int]]:
    """A sort key by which 2 comes before 10, and case counts for nothing. natsort would add 13 ms to each start."""
    names = (normalize("NFD", name).casefold() for name in (*path.parent.parts, path.stem, path.suffix))
    return [[int(run) if place % 2 else run for place, run in enumerate(DIGITS.split(name))] for name in names]


def listed(names: Sequence[str]) -> str:
    """Files for a message, saying what each is if docsum does not open its kind."""
    kinds = (FOREIGN.get(PurePath(name).suffix.lower()) for name in names)
    named = [f"{name} ({kind})" if kind else name for name, kind in zip(names[:MAX_LISTED], kinds, strict=False)]
    return ", ".join(named) + f" and {len(names) - MAX_LISTED} more" * (len(names) > MAX_LISTED)
