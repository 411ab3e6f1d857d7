"""The model under the window. Call it from the window's thread only; it never blocks, and answers on that thread."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from docsum_gui.app import tasks
from docsum_gui.app.analyses import Analyses
from docsum_gui.app.background import Background, Done, Failed, Post, Priority
from docsum_gui.app.events import Change, Signal, State
from docsum_gui.app.exporting import Commission, Export
from docsum_gui.app.folder_queue import Entry, FolderQueue
from docsum_gui.app.ledger import Ledger
from docsum_gui.app.office import Office
from docsum_gui.app.session import DocumentSession
from docsum_gui.export.kinds import ExportKind
from docsum_gui.jobs.pool import Pool
from docsum_gui.model.errors import StoreError
from docsum_gui.pages.source import Source
from docsum_gui.sheet.options import Options
from docsum_gui.sheet.tesseract import is_installed
from docsum_gui.store import trained
from docsum_gui.store.cache import Cache
from docsum_gui.store.records import Settings
from docsum_gui.store.user_store import MAX_RECENT
from docsum_gui.summary.models import DEFAULT_KIND, Model


class Application:
    def __init__(self, post: Post, pool: Pool | None = None) -> None:
        """A pool that is given stays open when the desk closes."""
        self.pool = pool or Pool()
        self._owns_pool = pool is None
        self._background = background = Background(post, self.pool)
        self._ledger = Ledger(background)
        self.run = background.run
        self.problems = background.problems
        self.changed: Signal[[]] = Signal()  # the settings, the recent files or the models
        self.model_names = trained.model_names()
        self.has_tesseract = is_installed()
        self.recent: list[Source] = []  # the latest first; a folder is a source of one path
        self._sessions: list[DocumentSession] = []
        self._queues: list[FolderQueue] = []
        self._office = Office(background, Analyses(background), self._ledger, self._restore())
        for _ in range(self.pool.jobs):
            background.run(tasks.warm_up, priority=Priority.IDLE)

    @property
    def settings(self) -> Settings:
        return self._office.settings

    def change_settings(self, **changes: Any) -> None:
        before, self._office.settings = self.settings, replace(self.settings, **changes)
        if self.settings != before:
            self._ledger.write(lambda: self._ledger.user_store.change_settings(changes))
            for session in self._open_sessions() if set(changes) != {"window"} else ():
                session.refresh()
            self.changed.emit()

    def open(self, source: Source) -> DocumentSession:
        session = DocumentSession(self._office, replace(source, paths=tuple(path.absolute() for path in source.paths)))
        session.changed.connect(lambda change: self._on_session(session, change))
        self._sessions = [*self._open_sessions(), session]
        return session

    def open_folder(self, paths: Path | Sequence[Path]) -> FolderQueue:
        """A folder, or several files and folders. The pile's `listed` says when its entries are there."""
        queue = FolderQueue(self._office, [path.absolute() for path in ([paths] if isinstance(paths, Path) else paths)])
        self._queues = [*(other for other in self._queues if not other.closed), queue]
        if len(queue.paths) == 1:
            self._remember(queue.paths)
        return queue

    def forget_recent(self) -> None:
        self.recent = []
        self._ledger.write(self._ledger.user_store.forget_recent)
        self.changed.emit()

    def export(
        self,
        kind: ExportKind,
        items: Sequence[DocumentSession | Entry],
        path: Path,
        options: Options | None = None,
        done: Callable[[Path], object] = lambda path: None,
        failed: Failed = None,
        progress: Callable[[int, int], object] = lambda done, total: None,
    ) -> Export:
        opened = {session.source.paths: session for session in self._open_sessions() if not session.stale}
        wanted = [
            item if isinstance(item, DocumentSession) else opened.get(item.source.paths, item.source) for item in items
        ]
        listed = [entry for queue in self._queues for entry in queue.entries]
        inputs = [file for item in (*items, *self._sessions, *listed) for file in item.source.paths]
        commission = Commission(kind, wanted, path.absolute(), options or self.settings.options, inputs)
        return Export(self._office, commission, done, failed or self._background.report, progress)

    @property
    def model_name(self) -> str:
        return self.settings.model or DEFAULT_KIND

    def use_model(self, name: str) -> None:
        self.change_settings(model="" if name == DEFAULT_KIND else name)

    def save_model(self, model: Model, name: str, done: Done[str] = None, failed: Failed = None) -> None:
        """`done` is given the name as it was kept, which is numbered if it was taken."""
        self._change_models(lambda: trained.keep_model(model, name), done, failed)

    def import_model(self, path: Path, done: Done[str] = None, failed: Failed = None) -> None:
        self._change_models(lambda: trained.import_model(path), done, failed)

    def export_model(self, name: str, path: Path, done: Done[None] = None, failed: Failed = None) -> None:
        self._background.on_disk(trained.export_model, name, path, done=done, failed=failed)

    def delete_model(self, name: str, done: Done[None] = None, failed: Failed = None) -> None:
        self._change_models(lambda: trained.delete_model(name), done, failed)

    def clear_cache(self, done: Done[None] = None) -> None:
        self._office.memos.clear()
        self._background.on_disk(Cache().clear, done=done)

    def close(self) -> None:
        """Ends the workers, and waits for the last marks to be written."""
        if not self._background.closed:
            for session in self._sessions:
                session.close()
            for queue in self._queues:
                queue.close()
            self._background.close()
            if self._owns_pool:
                self.pool.close()
            self._ledger.close()

    def _restore(self) -> Settings:
        """Read before there is a window to keep waiting."""
        try:
            settings = self._ledger.user_store.settings()
            self.recent = [Source(paths) for paths in self._ledger.user_store.recent()]
        except StoreError as error:
            self._ledger.report(error)
            return Settings()
        model = settings.model if settings.model in self.model_names else ""
        return replace(settings, model=model, read_text=settings.read_text and self.has_tesseract)

    def _open_sessions(self) -> list[DocumentSession]:
        return [session for session in self._sessions if not session.closed]

    def _on_session(self, session: DocumentSession, change: Change) -> None:
        queues = [queue for queue in self._queues if not queue.closed and queue.holds(session.source)]
        if change is Change.PLACE and not queues:  # it opens; a folder's files would crowd out all others
            self._remember(session.source.paths)
        elif change is Change.STATE and session.state is State.READY:
            for queue in queues:
                queue.revive(session.source)

    def _remember(self, paths: tuple[Path, ...]) -> None:
        self.recent = [Source(paths), *(source for source in self.recent if source.paths != paths)][:MAX_RECENT]
        self._ledger.write(lambda: self._ledger.user_store.remember(paths))
        self.changed.emit()

    def _change_models(self, change: Callable[[], Any], done: Done[Any], failed: Failed) -> None:
        def changed(outcome: tuple[Any, list[str]]) -> None:
            result, self.model_names = outcome
            self._office.memos.clear()  # a name may now mean another model
            if self.model_name not in self.model_names:
                self.use_model(DEFAULT_KIND)
            self.changed.emit()
            if done:
                done(result)

        self._background.on_disk(lambda: (change(), trained.model_names()), done=changed, failed=failed)
