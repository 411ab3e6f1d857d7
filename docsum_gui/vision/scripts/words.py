"""Cuts the strip of a script without capitals into words, or into characters, and tells how each ends."""

import numpy as np

from docsum_gui.core.words import Bools, Ending, Floats, Ints, Opening
from docsum_gui.vision.geometry.leaves import CutLeaf
from docsum_gui.vision.lines.strip import ROWS, X_HEIGHT, Strip
from docsum_gui.vision.scripts.networks import STRIDE, Mark, read_columns
from docsum_gui.vision.scripts.stops import WIDEST, settled_stops, shapes_of
from docsum_gui.vision.words.ends import Ends, stroke_weight
from docsum_gui.vision.words.spaces import MIN_INK, ColumnRuns
from docsum_gui.vision.words.word_loops import measure_ink

ENDINGS = {
    Ending.PERIOD: Mark.STOP,
    Ending.QUESTION: Mark.QUESTION,
    Ending.COMMA: Mark.COMMA,
    Ending.COLON: Mark.COLON,
    Ending.BRACKET: Mark.CLOSER,
}
BLEED = 2  # columns of a gap that may hold a word's ink
BOLD_WEIGHT = 1.3  # as `stroke_weight` gives it: strokes a third thicker than is usual on the leaf
OVERHANG = 0.2  # x-heights by which a word's dots and tails may reach into its gaps
LEAST_CHANCE, MOST_MARKS = 0.04, 1000  # of being a stop or a comma, for a mark to be compared with so many others
UNMARKED = 0.53  # times the chance of a stop that is no component by itself: it counts only if the network is sure
PERIODS = ("Arab", "Hebr", "Kore")  # the scripts whose stop is a dot
INITIALS = 1.7  # a power that undoes the double weight of punctuation in fitting; the dot of an initial is none
COLON = 5.6  # from one of its dots to the other, as `shapes_of` measures
TALLEST_MARK = 3.2  # x-heights; a taller component runs into another line


def find_marked_words(strip: Strip, cut: CutLeaf, covered: ColumnRuns) -> tuple[ColumnRuns, Ends]:
    """The words between the columns that the network takes for gaps, and their ends. Bars are blank already."""
    chances = read_columns(strip.pixels, cut.script)
    _settle_stops(chances, strip, cut.marks, cut.mark_lines, cut.script)
    for start, stop in zip(covered.start // STRIDE, covered.stop // STRIDE, strict=True):
        chances[start : stop + 1] = np.eye(len(Mark))[Mark.GAP]
    inside = chances[:, Mark.GAP] < 0.5
    inside[1:] &= np.diff(strip.line[1::STRIDE]) == 0
    first, stop = np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2).T
    frames = _with_punctuation(ColumnRuns(first, stop), chances, strip)
    frames = frames.take(_are_on_lines(strip, _columns(strip, frames)))
    if not len(frames):
        return frames, Ends(none := np.empty(0), none, none, none, np.empty(0, bool), frames)
    words = _columns(strip, frames)
    return words, _ends(strip, words, frames, chances)


