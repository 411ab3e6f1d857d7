"""Images of one word are gathered into a class, which stands for a term."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui.core.words import Floats, Ints
from docsum_gui.vision.groups import least_of_each
from docsum_gui.vision.ink_loops import connected
from docsum_gui.vision.words.images import WordImages
from docsum_gui.vision.words.word_loops import match_images, sum_signatures

# Each round joins every class to the one most like it. The surest go first, since their mean is a cleaner signature.
PAGE_LIKENESS = (0.92, 0.92)
DOCUMENT_LIKENESS = (0.92, 0.88, 0.85, 0.85)
WIDTH_SLACK = 0.04, 3  # a share and columns; images of one word differ by no more
BLOCK = 128  # classes compared at a time with all of about their width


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


def unit(vectors: Floats) -> Floats:
    return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-12)[:, None]


def merge(classes: WordClasses, likenesses: tuple[float, ...]) -> tuple[WordClasses, Ints]:
    """The classes after those that match are joined, and the new number of each old one."""
    numbers: Ints = np.arange(len(classes))
    for least in likenesses if len(classes) else ():
        signatures = unit(classes.signature)
        partner, likeness = _most_alike(signatures, classes.images.width)
        first = np.flatnonzero(likeness >= least)
        if not len(first):
            continue
        first = first[match_images(classes.images.bits, classes.images.width, first, partner[first])]
        label = connected(len(classes), first, partner[first])
        total = sum_signatures(classes.signature, label, label.max() + 1)
        typical = least_of_each(-np.einsum("ij,ij->i", signatures, total[label]), label)
        classes = WordClasses(np.bincount(label, classes.count).astype(int), total, classes.images.take(typical))
        numbers = label[numbers]
    return classes, numbers


def _most_alike(signatures: Floats, width: Ints) -> tuple[Ints, Floats]:
    """For each class, the other of about its width whose signature is nearest, and their cosine."""
    order = np.argsort(width, kind="stable")
    signatures, width = signatures[order], width[order]
    slack = WIDTH_SLACK[0] * width + WIDTH_SLACK[1]
    lowest, highest = np.searchsorted(width, width - slack), np.searchsorted(width, width + slack, "right")
    partner, likeness = np.empty(len(order), int), np.empty(len(order), np.float32)
    for start in range(0, len(order), BLOCK):
        block = np.arange(start, min(start + BLOCK, len(order)))
        low, high = lowest[start], highest[block[-1]]
        cosines = signatures[block] @ signatures[low:high].T
        cosines[block - start, block - low] = -1
        best = cosines.argmax(axis=1)
        partner[order[block]], likeness[order[block]] = order[low + best], cosines[block - start, best]
    return partner, likeness
