"""What all open documents and folders share."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from docsum_gui.app.analyses import Analyses
from docsum_gui.app.background import Background
from docsum_gui.app.ledger import Ledger
from docsum_gui.app.study import Study
from docsum_gui.pages.source import Source
from docsum_gui.sheet.word_images import SheetImages
from docsum_gui.store.records import Settings
from docsum_gui.store.trained import model_location

MAX_MEMOS = 6  # an article's takes some 8 MB
MAX_MEMO_WORDS = 100_000  # a book's is not worth its room


class Memo(NamedTuple):
    study: Study
    clippings: SheetImages


class Memos:
    """The documents last closed and the one likely to be opened next, ready to show with no worker."""

    def __init__(self) -> None:
        self._memos: dict[tuple[str, str], Memo] = {}

    def get(self, source: Source, content_hash: str) -> Memo | None:
        return self._memos.get(self._key(source, content_hash))

    def keep(self, source: Source, content_hash: str, memo: Memo) -> None:
        """Not of a locked file, which would then open without its password."""
        if not source.password and len(memo.study.document.words) <= MAX_MEMO_WORDS:
            key = self._key(source, content_hash)
            others = [item for item in self._memos.items() if item[0] != key]
            self._memos = dict([*others, (key, memo)][-MAX_MEMOS:])

    def clear(self) -> None:
        self._memos.clear()

    @staticmethod
    def _key(source: Source, content_hash: str) -> tuple[str, str]:
        return content_hash, source.paths[0].suffix  # which decides how a text file is read


@dataclass
class Office:
    background: Background
    analyses: Analyses
    ledger: Ledger
    settings: Settings
    memos: Memos = field(default_factory=Memos)

    @property
    def model(self) -> str | Path:
        return model_location(self.settings.model)
