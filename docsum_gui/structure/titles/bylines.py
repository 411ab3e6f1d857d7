"""Finds the authors and the date among the lines before a document's text."""

import re

import numpy as np

from docsum_gui.core.cues import PROSE_WORDS, Cue, among
from docsum_gui.core.document import Span
from docsum_gui.core.words import Bools, Opening
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.titles import keywords

FARTHEST = 4  # lines after the title, among which the authors are named
MOST_LINES = 5  # of authors
NO_NAMES = frozenset({Cue.AFFILIATION, Cue.IMPRINT, Cue.ABSTRACT, Cue.KEYWORDS, Cue.INTRODUCTION, Cue.SUMMARY, Cue.THE})


def find_authors(leaves: Leaves, title: list[int], aside: Bools, unlabelled: bool) -> Span | None:
    """The names after "By" or "From:". With `unlabelled`, as in an article, else the names straight under the title."""
    lines, segments = leaves.lines, leaves.segments
    own = leaves.own(leaves.runs.index[title[0]] if title else 0)
    own = own[aside[own] & (np.cumsum(leaves.is_text[own] & ~aside[own]) == 0)]
    for line in own.tolist():
        text = segments.spelled(line)
        if (keywords.BYLINE.match(text) and title and line > title[0]) or keywords.SENDER.match(text):
            rows, after = segments.rows_of(line), lines.right[line] if lines.right[line] >= 0 else lines.below[line]
            if len(rows) > 1 and lines.words.opening[rows[1], Opening.LOWER] < 0.5:
                return rows[1:]
            if len(rows) == 1 and after >= 0:
                return segments.rows_of(after)
    if not (unlabelled and title) or any(keywords.ISSUE.match(segments.spelled(line)) for line in own):
        return None
    below = own[leaves.worded[own] & (lines.baseline[own] > lines.baseline[title].max())]
    below = below[(lines.x0[below] < lines.x1[title].max()) & (lines.x1[below] > lines.x0[title].min())]
    below = below[np.argsort(lines.baseline[below], kind="stable")][: FARTHEST + MOST_LINES]
    named = [line for line in below.tolist() if _is_names(leaves, line)]
    if not named or named[0] not in below[:FARTHEST]:
        return None
    found = named[:1]
    for line in below[below.tolist().index(named[0]) + 1 :].tolist():
        if line not in named or len(found) == MOST_LINES or abs(np.log(lines.size[line] / lines.size[found[0]])) > 0.1:
            break
        found.append(line)
    return lines.take(np.array(found)).rows


def _is_names(leaves: Leaves, line: int) -> bool:
    words, rows, text = leaves.lines.words, leaves.segments.rows_of(line), leaves.segments.spelled(line)
    capitals = leaves.openings[line, [Opening.CAPITAL, Opening.CAPITALS]].sum()
    other = (
        keywords.DATE.search(text)
        or keywords.IMPRINT.search(text)
        or keywords.NO_NAME.search(text)
        or among(words.cue[rows], NO_NAMES).any()
    )
    return bool(len(rows) > 1 and capitals > 0.55 and among(words.cue[rows], PROSE_WORDS).mean() < 0.3 and not other)


def find_date(leaves: Leaves, title: list[int], aside: Bools) -> Span | None:
    """The date on the title's leaf, that of publication or decision before any other; on a title page, else a year."""
    leaf = leaves.runs.index[title[0]] if title else 0
    own = leaves.own(leaf)
    own = own[aside[own] & ~(leaves.is_text[own] & (leaves.scale[own] < 0.95))].tolist()
    for pattern in (keywords.DECISIVE_DATE, keywords.DATE, *[keywords.BARE_YEAR] * int(leaves.text_lines[leaf] == 0)):
        for line in sorted(own, key=lambda line: bool(leaves.running[line])):
            if (rows := _matched(leaves, line, pattern)) is not None:
                return rows
    return None


def _matched(leaves: Leaves, line: int, pattern: re.Pattern[str]) -> Span | None:
    rows = leaves.segments.rows_of(line)
    texts = [leaves.segments.layout.spelling(row) for row in rows.tolist()]
    match = pattern.search(" ".join(texts))
    if not match:
        return None
    stops = np.cumsum([len(text) + 1 for text in texts])
    first, last = np.searchsorted(stops, [match.start("date"), match.end("date") - 1], "right")
    return rows[first : last + 1]
