"""Learns from the reader's verdicts which documents of a pile are the most promising.

This is Rocchio's relevance feedback (1971). Documents are tf-idf vectors of length one, and a document's relevance is
its dot product with the mean of those that were kept less the mean of those that were skipped.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from docsum_gui.app.background import Background, Tasks
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.fingerprint import Fingerprint
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.marking.marks import Verdict
from docsum_gui.core.words import Floats, Ints

K = TypeVar("K", bound=Hashable)

WANTED = {Verdict.KEEP: 1.0, Verdict.MAYBE: 0.4}  # a verdict's weight in the mean of the kept
REASONS = 3  # words that a row has room for


@dataclass(frozen=True)
class Relevance(Generic[K]):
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


class Rocchio(Generic[K]):
    """Holds the documents' vectors, and scores them by verdicts. Use it from one thread at a time."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._vectors: dict[K, tuple[Ints, Floats]] = {}

    def add(self, key: K, fingerprint: Fingerprint) -> None:
        if words := [self._numbers.setdefault(word, len(self._numbers)) for word in fingerprint.words.split()]:
            self._vectors[key] = (np.array(words, np.int32), 1 + np.log(fingerprint.counts, dtype=np.float32))

    def learn(self, verdicts: Mapping[K, Verdict]) -> Relevance[K] | None:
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
        return Relevance(
            dict(zip(vectors, scores.tolist(), strict=True)), vectors, direction * idf, list(self._numbers)
        )


class RelevanceOrder:
    """Keeps a folder's order up with the verdicts, off the window's thread. `learned` is called after each round."""

    def __init__(self, background: Background, learned: Callable[[], object]) -> None:
        self.relevance: Relevance[Entry] | None = None
        self._background, self._learned = background, learned
        self._rocchio: Rocchio[Entry] = Rocchio()
        self._added: dict[Entry, Fingerprint] = {}  # not yet given to the rocchio
        self._verdicts: dict[Entry, Verdict] = {}  # that it last learned from
        self._tasks = Tasks(background)

    def add(self, entry: Entry, fingerprint: Fingerprint) -> None:
        self._added[entry] = fingerprint

    def update(self, entries: Sequence[Entry]) -> None:
        """Learn again, if there are new verdicts or new texts and it is not learning already."""

        def learn(added: dict[Entry, Fingerprint]) -> Relevance[Entry] | None:
            for entry, fingerprint in added.items():
                self._rocchio.add(entry, fingerprint)
            return self._rocchio.learn(verdicts)

        def done(relevance: Relevance[Entry] | None) -> None:
            self.relevance = relevance
            self._learned()

        def failed(error: DocsumError) -> None:
            self._background.report(error)
            done(None)

        if not self._tasks.busy:
            verdicts = {entry: verdict for entry in entries if (verdict := entry.verdict)}
            if self._added or verdicts != self._verdicts:
                added, self._added, self._verdicts = self._added, {}, verdicts
                self._tasks.on_thread(learn, added, done=done, failed=failed)

    def arrange(self, entries: Sequence[Entry], shown: Sequence[Entry], current: Entry | None) -> list[Entry]:
        """The rows that are `shown` down to the reader's stay as they are. The undecided follow, the best first."""
        scores, listed = self.relevance.scores if self.relevance else {}, set(entries)
        above = [entry for entry in shown[: shown.index(current) + 1] if entry in listed] if current in shown else []
        rest = listed.difference(above)
        below = sorted((entry for entry in entries if entry in rest), key=lambda entry: -scores.get(entry, 0))
        return above + sorted(below, key=lambda entry: entry.verdict is not None)
