"""Merges the pieces of a line across wide spaces, and drops the line numbers in a margin."""

from collections.abc import Sequence

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.words import Bools, Ending, Floats, Ints, Opening
from docsum_gui.structure.layout.lines import LEAF_APART, NONE, BodyFont, WordLines

TOUCHING = 1.3  # x-heights; no gutter is this narrow
RIVER = 2.0  # x-heights; spaces that line up by chance, down a justified column
LOOSE = 2.6  # x-heights; a gap this narrow is a space unless a column starts after it
WIDEST_SPACE = 9  # x-heights, in a loose justified line or after a heading's number
WIDEST_LABEL = 7  # x-heights: "3.2.1." or "(iii)"
FEWEST_NUMBERS = 6  # in a row, down a leaf and those around it
ROUNDS = 3  # a mended line may bridge a gap in the next
ADJACENT = 1.35  # pitches between the baselines of one paragraph
UNLIKE_SPACED = 0.4  # log of the ratio of x-heights, up to which pieces a space apart are one line
UNLIKE_TOUCHING = 0.65  # the same for pieces that touch, as a raised citation does
WIDEST_NUMBER = 5  # x-heights: three digits
SPANNING = 1.5  # full lines; a line so wide lies over two columns
SHORTEST_RULE = 6  # pitches
MANY_RULES = 4  # between the columns of one leaf
BANNER = 2.0  # times the body's x-height, from which a headline may run across them


def merge_lines(lines: WordLines, font: BodyFont) -> WordLines:
    if (numbers := _line_numbers(lines, font)).any():
        lines = _parted(lines, numbers)
        lines = lines.take(np.flatnonzero(~numbers[lines.first]))
    for _ in range(ROUNDS):
        joins = _joins(lines, font)
        if not joins.any():
            break
        line = chains(np.where(joins, lines.left, NONE))[lines.runs.index]
        order = np.lexsort((lines.words.box[lines.rows, 0], line))
        lines = WordLines(lines.words, lines.rows[order], Runs.of(line[order]))
    return lines


def chains(previous: Ints) -> Ints:
    """The head of each item's chain, given the item before it or NONE."""
    head = np.where(previous == NONE, np.arange(len(previous)), previous)
    for _ in range(len(previous).bit_length()):
        head = head[head]
    return head


def _joins(lines: WordLines, font: BodyFont) -> Bools:
    """Whether each line is the rest of the one on its left."""
    left, gap = lines.left, lines.space_left / lines.size
    mutual = (left != NONE) & (lines.right[left] == np.arange(len(lines))) & (gap < WIDEST_SPACE)
    if not mutual.any():
        return mutual
    unlike = np.abs(np.log(lines.size / lines.size[left]))
    bridges, edges = _beside_the_gap(lines, font, mutual)
    space = (bridges > 1) | ((edges == 0) & ((bridges > 0) | (gap < LOOSE)))
    space |= (bridges > 0) & (edges == 1) & (gap < WIDEST_SPACE / 2)
    space |= (gap < RIVER) & (np.abs((lines.x1 - lines.x0[left]) / font.measure - 1) < 0.03)  # together a full line
    spaced = (space | _is_label(lines)[left]) & (unlike < UNLIKE_SPACED)
    return mutual & (spaced | ((gap < TOUCHING) & (edges < 2) & (unlike < UNLIKE_TOUCHING)))


def _beside_the_gap(lines: WordLines, font: BodyFont, asked: Bools) -> tuple[Ints, Ints]:
    """Of the gap on a line's left: on how many sides other lines run across it, and how many signs of a gutter."""
    line, other = _both_ways(lines.pairs, asked)
    drop = (lines.baseline[other] - lines.baseline[line]) / (font.pitch * (lines.size[line] / font.size).clip(1))
    start, stop, slack = lines.x1[lines.left[line]], lines.x0[line], 0.4 * lines.size[line]
    x0, x1, near = lines.x0[other], lines.x1[other], (np.abs(drop) > 0.5) & (np.abs(drop) < 3.5)

    def count(chosen: Bools) -> Ints:
        return np.bincount(line[near & chosen], minlength=len(lines))

    across = (x0 < start + slack) & (x1 > stop - slack)
    # A river of spaces through two lines is closed at both ends, as a gutter is not.
    closed = np.minimum(count(across & (drop < 0) & (drop > -2.5)), count(across & (drop > 0) & (drop < 2.5))) > 0
    white = np.minimum(stop, x0) - np.maximum(start, x0 - lines.space_left[other]) > 2 * slack
    edges = count(np.abs(x0 - stop) < slack) + count(np.abs(x1 - start) < slack) // 2
    edges += 2 * (count(white & (lines.left[other] != NONE)) > 3)
    return np.where(closed, 2, count(across & (np.abs(drop) < ADJACENT)).clip(0, 1)), edges


def _both_ways(pairs: Ints, asked: Bools) -> tuple[Ints, Ints]:
    """Each of the lines asked for, with each line that it is paired with."""
    upper, lower = pairs
    down, up = asked[upper], asked[lower]
    return np.append(upper[down], lower[up]), np.append(lower[down], upper[up])


