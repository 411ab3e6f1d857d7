"""Draws what each step of the analysis saw. It is off by default."""

from bisect import bisect_left
from enum import Enum

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QTransform

from docsum_gui.core.document import Document, Role
from docsum_gui.core.words import NO_TERM, Ints
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.viewer.canvas import to_rect

# Okabe and Ito's colours.
BLUE, ORANGE, GREEN, VERMILION, PURPLE, GREY = map(
    QColor, ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#888")
)
ROLE_COLOURS = {
    Role.BODY: BLUE,
    Role.TITLE: VERMILION,
    Role.ABSTRACT: GREEN,
    Role.HEADING: ORANGE,
    Role.CAPTION: PURPLE,
}
SAME_SIZE = 0.1  # x-heights within this share of the body's are drawn as the body font
GOLDEN = 0.618034  # of the colour wheel: a step that keeps classes with close numbers far apart in hue
WASH = 0.28  # opacity


class OverlayStep(Enum):
    """Each value tells how to read the drawing."""

    BLOCKS = "Blocks are numbered in reading order, each with its role."
    FONTS = "Blue is the body's size, orange larger, grey smaller. Bold is framed and italic underlined."
    CLASSES = "Words of one class share a colour and a number. Words seen once are left plain."
    STOP_WORDS = "Stop words are grey, and keywords green and framed."
    SENTENCES = "A bar ends each sentence, and ¶ opens each paragraph."


class Overlay:
    def __init__(self, selection: Selection) -> None:
        self.step: OverlayStep | None = None
        self._selection = selection

    def paint(self, painter: QPainter, page: int) -> None:
        if not self.step or not (summary := self._selection.summary):
            return
        document, ranking = summary.document, summary.ranking
        for number in (number for number, leaf in enumerate(document.layout.leaves) if leaf.page == page):
            painter.save()
            painter.setTransform(
                QTransform(*document.layout.leaves[number].homography.T.ravel().tolist()), combine=True
            )
            rows = np.flatnonzero(document.words.leaf == number)
            match self.step:
                case OverlayStep.BLOCKS:
                    _blocks(painter, document, number)
                case OverlayStep.FONTS:
                    _fonts(painter, document, rows)
                case OverlayStep.CLASSES:
                    _classes(painter, document, rows)
                case OverlayStep.STOP_WORDS:
                    terms = document.words.term[rows]
                    keywords = [document.words.term[keyword.words[0]] for keyword in ranking.keywords]
                    _wash(painter, document, rows[np.isin(terms, list(ranking.stop_terms))], GREY)
                    _wash(painter, document, rows[np.isin(terms, keywords)], GREEN, framed=True)
                case OverlayStep.SENTENCES:
                    _sentences(painter, document, number)
            painter.restore()


def _blocks(painter: QPainter, document: Document, leaf: int) -> None:
    for number, block in enumerate(document.blocks, 1):
        if block.leaf == leaf:
            _framed(
                painter, to_rect(block.box), f"{number} {block.role.name.lower()}", ROLE_COLOURS.get(block.role, GREY)
            )
    for figure in document.figures:
        if figure.leaf == leaf:
            _framed(painter, to_rect(figure.box), "figure", PURPLE)


def _fonts(painter: QPainter, document: Document, rows: Ints) -> None:
    words = document.words
    relative = words.size[rows] / np.median(words.size) - 1 if len(rows) else rows
    _wash(painter, document, rows[abs(relative) <= SAME_SIZE], BLUE)
    _wash(painter, document, rows[relative > SAME_SIZE], ORANGE)
    _wash(painter, document, rows[relative < -SAME_SIZE], GREY)
    painter.setPen(QPen(VERMILION, 0.6))
    for rect in _rects(document, rows[words.bold[rows] > 0.5]):
        painter.drawRect(rect)
    for rect in _rects(document, rows[words.italic[rows] > 0.5]):
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())


def _classes(painter: QPainter, document: Document, rows: Ints) -> None:
    terms = document.words.term
    rows = rows[terms[rows] != NO_TERM]
    rows = rows[np.bincount(terms[terms != NO_TERM])[terms[rows]] > 1]
    _use_font(painter, 3)
    for rect, term in zip(_rects(document, rows), terms[rows].tolist(), strict=True):
        painter.fillRect(rect, QColor.fromHsvF(term * GOLDEN % 1, 1, 1, WASH))
        painter.setPen(QColor.fromHsvF(term * GOLDEN % 1, 1, 0.5))
        painter.drawText(rect.topLeft(), str(term))


def _sentences(painter: QPainter, document: Document, leaf: int) -> None:
    _use_font(painter, 9)
    leaves = document.words.leaf
    for whole, colour in ((document.abstract, GREEN), (document.sentences, VERMILION)):
        first, stop = (bisect_left(whole, edge, key=lambda each: leaves[each.words[0]]) for edge in (leaf, leaf + 1))
        if not (sentences := whole[max(first - 1, 0) : stop]):  # the one before may end on this leaf
            continue
        firsts, lasts = np.array([(sentence.words[0], sentence.words[-1]) for sentence in sentences]).T
        openings = firsts[np.diff([sentence.paragraph for sentence in sentences], prepend=-2) != 0]
        for rect in _rects(document, lasts[leaves[lasts] == leaf]):
            painter.fillRect(QRectF(rect.right() + 0.5, rect.top() - 2, 1.8, rect.height() + 4), colour)
        painter.setPen(BLUE)
        for rect in _rects(document, openings[leaves[openings] == leaf]):
            painter.drawText(rect.topLeft() + QPointF(-7, 7), "¶")


def _wash(painter: QPainter, document: Document, rows: Ints, colour: QColor, framed: bool = False) -> None:
    painter.setPen(QPen(colour, 0.6) if framed else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(QColor.fromRgbF(colour.redF(), colour.greenF(), colour.blueF(), WASH))
    painter.drawRects(_rects(document, rows))
    painter.setBrush(Qt.BrushStyle.NoBrush)


def _framed(painter: QPainter, rect: QRectF, name: str, colour: QColor) -> None:
    _use_font(painter, 6)
    rect = rect.adjusted(-1.5, -1.5, 1.5, 1.5)
    painter.setPen(QPen(colour, 0.8))
    painter.drawRect(rect)
    tag = QRectF(rect.left(), rect.top() - 7, painter.fontMetrics().horizontalAdvance(name) + 4, 7)
    painter.fillRect(tag, colour)
    painter.setPen(Qt.GlobalColor.white)
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, name)


def _rects(document: Document, rows: Ints) -> list[QRectF]:
    return [QRectF(x0, y0, x1 - x0, y1 - y0) for x0, y0, x1, y1 in document.words.box[rows].tolist()]


def _use_font(painter: QPainter, points: int) -> None:
    font = QFont(painter.font())
    font.setPixelSize(points)
    painter.setFont(font)
