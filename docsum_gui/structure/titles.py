"""Finds the title of a chapter, a legal paper, a letter or a book. The classifier knows only those of articles."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from docsum_gui.model.cues import Cue
from docsum_gui.model.document import Span
from docsum_gui.model.words import Opening
from docsum_gui.structure import keywords
from docsum_gui.structure.captions import CaseCaption, case_captions, kind_of_paper
from docsum_gui.structure.leaves import FEWEST_LINES, Leaves
from docsum_gui.structure.names import name_of
from docsum_gui.structure.starts import Form

SAME_SIZE = 0.2  # log of the ratio of x-heights, within which lines are of one title; capitals are measured roughly
LEADING = 5.5  # x-heights between its baselines, at most
LONGEST_TITLE = 36  # words
TITLE_LEAVES = 12  # among the first so many is the title page


class TitleBlock(NamedTuple):
    """How a part opens."""

    lines: list[int]  # of its title, which may be none
    rows: Span
    name: str | None
    body: int | None  # the line from which all is body, with no abstract or back matter; None leaves that open


def title_block(leaves: Leaves, form: Form) -> TitleBlock | None:
    """None for what may be an article."""
    if form is Form.COVER:
        return title_page(leaves)
    opening = _opening_lines(leaves)
    called = [line for line in opening if keywords.chapter_number(leaves.segments.spelled(line)) is not None]
    if form is Form.CHAPTER or (len(called) == 1 and leaves.display[called[0]]):
        return _chapter(leaves, opening, called)
    captions = [caption for caption in case_captions(leaves) if leaves.runs.index[caption.versus] < 2]
    if captions:
        return _legal_paper(leaves, captions)
    if opening and keywords.SEPARATE_OPINION.fullmatch(leaves.segments.spelled(opening[-1])):
        return _block(leaves, opening[-1:], opening[-1] + 1)
    return _letter(leaves) or (title_page(leaves) if _has_cover(leaves) else None)


def _opening_lines(leaves: Leaves) -> list[int]:
    """The lines above the first text, on the first leaf that has text or else on the first of all."""
    leaf = int((leaves.text_lines[:3] > 0).argmax())
    own = leaves.own(leaf)
    numeral = leaves.lines.runs.lengths[own] == 1
    kept = (leaves.content[own] | (numeral & leaves.titles[own])) & (np.cumsum(leaves.is_text[own]) == 0)
    return list(own[kept].tolist())


def _block(leaves: Leaves, lines: list[int], body: int | None) -> TitleBlock:
    rows = leaves.lines.take(np.array(lines, int)).rows
    return TitleBlock(lines, rows, name_of(leaves.segments.layout, rows), body)


def _chapter(leaves: Leaves, opening: list[int], called: list[int]) -> TitleBlock:
    """The chapter's number and the title under it, without a book's title above or an epigraph below."""
    lines, spelled = leaves.lines, leaves.segments.spelled
    numerals = [line for line in opening if keywords.BARE_NUMBER.fullmatch(spelled(line)) and leaves.titles[line]]
    shown = [line for line in opening if (leaves.display[line] or line in called) and line not in numerals]
    if not (shown or numerals):
        return _block(leaves, [], 0)
    head = (
        called[-1]
        if called
        else max(shown or numerals, key=lambda line: round(2 * np.log(leaves.scale[line]) / SAME_SIZE))
    )
    title = _run_from(leaves, head, shown)
    while not called and title[0] - 1 in shown and _goes_on(leaves, title[0] - 1, title[0]):
        title.insert(0, title[0] - 1)
    number = (
        [head] if called and lines.runs.lengths[head] <= 3 and not keywords.CHAPTER_TITLE.match(spelled(head)) else []
    )
    if number:
        below = [line for line in shown if line > head]
        title = _run_from(leaves, below[0], shown) if below and not _is_section(leaves, below[0], head) else []
    elif not called:
        number = [line for line in numerals if line < title[0]][-1:]
    block = _block(leaves, number + title, max(number + title) + 1)
    parts = [_block(leaves, own, None).name for own in (number, title)]
    return block._replace(name=f"{parts[0].rstrip('.:')}. {parts[1]}") if parts[0] and parts[1] else block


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


def _run_from(leaves: Leaves, first: int, among: list[int]) -> list[int]:
    """That line, and those of `among` that carry its title on."""
    run = [first]
    for line in (line for line in among if line > first):
        if not _goes_on(leaves, run[-1], line) or leaves.lines.runs.lengths[[*run, line]].sum() > LONGEST_TITLE:
            break
        run.append(line)
    return run


def _goes_on(leaves: Leaves, above: int, line: int) -> bool:
    lines = leaves.lines
    drop = (lines.baseline[line] - lines.baseline[above]) / lines.size[above]
    alike = (
        abs(np.log(lines.size[line] / lines.size[above])) < SAME_SIZE
        and abs(lines.bold[line] - lines.bold[above]) < 0.6
    )
    alike &= (
        abs(leaves.openings[line, Opening.LOWER] - leaves.openings[above, Opening.LOWER]) < 0.75
        or leaves.scale[line] > 1.3
    )
    initials = [np.mean(lines.words.cue[leaves.segments.rows_of(own)] == Cue.INITIAL) for own in (above, line)]
    byline = keywords.BYLINE.match(leaves.segments.spelled(line)) or (initials[1] > 0.3 and not initials[0])
    return bool(alike and -0.5 < drop < LEADING and lines.leaf[line] == lines.leaf[above] and not byline)


def whole_title(leaves: Leaves, title: list[int]) -> list[int]:
    """A title with the lines in its style just above and below it, and the subject under one such as "Order"."""
    if not title:
        return title
    lines, spelled = leaves.lines, leaves.segments.spelled
    own = leaves.own(leaves.runs.index[title[0]])
    shown = own[
        ~leaves.is_text[own]
        & ~leaves.running[own]
        & (leaves.above_text & (leaves.capitals | (leaves.scale > 1.15)))[own]
    ].tolist()
    shown = [
        line
        for line in shown
        if not (keywords.DIVISION.fullmatch(spelled(line)) or keywords.STAMP.fullmatch(spelled(line)))
    ]
    title = title[:-1] + _run_from(leaves, title[-1], shown)
    if keywords.LEADS_ON.fullmatch(spelled(title[0])) and title[0] > own[0]:
        title.insert(0, title[0] - 1)
    below = [line for line in shown if line > title[-1]]
    if below and lines.runs.lengths[title].sum() <= 3 and lines.runs.lengths[below[0]] > 4:
        title += _run_from(leaves, below[0], shown)
    return title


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
    names = [name_of(layout, parties), _block(leaves, kind, None).name]
    name = ": ".join(own.strip(" ,") for own in names if own) or None
    rows = np.concatenate([parties, lines.take(np.array(kind, int)).rows])
    return TitleBlock(caption.parties + kind, rows, name, _paragraph_start(leaves, body))


def _paragraph_start(leaves: Leaves, line: int) -> int:
    """The line above, if that opens the paragraph though it did not pass for text."""
    segments = leaves.segments
    while line and not segments.passages.opens[line] and not leaves.display[line - 1]:
        line -= 1
    return line


def _letter(leaves: Leaves) -> TitleBlock | None:
    """A letter's or a memorandum's title is its subject line, and its body follows that and the salutation."""
    lines, own = leaves.lines, leaves.own(0)
    own = own[np.cumsum(leaves.is_text[own]) <= FEWEST_LINES].tolist()
    texts = {line: leaves.segments.spelled(line) for line in own}
    subject = next((line for line in own if keywords.SUBJECT.match(texts[line])), None)
    greeting = next(
        (line for line in own if keywords.SALUTATION.match(texts[line]) and lines.runs.lengths[line] < 9), None
    )
    if subject is None:
        return None if greeting is None else _block(leaves, [], greeting + 1)
    label = leaves.segments.rows_of(subject)[: 1 + (":" not in texts[subject].split()[0])]
    title = [subject]
    if lines.runs.lengths[subject] == len(label):  # the subject stands a tab stop away
        title.append(int(lines.right[subject] if lines.right[subject] >= 0 else lines.below[subject]))
    while (below := int(lines.below[title[-1]])) >= 0 and len(title) < 4 and below != greeting:
        if (
            lines.space_below[title[-1]] > 1.3 * min(leaves.pitch[0], 3 * leaves.size[0])
            or ":" in texts.get(below, "")[:12]
        ):
            break
        title.append(below)
    title = [line for line in title if line >= 0]
    rows = lines.take(np.array(title)).rows[len(label) :]
    after = greeting + 1 if greeting is not None and greeting > subject else max(title) + 1
    text = after + np.flatnonzero(leaves.is_text[after:])
    body = after if greeting is not None or not len(text) else max(_paragraph_start(leaves, int(text[0])), after)
    return TitleBlock(title, rows, name_of(leaves.segments.layout, rows), body)


def _has_cover(leaves: Leaves) -> bool:
    """Whether the first leaf is a title page, with next to no text."""
    return len(leaves.runs) > 2 and leaves.text_lines[0] == 0 and leaves.runs.sum(leaves.lines.runs.lengths)[0] < 150


def title_page(leaves: Leaves) -> TitleBlock | None:
    """The title on the first leaves: large, high on its page, and said again on a half title or in a running head."""
    lines, spelled = leaves.lines, leaves.segments.spelled
    stop = leaves.runs.last[min(TITLE_LEAVES, len(leaves.runs)) - 1] + 1
    shown = np.flatnonzero(
        (leaves.worded & ~leaves.is_text & (leaves.display | leaves.running | (leaves.scale > 1)))[:stop]
    ).tolist()
    said = Counter(
        word for _, word in {(lines.leaf[line], word) for line in shown for word in keywords.long_words(spelled(line))}
    )
    best, merit, taken = None, 0.0, set[int]()
    sparse = leaves.text_lines < FEWEST_LINES
    for line in shown:
        text = spelled(line)
        if line in taken or not sparse[leaves.runs.index[line]] or keywords.STAMP.fullmatch(text):
            continue
        run = _run_from(leaves, line, shown)
        taken.update(run)
        text = " ".join(map(spelled, run))
        words = keywords.long_words(text)
        again = np.mean([min(said[word] - 1, 2) for word in words]) if words else 0
        above = sum(own < line and lines.leaf[own] == lines.leaf[line] and leaves.scale[own] > 1.1 for own in shown)
        size = min(
            float(np.average(lines.size[run], weights=lines.x1[run] - lines.x0[run])) / leaves.segments.font.size, 3.5
        )
        own = (
            size**0.8
            * (1 + 0.5 * again)
            * min(lines.runs.lengths[run].sum(), 6) ** 0.35
            * 0.93**above
            * 0.96 ** leaves.runs.index[line]
        )
        own *= (
            0.4 if keywords.APPARATUS.match(text) or keywords.IMPRINT.search(text) or keywords.BYLINE.match(text) else 1
        )
        if own > merit:
            best, merit = run, own
    return None if best is None else _block(leaves, best, None)