def _is_label(lines: WordLines) -> Bools:
    """Whether each line is a bullet, or the number of a heading or an item."""
    words, width = lines.words, (lines.x1 - lines.x0) / lines.size
    marker = (words.opening[lines.first, Opening.DIGIT :].sum(axis=1) > 0.5) | (width < WIDEST_LABEL / 2)
    before_words = words.opening[lines.first[lines.right], : Opening.DIGIT].sum(axis=1) > 0.5
    before_words |= lines.runs.lengths[lines.right] > 2
    # A long number before a small letter is no item's: it ends a line of the column beside.
    long_number = (width >= WIDEST_LABEL / 2) & (words.opening[lines.first, Opening.BRACKET] < 0.5)
    before_words &= ~(long_number & (words.opening[lines.first[lines.right], Opening.LOWER] > 0.5))
    line, other = _both_ways(lines.stacked, marker & (width < WIDEST_LABEL))
    in_left_column = (lines.x0[other] < lines.x0[line] - WIDEST_SPACE * lines.size[line]) & (
        lines.x1[other] < lines.x0[lines.right[line]]
    )
    alone = (lines.space_left > 2 * lines.size) & (np.bincount(line[in_left_column], minlength=len(lines)) == 0)
    return (width < WIDEST_LABEL) & (lines.runs.lengths <= 2) & marker & before_words & alone


def _line_numbers(lines: WordLines, font: BodyFont) -> Bools:
    """Which words are bare numbers that stand in a row down a margin or a gutter, beside the lines of a paragraph."""
    words = lines.words
    bare = (words.opening[:, Opening.DIGIT] > 0.5) & (words.ending[:, Ending.NONE] > 0.5)
    bare &= words.box[:, 2] - words.box[:, 0] < WIDEST_NUMBER * font.size
    if np.count_nonzero(bare[lines.first] | bare[lines.last]) < FEWEST_NUMBERS:
        return np.zeros(len(words), bool)
    apart = _parted(lines, bare)
    worded = ~bare[apart.first]
    near_above, near_below = (space < ADJACENT * font.pitch for space in (apart.space_above, apart.space_below))
    in_text = worded & (near_above | near_below) & (apart.x1 - apart.x0 > 0.5 * font.measure)
    wide = apart.x1 - apart.x0 > WIDEST_NUMBER * font.size  # unlike a number that was not seen to be one
    free = ~(near_above & wide[apart.above]) & ~(near_below & wide[apart.below])
    spaces = np.array([apart.space_left, apart.space_right]) / font.size
    free &= ~worded & ((spaces.min(axis=0) > 1) | (spaces.max(axis=0) < LOOSE))  # or it may just end a ragged line
    beside = (in_text[apart.left] & (spaces[0] < WIDEST_SPACE)) | (in_text[apart.right] & (apart.right != NONE))
    leaves = Runs.of(apart.leaf)  # on pleading paper they go on down the margin, whatever stands beside them
    beside |= leaves.any(in_text)[leaves.index] & (
        apart.x1 < leaves.min(np.where(wide, apart.x0, np.inf))[leaves.index]
    )
    place = apart.leaf * LEAF_APART + (apart.x0 + apart.x1) / 2
    rows = np.sort(place[free & beside])
    # A speck may tie a number to the column beside it. If it is a line by itself, it still belongs to their row.
    free |= ~worded & np.isin(apart.first, lines.first[lines.runs.lengths == 1])
    nearby = place[free] + LEAF_APART * np.arange(-2, 3)[:, None]
    low, high = (np.searchsorted(rows, nearby + side * font.size).sum(axis=0) for side in (-1.2, 1.2))
    numbers = np.zeros(len(words), bool)
    numbers[apart.first[free]] = high - low >= FEWEST_NUMBERS
    return numbers


def _parted(lines: WordLines, alone: Bools) -> WordLines:
    """Each of those words becomes a line of its own."""
    return WordLines(
        lines.words, lines.rows, Runs(lines.runs.opens | alone[lines.rows] | shifted(alone[lines.rows], -1))
    )


def parted_at_rules(lines: WordLines, graphics: Sequence[Floats], font: BodyFont) -> WordLines:
    """The lines, with those that span columns cut where a column rule passes between two words.

    A newspaper's rules are worn, so among many columns a rule also cuts small type that lies above or below it.
    """
    opens, box = lines.runs.opens.copy(), lines.words.box[lines.rows]
    for line in np.flatnonzero(lines.x1 - lines.x0 > SPANNING * font.measure).tolist():
        x0, y0, x1, y1 = graphics[lines.leaf[line]].T
        upright = (y1 - y0 > SHORTEST_RULE * font.pitch) & (x1 - x0 < 3 * font.size)
        if not upright.any():
            continue
        x = (x0 + x1)[upright] / 2
        beside = ((y0 < lines.baseline[line]) & (lines.baseline[line] < y1))[upright]
        many = (np.diff(np.sort(x)) > font.measure / 2).sum() + 1 >= MANY_RULES
        x = x[beside | (many and lines.size[line] < BANNER * font.size)]
        after = np.arange(lines.runs.first[line] + 1, lines.runs.last[line] + 1)
        between = (box[after - 1, 2, None] - font.size < x) & (x < box[after, 0, None] + font.size)
        opens[after[between.any(axis=1)]] = True
    return WordLines(lines.words, lines.rows, Runs(opens)) if (opens != lines.runs.opens).any() else lines
