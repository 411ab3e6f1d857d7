"""The summary sheet, reflowed to the pane: a row for each passage."""

from bisect import bisect_left

import numpy as np
from PySide6.QtCore import QModelIndex, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent

from docsum_gui.app.application import Application
from docsum_gui.core.transcript import Transcript
from docsum_gui.sheet.content import ABSTRACT
from docsum_gui.sheet.passages import Passage, PassageKind
from docsum_gui.ui.commands.quoting import spoken
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import NOTCH, RULE, delayed, menu_of, offer_menu
from docsum_gui.ui.images import icon
from docsum_gui.ui.lists import PaintedList
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.summary.rows import MARGIN, RowCache, RowStyle, SheetRow, scaled
from docsum_gui.ui.theme import colours
from docsum_gui.ui.viewer.viewer import Viewer

PIN = QRectF(2, 18, 15, 15)  # pixels from a sentence's corner: under its page number
CHEVRON, CHEVRON_TOP = 16, 15  # pixels: its side, and its place beside the name of a section
TEXT_SIZES = (80, 90, 100, 115, 130, 150, 175, 200, 250, 300, 400)  # percent
SPOKEN_NAMES = {PassageKind.CONTENTS: "Heading", PassageKind.PHRASES: "Key phrases"}
WHOLE_ROWS = (PassageKind.SENTENCE, PassageKind.HIGHLIGHT, PassageKind.CONTENTS, PassageKind.PART)  # light up as one


