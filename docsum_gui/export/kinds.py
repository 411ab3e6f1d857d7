"""The kinds of export. A kind loads its code when it is first used, so this is light to import.

Each kind is a module with two steps. `prepare` makes a piece of one document, so that many can run in parallel and
fail alone; `bind` writes the pieces as one file.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from importlib import import_module
from typing import TYPE_CHECKING, Any

from docsum_gui.core.atomic import remove_abandoned_drafts

if TYPE_CHECKING:
    from docsum_gui.export.material import Material
    from docsum_gui.export.output import Output


class ExportKind(Enum):
    SHEET = "sheet", ".summary.pdf"
    HIGHLIGHTED = "copies.highlighted", ".highlighted.pdf"
    SEARCHABLE = "copies.searchable", ".searchable.pdf"
    SPLIT = "copies.copying", ".pdf"
    MARKDOWN = "markdown", ".summary.md"
    WORD = "word", ".summary.docx"
    CSV = "table", ".csv"
    RIS = "ris", ".ris"

    def __init__(self, module: str, suffix: str) -> None:
        self.module, self.suffix = module, suffix

    def prepare(self, material: Material) -> Any:
        return import_module(f"docsum_gui.export.{self.module}").prepare(material)

    def bind(self, pieces: Sequence[Any], output: Output) -> None:
        """Write one piece, or several as a digest."""
        remove_abandoned_drafts(output.path.parent)
        import_module(f"docsum_gui.export.{self.module}").bind(pieces, output)


SHEET, HIGHLIGHTED, SEARCHABLE, SPLIT, MARKDOWN, WORD, CSV, RIS = ExportKind
