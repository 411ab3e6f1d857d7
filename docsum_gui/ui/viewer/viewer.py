"""The pages of the document on view: upright, highlighted, and where the reader left them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPolygonF

from docsum_gui.app.application import Application
from docsum_gui.core.document import Span
from docsum_gui.core.layout import Box
from docsum_gui.core.marking.marks import turns_of
from docsum_gui.pages.pdf.annotations import Link
from docsum_gui.store.records import Place
from docsum_gui.ui import theme
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import announce, delayed
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.annotations import FileAnnotations
from docsum_gui.ui.viewer.arrangement import FIT_PAGE, FIT_WIDTH
from docsum_gui.ui.viewer.canvas import to_rect
from docsum_gui.ui.viewer.highlights import Highlights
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
        self._behind: list[ScrollPosition] = []  # the places that the reader has jumped from
        self._ahead: list[ScrollPosition] = []  # and those that Back has left
        self.highlights, self.overlay = Highlights(selection, do), Overlay(selection)
        self.annotations = FileAnnotations(application, selection, self)
        self.layers = [self.highlights.paint, self.annotations.paint, self.overlay.paint]
        self.moved.connect(delayed(self, SETTLE_MS, self._store_place).start)
        self.moved.connect(delayed(self, REST_MS, self.rested.emit).start)
        marking = delayed(self, 0, self._mark_bar)  # a new document sends three signals at once
        self.arranged.connect(marking.start)
        for signal in (selection.picks_changed, selection.changed, selection.text_changed):
            signal.connect(self.viewport().update)
            signal.connect(marking.start)
        selection.leaving.connect(self._store_place)
        selection.switched.connect(self._start_over)
        selection.place_loaded.connect(self._restore_place)
        selection.document_changed.connect(self._turn_upright)
        selection.reveal_requested.connect(self._seek)
        self._bind(do)

    def jump(self, page: int, offset: float = 0) -> None:
        self._leave()
        self.go_to(ScrollPosition(page, offset))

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
        if link:
            self.setFocus()
            self.show_box(link.page, link.box)
            announce(self, f"Link: {self.annotations.describe(link)}")

    def is_darkened(self, page: int) -> bool:
        return self.highlights.is_darkened(page)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.annotations.focused:
            self.follow_link(self.annotations.focused)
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

    def _bind(self, do: Commands) -> None:
        def has_pages() -> int:
            return len(self.arrangement)

        do.zoom_in.bind(lambda: self.set_zoom(self.magnification * ZOOM_STEP), when=has_pages)
        do.zoom_out.bind(lambda: self.set_zoom(self.magnification / ZOOM_STEP), when=has_pages)
        do.actual_size.bind(lambda: self.set_zoom(1), when=has_pages)
        do.fit_width.bind(lambda: self.set_zoom(FIT_WIDTH), when=has_pages, checked=lambda: self.zoom == FIT_WIDTH)
        do.fit_page.bind(lambda: self.set_zoom(FIT_PAGE), when=has_pages, checked=lambda: self.zoom == FIT_PAGE)
        do.turn_right.bind(lambda: self._turn_page(+1), when=has_pages)
        do.turn_left.bind(lambda: self._turn_page(-1), when=has_pages)
        do.next_link.bind(lambda: self._step_link(+1), when=lambda: self.annotations.links)
        do.previous_link.bind(lambda: self._step_link(-1), when=lambda: self.annotations.links)
        do.back.bind(lambda: self._retrace(self._behind, self._ahead), when=lambda: self._behind)
        do.forward.bind(lambda: self._retrace(self._ahead, self._behind), when=lambda: self._ahead)
        do.skim.bind(self.viewport().update)
        self.arranged.connect(do.refresh)
        self.annotations.changed.connect(do.refresh)

    def _start_over(self) -> None:
        self._behind, self._ahead = [], []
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
            self._leave()
            self.reveal(target)

    def _leave(self) -> None:
        """Keep the present place for Back."""
        if self._behind[-1:] != [self.position]:
            self._behind.append(self.position)
        self._ahead.clear()
        self._do.refresh()

    def _retrace(self, places: list[ScrollPosition], left: list[ScrollPosition]) -> None:
        left.append(self.position)
        self.go_to(places.pop())

    def _step_link(self, step: int) -> None:
        """Go on from the framed link if it is on a page on view, and otherwise from the page on view."""
        links, focused = self.annotations.links, self.annotations.focused
        if focused and (self.is_gliding or focused.page in self.arrangement.pages_in(self.area)):
            place = [link is focused for link in links].index(True) + step
        else:
            place = sum(link.page < self.page + (step < 0) for link in links) - (step < 0)
        self.focus_link(links[place % len(links)])

    def _mark_bar(self) -> None:
        summary, hits, ticks = self._selection.summary, self._selection.hits, []
        if summary:
            rows = [hit[0] for hit in hits] + [summary.document.sentences[index].words[0] for index in summary.chosen]
            colours = [theme.HIT] * len(hits)
            colours += [theme.PIN_EDGE if index in summary.pinned else theme.PICK_EDGE for index in summary.chosen]
            tops = self.tops_of(np.array(rows, int))
            ticks = [(top / self.arrangement.height, colour) for top, colour in zip(tops, colours, strict=True)]
        self.bar.set_ticks(ticks)
