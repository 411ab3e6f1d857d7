"""From a page's pixels to its leaves, each upright and straight, with its text cut into a strip."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.model.layout import Leaf
from docsum_gui.model.words import Bools, Floats
from docsum_gui.pages.raster import Raster
from docsum_gui.vision.binarize import Binarized, binarize
from docsum_gui.vision.cleaning import despeckle, erase_underlines
from docsum_gui.vision.components import Components, find_components, halved, letter_size, rough_letter_size
from docsum_gui.vision.deskew import LeafFrame, fold, lies_sideways, skew
from docsum_gui.vision.fonts import Profiles, find_profiles, is_upside_down, measure_fonts
from docsum_gui.vision.lines import find_lines
from docsum_gui.vision.pictures import find_patches, is_border, is_drawn, is_upright_rule
from docsum_gui.vision.sampling import Sampler
from docsum_gui.vision.strip import X_HEIGHT, Strip, cut_strip

MIN_SPREAD_ASPECT = 1.1  # width over height; two upright leaves side by side are wider than tall
MAX_REDUCTION = 2.3  # a letter's pixels to the strip's; sampling a finer scan would skip pixels
MIN_MARK = 0.12  # letters; a period is twice this


@dataclass(frozen=True)
class CutLeaf:
    """A leaf with its lines cut into a strip, and its pictures."""

    leaf: Leaf
    scale: float  # leaf units to a pixel
    strip: Strip | None  # None if it holds no text
    graphics: Floats  # boxes, in leaf units


@dataclass(frozen=True)
class _PageInk:
    """What is known of a page before it is known which way up it lies."""

    ink: Binarized
    components: Components
    letter: float
    pictures: Floats
    usable: Bools  # the marks that are neither dust nor part of a picture


@dataclass(frozen=True)
class _Side:
    """A leaf whose lines are found, which may yet prove upside down."""

    frame: LeafFrame
    sampler: Sampler
    profiles: Profiles | None
    graphics: Floats


def cut_leaves(raster: Raster, turns: int | None = None) -> list[CutLeaf]:
    """Cut a page into one leaf, or two if it is a spread. Quarter `turns`, if given, overrule the detected ones."""
    ink = binarize(raster)
    frame = LeafFrame(np.eye(2, 3), *ink.shade.shape[::-1]).turned(90 * (turns or 0))
    scan = _find_ink(ink)
    if scan is None:
        return [_cut(_Side(frame, Sampler(ink.shade, frame.matrix), None, np.empty((0, 4))), raster, ink)]
    if turns is not None:
        return [_cut(side, raster, ink) for side in _sides(scan, frame)]
    if lies_sideways(scan.components.boxes[scan.usable], scan.letter):
        frame = frame.turned(90)
    sides = _sides(scan, frame)
    fullest = max(sides, key=lambda side: side.profiles.lines.components.sum() if side.profiles else 0)
    if fullest.profiles and is_upside_down(fullest.profiles):
        sides = _sides(scan, frame.turned(180))
    return [_cut(side, raster, ink) for side in sides]


def _find_ink(ink: Binarized) -> _PageInk | None:
    marks = find_components(ink.shade)
    letter = rough_letter_size(marks.boxes)
    if not letter:
        return None
    patches = find_patches(ink.shade, marks.boxes, letter)
    for tint in patches.tints:
        despeckle(ink.shade, tint, letter)
    if erase_underlines(ink.shade, marks.boxes[~patches.pictured], letter) or len(patches.tints):
        marks = find_components(ink.shade)
        patches = find_patches(ink.shade, marks.boxes, letter)
    letter = rough_letter_size(marks.boxes[~patches.pictured]) or letter
    extent = np.maximum(*(marks.boxes[:, 2:] - marks.boxes[:, :2]).T)
    return _PageInk(ink, marks, letter, patches.pictures, ~patches.pictured & (extent > MIN_MARK * letter))


def _sides(scan: _PageInk, frame: LeafFrame) -> list[_Side]:
    boxes = frame.carry(scan.components.boxes)
    if frame.width > MIN_SPREAD_ASPECT * frame.height:
        straight = frame.turned(-skew(boxes[scan.usable], scan.letter))
        level = straight.carry(scan.components.boxes)
        if (parting := fold(level[scan.usable], scan.letter, frame.width)) is not None:
            on_left = level[:, 0] + level[:, 2] < 2 * parting
            return [
                _side(scan, straight.between(0, parting), level, scan.usable & on_left),
                _side(scan, straight.between(parting, frame.width), level, scan.usable & ~on_left),
            ]
    return [_side(scan, frame, boxes, scan.usable)]


def _side(scan: _PageInk, frame: LeafFrame, askew: Floats, own: Bools) -> _Side:
    letter = letter_size(askew[own]) or scan.letter
    frame = frame.turned(-skew(askew[own], letter))
    boxes = scan.components.boxes_under(frame.matrix)[own]
    drawn = is_drawn(boxes, letter)
    lines = find_lines(boxes[~drawn], letter, boxes[is_upright_rule(boxes, letter)])

    shade, matrix = scan.ink.shade, frame.inverse
    while letter * abs(np.linalg.det(matrix[:, :2])) ** 0.5 > MAX_REDUCTION * X_HEIGHT:
        shade, matrix = halved(shade), matrix / 2
    sampler = Sampler(shade, matrix)

    pictures = frame.carry(scan.pictures)
    middles = (pictures[:, 0] + pictures[:, 2]) / 2
    graphics = np.vstack([boxes[drawn], pictures[(middles > 0) & (middles < frame.width)]])
    graphics = graphics[~is_border(graphics, frame.width, frame.height)]
    return _Side(frame, sampler, find_profiles(sampler, lines) if len(lines) else None, graphics)


def _cut(side: _Side, raster: Raster, ink: Binarized) -> CutLeaf:
    points = np.array(raster.size) / ink.shade.shape[::-1]  # to a pixel, across and down
    scale = float(points.mean())
    matrix = points[:, None] * side.frame.inverse / (scale, scale, 1)
    leaf = Leaf(raster.page, side.frame.width * scale, side.frame.height * scale, matrix, ink.negative)
    strip = cut_strip(side.sampler, *measure_fonts(side.profiles)) if side.profiles else None
    return CutLeaf(leaf, scale, strip, side.graphics * scale)
