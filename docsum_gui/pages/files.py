"""A source as one run of pages: those of its files, and of the files that they hold."""

import dataclasses
import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from docsum_gui.core.errors import LockedFile, TooLarge, UnreadableFile
from docsum_gui.core.layout import Bookmark, Box, PageSize
from docsum_gui.pages.formats.names import FOREIGN, PICTURE_SUFFIXES, TEXT_SUFFIXES, listed
from docsum_gui.pages.formats.opening import File, Format, format_of, open_reader
from docsum_gui.pages.limits import check_depth, check_pages
from docsum_gui.pages.raster import LOST_PAGE, DamagedPage, Pixels, Raster
from docsum_gui.pages.reader import FileKind, FileReader
from docsum_gui.pages.source import FileVersion, Member, Source, explain_os_errors

if TYPE_CHECKING:
    import pymupdf

T = TypeVar("T")

log = logging.getLogger(__name__)

KEPT_BYTES = 64 << 20  # of decoded pages, about sixty bilevel ones, so that a sheet need not decode them again
LOGO_SIDE = 600  # pixels; a page of print has more, even at 72 dpi


class PageFile:
    """The open pages of a source, from 0 through all its files. Of several, an unreadable one is a lost page."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.sizes: tuple[PageSize, ...] = ()
        self.places: list[tuple[Path, int]] = []  # each page's file on disk, and its number there
        self.origins: list[tuple[File, int]] = []  # the same for the innermost file, which an archive may hold
        self.starts: tuple[int, ...] = ()  # the first page of each document in an archive or portfolio
        self.warnings: tuple[str, ...] = ()
        self.locked = False
        self._readable: dict[File, tuple[Format, FileKind]] = {}
        self._open: tuple[File, FileReader] | None = None  # a book may be thousands of files
        self._holders = ExitStack()  # the archives and portfolios
        self._rasters: dict[int, Raster] = {}  # the last to be used comes last
        try:
            for path in source.paths:
                first = len(self.sizes)
                self._add(File.at(path))
                self.places += [(path, index) for index in range(len(self.sizes) - first)]
        except UnreadableFile:
            self.close()
            raise

    @cached_property
    def kinds(self) -> set[FileKind]:
        return {kind for _, kind in self._readable.values()}

    @cached_property
    def labels(self) -> tuple[str | None, ...]:
        """The file's own label for each page, or None where it gives none. Empty if no page has one."""
        labels: list[str | None] = [None] * len(self.sizes)
        for first, reader in self._documents():
            own = reader.labels()
            labels[first : first + len(own)] = own
        return tuple(labels) if any(labels) else ()

    @cached_property
    def bookmarks(self) -> tuple[Bookmark, ...]:
        """The entries of the file's own outline that lead to one of its pages, in the outline's order.

        Where an archive or portfolio holds several documents, each one's stand under its name.
        """
        bookmarks = []
        for first, reader in self._documents():
            named = len(self.starts) > 1 and first in self.starts
            bookmarks += [Bookmark(1, self.origins[first][0].path.stem, first)] * named
            bookmarks += [Bookmark(level + named, title, first + page) for level, title, page in reader.bookmarks()]
        return tuple(bookmarks)

    def kind(self, page: int) -> FileKind:
        """The kind of the file that holds the page. A lost one counts as a picture."""
        return self._readable.get(self.origins[page][0], ("picture", "picture"))[1]

    def raster(self, page: int) -> Raster:
        """Grey pixels for analysis. Like `render`, it raises `DamagedPage` if nothing can be decoded."""
        raster = self._rasters.pop(page) if page in self._rasters else self._decode(page)
        self._rasters[page] = raster
        while sum(kept.image.nbytes for kept in self._rasters.values()) > KEPT_BYTES:
            del self._rasters[next(iter(self._rasters))]
        return dataclasses.replace(raster, page=page)  # a copy, so that pixels which it unpacks are not kept

    def render(self, page: int, scale: float, clip: Box | None = None) -> Pixels:
        """(height, width, 3), as a viewer shows it. `scale` is in pixels a point; the clip grows to whole pixels."""
        reader, index = self.reader_of(page)
        return reader.render(index, scale, Box(*clip) if clip else Box(0, 0, *self.sizes[page]))

    def pdf_page(self, page: int) -> "pymupdf.Page | None":
        """The page in its PDF, or None for a picture. It is good until a page of another file is asked for."""
        reader, index = self.reader_of(page)
        document = getattr(reader, "document", None)
        return None if document is None else document[index]

    def read_pdf_page(self, page: int, read: "Callable[[pymupdf.Page], T]") -> tuple[T, bool]:
        """What `read` makes of a PDF's page, or of a DjVu's as one, and whether the page is damaged."""
        reader, index = self.reader_of(page)
        return reader.read(index, read)

    def reader_of(self, page: int) -> tuple[FileReader, int]:
        """The reader of the file that holds a page, and the page's number there. It is good until the next call."""
        file, index = self.origins[page]
        if file not in self._readable:
            raise self._lost(page)
        with _explained(file):
            return self._reader(file, self._readable[file][0]), index

    def close(self) -> None:
        self._close_reader()
        self._holders.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _decode(self, page: int) -> Raster:
        reader, index = self.reader_of(page)
        raster = reader.raster(index)
        if raster.damaged and raster.pixels.min() == raster.pixels.max():
            raise self._lost(page)
        if raster.coloured:
            from docsum_gui.pages.colour import without_coloured_ink

            raster = without_coloured_ink(raster, raster.colours or partial(self.render, page))
        return dataclasses.replace(raster, colours=None)  # which holds the layers

    def _add(self, file: File) -> None:
        """Add the pages of a file, and then those of the files in it."""
        alone = len(self.source.paths) == 1 and not file.depth
        try:
            with _explained(file):
                if (form := format_of(file)) == "archive":
                    from docsum_gui.pages.formats.archive import archive_members

                    stream = self._holders.enter_context(file.seekable())
                    members, locked = archive_members(file.name, stream, self.source.password)
                    self.locked |= locked
                    return self._add_members(file, members)
                reader = self._reader(file, form)
        except UnreadableFile as error:
            if alone or isinstance(error, LockedFile | TooLarge):
                raise
            log.warning("Counted as a lost page: %s", error)
            self.warnings += (f"{error}.",)
            return self._add_pages(file, (LOST_PAGE,))
        self.warnings += tuple(warning if alone else f"{file.name}: {warning}" for warning in reader.warnings)
        self.locked |= reader.locked
        members = reader.members()
        if not (members and reader.is_cover()):
            self._readable[file] = form, reader.kind
            self.starts += (len(self.sizes),) * bool(members or (file.depth and form not in ("picture", "tiff")))
            self._add_pages(file, reader.sizes)
        if members:
            self._open = None
            self._holders.callback(reader.close)
            self._add_members(file, members)

    def _add_members(self, holder: File, members: list[Member]) -> None:
        """Add the page images, and then the documents. Whatever else a user may miss is named."""
        check_depth(holder.name, holder.depth)
        files = [holder.inner(member) for member in members]
        pictures = [file for file in files if file.suffix in PICTURE_SUFFIXES]
        documents = [file for file in files if file.suffix not in (*PICTURE_SUFFIXES, *FOREIGN)]
        if documents and all(map(self._is_logo, pictures)):
            pictures = []
        elif pictures:  # a text beside page images is their description or their OCR
            documents = [file for file in documents if file.suffix not in TEXT_SUFFIXES]
        read = dict.fromkeys(pictures + documents)
        unread = listed([str(file.path) for file in files if file not in read])
        if not read and holder not in self._readable:
            raise UnreadableFile(f"{holder.name} holds no document that docsum opens{unread and f', only {unread}'}")
        self.warnings += (f"Not read in {holder.name}: {unread}.",) * bool(unread)
        for file in read:
            self._add(file)

    def _add_pages(self, file: File, sizes: tuple[PageSize, ...]) -> None:
        self.sizes += sizes
        self.origins += [(file, index) for index in range(len(sizes))]
        check_pages(self.source.name, len(self.sizes))

    def _is_logo(self, file: File) -> bool:
        try:
            with _explained(file):
                return self._reader(file, format_of(file)).longest_side < LOGO_SIDE
        except UnreadableFile:
            return False  # adding it will say what is wrong

    def _documents(self) -> Iterator[tuple[int, FileReader]]:
        """The first page and the reader of each file that may have labels and bookmarks."""
        for page, (file, index) in enumerate(self.origins):
            if not index and file in self._readable and self._readable[file][0] not in ("picture", "tiff"):
                yield page, self.reader_of(page)[0]

    def _reader(self, file: File, form: Format) -> FileReader:
        if not self._open or self._open[0] is not file:
            self._close_reader()
            self._open = file, open_reader(file, form, self.source.password)
        return self._open[1]

    def _close_reader(self) -> None:
        if self._open:
            self._open[1].close()
        self._open = None

    def _lost(self, page: int) -> DamagedPage:
        return DamagedPage(f"Page {page + 1} of {self.source.name} is damaged")


