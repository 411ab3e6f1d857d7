"""What an analysis is asked, and what it gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from docsum_gui.pages.source import Source

if TYPE_CHECKING:
    from docsum_gui.document import Document
    from docsum_gui.layout import Layout

RouteChoice = Literal["auto", "image", "text"]


@dataclass(frozen=True)
class Request:
    source: Source
    route: RouteChoice = "auto"
    cache: bool = True  # whether to read and write stored results


@dataclass(frozen=True)
class Analysis:
    source: Source
    content_hash: str | None  # None if the cache was not to be used
    layout: "Layout"

    @cached_property
    def document(self) -> "Document":
        from docsum_gui.structure.build import build_document

        return build_document(self.layout)
