"""Heading words are cut into headings, and each is given its level."""

import re

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.cues import FUNCTION_WORDS, SECTION_NAMES, among
from docsum_gui.core.document import Heading
from docsum_gui.core.scripts import LATIN
from docsum_gui.core.words import NO_TERM, Bools, Ending, Floats, Ints, Opening
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.sentences.flow import Flow
from docsum_gui.structure.titles.keywords import DIVISION, NO_HEADING, long_words

DEEPEST = 3  # levels; deeper ones cannot be told apart by style
RECURRING = 4  # times that a word opens paragraphs as their label, from which it heads no section
NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))(?:[.,]\d{1,2})*[.,]?")
FEWEST_NUMBERED = 2  # headings such as "2.1", from which numbers decide the levels
LESSER = 0.7  # by which a style's prominence falls short of another's, if it is a level lower
WORDED = 0.4  # share of a heading's width that is words of three letters or more; a formula has less
UNSPELLED_SIZE = 1.25  # times the body's x-height
NARROWEST_WORD = 2.8  # x-heights: three letters
ALL_CAPITALS, SMALL_LETTERS = re.compile(r"^[^a-z]*[A-Z]{4}[^a-z]*$"), re.compile(r"[a-z]{3}.* .*[a-z]{3}")
NUMBER_WIDTHS = (2.0, 3.7)  # x-heights that part "2" from "2.1", and that from "2.1.1"
# How far apart two headings may be, and still have one style: in log size, bold, italic, capitals, run-in, centred.
TOLERANCES = np.array([0.08, 0.55, 0.55, 0.6, 0.5, 1.5])
EXACTLY = np.array([0.4, 1, 1, 1, 1, 1])  # a text layer gives sizes without noise
PROMINENCE = np.array([8, 0.8, -0.3, 1, -1.5, 0.5])


def heading_runs(flow: Flow, headed: Bools) -> tuple[Ints, Runs]:
    """The places of the heading words in the flow, and the headings that they make."""
    lines, breaks = flow.lines, flow.line_breaks
    places = np.flatnonzero(headed)
    parts = Runs.of(lines.runs.index[places])
    line = lines.runs.index[places[parts.first]]
    style = _styles(flow, places, parts)[:, :4]
    restyled = (np.abs(style - shifted(style, -1)) > TOLERANCES[:4] * [1.2, 1, 1.3, 1.2]).any(axis=1)
    width = lines.x1 - lines.x0
    next_width = shifted(lines.words.box[lines.first, 2] - lines.x0, 1)
    had_room = (width + next_width < 0.7 * flow.segments.font.measure) & (np.abs(breaks["step in"]) < 0.5)
    spaced = (shifted(lines.baseline, 1) - lines.baseline) > 1.3 * flow.segments.font.pitch * (
        lines.size / flow.segments.font.size
    ).clip(1)
    opening = flow.opening[places[parts.first]]
    fresh = restyled | (had_room | spaced)[line - 1] | (opening[:, Opening.DIGIT] > 0.5)
    block = flow.segments.blocks.index[flow.places[line]]
    last = flow.rows[places[parts.last]]
    unfinished = among(lines.words.cue[last], FUNCTION_WORDS) | (
        lines.words.ending[last, Ending.COMMA : Ending.BRACKET].sum(axis=1) > 0.5
    )
    fresh &= ~(
        (block == shifted(block, -1))
        & (flow.segments.in_side_block[flow.places[line]] | (shifted(unfinished, -1) & ~restyled))
    )
    texts = [flow.segments.spelled(own) for own in flow.places[line].tolist()]
    labels = np.array([bool(DIVISION.fullmatch(text)) for text in texts], bool)
    fresh &= ~(shifted(labels, -1) & (opening[:, Opening.DIGIT] < 0.5))  # "Article IV", and its title below
    shouted, small = (
        np.array([bool(case.search(text)) for text in texts], bool) for case in (ALL_CAPITALS, SMALL_LETTERS)
    )
    fresh |= shifted(shouted & ~unfinished & ~labels, -1) & small
    opens = np.diff(places, prepend=-2) > 1
    opens[parts.first] |= fresh & (opening[:, Opening.LOWER] < 0.5)
    return places, Runs(opens)


