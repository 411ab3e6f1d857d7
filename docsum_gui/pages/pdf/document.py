"""The pages of a PDF."""

import dataclasses
import io
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Self, TypeVar

import numpy as np
import pymupdf
from pymupdf import mupdf

from docsum_gui.core.errors import LockedFile, UnreadableFile
from docsum_gui.core.layout import Bookmark, Box, PageSize
from docsum_gui.pages.formats.names import listed
from docsum_gui.pages.limits import check_pages, check_pixels
from docsum_gui.pages.pdf.contents import PageContents
from docsum_gui.pages.pdf.drawing import shown_drawing
from docsum_gui.pages.pdf.navigation import MUPDF_ERRORS, read_bookmarks, read_labels
from docsum_gui.pages.pdf.portfolio import attached_documents, is_cover, is_portfolio
from docsum_gui.pages.raster import LOST_PAGE, DamagedPage, Pixels, Raster
from docsum_gui.pages.reader import FileKind, FileReader
from docsum_gui.pages.source import Member

T = TypeVar("T")

log = logging.getLogger(__name__)

TAIL_BYTES = 2048  # %%EOF lies within these, unless the file was cut short
# MuPDF goes on after all of these, and only says so.
DAMAGE = re.compile(
    r"truncated|premature|in (.d )?faxd|jbig2.* error|jpe?[gx].* error"
    r"|zlib error: (?!incorrect data check)|non-page object|not a stream|page may not be correct"
    r"|cannot (load object|find xobject|find object)",
    re.IGNORECASE,
)

pymupdf.TOOLS.mupdf_display_errors(False)


