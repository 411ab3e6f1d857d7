"""Arithmetic on arrays, above all on runs of consecutive items: the words of a line, the lines of a block."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from docsum_gui.core.words import Bools, Floats, Ints


@dataclass(frozen=True)
class Runs:
    opens: Bools  # for each item, whether a run starts there; true of the first

    @classmethod
    def of(cls, labels: Ints | Bools) -> "Runs":
        """A run for each stretch of equal labels."""
        return cls(np.concatenate([[True], labels[1:] != labels[:-1]])[: len(labels)])

    @cached_property
    def first(self) -> Ints:
        return self.opens.nonzero()[0]

    @cached_property
    def lengths(self) -> Ints:
        return np.concatenate([self.first[1:], [len(self.opens)]])[: len(self.first)] - self.first

    @cached_property
    def last(self) -> Ints:
        return self.first + self.lengths - 1

    @cached_property
    def index(self) -> Ints:
        """The run of each item."""
        return np.arange(len(self)).repeat(self.lengths)

    def __len__(self) -> int:
        return len(self.first)

    def sum(self, values: Floats | Ints | Bools) -> Floats:
        return np.add.reduceat(values, self.first, dtype=np.float32)

    def mean(self, values: Floats | Ints | Bools, weights: Floats | Ints | None = None) -> Floats:
        if weights is None:
            return np.divide(self.sum(values).T, self.lengths, dtype=np.float32).T
        return (self.sum((values.T * weights).T).T / self.sum(weights)).T

    def any(self, values: Bools) -> Bools:
        return np.logical_or.reduceat(values, self.first)

    def min(self, values: Floats) -> Floats:
        return np.minimum.reduceat(values, self.first)

    def max(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.first)

    def quantile(self, values: Floats, weights: Floats, share: float = 0.5) -> Floats:
        """Of each run, the least value up to which that share of its weight lies."""
        order = np.lexsort((values, self.index))
        total = np.cumsum(weights[order] + 1e-6, dtype=float)
        before = np.append(0, total)[self.first]
        return values[order[np.searchsorted(total, before + share * (total[self.last] - before)).clip(max=self.last)]]

    def bounds(self, boxes: Floats) -> Floats:
        x0, y0, x1, y1 = np.ascontiguousarray(boxes.T)  # side by side, since each is then reduced several times as fast
        return np.array([self.min(x0), self.min(y0), self.max(x1), self.max(y1)]).T

    def split(self, values: Ints) -> list[Ints]:
        return [values[first : last + 1] for first, last in zip(self.first.tolist(), self.last.tolist(), strict=True)]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges that begin at `starts`, one after another."""
    return (starts - lengths.cumsum() + lengths).repeat(lengths) + np.arange(lengths.sum())


def shifted(values: NDArray[Any], by: int) -> NDArray[Any]:
    """Each item's successor (by = 1) or predecessor (by = -1); zero past either end."""
    result = np.zeros(values.shape, values.dtype)
    if by > 0:
        result[:-by] = values[by:]
    else:
        result[-by:] = values[:by]
    return result


def mode(values: Floats, weights: Floats, tolerance: float) -> float:
    """The mean of the heaviest cluster of positive values that lie within a ratio of each other."""
    order = np.argsort(values)
    values, weights = values[order].astype(float), weights[order] + 1e-6
    total = np.concatenate([[0], np.cumsum(weights, dtype=float)])
    stops = np.searchsorted(values, values * (1 + tolerance), "right")
    start = int((total[stops] - total[:-1]).argmax())
    return float(np.average(values[start : stops[start]], weights=weights[start : stops[start]]))


def ramp(values: Floats, low: float, high: float) -> Floats:
    """0 up to `low`, and 1 from `high`."""
    return ((values - low) / (high - low)).clip(0, 1)


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)
