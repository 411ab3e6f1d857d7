"""Where each page lies in the scrolling column. All conversion between a page and the screen is here."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QTransform

from docsum_gui.core.layout import PageSize
from docsum_gui.core.words import Floats, Ints

FIT_WIDTH = 0.0  # zooms that are no factor
FIT_PAGE = -1.0
ACTUAL_SIZE = 96 / 72  # pixels a point at a zoom of 1
GAP = 14  # pixels round every page
SMALLEST = 40  # pixels; a page is fitted into no less than this


def turned(size: PageSize, turns: int) -> PageSize:
    return PageSize(size.height, size.width) if turns % 2 else size


def placement(size: PageSize, turns: int, rect: QRectF) -> QTransform:
    """From a page's points to the rectangle that shows it turned."""
    scale = rect.width() / turned(size, turns).width
    transform = QTransform.fromTranslate(rect.center().x(), rect.center().y())
    return transform.rotate(90 * turns).scale(scale, scale).translate(-size.width / 2, -size.height / 2)


class Arrangement:
    """The pages in one column. Each is fitted alone, so that a fold-out or a wrong dpi tag shrinks no other."""

    def __init__(self, sizes: Sequence[PageSize], turns: Mapping[int, int], zoom: float, view: QSize) -> None:
        self.sizes = sizes
        self._sizes = np.array(sizes, float).reshape(-1, 2)
        self._turns = np.array([turns.get(page, 0) for page in range(len(sizes))], int)
        shown = np.where(self._turns[:, None] % 2, self._sizes[:, ::-1], self._sizes)
        fits = np.maximum([view.width() - 2 * GAP, view.height() - 2 * GAP], SMALLEST) / shown
        if zoom > 0:
            self._scales = np.full(len(sizes), zoom * ACTUAL_SIZE)
        else:
            self._scales = fits[:, 0] if zoom == FIT_WIDTH else fits.min(axis=1)
        self._extents = shown * self._scales[:, None]
        self._tops = np.concatenate([[0], np.cumsum(np.ceil(self._extents[:, 1]) + GAP)]) + GAP
        self.width = max(view.width(), round(self._extents[:, 0].max(initial=0)) + 2 * GAP)
        self.height = int(self._tops[-1])

    def __len__(self) -> int:
        return len(self.sizes)

    def turns(self, page: int) -> int:
        return int(self._turns[page])

    def scale(self, page: int) -> float:
        """Pixels a point."""
        return float(self._scales[page])

    def rect(self, page: int) -> QRectF:
        width, height = self._extents[page].tolist()
        return QRectF(round((self.width - width) / 2), float(self._tops[page]), width, height)

    def transform(self, page: int) -> QTransform:
        return placement(self.sizes[page], self.turns(page), self.rect(page))

    def tops_of(self, pages: Ints, boxes: Floats) -> Floats:
        """How far down the column each box starts, for thousands at once."""
        width, height = self._sizes[pages].T
        x0, y0, x1, y1 = boxes.T
        return self._tops[pages] + self._scales[pages] * np.choose(
            self._turns[pages], [y0, x0, height - y1, width - x1]
        )

    def page_at(self, y: float) -> int:
        """The page at this height of the column. The gap above a page counts as part of it."""
        return max(0, min(int(np.searchsorted(self._tops, y + GAP, "right")), len(self)) - 1)

    def pages_in(self, area: QRectF) -> range:
        return range(self.page_at(area.top()), self.page_at(area.bottom()) + 1) if len(self) else range(0)

    def locate(self, point: QPointF) -> tuple[int, QPointF]:
        """The nearest page, and the point on it."""
        page = self.page_at(point.y())
        return page, self.transform(page).inverted()[0].map(point)
