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


def display_rows(words: Words, page: int) -> Ints:
    """The rows to spell, of the words of one leaf on that page of its file."""
    return np.flatnonzero(display_words(words, page)[0])


def display_words(words: Words, page: int) -> tuple[Bools, Bools]:
    """Which words to spell, and which to spell with care: those that may be shown, as a title or a page's number."""
    legible = ~words.covered & (words.term != NO_TERM)
    if len(words) <= (MOST_ON_OPENING if page < FRONT_PAGES else FEW_WORDS):
        return legible, legible & (page < FRONT_PAGES or len(words) <= MOST_WORDS)
    lines = Runs.of(words.line)
    count, baseline, box = lines.lengths, words.baseline[lines.first], lines.bounds(words.box)
    usual = median(words.size)
    width, scale = (box[:, 2] - box[:, 0]) / usual, lines.mean(words.size) / usual
    openings, bold = lines.mean(words.opening), lines.mean(words.bold)
    figures = openings[:, Opening.DIGIT] + openings[:, Opening.SYMBOL]
    text = (count > 4) & (openings[:, Opening.LOWER] > 0.5)
    measure = median(width[text]) if text.any() else np.inf
    wide = (count > 4) & (width > FULL * measure) & (scale < MASTHEAD)
    full, capitals = text & wide & (scale > 0.85), in_capitals(openings)
    plain = (scale <= LARGER) & ~capitals & (bold <= 0.6)
    prose = wide & (text | (plain & (page >= FRONT_PAGES)))
    free = ~plain | ~(prose | _run_on(box[:, 0], baseline, prose, usual))
    if page > 0:
        levels = np.sort(baseline[~wide])
        free &= levels.searchsorted(baseline + usual) - levels.searchsorted(baseline - usual) < CELLS

    head, foot = baseline[width > 3].min(initial=np.inf), baseline[width > 3].max(initial=-np.inf)
    at_edge = np.minimum(baseline - head, foot - baseline) < np.where(full, 1, EDGE) * usual
    outer = lines.opens | shifted(lines.opens, 1)
    numbers = at_edge[lines.index] & (words.opening[:, Opening.DIGIT] > 0.3) & (outer | ~full[lines.index])
    numbers |= (at_edge & ~full & free)[lines.index] & outer & (words.box[:, 2] - words.box[:, 0] < 5 * usual)

    depth = np.minimum(words.baseline - head, foot - words.baseline)
    numbers = _first_words(numbers, np.argsort(depth, kind="stable"), np.ones(len(words), int), MOST_NUMBERS)

    lettered = (figures < 0.55) & (width > 1.5 * scale)
    titled = (count > 1) & (openings[:, Opening.LOWER] < 0.1) & (width > 0.25 * measure)
    marked = (scale > LARGER) | capitals | (~full & ((bold > 0.6) | titled) & (scale > 0.95))
    centred = _centred(box, box[full], usual)
    display = (marked | centred) & (count <= LONGEST_DISPLAY) & (scale > SMALLEST) & free
    high = baseline <= np.sort(baseline)[:TITLE_LINES][-1]
    crumb = (count < 3) & (width < NARROW * scale) & ~centred  # of a drawing or a formula, or a list's number
    display &= (lettered | (scale > LARGER) | (count == 1)) & (high | ~crumb)
    merit = scale * (1 + 0.3 * bold + 0.3 * capitals)
    most = max(MOST_WORDS, int(DISPLAY_SHARE * len(words)))
    chosen = _first_words(display, np.argsort(-merit, kind="stable"), count, most)
    heads = at_edge & ~text & free & (count <= WHOLE_AT_EDGE)
    chosen |= _first_words(heads, np.argsort(depth[lines.first], kind="stable"), count, MOST_WORDS)
    naming = _under_a_number(baseline, count, display, usual)
    stopped = words.ending[lines.first, Ending.PERIOD] > 0.5
    versus = (count == 1) & (figures < 0.5) & (width < NARROW) & stopped & free
    if versus.any():
        naming |= _first_words(versus, np.argsort(width), count, MOST_VERSUS)
        naming |= _round_about(box, baseline, versus & centred, usual) & ~text

    above = (baseline < _text_top(baseline[full], usual)) & (scale > SMALLEST)
    deep = (above & lettered).sum() >= OPENING_DEPTH or (above & lettered & (scale > MASTHEAD)).any()
    deep &= bool((above & display & ((high & (~plain | centred)) | (page < FRONT_PAGES))).any()) and (
        count[above].sum() < MOST_ABOVE_TEXT or (above & (centred | (scale > 1.4)) & (count > 2)).any()
    )
    if deep and np.average(figures[above], weights=count[above]) < TABULAR:
        labelled = (words.ending[lines.first, Ending.COLON] > 0.5) & (words.opening[lines.first, Opening.LOWER] < 0.5)
        wanted = above & (lettered | (count > 1)) & ((free & ~full & ~crumb) | labelled)
        most = MOST_ON_OPENING if page < FRONT_PAGES else MOST_FURTHER_ON
        chosen |= _first_words(wanted, np.argsort(baseline), count, most)
        naming |= _first_words(wanted, np.argsort(baseline), count, most // 2)
    if page == 0:  # its title, authors and date may be set like its text, and anywhere
        apart = free & ~full & ~crumb & (high | centred | ~text)
        apart = (apart | (baseline <= baseline[full].min(initial=np.inf))) & (lettered | (count > 1))
        naming |= _first_words(apart, np.argsort(depth[lines.first]), count, MOST_ON_OPENING)
    under = (baseline > baseline[full].max(initial=0)) & lettered & (scale > 0.9) & free
    naming |= _first_words(under & (count <= SIGNATURE), np.argsort(baseline), count, 3 * SIGNATURE)
    naming |= chosen & lettered & ((scale > MASTHEAD) | (high & ((scale > LARGER) | (baseline > head + usual))))
    careful = (naming[lines.index] | numbers) & legible
    return careful | ((chosen[lines.index] | (_units(words) & (count > 2)[lines.index])) & legible), careful


def _run_on(start: Floats, baseline: Floats, wide: Bools, size: float) -> Bools:
    """Which lines carry on from a wide one just above them, as those of a paragraph or a reference do."""
    drop = baseline[:, None] - baseline[wide]
    return ((drop > size) & (drop < LEADING * size) & (np.abs(start[:, None] - start[wide]) < INDENT * size)).any(
        axis=1
    )


def _units(words: Words) -> Bools:
    """Short dotted words between a figure and a capital: only spelling tells "4 p.m. Monday" from "4 mm. Cells"."""
    short = (words.opening[:, Opening.LOWER] > 0.5) & (words.core[:, 1] - words.core[:, 0] < WIDEST_UNIT * words.size)
    short &= (words.ending[:, Ending.PERIOD] > 0.5) & shifted(words.opening[:, Opening.DIGIT] > 0.5, -1)
    return short & shifted(words.opening[:, Opening.LOWER] < 0.5, 1)


def _round_about(box: Floats, baseline: Floats, versus: Bools, size: float) -> Bools:
    """The lines just above and below a "v.", which name the parties of a case that begins in mid-page."""
    middles = box[versus, ::2].mean(axis=1)
    near = np.abs(baseline[:, None] - baseline[versus]) < PARTIES_REACH * size
    return np.logical_or.reduce(near & (box[:, :1] < middles) & (box[:, 2:3] > middles), axis=1)


def _under_a_number(baseline: Floats, count: Ints, display: Bools, size: float) -> Bools:
    """The lines between a short first line, as "Chapter V" is, and a gap soon after: a title that looks like text."""
    order, chosen = np.argsort(baseline)[:TITLE_LINES], np.zeros(len(count), bool)
    drops = np.diff(baseline[order])
    if len(drops) > 2 and display[order[0]] and 1 < count[order[0]] <= 3 and drops[0] > size:
        gaps = np.flatnonzero(drops[1:] > GAP_BELOW * np.median(drops))
        chosen[order[: gaps[0] + 2 if len(gaps) else 0]] = True
    return chosen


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


def _text_top(baselines: Floats, size: float) -> float:
    """The first of three full lines that follow each other closely."""
    baselines = np.sort(baselines)
    return float(baselines[:-2][baselines[2:] - baselines[:-2] < 14 * size].min(initial=np.inf))


def _first_words(wanted: Bools, order: Ints, count: Ints, limit: int) -> Bools:
    """The wanted lines, taken in that order until they hold `limit` words."""
    taken = np.zeros(len(wanted), bool)
    taken[order] = wanted[order] & (np.cumsum((count * wanted)[order]) <= limit)
    return taken
