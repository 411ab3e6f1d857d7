"""Whether each line is prose, a heading or an aside: the classifier's word, and the rules that correct it."""

from enum import IntEnum, auto

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.cues import Cue, among
from docsum_gui.core.words import Ending, Floats, Ints, Opening
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.titles import keywords

PLAIN_SIZE = 0.12  # log of the ratio of x-heights; a line of figures and capitals is measured so roughly
LONGEST_HEADING = 30  # words
LARGER = 1.1  # times the body's x-height, from which type stands out by size alone


class LineKind(IntEnum):
    """What a line is, if it lies between the front and the back matter."""

    PROSE = 0
    HEADING = auto()
    ASIDE = auto()


def line_kinds(leaves: Leaves, chances: Floats) -> Ints:
    """The LineKind of each line, given the classifier's chances of each."""
    return _without_margins(leaves, _with_whole_headings(leaves, _likeliest_kinds(leaves.segments, chances)))


def _with_whole_headings(leaves: Leaves, kinds: Ints) -> Ints:
    """The kinds, with all the lines of a large or bold block a heading if some are, or if it stands beside its text.

    A line in the body's font that only ends the paragraph or the quotation above it is none.
    """
    segments, lines, blocks = leaves.segments, leaves.lines, leaves.segments.blocks
    size, bold = blocks.mean(lines.size) / segments.font.size, blocks.mean(lines.bold) - segments.font.bold
    marked = ((size > LARGER + 0.05) | ((bold > 0.5) & (size > 0.9))) & (
        blocks.sum(lines.runs.lengths) <= LONGEST_HEADING
    )
    marked &= (blocks.mean(leaves.worded) > 0.6) & (lines.words.opening[lines.first[blocks.first], Opening.LOWER] < 0.5)
    marked &= ~among(lines.words.cue[lines.first[blocks.first]], (Cue.FIGURE, Cue.TABLE))
    heading = kinds == LineKind.HEADING
    whole = marked & (((blocks.mean(heading) > 0.3) & (size > LARGER + 0.05)) | segments.in_side_block[blocks.first])
    unmarked = (lines.size < LARGER * segments.font.size) & (lines.bold - segments.font.bold < 0.3)
    tail = heading & unmarked & ~blocks.opens & shifted(~heading & (lines.closed < 0.3) & (leaves.width > 0.7), -1)
    tail &= (lines.closed > 0.5) | (lines.words.opening[lines.first, Opening.LOWER] > 0.5)
    kinds = np.where(whole[blocks.index], LineKind.HEADING, np.where(tail, shifted(kinds, -1), kinds))
    # Heavy inking makes lines in mid-paragraph look bold.
    runs, inside = (
        Runs.of(kinds),
        leaves.is_text & shifted(leaves.is_text & (lines.closed < 0.3) & (leaves.width > 0.9), -1),
    )
    inked = (kinds == LineKind.HEADING) & (inside & shifted(kinds == LineKind.PROSE, -1) & ~blocks.opens)[runs.first][
        runs.index
    ]
    if segments.layout.ocr_layer:  # whose fonts are a guess
        inked |= (kinds == LineKind.HEADING) & leaves.is_text
    return np.where(inked, LineKind.PROSE, kinds)


def _without_margins(leaves: Leaves, kinds: Ints) -> Ints:
    """The kinds, with asides for a table of contents, the scraps of a drawing, running heads and page numbers."""
    lines, blocks = leaves.lines, leaves.segments.blocks
    running = leaves.running & (blocks.sum(leaves.is_text) == 0)[blocks.index]
    figures = leaves.openings[:, Opening.DIGIT :].sum(axis=1) > 0.5  # also in brackets or between dashes
    folio = (lines.runs.lengths <= 3) & figures & ~leaves.worded & (lines.closed < 0.5)
    scraps = ((blocks.lengths > 2) & ~blocks.any(leaves.worded | (lines.mean(lines.words.covered) > 0)))[blocks.index]
    return np.where(
        running | scraps | (folio & leaves.in_margin & leaves.centred) | leaves.in_contents, LineKind.ASIDE, kinds
    )


