"""The pages of the document on view: upright, highlighted, and where the reader left them."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QPolygonF
from PySide6.QtWidgets import QMenu

from docsum_gui.model.document import Span
from docsum_gui.store.records import Place
from docsum_gui.ui import theme
from docsum_gui.ui.commands import Commands, connect, enable
from docsum_gui.ui.menus import RULE, fill
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.arrangement import FIT_PAGE, FIT_WIDTH
from docsum_gui.ui.viewer.gestures import Gestures
from docsum_gui.ui.viewer.highlights import Highlights
from docsum_gui.ui.viewer.history import JumpHistory
from docsum_gui.ui.viewer.overlay import Overlay
from docsum_gui.ui.viewer.pages import PageView, ScrollPosition
from docsum_gui.ui.viewer.renderer import Renderer

ZOOM_STEP = 1.25
SETTLE_MS = 400  # the place is stored once scrolling has rested this long
EDGE = 24  # pixels; text nearer than this to the view's edge is not yet in view


class Viewer(PageView):
    def __init__(self, selection: Selection, renderer: Renderer, do: Commands) -> None:
        super().__init__(renderer)
        self._selection, self._do = selection, do
        self._history: JumpHistory[ScrollPosition] = JumpHistory()
        self.highlights = marks = Highlights(selection)
        self.overlay = Overlay(selection)
        self.layers = [
            marks.paint_picks,
            marks.paint_veil,
            marks.paint_marks,
            marks.paint_selection,
            self.overlay.paint,
        ]
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self._store_place)
        self.moved.connect(self._settling.start)
        self.arranged.connect(self._update_commands)
        self.arranged.connect(self._mark_bar)
        self._follow_selection()
        self._follow_pointer()
        self._follow_commands()

    def jump(self, page: int) -> None:
        self._history.leave(self.position)
        self.go_to(ScrollPosition(page, 0))
        self._update_commands()

    def rects_of(self, span: Span) -> list[QRectF]:
        """Where each line of a span lies in the column."""
        pages = [each for each in self.highlights.outlines(span).items() if each[0] < len(self.arrangement)]
        return [
            self.arrangement.transform(page).map(QPolygonF(line)).boundingRect()
            for page, lines in pages
            for line in lines
        ]

    def is_heading_for(self, span: Span) -> bool:
        """Whether the span is on view, or the view is on its way there."""
        return self.is_gliding or any(self.area.intersects(line) for line in self.rects_of(span))

    def tops_of(self, rows: Span) -> list[float]:
        """How far down the column each of these words lies."""
        if not (document := self._selection.document) or len(self.arrangement) != len(document.layout.pages):
            return [0] * len(rows)
        return self.arrangement.tops_of(document.layout.pages_of(rows), document.layout.page_boxes(rows)).tolist()

    def _follow_selection(self) -> None:
        selection = self._selection
        selection.leaving.connect(self._store_place)
        selection.switched.connect(self._start_over)
        selection.place_loaded.connect(self._restore_place)
        selection.document_changed.connect(self._turn_upright)
        selection.reveal_requested.connect(self._seek)
        for signal in (selection.picks_changed, selection.changed):
            signal.connect(self.viewport().update)
            signal.connect(self._mark_bar)

    def _follow_pointer(self) -> None:
        gestures = Gestures(self)
        gestures.clicked.connect(self._click)
        gestures.double_clicked.connect(lambda _: self._do.pin.trigger())
        gestures.hovered.connect(self._hover)
        gestures.back.connect(self._do.back.trigger)
        gestures.forward.connect(self._do.forward.trigger)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)

    def _follow_commands(self) -> None:
        do = self._do
        connect(
            {
                do.zoom_in: lambda: self.set_zoom(self.magnification * ZOOM_STEP),
                do.zoom_out: lambda: self.set_zoom(self.magnification / ZOOM_STEP),
                do.actual_size: lambda: self.set_zoom(1),
                do.fit_width: lambda: self.set_zoom(FIT_WIDTH),
                do.fit_page: lambda: self.set_zoom(FIT_PAGE),
                do.back: lambda: self._retrace(self._history.back(self.position)),
                do.forward: lambda: self._retrace(self._history.forward(self.position)),
            }
        )
        do.skim.toggled.connect(self._skim)
        self._menu = fill(QMenu(self), [do.pin, do.reject, do.copy, RULE, do.start_here, do.end_here, do.clear_bounds])

    def _start_over(self) -> None:
        self._history = JumpHistory()
        self._renderer.show(self._selection.session.source if self._selection.session else None)
        self.set_zoom(FIT_PAGE if self.zoom == FIT_PAGE else FIT_WIDTH)  # a way of fitting holds for a whole folder
        self.go_to(ScrollPosition(0, 0))

    def _store_place(self) -> None:
        if self._selection.session and len(self.arrangement):
            self._selection.session.set_place(Place(*self.position, self.zoom))

    def _restore_place(self) -> None:
        session = self._selection.session
        if session and session.place != Place() and self.position == (0, 0):  # unless the reader was quicker
            page, offset, zoom = session.place
            self.set_zoom(zoom)
            self.go_to(ScrollPosition(page, offset))

    def _turn_upright(self) -> None:
        leaves = self._selection.document.layout.leaves if self._selection.document else ()
        self.set_turns({leaf.page: turns for leaf in leaves if (turns := leaf.quarter_turns)})

    def _seek(self, span: Span) -> None:
        if not (lines := self.rects_of(span)):
            return
        whole = QRectF()
        for line in lines:
            whole = whole.united(line)
        target = whole if whole.height() < self.area.height() - 2 * EDGE else lines[0]
        if not self.area.adjusted(0, EDGE, 0, -EDGE).contains(target):
            self._history.leave(self.position)
            self.reveal(target)
            self._update_commands()

    def _retrace(self, position: ScrollPosition) -> None:
        self.go_to(position)
        self._update_commands()

    def _skim(self, on: bool) -> None:
        self.highlights.skim = on
        self.viewport().update()

    def _word_at(self, position: QPointF) -> int | None:
        if not (self._selection.session and len(self.arrangement)):
            return None
        page, point = self.locate(position)
        return self._selection.session.word_at(page, point.x(), point.y())

    def _click(self, position: QPointF) -> None:
        word = self._word_at(position)
        self._selection.select() if word is None else self._selection.find_like(np.array([word]))

    def _hover(self, position: QPointF) -> None:
        shape = Qt.CursorShape.ArrowCursor if self._word_at(position) is None else Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)

    def _offer_menu(self, position: QPoint) -> None:
        if (word := self._word_at(position.toPointF())) is not None:
            self._selection.select(np.array([word]))
        self._menu.popup(self.viewport().mapToGlobal(position))

    def _mark_bar(self) -> None:
        session, document, ticks = self._selection.session, self._selection.document, []
        if session and document:
            rows = [hit[0] for hit in self._selection.hits] + [document.sentences[i].words[0] for i in session.chosen]
            colours = [theme.HIT] * len(self._selection.hits)
            colours += [theme.PIN_EDGE if index in session.pinned else theme.PICK_EDGE for index in session.chosen]
            tops = self.tops_of(np.array(rows, int))
            ticks = [(top / self.arrangement.height, colour) for top, colour in zip(tops, colours, strict=True)]
        self.bar.set_ticks(ticks)

    def _update_commands(self) -> None:
        do = self._do
        enable(len(self.arrangement), do.zoom_in, do.zoom_out, do.actual_size, do.fit_width, do.fit_page, do.go_to_page)
        enable(self._history.behind, do.back)
        enable(self._history.ahead, do.forward)
        do.fit_width.setChecked(self.zoom == FIT_WIDTH)
        do.fit_page.setChecked(self.zoom == FIT_PAGE)
