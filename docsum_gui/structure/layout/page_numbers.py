"""Reads the printed page numbers, fits them as runs, and fills in the leaves that bear none."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise, product
from typing import NamedTuple

import numpy as np

from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Opening
from docsum_gui.structure.layout.leaves import Leaves

ROMAN = re.compile(r"(?=.)C{0,3}(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})", re.IGNORECASE)
ROMAN_DIGITS = {"C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
NUMBER = re.compile(
    r"\W*(?:[Pp](?:age)?\.?)?(?P<prefix>(?:[A-Z]|\d{1,6})[-–](?=\d)|[A-HJ-NP-Ze](?=\d))?(?P<value>\w{1,5})(?:/\d+)?\W*"
)
LOOK_ALIKES = str.maketrans("IlioO|", "111001")  # as old-style figures and typewriters print them

MARGIN_SHARE = 0.3  # of a leaf's height, at its head and at its foot
TABLE_ROW = 1.3  # pitches; numbers so close over each other are a column of a table
NEAR = 4  # leaves within which two numbers of one run vouch for each other
LONGEST_GAP = 30  # leaves without a number inside a run
NEW_RUN = 1.6  # the cost of starting a run, in numbers read; so two alone make one, and one does not
RESTART = 0.4  # the same for a run that starts at 1, as each document of a bundle does
UNVOUCHED = 0.3  # the worth of a lone number that is neither in a run nor at a place where the file has its numbers
MISREAD = 0.02  # less, if it was spelled as something that only looks like it
FARTHEST_BACK = 6  # leaves before a run that take their numbers from it
LENDS = 3  # numbers that a run must have for each such leaf, unless it so leads back to 1


class PageNumber(NamedTuple):
    leaf: int
    value: int
    style: str  # "1", "i" or "I", after any prefix such as "A-"

    @property
    def run(self) -> tuple[str, int]:
        """What all the numbers of one run share."""
        return self.style, self.value - self.leaf

    def at(self, leaf: int) -> "PageNumber":
        return PageNumber(leaf, self.value + leaf - self.leaf, self.style)

    def __str__(self) -> str:
        if self.style.endswith("1"):
            return f"{self.style[:-1]}{self.value}"
        text, rest = "", self.value
        for digit, worth in ROMAN_DIGITS.items():
            text, rest = text + digit * (rest // worth), rest % worth
        return text if self.style == "I" else text.lower()


def roman_value(text: str) -> int | None:
    if not ROMAN.fullmatch(text):
        return None
    values = [ROMAN_DIGITS[letter] for letter in text.upper()]
    return sum(-value if value < after else value for value, after in pairwise([*values, 0]))


def printed_numbers(leaves: Leaves) -> list[PageNumber]:
    """The likeliest chain of the numbers in the margins, at most one to a leaf."""
    found = _without_column_numbers(_candidates(leaves))
    seen = {(number, slot.manner) for number, slot, _ in found}
    near = [step for step in range(-NEAR, NEAR + 1) if step]
    vouched = [any((one.at(one.leaf + step), slot.manner) in seen for step in near) for one, slot, _ in found]
    slots = Counter(slot for (_, slot, _), sure in zip(found, vouched, strict=True) if sure)
    rivals = Counter((number.leaf, slot) for number, slot, misread in found if not misread)
    worth: dict[PageNumber, float] = {}
    for (number, slot, misread), sure in zip(found, vouched, strict=True):
        placed = slots[slot] > 1 and rivals[number.leaf, slot] < 2
        own = 1 + 0.1 * slot.alone - 0.2 * slot.stamped if sure else 0.9 if placed else UNVOUCHED
        if sure or slot.alone:
            worth[number] = max(worth.get(number, 0), own - MISREAD * misread)
    return _without_misread_runs(_best_chain(worth))


class _Slot(NamedTuple):
    """Where on its leaf a number stands."""

    at_head: bool
    third: int  # of the leaf's width, from the left
    alone: bool  # on its line
    stamped: bool  # in the middle of a long line, as a court's filing system adds it

    @property
    def manner(self) -> tuple[bool, bool]:
        """What the numbers of one run share, on left and right pages."""
        return self.at_head, self.stamped


class _Candidate(NamedTuple):
    number: PageNumber
    slot: _Slot
    misread: bool


def _candidates(leaves: Leaves) -> list[_Candidate]:
    lines, layout, (from_head, from_foot) = leaves.lines, leaves.segments.layout, leaves.depths
    outermost = (np.minimum(from_head, from_foot) < 0.5) & ~leaves.is_text
    heights = leaves.heights[leaves.runs.index]
    near_edge = np.abs(lines.baseline / heights - 0.5) > 0.5 - MARGIN_SHARE
    near_edge &= (lines.baseline > heights / 2) | (
        lines.baseline < (leaves.usual_top + 2 * leaves.pitch)[leaves.runs.index]
    )
    figures, over = leaves.openings[:, Opening.DIGIT] > 0.7, lines.above
    tabled = figures & figures[over] & (lines.space_above < TABLE_ROW * leaves.segments.font.pitch)
    tabled[over[tabled]] = True
    found = []
    for line in np.flatnonzero((leaves.in_margin | outermost) & near_edge & ~tabled & ~leaves.in_contents).tolist():
        if not leaves.segments.spelled(line):
            continue
        rows, leaf = leaves.segments.rows_of(line).tolist(), int(lines.leaf[line])
        texts = [layout.spelling(row) for row in rows]
        alone = sum(any(map(str.isalnum, text)) for text in texts) == 1 and len(rows) <= 3
        for place, (row, text) in enumerate(zip(rows, texts, strict=True)):
            outer = alone or place in (0, len(rows) - 1)
            labels_item = not place and not alone and text.endswith((".", "]", ")"))
            if labels_item or not (text and (outer or lines.words.opening[row, Opening.DIGIT] > 0.5)):
                continue
            third = int(3 * lines.words.box[row, ::2].mean() / layout.leaves[leaf].width)
            slot = _Slot(bool(from_head[line] < from_foot[line]), third, alone, not outer)
            found += [_Candidate(number, slot, str(number) not in text) for number in _readings(text, leaf)]
    return found


def _readings(text: str, leaf: int) -> list[PageNumber]:
    """Each number that a word may stand for. An old-style 1 is often spelled as 4."""
    match = NUMBER.fullmatch(text)
    if not match:
        return []
    readings = []
    if (digits := match["value"].translate(LOOK_ALIKES)).isdecimal() and int(digits):
        values = {int("".join(each)) for each in product(*(digit.replace("4", "41") for digit in digits))}
        readings += [PageNumber(leaf, value, (match["prefix"] or "").replace("–", "-") + "1") for value in values]
    if not match["prefix"] and (value := roman_value(match["value"])):
        readings.append(PageNumber(leaf, value, "I" if match["value"].isupper() else "i"))
    return readings


def _without_column_numbers(found: list[_Candidate]) -> list[_Candidate]:
    """Without two that follow each other across the head of one leaf, as in a patent."""
    heads = {(one.leaf, one.value, slot.third) for one, slot, _ in found if slot.at_head and slot.alone}
    paired = {leaf for leaf, value, third in heads if not third and (leaf, value + 1, 2) in heads}
    return [each for each in found if not (each.number.leaf in paired and each.slot.at_head)]


def _best_chain(worth: dict[PageNumber, float]) -> list[PageNumber]:
    """Viterbi: each number continues its own run for nothing, or follows the best chain so far at a cost."""
    Chain = tuple[float, PageNumber | None]  # its score and its last number
    source: dict[PageNumber, PageNumber | None] = {}
    by_run: dict[tuple[str, int], Chain] = {}
    best: Chain = (0.0, None)
    earlier, leaf = best, -1
    for number in sorted(worth):
        if number.leaf != leaf:
            earlier, leaf = best, number.leaf
        score, before = earlier[0] - (RESTART if number.value == 1 else NEW_RUN / (1 + (number.value == 2))), earlier[1]
        own, last = by_run.get(number.run, (0.0, None))
        if last and number.leaf - last.leaf <= LONGEST_GAP and own >= score:
            score, before = own, last
        source[number], by_run[number.run] = before, (score + worth[number], number)
        best = max(best, by_run[number.run], key=lambda chain: chain[0])
    chain, end = [], best[1]
    while end:
        chain.append(end)
        end = source[end]
    return chain[::-1]


def _without_misread_runs(chain: list[PageNumber]) -> list[PageNumber]:
    """The chain without any run that interrupts another, as when each "1" from 10 to 19 is read as "4"."""
    runs = [list(numbers) for _, numbers in groupby(chain, lambda number: number.run)]
    misread = {place for place in range(1, len(runs) - 1) if runs[place - 1][0].run == runs[place + 1][0].run}
    misread |= {place for place, (run, after) in enumerate(pairwise(runs)) if _is_note_mark(run, after)}
    return [number for place, run in enumerate(runs) if place not in misread or place - 1 in misread for number in run]


def _is_note_mark(run: list[PageNumber], after: list[PageNumber]) -> bool:
    """Whether a run is a lone "1" on the leaf before a run that leaves room for that leaf."""
    return len(run) == run[0].value == 1 and after[0].leaf == run[0].leaf + 1 and after[0].value > 1 and len(after) > 1


def numbered_leaves(printed: Sequence[PageNumber], count: int) -> dict[int, PageNumber]:
    """The numbers of `count` leaves: those printed, and those that surely follow from their neighbours."""
    numbers, lengths = {number.leaf: number for number in printed}, Counter(number.run for number in printed)
    for before, after in pairwise([None, *printed]):
        assert after
        gap = after.leaf - (before.leaf + 1 if before else 0)
        if before and before.style == after.style and after.value > before.value:
            # Where a run skips, a plate may be given the one number that is left, but a missing leaf may lie anywhere.
            reach = gap if before.run == after.run else int(after.value == before.value + 2)
        elif after.value - 1 <= min(gap, FARTHEST_BACK):
            reach = after.value - 1
        else:
            reach = min(max(lengths[after.run] // LENDS, gap == 1), FARTHEST_BACK)
        numbers |= {leaf: after.at(leaf) for leaf in range(after.leaf - min(reach, gap), after.leaf)}
    if printed and printed[-1].leaf == count - 2 and lengths[printed[-1].run] >= LENDS:
        numbers[count - 1] = printed[-1].at(count - 1)
    return numbers


def within_documents(
    numbers: dict[int, PageNumber], printed: Sequence[PageNumber], layout: Layout
) -> dict[int, PageNumber]:
    """Without the numbers that a document of an archive or a portfolio would take from its neighbour."""
    held = np.searchsorted(layout.starts, [leaf.page for leaf in layout.leaves], side="right").tolist()
    runs = {(held[number.leaf], number.run) for number in printed}
    return {leaf: number for leaf, number in numbers.items() if (held[leaf], number.run) in runs}


def page_labels(layout: Layout, numbers: dict[int, PageNumber]) -> tuple[str | None, ...]:
    """For each page, the number of its first leaf that has one, or else the file's own label.

    The file's labels stand throughout if they agree with most of the numbers.
    """
    printed = {layout.leaves[leaf].page: str(numbers[leaf]) for leaf in sorted(numbers, reverse=True)}
    own = layout.labels or (None,) * len(layout.pages)
    if 2 * sum(own[page] == label for page, label in printed.items()) > len(printed) and own[0] != "1":
        return tuple(label or printed.get(page) for page, label in enumerate(own))
    return tuple(printed.get(page, label) for page, label in enumerate(own))
