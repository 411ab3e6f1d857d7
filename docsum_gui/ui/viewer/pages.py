"""The scrolling column of pages. It knows nothing of sentences: what lies on the pages comes in layers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSlider, QFrame, QScrollBar

from docsum_gui.ui.theme import colours
from docsum_gui.ui.viewer import canvas
from docsum_gui.ui.viewer.arrangement import ACTUAL_SIZE, FIT_PAGE, FIT_WIDTH, GAP, Arrangement
from docsum_gui.ui.viewer.renderer import Need, Renderer
from docsum_gui.ui.viewer.tiles import Tile, tiles_over

MIN_ZOOM, MAX_ZOOM = 0.05, 16.0
LINE_STEP = 40  # pixels for an arrow key; a notch of the wheel is three
GLIDE_MS = 160  # long enough for the eye to follow a short jump
READING_LINE = 0.3  # the share of the view's height at which the reader is taken to look
Tick = tuple[float, QColor]  # the share of the way down
TICK_THICKNESS = 3  # pixels


class TickBar(QScrollBar):
    """A scroll bar that shows where the highlights are."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Position in the document")
        self.ticks: Sequence[Tick] = ()

    def set_ticks(self, ticks: Sequence[Tick]) -> None:
        self.ticks = ticks
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        room = self.height() - TICK_THICKNESS
        with QPainter(self) as painter:
            for y, colour in {round(share * room): colour for share, colour in self.ticks}.items():
                painter.fillRect(QRectF(1, y, self.width() - 2, TICK_THICKNESS), colour)


class ScrollPosition(NamedTuple):
    """The top of the view, in terms that outlast a zoom."""

    page: int
    offset: float  # share of the page's height


