"""A document's body as flat arrays of words, which is all that ranking reads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docsum_gui.core.cues import Cue, among
from docsum_gui.core.document import Document, Span
from docsum_gui.core.scripts import UNSPACED
from docsum_gui.core.words import NO_TERM, Bools, Ending, Floats, Ints, Opening, Words
from docsum_gui.summary.characters import Characters
from docsum_gui.summary.curves import Values

END_SHARE, END_SENTENCES = 0.08, 5  # the opening and the close are that share of the text, and at least that long
SAMPLE = 200  # words, that tell a text's script


@dataclass(frozen=True)
class Prose:
    """The words of the body, in reading order. A broken word counts once, and a stray symbol not at all.

    Where there are no spaces, two characters that keep company are one word, like the halves of a broken one.
    Each array has one entry for each word, unless it says otherwise.
    """

    document: Document
    printed: tuple[Ints, Ints]  # every row of the body, halves and symbols too, and the sentence of each
    rows: Ints  # of the document's Words
    tails: Ints  # the same, but the second half of a broken word
    sentence: Ints
    term: Ints  # an index into `terms`, so that a part's cost does not grow with its file
    terms: Ints  # the layout's numbers for them, ascending; for a pair of characters, that of the first
    cue: Ints
    opening: Ints  # the likeliest Opening
    ending: Ints  # the likeliest Ending
    script: str  # of most of them
    characters: Characters | None  # if it has no spaces

    @classmethod
    def of(cls, document: Document) -> "Prose":
        words = document.words
        rows, sentence = printed = flattened([sentence.words for sentence in document.sentences])
        tails = np.where(words.continues[next_of(rows)], next_of(rows), rows)
        whole = (words.term[rows] != NO_TERM) & ~words.continues[rows]
        rows, tails = rows[whole], tails[whole]
        sentence, (terms, term) = sentence[whole], np.unique(words.term[rows], return_inverse=True)
        script = words.main_script(rows[:: len(rows) // SAMPLE + 1])
        if characters := Characters(document.layout, rows, sentence) if script in UNSPACED else None:
            pairs, base = characters.pairs, len(terms) + 1
            tails, kept = np.where(pairs, next_of(rows), tails), ~previous_of(pairs)
            keys, term = np.unique((term * base + pairs * (next_of(term) + 1))[kept], return_inverse=True)
            rows, tails, sentence, terms = rows[kept], tails[kept], sentence[kept], terms[keys // base]
        opening, ending = words.opening.take(rows, 0).argmax(axis=1), words.ending.take(tails, 0).argmax(axis=1)
        cue = words.cue[rows]
        return cls(document, printed, rows, tails, sentence, term, terms, cue, opening, ending, script, characters)

    @property
    def words(self) -> Words:
        return self.document.words

    @property
    def sentence_count(self) -> int:
        return len(self.document.sentences)

    @property
    def has_text(self) -> bool:
        return self.document.layout.route == "text"

    @property
    def term_count(self) -> int:
        return len(self.terms)

    @cached_property
    def frequency(self) -> Ints:
        """Of each term, in the body."""
        return np.bincount(self.term, minlength=self.term_count)

    @cached_property
    def width(self) -> Floats:
        """Of each term, in x-heights."""
        halves, (left, right) = np.array([self.rows, self.tails]), self.words.core.T
        head, tail = (right[halves] - left[halves]) / np.maximum(self.words.size[halves], 1e-3)
        return self.by_term(head + (self.tails != self.rows) * tail)

    @cached_property
    def length(self) -> Ints:
        """Of each sentence, in words."""
        return np.bincount(self.sentence, minlength=self.sentence_count)

    @cached_property
    def place(self) -> Ints:
        """Of each word in its sentence, from 0."""
        return np.arange(len(self.rows)) - (np.cumsum(self.length) - self.length)[self.sentence]

    @cached_property
    def is_last(self) -> Bools:
        """Whether each word closes its sentence."""
        return self.place == self.length[self.sentence] - 1

    @cached_property
    def paragraph(self) -> Ints:
        """Of each sentence, from 0 and with none skipped."""
        return renumbered(np.array([sentence.paragraph for sentence in self.document.sentences], np.intp))

    @cached_property
    def heading(self) -> Ints:
        """The last one before each sentence, or -1."""
        return np.array([sentence.heading for sentence in self.document.sentences], np.intp)

    @cached_property
    def is_number(self) -> Bools:
        """Of each term."""
        return self.by_term((self.opening == Opening.DIGIT) | (self.opening == Opening.SYMBOL)) > 0.5

    @cached_property
    def unpunctuated(self) -> Bools:
        """Whether each word runs straight on into the next."""
        return ~self.is_last & (next_of(self.opening) != Opening.BRACKET) & (self.ending == Ending.NONE)

    def has_cue(self, *cues: Cue) -> Bools:
        return self.cue == cues[0].value if len(cues) == 1 else among(self.cue, cues)

    def holds(self, *cues: Cue) -> Bools:
        """Whether each sentence has one of the cues."""
        return np.logical_or.reduce(self._cues_held[list(cues)])

    @cached_property
    def _cues_held(self) -> Bools:
        held = np.zeros((len(Cue), self.sentence_count), bool)
        held[self.cue, self.sentence] = True
        return held

    def any_in(self, words: Bools) -> Bools:
        """Whether each sentence has one of those words."""
        return np.bincount(self.sentence[words], minlength=self.sentence_count) > 0

    def share_in(self, values: Floats | Bools) -> Floats:
        """The mean over each sentence's words."""
        return self.by_sentence(values) / np.maximum(self.length, 1)

    def by_sentence(self, values: Floats | Bools) -> Floats:
        """The sum over each sentence's words."""
        return np.bincount(self.sentence, values, self.sentence_count).astype(float, copy=False)

    def by_term(self, values: Floats | Bools) -> Floats:
        """The mean over each term's words."""
        return np.bincount(self.term, values, self.term_count) / np.maximum(self.frequency, 1)


