"""Line icons in the theme's ink."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from docsum_gui.ui.theme import RESOURCES, colours

SIDE = 20  # pixels; the grid that the icons are drawn on


def application_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "docsum.svg"))


def icon(name: str, colour: str | None = None, side: int = SIDE) -> QIcon:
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
