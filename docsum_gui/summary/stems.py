"""Finds the words of a typed question in a transcript, by their stems."""

import re
import unicodedata
from collections.abc import Sequence

from docsum_gui.model.words import Bools
from docsum_gui.summary.stopwords import is_listed
from docsum_gui.text.terms import mended, stems

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
ACCENT = re.compile("[\u0300-\u036f]")
MAX_WORDS = 32  # of a question; each costs a pass over the sentences
# They frame a question and name no topic: "what does it say about ...".
FRAMING = frozenset(("say", "says", "said", "tell", "mention", "mentions", "regarding", "concerning", "anything"))


def asked_stems(text: str) -> list[str]:
    """The distinct stems of a question's content words, or of all its words if it has none."""
    words = _words(text)
    content = [word for word in words if not is_listed(word) and word.lower() not in FRAMING]
    return list(dict.fromkeys(stems(content or words)))[:MAX_WORDS]


def rows_by_stem(asked: Sequence[str], texts: Sequence[str], continues: Bools) -> dict[str, tuple[int, ...]]:
    """The rows of the words that have each stem. A compound has those of its pieces, and that of the whole."""
    wholes = mended(list(texts), continues)
    openings = re.compile("|".join(re.escape(stem[:2]) for stem in asked))  # stemming leaves these, and is slow
    matches = {}
    for text in set(wholes):
        if openings.search(_plain(text).lower()):
            pieces = _words(text)
            if found := set(stems([*pieces, "".join(pieces)])).intersection(asked):
                matches[text] = found
    rows = [row for row, text in enumerate(wholes) if text in matches]
    return {stem: tuple(row for row in rows if stem in matches[wholes[row]]) for stem in asked}


def _words(text: str) -> list[str]:
    return WORD.findall(_plain(text))


def _plain(text: str) -> str:
    return text if text.isascii() else ACCENT.sub("", unicodedata.normalize("NFKD", text))
