"""Many words as one string. A book's words, pickled or freed one by one, would stall the window."""

from collections.abc import Iterator, Sequence
from typing import overload

import numpy as np


class PackedWords(Sequence[str]):
    """A sequence of words, held as one string and the edges between them."""

    def __init__(self, words: Sequence[str]) -> None:
        self._letters = "".join(words)
        self._edges = np.cumsum([0, *map(len, words)], dtype=np.int32)

    def __len__(self) -> int:
        return len(self._edges) - 1

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[str, ...]: ...

    def __getitem__(self, index: int | slice) -> str | tuple[str, ...]:
        rows = range(len(self._edges) - 1)[index]
        if isinstance(rows, range):
            edges = self._edges[:-1][index].tolist(), self._edges[1:][index].tolist()
            return tuple([self._letters[start:stop] for start, stop in zip(*edges, strict=True)])
        return self._letters[self._edges[rows] : self._edges[rows + 1]]
