"""Finds where the parts of a file begin: documents, chapters, and the stories of an issue."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from docsum_gui.model.cues import SECTION_NAMES, Cue, among
from docsum_gui.model.words import Bools, Floats, Ints, Opening
from docsum_gui.structure import keywords
from docsum_gui.structure.captions import case_captions
from docsum_gui.structure.classifiers import Features
from docsum_gui.structure.leaves import Leaves
from docsum_gui.structure.page_numbers import PageNumber, roman_value
from docsum_gui.structure.page_signs import CHAPTER, DOCUMENT, odds, page_signs
from docsum_gui.structure.runs import Runs, shifted


class Form(Enum):
    """How a part opens, which decides where its title and its text are sought."""

    DOCUMENT = auto()  # with front matter of its own: an article, a report, a judgment, a letter
    CHAPTER = auto()  # with a title straight over its text, as a story does too
    COVER = auto()  # the title page and whatever else precedes the first chapter or story


Starts = dict[int, Form]  # by the line of the segmentation at which each part begins

FEWEST_TEXT_LINES = 3  # in a part; a title with less under it belongs to what follows
COVER_LEAVES, COVER_LINES = (
    6,
    90,
)  # leaves, and lines of text, that may lie between a cover and its document's first page
SHORTEST_BOOK = 16  # leaves, if its chapters are not called so
SHORTEST_CHAPTER = 3  # leaves, as the median; sections that start on new pages are shorter
LONGEST_CHAPTER = 0.6  # of the book; a report with appendices has one longer
SAME_SIZE, SAME_HEIGHT = 0.12, 2.0  # log ratio of x-heights, and pitches, within which two chapters open alike
SURE, DOUBTFUL = 3.0, -2.0  # log odds above which a chapter needs no fellow, and below which none helps it
JUST_BEGUN = 3.0  # log odds that a document needs on the leaf after another's first, which differs from the rest anyway
MASTHEAD = 2.2  # times the text's x-height
MANY_COLUMNS = 4  # only a newspaper has so many
CLEARANCE = 1.25  # pitches from the line above, beside what a headline's own height takes
DECK = 6  # x-heights of a headline, from one of its lines down to the next or to a lesser line under it
CROSSHEAD = 2.0  # times; a heading so much smaller than its story's headline divides that story


def find_starts(leaves: Leaves, printed: Sequence[PageNumber]) -> Starts:
    """The first is at line 0."""
    if _is_issue(leaves) and len(stories := _stories(leaves)) > 2:
        return stories
    signs = page_signs(leaves, printed)
    documents = _documents(leaves, signs)
    starts = dict.fromkeys(documents, Form.DOCUMENT)
    numbered = _numbered_chapters(leaves)
    for first, stop in pairwise([*documents, len(leaves.lines)]):
        chapters = _chapters(
            leaves, signs, {line: n for line, n in numbered.items() if first <= line < stop}, first, stop
        )
        starts |= dict.fromkeys(chapters, Form.CHAPTER)
    return _with_cover(leaves, dict(sorted(starts.items())))


def _text_between(leaves: Leaves, first: int, stop: int) -> int:
    return int(np.count_nonzero(leaves.is_text[first:stop]))


def _from_top(leaves: Leaves, line: int) -> int:
    """The first line of the leaf, if no text comes before that line on it."""
    top = int(leaves.runs.first[leaves.runs.index[line]])
    return line if _text_between(leaves, top, line) else top


def _documents(leaves: Leaves, signs: Features) -> list[int]:
    """Leaves that open a document, and captions and separate opinions in mid-page."""
    chance = odds(signs, DOCUMENT)
    begun = shifted(chance > 0, -1) | (np.arange(len(chance)) == 1)
    tops = leaves.runs.first[chance > JUST_BEGUN * (begun & ~signs["number one"])].tolist()
    captions = [_from_top(leaves, _caption_top(leaves, caption.first)) for caption in case_captions(leaves)]
    opinions = _separate_opinions(leaves) if captions else []
    starts = [0]
    for line in sorted({*tops, *captions, *opinions} - {0}):
        before, leaf = leaves.runs.index[[starts[-1], line]]
        text = _text_between(leaves, starts[-1], line)
        after_cover = signs["cover"][before] and text < (
            COVER_LINES if leaf - before <= COVER_LEAVES else COVER_LINES / 3
        )
        same_caption = line not in tops and starts[-1] in tops and leaf == before
        if text >= FEWEST_TEXT_LINES and not after_cover and not same_caption:
            starts.append(line)
    return starts if len(starts) == 1 or _text_between(leaves, starts[-1], len(leaves.lines)) else starts[:-1]


def _caption_top(leaves: Leaves, line: int) -> int:
    """The first of the display lines, such as a docket number or the court's name, that lead up to the parties."""
    leaf = leaves.runs.index
    while line and leaf[line - 1] == leaf[line] and leaves.display[line - 1] and leaves.centred[line - 1]:
        line -= 1
    return line


