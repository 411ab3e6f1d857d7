"""What clicks and drags on the pages do: select words, follow links, show comments and offer a menu."""

import math

import numpy as np
from PySide6.QtCore import QObject, QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu, QToolTip

from docsum_gui.app.word_index import REACH
from docsum_gui.pages.pdf.annotations import Comment, Link
from docsum_gui.ui.commands.menus import RULE, cutting_menu, fill
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import plain_tip
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.gestures import Gestures
from docsum_gui.ui.viewer.viewer import Viewer

GRAB = 1.5  # x-heights from a word within which a drag selects, so that it may begin between two lines


class Pointer(QObject):
    def __init__(self, selection: Selection, viewer: Viewer, do: Commands) -> None:
        super().__init__(viewer)
        self._selection, self._viewer = selection, viewer
        self._menu = fill(
            QMenu(viewer),
            [
                *(do.copy, do.copy_cited, do.copy_picture, RULE),
                *(do.highlight, do.note, do.topic_of_selection, RULE),
                *(do.pin, do.reject, cutting_menu(viewer, do), RULE),
                *(do.correct_word, do.end_sentence, do.correct_number, RULE),
                *(do.turn_right, do.turn_left),
            ],
        )
        gestures = Gestures(viewer, lambda position: self._word_at(position, GRAB) is not None)
        gestures.dragged.connect(self._drag)
        gestures.shift_clicked.connect(self._extend)
        gestures.clicked.connect(self._click)
        gestures.double_clicked.connect(lambda _: do.pin.trigger())
        gestures.hovered.connect(self._hover)
        gestures.rested.connect(self._show_tip)
        gestures.back.connect(do.back.trigger)
        gestures.forward.connect(do.forward.trigger)
        viewer.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        viewer.customContextMenuRequested.connect(self._offer_menu)

    def _word_at(self, position: QPointF, reach: float = REACH) -> int | None:
        index = self._selection.session.word_index if self._selection.session else None
        if not (index and len(self._viewer.arrangement)):
            return None
        page, point = self._viewer.locate(position)
        return index.word_at(page, point.x(), point.y(), reach)

    def _drag(self, start: QPointF, end: QPointF) -> None:
        fixed, moving = self._word_at(start, math.inf), self._word_at(end, math.inf)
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
        annotation, word, session = self._annotation_at(position), self._word_at(position), self._selection.session
        tips = [self._viewer.annotations.describe(annotation)] if annotation else []
        if session and word is not None:
            tips += [note.text for note in session.notes if note.text and note.span is not None and word in note.span]
        where = self._viewer.viewport().mapToGlobal(position.toPoint())
        QToolTip.showText(where, plain_tip("\n\n".join(tips)) if tips else "", self._viewer)

    def _offer_menu(self, position: QPoint) -> None:
        """A dragged selection stays, unless the menu is for a word outside it."""
        word, selection = self._word_at(position.toPointF()), self._selection
        if word is not None and not (selection.ends and word in selection.span):
            selection.select(np.array([word]))
        self._menu.popup(self._viewer.viewport().mapToGlobal(position))
