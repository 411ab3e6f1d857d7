"""What an analysis and each of its pages is asked, and what they give."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from docsum_gui.core.errors import DocsumError
from docsum_gui.pages.source import FileVersion, Source

if TYPE_CHECKING:
    from docsum_gui.core.document import Document
    from docsum_gui.core.layout import Layout, Route
    from docsum_gui.core.marking.marks import Marks
    from docsum_gui.core.transcript import Transcript
    from docsum_gui.jobs.scanning import ScannedPage
    from docsum_gui.pages.text.layer import PageText

RouteChoice = Literal["auto", "image", "text"]


@dataclass(frozen=True)
class Request:
    """Which document to analyze, and how."""

    source: Source
    route: RouteChoice = "auto"
    cache: bool = True  # whether to read and write stored results
    text: bool = False  # whether to spell every word of a scan too
    language: str | None = None  # has Tesseract spell them, in that language
    turns: tuple[tuple[int, int], ...] = ()  # pages that the reader has turned, with their clockwise quarter turns
    text_if_layered: bool = False  # whether to spell a scan that carries a text layer
    pages: range | None = None  # unless the whole is cached, only these and their neighbours are read


@dataclass(frozen=True)
class Analysis:
    """The words of a document. Its structure is built from them on first use, without the reader's edits."""

    source: Source
    content_hash: str | None  # None if the cache was not to be used
    layout: "Layout"
    transcript: "Transcript | None" = None  # there if any page is born digital, or if it was asked for
    layered: bool = False  # the file carries text of its own
    cached: bool = False  # its words are in the cache, so what is made of them may be kept too
    whole: bool = True  # false if only some of its pages were to be read

    @cached_property
    def document(self) -> "Document":
        from docsum_gui.structure.build import build_document

        return build_document(self.layout)

    def corrected(self, marks: "Marks") -> tuple["Document", "Transcript"]:
        """The structure and the text of a file that was spelled, as the reader has marked and corrected them."""
        from docsum_gui.core.marking.spellings import respelled
        from docsum_gui.structure.build import build_document

        assert self.transcript, "the text was asked for"
        return build_document(self.layout, marks), respelled(self.transcript, self.layout, marks)

    @property
    def text_warnings(self) -> tuple[str, ...]:
        """Those that bear on the text, such as lost pages. Those about sentences do not."""
        return (*self.layout.warnings, *(self.transcript.warnings if self.transcript else ()))


class PageTask(NamedTuple):
    """All that reading one page needs. It names only that page's file, since a book may be thousands."""

    file: Source
    version: FileVersion
    place: int  # in the file
    page: int  # in the document
    route: RouteChoice
    turns: int | None  # clockwise quarter turns, if the reader has set them
    spelled: bool
    language: str | None  # Tesseract's, if it is to spell the words


@dataclass
class PageResult:
    """What one page gave. Its words stay pickled until the last step, so that the parent has nothing to unpack."""

    number: int
    pickled: bytes | None = None  # None if the page is lost
    route: "Route | None" = None  # None if it has no words
    damaged: bool = False
    wordless: bool = False  # it is not blank, and gave no words
    fault: str | None = None  # a fault of ours, as opposed to the file's

    @property
    def lost(self) -> bool:
        return self.pickled is None

    def holding(self, found: "PageText | ScannedPage", extra: "Sequence[Layout]" = ()) -> Self:
        self.pickled, self.route = pickle.dumps((found, extra), pickle.HIGHEST_PROTOCOL), found.route
        return self

    def unpickle(self) -> "tuple[Any, Sequence[Layout]]":
        """What it holds, which is given up here so that a book is not held twice."""
        pickled, self.pickled = self.pickled or b"", b""
        found, extra = pickle.loads(pickled)
        return found, extra


class GarbledText(DocsumError):
    """The text of the born-digital pages is no language, as when their fonts map to the wrong letters."""


def check_model(model: str) -> None:
    """Raise `InvalidModel` before any document is read in vain."""
    from docsum_gui.summary.models import load_model

    load_model(model)
