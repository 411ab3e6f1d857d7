"""Settling the words that the network left in doubt, by what the rest of the document shows.

A spelling's weight is the network's probability, times its likelihood as a word of this document, times the votes of
the word's class, times how often this document's type is misread in just that way. Clear words are never changed.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import compress
from string import ascii_lowercase
from typing import Self

import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints, Words
from docsum_gui.recognize.alphabet import FRACTIONS, LOWERED, RAISED
from docsum_gui.recognize.consistency import cases, consistent
from docsum_gui.recognize.decoding import Candidates
from docsum_gui.recognize.lexicon import lexicon_for
from docsum_gui.vision.groups import least_of_each

TRUSTED = 0.9  # the sureness from which a word counts towards the document's vocabulary
UNSURE = 0.7  # the network's probability below which a spelling such as "colleGe" or "178o" is not believed
OWN_SHARE = 0.5  # of a word's likelihood that comes from the document, the rest coming from the word lists
UNLISTED = 3e-9  # the frequency of a word that is in no list: a tenth of that of the rarest that are
CODE = 1e-6  # that of a mixture of letters and digits, such as p53
NUMBER = 5e-4  # that of any number, so that none is preferred to another, and the most for a lone letter
OFF_LINE = 5e-5  # that of a raised or lowered figure or a fraction, which a quote or an asterisk may resemble
FREQUENT = 1e-3  # a word so frequent costs nothing, or a spelling would gain by losing its hyphens and slashes
CONTEXT_WEIGHT = 0.5  # the power of the likelihood; below 1, since the network knows something of spelling already
ODD_CASE = 0.02  # times the weight of a spelling such as "wOrd"
ODD_LETTER = 0.003  # times the frequency of an unlisted word with a digit, or a letter that the document lacks
VOTE_WEIGHT = 8  # times the weight of a spelling that all the rest of a large class have
CONFUSION_PRIOR = 1.5  # words; a confusion must be seen about this often before it counts
_OFF_LINE = "".join([*RAISED.values(), *LOWERED.values(), FRACTIONS])
_RUNS = re.compile(rf"[^\W_{_OFF_LINE}]+|[{_OFF_LINE}]+")
_NOTE_MARK = re.compile(rf"(?<=[^\W\d]{{3}})[{_OFF_LINE}]+$")
_NUMBER = re.compile(rf"\d+(?:st|nd|rd|th|d|s)?|[{_OFF_LINE}]+")
_DIGIT_IN_WORD = re.compile(r"^[0158][a-z]{4}|[a-z][0158]+[a-z]{2}")  # as in "0thers" and "g00se"
_ODD_CASE = re.compile(r"[a-z][A-Z]|[A-Z]{2}(?!s\b)[a-z]")


@dataclass(frozen=True)
class WordLinks:
    """What spelling needs of `Words`: which belong together."""

    leaf: Ints
    line: Ints
    term: Ints
    continues: Bools
    covered: Bools

    @classmethod
    def of(cls, words: Words) -> Self:
        return cls(words.leaf, words.line, words.term, words.continues, words.covered)

    @classmethod
    def apart(cls, count: int) -> Self:
        """That many words of which nothing is known."""
        return cls(np.zeros(count, int), np.arange(count) // 10, np.arange(count), *np.zeros((2, count), bool))


@dataclass(frozen=True)
class Settled:
    text: list[str]
    seen: Floats  # the network's probability of what it read
    chance: Floats  # of each spelling, after context
    known: Floats  # 1 where the spelling is made of numbers and of words that are listed or recur, and else 0
    agreement: Floats  # of the rest of its class: from -1, all against, to 1, all for


def settle(text: Sequence[str], sureness: Floats, candidates: Mapping[int, Candidates], words: WordLinks) -> Settled:
    """Choose among the candidates of each row that has them. The rows are in rising order."""
    text, chance, halves = list(text), sureness.astype(float), _other_halves(words, text)
    rows = np.array([row for row, found in candidates.items() for _ in found], int)
    options = [spelling for found in candidates.values() for spelling, _ in found]
    seen = np.array([odds for found in candidates.values() for _, odds in found])
    whole = [_whole(spelling, halves.get(row)) for row, spelling in enumerate(text)]
    whole_options = [_whole(spelling, halves.get(row)) for row, spelling in zip(rows.tolist(), options, strict=True)]

    counted = sureness >= TRUSTED
    counted[list(halves)] = False
    vocabulary = _Vocabulary(list(compress(whole, counted.tolist())), [*whole, *whole_options])
    bare, bare_options = vocabulary.numbers(whole), vocabulary.numbers(whole_options)
    votes = _Votes(words.term, bare, sureness)
    if len(rows):
        likelihoods = [
            vocabulary.likelihood(option, whole[row] if counted[row] else "")
            for row, option in zip(rows.tolist(), whole_options, strict=True)
        ]
        weights = seen * np.power(likelihoods, CONTEXT_WEIGHT) * VOTE_WEIGHT ** votes.share(rows, bare_options)
        word = np.cumsum(np.diff(rows, prepend=rows[0]) != 0)
        edits = [_edit(text[row], option) for row, option in zip(rows.tolist(), options, strict=True)]
        posterior = _adapted(seen, weights, word, edits)
        best = least_of_each(-posterior, word)
        for row, option in zip(rows[best].tolist(), best.tolist(), strict=True):
            text[row], whole[row] = options[option], whole_options[option]
            if seen[option] < UNSURE:
                text[row] = consistent(text[row])
        bare[rows[best]] = bare_options[best]
        # Spellings that differ only in case or punctuation are one word to a search.
        chance[rows[best]] = np.bincount(word, posterior * (bare_options == bare[rows])) * np.bincount(word, seen)
    return Settled(text, sureness, chance, np.array(list(map(vocabulary.knows, whole)), float), votes.agreement(bare))


def likeliest_words(text: Sequence[str], doubts: Sequence[Candidates]) -> list[str]:
    """The choice among each word's candidates, where all that is known of the document is some of its `text`."""
    vocabulary = _Vocabulary(text, [*text, *(spelling for found in doubts for spelling, _ in found)])

    def weight(candidate: tuple[str, float], read: str) -> float:
        return float(candidate[1] * vocabulary.likelihood(candidate[0], read) ** CONTEXT_WEIGHT)

    return [max(found, key=partial(weight, read=found[0][0]))[0] for found in doubts]


