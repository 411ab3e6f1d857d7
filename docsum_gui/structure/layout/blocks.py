"""Lines are stacked into blocks, and the blocks put in reading order."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docsum_gui.core.arrays import Runs, ranges, shifted
from docsum_gui.core.cues import Cue
from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Bools, Floats, Ints, Opening
from docsum_gui.structure.layout.layout_loops import side_headings
from docsum_gui.structure.layout.line_merge import ADJACENT, chains, merge_lines, parted_at_rules
from docsum_gui.structure.layout.lines import LEAF_APART, NONE, BodyFont, WordLines, body_font
from docsum_gui.structure.layout.reading_order import bands, reading_order
from docsum_gui.structure.sentences.broken_words import with_drop_caps

OTHER_FONT = 0.16  # log of the ratio of x-heights; those of one font differ less, even on a fax
BODY_SIZE = 0.07  # likewise, within which a line is in the body font
OVERHANGING = 0.15  # share of a block's lines that may reach beyond its column, with a number or a code in the margin
WIDEST_NUMBER = 4  # x-heights of a caption's number that opens with a letter: "S1", "III"
WIDEST_SPACE = 20  # x-heights between two pieces of a line
ONE_LINE = 1.25  # of the measure; two pieces that reach further lie in two columns
FULL_LINE = 0.8  # of the measure
INDENT = 1.2  # x-heights, at the least
ROOM_AFTER_STOP = 2  # x-heights to spare after the next word, with which a line that has a stop ends a paragraph
ROOM_ANYWHERE = 12  # x-heights likewise, without a stop; a ragged edge leaves less
RESTYLED = 0.7  # change in the share of bold or italic from one line to the next that starts a passage
LOOSEST = 1.6  # pitches between the baselines of a block that is evenly but more widely spaced than the body
UNDERLINE = 1.0  # x-heights below the baseline, at most
EVEN = 0.05  # pitches by which two spaces may differ and still be the same
CAPTION = re.compile(
    r"(?:(?P<figure>fig(?:ur[ae]?|uur)?|abb(?:ildung)?|bild|plate|chart|scheme)|tab(?:le|leau|el+[ae]?|la)?)\W{0,2}[\dIVX]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Segmentation:
    """The page segmentation of a document: all its lines in reading order, and the blocks that they form."""

    layout: Layout
    font: BodyFont
    lines: WordLines
    blocks: Runs  # over the lines
    band: Ints  # of each block
    graphics: list[Floats]  # (n, 4) for each leaf

    @cached_property
    def indent(self) -> Floats:
        """The indent of each line, in x-heights, from the further left of its neighbours in the block."""
        return (self.lines.x0 - self._edge(self.lines.x0, 1)) / self.font.size

    @cached_property
    def shortfall(self) -> Floats:
        """By how many x-heights each line ends before its neighbours in the block."""
        return (-self._edge(-self.lines.x1, 2) - self.lines.x1) / self.font.size

    @cached_property
    def passages(self) -> Runs:
        """Blocks, cut wherever a paragraph or a heading seems to start."""
        lines = self.lines
        closed = shifted(lines.closed, -1) > 0.5
        first_width = (lines.words.box[lines.first, 2] - lines.x0) / self.font.size
        room = shifted(self.shortfall, -1) - first_width
        steps_in = (lines.x0 - shifted(lines.x0, -1) > INDENT * self.font.size) & (self.indent > INDENT)
        restyled = np.maximum(*(np.abs(style - shifted(style, -1)) for style in (lines.bold, lines.italic))) > RESTYLED
        return Runs(
            self.blocks.opens | (closed & (steps_in | (room > ROOM_AFTER_STOP))) | (room > ROOM_ANYWHERE) | restyled
        )

    @cached_property
    def in_body_font(self) -> Bools:
        """Which lines are of the body's size, and in a block of three or more."""
        sized = np.abs(np.log(self.lines.size / self.font.size)) < BODY_SIZE
        return sized & (self.blocks.lengths > 2)[self.blocks.index]

    @cached_property
    def underlined(self) -> Bools:
        """Which rows of the words have a thin rule close under them."""
        lines, words, size = self.lines, self.lines.words, self.font.size
        leaf = np.repeat(np.arange(len(self.graphics)), list(map(len, self.graphics)))
        x0, y0, x1, y1 = np.concatenate(self.graphics).T
        level, thin = lines.leaf * LEAF_APART + lines.baseline, np.flatnonzero(y1 - y0 < size)
        order = np.argsort(level)
        first, stop = np.searchsorted(
            level[order], (leaf * LEAF_APART + y1)[thin] - size * np.array([[UNDERLINE], [0]])
        )
        line = order[ranges(first, stop - first)]
        rule = np.repeat(np.repeat(thin, stop - first), lines.runs.lengths[line])
        rows = lines.rows[ranges(lines.runs.first[line], lines.runs.lengths[line])]
        middle, found = words.core[rows].mean(axis=1), np.zeros(len(words), bool)
        found[rows[(x0[rule] < middle) & (middle < x1[rule])]] = True
        return found

    @cached_property
    def in_side_block(self) -> Bools:
        """Which lines stand in the left margin, level with the start of a block of text."""
        boxes, leaves = self.blocks.bounds(self.lines.box), Runs.of(self.lines.leaf[self.blocks.first])
        found = [
            side_headings(boxes[own].astype(float), *self.font[:3]) >= 0 for own in leaves.split(np.arange(len(boxes)))
        ]
        return np.concatenate(found)[self.blocks.index]

    @cached_property
    def columns(self) -> Floats:
        """(blocks, 2): the edges of each block's column. A narrow block has those of the text before or after it."""
        lines, blocks = self.lines, self.blocks
        leaf, places, each = lines.leaf[blocks.first], np.arange(len(blocks)), np.ones(len(lines))
        own = np.column_stack(
            [blocks.quantile(lines.x0, each, OVERHANGING), blocks.quantile(lines.x1, each, 1 - OVERHANGING)]
        )
        wide = blocks.sum((lines.x1 - lines.x0 > FULL_LINE * self.font.measure) & (lines.runs.lengths > 3)) > 0
        before = np.maximum.accumulate(np.where(wide, places, 0))
        after = np.minimum.accumulate(np.where(wide, places, places[-1])[::-1])[::-1]
        near, middle = np.array([before, after]), own.mean(axis=1)
        holds = wide[near] & (leaf[near] == leaf) & (own[near, 0] < middle) & (middle < own[near, 1])
        narrower = np.where(holds, np.diff(own)[near, 0], np.inf).argmin(axis=0)
        text = own[np.where(holds.any(axis=0), near[narrower, places], places)]
        return np.column_stack([np.minimum(own[:, 0], text[:, 0]), np.maximum(own[:, 1], text[:, 1])])

    @cached_property
    def labels(self) -> Ints:
        """Cue.FIGURE or Cue.TABLE for each line that opens as such a caption does, by its shape or its spelling."""
        words, first = self.lines.words, self.lines.first
        cue, small = words.cue[first], words.opening[first, Opening.LOWER] > 0.5
        second = self.lines.rows[np.minimum(self.lines.runs.first + 1, self.lines.runs.last)]
        numbered = words.opening[second, Opening.DIGIT] > 0.3
        numbered |= (
            (np.diff(words.core[second])[:, 0] < WIDEST_NUMBER * words.size[second])
            & (second != first)
            & (words.cue[second] != Cue.ABBREVIATION)
        )
        found = np.where(((cue == Cue.FIGURE) | (cue == Cue.TABLE)) & ~small & numbered, cue, Cue.NONE)
        for line in np.flatnonzero(self.passages.opens & (found == Cue.NONE)).tolist():
            if label := CAPTION.match(self.spelled(line)):
                found[line] = Cue.FIGURE if label["figure"] else Cue.TABLE
        return found

    @cached_property
    def parted(self) -> Bools:
        """Which lines are the rest of the one on their left: the next line up or down runs across the space between."""
        lines, (upper, lower) = self.lines, self.lines.stacked
        line, other = np.concatenate([upper, lower]), np.concatenate([lower, upper])
        across = (lines.x0[other] < lines.x1[lines.left[line]]) & (lines.runs.lengths[other] > 3)
        across &= np.abs(lines.baseline[line] - lines.baseline[other]) < ADJACENT * self.font.pitch
        one_line = lines.x1 - lines.x0[lines.left] < ONE_LINE * self.font.measure
        one_line &= lines.space_left < WIDEST_SPACE * lines.size
        return one_line & (np.bincount(line[across], minlength=len(lines)) > 0)

    def rows_of(self, line: int) -> Ints:
        return self.lines.rows[self.lines.runs.first[line] : self.lines.runs.last[line] + 1]

    def spelled(self, line: int) -> str:
        """The text of a line, as far as it is spelled."""
        return self._spellings[line]

    @cached_property
    def _spellings(self) -> list[str]:
        layout, rows, found = self.layout, self.lines.rows, [""] * len(self.lines)
        texts = layout.words.text or layout.display_text
        places = np.arange(len(rows)) if layout.words.text else np.flatnonzero(np.isin(rows, list(layout.display_text)))
        for line, row in zip(self.lines.runs.index[places].tolist(), rows[places].tolist(), strict=True):
            found[line] += f" {texts[row]}" if found[line] and texts[row] else texts[row]
        return found

    def reordered(self, kept: Bools) -> Ints:
        """Those lines in the order that they have alone, with no pull quote or caption to cut their columns."""
        lines = np.flatnonzero(kept)
        if not len(lines):
            return lines
        blocks = Runs.of(self.blocks.index[lines])
        boxes, band = blocks.bounds(self.lines.box[lines]), self.band[self.blocks.index[lines[blocks.first]]]
        leaves = Runs.of(self.lines.leaf[lines[blocks.first]]).split(np.arange(len(blocks)))
        order = np.concatenate([own[reading_order(boxes[own], band[own], self.font)] for own in leaves])
        lines = lines[ranges(blocks.first[order], blocks.lengths[order])]
        place = np.zeros(len(kept), int)
        place[lines] = np.arange(len(lines))
        start = chains(np.where(self.parted & kept[self.lines.left], self.lines.left, NONE))
        return lines[np.lexsort((self.lines.x0[lines], place[start[lines]]))]

    def _edge(self, x: Floats, reach: int) -> Floats:
        places, block = np.arange(len(x)), self.blocks.index
        near = places + np.arange(-reach, reach + 1)[:, None]
        return x[near.clip(self.blocks.first[block], self.blocks.last[block])].min(axis=0)


