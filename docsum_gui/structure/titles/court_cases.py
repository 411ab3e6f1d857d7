"""Reads the caption of a legal paper: the parties, and the kind of paper."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from docsum_gui.core.arrays import shifted
from docsum_gui.core.words import GAP, Ending, Opening
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.names import name_of

LONGEST_SIDE = 5  # lines that name the parties on one side
WIDEST_GAP = 3.2  # pitches between them
COLUMN_REACH = 8  # x-heights to either side of the "v.", within which a line is in its column
MOST_HEADS = 20  # lines of running heads that are searched for the name of the case
WIDEST_VERSUS = 1.6  # x-heights of a "v"


class CaseCaption(NamedTuple):
    """Lines of the segmentation."""

    versus: int  # the line with "v." or "In re"
    parties: list[int]  # from top to bottom, that line included

    @property
    def first(self) -> int:
        return min(self.parties)


def case_captions(leaves: Leaves) -> list[CaseCaption]:
    """Every caption, in reading order."""
    lines, words = leaves.lines, leaves.lines.words
    first = lines.first
    narrow = words.core[first, 1] - words.core[first, 0] < WIDEST_VERSUS * leaves.size[leaves.runs.index]
    shaped = narrow & (lines.runs.lengths == 1) & (words.ending[first, Ending.PERIOD] > 0.5) & leaves.centred
    shaped &= words.opening[first, Opening.DIGIT] < 0.5
    apart = (
        (leaves.centred | ~(shifted(leaves.is_text, -1) | shifted(leaves.is_text, 1)))
        & ~leaves.is_text
        & ~leaves.running
    )
    apart &= (leaves.runs.index == 0) | (lines.baseline > (leaves.usual_top - leaves.pitch / 2)[leaves.runs.index])
    found = []
    for line in np.flatnonzero((leaves.display | (lines.runs.lengths <= 4)) & apart).tolist():
        text = leaves.segments.spelled(line)
        if not (shaped[line] or keywords.MAY_BE_CAPTION.search(text)):
            continue
        spelled = text.split()
        sides = [any(map(keywords.VERSUS.fullmatch, part)) for part in (spelled[:1], spelled[1:-1], spelled[-1:])]
        if keywords.IN_THE_MATTER.match(text):
            wanted = (False, len(spelled) < 5)
        elif any(sides) or keywords.VERSUS.fullmatch(text):
            inline = sides[1] and not keywords.VERSUS.fullmatch(text)
            wanted = (not (inline or (sides[2] and len(spelled) > 2)), not (inline or (sides[0] and len(spelled) > 2)))
            if keywords.REPORTER.search(text) or (inline and keywords.AMONG_INITIALS.search(text)):
                continue
            if inline and not (leaves.display[line] and leaves.openings[line, Opening.LOWER] < 0.4):
                continue
        elif shaped[line] and not text:
            wanted = (True, True)
        else:
            continue
        above, below = _side(leaves, line, -1), _side(leaves, line, 1)
        if (above or not wanted[0]) and (below or not wanted[1]):
            above = [] if keywords.IN_THE_MATTER.match(text) else above
            found.append(CaseCaption(line, [*above[::-1], line, *below]))
    return [caption for caption in found if _is_in_court(leaves, caption)]


def _side(leaves: Leaves, versus: int, down: int) -> list[int]:
    """The lines that name a party, going down (1) or up (-1) from the line of the "v." in its column."""
    lines, leaf, side = leaves.lines, leaves.runs.index[versus], list[int]()
    own, reach = leaves.own(leaf), COLUMN_REACH * leaves.size[leaf]
    own = own[
        (lines.x0[own] < lines.x1[versus] + reach) & (lines.x1[own] > lines.x0[versus] - reach) & leaves.worded[own]
    ]
    away = down * (lines.baseline[own] - lines.baseline[versus]) / leaves.pitch[leaf]
    order = np.argsort(away)[np.sort(away) > 0.3]
    for line, gap in zip(own[order].tolist(), np.diff(away[order], prepend=0), strict=True):
        text = leaves.segments.spelled(line)
        if gap > WIDEST_GAP or leaves.running[line] or (leaves.is_text[line] and not text):
            break
        if keywords.STANDING.fullmatch(text) or text.startswith("as "):
            if side and down > 0:
                break
            continue
        named = (leaves.openings[line, Opening.LOWER] < 0.5 or text.isupper()) and not keywords.LEGAL_PAPER.match(text)
        apart = gap > 1.35 and (
            side or (lines.runs.lengths[versus] > 2 and not keywords.VERSUS.fullmatch(leaves.segments.spelled(versus)))
        )
        if apart or not named or len(side) == LONGEST_SIDE or _is_about_the_court(text):
            break
        side.append(int(line))
    return side


def _is_about_the_court(text: str) -> bool:
    return bool(keywords.COURT.search(text) or keywords.DOCKET.search(text) or keywords.DATE.search(text))


def _is_in_court(leaves: Leaves, caption: CaseCaption) -> bool:
    """Whether its leaf names a court or a party's standing, as that of "Heat vs. Cold" does not."""
    texts = map(leaves.segments.spelled, leaves.own(leaves.runs.index[caption.versus]).tolist())
    return any(keywords.COURT.search(text) or keywords.STANDING.search(text) for text in texts) or (
        leaves.lines.runs.lengths[caption.versus] == 1 and bool(leaves.display[caption.parties].sum() > 1)
    )


