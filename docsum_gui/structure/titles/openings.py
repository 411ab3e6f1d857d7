"""Finds how a part opens: the name of a chapter or a legal paper, and where the text of a letter begins."""

from itertools import takewhile

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.document import Span
from docsum_gui.core.words import Opening
from docsum_gui.structure.layout.blocks import INDENT
from docsum_gui.structure.layout.leaves import FEWEST_LINES, LARGER, Leaves
from docsum_gui.structure.parts.chapters import MOST_ON_A_LEAF
from docsum_gui.structure.parts.starts import Form
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.court_cases import CaseCaption, case_captions, kind_of_paper, running_case_name
from docsum_gui.structure.titles.names import name_of
from docsum_gui.structure.titles.title_lines import SAME_SIZE, TitleBlock, block_of, run_from, run_up_to
from docsum_gui.structure.titles.title_page import Credits, without_label

LONGEST_BLOCK = 6  # lines of a title that is set like text
SET_OFF = 1.2  # pitches from it down to the text
SMALL_CAPITALS = 0.95  # times the text's x-height, at the least; an epigraph is smaller
PICTURE = 2.5  # times the text's x-height
CREDITED_WITHIN = 12  # lines from the top of a chapter
SUBTITLE = 0.6  # of its title's size, at most
HALF_TITLE = 20  # words on a leaf that only names the chapter after it


def has_credits(leaves: Leaves, form: Form) -> bool:
    """Whether a part may name its authors. A chapter does so only with a byline or an abstract."""
    own = leaves.own(0)[:CREDITED_WITHIN]
    signed = any(keywords.BYLINE.match(leaves.segments.spelled(line)) for line in own[~leaves.is_text[own]].tolist())
    return form is not Form.CHAPTER or signed or Cue.ABSTRACT in leaves.lines.words.cue[leaves.lines.first[own]]


def title_block(leaves: Leaves, form: Form, credits: Credits) -> TitleBlock:
    """How a part opens. Chapters and legal papers have names of a fixed form, and the rest their title."""
    if form is not Form.COVER:
        opening = _opening_lines(leaves)
        called = [line for line in opening if keywords.chapter_number(leaves.segments.spelled(line)) is not None]
        called = called if len(called) <= MOST_ON_A_LEAF else []
        if form is Form.CHAPTER or (len(called) == 1 and leaves.display[called[0]]):
            return _chapter(leaves, opening, called)
        if captions := [caption for caption in case_captions(leaves) if leaves.runs.index[caption.versus] < 2]:
            return _legal_paper(leaves, captions)
        if opening and keywords.SEPARATE_OPINION.fullmatch(leaves.segments.spelled(opening[-1])):
            return block_of(leaves, opening[-1:], opening[-1] + 1)
    rows = leaves.lines.take(np.array(credits.title[1:], int)).rows
    rows = np.concatenate([*(without_label(leaves.segments, line) for line in credits.title[:1]), rows])
    return TitleBlock(
        credits.title, rows, _with_subtitle(leaves, credits.title, rows), _letter_body(leaves, credits.title)
    )


def _with_subtitle(leaves: Leaves, title: list[int], rows: Span) -> str | None:
    """A title's name, with a colon where a short first line gives way to a subtitle in much smaller type."""
    lines, layout = leaves.lines, leaves.segments.layout
    if len(title) > 1 and lines.size[title[1:]].max() < SUBTITLE * lines.size[title[0]]:
        first = np.isin(rows, leaves.segments.rows_of(title[0]))
        main, subtitle = name_of(layout, rows[first]), name_of(layout, rows[~first])
        if main and subtitle and len(subtitle) > len(main):
            return f"{main.rstrip('.:,;')}: {subtitle}"
    return name_of(layout, rows)