def segment(layout: Layout, known: BodyFont | None = None) -> Segmentation:
    """Merges lines, stacks them into blocks and orders those. The layout must hold a word.

    `known` is the body font, for a layout that has too little text to show it.
    """
    fragments = WordLines(layout.words, np.arange(len(layout.words)), Runs.of(layout.words.line))
    font = known or body_font(fragments)
    graphics = _graphics_by_leaf(layout)
    lines = parted_at_rules(merge_lines(with_drop_caps(fragments, font), font), graphics, font)
    font = known or body_font(lines)
    head = chains(_line_before(lines, font))
    stacked = np.lexsort((lines.baseline, head, lines.leaf))
    blocks = Runs.of(head[stacked])
    counts = lines.runs.lengths[stacked]
    boxes, sizes, weights = (
        blocks.bounds(lines.box[stacked]),
        blocks.mean(lines.size[stacked], counts),
        blocks.sum(counts),
    )
    leaf = lines.leaf[stacked[blocks.first]]
    band, orders = np.zeros(len(blocks), int), []
    for own in Runs.of(leaf).split(np.arange(len(blocks))):
        band[own] = bands(boxes[own], sizes[own], weights[own].astype(float), graphics[leaf[own[0]]], font)
        orders.append(own[reading_order(boxes[own], band[own], font)])
    order = np.concatenate(orders)
    places = ranges(blocks.first[order], blocks.lengths[order])
    return Segmentation(layout, font, lines.take(stacked[places]), Runs(blocks.opens[places]), band[order], graphics)


