"""The word images of an open document's sheet, cut by a worker ahead of the slider."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from docsum_gui.app.background import Background, Priority, Tasks
from docsum_gui.core.errors import DocsumError, UnreadableFile
from docsum_gui.core.layout import Layout
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.source import FileVersion, Source
from docsum_gui.sheet.excerpt import Excerpt
from docsum_gui.sheet.passages import Passage
from docsum_gui.sheet.reflow import set_words
from docsum_gui.sheet.word_images import RESOLUTION, PassageImages, SheetImages

BATCH = 40  # passages: an article's whole sheet, but a book's first ones do not wait for its table of contents
BATCH_ATTEMPTS = 2  # after that many failures each passage is cut alone, and one that fails then is left blank
PICTURE_WIDTH = 400.0  # points: a copied quotation fits the column of a letter or a paper

log = logging.getLogger(__name__)


class WordImageCache:
    """Cuts what is shown, and then what may be shown next, one batch at a time."""

    def __init__(
        self, background: Background, changed: Callable[[], object], failed: Callable[[DocsumError], object]
    ) -> None:
        self.images: SheetImages = {}
        self._background, self._cutting = background, Tasks(background)
        self._changed, self._failed = changed, failed
        self._file: tuple[Source, FileVersion, Layout] | None = None
        self._shown: Sequence[Passage] = ()
        self._ahead: Sequence[Passage] = ()
        self._failures: Counter[Passage] = Counter()
        self._reported = False

    def start(self, source: Source, version: FileVersion, layout: Layout, known: SheetImages) -> None:
        self._file, self.images = (source, version, layout), dict(known)

    def want(self, shown: Sequence[Passage], ahead: Sequence[Passage]) -> None:
        self._shown, self._ahead = shown, ahead
        self._cut_next()

    def picture(self, passage: Passage, done: Callable[[Pixels], object]) -> None:
        """Have any words cut from their pages and set as one paragraph."""
        if self._file:
            self._background.run(picture_of, *self._arguments([passage]), done=done, priority=Priority.WATCHED)

    def stop(self) -> None:
        self._cutting.cancel()
        self.images, self._failures, self._reported, self._file = {}, Counter(), False, None

    def _cut_next(self) -> None:
        shown = self._uncut(self._shown)
        if self._file and not self._cutting.busy and (batch := shown or self._uncut(self._ahead)):
            batch = batch[:1] if self._failures[batch[0]] >= BATCH_ATTEMPTS else batch
            failed, priority = partial(self._on_failure, batch), Priority.WATCHED if shown else Priority.AHEAD
            self._cutting.run(
                cut_unchanged, *self._arguments(batch), done=self._arrive, failed=failed, priority=priority
            )

    def _arguments(self, batch: Sequence[Passage]) -> tuple[Source, FileVersion, Excerpt, Sequence[Passage]]:
        assert self._file
        source, version, layout = self._file
        return source, version, Excerpt.of(layout, batch), batch

    def _uncut(self, passages: Sequence[Passage]) -> list[Passage]:
        return [passage for passage in passages if passage.spans and passage not in self.images][:BATCH]

    def _arrive(self, images: SheetImages) -> None:
        self.images.update(images)
        self._cut_next()
        self._changed()

    def _on_failure(self, batch: Sequence[Passage], error: DocsumError) -> None:
        """A worker may have died of something else, so try again. A file that is gone waits for the next `want`."""
        log.warning("%d passages could not be cut: %s", len(batch), error)
        if isinstance(error, UnreadableFile):
            self._report(error)
            return
        self._failures.update(batch)
        if len(batch) == 1 and self._failures[batch[0]] > BATCH_ATTEMPTS:
            self._report(DocsumError(f"Some words of the summary could not be cut from their page: {error}"))
            self._arrive({batch[0]: PassageImages(((),) * len(batch[0].spans))})
        else:
            self._cut_next()

    def _report(self, error: DocsumError) -> None:
        if not self._reported:
            self._reported = True
            self._failed(error)


def cut_unchanged(source: Source, version: FileVersion, excerpt: Excerpt, wanted: Sequence[Passage]) -> SheetImages:
    """Cut passages, on a worker. Boxes found in one file must never be cut from another that has taken its name."""
    from docsum_gui.sheet.cutting import cut_passages

    source.check_unchanged(version)
    return cut_passages(source, excerpt, wanted)


def picture_of(source: Source, version: FileVersion, excerpt: Excerpt, wanted: Sequence[Passage]) -> Pixels:
    [(passage, images)] = cut_unchanged(source, version, excerpt, wanted).items()
    return set_words(passage, images, PICTURE_WIDTH).render(RESOLUTION)