def _separate_opinions(leaves: Leaves) -> list[int]:
    """Lines such as "Reed, Circuit Judge, dissenting:" after the text of another opinion on the same leaf."""
    opens = (
        leaves.segments.passages.opens & ~leaves.in_margin & (leaves.lines.runs.lengths <= 8) & (leaves.width < 0.95)
    )
    lines = np.flatnonzero(opens & (leaves.lines.words.opening[leaves.lines.first, Opening.LOWER] < 0.5)).tolist()
    return [
        _from_top(leaves, line) for line in lines if keywords.SEPARATE_OPINION.fullmatch(leaves.segments.spelled(line))
    ]


def _numbered_chapters(leaves: Leaves) -> dict[int, int]:
    """The number of each chapter that is called one, by its line, but for those in a table of contents."""
    lines = leaves.lines
    set_off = leaves.display | (
        leaves.content & ~leaves.is_text & (lines.runs.lengths <= 3) & leaves.segments.blocks.opens
    )
    set_off &= ~(leaves.in_margin & (leaves.scale < 1.1) & _has_folio(leaves))
    found = {line: keywords.chapter_number(leaves.segments.spelled(line)) for line in np.flatnonzero(set_off).tolist()}
    called = {line: number for line, number in found.items() if number is not None}
    on_leaf = np.bincount(leaves.runs.index[list(called)], minlength=len(leaves.runs))
    chapters: dict[int, int] = {}
    for (line, number), stop in zip(called.items(), [*list(called)[1:], len(lines)], strict=False):
        repeated = number > 0 and number in list(chapters.values())[-1:]
        if (
            on_leaf[leaves.runs.index[line]] < 3
            and _text_between(leaves, line, stop) >= FEWEST_TEXT_LINES
            and not repeated
        ):
            chapters[line] = number
    return chapters or _numerals(leaves)


def _has_folio(leaves: Leaves) -> Bools:
    """By line: whether a bare number stands on its baseline, as beside a running head."""
    lines = leaves.lines
    number = (lines.runs.lengths == 1) & (leaves.openings[:, Opening.DIGIT] > 0.5)
    return np.logical_or(*((side >= 0) & number[side] for side in (lines.left, lines.right)))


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


