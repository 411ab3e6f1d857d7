"""Deskew and orientation: whether the paper lay sideways, askew, or as a spread of two leaves."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.model.words import Bools, Floats, Ints
from docsum_gui.vision.neighbours import neighbours

MAX_SKEW = 12  # degrees
PLAIN_CROWDING = 0.35  # share of the letters; so many more with a neighbour one way than the other settle the direction
LETTER_GAP = 0.4  # letters; neighbours within a word are closer
MIN_MARKS = 20  # fewer tell no direction
SIDEWAYS_MARGIN = 1.15  # times the evidence for upright; pages are seldom sideways
MIN_FOLD = 7  # letters; the clear space between the texts of two leaves, wider than a gutter
MAX_FOLD_OFFSET = 0.08  # of the width, from the middle; a book is laid about centrally
MAX_FOLD_INK = 0.04  # of the text's density; a shadow in the fold leaves a few marks there
SAMPLE = 1200  # marks; enough to tell a direction


@dataclass(frozen=True)
class LeafFrame:
    """The upright, straight frame of one leaf, in pixels."""

    matrix: Floats  # (2, 3), from the scan to the leaf
    width: float
    height: float

    def turned(self, degrees: float) -> "LeafFrame":
        """Turned clockwise about its centre. Quarter turns swap the sides."""
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        turn = np.array([[cos, -sin], [sin, cos]])
        size = np.array([self.width, self.height])
        new_size = size[::-1] if round(degrees / 90) % 2 else size
        matrix = turn @ self.matrix
        matrix[:, 2] += new_size / 2 - turn @ size / 2
        return LeafFrame(matrix, *new_size)

    def between(self, left: float, right: float) -> "LeafFrame":
        return LeafFrame(self.matrix - [[0, 0, left], [0, 0, 0]], right - left, self.height)

    @property
    def inverse(self) -> Floats:
        return np.linalg.inv(np.vstack([self.matrix, (0, 0, 1)]))[:2]

    def carry(self, boxes: Floats) -> Floats:
        """Boxes of the scan, in this frame. They keep their size, which is exact for quarter turns."""
        turn = self.matrix[:, :2].T
        centres = (boxes[:, :2] + boxes[:, 2:]) / 2 @ turn + self.matrix[:, 2]
        halves = (boxes[:, 2:] - boxes[:, :2]) / 2 @ np.abs(turn).round()
        return np.hstack([centres - halves, centres + halves])


def letter_like(boxes: Floats, letter: float) -> Bools:
    """Which components are the size of a letter or of a word whose letters touch."""
    height, width = boxes[:, 3] - boxes[:, 1], boxes[:, 2] - boxes[:, 0]
    return (height > 0.6 * letter) & (height < 3 * letter) & (width < 20 * letter)


def lies_sideways(boxes: Floats, letter: float) -> bool:
    """Whether the lines run down the page: letters crowd along their line, and their edges pile up along it."""
    turned = boxes[:, [1, 0, 3, 2]]
    if (along := _crowding(boxes, letter)) > 2 * PLAIN_CROWDING:
        return False
    across = _crowding(turned, letter)
    if abs(along - across) > PLAIN_CROWDING:
        return across > along
    return _sweep(turned, letter)[1] > SIDEWAYS_MARGIN * _sweep(boxes, letter)[1]


def _crowding(boxes: Floats, letter: float) -> float:
    """The share of letters that have another close on their right, in a sample from the middle of the page."""
    sample = boxes[max(len(boxes) - SAMPLE, 0) // 2 :][:SAMPLE]
    letters = sample[letter_like(sample, letter)]
    if len(letters) < MIN_MARKS:
        return 0.0
    left, right = neighbours(letters, letter)
    return np.count_nonzero(letters[right, 0] - letters[left, 2] < LETTER_GAP * letter) / len(letters)


def skew(boxes: Floats, letter: float) -> float:
    """The degrees by which lines fall to the right."""
    return _sweep(boxes, letter)[0]


def _sweep(boxes: Floats, letter: float) -> tuple[float, float]:
    """The slope along which the marks' edges pile up most sharply, and how many times more than along others."""
    boxes = boxes[letter_like(boxes, letter)]
    if len(boxes) < MIN_MARKS:
        return 0.0, 1.0
    boxes = boxes[:: len(boxes) // SAMPLE + 1].astype(np.float32)
    x = np.tile(boxes[:, 0] + boxes[:, 2], 2) / 2
    y = np.concatenate([boxes[:, 1], boxes[:, 3]])  # tops too, as the page may be upside down

    def sharpness(degrees: Floats, cell: float) -> Ints:
        rows = (y - np.tan(np.radians(degrees), dtype=np.float32)[:, None] * x) / np.float32(cell)
        return np.array([(pile := np.bincount(row)) @ pile for row in (rows - rows.min()).astype(int)])

    rough = np.arange(-MAX_SKEW, MAX_SKEW + 0.1, 0.4)
    best = rough[np.argmax(sharpness(rough, letter / 2))]
    fine = best + np.append(np.arange(-0.4, 0.41, 0.05), (-3, 3))
    piles = sharpness(fine, letter / 5)
    return float(fine[np.argmax(piles[:-2])]), float(piles.max() / piles[-2:].mean())


def fold(boxes: Floats, letter: float, width: float) -> float | None:
    """Where a spread parts: in the clear band nearest the middle of the page, if there is one."""
    boxes = boxes[letter_like(boxes, letter)]
    if len(boxes) < 100:
        return None
    cells = int(width / letter) + 1
    counts = np.histogram((boxes[:, 0] + boxes[:, 2]) / 2, cells, (0, width))[0]
    crowding = np.convolve(counts, np.ones(MIN_FOLD) / MIN_FOLD, "same")
    off_centre = np.abs((np.arange(cells) + 0.5) / cells - 0.5)
    clear = np.flatnonzero((crowding <= MAX_FOLD_INK * np.percentile(counts, 80)) & (off_centre < MAX_FOLD_OFFSET))
    if not len(clear):
        return None
    return float((clear[np.argmin(crowding[clear] + off_centre[clear])] + 0.5) / cells * width)
