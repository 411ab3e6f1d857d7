"""A source's files as one run of pages. A file's kind is told by its content, and only its own decoder is loaded."""

import dataclasses
import logging
import stat
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from docsum_gui.core.errors import LockedFile, TooLarge, UnreadableFile
from docsum_gui.core.layout import Bookmark, Box, PageSize
from docsum_gui.pages.formats.plain import SUFFIXES as TEXT_SUFFIXES
from docsum_gui.pages.limits import check_bytes, check_pages
from docsum_gui.pages.raster import LOST_PAGE, DamagedPage, Pixels, Raster
from docsum_gui.pages.reader import FileReader
from docsum_gui.pages.source import FileVersion, Source, explain_os_errors

if TYPE_CHECKING:
    import pymupdf

T = TypeVar("T")

log = logging.getLogger(__name__)

KEPT_BYTES = 64 << 20  # of decoded pages, about sixty bilevel ones, so that a sheet need not decode them again
HEAD_BYTES = 1024  # viewers let a PDF's header begin this late
# TIFF and BigTIFF in both byte orders, PNG, JPEG, JPEG 2000 with and without its wrapper, GIF.
PICTURE_HEADS = (
    b"II*\0",
    b"MM\0*",
    b"II+\0",
    b"MM\0+",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"\0\0\0\x0cjP",
    b"\xffO\xffQ",
    b"GIF8",
)
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
WEAK_PICTURE_HEADS = (b"BM", b"RIFF", b"P1", b"P2", b"P3", b"P4", b"P5", b"P6")  # a text may begin so too


class PageFile:
    """The open pages of a source, from 0 through all its files. Of several, an unreadable one is a lost page."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.places: list[tuple[Path, int]] = []  # each page's file, and its number there
        self.kinds: set[str] = set()
        self.warnings: tuple[str, ...] = ()
        self.locked = False
        self._first_pages: dict[Path, int] = {}  # of the files that may have labels and bookmarks
        self._open: tuple[Path, FileReader] | None = None  # a book may be thousands of files
        self._rasters: dict[int, Raster] = {}  # the last to be used comes last
        try:
            self.sizes = tuple(size for path in source.paths for size in self._add(path))
        except UnreadableFile:
            self.close()
            raise

    @cached_property
    def labels(self) -> tuple[str | None, ...]:
        """The file's own label for each page, or None where it gives none. Empty if no page has one."""
        labels: list[str | None] = [None] * len(self.sizes)
        for path, first in self._first_pages.items():
            own = self._file(path).labels()
            labels[first : first + len(own)] = own
        return tuple(labels) if any(labels) else ()

    @cached_property
    def bookmarks(self) -> tuple[Bookmark, ...]:
        """The entries of the file's own outline that lead to one of its pages, in the outline's order."""
        return tuple(
            bookmark._replace(page=first + bookmark.page)
            for path, first in self._first_pages.items()
            for bookmark in self._file(path).bookmarks()
        )

    def raster(self, page: int) -> Raster:
        """Grey pixels for analysis. Like `render`, it raises `DamagedPage` if nothing can be decoded."""
        raster = self._rasters.pop(page) if page in self._rasters else self._decode(page)
        self._rasters[page] = raster
        while sum(kept.image.nbytes for kept in self._rasters.values()) > KEPT_BYTES:
            del self._rasters[next(iter(self._rasters))]
        return dataclasses.replace(raster, page=page)  # a copy, so that pixels which it unpacks are not kept

    def render(self, page: int, scale: float, clip: Box | None = None) -> Pixels:
        """(height, width, 3), as a viewer shows it. `scale` is in pixels a point; the clip grows to whole pixels."""
        path, index = self.places[page]
        return self._file(path).render(index, scale, Box(*clip) if clip else Box(0, 0, *self.sizes[page]))

    def pdf_page(self, page: int) -> "pymupdf.Page | None":
        """The page in its PDF, or None for a picture. It is good until a page of another file is asked for."""
        path, index = self.places[page]
        document = getattr(self._file(path), "document", None)
        return None if document is None else document[index]

    def read_pdf_page(self, page: int, reader: "Callable[[pymupdf.Page], T]") -> tuple[T, bool]:
        """What the reader makes of a PDF's page, or of a DjVu's as one, and whether the page is damaged."""
        path, index = self.places[page]
        return self._file(path).read(index, reader)

    def picture_file(self, page: int) -> bytes | None:
        """The bytes of the picture, on its own or in an archive, that is this page and no other; else None."""
        path, index = self.places[page]
        return self._file(path).picture_file(index)

    def close(self) -> None:
        if self._open:
            self._open[1].close()
        self._open = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _decode(self, page: int) -> Raster:
        path, index = self.places[page]
        raster = self._file(path).raster(index)
        if raster.damaged and raster.pixels.min() == raster.pixels.max():
            raise DamagedPage(f"Page {index + 1} of {path.name} is damaged")
        if not raster.coloured:
            return raster
        from docsum_gui.pages.colour import without_coloured_ink

        return without_coloured_ink(raster, partial(self.render, page))

    def _add(self, path: Path) -> tuple[PageSize, ...]:
        several = len(self.source.paths) > 1
        try:
            file = self._file(path)
            file.check_limits()
            self.kinds.add(file.kind)
        except UnreadableFile as error:
            self.close()
            if not several or isinstance(error, LockedFile | TooLarge):
                raise
            log.warning("Counted as a lost page: %s", error)
            sizes: tuple[PageSize, ...] = (LOST_PAGE,)
            self.warnings += (f"{error}.",)
        else:
            sizes = file.sizes
            self.warnings += tuple(f"{path.name}: {warning}" if several else warning for warning in file.warnings)
            self.locked |= file.locked
            if file.has_navigation:
                self._first_pages[path] = len(self.places)
        self.places += [(path, index) for index in range(len(sizes))]
        check_pages(self.source.name, len(self.places))
        return sizes

    def _file(self, path: Path) -> FileReader:
        if not self._open or self._open[0] != path:
            self.close()
            with explain_os_errors(path):
                self._open = path, _open_file(path, self.source.password)
        return self._open[1]


