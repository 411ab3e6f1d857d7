"""Breaks a sheet into pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from docsum_gui.core.layout import Box
from docsum_gui.sheet.passages import Passage, PassageKind
from docsum_gui.sheet.reflow import HAIRLINE, set_passage
from docsum_gui.sheet.typeset import SheetLine, TypesetPassage
from docsum_gui.sheet.word_images import SheetImages

COLUMN_GAP = 24.0  # points
PAIR_GAP = 12.0  # points between one pair of columns and the next
MID_SECTION = 28.0  # points of height that it is worth to keep a section in one column
LONG_SECOND = 4  # how many times worse an excess looks in the second column than in the first
MIN_TWO_COLUMNS = 6  # headings
MAX_COLUMN_ROWS = 26  # of headings: half a page, so that a pair of columns always fits on one
UNBROKEN_LINES = 5  # a passage this short moves to the next page whole


@dataclass(frozen=True)
class _KeptLines:
    """Lines that stay on one page."""

    lines: Sequence[SheetLine]
    height: float
    keeps_next: bool = False


def paginate(passages: Sequence[Passage], images: SheetImages, width: float, height: float) -> list[list[SheetLine]]:
    """The lines of each page, placed from the top left of its type area."""
    groups = list(_groups(passages, images, width))
    pages: list[list[SheetLine]] = [[]]
    top = 0.0
    for place, group in enumerate(groups):
        needed = group.height
        while groups[place].keeps_next and (place := place + 1) < len(groups):
            needed += groups[place].height
        if top + needed > height and pages[-1]:
            pages.append([])
            top = -min(line.top for line in group.lines)
        pages[-1] += [line.moved(0, top) for line in group.lines]
        top += group.height
    return pages


def _groups(passages: Sequence[Passage], images: SheetImages, width: float) -> Iterator[_KeptLines]:
    for kind, alike in groupby(passages, lambda passage: passage.kind):
        group = list(alike)
        if kind is PassageKind.CONTENTS and len(group) >= MIN_TWO_COLUMNS:
            for start in range(0, len(group), 2 * MAX_COLUMN_ROWS):
                if start:  # or the first column would seem to run on into the next pair's
                    rule = SheetLine(PAIR_GAP, 0, rules=(Box(0, PAIR_GAP / 2, width, PAIR_GAP / 2 + HAIRLINE),))
                    yield _KeptLines([rule], PAIR_GAP, keeps_next=True)
                yield _two_columns(group[start : start + 2 * MAX_COLUMN_ROWS], images, width)
        else:
            for passage in group:
                titles = kind is PassageKind.PART and passage is group[-1] and passage is not passages[-1]
                typeset = set_passage(passage, images.get(passage), width)
                yield from _paragraph(typeset, keeps_next=titles or kind is PassageKind.SECTION)


def _paragraph(typeset: TypesetPassage, keeps_next: bool) -> Iterator[_KeptLines]:
    """No line is left alone at the foot or the head of a page."""
    count = len(typeset.lines)
    starts = [0, *range(2, count - 1)] if count > UNBROKEN_LINES else [0] if count else []
    for start, stop in zip(starts, [*starts[1:], count], strict=False):
        top = typeset.lines[start].top if start else 0
        bottom = typeset.lines[stop].top if stop < count else typeset.height
        yield _KeptLines([line.moved(0, -top) for line in typeset.lines[start:stop]], bottom - top, keeps_next)


def _two_columns(entries: Sequence[Passage], images: SheetImages, width: float) -> _KeptLines:
    """Balanced, with any excess in the first, and parted between two sections if that costs little."""
    measure = (width - COLUMN_GAP) / 2
    typesets = [set_passage(entry, images.get(entry), measure) for entry in entries]
    tops = [0.0, *accumulate(typeset.height for typeset in typesets)]
    breaks = zip(tops[1:], entries[1:], strict=False)
    half = tops[-1] / 2
    costs = {
        top: max(top - half, LONG_SECOND * (half - top)) + MID_SECTION * min(entry.level, 1) for top, entry in breaks
    }
    first = min(costs, key=costs.__getitem__, default=tops[-1])
    one, other = (0, measure + COLUMN_GAP)[:: -1 if entries[0].right_to_left else 1]
    lines = [
        line.moved(one, top) if top < first else line.moved(other, top - first)
        for typeset, top in zip(typesets, tops, strict=False)
        for line in typeset.lines
    ]
    return _KeptLines(lines, max(first, tops[-1] - first) + 1)
