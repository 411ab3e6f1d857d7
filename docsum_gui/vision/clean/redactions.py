"""Redaction bars and punched holes: solid dark shapes that are neither type nor picture."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from docsum_gui.core.words import Floats
from docsum_gui.pages.raster import Bitmap, Pixels, grey_of
from docsum_gui.vision.clean.binarize import GLANCE, grey_sample
from docsum_gui.vision.clean.shade import Shade, editing, enclosed, memory_of
from docsum_gui.vision.ink_loops import find_blocks

Outline = NDArray[Any]  # (n, 1, 2), as OpenCV traces it

DARK = 0.55  # of the paper's brightness; a highlighter and a shaded box are lighter
MIN_BAR = (1.6, 0.8)  # letters along and across its line; it hides a short word, and the stem of a headline is slimmer
MAX_STROKE = 0.45  # letters; running text has no thicker stroke
MIN_SOLID = 0.75  # share of a shape's thick ink that is as thick as a bar; a large letter has thinner limbs as well
MIN_SQUARE = 0.8  # share of a bar's outline that runs along or across the lines
MAX_TILT = 0.3  # the slope that such a side may have, on a page that lies askew
MIN_BLOCK = 8  # letters wide; a narrower shape that is taller than wide is the stem of a letter
HEAVY, CONTEXT = 0.7, 3  # letters: the stroke of a poster's type, and how near to a bar such ink counts
MAX_HEAVY = 0.2  # of a bar's area; more heavy ink beside it makes it part of a picture
MAX_GRAIN = 0.075  # of the paper's brightness; most of a fill keeps so close to its usual grey, unlike a photograph
MAX_DARK_SURROUND = 0.4  # share of the pixels round a bar; a dark patch of a halftone has more
MAX_OVERHANG = 4  # letters by which ink that touches a bar reaches beyond it both ways; more is a chart
HOLE = (2, 8)  # letters across a punched hole
FINE = 8  # samples to a letter, at which a shape is examined


@dataclass(frozen=True)
class Solids:
    """Outlines (n, 2), in the scan's pixels."""

    bars: list[Floats]
    holes: list[Floats]


