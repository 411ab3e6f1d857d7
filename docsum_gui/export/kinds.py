"""The kinds of export. Light to import: a kind loads its code when it is first used.

Each kind is a module with two steps. `prepare` makes a piece of one document, so that many can run in parallel and
fail alone; `bind` writes the pieces as one file.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docsum_gui.model.atomic import remove_abandoned_drafts
from docsum_gui.sheet.options import Options

if TYPE_CHECKING:
    from docsum_gui.export.material import Material
    from docsum_gui.sheet.extract import Extract


@dataclass(frozen=True)
class ExportKind:
    module: str
    suffix: str
    copies_pages: bool = False  # and so can keep a password

    def prepare(self, material: Material) -> Any:
        return import_module(f"docsum_gui.export.{self.module}").prepare(material)

    def bind(self, pieces: Sequence[Any], path: Path, inputs: Sequence[Path]) -> list[str]:
        """Write one piece, or several as a digest, unless `path` is an input. Returns what the user should be told."""
        remove_abandoned_drafts(path.parent)
        notices: list[str] = []
        import_module(f"docsum_gui.export.{self.module}").bind(pieces, path, inputs, notices)
        return notices

    def write(self, extracts: Sequence[Extract], path: Path, options: Options) -> list[str]:
        """Both steps, in this process."""
        from docsum_gui.export.material import Material

        pieces = [self.prepare(Material(extract, options)) for extract in extracts]
        return self.bind(pieces, path, [file for extract in extracts for file in extract.source.paths])


SHEET = ExportKind("sheet", ".summary.pdf")
HIGHLIGHTED = ExportKind("highlighted", ".highlighted.pdf", copies_pages=True)
SEARCHABLE = ExportKind("searchable", ".searchable.pdf", copies_pages=True)
SPLIT = ExportKind("split", ".pdf", copies_pages=True)
MARKDOWN = ExportKind("markdown", ".summary.md")
CSV = ExportKind("table", ".csv")
RIS = ExportKind("ris", ".ris")
