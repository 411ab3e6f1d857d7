"""The papers' measures of how well rankings pick the sentences that match human summaries."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from docsum_gui.model.words import Ints
from docsum_gui.training.teaching import Lesson

SIZES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)  # shares of a document


@dataclass(frozen=True)
class Score:
    """Shares from 0 to 1."""

    name: str
    summary: float  # of the direct matches are picked, when just that many sentences are
    strict: float  # of all the human sentences are matched, when that many are picked; a join only if all of it is
    curve: tuple[tuple[float, float], ...]  # a size, and the share of direct matches that a summary of that size holds
    right: tuple[int, ...]  # picks in each document, of those that `summary` counts

    @property
    def summary_at_quarter(self) -> float:
        return dict(self.curve)[0.25]


def measure(name: str, lessons: Sequence[Lesson], orders: Sequence[Ints]) -> Score:
    right, strict, within = [], 0, np.zeros(len(SIZES))
    for lesson, order in zip(lessons, orders, strict=True):
        ranks = np.argsort(order)
        wanted = ranks[lesson.direct]
        right.append(int(np.sum(wanted < len(wanted))))
        within += np.sum(wanted[:, None] < np.floor(np.array(SIZES) * len(order)), axis=0)
        matched = (ranks[list(match.sentences)] for match in lesson.matches if match.sentences)
        strict += sum(int(parts.max()) < len(lesson.matches) for parts in matched)
    direct = max(sum(len(lesson.direct) for lesson in lessons), 1)
    human = sum(len(lesson.matches) for lesson in lessons)
    curve = tuple(zip(SIZES, (within / direct).tolist(), strict=True))
    return Score(name, sum(right) / direct, strict / human, curve, tuple(right))


def lead(lessons: Sequence[Lesson], name: str = "lead") -> Score:
    """The baseline: the first sentences of more than five words."""
    long_enough = (lesson.views["text"].evidence["kupiec"].sentences["length"] for lesson in lessons)
    return measure(name, lessons, [np.argsort(long == 0, kind="stable") for long in long_enough])


def differ(one: Score, other: Score) -> bool:
    """Whether the gap in `summary` is over twice what chance would give, were the sign in each document a toss."""
    gaps = np.subtract(one.right, other.right)
    return bool(abs(gaps.sum()) > 2 * np.sqrt(np.sum(gaps**2)))
