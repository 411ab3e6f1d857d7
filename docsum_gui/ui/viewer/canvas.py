"""Painting pages from their tiles, for the viewer and the thumbnails alike."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from docsum_gui.core.layout import Box
from docsum_gui.ui.theme import NEUTRAL
from docsum_gui.ui.viewer.renderer import Renderer
from docsum_gui.ui.viewer.tiles import DARK_PAPER, Tile

Layer = Callable[[QPainter, int], None]  # paints over a page, in the page's own points

DARK_PAGE = QColor(DARK_PAPER, DARK_PAPER, DARK_PAPER)
SHADOW = QColor(0, 0, 0, 36)


def to_rect(box: Box) -> QRectF:
    return QRectF(QPointF(box.x0, box.y0), QPointF(box.x1, box.y1))


def to_box(rect: QRectF) -> Box:
    return Box(rect.left(), rect.top(), rect.right(), rect.bottom())


def pen(colour: QColor, pixels: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """A pen that is as wide at any zoom."""
    cap = Qt.PenCapStyle.RoundCap if style == Qt.PenStyle.SolidLine else Qt.PenCapStyle.FlatCap  # keeps dashes apart
    made = QPen(colour, pixels, style, cap, Qt.PenJoinStyle.RoundJoin)
    made.setCosmetic(True)
    return made


def paint_paper(painter: QPainter, rect: QRectF, dark: bool) -> None:
    width, height = rect.width(), rect.height()
    for sides in ((-1, -1, 1, -height), (-1, height, 1, 2), (-1, 0, -width, 0), (width, 0, 1, 0)):
        painter.fillRect(rect.adjusted(*sides), SHADOW)  # only the edges, since blending a whole page is slow
    painter.fillRect(rect, DARK_PAGE if dark else Qt.GlobalColor.white)


def paint_tiles(painter: QPainter, renderer: Renderer, tiles: Sequence[Tile], transform: QTransform) -> None:
    """Tiles go on the screen pixel for pixel. Until they have all come, other scales are stretched in their place."""
    images = [renderer.image(tile) for tile in tiles]
    if any(image is None for image in images):
        for tile, stand_in in renderer.stand_ins(tiles[0]):
            painter.drawImage(transform.mapRect(to_rect(tile.box)), stand_in)
    ratio = painter.device().devicePixelRatioF()
    for tile, image in zip(tiles, images, strict=True):
        target = transform.mapRect(to_rect(tile.box))
        if image is not None and image.isNull():
            painter.setPen(NEUTRAL)
            painter.drawText(
                target, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, "This page cannot be shown"
            )
        elif image is not None:
            corner = (target.topLeft() * ratio).toPoint().toPointF()
            painter.drawImage(QRectF(corner / ratio, image.size().toSizeF() / ratio), image)


def paint_layers(painter: QPainter, layers: Sequence[Layer], page: int, transform: QTransform) -> None:
    for layer in layers:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(transform, combine=True)
        layer(painter, page)
        painter.restore()
