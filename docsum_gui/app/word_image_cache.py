"""The word images of an open document's sheet, cut ahead of the slider."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

import numpy as np

from docsum_gui.app.background import Background, Priority
from docsum_gui.app.events import Change
from docsum_gui.app.tasks import BATCH, cut_unchanged
from docsum_gui.app.word_index import Searchable
from docsum_gui.model.document import Span
from docsum_gui.model.errors import DocsumError
from docsum_gui.model.layout import Layout
from docsum_gui.pages.source import FileVersion, Source
from docsum_gui.sheet.content import Passage, PassageKind
from docsum_gui.sheet.tesseract import with_text
from docsum_gui.sheet.word_images import SheetImages


class WordImageCache:
    """One task at a time: it cuts what is shown, then has that read if asked, then cuts what may be shown next."""

    def __init__(
        self,
        background: Background,
        file: tuple[Source, FileVersion],
        layout: Layout,
        tell: Callable[[Change], object],
        failed: Callable[[DocsumError], object],
    ) -> None:
        self.clippings: SheetImages = {}
        self._background, self._file, self._layout = background, file, layout
        self._tell, self._failed = tell, failed
        self._shown: Sequence[Passage] = ()
        self._ahead: Sequence[Passage] = ()
        self._language: str | None = None
        self._read: set[Passage] = set()
        self._task: Future[SheetImages] | None = None
        self._closed = False

    def want(self, shown: Sequence[Passage], ahead: Sequence[Passage], language: str | None) -> None:
        """`language` is Tesseract's, or None to read nothing."""
        if language != self._language:
            self._read = set()
        self._shown, self._ahead, self._language = shown, ahead, language
        self._go_on()

    def text_of(self, span: Span) -> str | None:
        """What Tesseract read there, if that is a whole sentence, phrase or heading of the sheet."""
        rows = tuple(span.tolist())
        for passage in self._read:
            if rows in passage.spans:
                return self.clippings[passage].texts[passage.spans.index(rows)] or None
        return None

    def find(self, query: str) -> list[Span]:
        """The sentences and headings in which Tesseract read that."""
        return [
            np.array(rows)
            for passage in self._read
            if passage.kind is not PassageKind.PHRASES
            for rows, text in zip(passage.spans, self.clippings[passage].texts, strict=True)
            if Searchable(text.split()).find(query)
        ]

    def close(self) -> None:
        self._closed = True
        if self._task:
            self._task.cancel()

    def _go_on(self) -> None:
        if self._task or self._closed:
            return
        if missing := self._uncut(self._shown):
            self._cut(missing, Priority.WATCHED)
        elif unread := self._unread():
            done, failed = partial(self._arrive, Change.TEXT), partial(self._unreadable, unread)
            self._task = self._background.run(with_text, unread, self._language, done=done, failed=failed)
        elif missing := self._uncut(self._ahead):
            self._cut(missing, Priority.AHEAD)

    def _uncut(self, passages: Sequence[Passage]) -> list[Passage]:
        return [passage for passage in passages if passage.spans and passage not in self.clippings][:BATCH]

    def _unread(self) -> SheetImages:
        if not self._language or self._layout.words.text is not None:
            return {}
        return {
            passage: self.clippings[passage] for passage in self._shown if passage.spans and passage not in self._read
        }

    def _cut(self, passages: Sequence[Passage], priority: Priority) -> None:
        done = partial(self._arrive, Change.CLIPPINGS)
        self._task = self._background.run(
            cut_unchanged, *self._file, self._layout, passages, done=done, failed=self._give_up, priority=priority
        )

    def _arrive(self, change: Change, clippings: SheetImages) -> None:
        self._task = None
        self.clippings.update(clippings)
        if change is Change.TEXT:
            self._read.update(clippings)
        if not self._closed:
            self._go_on()
            self._tell(change)

    def _unreadable(self, clippings: SheetImages, error: DocsumError) -> None:
        if not self._read:  # once is enough
            self._background.report(error)
        self._arrive(Change.TEXT, clippings)

    def _give_up(self, error: DocsumError) -> None:
        if not self._closed:
            self._closed = True
            self._failed(error)
