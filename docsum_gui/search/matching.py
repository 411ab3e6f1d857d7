"""Which spellings count as a phrase that was asked for: the exact one, and those that a misreading makes of it."""

import re
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from docsum_gui.search.query import Tokens

# Lengths, in letters, from which a word may be one letter off, and two.
ONE_OFF, TWO_OFF = 3, 8
DISTINCTIVE = 7  # letters; a word this long is seldom one letter from another, or the sum of two others
LOOKALIKE = 5  # letters; shorter words that look alike are often both real: "cat" and "eat"
MAX_VARIED = 12  # words; a longer phrase is only sought as it was typed
LOOKALIKE_PAIRS = re.compile("rn|in|ii|li|cl|vv")
SKELETON = str.maketrans("eo0i1tfjubys5", "ccclllllnhvss")
PAIR_SKELETON = {"rn": "m", "in": "m", "ii": "n", "li": "h", "cl": "d", "vv": "w"}


class MatchKind(Enum):
    EXACT = auto()
    LIKELY = auto()  # offered wherever it stands
    IF_DOUBTFUL = auto()  # offered only in a document in which that word was read with doubt


class Variant(NamedTuple):
    """One way in which a phrase may be spelled in a transcript."""

    tokens: Tokens
    match: MatchKind
    changed: str = ""  # the token that is spelled otherwise

    def applies(self, doubtful: Collection[str]) -> bool:
        return self.match is not MatchKind.IF_DOUBTFUL or self.changed in doubtful


def variants(phrase: Tokens, vocabulary: Sequence[str]) -> list[Variant]:
    """The phrase itself first, then those with one word misread, split in two or joined to the next."""
    found = {phrase: Variant(phrase, MatchKind.EXACT)}
    for place, word in enumerate(phrase if len(phrase) <= MAX_VARIED else ()):
        before, after = phrase[:place], phrase[place + 1 :]
        others = [Variant((*before, other, *after), match, other) for other, match in _near(word, vocabulary)]
        if len(word) >= DISTINCTIVE and word.isalpha():
            others += [
                Variant((*before, word[:cut], word[cut:], *after), MatchKind.LIKELY) for cut in range(2, len(word) - 1)
            ]
        if after and (word + after[0]).isalpha():
            others.append(Variant((*before, word + after[0], *after[1:]), MatchKind.LIKELY))
        for other in others:
            found.setdefault(other.tokens, other)
    return list(found.values())


def _near(word: str, vocabulary: Sequence[str]) -> Iterator[tuple[str, MatchKind]]:
    if len(word) < ONE_OFF:
        return
    skeleton = _skeleton(word)
    # Two edits are sought in any case, since "rn" for "m" takes two.
    for other, distance, _ in process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=2, limit=None):
        alike = len(word) >= LOOKALIKE and _skeleton(other) == skeleton
        if not distance or (distance > 1 and len(word) < TWO_OFF and not alike):
            continue
        if other.isdigit() and word.isdigit():  # a number that was read clearly is another number
            yield other, MatchKind.IF_DOUBTFUL
        elif alike or (distance == 1 and len(word) >= DISTINCTIVE):
            yield other, MatchKind.LIKELY
        else:
            yield other, MatchKind.IF_DOUBTFUL


def _skeleton(word: str) -> str:
    """The word with letters that look alike made the same."""
    return LOOKALIKE_PAIRS.sub(lambda pair: PAIR_SKELETON[pair[0]], word).translate(SKELETON)
