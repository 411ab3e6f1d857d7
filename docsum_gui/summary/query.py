"""What the reader asks about, typed or clicked, as places in one document."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.core.document import Document, Span
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import NO_TERM


@dataclass(frozen=True)
class Query:
    text: str  # as it is shown; empty for a clicked word whose spelling is unknown
    words: tuple[tuple[int, ...], ...]  # for each word that is asked for, the rows at which the layout has it


def typed_query(text: str, document: Document, transcript: Transcript) -> Query:
    """Words match by their stems, without case or accents. Stop words count only where there are no others."""
    from docsum_gui.summary.stems import asked_stems, rows_by_stem

    asked = asked_stems(text)
    found = rows_by_stem(asked, transcript.text, document.words.continues)
    return Query(" ".join(text.split()), tuple(found[stem] for stem in asked))


def clicked_query(document: Document, span: Span, text: str = "") -> Query:
    """A word or a phrase of the document stands for all the words of its classes. No spelling is needed."""
    terms = document.words.term
    asked = dict.fromkeys(term for term in terms[span].tolist() if term != NO_TERM)
    return Query(text, tuple(tuple(np.flatnonzero(terms == term).tolist()) for term in asked))
