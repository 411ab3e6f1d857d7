"""Measures the fonts of a PDF by drawing a sample of each, since many have names like AdvP403A40 and no flags."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pymupdf

from docsum_gui.core.words import Floats

SAMPLE_EM = 40  # pixels; enough to tell a semibold stem from a regular one
SAMPLE_LENGTH = 12  # ems
FEWEST_LETTERS = 4  # fewer say more about those letters than about the font
USUAL_X_HEIGHT = 0.47  # ems
SAME_X_HEIGHT = 0.06  # the error of the measurement
ITALIC_SLANT = 0.2  # about 11 degrees
BOLD_STROKES = (1.15, 1.35)  # times the body's stroke: from not bold to certainly bold
PITCHES = (0.8, 3)  # ems; a step outside these is not one to the next line
SIZE_ERRORS = (0.75, 1.33)  # factors; a greater difference is one of spacing, not of size
FEWEST_LINES = 10  # on a page, to tell its pitch
BOLD_NAME = re.compile(r"bold|black|heavy|demi|[-.]Bd|\.BI?\b|CMBX", re.IGNORECASE)
ITALIC_NAME = re.compile(r"ital|obli|[-.]It\b|\.B?I\b", re.IGNORECASE)


class MeasuredFont(NamedTuple):
    letters: int  # small letters in the sample that was measured; 0 if there was none
    bold: bool  # by its name or flags
    italic: bool
    x_height: float = USUAL_X_HEIGHT
    stroke: float = 0  # ems

    def x_height_beside(self, body: "MeasuredFont") -> float:
        """The x-height to use: the body's, unless this one is well measured and clearly another."""
        differs = self.letters > FEWEST_LETTERS and abs(self.x_height / body.x_height - 1) > SAME_X_HEIGHT
        return self.x_height if differs else body.x_height

    def boldness(self, body: "MeasuredFont") -> float:
        if self.bold or not (self.stroke and body.stroke):
            return float(self.bold)
        return float(np.interp(self.stroke / body.stroke, BOLD_STROKES, (0, 1)))


def measure_fonts(spans: Iterable[dict[str, Any]], drawing: pymupdf.DisplayList | None) -> dict[str, MeasuredFont]:
    """Measure each font among MuPDF's spans. Without a drawing, names and flags must do."""
    longest = {span["font"]: span for span in sorted(spans, key=lambda span: len(span["chars"]))}
    return {name: _measure(span, drawing) for name, span in longest.items()}


def _measure(span: dict[str, Any], drawing: pymupdf.DisplayList | None) -> MeasuredFont:
    bold = bool(span["flags"] & pymupdf.TEXT_FONT_BOLD or BOLD_NAME.search(span["font"]))
    italic = bool(span["flags"] & pymupdf.TEXT_FONT_ITALIC or ITALIC_NAME.search(span["font"]))
    x0, y0, x1, y1 = span["bbox"]
    em, baseline = span["size"], span["origin"][1]
    sample = "".join(char["c"] for char in span["chars"][: 2 * SAMPLE_LENGTH])
    if drawing is None or sum(map(str.isalpha, sample)) < FEWEST_LETTERS or x1 - x0 < y1 - y0 or em < 1:
        return MeasuredFont(0, bold, italic)
    clip = (x0, baseline - 0.75 * em, min(x1, x0 + SAMPLE_LENGTH * em), baseline)
    scale = SAMPLE_EM / em
    zoom = pymupdf.Matrix(scale, 0, 0, scale, 0, -baseline * scale)  # the baseline falls between two rows of pixels
    pixmap = drawing.get_pixmap(matrix=zoom, colorspace=pymupdf.csGRAY, alpha=False, clip=clip)
    grey = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width).astype(np.float32)
    ink = np.abs(grey - np.median(grey[0])) if min(grey.shape) > SAMPLE_EM / 2 else np.zeros(1)
    if not ink.any():
        return MeasuredFont(0, bold, italic)
    ink /= ink.max()
    stems = ink[-round(0.35 * SAMPLE_EM) : -round(0.1 * SAMPLE_EM)]  # between the serifs
    stroke = 2 * stems.sum() / max(np.abs(np.diff(stems, axis=1)).sum(), 1) / SAMPLE_EM
    letters = sum(map(str.islower, sample))
    x_height = _x_height(ink) if letters > 0.6 * len(sample) else USUAL_X_HEIGHT
    return MeasuredFont(max(letters, 1), bold, italic or _leans(ink), x_height, float(stroke))


def _x_height(ink: np.ndarray) -> float:
    """The x-height in ems: where the ink thins most sharply, going up from the baseline."""
    rows = ink.sum(axis=1)[::-1]
    low, high = round(0.36 * SAMPLE_EM), round(0.6 * SAMPLE_EM)
    drops = (rows[:-1] - rows[1:])[low:high].clip(0) ** 2
    if not drops.any():
        return USUAL_X_HEIGHT
    return float((low + np.average(np.arange(len(drops)), weights=drops)) / SAMPLE_EM)


def _leans(ink: np.ndarray) -> bool:
    """Whether the stems line up better along a slant than upright."""
    shifts = np.round(ITALIC_SLANT * np.arange(len(ink))).astype(int)[:, None]
    sheared = np.take_along_axis(ink, (np.arange(ink.shape[1]) - shifts) % ink.shape[1], axis=1)
    return bool(sheared.sum(axis=0).var() > ink.sum(axis=0).var())


def evened(ems: Sequence[Floats], baselines: Sequence[Floats]) -> list[Floats]:
    """Give pages of one line pitch one font size, which OCR guesses afresh on each."""
    ratios = np.full(len(ems), np.nan)
    for page, (em, baseline) in enumerate(zip(ems, baselines, strict=True)):
        steps = np.diff(baseline)
        steps = steps[(steps > PITCHES[0] * em[1:]) & (steps < PITCHES[1] * em[1:])]
        if len(steps) >= FEWEST_LINES:
            ratios[page] = np.median(steps) / np.median(em)
    known = ~np.isnan(ratios)
    factors = np.where(known, ratios / np.median(ratios[known]), 1) if known.any() else np.ones(len(ems))
    factors[(factors <= SIZE_ERRORS[0]) | (factors >= SIZE_ERRORS[1])] = 1
    return [em * factor for em, factor in zip(ems, factors, strict=True)]
