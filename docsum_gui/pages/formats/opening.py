"""Tells a file's format from its content, and opens it with the reader of that format. No other decoder is loaded."""

import io
import shutil
import stat
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Literal, Self

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.pages.formats.names import FOREIGN, TEXT_SUFFIXES
from docsum_gui.pages.limits import check_bytes
from docsum_gui.pages.reader import FileReader
from docsum_gui.pages.source import Member

Format = Literal["pdf", "tiff", "picture", "archive", "djvu", "text"]

HEAD_BYTES = 1024  # viewers let a PDF's header begin this late
HEADS: dict[Format, tuple[bytes, ...]] = {
    "tiff": (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),  # and BigTIFF, in both byte orders
    "picture": (b"\x89PNG", b"\xff\xd8\xff", b"\0\0\0\x0cjP", b"\xffO\xffQ", b"GIF8"),  # with JPEG and JPEG 2000
    "archive": (b"PK\3\4", b"PK\5\6"),
    "djvu": (b"AT&TFORM",),
}
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
WEAK_PICTURE_HEADS = (b"BM", b"RIFF", b"P1", b"P2", b"P3", b"P4", b"P5", b"P6")  # a text may begin so too
FOREIGN_HEADS = {b"\xd0\xcf\x11\xe0": "a Word or other Office file", b"{\\rtf": FOREIGN[".rtf"]}


@dataclass(frozen=True, eq=False)
class File:
    """A file on disk, or one inside it."""

    name: str  # for messages
    path: PurePath  # on disk, or in the archive or portfolio that holds it
    open: Callable[[], IO[bytes]]
    depth: int = 0  # how many archives or portfolios it lies in

    @classmethod
    def at(cls, path: Path) -> Self:
        return cls(path.name, path, partial(_open_regular, path))

    def inner(self, member: Member) -> Self:
        return type(self)(f"{member.name} in {self.name}", PurePath(member.name), member.open, self.depth + 1)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def seekable(self) -> IO[bytes]:
        """The file, open for reading in any order: one that is packed is unpacked in memory."""
        if not self.depth:
            return self.open()
        with self.open() as packed:
            shutil.copyfileobj(packed, stream := io.BytesIO())  # in steps, since its size may be understated
        stream.seek(0)
        return stream

    def content(self) -> Path | bytes:
        """Its path if it is on disk, and else its bytes."""
        return self.seekable().read() if self.depth else Path(self.path)


def format_of(file: File) -> Format:
    """Raises an `UnreadableFile` that says what the file is, if it is none that docsum opens."""
    with file.open() as stream:
        head = stream.read(HEAD_BYTES)
    if not head:
        raise UnreadableFile(f"{file.name} is empty")
    if head[4:8] == b"ftyp" and head[8:12] in HEIF_BRANDS:
        return "picture"
    for form, heads in HEADS.items():
        if head.startswith(heads):
            return form
    if file.suffix in TEXT_SUFFIXES and not head.startswith(b"%PDF-"):
        return "text"
    foreign = next((what for start, what in FOREIGN_HEADS.items() if head.startswith(start)), None)
    if b"%PDF-" in head and not foreign:
        return "pdf"
    if what := FOREIGN.get(file.suffix, foreign):
        raise UnreadableFile(f"{file.name} is {what}: save it as a PDF first")
    if head.startswith(WEAK_PICTURE_HEADS):
        return "picture"
    what = "a web page, not a document" if b"<html" in head.lower() else "not a document that docsum opens"
    raise UnreadableFile(f"{file.name} is {what}: give a PDF, TIFF, PNG, JPEG, HEIC, DjVu, ZIP, Markdown or text file")


def open_reader(file: File, form: Format, password: str | None) -> FileReader:
    """The pages of any file but an archive."""
    match form:
        case "picture":
            from docsum_gui.pages.formats.pictures import PicturePages

            return PicturePages(file.name, file.open())
        case "tiff":
            from docsum_gui.pages.formats.tiff import TiffPages

            return TiffPages(file.name, file.seekable())
        case "djvu":
            from docsum_gui.pages.formats.djvu import DjvuPages

            return DjvuPages(file.name, file.content())
        case "pdf":
            from docsum_gui.pages.pdf.document import PdfPages

            return PdfPages.open(file.name, file.content(), password)
    from docsum_gui.pages.formats.typesetting import set_text, to_pdf
    from docsum_gui.pages.pdf.document import PdfPages

    packed = file.seekable().read() if file.depth else None
    pages = PdfPages(file.name, to_pdf(set_text(Path(file.path), packed)))
    pages.kind = "pdf" if file.depth else "text"  # only a text on its own is read by its markup
    return pages


def _open_regular(path: Path) -> IO[bytes]:
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        next(path.iterdir(), None)  # if it cannot be listed, that is the cause
        raise UnreadableFile(f"{path.name or path} is a folder with no documents in it")
    if not stat.S_ISREG(status.st_mode):  # a pipe would never end
        raise UnreadableFile(f"{path.name} is not a file: save it as one first")
    check_bytes(path.name, status.st_size)
    return path.open("rb")
