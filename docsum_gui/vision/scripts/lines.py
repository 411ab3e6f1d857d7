"""The lines of a script whose letters stand on no common baseline, or fall into many parts.

Linking its components gives rough lines and fragments. The network says where the baseline runs through each stretch
of those, and how large the type is. The stretches then link up as evenly as Latin letters do.
"""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from docsum_gui.core.scripts import RIGHT_TO_LEFT
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.vision.geometry.dewarp import find_curl
from docsum_gui.vision.geometry.leaves import CutLeaf
from docsum_gui.vision.groups import median, spread
from docsum_gui.vision.lines.finding import TextLines, find_lines
from docsum_gui.vision.lines.fonts import predominant
from docsum_gui.vision.lines.strip import BASELINE, ROWS, X_HEIGHT, Strip, cut_strip
from docsum_gui.vision.scripts.networks import WINDOW, Glances, cut_windows, glance_at

ROUGH_SIZE = 0.68  # of a line's tall letters; between the 0.57 of Chinese and the 0.86 of Hebrew
STRETCH = 80  # columns of the strip to each window
FEWEST_BENT, ALIKE = (
    4,
    0.55,
)  # long lines, and the correlation of each one's bends with the next's, that show bent paper
BLANK = 0.4  # of the usual ink; a window with less is trusted less
BODY = 1.5  # x-heights; the height that each stretch is given
SAME_SIZE = 0.11  # of its logarithm; twice that for a lone word, and for a full line that no others are like
OVERHANG = 2.2  # x-heights beyond a line's tall marks, within which lie its low ones and its punctuation
# In x-heights above the baseline, each within the one before: where a line's marks may lie, and where they surely do.
BANDS = ((-1.3, 2.3), (-1.05, 1.9), (-0.75, 1.65), (-0.3, 1.4))
FEWEST_MARKS = 3  # that a line is said to have, or it would be taken for a drop cap
CELLS = 4  # to an x-height, of the map of those bands


class Survey(NamedTuple):
    """The network's view of a leaf's rough lines, stretch by stretch."""

    strip: Strip
    line: Ints
    left: Floats
    right: Floats
    glances: Glances
    ink: Floats  # (n, ROWS): how much each window holds in each row