def false_headings(segments: Segmentation, headings: Bools, body: Bools) -> Ints:
    """Those of the heading lines that are only a formula or a label."""
    flow = Flow(segments, np.flatnonzero(headings | body))
    headed = headings[flow.places]
    if not headed.any():
        return flow.places[:0]
    return flow.places[headed & ~flow.lines.runs.any(without_labels(flow, headed[flow.lines.runs.index]))]


def without_labels(flow: Flow, headed: Bools) -> Bools:
    """The heading words, but for formulas and for labels such as "Proof", known by their spelling or by recurring."""
    places, runs = heading_runs(flow, headed)
    if not len(runs):
        return headed
    rows, layout, last = flow.rows[places], flow.segments.layout, places[runs.last]
    texts = [" ".join(map(layout.spelling, own.tolist())) for own in runs.split(rows)]
    figure = flow.opening[:, Opening.DIGIT] > 0.5
    named = runs.any(among(layout.words.cue[rows], SECTION_NAMES))
    short = ~shifted(flow.lines.runs.opens, 1)[last] & (runs.lengths <= 1 + figure[last]) & ~named
    term = layout.words.term[rows[runs.first]] - NO_TERM
    label = short & ((np.bincount(term, short)[term] >= RECURRING) | shifted(figure, 1)[last])
    label |= np.array([bool(NO_HEADING.fullmatch(text)) for text in texts])
    kept = headed.copy()
    kept[places[(label | (_are_formulas(flow, places, runs, texts) & ~named))[runs.index]]] = False
    return kept


def _are_formulas(flow: Flow, places: Ints, runs: Runs, texts: list[str]) -> Bools:
    """Which headings hold few words, or are large and set in and yet spell nothing."""
    layout, rows, width = flow.segments.layout, flow.rows[places], flow.width[places].clip(0.1)
    lettered = (flow.opening[places, : Opening.DIGIT].sum(axis=1) > 0.5) | (width > 3 * NARROWEST_WORD)
    symbolic = runs.mean(lettered & (width > NARROWEST_WORD) & (layout.words.term[rows] != NO_TERM), width) < WORDED
    if not layout.display_text or layout.words.main_script(flow.rows) != LATIN:
        return symbolic
    large = runs.min(layout.words.size[rows]) > UNSPELLED_SIZE * flow.segments.font.size
    marked = runs.mean(np.maximum(layout.words.bold[rows], flow.opening[places, Opening.CAPITALS]), width) > 0.4
    set_in = _styles(flow, places, runs)[:, 5] > 0.5
    return symbolic | (large & set_in & ~marked & np.array([not long_words(text) for text in texts]))


def with_levels(flow: Flow, places: Ints, runs: Runs) -> tuple[Heading, ...]:
    """The headings, with levels from their numbers if they have any, and else from the prominence of each style."""
    if not len(runs):
        return ()
    styles = _styles(flow, places, runs)
    levels, depths = _levels_by_style(flow, places, runs, styles), _number_depths(flow, places[runs.first])
    if (depths > 0).mean() > 0.5 or (depths > 1).sum() >= FEWEST_NUMBERED:
        levels = _levels_by_number(depths, styles)
    tree = [0]
    for level in (levels - levels.min() + 1).clip(1, DEEPEST).tolist():
        tree.append(min(level, tree[-1] + 1))
    return tuple(map(Heading, runs.split(flow.rows[places]), tree[1:]))


