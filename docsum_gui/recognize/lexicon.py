"""How common words are in Europe's languages. Only a checksum of each is kept, which is small and quick to load."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints

STEPS_TO_A_DECADE = 10  # a word's rarity is -log10 of its frequency, in these steps
PAGE_SAMPLE = 40  # words; enough to tell a page's main language
COMMON = 2e-7  # the frequency from which a misreading is unlikely to have made a word by chance
SHORT, COMMON_IF_SHORT = 3, 2e-4  # letters; nearly any few make some word
LEAST_SHARE = 0.03  # of a document's words, for a language to count


def checksums(words: Sequence[str]) -> Ints:
    return np.array([zlib.crc32(word.encode()) for word in words], np.uint32)


@dataclass(frozen=True)
class WordList:
    checksums: Ints  # rising
    rarity: Ints

    def frequencies(self, keys: Ints) -> Floats:
        places = np.searchsorted(self.checksums, keys).clip(max=len(self.checksums) - 1)
        return np.where(self.checksums[places] == keys, 0.1 ** (self.rarity[places] / STEPS_TO_A_DECADE), 0)


@dataclass(frozen=True)
class Lexicon:
    """The word lists of a document's languages, each with its share of the words."""

    lists: tuple[tuple[WordList, float], ...]

    def frequencies(self, words: Sequence[str]) -> Floats:
        """The share of running text that each case-folded word makes up; 0 if it is not listed."""
        keys = checksums(words)
        return sum((share * each.frequencies(keys) for each, share in self.lists), np.zeros(len(keys)))


def lexicon_for(words: Sequence[str], sample: int = 600) -> Lexicon:
    """The mixture of languages that best explains a sample of those case-folded words, by expectation maximization."""
    lists, keys = _shipped_lists(), checksums(words[:: len(words) // sample + 1])
    frequencies = np.array([each.frequencies(keys) for each in lists]) + 1e-9
    shares = np.ones(len(lists)) / len(lists)
    for _ in range(8 if len(keys) else 0):
        joint = shares[:, None] * frequencies
        shares = (joint / joint.sum(axis=0)).mean(axis=1)
    return Lexicon(
        tuple((each, share) for each, share in zip(lists, shares.tolist(), strict=True) if share > LEAST_SHARE)
    )


def are_common(spellings: Sequence[str], rows: Ints) -> Bools:
    """Whether those rows of a page's spellings are common words of its language."""
    lexicon = lexicon_for([word for word in spellings if word.islower()], PAGE_SAMPLE)
    words = [spellings[row].strip("\"'(),.;:") for row in rows.tolist()]
    least = [COMMON if len(word) > SHORT else COMMON_IF_SHORT for word in words]
    return lexicon.frequencies([word[:1].lower() + word[1:] for word in words]) > least


@cache
def _shipped_lists() -> list[WordList]:
    with files("docsum_gui.models").joinpath("recognizer-words.npz").open("rb") as stream, np.load(stream) as arrays:
        parts = (np.split(arrays[name], arrays["ends"][:-1]) for name in ("checksums", "rarity"))
        return [WordList(*each) for each in zip(*parts, strict=True)]
