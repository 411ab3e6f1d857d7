"""The summary sheet, reflowed to the pane: a row for each passage."""

import numpy as np
from PySide6.QtCore import QModelIndex, QPoint, QPointF, QRectF, QStringListModel, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu

from docsum_gui.app.application import Application
from docsum_gui.sheet.content import Passage, PassageKind
from docsum_gui.ui.commands import Commands
from docsum_gui.ui.icons import icon
from docsum_gui.ui.menus import RULE, fill
from docsum_gui.ui.painted_list import PaintedList
from docsum_gui.ui.preferences import recall, remember
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.summary.row_cache import MARGIN, RowCache, RowStyle, SheetRow
from docsum_gui.ui.theme import colours
from docsum_gui.ui.viewer.viewer import Viewer

PIN = QRectF(2, 18, 15, 15)  # pixels from a sentence's corner: under its page number
CHEVRON, CHEVRON_TOP = 16, 15  # pixels: its side, and its place beside the name of a part


class SheetView(PaintedList):
    def __init__(self, application: Application, selection: Selection, viewer: Viewer, do: Commands) -> None:
        super().__init__("Summary sheet", "paper")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # else it would reflow as it grows
        self.passages: list[Passage] = []
        self.rows: list[SheetRow] = []  # one for each
        self._application, self._selection, self._viewer, self._do = application, selection, viewer, do
        self._texts = QStringListModel(self)
        self.setModel(self._texts)
        self._cache = RowCache()
        self._part = 0  # which span of the current passage
        self._pointer: QPointF | None = None  # during a click
        self._soon = QTimer(self, singleShot=True, interval=1)
        self._soon.timeout.connect(self._refresh)
        self._menu = fill(QMenu(self), [do.pin, do.reject, RULE, do.copy, do.copy_summary])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)
        self.picked.connect(self._pick)
        self.clicked.connect(self._fold)
        self.doubleClicked.connect(self._pin)
        selection.switched.connect(self._start_over)
        selection.picks_changed.connect(self._refresh)
        selection.word_images_changed.connect(self._refresh)
        selection.changed.connect(self._follow)

    @property
    def is_whole(self) -> bool:
        """Whether all that the summary holds has been cut and set."""
        return 0 < len(self.passages) == len(self._wanted()) and not self._cache.unfinished

    def show_sentences(self) -> None:
        """Bring the key sentences into view, if the abstract or the contents have pushed them all out."""
        rows = [row for row, passage in enumerate(self.passages) if passage.kind is PassageKind.SENTENCE]
        if rows and not set(rows) & set(self.visible_rows()[:-1]):
            self.scrollTo(self._texts.index(rows[0] - 1), self.ScrollHint.PositionAtTop)

    def row_height(self, row: int) -> int:
        return self.rows[row].height

    def responds(self, row: int) -> bool:
        return self.passages[row].kind in (PassageKind.SENTENCE, PassageKind.CONTENTS)

    def paint_row(self, painter: QPainter, row: int, rect: QRectF) -> None:
        passage, drawn, session = self.passages[row], self.rows[row], self._selection.session
        painter.translate(rect.topLeft())
        if passage.spans and not self.responds(row) and row == self.currentIndex().row():
            for band in drawn.bands(passage.spans[self._part % len(passage.spans)]):
                painter.fillRect(band.adjusted(-3, 0, 3, 0), QColor(colours().chosen))
        painter.drawImage(drawn.corner, drawn.image)
        if passage.kind is PassageKind.SECTION:
            chevron = icon("down" if self._is_folded(passage) else "up", colours().faint, CHEVRON)
            chevron.paint(painter, round(rect.width()) - MARGIN - CHEVRON, CHEVRON_TOP, CHEVRON, CHEVRON)
        elif session and passage.kind is PassageKind.SENTENCE and passage.index in session.pinned:
            icon("pin", colours().accent, round(PIN.width())).paint(painter, PIN.translated(drawn.corner).toRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.rows and self.rows[0].look != self._look():  # another theme or screen
            self._soon.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._refresh()
        elif event.size().height() < event.oldSize().height() and self.currentIndex().isValid():
            self.scrollTo(self.currentIndex())  # the reasons open below, and must not cover their sentence

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        super().mousePressEvent(event)
        self._pointer = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right go through the phrases or figures of one row, and Enter folds a part."""
        steps: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: +1}
        if event.key() in steps and self.currentIndex().isValid():
            self._open(self.passages[self.currentIndex().row()], self._part + steps[event.key()])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._fold(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _pick(self, row: int) -> None:
        part = 0
        if self._pointer is not None and self.passages[row].spans:
            corner = self.visualRect(self._texts.index(row)).topLeft().toPointF()
            part = self.rows[row].nearest_span(self._pointer - corner)
        self._open(self.passages[row], part)

    def _open(self, passage: Passage, part: int) -> None:
        if not passage.spans or not (document := self._selection.document):
            return
        self._part = part % len(passage.spans)
        span = np.array(passage.spans[self._part], int)
        if passage.kind is PassageKind.FIGURES:
            self._viewer.jump(document.layout.leaves[passage.figures[self._part].leaf].page)
        elif passage.kind is PassageKind.PHRASES:
            self._selection.find_like(span)
            self._selection.reveal_requested.emit(span)
        else:
            self._selection.go_to(span)
        self.viewport().update()

    def _pin(self, index: QModelIndex) -> None:
        if self.passages[index.row()].kind is PassageKind.SENTENCE:
            self._do.pin.trigger()

    def _offer_menu(self, position: QPoint) -> None:
        self._menu.popup(self.viewport().mapToGlobal(position))

    def _start_over(self) -> None:
        self._cache = RowCache()
        self._refresh()
        self.scrollToTop()

    def _wanted(self) -> list[Passage]:
        """Until the first words have been cut, bare headings would only flicker. Warnings stand above the sheet."""
        session = self._selection.session
        if not session or (not session.word_images.images and any(passage.spans for passage in session.passages)):
            return []
        warnings = session.summary.warnings if session.summary else ()
        wanted, folded = [], False
        for passage in session.passages:
            if passage.kind is PassageKind.SECTION:
                folded = self._is_folded(passage)
            if passage.kind is PassageKind.SECTION or not (folded or passage.label in warnings):
                wanted.append(passage)
        return wanted

    def _is_folded(self, section: Passage) -> bool:
        return recall(self._application, f"folded {section.label}", False)

    def _fold(self, index: QModelIndex) -> None:
        """A part stays folded in every document: long abstracts need not push the key sentences out of sight."""
        if index.isValid() and (section := self.passages[index.row()]).kind is PassageKind.SECTION:
            remember(self._application, **{f"folded {section.label}": not self._is_folded(section)})
            self._refresh()

    def _look(self) -> RowStyle:
        return RowStyle(self.viewport().width(), self.devicePixelRatioF(), colours())

    def _refresh(self) -> None:
        session = self._selection.session
        rows = self._cache.of(self._wanted(), session.word_images.images if session else {}, self._look())
        current = self.passages[self.currentIndex().row()] if self.currentIndex().isValid() else None
        self.passages, self.rows = [passage for passage, _ in rows], [drawn for _, drawn in rows]
        self._texts.setStringList([drawn.spoken for drawn in self.rows])
        self.setAutoScroll(False)
        self.set_current(self.passages.index(current) if current and current in self.passages else -1)
        self._follow()
        self.setAutoScroll(True)
        if self._cache.unfinished:
            self._soon.start()

    def _follow(self) -> None:
        """Mark the sentence or heading that holds the selection, unless the current passage holds it already."""
        word, current = self._selection.word, self.currentIndex().row()
        if word is None:
            self.set_current(current if current >= 0 and not self.passages[current].spans else -1)
        elif current < 0 or not self._holds(self.passages[current], word):
            rows = (row for row, passage in enumerate(self.passages) if self.responds(row) and word in passage.spans[0])
            self.set_current(next(rows, -1))

    def _holds(self, passage: Passage, word: int) -> bool:
        stepping_through_a_phrase = (
            passage.kind is PassageKind.PHRASES and self.hasFocus() and bool(self._selection.hits)
        )
        return stepping_through_a_phrase or any(word in span for span in passage.spans)
