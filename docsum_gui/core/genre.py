"""The kinds of document that are summarized each in its own way."""

from enum import StrEnum, auto


class Genre(StrEnum):
    """The values are stored, in models, labels and marks."""

    ARTICLE = auto()
    JUDGMENT = auto()
    REQUEST = auto()
    RULES = auto()
    CHAPTER = auto()
    SHORT = auto()

    @property
    def label(self) -> str:
        """The name that a reader sees."""
        return _LABELS[self]


_LABELS = {
    Genre.ARTICLE: "Article",
    Genre.JUDGMENT: "Judgment",
    Genre.REQUEST: "Motion or letter",
    Genre.RULES: "Rules or contract",
    Genre.CHAPTER: "Chapter",
    Genre.SHORT: "Short item",
}
