"""A piece of a page, straightened and cleaned: black ink on white, whatever the paper and the light."""

from math import ceil

import cv2
import numpy as np

from docsum_gui.core.layout import Box, Leaf
from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.raster import Pixels, Raster

PAPER, INK = 0.2, 0.85  # shares of full darkness: lighter is white, darker is black
DARKEST_PAPER = 140  # a figure with a darker edge is a picture, not a drawing on paper
STROKE, HAIRLINE = 150, 200  # greys of a cleaned strip, below which lie the body of a stroke, and a hairline
OUTLINE_POINTS = 17  # along each edge of a line on a curled page
MAP_CELL = 8  # pixels, within which a slant or a curl is as good as linear
MAX_MAP = 32_000  # pixels; OpenCV remaps no wider image
GRAIN = 0.04  # of the paper's brightness
UNDERLINE = 1.8  # x-heights; no stroke of a descender is this long
DOT_REACH = 1.05  # heights of the band above it, to the top of the dot of an i or of an accent
STAIRS = 0.62  # source pixels of blur, which turn the stairs of a bilevel edge into a slope
SHARPNESS = 0.18  # darkness either side of the middle over which that slope is made an edge again
# Stroke widths in x-heights, and the darkness at which to put their edge: faint type gains, and smudged type loses.
WEIGHTS = ([0.10, 0.24], [0.32, 0.66])


def straighten(raster: Raster, leaf: Leaf, area: Box, scale: float) -> Pixels:
    """An area of a leaf, upright, at `scale` pixels to its unit."""
    density = np.array(raster.shape[::-1]) / raster.size
    outline = page_outline(leaf, area) * density
    # Only the surroundings are blurred, and a margin keeps the blur from meeting their edge.
    low = np.clip(outline.min(axis=0).astype(int) - 8, 0, np.array(raster.shape[::-1]) - 1)
    high = np.maximum(outline.max(axis=0).astype(int) + 9, low + 1)
    pixels = raster.crop(slice(low[1], high[1]), slice(low[0], high[0]))
    steps = density[:, None] * leaf.steps(area) / scale  # source pixels for one of ours
    blur = np.maximum(0.4 * np.hypot(*steps.T), STAIRS if raster.bilevel else 0)
    pixels = cv2.GaussianBlur(pixels, (0, 0), sigmaX=blur[0], sigmaY=blur[1])
    pixels = warp(pixels, density, low, leaf, area, scale, sharp=not raster.bilevel and np.abs(steps).max() < 1)
    return 255 - pixels if leaf.negative else pixels


def page_outline(leaf: Leaf, area: Box) -> Floats:
    """Points on the page that enclose an area of its leaf. On a curled page the edges sag past the corners."""
    across = (area.x0, area.x1) if leaf.is_affine else np.linspace(area.x0, area.x1, OUTLINE_POINTS).tolist()
    return leaf.to_page(np.array([(x, y) for x in across for y in (area.y0, area.y1)]))


def warp(
    pixels: Pixels, density: Floats, origin: Floats | Ints, leaf: Leaf, area: Box, scale: float, sharp: bool = False
) -> Pixels:
    """Sample an area of a leaf from a piece of its page, which has `density` pixels a point and starts at `origin`.

    `sharp` interpolation takes four times as long, and shows only where greys are enlarged.
    """
    interpolation = cv2.INTER_CUBIC if sharp else cv2.INTER_LINEAR
    size = (max(ceil((area.x1 - area.x0) * scale), 1), max(ceil((area.y1 - area.y0) * scale), 1))
    if leaf.is_affine:
        first = leaf.to_page(np.array(area[:2]) + 0.5 / scale) * density - origin - 0.5  # OpenCV counts pixel centres
        matrix = np.column_stack([density[:, None] * leaf.steps(area) / scale, first])
        flags = interpolation | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(pixels, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    # The map is smooth, so it is computed at the centres of coarse cells, with one to spare all round.
    cells = [(np.arange(-1, ceil(side / MAP_CELL) + 1) + 0.5) * MAP_CELL / scale for side in size]
    coarse = leaf.to_page(np.stack(np.meshgrid(*cells), -1) + area[:2]) * density - origin - 0.5
    places = cv2.resize(coarse.astype(np.float32), None, fx=MAP_CELL, fy=MAP_CELL)[MAP_CELL:, MAP_CELL:]
    pieces = np.array_split(places[: size[1], : size[0]], ceil(size[0] / MAX_MAP), axis=1)
    return np.hstack([cv2.remap(pixels, p, None, interpolation, borderMode=cv2.BORDER_REPLICATE) for p in pieces])


def whiten(strip: Pixels, x_height: float, bilevel: bool) -> Pixels:
    """Stretch the greys between the paper around each stroke and the ink's own colour."""
    if bilevel:
        edge = np.interp(_stroke_width(strip) / x_height, *WEIGHTS)
        return _stretch(strip, 255 * (edge - SHARPNESS), 255 * (edge + SHARPNESS))
    reach = max(int(1.2 * x_height), 3)  # wider than any stroke
    paper = cv2.blur(cv2.morphologyEx(strip, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8)), (reach, reach))
    even = cv2.divide(strip, paper, scale=255)
    threshold, _ = cv2.threshold(even, 0, 255, cv2.THRESH_OTSU)
    strokes = even[even <= threshold]
    darkness = max(255 - float(np.quantile(strokes, 0.2)), 40) if strokes.size else 255  # below 40 it is only grain
    grain = 2 * (255 - float(np.median(even)))  # the paper was taken from its brightest specks
    return _stretch(even, np.clip(grain, PAPER * darkness, darkness * 0.6), INK * darkness)


