"""What a window's documents and folders share: the workers, the reader's work, the settings and the caches."""

import logging
import shutil
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from docsum_gui.app.background import Background, Done, Post, Priority, Signal, Tasks, request_for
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
    """The shared parts. Use them from the window's thread only: nothing blocks, and answers come on that thread."""

    def __init__(self, post: Post, pool: Pool) -> None:
        """The pool stays open when this closes, so that several windows can share it."""
        self.background = background = Background(post, pool)
        self.changed: Signal[[]] = Signal()  # the settings, the recent files or the models
        self.options_changed: Signal[[]] = Signal()  # the settings that bear on a summary
        self._store = UserStore(background.report, BUSY_SECONDS)
        self.writer = StoreWriter(background.report)
        self.records = RecordCache(background, self._store, self.writer)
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
        """Only what differs is saved, so that two windows keep each other's settings."""
        if changed := {name: value for name, value in changes.items() if value != getattr(self.settings, name)}:
            self.settings = replace(self.settings, **changed)
            for name, value in changed.items():
                self.writer.write(name, partial(self._store.change_settings, {name: value}))
            self.options_changed.emit()
            self.changed.emit()

    def remember(self, **entries: str | int | bool) -> None:
        """Change some of the window's own entries in the settings, which `Settings.recall` reads."""
        for name, value in entries.items() - self.settings.window.items():
            save = partial(self._store.change_settings, {"window": {name: value}})
            self.writer.write(("window", name), save, minor=True)
        self.settings = replace(self.settings, window=self.settings.window | entries)

    def following(self, then: Callable[[Analysis], T]) -> Callable[[Analysis], T]:
        """Wrap a worker's last step, so that the file first takes over the work on files like it.

        The caller must refresh the file's record afterwards.
        """
        return partial(_follow, UserStore(), False, then)

    def follow(self, source: Source, layout: Layout | None = None) -> None:
        """Have an analyzed file take over the work on files like it. If it has work, its pages are described too."""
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

    def look_for_earlier_work(self, tasks: Tasks, source: Source, layout: Layout, done: Done[Record | None]) -> None:
        """Find the work that did not follow into a file, since its print was altered in place."""

        def compare(marked_before: bool) -> None:
            if marked_before:
                step = partial(work_before_alteration, UserStore(), source, layout)
                tasks.run(step, done=done, failed=failed, priority=Priority.TEXT)

        failed = partial(log.warning, "Earlier work was not looked for: %s")
        tasks.on_thread(self._store.has_described, source.paths[0], done=compare, failed=failed)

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
