"""Finds where a span of words passes over ink, from the geometry of its pages alone.

Two words stand together only if no ink lies between them in their column, other than furniture whose role is known.
The way from one word to the next is a corridor: the rest of the first one's line, the start of the second one's, and
all the lines between. Where the text turns to another column there are two, to the foot of one column and from the
head of the next.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from docsum_gui.core.arrays import ranges, shifted
from docsum_gui.core.document import Document, Role, Span
from docsum_gui.core.words import NO_TERM, Bools, Ending, Floats, Ints

FURNITURE = (  # what interrupts a text anywhere, and is no part of it
    *(Role.RUNNING_HEAD, Role.PAGE_NUMBER, Role.LINE_NUMBER, Role.FOOTNOTE),
    *(Role.CAPTION, Role.FIGURE, Role.TABLE, Role.SIDEBAR),
)
MATTER = (Role.TITLE, Role.ABSTRACT, Role.HEADING, Role.FRONT_MATTER, Role.BACK_MATTER, Role.CONTENTS)  # round a column
DISPLAYS = (Role.UNKNOWN, Role.FORMULA, Role.LIST)  # what may finish a sentence whose words have no stop

# In x-heights
ABOVE, BELOW = 1.6, 0.5  # from a baseline, between which lie the centres of its line's words
NEXT_LINE = 8  # from a baseline to the centre of whatever follows it directly, be that a spaced display
LOWEST_INK = 0.65  # what is flatter is a speck, a dash or a rule
WIDEST_MARK = 2.0  # a wider row with no letter or digit is still more than a bullet or a blot

SPANNING = 1.4  # columns; so wide a block lies above or below them
LEAF_APART = 1e5  # points; more than any leaf measures, so that one number can tell both leaf and height


class Corridors(NamedTuple):
    """Stretches of columns, each from the end of one word to the start of another."""

    place: Ints  # in the spans, of the word after which each is passed
    after: Ints  # the row at which it begins, or -1 at the head of the column
    before: Ints  # the row at which it ends, or -1 at the foot
    column: Floats  # (n, 2)
    final: Bools  # whether it follows its span's last word


def find_gaps(document: Document, spans: Sequence[Span]) -> list[Span]:
    """For each span, the rows after which it passes over ink. Covered words are rows, and no such gaps."""
    lengths = np.array(list(map(len, spans)), int)
    if not lengths.any():
        return list(spans)
    rows, span = np.concatenate(spans).astype(int), np.repeat(np.arange(len(spans)), lengths)
    leaf = document.words.leaf[rows]
    skipped = (np.diff(leaf, append=0) - 1).clip(0) * (np.diff(span, append=-1) == 0)
    ink = Ink(document, np.union1d(leaf, ranges(leaf + 1, skipped)))
    corridors = _corridors(ink, rows, span)
    passes = _passes_words(ink, corridors, rows, span) | _passes_drawings(ink, corridors)
    places = np.union1d(corridors.place[passes], _before_lost_pages(document, leaf, span))
    stops = np.searchsorted(places, np.cumsum(lengths)).tolist()
    found = rows[places]
    return [found[start:stop] for start, stop in zip([0, *stops], stops, strict=False)]


def _before_lost_pages(document: Document, leaf: Ints, span: Ints) -> Ints:
    """The places after which a span leaps over a page that could not be read."""
    leaves, turns = document.layout.leaves, np.flatnonzero((np.diff(leaf) > 0) & (np.diff(span) == 0))
    pages = [{each.page for each in leaves[leaf[turn] : leaf[turn + 1] + 1]} for turn in turns.tolist()]
    return turns[[len(own) <= max(own) - min(own) for own in pages]]


class Ink:
    """The words of some leaves from top to bottom, and the blocks that they are in."""

    def __init__(self, document: Document, leaves: Ints) -> None:
        self.document, self.words = document, (words := document.words)
        starts, stops = (
            np.searchsorted(words.leaf, leaves.astype(words.leaf.dtype), side) for side in ("left", "right")
        )
        rows = ranges(starts, stops - starts)
        self._numbers = np.unique(document.block_of[rows])
        # A word in no block is unknown, and its column is the whole leaf.
        blocks = [document.blocks[number] if number >= 0 else None for number in self._numbers.tolist()]
        self._blocks = np.array(
            [
                (block.role, block.words[-1], block.box.x1 - block.box.x0, *block.column)
                if block
                else (Role.UNKNOWN, -1, 0, -np.inf, np.inf)
                for block in blocks
            ]
        )
        x0, y0, x1, y1 = words.box[rows].T
        counted = (words.term[rows] != NO_TERM) | (x1 - x0 > WIDEST_MARK * words.size[rows]) | words.covered[rows]
        height = (words.leaf[rows] * LEAF_APART + (y0 + y1) / 2)[counted]
        order = np.argsort(height, kind="stable")
        self.rows, self.height = rows[counted][order], height[order]

    def blocks(self, rows: Ints) -> Floats:
        """(5, n): of each row's block, the role, the last row, the width, and the two edges of its column."""
        return self._blocks[np.searchsorted(self._numbers, self.document.block_of[rows])].T

    def band(self, rows: Ints) -> tuple[Floats, Floats]:
        """The heights between which lie the centres of the words on each row's line."""
        level, size = self.words.leaf[rows] * LEAF_APART + self.words.baseline[rows], self.words.size[rows]
        return level - ABOVE * size, level + BELOW * size