def _other_halves(words: WordLinks, text: Sequence[str]) -> dict[int, tuple[str, str]]:
    """For each half of a word that is broken at a line's end, what comes before it and after it in the whole word."""
    ends = np.flatnonzero(np.diff(words.line, append=-1))
    heads = {(words.leaf[row], words.term[row]): row for row in ends.tolist() if text[row].endswith("-")}
    halves = {}
    for tail in np.flatnonzero(words.continues).tolist():
        if (head := heads.get((words.leaf[tail], words.term[tail]))) is not None:
            halves[head], halves[tail] = ("", text[tail]), (text[head][:-1], "")
    return halves


def _whole(spelling: str, half: tuple[str, str] | None) -> str:
    return spelling if half is None else half[0] + (spelling.removesuffix("-") if half[1] else spelling) + half[1]


def _runs(spelling: str) -> list[str]:
    """Its runs of letters and digits, case-folded. What is raised or lowered is a run of its own."""
    if spelling.isascii():
        return [spelling.lower()] if spelling.isalnum() else _RUNS.findall(spelling.lower())
    return _RUNS.findall(unicodedata.normalize("NFC", spelling.casefold()))


def _bare(runs: list[str]) -> str:
    """What the prints of one class share: a footnote's mark is no part of its word."""
    return runs[0] if len(runs) == 1 else _NOTE_MARK.sub("", "".join(runs))