def _settle_stops(chances: Floats, strip: Strip, marks: Floats, line: Ints, script: str) -> None:
    """Keep the chance of a stop only where a mark stands that looks like the leaf's other stops."""
    marks, line = marks[line >= 0], line[line >= 0]
    first, unit = np.searchsorted(strip.line, np.arange(len(strip.lines)))[line], strip.x_height[line] / X_HEIGHT
    column = first + ((marks[:, ::2].mean(axis=1) - strip.x[first]) / unit).astype(int)
    at = (column // STRIDE).clip(1, len(chances) - 2)[:, None] + (-1, 0, 1)
    stop, comma = (chances[:, mark][at].max(axis=1) for mark in (Mark.STOP, Mark.COMMA))
    found = np.flatnonzero((stop + comma > LEAST_CHANCE) & (marks[:, 2] - marks[:, 0] < WIDEST * unit))
    found = found[np.argsort(-stop[found] - comma[found])[:MOST_MARKS]]
    shapes = shapes_of(strip, marks[found], line[found], column[found])
    punctuation = (stop + comma)[found]
    letter = chances[at[found, 1], Mark.LETTER : Mark.OPENER].sum(axis=1)
    sure = (punctuation / (punctuation + letter + LEAST_CHANCE)).clip(punctuation.clip(0, 1)) ** INITIALS
    settled = settled_stops(shapes, stop[found] / punctuation, punctuation.clip(0, 1), script in PERIODS) * sure
    stacked = (np.abs(column[found, None] - column[found]) < 3) & (
        np.abs(shapes[:, None, 0] - shapes[:, 0] - COLON) < COLON / 2
    )
    settled[stacked.any(axis=1)] = 0  # the lower dot of a colon
    chances[:, Mark.STOP] *= UNMARKED
    chances[:, Mark.QUESTION] **= 3  # they are rare, and parts of brackets look like them
    near = (at[found, 1:2] + np.arange(-WIDEST // 2, 3)).clip(0, len(chances) - 1)
    chances[near, Mark.STOP] = 0
    np.maximum.at(chances[:, Mark.STOP], at[found, 1], settled)
    is_stop = at[found[settled > 0.5], 1:]
    chances[is_stop, Mark.LETTER : Mark.OPENER] = 0
    chances[is_stop[:, 0], Mark.GAP] = 0


def _columns(strip: Strip, frames: ColumnRuns) -> ColumnRuns:
    """The inked columns of runs of the network's answers."""
    start, stop = STRIDE * frames.start, STRIDE * frames.stop
    between = (np.append(0, stop) + np.append(start, len(strip.line))) // 2
    runs = ColumnRuns(np.maximum(start - BLEED, between[:-1]), np.minimum(stop + BLEED, between[1:]))
    return runs.narrowed(strip, (2, ROWS - 2))


def _are_on_lines(strip: Strip, words: ColumnRuns) -> Ints:
    """All but dust, and the ink of other columns in the lines' margins."""
    line = strip.line[words.start]
    within = (strip.x[words.stop - 1] > strip.lines.left[line]) & (strip.x[words.start] < strip.lines.right[line] - 1)
    return np.flatnonzero(within & (measure_ink(strip.bits, words.start, words.stop)[0] >= MIN_INK / 2))


def _sums(chances: Floats, frames: ColumnRuns) -> Floats:
    totals = np.vstack([np.zeros(len(Mark), np.float32), chances]).cumsum(axis=0, dtype=float)
    return totals[frames.stop] - totals[frames.start]


def _with_punctuation(frames: ColumnRuns, chances: Floats, strip: Strip) -> ColumnRuns:
    """Punctuation that stands alone is joined to its word."""
    kind, line = _sums(chances, frames)[:, Mark.LETTER :].argmax(axis=1) + 1, strip.line[STRIDE * frames.start + 1]
    alone = _sums(chances, frames)[:, Mark.LETTER : Mark.OPENER].sum(axis=1) < 1.5
    joins = (alone & (kind > Mark.OPENER))[1:] | (alone & (kind == Mark.OPENER))[:-1]
    apart = ~joins | (np.diff(line) != 0) | (frames.start[1:] - frames.stop[:-1] > ROWS // STRIDE)
    return (
        ColumnRuns(frames.start[np.append(True, apart)], frames.stop[np.append(apart, True)]) if len(frames) else frames
    )


def _ends(strip: Strip, words: ColumnRuns, frames: ColumnRuns, chances: Floats) -> Ends:
    place, is_letter = np.arange(len(chances)), chances[:, Mark.LETTER] + chances[:, Mark.DIGIT] > 0.5
    first = np.minimum.accumulate(np.where(is_letter, place, len(place))[::-1])[::-1][frames.start]
    last = np.maximum.accumulate(np.where(is_letter, place, -1))[frames.stop - 1]
    lettered = first <= last
    first, last = np.where(lettered, first, frames.start), np.where(lettered, last, frames.start)
    after = np.column_stack([last, frames.stop + 1]).ravel()
    peaks = np.maximum.reduceat(np.vstack([chances, chances[:2]]), after)[::2]
    ending, left = np.zeros((len(words), len(Ending)), np.float32), np.ones(len(words), np.float32)
    for kind, mark in ENDINGS.items():  # a stop counts before the bracket beside it
        ending[:, kind] = np.minimum(peaks[:, mark], left)
        left -= ending[:, kind]
    ending[:, Ending.NONE] = left

    line, sums = strip.line[words.start], _sums(chances, frames)
    opening = np.where(_follow_stops(strip, line, ending), Opening.CAPITAL, Opening.LOWER)
    opening[sums[:, Mark.DIGIT] > sums[:, Mark.LETTER]] = Opening.DIGIT
    opening[~lettered] = Opening.SYMBOL
    weight = (
        np.bincount(line, stroke_weight(strip, words)[:, 0] * words.width)[line] / np.bincount(line, words.width)[line]
    )
    start = np.where(first > frames.start, STRIDE * first, words.start).clip(words.start, words.stop - 1)
    stop = np.where(lettered & (last + 1 < frames.stop), STRIDE * (last + 1), words.stop).clip(start + 1, words.stop)
    return Ends(
        opening=np.eye(len(Opening), dtype=np.float32)[opening],
        ending=ending,
        bold=(0.5 + 0.5 * np.tanh(3 * (weight - BOLD_WEIGHT))).astype(np.float32),
        italic=np.zeros(len(words), np.float32),
        lettered=lettered,
        letters=ColumnRuns(start, stop).narrowed(strip, (2, ROWS - 2)),
    )


def _follow_stops(strip: Strip, line: Ints, ending: Floats) -> Bools:
    """Which words open like a sentence: after a stop, or first on a line that none runs on into."""
    stops = ending[:, Ending.PERIOD] + ending[:, Ending.QUESTION] > 0.5
    first = np.flatnonzero(np.diff(line, prepend=-1))
    lines, size = strip.lines.take(line[first]), strip.x_height[line[first]]
    drop = (lines.curve[:, :1] - lines.curve[:, 0]) / size[:, None]
    drop[(drop < 1) | (lines.left > lines.right[:, None]) | (lines.right < lines.left[:, None])] = np.inf
    above = drop.argmin(axis=1)
    ended = stops[np.append(first[1:], len(line)) - 1] | (size > 1.15 * np.median(size))
    follows: Bools = np.roll(stops, 1)
    follows[first] = np.where(np.isfinite(drop.min(axis=1)), ended[above] | (size > 1.15 * size[above]), ended)
    return follows


def with_whole_marks(box: Floats, line: Ints, cut: CutLeaf) -> Floats:
    """The words' boxes round their own components, which may reach beyond the strip, as dots and vowel marks do."""
    assert cut.strip
    marks, own, size, x = cut.marks, cut.mark_lines, cut.strip.x_height, cut.marks[:, ::2].mean(axis=1)
    apart = 2 * max(box[:, 2].max(), x.max())
    word = np.searchsorted(line * apart + box[:, 0] - OVERHANG * size[line], own * apart + x, "right") - 1
    held = (
        (own == line[word])
        & (x < box[word, 2] + OVERHANG * size[own])
        & (marks[:, 3] - marks[:, 1] < TALLEST_MARK * size[own])
    )
    whole = np.full(box.shape, (np.inf, np.inf, -np.inf, -np.inf))
    for side, outermost in enumerate((np.minimum, np.minimum, np.maximum, np.maximum)):
        outermost.at(whole[:, side], word[held], marks[held, side])
    reach = OVERHANG * size[line]
    whole[:, 0], whole[:, 2] = (
        whole[:, 0].clip(box[:, 0] - reach, box[:, 0]),
        whole[:, 2].clip(box[:, 2], box[:, 2] + reach),
    )
    is_whole = whole[:, 3] - whole[:, 1] > 0.6 * (box[:, 3] - box[:, 1])  # or else its letters touch another word's
    return np.where(is_whole[:, None], whole, box)
