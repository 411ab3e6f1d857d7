"""The pages of the document on view: upright, highlighted, and where the reader left them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPolygonF

from docsum_gui.app.application import Application
from docsum_gui.core.document import Span
from docsum_gui.core.layout import Box
from docsum_gui.core.marking.marks import turns_of
from docsum_gui.pages.pdf.annotations import Link
from docsum_gui.store.records import Place
from docsum_gui.ui import theme
from docsum_gui.ui.commands.registry import Commands, connect, enable
from docsum_gui.ui.controls import announce
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.annotations import FileAnnotations
from docsum_gui.ui.viewer.arrangement import FIT_PAGE, FIT_WIDTH
from docsum_gui.ui.viewer.canvas import to_rect
from docsum_gui.ui.viewer.highlights import Highlights
from docsum_gui.ui.viewer.history import JumpHistory
from docsum_gui.ui.viewer.overlay import Overlay
from docsum_gui.ui.viewer.pages import PageView, ScrollPosition
from docsum_gui.ui.viewer.renderer import Renderer

ZOOM_STEP = 1.25
LEAD_IN = 0.1  # of a page, shown above a span that is sought before the pages are measured
SETTLE_MS = 400  # the place is stored once scrolling has rested this long
REST_MS = 120  # and the contents and the sheet follow it after this long
EDGE = 24  # pixels; text nearer than this to the view's edge is not yet in view


class Viewer(PageView):
    rested = Signal()  # after scrolling or zooming

    def __init__(self, application: Application, selection: Selection, renderer: Renderer, do: Commands) -> None:
        super().__init__(renderer)
        self._selection, self._do = selection, do
        self._history: JumpHistory[ScrollPosition] = JumpHistory()
        self.highlights = marks = Highlights(selection)
        self.overlay = Overlay(selection)
        self.annotations = FileAnnotations(application, selection, self)
        self.layers = [
            marks.paint_picks,
            marks.paint_notes,
            marks.paint_veil,
            marks.paint_marks,
            marks.paint_selection,
            marks.paint_hits,
            self.annotations.paint,
            self.overlay.paint,
        ]
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self._store_place)
        self.moved.connect(self._settling.start)
        resting = QTimer(self, singleShot=True, interval=REST_MS)
        resting.timeout.connect(self.rested)
        self.moved.connect(resting.start)
        self.arranged.connect(self._update_commands)
        self._marking = QTimer(self, singleShot=True, interval=0)  # a new document sends three signals at once
        self._marking.timeout.connect(self._mark_bar)
        self.arranged.connect(self._marking.start)
        self._follow_selection()
        self.annotations.changed.connect(self._update_commands)
        self._follow_commands()

    def jump(self, page: int, offset: float = 0) -> None:
        self._history.leave(self.position)
        self.go_to(ScrollPosition(page, offset))
        self._update_commands()

    def show_box(self, page: int, box: Box) -> None:
        """Bring a part of a page into view."""
        if page < len(self.arrangement):
            self._bring_into_view(self.arrangement.transform(page).mapRect(to_rect(box)))

    def follow_link(self, link: Link) -> None:
        self.focus_link(None)
        if not link.target:
            self.annotations.leave_by(link)
        elif link.target[0] < len(self.arrangement):
            page, x, y = link.target
            rect, point = self.arrangement.rect(page), self.arrangement.transform(page).map(QPointF(x, y))
            self.jump(page, min(max((point.y() - rect.top()) / rect.height(), 0), 1))

    def focus_link(self, link: Link | None) -> None:
        """Frame a link, for Enter to follow."""
        self.annotations.focused = link
        self.viewport().update()
        self._update_commands()
        if link:
            self.setFocus()
            self.show_box(link.page, link.box)
            announce(self, f"Link: {self.annotations.describe(link)}")

    def is_darkened(self, page: int) -> bool:
        return self.highlights.is_darkened(page)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._do.follow_link.trigger()
        else:
            super().keyPressEvent(event)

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
        if not (layout := self._selection.places) or len(self.arrangement) != len(layout.pages):
            return [0] * len(rows)
        return self.arrangement.tops_of(layout.pages_of(rows), layout.page_boxes(rows)).tolist()

    def _follow_selection(self) -> None:
        selection = self._selection
        selection.leaving.connect(self._store_place)
        selection.switched.connect(self._start_over)
        selection.place_loaded.connect(self._restore_place)
        selection.document_changed.connect(self._turn_upright)
        selection.reveal_requested.connect(self._seek)
        for signal in (selection.picks_changed, selection.changed, selection.text_changed):
            signal.connect(self.viewport().update)
            signal.connect(self._marking.start)

    def _follow_commands(self) -> None:
        do = self._do
        connect(
            {
                do.zoom_in: lambda: self.set_zoom(self.magnification * ZOOM_STEP),
                do.zoom_out: lambda: self.set_zoom(self.magnification / ZOOM_STEP),
                do.actual_size: lambda: self.set_zoom(1),
                do.fit_width: lambda: self.set_zoom(FIT_WIDTH),
                do.fit_page: lambda: self.set_zoom(FIT_PAGE),
                do.next_link: lambda: self._step_link(+1),
                do.previous_link: lambda: self._step_link(-1),
                do.follow_link: lambda: self.follow_link(link) if (link := self.annotations.focused) else None,
                do.turn_right: lambda: self._turn_page(+1),
                do.turn_left: lambda: self._turn_page(-1),
                do.back: lambda: self._retrace(self._history.back(self.position)),
                do.forward: lambda: self._retrace(self._history.forward(self.position)),
            }
        )
        do.dark_pages.toggled.connect(self._darken)
        do.skim.toggled.connect(self._skim)

    def _start_over(self) -> None:
        self._history = JumpHistory()
        self.set_turns({})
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
        """Turn the pages as the analysis and the reader say. While a turned page is read again, the others stay."""
        leaves = self._selection.document.layout.leaves if self._selection.document else ()
        found = {leaf.page: leaf.quarter_turns for leaf in leaves} or dict(self.turns)
        turns = found | (turns_of(session.marks) if (session := self._selection.session) else {})
        self.set_turns({page: quarters for page, quarters in turns.items() if quarters})

    def _turn_page(self, quarters: int) -> None:
        if session := self._selection.session:
            page = self.page
            session.edit.turn_page(page, quarters)
            self._turn_upright()
            self.go_to(ScrollPosition(page, 0))

    def _seek(self, span: Span) -> None:
        if len(span) and not len(self.arrangement) and (document := self._selection.document):  # before its pages
            layout = document.layout
            page, top = int(layout.pages_of(span)[0]), layout.page_boxes(span[:1])[0, 1]
            self.go_to(ScrollPosition(page, max(top / layout.pages[page].height - LEAD_IN, 0)))
        if not (lines := self.rects_of(span)):
            return
        whole = QRectF()
        for line in lines:
            whole = whole.united(line)
        self._bring_into_view(whole if whole.height() < self.area.height() - 2 * EDGE else lines[0])

    def _bring_into_view(self, target: QRectF) -> None:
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

    def _darken(self, on: bool) -> None:
        self.highlights.dark_pages = on
        self.window().update()

    def _step_link(self, step: int) -> None:
        """Go on from the framed link if it is on a page on view, and otherwise from the page on view."""
        links, focused = self.annotations.links, self.annotations.focused
        if focused and (self.is_gliding or focused.page in self.arrangement.pages_in(self.area)):
            place = [link is focused for link in links].index(True) + step
        else:
            place = sum(link.page < self.page + (step < 0) for link in links) - (step < 0)
        self.focus_link(links[place % len(links)])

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
        enable(self.annotations.links, do.next_link, do.previous_link)
        enable(self.annotations.focused, do.follow_link)
        enable(len(self.arrangement), do.turn_right, do.turn_left)
        enable(self._history.behind, do.back)
        enable(self._history.ahead, do.forward)
        do.fit_width.setChecked(self.zoom == FIT_WIDTH)
        do.fit_page.setChecked(self.zoom == FIT_PAGE)
