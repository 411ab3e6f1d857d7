"""Finds a part's title, authors, date and source, by the network of models/structure-titles.onnx."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from docsum_gui.core.document import Span
from docsum_gui.core.imprint import year_in
from docsum_gui.core.runtime import shipped_network
from docsum_gui.core.words import Floats, Ints
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.front_lines import FrontLines, describe, front_lines

CANDIDATES = 8  # runs of lines that are weighed as the title
SURE_TITLE = 0.45  # the chance of its wording, from which a title is claimed
LIKELY_TITLE = 0.2  # likewise, from which it is shown as printed
SAME_TITLE = 0.75  # the likeness from which two spellings are of one title
AMONG = 0.25  # share of the best line's chance that the other lines of a title need; a stamp may lie between them
SURE_AUTHOR, SURE_DATE, SURE_SOURCE = 0.5, 0.35, 0.7  # chances; that of a year counts less half its rival's
FULLER = 1.2  # times likelier is a date with its month than a bare year
CALLED = 30  # times likelier is a chapter's name for beginning with its number and going on
SHORTEST_NAME = 5  # x-heights


class Credits(NamedTuple):
    title: list[int]  # lines of the segmentation, from the top down
    in_doubt: bool  # whether those are only the likeliest
    authors: Span | None
    date: Span | None
    source: Span | None


def find_credits(leaves: Leaves, chapter: bool, body: int | None = None) -> Credits:
    """All but the title are left out unless sure. The reader may say that the text starts at the line `body`."""
    lines, places = front_lines(leaves, chapter, body)
    description, shown = describe(lines, chapter)
    lines, places, segments = lines.take(shown), places[shown], leaves.segments
    tags, runs = shipped_network("structure-titles", optimize=False)(*description)
    titles, authors, dates, sources = tags.T
    possible = ~leaves.in_contents[places] & (body is None or places < body)
    if not chapter:  # a journal's name over an article
        over_text = leaves.runs.any(leaves.is_prose)[leaves.runs.index[places]]
        possible &= ~(over_text & np.array([bool(keywords.JOURNAL.match(text)) for text in lines.text], bool))
    titles, runs = titles * possible, runs * possible[:, None]
    if chapter:  # it surely has a name, and no stamp within it
        titles, runs = titles**0.25, _from_the_number(lines, runs)
    title, chance = _title(lines, titles, runs)
    title = title if chapter or chance > LIKELY_TITLE else title[:0]
    authors[title] = sources[title] = sources[dates > SURE_DATE] = 0
    named = [without_label(segments, line) for line in places[_authors(lines, authors, title)].tolist()]
    date = _date(segments, places, dates) if named or not chapter else None
    source = segments.rows_of(places[(sources > SURE_SOURCE).argmax()]) if sources.max() > SURE_SOURCE else None
    return Credits(places[title].tolist(), chance < SURE_TITLE, np.concatenate(named) if named else None, date, source)


def _from_the_number(lines: FrontLines, runs: Floats) -> Floats:
    """The chances of the runs, given that a part is a chapter: it opens at "Chapter IV", and seldom ends there."""
    called = np.array([keywords.chapter_number(text) is not None for text in lines.text])
    bare = called & np.array([not keywords.CHAPTER_TITLE.match(text) for text in lines.text])
    runs = runs * np.where(called, CALLED, 1)[:, None]
    runs[bare, 0] /= CALLED
    return runs


def _title(lines: FrontLines, chances: Floats, runs: Floats) -> tuple[Ints, float]:
    """The lines whose wording is likeliest, and its chance. `runs` has that of each run, by first line and length.

    A cover and a title page say the same, so their chances add up. One that only begins alike counts half.
    """
    titles, odds = list[Ints](), list[float]()
    for first, more in zip(*np.unravel_index(np.argsort(-runs, axis=None)[:CANDIDATES], runs.shape), strict=True):
        own = first + np.flatnonzero(lines.leaf[first : first + more + 1] == lines.leaf[first])
        titles.append(_in_order(lines, own[chances[own] >= AMONG * chances[own].max()]))
        odds.append(runs[first, more])
    texts = [re.sub(r"\W", "", "".join(lines.text[own]).lower()) or str(own) for own in titles]
    alike = np.array([[_agreement(text, other) for other in texts] for text in texts]) @ odds
    best = int(np.argmax(alike + odds))
    return titles[best], float(alike[best])


def _agreement(text: str, other: str) -> float:
    whole, opening = (Indel.normalized_similarity(text[:n], other[:n]) for n in (None, min(len(text), len(other))))
    return 1 if whole > SAME_TITLE else 0.5 * (opening > SAME_TITLE)


def _authors(lines: FrontLines, chances: Floats, title: Ints) -> Ints:
    """The names on one leaf, which is the one with the most of them, or else the title's."""
    chances = chances * (lines.x1 - lines.x0 > SHORTEST_NAME * lines.size)
    leaf = np.bincount(lines.leaf, chances**2 * (1 + 0.5 * np.isin(lines.leaf, lines.leaf[title]))).argmax()
    return _in_order(lines, np.flatnonzero((chances > max(SURE_AUTHOR, chances.max() / 2)) & (lines.leaf == leaf)))


def _in_order(lines: FrontLines, chosen: Ints) -> Ints:
    """Row by row, and each row from the left."""
    row = np.cumsum(np.diff(lines.y[chosen], prepend=0) > lines.size[chosen] / 2)
    return chosen[np.lexsort((lines.x0[chosen], row))]


def without_label(segments: Segmentation, line: int) -> Span:
    """The words of a line after one such as "By", "Subject:" or a patent's "(54)"."""
    label = _matched(segments, line, keywords.LABEL)
    return segments.rows_of(line)[0 if label is None else len(label) :]


def _date(segments: Segmentation, lines: Ints, chances: Floats) -> Span | None:
    """The likeliest date of the likeliest year. A short line with a month will do, though its year is worn."""
    years, dates = Counter[str](), dict[str, Span]()
    for place in np.argsort(-chances)[:CANDIDATES].tolist():
        found = (
            _matched(segments, lines[place], own) for own in (keywords.DATE, keywords.LAST_YEAR, keywords.WORN_DATE)
        )
        if (rows := next((rows for rows in found if rows is not None), None)) is not None:
            year = year_in(" ".join(map(segments.layout.spelling, rows.tolist())))
            years[year] += chances[place] * (1 if year else 0.5) * (FULLER if len(rows) > 1 else 1)
            dates.setdefault(year, rows)
    (year, chance), (_, rival), *_ = [*years.most_common(2), ("", 0), ("", 0)]
    return dates[year] if chance - rival / 2 > SURE_DATE else None


def _matched(segments: Segmentation, line: int, pattern: re.Pattern[str]) -> Span | None:
    rows = segments.rows_of(line)
    texts = [segments.layout.spelling(row) for row in rows.tolist()]
    match = pattern.search(" ".join(texts))
    if not match:
        return None
    stops = np.cumsum([len(text) + 1 for text in texts])
    first, last = np.searchsorted(stops, [match.start(), match.end() - 1], "right")
    return rows[first : last + 1]
