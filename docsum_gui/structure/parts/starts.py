"""Finds where the parts of a file begin: documents, chapters, and the stories of an issue."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from docsum_gui.core.arrays import shifted
from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Floats, Opening
from docsum_gui.structure.layout.leaves import FEWEST_TEXT_LINES, LARGER, Leaves
from docsum_gui.structure.layout.page_numbers import PageNumber
from docsum_gui.structure.parts.chapters import chapter_starts, numbered_chapters
from docsum_gui.structure.parts.page_signs import Opens, opening_chances
from docsum_gui.structure.parts.stories import is_issue, story_starts
from docsum_gui.structure.titles import keywords
from docsum_gui.structure.titles.court_cases import case_captions


class Form(Enum):
    """How a part opens, which decides where its title and its text are sought."""

    DOCUMENT = auto()  # with front matter of its own: an article, a report, a judgment, a letter
    CHAPTER = auto()  # with a title straight over its text, as a story does too
    COVER = auto()  # the title page and whatever else precedes the first chapter or story


Starts = dict[int, Form]  # by the line of the segmentation at which each part begins

COVER_LINES = 90  # of text that may lie between a cover and its document's first page
COVER_SHEET_LINES = 8  # of prose, such as the terms of use
TITLE_LETTERS = 24  # from its start, by which a title is known again
SURE = 0.8  # the chance from which a document begins; a false start costs a reader more than a missed one
SURE_AT_THE_END = 0.97  # the same on the last leaf of a long file, which is more often its back cover or a notice
LONG_FILE = 8  # leaves


def find_starts(leaves: Leaves, printed: Sequence[PageNumber]) -> Starts:
    """The first is at line 0."""
    held = _held_documents(leaves)
    if not held and is_issue(leaves) and len(stories := story_starts(leaves)) > 1:
        return {0: Form.COVER} | dict.fromkeys(stories, Form.CHAPTER)
    chances = opening_chances(leaves, printed)
    documents = sorted({*_documents(leaves, chances), *held})
    starts = dict.fromkeys(documents, Form.DOCUMENT)
    numbered = numbered_chapters(leaves)
    for first, stop in pairwise([*documents, len(leaves.lines)]):
        chapters = chapter_starts(
            leaves, chances, {line: n for line, n in numbered.items() if first <= line < stop}, first, stop
        )
        starts |= dict.fromkeys(chapters, Form.CHAPTER)
    return _with_cover(leaves, dict(sorted(starts.items())))


def _documents(leaves: Leaves, chances: Floats) -> list[int]:
    """Leaves that open a document, and captions and separate opinions in mid-page."""
    # The network takes a bare cover for a half title, but no chapter has an abstract.
    abstract = leaves.runs.any(leaves.lines.words.cue[leaves.lines.first] == Cue.ABSTRACT)
    bare = leaves.runs.any(leaves.titles) & ~leaves.runs.any(leaves.is_prose)
    covers = bare & shifted(abstract & (chances[:, Opens.CHAPTER] > SURE), 1)
    opens = chances[:, Opens.DOCUMENT] > SURE
    opens[-1] &= len(opens) < LONG_FILE or chances[-1, Opens.DOCUMENT] > SURE_AT_THE_END
    opens[1:2] &= not _has_cover_sheet(leaves)
    tops = leaves.runs.first[opens | covers].tolist()
    captions = [leaves.from_top(_caption_top(leaves, caption.first)) for caption in case_captions(leaves)]
    opinions = _separate_opinions(leaves) if captions else []
    starts = [0]
    for line in sorted({*tops, *captions, *opinions} - {0}):
        same_caption = starts[-1] in tops and leaves.runs.index[line] == leaves.runs.index[starts[-1]]
        after_cover = (
            line in tops and leaves.is_prose[leaves.own(leaves.runs.index[starts[-1]])].sum() < FEWEST_TEXT_LINES
        )
        between = leaves.is_prose[starts[-1] : line].sum() if line in tops else leaves.text_between(starts[-1], line)
        if between >= (COVER_LINES if after_cover else FEWEST_TEXT_LINES) and not same_caption:
            starts.append(line)
    return starts if len(starts) == 1 or leaves.text_between(starts[-1], len(leaves.lines)) else starts[:-1]


def _has_cover_sheet(leaves: Leaves) -> bool:
    """Whether the first leaf has little text, and gives the title that is on the second, as a library's sheet does."""
    if len(leaves.runs) < 2 or leaves.is_prose[leaves.own(0)].sum() > COVER_SHEET_LINES:
        return False
    is_title = leaves.titles | (leaves.scale > LARGER)  # in the same place on both, it passes for a running head
    sheet, titles = (
        {leaves.segments.spelled(line).casefold()[:TITLE_LETTERS] for line in lines.tolist()}
        for lines in (leaves.own(0), leaves.own(1)[is_title[leaves.own(1)]])
    )
    return any(len(title) == TITLE_LETTERS for title in sheet & titles)


def _held_documents(leaves: Leaves) -> list[int]:
    """The first line of each document in an archive or a portfolio, if it holds several."""
    layout = leaves.segments.layout
    pages = [layout.leaves[number].page for number in leaves.number.tolist()]
    firsts = np.searchsorted(pages, [page for page in layout.starts if page > pages[0]])
    return leaves.runs.first[firsts[firsts < len(pages)]].tolist()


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
        leaves.from_top(line) for line in lines if keywords.SEPARATE_OPINION.fullmatch(leaves.segments.spelled(line))
    ]


def _with_cover(leaves: Leaves, starts: Starts) -> Starts:
    """What precedes a book's first chapter is its cover, unless the file opens in the midst of a text."""
    forms = list(starts.values())
    is_book = forms[0] is Form.DOCUMENT and forms.count(Form.CHAPTER) > forms.count(Form.DOCUMENT)
    return starts | {0: Form.COVER} if is_book and leaves.text_lines[:3].min() < FEWEST_TEXT_LINES else starts
