"""The pages of a part as a document of their own, with nothing added."""

from collections.abc import Sequence
from pathlib import Path

from docsum_gui.export.copying import Copy, write_copies
from docsum_gui.export.material import Material


def prepare(material: Material) -> Copy:
    return Copy.of(material.extract)


def bind(copies: Sequence[Copy], path: Path, inputs: Sequence[Path], notices: list[str]) -> None:
    write_copies(copies, path, inputs, notices, exact=True, walked=True)
