"""The pages of a PDF."""

import dataclasses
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
from docsum_gui.pages.hidden.annotated import shown_drawing
from docsum_gui.pages.limits import check_pages, check_pixels
from docsum_gui.pages.pdf.contents import PageContents
from docsum_gui.pages.pdf.navigation import read_bookmarks, read_labels
from docsum_gui.pages.raster import LOST_PAGE, DamagedPage, Pixels, Raster
from docsum_gui.pages.reader import FileKind, FileReader

T = TypeVar("T")

log = logging.getLogger(__name__)

TAIL_BYTES = 2048  # %%EOF lies within these, unless the file was cut short
# MuPDF goes on after all of these, and only says so.
DAMAGE = re.compile(
    r"truncated|premature|faxd|jbig2.* error|jpe?[gx].* error"
    r"|zlib error: (?!incorrect data check)|non-page object|not a stream|page may not be correct"
    r"|cannot (load object|find xobject|find object)",
    re.IGNORECASE,
)
MUPDF_ERRORS = (mupdf.FzErrorBase, RuntimeError, ValueError, IndexError)

pymupdf.TOOLS.mupdf_display_errors(False)


class PdfPages(FileReader):
    kind: FileKind = "pdf"
    has_navigation = True

    def __init__(self, name: str, document: pymupdf.Document, cut_short: bool = False) -> None:
        self.name = name
        self.document = document
        check_pages(name, len(document))
        self.sizes = tuple(map(self._size, range(len(document))))
        self.warnings = ("The file is cut short: pages or parts of them may be missing.",) * cut_short
        self._drawing = lru_cache(maxsize=4)(self._draw)  # a viewer asks for a page tile by tile

    @classmethod
    def open(cls, path: Path, password: str | None) -> Self:
        with path.open("rb") as stream:
            stream.seek(max(path.stat().st_size - TAIL_BYTES, 0))
            ended = b"%%EOF" in stream.read()
        trouble = "is damaged: no page can be found in it" if ended else "is cut short: no page can be found in it"
        try:
            document = _open_document(path)
            locked = bool(document.needs_pass)
            if locked and not document.authenticate(password or ""):
                advice = "that password is wrong" if password else "give its password with --password"
                raise LockedFile(f"{path.name} is locked: {advice}")
            pages = cls(path.name, document, cut_short=not ended and document.is_repaired)
        except MUPDF_ERRORS as error:
            if re.search("encryption|crypt", f"{error} {error.__cause__}"):
                trouble = "is protected in a way that docsum cannot open, such as by a certificate"
            raise UnreadableFile(f"{path.name} {trouble}") from error
        if not pages.sizes:
            raise UnreadableFile(f"{path.name} {trouble if document.is_repaired else 'has no pages'}")
        pages.locked = locked
        return pages

    def check_limits(self) -> None:
        """Refuse a huge image from its dictionary. An inline one is refused when its page is reached."""
        seen = set()
        for page in range(len(self.sizes)):
            try:
                resources = self.document.xref_get_key(self.document.page_xref(page), "Resources/XObject")
                images = [] if resources in seen else self.document.get_page_images(page)
            except MUPDF_ERRORS as error:
                log.info("%s: the images of page %d cannot be listed: %s", self.name, page + 1, error)
                continue
            seen.add(resources)  # all the pages of a book may share one long list
            for _, _, width, height, *_ in images:
                check_pixels(self.name, width, height)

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
        except mupdf.FzErrorBase as error:
            if "alloc" in str(error):
                raise MemoryError from error
            log.warning("%s: page %d cannot be read: %s", self.name, page + 1, error)
            raise DamagedPage(f"Page {page + 1} of {self.name} is damaged") from error


def _open_document(path: Path) -> pymupdf.Document:
    try:
        str(path).encode()
    except UnicodeEncodeError:  # a name in an old encoding, which MuPDF cannot be given
        return pymupdf.open(stream=path.read_bytes(), filetype="pdf")
    return pymupdf.open(path, filetype="pdf")
