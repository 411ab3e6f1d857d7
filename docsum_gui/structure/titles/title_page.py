"""Finds a part's title, authors and date, by the network of models/structure-titles.onnx."""

import re
from typing import NamedTuple

import numpy as np

from docsum_gui.core.document import Span
from docsum_gui.core.runtime import shipped_network
from docsum_gui.core.words import Floats, Ints
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.front_lines import FrontLines, describe, front_lines

SURE = 0.5  # the chance from which a line is claimed
AS_LIKELY = 0.72  # share of the best line's chance that the others need
POSSIBLE = 0.08  # the chance below which a line is ruled out
LARGE = 1.5  # times the size of other lines
LETTERHEAD = 0.14  # of the leaf's height, above which large type may only name the sender
TITLE_GAP = 0.1  # of the leaf's height, between two lines of one title at most
LATER = 0.05  # by which a chance must be better than that of the candidate before it
SHORTEST_NAME = 5  # x-heights
SHORT_DATE = 4  # words in a line that is a date and nothing else


class Credits(NamedTuple):
    title: list[int]  # lines of the segmentation, from the top down
    authors: Span | None = None
    date: Span | None = None


def find_credits(leaves: Leaves, body: int | None = None) -> Credits:
    """Each is left out unless it is sure. `body` is the line at which the reader says that the text starts."""
    lines, places = front_lines(leaves, body)
    description, shown = describe(lines)
    lines, places, segments = lines.take(shown), places[shown], leaves.segments
    titles, authors, dates = shipped_network("structure-titles")(*description)[0].T
    titles = _heeding_size(lines, titles * ~leaves.in_contents[places]) * (titles > np.maximum(authors, dates))
    title = _title(lines, titles if body is None else titles * (places < body))
    authors[title] = 0
    named = [without_label(segments, line) for line in places[_authors(lines, authors, title)].tolist()]
    rows = np.concatenate([np.empty(0, int), *named])
    sure = np.flatnonzero(dates > SURE)
    likeliest = sure[np.argsort(LATER * np.arange(len(sure)) - dates[sure])]
    return Credits(places[title].tolist(), rows if len(rows) else None, _date(segments, places[likeliest].tolist()))


def _heeding_size(lines: FrontLines, chances: Floats) -> Floats:
    """The chances, with the largest type of the first leaf made sure if nothing is, and it is not ruled out."""
    size = lines.size * (lines.leaf == 0) * (lines.words > 1) * (lines.y > LETTERHEAD)
    largest = (size > 0.95 * size.max()) & (size > LARGE * np.median(lines.size)) & (chances > POSSIBLE)
    return chances if chances.max() > SURE else np.maximum(chances, largest)


def _title(lines: FrontLines, chances: Floats) -> Ints:
    """The likeliest run of lines. A cover and a title page say the same, and of equals the first is taken."""
    best = chances.argmax()
    larger = (lines.leaf == lines.leaf[best]) & (lines.size > LARGE * lines.size[best]) & (lines.y < lines.y[best])
    likely = np.flatnonzero(chances > np.where(larger, POSSIBLE, AS_LIKELY * chances[best]))  # over its subtitle
    apart = (np.diff(lines.y[likely]) > TITLE_GAP + 3 * lines.size[likely[1:]]) | (np.diff(lines.leaf[likely]) > 0)
    runs = [run for run in np.split(likely, 1 + np.flatnonzero(apart)) if chances[run].max(initial=0) > SURE]
    merits = [np.average(chances[run], weights=lines.words[run]) - LATER * place for place, run in enumerate(runs)]
    return _in_order(lines, runs[np.argmax(merits)]) if runs else likely[:0]


def _authors(lines: FrontLines, chances: Floats, title: Ints) -> Ints:
    """The names on one leaf, which is the title's unless another is much likelier."""
    sure = (chances > max(SURE, AS_LIKELY * chances.max())) & (lines.x1 - lines.x0 > SHORTEST_NAME * lines.size)
    leaf = lines.leaf[(sure * (chances + LATER * np.isin(lines.leaf, lines.leaf[title]))).argmax()]
    return _in_order(lines, np.flatnonzero(sure & (lines.leaf == leaf)))


def _in_order(lines: FrontLines, chosen: Ints) -> Ints:
    """Row by row, and each row from the left."""
    row = np.cumsum(np.diff(lines.y[chosen], prepend=0) > lines.size[chosen] / 2)
    return chosen[np.lexsort((lines.x0[chosen], row))]


def without_label(segments: Segmentation, line: int) -> Span:
    """The words of a line after one such as "By", "Subject:" or a patent's "(54)"."""
    label = _matched(segments, line, keywords.LABEL)
    return segments.rows_of(line)[0 if label is None else len(label) :]


def _date(segments: Segmentation, lines: list[int]) -> Span | None:
    """The date in the first of those lines that has a year, or else a short line with a month, whose year is worn."""
    for line in lines:
        for pattern in (keywords.DATE, keywords.LAST_YEAR):
            if (rows := _matched(segments, line, pattern)) is not None:
                return rows
        rows = segments.rows_of(line)
        if len(rows) <= SHORT_DATE and keywords.WORN_DATE.search(segments.spelled(line)):
            return rows
    return None


def _matched(segments: Segmentation, line: int, pattern: re.Pattern[str]) -> Span | None:
    rows = segments.rows_of(line)
    texts = [segments.layout.spelling(row) for row in rows.tolist()]
    match = pattern.search(" ".join(texts))
    if not match:
        return None
    stops = np.cumsum([len(text) + 1 for text in texts])
    first, last = np.searchsorted(stops, [match.start(), match.end() - 1], "right")
    return rows[first : last + 1]