def _corridors(ink: Ink, rows: Ints, span: Ints) -> Corridors:
    """Those between the spans' words, but for neighbours on a line, and those after a text that breaks off."""
    words, last = ink.words, np.diff(span, append=-1) != 0
    following = np.where(last, rows, shifted(rows, 1))
    place = np.flatnonzero((following != rows + 1) | (words.line[following] != words.line[rows]))
    one, other, last = rows[place], following[place], last[place]
    (role, end, _, left, right), (*_, next_left, next_right) = ink.blocks(one), ink.blocks(other)
    top, bottom = ink.band(one)
    next_middle = np.mean(ink.band(other), axis=0)
    level = (top < next_middle) & (next_middle < bottom)
    onward = (next_middle > top) & (words.leaf[one] == words.leaf[other])
    straight = onward & (level | (np.minimum(right, next_right) > np.maximum(left, next_left))) & ~last
    turns = ~straight & ~last
    stopped = words.ending[one][:, [Ending.PERIOD, Ending.QUESTION, Ending.COLON]].sum(axis=1) > 0.5
    breaks_off = last & (one == end) & ~stopped & ((role == Role.BODY) | (role == Role.ABSTRACT))
    # Of a wide column and a narrow one within it, the text runs in the narrow one.
    inner = np.column_stack([np.maximum(left, next_left), np.minimum(right, next_right)])
    inner[:, 0], inner[:, 1] = np.minimum(inner[:, 0], next_left), np.maximum(inner[:, 1], right)
    inner[level] = -np.inf, np.inf
    none, own, theirs = (
        np.full(len(place), -1),
        np.column_stack([left, right]),
        np.column_stack([next_left, next_right]),
    )
    kinds = ((straight, one, other, inner), (turns | breaks_off, one, none, own), (turns, none, other, theirs))
    parts = [
        (place[kept], after[kept], before[kept], column[kept], last[kept]) for kept, after, before, column in kinds
    ]
    return Corridors(*map(np.concatenate, zip(*parts, strict=True)))


def _passes_words(ink: Ink, corridors: Corridors, rows: Ints, span: Ints) -> Bools:
    """Whether each corridor holds a word that is neither its span's own nor furniture."""
    words, (place, after, before, column, final) = ink.words, corridors
    known = np.maximum(after, before)
    leaf, reach = words.leaf[known] * LEAF_APART, NEXT_LINE * words.size[known]
    top, under_first = (np.where(after < 0, leaf - LEAF_APART / 2, edge) for edge in ink.band(after))
    top = np.where(after < 0, np.minimum(top, (words.leaf[rows[place]] + 0.5) * LEAF_APART), top)  # and leaves between
    over_last, bottom = (np.where(before < 0, leaf + LEAF_APART / 2, edge) for edge in ink.band(before))
    bottom = np.where(final, under_first + reach, bottom)
    starts, stops = np.searchsorted(ink.height, [top, np.maximum(bottom, top)])
    way, found = np.repeat(np.arange(len(place)), stops - starts), ranges(starts, stops - starts)
    row, y = ink.rows[found], ink.height[found]
    x = (words.box[row, 0] + words.box[row, 2]) / 2
    inside = (column[way, 0] < x) & (x < column[way, 1])
    inside &= ((y > under_first[way]) | (x > words.box[after, 2][way])) & (
        (y < over_last[way]) | (x < words.box[before, 0][way])
    )
    inside &= words.box[row, 3] - words.box[row, 1] > LOWEST_INK * words.size[known[way]]
    way, row, y = way[inside], row[inside], y[inside]
    role, _, width, _, _ = ink.blocks(row)
    quoted, met = np.sort(span * len(words) + rows, kind="stable"), span[place[way]] * len(words) + row
    own = quoted.take(np.searchsorted(quoted, met), mode="clip") == met
    # Above and below a column stand other things: a title, an abstract, or the columns of another band.
    far = np.minimum(y - under_first[way], over_last[way] - y) > reach[way]
    around = np.isin(role, MATTER) | (far & ((role == Role.BODY) | (width > SPANNING * np.diff(column)[way, 0])))
    passed = ~own & ~np.isin(role, FURNITURE) & ~(around & (np.minimum(after, before) < 0)[way])
    passed &= ~final[way] | np.isin(role, DISPLAYS)
    return np.bincount(way[passed], minlength=len(place)) > 0


def _passes_drawings(ink: Ink, corridors: Corridors) -> Bools:
    """Whether a graphic that is no rule and no figure lies between two lines, as a drawn formula does."""
    document, words, (_, after, before, column, _) = ink.document, ink.words, corridors
    passes = np.zeros(len(after), bool)
    room = words.box[before, 1] - words.box[after, 3] > 3 * words.size[after]
    ways = np.flatnonzero(room & (np.minimum(after, before) >= 0))
    leaves = set(words.leaf[after[ways]].tolist())
    drawn, figures = (
        np.array([(each.leaf, *each.box) for each in some if each.leaf in leaves]).reshape(-1, 5).T[:, :, None]
        for some in (document.layout.graphics if leaves else (), document.figures)
    )

    def within(leaf: Floats, x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Bools:
        one, other, size = after[ways], before[ways], words.size[after[ways]]
        held = (leaf == words.leaf[one]) & (y0 > words.baseline[one]) & (y1 < words.baseline[other])
        held &= (np.minimum(x1 - x0, y1 - y0) > 2 * size) & (column[ways, 0] < (x0 + x1) / 2)
        return np.logical_or.reduce(held & ((x0 + x1) / 2 < column[ways, 1]))

    passes[ways] = within(*drawn) & ~within(*figures)
    return passes
