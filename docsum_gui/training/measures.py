"""How well rankings match human summaries: by the papers' measures of matched sentences, and by ROUGE-2."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from docsum_gui.core.words import Ints
from docsum_gui.training.examples import Example

SIZES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)  # shares of a document


@dataclass(frozen=True)
class Accuracy:
    """Shares from 0 to 1."""

    name: str
    summary: float  # of the direct matches are picked, when just that many sentences are
    strict: float  # of all the human sentences are matched, when that many are picked; a join only if all of it is
    rouge_2: float  # F1, the mean of the documents
    curve: tuple[tuple[float, float], ...]  # a size, and the share of direct matches that a summary of that size holds
    right: tuple[float, ...]  # picks in each document, of those that `summary` counts

    @property
    def summary_at_quarter(self) -> float:
        return dict(self.curve)[0.25]


def measure(name: str, examples: Sequence[Example], orders: Sequence[Ints]) -> Accuracy:
    """A pick that the reader merely let stand counts for less than a pin."""
    strict, within = 0, np.zeros(len(SIZES))
    for example, order in zip(examples, orders, strict=True):
        ranks = np.argsort(order)
        is_within = ranks[example.direct][:, None] < np.floor(np.array(SIZES) * len(order))
        within += example.weight[example.direct] @ is_within
        matched = (ranks[list(match.sentences)] for match in example.matches if match.sentences)
        strict += sum(int(parts.max()) < len(example.matches) for parts in matched)
    human = sum(len(example.matches) for example in examples)
    curve = tuple(zip(SIZES, (within / _wanted(examples)).tolist(), strict=True))
    rouge = float(np.mean([example.tokens.rouge_2(order) for example, order in zip(examples, orders, strict=True)]))
    right = tuple(map(_right, examples, orders))
    return Accuracy(name, share_right(examples, orders), strict / human, rouge, curve, right)


def share_right(examples: Sequence[Example], orders: Sequence[Ints]) -> float:
    """The `summary` figure alone."""
    return sum(map(_right, examples, orders)) / _wanted(examples)


def lead(examples: Sequence[Example], name: str = "lead") -> Accuracy:
    """The baseline: the first sentences of more than five words."""
    long_enough = (example.views["text"].evidence["kupiec"].sentences["length"] for example in examples)
    return measure(name, examples, [np.argsort(long == 0, kind="stable") for long in long_enough])


def lexrank(examples: Sequence[Example]) -> Accuracy:
    """The other baseline. It has the words wherever the document has text, on either route."""
    return measure("lexrank", examples, [example.tokens.lexrank() for example in examples])


def differ(one: Accuracy, other: Accuracy) -> bool:
    """Whether the gap in `summary` is over twice what chance would give, were the sign in each document a toss."""
    gaps = np.subtract(one.right, other.right)
    return bool(abs(gaps.sum()) > 2 * np.sqrt(np.sum(gaps**2)))


def _right(example: Example, order: Ints) -> float:
    return float(example.weight[np.intersect1d(order[: len(example.direct)], example.direct).astype(int)].sum())


def _wanted(examples: Sequence[Example]) -> float:
    return float(sum(example.weight[example.direct].sum() for example in examples)) or 1.0
