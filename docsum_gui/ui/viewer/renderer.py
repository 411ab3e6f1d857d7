"""The window's side of the render process: asks for one tile at a time, and remembers the answers."""

import logging
from collections import OrderedDict
from collections.abc import Callable, Sequence
from enum import IntEnum, auto
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from docsum_gui.app.background import Background, Tasks
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.layout import PageSize
from docsum_gui.jobs.pool import Pool
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.source import Source
from docsum_gui.ui.images import to_image
from docsum_gui.ui.viewer import tiles
from docsum_gui.ui.viewer.tiles import OpenSource, Tile

log = logging.getLogger(__name__)

CACHE_BYTES = 48 << 20  # bytes of tiles to keep: about twenty pages at reading size
TIMEOUT = 60  # seconds; the largest page that we open takes a fraction of this


class Need(IntEnum):
    """Why tiles are wanted, the most urgent first."""

    VISIBLE = auto()
    THUMBNAILS = auto()
    NEARBY = auto()


class Renderer(QObject):
    """Gives the render process the tile most wanted whenever it is free. Nothing queues, so stale requests lapse."""

    measured = Signal()
    drawn = Signal(int)  # the page

    def __init__(self, background: Background, pool: Pool) -> None:
        super().__init__()
        self.sizes: tuple[PageSize, ...] = ()
        self._tasks, self._pool = Tasks(background), pool
        self._opened: OpenSource | None = None
        self._wanted: dict[Need, Sequence[Tile]] = dict.fromkeys(Need, ())
        self._images: OrderedDict[Tile, QImage] = OrderedDict()  # the last used comes last
        self._pool.submit(tiles.warm_up)

    def show(self, source: Source | None) -> None:
        self._tasks.cancel()
        self._wanted = dict.fromkeys(Need, ())
        self._images.clear()
        self._measure(None)
        if source:
            self._ask(self._measure, tiles.measure, source)

    def want(self, need: Need, wanted: Sequence[Tile]) -> None:
        self._wanted[need] = wanted
        self._ask_next()

    def image(self, tile: Tile) -> QImage | None:
        """A tile's picture: None until it is drawn, and a null image if it cannot be."""
        if tile in self._images:
            self._images.move_to_end(tile)
        return self._images.get(tile)

    def stand_ins(self, like: Tile) -> list[tuple[Tile, QImage]]:
        """What there is of a tile's page at any scale, the sharpest last."""
        look = attrgetter("page", "turns", "dark")
        found = [(tile, image) for tile, image in self._images.items() if look(tile) == look(like)]
        return sorted(found, key=lambda pair: pair[0].scale)

    def _measure(self, measured: tuple[OpenSource, tuple[PageSize, ...]] | None) -> None:
        self._opened, self.sizes = measured or (None, ())
        self.measured.emit()
        self._ask_next()

    def _ask_next(self) -> None:
        missing = (tile for tile in chain(*self._wanted.values()) if tile not in self._images)
        if self._opened and not self._tasks.busy and (tile := next(missing, None)):
            self._ask(partial(self._keep, tile), tiles.draw_tile, self._opened, tile)

    def _ask(self, receive: Callable[[Any], None], function: Callable[..., Any], *arguments: Any) -> None:
        """Run a task. A failure is logged and received as None: the analysis tells the reader the cause."""

        def failed(error: DocsumError) -> None:
            log.warning("%s failed: %s", function.__name__, error)
            receive(None)

        self._tasks.watch(self._pool.submit(function, *arguments, seconds=TIMEOUT), receive, failed)

    def _keep(self, tile: Tile, pixels: Pixels | None) -> None:
        self._images[tile] = QImage() if pixels is None else to_image(pixels)
        excess = sum(kept.sizeInBytes() for kept in self._images.values()) - CACHE_BYTES
        wanted = set(chain(*self._wanted.values()))
        for old in [old for old in self._images if old not in wanted]:
            if excess > 0:
                excess -= self._images.pop(old).sizeInBytes()
        self.drawn.emit(tile.page)
        self._ask_next()
