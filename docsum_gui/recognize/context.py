"""Settling the words that the network left in doubt, by what the rest of the document shows.

A spelling's weight is the network's probability, times its likelihood as a word of this document, times the votes of
the word's class, times how often this document's type is misread in just that way. Clear words are never changed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui.model.words import Bools, Floats, Ints, Words
from docsum_gui.recognize.decoding import Candidates
from docsum_gui.recognize.lexicon import lexicon_for

TRUSTED = 0.9  # the sureness from which a word counts towards the document's vocabulary
OWN_SHARE = 0.5  # of a word's likelihood that comes from the document, the rest coming from the word lists
UNLISTED = 3e-9  # the frequency of a word that is in no list: a tenth of that of the rarest that are
NUMBER = 3e-5  # that of any number, so that no number is preferred to another
CONTEXT_WEIGHT = 0.5  # the power of the likelihood; below 1, since the network knows something of spelling already
ODD_CASE = 0.1  # times the weight of a spelling such as "wOrd"
VOTE_WEIGHT = 8  # times the weight of a spelling that all the rest of a large class have
CONFUSION_PRIOR = 1.5  # words; a confusion must be seen about this often before it counts
_RUNS = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"\d+(?:st|nd|rd|th|d|s)?")
_ODD_CASE = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}")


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
    chance: Floats  # of each spelling, after context
    known: Floats  # 1 where the spelling is made of numbers and of words that are listed or recur, and else 0
    agreement: Floats  # of the rest of its class: from -1, all against, to 1, all for


def settle(text: Sequence[str], sureness: Floats, candidates: Mapping[int, Candidates], words: WordLinks) -> Settled:
    text, chance = list(text), sureness.astype(float)
    halves = _other_halves(words, text)
    whole = [_whole(spelling, halves.get(row)) for row, spelling in enumerate(text)] if halves else text.copy()
    rows = [row for row, found in candidates.items() for _ in found]
    options = [spelling for found in candidates.values() for spelling, _ in found]
    whole_options = [_whole(spelling, halves.get(row)) for row, spelling in zip(rows, options, strict=True)]
    counted = ((sureness >= TRUSTED) & ~words.continues).tolist()
    vocabulary = _Vocabulary(
        [word for word, sure in zip(whole, counted, strict=True) if sure], [*whole, *whole_options]
    )
    terms = words.term.tolist()
    votes = _Votes(terms, [vocabulary.bare[word] for word in whole], sureness.tolist())

    if rows:
        seen = np.array([odds for found in candidates.values() for _, odds in found])
        weights = seen * [
            vocabulary.likelihood(option, whole[row] if counted[row] else "") ** CONTEXT_WEIGHT
            * VOTE_WEIGHT ** votes.share(row, vocabulary.bare[option])
            for row, option in zip(rows, whole_options, strict=True)
        ]
        word = np.cumsum(np.diff(rows, prepend=rows[0]) != 0)
        edits = [_edit(text[row], option) for row, option in zip(rows, options, strict=True)]
        posterior = _adapted(seen, weights, word, edits)
        order = np.lexsort((-posterior, word))
        for best in order[np.flatnonzero(np.diff(word, prepend=-1))].tolist():
            row = rows[best]
            text[row], whole[row], chance[row] = options[best], whole_options[best], 0
        # Spellings that differ only in case or punctuation are one word to a search.
        for row, option, share in zip(
            rows, whole_options, (posterior * np.bincount(word, seen)[word]).tolist(), strict=True
        ):
            chance[row] += share * (vocabulary.bare[option] == vocabulary.bare[whole[row]])
    known = np.array([vocabulary.known[word] for word in whole], float)
    return Settled(
        text, chance, known, np.array([votes.agreement(row, vocabulary.bare[w]) for row, w in enumerate(whole)])
    )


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


class _Vocabulary:
    """How likely each of some spellings is, by the document's clear words and the word lists of its languages."""

    def __init__(self, clear: Sequence[str], spellings: Sequence[str]) -> None:
        self.runs = {spelling: _RUNS.findall(spelling.casefold()) for spelling in dict.fromkeys(spellings)}
        self.bare = {spelling: "".join(runs) for spelling, runs in self.runs.items()}
        running = [run for spelling in clear for run in self.runs[spelling]]
        self.counts, self.total = Counter(running), len(running) + 1000  # a short text says little of its vocabulary
        distinct = list(dict.fromkeys(run for runs in self.runs.values() for run in runs))
        listed = lexicon_for([run for run in running if run.isalpha()]).frequencies(distinct)
        self.listed = dict(zip(distinct, listed.tolist(), strict=True))
        self.known = {
            spelling: all(self.listed[run] or self.counts[run] > 1 or run.isdigit() for run in runs)
            for spelling, runs in self.runs.items()
        }

    def likelihood(self, spelling: str, own: str) -> float:
        """`own` is what this very word added to the counts, which is no evidence for it."""
        likelihood = ODD_CASE if _ODD_CASE.search(spelling) else 1.0
        runs = self.runs[spelling]
        for run in runs:
            if _NUMBER.fullmatch(run):
                likelihood *= NUMBER
            else:
                count = self.counts[run] - (run in self.runs.get(own, ()))
                likelihood *= OWN_SHARE * count / self.total + (1 - OWN_SHARE) * self.listed[run] + UNLISTED
        return likelihood if runs else NUMBER


class _Votes:
    """How the words of each class were spelled, each vote weighted by its sureness."""

    def __init__(self, terms: list[int], spellings: list[str], sureness: list[float]) -> None:
        self.ballots = list(zip(terms, spellings, sureness, strict=True))
        self.votes: defaultdict[tuple[int, str], float] = defaultdict(float)
        self.totals: defaultdict[int, float] = defaultdict(float)
        for term, spelling, weight in self.ballots:
            self.votes[term, spelling] += weight
            self.totals[term] += weight

    def share(self, row: int, spelling: str) -> float:
        """Of the other votes in a row's class. Numbers get none: a class may hold two that differ in one digit."""
        term, own, weight = self.ballots[row]
        if term < 0 or spelling.isdigit():
            return 0
        return (self.votes.get((term, spelling), 0) - weight * (own == spelling)) / (self.totals[term] - weight + 1)

    def agreement(self, row: int, spelling: str) -> float:
        term, _, weight = self.ballots[row]
        if term < 0 or spelling.isdigit():
            return 0
        others = self.totals[term] - weight
        return 2 * self.share(row, spelling) - others / (others + 1)


def _edit(read: str, other: str) -> tuple[str, str]:
    """What differs between two spellings: ("c", "e") for "thc" and "the"."""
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
