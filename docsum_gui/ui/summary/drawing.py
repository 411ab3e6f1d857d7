"""Draws a passage of the sheet, as it was set, in the theme's colours."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter

from docsum_gui.sheet.typeset import Label, Tone, TypesetPassage
from docsum_gui.ui.images import to_image, to_ink
from docsum_gui.ui.theme import colours
from docsum_gui.ui.viewer.canvas import to_rect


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
