"""Deskew and orientation: whether the paper lay sideways, upside down, askew, or as a spread of two leaves."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from docsum_gui.core.layout import project
from docsum_gui.core.words import Bools, Floats
from docsum_gui.vision.groups import pick
from docsum_gui.vision.ink_loops import count_overlaps
from docsum_gui.vision.lines.baseline_loops import find_stops
from docsum_gui.vision.lines.fonts import HEIGHTS, Profiles
from docsum_gui.vision.lines.line_loops import neighbours, pile_up

MAX_SKEW, MAX_PHOTO_SKEW = 12, 32  # degrees; paper lies straighter on a scanner than under a camera
PLAIN_CROWDING = 0.35  # share of the letters; so many more with a neighbour one way than the other settle the direction
LETTER_GAP = 0.4  # letters; neighbours within a word are closer
MIN_MARKS = 20  # fewer tell no direction
SIDEWAYS_MARGIN = 1.15  # times the evidence for upright; pages are seldom sideways
MIN_FOLD = 7  # letters; the clear space between the texts of two leaves, wider than a gutter
MAX_FOLD_OFFSET = 0.08  # of the width, from the middle; a book is laid about centrally
MAX_FOLD_INK = 0.04  # of the text's density; a shadow in the fold leaves a few marks there
MARGIN = 0.12  # of the longer side of a photographed text; the margin that its leaf is given
MILD_WARP = 0.04  # of the page; if its corners move less, it is a scan of a bound book, and keeps its size
CROWDED = 6000  # letters; a page with more has columns whose lines are not level with each other
PATCH = 500  # letters; so many neighbours have one direction, even in a photograph
PLAIN_PEAK = 1.25  # times the piling up along other slopes; a weaker peak is no direction of the whole page
FINE_STEPS = np.append(np.arange(-0.4, 0.41, 0.05), (-3, 3))  # degrees round a rough peak, and two far from it
SAMPLE = 1200  # marks; enough to tell a direction

LIKE_LATIN = 0.6  # ink below the lines over ink above; less is upright Latin, or else Cyrillic upside down
UPSIDE_DOWN_MARGIN = 1.2  # the same, for a page with too few periods to tell; pages are seldom upside down
FEW_LETTERS = 15  # tell nothing by their tails, and the doubt falls with the square of their number
MIN_MARK = 0.14  # letters; dust is smaller
MIN_LEAD = 2  # standard deviations by which one side of the lines must have more of them


@dataclass(frozen=True)
class LeafFrame:
    """The upright, straight frame of one leaf, in pixels."""

    matrix: Floats  # from the scan to the leaf: (2, 3), or (3, 3) once it is warped
    width: float
    height: float
    cropped: bool = False  # out of a photograph

    def turned(self, degrees: float) -> "LeafFrame":
        """Turned clockwise about its centre. Quarter turns swap the sides."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        width, height = (self.height, self.width) if round(degrees / 90) % 2 else (self.width, self.height)
        matrix = np.array([[cos, -sin], [sin, cos]]) @ self.matrix
        matrix[0, 2] += (width - cos * self.width + sin * self.height) / 2
        matrix[1, 2] += (height - sin * self.width - cos * self.height) / 2
        return LeafFrame(matrix, width, height)

    def between(self, start: float, stop: float, axis: int) -> "LeafFrame":
        """The part between two places along x (axis 0) or y (1)."""
        matrix, size = self.matrix.copy(), [self.width, self.height]
        matrix[axis, 2] -= start
        size[axis] = stop - start
        return LeafFrame(matrix, size[0], size[1])

    def warped(self, homography: Floats, text: Floats) -> "LeafFrame":
        """Under a homography, and cropped to a margin round the points of `text`, since a photograph shows a desk."""
        matrix = homography @ np.vstack([self.matrix, (0, 0, 1)])[:3]
        corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * (self.width, self.height)
        if np.abs(project(homography, corners) - corners).max() < MILD_WARP * corners.max():
            return LeafFrame(matrix, self.width, self.height, self.cropped)
        moved = project(homography, text)
        low, high = moved.min(axis=0), moved.max(axis=0)
        margin = MARGIN * (high - low).max()
        width, height = high - low + 2 * margin
        crop = np.array([[1, 0, margin - low[0]], [0, 1, margin - low[1]], [0, 0, 1]])
        return LeafFrame(crop @ matrix, width, height, cropped=True)

    @cached_property
    def inverse(self) -> Floats:
        return (
            np.linalg.inv(self.matrix)
            if len(self.matrix) == 3
            else np.asarray(cv2.invertAffineTransform(self.matrix), float)
        )


def letter_like(boxes: Floats, letter: float) -> Bools:
    """Which components are the size of a letter or of a word whose letters touch."""
    height, width = boxes[:, 3] - boxes[:, 1], boxes[:, 2] - boxes[:, 0]
    return (height > 0.6 * letter) & (height < 3 * letter) & (width < 20 * letter)


def lies_sideways(boxes: Floats, letter: float) -> bool:
    """Whether the lines run down the page: letters crowd along their line, and their edges pile up along it."""
    if (along := _crowding(boxes, letter)) > 2 * PLAIN_CROWDING:
        return False
    turned = boxes[:, [1, 0, 3, 2]]
    across = _crowding(turned, letter)
    if abs(along - across) > PLAIN_CROWDING:
        return across > along
    return _sweep(turned, letter)[1] > SIDEWAYS_MARGIN * _sweep(boxes, letter)[1]


