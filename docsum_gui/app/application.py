"""All that a window shows, without Qt: its open documents and folders, their exports, and the models."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from docsum_gui.app.background import Done, Failed, Post, Priority, State, Tasks
from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.queue import FolderQueue
from docsum_gui.app.ranked_document import warm_up, warm_up_window
from docsum_gui.app.session import Change, DocumentSession
from docsum_gui.app.workspace import Workspace
from docsum_gui.core.errors import ExportError
from docsum_gui.export.kinds import ExportKind
from docsum_gui.export.output import aside_notice, set_aside
from docsum_gui.export.request import ExportItem, ExportReport, ExportRequest, Scope
from docsum_gui.export.runner import ExportRunner
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import Progress
from docsum_gui.pages.source import Source
from docsum_gui.store import trained
from docsum_gui.store.index import SearchIndex
from docsum_gui.store.user_store import MAX_RECENT
from docsum_gui.summary.models import DEFAULT_KIND, load_model, save_model

T = TypeVar("T")


class ExportChoice(NamedTuple):
    """What the reader wants exported."""

    kind: ExportKind
    items: Sequence[DocumentSession | Entry]
    scope: Scope = Scope()
    topic: str = ""
    passages: Sequence[tuple[Entry, int]] = ()  # a folder's answer to the topic, by first words: only these are shown
    only_notes: bool = False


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

    def open_folder(self, paths: Sequence[Path]) -> FolderQueue:
        """Open a folder, or several files and folders. The queue's `listed` says when its entries are there."""
        queue = FolderQueue(self, [path.absolute() for path in paths])
        self._queues = [*self._open_queues(), queue]
        if len(queue.paths) == 1:
            self._add_recent(queue.paths)
        return queue

    def forget_recent(self) -> None:
        self.recent = []
        self.writer.write("recent", self._store.forget_recent)
        self.changed.emit()

    def export(
        self, choice: ExportChoice, path: Path, done: Done[ExportReport], failed: Failed, progress: Progress
    ) -> Tasks:
        """Export documents with the reader's marks, as one file, or into a folder as a file each.

        A document that fails is left out and named in the report. The export fails only if nothing could be written.

        """
        kind, items, scope, topic, passages, only_notes = choice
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
            replace(self.settings.options, notes=True, only_notes=True) if only_notes else self.settings.options,
            scope,
            protected=[file for source in sources for file in source.paths],
            model=self.model,
            length=self.settings.usual_length,
            stored_lengths=True,
            about=topic,
        )
        tasks = Tasks(self.background)
        advance = tasks.relayed(lambda share: progress(int(share), len(items)))
        runner = ExportRunner(self.background.pool, request, Priority.ASKED, advance)
        tasks.on_own_thread(partial(_one_report, runner), runner.cancel, done, failed)
        return tasks

    @property
    def model_name(self) -> str:
        return self.settings.model or DEFAULT_KIND

    def use_model(self, name: str) -> None:
        self.change_settings(model="" if name == DEFAULT_KIND else name)

    def change_models(self, change: Callable[..., T], *arguments: Any, done: Done[T] = None) -> None:
        """Keep, import or delete a model with that function of `store.trained`, and list the models anew."""

        def changed(outcome: tuple[T, list[str]]) -> None:
            result, self.model_names = outcome
            self.recent_documents.clear()  # a name may now mean another model
            if self.model_name not in self.model_names:
                self.use_model(DEFAULT_KIND)
            self.changed.emit()
            if done:
                done(result)

        self.background.on_thread(lambda: (change(*arguments), trained.model_names()), done=changed)

    def export_model(self, name: str, path: Path) -> None:
        """Write a model to a file. Whatever had that name is set aside."""

        def write() -> None:
            model = load_model(trained.model_location(name))
            if aside := set_aside(path):
                self.background.report(aside_notice(path, aside))
            save_model(model, path)

        self.background.on_thread(write)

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


def _one_report(reports: Iterable[ExportReport]) -> ExportReport:
    whole = ExportReport()
    for report in reports:
        whole.written += report.written
        whole.notices += report.notices
        whole.errors += report.errors
    if not whole.written:
        raise whole.errors[-1] if whole.errors else ExportError("There is nothing to export")
    return whole