class PageView(QAbstractScrollArea):
    moved = Signal()  # scrolled or zoomed
    arranged = Signal()

    def __init__(self, renderer: Renderer) -> None:
        super().__init__()
        self.setAccessibleName("Pages")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.bar = TickBar()
        self.setVerticalScrollBar(self.bar)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # else fitting the width would flicker
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.layers: list[canvas.Layer] = []
        self.zoom = FIT_WIDTH
        self.turns: Mapping[int, int] = {}
        self.arrangement = Arrangement((), {}, self.zoom, self.size())
        self.is_sharp = False  # the last painting lacked no tile
        self._renderer = renderer
        self.position = ScrollPosition(0, 0)
        self._glide = QVariantAnimation(self, duration=GLIDE_MS, easingCurve=QEasingCurve(QEasingCurve.Type.OutCubic))
        self._glide.valueChanged.connect(self.bar.setValue)
        self.bar.actionTriggered.connect(self._glide.stop)
        renderer.measured.connect(self._arrange)
        renderer.drawn.connect(self._repaint_page)

    @property
    def area(self) -> QRectF:
        """The part of the column that is on view."""
        return QRectF(QPointF(self.horizontalScrollBar().value(), self.bar.value()), self.viewport().size())

    @property
    def is_gliding(self) -> bool:
        return self._glide.state() == QVariantAnimation.State.Running

    @property
    def page(self) -> int:
        """The page that the reader is on."""
        if not len(self.arrangement):
            return 0
        if 0 < self.bar.maximum() == self.bar.value():
            return len(self.arrangement) - 1
        top = self.arrangement.rect(self.arrangement.page_at(self.bar.value()))
        return self.arrangement.page_at(self.bar.value() + READING_LINE * min(self.area.height(), top.height()))

    @property
    def magnification(self) -> float:
        """The zoom as a factor, also when it is fitted."""
        return self.arrangement.scale(self.page) / ACTUAL_SIZE if len(self.arrangement) else 1

    def is_darkened(self, page: int) -> bool:
        """Whether the page is drawn with its lightness inverted."""
        return False

    def locate(self, position: QPointF) -> tuple[int, QPointF]:
        """The page under a position in the viewport, and the point on it."""
        return self.arrangement.locate(position + self.area.topLeft())

    def go_to(self, position: ScrollPosition) -> None:
        """Scroll to a position, now or once there are pages to show."""
        self._glide.stop()
        if len(self.arrangement):
            rect = self.arrangement.rect(max(0, min(position.page, len(self.arrangement) - 1)))
            self.bar.setValue(round(rect.top() - GAP + position.offset * rect.height()))
        self.position = position

    def reveal(self, rect: QRectF) -> None:
        """Scroll to a part of the column, gliding if it is near."""
        area = self.area
        if not area.left() <= rect.left() <= rect.right() <= area.right():
            self.horizontalScrollBar().setValue(round(min(rect.left() - GAP, rect.center().x() - area.width() / 2)))
        top = round(rect.top() - max(GAP, min(READING_LINE * area.height(), (area.height() - rect.height()) / 2)))
        self._glide.stop()
        if abs(top - area.top()) > 2 * area.height():
            self.bar.setValue(top)
        else:
            self._glide.blockSignals(True)  # an animation reports a value as soon as its ends are set
            self._glide.setKeyValues([(0.0, self.bar.value()), (1.0, top)])
            self._glide.blockSignals(False)
            self._glide.start()

    def set_turns(self, turns: Mapping[int, int]) -> None:
        if turns != self.turns:
            self.turns = turns
            self._arrange()

    def set_zoom(self, zoom: float, about: QPointF | None = None) -> None:
        """Zoom about a point of the viewport, by default its middle."""
        self.zoom = zoom if zoom in (FIT_WIDTH, FIT_PAGE) else min(max(zoom, MIN_ZOOM), MAX_ZOOM)
        if not len(self.arrangement):
            return
        about = QRectF(self.viewport().rect()).center() if about is None else about
        current, (page, point) = self.page, self.locate(about)
        self._arrange()
        if self.zoom == FIT_PAGE:
            self.go_to(ScrollPosition(current, 0))
        else:
            corner = (self.arrangement.transform(page).map(point) - about).toPoint()
            self.horizontalScrollBar().setValue(corner.x())
            self.bar.setValue(corner.y())
        self.moved.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        action = QAbstractSlider.SliderAction
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        moves: dict[int, QAbstractSlider.SliderAction] = {
            Qt.Key.Key_Space: action.SliderPageStepSub if shifted else action.SliderPageStepAdd,
            Qt.Key.Key_Home: action.SliderToMinimum,
            Qt.Key.Key_End: action.SliderToMaximum,
        }
        self.bar.triggerAction(moves[event.key()]) if event.key() in moves else super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if len(self.arrangement):
            page = self.arrangement.page_at(self.bar.value())
            rect = self.arrangement.rect(page)
            self.position = ScrollPosition(page, (self.bar.value() + GAP - rect.top()) / rect.height())
            self.moved.emit()
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area, visible = self.area, []
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colours().backdrop))
            for page in self.arrangement.pages_in(area):
                tiles, transform = self._tiles(page, area), self._transform(page)
                rect = self.arrangement.rect(page).translated(-area.topLeft())
                canvas.paint_paper(painter, rect, self.is_darkened(page))
                canvas.paint_tiles(painter, self._renderer, tiles, transform)
                canvas.paint_layers(painter, self.layers, page, transform)
                visible += tiles
        self.is_sharp = bool(visible) and all(self._renderer.image(tile) is not None for tile in visible)
        around = area.adjusted(0, -area.height() / 2, 0, area.height())
        nearby = [tile for page in reversed(self.arrangement.pages_in(around)) for tile in self._tiles(page, around)]
        self._renderer.want(Need.VISIBLE, visible)
        self._renderer.want(Need.NEARBY, nearby)

    def _arrange(self) -> None:
        position, view, across = self.position, self.viewport().size(), self.horizontalScrollBar()
        sideways = across.value() / across.maximum() if across.maximum() else 0.5
        self.arrangement = Arrangement(self._renderer.sizes, self.turns, self.zoom, view)
        self.is_sharp = False
        for bar, whole, shown in (
            (self.bar, self.arrangement.height, view.height()),
            (across, self.arrangement.width, view.width()),
        ):
            bar.setRange(0, max(0, whole - shown))
            bar.setPageStep(shown - (GAP if self.zoom == FIT_PAGE else LINE_STEP))
            bar.setSingleStep(LINE_STEP)
        across.setValue(round(sideways * across.maximum()))
        self.go_to(position)
        self.viewport().update()
        self.arranged.emit()
        self.moved.emit()

    def _transform(self, page: int) -> QTransform:
        return self.arrangement.transform(page) * QTransform.fromTranslate(-self.area.left(), -self.area.top())

    def _tiles(self, page: int, area: QRectF) -> list[Tile]:
        arrangement = self.arrangement
        part = canvas.to_box(arrangement.transform(page).inverted()[0].mapRect(area))
        scale = arrangement.scale(page) * self.devicePixelRatioF()
        return tiles_over(page, arrangement.sizes[page], arrangement.turns(page), scale, part, self.is_darkened(page))

    def _repaint_page(self, page: int) -> None:
        if page in self.arrangement.pages_in(self.area):
            self.viewport().update()
