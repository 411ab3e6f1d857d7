"""The mouse on the pages: it selects words, pans, zooms, follows links, shows comments and offers a menu."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QHelpEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from docsum_gui.app.word_index import REACH
from docsum_gui.pages.pdf.annotations import Comment, Link
from docsum_gui.ui.commands.menus import cutting_menu
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import NOTCH, RULE, menu_of, offer_menu, plain_tip
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.viewer import Viewer

GRAB = 1.5  # x-heights from a word within which a drag selects, so that it may begin between two lines
ZOOM_PER_NOTCH = 1.15
SCROLL_MS = 30  # between two steps of scrolling, while a selection is dragged beyond the view's edge


class Pointer(QObject):
    """A drag that begins on text selects. One that begins off it, or with the middle button, pans."""

    def __init__(self, selection: Selection, viewer: Viewer, do: Commands) -> None:
        super().__init__(viewer)
        self._selection, self._viewer, self._do = selection, viewer, do
        self._grip: QPointF | None = None  # the point of the column that the button went down on
        self._pointer = QPointF()  # in the viewport, like all positions here
        self._dragging = self._selecting = False
        self._scrolling = QTimer(self, interval=SCROLL_MS)
        self._scrolling.timeout.connect(self._scroll_towards_pointer)
        viewer.viewport().setMouseTracking(True)
        viewer.viewport().installEventFilter(self)
        viewer.moved.connect(self._drag_selection)
        items = [
            *(do.copy, do.copy_cited, do.copy_picture, RULE),
            *(do.highlight, do.note, do.topic_of_selection, RULE),
            *(do.pin, do.reject, cutting_menu(viewer, do), RULE),
            *(do.correct_word, do.end_sentence, do.correct_number, RULE),
            *(do.turn_right, do.turn_left),
        ]
        offer_menu(viewer, menu_of(viewer, items), self._select_for_menu)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent) and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / NOTCH), event.position())
        elif isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(1 + event.value(), event.position())
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self._show_tip(event.pos().toPointF())
        elif isinstance(event, QMouseEvent):
            self._follow(event)
        else:
            return False
        return True

    def _zoom(self, factor: float, about: QPointF) -> None:
        if self._grip is None:  # the grip would be another point of the column afterwards
            self._viewer.set_zoom(self._viewer.magnification * factor, about)

    def _follow(self, event: QMouseEvent) -> None:
        kind, position, left = event.type(), event.position(), event.button() == Qt.MouseButton.LeftButton
        if kind == QEvent.Type.MouseMove:
            self._move(position)
        elif kind == QEvent.Type.MouseButtonRelease:
            clicked = left and self._grip is not None and not self._dragging
            self._grip, self._dragging = None, False
            self._scrolling.stop()
            if clicked:
                (self._extend if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else self._click)(position)
            self._hover(position)
        elif event.button() == Qt.MouseButton.BackButton:
            self._do.back.trigger()
        elif event.button() == Qt.MouseButton.ForwardButton:
            self._do.forward.trigger()
        elif kind == QEvent.Type.MouseButtonDblClick and left:
            self._do.pin.trigger()
        elif event.button() != Qt.MouseButton.RightButton:
            self._grip = position + self._viewer.area.topLeft()
            self._selecting = left and self._word_at(position, GRAB) is not None

    def _move(self, position: QPointF) -> None:
        viewer, self._pointer = self._viewer, position
        if self._grip is None:
            self._hover(position)
            return
        corner = self._grip - position
        self._dragging |= (corner - viewer.area.topLeft()).manhattanLength() >= QApplication.startDragDistance()
        if self._dragging and self._selecting:
            self._drag_selection()
            if not self._scrolling.isActive():
                self._scrolling.start()
        elif self._dragging:
            viewer.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            viewer.horizontalScrollBar().setValue(round(corner.x()))
            viewer.bar.setValue(round(corner.y()))

    def _scroll_towards_pointer(self) -> None:
        """The further the pointer is beyond an edge, the faster."""
        viewer = self._viewer
        for bar, at, size in (
            (viewer.horizontalScrollBar(), self._pointer.x(), viewer.area.width()),
            (viewer.bar, self._pointer.y(), viewer.area.height()),
        ):
            bar.setValue(bar.value() + round(min(at, 0) + max(at - size, 0)))

    def _word_at(self, position: QPointF, reach: float = REACH) -> int | None:
        if not ((index := self._selection.word_index) and len(self._viewer.arrangement)):
            return None
        page, point = self._viewer.locate(position)
        return index.word_at(page, point.x(), point.y(), reach)

    def _drag_selection(self) -> None:
        if self._grip is not None and self._dragging and self._selecting:
            start = self._grip - self._viewer.area.topLeft()
            fixed, moving = self._word_at(start, math.inf), self._word_at(self._pointer, math.inf)
            if fixed is not None and moving is not None:
                self._selection.select_between(fixed, moving)

    def _extend(self, position: QPointF) -> None:
        selection, moving = self._selection, self._word_at(position, math.inf)
        if moving is not None:
            fixed = selection.ends[0] if selection.ends else selection.word
            selection.select_between(moving if fixed is None else fixed, moving)

    def _annotation_at(self, position: QPointF) -> Link | Comment | None:
        viewer = self._viewer
        return viewer.annotations.at(*viewer.locate(position)) if len(viewer.arrangement) else None

    def _click(self, position: QPointF) -> None:
        if isinstance(annotation := self._annotation_at(position), Link):
            self._viewer.follow_link(annotation)
            return
        if (word := self._word_at(position)) is None:
            self._selection.select()
        else:
            self._selection.find_like(np.array([word]))
            self._selection.word_clicked.emit()
        if annotation:
            self._show_tip(position)

    def _hover(self, position: QPointF) -> None:
        shape = Qt.CursorShape.ArrowCursor if self._word_at(position, GRAB) is None else Qt.CursorShape.IBeamCursor
        on_link = isinstance(self._annotation_at(position), Link)
        self._viewer.viewport().setCursor(Qt.CursorShape.PointingHandCursor if on_link else shape)

    def _show_tip(self, position: QPointF) -> None:
        """Show the comment, the link's target or the reader's notes that lie there."""
        annotation, word, notes = self._annotation_at(position), self._word_at(position), self._selection.notes
        tips = [self._viewer.annotations.describe(annotation)] if annotation else []
        tips += [note.text for note in notes if note.text and note.span is not None and word in note.span]
        where = self._viewer.viewport().mapToGlobal(position.toPoint())
        QToolTip.showText(where, plain_tip("\n\n".join(tips)) if tips else "", self._viewer)

    def _select_for_menu(self, position: QPoint) -> bool:
        """A dragged selection stays, unless the menu is for a word outside it."""
        word, selection = self._word_at(position.toPointF()), self._selection
        if word is not None and not (selection.ends and word in selection.span):
            selection.select(np.array([word]))
        return True
