"""What the reader typed, as the phrases that a document must hold. It is text, and never any other syntax."""

import re
from dataclasses import dataclass
from typing import Self

from docsum_gui.search.tokens import stop_list, tokens_of

QUOTES = re.compile('(?<![א-ת])["”]|["”](?![א-ת])|[“„«»「」]')  # between Hebrew letters it marks an abbreviation
SENTENCE = 3  # unquoted words, from which the stop words among them are only grammar: "last will" keeps both

Tokens = tuple[str, ...]


@dataclass(frozen=True)
class SearchQuery:
    """A document matches if it holds every phrase. A single word is a phrase too."""

    phrases: tuple[Tokens, ...]
    within_words: bool = False  # a hit may begin and end inside a word

    def __bool__(self) -> bool:
        return bool(self.phrases)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Whole words anywhere in the document. Those in double quotes must stand together."""
        pieces = QUOTES.split(text)
        loose = " ".join(pieces[::2]).split()
        idle = {word for word in loose if stop_list().issuperset(tokens_of(word))}
        if len(loose) < SENTENCE or idle.issuperset(loose):
            idle = set()
        phrases = (
            phrase
            for place, piece in enumerate(pieces)
            for phrase in ([piece] if place % 2 else (word for word in piece.split() if word not in idle))
        )
        return cls(tuple(dict.fromkeys(filter(None, (tuple(tokens_of(phrase)) for phrase in phrases)))))

    @classmethod
    def as_typed(cls, text: str) -> Self:
        """One run of letters, as a viewer's search field finds it. With quotes in it, it is parsed instead."""
        if QUOTES.search(text):
            return cls.parse(text)
        return cls((tokens,) if (tokens := tuple(tokens_of(text))) else (), within_words=True)
