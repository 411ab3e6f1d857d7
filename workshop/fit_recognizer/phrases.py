"""Phrases: a few words cut from a strip, with their text. They are what the network is fitted on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from docsum_gui.core.words import Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.alphabet import encode

USUAL_COLUMNS = 150  # a phrase ends with the word that passes this: the cost of CTC grows as the square of the length
MAX_COLUMNS = 330
Phrase = tuple[Pixels, str]  # from just before a word's ink to just before the next one's, so the text ends in a space


@dataclass(frozen=True)
class Phrases:
    """Many phrases, end to end."""

    pixels: Pixels
    columns: Ints  # where each begins, and where the last ends
    symbols: Ints
    places: Ints  # likewise, among the symbols

    def __len__(self) -> int:
        return len(self.columns) - 1

    def __getitem__(self, row: int) -> tuple[Pixels, Ints]:
        columns, places = self.columns, self.places
        return self.pixels[columns[row] : columns[row + 1]], self.symbols[places[row] : places[row + 1]]

    @classmethod
    def of(cls, phrases: Iterable[Phrase]) -> Self:
        """Those of the phrases that the alphabet can write."""
        pixels, symbols = zip(*((image, code) for image, text in phrases if (code := encode(text))), strict=True)
        columns, places = (np.cumsum([0, *map(len, parts)]) for parts in (pixels, symbols))
        return cls(np.concatenate(pixels), columns, np.concatenate(symbols).astype(np.uint8), places)

    def save(self, path: Path) -> None:
        """Whole or not at all, so that a run which was stopped can go on."""
        np.savez(partial := path.with_suffix(".partial.npz"), **vars(self))
        partial.rename(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)


def cut_phrases(pixels: Pixels, edges: Sequence[int], words: Sequence[str | None]) -> Iterator[Phrase]:
    """A line in phrases. Word i with the space after it lies between edges i and i + 1, and is None if unknown."""
    first = 0
    for last, word in enumerate(words):
        if word is None:
            first = last + 1
        elif (width := edges[last + 1] - edges[first]) > USUAL_COLUMNS or not any(words[last + 1 : last + 2]):
            if 8 <= width <= MAX_COLUMNS:
                yield pixels[edges[first] : edges[last + 1]], "".join(f"{each} " for each in words[first : last + 1])
            first = last + 1
