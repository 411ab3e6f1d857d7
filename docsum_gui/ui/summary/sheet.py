"""The summary sheet, reflowed to the pane. Each passage is a row, set and drawn once for each width."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QStringListModel, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QMenu

from docsum_gui.export.passages import Kind, Passage, Rows
from docsum_gui.export.reflow import set_passage
from docsum_gui.export.setting import Setting
from docsum_gui.ui.commands import Commands
from docsum_gui.ui.icons import icon
from docsum_gui.ui.menus import RULE, fill
from docsum_gui.ui.rows import PaintedList
from docsum_gui.ui.spotlight import Spotlight
from docsum_gui.ui.summary.drawing import draw, scaled
from docsum_gui.ui.theme import colours
from docsum_gui.ui.viewer.canvas import to_rect
from docsum_gui.ui.viewer.viewer import Viewer

SCALE = 1.4  # pixels a point, with which the sentences are as large as a comfortable screen font
MARGIN = 18  # pixels left and right
PADDING = {Kind.TITLE: 16, Kind.SENTENCE: 6, Kind.ABSTRACT: 3, Kind.PHRASES: 3, Kind.CONTENTS: 2}  # pixels above
PIN_SIDE = 15
NAMES = {Kind.SENTENCE: "Sentence,", Kind.CONTENTS: "Heading, page"}  # for a screen reader, before the label


class Sheet(PaintedList):
    def __init__(self, spotlight: Spotlight, viewer: Viewer, do: Commands) -> None:
        super().__init__("Summary sheet", "paper")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # else it would reflow as it grows
        self.passages: list[Passage] = []
        self._spotlight, self._viewer = spotlight, viewer
        self._texts = QStringListModel(self)
        self.setModel(self._texts)
        self._look: tuple[object, ...] = ()
        self._settings: dict[Passage, Setting] = {}
        self._images: dict[Passage, QImage] = {}
        self._part = 0  # which span of the current passage
        self._pointer: QPointF | None = None  # during a click
        self._menu = fill(QMenu(self), [do.pin, do.reject, RULE, do.copy, do.copy_summary])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)
        self.picked.connect(self._pick)
        self.doubleClicked.connect(
            lambda index: do.pin.trigger() if self.passages[index.row()].kind is Kind.SENTENCE else None
        )
        spotlight.switched.connect(self._start_over)
        spotlight.chosen.connect(self._refresh)
        spotlight.clipped.connect(self._refresh)
        spotlight.selected.connect(self._follow)

    def show_sentences(self) -> None:
        """Bring the key sentences into view, if the abstract or the contents have pushed them all out."""
        rows = [row for row, passage in enumerate(self.passages) if passage.kind is Kind.SENTENCE]
        if rows and not set(rows) & set(self.visible_rows()[:-1]):
            self.scrollTo(self._texts.index(rows[0] - 1), self.ScrollHint.PositionAtTop)

    def row_height(self, row: int) -> int:
        passage = self.passages[row]
        return round(self._setting(passage).height * SCALE) + PADDING.get(passage.kind, 0)

    def responds(self, row: int) -> bool:
        return self.passages[row].kind in (Kind.SENTENCE, Kind.CONTENTS)

    def paint_row(self, painter: QPainter, row: int, rect: QRectF) -> None:
        passage, reading = self.passages[row], self._spotlight.reading
        setting, corner = self._setting(passage), self._corner(passage, rect)
        if passage not in self._images:
            self._images[passage] = draw(setting, SCALE, self.devicePixelRatioF())
        if row == self.currentIndex().row() and not self.responds(row) and passage.spans:
            for band in self._bands(passage, passage.spans[self._part % len(passage.spans)]):
                painter.fillRect(band.translated(corner).adjusted(-3, 0, 3, 0), QColor(colours().chosen))
        painter.drawImage(corner, self._images[passage])
        if reading and passage.kind is Kind.SENTENCE and passage.index in reading.pinned:
            pin = icon("pin", colours().accent, PIN_SIDE)
            pin.paint(painter, round(corner.x()) + 2, round(corner.y()) + 19, PIN_SIDE, PIN_SIDE)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The reasons open below the sheet, and must not cover the sentence that they explain."""
        super().resizeEvent(event)
        if event.size().height() < event.oldSize().height() and self.currentIndex().isValid():
            self.scrollTo(self.currentIndex())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        super().mousePressEvent(event)
        self._pointer = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right go through the phrases or figures of one row."""
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: +1}.get(Qt.Key(event.key()))
        row = self.currentIndex().row()
        if step and row >= 0:
            self._open(self.passages[row], self._part + step)
        else:
            super().keyPressEvent(event)

    def _pick(self, row: int) -> None:
        passage, part = self.passages[row], 0
        if self._pointer is not None and passage.spans:
            point = self._pointer - self._corner(passage, QRectF(self.visualRect(self._texts.index(row))))
            part = int(np.argmin([_distance(point, self._bands(passage, span)) for span in passage.spans]))
        self._open(passage, part)

    def _open(self, passage: Passage, part: int) -> None:
        if not passage.spans or not (document := self._spotlight.document):
            return
        self._part = part % len(passage.spans)
        span = np.array(passage.spans[self._part], int)
        if passage.kind is Kind.FIGURES:
            self._viewer.jump(document.layout.leaves[passage.figures[self._part].leaf].page)
        elif passage.kind is Kind.PHRASES:
            self._spotlight.find_like(span)
            self._spotlight.sought.emit(span)
        else:
            self._spotlight.go_to(span)
        self.viewport().update()

    def _offer_menu(self, position: QPoint) -> None:
        self._menu.popup(self.viewport().mapToGlobal(position))

    def _start_over(self) -> None:
        self._settings.clear()
        self._images.clear()
        self._refresh()
        self.scrollToTop()

    def _refresh(self) -> None:
        """A passage shows once its words have been cut. Until the first have, bare headings would only flicker."""
        reading = self._spotlight.reading
        wanted, clippings = (reading.passages, reading.clippings) if reading else ([], {})
        warnings = reading.warnings if reading else ()  # the pane shows these above the sheet
        wanted = [passage for passage in wanted if passage.label not in warnings]
        shown = [passage for passage in wanted if not passage.spans or passage in clippings]
        current = self.passages[self.currentIndex().row()] if self.currentIndex().isValid() else None
        self.passages = shown if clippings or len(shown) == len(wanted) else []
        self._texts.setStringList([_spoken(each, clippings[each].text if each.spans else "") for each in self.passages])
        self.setAutoScroll(False)
        self.set_current(self.passages.index(current) if current in self.passages else -1)
        self._follow()
        self.setAutoScroll(True)

    def _follow(self) -> None:
        """Mark the passage that holds the selection. Phrases are part of sentences too, so the current one may stay."""
        word, row = self._spotlight.word, self.currentIndex().row()
        if row >= 0 and self.passages[row].kind is Kind.PHRASES and word is not None and self.hasFocus():
            return
        holding = (row for row, each in enumerate(self.passages) if self.responds(row) and word in each.spans[0])
        if row < 0 or not any(word in span for span in self.passages[row].spans):
            self.set_current(next(holding, -1))

    def _setting(self, passage: Passage) -> Setting:
        look = (self.viewport().width(), self.devicePixelRatioF(), colours())
        if look != self._look:
            self._look, self._settings, self._images = look, {}, {}
        if passage not in self._settings:
            clipping = self._spotlight.reading.clippings.get(passage) if self._spotlight.reading else None
            self._settings[passage] = set_passage(passage, clipping, (self.viewport().width() - 2 * MARGIN) / SCALE)
        return self._settings[passage]

    def _corner(self, passage: Passage, rect: QRectF) -> QPointF:
        return rect.topLeft() + QPointF(MARGIN, PADDING.get(passage.kind, 0))

    def _bands(self, passage: Passage, span: Rows) -> list[QRectF]:
        """Where a span lies in its passage: a rectangle for each line."""
        bands = []
        for line in self._setting(passage).lines:
            band = QRectF()
            for stamp in (stamp for stamp in line.stamps if stamp.span == span):
                band = band.united(to_rect(stamp.box))
            if not band.isNull():
                bands.append(scaled(QRectF(band.left(), line.top, band.width(), line.height), SCALE))
        return bands


def _spoken(passage: Passage, text: str) -> str:
    if not passage.spans:
        return passage.label
    return f"{NAMES.get(passage.kind, passage.kind.name.capitalize())} {passage.label}: {text or 'shown as a picture'}"


def _distance(point: QPointF, rects: list[QRectF]) -> float:
    def to(rect: QRectF) -> float:
        return max(rect.left() - point.x(), point.x() - rect.right(), rect.top() - point.y(), point.y() - rect.bottom())

    return min(map(to, rects), default=np.inf)
