"""A folder as CSV, one row to a document, with the reader's verdicts."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from docsum_gui.export.output import CHECKSUM, writing
from docsum_gui.export.texts import texts_of
from docsum_gui.pages.source import Source
from docsum_gui.sheet.content import PassageKind, page_number, passages, printable
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.options import Options

COLUMNS = ("file", "verdict", "pages", "title", "key_phrases", "summary", "summary_pages", "route", "warnings", "error")
FORMULA_OPENERS = tuple("=+-@＝＋－＠")
MAX_CELL = 32_000  # characters; spreadsheets hold 32,767


@dataclass(frozen=True)
class Row:
    source: Source
    cells: dict[str, str]

    @classmethod
    def failed(cls, source: Source, error: str) -> Self:
        return cls(source, {"file": str(source.paths[0]), "error": error})

    def having(self, **cells: str | None) -> Self:
        return type(self)(self.source, self.cells | {column: text for column, text in cells.items() if text})


def prepare(extract: Extract, options: Options) -> Row:
    document = extract.document
    texts = _texts(extract, options)
    pages = dict.fromkeys(page_number(document, document.sentences[index].words) for index in extract.chosen)
    cells = {
        "file": extract.given or str(extract.source.paths[0]),
        "verdict": extract.verdict or "",
        "pages": str(len(document.layout.pages)),
        "title": " ".join(texts[PassageKind.TITLE]),
        "key_phrases": "; ".join(texts[PassageKind.PHRASES]),
        "summary": " ".join(texts[PassageKind.SENTENCE]),
        "summary_pages": " ".join(map(str, pages)),
        "route": document.layout.route,
        "warnings": " ".join(document.warnings),
    }
    return Row(extract.source, cells)


def bind(rows: Sequence[Row], path: Path, inputs: Sequence[Path], notices: list[str]) -> None:
    """UTF-8 with a byte order mark, without which Excel misreads accents."""
    inputs = [*inputs, *(file for row in rows for file in row.source.paths)]
    with writing(path, inputs, notices) as draft, draft.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL)  # so that no ";" starts a cell where it is the separator
        writer.writerow([*COLUMNS, "checksum"])
        for number, row in enumerate(rows, 1):
            cells = [_inert(row.cells.get(column, "")) for column in COLUMNS]
            writer.writerow([*cells, CHECKSUM if number == len(rows) else ""])


def _texts(extract: Extract, options: Options) -> dict[PassageKind, list[str]]:
    texts: dict[PassageKind, list[str]] = {PassageKind.TITLE: [], PassageKind.PHRASES: [], PassageKind.SENTENCE: []}
    wanted = [passage for passage in passages(extract) if passage.kind in texts]
    for passage, spans in texts_of(extract, wanted, options).items():
        texts[passage.kind] += filter(None, spans)
    return texts


def _inert(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    text = printable(text)[:MAX_CELL]
    return f"'{text}" if text.lstrip().startswith(FORMULA_OPENERS) else text
