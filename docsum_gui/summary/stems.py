"""Finds the words of a typed question in a transcript, by their stems, in British or American spelling."""

import re
from collections.abc import Sequence

from docsum_gui.core.words import Bools
from docsum_gui.pages.text.terms import mended, stems
from docsum_gui.search.tokens import tokens_of
from docsum_gui.summary.stopwords import is_listed

POSSESSIVE = re.compile(r"['’]s\b")
# Both the question and the text are respelled, so it does no harm that "surprise" is too.
AMERICAN = {"our": "or", "enc": "ens", "is": "iz", "ys": "yz"}
BRITISH = re.compile(
    r"(?<=\w{3})our(?=(s|ed|ing|able)?$)"
    r"|(?:(?<=lic)|(?<=def)|(?<=off))enc(?=es?$)"
    r"|(?<=\w{3}[glmnrst])[iy]s(?=(e[sd]?|ing|ations?)$)"
)
MAX_WORDS = 32  # of a question; each costs a pass over the sentences
# They frame a question and name no topic: "what does it say about ...".
FRAMING = frozenset(("say", "says", "said", "tell", "mention", "mentions", "regarding", "concerning", "anything"))


def asked_stems(text: str) -> list[str]:
    """The distinct stems of a question's content words, or of all its words if it has none."""
    words = _words(text)
    content = [word for word in words if not is_listed(word) and word not in FRAMING]
    return list(dict.fromkeys(stems(content or words)))[:MAX_WORDS]


def rows_by_stem(asked: Sequence[str], texts: Sequence[str], continues: Bools) -> dict[str, tuple[int, ...]]:
    """The rows of the words that have each stem. A compound has those of its pieces, and that of the whole."""
    wholes = mended(list(texts), continues)
    openings = tuple(stem[:2] for stem in asked)  # stemming leaves these, and is slow
    matches = {}
    for text in set(wholes):
        pieces = _words(text)
        if any(piece.startswith(openings) for piece in pieces):
            matches[text] = set(stems([*pieces, "".join(pieces)]))
    rows = [row for row, text in enumerate(wholes) if text in matches]
    return {stem: tuple(row for row in rows if stem in matches[wholes[row]]) for stem in asked}


def _words(text: str) -> list[str]:
    return [BRITISH.sub(lambda ending: AMERICAN[ending[0]], word) for word in tokens_of(POSSESSIVE.sub("", text))]
