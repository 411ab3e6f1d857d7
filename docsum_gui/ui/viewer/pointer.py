"""What clicks and drags on the pages do: select words, follow links, show comments and offer a menu."""

import numpy as np
from PySide6.QtCore import QObject, QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu, QToolTip

from docsum_gui.pages.annotations import Comment, Link
from docsum_gui.ui.commands import Commands
from docsum_gui.ui.controls import plain_tip
from docsum_gui.ui.menus import RULE, fill
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.gestures import Gestures
from docsum_gui.ui.viewer.viewer import Viewer


class Pointer(QObject):
    def __init__(self, selection: Selection, viewer: Viewer, do: Commands) -> None:
        super().__init__(viewer)
        self._selection, self._viewer = selection, viewer
        self._menu = fill(
            QMenu(viewer), [do.pin, do.reject, do.copy, RULE, do.start_here, do.end_here, do.clear_bounds]
        )
        gestures = Gestures(viewer, lambda position: False)
        gestures.clicked.connect(self._click)
        gestures.double_clicked.connect(lambda _: do.pin.trigger())
        gestures.hovered.connect(self._hover)
        gestures.rested.connect(self._show_tip)
        gestures.back.connect(do.back.trigger)
        gestures.forward.connect(do.forward.trigger)
        viewer.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        viewer.customContextMenuRequested.connect(self._offer_menu)

    def _word_at(self, position: QPointF) -> int | None:
        if not (self._selection.session and self._selection.session.word_index and len(self._viewer.arrangement)):
            return None
        page, point = self._viewer.locate(position)
        return self._selection.session.word_index.word_at(page, point.x(), point.y())

    def _annotation_at(self, position: QPointF) -> Link | Comment | None:
        viewer = self._viewer
        return viewer.annotations.at(*viewer.locate(position)) if len(viewer.arrangement) else None

    def _click(self, position: QPointF) -> None:
        if isinstance(annotation := self._annotation_at(position), Link):
            self._viewer.follow_link(annotation)
            return
        word = self._word_at(position)
        self._selection.select() if word is None else self._selection.find_like(np.array([word]))
        self._show_tip(position)

    def _hover(self, position: QPointF) -> None:
        shapes = Qt.CursorShape
        if isinstance(self._annotation_at(position), Link):
            self._viewer.viewport().setCursor(shapes.PointingHandCursor)
        else:
            self._viewer.viewport().setCursor(
                shapes.ArrowCursor if self._word_at(position) is None else shapes.IBeamCursor
            )

    def _show_tip(self, position: QPointF) -> None:
        annotation = self._annotation_at(position)
        tip = self._viewer.annotations.describe(annotation) if annotation else ""
        QToolTip.showText(self._viewer.viewport().mapToGlobal(position.toPoint()), tip and plain_tip(tip), self._viewer)

    def _offer_menu(self, position: QPoint) -> None:
        if (word := self._word_at(position.toPointF())) is not None:
            self._selection.select(np.array([word]))
        self._menu.popup(self._viewer.viewport().mapToGlobal(position))