class PdfPages(FileReader):
    kind: FileKind = "pdf"

    def __init__(self, name: str, document: pymupdf.Document, cut_short: bool = False) -> None:
        self.name = name
        self.document = document
        check_pages(name, len(document))
        self.sizes = tuple(map(self._size, range(len(document))))
        self.warnings: tuple[str, ...] = ("The file is cut short: pages or parts of them may be missing.",) * cut_short
        self._drawing = lru_cache(maxsize=4)(self._draw)  # a viewer asks for a page tile by tile

    @classmethod
    def open(cls, name: str, content: Path | bytes, password: str | None) -> Self:
        with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as stream:
            stream.seek(max(stream.seek(0, io.SEEK_END) - TAIL_BYTES, 0))
            ended = b"%%EOF" in stream.read()
        trouble = "is damaged: no page can be found in it" if ended else "is cut short: no page can be found in it"
        try:
            document = _open_document(content)
            locked = bool(document.needs_pass)
            if locked and not document.authenticate(password or ""):
                advice = "that password is wrong" if password else "give its password with --password"
                raise LockedFile(f"{name} is locked: {advice}")
            pages = cls(name, document, cut_short=not ended and document.is_repaired)
        except MUPDF_ERRORS as error:
            if re.search("encryption|crypt", f"{error} {error.__cause__}"):
                trouble = "is protected in a way that docsum cannot open, such as by a certificate"
            raise UnreadableFile(f"{name} {trouble}") from error
        if not pages.sizes:
            raise UnreadableFile(f"{name} {trouble if document.is_repaired else 'has no pages'}")
        pages.locked = locked
        pages._look_over()
        return pages

    def _look_over(self) -> None:
        """Name attachments, and refuse a huge image from its dictionary. An inline one is refused with its page."""
        if not is_portfolio(self.document) and (attached := attached_documents(self.name, self.document)):
            names = listed([member.name for member in attached])
            self.warnings += (f"Files are attached to it, and are not read: {names}. Save them from a PDF viewer.",)
        seen = set()
        for page in range(len(self.sizes)):
            try:
                resources = self.document.xref_get_key(self.document.page_xref(page), "Resources/XObject")
                images = [] if resources in seen else self.document.get_page_images(page)
            except MUPDF_ERRORS as error:
                log.info("%s: the images of page %d cannot be listed: %s", self.name, page + 1, error)
                continue
            seen.add(resources)  # all the pages of a book may share one long list
            for xref, _, width, height, *_, coding in images:
                check_pixels(self.name, width, height)
                if coding == "CCITTFaxDecode":
                    _declare_line_ends(self.document, xref)

    def members(self) -> list[Member]:
        return attached_documents(self.name, self.document) if is_portfolio(self.document) else []

    def is_cover(self) -> bool:
        try:
            return len(self.sizes) == 1 and self.read(0, is_cover)[0]
        except DamagedPage:
            return False  # reading it will say so

    def labels(self) -> tuple[str | None, ...]:
        return read_labels(self.document)

    def bookmarks(self) -> tuple[Bookmark, ...]:
        return read_bookmarks(self.document)

    def raster(self, page: int) -> Raster:
        from docsum_gui.pages.pdf.rendering import page_raster

        with self._reading(page) as was_damaged:
            shown = self.document[page]
            contents = self._contents(shown)
            raster = page_raster(shown, contents)
            return dataclasses.replace(raster, damaged=contents.errors > 0 or was_damaged())

    def read(self, page: int, reader: Callable[[pymupdf.Page], T]) -> tuple[T, bool]:
        """What the reader makes of a page, and whether MuPDF met damage on the way."""
        with self._reading(page) as was_damaged:
            return reader(self.document[page]), was_damaged()

    def render(self, page: int, scale: float, clip: Box) -> Pixels:
        with self._reading(page):
            pixmap = self._drawing(page).get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=tuple(clip), alpha=False)
        return np.array(pixmap.samples_mv, np.uint8).reshape(pixmap.h, pixmap.w, 3)

    def close(self) -> None:
        self._drawing.cache_clear()
        self.document.close()

    def _size(self, page: int) -> PageSize:
        try:
            rect = self.document[page].rect
        except MUPDF_ERRORS as error:
            log.warning("%s: page %d cannot be loaded: %s", self.name, page + 1, error)
            return LOST_PAGE
        return PageSize(rect.width, rect.height)

    def _contents(self, page: pymupdf.Page) -> PageContents:
        contents = PageContents(page)
        for placed in contents.images:
            check_pixels(self.name, *placed.pixels)
        return contents

    def _draw(self, page: int) -> pymupdf.DisplayList:
        self._contents(self.document[page])
        return shown_drawing(self.document[page])

    @contextmanager
    def _reading(self, page: int) -> Iterator[Callable[[], bool]]:
        pymupdf.TOOLS.mupdf_warnings()  # forget the earlier ones
        try:
            yield lambda: bool(DAMAGE.search(pymupdf.TOOLS.mupdf_warnings()))
        except (mupdf.FzErrorBase, IndexError) as error:  # a late repair of the file may take the page away
            if "alloc" in str(error):
                raise MemoryError from error
            log.warning("%s: page %d cannot be read: %s", self.name, page + 1, error)
            raise DamagedPage(f"Page {page + 1} of {self.name} is damaged") from error


def _declare_line_ends(document: pymupdf.Document, xref: int) -> None:
    """An aligned fax may have codes for the ends of its lines without saying so, and MuPDF then misreads it."""
    image = mupdf.pdf_new_indirect(mupdf.pdf_specifics(document.this), xref, 0)
    parameters = mupdf.pdf_dict_gets(image, "DecodeParms")
    parameters = mupdf.pdf_array_get(parameters, 0) if mupdf.pdf_is_array(parameters) else parameters
    is_aligned = mupdf.pdf_to_bool(mupdf.pdf_dict_gets(parameters, "EncodedByteAlign"))
    if is_aligned and document.xref_stream_raw(xref).startswith(b"\0\1"):
        mupdf.pdf_dict_put_bool(parameters, mupdf.pdf_new_name("EndOfLine"), True)


def _open_document(content: Path | bytes) -> pymupdf.Document:
    if isinstance(content, bytes):
        return pymupdf.open(stream=content, filetype="pdf")
    try:
        str(content).encode()
    except UnicodeEncodeError:  # a name in an old encoding, which MuPDF cannot be given
        return _open_document(content.read_bytes())
    return pymupdf.open(content, filetype="pdf")
