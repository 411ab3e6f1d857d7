"""The rows of a folder: each document's title as it was printed, its size, state and verdict."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QStringListModel, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from docsum_gui.app.events import State
from docsum_gui.app.folder.entry import Entry
from docsum_gui.model.errors import LockedFile
from docsum_gui.model.marks import Verdict
from docsum_gui.pages.raster import Pixels
from docsum_gui.ui.controls import counted, smaller
from docsum_gui.ui.icons import icon
from docsum_gui.ui.images import to_ink
from docsum_gui.ui.painted_list import PaintedList
from docsum_gui.ui.theme import MID_GREY, PIN_EDGE, colours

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
STATES = {State.WAITING: "waiting", State.ANALYZING: "reading…"}
Align = Qt.AlignmentFlag


class Entries(PaintedList):
    def __init__(self) -> None:
        super().__init__("Documents in the folder", "panel")
        self.setUniformItemSizes(True)
        self.entries: list[Entry] = []
        self._texts = QStringListModel(self)
        self.setModel(self._texts)
        self._titles: dict[tuple[Entry, int, float, str], QImage] = {}

    def set_entries(self, entries: Sequence[Entry]) -> None:
        if list(entries) != self.entries:
            self.entries = list(entries)
            self._texts.setStringList([describe(entry) for entry in entries])

    def refresh(self, entry: Entry) -> None:
        if entry in self.entries:
            self._texts.setData(self._texts.index(self.entries.index(entry)), describe(entry))
            self.viewport().update()

    def tip(self, row: int) -> str:
        return describe(self.entries[row])

    def show_neighbours(self) -> None:
        """So that the reader sees what comes next, and the verdict just given."""
        for step in (-1, +1, 0):
            self.scrollTo(self._texts.index(self.currentIndex().row() + step))

    def row_height(self, row: int) -> int:
        return self._title_height() + self.fontMetrics().height() + 2 * PADDING

    def paint_row(self, painter: QPainter, row: int, rect: QRectF) -> None:
        entry, room = self.entries[row], rect.adjusted(LEFT, 0, -RIGHT, 0)
        _paint_badge(painter, entry, QRectF(14, rect.center().y() - BADGE / 2, BADGE, BADGE))
        painter.setOpacity(SKIPPED_OPACITY if entry.verdict is Verdict.SKIP else 1)
        room.setHeight(rect.height() - self.fontMetrics().height())
        bottom = self._paint_title(painter, entry, room)
        painter.setFont(smaller(self.font()))
        painter.setPen(QColor(colours().faint))
        line, size = QRectF(room.x(), bottom + 2, room.width(), self.fontMetrics().height()), _size_and_state(entry)
        painter.drawText(line, Align.AlignRight, size)
        width = round(line.width()) - painter.fontMetrics().horizontalAdvance(size) - 8
        name = painter.fontMetrics().elidedText(entry.name, Qt.TextElideMode.ElideMiddle, width)
        painter.drawText(line, Qt.TextFlag.TextSingleLine, name)

    def _paint_title(self, painter: QPainter, entry: Entry, room: QRectF) -> float:
        """In the middle of the room. Returns where it ends."""
        if entry.error:
            painter.setFont(smaller(self.font()))
            return _paint_wrapped(painter, room, _cause(entry), colours().trouble)
        if not (entry.preview and entry.preview.picture):
            ink = colours().ink if entry.state is State.READY else colours().faint
            return _paint_wrapped(painter, room, entry.source.paths[0].stem, ink)
        picture = self._title(entry, entry.preview.picture.unpack(), round(room.width()))
        height = picture.deviceIndependentSize().height()
        painter.drawImage(round(room.x()), round(room.center().y() - height / 2), picture)
        return room.center().y() + height / 2

    def _title_height(self) -> int:
        return max(TITLE_HEIGHT, 2 * self.fontMetrics().height())

    def _title(self, entry: Entry, pixels: Pixels, room: int) -> QImage:
        ratio = self.devicePixelRatioF()
        key = (entry, room, ratio, colours().ink)
        if key not in self._titles:
            if len(self._titles) > 4 * len(self.visible_rows()):
                self._titles.clear()
            scale = min(LARGEST_TITLE, room / pixels.shape[1])
            top_lines = to_ink(pixels[: round(self._title_height() / LARGEST_TITLE)], colours().ink)
            width = max(round(top_lines.width() * scale * ratio), 1)
            self._titles[key] = top_lines.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            self._titles[key].setDevicePixelRatio(ratio)
        return self._titles[key]


def describe(entry: Entry) -> str:
    """All that a row shows, in words."""
    title, warnings = (entry.preview.title, entry.preview.warnings) if entry.preview else ("", ())
    parts = (title, entry.name, _size_and_state(entry), _cause(entry), *warnings, entry.verdict)
    return "\n".join(filter(None, parts))


def _size_and_state(entry: Entry) -> str:
    parts = (
        counted(entry.pages, "page") if entry.pages else "",
        STATES.get(entry.state),
        "⚠" * bool(entry.preview and entry.preview.warnings),
    )
    return " · ".join(filter(None, parts))


def _cause(entry: Entry) -> str:
    if isinstance(entry.error, LockedFile):
        return "Locked: select it to give the password"
    cause = str(entry.error or "").removeprefix(entry.source.name).removeprefix(" is").lstrip(": ")
    return cause[:1].upper() + cause[1:]


def _paint_wrapped(painter: QPainter, rect: QRectF, text: str, colour: str) -> float:
    """At most two lines. Returns where they end."""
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
