"""What the two ends of a word show: capitals, punctuation, weight and slant."""

from dataclasses import dataclass

import numpy as np

from docsum_gui import native
from docsum_gui.core.network import Network, sigmoid, softmax
from docsum_gui.core.words import Bools, Ending, Floats, Ints, Opening
from docsum_gui.vision.groups import median
from docsum_gui.vision.lines.strip import BASELINE, X_HEIGHT, X_LINE, Strip, rows
from docsum_gui.vision.words.spaces import ColumnRuns

# Each end is looked at from the outermost ink near the baseline, which passes over quotes and raised citations.
FOOT_ROWS = (BASELINE - 4, BASELINE)
HEAD_COLUMNS, TAIL_COLUMNS = np.arange(-7, 17), np.arange(-19, 9)
FIRST_LETTER = np.arange(-3, 10)
MAX_DOUBT = 0.06  # of how words begin; Latin print has 0.02, and Greek and Cyrillic over 0.09
FEW_WORDS = 30  # too few for that doubt to mean anything
SEEN_ROWS = range(1, 27)
TRIMS = 14  # where the letters begin or end: at the word's own end, or at every second column that is looked at
# After the kind of end and the trim, each network gives these three log odds.
BOLD, ITALIC, SPELLED = -3, -2, -1
BAR_WEIGHT = 6.5  # as `stroke_weight` gives it; nearly four times the usual stroke, so a redaction and no letter
# A word's core is its ink in these rows, where periods, commas and quotes have none.
CORE_ROWS = (X_LINE + 2, BASELINE - 4)


@dataclass(frozen=True)
class Ends:
    opening: Floats
    ending: Floats
    bold: Floats
    italic: Floats
    spelled: Bools  # holds a letter or digit
    letters: ColumnRuns  # the word without its punctuation

    def take(self, rows: Ints) -> "Ends":
        arrays = (self.opening, self.ending, self.bold, self.italic)
        opening, ending, bold, italic = (array[rows] for array in arrays)
        return Ends(opening, ending, bold, italic, self.spelled[rows], self.letters.take(rows))


def read_ends(strip: Strip, words: ColumnRuns, head: Network, tail: Network) -> Ends:
    first, last = feet(strip, words)
    weight = stroke_weight(strip, words)
    front = head(end_features(strip, words, first[:, None] + HEAD_COLUMNS, weight))
    back = tail(end_features(strip, words, last[:, None] + TAIL_COLUMNS, weight))
    start = _trimmed(strip, front[:, len(Opening) : BOLD], first + HEAD_COLUMNS[0], words.start)
    stop = _trimmed(strip, back[:, len(Ending) : BOLD], last + TAIL_COLUMNS[0], words.stop)
    start, stop = np.maximum(start, words.start), np.minimum(stop, words.stop)
    sound = stop - start > 2
    both = (front[:, BOLD:] + back[:, BOLD:]) / 2
    return Ends(
        opening=_settled_by_height(strip, first, softmax(front[:, : len(Opening)])),
        ending=softmax(back[:, : len(Ending)]),
        bold=sigmoid(both[:, BOLD]),
        italic=sigmoid(both[:, ITALIC]),
        spelled=(both[:, SPELLED] > 0) & (weight[:, 0] < BAR_WEIGHT),
        letters=ColumnRuns(np.where(sound, start, words.start), np.where(sound, stop, words.stop)),
    )


def _settled_by_height(strip: Strip, first: Ints, opening: Floats) -> Floats:
    """In a script that the network does not know, a word begins with a small letter unless that letter is tall."""
    if len(opening) < FEW_WORDS or 1 - opening.max(axis=1).mean() < MAX_DOUBT:
        return opening
    columns = strip.bits.take(first[:, None] + FIRST_LETTER, mode="clip")
    # Unlike an accent, a capital runs unbroken through the x-line.
    is_tall = ((columns & rows(X_LINE - 2, X_LINE + 1)) == rows(X_LINE - 2, X_LINE + 1)).any(axis=1)
    is_letter = np.bitwise_count(np.bitwise_or.reduce(columns, axis=1) & rows(X_LINE, BASELINE)) >= X_HEIGHT - 2
    opening[is_letter & ~is_tall] = np.eye(len(Opening))[Opening.LOWER]
    return opening


def feet(strip: Strip, words: ColumnRuns) -> tuple[Ints, Ints]:
    """The first and last column of each word with ink near the baseline."""
    footing = narrowed(strip, words, FOOT_ROWS)
    return footing.start, footing.stop - 1


def narrowed(strip: Strip, runs: ColumnRuns, band: tuple[int, int]) -> ColumnRuns:
    """Each run from its first to its last ink in those rows; as it was if it has none there."""
    start, stop = strip.seek(runs.start, 1, band), strip.seek(runs.stop - 1, -1, band) + 1
    return ColumnRuns(np.where(stop > start, start, runs.start), np.where(stop > start, stop, runs.stop))


def stroke_weight(strip: Strip, words: ColumnRuns) -> Floats:
    """(n, 2) logarithms: each word's stroke width over the page's usual one, and that usual one."""
    area, outline = measure_strokes(strip, words)
    stroke = np.log((2 * area + 500) / (outline + 250))
    usual = median(stroke, words.width // 12 + 1)
    return np.column_stack([5 * (stroke - usual), np.full(len(words), 3 * (usual - 1))])


def measure_strokes(strip: Strip, words: ColumnRuns) -> Floats:
    """(2, n): the ink in each word's core, and how much that changes from each column to the next."""
    edges = native.indices(np.stack([words.start, words.stop]), len(strip.pixels))
    if not native.compiled:
        core = strip.pixels[:, X_LINE + 2 : BASELINE - 2].astype(int)
        passed = np.pad(np.cumsum([core[:-1].sum(1), np.abs(np.diff(core, axis=0)).sum(1)], axis=1), ((0, 0), (1, 0)))
        return (passed[:, edges[1]] - passed[:, edges[0]]).astype(np.float32)
    measures = np.empty((2, len(words)), np.float32)
    native.call("measure_strokes", strip.pixels, edges, len(words), *measures)
    return measures


def end_features(strip: Strip, words: ColumnRuns, columns: Ints, weight: Floats) -> Floats:
    own = (columns >= words.start[:, None] - 1) & (columns <= words.stop[:, None])
    seen = native.indices(columns * own, len(strip.pixels))  # the strip's first column is blank
    features = np.empty((len(words), 4 + seen.shape[1] * len(SEEN_ROWS)), np.float32)
    if native.compiled:
        native.call("gather_columns", strip.pixels, seen, *seen.shape, 4, features)
    else:
        features[:, 4:] = strip.pixels[seen][..., SEEN_ROWS].reshape(len(words), -1) * np.float32(1 / 255)
    overhang = np.column_stack([columns[:, 0] - words.start, words.stop - columns[:, -1]])
    features[:, :2], features[:, 2:4] = weight, np.arcsinh(overhang / 12)
    return features


def _trimmed(strip: Strip, logits: Floats, origin: Ints, whole: Ints) -> Ints:
    """Where the letters give way to punctuation: the emptiest column near the one that the network points to."""
    trim = logits.argmax(axis=1)
    near = (origin + 2 * trim)[:, None] + np.array([0, -1, 1, -2, 2])
    ink = np.bitwise_count(strip.bits.take(near, mode="clip"))
    return np.where(trim > 0, near[np.arange(len(near)), ink.argmin(axis=1)], whole)
