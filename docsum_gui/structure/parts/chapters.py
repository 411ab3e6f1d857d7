"""Finds the chapters of a book: those that are called so, and the leaves that open in one style."""

import numpy as np

from docsum_gui.core.arrays import shifted
from docsum_gui.core.words import Floats
from docsum_gui.structure.layout.leaves import FEWEST_TEXT_LINES, Leaves
from docsum_gui.structure.layout.page_numbers import roman_value
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.court_cases import case_captions

SHORTEST_BOOK = 16  # leaves
LIKELY = 0.6  # the chance from which a chapter begins
BESIDE_ANOTHER = 2.2  # times likelier is a chapter in a document that has a likely one
FEWEST_CHAPTERS = 2
SHORTEST_CHAPTER = 3  # leaves, on average; sections that start on new pages are shorter
MOST_ON_A_LEAF = 2  # chapters; more are the entries of a table of contents


def numbered_chapters(leaves: Leaves) -> dict[int, int]:
    """The number of each chapter that is called one, by its line, but for those in a table of contents."""
    lines = leaves.lines
    set_off = leaves.display | (
        leaves.content & ~leaves.is_text & (lines.runs.lengths <= 3) & leaves.segments.blocks.opens
    )
    set_off &= ~(leaves.in_margin & (leaves.scale < 1.1) & leaves.has_folio)
    found = {line: keywords.chapter_number(leaves.segments.spelled(line)) for line in np.flatnonzero(set_off).tolist()}
    called = {line: number for line, number in found.items() if number is not None}
    on_leaf = np.bincount(leaves.runs.index[list(called)], minlength=len(leaves.runs))
    chapters: dict[int, int] = {}
    for (line, number), stop in zip(called.items(), [*list(called)[1:], len(lines)], strict=False):
        repeated = number > 0 and number in list(chapters.values())[-1:]
        if (
            on_leaf[leaves.runs.index[line]] <= MOST_ON_A_LEAF
            and leaves.text_between(line, stop) >= FEWEST_TEXT_LINES
            and not repeated
        ):
            chapters[line] = number
    return chapters or _numerals(leaves)


def _numerals(leaves: Leaves) -> dict[int, int]:
    """Chapters that are headed by a bare Roman numeral, in a long book that is no judgment."""
    bare = np.flatnonzero(leaves.centred & (leaves.lines.runs.lengths == 1) & ~leaves.running & (leaves.depths[1] > 2))
    values = {
        line: roman_value(text)
        for line in bare.tolist()
        if (text := leaves.segments.spelled(line).strip(".")).isupper()
    }
    chain: dict[int, int] = {}
    for line, value in values.items():
        if value and 0 < value - max(chain.values(), default=value - 1 if value < 3 else 99) <= 2:
            chain[line] = value
    long = len(chain) > 3 and np.median(np.diff(leaves.runs.index[list(chain)])) > SHORTEST_CHAPTER
    return chain if long and not case_captions(leaves) else {}


def chapter_starts(leaves: Leaves, chances: Floats, numbered: dict[int, int], first: int, stop: int) -> list[int]:
    """The chapters between those lines, with the preface, the index and the like; none if it is no book."""
    low, high = leaves.runs.index[[first, stop - 1]] + [0, 1]
    called = leaves.runs.index[list(numbered)]
    document, chapter, other = chances[low:high].T
    if np.count_nonzero(chapter > LIKELY) > FEWEST_CHAPTERS:  # in a book, what looks half like a document is a chapter
        chapter = chapter + document * (np.arange(len(chapter)) > 0)
    chapter = chapter * (BESIDE_ANOTHER if chapter.max() > LIKELY else 1)
    listed = (chapter + other > LIKELY) & (leaves.text_lines[low:high] == 0)
    other = other * ~(listed & shifted(listed, -1))  # a second leaf of the contents
    opens, apparatus = (np.setdiff1d(low + np.flatnonzero(own > LIKELY), called) for own in (chapter, other))
    opens = opens[np.array([not _opens_a_section(leaves, leaf) for leaf in opens.tolist()], bool)]
    ends = np.sort([*leaves.runs.first[opens], *numbered, stop])
    ends = ends[np.searchsorted(ends, leaves.runs.first[opens], "right").clip(max=len(ends) - 1)]
    texts = np.array(list(map(leaves.text_between, leaves.runs.first[opens], ends)), int)
    opens = opens[texts >= FEWEST_TEXT_LINES]  # or it is a half title
    if len(called) > 1:
        # Nothing comes between two chapters whose numbers follow each other.
        missing = np.diff(list(numbered.values()), prepend=-9, append=-9) != 1
        opens, apparatus = (own[missing[np.searchsorted(called, own, "right")]] for own in (opens, apparatus))
    elif len(opens) + len(called) < FEWEST_CHAPTERS:  # but one that is called so stands, as in an excerpt
        opens = apparatus = opens[:0]
    tops = leaves.runs.first[np.concatenate([opens, apparatus])].clip(first).tolist()
    titled = not first and document[0] > LIKELY  # then what stands over a chapter there is the file's title
    return tops + [
        line if titled and leaves.runs.index[line] == low else max(leaves.from_top(line), first) for line in numbered
    ]


def _opens_a_section(leaves: Leaves, leaf: int) -> bool:
    """Whether its first heading has a number such as "2.3"."""
    own = leaves.own(leaf)
    return any(keywords.SECTION_NUMBER.match(leaves.segments.spelled(line)) for line in own[leaves.titles[own]][:1])
