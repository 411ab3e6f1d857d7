"""How common words are in Europe's languages. Only a checksum of each is kept, which is small and quick to load."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.vision.groups import spread

# Words to a language, at six bytes each. Most scans that we meet are in the first few.
SIZES = {"en": 160_000, "ru": 120_000} | dict.fromkeys(("de", "fr", "es", "pt", "it"), 70_000) | {"el": 45_000}
SIZES |= dict.fromkeys(("nl", "sv", "da", "nb", "fi", "is", "pl", "cs", "sk", "sl", "hu", "ro", "tr", "ca"), 25_000)
SIZES |= dict.fromkeys(("lt", "lv", "sh", "uk", "bg", "mk"), 25_000)
STEPS_TO_A_DECADE = 10  # a word's rarity is -log10 of its frequency, in these steps
PAGE_SAMPLE = 40  # words; enough to tell a page's main language
COMMON = 2e-7  # the frequency from which a misreading is unlikely to have made a word by chance
SHORT, COMMON_IF_SHORT = 3, 2e-4  # letters; nearly any few make some word
LEAST_SHARE = 0.03  # of a document's words, for a language to count
_LETTERS = re.compile(r"[^\W\d_]+")


def checksums(words: Sequence[str]) -> Ints:
    return np.array([zlib.crc32(word.encode()) for word in words], np.uint32)


@dataclass(frozen=True)
class Lexicon:
    """The word lists of a document's languages."""

    shares: Floats  # of the document's words that are in each language

    def frequencies(self, words: Sequence[str]) -> Floats:
        """The share of running text that each case-folded word makes up; 0 if it is not listed."""
        return _frequencies(words) @ self.shares


def lexicon_for(words: Sequence[str], sample: int = 600) -> Lexicon:
    """The mixture of languages that best explains a sample of those case-folded words, by expectation maximization."""
    frequencies = _frequencies(words[:: len(words) // sample + 1]) + 1e-9
    shares = np.ones(frequencies.shape[1]) / frequencies.shape[1]
    for _ in range(8 if len(words) else 0):
        shares *= (1 / (frequencies @ shares)) @ frequencies / len(frequencies)
    return Lexicon(shares * (shares > LEAST_SHARE))


def are_common(spellings: Sequence[str], rows: Ints) -> Bools:
    """Whether those rows of a page's spellings are common words of its language."""
    lexicon = lexicon_for([word for word in spellings if word.islower()], PAGE_SAMPLE)
    words = [spellings[row].strip("\"'(),.;:") for row in rows.tolist()]
    least = [COMMON if len(word) > SHORT else COMMON_IF_SHORT for word in words]
    return lexicon.frequencies([word[:1].lower() + word[1:] for word in words]) > least


def are_words(spellings: Sequence[str]) -> Bools:
    """Whether the longest run of letters in each is a word of any language, and too long to be one by chance."""
    words = [max(_LETTERS.findall(spelling.casefold()), key=len, default="") for spelling in spellings]
    least = [COMMON if len(word) > SHORT else COMMON_IF_SHORT for word in words]
    return (_frequencies(words).max(axis=1) > least) & np.array([len(word) > 1 for word in words], bool)


def _frequencies(words: Sequence[str]) -> Floats:
    """(words, languages)."""
    (listed, entries), keys = _shipped_lists(), checksums(words)
    first = np.searchsorted(listed, keys)
    word, step = spread(np.searchsorted(listed, keys, "right") - first)
    language, rarity = entries[:, first[word] + step]
    frequencies = np.zeros((len(keys), len(SIZES)))
    frequencies[word, language] = 0.1 ** (rarity / STEPS_TO_A_DECADE)
    return frequencies


@cache
def _shipped_lists() -> tuple[Ints, Ints]:
    """The checksums in rising order, and the language and rarity of each. The file is mapped, since little is read."""
    table = np.asarray(np.load(str(files("docsum_gui.models") / "recognizer-words.npy"), "r"))
    return table[:4].reshape(-1).view("<u4"), table[4:]
