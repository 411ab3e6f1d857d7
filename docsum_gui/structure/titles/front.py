"""The title and the author's abstract, among the lines before the body."""

import re

import numpy as np

from docsum_gui.core.arrays import shifted
from docsum_gui.core.cues import PROSE_WORDS, SECTION_NAMES, Cue, among
from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Bools, Ending, Floats, Ints, Opening
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.leaves import FEWEST_LINES, Leaves
from docsum_gui.structure.layout.line_merge import ADJACENT
from docsum_gui.structure.titles.keywords import APPARATUS, DIVISION

SHORTEST_ABSTRACT = 20  # words
FARTHEST_LABEL = 12  # lines from the word "Abstract" to its text, with a title or a form's fields between
LONGEST_UNLABELLED = 450  # words
LONGEST_NOTICE = 110  # words, with the terms of a licence
YEAR = 4.5  # x-heights that four figures are wide
NOTICE = re.compile(
    r"\W?(?:©|Ⓒ|\([Cc]\) ?\d{4}|(?:Crown )?[Cc]opyright ?[^a-z ]|All rights|This is an [Oo]pen.?[Aa]?\w*)"
)
ABSTRACT_BAR = 0.4  # probability above which a line adds to the evidence for an abstract


def abstract_lines(segments: Segmentation, likelihood: Floats, front: Bools) -> Ints:
    """The likely passages within the stretch of them that has the greatest sum of evidence."""
    passages, counts, likelihood = segments.passages, segments.lines.runs.lengths, likelihood * front
    pooled = (likelihood + 2 * passages.mean(likelihood, counts)[passages.index]) / 3
    # Side columns and running heads interrupt an abstract, so a line that is surely none says little.
    gains = np.where(pooled < 0.05, -0.1, pooled - ABSTRACT_BAR) * counts
    total = np.concatenate([[0], np.cumsum(gains)])
    stop = int((total - np.minimum.accumulate(total)).argmax())
    start = int(total[: stop + 1].argmin())
    lines, stretch = segments.lines, np.arange(start, stop)
    keywords = (lines.words.cue[lines.first[stretch]] == Cue.KEYWORDS) & (
        total[stretch] - total[start] > SHORTEST_ABSTRACT
    )
    stop = stretch[keywords].min(initial=stop)  # what follows them is a box of highlights or the like
    chosen = start + np.flatnonzero(pooled[start:stop] > 0.25)
    if counts[chosen].sum() < SHORTEST_ABSTRACT:
        return chosen[:0]
    opening = np.arange(passages.first[passages.index[chosen[0]]], chosen[0])
    opening = opening[front[opening] & (lines.words.opening[lines.first[chosen[0]], Opening.LOWER] > 0.5)]
    return np.concatenate([opening, chosen, _rest_of_paragraph(segments, chosen[-1], front)])


def _rest_of_paragraph(segments: Segmentation, line: int, front: Bools) -> Ints:
    """The lines that finish the sentence of `line`, whose block an overhanging line may have cut short."""
    lines, passages = segments.lines, segments.passages
    unclosed = lines.closed < 0.5
    drop = lines.baseline - shifted(lines.baseline, -1)
    next_down = (drop > 0) & (drop < ADJACENT * segments.font.pitch)
    runs_on = shifted(unclosed, -1) & next_down & front & (lines.words.opening[lines.first, Opening.LOWER] > 0.5)
    stop = line + 1
    while stop < len(lines) and runs_on[stop]:
        stop = passages.last[passages.index[stop]] + 1
    return line + 1 + np.flatnonzero(front[line + 1 : stop])


def is_abstract(segments: Segmentation, chosen: Ints, headings: Bools, title: list[int]) -> bool:
    """Whether those lines are labelled as an abstract, or else stand under the title and apart from the body.

    Apart is what is set in other type, or what an article's first heading follows.
    """
    lines, font, words = segments.lines, segments.font, segments.lines.words
    first, last = chosen[[0, -1]].tolist()
    above = np.arange(max(first - FARTHEST_LABEL, 0), first + 1)
    near = words.cue[np.concatenate([lines.first[above[-4:]], lines.last[above[-4:-1]]])]
    rows = lines.take(above[lines.leaf[above] == lines.leaf[first]]).rows
    named = (words.cue[rows] == Cue.ABSTRACT) & (words.opening[rows, Opening.LOWER] < 0.5)
    labels = [line for line in above[-3:-1].tolist() if lines.runs.lengths[line] <= 3]
    if any(
        words.cue[lines.first[line]] == Cue.ACKNOWLEDGEMENTS or APPARATUS.match(segments.spelled(line))
        for line in labels
    ):
        return False
    if named.any() or among(near, {Cue.ABSTRACT, Cue.SUMMARY}).any():
        return True
    if (
        not first
        or lines.leaf[first] > lines.leaf[max(title, default=0)]
        or lines.runs.lengths[chosen].sum() > LONGEST_UNLABELLED
    ):
        return False
    size, width, bold, italic = (
        np.median(c[chosen]) for c in (lines.size, lines.x1 - lines.x0, lines.bold, lines.italic)
    )
    restyled = abs(np.log(size / font.size)) > 0.06 or max(bold - font.bold, italic - font.italic) > 0.4
    restyled |= abs(width / font.measure - 1) > 0.06 and lines.space_below[last] > ADJACENT * font.pitch
    runs_on = last + 1 < len(lines) and segments.in_body_font[last + 1] and not headings[last + 1]
    runs_on = runs_on and words.cue[lines.first[last + 1]] != Cue.KEYWORDS
    return bool(restyled or (has_sections(segments, headings) and not runs_on))


