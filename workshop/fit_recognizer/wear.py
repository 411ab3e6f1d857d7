"""What type, ink, paper and scanner do to a line of print."""

import random
from functools import cache

import cv2
import numpy as np

from docsum_gui.core.words import Floats
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.lines.strip import ROWS

FIELD = (256, 12_000)  # pixels of noise, of which each line takes a random part
FAINT = 0.07  # share of the thresholded lines in ink so pale, as a link's blue is, that only stems are left


@cache
def _field(grain: float) -> Floats:
    """Noise of unit spread whose blotches are about that many pixels wide."""
    white = np.random.default_rng(round(10 * grain)).standard_normal(FIELD, np.float32)
    smooth = cv2.GaussianBlur(white, (0, 0), grain)
    return np.asarray(smooth / smooth.std(), np.float32)


def _noise(grain: float, shape: tuple[int, ...], rng: random.Random) -> Floats:
    top, left = (rng.randrange(whole - part) for whole, part in zip(FIELD, shape, strict=True))
    return _field(grain)[top : top + shape[0], left : left + shape[1]]


def typewritten(line: Pixels, rng: random.Random) -> Pixels:
    """As if typed through a ribbon: the force varies from key to key, and a hard blow fills the counters."""
    spread = cv2.GaussianBlur(line.astype(np.float32), (0, 0), rng.uniform(1, 2.2))
    force = rng.uniform(1.3, 2.4) * np.exp(rng.uniform(0.05, 0.3) * _noise(9, line.shape, rng))
    weave = 1 + rng.uniform(0, 0.25) * _noise(0.8, line.shape, rng)
    return (spread * force * weave).clip(0, 255).astype(np.uint8)


def dotted(line: Pixels, rng: random.Random) -> Pixels:
    """As a dot-matrix printer has it: five to nine dots to an x-height, which may or may not run together."""
    down = rng.uniform(2.7, 5)  # pixels from dot to dot
    across = down * rng.uniform(0.6, 1.2)
    coarse = cv2.resize(line, None, fx=1 / across, fy=1 / down, interpolation=cv2.INTER_AREA)
    rows, columns = np.nonzero(coarse > rng.uniform(0.38, 0.52) * coarse.max())
    dots = np.zeros(line.shape, np.float32)
    dots[
        tuple(
            np.minimum(((np.array([rows, columns]).T + 0.5) * (down, across)).astype(int), np.subtract(line.shape, 1)).T
        )
    ] = 1
    radius = down * rng.uniform(0.25, 0.42)
    return (cv2.GaussianBlur(dots, (0, 0), radius) * 2500 * radius**2).clip(0, 255).astype(np.uint8)


def scrawl(width: int, rng: random.Random) -> Pixels:
    """Loops like those of a pen, which spell nothing."""
    pace, line = rng.uniform(1.5, 4), np.zeros((2 * ROWS, width), np.uint8)
    across, down = _noise(rng.choice((2.5, 4)), (64, int(width / pace)), rng)[::63]
    x = pace * np.arange(len(down)) + rng.uniform(3, 12) * across + rng.uniform(-1, 6) * down
    stroke = np.column_stack([x, 30 - rng.uniform(5, 11) * down]).astype(np.int32)
    words = np.split(stroke, np.sort(rng.sample(range(len(stroke)), width // 150)))
    return cv2.polylines(line, [word[6:] for word in words if len(word) > 6], False, 255, rng.randint(2, 4))


def enlarged(line: Pixels, rng: random.Random) -> Pixels:
    """As display type is, once brought to the strip's size: very heavy, or with hairlines that nearly vanish."""
    if rng.random() < 0.45:
        return cv2.dilate(line, np.ones((rng.choice((1, 1, 3)), rng.choice((3, 3, 5)))))
    stems = cv2.morphologyEx(line, cv2.MORPH_OPEN, np.ones((3, 3)))
    hairline = rng.uniform(0.3, 0.8) if stems.sum() > 0.6 * line.sum() else 1
    return cv2.addWeighted(line, hairline, stems, 1 - hairline, 0)


def worn(line: Pixels, rng: random.Random, noise: np.random.Generator) -> Pixels:
    """A line at twice the strip's size, ink white, becomes (columns, rows) of a strip."""
    height, width = line.shape
    ink: Pixels = line.astype(np.float32)
    if rng.random() < 0.6:  # bent letters stand in for the typefaces that we do not have
        grain = rng.choice((4, 7))
        bend = grain * rng.uniform(0.05, 0.15)
        across = bend * _noise(grain, ink.shape, rng) + np.arange(width, dtype=np.float32)
        down = bend * _noise(grain, ink.shape, rng) + np.arange(height, dtype=np.float32)[:, None]
        ink = cv2.remap(ink, across, down, cv2.INTER_LINEAR)
    if rng.random() < 0.3:  # stems swell and hairlines do not, or the other way about
        change = cv2.dilate if rng.random() < 0.85 else cv2.erode
        ink = cv2.addWeighted(ink, 0.4, change(ink, np.ones(rng.choice(((1, 3), (1, 3), (3, 1))))), 0.6, 0)
    harm = rng.choice((0.3, 0.3, 0.6, 0.6, 1, 1, 1, 1.3, 1.6))
    ink = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.5, 0.9 + 0.9 * harm), sigmaY=rng.uniform(0.5, 0.9 + 0.9 * harm))
    ink *= 255 / max(_darkest(ink), 90)  # so that a thin face survives the threshold
    if rng.random() < 0.6:  # uneven inking
        ink *= 1 + rng.uniform(0.03, 0.19) * harm * _noise(rng.choice((1, 1.6, 2.5, 7)), ink.shape, rng)
    for x, y in noise.integers(0, (width, height), (rng.choice((0, 0, 0, 2, 10)), 2)).tolist():
        cv2.ellipse(ink, (x, y), (rng.randint(0, 2), rng.randint(0, 2)), 0, 0, 360, 255, cv2.FILLED)
    if (fineness := rng.choice((1, rng.uniform(0.55, 1), rng.uniform(0.38, 0.7)))) < 1:
        down_only = 0.6 if fineness > 0.6 and rng.random() < 0.1 else 1  # a coarse fax
        ink = cv2.resize(ink, None, fx=fineness, fy=fineness * down_only)
    ink += rng.uniform(2, 20) * harm * _noise(rng.choice((0.3, 0.3, 0.8)), ink.shape, rng)
    if rng.random() < 0.8:
        level = min(max(rng.gauss(100, 27 * harm), 48), 160)
        if rng.random() < FAINT:
            level = rng.uniform(150, 200)
        ink = cv2.threshold(ink, level, 255, cv2.THRESH_BINARY)[1]
    else:
        ink = (ink - rng.uniform(0, 50)) * rng.uniform(0.9, 1.6)
    ink = cv2.resize(ink.clip(0, 255).astype(np.uint8), (width, height))
    sampling = rng.choice((cv2.INTER_AREA, cv2.INTER_AREA, cv2.INTER_NEAREST))
    return cv2.transpose(cv2.resize(ink, (width // 2, height // 2), interpolation=sampling))


def _darkest(ink: Pixels) -> float:
    sample = ink[20:40:4, ::3].ravel()
    return float(np.partition(sample, rank := len(sample) * 97 // 100)[rank])
