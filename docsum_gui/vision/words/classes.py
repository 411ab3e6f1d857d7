"""Images of one word, without punctuation and whole even where a line broke it, are gathered into a class."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui.core.words import Floats, Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.vision.ink_loops import connected
from docsum_gui.vision.lines.strip import X_HEIGHT, Strip
from docsum_gui.vision.words.class_loops import most_alike, sum_signatures
from docsum_gui.vision.words.spaces import ColumnRuns
from docsum_gui.vision.words.word_loops import copy_runs, cut_words, match_images

# Each round joins every class to the one most like it. The surest go first, since their mean is a cleaner signature.
PAGE_LIKENESS = (0.92,)  # a second round would cost more than it spares the merging of the pages
DOCUMENT_LIKENESS = (0.92, 0.88, 0.85, 0.85)


@dataclass(frozen=True)
class WordImages:
    """Packed bitmaps, end to end. They are for matching only."""

    bits: Ints  # a number to a column
    width: Ints

    def __len__(self) -> int:
        return len(self.width)

    @property
    def start(self) -> Ints:
        return np.cumsum(self.width) - self.width

    @property
    def length(self) -> Floats:
        """(n, 1): what the networks are told of each width, which a canvas does not show. It has a margin of 2."""
        return 3 * np.log((self.width[:, None] + 4) / (5 * X_HEIGHT), dtype=np.float32)

    def take(self, rows: Ints) -> Self:
        return type(self)(copy_runs(self.bits, self.start[rows], self.width[rows]), self.width[rows])

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(np.concatenate([part.bits for part in parts]), np.concatenate([part.width for part in parts]))


def cut_word_images(strip: Strip, first: ColumnRuns, rest: ColumnRuns) -> tuple[WordImages, Pixels]:
    """Each word's bitmap, and its grey picture stretched over a canvas of one size. `rest` is empty for most words."""
    halves = np.array([first.start, first.stop]), np.array([rest.start, rest.stop])
    bits, width, canvases = cut_words(strip.bits, strip.soft, *halves)
    return WordImages(bits, width), canvases


@dataclass(frozen=True)
class WordClasses:
    """Equivalence classes of word images, one to a row."""

    count: Ints
    signature: Floats  # the sum of the members' unit signatures
    images: WordImages  # of the most typical member

    def __len__(self) -> int:
        return len(self.count)

    def take(self, rows: Ints) -> Self:
        return type(self)(self.count[rows], self.signature[rows], self.images.take(rows))

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(
            np.concatenate([part.count for part in parts]),
            np.concatenate([part.signature for part in parts], dtype=np.float32),
            WordImages.join([part.images for part in parts]),
        )


def merge(classes: WordClasses, likenesses: tuple[float, ...]) -> tuple[WordClasses, Ints]:
    """The classes after those that match are joined, and the new number of each old one."""
    numbers: Ints = np.arange(len(classes))
    for least in likenesses if len(classes) else ():
        first, second = most_alike(classes.signature, classes.images.width, least)
        matched = match_images(classes.images.bits, classes.images.width, first, second)
        label = connected(len(classes), first[matched], second[matched])
        total, typical = sum_signatures(classes.signature, label, label.max() + 1)
        classes = WordClasses(np.bincount(label, classes.count).astype(int), total, classes.images.take(typical))
        numbers = label[numbers]
    return classes, numbers