def _chapters(leaves: Leaves, signs: Features, numbered: dict[int, int], first: int, stop: int) -> list[int]:
    """The chapters between those lines, with the preface, the index and the like; none if it is no book."""
    low, high = leaves.runs.index[[first, stop - 1]] + [0, 1]
    called = leaves.runs.index[list(numbered)]
    if not numbered and high - low < SHORTEST_BOOK:
        return []
    chance = odds(signs, CHAPTER)
    opens = np.array([leaf for leaf in range(low, high) if chance[leaf] > DOUBTFUL], int)
    apparatus = opens[signs["apparatus"][opens] & (chance[opens] > 0)]
    opens = opens[(leaves.text_lines[opens] > 0) & ~signs["apparatus"][opens]]
    models = called if len(called) > 1 else opens[chance[opens] > 0]
    fellows = _alike(leaves, opens, models).sum(axis=1) - np.isin(opens, models)
    opens = opens[(chance[opens] > SURE) | (fellows >= np.where(chance[opens] > 0, 1, 2) + (len(models) > 4))]
    if len(called) > 1:
        # Nothing comes between two chapters whose numbers follow each other.
        numbers, after = np.array(list(numbered.values())), np.searchsorted(called, opens, "right")
        missing = np.diff(numbers, prepend=-9, append=-9) != 1
        opens = opens[missing[after] & ~np.isin(opens, called)]
    else:
        lengths = np.diff([low, *opens[opens > low], high])
        if len(opens) < 3 or np.median(lengths) < SHORTEST_CHAPTER or lengths.max() > LONGEST_CHAPTER * (high - low):
            # One chapter is still one, as in an excerpt that runs on into the next.
            return [max(_from_top(leaves, line), first) for line in numbered]
        numbered = {}
    tops = leaves.runs.first[np.concatenate([opens, apparatus])].tolist()
    return [max(line, first) for line in (*tops, *(_from_top(leaves, line) for line in numbered))]


def _alike(leaves: Leaves, some: Ints, others: Ints) -> Bools:
    """For each pair of leaves, whether their titles are of one size and begin at one height."""
    lines = leaves.lines
    titles = leaves.titles
    size: Floats = np.log(leaves.runs.max(lines.size * titles).clip(0.1))
    top = leaves.runs.min(np.where(titles, lines.baseline, 1e4)) / leaves.segments.font.pitch
    alike = (np.abs(size[some, None] - size[others]) < SAME_SIZE) & (
        np.abs(top[some, None] - top[others]) < SAME_HEIGHT
    )
    return alike & (size[some, None] > 0)


def _with_cover(leaves: Leaves, starts: Starts) -> Starts:
    """What precedes a book's first chapter is its cover, unless the file opens in the midst of a text."""
    forms = list(starts.values())
    if (
        Form.CHAPTER in forms[1:]
        and forms[0] is Form.DOCUMENT
        and forms.count(Form.CHAPTER) > forms.count(Form.DOCUMENT)
    ):
        return starts | {0: Form.COVER if leaves.text_lines[:3].min() < FEWEST_TEXT_LINES else Form.CHAPTER}
    return starts


def _is_issue(leaves: Leaves) -> bool:
    """Whether the file is a newspaper or a newsletter: it has many columns, or a masthead with a number or a day."""
    lines, words, own = leaves.lines, leaves.lines.words, leaves.own(0)
    named = among(words.cue[lines.last], SECTION_NAMES | {Cue.ABSTRACT, Cue.KEYWORDS}) & (lines.runs.lengths <= 3)
    text = own[leaves.is_text[own]]
    if not len(text) or (named & leaves.display).sum() > 1 + len(text) // 500:
        return False
    spread = np.ptp(np.quantile(lines.x0[text], [0.02, 0.98])) / leaves.measure[0]
    return bool(len(text) > 100 and spread > MANY_COLUMNS - 1.3) or _masthead_foot(leaves) is not None


def _masthead_foot(leaves: Leaves) -> float | None:
    """The last baseline of the masthead and its dateline, if the first leaf has both."""
    lines, own = leaves.lines, leaves.own(0)
    head = own[lines.baseline[own] < leaves.text_top[0]]
    mastheads = head[(leaves.scale[head] > MASTHEAD) & leaves.worded[head]]
    texts = {line: leaves.segments.spelled(line) for line in head[np.argsort(lines.x0[head])].tolist()}
    if not (0 < lines.runs.lengths[mastheads].sum() <= 10 and keywords.ISSUE.search(" ".join(texts.values()))):
        return None
    dated = [line for line, text in texts.items() if keywords.DATELINE.search(text)]
    largest = mastheads[lines.size[mastheads].argmax()]
    return float(lines.baseline[[largest, *dated[:1]]].max() + leaves.pitch[0])


