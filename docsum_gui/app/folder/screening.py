"""Learns from the reader's verdicts which documents of a pile are the most promising.

This is Rocchio's relevance feedback (1971). Documents are tf-idf vectors of length one, and a document's promise is its
dot product with the mean of those that were kept less the mean of those that were skipped.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from docsum_gui.app.folder.fingerprint import Fingerprint
from docsum_gui.core.marks import Verdict
from docsum_gui.core.words import Floats, Ints

K = TypeVar("K", bound=Hashable)

WANTED = {Verdict.KEEP: 1.0, Verdict.MAYBE: 0.4}  # a verdict's weight in the mean of the kept
REASONS = 3  # words that a row has room for


@dataclass(frozen=True)
class Promise(Generic[K]):
    """What was learned from one state of the verdicts."""

    scores: Mapping[K, float]
    vectors: Mapping[K, tuple[Ints, Floats]]  # each document's words, and the log of their counts plus one
    weights: Floats  # of each word: its idf times its part in the difference of the means
    vocabulary: list[str]

    def reasons(self, key: K) -> list[str]:
        """The words that raise a document most. One that is not promising has none."""
        if self.scores.get(key, 0) <= 0:
            return []
        words, frequencies = self.vectors[key]
        gains = frequencies * self.weights[words]
        return [self.vocabulary[words[place]] for place in np.argsort(-gains)[:REASONS] if gains[place] > 0]


class Screener(Generic[K]):
    """Use it from one thread at a time."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._vectors: dict[K, tuple[Ints, Floats]] = {}

    def add(self, key: K, fingerprint: Fingerprint) -> None:
        if words := [self._numbers.setdefault(word, len(self._numbers)) for word in fingerprint.words.split()]:
            self._vectors[key] = (np.array(words, np.int32), 1 + np.log(fingerprint.counts, dtype=np.float32))

    def learn(self, verdicts: Mapping[K, Verdict]) -> Promise[K] | None:
        """None until a document is wanted: skips alone would only bring up whatever is oddest."""
        vectors = dict(self._vectors)
        wanted = np.array([WANTED.get(verdicts[key], 0) if key in verdicts else 0 for key in vectors], float)
        skipped = np.array([verdicts.get(key) is Verdict.SKIP for key in vectors], float)
        if not wanted.any():
            return None
        words, frequencies = map(np.concatenate, zip(*vectors.values(), strict=True))
        lengths = np.array([len(own) for own, _ in vectors.values()])
        starts, holders = np.cumsum(lengths) - lengths, np.bincount(words)
        idf = np.log((len(vectors) + 1) / holders.clip(1), dtype=np.float32)
        idf[holders < 2] = 0  # such a word, often a misread one, ties its document to no other
        values = frequencies * idf[words]
        norms = np.sqrt(np.add.reduceat(values * values, starts)).clip(1e-9)
        shares = wanted / wanted.sum() - skipped / max(skipped.sum(), 1)
        judged = np.repeat(shares != 0, lengths)
        weighted = values[judged] * np.repeat((shares / norms)[shares != 0], lengths[shares != 0])
        direction = np.bincount(words[judged], weighted, len(idf)).astype(np.float32)
        scores = np.add.reduceat(values * direction[words], starts) / norms
        return Promise(dict(zip(vectors, scores.tolist(), strict=True)), vectors, direction * idf, list(self._numbers))
