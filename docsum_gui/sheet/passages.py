"""The paragraphs of which a sheet is made."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise
from typing import Any

import numpy as np

from docsum_gui.core.document import Document, Span
from docsum_gui.core.layout import Graphic
from docsum_gui.core.quoting.quotation import Quotation, QuotedWord, Rows, quotations
from docsum_gui.core.quoting.writing import AROUND_WORDS, joined
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import GAP, HYPHENS, Opening, Words

LEGIBLE = 0.35  # mean confidence; the text of a span below it is mostly nonsense, so only its picture is given
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class PassageKind(Enum):
    TITLE = auto()
    AUTHORS = auto()  # and the date, as they are printed
    NAME = auto()  # the file's name and size
    NOTE = auto()  # a warning or remark of ours
    SECTION = auto()  # a heading of the sheet itself
    ABSTRACT = auto()
    PHRASES = auto()
    PART = auto()  # the title of a part, in an overview
    SENTENCE = auto()
    HIGHLIGHT = auto()  # words that the reader has marked
    REMARK = auto()  # what the reader has typed
    CONTENTS = auto()
    FIGURES = auto()


HEADINGS = (PassageKind.TITLE, PassageKind.PART, PassageKind.CONTENTS)
FRAGMENTS = (PassageKind.AUTHORS, PassageKind.PHRASES)  # names and phrases are picked out of a page, and quote no text


@dataclass(frozen=True)
class Passage:
    """A paragraph of the sheet. Equal passages look alike, so they serve as keys for what was cut or drawn."""

    kind: PassageKind
    spans: tuple[Rows, ...] = ()  # its sentences, phrases or captions
    label: str = ""  # typed words: a page number, a name or a note
    level: int = 0  # of a heading in the table of contents, from 0
    figures: tuple[Graphic, ...] = ()  # one for each caption
    page: str = ""  # where it begins, as `page_name` gives it; for figures, one to a line
    gaps: Rows = ()  # the rows after which it passes over ink
    joints: tuple[tuple[int, str], ...] = ()  # what stays of a row's hyphen, where its spelling overrules its look
    split: Rows = ()  # the rows whose word was split falsely, and goes on in the next
    right_to_left: bool = False  # it is set flush right, and its words run from there
    index: int = field(default=-1, compare=False)  # of the sentence, heading or part in its document
    quoted: tuple[Sequence[QuotedWord], ...] = field(default=(), compare=False)  # for each span, if they are spelled

    @property
    def texts(self) -> list[str]:
        """A quotation of each span, or "" where it is not spelled."""
        return [joined(word.text for word in words) for words in self.quoted] or [""] * len(self.spans)


def passage_of(
    kind: PassageKind, document: Document, spans: Sequence[Span], transcript: Transcript | None, **fields: Any
) -> Passage:
    """A passage of the document's own words, with its gaps, and with its text if there is a transcript."""
    quoted = quotations(document, spans)
    rows = tuple(quotation.rows for quotation in quoted)
    gaps = () if kind in FRAGMENTS else tuple(row for quotation in quoted for row in quotation.gaps)
    fields["right_to_left"] = is_from_the_right(document, [span[0] for span in rows if span])
    if transcript is None:
        return Passage(kind, rows, gaps=gaps, **fields)
    key = kind, rows, gaps, tuple(document.words.continues[span].tobytes() for span in spans)
    if key not in transcript.memo:
        transcript.memo[key] = _spelling(kind, document, quotations(document, spans, transcript), transcript)
    return Passage(kind, rows, gaps=gaps, **transcript.memo[key], **fields)


def is_from_the_right(document: Document, rows: Sequence[int]) -> bool:
    """Whether most of those words are on leaves that are read from the right."""
    return 2 * sum(document.layout.leaves[document.words.leaf[row]].direction == "rtl" for row in rows) > len(rows)


def _spelling(kind: PassageKind, document: Document, own: list[Quotation], transcript: Transcript) -> dict[str, Any]:
    """The fields of a passage that come from the transcript."""
    rows, quoted = [each.rows for each in own], tuple(_shown(kind, document, each, transcript) for each in own)
    heads = {row for words in quoted for word in words if word.text != GAP for row in word.rows[:-1]}
    broken = (pair for span in rows for pair in pairwise(span) if pair[0] in heads or document.words.continues[pair[1]])
    text, words = transcript.text, document.words
    spelled = ((head, tail, _joint(text[head], text[tail], transcript)) for head, tail in broken)
    # Only the exceptions, so that a transcript which arrives later leaves most passages equal, and so already cut.
    joints = tuple(
        (head, joint)
        for head, tail, joint in spelled
        if joint is not None and len(joint) != (not looks_broken(words, tail))
    )
    pairs = (pair for span in rows for pair in pairwise(span)) if transcript.source == "recognizer" else ()
    split = tuple(row for row, rest in pairs if rest == row + 1 and _is_rest(words, rest, transcript))
    return {"joints": joints, "split": split, "quoted": quoted}


def looks_broken(words: Words, tail: int) -> bool:
    """Whether the hyphen before a row goes, by its look alone. A capital tells a compound, as in Anglo-|Saxon."""
    return bool(words.continues[tail] and words.opening[tail].argmax() != Opening.CAPITAL)


def printable(text: str) -> str:
    """The text without control characters and bytes that are no characters, as file names and text layers may hold."""
    return UNPRINTABLE.sub(" ", text)


def _joint(head: str, tail: str, transcript: Transcript) -> str | None:
    """What stays between the halves of a word, or None if their spelling does not tell."""
    if head.endswith(tuple(HYPHENS)) and tail:
        return transcript.hyphenation.joint(head, tail)
    return f"{head[-1]} " if head.endswith(tuple(",;:.")) else None  # it was no hyphen


def _is_rest(words: Words, row: int, transcript: Transcript) -> bool:
    """Whether a row was spelled as a part of the one before it."""
    return not transcript.text[row] and not transcript.doubtful[row] and words.line[row] == words.line[row - 1]


def _shown(kind: PassageKind, document: Document, quotation: Quotation, transcript: Transcript) -> list[QuotedWord]:
    """The quotation's words, or none if they are mostly nonsense."""
    span, words = (
        np.array(quotation.rows, int),
        [word for word in quotation.words if word.rows or kind not in FRAGMENTS],
    )
    shown = span[~document.words.covered[span]]
    if all(word.text == GAP for word in words) or transcript.confidence[shown].mean() < LEGIBLE:
        return []
    if kind is PassageKind.PHRASES and GAP not in (words[0].text, words[-1].text):
        words[0] = words[0]._replace(text=words[0].text.lstrip(AROUND_WORDS))
        words[-1] = words[-1]._replace(text=words[-1].text.rstrip(AROUND_WORDS))
    return words
