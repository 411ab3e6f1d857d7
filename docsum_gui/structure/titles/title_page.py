"""Finds the title of a book or a report on its title page."""

from collections import Counter

import numpy as np

from docsum_gui.recognize.lexicon import lexicon_for
from docsum_gui.structure.layout.leaves import CROWDED, FEWEST_LINES, FEWEST_TEXT_LINES, TITLE_DEPTH, Leaves
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.title_lines import TitleBlock, block_of, is_byline, run_from

TITLE_LEAVES = 12  # among the first so many is the title page
LARGEST = 3.5  # times the text's x-height, past which size adds nothing: a publisher's mark is often larger
FULL_TITLE = 6  # words, past which length adds nothing
SHORT_TITLE = 2  # words; so short a title needs its subtitle
SUBTITLE = 1.3  # times the text's x-height, at the least
STACKED = 3.5  # x-heights of white between the lines of a title in several sizes, at most
STACKED_SIZE = 0.52  # of its largest line, at the least; the author's name is smaller
LONGEST_STACK = 14  # words in such a title
# What multiplies the merit of a candidate.
SAID_AGAIN = 1.4  # for each of up to two other leaves that have its words
OVER_A_BYLINE = 2.0  # or over the dateline of an issue
LOW_ON_THE_PAGE = 0.35
NO_TITLE = 0.35  # an imprint, a series, a byline or a heading such as "Contents"
UNSPELLED = 0.4  # for what spells no known word, as a stamp or handwriting does
EACH_LINE_ABOVE, EACH_LEAF_BEFORE = 0.93, 0.96


def has_cover(leaves: Leaves) -> bool:
    """Whether the first leaf is a title page, with next to no text."""
    bare = leaves.text_lines[0] < FEWEST_TEXT_LINES and leaves.word_counts[0] <= CROWDED
    pictured = leaves.text_lines[:2].max() < FEWEST_LINES and leaves.word_counts[:2].min() <= CROWDED
    return bool(len(leaves.runs) > 2 and (bare or pictured))


def title_page(leaves: Leaves) -> TitleBlock | None:
    """The title on the first leaves: large, high on its page, and said again on a half title or in a running head."""
    lines, spelled = leaves.lines, leaves.segments.spelled
    stop = leaves.runs.last[min(TITLE_LEAVES, len(leaves.runs)) - 1] + 1
    marked = (
        leaves.worded & ~leaves.is_text & (leaves.display | leaves.running | (leaves.scale > 1)) & ~leaves.in_contents
    )
    shown = [line for line in np.flatnonzero(marked[:stop]).tolist() if not keywords.is_stamp_or_date(spelled(line))]
    on_leaves = {(lines.leaf[line], word) for line in shown for word in keywords.long_words(spelled(line))}
    said = Counter(word for _, word in on_leaves)
    sparse = ((leaves.text_lines < FEWEST_LINES) & (leaves.word_counts < 2 * CROWDED)) | (len(leaves.runs) == 1)
    runs: list[list[int]] = []
    for line in shown:
        if sparse[leaves.runs.index[line]] and not (runs and line in runs[-1]):
            runs.append(run_from(leaves, line, shown))
    runs = [run for run in runs if lines.runs.lengths[run].sum() > 1 or leaves.scale[run[0]] > 1.1]
    if not runs:
        return None
    best = max(range(len(runs)), key=lambda place: _merit(leaves, runs, place, said))
    if len(stack := _stack(leaves, runs, best)) > len(runs[best]):
        return block_of(leaves, stack)
    best -= best > 0 and _has_subtitle(leaves, runs, best - 1)
    title = block_of(leaves, runs[best])
    if not _has_subtitle(leaves, runs, best):
        return title
    whole, subtitle = block_of(leaves, runs[best] + runs[best + 1]), block_of(leaves, runs[best + 1]).name
    return whole._replace(name=f"{title.name.rstrip('.:')}: {subtitle}") if title.name and subtitle else whole