class _Vocabulary:
    """How likely each of some spellings is, by the document's clear words and the word lists of its languages."""

    def __init__(self, clear: Sequence[str], spellings: Sequence[str]) -> None:
        self.runs = {spelling: _runs(spelling) for spelling in dict.fromkeys(spellings)}
        seen: dict[str, int] = {}
        self.bare = {
            spelling: seen.setdefault(bare := _bare(runs), len(seen) + 1) * (-1 if bare.isnumeric() else 1)
            for spelling, runs in self.runs.items()
        }
        running = [run for spelling in clear for run in self.runs[spelling]]
        self.counts, self.total = Counter(running), len(running) + 1000  # a short text says little of its vocabulary
        distinct = list(dict.fromkeys(run for runs in self.runs.values() for run in runs))
        listed = lexicon_for([run for run in running if run.isalpha()]).frequencies(distinct)
        self.listed = dict(zip(distinct, listed.tolist(), strict=True))
        self.letters = {
            *ascii_lowercase,
            *"".join(run for run in self.counts if self.listed[run] or self.counts[run] > 2),
        }
        self._known = {run for run in distinct if self.listed[run] or self.counts.get(run, 0) > 1 or run.isnumeric()}
        self._of_run = cache(self._run_likelihood)

    def knows(self, spelling: str) -> bool:
        return self._known.issuperset(self.runs[spelling])

    def numbers(self, spellings: Sequence[str]) -> Ints:
        """One for all spellings with the same letters and digits. It is negative if there are only digits."""
        return np.fromiter(map(self.bare.__getitem__, spellings), np.int64, len(spellings))

    def likelihood(self, spelling: str, own: str) -> float:
        """`own` is what this very word added to the counts, which is no evidence for it."""
        likelihood = ODD_CASE if not spelling[1:].islower() and _ODD_CASE.search(cases(spelling)) else 1.0
        own_runs = self.runs.get(own, ())
        for run in self.runs[spelling]:
            likelihood *= self._of_run(run, run in own_runs)
        return likelihood

    def _run_likelihood(self, run: str, is_own: bool) -> float:
        if _NUMBER.fullmatch(run):
            return (NUMBER if run.isascii() else OFF_LINE) / FREQUENT
        count = self.counts.get(run, 0) - is_own
        frequency = OWN_SHARE * count / self.total + (1 - OWN_SHARE) * self.listed[run]
        frequency += UNLISTED if (worded := run.isalpha() or _DIGIT_IN_WORD.search(run)) else CODE
        if worded and not (self.listed[run] or self.letters.issuperset(run)):
            frequency *= ODD_LETTER
        return min(frequency, NUMBER if len(run) == 1 else FREQUENT) / FREQUENT


class _Votes:
    """How the words of each class were spelled, each vote weighted by its sureness.

    Numbers are not voted on: a class may hold two that differ in one digit.
    """

    def __init__(self, term: Ints, spelling: Ints, sureness: Floats) -> None:
        self.term, self.spelling, self.sureness = term.astype(np.int64), spelling.copy(), sureness
        self.pairs, pair = np.unique((self.term << 32) + spelling, return_inverse=True)
        self.votes = np.bincount(pair, sureness)
        self.others = np.bincount(term + 1, sureness)[term + 1] - sureness

    def share(self, rows: Ints, spelling: Ints) -> Floats:
        """Of the other votes in each row's class, that for a spelling. It is less in a small class."""
        pairs = (self.term[rows] << 32) + spelling
        places = np.searchsorted(self.pairs, pairs).clip(max=len(self.pairs) - 1)
        votes = self.votes[places] * (self.pairs[places] == pairs) - self.sureness[rows] * (
            self.spelling[rows] == spelling
        )
        return np.where((self.term[rows] < 0) | (spelling < 0), 0, votes / (self.others[rows] + 1))

    def agreement(self, spelling: Ints) -> Floats:
        share = self.share(np.arange(len(spelling)), spelling)
        return np.where((self.term < 0) | (spelling < 0), 0, 2 * share - self.others / (self.others + 1))


def _edit(read: str, other: str) -> tuple[str, str]:
    """What differs between two spellings: ("c", "e") for "thc" and "the"."""
    if read == other:
        return "", ""
    while read and read[0] == other[:1]:
        read, other = read[1:], other[1:]
    while read and read[-1] == other[-1:]:
        read, other = read[:-1], other[:-1]
    return read, other


def _adapted(seen: Floats, weights: Floats, word: Ints, edits: list[tuple[str, str]]) -> Floats:
    """Each spelling's share of its word, after learning which confusions this document's type is prone to.

    Where context chose "e" over "c" more often than the network expected, so it should in names, which have no context.
    """
    numbers = {edit: number for number, edit in enumerate(dict.fromkeys(edits))}
    kind = np.array([numbers[edit] for edit in edits])
    posterior = weights / np.bincount(word, weights)[word]
    found, expected = (np.bincount(kind, each)[kind] - each + CONFUSION_PRIOR for each in (posterior, seen))
    weights = weights * np.where(kind == numbers.get(("", "")), 1, found / expected)
    return weights / np.bincount(word, weights)[word]