def _opening_lines(leaves: Leaves) -> list[int]:
    """The lines above the text of the first leaf, or of the next if the first is a half title."""
    titled = leaves.runs.sum(leaves.titles & leaves.worded)[:2] > 0
    own = leaves.own(int(len(titled) > 1 and leaves.word_counts[0] <= HALF_TITLE and titled[1]))
    numeral = (leaves.lines.runs.lengths == 1) & leaves.titles
    begun = np.cumsum((leaves.is_text | leaves.in_contents)[own]) > 0
    return list(own[(leaves.content | numeral)[own] & ~begun].tolist())


def _chapter(leaves: Leaves, opening: list[int], called: list[int]) -> TitleBlock:
    """The chapter's number and the title under it, without a book's title above or an epigraph below."""
    lines, spelled = leaves.lines, leaves.segments.spelled
    labels = [line for line in opening if keywords.PART_LABEL.fullmatch(spelled(line)) and leaves.titles[line]]
    shown = [line for line in opening if (leaves.display[line] or line in called) and line not in labels]
    shown = list(takewhile(lambda line: not keywords.SECTION_NUMBER.match(spelled(line)), shown))
    if any(keywords.long_words(spelled(line)) for line in shown):  # then a large line that spells nothing is a picture
        shown = [line for line in shown if spelled(line) or leaves.scale[line] < PICTURE]
    if not shown:
        return block_of(leaves, labels, max(labels, default=-1) + 1)
    called = [line for line in called if line in shown]
    head = called[-1] if called else max(shown, key=lambda line: round(2 * np.log(leaves.scale[line]) / SAME_SIZE))
    head = shown[0] if not called and keywords.APPARATUS.match(spelled(shown[0])) else head
    title = run_from(leaves, head, shown)
    if not called:
        title = run_up_to(leaves, head, shown) + title[1:]
        number = [line for line in labels if line < title[0]][-2:]
    elif lines.runs.lengths[head] <= 3 and not keywords.CHAPTER_TITLE.match(spelled(head)):
        number, below = [head], [line for line in shown if line > head]
        title = run_from(leaves, below[0], shown) if below and not _is_section(leaves, below[0], head) else []
        if (plain := _set_off_under(leaves, head)) and plain[0] not in title and leaves.scale[plain[0]] < LARGER:
            title = plain
    else:
        number = []
    block = block_of(leaves, number + title, max(number + title) + 1)
    label, name = (block_of(leaves, own).name for own in (number, title))
    return block._replace(name=f"{label.rstrip('.:')}. {name}") if label and name else block


def _set_off_under(leaves: Leaves, number: int) -> list[int]:
    """The lines under a chapter's number if they are a title that passes for text, as one in small capitals does.

    It is a few lines with white below, no period at the end, and no paragraph's indent.
    """
    lines, blocks, first = leaves.lines, leaves.segments.blocks, number + 1
    if first >= len(lines) or lines.leaf[first] != lines.leaf[number]:
        return []
    last = int(blocks.last[blocks.index[first]])
    set_off = last - first < LONGEST_BLOCK and lines.space_below[last] > SET_OFF * leaves.segments.font.pitch
    titled = lines.closed[last] < 0.5 and (leaves.centred[first] or leaves.segments.indent[first] < INDENT)
    sized = leaves.scale[first] > SMALL_CAPITALS and leaves.worded[first]
    return list(range(first, last + 1)) if set_off and titled and sized else []


def _is_section(leaves: Leaves, line: int, number: int) -> bool:
    """Whether the line under a chapter's number is its first section's heading, or its text's first words."""
    lines = leaves.lines
    smaller = (
        lines.size[line] < 0.9 * lines.size[number] and lines.words.opening[lines.first[line], Opening.DIGIT] > 0.5
    )
    return bool(
        smaller
        or (
            leaves.scale[line] < 1.1
            and lines.space_below[line] < 1.15 * leaves.segments.font.pitch
            and leaves.is_text[lines.below[line]]
        )
    )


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
    names = [running_case_name(leaves, case) or case, block_of(leaves, kind).name]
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
