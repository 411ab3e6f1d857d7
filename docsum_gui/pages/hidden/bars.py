"""Finds the gaps that redaction bars leave in running text, where no words lie beneath them."""

import re
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from docsum_gui.core.words import GAP, Bools, Floats
from docsum_gui.pages.hidden.ink import BAR, LeafInk
from docsum_gui.pages.raster import LEGIBLE, Pixels
from docsum_gui.pages.text.extraction import LayerWords

# In ems
BESIDE = 1.2  # a bar this near a word on its baseline goes on with that line
NEXT_LINE = 2.2  # a bar this near a line above or below belongs to its paragraph
COLUMN = (8, 3)  # the lines within the first of a bar give its column, and it may stick out by the second
LEAST_WIDTH = 1.1  # a narrower block is a bullet, or the key to a chart
TALL = 4  # a taller bar must be flat and square, or it is a picture
USUAL_PITCH = 1.2

DARK_GROUND = 0.6  # of a word's box; the boldest print fills less
SQUARE_SIDES = 0.9  # of a bar's outline; its corners may be rounded
PROSE_WORDS = 4  # in a line; the labels of a chart have fewer
LABEL = re.compile(
    r"\W*(?:redact\w*|withheld|sealed|deleted|exempt\w*|privileged|foia|\w?[\W\d]+\w?[\W\d]*|(.)\1\1+)\W*", re.I
)


