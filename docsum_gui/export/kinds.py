"""The kinds of export. Light to import: a kind loads its code when it is first used.

Each kind is a module with two steps. `prepare` does the work for one document, so that many can run in parallel
and fail alone; `bind` writes the parts as one file.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docsum_gui.export.output import refuse_inputs
from docsum_gui.model.atomic import remove_abandoned_drafts
from docsum_gui.sheet.options import Options

if TYPE_CHECKING:
    from docsum_gui.sheet.extract import Extract


@dataclass(frozen=True)
class ExportKind:
    module: str
    suffix: str

    def prepare(self, extract: Extract, options: Options) -> Any:
        return import_module(f"docsum_gui.export.{self.module}").prepare(extract, options)

    def bind(self, pieces: Sequence[Any], path: Path, inputs: Sequence[Path]) -> list[str]:
        """Write one piece, or several as a digest, unless `path` is an input. Returns what the user should be told."""
        remove_abandoned_drafts(path.parent)
        notices: list[str] = []
        import_module(f"docsum_gui.export.{self.module}").bind(pieces, path, inputs, notices)
        return notices

    def write(self, extracts: Sequence[Extract], path: Path, options: Options) -> None:
        inputs = [file for extract in extracts for file in extract.source.paths]
        refuse_inputs(path, inputs)
        self.bind([self.prepare(extract, options) for extract in extracts], path, inputs)


SHEET = ExportKind("sheet", ".summary.pdf")
HIGHLIGHTED = ExportKind("highlighted", ".highlighted.pdf")
MARKDOWN = ExportKind("markdown", ".summary.md")
CSV = ExportKind("table", ".csv")
