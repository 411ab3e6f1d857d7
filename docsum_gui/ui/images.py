"""Qt images: line icons in the theme's ink, and arrays of pixels."""

from functools import cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from docsum_gui.pages.raster import Pixels
from docsum_gui.ui.theme import RESOURCES, colours

ICON_SIDE = 20  # pixels; the grid that the icons are drawn on


def application_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "docsum.svg"))


def icon(name: str, colour: str | None = None, side: int = ICON_SIDE) -> QIcon:
    return _tinted(name, colour or colours().ink, colours().disabled, side)


@cache
def _tinted(name: str, normal: str, disabled: str, side: int) -> QIcon:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text("utf-8")
    tinted = QIcon()
    for mode, colour in ((QIcon.Mode.Normal, normal), (QIcon.Mode.Disabled, disabled)):
        renderer = QSvgRenderer(drawing.replace("currentColor", colour).encode())
        for screen_scale in (1, 2, 3):
            pixmap = QPixmap(side * screen_scale, side * screen_scale)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter)
            tinted.addPixmap(pixmap, mode)
    return tinted


def to_image(pixels: Pixels) -> QImage:
    """A copy of grey or RGB pixels, in the format that is quickest to paint."""
    stored = QImage.Format.Format_Grayscale8 if pixels.ndim == 2 else QImage.Format.Format_RGB888
    return _converted(pixels, stored, QImage.Format.Format_RGB32)


def to_ink(grey: Pixels, colour: str) -> QImage:
    """Black on white becomes this colour on nothing, so that scanned words suit either theme."""
    ink = QColor(colour).rgb() & 0xFFFFFF
    table = [(255 - level) << 24 | ink for level in range(256)]
    return _converted(grey, QImage.Format.Format_Indexed8, QImage.Format.Format_ARGB32_Premultiplied, table)


def _converted(pixels: Pixels, stored: QImage.Format, wanted: QImage.Format, table: list[int] | None = None) -> QImage:
    pixels = np.ascontiguousarray(pixels)
    borrowed = QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels[:1].nbytes, stored)
    if table:
        borrowed.setColorTable(table)
    return borrowed.convertToFormat(wanted)
