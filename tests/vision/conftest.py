from dataclasses import dataclass

import numpy as np
import pytest

from docsum_gui.core.layout import Layout, PageSize
from docsum_gui.pages.raster import Bitmap, Raster
from docsum_gui.vision.gather import gather
from docsum_gui.vision.page import segment_page
from workshop.typeset import Role


@dataclass
class Seen:
    layout: Layout

    def rows_at(self, points, page=0):
        """For each point of that page, the row of the word whose box holds it, or -1."""
        rows = np.flatnonzero(self.layout.pages_of(np.arange(len(self.layout.words))) == page)
        boxes, points = self.layout.page_boxes(rows), np.reshape(points, (-1, 1, 2))
        holds = ((boxes[:, :2] <= points) & (points <= boxes[:, 2:])).all(axis=2)
        return np.where(holds.any(axis=1), rows[holds.argmax(axis=1)], -1)

    def pair(self, truth, roles=(Role.BODY,), page=0, move=lambda x, y: (x, y)):
        """The true words of a page, and the row of each."""
        words = [word for word in truth.words if word.page == page and word.role in roles]
        centres = [move((word.box.x0 + word.box.x1) / 2, (word.box.y0 + word.box.y1) / 2) for word in words]
        return words, self.rows_at(centres, page)

    def share_found(self, truth, **options):
        """The share of true words that have a box to themselves."""
        _, rows = self.pair(truth, **options)
        return len(set(rows.tolist()) - {-1}) / len(rows)


@pytest.fixture(scope="session")
def see():
    def see(*images, dpi=(300, 300), dpis=None):
        rasters = []
        for page, (image, (across, down)) in enumerate(zip(images, dpis or [dpi] * len(images), strict=True)):
            size = PageSize(image.shape[1] * 72 / across, image.shape[0] * 72 / down)
            bilevel = not np.any((image > 0) & (image < 255))
            image = Bitmap.of_ink(image < 128) if bilevel else np.ascontiguousarray(image)
            rasters.append(Raster(page, size, image, bilevel))
        return Seen(gather([segment_page(raster)[0] for raster in rasters], [raster.size for raster in rasters]))

    return see


@pytest.fixture(scope="session")
def seen(see, scanned):
    return see(*scanned.images)