def with_plain_text(leaves: Leaves, kinds: Ints) -> Ints:
    """The kinds, with prose for what the classifier, which knows articles, takes for asides in a book or a judgment.

    Those are lines full of citations within a paragraph, short speeches, and the order that closes a judgment.
    """
    segments, lines = leaves.segments, leaves.lines
    passages, blocks, prose = segments.passages, segments.blocks, kinds == LineKind.PROSE
    sized = np.abs(np.log(lines.size / segments.font.size)) < PLAIN_SIZE
    within = (passages.mean(prose) > 0.5)[passages.index] | ((blocks.mean(prose) > 0.6)[blocks.index] & ~leaves.display)
    closing = shifted(prose & (lines.closed > 0.5), -1) & (lines.closed > 0.5) & (lines.runs.lengths > 1)
    closing &= (lines.space_above < 2 * segments.font.pitch) & (leaves.openings[:, Opening.LOWER] >= 0.5)
    sentence = leaves.is_text & (passages.mean(leaves.is_text) > 0.6)[passages.index]
    sentence &= np.abs(np.log(passages.mean(lines.size) / segments.font.size))[passages.index] < PLAIN_SIZE / 3
    captioned = among(lines.words.cue[lines.first[passages.first]], (Cue.FIGURE, Cue.TABLE))[passages.index]
    plain = (
        (within | closing | sentence)
        & sized
        & ~leaves.running
        & ~leaves.in_contents
        & (leaves.worded | ~leaves.in_margin)
        & ~captioned
        & (kinds == LineKind.ASIDE)
    )
    orders = shifted(prose & (lines.closed > 0.3), -1) & (lines.space_above < 3 * segments.font.pitch) & ~prose
    for line in np.flatnonzero(
        orders & (lines.runs.lengths <= 12) & (leaves.scale > 0.85) & ~leaves.in_margin | orders & (lines.italic > 0.5)
    ).tolist():
        cued = among(lines.words.cue[segments.rows_of(line)], (Cue.AFFIRMED, Cue.ORDERED)).any()
        plain[line] |= bool(lines.closed[line] > 0.3 and (cued or keywords.ORDER.search(segments.spelled(line))))
    return np.where(plain, LineKind.PROSE, kinds)


def with_plain_headings(leaves: Leaves, kinds: Ints) -> Ints:
    """The kinds, with "Article IV" and its title for headings, and without lines that are merely short or centred."""
    segments, lines, opening = leaves.segments, leaves.lines, leaves.lines.words.opening[leaves.lines.first]
    short = np.flatnonzero(leaves.display & (lines.runs.lengths <= 3))
    divisions = np.isin(
        np.arange(len(lines)), [line for line in short.tolist() if keywords.DIVISION.fullmatch(segments.spelled(line))]
    )
    divisions |= shifted(divisions, -1) & leaves.display
    unmarked = (leaves.scale < 1.25) & (np.maximum(lines.bold, lines.italic) < 0.5) & ~leaves.capitals
    remark = (
        (opening[:, Opening.BRACKET] > 0.5)
        & (lines.words.ending[lines.last, Ending.NONE] < 0.5)
        & (lines.runs.lengths > 3)
    )
    remark |= (lines.closed > 0.5) & (lines.mean(lines.words.ending[:, Ending.COMMA]) > 0.1)  # an address, or counsel
    kinds = np.where(
        (kinds == LineKind.HEADING) & unmarked & remark & (opening[:, Opening.DIGIT] < 0.5), LineKind.ASIDE, kinds
    )
    return np.where(divisions, LineKind.HEADING, kinds)


def _likeliest_kinds(segments: Segmentation, chances: Floats) -> Ints:
    """The kind of each line, leaning towards that of its passage, and to prose where a sentence runs on."""
    lines, passages = segments.lines, segments.passages
    chances = (chances + passages.mean(chances, lines.runs.lengths)[passages.index]) / 2
    unfinished = (lines.closed < 0.2) & (segments.shortfall < 6)
    unfinished &= lines.x1 - lines.x0 > 0.6 * segments.font.measure
    runs_on = (
        shifted(unfinished, -1) & ~segments.blocks.opens & (lines.words.opening[lines.first, Opening.CAPITAL] < 0.5)
    )
    prose = chances[:, LineKind.PROSE]
    inside = (
        (lines.x1 - lines.x0 > 0.8 * segments.font.measure)
        & ~segments.blocks.opens
        & ~shifted(segments.blocks.opens, 1)
    )
    prose += (shifted(prose, -1) > 0.7) * (runs_on | (inside & (shifted(prose, 1) > 0.7))) * 0.9
    return chances.argmax(axis=1)
