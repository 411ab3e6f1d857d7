"""The kinds of export. Light to import: a kind loads its code when it is first used.

Each kind is a module with two steps. `prepare` makes a piece of one document, so that many can run in parallel and
fail alone; `bind` writes the pieces as one file.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docsum_gui.core.atomic import remove_abandoned_drafts

if TYPE_CHECKING:
    from docsum_gui.export.material import Material


class ExportKind(Enum):
    SHEET = "sheet", ".summary.pdf"
    HIGHLIGHTED = "highlighted", ".highlighted.pdf"
    SEARCHABLE = "searchable", ".searchable.pdf"
    SPLIT = "split", ".pdf"
    MARKDOWN = "markdown", ".summary.md"
    CSV = "table", ".csv"
    RIS = "ris", ".ris"

    def __init__(self, module: str, suffix: str) -> None:
        self.module, self.suffix = module, suffix

    @property
    def copies_pages(self) -> bool:
        """Whether it holds the file's own pages, and so can keep a password."""
        return self in (HIGHLIGHTED, SEARCHABLE, SPLIT)

    def prepare(self, material: Material) -> Any:
        return import_module(f"docsum_gui.export.{self.module}").prepare(material)

    def bind(self, pieces: Sequence[Any], path: Path, inputs: Sequence[Path]) -> list[str]:
        """Write one piece, or several as a digest, unless `path` is an input. Returns what the user should be told."""
        remove_abandoned_drafts(path.parent)
        notices: list[str] = []
        import_module(f"docsum_gui.export.{self.module}").bind(pieces, path, inputs, notices)
        return notices


SHEET, HIGHLIGHTED, SEARCHABLE, SPLIT, MARKDOWN, CSV, RIS = ExportKind
