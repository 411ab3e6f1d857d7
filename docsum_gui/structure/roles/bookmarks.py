"""Finds the file's own bookmarks on its pages. Where most are found they are sound, and decide what is a heading."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from docsum_gui.core.document import Heading, Role
from docsum_gui.core.words import Ints
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.roles.headings import DEEPEST

ALIKE = 0.8  # share of their letters that a bookmark and a heading have in common
SOUND = 0.5  # share of the bookmarks that must be found
MOST_LINES = 8  # of one heading
CUT_AT = 50  # letters; a bookmark as long may have been cut short


class Bookmarked(NamedTuple):
    lines: list[int]
    level: int


def bookmarked_headings(leaves: Leaves) -> list[Bookmarked]:
    """The headings that the bookmarks name on these leaves; none if the bookmarks are unsound, as "Page 1" is."""
    layout, on_page = leaves.segments.layout, defaultdict(list)
    if not layout.bookmarks:
        return []
    blocks = leaves.segments.blocks
    set_off = leaves.content & (leaves.display | ~leaves.is_text | (blocks.lengths <= 2)[blocks.index])
    for line in np.flatnonzero(set_off).tolist():
        on_page[layout.leaves[leaves.lines.leaf[line]].page].append(line)
    pages = range(layout.leaves[0].page, layout.leaves[-1].page + 1)
    own = [bookmark for bookmark in layout.bookmarks if bookmark.page in pages]
    found = [Bookmarked(_lines_saying(leaves, on_page[each.page], _letters(each.title)), each.level) for each in own]
    found = [each for each in found if each.lines]
    return found if len(found) >= SOUND * len(own) else []


def with_bookmarked(leaves: Leaves, roles: Ints, found: list[Bookmarked], to_the_end: bool) -> Ints:
    """The roles, with each bookmarked line in the body a heading, and with `to_the_end` each after it too."""
    body = np.flatnonzero(roles == Role.BODY)
    lines = np.array([line for each in found for line in each.lines], int)
    if not len(body) or not len(lines):
        return roles
    last = len(roles) if to_the_end else body[-1]
    roles = roles.copy()
    roles[lines[(lines >= body[0] - MOST_LINES) & (lines <= last) & (roles[lines] != Role.ABSTRACT)]] = Role.HEADING
    return roles


def with_bookmarked_levels(
    leaves: Leaves, headings: tuple[Heading, ...], found: list[Bookmarked]
) -> tuple[Heading, ...]:
    """The headings at their bookmarks' levels, the highest being 1. One without a bookmark goes under the last with."""
    levels = {row: each.level for each in found for row in leaves.lines.take(np.array(each.lines)).rows.tolist()}
    own = [max((levels.get(row, 0) for row in heading.words.tolist()), default=0) for heading in headings]
    if sum(map(bool, own)) < 2:
        return headings
    top, above, levelled = min(filter(None, own)), 0, []
    for heading, level in zip(headings, own, strict=True):
        above = level - top + 1 if level else above
        levelled.append(Heading(heading.words, above if level else max(heading.level, min(above + 1, DEEPEST))))
    return tuple(levelled)


def _lines_saying(leaves: Leaves, lines: list[int], wanted: str) -> list[int]:
    """The run of those lines that is most like the wanted letters, and of two alike the larger."""
    texts = [_letters(leaves.segments.spelled(line)) for line in lines]
    best, merit = [], ALIKE
    for first in (place for place, text in enumerate(texts) if text):
        for stop in range(first + 1, min(first + MOST_LINES, len(lines)) + 1):
            if lines[stop - 1] - lines[first] >= stop - first or not texts[stop - 1]:
                break
            text = "".join(texts[first:stop])
            alike = Indel.normalized_similarity(wanted, text[: len(wanted)] if len(wanted) > CUT_AT else text)
            if alike >= ALIKE and (own := alike + 0.01 * leaves.scale[lines[first]]) > merit:
                best, merit = lines[first:stop], own
    return best


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))
