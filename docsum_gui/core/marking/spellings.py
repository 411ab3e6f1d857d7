"""The reader's corrections of misread words."""

import re
from dataclasses import replace

import numpy as np

from docsum_gui.core.layout import Layout
from docsum_gui.core.marking.anchors import span_at
from docsum_gui.core.marking.marks import MarkKind, Marks, of_kind
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import NO_TERM

PUNCTUATED = re.compile(r"(\W*)(.*?)(\W*)", re.DOTALL)
CASES = (str.lower, str.capitalize, str.upper)


def respelled(transcript: Transcript, layout: Layout, marks: Marks) -> Transcript:
    """The transcript with the corrected words, which are beyond doubt."""
    if not (corrections := sorted(of_kind(marks, MarkKind.SPELLING))):
        return transcript
    text, confidence, others = list(transcript.text), transcript.confidence.copy(), dict(transcript.other_readings)
    for mark in corrections:
        for place, row in enumerate(span_at(layout, mark.anchor).tolist()):  # a later analysis may have split it
            text[row], confidence[row] = "" if place else mark.text, 1
            others.pop(row, None)
    return replace(transcript, text=text, confidence=confidence, other_readings=others)


def words_like(layout: Layout, transcript: Transcript, row: int) -> list[int]:
    """The other words that are read as this one is, and those of its class that are read with doubt."""
    words, letters = layout.words, _parts(transcript.text[row])[1].casefold()
    like = (words.term == words.term[row]) & (words.term != NO_TERM) & transcript.doubtful
    for other, text in enumerate(transcript.text if letters else ()):
        if letters in text.casefold() and _parts(text)[1].casefold() == letters:
            like[other] = True
    halves = words.continues | np.roll(words.continues, -1)
    return [other for other in np.flatnonzero(like & ~halves & ~words.covered).tolist() if other != row]


def corrected_alike(word: str, misread: str, correction: str) -> str:
    """A word corrected as another was. It keeps its own punctuation, and its case unless that was corrected."""
    (before, own, after), wrong, right = _parts(word), _parts(misread)[1], _parts(correction)[1]
    if any(case(wrong) == wrong and case(right) == right for case in CASES) and any(map(str.isalpha, own)):
        right = next((case(right) for case in CASES if case(own) == own), right)
    return before + right + after


def _parts(word: str) -> tuple[str, ...]:
    """The punctuation before a word, its letters, and the punctuation after."""
    match = PUNCTUATED.fullmatch(word)
    assert match, "the pattern takes any text"
    return match.groups()
