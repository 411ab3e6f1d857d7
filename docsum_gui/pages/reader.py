"""What the reader of each kind of file offers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypeVar

from docsum_gui.core.layout import Bookmark, Box, PageSize
from docsum_gui.pages.raster import Pixels, Raster
from docsum_gui.pages.source import Member

if TYPE_CHECKING:
    import pymupdf

T = TypeVar("T")
FileKind = Literal["pdf", "djvu", "picture", "text"]


class FileReader(ABC):
    """The pages of one open file, from 0. Opening reads headers only, and refuses with an `UnreadableFile`."""

    kind: FileKind = "picture"  # a picture is any file that can have no text layer
    sizes: tuple[PageSize, ...]
    warnings: tuple[str, ...] = ()
    locked = False
    lossless = False  # a copy should keep every pixel of its pages, as of a TIFF
    longest_side = math.inf  # pixels, of a picture

    @abstractmethod
    def raster(self, page: int) -> Raster:
        """Grey pixels for analysis."""

    @abstractmethod
    def render(self, page: int, scale: float, clip: Box) -> Pixels:
        """Part of the page in colour, at `scale` pixels a point."""

    @abstractmethod
    def close(self) -> None: ...

    def read(self, page: int, reader: "Callable[[pymupdf.Page], T]") -> tuple[T, bool]:
        """What the reader makes of a page with its text layer, and whether the page is damaged."""
        raise TypeError("A picture has no text layer")

    def members(self) -> list[Member]:
        """The files of a portfolio."""
        return []

    def is_cover(self) -> bool:
        """Whether a portfolio's own pages only stand in for its files."""
        return False

    def labels(self) -> tuple[str | None, ...]:
        return ()

    def bookmarks(self) -> tuple[Bookmark, ...]:
        return ()

    def stencil(self, page: int) -> Pixels | None:
        """True where a page in colour has print, if it is stored as sharp print on a coarse background."""
        return None

    def picture_file(self, page: int) -> bytes | None:
        """The bytes of the picture that is this page and no other, if there is one."""
        return None
