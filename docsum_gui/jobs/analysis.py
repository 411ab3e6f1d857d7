"""What an analysis is asked, and what it gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from docsum_gui.pages.source import Source

if TYPE_CHECKING:
    from docsum_gui.model.document import Document
    from docsum_gui.model.layout import Layout
    from docsum_gui.summary.ranking import Ranking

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

    def ranking(self, model: str | None = None) -> "Ranking":
        """By a shipped model's kind or a model file's path; by default, the best one shipped."""
        from docsum_gui.summary.models import DEFAULT_KIND, load_model
        from docsum_gui.summary.ranking import rank

        return rank(self.document, load_model(model or DEFAULT_KIND))


def check_model(model: str) -> None:
    """Raise `InvalidModel` before any document is read in vain."""
    from docsum_gui.summary.models import load_model

    load_model(model)
