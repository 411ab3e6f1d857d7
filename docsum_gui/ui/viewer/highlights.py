"""Picks, marks, the selection and search hits, painted over the pages line by line."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from docsum_gui.core.document import Document, Span
from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Ints
from docsum_gui.summary.summarize import Summary
from docsum_gui.ui import theme
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.canvas import DARK_PAGE, pen

Quad = list[QPointF]  # on the page, clockwise from the text's top left

SIDE_MARGIN, TOP_MARGIN = 0.16, 0.13  # of a line's height, so that the ink does not touch the highlight's edge
MAX_LEADING = 0.6  # of a line's height; lines further apart are outlined one by one
ON_BLACK = 300  # percent darker, so that white ink stands out from its highlight
MAX_OUTLINES = 5000  # kept; each step of a drag makes another
VEIL = 190  # opacity of 255; skim mode leaves the rest just legible


class Highlights:
    def __init__(self, selection: Selection, do: Commands) -> None:
        self._selection, self._do = selection, do
        self._outlined: Layout | None = None  # of which the outlines are
        self._negatives: set[int] = set()
        self._outlines: dict[bytes, dict[int, list[Quad]]] = {}
        self._hit_pages: dict[Qt.PenStyle, tuple[Sequence[Span], Ints]] = {}
        selection.document_changed.connect(self._start_over)

    def is_darkened(self, page: int) -> bool:
        """Whether the page is to be inverted, which only the dark theme does. A negative is dark already."""
        return theme.colours() is theme.DARK and self._do.dark_pages.isChecked() and page not in self._negatives

    def outlines(self, span: Span) -> dict[int, list[Quad]]:
        """By page, a quadrilateral for each line of the span."""
        key, layout = span.astype(np.int32).tobytes(), self._selection.places
        if layout is not self._outlined or len(self._outlines) > MAX_OUTLINES:
            self._outlined, self._outlines = layout, {}
        if key not in self._outlines and layout:
            by_page = defaultdict(list)
            for page, quad in layout.line_quads(span):
                by_page[page].append(_padded([QPointF(x, y) for x, y in quad.tolist()]))
            self._outlines[key] = dict(by_page)
        return self._outlines.get(key, {})

    def paint(self, painter: QPainter, page: int) -> None:
        if summary := self._selection.summary:
            veil = [self._paint_veil] if self._do.skim.isChecked() and summary.document.sentences else []
            for layer in (
                self.paint_picks,
                self._paint_notes,
                *veil,
                self._paint_marks,
                self._paint_selection,
                self._paint_hits,
            ):
                painter.save()
                layer(painter, page, summary)
                painter.restore()

    def paint_picks(self, painter: QPainter, page: int, summary: Summary) -> None:
        for indices, colour in (({*summary.chosen} - summary.pinned, theme.PICK), (summary.pinned, theme.PIN)):
            self._tint(painter, page, self._sentences(summary.document, indices, page), colour)

    def _paint_veil(self, painter: QPainter, page: int, summary: Summary) -> None:
        """Dim all but the title, the headings, the picks and the selection."""
        document, span = summary.document, self._selection.span
        spans = [heading.words for heading in document.headings] + ([] if document.title is None else [document.title])
        clear = self._lines(document, spans, page) + self._sentences(document, summary.chosen, page)
        clear += self._of(span[document.layout.pages_of(span) == page], page)
        veil = _path(clear).simplified()
        veil.addRect(0, 0, *document.layout.pages[page])
        veil.setFillRule(Qt.FillRule.OddEvenFill)
        colour = QColor(DARK_PAGE if self._is_black(page) else Qt.GlobalColor.white)
        colour.setAlpha(VEIL)
        painter.fillPath(veil, colour)

    def _paint_marks(self, painter: QPainter, page: int, summary: Summary) -> None:
        """Draw rejections, pins and bounds as shapes, so that no mark depends on its colour alone."""
        document = summary.document
        painter.setPen(pen(theme.NEUTRAL, 1.5))
        for line in self._sentences(document, summary.rejected, page):
            painter.drawLine((line[0] + line[3]) / 2, (line[1] + line[2]) / 2)
        painter.setPen(pen(theme.PIN_EDGE, 7))
        for index in summary.pinned:
            painter.drawPoints([line[0] for line in self._of(document.sentences[index].words[:1], page)])
        painter.setPen(pen(theme.PIN_EDGE, 2.5))
        for row, corners in ((document.edits.bounds.first, (1, 0, 3)), (document.edits.bounds.last, (0, 1, 2))):
            for word in [] if row is None else self._of(np.array([row]), page):
                painter.drawPolyline(_bracket(*(word[corner] for corner in corners)))

    def _paint_notes(self, painter: QPainter, page: int, summary: Summary) -> None:
        """Tint and underline the reader's highlights. One that has a note gets a square at its end."""
        noted = [(note.span, note.text) for note in self._selection.notes if note.span is not None]
        lines = self._lines(summary.document, [span for span, _ in noted], page)
        painter.setPen(pen(theme.NOTED_EDGE, 1.5))
        painter.drawLines([QLineF(line[3], line[2]) for line in lines])
        square = pen(theme.NOTED_EDGE, 9)
        square.setCapStyle(Qt.PenCapStyle.SquareCap)
        painter.setPen(square)
        ends = [span[-1:] for span, text in noted if text]
        painter.drawPoints([line[1] for line in self._lines(summary.document, ends, page)])
        self._tint(painter, page, lines, theme.NOTED)

    def _paint_selection(self, painter: QPainter, page: int, summary: Summary) -> None:
        """Outline the selected words, and dot the doubtful ones among them."""
        if not len(span := self._selection.span):
            return
        span = span[summary.document.layout.pages_of(span) == page]  # a drag may cover a whole book
        outline = _path(_joined(self._of(span, page)))
        if self._selection.ends:
            painter.fillPath(outline, theme.DRAGGED)
        painter.strokePath(outline.simplified(), pen(theme.PIN_EDGE, 1.5))
        if transcript := self._selection.transcript:
            painter.setPen(pen(theme.HIT, 2, Qt.PenStyle.DotLine))
            for row in span[transcript.doubtful[span]]:
                painter.drawLines([QLineF(word[3], word[2]) for word in self._of(row[None], page)])

    def _paint_hits(self, painter: QPainter, page: int, summary: Summary) -> None:
        """Frame the hits, the near ones with dashes, and tint the current one."""
        selection, layout = self._selection, self._selection.places or summary.document.layout
        exact = selection.exact if selection.query else selection.hits
        for hits, style in ((exact, Qt.PenStyle.SolidLine), (selection.near, Qt.PenStyle.DashLine)):
            if style not in self._hit_pages or self._hit_pages[style][0] is not hits:  # there may be thousands
                self._hit_pages[style] = hits, _pages(layout, hits)
            painter.strokePath(_path(self._lines_on(page, *self._hit_pages[style])), pen(theme.HIT, 1.2, style))
        if selection.hit is not None:
            style = Qt.PenStyle.SolidLine if selection.hits is exact else Qt.PenStyle.DashLine
            painter.setPen(pen(theme.HIT, 2.5, style))
            painter.setBrush(QColor(theme.HIT.red(), theme.HIT.green(), theme.HIT.blue(), 50))
            painter.drawPath(_path(self._of(selection.hits[selection.hit], page)))

    def _tint(self, painter: QPainter, page: int, lines: list[Quad], colour: QColor) -> None:
        black, mode = self._is_black(page), QPainter.CompositionMode  # both modes tint the paper and leave the ink
        painter.setCompositionMode(mode.CompositionMode_Screen if black else mode.CompositionMode_Multiply)
        painter.fillPath(_path(lines), colour.darker(ON_BLACK) if black else colour)

    def _start_over(self) -> None:
        leaves = self._selection.document.layout.leaves if self._selection.document else ()
        self._negatives = {leaf.page for leaf in leaves if leaf.negative}
        self._outlined, self._outlines = None, {}

    def _is_black(self, page: int) -> bool:
        return page in self._negatives or self.is_darkened(page)

    def _sentences(self, document: Document, indices: Iterable[int], page: int) -> list[Quad]:
        return self._lines(document, [document.sentences[index].words for index in indices], page)

    def _lines(self, document: Document, spans: Sequence[Span], page: int) -> list[Quad]:
        return self._lines_on(page, spans, _pages(document.layout, spans))

    def _lines_on(self, page: int, spans: Sequence[Span], pages: Ints) -> list[Quad]:
        near = np.flatnonzero((pages.min(axis=1) <= page) & (page <= pages.max(axis=1)))
        return [line for index in near.tolist() for line in self._of(spans[index], page)]

    def _of(self, span: Span, page: int) -> list[Quad]:
        return self.outlines(span).get(page, [])


