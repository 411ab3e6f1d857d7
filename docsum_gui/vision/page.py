"""One page's pixels become its words, classed among themselves."""

from dataclasses import dataclass, replace

import numpy as np

from docsum_gui.core.layout import Leaf
from docsum_gui.core.scripts import CASELESS
from docsum_gui.core.words import NO_TERM, Bools, Ending, Floats, Ints, Words
from docsum_gui.pages.raster import Raster
from docsum_gui.vision.geometry.leaves import CutLeaf
from docsum_gui.vision.groups import median
from docsum_gui.vision.lines.strip import BASELINE, X_HEIGHT, X_LINE, Strip, rows
from docsum_gui.vision.scripts.detection import find_leaves
from docsum_gui.vision.scripts.words import find_marked_words, with_whole_marks
from docsum_gui.vision.words.bars import blank_covered
from docsum_gui.vision.words.class_loops import mean_canvases
from docsum_gui.vision.words.classes import PAGE_LIKENESS, WordClasses, cut_word_images, merge
from docsum_gui.vision.words.ends import CORE_ROWS, Ends, read_ends
from docsum_gui.vision.words.shapes import Shapes, shipped_shapes
from docsum_gui.vision.words.spaces import ColumnRuns, find_words
from docsum_gui.vision.words.word_loops import measure_ink, pair_halves

LARGE_TYPE = 1.25  # times the usual size; the crumbs of a drawing line up as if they were larger type
COVERED_ROWS = [[3], [26]]  # of the strip; a covered row is as tall as any word
FEW_WORDS = 4  # a line with more is running text
STRIKE_SLACK = 0.45  # x-heights from the middle of the small letters
MAX_STRIKE_OVERHANG = 2  # x-heights beyond the ends of its line
STRIKE_ROWS = (X_LINE + 5, BASELINE - 5)
MIN_LETTERED = 0.5  # share of a line of large type that must be letters


@dataclass(frozen=True)
class LeafWords:
    """A leaf's words. Their terms are rows of `classes`, and their cues wait for the whole document."""

    words: Words
    classes: WordClasses
    curled: bool
    cue: Ints  # the likeliest of each class, other than NONE
    cue_chance: Floats


@dataclass(frozen=True)
class LeafContent:
    """All that is found on one leaf."""

    leaf: Leaf
    graphics: Floats  # boxes
    text: LeafWords | None  # None if it has no words


PageContent = tuple[LeafContent, ...]


@dataclass(frozen=True)
class WordStrip:
    """A leaf's strip, and the columns of each row of its Words. It is large, and stays on the worker that made it."""

    strip: Strip
    words: ColumnRuns  # with their punctuation
    letters: ColumnRuns  # without
    term: Ints  # each word's class on this leaf; NO_TERM for the halves of a broken word, and a struck one


def segment_page(raster: Raster, turns: int | None = None) -> tuple[PageContent, tuple[WordStrip | None, ...]]:
    """The page's leaves with their words, and each leaf's strip to spell those from; None for a leaf without words.

    Quarter `turns` clockwise set the page upright; by default they are detected.
    """
    return segment_leaves(find_leaves(raster, turns))


def segment_leaves(cuts: list[CutLeaf]) -> tuple[PageContent, tuple[WordStrip | None, ...]]:
    """The same for a page that is already cut into leaves."""
    contents, strips = [], []
    for cut in cuts:
        text, strip = _segment_leaf(cut, shipped_shapes()) or (None, None)
        contents.append(LeafContent(cut.leaf, cut.graphics, text))
        strips.append(strip)
    return tuple(contents), tuple(strips)


def _segment_leaf(cut: CutLeaf, shapes: Shapes) -> tuple[LeafWords, WordStrip] | None:
    if (strip := cut.strip) is None:
        return None
    bars = blank_covered(strip, cut.covered)
    if cut.script in CASELESS:
        runs, ends = find_marked_words(strip, cut, bars.columns)
    elif len(runs := find_words(strip, shapes.space, bars.columns)):
        ends = read_ends(strip, runs, shapes.head, shapes.tail)
    if not len(runs) or not len(kept := _on_lines_of_text(strip, runs, ends.lettered)):
        return None
    if len(kept) < len(runs):
        runs, ends = runs.take(kept), ends.take(kept)
    ends.lettered[_lone_numbers(strip, runs)] = True
    runs, ends, covered = bars.among(runs, ends)
    hyphenated = ends.ending.argmax(axis=1) == Ending.HYPHEN
    broken, rest = pair_halves(strip.line[runs.start], hyphenated.view(np.uint8), strip.lines, strip.x_height)
    broken, rest = broken[~covered[rest]], rest[~covered[rest]]
    continues = np.bincount(rest, minlength=len(runs)) > 0
    term = np.full(len(runs), NO_TERM)
    whole = np.flatnonzero(~continues)

    cores = ends.letters.narrowed(strip, CORE_ROWS)
    tails = ColumnRuns(np.zeros(len(runs), int), np.zeros(len(runs), int))
    tails.start[broken], tails.stop[broken] = cores.start[rest], cores.stop[rest]
    images, canvases = cut_word_images(strip, cores.take(whole), tails.take(whole))
    singles = WordClasses(np.ones(len(whole), int), shapes.signature(canvases, images.length)[0], images)
    classes, term[whole] = merge(singles, PAGE_LIKENESS)
    if cut.script in CASELESS:
        cue: Ints = np.zeros(len(classes), int)
        chance: Floats = np.zeros(len(classes))
    else:
        cue, chance = shapes.likeliest_cues(mean_canvases(canvases, term[whole], classes.count), classes.images.length)
    term[~ends.lettered] = NO_TERM
    term[rest] = term[broken]
    text = LeafWords(
        _words(strip, runs, ends, cut, term, continues, covered),
        replace(classes, signature=classes.signature.astype(np.float16)),  # a book keeps them all until its end
        strip.lines.are_curled and bool(ends.lettered.mean() > 0.9),
        cue,
        chance,
    )
    halves = np.bincount(np.append(broken, rest), minlength=len(runs)) > 0
    struck = _redraw_strikes(strip, runs, cut.crossings)
    return text, WordStrip(strip, runs, ends.letters, np.where(halves | struck, NO_TERM, term))


