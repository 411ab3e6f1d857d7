"""A source's files as one run of pages."""

from typing import TYPE_CHECKING, Any, Self

from docsum_gui.errors import UnreadableFile
from docsum_gui.layout import Box, PageSize
from docsum_gui.pages.pdf import PdfPages
from docsum_gui.pages.pictures import PicturePages
from docsum_gui.pages.raster import Pixels, Raster
from docsum_gui.pages.source import Source

if TYPE_CHECKING:
    import pymupdf


class PageFile:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._parts: list[Any] = []
        for path in source.paths:
            try:
                with path.open("rb") as stream:
                    is_pdf = b"%PDF-" in stream.read(1024)
            except OSError as error:
                raise UnreadableFile(f"{path.name} cannot be read: {error.strerror}") from error
            self._parts.append(PdfPages(path, source.password) if is_pdf else PicturePages(path))
        self._pages = [(part, page) for part in self._parts for page in range(len(part))]
        self.sizes: tuple[PageSize, ...] = tuple(part.size(page) for part, page in self._pages)

    def raster(self, page: int) -> Raster:
        part, index = self._pages[page]
        return Raster(page, self.sizes[page], *part.grey(index))

    def render(self, page: int, scale: float, clip: Box | None = None) -> Pixels:
        part, index = self._pages[page]
        return part.render(index, scale, clip or Box(0, 0, *self.sizes[page]))

    def pdf_page(self, page: int) -> "pymupdf.Page | None":
        part, index = self._pages[page]
        return part.document[index] if isinstance(part, PdfPages) else None

    def close(self) -> None:
        for part in self._parts:
            part.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_source(source: Source) -> PageFile:
    return PageFile(source)
