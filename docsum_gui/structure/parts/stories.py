"""Finds the stories of a newspaper or a newsletter, each at its headline."""

import re

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.cues import SECTION_NAMES, Cue, among
from docsum_gui.core.words import Bools, Opening
from docsum_gui.structure.layout.leaves import FEWEST_TEXT_LINES, LARGER, WORD, Leaves
from docsum_gui.structure.titles import keywords

MASTHEAD = 2.2  # times the text's x-height
NAMEPLATE = 2.8  # likewise, for its largest line
MANY_COLUMNS = 4  # only a newspaper has so many
FIGURES = re.compile(r"\S*\d+ \d[\d\W]*")  # a row of a table
NUMBERED = re.compile(r"(?:\d\d?(?:\.\d+)*|[IVX]+\.)\W* ")
ADVERTISED = 20  # lines of text before an old paper's name
CLEARANCE = 1.25  # pitches from the line above, beside what a headline's own height takes
LARGE = 1.3  # times the text's x-height, from which a line is a headline wherever it stands in its column
SMALLEST = 0.93  # likewise; smaller capitals letter a map or a form
RUN_IN = 1.6  # likewise, below which a full line close over the text is only that text's opening
NARROWEST = 0.2  # of a column; a signature is narrower
FARTHEST_TEXT = 12  # pitches from a headline down to its story
DECK = 6  # x-heights of a headline, from one of its lines down to the next or to a lesser line under it
CROSSHEAD = 2.0  # times; a heading so much smaller than its story's headline divides that story


def is_issue(leaves: Leaves) -> bool:
    """Whether the file is a newspaper or a newsletter: it has many columns, or a masthead and a dateline."""
    lines, words, own = leaves.lines, leaves.lines.words, leaves.own(0)
    named = among(words.cue[lines.last], SECTION_NAMES | {Cue.ABSTRACT, Cue.KEYWORDS}) & (lines.runs.lengths <= 3)
    text = own[leaves.is_text[own]]
    if not len(text) or (named & leaves.display).sum() > 1 + len(text) // 500:
        return False
    return (len(text) > 100 and _columns(leaves) > MANY_COLUMNS) or _masthead_foot(leaves) is not None


def _masthead_foot(leaves: Leaves) -> float | None:
    """The last baseline of the masthead and its dateline, if the first leaf has both.

    An article's title is smaller, or else has no year and no number of an issue above its text.
    """
    lines, own = leaves.lines, leaves.own(0)
    head = own[lines.baseline[own] < leaves.text_top[0]]
    mastheads = head[(leaves.scale[head] > MASTHEAD) & leaves.worded[head]]
    if not 0 < lines.runs.lengths[mastheads].sum() <= 10 or leaves.scale[mastheads].max() < NAMEPLATE:
        return None
    head = head[~leaves.is_prose[head]]
    texts = {line: leaves.segments.spelled(line) for line in head[np.argsort(lines.x0[head])].tolist()}
    if not (keywords.ISSUE.search(said := " ".join(texts.values())) and keywords.YEAR_IN_TEXT.search(said)):
        return None
    dated = [line for line, text in texts.items() if keywords.DATELINE.search(text)]
    largest = mastheads[lines.size[mastheads].argmax()]
    return float(lines.baseline[[largest, *dated[:1]]].max() + leaves.pitch[0])


def story_starts(leaves: Leaves) -> list[int]:
    """A story begins at each headline, but for the crossheads of a story under a much larger one."""
    lines, heads = leaves.lines, _headlines(leaves)
    kept = np.flatnonzero(heads | leaves.is_text)
    runs = Runs(Runs.of(heads[kept]).opens | Runs.of(lines.leaf[kept]).opens)
    firsts, starts, headline = kept[runs.first], [], 0.0
    stories = zip(firsts, kept[runs.last], shifted(firsts, 1), shifted(runs.lengths, 1), strict=True)
    for first, last, text, length in stories:
        if not heads[first] or length < FEWEST_TEXT_LINES:
            continue
        own = first + np.flatnonzero(heads[first : last + 1])
        drops = np.diff(lines.baseline[own], prepend=np.inf) / lines.size[own].max()
        own = own[np.flatnonzero((drops < 0) | (drops > DECK))[-1] :]  # what is further off heads a table or a map
        top, size = int(own[0]), leaves.scale[own].max()
        ruled = lines.above[top] < 0 or leaves.in_margin[lines.above[top]] or _is_ruled_off(leaves, top)
        afresh = lines.words.opening[lines.first[last + 1 : text + 1], Opening.LOWER].min() < 0.5
        near = 0 < lines.baseline[text] - lines.baseline[last] < FARTHEST_TEXT * leaves.segments.font.pitch
        if afresh and near and (size * CROSSHEAD > headline or ruled):
            starts.append(top)
            headline = size
    numbered = [bool(NUMBERED.match(leaves.segments.spelled(line))) for line in starts]
    return starts if 2 * sum(numbered) < len(starts) else []  # or else they are the sections of one text