def survey(cut: CutLeaf, most: int | None = None) -> Survey:
    """Look at every stretch of the lines, or at `most` of those of the longer ones."""
    assert cut.side and cut.side.profiles and cut.ink
    lines = _steadied(cut.side.profiles.lines)
    size = ROUGH_SIZE * np.maximum(lines.ascent, 0.9 * median(lines.ascent, lines.components))
    lines = lines.lowered((BASELINE - ROWS / 2) * size / X_HEIGHT - lines.ascent / 2)  # to the strip's middle
    strip = cut_strip(cut.side.profiles.sampler, lines, size, cut.side.column_rules)
    length, unit = lines.right - lines.left, size / X_HEIGHT
    counts = np.ceil(length / unit / STRETCH).astype(int).clip(1)
    line, place = spread(counts)
    if most and len(line) > most:
        long = np.flatnonzero(counts[line] >= min(2, counts.max()))
        chosen = long[np.unique(np.linspace(0, len(long) - 1, most).astype(int))]
        line, place = line[chosen], place[chosen]
    left, right = (lines.left[line] + (place + side) * (length / counts)[line] for side in (0, 1))
    first = np.searchsorted(strip.line, line)
    middles = first + (((left + right) / 2 - strip.x[first]) / unit[line]).astype(int)
    windows = cut_windows(strip.pixels, middles)
    windows[strip.line.take(middles[:, None] + np.arange(-WINDOW // 2, WINDOW // 2), mode="clip") != line[:, None]] = 0
    return Survey(strip, line, left, right, glance_at(windows), windows[:, ::4].sum(axis=1, dtype=np.float32))


def recut(cut: CutLeaf, seen: Survey, wanted: Bools, script: str, vertical: bool) -> CutLeaf:
    """The leaf with the wanted ones of its rough lines made exact, and its axes along them as they are read."""
    assert cut.side and cut.side.profiles and cut.side.marks is not None
    side, sampler = cut.side, cut.side.profiles.sampler
    stretches, usual = _stretches(seen)
    stretches, marks, rules = stretches[wanted[seen.line]], cut.side.marks, side.column_rules
    leaf = replace(cut.leaf, curl=(), direction="ttb" if vertical else "ltr")
    if script in RIGHT_TO_LEFT:
        width, leaf = side.frame.width, leaf.directed("rtl")
        stretches, marks, covered = (_mirrored(boxes, width) for boxes in (stretches, marks, cut.covered))
        rules = rules * (-1, 1, 1) + (width, 0, 0)
        sampler = replace(sampler, matrix=sampler.matrix @ [[-1, 0, width], [0, 1, 0], [0, 0, 1]])
        graphics, crossings = _mirrored(cut.graphics, leaf.width), cut.crossings * (-1, 1) + (width, 0)
        cut = replace(cut, graphics=graphics, covered=covered, crossings=crossings)
    lines = _steadied(find_lines(stretches, usual, np.empty((0, 4)), rules))
    size = lines.ascent / BODY
    size[np.abs(np.log(size / usual)) < SAME_SIZE] = usual
    own = lines_of_marks(marks, lines, size)
    lines = _with_overhangs(lines, size, marks[own >= 0], own[own >= 0])
    if lines.are_bent:
        leaf = replace(leaf, curl=find_curl(lines, side.frame.width, side.frame.height))
    strip = cut_strip(sampler, lines, size, rules)
    return replace(cut, leaf=leaf, strip=strip, script=script, marks=marks, mark_lines=own)


def _steadied(lines: TextLines) -> TextLines:
    """The lines made straight and parallel, unless neighbours bend alike, as they do where the paper is bent."""
    length = lines.right - lines.left
    y = lines.baseline(np.arange(len(lines)), lines.left + np.linspace(0.1, 0.9, 5)[:, None] * length)
    long = np.flatnonzero(length >= 0.6 * median(length, length.astype(int) + 1))
    long = long[np.lexsort((y[2, long], lines.middle[long] // length[long].max()))]
    slope = median(lines.curve[long, 1])
    stray = (y - y.mean(axis=0) - slope * np.linspace(-0.4, 0.4, 5)[:, None] * length)[:, long]
    if len(long) < FEWEST_BENT or (stray[:, 1:] * stray[:, :-1]).sum() > ALIKE * (stray**2).sum():
        return lines
    curve = np.zeros_like(lines.curve)
    curve[:, 0], curve[:, 1] = y.mean(axis=0), slope
    return replace(lines, curve=curve)


def _mirrored(boxes: Floats, width: float) -> Floats:
    return boxes[:, [2, 1, 0, 3]] * (-1, 1, -1, 1) + (width, 0, width, 0)


def _stretches(seen: Survey) -> tuple[Floats, float]:
    """The box of each stretch, standing on its baseline; and the leaf's usual size."""
    line, lines, unit = seen.line, seen.strip.lines, seen.strip.x_height[seen.line] / X_HEIGHT
    ink = seen.ink.sum(axis=1)
    weight = np.minimum(ink / (BLANK * ink.mean() + 1), 1) ** 2 + 1e-3
    count = np.bincount(line, weight).astype(float)

    def along_lines(values: Floats) -> Floats:
        """The mean of each line. One that is blank, as under a bar, has the leaf's."""
        return (np.bincount(line, weight * values) + 0.05 * np.average(values, weights=weight)) / (count + 0.05)

    row = weight * seen.glances.baseline + (1 - weight) * along_lines(seen.glances.baseline)[line]
    baseline = lines.baseline(line, (seen.left + seen.right) / 2) + (row - BASELINE) * unit
    size = np.exp(along_lines(np.log(seen.glances.size * unit)))
    usual = predominant(size, (lines.right - lines.left) / size)
    off, is_long = np.log(size / usual), count > 0.7 * median(count, count.astype(int) + 1)
    is_odd = is_long & ((np.abs(off[:, None] - off[is_long]) < SAME_SIZE / 2).sum(axis=1) < 3)
    size[np.abs(off) < np.where(is_odd | (count < 1.5), 2 * SAME_SIZE, SAME_SIZE)] = usual
    return np.column_stack([seen.left, baseline - BODY * size[line], seen.right, baseline]), usual


def _with_overhangs(lines: TextLines, size: Floats, marks: Floats, line: Ints) -> TextLines:
    """The lines drawn out over the low marks at their ends, such as 一 or an opening bracket."""
    is_print = (marks[:, 2:] - marks[:, :2]).max(axis=1) > 0.2 * size[line]
    left, right = lines.left.copy(), lines.right.copy()
    np.minimum.at(left, line[is_print], marks[is_print, 0])
    np.maximum.at(right, line[is_print], marks[is_print, 2])
    return replace(lines, left=left, right=right, components=np.bincount(line, minlength=len(lines)).clip(FEWEST_MARKS))


def lines_of_marks(marks: Floats, lines: TextLines, size: Floats) -> Ints:
    """The line that each component belongs to, dots and vowel marks too; -1 if none is near."""
    cell = median(size) / CELLS
    x, y = ((marks[:, :2] + marks[:, 2:]) / (2 * cell)).astype(int).clip(0).T
    owners = np.full((y.max(initial=0) + 1, x.max(initial=0) + 1), -1, np.int16)
    for band, reach in zip(BANDS, (OVERHANG / 2, OVERHANG / 2, OVERHANG, 0), strict=True):
        along = np.linspace(lines.left - reach * size, lines.right + reach * size, 5)
        level = lines.baseline(np.arange(len(lines)), along.clip(lines.left, lines.right))
        edges = [np.stack([along, level - rise * size], axis=-1) for rise in band]
        outlines = (np.vstack([edges[0], edges[1][::-1]]).swapaxes(0, 1) / cell).astype(np.int32, order="C")
        for line, outline in enumerate(outlines):
            cv2.fillPoly(owners, [outline], (line,))
    return owners[y, x].astype(int)
