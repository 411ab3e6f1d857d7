"""The pointer on the pages: click, drag to pan, and wheel or pinch to zoom."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from docsum_gui.ui.viewer.pages import PageView

ZOOM_PER_NOTCH = 1.15
NOTCH = 120  # eighths of a degree, as Qt counts a wheel


class Gestures(QObject):
    """Turns mouse events into signals, with positions in the viewport."""

    clicked = Signal(QPointF)
    double_clicked = Signal(QPointF)
    hovered = Signal(QPointF)
    back = Signal()
    forward = Signal()

    def __init__(self, view: PageView) -> None:
        super().__init__(view)
        self._view = view
        self._grip: QPointF | None = None  # the point of the column that the button went down on
        self._dragging = False
        view.viewport().setMouseTracking(True)
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent) and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / NOTCH), event.position())
            return True
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(1 + event.value(), event.position())
            return True
        if isinstance(event, QMouseEvent):
            self._follow(event)
            return True
        return False

    def _zoom(self, factor: float, about: QPointF) -> None:
        self._view.set_zoom(self._view.magnification * factor, about)

    def _follow(self, event: QMouseEvent) -> None:
        kind, position, left = event.type(), event.position(), event.button() == Qt.MouseButton.LeftButton
        if kind == QEvent.Type.MouseMove:
            self._move(position)
        elif kind == QEvent.Type.MouseButtonRelease:
            if left and self._grip is not None and not self._dragging:
                self.clicked.emit(position)
            self._grip, self._dragging = None, False
            self.hovered.emit(position)
        elif event.button() == Qt.MouseButton.BackButton:
            self.back.emit()
        elif event.button() == Qt.MouseButton.ForwardButton:
            self.forward.emit()
        elif kind == QEvent.Type.MouseButtonDblClick and left:
            self.double_clicked.emit(position)
        elif event.button() != Qt.MouseButton.RightButton:
            self._grip = position + self._view.area.topLeft()

    def _move(self, position: QPointF) -> None:
        if self._grip is None:
            self.hovered.emit(position)
            return
        corner = self._grip - position
        self._dragging |= (corner - self._view.area.topLeft()).manhattanLength() >= QApplication.startDragDistance()
        if self._dragging:
            self._view.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self._view.horizontalScrollBar().setValue(round(corner.x()))
            self._view.bar.setValue(round(corner.y()))
