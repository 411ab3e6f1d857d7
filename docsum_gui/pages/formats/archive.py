"""Lists the files in a ZIP or CBZ archive, to be read in place. No decoder is loaded here."""

import logging
import lzma
import struct
import zipfile
import zlib
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from docsum_gui.core.errors import LockedFile, UnreadableFile
from docsum_gui.pages.formats.names import DOCUMENT_SUFFIXES, FOREIGN, natural_key
from docsum_gui.pages.limits import check_members, check_pages, check_unpacked
from docsum_gui.pages.source import Member

log = logging.getLogger(__name__)

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, UnicodeDecodeError)
NOT_PAGES = (".", "__MACOSX", "__ia_thumb")  # what systems and libraries add to an archive begins so
OFFICE_MEMBERS = {  # an office file or an e-book is a ZIP too, with figures in it
    "word/document.xml": ".docx",
    "xl/workbook.xml": ".xlsx",
    "ppt/presentation.xml": ".pptx",
    "META-INF/container.xml": ".epub",
    "META-INF/manifest.xml": ".odt",
}
END_BYTES = 70_000  # the records that end an archive lie within these, after the longest comment
END_RECORDS = ((b"PK\6\6", "<32xQ"), (b"PK\5\6", "<10xH"))  # ZIP64's and the plain one, up to the count of members
ENCRYPTED, AES = 1, 99  # a member's flag, and a method of compression


def archive_members(name: str, stream: IO[bytes], password: str | None) -> tuple[list[Member], bool]:
    """The members that may be documents, in natural order, and whether they are locked."""
    _check_member_count(name, stream)
    try:
        archive = zipfile.ZipFile(stream)
    except ZIP_ERRORS as error:
        raise UnreadableFile(f"{name} is damaged or cut short: its list of contents is lost") from error
    if suffix := _office_suffix(archive):
        raise UnreadableFile(f"{name} is {FOREIGN[suffix]}: save it as a PDF first")
    members = _documents(archive)
    check_pages(name, len(members))
    check_unpacked(name, [member.file_size for member in members.values()])
    if locked := [member for member in members.values() if member.flag_bits & ENCRYPTED]:
        _unlock(name, archive, min(locked, key=lambda member: member.file_size), password)
    return [Member(str(path), partial(archive.open, member)) for path, member in members.items()], bool(locked)


def may_hold_documents(path: Path) -> bool:
    """False only for a sound archive without any. Opening a damaged one will say what is wrong."""
    try:
        if not path.is_file():
            return True
        with zipfile.ZipFile(path) as archive:
            return bool(_documents(archive)) and not _office_suffix(archive)
    except ZIP_ERRORS as error:
        log.info("The directory of %s cannot be read: %r", path, error)
        return True


def _documents(archive: zipfile.ZipFile) -> dict[PurePosixPath, zipfile.ZipInfo]:
    paths = {PurePosixPath(member.filename.replace("\\", "/")): member for member in archive.infolist()}
    return {
        path: paths[path]
        for path in sorted(paths, key=natural_key)
        if paths[path].filename.lower().endswith((*DOCUMENT_SUFFIXES, *FOREIGN))
        and not any(part.startswith(NOT_PAGES) and part != ".." for part in path.parts)
    }


def _office_suffix(archive: zipfile.ZipFile) -> str | None:
    return next(filter(None, map(OFFICE_MEMBERS.get, archive.namelist())), None)


def _unlock(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, password: str | None) -> None:
    if member.compress_type == AES:
        raise UnreadableFile(f"{name} is locked with AES, which docsum cannot open: unpack it first")
    archive.setpassword((password or "").encode())
    try:
        archive.read(member)
    except (RuntimeError, zipfile.BadZipFile, zlib.error):  # one wrong password in 256 fails only at the checksum
        advice = "that password is wrong" if password else "give its password with --password"
        raise LockedFile(f"{name} is locked: {advice}") from None


def _check_member_count(name: str, stream: IO[bytes]) -> None:
    """Refuse too long a directory from the record that ends it, since `zipfile` would read it all."""
    stream.seek(max(stream.seek(0, 2) - END_BYTES, 0))
    end = stream.read()
    last = end.rfind(END_RECORDS[1][0])
    is_zip64 = end[last - 20 : last - 16] == b"PK\6\7"  # its locator comes just before the plain record
    signature, layout = END_RECORDS[not is_zip64]
    if 0 <= (start := end.rfind(signature)) <= len(end) - struct.calcsize(layout):
        check_members(name, *struct.unpack_from(layout, end, start))
