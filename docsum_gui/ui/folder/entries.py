"""The rows of a folder: each document's title as it was printed, its size, state and verdict, and its hits."""

from collections.abc import Sequence
from pathlib import PurePath

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QResizeEvent

from docsum_gui.app.background import State
from docsum_gui.app.folder.entry import Entry, PackedPicture
from docsum_gui.app.folder.relevance import Relevance
from docsum_gui.app.folder.search import SHOWN_HITS, FolderSearch, HitContext, SearchResult
from docsum_gui.core.errors import LockedFile
from docsum_gui.core.marking.annotations import tags_of
from docsum_gui.core.marking.marks import Verdict
from docsum_gui.ui.controls import Index, counted, smaller
from docsum_gui.ui.images import icon, to_ink
from docsum_gui.ui.lists import PaintedList
from docsum_gui.ui.theme import HIT, MID_GREY, PIN_EDGE, colours

LEFT, RIGHT, PADDING = 42, 14, 5  # pixels; the verdict's badge stands on the left
BADGE = 20
TITLE_HEIGHT = 48  # pixels: three lines of a title at its largest
LARGEST_TITLE = 0.44  # of the picture's own size
SKIPPED_OPACITY = 0.55
SIGNS = {
    Verdict.KEEP: ("keep", PIN_EDGE.name()),
    Verdict.MAYBE: ("maybe", "#b87400"),
    Verdict.SKIP: ("close", MID_GREY),
}
Align = Qt.AlignmentFlag
STATES = {State.WAITING: "waiting", State.ANALYZING: "reading…"}


