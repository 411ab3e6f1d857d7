"""All that a window shows, without Qt: its open documents and folders, their exports, and the models."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from docsum_gui.app.background import Done, Failed, Post, Priority
from docsum_gui.app.events import Change, State
from docsum_gui.app.export_task import ExportTask
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.queue import FolderQueue
from docsum_gui.app.ranked_document import warm_up, warm_up_window
from docsum_gui.app.session import DocumentSession
from docsum_gui.app.workspace import Workspace
from docsum_gui.export.kinds import ExportKind
from docsum_gui.export.output import aside_notice, set_aside
from docsum_gui.export.request import ExportItem, ExportReport, ExportRequest, Scope
from docsum_gui.jobs.pool import Pool
from docsum_gui.pages.source import Source
from docsum_gui.sheet.options import Options
from docsum_gui.store import trained
from docsum_gui.store.index import SearchIndex
from docsum_gui.store.user_store import MAX_RECENT
from docsum_gui.summary.models import DEFAULT_KIND, Model, load_model, save_model


class Application(Workspace):
    def __init__(self, post: Post, pool: Pool) -> None:
        super().__init__(post, pool)
        self._sessions: list[DocumentSession] = []
        self._queues: list[FolderQueue] = []
        self.background.on_thread(warm_up_window)
        for _ in range(pool.jobs):
            self.background.run(warm_up, priority=Priority.IDLE)

    def open(self, source: Source) -> DocumentSession:
        session = DocumentSession(self, replace(source, paths=tuple(path.absolute() for path in source.paths)))
        session.changed.connect(partial(self._on_session, session))
        self._sessions = [*self._open_sessions(), session]
        return session

    def open_folder(self, paths: Path | Sequence[Path]) -> FolderQueue:
        """Open a folder, or several files and folders. The queue's `listed` says when its entries are there."""
        queue = FolderQueue(self, [path.absolute() for path in ([paths] if isinstance(paths, Path) else paths)])
        self._queues = [*self._open_queues(), queue]
        if len(queue.paths) == 1:
            self._add_recent(queue.paths)
        return queue

    def forget_recent(self) -> None:
        self.recent = []
        self.writer.write("recent", self._store.forget_recent)
        self.changed.emit()

    def export(
        self,
        kind: ExportKind,
        items: Sequence[DocumentSession | Entry],
        path: Path,
        options: Options | None = None,
        done: Callable[[ExportReport], object] = lambda report: None,
        failed: Failed = None,
        progress: Callable[[int, int], object] = lambda done, total: None,
        *,
        scope: Scope = Scope(),  # noqa: B008 - Scope is frozen
        about: str = "",
        passages: Sequence[tuple[Entry, int]] = (),
    ) -> ExportTask:
        """Export documents with the reader's marks, as one file, or into a folder as a file each.

        `passages` are a folder's answer to `about`, by their first words. The documents then show only those.
        """
        path, wanted = path.absolute(), [self._export_item(item) for item in items]
        shares = (tuple(row for entry, row in passages if entry is item) for item in items)
        wanted = [replace(one, passages=share) for one, share in zip(wanted, shares, strict=True)]
        if into_folder := path.is_dir():
            wanted = [replace(one, files={kind: path / (one.source.paths[0].stem + kind.suffix)}) for one in wanted]
        sources = [entry.source for queue in self._open_queues() for entry in queue.entries]
        sources += [session.source for session in self._open_sessions()]
        request = ExportRequest(
            wanted,
            {} if into_folder else {kind: path},
            options or self.settings.options,
            scope,
            protected=[file for source in sources for file in source.paths],
            model=self.model,
            length=self.settings.usual_length,
            stored_lengths=True,
            about=about,
        )
        return ExportTask(self.background, request, done, failed or self.background.report, progress)

    @property
    def model_name(self) -> str:
        return self.settings.model or DEFAULT_KIND

    def use_model(self, name: str) -> None:
        self.change_settings(model="" if name == DEFAULT_KIND else name)

    def save_model(self, model: Model, name: str, done: Done[str] = None, failed: Failed = None) -> None:
        """Keep a trained model. `done` is given its name, which is numbered if it was taken."""
        self._change_models(lambda: trained.keep_model(model, name), done, failed)

    def import_model(self, path: Path, done: Done[str] = None, failed: Failed = None) -> None:
        self._change_models(lambda: trained.import_model(path), done, failed)

    def delete_model(self, name: str, done: Done[None] = None, failed: Failed = None) -> None:
        self._change_models(lambda: trained.delete_model(name), done, failed)

    def export_model(self, name: str, path: Path, done: Done[None] = None, failed: Failed = None) -> None:
        """Write a model to a file. Whatever had that name is set aside."""

        def write() -> None:
            model = load_model(trained.model_location(name))
            if aside := set_aside(path):
                self.background.report(aside_notice(path, aside))
            save_model(model, path)

        self.background.on_thread(write, done=done, failed=failed)

    def clear_cache(self, done: Done[None] = None) -> None:
        """Remove the stored analyses and the search index."""

        def clear() -> None:
            self.cache.clear()
            SearchIndex().clear()

        self.recent_documents.clear()
        for queue in self._open_queues():
            queue.indexer.forget()
        self.background.on_thread(clear, done=done)

    def close(self) -> None:
        if not self.background.closed:
            for session in self._open_sessions():
                session.close()
            for queue in self._open_queues():
                queue.close()
            super().close()

    def _open_sessions(self) -> list[DocumentSession]:
        return [session for session in self._sessions if not session.closed]

    def _open_queues(self) -> list[FolderQueue]:
        return [queue for queue in self._queues if not queue.closed]

    def _export_item(self, item: DocumentSession | Entry) -> ExportItem:
        """An open document goes as it is on view. A listed one is summarized anew, with a password if it has one."""
        known = self.records.hash_of(item.source)
        record = self.records[known] if known and (self.records[known].has_work or item.state is State.READY) else None
        if isinstance(item, DocumentSession) and item.summary:
            return ExportItem(item.source, record, item.summary, item.text.transcript, item.version)
        return ExportItem(item.source, record)

    def _on_session(self, session: DocumentSession, change: Change) -> None:
        if change in (Change.PLACE, Change.STATE):
            queues = [queue for queue in self._open_queues() if queue.entry_of(session.source)]
            if change is Change.PLACE and not queues:  # it opens; a folder's files would crowd out all others
                self._add_recent(session.source.paths)
            for queue in queues if session.state is State.READY else ():
                queue.retry(session.source)

    def _add_recent(self, paths: tuple[Path, ...]) -> None:
        self.recent = [Source(paths), *(source for source in self.recent if source.paths != paths)][:MAX_RECENT]
        self.writer.write(("recent", paths), partial(self._store.remember, paths), minor=True)
        self.changed.emit()

    def _change_models(self, change: Callable[[], Any], done: Done[Any], failed: Failed) -> None:
        def changed(outcome: tuple[Any, list[str]]) -> None:
            result, self.model_names = outcome
            self.recent_documents.clear()  # a name may now mean another model
            if self.model_name not in self.model_names:
                self.use_model(DEFAULT_KIND)
            self.changed.emit()
            if done:
                done(result)

        self.background.on_thread(lambda: (change(), trained.model_names()), done=changed, failed=failed)
