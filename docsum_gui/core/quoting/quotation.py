"""The one place where words become a quotation, so that each shows what it leaves out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from docsum_gui.core.document import Document, Span
from docsum_gui.core.quoting.gaps import find_gaps
from docsum_gui.core.quoting.hyphenation import common_words
from docsum_gui.core.quoting.writing import joined
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import GAP, HYPHENS, NO_TERM

Rows = tuple[int, ...]

CONTROLS = dict.fromkeys((*range(0x20), *range(0x7F, 0xA0)), "\ufffd")  # what a font with no map to Unicode gives
REPEATED_GAPS = re.compile(f"{re.escape(GAP)}(?: ?{re.escape(GAP)})+")


class QuotedWord(NamedTuple):
    """A whole word as it is quoted, or a gap."""

    text: str
    rows: Rows  # two for a broken word; none for a gap where ink is passed over
    doubtful: bool = False


class Quotation(NamedTuple):
    """Some words of a document, as the sheet, the clipboard, the JSON and every export give them."""

    rows: Rows
    gaps: Rows  # the rows after which it passes over ink
    words: Sequence[QuotedWord]  # whole, with a GAP for whatever is covered, passed over or unspelled

    @property
    def text(self) -> str:
        return joined(word.text for word in self.words)


def quotations(document: Document, spans: Sequence[Span], transcript: Transcript | None = None) -> list[Quotation]:
    """The quotation of each span. Without a transcript they have no `words`."""
    keys, known = [tuple(span.tolist()) for span in spans], document.known_gaps
    new = {rows: span for rows, span in zip(keys, spans, strict=True) if rows not in known}
    known.update(zip(new, (tuple(gaps.tolist()) for gaps in find_gaps(document, [*new.values()])), strict=True))
    return [
        Quotation(rows, known[rows], _words(document, span, known[rows], transcript))
        for rows, span in zip(keys, spans, strict=True)
    ]


def quote(document: Document, span: Span, transcript: Transcript) -> str:
    """The text of one span's quotation."""
    return quotations(document, [span], transcript)[0].text


def quote_line(document: Document, rows: Span, transcript: Transcript) -> str:
    """One printed line as it stands: a broken word stays broken, and a formula below it leaves no mark."""
    texts = (text for text in _texts(document, rows, transcript) if text)
    return REPEATED_GAPS.sub(GAP, joined(texts))


def _texts(document: Document, span: Span, transcript: Transcript) -> list[str]:
    """Each row's text, without control characters, or GAP if it is covered or is a word that could not be spelled."""
    covered = document.words.covered[span].tolist()
    lost = (transcript.doubtful[span] & (document.words.term[span] != NO_TERM)).tolist()
    return [
        GAP if is_covered else transcript.text[row].translate(CONTROLS) or GAP * is_lost
        for row, is_covered, is_lost in zip(span.tolist(), covered, lost, strict=True)
    ]


def _words(document: Document, span: Span, gaps: Rows, transcript: Transcript | None) -> list[QuotedWord]:
    if transcript is None:
        return []
    words, rows = document.words, span.tolist()
    columns = (column[span].tolist() for column in (words.continues, words.line, transcript.doubtful))
    whole: list[QuotedWord] = []
    last_line = None
    for row, text, continues, line, doubtful in zip(rows, _texts(document, span, transcript), *columns, strict=True):
        before = whole[-1] if whole and GAP not in (text, whole[-1].text) else None
        follows_break = before and line != last_line and _is_broken(before.text) and text[:1].isalnum()
        if not text:  # a speck, or the rest of the word before it
            if before and line == last_line:
                whole[-1] = before._replace(rows=(*before.rows, row))
        elif before and (continues or follows_break):
            whole[-1] = QuotedWord(
                _whole(before.text, text, transcript), (*before.rows, row), before.doubtful or doubtful
            )
        else:
            whole.append(QuotedWord(text, (row,), doubtful and text != GAP))
        if row in gaps:
            whole.append(QuotedWord(GAP, ()))
        last_line = line if text else last_line
    return list(_single_gaps(whole))


def _is_broken(text: str) -> bool:
    return text[-1] in HYPHENS and text[-2:-1].isalnum()


def _whole(head: str, tail: str, transcript: Transcript) -> str:
    """The two halves of a word. With no hyphen they may be two words after all, so they must spell one."""
    if _is_broken(head):
        return head[:-1] + transcript.hyphenation.joint(head, tail) + tail
    is_drop_cap = head[-1].isupper() and sum(map(str.isalnum, head)) == 1
    is_drop_cap &= head[-1] not in "AIO" or tail.lower().rstrip(",;:") not in common_words()  # "A ship", but "A|fter"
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
