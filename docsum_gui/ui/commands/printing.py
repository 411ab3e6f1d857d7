"""Printing: the exported sheet is drawn by a worker, a page at a time, and handed to the printer."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QRectF, Qt, QTemporaryDir
from PySide6.QtGui import QPageSize, QPainter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter

from docsum_gui.app.application import Application
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.layout import Box, PageSize
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.source import Source
from docsum_gui.ui.dialogs.messages import complain, present
from docsum_gui.ui.images import to_image
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.viewer.tiles import OpenSource, Tile, draw_tile, measure

SCALE = 300 / 72  # pixels a point
PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}


class PrintJob(QObject):
    def __init__(self, application: Application, status: Status, name: str) -> None:
        super().__init__(status)
        self._application, self._status = application, status
        self._printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        self._printer.setDocName(f"Summary of {name}")
        self._printer.setPageSize(QPageSize(PAPERS[application.settings.paper]))
        self._printer.setFullPage(True)  # the sheet has margins of its own
        self._painter = QPainter()
        self._folder = QTemporaryDir()
        self._pages: list[Tile] = []

    def ask(self, write: Callable[[Path, bool], object]) -> None:
        """Once the reader has chosen a printer, the caller writes a PDF and passes it to `print`.

        If the printer is a file, the PDF is final: unlike a print of it, that can be searched and keeps a password.
        """

        def chosen() -> None:
            if file := self._printer.outputFileName():
                self._finish()
            write(Path(file or self._folder.filePath("sheet.pdf")), bool(file))

        dialog = QPrintDialog(self._printer, self._status.window())
        dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
        dialog.accepted.connect(chosen)
        dialog.rejected.connect(self._finish)
        present(dialog)

    def print(self, pdf: Source) -> None:
        self._application.background.run(measure, pdf, done=self._begin, failed=self._fail)

    def _begin(self, measured: tuple[OpenSource, tuple[PageSize, ...]]) -> None:
        self._opened, sizes = measured
        self._pages = [Tile(page, 0, SCALE, Box(0, 0, *size)) for page, size in enumerate(sizes)]
        if self._painter.begin(self._printer):
            self._draw_next()
        else:
            self._fail(DocsumError(f"The summary cannot be printed: {self._printer.printerName()} refused it"))

    def _draw_next(self) -> None:
        self._application.background.run(
            draw_tile, self._opened, self._pages.pop(0), done=self._paint, failed=self._fail
        )

    def _paint(self, pixels: Pixels) -> None:
        image, paper = to_image(pixels), QRectF(self._painter.viewport())
        target = QRectF(
            paper.topLeft(), image.size().toSizeF().scaled(paper.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        target.moveCenter(paper.center())
        self._painter.drawImage(target, image)
        if self._pages:
            self._printer.newPage()
            self._draw_next()
        else:
            self._finish()
            self._status.tell("The summary was sent to the printer")

    def _fail(self, error: DocsumError) -> None:
        self._finish()
        complain(self._status.window(), str(error))

    def _finish(self) -> None:
        if self._painter.isActive():
            self._painter.end()
        self._folder.remove()
        self.deleteLater()
