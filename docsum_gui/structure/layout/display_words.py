"""Chooses the few words of a scanned leaf that are spelled for structure: page numbers, running heads and titles."""

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.words import NO_TERM, Bools, Ending, Floats, Ints, Opening, Words
from docsum_gui.vision.groups import median

EDGE = 8  # x-heights from the first or last baseline; running heads and page numbers lie within two rows of it
WHOLE_AT_EDGE = 6  # words; of a longer line there, only the numbers are spelled
LONGEST_DISPLAY = 14  # words in a line of a title
LARGER = 1.15  # times the leaf's usual x-height
MASTHEAD = 2.0  # likewise; under so large a title stand a byline or a date, however few lines there are
SMALLEST = 0.75  # likewise; smaller print is a note or the lettering of a figure
FULL = 0.85  # of the leaf's usual line width
MOST_WORDS = 24  # of display lines on a leaf of running text, which keeps the cost within a twentieth of its analysis
DISPLAY_SHARE = 0.03  # of the words of a leaf as large as a newspaper's
MOST_ON_OPENING = 130  # words above the text, on a title page or in the caption of a legal paper
MOST_FURTHER_ON = 60  # the same past the front of a file, where most such leaves prove to be tables
LEADING, INDENT = 3.3, 6  # x-heights, at most, from a line of a paragraph down to the next and along to its start
CELLS = 4  # short lines side by side, from which they are a row of a table or the labels of a chart
MOST_VERSUS = 3  # lines that may be a "v."; a table has many that look so
OPENING_DEPTH = 5  # lines above the text, from which a leaf may open a document
TITLE_LINES = 10  # from the top of a leaf, within which a chapter's title ends
GAP_BELOW = 1.25  # times the usual drop from line to line, after that title
MOST_ABOVE_TEXT = 160  # words; more are a table or a list of references, unless a title is among them
MOST_NUMBERS = 8  # that may be the page's; a table that reaches the edge has many
FEW_WORDS = 60  # on a leaf that is spelled whole, as a title page must be
FRONT_PAGES = 4  # among which a file's title page and its back are, which are spelled whole
SIGNATURE = 5  # words in a line under the text, such as a letter's closing or its writer's name
TABULAR = 0.3  # share of figures and symbols, from which what lies above the text is a table or a chart
NARROW = 3.5  # x-heights; a line that is just "v.", a number or a crumb is no wider
WIDEST_UNIT = 5  # x-heights
PARTIES_REACH = 12  # x-heights above and below it: three lines


def display_words(words: Words, page: int) -> tuple[Bools, Bools]:
    """Which words of a leaf to spell, and which with care: those that may be shown, as a title or a page's number."""
    legible = ~words.covered & (words.term != NO_TERM)
    if len(words) <= (MOST_ON_OPENING if page < FRONT_PAGES else FEW_WORDS):
        return legible, legible & (page < FRONT_PAGES or len(words) <= MOST_WORDS)
    lines = _Lines(words, page)
    opening, titles = lines.opening()
    chosen, naming = lines.headings() | opening, titles | lines.chapter_title() | lines.parties() | lines.credits()
    prominent = lines.high & ((lines.scale > LARGER) | (lines.baseline > lines.head + lines.usual))
    naming |= chosen & lines.lettered & (prominent | (lines.scale > MASTHEAD))
    careful = (naming[lines.index] | lines.numbers()) & legible
    return careful | ((chosen[lines.index] | (_units(words) & (lines.count > 2)[lines.index])) & legible), careful


