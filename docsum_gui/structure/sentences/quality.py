"""Whether what was found is running text at all, and which pages gave it badly."""

from dataclasses import replace

import numpy as np

from docsum_gui.core.arrays import Runs
from docsum_gui.core.document import Document, Role
from docsum_gui.core.scripts import LATIN, UNKNOWN
from docsum_gui.core.words import NO_TERM, Ending, Ints, Opening
from docsum_gui.pages.numbering import name_pages

NO_RUNNING_TEXT = "No running text was found, so there are no sentences to choose from."

FEWEST_WORDS = 10
SCRAP = 60  # words; so few are the instructions on a form, if they are also a small share of the whole
SCRAP_SHARE = 0.2
QUESTION = 13  # words to a paragraph; fewer are the questions of a form, if they are less than half of it
FEWEST_REPEATS = 0.1  # of the words, in print of any language; no two handwritten words are alike
MOSTLY_FLUSH = 0.4  # of the lines; print too poor for its words to match is still told by its right edge
JUDGED_WORDS = 60  # on a page, or in the body, for a share of them to mean anything
LONGEST_SENTENCE = 90  # words
CHARACTER = 0.4  # of a word, in a script without spaces
MOST_BROKEN = 0.6  # of a page's words, in sentences that have no proper start or end
MOST_DOUBT = 0.07  # of how words begin; a clean scan has 0.02


def with_warnings(document: Document, vouched: bool = True) -> Document:
    """The document with its warnings. Nonsense is dropped, unless the file's markup or the reader vouches for it."""
    if not document.sentences or not (vouched or _is_running_text(document)):
        blocks = tuple(
            block._replace(role=Role.UNKNOWN) if block.role in (Role.BODY, Role.HEADING) else block
            for block in document.blocks
        )
        told = (*document.layout.warnings, NO_RUNNING_TEXT)
        return replace(document, blocks=blocks, headings=(), sentences=(), parts=(), warnings=told)
    if document.layout.route == "text":
        return replace(document, warnings=document.layout.warnings)
    script = document.words.main_script(_body(document)[0])
    unfamiliar, poor = script == UNKNOWN, _poor_pages(document, script == LATIN)
    cause = "script is unfamiliar" if unfamiliar else "print is poor"
    told = (f"The {cause} on {name_pages(poor)}, so sentences there may be broken.",) if poor else ()
    document = _without_spelled_names(document) if unfamiliar else document
    return replace(document, warnings=document.layout.warnings + told)


def _without_spelled_names(document: Document) -> Document:
    """The document with only the names that the reader or a bookmark gave."""
    given = {name for _, name in document.edits.names} | {bookmark.title for bookmark in document.layout.bookmarks}
    parts = tuple(part if part.name in given else replace(part, name=None) for part in document.parts)
    return replace(document, name=document.name if document.name in given else None, parts=parts)


def _is_running_text(document: Document) -> bool:
    words, (rows, _) = document.words, _body(document)
    rows = rows[words.term[rows] != NO_TERM]
    if len(rows) < FEWEST_WORDS or len(rows) < min(SCRAP, SCRAP_SHARE * len(words)):
        return False
    if len(rows) < len(words) / 2 and _is_questionnaire(document):
        return False
    if document.layout.route == "text" or words.caseless[rows].mean() > 0.5:  # which vision has found to be print
        return True
    # Mere strokes match each other by chance.
    wide = rows[(words.core[rows, 1] - words.core[rows, 0] > 1.8 * words.size[rows]) & ~words.continues[rows]]
    repeats = (np.bincount(words.term[wide]) - 1).clip(0).sum()
    if repeats >= FEWEST_REPEATS * (len(rows) - JUDGED_WORDS / 2):
        return True
    ends = rows[Runs.of(words.line[rows]).last]
    return bool((np.abs(np.diff(words.box[ends, 2])) < words.size[ends[1:]]).sum() > MOSTLY_FLUSH * len(ends))


def _is_questionnaire(document: Document) -> bool:
    """Whether the body is many paragraphs of a few words each."""
    _, sentences = _body(document)
    paragraphs = max(document.sentences[-1].paragraph + 1, sum(block.role is Role.BODY for block in document.blocks))
    return len(sentences) > 5 and len(sentences.opens) < QUESTION * paragraphs


def _poor_pages(document: Document, latin: bool) -> list[int]:
    words, (rows, sentences) = document.words, _body(document)
    opens = words.opening[rows[sentences.first], Opening.LOWER] < 0.5
    closes = words.ending[rows[sentences.last], Ending.PERIOD : Ending.COMMA].sum(axis=1) > 0.5
    broken = ~(opens | closes) | (sentences.sum(np.where(words.unspaced[rows], CHARACTER, 1)) > LONGEST_SENTENCE)
    page = document.layout.pages_of(rows)
    count = np.bincount(page)
    faults = (
        broken[sentences.index] / MOST_BROKEN,
        (1 - words.opening[rows].max(axis=1)) / MOST_DOUBT * latin,
    )
    worst = np.max([np.bincount(page, fault) for fault in faults], axis=0)
    return np.flatnonzero((worst > count) & (count >= JUDGED_WORDS)).tolist()


def _body(document: Document) -> tuple[Ints, Runs]:
    spans = [sentence.words for sentence in document.sentences]
    return np.concatenate(spans), Runs.of(np.repeat(np.arange(len(spans)), list(map(len, spans))))
