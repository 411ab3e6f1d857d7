"""A folder of documents, analyzed in the background from the selected one onwards."""

import logging
import threading
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import partial
from pathlib import Path

from docsum_gui.app.background import Priority, Signal, State, Tasks, request_for
from docsum_gui.app.folder.answers import FolderAnswers
from docsum_gui.app.folder.entry import Entry, Preview, make_preview, make_ready
from docsum_gui.app.folder.fingerprint import DuplicateFinder, Fingerprint
from docsum_gui.app.folder.indexer import FolderIndexer
from docsum_gui.app.folder.listing import Listing, watch_folder
from docsum_gui.app.folder.relevance import RelevanceOrder
from docsum_gui.app.folder.search import FolderSearch
from docsum_gui.app.ranked_document import RankedDocument
from docsum_gui.app.record_cache import Paths
from docsum_gui.app.workspace import Workspace
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.marking.marks import Verdict, structural
from docsum_gui.pages.source import Source

VERDICT_ORDER = (Verdict.KEEP, Verdict.MAYBE, None, Verdict.SKIP)
HASH_BATCH = 16  # files: one query of the store for them all, and yet the first verdicts show at once

log = logging.getLogger(__name__)


class Order(Enum):
    NAME = auto()
    VERDICT = auto()
    PAGES = auto()
    RELEVANCE = auto()


