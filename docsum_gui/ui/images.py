"""Arrays of pixels as Qt images."""

import numpy as np
from PySide6.QtGui import QColor, QImage

from docsum_gui.pages.raster import Pixels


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
