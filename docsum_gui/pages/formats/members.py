"""Tells from a ZIP archive's directory which of its members are pages. Nothing is unpacked, and no decoder loaded."""

import logging
import lzma
import struct
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from docsum_gui.pages.limits import check_members
from docsum_gui.pages.names import PICTURE_SUFFIXES, natural_order

log = logging.getLogger(__name__)

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, UnicodeDecodeError)
NOT_PAGES = (".", "__MACOSX", "__ia_thumb")  # what systems and libraries add to an archive begins so
OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}  # a Word file or an e-book is a ZIP too, with figures in it
END_BYTES = 70_000  # the records that end an archive lie within these, after the longest comment
END_RECORDS = ((b"PK\6\6", "<32xQ"), (b"PK\5\6", "<10xH"))  # ZIP64's and the plain one, up to the count of members


def page_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The members that are pictures, in natural order."""
    if not OFFICE_MEMBERS.isdisjoint(archive.namelist()):
        return []
    paths = {PurePosixPath(member.filename.replace("\\", "/")): member for member in archive.infolist()}
    pictures = [
        path
        for path, member in paths.items()
        if member.filename.lower().endswith(PICTURE_SUFFIXES)
        and not any(part.startswith(NOT_PAGES) and part != ".." for part in path.parts)
    ]
    return [paths[path] for path in sorted(pictures, key=natural_order())]


def may_hold_pages(path: Path) -> bool:
    """False only for a sound archive without pictures. Opening a damaged one will say what is wrong."""
    try:
        if not path.is_file():
            return True
        with zipfile.ZipFile(path) as archive:
            return bool(page_members(archive))
    except ZIP_ERRORS as error:
        log.info("The directory of %s cannot be read: %r", path, error)
        return True


def check_member_count(path: Path) -> None:
    """Refuse too long a directory from the record that ends it, since `zipfile` would read it all."""
    with path.open("rb") as stream:
        stream.seek(max(path.stat().st_size - END_BYTES, 0))
        end = stream.read()
    last = end.rfind(END_RECORDS[1][0])
    is_zip64 = end[last - 20 : last - 16] == b"PK\6\7"  # its locator comes just before the plain record
    signature, layout = END_RECORDS[not is_zip64]
    if 0 <= (start := end.rfind(signature)) <= len(end) - struct.calcsize(layout):
        check_members(path.name, *struct.unpack_from(layout, end, start))
