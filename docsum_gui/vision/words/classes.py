"""Images of one word are gathered into a class, which stands for a term."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui.core.words import Floats, Ints
from docsum_gui.vision.ink_loops import connected
from docsum_gui.vision.words.images import WordImages
from docsum_gui.vision.words.word_loops import match_images, most_alike, sum_signatures

# Each round joins every class to the one most like it. The surest go first, since their mean is a cleaner signature.
PAGE_LIKENESS = (0.92, 0.92)
DOCUMENT_LIKENESS = (0.92, 0.88, 0.85, 0.85)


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
