"""Tells whether a line sounds like a name, an address, a stamp and so on, by models/structure-wording.onnx."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from docsum_gui.core.runtime import shipped_network
from docsum_gui.core.words import Floats, Ints

WORDS = 9  # that the network reads of a line: the last, and the rest from its start
LETTERS = 48  # likewise: half from its start and half from its end
FOLDED = str.maketrans("123456789", "000000000")  # one figure says as much as another
UNLISTED = 1  # the number of a word that the network does not know; 0 pads
WORD = re.compile(r"[^\W\d_]+")


def wording_of(texts: Sequence[str]) -> Floats:
    """For each text, the chance of each kind of wording. An empty one has none."""
    spelled = np.array(list(map(bool, texts)), bool)
    [chances] = shipped_network("structure-wording")(*encoded([*filter(None, texts), ""], _vocabulary()))
    found = np.zeros((len(texts), chances.shape[1]), np.float32)
    found[spelled] = chances[:-1]
    return found


def encoded(texts: Sequence[str], vocabulary: Mapping[str, int]) -> tuple[Ints, Ints]:
    """The network's inputs: a row of words and a row of letters for each text."""
    words, letters, half = np.zeros((len(texts), WORDS), np.int64), [], LETTERS // 2
    for row, text in zip(words, map(str.lower, texts), strict=True):
        own = WORD.findall(text)
        row[: len(own) + bool(own)] = [vocabulary.get(word, UNLISTED) for word in own[-1:] + own[: WORDS - 1]]
        marked = f"^ {text.translate(FOLDED)} $".encode("ascii", "replace")
        letters.append(marked.ljust(LETTERS, b"\0") if len(marked) <= LETTERS else marked[:half] + marked[-half:])
    return words, np.frombuffer(b"".join(letters), np.uint8).reshape(-1, LETTERS).astype(np.int64)


@cache
def _vocabulary() -> dict[str, int]:
    words = shipped_network("structure-wording").metadata["words"].split()
    return {word: number for number, word in enumerate(words, UNLISTED + 1)}
