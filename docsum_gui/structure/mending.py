"""Lines as a reader sees them: whole across a wide space, and without the numbers in the margin."""

import numpy as np

from docsum_gui.structure.lines import NONE, BodyFont, Lines
from docsum_gui.structure.runs import Runs
from docsum_gui.words import Bools, Ending, Ints, Opening

TOUCHING = 1.3  # x-heights; no gutter is this narrow
WIDEST_SPACE = 9  # x-heights, in a loose justified line or after a heading's number
WIDEST_LABEL = 7  # x-heights: "3.2.1." or "(iii)"
ADJACENT = 1.35  # pitches between the baselines of one paragraph


def mend(lines: Lines, font: BodyFont) -> Lines:
    return _without_line_numbers(_joined(lines, font), font)


def chains(previous: Ints) -> Ints:
    """The head of each item's chain, given the item before it or NONE."""
    head = np.where(previous == NONE, np.arange(len(previous)), previous)
    for _ in range(len(previous).bit_length()):
        head = head[head]
    return head


def _joined(lines: Lines, font: BodyFont) -> Lines:
    left, gap = lines.left, lines.space_left / lines.size
    mutual = (left != NONE) & (lines.right[left] == np.arange(len(lines))) & (gap < WIDEST_SPACE)
    unlike = np.abs(np.log(lines.size / lines.size[left]))
    spaced = (_is_bridged(lines, font) | _is_label(lines)[left]) & (unlike < 0.4)
    head = chains(np.where(mutual & (((gap < TOUCHING) & (unlike < 0.65)) | spaced), left, NONE))
    order = np.lexsort((lines.x0, head))
    parts = lines.take(order)
    return Lines(lines.words, parts.rows, Runs.of(head[order][parts.runs.index]))


def _is_bridged(lines: Lines, font: BodyFont) -> Bools:
    """Whether the gap on a line's left is only a space: the next line runs across it, and no column starts there."""
    upper, lower = lines.stacked
    line, other = np.concatenate([upper, lower]), np.concatenate([lower, upper])
    distance = np.abs(lines.baseline[line] - lines.baseline[other]) / (font.pitch * lines.size[line] / font.size)
    across = (distance < ADJACENT) & (lines.x0[other] < lines.x1[lines.left[line]])
    aligned = (distance < 2 * ADJACENT) & (np.abs(lines.x0[other] - lines.x0[line]) < 0.3 * lines.size[line])
    bridges, edges = (np.bincount(line[kind], minlength=len(lines)) for kind in (across, aligned))
    return (bridges > 1) | ((bridges > 0) & (edges == 0))


def _is_label(lines: Lines) -> Bools:
    """A bullet, or the number of a heading or an item."""
    words = lines.words
    narrow = (lines.x1 - lines.x0 < WIDEST_LABEL * lines.size) & (lines.runs.lengths <= 2)
    marker = (words.opening[lines.first, Opening.DIGIT :].sum(axis=1) > 0.5) | (lines.x1 - lines.x0 < 3.5 * lines.size)
    before_words = words.opening[lines.first[lines.right], : Opening.DIGIT].sum(axis=1) > 0.5
    return (
        narrow & marker & (before_words | (lines.runs.lengths[lines.right] > 2)) & (lines.space_left > 2 * lines.size)
    )


def _without_line_numbers(lines: Lines, font: BodyFont) -> Lines:
    """Numbers beside every line, or beside every fifth, become lines of their own."""
    words, long = lines.words, lines.runs.lengths > 1
    number = (words.opening[:, Opening.DIGIT] > 0.5) & (words.ending[:, Ending.NONE] > 0.5)
    second = np.minimum(lines.runs.first + 1, lines.runs.last)
    apart = words.box[lines.rows[second], 0] - words.box[lines.first, 2] > TOUCHING * font.size
    numbered = long & number[lines.first] & apart
    most = np.bincount(lines.leaf, numbered) > np.maximum(0.6 * np.bincount(lines.leaf, long), 8)
    inner = long & (np.maximum(lines.space_above, lines.space_below) < ADJACENT * font.pitch)
    sticks_left = words.box[lines.first, 2] < np.minimum(lines.x0[lines.above], lines.x0[lines.below])
    sticks_right = words.box[lines.last, 0] > np.maximum(lines.x1[lines.above], lines.x1[lines.below])
    flush = np.abs(lines.x1[lines.above] - lines.x1[lines.below]) < 0.5 * font.size
    opens = lines.runs.opens.copy()
    opens[second[(numbered & most[lines.leaf]) | (inner & number[lines.first] & sticks_left)]] = True
    opens[lines.runs.last[inner & number[lines.last] & sticks_right & flush]] = True
    return Lines(words, lines.rows, Runs(opens))
