"""Finds how a part opens: its title and its name, and where the text of a chapter, a letter or a legal paper begins."""

from itertools import takewhile
from typing import NamedTuple

import numpy as np

from docsum_gui.core.document import Span
from docsum_gui.structure.layout.leaves import FEWEST_LINES, Leaves
from docsum_gui.structure.parts.starts import Form
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.court_cases import CaseCaption, case_captions, kind_of_paper, running_case_name
from docsum_gui.structure.titles.names import name_of
from docsum_gui.structure.titles.title_page import Credits, without_label

LONGEST_BLOCK = 6  # lines of a title that is set like text
SET_OFF = 1.2  # pitches from it down to the text
SMALL_CAPITALS = 0.95  # times the text's x-height, at the least; an epigraph is smaller
SUBTITLE = 0.6  # of its title's size, at most


class TitleBlock(NamedTuple):
    """How a part opens."""

    lines: list[int]  # of its title, which may be none
    rows: Span
    name: str | None
    body: int | None  # the line from which all is body, with no abstract or back matter; None leaves that open
    in_doubt: bool = False


def title_block(leaves: Leaves, form: Form, credits: Credits) -> TitleBlock:
    """How a part opens. Chapters and legal papers have names of a fixed form, and the rest their title."""
    title, spelled = credits.title, leaves.segments.spelled
    if form is Form.CHAPTER or (title and keywords.chapter_number(spelled(title[0])) is not None):
        return _chapter(leaves, title)
    if form is Form.DOCUMENT:
        if captions := [caption for caption in case_captions(leaves) if leaves.runs.index[caption.versus] < 2]:
            return _legal_paper(leaves, captions)
        first = int(leaves.content.argmax())
        if keywords.SEPARATE_OPINION.fullmatch(spelled(first)):
            return _block_of(leaves, [first], first + 1)
    rows = leaves.lines.take(np.array(title[1:], int)).rows
    rows = np.concatenate([*(without_label(leaves.segments, line) for line in title[:1]), rows])
    return TitleBlock(title, rows, _with_subtitle(leaves, title, rows), _letter_body(leaves, title), credits.in_doubt)


def _block_of(leaves: Leaves, lines: list[int], body: int | None = None) -> TitleBlock:
    rows = leaves.lines.take(np.array(lines, int)).rows
    return TitleBlock(lines, rows, name_of(leaves.segments.layout, rows), body)


def _with_subtitle(leaves: Leaves, title: list[int], rows: Span) -> str | None:
    """A title's name, with a colon where a short first line gives way to a subtitle in much smaller type."""
    lines, layout = leaves.lines, leaves.segments.layout
    if len(title) > 1 and lines.size[title[1:]].max() < SUBTITLE * lines.size[title[0]]:
        first = np.isin(rows, leaves.segments.rows_of(title[0]))
        main, subtitle = name_of(layout, rows[first]), name_of(layout, rows[~first])
        if main and subtitle and len(subtitle) > len(main):
            return f"{main.rstrip('.:,;')}: {subtitle}"
    return name_of(layout, rows)


def _chapter(leaves: Leaves, title: list[int]) -> TitleBlock:
    """Its name has a period between a number that has lines to itself and the title under it."""

    def only_numbers(line: int) -> bool:
        text = leaves.segments.spelled(line)
        called = keywords.chapter_number(text) is not None and not keywords.CHAPTER_TITLE.match(text)
        return called or bool(keywords.PART_LABEL.fullmatch(text)) or (len(text) < 4 and not text.isalpha())

    number = list(takewhile(only_numbers, title))
    title = title + _set_off_under(leaves, number[-1]) if number and number == title else title
    block = _block_of(leaves, title, max(title, default=-1) + 1)
    label, name = (_block_of(leaves, own).name for own in (number, title[len(number) :]))
    return block._replace(name=f"{label.rstrip('.:')}. {name}") if label and name else block


def _set_off_under(leaves: Leaves, number: int) -> list[int]:
    """A title under a chapter's number that passes for text: a few lines with no stop, and with white below."""
    lines, blocks, first = leaves.lines, leaves.segments.blocks, min(number + 1, len(leaves.lines) - 1)
    last = int(blocks.last[blocks.index[first]])
    set_off = last - first < LONGEST_BLOCK and SET_OFF * leaves.segments.font.pitch < lines.space_below[last] < np.inf
    titled = lines.closed[last] < 0.5 and leaves.worded[first] and leaves.scale[first] > SMALL_CAPITALS
    return list(range(first, last + 1)) if first > number and set_off and titled else []


def _legal_paper(leaves: Leaves, captions: list[CaseCaption]) -> TitleBlock:
    """The parties and the kind of paper. The body follows the last caption of the leaf, if cases are joined."""
    caption, lines, layout = captions[0], leaves.lines, leaves.segments.layout
    leaf = leaves.runs.index[caption.versus]
    end = max(max(own.parties) for own in captions if leaves.runs.index[own.versus] == leaf)
    text = np.flatnonzero(
        leaves.is_text & (lines.baseline > lines.baseline[end]) | leaves.is_text & (leaves.runs.index > leaf)
    )
    body = int(text[text > end].min(initial=len(lines) - 1))
    kind = kind_of_paper(leaves, caption, body)
    parties = lines.take(np.array(caption.parties)).rows
    parties = np.array([row for row in parties.tolist() if not keywords.NO_PARTY.fullmatch(layout.spelling(row))], int)
    case = (name_of(layout, parties) or "").replace(", v", " v")
    names = [running_case_name(leaves, case) or case, _block_of(leaves, kind).name]
    name = ": ".join(own.strip(" ,") for own in names if own) or None
    rows = np.concatenate([parties, lines.take(np.array(kind, int)).rows])
    return TitleBlock(caption.parties + kind, rows, name, _paragraph_start(leaves, body))


def _paragraph_start(leaves: Leaves, line: int) -> int:
    """The line above, if that opens the paragraph though it did not pass for text."""
    segments = leaves.segments
    while line and not segments.passages.opens[line] and not leaves.display[line - 1]:
        line -= 1
    return line


def _letter_body(leaves: Leaves, title: list[int]) -> int | None:
    """The line after a letter's salutation, or the first paragraph after a memorandum's subject."""
    own, spelled = leaves.own(0), leaves.segments.spelled
    own = own[np.cumsum(leaves.is_text[own]) <= FEWEST_LINES].tolist()
    greetings = [
        line for line in own if keywords.SALUTATION.match(spelled(line)) and leaves.lines.runs.lengths[line] < 9
    ]
    subjects = [line for line in own if keywords.SUBJECT.match(spelled(line))]
    if not greetings and not subjects:
        return None
    after = 1 + max(greetings[:1] + subjects[:1] + [line for line in title if line in own])
    text = after + np.flatnonzero(leaves.is_text[after:])
    return after if greetings or not len(text) else max(_paragraph_start(leaves, int(text[0])), after)