def _headlines(leaves: Leaves) -> Bools:
    """By line: whether it is in a block of large, bold or capital letters that stands clear of the text around it."""
    lines, blocks, leaf = leaves.lines, leaves.segments.blocks, leaves.runs.index
    pitch, large = leaves.pitch[leaf], leaves.scale > LARGE
    heads = leaves.display & (large | leaves.capitals | (lines.bold > 0.7)) & (leaves.scale > SMALLEST)
    heads &= leaves.centred | large | (leaves.width < 0.85) | (leaves.capitals & (leaves.scale > LARGER))
    running = (leaves.depths[0] < 1.5) & (leaf > 0) & ~leaves.centred & (leaves.scale < MASTHEAD)
    heads &= ~(running & _is_over_columns(leaves)) & (np.arange(len(lines)) > _nameplate_end(leaves))
    foot = _masthead_foot(leaves)
    heads &= (leaf > 0) | ((leaves.depths[0] > 0.5) if foot is None else (lines.baseline > foot))
    clear = lines.space_above - 1.4 * (lines.size - leaves.size[leaf]) > CLEARANCE * pitch
    clear |= lines.baseline < leaves.text_top[leaf] + pitch
    heads &= ~np.isin(
        np.arange(len(lines)),
        [n for n in np.flatnonzero(heads).tolist() if FIGURES.fullmatch(leaves.segments.spelled(n))],
    )
    runs = Runs(Runs.of(heads).opens | (blocks.opens & clear))
    run_in = (leaves.width > 0.9) & (lines.space_below < CLEARANCE * pitch) & (leaves.scale < RUN_IN)
    caption = among(lines.words.cue[lines.first], {Cue.FIGURE, Cue.TABLE})
    sound = clear[runs.first] & ~run_in[runs.last] & ~caption[runs.first] & (runs.max(leaves.width) > NARROWEST)
    return heads & (sound & (runs.sum(_is_legible(leaves, heads)) > 0))[runs.index]


def _is_legible(leaves: Leaves, asked: Bools) -> Bools:
    """Which of those lines spell a word, or have the shape of a headline. A blot of several lines does neither."""
    legible = asked & (leaves.lines.runs.lengths > 1) & (leaves.scale < MASTHEAD) & (leaves.centred | leaves.capitals)
    for line in np.flatnonzero(asked).tolist():
        legible[line] |= bool(keywords.long_words(leaves.segments.spelled(line)))
    return legible


def _nameplate_end(leaves: Leaves) -> int:
    """The paper's name, if it stands in the first column under nothing but advertisements; else -1."""
    lines, own = leaves.lines, leaves.own(0)
    large = own[leaves.scale[own] > MASTHEAD].tolist()
    spelled = [line for line in large if any(map(WORD.fullmatch, leaves.segments.spelled(line).split()))]
    line = max(spelled, key=lambda line: lines.size[line], default=-1)
    first_column = lines.x1[line] < lines.x0[own].min() + 1.5 * leaves.measure[0]
    return (
        line if first_column and _columns(leaves) > MANY_COLUMNS and leaves.text_between(0, line) < ADVERTISED else -1
    )


def _columns(leaves: Leaves) -> float:
    """About how many columns the first leaf has."""
    own = leaves.own(0)
    return 1.3 + float(np.ptp(np.quantile(leaves.lines.x0[own[leaves.is_text[own]]], [0.02, 0.98])) / leaves.measure[0])


def _is_over_columns(leaves: Leaves) -> Bools:
    """By line: whether it lies across the middle of its leaf, as the running head of an issue does."""
    widths = np.array([leaf.width for leaf in leaves.segments.layout.leaves])[leaves.lines.leaf]
    return (leaves.lines.x0 < widths / 2) & (leaves.lines.x1 > widths / 2) & (leaves.width < 1)


def _is_ruled_off(leaves: Leaves, line: int) -> bool:
    """Whether a rule lies between a line and the one above it."""
    lines = leaves.lines
    x0, y0, x1, y1 = leaves.segments.graphics[lines.leaf[line]].T
    between = (y0 > lines.baseline[lines.above[line]]) & (y1 < lines.baseline[line])
    return bool((between & (x0 < lines.x1[line]) & (x1 > lines.x0[line])).any())
