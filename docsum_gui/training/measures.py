"""The papers' measures of how well rankings pick the sentences that match human summaries."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from docsum_gui.model.words import Ints
from docsum_gui.training.examples import Example

SIZES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)  # shares of a document


@dataclass(frozen=True)
class Accuracy:
    """Shares from 0 to 1."""

    name: str
    summary: float  # of the direct matches are picked, when just that many sentences are
    strict: float  # of all the human sentences are matched, when that many are picked; a join only if all of it is
    curve: tuple[tuple[float, float], ...]  # a size, and the share of direct matches that a summary of that size holds
    right: tuple[int, ...]  # picks in each document, of those that `summary` counts

    @property
    def summary_at_quarter(self) -> float:
        return dict(self.curve)[0.25]


def measure(name: str, examples: Sequence[Example], orders: Sequence[Ints]) -> Accuracy:
    right, strict, within = [], 0, np.zeros(len(SIZES))
    for example, order in zip(examples, orders, strict=True):
        ranks = np.argsort(order)
        wanted = ranks[example.direct]
        right.append(int(np.sum(wanted < len(wanted))))
        within += np.sum(wanted[:, None] < np.floor(np.array(SIZES) * len(order)), axis=0)
        matched = (ranks[list(match.sentences)] for match in example.matches if match.sentences)
        strict += sum(int(parts.max()) < len(example.matches) for parts in matched)
    direct = max(sum(len(example.direct) for example in examples), 1)
    human = sum(len(example.matches) for example in examples)
    curve = tuple(zip(SIZES, (within / direct).tolist(), strict=True))
    return Accuracy(name, sum(right) / direct, strict / human, curve, tuple(right))


def lead(examples: Sequence[Example], name: str = "lead") -> Accuracy:
    """The baseline: the first sentences of more than five words."""
    long_enough = (example.views["text"].evidence["kupiec"].sentences["length"] for example in examples)
    return measure(name, examples, [np.argsort(long == 0, kind="stable") for long in long_enough])


def differ(one: Accuracy, other: Accuracy) -> bool:
    """Whether the gap in `summary` is over twice what chance would give, were the sign in each document a toss."""
    gaps = np.subtract(one.right, other.right)
    return bool(abs(gaps.sum()) > 2 * np.sqrt(np.sum(gaps**2)))
