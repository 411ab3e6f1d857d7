"""Laying words that another reader found, Tesseract or the file's own text layer, over the words of a layout."""

from collections.abc import Sequence

import numpy as np

from docsum_gui.core.words import Floats

LEAST_OVERLAP = 0.4  # of the smaller of two boxes, for them to show the same word
BLOCK = 500  # words compared at a time with all the others, so that a newspaper's page takes little memory


def lay_over(boxes: Floats, others: Floats, text: Sequence[str], confidence: Floats) -> tuple[list[str], Floats]:
    """The text and confidence of each of `boxes`, from the words in `others`.

    Each of those goes to the box that it overlaps most. A box that gets none is "": sure if it is part of a word that
    went to its neighbour, and with no confidence if nothing was read there.
    """
    spelled, sureness = [""] * len(boxes), np.zeros(len(boxes), np.float32)
    homes = np.full(len(others), -1)
    for first in range(0, len(others) if len(boxes) else 0, BLOCK):
        shared = overlaps(others[first : first + BLOCK], boxes, LEAST_OVERLAP)
        homes[first : first + BLOCK] = np.where(shared.any(axis=1), shared.argmax(axis=1), -1)
        sureness[shared.any(axis=0)] = 1
    for word, home in enumerate(homes.tolist()):
        if home >= 0:
            spelled[home] = f"{spelled[home]} {text[word]}".lstrip()
            sureness[home] = min(sureness[home], confidence[word])
    return spelled, sureness


def overlaps(boxes: Floats, others: Floats, least: float) -> Floats:
    """The area that each of the boxes shares with each of the others; 0 unless it is over `least` of the smaller."""
    across, down = (
        (np.minimum.outer(boxes[:, k + 2], others[:, k + 2]) - np.maximum.outer(boxes[:, k], others[:, k])).clip(0)
        for k in (0, 1)
    )
    shared = across * down
    shared[shared <= least * np.minimum.outer(_areas(boxes), _areas(others))] = 0
    return shared


def _areas(boxes: Floats) -> Floats:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])
