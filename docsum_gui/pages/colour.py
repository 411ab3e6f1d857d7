"""Takes coloured ink that lies across black print, a stamp's or a highlighter pen's, out of a page's grey pixels.

Black print is dark in every channel, and coloured ink is light in one. Colour that crosses no print is left: it may
be a heading, a picture or a redaction bar.
"""

import dataclasses
from collections.abc import Callable, Iterator

import cv2
import numpy as np

from docsum_gui.pages.raster import LEGIBLE, VIVID, Pixels, Raster

SAMPLE_SIDE = 1100  # pixels along the page, at which coloured ink is sought: about 100 dpi
FLAT = 12  # grey levels between neighbouring samples of one even tone
LEAST_EVEN = 25  # samples of an even tone beside print, and beside each other; those of chance lie alone
MOST_VIVID = 0.3  # of the page; with more colour it is a cover or a plate
DARKEST_PAPER = 140  # in any channel; evening out darker paper would make its stains vivid
LEAST_AREA = 150  # samples; a stamp has thousands
PRINT_STROKE = 5  # samples across, at most
PICTURE = 33  # samples across; solid colour this wide is a picture or a tint
HIGHLIGHTER = 190  # its lightest channel is lighter; it need not touch print that it does not cover
BOX = 0.97  # of its bounds; a tint that fills more was printed
FRAME = 0.4  # of its bounds; a mark that fills less may enclose others
UNDER_INK = 0.7  # of the coloured ink's brightness; what is darker is print beneath it
CROSSED = (0.025, 0.5)  # the share of a coloured mark that has print beneath it
TOUCHED = 0.03  # the share of its rim that is black print


def without_coloured_ink(raster: Raster, render: Callable[[float], Pixels]) -> Raster:
    """`render` gives the page in colour at some pixels a point. It is not called for a page of clean print."""
    step = max(round(max(raster.pixels.shape) / SAMPLE_SIDE), 1)
    if not _has_even_midtones(np.ascontiguousarray(raster.pixels[::step, ::step])):
        return raster
    sample = _balanced(render(SAMPLE_SIDE / max(raster.size)))
    if not (marks := list(_marks_across_print(sample))):
        return raster
    pixels = raster.pixels.copy()
    colours = cv2.resize(render(pixels.shape[1] / raster.size.width), pixels.shape[::-1])
    zoom = np.divide(pixels.shape[::-1], sample.shape[1::-1])
    for mask in marks:
        left, top, across, down = cv2.boundingRect(mask)
        (x, y), (width, height) = (np.array([(left, top), (across, down)]) * zoom).astype(int).clip(((0,), (1,)))
        area = np.s_[y : y + height, x : x + width]
        light, dark = _extremes(colours[area])
        marked = cv2.resize(mask[top : top + down, left : left + across], light.shape[::-1]) > 0
        rim = PICTURE * step
        around = raster.pixels[max(y - rim, 0) : y + height + rim : step, max(x - rim, 0) : x + width + rim : step]
        paper, ink = np.percentile(around, (85, 1))
        vivid = marked & (light - dark > VIVID)
        under, level = np.percentile(light[marked], 1), np.median(light[vivid if vivid.any() else marked])
        cleared = np.interp(np.arange(256), (under, max(0.9 * level, under + 1)), (ink, paper)).astype(np.uint8)
        pixels[area][marked] = cv2.LUT(light, cleared)[marked]
    for box in raster.hidden:
        pixels[raster.area(box)] = raster.pixels[raster.area(box)]
    return dataclasses.replace(raster, image=pixels)


def _has_even_midtones(grey: Pixels) -> bool:
    """Whether marks of an even tone lie among darker print. Clean print is grey only at its edges."""
    low = cv2.erode(grey, np.ones((2, 2), np.uint8))[::2, ::2].copy()
    high = cv2.dilate(grey, np.ones((2, 2), np.uint8))[::2, ::2].copy()
    ink, paper = _morphed(low, cv2.MORPH_ERODE, 3), _morphed(high, cv2.MORPH_CLOSE, PICTURE // 2 | 1)
    even = (high - low <= FLAT) & (low - ink > 3 * LEGIBLE // 4) & (paper - high > 3 * LEGIBLE // 2)
    together = cv2.boxFilter(even.view(np.uint8), -1, (3, 3), normalize=False) > 1
    return bool(np.count_nonzero(even & together) > LEAST_EVEN)


def _balanced(colours: Pixels) -> Pixels:
    """With the paper white, however yellow it has become."""
    paper = np.percentile(colours[::8, ::8], 75, axis=(0, 1)).clip(DARKEST_PAPER)
    return cv2.transform(colours, np.diag(255 / paper))


def _extremes(colours: Pixels) -> tuple[Pixels, Pixels]:
    """Each pixel's lightest channel and its darkest."""
    red, green, blue = cv2.split(colours)
    return cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue)


def _marks_across_print(sample: Pixels) -> Iterator[Pixels]:
    """The mask of each coloured mark that crosses black print."""
    light, dark = _extremes(sample)
    vivid = light - dark > VIVID
    black, grey = ~vivid & (light < 128), cv2.cvtColor(sample, cv2.COLOR_RGB2GRAY)
    if not LEAST_AREA < np.count_nonzero(vivid) < MOST_VIVID * vivid.size:
        return
    bodies = _morphed(vivid.view(np.uint8), cv2.MORPH_CLOSE, PRINT_STROKE)  # with the strokes of the print beneath
    grown, solid = _morphed(bodies, cv2.MORPH_DILATE, 3), _morphed(bodies, cv2.MORPH_OPEN, PICTURE)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(grown)
    channels, done = sample.argmax(axis=2), np.zeros(vivid.shape, bool)
    for label in np.argsort(-stats[1:, 2] * stats[1:, 3]) + 1:
        x, y, width, height, size = stats[label]
        area = np.s_[y : y + height, x : x + width]
        if size < LEAST_AREA or done[area][mark := labels[area] == label].all():
            continue
        body, inked = mark & (bodies[area] > 0), mark & vivid[area]
        if not inked.any():
            continue
        faint, level = np.percentile(light[area][inked], (25, 50))
        beneath = body & (light[area] < UNDER_INK * level)
        wide = solid[area][mark].any()
        highlighter = faint > HIGHLIGHTER and not (wide and mark.mean() > BOX)
        if (
            CROSSED[0] < beneath.sum() / body.sum() < CROSSED[1]
            and (highlighter or (not wide and black[area][mark & ~body].mean() > TOUCHED))
            and np.median(grey[area][inked]) - np.percentile(grey[area][beneath], 10) >= LEGIBLE  # or it is a cover
        ):
            # With all of its colour that it encloses: a stamp's frame holds its letters.
            alike = (channels[area] == np.bincount(channels[area][inked]).argmax()) & (solid[area] == 0)
            mask = np.zeros_like(grown)
            mask[area] = inked | (vivid[area] & alike & (mark.mean() < FRAME))
            mask = _morphed(_morphed(mask, cv2.MORPH_CLOSE, PRINT_STROKE), cv2.MORPH_DILATE, 3)
            done |= mask > 0
            yield mask


def _morphed(mask: Pixels, operation: int, side: int) -> Pixels:
    return cv2.morphologyEx(mask, operation, np.ones((side, side), np.uint8))