def _line_before(lines: WordLines, font: BodyFont) -> Ints:
    """The line above, where the two are alike, evenly spaced, and neither has a second such neighbour."""
    above, space = lines.above, lines.space_above
    mutual = (above != NONE) & (lines.below[above] == np.arange(len(lines)))
    sure = np.minimum(lines.runs.lengths, lines.runs.lengths[above]) > 2
    alike = np.abs(np.log(lines.size / lines.size[above])) < np.where(sure, OTHER_FONT, 2 * OTHER_FONT)
    scale = (np.minimum(lines.size, lines.size[above]) / font.size).clip(1)
    beside = np.minimum(space[above], lines.space_below).clip(0.75 * font.pitch)
    loose = (np.abs(np.minimum(space[above], 1e4) - space) < EVEN * font.pitch) | (
        np.abs(np.minimum(lines.space_below, 1e4) - space) < EVEN * font.pitch
    )
    close = (space < np.where(loose, LOOSEST, ADJACENT) * font.pitch * scale) & (space < ADJACENT * beside)
    upper, lower = lines.stacked
    drop = lines.baseline[lower] - lines.baseline[upper] - font.size
    forks = np.bincount(upper[drop < lines.space_below[upper]], minlength=len(lines))[above] > 1
    joins = np.bincount(lower[drop < space[lower]], minlength=len(lines)) > 1
    return np.where(mutual & alike & close & ~forks & ~joins, above, NONE)


def _graphics_by_leaf(layout: Layout) -> list[Floats]:
    boxes: list[list[tuple[float, ...]]] = [[] for _ in layout.leaves]
    for graphic in layout.graphics:
        boxes[graphic.leaf].append(graphic.box)
    return [np.array(own, np.float32).reshape(-1, 4) for own in boxes]