def thick_areas(grey: Pixels | Bitmap, letter: float) -> list[tuple[slice, slice]]:
    """The surroundings of everything dark that is as thick as a bar. Most pages have none, and pay only for this."""
    step = max(int(letter / 4), 1)
    along, across = (max(int(side * letter / step), 2) for side in MIN_BAR)
    blocks = find_blocks(*memory_of(grey), math.ceil(DARK * _paper(grey)), step, along, across)
    if not (blocks.any() and (blocks := enclosed(blocks)).any()):  # the rest is a scanner's border or a desk
        return []
    cores, step = blocks.view(np.uint8), step * across
    reach = 2 * round((MAX_OVERHANG + 2) * letter / step) + 1
    areas = cv2.findContours(cv2.dilate(cores, _box(reach, reach)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [np.s_[y * step : (y + h) * step, x * step : (x + w) * step] for x, y, w, h in map(cv2.boundingRect, areas)]


def find_solids(grey: Pixels | Bitmap, areas: list[tuple[slice, slice]], letter: float, sideways: bool) -> Solids:
    """The bars and the holes in those areas of a page whose lines run across it, or down it if `sideways`."""
    solids, step, paper = Solids([], []), max(round(letter / FINE), 1), _paper(grey)
    for rows, columns in areas:
        area = grey_of(grey, rows, columns)[step // 2 :: step, step // 2 :: step]
        for outline in _shapes(np.ascontiguousarray(area.T if sideways else area), paper, letter / step):
            placed = (outline[:, 0, :: -1 if sideways else 1] + 0.5) * step + (columns.start, rows.start)
            (solids.holes if _is_disc(outline, letter / step) else solids.bars).append(placed)
    return solids


def erase_solids(shade: Shade, solids: Solids, letter: float) -> None:
    """Erase them with their ragged edges, which frees the letters that touch them."""
    for outline in (*solids.bars, *solids.holes):
        edge = 2 * round(letter / FINE) + 3
        with editing(shade, np.append(outline.min(axis=0) - edge, outline.max(axis=0) + edge)) as (area, corner):
            points = [(outline - corner).astype(np.int32)]
            cv2.polylines(cv2.fillPoly(area, points, 0), points, True, 0, edge)


def _shapes(grey: Pixels, paper: float, letter: float) -> list[Outline]:
    """The outline of each bar or hole in an upright area."""
    dark = (grey < DARK * paper).view(np.uint8)
    solid = _opened(dark, MIN_BAR[0] * letter, MIN_BAR[1] * letter)
    if not solid.any():
        return []
    labels, stats = cv2.connectedComponentsWithStats(dark, connectivity=4)[1:3]
    heavy, found = _opened(dark, HEAVY * letter, HEAVY * letter), []
    for label in np.flatnonzero(np.bincount(labels[solid > 0])).tolist():
        x, y, width, height = stats[label, :4].tolist()
        left, top = max(x - int(CONTEXT * letter), 0), max(y - int(CONTEXT * letter), 0)
        near = np.s_[top : y + height + int(CONTEXT * letter), left : x + width + int(CONTEXT * letter)]
        shape = (labels[near] == label).view(np.uint8)
        body = solid[near] & shape
        if not _is_plain_fill(shape, body, dark[near] > solid[near], letter) or _holds_reversed_type(shape, letter):
            continue
        inside = grey[near][cv2.erode(body, _box(3, 3)) > 0]
        if len(inside) and np.percentile(np.abs(inside - np.median(inside)), 70) > MAX_GRAIN * paper:
            continue
        if outlines := _outlines(body, letter):
            heavy[near][shape > 0] = 0
            found.append((near, body, [outline + np.array([left, top], np.int32) for outline in outlines]))
    # What lies among other heavy ink is a piece of a picture or of a headline, and then so are its neighbours.
    while amid := [place for place, (near, body, _) in enumerate(found) if heavy[near].sum() > MAX_HEAVY * body.sum()]:
        for near, body, _ in map(found.pop, reversed(amid)):
            heavy[near] |= body
    return [outline for *_, outlines in found for outline in outlines]


def _is_plain_fill(shape: Pixels, body: Pixels, thin: Pixels, letter: float) -> bool:
    """Whether the thick `body` of a connected shape is no part of a large letter, a chart or a halftone."""
    overhang = np.subtract(cv2.boundingRect(shape)[2:], cv2.boundingRect(body)[2:])
    inner, outer = (cv2.dilate(body, _box(side, side)) for side in (3, int(letter) | 1))
    thick, edge = _opened(shape, MAX_STROKE * letter, MAX_STROKE * letter), int(letter)
    return bool(
        overhang.min() < MAX_OVERHANG * letter
        and body.sum() > MIN_SOLID * thick.sum()
        and thick[edge:-edge, edge:-edge].sum()
        == thick.sum()  # the scanner's border and a book's fold run out of the area
        and thin[outer > inner].sum() <= MAX_DARK_SURROUND * np.count_nonzero(outer > inner)
    )


def _holds_reversed_type(shape: Pixels, letter: float) -> bool:
    """Whether white letters are cut out of it. A small code that names the ground of a redaction does not count."""
    filled = np.zeros_like(shape)
    cv2.drawContours(filled, cv2.findContours(shape, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, 1, cv2.FILLED)
    filled = _opened(filled, MIN_BAR[0] * letter, MIN_BAR[0] * letter)
    width, height, area = cv2.connectedComponentsWithStats(cv2.subtract(filled, shape))[2][1:, 2:].T
    glyphs = (height > 0.6 * letter) & (width > 0.3 * letter) & (width < 2 * height)
    return bool(glyphs.sum() >= 3 and (np.median(height[glyphs]) > 1.6 * letter or area.sum() > 0.04 * filled.sum()))


def _outlines(body: Pixels, letter: float) -> list[Outline]:
    """Its outlines, if each is that of a bar or a hole. Words that bars on several lines enclose are cut free."""
    outlines, tree = cv2.findContours(body, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    cut = body.copy()
    for outline, parent in zip(outlines, tree[0, :, 3], strict=True):
        _, y, width, height = cv2.boundingRect(outline)
        if parent < 0:
            is_wide = width > 0.9 * height or width > MIN_BLOCK * letter
            if not (_is_disc(outline, letter) or (is_wide and _is_rectilinear(outline, letter))):
                return []
        elif min(width, height) > letter:
            if height > 2 * letter and not _is_rectilinear(outline, letter):  # a highlight in a dark photograph
                return []
            cut[y + 1] = 0
    return list(cv2.findContours(cut, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def _is_disc(outline: Outline, letter: float) -> bool:
    _, radius = cv2.minEnclosingCircle(outline)
    return HOLE[0] < 2 * radius / letter < HOLE[1] and cv2.contourArea(outline) > 0.8 * np.pi * radius**2


def _is_rectilinear(outline: Outline, letter: float) -> bool:
    """Whether most of it runs along the lines of text or across them."""
    corners = cv2.approxPolyDP(outline, 0.35 * letter, True)[:, 0]
    across, down = np.abs(corners - np.roll(corners, 1, axis=0)).T
    length, is_square = np.hypot(across, down), np.minimum(across, down) < MAX_TILT * np.maximum(across, down)
    return bool(length[is_square].sum() >= MIN_SQUARE * length.sum())


def _paper(grey: Pixels | Bitmap) -> float:
    sample = np.sort(grey_sample(grey, GLANCE, GLANCE).ravel(), kind="stable")
    return float(sample[int(0.9 * len(sample))])


def _box(width: int, height: int) -> Pixels:
    return np.ones((height, width), np.uint8)


def _opened(mask: Pixels, width: float, height: float) -> Pixels:
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _box(int(width) | 1, int(height) | 1), borderValue=0)
