"""What a folder keeps of each document's text: enough to order the pile and to tell a second scan of it."""

import zlib
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

import numpy as np

from docsum_gui.core.words import Ints
from docsum_gui.search.tokens import stop_list, tokens_of

K = TypeVar("K", bound=Hashable)

MAX_WORDS = 600  # the most frequent; on articles, 1,500 order the pile only a little better
MIN_LETTERS = 3  # shorter words are symbols, or function words of some language
SHINGLE = 3  # words; two documents on one subject share many pairs, but few triples
SKETCH_SIZE = 128  # hashes, which estimate a Jaccard similarity to within about 0.04
MAX_NUMBERS = 64  # more than a letter or an invoice holds
MIN_LENGTH = 30  # words; a cover or a stamp says too little
MIN_SHARED = 0.3  # Jaccard similarity of shingles: two readings that each miss one word in ten reach 0.36
MIN_LENGTH_RATIO = 0.75  # of the shorter to the longer; below it one only quotes or holds the other
MIN_SHARED_NUMBERS = 0.4  # Jaccard similarity; form letters share their words, but not their dates and sums
MAX_COMPARED = 20  # of the most alike: a folder may hold thousands of one form


@dataclass(frozen=True, slots=True)
class Fingerprint:
    words: str  # the most frequent, between spaces
    counts: Ints  # of each of them
    length: int  # of the whole text, in words
    sketch: Ints  # the MinHash of its shingles (Broder, 1997)
    numbers: Ints  # the lowest hashes of its words with a digit, sorted

    @classmethod
    def of(cls, text: str) -> Self:
        tokens, stop_words = tokens_of(text), stop_list()
        content = (word for word in tokens if len(word) >= MIN_LETTERS and word.isalpha() and word not in stop_words)
        common = Counter(content).most_common(MAX_WORDS)
        shingles = _hashes(map(" ".join, zip(*(tokens[start:] for start in range(SHINGLE)), strict=False)))
        factors = np.random.default_rng(0).integers(1 << 32, size=(SKETCH_SIZE, 2), dtype=np.uint32) | np.uint32(1)
        sketch = [((shingles ^ salt) * factor).min(initial=0xFFFFFFFF) for salt, factor in factors]
        return cls(
            " ".join(word for word, _ in common),
            np.array([count for _, count in common], np.int32),
            len(tokens),
            np.array(sketch, np.uint32),
            _hashes(word for word in tokens if not word.isalpha())[:MAX_NUMBERS].copy(),
        )


class DuplicateFinder(Generic[K]):
    """Tells the same document scanned twice, by the words that were read from each scan."""

    def __init__(self) -> None:
        self._seen: list[tuple[K, Fingerprint]] = []
        self._sketches = np.empty((0, SKETCH_SIZE), np.uint32)  # with spare rows at its end

    def add(self, key: K, fingerprint: Fingerprint) -> Iterator[K]:
        """Take in a document, and return the earlier ones that are the same, the most alike first."""
        if fingerprint.length < MIN_LENGTH:
            return iter(())
        count = len(self._seen)
        shared = np.count_nonzero(self._sketches[:count] == fingerprint.sketch, axis=1)
        close = np.flatnonzero(shared >= MIN_SHARED * SKETCH_SIZE)
        alike = [self._seen[index] for index in close[np.argsort(-shared[close], kind="stable")[:MAX_COMPARED]]]
        if count == len(self._sketches):
            self._sketches = np.resize(self._sketches, (2 * count + 1, SKETCH_SIZE))
        self._sketches[count] = fingerprint.sketch
        self._seen.append((key, fingerprint))
        return (other for other, its in alike if other != key and _agree(its, fingerprint))


def _agree(one: Fingerprint, other: Fingerprint) -> bool:
    """Whether two documents with much the same wording also have the same length and numbers."""
    if min(one.length, other.length) < MIN_LENGTH_RATIO * max(one.length, other.length):
        return False
    first, second = set(one.numbers.tolist()), set(other.numbers.tolist())
    sample = sorted(first | second)[:MAX_NUMBERS]  # the lowest of both: each has listed any of these that it holds
    return len(first & second & set(sample)) >= MIN_SHARED_NUMBERS * len(sample)


def _hashes(texts: Iterable[str]) -> Ints:
    return np.unique(np.fromiter((zlib.crc32(text.encode(errors="replace")) for text in texts), np.uint32))
