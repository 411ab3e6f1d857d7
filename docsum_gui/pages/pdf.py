"""The pages of a PDF."""

from pathlib import Path

import numpy as np
import pymupdf

from docsum_gui.errors import LockedFile, UnreadableFile
from docsum_gui.layout import Box, PageSize
from docsum_gui.pages.raster import Pixels

pymupdf.TOOLS.mupdf_display_errors(False)


class PdfPages:
    def __init__(self, path: Path, password: str | None) -> None:
        try:
            self.document = pymupdf.open(path, filetype="pdf")
        except Exception as error:
            raise UnreadableFile(f"{path.name} is damaged or cut short") from error
        if self.document.needs_pass and not self.document.authenticate(password or ""):
            raise LockedFile(f"{path.name} is locked: give its password with --password")

    def __len__(self) -> int:
        return len(self.document)

    def size(self, page: int) -> PageSize:
        rect = self.document[page].rect
        return PageSize(rect.width, rect.height)

    def grey(self, page: int) -> tuple[Pixels, bool]:
        shown = self.document[page]
        zoom = min(300 / 72, 3600 / max(shown.rect.width, shown.rect.height))
        pixmap = shown.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY)
        return np.array(pixmap.samples_mv).reshape(pixmap.h, pixmap.w), False

    def render(self, page: int, scale: float, clip: Box) -> Pixels:
        pixmap = self.document[page].get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=tuple(clip))
        return np.array(pixmap.samples_mv).reshape(pixmap.h, pixmap.w, 3)

    def close(self) -> None:
        self.document.close()