def _pages(layout: Layout, spans: Sequence[Span]) -> Ints:
    """The pages of each span's first and last word."""
    return layout.pages_of(np.array([(span[0], span[-1]) for span in spans], int).reshape(-1, 2))


def _padded(quad: Quad) -> Quad:
    down = quad[3] - quad[0]
    across = QLineF(quad[0], quad[1])
    across.setLength(SIDE_MARGIN * QLineF(quad[0], quad[3]).length())
    x, y = across.p2() - across.p1(), down * TOP_MARGIN
    return [quad[0] - x - y, quad[1] + x - y, quad[2] + x + y, quad[3] - x + y]


def _joined(lines: list[Quad]) -> list[Quad]:
    """Each line reaches down to the next, so that a sentence gets one outline."""
    joined = []
    for line, following in pairwise(lines):
        down = QLineF(line[0], line[3])
        gap = QPointF.dotProduct(following[0] - line[3], line[3] - line[0]) / max(down.length(), 1) ** 2
        reach = (line[3] - line[0]) * (gap + 0.05 if -0.05 < gap < MAX_LEADING else 0)
        joined.append([line[0], line[1], line[2] + reach, line[3] + reach])
    return joined + lines[-1:]


def _bracket(far_top: QPointF, top: QPointF, bottom: QPointF) -> QPolygonF:
    """A square bracket on one side of a word."""
    arm = QLineF(top, far_top)
    arm.setLength(QLineF(top, bottom).length() / 3)
    inwards, taller = arm.p2() - top, (top - bottom) / 5
    return QPolygonF([top + taller + inwards, top + taller, bottom - taller, bottom - taller + inwards])


def _path(lines: Iterable[Quad]) -> QPainterPath:
    """One shape, so that lines that overlap are not painted twice."""
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for line in lines:
        path.addPolygon(QPolygonF(line))
        path.closeSubpath()
    return path
