"""Finds the chapters of a book: those that are called so, and the leaves that open in one style."""

import numpy as np

from docsum_gui.core.arrays import shifted
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.structure.layout.leaves import FEWEST_TEXT_LINES, Leaves
from docsum_gui.structure.layout.page_numbers import roman_value
from docsum_gui.structure.parts.page_signs import CHAPTER, odds
from docsum_gui.structure.roles.classifiers import Features
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.court_cases import case_captions

SHORTEST_BOOK = 16  # leaves, if its chapters are not called so
FEWEST_CHAPTERS = 3  # likewise
SHORTEST_CHAPTER = 3  # leaves, on average; sections that start on new pages are shorter
LONGEST_CHAPTER = 0.6  # of the book; a report with appendices has one longer
SAME_SIZE = 0.12  # log of the ratio of x-heights, within which two chapters open alike
SAME_HEIGHT = 2.0  # pitches, likewise
SURE = 3.0  # log odds above which a chapter need not open as the others do
DOUBTFUL = -2.0  # log odds below which it is none even if it does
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


def chapter_starts(leaves: Leaves, signs: Features, numbered: dict[int, int], first: int, stop: int) -> list[int]:
    """The chapters between those lines, with the preface, the index and the like; none if it is no book."""
    low, high = leaves.runs.index[[first, stop - 1]] + [0, 1]
    called = leaves.runs.index[list(numbered)]
    if not numbered and high - low < SHORTEST_BOOK:
        return []
    chance = odds(signs, CHAPTER)
    likely = low + np.flatnonzero(chance[low:high] > DOUBTFUL)
    apparatus = likely[signs["apparatus"][likely] & (chance[likely] > 0)]
    # A leaf with a title alone opens a chapter only if the text after it has none of its own.
    written, titled = leaves.runs.sum(leaves.is_prose) > 1, signs["title"] > 0
    likely = likely[(written | shifted(written & ~titled, 1))[likely]]
    opens = _in_one_style(leaves, np.setdiff1d(likely, apparatus), chance, called)
    if len(called) > 1:
        # Nothing comes between two chapters whose numbers follow each other.
        missing = np.diff(list(numbered.values()), prepend=-9, append=-9) != 1
        opens, apparatus = (
            own[missing[np.searchsorted(called, own, "right")] & ~np.isin(own, called)] for own in (opens, apparatus)
        )
    elif _is_book(opens, apparatus, low, high):
        numbered = {}
    else:  # one chapter is still one, as in an excerpt that runs on into the next
        opens = apparatus = opens[:0]
    tops = leaves.runs.first[np.concatenate([opens, apparatus])].tolist()
    return [max(line, first) for line in (*tops, *map(leaves.from_top, numbered))]


def _is_book(opens: Ints, apparatus: Ints, low: int, high: int) -> bool:
    """Whether chapters that open on those leaves divide the stretch as a book's do."""
    lengths = np.diff(np.unique([low, *opens, *apparatus, high]))
    long = (high - low) / max(len(opens), 1) >= SHORTEST_CHAPTER
    return bool(len(opens) >= FEWEST_CHAPTERS and long and lengths.max() <= LONGEST_CHAPTER * (high - low))


def _in_one_style(leaves: Leaves, likely: Ints, chance: Floats, called: Ints) -> Ints:
    """Those of the likely leaves that open as the called chapters do, or else in the style with the most evidence."""
    if not len(likely):
        return likely
    size, _ = _title_looks(leaves)
    if len(called) > 1:
        models, fellow = called, _alike(leaves, likely, called).sum(axis=1) > len(called) // 5
    else:
        alike = _alike(leaves, likely, likely)
        # Many doubtful leaves, as where sections happen to start, must not outweigh a few sure ones.
        merit = alike @ (chance[likely] - DOUBTFUL) / (alike.sum(axis=1) + FEWEST_CHAPTERS)
        fellow = alike[merit.argmax()]
        models = likely[fellow]
        if not len(models) or chance[models].mean() < 0:
            return likely[chance[likely] > SURE]
    return likely[fellow | ((chance[likely] > SURE) & (size[likely] > np.median(size[models]) - 2 * SAME_SIZE))]


def _title_looks(leaves: Leaves) -> tuple[Floats, Floats]:
    """By leaf: the log of its title's x-height, and how many pitches down the title begins."""
    lines, titles = leaves.lines, leaves.titles
    size = np.log(leaves.runs.max(lines.size * (titles & leaves.worded)).clip(0.1))
    return size, leaves.runs.min(np.where(titles, lines.baseline, 1e4)) / leaves.segments.font.pitch


def _alike(leaves: Leaves, some: Ints, others: Ints) -> Bools:
    """For each pair of leaves, whether their titles are of one size and begin at one height."""
    size, top = _title_looks(leaves)
    sized = (np.abs(size[some, None] - size[others]) < SAME_SIZE) & (size[some, None] > 0)
    return sized & (np.abs(top[some, None] - top[others]) < SAME_HEIGHT)