def _stack(leaves: Leaves, runs: list[list[int]], place: int) -> list[int]:
    """A run with the large centred lines close above and below it, as old title pages give each line its own size."""
    lines, size = leaves.lines, leaves.lines.size[runs[place]].max()

    def belongs(run: list[int], upper: int, lower: int) -> bool:
        close = (
            lines.leaf[upper] == lines.leaf[lower] and 0 < lines.box[lower, 1] - lines.box[upper, 3] < STACKED * size
        )
        large = lines.size[run].min() > max(STACKED_SIZE * size, SUBTITLE * leaves.segments.font.size)
        centred = abs(lines.box[upper, ::2].mean() - lines.box[lower, ::2].mean()) < size
        return bool(close and large and centred and _may_be_title(leaves, run))

    first, last = place, place
    while first and belongs(runs[first - 1], runs[first - 1][-1], runs[first][0]):
        first -= 1
    while last + 1 < len(runs) and belongs(runs[last + 1], runs[last][-1], runs[last + 1][0]):
        last += 1
    between = range(runs[first][0], runs[last][-1] + 1)  # with the small words, such as "of"
    return runs[place] if first == last or lines.runs.lengths[between].sum() > LONGEST_STACK else list(between)


def _has_subtitle(leaves: Leaves, runs: list[list[int]], place: int) -> bool:
    """Whether a run is a short title, with a longer one in lesser but large type under it."""
    run, under, counts = runs[place], _next_on_leaf(leaves, runs, place), leaves.lines.runs.lengths
    return bool(
        under
        and counts[run].sum() <= SHORT_TITLE < counts[under].sum()
        and SUBTITLE < leaves.scale[under[0]] < leaves.scale[run[0]]
        and 0 < leaves.lines.box[under[0], 1] - leaves.lines.box[run[-1], 3] < STACKED * leaves.lines.size[run[-1]]
        and _may_be_title(leaves, run)
        and _may_be_title(leaves, under)
    )


def _next_on_leaf(leaves: Leaves, runs: list[list[int]], place: int) -> list[int]:
    leaf = leaves.lines.leaf
    return next((run for run in runs[place + 1 : place + 2] if leaf[run[0]] == leaf[runs[place][0]]), [])


def _may_be_title(leaves: Leaves, run: list[int]) -> bool:
    text = " ".join(map(leaves.segments.spelled, run))
    return not (keywords.APPARATUS.match(text) or keywords.IMPRINT.search(text) or is_byline(leaves, run[0]))


def _merit(leaves: Leaves, runs: list[list[int]], place: int, said: Counter[str]) -> float:
    lines, run = leaves.lines, runs[place]
    leaf, under = leaves.runs.index[run[0]], _next_on_leaf(leaves, runs, place)
    words = keywords.long_words(" ".join(map(leaves.segments.spelled, run)))
    size = float(np.average(lines.size[run], weights=lines.x1[run] - lines.x0[run])) / leaves.segments.font.size
    own = leaves.own(leaf)
    above = (leaves.display[own] & (leaves.scale[own] > 1.1) & (own < run[0])).sum()
    dated = lines.below[run[-1]] >= 0 and keywords.ISSUE.search(leaves.segments.spelled(lines.below[run[-1]]))
    factors = (
        min(size, float(leaves.scale[run].max()), LARGEST) ** 0.8,
        min(lines.runs.lengths[run].sum(), FULL_TITLE) ** 0.35,
        SAID_AGAIN ** np.mean([min(said[word] - 1, 2) for word in words]) if words else 1,
        UNSPELLED + (1 - UNSPELLED) * _known_share(leaves, words),
        OVER_A_BYLINE if (under and is_byline(leaves, under[0])) or dated else 1,
        1 if lines.baseline[run[0]] < TITLE_DEPTH * leaves.heights[leaf] else LOW_ON_THE_PAGE,
        1 if _may_be_title(leaves, run) and leaves.display[run].any() else NO_TITLE,
        EACH_LINE_ABOVE ** min(above, 3) * EACH_LEAF_BEFORE**leaf,
    )
    return float(np.prod(factors))


def _known_share(leaves: Leaves, words: list[str]) -> float:
    if not words or leaves.segments.layout.route == "text":
        return float(bool(words))
    return float((lexicon_for(words).frequencies(words) > 0).mean())