def kind_of_paper(leaves: Leaves, caption: CaseCaption, body: int) -> list[int]:
    """The lines before the body that say what the paper is, as "Motion to Dismiss" or a running head's "Syllabus"."""
    lines, segments = leaves.lines, leaves.segments
    own = leaves.own(leaves.runs.index[caption.versus])
    set_off = (leaves.display | leaves.in_margin)[own] & ((own < body) | leaves.in_margin[own])
    named = [
        line
        for line in own[set_off].tolist()
        if line not in caption.parties
        and keywords.LEGAL_PAPER.search(text := segments.spelled(line))
        and not keywords.DOCKET.search(text)
        and not text.startswith("(")
        and not keywords.DELIVERED.search(text)
        and (leaves.scale[line] > 0.85 or lines.runs.lengths[line] < 9)
    ]
    if not named:
        return []
    line = max(named, key=lambda line: (not leaves.in_margin[line], lines.bold[line] > 0.5, -line))
    if leaves.in_margin[line]:
        return [line]
    block = (segments.blocks.index == segments.blocks.index[line]) & (np.abs(lines.bold - lines.bold[line]) < 0.5)
    block &= (np.arange(len(lines)) > max(caption.parties)) == (line > max(caption.parties))
    return [own for own in np.flatnonzero(block & leaves.display).tolist() if own not in caption.parties]


def running_case_name(leaves: Leaves, parties: str) -> str | None:
    """The short name that a running head gives the case of those parties, as in "Marsh v. Reed Ferry Co."."""
    lines, named = leaves.lines, set(keywords.long_words(parties))
    heads = (
        leaves.in_margin & (leaves.runs.index > 0) & (leaves.depths[0] < leaves.depths[1]) & (lines.runs.lengths > 2)
    )
    found = Counter[str]()
    for line in np.flatnonzero(heads)[:MOST_HEADS].tolist():
        text = name_of(leaves.segments.layout, leaves.segments.rows_of(line)) or ""
        words = keywords.long_words(text)
        if keywords.case_name(text) and GAP not in text and words and named & {*words}:
            found[text.strip("0123456789 ")] += 1
    return max(found, key=found.__getitem__, default=None)


def under_one_case(names: Sequence[str | None]) -> list[str | None]:
    """The names, with the parties as most of the papers give them wherever the same parties are given otherwise."""
    pieces = [(name or "").partition(": ") for name in names]
    cases = Counter(case for case, _, _ in pieces if keywords.case_name(case))
    case = max(cases, key=lambda own: (cases[own], -len(own)), default="")
    words = set(keywords.long_words(case))
    return [
        case + colon + kind if own in cases and words and words <= {*keywords.long_words(own)} else name
        for name, (own, colon, kind) in zip(names, pieces, strict=True)
    ]