def flattened(spans: list[Span]) -> tuple[Ints, Ints]:
    """The rows of all the spans, and the index of the span that each came from."""
    rows = np.concatenate([np.zeros(0, np.intp), *spans])
    return rows, np.repeat(np.arange(len(spans)), np.array([len(span) for span in spans], np.intp))


def next_of(values: Values) -> Values:
    """The item after each, and after the last the first. `np.roll` takes several times as long."""
    return np.concatenate([values[1:], values[:1]])


def previous_of(values: Values) -> Values:
    return np.concatenate([values[-1:], values[:-1]])


def renumbered(runs: Ints) -> Ints:
    """Number the runs of equal values from 0."""
    return np.cumsum(np.diff(runs, prepend=runs[:1]) != 0)


def places_in(runs: Ints) -> tuple[Ints, Ints]:
    """How many of its run come before each item, and how many after. The runs' numbers ascend."""
    index = np.arange(len(runs))
    return index - np.searchsorted(runs, runs), np.searchsorted(runs, runs, "right") - 1 - index


def firsts(keys: Ints, among: Bools) -> Bools:
    """Which items are the first with their key, of those `among`."""
    first = np.zeros(len(keys), bool)
    first[np.flatnonzero(among)[np.unique(keys[among], return_index=True)[1]]] = True
    return first


def distinct_pairs(these: Ints, those: Ints) -> tuple[Ints, Ints]:
    """Each pair once, in order. Sorting is several times quicker here than the hashing of `np.unique`."""
    base = int(those.max(initial=0)) + 1
    keys = np.sort(these.astype(np.int64) * base + those)
    return np.divmod(keys[np.diff(keys, prepend=-1) != 0], base)


def ends_of(count: int) -> tuple[Bools, Bools]:
    """Which sentences are in the opening, and which in the close."""
    opening = np.arange(count) < max(END_SHARE * count, END_SENTENCES)
    return opening, opening[::-1]
