"""What an analysis is asked, and what it gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from docsum_gui.pages.source import Source

if TYPE_CHECKING:
    from docsum_gui.core.document import Document
    from docsum_gui.core.layout import Layout
    from docsum_gui.core.transcript import Transcript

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

    @property
    def spelled(self) -> bool:
        return self.text or self.language is not None


@dataclass(frozen=True)
class Analysis:
    """The words of a document. Its structure is built from them on first use, without the reader's edits."""

    source: Source
    content_hash: str | None  # None if the cache was not to be used
    layout: "Layout"
    transcript: "Transcript | None" = None  # always there on the text route, and on the image route if it was asked for

    @cached_property
    def document(self) -> "Document":
        from docsum_gui.structure.build import build_document

        return build_document(self.layout)


def check_model(model: str) -> None:
    """Raise `InvalidModel` before any document is read in vain."""
    from docsum_gui.summary.models import load_model

    load_model(model)
