"""Joins spelled words into text. Every quotation is made here, so that each shows what it leaves out."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from docsum_gui.core.document import Document, Span
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import GAP, HYPHENS, NO_TERM

CONTROLS = dict.fromkeys((*range(0x20), *range(0x7F, 0xA0)), "\ufffd")  # what a font with no map to Unicode gives
REPEATED_GAPS = re.compile(f"{re.escape(GAP)}(?: {re.escape(GAP)})+")


class QuotedWord(NamedTuple):
    """A whole word as it is quoted, or a gap."""

    text: str
    rows: tuple[int, ...]  # two for a broken word; none for the gap that a formula leaves
    doubtful: bool = False


def quote(document: Document, span: Span, transcript: Transcript) -> str:
    """The span's text, with broken words made whole, and GAP for whatever is covered, passed over or unspelled."""
    return " ".join(word.text for word in quoted_words(document, span, transcript))


def quoted_words(document: Document, span: Span, transcript: Transcript) -> list[QuotedWord]:
    """The same word by word, for those who point out the doubtful ones."""
    return list(_single_gaps(_whole_words(document, span, transcript)))


def quote_line(document: Document, rows: Span, transcript: Transcript) -> str:
    """One printed line as it stands: a broken word stays broken, and a formula below it leaves no mark."""
    texts = (text for text in _texts(document, rows, transcript) if text)
    return REPEATED_GAPS.sub(GAP, " ".join(texts))


def _texts(document: Document, span: Span, transcript: Transcript) -> list[str]:
    """Each row's text, without control characters, or GAP if it is covered or is a word that could not be spelled."""
    covered = document.words.covered[span].tolist()
    lost = (transcript.doubtful[span] & (document.words.term[span] != NO_TERM)).tolist()
    return [
        GAP if is_covered else transcript.text[row].translate(CONTROLS) or GAP * is_lost
        for row, is_covered, is_lost in zip(span.tolist(), covered, lost, strict=True)
    ]


def _whole_words(document: Document, span: Span, transcript: Transcript) -> list[QuotedWord]:
    words, rows = document.words, span.tolist()
    columns = (column[span].tolist() for column in (words.continues, words.line, transcript.doubtful))
    whole: list[QuotedWord] = []
    gaps, last_line = _gaps_after(document, rows), None
    for row, text, continues, line, doubtful in zip(rows, _texts(document, span, transcript), *columns, strict=True):
        before = whole[-1] if whole and GAP not in (text, whole[-1].text) else None
        follows_break = before and line != last_line and _is_broken(before.text) and text[:1].isalnum()
        if not text:  # a speck, or the rest of the word before it
            if before and line == last_line:
                whole[-1] = before._replace(rows=(*before.rows, row))
        elif before and (continues or follows_break):
            whole[-1] = QuotedWord(
                _joined(before.text, text, transcript), (*before.rows, row), before.doubtful or doubtful
            )
        else:
            whole.append(QuotedWord(text, (row,), doubtful and text != GAP))
        if row in gaps:
            whole.append(QuotedWord(GAP, ()))
        last_line = line if text else last_line
    return whole


def _gaps_after(document: Document, rows: list[int]) -> set[int]:
    """The rows after which a sentence passes over something, unless these rows go on into that, as a selection may."""
    gaps = set(document.omitted_after.intersection(rows))
    if followers := {row: after for row, after in pairwise(rows) if row in gaps}:
        running = np.zeros(len(document.words), bool)
        sentences = (*document.sentences, *(sentence for part in document.parts for sentence in part.abstract))
        running[np.concatenate([np.empty(0, int), *(sentence.words for sentence in sentences)])] = True
        gaps -= {row for row, after in followers.items() if not running[after]}
    return gaps


def _is_broken(text: str) -> bool:
    return text[-1] in HYPHENS and text[-2:-1].isalnum()


def _joined(head: str, tail: str, transcript: Transcript) -> str:
    """The two halves of a word. With no hyphen they may be two words after all, so they must spell one."""
    if _is_broken(head):
        return head[:-1] + transcript.hyphenation.joint(head, tail) + tail
    is_drop_cap = head[-1].isupper() and sum(map(str.isalnum, head)) == 1
    is_one_word = head[-1].isalpha() and transcript.hyphenation.is_word(head + tail)
    return head + tail if is_drop_cap or is_one_word else f"{head} {tail}"


def _single_gaps(words: Iterable[QuotedWord]) -> Iterator[QuotedWord]:
    """Gaps that follow one another become one."""
    held = None
    for word in words:
        if held and held.text == word.text == GAP:
            held = QuotedWord(GAP, held.rows + word.rows)
        else:
            if held:
                yield held
            held = word
    if held:
        yield held