class _Lines:
    """What each line of a leaf looks like. The methods choose among them."""

    def __init__(self, words: Words, page: int) -> None:
        runs, self.words, self.page = Runs.of(words.line), words, page
        self.first, self.opens, self.index, self.count = runs.first, runs.opens, runs.index, (count := runs.lengths)
        self.usual = usual = median(words.size)
        self.baseline, self.box = baseline, box = words.baseline[runs.first], runs.bounds(words.box)
        self.width, self.scale = width, scale = (box[:, 2] - box[:, 0]) / usual, runs.mean(words.size) / usual
        openings, bold = runs.mean(words.opening), runs.mean(words.bold)
        self.figures, capitals = openings[:, Opening.DIGIT] + openings[:, Opening.SYMBOL], in_capitals(openings)
        self.lettered = (self.figures < 0.55) & (width > 1.5 * scale)
        self.merit = scale * (1 + 0.3 * bold + 0.3 * capitals)

        self.text = text = (count > 4) & (openings[:, Opening.LOWER] > 0.5)
        measure = median(width[text]) if text.any() else np.inf
        wide = (count > 4) & (width > FULL * measure) & (scale < MASTHEAD)
        self.full, self.plain = text & wide & (scale > 0.85), (scale <= LARGER) & ~capitals & (bold <= 0.6)
        # A free line is no part of a paragraph, a reference or a table.
        prose = wide & (text | (self.plain & (page >= FRONT_PAGES)))
        drop, indent = baseline[:, None] - baseline[prose], np.abs(box[:, :1] - box[prose, 0])
        runs_on = ((drop > usual) & (drop < LEADING * usual) & (indent < INDENT * usual)).any(axis=1)
        self.free, levels = ~self.plain | ~(prose | runs_on), np.sort(baseline[~wide])
        if page > 0:
            self.free &= levels.searchsorted(baseline + usual) - levels.searchsorted(baseline - usual) < CELLS

        self.head, foot = baseline[width > 3].min(initial=np.inf), baseline[width > 3].max(initial=-np.inf)
        self.depth = np.minimum(words.baseline - self.head, foot - words.baseline)  # of each word
        self.at_edge = self.depth[runs.first] < np.where(self.full, 1, EDGE) * usual
        self.high, self.centred = baseline <= np.sort(baseline)[:TITLE_LINES][-1], _centred(box, box[self.full], usual)
        self.crumb = (count < 3) & (width < NARROW * scale) & ~self.centred  # of a drawing, a formula or a list

        titled = (count > 1) & (openings[:, Opening.LOWER] < 0.1) & (width > 0.25 * measure)
        marked = (scale > LARGER) | capitals | (~self.full & ((bold > 0.6) | titled) & (scale > 0.95))
        self.display = (marked | self.centred) & (count <= LONGEST_DISPLAY) & (scale > SMALLEST) & self.free
        self.display &= (self.lettered | (scale > LARGER) | (count == 1)) & (self.high | ~self.crumb)

    def numbers(self) -> Bools:
        """The words that may be the page's number."""
        words, outer, short = self.words, self.opens | shifted(self.opens, 1), ~self.full[self.index]
        small = outer & short & self.free[self.index] & (words.box[:, 2] - words.box[:, 0] < 5 * self.usual)
        numbers = self.at_edge[self.index] & (small | ((words.opening[:, Opening.DIGIT] > 0.3) & (outer | short)))
        return _first_words(numbers, self.depth, np.ones(len(words), int), MOST_NUMBERS)

    def headings(self) -> Bools:
        """The most striking display lines, and those that may be running heads."""
        heads = self.at_edge & ~self.text & self.free & (self.count <= WHOLE_AT_EDGE)
        heads = _first_words(heads, self.depth[self.first], self.count, MOST_WORDS)
        most = max(MOST_WORDS, int(DISPLAY_SHARE * len(self.words)))
        return heads | _first_words(self.display, -self.merit, self.count, most)

    def opening(self) -> tuple[Bools, Bools]:
        """The lines above the text of a leaf that may open a document, and the first half of those."""
        count, scale, lettered, words = self.count, self.scale, self.lettered, self.words
        levels = np.sort(self.baseline[self.full])  # the text begins with three of these that follow closely
        top = levels[:-2][levels[2:] - levels[:-2] < 14 * self.usual].min(initial=np.inf)
        above = (self.baseline < top) & (scale > SMALLEST)
        if not (
            ((above & lettered).sum() >= OPENING_DEPTH or (above & lettered & (scale > MASTHEAD)).any())
            and (above & self.display & ((self.high & (~self.plain | self.centred)) | (self.page < FRONT_PAGES))).any()
            and (count[above].sum() < MOST_ABOVE_TEXT or (above & (self.centred | (scale > 1.4)) & (count > 2)).any())
            and np.average(self.figures[above], weights=count[above]) < TABULAR
        ):
            return (none := np.zeros(len(count), bool)), none
        labelled = (words.ending[self.first, Ending.COLON] > 0.5) & (words.opening[self.first, Opening.LOWER] < 0.5)
        wanted = above & (lettered | (count > 1)) & ((self.free & ~self.full & ~self.crumb) | labelled)
        most = MOST_ON_OPENING if self.page < FRONT_PAGES else MOST_FURTHER_ON
        return _first_words(wanted, self.baseline, count, most), _first_words(wanted, self.baseline, count, most // 2)

    def chapter_title(self) -> Bools:
        """The lines between a short first one, as "Chapter V" is, and a gap soon after. They may look like text."""
        order, chosen = np.argsort(self.baseline)[:TITLE_LINES], np.zeros(len(self.count), bool)
        drops = np.diff(self.baseline[order])
        if len(drops) > 2 and self.display[order[0]] and 1 < self.count[order[0]] <= 3 and drops[0] > self.usual:
            gaps = np.flatnonzero(drops[1:] > GAP_BELOW * median(drops))
            chosen[order[: gaps[0] + 2 if len(gaps) else 0]] = True
        return chosen

    def parties(self) -> Bools:
        """A "v." and the lines just above and below it, which name a case that begins in mid-page."""
        versus = (self.count == 1) & (self.figures < 0.5) & (self.width < NARROW) & self.free
        if not (versus := versus & (self.words.ending[self.first, Ending.PERIOD] > 0.5)).any():
            return versus
        middles, levels = self.box[versus & self.centred, ::2].mean(axis=1), self.baseline[versus & self.centred]
        near = np.abs(self.baseline[:, None] - levels) < PARTIES_REACH * self.usual
        near &= (self.box[:, :1] < middles) & (self.box[:, 2:3] > middles)
        return _first_words(versus, self.width, self.count, MOST_VERSUS) | (near.any(axis=1) & ~self.text)

    def credits(self) -> Bools:
        """A signature under the text, and on the first page all that stands apart: it may be set like the text."""
        count, levels = self.count, self.baseline[self.full]
        under = (self.baseline > levels.max(initial=0)) & self.lettered & (self.scale > 0.9) & self.free
        signature = _first_words(under & (count <= SIGNATURE), self.baseline, count, 3 * SIGNATURE)
        if self.page > 0:
            return signature
        apart = self.free & ~self.full & ~self.crumb & (self.high | self.centred | ~self.text)
        apart = (apart | (self.baseline <= levels.min(initial=np.inf))) & (self.lettered | (count > 1))
        return signature | _first_words(apart, self.depth[self.first], count, MOST_ON_OPENING)


def _units(words: Words) -> Bools:
    """Short dotted words between a figure and a capital: only spelling tells "4 p.m. Monday" from "4 mm. Cells"."""
    short = (words.opening[:, Opening.LOWER] > 0.5) & (words.core[:, 1] - words.core[:, 0] < WIDEST_UNIT * words.size)
    short &= (words.ending[:, Ending.PERIOD] > 0.5) & shifted(words.opening[:, Opening.DIGIT] > 0.5, -1)
    return short & shifted(words.opening[:, Opening.LOWER] < 0.5, 1)


def in_capitals(openings: Floats) -> Bools:
    """Which lines are in capitals, given their shares of each Opening. From pixels, many such words pass for "Word"."""
    return (openings[:, Opening.CAPITALS] > 0.45) | (
        (openings[:, Opening.CAPITALS] > 0.15) & (openings[:, Opening.LOWER] < 0.3)
    )


def _centred(box: Floats, full: Floats, size: float) -> Bools:
    """Which lines are set in, by as much on either side, from a full line."""
    columns = full[:: 1 + len(full) // 12]
    left, right = box[:, None, 0] - columns[:, 0], columns[:, 2] - box[:, None, 2]
    return np.logical_or.reduce(
        (left > 4 * size) & (np.abs(left - right) < np.maximum(2 * size, 0.12 * (left + right))), axis=1
    )


def _first_words(wanted: Bools, key: Floats, count: Ints, limit: int) -> Bools:
    """The wanted lines, taken by rising `key` until they hold `limit` words."""
    if count @ wanted <= limit:
        return wanted
    order, taken = np.argsort(key, kind="stable"), np.zeros(len(wanted), bool)
    taken[order] = wanted[order] & (np.cumsum((count * wanted)[order]) <= limit)
    return taken