def _levels_by_number(depths: Ints, styles: Floats) -> Ints:
    """Each heading's depth. One with no number takes that of the numbered ones that it looks like, or goes below."""
    size, prominence, run_in = styles[:, 0], styles @ PROMINENCE, (styles[:, 4] > 0.5) & (depths > 0)
    if run_in.any():  # their numbers are not spelled, and widths mislead
        depths = np.where(run_in, int(np.median(depths[run_in])), depths)
    if (depths == 2).any():  # "1." in lesser type than "1.1" only numbers an item
        smaller = size < np.median(size[depths == 2]) - TOLERANCES[0]
        depths = np.where((depths == 1) & smaller & (prominence < np.median(prominence[depths == 2])), 0, depths)
    known = np.unique(depths[depths > 0])
    usual = np.array([np.median(prominence[depths == depth]) for depth in known])
    alike = known[np.abs(prominence[:, None] - usual).argmin(axis=1)]
    return np.where(depths > 0, depths, np.where(prominence < usual.min() - LESSER, known.max() + 1, alike))


def _levels_by_style(flow: Flow, places: Ints, runs: Runs, styles: Floats) -> Ints:
    group = _groups(styles / (TOLERANCES if flow.segments.layout.route == "image" else TOLERANCES * EXACTLY))
    counts, cue = np.bincount(group), flow.lines.words.cue[flow.rows[places]]
    named = (runs.sum(among(cue, SECTION_NAMES)) > 0) & (runs.lengths <= 4)
    prominence = np.bincount(group, styles @ PROMINENCE + named) / counts
    # A style that is used once makes no level of its own.
    ladder = prominence[(counts > 1) | (counts.max() == 1)]
    level = 1 + (ladder > prominence[:, None] + (0.5 if flow.segments.layout.route == "image" else 0.2)).sum(axis=1)
    level[np.bincount(group, named) > counts / 2] = 1
    # A heading straight after another is its first part, and so are all in its style.
    over = np.flatnonzero(places[runs.first[1:]] == places[runs.last[:-1]] + 1)
    for upper, lower in zip(group[over], group[over + 1], strict=True):
        if prominence[upper] > prominence[lower]:
            level[lower] = max(level[lower], level[upper] + 1)
    if ((group[over] == group[over + 1]) & named[over] & ~named[over + 1]).sum() > 1:
        return level[group] + (~named & (level[group] == 1))  # the two styles differ in a way that was not seen
    return level[group]


def _styles(flow: Flow, places: Ints, runs: Runs) -> Floats:
    words, rows, lines = flow.lines.words, flow.rows[places], flow.lines
    lettered = flow.width[places].clip(0.1) * (flow.opening[places, : Opening.DIGIT].sum(axis=1) + 0.01)
    looks = [
        np.log(words.size[rows].clip(0.1)),
        words.bold[rows],
        words.italic[rows],
        flow.opening[places, Opening.CAPITALS],
    ]
    line = lines.runs.index[places[runs.last]]
    run_in = places[runs.last] != lines.runs.last[line]
    centred = (lines.x0 - shifted(lines.x0, 1))[line] > 6 * flow.segments.font.size
    return np.column_stack([runs.mean(np.column_stack(looks), lettered), run_in, centred])


def _groups(scaled: Floats) -> Ints:
    """Gather the headings round the most typical of those that are left."""
    group = np.full(len(scaled), -1)
    while len(left := np.flatnonzero(group < 0)):
        sample = left[:: 1 + len(left) // 50]
        near = np.abs(scaled[sample, None] - scaled[left]).max(axis=2) < 1
        group[left[near[near.sum(axis=1).argmax()]]] = group.max() + 1
    return group


def _number_depths(flow: Flow, firsts: Ints) -> Ints:
    """2 for "3.1", 1 for "3" or "Article III", and 0 for a heading without a number."""
    layout = flow.segments.layout
    depths = (flow.opening[firsts, Opening.DIGIT] > 0.5) * (1 + np.searchsorted(NUMBER_WIDTHS, flow.width[firsts]))
    for heading, place in enumerate(firsts.tolist()):
        if DIVISION.fullmatch(" ".join(map(layout.spelling, flow.rows[place : place + 2].tolist()))):
            depths[heading] = 1
        elif text := layout.spelling(flow.rows[place]):
            depths[heading] = len(re.findall(r"\w+", text)) if NUMBER.fullmatch(text) else 0
    return depths
