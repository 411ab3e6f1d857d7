"""From a page's pixels to its leaves, each upright and straight, with its text cut into a strip."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from docsum_gui.core.layout import Leaf, project
from docsum_gui.core.scripts import LATIN
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.pages.raster import Raster
from docsum_gui.vision.clean.binarize import Binarized, binarize
from docsum_gui.vision.clean.page_ink import PageInk, sort_ink
from docsum_gui.vision.clean.pictures import is_border, is_drawn, is_upright_rule, near_edges
from docsum_gui.vision.clean.strokes import Stroke
from docsum_gui.vision.components import carried
from docsum_gui.vision.geometry.deskew import LeafFrame, fold, is_upside_down, lies_sideways, skew
from docsum_gui.vision.geometry.dewarp import find_curl, rectification
from docsum_gui.vision.groups import pick
from docsum_gui.vision.ink_loops import letter_size
from docsum_gui.vision.lines.column_rules import MIN_RULE, find_column_rules, parted, upright_sides
from docsum_gui.vision.lines.finding import TextLines, find_lines
from docsum_gui.vision.lines.fonts import Profiles, find_profiles, measure_fonts
from docsum_gui.vision.lines.strip import Sampler, Strip, cut_strip
from docsum_gui.vision.words.bars import as_letters, cut_bars, lines_of

# The side across the fold over the side along it: for two leaves side by side, and one above the other.
MIN_SPREAD_ASPECT = (1.1, 1.85)  # one leaf is at most square, and at most as tall as legal paper
RECTIFICATIONS = 2  # at most; lines that the first has levelled are found whole, and tell the rest
MIN_VOTE = 200  # components; a leaf of a spread with fewer lies the way the other does

Owner = Callable[[Floats], Bools]  # which of those boxes of the scan belong to a leaf


@dataclass(frozen=True)
class CutLeaf:
    """A leaf with its lines cut into a strip, and its pictures."""

    leaf: Leaf
    scale: float  # leaf units to a pixel
    strip: Strip | None  # None if it holds no text
    graphics: Floats  # boxes, in leaf units
    covered: Floats  # the box of each redaction bar's share of a line, in pixels
    crossings: Floats  # (n, 2, 2): the ends of the strokes that were erased from across letters, in pixels
    ink: PageInk | None = None  # of the whole page
    side: "Side | None" = None  # what it was cut from
    script: str = LATIN
    # In a script without capitals: the boxes of its components, in pixels, and the line of each, or -1.
    marks: Floats = field(default_factory=lambda: np.empty((0, 4)))
    mark_lines: Ints = field(default_factory=lambda: np.empty(0, int))


@dataclass(frozen=True)
class Side:
    """A leaf whose lines are found, which may yet prove upside down."""

    frame: LeafFrame
    profiles: Profiles | None
    graphics: Floats
    covered: Floats
    column_rules: Floats
    upside_down: bool = False
    marks: Floats | None = None  # the boxes of the components that may be text

    @property
    def fullness(self) -> int:
        return int(self.profiles.lines.components.sum()) if self.profiles else 0


def cut_leaves(raster: Raster, turns: int | None = None) -> list[CutLeaf]:
    """Cut a page into one leaf, or two if it is a spread. Quarter `turns`, if given, overrule the detected ones."""
    page = binarize(raster)
    return cut_ink(raster, page, sort_ink(page), turns)


def cut_ink(raster: Raster, page: Binarized, ink: PageInk | None, turns: int | None) -> list[CutLeaf]:
    """The same for a page whose ink is already sorted."""
    frame = LeafFrame(np.eye(2, 3), *page.shade.shape[::-1]).turned(90 * (turns or 0))
    if ink is None:
        none = np.empty((0, 4))
        sides = [Side(frame, None, none, none, np.empty((0, 3)))]
    elif turns is None:
        sides = _upright_sides(ink, frame)
    else:
        sides = [_side(ink, *part) for part in _parts(ink, frame)]
    return [replace(_cut(side, raster, page, ink.strokes if ink else []), ink=ink, side=side) for side in sides]


def _upright_sides(ink: PageInk, frame: LeafFrame) -> list[Side]:
    """The fuller leaf tells which way up the page lies, and so which is first. Head to head, the upper one is."""
    if lies_sideways(pick(ink.components.boxes, ink.usable), ink.letter):
        frame = frame.turned(90)
    parts = _parts(ink, frame)
    sides = [_side(ink, *part) for part in parts]
    overturned = max(sides, key=lambda side: side.fullness).upside_down
    turned = [
        side.upside_down if side.fullness >= MIN_VOTE and frame.height > frame.width else overturned for side in sides
    ]
    sides = [
        _side(ink, part.turned(180), owner) if over else side
        for side, (part, owner), over in zip(sides, parts, turned, strict=True)
    ]
    return sides[::-1] if all(turned) else sides


def _parts(ink: PageInk, frame: LeafFrame) -> list[tuple[LeafFrame, Owner]]:
    """The frame of each leaf: the halves of a spread, be they side by side or stacked, or else the whole page."""
    size = (frame.width, frame.height)
    axis = int(frame.height > frame.width)
    if size[axis] > MIN_SPREAD_ASPECT[axis] * size[1 - axis]:
        boxes = pick(ink.components.boxes, ink.usable)
        straight = frame.turned(-skew(carried(boxes, frame.matrix), ink.letter))
        if (parting := fold(carried(boxes, straight.matrix), ink.letter, size[axis], axis)) is not None:

            def in_first(boxes: Floats) -> Bools:
                return carried(boxes, straight.matrix)[:, axis::2].sum(axis=1) < 2 * parting

            return [
                (straight.between(0, parting, axis), in_first),
                (straight.between(parting, size[axis], axis), lambda boxes: ~in_first(boxes)),
            ]
    return [(frame, lambda boxes: np.ones(len(boxes), bool))]


def _side(ink: PageInk, frame: LeafFrame, owner: Owner) -> Side:
    own = ink.usable & owner(ink.components.boxes)
    askew = carried(pick(ink.components.boxes, own), frame.matrix)
    letter = letter_size(askew, upright=True) or ink.letter
    frame = frame.turned(-skew(askew, letter))
    for remaining in range(RECTIFICATIONS, -1, -1):
        boxes = pick(ink.components.boxes_under(frame.matrix), own)
        # Only what is larger than any letter can be a drawing or a rule.
        large = np.flatnonzero(np.maximum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]) > 2 * letter)
        drawn, rules = large[is_drawn(boxes[large], letter)], _rules(ink, frame, owner)
        is_rule = is_upright_rule(boxes[drawn], letter)
        upright = np.vstack([boxes[drawn[is_rule]], *rules[0]])
        joined = drawn[(boxes[drawn, 3] - boxes[drawn, 1] > MIN_RULE * letter) & ~is_rule]
        outlines = (project(frame.matrix, ink.components.outline(row)) for row in np.flatnonzero(own)[joined])
        text = pick(boxes, np.bincount(drawn, minlength=len(boxes)) == 0)
        column_rules = find_column_rules(
            np.vstack([upright, *(upright_sides(o, letter) for o in outlines)]), text, letter
        )
        text = parted(text, column_rules, letter)
        lines = find_lines(text, letter, upright, column_rules)
        if not remaining or (homography := rectification(lines, letter)) is None:
            break
        frame = frame.warped(homography, _extent(lines, letter))

    bars = [project(frame.matrix, bar) for bar in ink.bars if owner(_bounds(bar)[None])[0]]
    covered, heavy_rules = cut_bars(bars, lines, letter) if bars else np.empty((2, 0, 4))
    if len(covered):
        lines = find_lines(np.vstack([text, as_letters(covered, letter)]), letter, upright, column_rules)

    graphics = np.vstack([boxes[drawn], heavy_rules, *rules[1]])
    if len(ink.pictures):
        is_desk = frame.cropped & near_edges(ink.pictures, *ink.shade.shape[::-1]).any(axis=1)
        graphics = np.vstack([graphics, carried(ink.pictures[owner(ink.pictures) & ~is_desk], frame.matrix)])
    if len(graphics):
        graphics = graphics[~is_border(graphics, frame.width, frame.height)]
    if not len(lines):
        return Side(frame, None, graphics, covered, column_rules)
    profiles = find_profiles(Sampler.along(lines, letter, ink.shade, frame.inverse), lines)
    return Side(frame, profiles, graphics, covered, column_rules, is_upside_down(profiles, text, letter), text)


def _rules(ink: PageInk, frame: LeafFrame, owner: Owner) -> tuple[list[Floats], list[Floats]]:
    """Of the rules that were erased: the boxes of the upright ones' pieces, and the box of each but the underlines."""
    upright, whole = [], []
    for rule in ink.strokes:
        if not rule.crossed and owner(_bounds(rule.pieces)[None])[0]:
            pieces = project(frame.matrix, rule.pieces)
            box = _bounds(pieces) + np.array([-1, -1, 1, 1])
            if is_upright := box[3] - box[1] > box[2] - box[0]:
                upright.append(np.sort(pieces, axis=1).reshape(-1, 4))
            if is_upright or not rule.touched:
                whole.append(box)
    return upright, whole