def from_its_label(leaves: Leaves, chosen: Ints) -> Ints:
    """The abstract's lines, with any text between them and a heading such as "Summary" on the leaf before."""
    lines, leaf = leaves.lines, leaves.runs.index[chosen[0]]
    labels = (
        among(lines.words.cue[lines.first], {Cue.ABSTRACT, Cue.SUMMARY}) & (lines.runs.lengths == 1) & leaves.display
    )
    label = np.flatnonzero(labels[: chosen[0]]).max(initial=-1)
    if label < 0 or leaves.runs.index[label] != leaf - 1:
        return chosen
    between, passages = np.arange(label + 1, chosen[0]), leaves.segments.passages
    text = (passages.mean(leaves.is_text) > 0.5)[passages.index[between]]
    return np.concatenate([between[text], chosen]) if len(between) and text.mean() > 0.6 else chosen


def has_sections(segments: Segmentation, headings: Bools) -> bool:
    """Whether one of those lines names a section of an article, as "Methods" does."""
    lines = segments.lines
    return bool(among(lines.words.cue[lines.rows[headings[lines.runs.index]]], SECTION_NAMES).any())


def first_text(leaves: Leaves, title: list[int], front: Bools) -> int | None:
    """The line at which the text begins on the title's leaf or later, with the headings straight over it."""
    segments, after = leaves.segments, max(title, default=-1) + 1
    passages = segments.passages
    prose = (passages.mean(leaves.is_text & segments.in_body_font) > 0.35) & (passages.lengths > 2)
    among_text = (leaves.text_lines > FEWEST_LINES)[leaves.runs.index]
    begun = (prose[passages.index] & among_text & (np.arange(len(front)) >= after)) | ~front
    if not begun.any():
        return None
    line = int(begun.argmax())
    above = range(max(line - 2, after), line)
    return next(
        (
            own
            for own in above
            if DIVISION.fullmatch(segments.spelled(own))
            or (leaves.centred[own] and own == line - 1 and leaves.capitals[own])
        ),
        line,
    )


def says_abstract(layout: Layout, rows: Ints) -> Bools:
    """Which words of an abstract are its text: not the label before it, nor the publisher's notice after it."""
    words, kept = layout.words, np.ones(len(rows), bool)
    opening, cue = words.opening[rows], words.cue[rows]
    if cue[0] in (Cue.ABSTRACT, Cue.SUMMARY):
        kept[0] = words.ending[rows[0], Ending.NONE] > 0.5 and opening[1:2, Opening.LOWER].sum() > 0.5
    width = np.diff(words.core[rows])[:, 0] / words.size[rows]
    small, year = opening[:, Opening.LOWER] > 0.5, (opening[:, Opening.DIGIT] > 0.5) & (np.abs(width - YEAR) < 1.5)
    # From pixels, "©" is a narrow word that is no common one, before a year and a name or before "The Author".
    sign = (width < YEAR / 1.5) & ~among(cue, PROSE_WORDS) & ~shifted(small, 2)
    sign &= shifted(year, 1) | shifted(cue == Cue.AUTHOR, 2)
    sign |= (opening[:, Opening.SYMBOL] > 0.5) & (width > YEAR) & ~shifted(small, 1)
    sign |= (cue == Cue.IMPRINT) & ~small & ~(shifted(small, 1) & shifted(small, 2))
    sign |= [bool(NOTICE.match(" ".join(map(layout.spelling, rows[at : at + 4].tolist())))) for at in range(len(rows))]
    stop = words.ending[rows, Ending.PERIOD] + words.ending[rows, Ending.QUESTION] > 0.5
    place = np.arange(len(rows))
    sign &= shifted(stop, -1) & (place >= max(SHORTEST_ABSTRACT, len(rows) - LONGEST_NOTICE))
    return kept & (np.cumsum(sign) == 0)
