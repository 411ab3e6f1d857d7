"""The documents last closed and the one likely to be opened next, kept in memory to be shown with no worker."""

from typing import NamedTuple

from docsum_gui.app.ranked_document import RankedDocument
from docsum_gui.pages.source import Source
from docsum_gui.sheet.word_images import SheetImages

MAX_DOCUMENTS = 6  # an article takes some 8 MB
MAX_WORDS = 100_000  # a book is not worth its room


class ReadyDocument(NamedTuple):
    ranked: RankedDocument
    images: SheetImages


class RecentDocuments:
    def __init__(self) -> None:
        self._documents: dict[tuple[str | None, str], ReadyDocument] = {}

    def get(self, source: Source, content_hash: str | None) -> ReadyDocument | None:
        return self._documents.get(_key(source, content_hash))

    def keep(self, source: Source, ready: ReadyDocument) -> None:
        """Keep a document, unless it is locked: that would then open without its password."""
        if not source.password and len(ready.ranked.summary.document.words) <= MAX_WORDS:
            key = _key(source, ready.ranked.content_hash)
            others = [item for item in self._documents.items() if item[0] != key]
            self._documents = dict([*others, (key, ready)][-MAX_DOCUMENTS:])

    def clear(self) -> None:
        self._documents.clear()


def _key(source: Source, content_hash: str | None) -> tuple[str | None, str]:
    return content_hash, source.paths[0].suffix  # which decides how a text file is read
