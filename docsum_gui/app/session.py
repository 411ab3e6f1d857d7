"""An open document: its analysis, its summary as the reader has steered it, and its notes."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from docsum_gui.app.background import Priority, Signal, State, Tasks, request_for
from docsum_gui.app.document_text import DocumentText
from docsum_gui.app.mark_editor import MarkEditor
from docsum_gui.app.ranked_document import RankedDocument, load_ranked, rank_analysis
from docsum_gui.app.record_cache import Identity, Paths
from docsum_gui.app.topic import Topic
from docsum_gui.app.word_image_cache import WordImageCache
from docsum_gui.app.word_index import WordIndex
from docsum_gui.app.workspace import Workspace
from docsum_gui.core.document import Document, Span
from docsum_gui.core.errors import DocsumError, UnreadableFile
from docsum_gui.core.marking.anchors import Anchor
from docsum_gui.core.marking.annotations import Note, part_of_word, with_words
from docsum_gui.core.marking.marks import QUOTED, Mark, MarkKind, Marks, Verdict, structural
from docsum_gui.core.metadata import Reference, cited_part, reference_of
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.pages.source import FileVersion, Source
from docsum_gui.sheet.passages import Passage
from docsum_gui.store.records import Place, Record
from docsum_gui.summary.summarize import Summary


class Change(Enum):
    """What is new in a `DocumentSession`."""

    STATE = auto()  # or the progress, the staleness, the earlier work, or the verdict before there is a summary
    PLACE = auto()  # the stored place has been read
    LAYOUT = auto()  # the file is being read again with a page turned: rows of words will mean others
    DOCUMENT = auto()  # a new structure or ranking: indices of sentences, headings and parts may mean others
    CHOICE = auto()  # the length, the part, the topic, the marks or the passages
    WORD_IMAGES = auto()  # of the sheet
    TEXT = auto()  # the transcript, its progress or its failure


class DocumentSession:
    """One open file. Every method returns at once, and `changed` tells what has come of it."""

    def __init__(self, workspace: Workspace, source: Source) -> None:
        self.source = source
        self.changed: Signal[Change] = Signal()
        self.state = State.WAITING
        self.progress = (0, 0)  # pages done, and pages in all
        self.error: DocsumError | None = None
        self.stale: str | None = None  # says how, once the file has changed or vanished
        self.earlier_work: Record | None = None  # on this file before its print was altered, if it has none now
        self.version: FileVersion = ()
        self.closed = False
        self.summary: Summary | None = None
        self.passages: list[Passage] = []  # of its sheet
        background = workspace.background
        self.text = DocumentText(background, self._on_text)
        self.topic = Topic(background, self.text, self._choose, lambda: self.source.password is None)
        self.word_images = WordImageCache(background, partial(self.changed.emit, Change.WORD_IMAGES), self._cannot_cut)
        self._workspace, self._records = workspace, workspace.records
        self._tasks, self._reranking = Tasks(background), Tasks(background)
        self._hash: str | None = None
        self._ranked: RankedDocument | None = None
        self._worded: set[Anchor] = set()  # whose words have been sent to the store
        self._records.changed.connect(self._on_record)
        workspace.options_changed.connect(self.refresh)
        self.reload()

    @property
    def document(self) -> Document | None:
        return self.summary.document if self.summary else None

    @property
    def chosen(self) -> tuple[int, ...]:
        return self.summary.chosen if self.summary else ()

    @property
    def word_index(self) -> WordIndex | None:
        return self._ranked.word_index if self._ranked else None

    @property
    def marks(self) -> Marks:
        return self._record.marks

    @property
    def verdict(self) -> Verdict | None:
        return self._records.verdict(self.source)

    @property
    def notes(self) -> list[Note]:
        return self._ranked.places.notes(self.marks) if self._ranked else []

    @property
    def unplaced(self) -> list[Mark]:
        """The marks whose words this file does not have."""
        return self._ranked.places.unplaced(self.marks) if self._ranked else []

    def reference(self, span: Span | None = None) -> Reference:
        """The record by which the file is cited, or some of its words."""
        assert self.document
        part = None if span is None else cited_part(self.document, int(span[0]))
        return reference_of(self.document, self.marks, self.text.transcript, part)

    @property
    def part_names(self) -> list[str]:
        return self._ranked.part_names(self.marks, self.text.transcript) if self._ranked else []

    @property
    def part_verdicts(self) -> dict[int, Verdict]:
        texts = self._ranked.part_texts(self.marks, MarkKind.PART_VERDICT) if self._ranked else {}
        return {part: Verdict(text) for part, text in texts.items() if text in list(Verdict)}

    def show_part(self, part: int | None) -> None:
        """Summarize that part, or with None the whole file."""
        self._records.change(self._hash, part=part)

    def set_length(self, length: int) -> None:
        """Set the number of sentences, pins included. The whole file has one length, and its parts share another."""
        if self.summary and (length := min(max(length, 1), self.summary.max_length)) != self.summary.length:
            self._records.change(self._hash, **{"length" if self.summary.part is None else "part_length": length})

    @property
    def place(self) -> Place:
        return self._record.place or Place()

    def set_place(self, place: Place) -> None:
        """Ignored until the stored place is known, so that the first view of a page does not replace it."""
        self._records.change(self._hash, place=place)

    def take_over_earlier_work(self) -> None:
        if earlier := self.earlier_work:
            self.edit.add(earlier.marks)
            self._records.change(self._hash, verdict=self.verdict or earlier.verdict)
            self._offer(None)

    def reload(self) -> None:
        """Analyze the file as it now is: at first, after a failure or Cancel, or once it is stale."""
        self._stop()
        self.error = self.stale = self.earlier_work = self._hash = None
        self.version = ()
        self.edit = MarkEditor(self._records, None)
        self._records.load(self._tasks, [self.source], self._on_identity)
        self._set_state(State.ANALYZING)

    def unlock(self, password: str) -> None:
        """Read a locked file. The password lives in this session's source and is never stored."""
        self.source = replace(self.source, password=password)
        self.reload()

    def cancel(self) -> None:
        if self.state is State.ANALYZING:
            self._stop()
            self._set_state(State.CANCELLED)

    def check_file(self, if_unchanged: Callable[[], object] = lambda: None) -> None:
        """Look for another window's marks, and set `stale` if the file has changed or vanished."""

        def checked(how: str | None) -> None:
            if not how:
                if_unchanged()
            elif not self.stale:
                self.stale = how
                self.changed.emit(Change.STATE)

        if self.version and not self.stale:
            self._records.refresh(self.source)
            self._tasks.on_thread(_staleness, self.source, self.version, done=checked)

    def refresh(self) -> None:
        """Follow a change of marks or settings."""
        if self._ranked:
            self._show(self._ranked)

    def close(self) -> None:
        self.closed = True
        self.changed.clear()
        self._records.changed.disconnect(self._on_record)
        self._workspace.options_changed.disconnect(self.refresh)
        self._stop()

    def _on_identity(self, identities: list[Identity | DocsumError]) -> None:
        """Find the ranked document. A file that could not be hashed is analyzed too, which gives the best message."""
        if not isinstance(identity := identities[0], Identity):
            self._analyze()
            return
        self.version, self._hash = identity
        self.edit = MarkEditor(self._records, self._hash)
        workspace = self._workspace
        if not (ready := workspace.recent_documents.get(self.source, self._hash)):
            inputs = (self.marks, workspace.model, workspace.cache, self.source, self._hash)
            self._tasks.on_thread(load_ranked, *inputs, done=self._show_or_analyze, failed=self._fail)
        self.changed.emit(Change.PLACE)
        if ready:
            self._show_or_analyze(ready)

    def _show_or_analyze(self, ranked: RankedDocument | None) -> None:
        if ranked:
            self._arrive(self._tasks, ranked)
            self._workspace.follow(self.source, ranked.summary.document.layout)
        else:
            self._analyze()

    def _analyze(self) -> None:
        def progress(done: int, total: int) -> None:
            self.progress = (max(done, self.progress[0]), total)
            self.changed.emit(Change.STATE)

        def done(ranked: RankedDocument) -> None:
            self._records.refresh(self.source, partial(self._tasks.relayed(self._arrive), self._tasks, ranked))

        workspace, request = self._workspace, request_for(self.source, self.marks)
        then = workspace.following(partial(rank_analysis, self.marks, workspace.model, workspace.cache))
        self._tasks.analyze(request, then, Priority.WATCHED, done, self._fail, progress)

    def _arrive(self, tasks: Tasks, ranked: RankedDocument) -> None:
        self._prepare_sheet(tasks, ranked, partial(self._show, ranked))

    def _prepare_sheet(self, tasks: Tasks, ranked: RankedDocument, then: Callable[[], None]) -> None:
        """Lay out the sheet on a thread first. That caches its quotations, which for a book saves a long stall."""

        def lay_out() -> None:
            ranked.sheet(self.source, record, settings, transcript)
            ranked.part_names(record.marks, transcript)

        transcript, record, settings = self.text.transcript or ranked.transcript, self._record, self._workspace.settings
        tasks.on_thread(lay_out, done=lambda _: then(), failed=self._fail)

    def _show(self, ranked: RankedDocument) -> None:
        """Put a ranked document on view. If the marks or the model have changed since, have it made again."""
        if ranked.content_hash != self._hash:  # the marks would be another file's
            self._fail(UnreadableFile(f"{self.source.name} changed while it was being read: open it again"))
        elif not ranked.is_read_for(self.marks):
            self._stop()
            self._analyze()
            self._set_state(State.ANALYZING)
            self.changed.emit(Change.LAYOUT)
        elif not ranked.is_ranked_for(self.marks, self._workspace.model):
            self._rerank(ranked)
            self._choose()
        elif ranked is not self._ranked:
            self._adopt(ranked)
        else:
            self._choose()
        if self._ranked:
            self.text.follow(self.source, self._ranked.summary.document, self.marks)
            self._secure_work()

    def _secure_work(self) -> None:
        """Store what the work needs to outlive this file: what its pages look like, and the words under its marks."""
        document, transcript, record = self.document, self.text.transcript, self._record
        if not (document and self._hash and record.has_work):
            return
        self._workspace.follow(self.source, document.layout)
        if transcript and not self.source.password:  # what a password guards is not left lying about
            bare = frozenset(mark for mark in record.marks if mark.kind in QUOTED and not mark.words)
            if new := frozenset(mark for mark in bare if mark.anchor not in self._worded):
                self._records.keep_words(self._hash, new, partial(with_words, document, transcript))
            self._worded = {mark.anchor for mark in bare}

    def _adopt(self, ranked: RankedDocument) -> None:
        """Put a document that fits the marks and the model on view, in place of any other."""
        document, before = ranked.summary.document, self.summary
        if before is None:
            ready = self._workspace.recent_documents.get(self.source, self._hash)
            images = ready.images if ready and ready.is_read_for(self.marks) else {}
            self.word_images.start(self.source, self.version, document.layout, images)
            self.text.start(document, ranked.transcript)
            if not (self._record.has_work or self._record.document):
                self._workspace.look_for_earlier_work(self._tasks, self.source, document.layout, self._offer)
        elif before.part is not None and (first := before.document.parts[before.part].first) is not None:
            self._ranked = None  # so that storing the part shows nothing yet
            self._records.change(self._hash, part=part_of_word(document, first))
        self._ranked = self.edit.ranked = ranked
        self.topic.follow(ranked.summary)
        self._choose(announce=False)
        if self.state is not State.READY:
            self._set_state(State.READY)
        self.changed.emit(Change.DOCUMENT)
        self.changed.emit(Change.CHOICE)

    def _offer(self, earlier: Record | None) -> None:
        self.earlier_work = None if self._record.document else earlier  # it may have followed meanwhile
        self.changed.emit(Change.STATE)

    def _rerank(self, ranked: RankedDocument) -> None:
        """Have a worker do again what the change calls for. A result under way is checked again when it arrives."""

        if not self._reranking.busy:
            workspace, document = self._workspace, ranked.summary.document
            built = document if structural(ranked.marks) == structural(self.marks) else None
            analysis = Analysis(self.source, self._hash, document.layout)
            work = partial(rank_analysis, self.marks, workspace.model, workspace.cache, analysis, built)
            done, failed = partial(self._arrive, self._reranking), None if self._ranked else self._fail
            self._reranking.run(work, done=done, failed=failed, priority=Priority.WATCHED)

    def _choose(self, announce: bool = True) -> None:
        """Pick the sentences, lay out the sheet, and have its words cut."""
        if not self._ranked:
            return
        inputs = self.source, self._record, self._workspace.settings, self.text.transcript, self.topic.answer
        self.summary, self.passages, ahead = self._ranked.sheet(*inputs)
        self.word_images.want(self.passages, ahead)
        if announce:
            self.changed.emit(Change.CHOICE)

    def _stop(self) -> None:
        """Drop the work under way and the document on view, which is kept in case it is opened again."""
        self._tasks.cancel()
        self._reranking.cancel()
        if self._ranked:
            self._workspace.recent_documents.keep(self.source, replace(self._ranked, images=self.word_images.images))
        for helper in (self.word_images, self.text, self.topic):
            helper.stop()
        self._ranked = self.summary = None
        self.passages, self.progress = [], (0, 0)

    @property
    def _record(self) -> Record:
        return self._records[self._hash]

    def _set_state(self, state: State) -> None:
        self.state = state
        self.changed.emit(Change.STATE)

    def _fail(self, error: DocsumError) -> None:
        self.error = error
        self._set_state(State.FAILED)

    def _on_text(self, is_new_transcript: bool) -> None:
        if is_new_transcript and self._ranked:
            self.topic.follow(self._ranked.summary)
            self._prepare_sheet(self._tasks, self._ranked, self._choose)
            self._secure_work()
        self.changed.emit(Change.TEXT)

    def _on_record(self, paths: Paths) -> None:
        if paths == self.source.paths:
            self.refresh() if self._ranked else self.changed.emit(Change.STATE)

    def _cannot_cut(self, error: DocsumError) -> None:
        """Report a failure to cut words, unless the file is stale, which has a message of its own."""
        self.check_file(if_unchanged=lambda: self._workspace.background.report(error))


def _staleness(source: Source, version: FileVersion) -> str | None:
    try:
        return None if source.version() == version else f"{source.name} has changed since it was opened."
    except UnreadableFile:
        return f"{source.name} has been moved or deleted since it was opened."
