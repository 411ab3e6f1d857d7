"""A redaction bar stands for the words that it covers: one row of Words on each of its lines."""

from dataclasses import dataclass

import cv2
import numpy as np

from docsum_gui.core.words import Bools, Ending, Floats, Ints, Opening
from docsum_gui.vision.groups import spread
from docsum_gui.vision.lines.finding import TextLines
from docsum_gui.vision.lines.strip import BASELINE, ROWS, X_HEIGHT, X_LINE, Strip, rows
from docsum_gui.vision.words.ends import Ends
from docsum_gui.vision.words.spaces import MIN_SPACE, ColumnRuns

USUAL_PITCH = 2.5  # letters from line to line, where the page has too few lines to tell
BESIDE = 4  # letters; a line that ends this close to a bar runs on under it
MIN_LONE_BAR = 1.3  # letters high; a slimmer one with no word beside it is a heavy rule
MAX_SLIM_BAR = 70  # letters long; so is a longer one, whatever stands beside it
MIN_PIECE = 1.2  # letters long
CELLS = 4  # to a letter, in the grid on which a bar is cut into lines
MAX_STOP = 8  # columns of the strip; a period or a comma is narrower
STOP_REACH = 10  # columns after a bar within which its period or comma begins


def cut_bars(outlines: list[Floats], lines: TextLines, letter: float) -> tuple[Floats, Floats]:
    """The box of each bar's share of each line, a letter high and standing on the baseline; and those of mere rules."""
    pitch, pieces, rules = _pitch(lines, letter), [], []
    for outline in outlines:
        low, high = outline.min(axis=0), outline.max(axis=0)
        beside = _levels_beside(lines, low, high, letter)
        if high[1] - low[1] < MIN_LONE_BAR * letter and (not beside or high[0] - low[0] > MAX_SLIM_BAR * letter):
            rules.append([*low, *high])
            continue
        cell = letter / CELLS
        mask = np.zeros(((high - low) / cell + 2).astype(int)[::-1], np.uint8)
        cv2.fillPoly(mask, [((outline - low) / cell).astype(np.int32)], 1)
        count = max(round((high[1] - low[1]) / pitch), 1)
        even = low[1] + (np.arange(count) + 0.5) * (high[1] - low[1]) / count
        for level in [*beside, *(y for y in even if all(abs(y - other) > 0.7 * pitch for other in beside))]:
            edges = np.flatnonzero(np.diff(mask[int((level - low[1]) / cell)], prepend=0)).reshape(-1, 2)
            for left, right in edges * cell + low[0]:
                if right - left > MIN_PIECE * letter:
                    pieces.append([left, level - letter / 2, right, level + letter / 2])
    return np.reshape(pieces, (-1, 4)), np.reshape(rules, (-1, 4))


def as_letters(pieces: Floats, letter: float) -> Floats:
    """The boxes of letters that would fill those pieces, so that lines are found across them as across words."""
    counts = np.ceil((pieces[:, 2] - pieces[:, 0]) / letter).astype(int)
    piece, place = spread(counts)
    boxes, width = pieces[piece], ((pieces[:, 2] - pieces[:, 0]) / counts)[piece]
    boxes[:, 0] += place * width
    boxes[:, 2] = boxes[:, 0] + width
    return boxes


def lines_of(pieces: Floats, lines: TextLines) -> Ints:
    """The line that each piece lies on."""
    if not len(pieces):
        return np.empty(0, int)
    x = (pieces[:, :1] + pieces[:, 2:3]) / 2
    off = np.abs(lines.baseline(np.arange(len(lines)), np.clip(x, lines.left, lines.right)) - pieces[:, 3:])
    return (off + np.maximum(lines.left - x, 0) + np.maximum(x - lines.right, 0)).argmin(axis=1)


def _pitch(lines: TextLines, letter: float) -> float:
    """The usual distance from a line to the one below it."""
    drop = lines.curve[:, 0] - lines.curve[:, :1]
    below = (drop > 1.5 * letter) & (lines.left < lines.middle[:, None]) & (lines.right > lines.middle[:, None])
    pitches = np.where(below, drop, np.inf).min(axis=1, initial=np.inf)
    pitches = pitches[pitches < 3 * USUAL_PITCH * letter]
    return float(np.median(pitches)) if len(pitches) > 2 else USUAL_PITCH * letter


