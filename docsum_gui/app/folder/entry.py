"""One document of a folder, with what is known of it so far."""

from dataclasses import dataclass

from docsum_gui.app.events import State
from docsum_gui.app.folder.preview import Preview
from docsum_gui.app.record_cache import RecordCache
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.marking.marks import MarkKind, Marks, Verdict
from docsum_gui.core.metadata import Metadata
from docsum_gui.pages.source import Source


@dataclass(eq=False, slots=True)
class Entry:
    source: Source
    name: str  # its path below the folder
    records: RecordCache
    content_hash: str | None = None
    state: State = State.WAITING  # of its preview; CANCELLED once it is listed no more
    preview: Preview | None = None
    error: DocsumError | None = None
    printed: Metadata | None = None  # its title, authors and date as they are printed, once it is spelled
    twin: "Entry | None" = None  # another file that is the same document

    @property
    def verdict(self) -> Verdict | None:
        return self.records[self.content_hash].verdict if self.content_hash else self.records.verdict(self.source)

    @property
    def marks(self) -> Marks:
        return self.records[self.content_hash].marks

    def shares_work_with(self, other: "Entry") -> bool:
        return self.records.document_of(self.content_hash or "") == self.records.document_of(other.content_hash or "")

    @property
    def given_title(self) -> str:
        """The title that the reader has typed, if any."""
        return next((mark.text for mark in self.marks if mark.kind is MarkKind.TITLE), "")

    @property
    def pages(self) -> int | None:
        return self.preview.pages if self.preview else None
