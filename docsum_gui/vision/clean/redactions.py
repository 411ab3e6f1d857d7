"""Solid dark shapes that are neither type nor picture: redaction bars, punched holes, and panels of white type."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from docsum_gui.core.words import Floats
from docsum_gui.pages.raster import Bitmap, Pixels, grey_of
from docsum_gui.vision.clean.binarize import GLANCE, Binarized, grey_sample
from docsum_gui.vision.clean.pixel_loops import find_blocks
from docsum_gui.vision.clean.shade import Shade, editing, enclosed, memory_of
from docsum_gui.vision.clean.white_boxes import find_white_boxes
from docsum_gui.vision.components import Components
from docsum_gui.vision.geometry.deskew import lies_sideways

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
GRAIN_SAMPLES = 5000  # of a fill; enough to measure that
MAX_DARK_SURROUND = 0.4  # share of the pixels round a bar; a dark patch of a halftone has more
MAX_OVERHANG = 4  # letters by which ink that touches a bar reaches beyond it both ways; more is a chart
MIN_PANEL = 0.88  # share of its rectangle that a panel fills
MAX_TYPE = 0.45  # share of a panel that its white type takes
MIN_IN_ROWS = 0.8  # share of its white that is letters, each level with a neighbour
MAX_LETTERS = 1500  # that are compared
HOLE = (2, 8)  # letters across a punched hole
FINE = 8  # samples to a letter, at which a shape is examined


class Solids(NamedTuple):
    """Outlines (n, 2), in the scan's pixels."""

    bars: list[Floats]
    holes: list[Floats]
    panels: list[Floats]


