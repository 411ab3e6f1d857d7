"""What a folder keeps of each document's text: enough to order the pile and to tell a second scan of it."""

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from docsum_gui.core.words import Ints
from docsum_gui.search.tokens import stop_list, tokens_of

MAX_WORDS = 600  # the most frequent; on articles, 1,500 order the pile only a little better
MIN_LETTERS = 3  # shorter words are symbols, or function words of some language
SHINGLE = 3  # words; two documents on one subject share many pairs, but few triples
SKETCH_SIZE = 128  # hashes, which estimate a Jaccard similarity to within about 0.04
MAX_NUMBERS = 64  # more than a letter or an invoice holds


@dataclass(frozen=True, slots=True)
class Fingerprint:
    words: str  # the most frequent, between spaces
    counts: Ints  # of each of them
    length: int  # of the whole text, in words
    sketch: Ints  # the MinHash of its shingles (Broder, 1997)
    numbers: Ints  # the lowest hashes of its words with a digit, sorted

    @classmethod
    def of(cls, text: str) -> Self:
        tokens, stop_words = tokens_of(text), stop_list()
        content = (word for word in tokens if len(word) >= MIN_LETTERS and word.isalpha() and word not in stop_words)
        common = Counter(content).most_common(MAX_WORDS)
        shingles = _hashes(map(" ".join, zip(*(tokens[start:] for start in range(SHINGLE)), strict=False)))
        factors = np.random.default_rng(0).integers(1 << 32, size=(SKETCH_SIZE, 2), dtype=np.uint32) | np.uint32(1)
        sketch = [((shingles ^ salt) * factor).min(initial=0xFFFFFFFF) for salt, factor in factors]
        return cls(
            " ".join(word for word, _ in common),
            np.array([count for _, count in common], np.int32),
            len(tokens),
            np.array(sketch, np.uint32),
            _hashes(word for word in tokens if not word.isalpha())[:MAX_NUMBERS].copy(),
        )


def _hashes(texts: Iterable[str]) -> Ints:
    return np.unique(np.fromiter((zlib.crc32(text.encode(errors="replace")) for text in texts), np.uint32))
