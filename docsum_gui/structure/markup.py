"""The structure of a file that declares its blocks, as Markdown does. Only spellings remain to be read."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from docsum_gui.core.arrays import Runs, shifted
from docsum_gui.core.cues import PROSE_WORDS, among
from docsum_gui.core.document import Block, Bounds, Document, Heading, Role, Sentence
from docsum_gui.core.layout import Box, Layout, Markup
from docsum_gui.core.quoting.writing import joined
from docsum_gui.core.words import Bools, Ending, Opening, Words
from docsum_gui.structure.parts.starts import Form, Starts
from docsum_gui.structure.sentences.boundaries import cuts_of_endless
from docsum_gui.structure.sentences.short_forms import inner_periods
from docsum_gui.structure.titles.front import says_abstract
from docsum_gui.structure.titles.keywords import chapter_number

NUMBERING = r"(?:[\dIVX]+[.)]? )?"
ABSTRACT = re.compile(NUMBERING + r"abstract\W*", re.IGNORECASE)
BACK_MATTER = re.compile(
    NUMBERING + r"(?:references?(?: cited| and notes)?|bibliography|(?:literature|works) cited|acknowledge?ments?"
    r"|funding|(?:competing|conflicts? of) interests?|author\S* contributions?|data availability|declarations?"
    r"|footnotes|keywords|(?:supplementary|supporting) (?:information|materials?))(?: statement)?\W*",
    re.IGNORECASE,
)
ITEM_NUMBER = re.compile(r"(?:\d{1,3}|[ivx]+|[a-z])\.")  # no sentence, and no part of the one after it
KEYWORDS = re.compile(r"key ?words\W", re.IGNORECASE)


def markup_starts(layout: Layout) -> Starts:
    """The rows at which parts begin: those of the headings that call themselves chapters, and of their equals."""
    heads = {block.start: block for block in layout.markup or () if block.level is not None}
    texts = {start: " ".join(map(layout.spelling, range(start, block.stop))) for start, block in heads.items()}
    levels = [heads[start].level or 0 for start, text in texts.items() if chapter_number(text) is not None]
    if len(levels) < 2:
        return {0: Form.DOCUMENT}
    starts = {start: Form.CHAPTER for start, block in heads.items() if block.level == levels[-1]}
    return {0: Form.COVER} | starts


def markup_document(layout: Layout, bounds: Bounds, form: Form) -> Document:
    words, markup = layout.words, layout.markup or ()
    if form is Form.CHAPTER:
        top = markup[0].level or 0
        markup = tuple(replace(b, level=b.level and max(b.level - top, int(b is not markup[0]))) for b in markup)
    roles = _roles(words, markup, bounds)
    first, last = bounds.first or 0, len(words) if bounds.last is None else bounds.last
    ends = _sentence_ends(layout)
    title, headings = None, []
    sentences: dict[Role, list[Sentence]] = {Role.BODY: [], Role.ABSTRACT: []}
    for block, role in zip(markup, roles, strict=True):
        rows = np.arange(block.start, block.stop)
        if role is Role.TITLE:
            title = rows
        elif role is Role.HEADING:
            headings.append(Heading(rows, block.level or 1))
        elif role in sentences:
            found, in_body = sentences[role], role is Role.BODY
            rows = rows[(first <= rows) & (rows <= last)] if in_body else rows[says_abstract(layout, rows)]
            if len(rows) > 1 and ITEM_NUMBER.fullmatch(layout.spelling(rows[0])):
                rows = rows[1:]
            paragraph = found[-1].paragraph + 1 if found else 0
            stops = ends[rows] | cuts_of_endless(words, rows, ends[rows])
            spans = Runs(np.append(True, stops[:-1])).split(rows)
            found += [Sentence(span, paragraph, len(headings) - 1 if in_body else -1) for span in spans]
    name = None if title is None else joined(map(layout.spelling, title.tolist()))
    blocks, abstract, body = _blocks(words, markup, roles), sentences[Role.ABSTRACT], sentences[Role.BODY]
    return Document(layout, blocks, title, tuple(abstract), tuple(headings), tuple(body), name=name)


def _roles(words: Words, markup: Sequence[Markup], bounds: Bounds) -> list[Role]:
    roles: list[Role] = []
    section, depth, started = Role.BODY, 0, False
    for block in markup:
        text = " ".join((words.text or ())[block.start : min(block.stop, block.start + 8)])
        if block.level is not None and (section is Role.BODY or block.level <= depth):
            section = (
                Role.ABSTRACT
                if ABSTRACT.fullmatch(text)
                else Role.BACK_MATTER
                if BACK_MATTER.fullmatch(text)
                else Role.BODY
            )
            depth = block.level
        ended = bounds.last is not None and block.start > bounds.last
        early = bounds.first is not None and block.stop <= bounds.first
        started |= bounds.first is not None and not early
        if block.level == 0 and Role.TITLE not in roles:
            role = Role.TITLE
        elif ended or block.start == block.stop or KEYWORDS.match(text) or (early and section is Role.BODY):
            role = Role.BACK_MATTER if started else Role.FRONT_MATTER
        elif section is not Role.BODY and not (started and bounds.last is not None):
            role = Role.FRONT_MATTER if section is Role.ABSTRACT and block.level is not None else section
        elif block.level is not None or ABSTRACT.fullmatch(text):
            role, started = Role.HEADING, True
        else:
            started |= _is_prose(words, block)
            role = Role.BODY if started else Role.FRONT_MATTER
        roles.append(role)
    return roles


def _is_prose(words: Words, block: Markup) -> bool:
    """Whether a block is running text, unlike the names, addresses and dates under a title."""
    small = words.opening[block.start : block.stop, Opening.LOWER].mean()
    common = among(words.cue[block.start : block.stop], PROSE_WORDS).mean()  # which tells prose in capitals
    return bool(small > 0.5 or (max(small, common) > 0.3 and words.ending[block.stop - 1, Ending.PERIOD]))


def _sentence_ends(layout: Layout) -> Bools:
    """Which words end a sentence: those with a stop that is no short form's, before no small letter."""
    words = layout.words
    stop = words.ending[:, Ending.PERIOD] + words.ending[:, Ending.QUESTION] > 0
    follows = shifted(words.opening[:, Opening.LOWER] == 0, 1) | words.caseless
    citation = (
        (words.opening[:, Opening.BRACKET] + words.opening[:, Opening.SYMBOL] > 0)
        & shifted(words.opening[:, Opening.LOWER] == 0, 1)
        & (words.ending[:, Ending.BRACKET] > 0)
    )
    ends = stop & follows & ~inner_periods(layout, np.arange(len(words)))
    late = ends & shifted(citation, 1)  # "as shown. [4] Then" ends after the bracket
    return (ends & ~late) | shifted(late, -1)


def _blocks(words: Words, markup: Sequence[Markup], roles: Sequence[Role]) -> tuple[Block, ...]:
    owner = np.full(len(words), -1)
    for number, block in enumerate(markup):
        owner[block.start : block.stop] = number
    runs = Runs(Runs.of(owner).opens | Runs.of(words.leaf).opens)
    boxes = list(map(Box._make, runs.bounds(words.box).tolist()))
    found = zip(
        words.leaf[runs.first].tolist(),
        boxes,
        owner[runs.first].tolist(),
        runs.split(np.arange(len(words))),
        strict=True,
    )
    return tuple(
        Block(leaf, box, roles[own] if own >= 0 else Role.UNKNOWN, rows, box[::2]) for leaf, box, own, rows in found
    )