def clear_solids(page: Binarized, components: Components, letter: float) -> Solids:
    """Erase redactions and punched holes from the shade, and turn white type on a dark panel into black on white."""
    bars, holes, panels = Solids(find_white_boxes(components, letter), [], [])
    if areas := _thick_areas(page.grey, letter):
        step, paper = max(round(letter / FINE), 1), _paper(page.grey)
        sideways = lies_sideways(components.boxes, letter)
        for rows, columns in areas:
            area = grey_of(page.grey, rows, columns)[step // 2 :: step, step // 2 :: step]
            solids, printed = _shapes(np.ascontiguousarray(area.T if sideways else area), paper, letter / step)
            for place, outline in enumerate(solids + printed):
                own = panels if place >= len(solids) else holes if _is_disc(outline, letter / step) else bars
                own.append((outline[:, 0, :: -1 if sideways else 1] + 0.5) * step + (columns.start, rows.start))
    for outline in bars + holes + panels:
        _erase(page.shade, outline, letter)
    for outline in panels:
        _print_in_black(page, outline, letter)
    return Solids(bars, holes, panels)


def _thick_areas(grey: Pixels | Bitmap, letter: float) -> list[tuple[slice, slice]]:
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


def _erase(shade: Shade, outline: Floats, letter: float) -> None:
    """Erase a shape with its ragged edge, which frees the letters that touch it."""
    edge = 2 * round(letter / FINE) + 3
    with editing(shade, np.append(outline.min(axis=0) - edge, outline.max(axis=0) + edge)) as (area, corner):
        points = [(outline - corner).astype(np.int32)]
        cv2.polylines(cv2.fillPoly(area, points, 0), points, True, 0, edge)


def _print_in_black(page: Binarized, outline: Floats, letter: float) -> None:
    """Put into the shade, as ink, whatever is light within a panel."""
    with editing(page.shade, np.append(outline.min(axis=0), outline.max(axis=0))) as (area, corner):
        (x, y), points = corner.tolist(), [(outline - corner).astype(np.int32)]
        grey = grey_of(page.grey, slice(y, y + len(area)), slice(x, x + area.shape[1]))
        inside = cv2.polylines(cv2.fillPoly(np.zeros_like(grey), points, 1), points, True, 0, int(letter / 2) | 1) > 0
        ground, white = np.percentile(grey[inside], (40, 99.5))
        area[inside] = np.interp(grey[inside], (ground + 0.2 * (white - ground), white + 1), (0, 256))


def _shapes(grey: Pixels, paper: float, letter: float) -> tuple[list[Outline], list[Outline]]:
    """In an upright area, the outline of each bar or hole, and of each panel."""
    dark = (grey < DARK * paper).view(np.uint8)
    solid = _opened(dark, MIN_BAR[0] * letter, MIN_BAR[1] * letter)
    if not solid.any():
        return [], []
    heavy, found, panels = _opened(dark, HEAVY * letter, HEAVY * letter), [], []
    labels = dark.copy()  # 2 in the shape that is looked at, and 3 in those before it
    for core in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0][::-1]:
        seed = core[0, 0].tolist()
        if labels[seed[1], seed[0]] != 1:
            continue
        x, y, width, height = cv2.floodFill(labels, None, seed, 2)[3]
        left, top = max(x - int(CONTEXT * letter), 0), max(y - int(CONTEXT * letter), 0)
        near = np.s_[top : y + height + int(CONTEXT * letter), left : x + width + int(CONTEXT * letter)]
        shape = (labels[near] == 2).view(np.uint8)
        labels[near] += shape
        body = solid[near] & shape
        inside = grey[near][cv2.erode(body, _box(3, 3)) > 0]
        inside = inside[:: len(inside) // GRAIN_SAMPLES + 1]
        if len(inside) and np.ptp(inside) and np.percentile(np.abs(inside - np.median(inside)), 70) > MAX_GRAIN * paper:
            continue
        if _holds_white_type(shape, letter):
            outline = cv2.convexHull(cv2.findContours(shape, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0][0])
            if _is_panel(shape, outline, letter):
                panels.append(outline + np.array([left, top], np.int32))
        elif _is_plain_fill(shape, body, dark[near] > solid[near], letter) and (outlines := _outlines(body, letter)):
            heavy[near][shape > 0] = 0
            found.append((near, body, [outline + np.array([left, top], np.int32) for outline in outlines]))
    # What lies among other heavy ink is a piece of a picture or of a headline, and then so are its neighbours.
    while amid := [
        place
        for place, (near, body, _) in enumerate(found)
        if np.count_nonzero(heavy[near]) > MAX_HEAVY * np.count_nonzero(body)
    ]:
        for near, body, _ in map(found.pop, reversed(amid)):
            heavy[near] |= body
    return [outline for *_, outlines in found for outline in outlines], panels


def _is_plain_fill(shape: Pixels, body: Pixels, thin: Pixels, letter: float) -> bool:
    """Whether the thick `body` of a connected shape is no part of a large letter, a chart or a halftone."""
    overhang = np.subtract(cv2.boundingRect(shape)[2:], cv2.boundingRect(body)[2:])
    inner, outer = (cv2.dilate(body, _box(side, side)) for side in (3, int(letter) | 1))
    thick, edge = _opened(shape, MAX_STROKE * letter, MAX_STROKE * letter), int(letter)
    return bool(
        overhang.min() < MAX_OVERHANG * letter
        and np.count_nonzero(body) > MIN_SOLID * np.count_nonzero(thick)
        and np.count_nonzero(thick[edge:-edge, edge:-edge])
        == np.count_nonzero(thick)  # the scanner's border and a book's fold run out of the area
        and thin[outer > inner].sum() <= MAX_DARK_SURROUND * np.count_nonzero(outer > inner)
    )


def _holds_white_type(shape: Pixels, letter: float) -> bool:
    """Whether white letters are cut out of it. A small code that names the ground of a redaction does not count."""
    filled = np.zeros_like(shape)
    cv2.drawContours(filled, cv2.findContours(shape, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, 1, cv2.FILLED)
    if cv2.countNonZero(filled) == cv2.countNonZero(shape):
        return False
    filled = _opened(filled, MIN_BAR[0] * letter, MIN_BAR[0] * letter)
    width, height, area = cv2.connectedComponentsWithStats(cv2.subtract(filled, shape))[2][1:, 2:].T
    glyphs = (height > 0.6 * letter) & (width > 0.3 * letter) & (width < 2 * height)
    return bool(
        glyphs.sum() >= 3 and (np.median(height[glyphs]) > 1.6 * letter or area.sum() > 0.04 * np.count_nonzero(filled))
    )


def _is_panel(shape: Pixels, hull: Outline, letter: float) -> bool:
    """Whether a shape is a rectangle whose white is mostly letters in rows, unlike that of a photograph."""
    area = cv2.contourArea(hull)
    if area < MIN_PANEL * np.prod(cv2.minAreaRect(hull)[1]) or np.count_nonzero(shape) < (1 - MAX_TYPE) * area:
        return False
    inside = cv2.erode(cv2.fillPoly(np.zeros_like(shape), [hull], 1), _box(3, 3))
    stats = cv2.connectedComponentsWithStats(cv2.subtract(inside, shape))[2][1:]
    x, y, width, height, white = stats[stats[:, 3] > 0.5 * letter][:MAX_LETTERS].T[:, :, None]
    gap, foot = np.maximum(x - (x + width).T, x.T - x - width), y + height
    level = np.minimum(np.abs(foot - foot.T), np.abs(y - y.T)) <= 0.1 * height + 0.5
    in_row = (level & (gap >= -1) & (gap < height) & (np.maximum(height / height.T, height.T / height) < 1.7)).any(
        axis=1
    )
    return bool(white[in_row].sum() > MIN_IN_ROWS * (white.sum() + stats[stats[:, 3] <= 0.5 * letter, 4].sum()))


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
    if isinstance(grey, Bitmap):
        return 255
    sample = np.sort(grey_sample(grey, GLANCE, GLANCE).ravel(), kind="stable")
    return float(sample[int(0.9 * len(sample))])


def _box(width: int, height: int) -> Pixels:
    return np.ones((height, width), np.uint8)


def _opened(mask: Pixels, width: float, height: float) -> Pixels:
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _box(int(width) | 1, int(height) | 1), borderValue=0)