class SheetView(PaintedList):
    part_chosen = Signal(int)
    phrase_chosen = Signal(object)  # a span

    def __init__(self, application: Application, selection: Selection, viewer: Viewer, do: Commands) -> None:
        super().__init__("Summary sheet", "paper")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # else it would reflow as it grows
        self.passages: list[Passage] = []
        self.rows: list[SheetRow] = []  # one for each
        self._application, self._selection, self._viewer, self._do = application, selection, viewer, do
        self._cache = RowCache()
        self._speech: dict[Passage, str] = {}
        self._transcript: Transcript | None = None  # from which that was made
        self._scope: object = None  # the part and the topic that the rows are about
        self._part_in_view = self._turned = 0
        self._span = 0  # which span of the current passage
        self._pointer: QPointF | None = None  # during a click
        self._soon = delayed(self, 1, self._refresh)
        marking, copying = (do.pin, do.reject, do.note, do.note_document), (do.copy, do.copy_cited, do.copy_picture)
        viewing = do.larger_text, do.smaller_text, do.figures
        offer_menu(self, menu_of(self, [*marking, RULE, *copying, do.copy_summary, RULE, *viewing]))
        do.larger_text.bind(lambda: self._resize_text(+1))
        do.smaller_text.bind(lambda: self._resize_text(-1))
        self.picked.connect(self._pick)
        self.doubleClicked.connect(self._pin)
        selection.switched.connect(self._start_over)
        selection.picks_changed.connect(self._refresh)
        selection.word_images_changed.connect(self._refresh)
        selection.changed.connect(self._follow)
        viewer.rested.connect(self._follow_page)

    @property
    def is_whole(self) -> bool:
        """Whether all that the summary holds has been cut and set."""
        return 0 < len(self.passages) == len(self._wanted()) and not self._cache.unfinished

    def show_sentences(self) -> None:
        """Bring the key sentences into view, if none is."""
        rows = [row for row, passage in enumerate(self.passages) if passage.kind is PassageKind.SENTENCE]
        if rows and not set(rows) & set(self.visible_rows()[:-1]):
            self.scrollTo(self.texts.index(rows[0] - 1), self.ScrollHint.PositionAtTop)

    def row_height(self, row: int) -> int:
        return self.rows[row].height

    def responds(self, row: int) -> bool:
        return self.passages[row].kind in WHOLE_ROWS

    def paint_row(self, painter: QPainter, row: int, rect: QRectF) -> None:
        passage, drawn, summary = self.passages[row], self.rows[row], self._selection.summary
        zoom = drawn.look.zoom
        painter.translate(rect.topLeft())
        if passage.spans and not self.responds(row) and row == self.currentIndex().row():
            for band in drawn.bands(passage.spans[self._span % len(passage.spans)]):
                painter.fillRect(band.adjusted(-3, 0, 3, 0), QColor(colours().chosen))
        painter.drawImage(drawn.corner, drawn.image)
        if passage.kind is PassageKind.SECTION:
            chevron = icon("down" if self._is_folded(passage) else "up", colours().faint, CHEVRON)
            place = QRectF(rect.width() - MARGIN - CHEVRON, CHEVRON_TOP * zoom, CHEVRON, CHEVRON)
            chevron.paint(painter, drawn.directed(place))
        elif summary and passage.kind is PassageKind.SENTENCE and passage.index in summary.pinned:
            place = scaled(PIN, zoom).translated(drawn.corner)
            icon("pin", colours().accent, round(PIN.width() * zoom)).paint(painter, drawn.directed(place))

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

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._turned += event.angleDelta().y()  # a touchpad sends fractions of a notch
            notches = int(self._turned / NOTCH)
            self._turned -= notches * NOTCH
            self._resize_text(notches)
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        super().mousePressEvent(event)
        self._pointer = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right go through the phrases or figures of one row, and Enter does what a click does."""
        steps: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: +1}
        if event.key() in steps and self.currentIndex().isValid():
            passage = self.passages[self.currentIndex().row()]
            self._open(passage, self._span + steps[event.key()] * (-1 if passage.right_to_left else 1))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._activate(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and index == self.currentIndex():
            self._activate(index)

    def _activate(self, index: QModelIndex) -> None:
        """Fold a section, summarize a part, or turn the summary to a key phrase."""
        if not index.isValid():
            return
        passage = self.passages[index.row()]
        if passage.kind is PassageKind.SECTION:  # it stays folded in every document
            self._application.remember(**{_fold_setting(passage): not self._is_folded(passage)})
            self._refresh()
        elif passage.kind is PassageKind.PART:
            self.part_chosen.emit(passage.index)
        elif passage.kind is PassageKind.PHRASES:
            self.phrase_chosen.emit(np.array(passage.spans[self._span % len(passage.spans)], int))

    def _pick(self, row: int) -> None:
        place = 0
        if self._pointer is not None and self.passages[row].spans:
            corner = self.visualRect(self.texts.index(row)).topLeft().toPointF()
            place = self.rows[row].nearest_span(self._pointer - corner)
        self._open(self.passages[row], place)

    def _open(self, passage: Passage, place: int) -> None:
        if not passage.spans or not (document := self._selection.document):
            return
        self._span = place % len(passage.spans)
        span = np.array(passage.spans[self._span], int)
        if passage.kind is PassageKind.FIGURES:
            self._viewer.jump(document.layout.leaves[passage.figures[self._span].leaf].page)
        elif passage.kind is PassageKind.PHRASES:
            self._selection.find_like(span)
            self._selection.reveal_requested.emit(span)
        else:
            self._selection.go_to(span)
        self.viewport().update()

    def _pin(self, index: QModelIndex) -> None:
        if self.passages[index.row()].kind is PassageKind.SENTENCE:
            self._do.pin.trigger()

    def _start_over(self) -> None:
        self._cache, self._speech = RowCache(), {}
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
        return self._application.settings.recall(_fold_setting(section), section.label == ABSTRACT)

    def _spoken(self, passage: Passage) -> str:
        """What a screen reader says for a row."""
        session = self._selection.session
        if not (session and passage.spans):
            return passage.label
        if passage not in self._speech:
            spans = [np.array(span, int) for span in passage.spans]
            words = spoken(session, spans, "; " if passage.kind is PassageKind.PHRASES else " ") or "shown as a picture"
            name = SPOKEN_NAMES.get(passage.kind, passage.kind.name.capitalize())
            is_cited = passage.page and passage.kind is not PassageKind.FIGURES
            self._speech[passage] = f"{name}, page {passage.page}: {words}" if is_cited else f"{name}: {words}"
        return self._speech[passage]

    def _resize_text(self, steps: int) -> None:
        place = bisect_left(TEXT_SIZES, self._application.settings.recall("text_size", 100)) + steps
        self._application.remember(text_size=TEXT_SIZES[min(max(place, 0), len(TEXT_SIZES) - 1)])
        self._refresh()

    def _look(self) -> RowStyle:
        zoom = self._application.settings.recall("text_size", 100) / 100
        return RowStyle(self.viewport().width(), self.devicePixelRatioF(), colours(), zoom)

    def _refresh(self) -> None:
        session, summary = self._selection.session, self._selection.summary
        if (transcript := self._selection.transcript) is not self._transcript:
            self._transcript, self._speech = transcript, {}
        if (scope := summary and (summary.part, summary.query)) != self._scope:
            self._scope = scope
            self.scrollToTop()
        rows = self._cache.of(self._wanted(), session.word_images.images if session else {}, self._look())
        current = self.passages[self.currentIndex().row()] if self.currentIndex().isValid() else None
        self.passages, self.rows = [passage for passage, _ in rows], [drawn for _, drawn in rows]
        self.texts.setStringList(list(map(self._spoken, self.passages)))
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
            whole = (row for row, passage in enumerate(self.passages) if self.responds(row) and passage.spans)
            self.set_current(next((row for row in whole if word in self.passages[row].spans[0]), -1))

    def _follow_page(self) -> None:
        """In an overview, bring the part that the reader has scrolled to into sight."""
        summary, before = self._selection.summary, self._part_in_view
        self._part_in_view = summary.document.part_of_page(self._viewer.page) if summary else 0
        parts = {passage.index: row for row, passage in enumerate(self.passages) if passage.kind is PassageKind.PART}
        row = parts.get(self._part_in_view)
        if self._part_in_view != before and row is not None and not self.hasFocus():
            self.scrollTo(self.texts.index(row if row > min(parts.values()) else 0), self.ScrollHint.PositionAtTop)

    def _holds(self, passage: Passage, word: int) -> bool:
        in_phrases = passage.kind is PassageKind.PHRASES and self.hasFocus() and bool(self._selection.hits)
        return in_phrases or any(word in span for span in passage.spans)


def _fold_setting(section: Passage) -> str:
    """The name under which a section's folding is remembered. A topic is the reader's own text, and is left out."""
    return f"folded {section.label.partition('“')[0]}"