def may_be_bars(boxes: Floats, words: LayerWords, opens_line: Bools, em: float) -> Floats:
    """Those boxes of the leaf that are large enough for a bar and lie by running text."""
    boxes = boxes[((boxes[:, 2:] - boxes[:, :2]) >= np.multiply(BAR[::-1], em)).all(axis=1)]
    lines, counts = _line_boxes(words, opens_line)
    lines = lines[counts >= PROSE_WORDS // 2] + np.array([-BESIDE, -NEXT_LINE, BESIDE, NEXT_LINE]) * em
    near = np.zeros(len(boxes), bool)
    for line in lines if len(boxes) else ():
        near |= ((boxes[:, :2] < line[2:]) & (boxes[:, 2:] > line[:2])).all(axis=1)
    return boxes[near]


def with_bars(words: LayerWords, opens_line: Bools, bars: Pixels, ink: LeafInk, ruled: bool) -> LayerWords:
    """Add a covered word for each line that a bar in the text spans. A label on a bar, like (b)(6), is part of it.

    A `ruled` bar must have straight sides: a program drew it, not a pen.
    """
    if not bars.any():
        return words
    lines, counts = _line_boxes(words, opens_line)
    firsts = np.flatnonzero(opens_line)
    steps = np.diff(words.baseline[firsts])
    steps = steps[(steps > 0.9 * ink.em) & (steps < 3 * ink.em)]
    pitch = float(np.median(steps)) if len(steps) else USUAL_PITCH * ink.em
    middles = (words.boxes()[:, :2] + words.boxes()[:, 2:]) / 2
    gaps, labelled = [], np.zeros(len(words), bool)
    for box, shape in _shapes(_through_words(bars, words, ink), ink, ruled):
        at = ((middles - box[:2]) * ink.zoom).astype(int)
        within = np.flatnonzero(((middles > box[:2]) & (at < shape.shape[::-1])).all(axis=1) & ~words.covered)
        upon = within[shape[at[within, 1], at[within, 0]] > 0]
        if not all(map(LABEL.fullmatch, words.text[upon])):
            continue  # a banner, or the head of a table
        others = ~np.isin(firsts, upon) | (counts > len(upon))
        found = list(_gaps(box, shape, lines[others], counts[others], pitch, ink))
        gaps += [(firsts[others][line] + counts[others][line] * after, *gap) for line, after, *gap in found]
        labelled[upon] = bool(found)
    if not gaps:
        return words
    gaps.sort(key=lambda gap: (gap[0], gap[3]))
    before, x0, x1, baseline, em = np.array(gaps).T
    rows = before.astype(int)
    like = words.take((rows - 1).clip(0))
    added = replace(like, text=np.full(len(rows), GAP, object), x0=x0, x1=x1, baseline=baseline, em=em)
    return words.with_covered(labelled).inserted(rows, added.with_covered(np.ones(len(rows), bool)))


def _line_boxes(words: LayerWords, opens_line: Bools) -> tuple[Floats, np.ndarray]:
    """Each line's box, from an em above its baseline down to it, and its number of words."""
    firsts = np.flatnonzero(opens_line)
    counts = np.diff(firsts, append=len(words))
    middles = firsts + counts // 2
    baselines = words.baseline[middles]
    boxes = [words.x0[firsts], baselines - words.em[middles], words.x1[firsts + counts - 1], baselines]
    return np.column_stack(boxes), counts


def _through_words(bars: Pixels, words: LayerWords, ink: LeafInk) -> Pixels:
    """Join the pieces of a dark area that words are written on."""
    boxes = words.boxes(0.7, 0.15)
    on_dark = (ink.shares(ink.dark, boxes) > DARK_GROUND) & ~words.covered
    return cv2.max(bars, ink.mask(boxes[on_dark] + np.outer(words.em[on_dark], (-0.7, 0, 0.7, 0))))


def _shapes(bars: Pixels, ink: LeafInk, ruled: bool) -> Iterator[tuple[Floats, Pixels]]:
    """The box on the leaf and the mask, holes filled, of each solid area that is neither a border nor a picture."""
    for outline in cv2.findContours(bars, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        if not (x and y and x + width < bars.shape[1] and y + height < bars.shape[0]):
            continue
        if width < LEAST_WIDTH * ink.em * ink.zoom or (ruled and not _is_square(outline)):
            continue
        shape = cv2.drawContours(np.zeros((height, width), np.uint8), [outline], -1, (1,), cv2.FILLED, offset=(-x, -y))
        line = round(TALL / 3 * ink.em * ink.zoom)
        if height > 3 * line:
            shades = ink.grey[y : y + height, x : x + width][shape > 0]
            if shape[line:-line].mean() < 0.85 or np.ptp(np.percentile(shades, (10, 90))) > LEGIBLE:
                continue
        yield np.array([x, y, x + width, y + height]) / ink.zoom, shape


def _is_square(outline: np.ndarray) -> bool:
    """Whether an outline runs along and across the lines, as a logo's does not."""
    corners = cv2.approxPolyDP(outline, 1.5, closed=True)[:, 0]
    short, long = np.sort(np.abs(corners - np.roll(corners, 1, axis=0)), axis=1).T
    return bool(long[short <= np.maximum(0.1 * long, 1)].sum() > SQUARE_SIDES * long.sum())


def _gaps(
    box: Floats, shape: Pixels, lines: Floats, counts: np.ndarray, pitch: float, ink: LeafInk
) -> Iterator[tuple[int, bool, float, float, float, float]]:
    """For each line of a bar: the line of text that it goes by, whether after it, x0, x1, its baseline and its em."""
    x0, y0, x1, y1 = box
    left, top, right, baseline = lines.T
    ems = baseline - top
    reaches = (left < x1 + BESIDE * ems) & (right > x0 - BESIDE * ems)
    own = reaches & (baseline - 0.35 * ems > y0) & (baseline - 0.15 * ems < y1)
    distance = np.maximum(y0 - baseline, top + 0.3 * ems - y1) / ink.em
    prose = reaches & (counts >= PROSE_WORDS)
    column = prose & (distance < COLUMN[0])
    between = (right[own] < (x0 + x1) / 2).any() and (left[own] > (x0 + x1) / 2).any()
    near = prose & (distance < NEXT_LINE)
    if own.any():
        near &= np.abs(ems / ems[own].max() - 1) < 0.15  # a heading may have an ornament beside it
    elif near.any() and max(left[column].min() - x0, x1 - right[column].max()) > COLUMN[1] * ink.em:
        return
    if not (between or near.any()):
        return
    em = float(np.median(ems[own if own.any() else near]))
    for y in _baselines(np.sort(baseline[own]), y0, y1, pitch * em / ink.em, em):
        level, above = own & (np.abs(baseline - y) < em / 2), (own | near) & (baseline < y)
        beside = level if level.any() else above if above.any() else own | near
        line = int(np.where(beside, np.abs(baseline - y), np.inf).argmin())
        row = shape[int(np.clip((y - em / 4 - y0) * ink.zoom, 0, len(shape) - 1))]
        for start, stop in np.flatnonzero(np.diff(row, prepend=0, append=0)).reshape(-1, 2) / ink.zoom + x0:
            if stop - start >= BAR[1] * ink.em:
                last = np.flatnonzero((own | near) & (np.abs(baseline - baseline[line]) < em / 2))[-1]
                after = level.any() or above.any()
                yield int(last if after else line), bool(after), start, stop, y, em


def _baselines(known: Floats, y0: float, y1: float, pitch: float, em: float) -> Iterator[float]:
    """The baselines of the words beside a bar, and those of the whole lines that fit in the rest of its height."""
    known = known[np.diff(known, prepend=-np.inf) > em / 2]
    yield from known.tolist()
    for top, bottom in zip([y0, *(known + 0.25 * em)], [*(known - 0.8 * em), y1], strict=True):
        if bottom - top >= (0.7 if len(known) else 0.9 * BAR[0]) * em:
            count = max(round((bottom - top) / pitch), 1)
            yield from (top + (bottom - top) * (line + 0.5) / count + 0.3 * em for line in range(count))
