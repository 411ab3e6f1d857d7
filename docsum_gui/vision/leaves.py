"""From a page's pixels to its leaves, each upright and straight, with its text cut into a strip."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.model.layout import Leaf
from docsum_gui.model.words import Bools, Floats
from docsum_gui.pages.raster import Raster
from docsum_gui.vision.binarize import Ink, find_ink
from docsum_gui.vision.components import Marks, find_marks, halved, letter_size, rough_letter_size
from docsum_gui.vision.deskew import Pose, fold, lies_sideways, skew
from docsum_gui.vision.fonts import Profiles, find_profiles, is_upside_down, measure_fonts
from docsum_gui.vision.lines import find_lines
from docsum_gui.vision.pictures import find_patches, is_border, is_drawn, is_upright_rule
from docsum_gui.vision.sampling import Sampler
from docsum_gui.vision.strip import X_HEIGHT, Strip, cut_strip
from docsum_gui.vision.wiping import wipe_tint, wipe_underlines

MIN_SPREAD_ASPECT = 1.1  # width over height
MIN_MARK = 0.12  # letters; a period is twice this


@dataclass(frozen=True)
class CutLeaf:
    leaf: Leaf
    scale: float  # leaf units to a pixel
    strip: Strip | None  # None if it holds no text
    graphics: Floats  # boxes, in leaf units


@dataclass(frozen=True)
class _Scan:
    """What is known of a page before it is known which way up it lies."""

    ink: Ink
    marks: Marks
    letter: float
    pictures: Floats
    usable: Bools  # the marks that are neither dust nor part of a picture


@dataclass(frozen=True)
class _Side:
    pose: Pose
    sampler: Sampler
    profiles: Profiles | None
    graphics: Floats


def cut_leaves(raster: Raster) -> list[CutLeaf]:
    """One leaf, or two for a spread. A blank page has one without a strip."""
    ink = find_ink(raster)
    pose = Pose(np.eye(2, 3), *ink.shade.shape[::-1])
    scan = _survey(ink)
    if scan is None:
        return [_cut(_Side(pose, Sampler(ink.shade, pose.matrix), None, np.empty((0, 4))), raster, ink)]
    if lies_sideways(scan.marks.boxes[scan.usable], scan.letter):
        pose = pose.turned(90)
    sides = _sides(scan, pose)
    fullest = max(sides, key=lambda side: side.profiles.lines.marks.sum() if side.profiles else 0)
    if fullest.profiles and is_upside_down(fullest.profiles):
        sides = _sides(scan, pose.turned(180))
    return [_cut(side, raster, ink) for side in sides]


def _survey(ink: Ink) -> _Scan | None:
    marks = find_marks(ink.shade)
    letter = rough_letter_size(marks.boxes)
    if not letter:
        return None
    patches = find_patches(ink.shade, marks.boxes, letter)
    for tint in patches.tints:
        wipe_tint(ink.shade, tint, letter)
    if wipe_underlines(ink.shade, marks.boxes[~patches.pictured], letter) or len(patches.tints):
        marks = find_marks(ink.shade)
        patches = find_patches(ink.shade, marks.boxes, letter)
    letter = rough_letter_size(marks.boxes[~patches.pictured]) or letter
    extent = np.maximum(*(marks.boxes[:, 2:] - marks.boxes[:, :2]).T)
    return _Scan(ink, marks, letter, patches.pictures, ~patches.pictured & (extent > MIN_MARK * letter))


def _sides(scan: _Scan, pose: Pose) -> list[_Side]:
    boxes = pose.carry(scan.marks.boxes)
    if pose.width > MIN_SPREAD_ASPECT * pose.height:
        straight = pose.turned(-skew(boxes[scan.usable], scan.letter))
        level = straight.carry(scan.marks.boxes)
        if (parting := fold(level[scan.usable], scan.letter, pose.width)) is not None:
            on_left = level[:, 0] + level[:, 2] < 2 * parting
            return [
                _side(scan, straight.between(0, parting), level, scan.usable & on_left),
                _side(scan, straight.between(parting, pose.width), level, scan.usable & ~on_left),
            ]
    return [_side(scan, pose, boxes, scan.usable)]


def _side(scan: _Scan, pose: Pose, askew: Floats, own: Bools) -> _Side:
    letter = letter_size(askew[own]) or scan.letter
    pose = pose.turned(-skew(askew[own], letter))
    boxes = scan.marks.boxes_under(pose.matrix)[own]
    drawn = is_drawn(boxes, letter)
    lines = find_lines(boxes[~drawn], letter, boxes[is_upright_rule(boxes, letter)])

    shade, matrix = scan.ink.shade, pose.inverse
    while letter * abs(np.linalg.det(matrix[:, :2])) ** 0.5 > 2.3 * X_HEIGHT:  # or sampling would skip pixels
        shade, matrix = halved(shade), matrix / 2
    sampler = Sampler(shade, matrix)

    pictures = pose.carry(scan.pictures)
    middles = (pictures[:, 0] + pictures[:, 2]) / 2
    graphics = np.vstack([boxes[drawn], pictures[(middles > 0) & (middles < pose.width)]])
    graphics = graphics[~is_border(graphics, pose.width, pose.height)]
    return _Side(pose, sampler, find_profiles(sampler, lines) if len(lines) else None, graphics)


def _cut(side: _Side, raster: Raster, ink: Ink) -> CutLeaf:
    points = np.array(raster.size) / ink.shade.shape[::-1]  # to a pixel, across and down
    scale = float(points.mean())
    matrix = points[:, None] * side.pose.inverse / (scale, scale, 1)
    leaf = Leaf(raster.page, side.pose.width * scale, side.pose.height * scale, matrix, ink.negative)
    strip = cut_strip(side.sampler, *measure_fonts(side.profiles)) if side.profiles else None
    return CutLeaf(leaf, scale, strip, side.graphics * scale)
