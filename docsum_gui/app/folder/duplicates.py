"""Tells the same document scanned twice, by the words that were read from each scan."""

from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

import numpy as np

from docsum_gui.app.folder.fingerprint import MAX_NUMBERS, SKETCH_SIZE, Fingerprint

K = TypeVar("K", bound=Hashable)

MIN_LENGTH = 30  # words; a cover or a stamp says too little
MIN_SHARED = 0.3  # Jaccard similarity of shingles: two readings that each miss one word in ten reach 0.36
MIN_LENGTH_RATIO = 0.75  # of the shorter to the longer; below it one only quotes or holds the other
MIN_SHARED_NUMBERS = 0.4  # Jaccard similarity; form letters share their words, but not their dates and sums
MAX_COMPARED = 20  # of the most alike: a folder may hold thousands of one form


class DuplicateFinder(Generic[K]):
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
