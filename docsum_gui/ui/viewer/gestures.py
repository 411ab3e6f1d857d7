"""The pointer on the pages: click, drag to select or to pan, and wheel or pinch to zoom."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from docsum_gui.ui.viewer.pages import PageView

ZOOM_PER_NOTCH = 1.15
NOTCH = 120  # eighths of a degree, as Qt counts a wheel
SCROLL_MS = 30  # between two steps of scrolling, while a selection is dragged beyond the view's edge


class Gestures(QObject):
    """Turns mouse events into signals, with positions in the viewport.

    A drag that begins on text selects. One that begins off it, or with the middle button, pans.
    """

    clicked = Signal(QPointF)
    shift_clicked = Signal(QPointF)
    double_clicked = Signal(QPointF)
    dragged = Signal(QPointF, QPointF)  # where the selection began, and where it ends now
    hovered = Signal(QPointF)
    rested = Signal(QPointF)  # long enough for a tool tip
    back = Signal()
    forward = Signal()

    def __init__(self, view: PageView, is_on_text: Callable[[QPointF], bool]) -> None:
        super().__init__(view)
        self._view, self._is_on_text = view, is_on_text
        self._grip: QPointF | None = None  # the point of the column that the button went down on
        self._pointer = QPointF()
        self._dragging = self._selecting = False
        self._scrolling = QTimer(self, interval=SCROLL_MS)
        self._scrolling.timeout.connect(self._scroll_towards_pointer)
        view.viewport().setMouseTracking(True)
        view.viewport().installEventFilter(self)
        view.moved.connect(self._drag_selection)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent) and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / NOTCH), event.position())
        elif isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(1 + event.value(), event.position())
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self.rested.emit(event.pos().toPointF())
        elif isinstance(event, QMouseEvent):
            self._follow(event)
        else:
            return False
        return True

    def _zoom(self, factor: float, about: QPointF) -> None:
        if self._grip is None:  # the grip would be another point of the column afterwards
            self._view.set_zoom(self._view.magnification * factor, about)

    def _follow(self, event: QMouseEvent) -> None:
        kind, position, left = event.type(), event.position(), event.button() == Qt.MouseButton.LeftButton
        if kind == QEvent.Type.MouseMove:
            self._move(position)
        elif kind == QEvent.Type.MouseButtonRelease:
            clicked = left and self._grip is not None and not self._dragging
            self._grip, self._dragging = None, False
            self._scrolling.stop()
            if clicked:
                shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
                (self.shift_clicked if shifted else self.clicked).emit(position)
            self.hovered.emit(position)
        elif event.button() == Qt.MouseButton.BackButton:
            self.back.emit()
        elif event.button() == Qt.MouseButton.ForwardButton:
            self.forward.emit()
        elif kind == QEvent.Type.MouseButtonDblClick and left:
            self.double_clicked.emit(position)
        elif event.button() != Qt.MouseButton.RightButton:
            self._grip = position + self._view.area.topLeft()
            self._selecting = left and self._is_on_text(position)

    def _move(self, position: QPointF) -> None:
        self._pointer = position
        if self._grip is None:
            self.hovered.emit(position)
            return
        corner = self._grip - position
        self._dragging |= (corner - self._view.area.topLeft()).manhattanLength() >= QApplication.startDragDistance()
        if self._dragging and self._selecting:
            self._drag_selection()
            if not self._scrolling.isActive():
                self._scrolling.start()
        elif self._dragging:
            self._view.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self._view.horizontalScrollBar().setValue(round(corner.x()))
            self._view.bar.setValue(round(corner.y()))

    def _drag_selection(self) -> None:
        if self._grip is not None and self._dragging and self._selecting:
            self.dragged.emit(self._grip - self._view.area.topLeft(), self._pointer)

    def _scroll_towards_pointer(self) -> None:
        """The further the pointer is beyond an edge, the faster."""
        view = self._view
        for bar, at, size in (
            (view.horizontalScrollBar(), self._pointer.x(), view.area.width()),
            (view.bar, self._pointer.y(), view.area.height()),
        ):
            bar.setValue(bar.value() + round(min(at, 0) + max(at - size, 0)))
