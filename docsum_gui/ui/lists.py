"""Lists that paint their own rows. Qt's list view under them brings the keyboard and the screen reader."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from docsum_gui.ui.controls import Index, plain_tip, smaller
from docsum_gui.ui.theme import colours

KEYBOARD_FOCUS = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange
WHEEL_STEP = 30  # pixels; a notch is three
SIDE, MARGIN = 14, 8  # pixels beside the text of a captioned row, and above and below it
MAX_LISTED = 400  # characters of that text
WRAP = Qt.TextFlag.TextWordWrap


class PaintedList(QListView):
    picked = Signal(int)  # the reader made this row current, or clicked it again

    def __init__(self, name: str, look: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("look", look)
        self.texts = QStringListModel(self)  # a row for each, with what a screen reader says
        self.setModel(self.texts)
        self.setItemDelegate(_Delegate(self))
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.verticalScrollBar().setSingleStep(WHEEL_STEP)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.pressed.connect(lambda index: self.picked.emit(index.row()))
        self.activated.connect(lambda index: self.picked.emit(index.row()))

    def row_height(self, row: int) -> int:
        raise NotImplementedError

    def paint_row(self, painter: QPainter, row: int, rect: QRectF) -> None:
        raise NotImplementedError

    def responds(self, row: int) -> bool:
        """Whether the row lights up as a whole, under the pointer and when it is current."""
        return True

    def tip(self, row: int) -> str:
        return ""

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row = self.indexAt(event.pos()).row()
            tip = self.tip(row) if row >= 0 else ""
            QToolTip.showText(event.globalPos(), tip and plain_tip(tip), self)
            return True
        return super().viewportEvent(event)

    def set_current(self, row: int) -> None:
        """Follow a change made elsewhere, without `picked`. A row of -1 is none."""
        if row != self.currentIndex().row():
            self.setCurrentIndex(self.model().index(row, 0))

    def visible_rows(self) -> range:
        middle = self.viewport().width() // 2
        first, last = (self.indexAt(QPoint(middle, y)).row() for y in (0, self.viewport().height() - 1))
        return range(max(first, 0), last + 1 if last >= 0 else self.model().rowCount())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before:
            self.picked.emit(self.currentIndex().row())

    def keyboardSearch(self, search: str) -> None:
        """Ignore typed letters, which are commands here."""


class CaptionedList(PaintedList):
    """Each row is a text under a faint caption."""

    def __init__(self, name: str) -> None:
        super().__init__(name, "panel")
        self.rows: list[tuple[str, str]] = []

    def set_rows(self, rows: Iterable[tuple[str, str]], current: int) -> None:
        self.rows = [(caption, text if len(text) <= MAX_LISTED else f"{text[:MAX_LISTED]}…") for caption, text in rows]
        self.texts.setStringList(["\n".join(row).strip() for row in self.rows])
        self.set_current(current)

    def row_height(self, row: int) -> int:
        return sum(self._heights(row)) + 2 * MARGIN

    def paint_row(self, painter: QPainter, row: int, rect: QRectF) -> None:
        room, (caption, text) = rect.adjusted(SIDE, MARGIN, -SIDE, 0), self.rows[row]
        painter.setPen(QColor(colours().ink))
        painter.drawText(room.adjusted(0, self._heights(row)[0], 0, 0), WRAP, text)
        painter.setPen(QColor(colours().faint))
        painter.setFont(smaller(self.font()))
        painter.drawText(room, WRAP, caption)

    def _heights(self, row: int) -> list[int]:
        room = QRect(0, 0, self.viewport().width() - 2 * SIDE, 0)
        pieces = zip((smaller(self.font()), self.font()), self.rows[row], strict=True)
        return [QFontMetrics(font).boundingRect(room, WRAP, text).height() + 2 if text else 0 for font, text in pieces]


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: PaintedList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self._view.row_height(index.row()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rect, theme = QRectF(option.rect), colours()
        state = option.state
        selected = QStyle.StateFlag.State_Selected in state
        focused = KEYBOARD_FOCUS in state
        hovered = QStyle.StateFlag.State_MouseOver in state
        lit = (selected or hovered) and self._view.responds(index.row())
        painter.save()
        if lit or focused:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.accent)) if focused else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(theme.chosen if selected else theme.hover) if lit else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(rect.adjusted(5.5, 1.5, -5.5, -1.5), 7, 7)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self._view.paint_row(painter, index.row(), rect)
        painter.restore()