def open_source(source: Source) -> PageFile:
    """Read the headers, and refuse with an `UnreadableFile` what cannot be opened or is past a limit."""
    return PageFile(source)


_kept: dict[tuple[Source, FileVersion], PageFile] = {}


def keep_open(source: Source, version: FileVersion) -> PageFile:
    """Open a source and keep it open for this worker's next task, which is likely to be the next page."""
    if (source, version) not in _kept:
        while _kept:
            _kept.popitem()[1].close()
        _kept[source, version] = PageFile(source)
    return _kept[source, version]


def _format_of(path: Path) -> str:
    """Tell a file's format from its first bytes: "pdf", "picture", "archive", "djvu" or "text"."""
    with explain_os_errors(path):
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            next(path.iterdir(), None)  # if it cannot be listed, that is the cause
            raise UnreadableFile(f"{path.name or path} is a folder with no documents in it")
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFile(f"{path.name} is not a file: save it as one first")
        check_bytes(path.name, status.st_size)
        with path.open("rb") as stream:
            head = stream.read(HEAD_BYTES)
    if not head:
        raise UnreadableFile(f"{path.name} is empty")
    if head.startswith(PICTURE_HEADS) or (head[4:8] == b"ftyp" and head[8:12] in HEIF_BRANDS):
        return "picture"
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return "archive"
    if head.startswith(b"AT&TFORM"):
        return "djvu"
    if path.suffix.lower() in TEXT_SUFFIXES and not head.startswith(b"%PDF-"):
        return "text"
    if b"%PDF-" in head:
        return "pdf"
    if head.startswith(WEAK_PICTURE_HEADS):
        return "picture"
    what = "a web page, not a document" if b"<html" in head.lower() else "not a document that docsum opens"
    raise UnreadableFile(f"{path.name} is {what}: give a PDF, TIFF, PNG, JPEG, HEIC, DjVu, ZIP, Markdown or text file")


def _open_file(path: Path, password: str | None) -> FileReader:
    match _format_of(path):
        case "picture":
            from docsum_gui.pages.formats.pictures import open_picture

            return open_picture(path.name, path.open("rb"))
        case "archive":
            from docsum_gui.pages.formats.archive import ArchivePages

            return ArchivePages(path, password)
        case "djvu":
            from docsum_gui.pages.formats.djvu import DjvuPages

            return DjvuPages(path)
        case "pdf":
            from docsum_gui.pages.pdf.document import PdfPages

            return PdfPages.open(path, password)
    from docsum_gui.pages.formats.typesetting import set_text, to_pdf
    from docsum_gui.pages.pdf.document import PdfPages

    pages = PdfPages(path.name, to_pdf(set_text(path)))
    pages.kind = "text"
    return pages