def on_white(figure: Pixels) -> Pixels:
    """Bleach the paper, taken to be the colour around the edge. A picture that fills its box is left as it is."""
    edge = np.concatenate([figure[0], figure[-1], figure[:, 0], figure[:, -1]])
    paper = np.quantile(edge, 0.4, axis=0)
    if paper.min() < DARKEST_PAPER:
        return figure
    return cv2.multiply(figure, (*(255 / paper / (1 - GRAIN)).tolist(), 0))


def without_neighbours(
    strip: Pixels, columns: Ints, bands: Ints, extents: Ints, is_cased: bool = True
) -> tuple[Pixels, Ints]:
    """Erase from a line what reaches in from those above and below. Also returns the words' extents with their accents.

    Each word has its `columns`, its band of rows between the x-line and the baseline, and the extent of its box, all
    as (start, stop). A mark stays if it touches its word's band, or lies as near to it as an accent or a comma does.
    In a script without capitals, dots and strokes stand apart anywhere in the box.
    """
    _, labels, stats, _ = cv2.connectedComponentsWithStats((strip < STROKE).view(np.uint8))
    left, top, width, height = stats[:, :4].T
    word = np.searchsorted(columns[1:, 0], left + width / 2)
    (x_line, baseline), (first, last), bottom = bands[word].T, extents[word].T, top + height
    reach = baseline - x_line
    touches = (top < baseline) & (bottom > x_line)
    near = (bottom > x_line - reach) & (top < baseline + reach) & (bottom <= last) & ~touches
    near &= top >= np.minimum(first, x_line - DOT_REACH * reach).clip(1)  # a box may lack the dots of large type
    if not is_cased:
        near = (first < top + height / 2) & (top + height / 2 < last) & ~touches
    ours = (touches | near).view(np.uint8)
    ours[0] = near[0] = 0
    extents = extents.copy()
    np.minimum.at(extents[:, 0], word[near], np.maximum(top[near] - 2, 0))
    np.maximum.at(extents[:, 1], word[near], bottom[near] * (not is_cased))
    kept: Pixels = cv2.dilate(ours.take(labels), np.ones((5, 5), np.uint8))  # with soft edges
    for (x0, x1), (y0, y1) in zip(columns.tolist(), bands.tolist(), strict=True):
        kept[y0:y1, x0:x1] |= strip[y0:y1, x0:x1] < HAIRLINE
    return cv2.bitwise_or(strip, kept - 1), extents


def without_underline(strip: Pixels, baseline: float, x_height: float) -> Pixels:
    """An underline would be chopped up between the words. The descenders that cross it or end in it stay."""
    first = max(round(baseline + 0.08 * x_height), 0)
    ink, length = (strip[first:] < HAIRLINE).view(np.uint8), int(UNDERLINE * x_height) | 1
    if b"\1" * length not in ink.tobytes():  # much quicker than the opening
        return strip
    opened = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, length), np.uint8))
    rule = cv2.dilate(opened, np.ones((3, int(x_height) | 1), np.uint8)) > 0  # with its ragged edges
    letters = (strip[first:] < 128) & ~rule
    crossed = (letters[1:] & rule[:-1] | letters[:-1] & rule[1:]).any(axis=0)
    cleaned = strip.copy()
    cleaned[first:][rule & ~crossed] = 255
    return cleaned


def _stroke_width(strip: Pixels) -> float:
    """Twice the ink's area over the length of its outline."""
    ink = strip < 128
    outline = np.count_nonzero(ink[1:] != ink[:-1]) + np.count_nonzero(ink[:, 1:] != ink[:, :-1])
    return 2 * np.count_nonzero(ink) / max(outline * np.pi / 4, 1)  # a staircase is longer than its slope


def _stretch(pixels: Pixels, white: float, black: float) -> Pixels:
    """`white` and `black` are darknesses, from 0 to 255."""
    shades = np.interp(255 - np.arange(256), [white, black], [255, 0]).round().astype(np.uint8)
    return cv2.LUT(pixels, shades)
