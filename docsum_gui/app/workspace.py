"""What a window's documents and folders share: the workers, the reader's work, the settings and the caches."""

import logging
import shutil
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from docsum_gui.app.analyses import AnalysisQueue, request_for
from docsum_gui.app.background import Background, Post, Priority
from docsum_gui.app.events import Signal
from docsum_gui.app.ranked_document import RecentDocuments
from docsum_gui.app.record_cache import RecordCache
from docsum_gui.app.store_writer import StoreWriter
from docsum_gui.core.errors import StoreError
from docsum_gui.core.layout import Layout
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.jobs.pool import TASK_SECONDS, Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source
from docsum_gui.store import trained
from docsum_gui.store.cache import Cache
from docsum_gui.store.following import follow, work_before_alteration
from docsum_gui.store.records import Record, Settings
from docsum_gui.store.user_store import UserStore

T = TypeVar("T")

BUSY_SECONDS = 2.0  # for another instance's lock on the store; then the reader is told, and it is tried again
CLOSING_SECONDS = 3.0  # that closing waits for the description of a file that has just been marked: some 100 pages
SECONDS_A_PAGE = 2  # after which describing a file counts as hanging; the slowest scans decode in one

log = logging.getLogger(__name__)


class Workspace:
    """Call it from the window's thread only. It never blocks, and it answers on that thread."""

    def __init__(self, post: Post, pool: Pool) -> None:
        """The pool stays open when this closes, so that several windows can share it."""
        self.background = background = Background(post, pool)
        self.changed: Signal[[]] = Signal()  # the settings, the recent files or the models
        self.options_changed: Signal[[]] = Signal()  # the settings that bear on a summary
        self._store = UserStore(background.report, BUSY_SECONDS)
        self.writer = StoreWriter(background.report)
        self.records = RecordCache(background, self._store, self.writer)
        self.analyses = AnalysisQueue(background)
        self.recent_documents = RecentDocuments()
        self.cache = Cache()
        self.model_names = trained.model_names()
        self.has_tesseract = shutil.which("tesseract") is not None
        self.settings, self.recent = self._restore()  # the latest first; a folder is a source of one path
        self._describing: dict[str, Future[Any]] = {}  # by content hash

    @property
    def model(self) -> str | Path:
        """The model in use, as `load_model` takes it."""
        return trained.model_location(self.settings.model)

    def change_settings(self, **changes: Any) -> None:
        """Only what differs is saved, entry by entry for `window`, so that two windows keep each other's settings."""
        before, self.settings = self.settings, replace(self.settings, **changes)
        changed = {name: value for name, value in changes.items() if value != getattr(before, name)}
        window = changed.pop("window", {}).items() - before.window.items()
        for name, value in changed.items():
            self.writer.write(name, partial(self._store.change_settings, {name: value}))
        for name, value in window:
            save = partial(self._store.change_settings, {"window": {name: value}})
            self.writer.write(("window", name), save, minor=True)
        if changed:
            self.options_changed.emit()
        if changed or window:
            self.changed.emit()

    def following(self, then: Callable[[Analysis], T]) -> Callable[[Analysis], T]:
        """A worker's last step, before which the file takes over the work on files like it. Then refresh its record."""
        return partial(_follow, UserStore(), False, then)

    def follow(self, source: Source, layout: Layout | None = None) -> None:
        """The same for a file that has been analyzed. One with work is described, so that this can follow in turn."""
        content_hash, background = self.records.hash_of(source), self.background
        record = self.records[content_hash]
        if not content_hash or record.document or content_hash in self._describing:
            return
        step = partial(_follow, UserStore(), record.has_work, bool)
        if layout:
            seconds = TASK_SECONDS + SECONDS_A_PAGE * len(layout.pages)
            analysis = Analysis(source, content_hash, layout)
            task = background.pool.submit(step, analysis, priority=Priority.TEXT, seconds=seconds)
        else:
            task = start(background.pool, request_for(source, record.marks), step, priority=Priority.TEXT)
        if record.has_work:
            self._describing[content_hash] = task
        background.watch(task, lambda _: self.records.refresh(source), partial(log.warning, "Not described: %s"))

    def look_for_earlier_work(self, source: Source, layout: Layout, done: Callable[[Record | None], object]) -> None:
        """Find the work that did not follow into a file, since its print was altered in place."""

        def compare(marked_before: bool) -> None:
            if marked_before:
                arguments = (UserStore(), source, layout)
                self.background.run(
                    work_before_alteration, *arguments, done=done, failed=failed, priority=Priority.TEXT
                )

        failed = partial(log.warning, "Earlier work was not looked for: %s")
        self.background.on_thread(self._store.has_described, source.paths[0], done=compare, failed=failed)

    def close(self) -> None:
        """Stop all work, and wait for the last changes to be saved."""
        self.background.close()
        self.records.close()
        self.writer.close()
        wait(self._describing.values(), CLOSING_SECONDS)

    def _restore(self) -> tuple[Settings, list[Source]]:
        """Read the settings and the recent files, before there is a window to keep waiting."""
        try:
            settings, recent = self._store.settings(), self._store.recent()
        except StoreError as error:
            log.warning("The settings could not be read: %s", error)
            self.background.report(error)
            return Settings(), []
        model = settings.model if settings.model in self.model_names else ""
        settings = replace(settings, model=model, read_text=settings.read_text and self.has_tesseract)
        return settings, [Source(paths) for paths in recent]


def _follow(store: UserStore, describe: bool, then: Callable[[Analysis], T], analysis: Analysis) -> T:
    try:
        if analysis.content_hash:
            follow(store, analysis.source, analysis.content_hash, analysis.layout, describe)
    except StoreError as error:  # the window meets it too, and tells the reader
        log.warning("Work on other files was not looked for: %s", error)
    return then(analysis)