def open_source(source: Source) -> PageFile:
    """Read the headers, and refuse with an `UnreadableFile` what cannot be opened or is past a limit."""
    return PageFile(source)


_kept: dict[tuple[Source, FileVersion], tuple[PageFile, tuple[int, ...]]] = {}


def keep_open(source: Source, version: FileVersion) -> PageFile:
    """Open a source and keep it open for this worker's next task, which is likely to be the next page."""
    file, touched = _kept.get((source, version), (None, ()))
    with suppress(UnreadableFile):  # a file that is gone can still be read where it is open
        if file and touched != source.touched() and version == source.version():
            file = None
    if file is None:
        close_kept()
        _kept[source, version] = (file := PageFile(source)), source.touched()
    return file


def close_kept() -> None:
    while _kept:
        _kept.popitem()[1][0].close()


@contextmanager
def _explained(file: File) -> Iterator[None]:
    """Turn the errors of reading or unpacking a file into an `UnreadableFile`."""
    if not file.depth:
        with explain_os_errors(Path(file.path)):
            yield
        return
    from docsum_gui.pages.formats.archive import ZIP_ERRORS

    try:
        yield
    except ZIP_ERRORS as error:
        raise DamagedPage(f"{file.name} is damaged, or is packed in a way that docsum lacks") from error
