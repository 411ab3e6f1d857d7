"""A part's title as lines, and which lines carry a title on."""

from typing import NamedTuple

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.document import Span
from docsum_gui.core.words import Opening
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.names import name_of

SAME_SIZE = 0.2  # log of the ratio of x-heights, within which lines are of one title; capitals are measured roughly
LEADING = 5.5  # x-heights between its baselines, at most
LONGEST_TITLE = 36  # words
INITIALS = 0.25  # share of a line's words, from which it names people


class TitleBlock(NamedTuple):
    """How a part opens."""

    lines: list[int]  # of its title, which may be none
    rows: Span
    name: str | None
    body: int | None  # the line from which all is body, with no abstract or back matter; None leaves that open


def block_of(leaves: Leaves, lines: list[int], body: int | None = None) -> TitleBlock:
    rows = leaves.lines.take(np.array(lines, int)).rows
    return TitleBlock(lines, rows, name_of(leaves.segments.layout, rows), body)


def run_from(leaves: Leaves, first: int, among: list[int]) -> list[int]:
    """That line, and those of `among` that carry its title on."""
    run = [first]
    for line in (line for line in among if line > first):
        if not goes_on(leaves, run[-1], line) or leaves.lines.runs.lengths[[*run, line]].sum() > LONGEST_TITLE:
            break
        run.append(line)
    return run


def run_up_to(leaves: Leaves, last: int, among: list[int]) -> list[int]:
    """That line, after those of `among` straight above it that begin its title."""
    first = last
    while first - 1 in among and goes_on(leaves, first - 1, first):
        first -= 1
    return list(range(first, last + 1))


def goes_on(leaves: Leaves, above: int, line: int) -> bool:
    """Whether a line is set like the one above it and close under it, and is no byline or numbered section."""
    lines, small = leaves.lines, leaves.openings[:, Opening.LOWER]
    pitch = max(LEADING * lines.size[above], 1.1 * leaves.pitch[leaves.runs.index[line]])
    close = -0.5 * lines.size[above] < lines.baseline[line] - lines.baseline[above] < pitch
    alike = abs(np.log(lines.size[line] / lines.size[above])) < SAME_SIZE
    # In poor print a line of capitals may be taken for small letters, half as large again.
    mistaken = small[above] > 0.9 and leaves.capitals[line] and lines.size[above] < 1.6 * lines.size[line]
    alike |= mistaken and lines.baseline[line] - lines.baseline[above] < 2 * lines.size[line]
    alike &= abs(lines.bold[line] - lines.bold[above]) < 0.6 or leaves.segments.layout.ocr_layer
    alike &= abs(small[line] - small[above]) < 0.75 or leaves.scale[line] > 1.3
    other = keywords.SECTION_NUMBER.match(leaves.segments.spelled(line)) or (
        is_byline(leaves, line) and not is_byline(leaves, above)
    )
    return bool(alike and close and lines.leaf[line] == lines.leaf[above] and not other)


def is_byline(leaves: Leaves, line: int) -> bool:
    """Whether a line opens with "By", or is full of initials."""
    words, text = leaves.segments.rows_of(line), leaves.segments.spelled(line)
    initials = max((leaves.lines.words.cue[words] == Cue.INITIAL).sum(), len(keywords.INITIAL.findall(text)))
    return bool(keywords.BYLINE.match(text) or initials > INITIALS * len(words))