def _redraw_strikes(strip: Strip, runs: ColumnRuns, crossings: Floats) -> Bools:
    """Which words are struck out. Their stroke is drawn back into the strip, so that they are not spelled as standing.

    A strike keeps to the small letters of one line. A fold or a streak runs on into the margin.
    """
    struck, lines = np.zeros(len(runs), bool), strip.lines
    for x, y in crossings.swapaxes(1, 2):
        rise = (lines.baseline(np.arange(len(lines)), x[:, None]) - y[:, None]) / strip.x_height
        overhang = np.maximum(lines.left - x.min(), x.max() - lines.right) / strip.x_height
        is_struck = (np.abs(rise - 0.5) < STRIKE_SLACK).all(axis=0) & (overhang < MAX_STRIKE_OVERHANG)
        if not is_struck.any():
            continue
        under = is_struck[strip.line] & (strip.x > x.min()) & (strip.x < x.max())
        strip.pixels[under, slice(*STRIKE_ROWS)] = 255
        struck |= under[(runs.start + runs.stop) // 2]
    return struck


def _on_lines_of_text(strip: Strip, runs: ColumnRuns, lettered: Bools) -> Ints:
    """The words to keep: all but those on a large line of few letters. A small one may be a lone bullet."""
    line = strip.line[runs.start]
    share = np.bincount(line, lettered * runs.width)[line] / np.bincount(line, runs.width)[line]
    size = strip.x_height[line] / median(strip.x_height[line], runs.width // X_HEIGHT + 1)
    return np.flatnonzero((share >= MIN_LETTERED) | (size < LARGE_TYPE))


def _lone_numbers(strip: Strip, runs: ColumnRuns) -> Ints:
    """The words that may be page numbers: alone on a line above or below the text. A bare "1" looks like no letter."""
    line, level = strip.line[runs.start], strip.lines.curve[:, 0]
    count = np.bincount(line, minlength=len(level))
    body = level[count > FEW_WORDS]
    is_lone = (count == 1) & ((level < body.min(initial=np.inf)) | (level > body.max(initial=0)))
    lone = np.flatnonzero(is_lone[line])
    filled = measure_ink(strip.bits, runs.start[lone], runs.stop[lone])[1]
    return lone[(np.bitwise_count(filled & rows(X_LINE, BASELINE)) >= X_HEIGHT - 2) & (filled < 1 << BASELINE + 3)]


def _words(
    strip: Strip, runs: ColumnRuns, ends: Ends, cut: CutLeaf, term: Ints, continues: Bools, covered: Bools
) -> Words:
    line, scale = strip.line[runs.start], cut.scale
    left, right, x_height = strip.x[runs.start], strip.x[runs.stop], strip.x_height[line]
    baseline, (first, last) = (
        strip.lines.baseline(line, (left + right) / 2),
        measure_ink(strip.bits, runs.start, runs.stop)[2:],
    )
    edges = np.array([np.minimum(first, BASELINE - 1), last + 1])
    edges[:, covered] = COVERED_ROWS
    top, bottom = baseline + (edges - BASELINE) * (x_height / X_HEIGHT)
    box = np.column_stack([left, top, right, bottom])
    if cut.script in CASELESS:
        box = with_whole_marks(box, line, cut)
    if cut.leaf.curl:
        feet = np.column_stack([box[:, ::2].mean(axis=1), baseline])
        flat = cut.leaf.flattened(feet * scale)[:, 1] / scale
        box[:, 1::2] += (flat - baseline)[:, None]
        baseline = flat
    return Words(
        leaf=np.zeros(len(runs), np.int32),
        line=(np.bincount(line) > 0).cumsum(dtype=np.int32)[line] - 1,
        box=(box * scale).astype(np.float32),
        core=(np.column_stack([strip.x[ends.letters.start], strip.x[ends.letters.stop]]) * scale).astype(np.float32),
        baseline=(baseline * scale).astype(np.float32),
        size=(x_height * scale).astype(np.float32),
        bold=ends.bold,
        italic=ends.italic,
        opening=ends.opening,
        ending=ends.ending,
        cue=np.zeros(len(runs), np.int32),
        term=term,
        continues=continues,
        covered=covered,
        script=np.full(len(runs), cut.script, "S4"),
    )
