"""Reads the printed page numbers, fits them as runs, and fills in the leaves that bear none."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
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
NEAR = 4  # leaves within which two numbers of one run vouch for each other
LONGEST_GAP = 30  # leaves without a number inside a run
NEW_RUN = 1.6  # the cost of starting a run, in numbers read; so two alone make one, and one does not
RESTART = 0.4  # the same for a run that starts at 1, as each document of a bundle does
UNVOUCHED = 0.3  # the worth of a number that is neither in a run nor at a place where the file has its numbers
FARTHEST_BACK, FARTHEST_ON = 6, 2  # leaves that take their number from a run that does not enclose them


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
    found = _candidates(leaves)
    in_run = Counter(
        (number.run, number.leaf + step) for number in {n for n, _ in found} for step in range(-NEAR, NEAR + 1)
    )
    vouched = [in_run[number.run, number.leaf] > 1 for number, _ in found]
    places = Counter(place for (_, place), sure in zip(found, vouched, strict=True) if sure)
    worth: dict[PageNumber, float] = {}
    for (number, place), sure in zip(found, vouched, strict=True):
        at_place = places[place] > 1
        own = (1 + 0.1 * place.alone - 0.2 * place.stamped) if sure else 0.9 if at_place and place.alone else UNVOUCHED
        worth[number] = max(worth.get(number, 0), own)
    return _without_misread_runs(_best_chain(worth))


class _Slot(NamedTuple):
    """Where on its leaf a number stands."""

    at_head: bool
    third: int  # of the leaf's width, from the left
    alone: bool  # on its line
    stamped: bool  # in the middle of a long line, as a court's filing system adds it


def _candidates(leaves: Leaves) -> list[tuple[PageNumber, _Slot]]:
    lines, layout, (from_head, from_foot) = leaves.lines, leaves.segments.layout, leaves.depths
    outermost = (np.minimum(from_head, from_foot) < 0.5) & ~leaves.is_text
    heights = leaves.heights[leaves.runs.index]
    near_edge = np.abs(lines.baseline / heights - 0.5) > 0.5 - MARGIN_SHARE
    near_edge &= (lines.baseline > heights / 2) | (
        lines.baseline < (leaves.usual_top + 2 * leaves.pitch)[leaves.runs.index]
    )
    found = []
    for line in np.flatnonzero((leaves.in_margin | outermost) & near_edge).tolist():
        if not leaves.segments.spelled(line):
            continue
        rows, leaf = leaves.segments.rows_of(line).tolist(), int(lines.leaf[line])
        texts = [layout.spelling(row) for row in rows]
        alone = sum(any(map(str.isalnum, text)) for text in texts) == 1 and len(rows) <= 3
        for place, (row, text) in enumerate(zip(rows, texts, strict=True)):
            outer = alone or place in (0, len(rows) - 1)
            if not (text and (outer or lines.words.opening[row, Opening.DIGIT] > 0.5)):
                continue
            third = int(3 * lines.words.box[row, ::2].mean() / layout.leaves[leaf].width)
            slot = _Slot(bool(from_head[line] < from_foot[line]), third, alone, not outer)
            found += [(PageNumber(leaf, value, style), slot) for value, style in _readings(text)]
    return found


def _readings(text: str) -> list[tuple[int, str]]:
    """Each value and style that a word may stand for."""
    match = NUMBER.fullmatch(text)
    if not match:
        return []
    readings = []
    if (digits := match["value"].translate(LOOK_ALIKES)).isdecimal() and int(digits):
        readings.append((int(digits), (match["prefix"] or "").replace("–", "-") + "1"))
    if not match["prefix"] and (value := roman_value(match["value"])):
        readings.append((value, "I" if match["value"].isupper() else "i"))
    return readings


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
    """The numbers of `count` leaves: those printed, and those that follow from their neighbours."""
    numbers = {number.leaf: number for number in printed}
    for before, after in pairwise([None, *printed, None]):
        start, stop = before.leaf + 1 if before else 0, after.leaf if after else count
        if before and after and before.run == after.run:
            numbers |= {leaf: before.at(leaf) for leaf in range(start, stop)}
            continue
        # Where a run skips, as after a plate or a missing leaf, no number is given twice.
        goes_on = before and after and before.style == after.style and after.value > before.value
        if after:
            least = before.value + 1 if before and goes_on else 1
            first = max(start, stop - FARTHEST_BACK, stop - after.value + least)
            numbers |= {leaf: after.at(leaf) for leaf in range(first, stop)}
            stop = first
        if before and not goes_on:
            numbers |= {leaf: before.at(leaf) for leaf in range(start, min(stop, start + FARTHEST_ON))}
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