def _levels_beside(lines: TextLines, low: Floats, high: Floats, letter: float) -> list[float]:
    """The y of the middle of the small letters, on each line that runs into the box from `low` to `high`."""
    near = np.flatnonzero((lines.right > low[0] - BESIDE * letter) & (lines.left < high[0] + BESIDE * letter))
    near = near[lines.ascent[near] > 0.8 * letter]  # not the tips of letters that stick out
    x = np.clip((low[0] + high[0]) / 2, lines.left[near], lines.right[near])
    levels: list[float] = []
    for y in (lines.baseline(near, x) - letter / 2)[np.argsort(-lines.components[near], kind="stable")].tolist():
        if low[1] < y < high[1] and all(abs(y - other) > 1.4 * letter for other in levels):
            levels.append(y)
    return levels


@dataclass(frozen=True)
class CoveredRuns:
    """A strip's covered rows."""

    columns: ColumnRuns
    ending: Ints  # the Ending of each: a bar may leave its period or comma to be seen

    def among(self, words: ColumnRuns, ends: Ends) -> tuple[ColumnRuns, Ends, Bools]:
        """The words and their ends with these rows put in their places, and which rows those are."""
        if not len(self.columns):
            return words, ends, np.zeros(len(words), bool)
        places = np.searchsorted(words.start, self.columns.start)

        def merged(theirs: ColumnRuns) -> ColumnRuns:
            start, stop = self.columns.start, self.columns.stop
            return ColumnRuns(np.insert(theirs.start, places, start), np.insert(theirs.stop, places, stop))

        ends = Ends(
            opening=np.insert(ends.opening, places, np.eye(len(Opening))[Opening.SYMBOL], axis=0),
            ending=np.insert(ends.ending, places, np.eye(len(Ending))[self.ending], axis=0),
            bold=np.insert(ends.bold, places, 0),
            italic=np.insert(ends.italic, places, 0),
            lettered=np.insert(ends.lettered, places, False),
            letters=merged(ends.letters),
        )
        return merged(words), ends, np.insert(np.zeros(len(words), bool), places, True)


def blank_covered(strip: Strip, pieces: Floats) -> CoveredRuns:
    """Find the pieces in the strip, and blank them with their punctuation, so that no word is found there."""
    runs: list[list[int]] = []
    line = lines_of(pieces, strip.lines)
    for piece in np.lexsort((pieces[:, 0], line)).tolist():
        first, last = np.searchsorted(strip.line, [line[piece], line[piece] + 1])
        start, stop = first + np.searchsorted(strip.x[first : last - 1], pieces[piece, ::2])
        if runs and runs[-1][1] > max(start - X_HEIGHT // 2, first):
            runs[-1][1] = max(runs[-1][1], stop)
        elif stop > start + MIN_SPACE:
            runs.append([start, stop])
    endings = []
    for start, stop in runs:
        ending, length = _punctuation(strip.bits[stop : stop + STOP_REACH + 2 * MAX_STOP])
        strip.pixels[start : stop + length], strip.bits[start : stop + length] = 0, 0
        endings.append(ending)
    return CoveredRuns(ColumnRuns(*np.array(runs, int).reshape(-1, 2).T), np.array(endings, int))


def _punctuation(bits: Ints) -> tuple[Ending, int]:
    """The period or comma that those columns of the strip begin with, and the columns up to its end."""
    inked = np.flatnonzero(np.bitwise_count(bits & rows(X_LINE, ROWS - 2)) > 1)  # a single pixel is the bar's edge
    if not len(inked) or inked[0] > STOP_REACH:
        return Ending.NONE, 0
    stop = inked[np.argmax(np.diff(inked, append=len(bits) + 3) > 2)] + 1
    filled = np.bitwise_or.reduce(bits[inked[0] : stop])
    if not 1 < stop - inked[0] <= MAX_STOP or filled & rows(X_LINE, BASELINE - 6):
        return Ending.NONE, 0
    return Ending.COMMA if filled & rows(BASELINE + 2, ROWS - 2) else Ending.PERIOD, int(stop)
