"""A folder as CSV: a finding aid with a row for each document, and the reader's verdicts and notes."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from docsum_gui.core.annotations import part_verdicts, tags_of
from docsum_gui.core.words import GAP
from docsum_gui.export.citing import notes_as_text
from docsum_gui.export.material import Material, doubtful_words
from docsum_gui.export.output import CHECKSUM, writing
from docsum_gui.pages.source import Source
from docsum_gui.sheet.content import phrases_passage
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.pages import cite, page_of
from docsum_gui.sheet.passages import PassageKind, printable

COLUMNS = (
    *("file", "verdict", "pages", "title", "key_phrases", "summary", "summary_pages", "route", "warnings", "error"),
    *("creator", "date", "source", "parts", "tags", "notes", "summary_labels", "text_source", "doubtful_words"),
)
FORMULA_OPENERS = tuple("=+-@＝＋－＠")
MAX_CELL = 32_000  # UTF-16 units; spreadsheets hold 32,767
BETWEEN = " | "  # the parts or the notes of a cell, which may hold semicolons of their own


@dataclass(frozen=True)
class Row:
    """A document's cells, by column."""

    source: Source
    cells: dict[str, str]

    @classmethod
    def failed(cls, source: Source, error: str) -> Self:
        return cls(source, {"file": str(source.paths[0]), "error": error})

    def having(self, **cells: str | None) -> Self:
        return type(self)(self.source, self.cells | {column: text for column, text in cells.items() if text})


def prepare(material: Material) -> Row:
    extract, metadata = material.extract, material.metadata
    document = extract.document
    spans = [document.sentences[index].words for index in extract.chosen]
    sentences, phrases = material.quotations(PassageKind.SENTENCE, spans), material.spelled(phrases_passage)
    texts = [passage.texts[0] for passage in sentences]
    pages = list(dict.fromkeys(page_of(document, span) for span in spans))
    own_verdict = part_verdicts(document, extract.marks).get(extract.part) if extract.part is not None else None
    cells = {
        "file": extract.given or str(extract.source.paths[0]),
        "verdict": own_verdict or extract.verdict or "",
        "pages": str(len(extract.shown_pages)),
        "title": metadata.title,
        "key_phrases": "; ".join(text for passage in phrases for text in passage.texts if text),
        "summary": " ".join(text or GAP for text in texts) if any(texts) else "",
        "summary_pages": " ".join(str(page + 1) for page in pages),
        "route": document.layout.route,
        "warnings": " ".join([*document.warnings, *material.warnings]),
        "creator": metadata.authors,
        "date": metadata.date,
        "source": metadata.source,
        "parts": BETWEEN.join(_parts(extract)),
        "tags": "; ".join(tags_of(extract.marks)),
        "notes": BETWEEN.join(notes_as_text(material)),
        "summary_labels": "; ".join(document.labels[page] or "?" for page in pages if any(document.labels)),
        "text_source": "machine-read" if material.machine_read else "text layer" * (document.layout.route == "text"),
        "doubtful_words": " ".join(doubtful_words([*material.byline, *phrases, *sentences])),
    }
    return Row(extract.source, cells)


def bind(rows: Sequence[Row], path: Path, inputs: Sequence[Path], notices: list[str]) -> None:
    """UTF-8 with a byte order mark, without which Excel misreads accents."""
    inputs = [*inputs, *(file for row in rows for file in row.source.paths)]
    with writing(path, inputs, notices) as draft, draft.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL)  # so that no ";" starts a cell where it is the separator
        writer.writerow([*COLUMNS, "checksum"])
        for number, row in enumerate(rows, 1):
            writer.writerow([*_cells(row), CHECKSUM if number == len(rows) else ""])


def _parts(extract: Extract) -> Iterator[str]:
    """Each with its pages, and with its verdict if it has one."""
    document, shown = extract.document, extract.shown_pages
    verdicts = part_verdicts(document, extract.marks)
    for index, part in enumerate(document.parts if len(document.parts) > 1 else ()):
        if extract.part in (None, index) and part.pages.start < shown.stop and shown.start < part.pages.stop:
            verdict = f": {verdicts[index]}" if index in verdicts else ""
            yield f"{extract.part_name(index)} ({cite(document, part.pages, places=True)}){verdict}"


def _cells(row: Row) -> list[str]:
    """One that is too long for a spreadsheet is cut, and the row warns of it."""
    cells = {column: printable(row.cells.get(column, "")) for column in COLUMNS}
    if long := [column for column, text in cells.items() if _cut(text) != text]:
        cells["warnings"] = f"Cut short to fit a cell: {', '.join(long)}. {cells['warnings']}".strip()
    return [_inert(_cut(text)) for text in cells.values()]


def _cut(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * MAX_CELL:
        return text
    return f"{units[: 2 * (MAX_CELL - 5)].decode('utf-16-le', 'ignore').rsplit(' ', 1)[0]} {GAP}"


def _inert(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_OPENERS) else text