def _stories(leaves: Leaves) -> Starts:
    """A story begins at each headline, but for the crossheads of a story under a much larger one."""
    lines, heads = leaves.lines, _headlines(leaves)
    kept = np.flatnonzero(heads | leaves.is_text)
    runs = Runs(Runs.of(heads[kept]).opens | Runs.of(lines.leaf[kept]).opens)
    firsts = kept[runs.first]
    starts, headline = {0: Form.COVER}, 0.0
    for first, last, text, length in zip(
        firsts, kept[runs.last], shifted(firsts, 1), shifted(runs.lengths, 1), strict=True
    ):
        if not heads[first] or length < FEWEST_TEXT_LINES:
            continue
        own = first + np.flatnonzero(heads[first : last + 1])
        drops = np.diff(lines.baseline[own], prepend=np.inf) / lines.size[own].max()
        own = own[
            np.flatnonzero((drops < 0) | (drops > DECK))[-1] :
        ]  # what is further from the text heads a table or a map
        top, size = int(own[0]), leaves.scale[own].max()
        ruled = lines.above[top] < 0 or leaves.in_margin[lines.above[top]] or _is_ruled_off(leaves, top)
        afresh = lines.words.opening[lines.first[last + 1 : text + 1], Opening.LOWER].min() < 0.5
        legible = lines.runs.lengths[own].sum() > 1 or leaves.segments.spelled(top).rstrip(".!?").isalpha()
        if afresh and legible and leaves.width[own].max() > 0.2 and (size * CROSSHEAD > headline or ruled):
            starts[top], headline = Form.CHAPTER, size
    return starts


def _headlines(leaves: Leaves) -> Bools:
    """By line: whether it is in a block of large, bold or capital letters that stands clear of the text above it."""
    lines, blocks, leaf = leaves.lines, leaves.segments.blocks, leaves.runs.index
    heads = leaves.display & ((leaves.scale > 1.3) | leaves.capitals | (lines.bold > 0.7))
    heads &= leaves.centred | (leaves.scale > 1.3) | (leaves.width < 0.85)
    heads &= ~(
        (leaves.depths[0] < 1.5) & (leaf > 0) & ~leaves.centred & (leaves.scale < MASTHEAD) & _is_over_columns(leaves)
    )
    foot = _masthead_foot(leaves)
    heads &= (leaf > 0) | ((leaves.depths[0] > 0.5) if foot is None else (lines.baseline > foot))
    clear = lines.space_above - 1.4 * (lines.size - leaves.size[leaf]) > CLEARANCE * leaves.pitch[leaf]
    runs = Runs(Runs.of(heads).opens | (blocks.opens & clear))
    return heads & clear[runs.first][runs.index]


def _is_over_columns(leaves: Leaves) -> Bools:
    """By line: whether it lies across the middle of its leaf, as the running head of an issue does."""
    widths = np.array([leaf.width for leaf in leaves.segments.layout.leaves])[leaves.lines.leaf]
    return (leaves.lines.x0 < widths / 2) & (leaves.lines.x1 > widths / 2) & (leaves.width < 1)


def _is_ruled_off(leaves: Leaves, line: int) -> bool:
    """Whether a rule lies between a line and the one above it."""
    lines = leaves.lines
    x0, y0, x1, y1 = leaves.segments.graphics[lines.leaf[line]].T
    between = (y0 > lines.baseline[lines.above[line]]) & (y1 < lines.baseline[line])
    return bool((between & (x0 < lines.x1[line]) & (x1 > lines.x0[line])).any())