class EntryList(PaintedList):
    """Paints a row for each of `entries`. Qt's model only has their number, and a text for those in sight."""

    scrolled = Signal()  # other rows are in sight

    def __init__(self) -> None:
        super().__init__("Documents in the folder", "panel")
        self.setUniformItemSizes(True)
        self.entries: list[Entry] = []
        self.relevance: Relevance[Entry] | None = None  # if the rows are to say why they are where they are
        self.search: FolderSearch | None = None  # if they are its results
        self._clicked: int | None = None  # during a click: on which of the row's lines of hits, counting from 0
        self._inks: dict[tuple[PackedPicture, int, float, str], QImage] = {}
        self.verticalScrollBar().valueChanged.connect(self._describe_rows)

    def set_entries(self, entries: Sequence[Entry], current: Entry | None, search: FolderSearch | None) -> None:
        """Show other rows. The current one stays where it is on the screen, if it was in sight."""
        bar, before = self.verticalScrollBar(), self.currentIndex().row()
        stays = before in self.visible_rows() and self.entries[before] is current
        top, old_height = before * self.row_height(0) - bar.value(), self.row_height(0)
        self.entries, self.search = list(entries), search
        self.setAutoScroll(False)
        if (more := len(entries) - self.texts.rowCount()) > 0:
            self.texts.insertRows(self.texts.rowCount(), more)
        elif more:
            self.texts.removeRows(len(entries), -more)
        row = self.entries.index(current) if current in self.entries else -1
        if more or self.row_height(0) != old_height:
            self.doItemsLayout()
        if stays and row >= 0:
            bar.setValue(row * self.row_height(0) - top)
        self.set_current(row)
        self.setAutoScroll(True)
        self._describe_rows()
        self.viewport().update()

    def in_sight(self) -> list[Entry]:
        return [self.entries[row] for row in self.visible_rows() if row < len(self.entries)]

    def page_of_hit(self, entry: Entry) -> int:
        """The page of the entry's hit that is being clicked, or else of its first."""
        clicked = [hit for hit in self._hits(entry)[self._clicked :] if isinstance(hit, HitContext)]
        return clicked[0].page if clicked else 0

    def show_neighbours(self) -> None:
        """Scroll so that the reader sees what comes next, and the verdict just given. A clicked row stays put."""
        for step in (-1, +1, 0) if self._clicked is None else ():
            self.scrollTo(self.texts.index(self.currentIndex().row() + step))

    def tip(self, row: int) -> str:
        """All that a row shows, also for a screen reader."""
        entry = self.entries[row]
        title, warnings = (entry.preview.title, entry.preview.warnings) if entry.preview else ("", ())
        facts = [entry.given_title or title, entry.name, _size_and_state(entry), _cause(entry), self._remark(entry)]
        if result := self._result(entry):
            facts += [_hit_count(result), *result.notes, *(f"{one.label}: {one.text}" for one in self._contexts(entry))]
        return "\n".join(filter(None, (*facts, *warnings, entry.verdict)))

    def currentChanged(self, current: Index, previous: Index) -> None:
        if current.isValid() and current.row() < len(self.entries):
            self.texts.setData(current, self.tip(current.row()))  # before a screen reader asks for it
        super().currentChanged(current, previous)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._describe_rows()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        from_bottom = self.visualRect(self.indexAt(position)).bottom() - PADDING - position.y()
        self._clicked = max(SHOWN_HITS - 1 - max(from_bottom, 0) // self._hit_height(), 0)
        self.setAutoScroll(False)
        super().mousePressEvent(event)
        self.setAutoScroll(True)
        self._clicked = None

    def row_height(self, row: int) -> int:
        hits = SHOWN_HITS * self._hit_height() + 2 * PADDING if self.search else 0
        return max(TITLE_HEIGHT, 2 * self.fontMetrics().height()) + self.fontMetrics().height() + 2 * PADDING + hits

    def paint_row(self, painter: QPainter, row: int, rect: QRectF) -> None:
        entry, line_height = self.entries[row], self.fontMetrics().height()
        painter.fillRect(QRectF(14, rect.bottom() - 1, rect.width() - 14 - RIGHT, 1), QColor(colours().line))
        if self.search:
            rect = rect.adjusted(0, 0, 0, -SHOWN_HITS * self._hit_height() - 2 * PADDING)
        _paint_badge(painter, entry, QRectF(14, rect.center().y() - BADGE / 2, BADGE, BADGE))
        painter.setOpacity(SKIPPED_OPACITY if entry.verdict is Verdict.SKIP else 1)
        remark, result = self._remark(entry), self._result(entry)
        room = rect.adjusted(LEFT, 0, -RIGHT, -line_height * (2 if remark else 1))
        line = QRectF(room.x(), self._paint_title(painter, entry, room) + 2, room.width(), line_height)
        painter.setFont(smaller(self.font()))
        right = _hit_count(result) if result else _size_and_state(entry)
        _paint_line(painter, line, entry.name, right, colours().faint, is_name=True)
        if remark:
            colour = colours().trouble if entry.duplicate else colours().accent
            _paint_line(painter, line.translated(0, line_height - 2), remark, "", colour)
        if result:
            first = QRectF(14, rect.bottom() + 2, rect.width() - 14 - RIGHT, self._hit_height())
            self._paint_hits(painter, entry, first)

    def _describe_rows(self) -> None:
        for row in self.visible_rows():
            if row < len(self.entries):
                self.texts.setData(self.texts.index(row), self.tip(row))
        self.scrolled.emit()

    def _remark(self, entry: Entry) -> str:
        """One more line for a row: its duplicate, else the words that make it promising, else its tags."""
        if duplicate := entry.duplicate:
            verdict = f" ({duplicate.verdict})" if duplicate.verdict else ""
            return f"{'Copy of' if entry.shares_work_with(duplicate) else 'Same as'} {duplicate.name}{verdict}"
        reasons = self.relevance.reasons(entry) if self.relevance and not entry.verdict else []
        return f"For {', '.join(reasons)}" if reasons else " ".join(f"#{tag}" for tag in tags_of(entry.marks))

    def _result(self, entry: Entry) -> SearchResult | None:
        return (self.search.results or {}).get(entry) if self.search else None

    def _contexts(self, entry: Entry) -> list[HitContext]:
        return self.search.contexts.get(entry, []) if self.search else []

    def _hits(self, entry: Entry) -> list[str | HitContext]:
        """A row's lines of hits: the reader's own words that match, and then the page's."""
        result = self._result(entry)
        hits: list[str | HitContext] = [*result.notes[:1], *self._contexts(entry)] if result else []
        return hits[:SHOWN_HITS]

    def _hit_height(self) -> int:
        return self.fontMetrics().height() + 2

    def _paint_title(self, painter: QPainter, entry: Entry, room: QRectF) -> float:
        """Paint it in the middle of the room, and return where it ends."""
        picture = entry.preview.picture if entry.preview else None
        if entry.error:
            painter.setFont(smaller(self.font()))
            return _paint_wrapped(painter, room, _cause(entry), colours().trouble)
        if entry.given_title or not picture:
            ink = colours().ink if entry.state is State.READY else colours().faint
            stem = entry.name if len(entry.source.paths) > 1 else PurePath(entry.name).stem
            return _paint_wrapped(painter, room, entry.given_title or stem, ink)
        scale = min(LARGEST_TITLE, room.width() / picture.shape[1], (room.height() - PADDING) / picture.shape[0])
        image = self._ink(picture, round(picture.shape[1] * scale))
        height = image.deviceIndependentSize().height()
        painter.drawImage(round(room.x()), round(room.center().y() - height / 2 + 1), image)
        return room.center().y() + height / 2

    def _paint_hits(self, painter: QPainter, entry: Entry, line: QRectF) -> None:
        for shown in self._hits(entry):
            if isinstance(shown, str):
                _paint_line(painter, line, " ".join(shown.split()), "yours", colours().ink)
            else:
                room = _paint_line(painter, line, "", shown.label, colours().faint)
                self._paint_context(painter, shown, room)
            line = line.translated(0, line.height())

    def _paint_context(self, painter: QPainter, context: HitContext, room: QRectF) -> None:
        height, width = context.picture.shape
        image = self._ink(context.picture, width := round(width * room.height() / height))
        start, end = (width * edge for edge in context.hit)
        hidden = max(min((start + end - room.width()) / 2, width - room.width(), start), 0)
        painter.save()
        painter.setClipRect(room.adjusted(-2, 0, 0, 0))
        band = QRectF(room.x() + start - hidden - 2, room.y(), end - start + 4, room.height())
        painter.fillRect(band, QColor(HIT.red(), HIT.green(), HIT.blue(), 64))
        painter.drawImage(round(room.x() - hidden), round(room.y()), image)
        painter.restore()

    def _ink(self, picture: PackedPicture, width: int) -> QImage:
        """A picture at that width, in the theme's ink. Those of the rows in sight are kept."""
        ratio = self.devicePixelRatioF()
        key = (picture, width, ratio, colours().ink)
        if key not in self._inks:
            if len(self._inks) > 4 * (1 + SHOWN_HITS) * len(self.visible_rows()):
                self._inks.clear()
            image = to_ink(picture.unpack(), colours().ink)
            image = image.scaledToWidth(max(round(width * ratio), 1), Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(ratio)
            self._inks[key] = image
        return self._inks[key]


def _paint_line(painter: QPainter, line: QRectF, left: str, right: str, colour: str, is_name: bool = False) -> QRectF:
    """Paint two texts at the ends of a line, and return the room that the right one leaves."""
    painter.setPen(QColor(colours().faint))
    painter.drawText(line, Align.AlignRight, right)
    room = line.adjusted(0, 0, -(painter.fontMetrics().horizontalAdvance(right) + 8) * bool(right), 0)
    painter.setPen(QColor(colour))
    elision = Qt.TextElideMode.ElideMiddle if is_name else Qt.TextElideMode.ElideRight
    shown = painter.fontMetrics().elidedText(left, elision, round(room.width()))
    painter.drawText(room, Qt.TextFlag.TextSingleLine, shown)
    return room


def _paint_wrapped(painter: QPainter, rect: QRectF, text: str, colour: str) -> float:
    """Paint at most two lines, and return where they end."""
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, round(1.7 * rect.width()))
    wrapping = Qt.TextFlag.TextWordWrap if " " in shown else Qt.TextFlag.TextWrapAnywhere
    painter.drawText(rect, Align.AlignVCenter | wrapping, shown)
    return painter.boundingRect(rect, Align.AlignVCenter | wrapping, shown).bottom()


def _paint_badge(painter: QPainter, entry: Entry, rect: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if entry.verdict is None:
        painter.setPen(QColor(colours().grip))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(rect.adjusted(2, 2, -2, -2))
        return
    name, colour = SIGNS[entry.verdict]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(rect)
    icon(name, "white", BADGE - 4).paint(painter, rect.toRect().adjusted(2, 2, -2, -2))


def _size_and_state(entry: Entry) -> str:
    warned = bool(entry.preview and entry.preview.warnings)
    parts = (counted(entry.pages, "page") if entry.pages else "", STATES.get(entry.state), "⚠" * warned)
    return " · ".join(filter(None, parts))


def _cause(entry: Entry) -> str:
    """Why a file could not be read, without its name."""
    if isinstance(entry.error, LockedFile):
        return "Locked: select it to give the password"
    text = str(entry.error or "").removeprefix(entry.source.name).removeprefix(" is").lstrip(": ")
    return text[:1].upper() + text[1:]


def _hit_count(result: SearchResult) -> str:
    counts = (counted(result.exact, "hit") if result.exact else "", f"{result.near:,} near" if result.near else "")
    return " · ".join(filter(None, counts))