class FolderQueue:
    """The entries of a folder, with its search and its order of relevance."""

    def __init__(self, workspace: Workspace, paths: Sequence[Path]) -> None:
        self.paths = tuple(paths)
        self.name = (paths[0].name or str(paths[0])) if len(paths) == 1 else f"{len(paths)} files"
        self.entries: list[Entry] = []  # in natural order
        self.listed: Signal[[]] = Signal()  # the entries are there, or are others now
        self.changed: Signal[Entry] = Signal()
        self.answered: Signal[[]] = Signal()  # the search, the question or the order of relevance has news
        self.closed = False
        background = workspace.background
        self._workspace, self.records = workspace, workspace.records
        self.indexer = FolderIndexer(background, self._on_text)
        self.search = FolderSearch(background, self.indexer, self.answered.emit)
        self.answers = FolderAnswers(background, self.indexer, self.answered.emit)
        self.relevance_order = RelevanceOrder(background, self.answered.emit)
        self._duplicates: DuplicateFinder[Entry] = DuplicateFinder()
        self._listing = Listing({}, {})
        self._by_paths: dict[Paths, Entry] = {}
        self._by_hash: dict[str, Entry] = {}  # the first of its copies
        self._unpreviewed: deque[Entry] = deque()  # the next first; some may have been done meanwhile
        self._tasks, self._previews, self._ahead = Tasks(background), Tasks(background), Tasks(background)
        self._selected: Entry | None = None
        self.records.changed.connect(self._on_record)
        stopped, tell = threading.Event(), self._tasks.relayed(self._on_listing)
        self._tasks.on_own_thread(partial(watch_folder, self.paths, background.pool, stopped, tell), stopped.set)

    def select(self, entry: Entry, following: Sequence[Entry] = ()) -> None:
        """Have an entry analyzed first, and then those that follow it in the reader's view."""
        self._selected, self._unpreviewed = entry, deque([*following, *self.entries])
        self._previews.prioritize(Priority.IDLE)
        self._previews.prioritize(Priority.AHEAD, entry)
        if entry.state is State.WAITING:
            self._preview(entry)
        self._look_ahead(next((other for other in following if other.state is not State.FAILED), None))

    def view(self, verdicts: Collection[Verdict | None] = VERDICT_ORDER, order: Order = Order.NAME) -> list[Entry]:
        """The entries with those verdicts, where None stands for no verdict yet. Relevance is `relevance_order`'s."""
        entries = [entry for entry in self.entries if verdicts is VERDICT_ORDER or entry.verdict in verdicts]
        if order is Order.VERDICT:
            entries.sort(key=lambda entry: VERDICT_ORDER.index(entry.verdict))
        elif order is Order.PAGES:
            entries.sort(key=lambda entry: (entry.pages is None, entry.pages or 0))
        return entries

    def entry_of(self, source: Source) -> Entry | None:
        return self._by_paths.get(source.paths)

    @property
    def page_folders(self) -> dict[Path, bool | None]:
        """Whether each subfolder of pictures is listed as one document: None for numbered pages, until decided."""
        remembered, numbered = self._workspace.settings.window, self._listing.numbered
        choices = {folder: remembered.get(f"join {folder}") for folder in self._listing.page_images}
        return {folder: None if kept is None and folder in numbered else bool(kept) for folder, kept in choices.items()}

    def join_pages(self, folders: Collection[Path], joined: bool) -> None:
        """List each of those subfolders as one document, or page by page, from now on."""
        self._workspace.remember(**{f"join {folder}": joined for folder in folders})
        self._on_listing(self._listing._replace(changed=frozenset()))

    def retry(self, source: Source) -> None:
        """Analyze again a file that failed here but has been opened after all, perhaps with a password."""
        if (entry := self.entry_of(source)) and entry.state is State.FAILED:
            entry.source, entry.error = source, None
            self._preview(entry)

    def close(self) -> None:
        self.closed = True
        for signal in (self.listed, self.changed, self.answered):
            signal.clear()
        for tasks in (self._tasks, self._previews, self._ahead):
            tasks.cancel()
        self.indexer.stop()
        self.answers.stop()
        self.search.set_query("")
        self.records.changed.disconnect(self._on_record)

    def _on_listing(self, listing: Listing) -> None:
        """Keep the entries whose files are as they were, and make the others anew."""
        self._listing, before, self._by_paths, new = listing, self._by_paths, {}, []
        for source, name in self._documents():
            entry = before.get(source.paths)
            if not entry or not listing.changed.isdisjoint(source.paths):
                new.append(entry := Entry(source, name, self.records))
            self._by_paths[source.paths] = entry
        self.entries = list(self._by_paths.values())
        for entry in (gone := set(before.values()).difference(self.entries)):
            entry.state = State.CANCELLED
            self._previews.cancel(entry)
            self.indexer.remove(entry)
        for entry in self.entries if gone else ():
            entry.duplicate = None if entry.duplicate in gone else entry.duplicate
        self._unpreviewed.extend(new)
        self.listed.emit()
        self._load_records(new)
        self._fill()

    def _documents(self) -> Iterator[tuple[Source, str]]:
        """Each with its name. The pages of a joined subfolder are one document, in the place of the first."""
        joined = (self._listing.page_images[folder] for folder, is_joined in self.page_folders.items() if is_joined)
        pages_with = {page: pages for pages in joined for page in pages}
        for paths, listed in self._listing.documents.items():
            if not (pages := pages_with.get(paths[0])):
                yield listed.source, str(listed.relative)
            elif pages[0] == paths[0]:
                yield Source(pages), str(listed.relative.parent)

    def _load_records(self, entries: Sequence[Entry]) -> None:
        """Hash the files a few at a time, so that verdicts show long before the analyses are through."""
        if sources := [entry.source for entry in entries[:HASH_BATCH]]:
            self.records.load(self._tasks, sources, lambda _: self._load_records(entries[HASH_BATCH:]))

    def _fill(self) -> None:
        """Start enough analyses to keep every worker busy, and few enough that a new selection soon has its say."""
        while self._unpreviewed and len(self._previews.keys) < self._workspace.background.pool.jobs:
            if (entry := self._unpreviewed.popleft()).state is State.WAITING:
                self._preview(entry)

    def _look_ahead(self, entry: Entry | None) -> None:
        """Have the next document ready, sheet and all, while the reader looks at this one."""

        def keep(source: Source, ready: RankedDocument) -> None:
            if not kept.get(source, ready.content_hash):
                kept.keep(source, ready)

        workspace, kept = self._workspace, self._workspace.recent_documents
        for passed in set(self._ahead.keys) - {entry, self._selected}:
            self._ahead.cancel(passed)
        if entry and entry not in self._ahead.keys and not kept.get(entry.source, entry.content_hash):
            record, request = self.records[entry.content_hash], request_for(entry.source, entry.marks)
            then = partial(make_ready, record, workspace.settings, workspace.model, workspace.cache)
            failed = partial(log.info, "The next document could not be prepared: %s")  # its row will say why
            self._ahead.analyze(request, then, Priority.AHEAD, partial(keep, entry.source), failed, key=entry)

    def _preview(self, entry: Entry) -> None:
        request = request_for(entry.source, entry.marks)
        then = self._workspace.following(partial(make_preview, structural(entry.marks)))
        finish = partial(self._on_preview, entry)
        priority = Priority.AHEAD if entry is self._selected else Priority.IDLE
        self._previews.analyze(request, then, priority, finish, finish, key=entry)
        entry.state = State.ANALYZING
        self.changed.emit(entry)

    def _on_preview(self, entry: Entry, outcome: Preview | DocsumError) -> None:
        if isinstance(outcome, Preview):
            entry.state, entry.preview = State.READY, outcome
            self.records.refresh(entry.source)
        else:
            entry.state, entry.error = State.FAILED, outcome
        self._on_record(entry.source.paths)
        self._fill()

    def _on_record(self, paths: Paths) -> None:
        """A row follows its document's verdict and marks, and its title follows the reader's bounds."""
        if not (entry := self._by_paths.get(paths)):
            return
        entry.content_hash = self.records.hash_of(entry.source)
        if entry.state is State.READY and entry.preview and entry.preview.edits != structural(entry.marks):
            self._preview(entry)
        elif entry.state is State.READY and entry.content_hash:
            if self.records[entry.content_hash].has_work:
                self._workspace.follow(entry.source)
            self.indexer.add(entry)
            self._pair(entry, [self._by_hash.setdefault(entry.content_hash, entry)])
        self.changed.emit(entry)

    def _on_text(self, entry: Entry, fingerprint: Fingerprint | None) -> None:
        if fingerprint:
            self.relevance_order.add(entry, fingerprint)
            self._pair(entry, self._duplicates.add(entry, fingerprint))
        self.changed.emit(entry)

    def _pair(self, entry: Entry, duplicates: Iterable[Entry]) -> None:
        """Have an entry and the first of its duplicates that is still listed name each other."""
        listed = (other for other in duplicates if other is not entry and other.state is not State.CANCELLED)
        if other := next(listed, None):
            entry.duplicate, other.duplicate = entry.duplicate or other, other.duplicate or entry
