"""The sheet's passages, set for the pane and drawn in its colours. A step of the slider sets only the new one."""

import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter

from docsum_gui.core.quoting.quotation import Rows
from docsum_gui.sheet.passages import Passage, PassageKind
from docsum_gui.sheet.reflow import set_passage
from docsum_gui.sheet.typeset import Label, Tone, TypesetPassage
from docsum_gui.sheet.word_images import PassageImages
from docsum_gui.ui.images import to_image, to_ink
from docsum_gui.ui.theme import Colours, colours
from docsum_gui.ui.viewer.canvas import to_rect

SCALE = 1.4  # pixels a point, with which the sentences are as large as a comfortable screen font
MARGIN = 18  # pixels left and right
PADDING = {  # pixels above a row
    PassageKind.TITLE: 16,
    PassageKind.SENTENCE: 6,
    PassageKind.HIGHLIGHT: 6,
    PassageKind.ABSTRACT: 3,
    PassageKind.PHRASES: 3,
    PassageKind.CONTENTS: 2,
}
SLICE_SECONDS = 0.004  # of setting between two frames; drawing what was set takes about twice as long again


class RowStyle(NamedTuple):
    width: int  # of the pane, in pixels
    ratio: float  # of the screen's own pixels to those
    colours: Colours
    zoom: float  # of the text, as the reader has set it


class SheetRow:
    """A passage typeset for the pane. Positions are in pixels from the top left of its row."""

    def __init__(self, passage: Passage, words: PassageImages | None, look: RowStyle) -> None:
        self.words, self.look = words, look
        self._passage, self._scale = passage, SCALE * look.zoom
        self._setting = set_passage(passage, words, (look.width - 2 * MARGIN) / self._scale)
        self.corner = QPointF(MARGIN, PADDING.get(passage.kind, 0) * look.zoom)
        self.height = round(self.corner.y() + self._setting.height * self._scale)

    @cached_property
    def image(self) -> QImage:
        return draw(self._setting, self._scale, self.look.ratio)

    def directed(self, rect: QRectF) -> QRect:
        """A place in a row that is set from the left, in this row."""
        shift = self.look.width - rect.left() - rect.right()
        return rect.translated(shift * self._passage.right_to_left, 0).toRect()

    def bands(self, span: Rows) -> list[QRectF]:
        """Where one of its spans lies: a rectangle for each line."""
        bands = []
        for line in self._setting.lines:
            ink = QRectF()
            for image in (image for image in line.images if image.span == span):
                ink = ink.united(to_rect(image.box))
            if not ink.isNull():
                band = QRectF(ink.left(), line.top, ink.width(), line.height)
                bands.append(scaled(band, self._scale).translated(self.corner))
        return bands

    def nearest_span(self, point: QPointF) -> int:
        def distance(rect: QRectF) -> float:
            x, y = point.x(), point.y()
            return max(rect.left() - x, x - rect.right(), rect.top() - y, y - rect.bottom())

        distances = [min(map(distance, self.bands(span)), default=self.look.width) for span in self._passage.spans]
        return distances.index(min(distances))


class RowCache:
    def __init__(self) -> None:
        self.unfinished = False
        self._cache: dict[Passage, SheetRow] = {}

    def of(
        self, passages: Sequence[Passage], cut: Mapping[Passage, PassageImages], look: RowStyle
    ) -> list[tuple[Passage, SheetRow]]:
        """Sets for one slice of time. What is still to be set then is left out, or keeps its old look.

        So is a passage whose words have not been cut yet.
        """
        deadline, ready = time.perf_counter() + SLICE_SECONDS, []
        self.unfinished = fresh = False
        for passage in passages:
            drawn, words = self._cache.get(passage), cut.get(passage)
            if passage.spans and not words:
                continue
            if not (drawn and drawn.look == look and drawn.words is words):
                if fresh and time.perf_counter() > deadline:
                    self.unfinished = True
                else:
                    drawn, fresh = SheetRow(passage, words, look), True
                    self._cache[passage] = drawn
            if drawn:
                ready.append((passage, drawn))
        return ready


def draw(setting: TypesetPassage, scale: float, ratio: float) -> QImage:
    """At `scale` pixels a point, on a screen with `ratio` pixels of its own to each of those."""
    theme, fine = colours(), scale * ratio
    tones = {Tone.INK: theme.ink, Tone.QUIET: theme.faint, Tone.ACCENT: theme.accent, Tone.RULE: theme.line}
    image = to_ink(setting.render(fine), theme.ink)
    with QPainter(image) as painter:
        for line in setting.lines:
            for figure in (image for image in line.images if image.is_figure):
                target = scaled(to_rect(figure.box), fine).toRect()
                picture = to_image(figure.pixels).scaled(target.size(), mode=Qt.TransformationMode.SmoothTransformation)
                painter.drawImage(target.topLeft(), picture)
            for rule in line.rules:
                target = scaled(to_rect(rule), fine).toRect()
                target.setHeight(round(ratio))
                painter.fillRect(target, QColor(tones[Tone.RULE]))
            for label in line.labels:
                painter.setPen(QColor(tones[label.tone]))
                _write(painter, label, fine)
    image.setDevicePixelRatio(ratio)
    return image


def scaled(rect: QRectF, factor: float) -> QRectF:
    return QRectF(rect.topLeft() * factor, rect.size() * factor)


def _write(painter: QPainter, label: Label, scale: float) -> None:
    font = QFont()
    font.setPixelSize(round(label.size * scale))
    font.setBold(label.bold)
    painter.setFont(font)
    shift = QFontMetricsF(font).horizontalAdvance(label.text) if label.align == "right" else 0
    painter.drawText(QPointF(label.x * scale - shift, label.baseline * scale), label.text)
