"""Which sentences of a document a human summary matches (Kupiec, Pedersen and Chen, section 3)."""

import re
from collections.abc import Sequence
from enum import Enum
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.formats.plain import paragraphs
from docsum_gui.pages.text.terms import stems
from docsum_gui.pages.text.word_forms import cue_spellings, word_form
from docsum_gui.summary.stopwords import is_listed

MATCH = 0.5  # Dice overlap
INCOMPLETE_MATCH = 0.3
MIN_CONTENT_WORDS = 2  # with fewer it is a label, such as "Methods", and no sentence
PROBLEM_SHARE, DONE_SHARE = 0.4, 0.6  # of an abstract, after which it has told the problem, and what was done
OWN_WORK = re.compile(r"(?i)\b(we|our|here|aims?|objectives?|purpose|was|were|(this|present) (study|paper|work))\b")
FINDING = re.compile(r"(?i)\b(result|f[io]u?nd|show|reveal|significant|observed|indicat|(high|low)e(r|st))|%")

Content = frozenset[str]  # a sentence's stemmed content words


class MatchKind(Enum):
    DIRECT = "direct"
    JOIN = "join"
    INCOMPLETE = "incomplete"
    UNMATCHABLE = "unmatchable"


class Match(NamedTuple):
    """What became of one sentence of the summary."""

    kind: MatchKind
    sentences: tuple[int, ...] = ()  # one if direct, two if a join


def align(summary: Sequence[Content], document: Sequence[Content]) -> tuple[tuple[Match, ...], Floats]:
    """A match for each sentence of the summary, and the overlap of each with each sentence of the document."""
    neighbours = [first | second for first, second in pairwise(document)]
    singly, jointly = _dice(summary, document), _dice(summary, neighbours)
    return tuple(map(_match, singly, jointly)), singly


def summary_sentences(text: str) -> list[str]:
    sentences = (sentence for paragraph in paragraphs(text) for sentence in _splitter().tokenize(paragraph))
    return [sentence for sentence in sentences if len(content_of(sentence)) >= MIN_CONTENT_WORDS]


def roles_in_abstract(sentences: Sequence[str]) -> Ints:
    """The index in ROLES of each. An abstract tells the problem, then what was done, then what was found."""
    count = len(sentences)
    latest = round(PROBLEM_SHARE * count)
    done = next((place for place in range(latest) if OWN_WORK.search(sentences[place])), latest)
    latest = max(round(DONE_SHARE * count), done + 1)
    found = next((place for place in range(done + 1, min(latest, count)) if FINDING.search(sentences[place])), latest)
    return np.digitize(np.arange(count), (done, found))


def content_of(text: str) -> Content:
    return frozenset(filter(None, map(content_stem, text.split())))


@lru_cache(maxsize=1 << 17)
def content_stem(word: str) -> str:
    """Empty for a stop word or a symbol."""
    return "" if is_listed(word) else stems([word_form(word).core])[0]


def _dice(summary: Sequence[Content], document: Sequence[Content]) -> Floats:
    overlaps = [2 * len(one & other) / max(len(one) + len(other), 1) for one in summary for other in document]
    return np.array(overlaps).reshape(len(summary), len(document))


def _match(singly: Floats, jointly: Floats) -> Match:
    if singly.max(initial=0) >= MATCH:
        return Match(MatchKind.DIRECT, (int(singly.argmax()),))
    if jointly.max(initial=0) >= MATCH:
        first = int(jointly.argmax())
        return Match(MatchKind.JOIN, (first, first + 1))
    return Match(MatchKind.INCOMPLETE if singly.max(initial=0) >= INCOMPLETE_MATCH else MatchKind.UNMATCHABLE)


@cache
def _splitter() -> Any:
    """Punkt, with our own abbreviations in place of trained data."""
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = {word[:-1] for word in cue_spellings() if word.endswith(".")} | {"al", "fig", "u.s"}
    return PunktSentenceTokenizer(parameters)
