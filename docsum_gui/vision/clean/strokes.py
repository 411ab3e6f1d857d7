"""Line removal: underlines, feeder streaks, folds and rules that touch the text are erased from it."""

from dataclasses import dataclass

import cv2
import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.clean.pixel_loops import erase_stroke
from docsum_gui.vision.clean.shade import INK_LEVEL, Shade, editing
from docsum_gui.vision.components import Components
from docsum_gui.vision.groups import pick
from docsum_gui.vision.ink_loops import count_overlaps

MIN_STROKE = 6  # letters; a shorter one does not upset its line
STRAIGHT_RUN = 3.5  # letters; longer than any letter's stroke, and short enough to lie within a skewed or shaky line
MAX_THICKNESS = 0.55  # letters; a felt pen's
MAX_FLAT = 6  # letters across an underline with the words that it touches, skew aside
BESIDE = 0.4  # letters; the gap between two letters of a word is smaller
MIN_NEIGHBOURS = 3, 12  # letters right beside a slim shape, and a wide one, which show that it lies in the text
MIN_DENSITY = 0.1  # letters to a square of a letter's side; running text has about 0.25
CLOSE = 0.3  # letters; the text keeps further from a column rule
MIN_CROSSED = 0.1  # share of its way through text on which a streak has ink so close on both sides
MIN_TOUCHED = 0.03  # share of its length on which an underline touches letters
SHARED = 0.1  # letters; so much of a stroke may be the edge of a letter that touches it
PIECE = 12  # letters; so short a piece of a bent rule is straight


@dataclass(frozen=True)
class Stroke:
    """A stroke that was erased. One that crosses no letters is a rule, and may part columns."""

    pieces: Floats  # (n, 2, 2): the ends of each straight piece, in the scan's pixels
    crossed: bool
    touched: bool


def strokes_in_text(components: Components, pictured: Bools, letter: float) -> Ints:
    """The components that may be a long stroke with letters stuck to it. A table or a drawing keeps clear of text."""
    suspects = np.flatnonzero((components.length > MIN_STROKE * letter) & ~pictured)
    boxes = components.boxes[suspects]
    short, long = np.sort(boxes[:, 2:] - boxes[:, :2]).T / letter
    is_slim = long > 4 * short
    is_flat = is_slim & (short > 1) & (short < MAX_FLAT)
    if len(doubtful := np.flatnonzero(~is_flat & (short > 0.6 + 0.006 * long))):
        letters = pick(components.boxes, (components.length > 0.6 * letter) & (components.length < 3 * letter))
        doubtful = doubtful[is_slim[doubtful] | _lies_over_text(boxes[doubtful], letters, letter)]
        if len(doubtful):
            neighbours = _letters_beside(components, suspects[doubtful], letters, letter)
            is_flat[doubtful] = neighbours >= np.where(is_slim[doubtful], *MIN_NEIGHBOURS)
    return suspects[is_flat]


def _lies_over_text(boxes: Floats, letters: Floats, letter: float) -> Bools:
    """Whether each box holds letters as densely as text does, or most of the page's. A chart has only its labels."""
    held = count_overlaps(boxes, letters[:, [0, 1, 0, 1]])
    return (held * letter**2 > MIN_DENSITY * (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)) | (held > 0.8 * len(letters))


def _letters_beside(components: Components, shapes: Ints, boxes: Floats, letter: float) -> Ints:
    """How many of the free letters' boxes have a corner of each shape's outline right beside them, in any direction."""
    cell = BESIDE * letter
    grid = np.full((components.boxes[:, 2:].max(axis=0) / cell).astype(int) + 3, -1, np.int16)
    for number, shape in enumerate(shapes.tolist()):
        grid[tuple((components.outline(shape).T / cell).astype(int))] = number
    middle, reach = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2] + cell) / 2
    probes = middle + reach * np.array([[[1, 0]], [[-1, 0]], [[0, 1]], [[0, -1]]])
    found = grid[tuple(np.moveaxis((probes / cell).astype(int), -1, 0))].max(axis=0)
    return np.bincount(found[found >= 0], minlength=len(shapes))


def erase_strokes(shade: Shade, components: Components, suspects: Ints, letter: float) -> list[Stroke]:
    """Erase the long strokes of those components, but for where letters cross them."""
    strokes, margin = [], int(letter) + 2
    for suspect in suspects.tolist():
        box = components.boxes[suspect].astype(int)
        with editing(shade, box + np.array([-1, -1, 1, 1]) * margin) as (area, corner):
            own, outline = np.zeros_like(area), [(components.outline(suspect) - corner).astype(np.int32)]
            cv2.polylines(cv2.fillPoly(own, outline, 1), outline, True, 1, 2 * components.pixel + 1)
            for axis in np.flatnonzero(box[2:] - box[:2] > MIN_STROKE * letter).tolist():
                view = area.T if axis else area
                for piece, crossed, touched in _erase_level(view, cv2.transpose(own) if axis else own, letter):
                    strokes.append(Stroke(piece[..., :: -1 if axis else 1] + corner, crossed, touched))
    return strokes


def _erase_level(shade: Pixels, own: Pixels, letter: float) -> list[tuple[Floats, bool, bool]]:
    """Erase the level strokes under the mask. For each: its pieces, and whether letters cross it and touch it."""
    ink = ((shade if shade.strides[1] == 1 else cv2.transpose(shade.T)) > INK_LEVEL).view(np.uint8)
    run = np.ones((1, round(STRAIGHT_RUN * letter) | 1), np.uint8)
    straight = cv2.morphologyEx(cv2.dilate(ink & own, np.ones((3, 1), np.uint8)), cv2.MORPH_OPEN, run, borderValue=0)
    strokes, margin = [], int(letter) + 2
    for outline in cv2.findContours(straight, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        thickness = cv2.contourArea(outline) / width - 1
        if width < MIN_STROKE * letter or thickness > MAX_THICKNESS * letter:
            continue
        top = max(y - margin, 0)
        near = np.s_[top : y + height + margin, x : x + width]
        stroke = cv2.drawContours(np.zeros_like(ink[near]), [outline], 0, 1, cv2.FILLED, offset=(-x, -top))
        middle, above, below = erase_stroke(shade[near], ink[near], stroke, round(SHARED * letter))
        both_sides = np.maximum(above, below)
        in_word, in_text = (np.count_nonzero(both_sides <= reach) for reach in (max(CLOSE * letter, 1), margin - 1))
        touched = np.count_nonzero(np.minimum(above, below) == 1) > MIN_TOUCHED * width
        knots = np.linspace(0, width - 1, int(width / (PIECE * letter)) + 2).astype(int)
        path = np.column_stack([x + knots, top + middle[knots]])
        pieces = np.stack([path[:-1], path[1:]], axis=1)
        strokes.append((pieces, bool(in_word > MIN_CROSSED * in_text + letter / 2), bool(touched)))
    return strokes
