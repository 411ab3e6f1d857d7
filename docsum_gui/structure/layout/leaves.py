"""Measures each leaf against its own body font: where its text lies, and which lines are running heads or titles."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.words import NO_TERM, Bools, Floats, Ints, Opening
from docsum_gui.structure.layout.blocks import BODY_SIZE, Segmentation
from docsum_gui.structure.layout.display_words import in_capitals
from docsum_gui.structure.layout.lines import USUAL_PITCH, WordLines

MARGIN_DEPTH = 3.2  # pitches from a leaf's first or last baseline; a running head may take three rows
NEIGHBOURS = (-4, -2, -1, 1, 2, 4)  # leaves on which a running head recurs; those of left and right pages may differ
DRIFT = 1.5  # pitches by which it moves from one scanned leaf to the next
TEXT_SIZES = (0.82, 1.2)  # times the leaf's x-height: between notes and headings
FEWEST_LINES = 6  # of text, for a leaf's font and margins to be known
FEWEST_TEXT_LINES = 3  # in a part; a title with less under it belongs to what follows
CROWDED = 120  # words on a leaf; a title page has fewer
AROUND = 6  # leaves on either side, from which the usual margins are taken
TALLEST_WORD = 0.2  # of a leaf's height; what is taller is a picture
TITLE_DEPTH = 0.6  # of a leaf's height, above which a title stands
LARGER = 1.18  # times the leaf's x-height, from which a line stands out by size alone
LARGEST_HEAD = 1.3  # likewise; what is larger beside a number is a title
FEWEST_ENTRIES, ENTRY_SHARE = 5, 0.25  # page numbers in a table of contents, and their share of its leaf's lines
CONTENTS_LEAVES = 12  # among the first so many, and a twentieth of the rest
WIDEST_FOLIO = 7  # x-heights: "- 123 -"
WORD = re.compile(r"[A-Z][a-z]*[aeiouy][a-z]{3,}\W?")


@dataclass(frozen=True)
class Leaves:
    """Arrays "by leaf" have an entry for each leaf that holds a word."""

    segments: Segmentation

    @property
    def lines(self) -> WordLines:
        return self.segments.lines

    @cached_property
    def runs(self) -> Runs:
        """The lines of each leaf."""
        return Runs.of(self.lines.leaf)

    @cached_property
    def number(self) -> Ints:
        """By leaf: its index in the layout."""
        return self.lines.leaf[self.runs.first]

    @cached_property
    def heights(self) -> Floats:
        """By leaf: that of the paper."""
        return np.array([self.segments.layout.leaves[number].height for number in self.number.tolist()])

    def own(self, leaf: int) -> Ints:
        return np.arange(self.runs.first[leaf], self.runs.last[leaf] + 1)

    @cached_property
    def openings(self) -> Floats:
        """By line: the share of its words with each Opening."""
        return self.lines.mean(self.lines.words.opening)

    @cached_property
    def _weights(self) -> Floats:
        return (self.lines.runs.lengths - 2).clip(0.01) * (self.openings[:, Opening.LOWER] + 0.05) ** 2

    @cached_property
    def size(self) -> Floats:
        """By leaf: the x-height of its text. One with too little has that of the next, unless a table fills it."""
        own = self.runs.quantile(self.lines.size, self._weights)
        known = np.flatnonzero(self.runs.sum(self._weights) > 2 * FEWEST_LINES)
        if not len(known):
            return np.full(len(own), self.segments.font.size)
        following = np.searchsorted(known, np.arange(len(own)))
        nearby = np.median(own[known[(following[:, None] + np.arange(3)).clip(max=len(known) - 1)]], axis=1)
        filled = self.runs.quantile(self.lines.size, self.lines.runs.lengths.astype(float)) * (
            self.word_counts > CROWDED
        )
        size = np.maximum(nearby, filled)
        size[known] = own[known]
        return size

    @cached_property
    def word_counts(self) -> Floats:
        """By leaf: its words, but for specks and the scraps of a picture."""
        return self.runs.sum(self.lines.runs.lengths * (self.lines.x1 - self.lines.x0 > 6 * self.lines.size))

    @cached_property
    def measure(self) -> Floats:
        """By leaf: the width of a full line."""
        return self.runs.quantile(self.lines.x1 - self.lines.x0, self._weights, 0.6)

    @cached_property
    def pitch(self) -> Floats:
        """By leaf: the distance between the baselines of its text."""
        own = self.runs.quantile(self.lines.space_below, self._weights)
        return np.where(own < 3 * USUAL_PITCH * self.size, own, USUAL_PITCH * self.size)

    @cached_property
    def zoom(self) -> Floats:
        """By line: how much its leaf was reduced or enlarged in copying, which changes type and measure alike."""
        size, measure = self.size / self.segments.font.size, self.measure.clip(1) / self.segments.font.measure
        copied = (np.abs(np.log(size)) > 2 * BODY_SIZE) & (np.abs(np.log(size / measure)) < BODY_SIZE)
        return np.where(copied & (self.text_lines >= FEWEST_LINES), size, 1)[self.runs.index]

    @cached_property
    def scale(self) -> Floats:
        """By line: its x-height over that of its leaf's text."""
        return self.lines.size / self.size[self.runs.index]

    @cached_property
    def width(self) -> Floats:
        """By line: its width over that of a full line."""
        return (self.lines.x1 - self.lines.x0) / self.measure[self.runs.index].clip(1)

    @cached_property
    def worded(self) -> Bools:
        """By line: whether it holds a word of some letters, unlike a speck, a number or a formula."""
        lines, words = self.lines, self.lines.words
        lettered = (words.term != NO_TERM) * words.opening[:, : Opening.DIGIT].sum(axis=1)
        spelled = [row for row, text in self.segments.layout.display_text.items() if WORD.fullmatch(text)]
        lettered[spelled] = 1  # the shapes of ornate capitals pass for symbols
        ink = lines.runs.sum((lettered * (words.core[:, 1] - words.core[:, 0]))[lines.rows])
        flat = lines.box[:, 3] - lines.box[:, 1] < TALLEST_WORD * self.heights[self.runs.index]
        return flat & (ink > 2.5 * lines.size) & (ink > 0.35 * (lines.x1 - lines.x0))

    @cached_property
    def in_contents(self) -> Bools:
        """By line: whether it lies in a printed table of contents, where many end in a number set well apart."""
        lines, words, runs, blocks, leaf = (
            self.lines,
            self.lines.words,
            self.runs,
            self.segments.blocks,
            self.runs.index,
        )
        before, size = lines.rows[(lines.runs.last - 1).clip(lines.runs.first)], self.size[leaf]
        apart = (before == lines.last) | (words.term[before] == NO_TERM)
        apart |= words.box[lines.last, 0] - words.box[before, 2] > 3 * size
        edge = runs.quantile(lines.x1, np.ones(len(lines)), 0.9)[leaf]
        folio = (words.opening[lines.last, Opening.DIGIT] > 0.5) & apart & (np.abs(lines.x1 - edge) < 2 * size)
        entries, numbers = runs.sum(self.worded), runs.sum(self.openings[:, Opening.DIGIT] * lines.runs.lengths)
        listed = (runs.sum(folio) >= np.maximum(FEWEST_ENTRIES, ENTRY_SHARE * entries)) & (numbers < 2.5 * entries)
        listed &= self.number < CONTENTS_LEAVES + len(self.segments.layout.leaves) // 20
        paragraph = (blocks.sum(self.width > 0.9) > FEWEST_LINES) & (blocks.mean(folio) < ENTRY_SHARE / 2)
        listed &= ~runs.any(paragraph[blocks.index])
        top = runs.min(np.where(folio, lines.baseline, np.inf)) - 1.5 * self.pitch
        return (
            listed[leaf]
            & (top[leaf] < lines.baseline)
            & (lines.baseline < runs.max(lines.baseline * folio)[leaf] + size)
        )

    @cached_property
    def is_text(self) -> Bools:
        """By line: whether it is one of two or more long lines of small letters, in the leaf's font."""
        like = (self.lines.runs.lengths > 2) & (self.openings[:, Opening.LOWER] > 0.4) & (self.width > 0.6)
        usual = np.abs(np.log(self.lines.size / self.segments.font.size)) < BODY_SIZE  # though notes may fill its leaf
        like &= ((self.scale > TEXT_SIZES[0]) & (self.scale < TEXT_SIZES[1])) | usual
        like &= ~self.in_contents
        follows = like & shifted(like, -1) & ~self.segments.blocks.opens
        return follows | shifted(follows, 1)

    @cached_property
    def text_lines(self) -> Floats:
        """By leaf: how many lines of text it has."""
        return self.runs.sum(self.is_text)

    @cached_property
    def is_prose(self) -> Bools:
        """By line: whether it is text, or else a line of small letters that is no title, as in a list."""
        small = (self.lines.runs.lengths > 4) & (self.openings[:, Opening.LOWER] > 0.5) & (self.scale < LARGER)
        return self.is_text | (small & self.content & ~self.display & ~self.in_contents)

    def text_between(self, first: int, stop: int) -> int:
        """How many of those lines are text."""
        return int(np.count_nonzero(self.is_text[first:stop]))

    def from_top(self, line: int) -> int:
        """The first line of that line's leaf, if no text comes between them, and otherwise the line itself."""
        top = int(self.runs.first[self.runs.index[line]])
        return line if self.text_between(top, line) else top

    @cached_property
    def depths(self) -> tuple[Floats, Floats]:
        """By line: how many pitches it lies below its leaf's first line, and above its last. Specks do not count."""
        lines, leaf = self.lines, self.runs.index
        solid = (lines.x1 - lines.x0 > 3 * self.size[leaf]) | (self.runs.lengths == 1)[leaf]
        first = self.runs.min(np.where(solid, lines.baseline, np.inf))[leaf]
        last = self.runs.max(np.where(solid, lines.baseline, -np.inf))[leaf]
        return (lines.baseline - first) / self.pitch[leaf], (last - lines.baseline) / self.pitch[leaf]

    @cached_property
    def in_margin(self) -> Bools:
        """By line: whether it is near the head or foot of its leaf, with no text between it and that edge."""
        lines, leaf, (from_head, from_foot) = self.lines, self.runs.index, self.depths
        reach = 0.5 * self.pitch[leaf]
        top = self.runs.min(np.where(self.is_text, lines.baseline, np.inf))[leaf]
        bottom = self.runs.max(np.where(self.is_text, lines.baseline, -np.inf))[leaf]
        at_head = (from_head < MARGIN_DEPTH) & (lines.baseline < top + reach)
        return (at_head | ((from_foot < MARGIN_DEPTH) & (lines.baseline > bottom - reach))) & ~self.is_text

    @cached_property
    def has_folio(self) -> Bools:
        """By line: whether a bare number stands on its baseline, as beside a running head."""
        number = (self.lines.runs.lengths == 1) & (self.openings[:, Opening.DIGIT] > 0.5)
        return np.logical_or(*((side >= 0) & number[side] for side in (self.lines.left, self.lines.right)))

    @cached_property
    def running(self) -> Bools:
        """By line: whether it is a running head or foot: it recurs, or stands apart at the edge with a page number."""
        lines, (from_head, from_foot), pitch = self.lines, self.depths, self.pitch[self.runs.index]
        at_head = (from_head < 0.5) & (lines.baseline < (self.usual_top - self.pitch)[self.runs.index])
        at_foot = (from_foot < 0.5) & (lines.space_above > 1.5 * pitch)
        beside = (at_head | at_foot) & self.has_folio & (self.scale < LARGEST_HEAD) & ~self.is_text
        return self._recurs() | beside

    @cached_property
    def furniture(self) -> Bools:
        """By line: whether it is a running head, a page number under the text, or in the margin beside either."""
        lines, passages = self.lines, self.segments.passages
        folio = (lines.x1 - lines.x0 < WIDEST_FOLIO * lines.size) & ~self.worded & (lines.closed < 0.5)
        found = np.append(self.running | (folio & self.in_margin & self.centred), False)
        found = found[:-1] | (self.in_margin & (self.width < 0.8) & (found[lines.left] | found[lines.right]))
        return found & (folio | ~passages.any(self.is_text)[passages.index])

    def _recurs(self) -> Bools:
        """By line: whether it is in a margin, and its words recur at the same place on a leaf nearby."""
        lines, words, (from_head, from_foot) = self.lines, self.lines.words, self.depths
        line = lines.runs.index
        sunk = (from_head < from_foot) & (lines.baseline > (self.usual_top + 0.5 * self.pitch)[self.runs.index])
        sunk |= (from_head < from_foot) & self.segments.in_side_block
        places = np.flatnonzero((self.in_margin & ~sunk & ((self.scale < LARGER) | (from_head < 0.5)))[line])
        places = places[words.term[lines.rows[places]] != NO_TERM]
        if not len(places):
            return np.zeros(len(lines), bool)
        rows, line = lines.rows[places], line[places]
        leaf, depth = lines.leaf[line], np.where(from_head < from_foot, from_head, -1 - from_foot)[line]
        keys = (words.term[rows].astype(np.int64) * 2 + (depth > -0.9)) * 2**20 + leaf + max(NEIGHBOURS)
        order, recurs = np.argsort(keys), np.zeros(len(rows), bool)
        for step in NEIGHBOURS:
            other = order[np.searchsorted(keys[order], keys + step).clip(max=len(keys) - 1)]
            level = (
                np.abs(lines.baseline[line[other]] - lines.baseline[line]) < DRIFT * self.pitch[self.runs.index[line]]
            )
            alike = np.abs(np.log(lines.size[line[other]] / lines.size[line])) < 0.15
            recurs |= (keys[other] == keys + step) & alike & (level | (depth < -0.9))
        widths = words.box[rows, 2] - words.box[rows, 0]
        return np.bincount(line, recurs * widths, len(lines)) > 0.5 * np.bincount(line, widths, len(lines))

    @cached_property
    def content(self) -> Bools:
        """By line: whether it is worded, and no running head."""
        return self.worded & ~self.running

    @cached_property
    def text_top(self) -> Floats:
        """By leaf: the first baseline of its text; infinite if it has none."""
        return self.runs.min(np.where(self.is_text, self.lines.baseline, np.inf))

    @cached_property
    def usual_top(self) -> Floats:
        """By leaf: where the text begins on the leaves around it."""
        return self.around(self.text_top, 0.3)

    @cached_property
    def room_below(self) -> Floats:
        """By leaf: the pitches by which it ends above the leaves around it."""
        kept = self.content & ~(self.in_margin & (self.width < 0.5) & (self.depths[1] < 0.5))
        bottom = self.runs.max(np.where(kept, self.lines.baseline, 0))
        for leaf, number in enumerate(self.number.tolist()):
            boxes = self.segments.graphics[number]
            heights = boxes[:, 3] - boxes[:, 1]
            pictures = (heights > 3 * self.pitch[leaf]) & (heights < 0.8 * self.segments.layout.leaves[number].height)
            bottom[leaf] = boxes[pictures & (boxes[:, 2] - boxes[:, 0] > 0.3 * self.measure[leaf]), 3].max(
                initial=bottom[leaf]
            )
        return (self.around(bottom, 0.6) - bottom) / self.pitch

    def around(self, values: Floats, share: float) -> Floats:
        """By leaf: that quantile of the values over the nearest leaves of text."""
        known = np.flatnonzero(self.text_lines >= FEWEST_LINES)
        if not len(known):
            return np.where(np.isfinite(values), values, 0)
        width = min(2 * AROUND + 1, len(known))
        starts = (np.searchsorted(known, np.arange(len(values))) - AROUND).clip(0, len(known) - width)
        return np.sort(values[known[starts[:, None] + np.arange(width)]], axis=1)[:, int(share * width)]

    @cached_property
    def centred(self) -> Bools:
        """By line: whether it is set in, by as much on either side, from the text above or below it."""
        lines, places = self.lines, np.arange(len(self.lines))
        full = self.is_text & (self.width > 0.9) & (self.segments.indent < 1)
        before = np.maximum.accumulate(np.where(full, places, 0))
        after = np.minimum.accumulate(np.where(full, places, places[-1])[::-1])[::-1]
        found = np.zeros(len(lines), bool)
        for text in (before, after):
            left, right = (lines.x0 - lines.x0[text]) / lines.size[text], (lines.x1[text] - lines.x1) / lines.size[text]
            even = np.abs(left - right) < np.maximum(2.5, 0.12 * (left + right))  # a typist centres by eye
            found |= (lines.leaf[text] == lines.leaf) & (np.minimum(left, right) > 1.5) & even
        return found

    @cached_property
    def capitals(self) -> Bools:
        """By line: whether it is in capitals, by its shapes or by its spelling."""
        found = in_capitals(self.openings)
        doubtful = (self.openings[:, Opening.LOWER] < 0.3) & (self.openings[:, Opening.CAPITALS] < 0.7) & self.worded
        for line in np.flatnonzero(doubtful).tolist():
            text = self.segments.spelled(line)
            upper, lower = sum(map(str.isupper, text)), sum(map(str.islower, text))
            if upper + lower > 4:
                found[line] = upper > 4 * lower or (found[line] and (upper > lower or not upper))
        return found

    @cached_property
    def display(self) -> Bools:
        """By line: whether it is set as a title is: large, bold, in capitals or centred."""
        marked = (self.scale > LARGER) | self.capitals | self.centred
        marked |= self.lines.bold - self.segments.font.bold > 0.5
        return marked & self.content & ~self.is_text & (self.scale > 0.65)

    @cached_property
    def above_text(self) -> Bools:
        """By line: whether it is high on its leaf, and above all the text there."""
        return self.lines.baseline < np.minimum(self.text_top, TITLE_DEPTH * self.heights)[self.runs.index]

    @cached_property
    def titles(self) -> Bools:
        """By line: whether it is a display line above the text, or a chapter's bare number there."""
        lines = self.lines
        inside = lines.baseline > (self.usual_top - 0.5 * self.pitch)[self.runs.index]
        numeral = (lines.runs.lengths == 1) & (lines.words.term[lines.first] != NO_TERM) & inside & ~self.running
        numeral &= (self.centred | (self.scale > 1.5) | (shifted(self.display, 1) & ~self.in_contents)) & (
            self.scale > 0.8
        )
        return self.above_text & (self.display | numeral)
