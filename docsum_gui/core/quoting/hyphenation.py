"""Decides whether the hyphen at a line's end belongs to its word ("well-known") or only broke it ("sum-mary")."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from docsum_gui.core.quoting.writing import has_right_to_left
from docsum_gui.core.words import HYPHENS

SOFT_HYPHEN = "\u00ad"
WORD = re.compile(r"[^\W_]+")
BROKEN = re.compile(r"[^\W_]+-\s+[^\W_]+")
COMPOUND = re.compile(r"\b(?=([^\W_]+-[^\W_]+))")
PLAIN_HYPHENS = str.maketrans(dict.fromkeys(HYPHENS, "-"))
CONJUNCTIONS = frozenset({"and", "or", "und", "oder"})  # after a suspended hyphen: "pre- and post-war"
SHORTEST_HALF = 3  # letters; shorter words are too often syllables as well


class Hyphenation:
    """Judges by how the document spells the word elsewhere, and then by a list of common English words."""

    def __init__(self, words: Sequence[str]) -> None:
        text = BROKEN.sub(" ", " ".join(words).lower().translate(PLAIN_HYPHENS))
        self._counts = dict(Counter(WORD.findall(text)) + Counter(COMPOUND.findall(text)))  # plain data, to be cached

    def joint(self, head: str, tail: str) -> str:
        """What stands between the halves once they are joined. `head` ends in its hyphen."""
        if tail in CONJUNCTIONS and not self.is_word(head[:-1] + tail):
            return head[-1] + " "
        return head[-1] if self.keeps_hyphen(head, tail) else ""

    def keeps_hyphen(self, head: str, tail: str) -> bool:
        """Whether the word is a compound that was broken at its own hyphen."""
        heads, tails = WORD.findall(head), WORD.findall(tail)
        if head.endswith(SOFT_HYPHEN) or not (heads and tails):
            return not head.endswith(SOFT_HYPHEN)
        left, right = heads[-1].lower(), tails[0].lower()
        solid, compound = left + right, f"{left}-{right}"
        if left[-1].isdigit() or right[0].isdigit() or has_right_to_left(left):  # Hebrew and Arabic break no words
            return True
        if solid in self._counts or compound in self._counts:
            return self._counts.get(compound, 0) > self._counts.get(solid, 0)
        if heads[-1][-1].isupper() != tails[0][0].isupper() and (len(left) > 1 or tails[0].islower()):
            return True  # "DNA-binding", "Anglo-Saxon"
        if solid in common_words() or compound in common_words():
            return compound in common_words()
        return all(len(half) >= SHORTEST_HALF and self.is_word(half) for half in (left, right))

    def is_word(self, text: str) -> bool:
        """Whether the document or the list has it, whatever its case and the punctuation round it."""
        word = " ".join(WORD.findall(text.lower()))
        return word in self._counts or word in common_words()


@cache
def common_words() -> frozenset[str]:
    """Words and compounds, each in its commoner form. `python -m workshop.fit_summarizer` rebuilds the list."""
    return frozenset(files("docsum_gui.models").joinpath("common-words.txt").read_text("utf-8").split())
