"""What a PDF page paints besides text."""

from typing import NamedTuple

import numpy as np
import pymupdf

from docsum_gui.model.words import Floats

BACKDROP = 0.6  # of the page's area; anything larger is the paper or a scan of it
TOUCHING = 3  # points; strokes this close belong to one drawing
BATCH = 256  # boxes merged at a time, since a plot may have a million


class Drawings(NamedTuple):
    boxes: Floats  # (n, 4) of pictures, drawings, frames and rules, on the page as shown
    pictured: float  # the share of the page under images
    paths: int
    hidden_text: bool  # as OCR leaves it


def read_drawings(page: pymupdf.Page) -> Drawings:
    log = page.get_bboxlog()
    kinds = np.array([kind for kind, _ in log], str)
    a, b, c, d, e, f = page.rotation_matrix
    corners = np.array([box for _, box in log], float).reshape(-1, 2, 2) @ [[a, b], [c, d]] + [e, f]
    size = np.array([page.rect.width, page.rect.height])
    boxes = np.sort(corners.clip(0, size), axis=1).reshape(-1, 4)
    shares = ((boxes[:, 2:] - boxes[:, :2]) / size).prod(axis=1)
    images, paths = np.isin(kinds, ["fill-image", "fill-imgmask"]), np.isin(kinds, ["fill-path", "stroke-path"])
    drawn = boxes[(images | paths) & (shares > 0) & (shares < BACKDROP)]
    merged: Floats = np.empty((0, 4))
    for start in range(0, len(drawn), BATCH):
        merged = _merged(np.vstack([merged[-4 * BATCH :], drawn[start : start + BATCH]]))
    return Drawings(merged, float(shares[images].sum()), int(paths.sum()), "ignore-text" in kinds)


def _merged(boxes: Floats) -> Floats:
    """Boxes that touch become their bounding box, until none touch."""
    while True:
        reaches = (boxes[:, None, 0] <= boxes[:, 2] + TOUCHING) & (boxes[:, None, 1] <= boxes[:, 3] + TOUCHING)
        first = (reaches & reaches.T).argmax(axis=1)
        if (first == np.arange(len(boxes))).all():
            return boxes
        while (first != first[first]).any():
            first = first[first]
        np.minimum.at(boxes[:, :2], first, boxes[:, :2].copy())
        np.maximum.at(boxes[:, 2:], first, boxes[:, 2:].copy())
        boxes = boxes[np.unique(first)]