def _crowding(boxes: Floats, letter: float) -> float:
    """The share of letters that have another close on their right, in a sample from the middle of the page."""
    sample = boxes[max(len(boxes) - PATCH, 0) // 2 :][:PATCH]
    letters = pick(sample, letter_like(sample, letter))
    if len(letters) < MIN_MARKS:
        return 0.0
    left, right = neighbours(letters, letter)
    return np.count_nonzero(letters[right, 0] - letters[left, 2] < LETTER_GAP * letter) / len(letters)


def skew(boxes: Floats, letter: float) -> float:
    """The degrees by which lines fall to the right."""
    degrees, peak = _sweep(boxes, letter) if len(boxes) < CROWDED else (0, 0)
    if peak > PLAIN_PEAK or len(boxes := pick(boxes, letter_like(boxes, letter))) <= PATCH:
        return degrees
    centres = boxes[:, :2] + boxes[:, 2:]
    distance = np.hypot(*(centres - np.median(centres, axis=0)).T)
    count = SAMPLE if len(boxes) > CROWDED / 2 else PATCH
    return _sweep(boxes[np.argpartition(distance, count)[: count - 1]], letter, MAX_PHOTO_SKEW)[0]


def _sweep(boxes: Floats, letter: float, limit: float = MAX_SKEW) -> tuple[float, float]:
    """The slope along which the marks' edges pile up most sharply, and how many times more than along others."""
    boxes = pick(boxes, letter_like(boxes, letter))
    if len(boxes) < MIN_MARKS:
        return 0.0, 1.0
    boxes = boxes[:: len(boxes) // SAMPLE + 1]  # their tops count too, as the page may be upside down
    rough = np.arange(-limit, limit + 0.1, 0.4)
    fine = rough[pile_up(boxes, np.tan(np.radians(rough)), letter / 2).argmax()] + FINE_STEPS
    piles = pile_up(boxes, np.tan(np.radians(fine)), letter / 5)
    return float(fine[np.argmax(piles[:-2])]), float(piles.max() / piles[-2:].mean())


def fold(boxes: Floats, letter: float, width: float, axis: int) -> float | None:
    """Where a spread parts along x (axis 0) or y (1): in the clear band nearest the middle, if there is one."""
    boxes = pick(boxes, letter_like(boxes, letter))
    if len(boxes) < 100:
        return None
    cells = int(width / letter) + 1
    counts = np.histogram(boxes[:, axis::2].mean(axis=1), cells, (0, width))[0]
    crowding = np.convolve(counts, np.ones(MIN_FOLD) / MIN_FOLD, "same")
    off_centre = np.abs((np.arange(cells) + 0.5) / cells - 0.5)
    clear = np.flatnonzero((crowding <= MAX_FOLD_INK * np.percentile(counts, 80)) & (off_centre < MAX_FOLD_OFFSET))
    if not len(clear):
        return None
    return float((clear[np.argmin(crowding[clear] + off_centre[clear])] + 0.5) / cells * width)


def is_upside_down(profiles: Profiles, boxes: Floats, letter: float) -> bool:
    """Periods and commas lie at the foot of a line. Failing those, there are more ascenders than descenders."""
    top, foot = profiles.edge(0.5, 1.15, 1), profiles.edge(-0.2, 0.3, -1)
    # A period has a space above it and after it, and a crumb of a broken letter has not.
    upright, overturned = find_stops(boxes, letter, profiles.lines, top, foot)
    marks = pick(boxes, np.maximum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]) > MIN_MARK * letter)
    is_stop = count_overlaps(np.concatenate([upright, overturned]), marks) == 1
    low, high = int(is_stop[: len(upright)].sum()), int(is_stop[len(upright) :].sum())
    lead = abs(low - high) if abs(low - high) > MIN_LEAD * math.sqrt(low + high) else 0
    if lead > (low + high) / 2:
        return high > low
    tails = _descending_over_ascending(profiles, top[:, None], foot[:, None])
    if lead > (low + high) / 3 and tails >= LIKE_LATIN:
        return high > low
    return tails > (UPSIDE_DOWN_MARGIN if high >= low else 1 / LIKE_LATIN)


def _descending_over_ascending(profiles: Profiles, top: Floats, foot: Floats) -> float:
    rise, drop = (HEIGHTS - top) / (top - foot), (foot - HEIGHTS) / (top - foot)
    lines = profiles.lines
    weight = np.where(lines.right - lines.left > 6 * lines.ascent, (lines.right - lines.left) / lines.ascent, 0)

    def ink_in(reach: Floats, near: float, far: float) -> float:
        band = (reach > near) & (reach < far)
        return float(weight @ ((profiles.ink * band).sum(axis=1) / np.maximum(band.sum(axis=1), 1)))

    # Capitals and digits have neither, and must not be turned over on account of a few commas or specks.
    doubt = (0.01 + (FEW_LETTERS / max(weight.sum(), 1)) ** 2) * ink_in(rise, -1, 0)
    return ink_in(drop, 0.15, 0.35) / (ink_in(rise, 0.15, 0.35) + doubt + 1e-9)