def _bounds(points: Floats) -> Floats:
    return np.concatenate([points.reshape(-1, 2).min(axis=0), points.reshape(-1, 2).max(axis=0)])


def _extent(lines: TextLines, letter: float) -> Floats:
    """The ends of the baselines that are surely text, and not the edge of the paper or the grain of a desk."""
    sure = np.flatnonzero((lines.components >= 3) & (np.abs(np.log(lines.ascent / letter) - 0.4) < 0.9))
    x = np.stack([lines.left[sure], lines.right[sure]])
    return np.stack([x, lines.baseline(sure, x)], axis=-1).reshape(-1, 2)


def _cut(side: Side, raster: Raster, page: Binarized, strokes: list[Stroke]) -> CutLeaf:
    points = np.array(raster.size) / page.shade.shape[::-1]  # to a pixel, across and down
    scale, frame = float(points.mean()), side.frame
    matrix = np.append(points, 1)[: len(frame.matrix), None] * frame.inverse / (scale, scale, 1)
    leaf = Leaf(raster.page, frame.width * scale, frame.height * scale, matrix, page.negative)
    if not side.profiles:
        return CutLeaf(leaf, scale, None, side.graphics * scale, side.covered, np.empty((0, 2, 2)))
    lines = side.profiles.lines
    hidden = np.bincount(lines_of(side.covered, lines), side.covered[:, 2] - side.covered[:, 0], len(lines))
    strip = cut_strip(
        side.profiles.sampler, *measure_fonts(side.profiles, hidden / (lines.right - lines.left)), side.column_rules
    )
    if lines.are_bent:
        leaf = replace(leaf, curl=find_curl(lines, frame.width, frame.height))
    graphics = np.sort(leaf.flattened(side.graphics.reshape(-1, 2, 2) * scale), axis=1).reshape(-1, 4)
    ends = [(stroke.pieces[0, 0], stroke.pieces[-1, 1]) for stroke in strokes if stroke.crossed]
    return CutLeaf(leaf, scale, strip, graphics, side.covered, project(frame.matrix, np.reshape(ends, (-1, 2, 2))))
