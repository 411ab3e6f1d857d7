"""A folder as CSV: a finding aid with a row for each document, and the reader's verdicts and notes."""

import csv
import logging
from collections.abc import Iterator, Sequence

from docsum_gui.core.errors import DocsumError
from docsum_gui.core.marking.annotations import part_verdicts, tags_of
from docsum_gui.core.quoting.writing import joined
from docsum_gui.core.words import GAP
from docsum_gui.export.material import Material, doubtful_words
from docsum_gui.export.output import Output
from docsum_gui.export.request import ExportReport
from docsum_gui.pages.source import content_hash
from docsum_gui.sheet.content import phrases_passage
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.pages import cite, page_of
from docsum_gui.sheet.passages import printable
from docsum_gui.store.user_store import UserStore

log = logging.getLogger(__name__)

COLUMNS = (
    *("file", "verdict", "pages", "title", "key_phrases", "summary", "summary_pages", "route", "warnings", "error"),
    *("creator", "date", "source", "parts", "tags", "notes", "summary_labels", "text_source", "doubtful_words"),
    "type",
)
FORMULA_OPENERS = tuple("=+-@＝＋－＠")
MAX_CELL = 32_000  # UTF-16 units; spreadsheets hold 32,767
BETWEEN = " | "  # the parts or the notes of a cell, which may hold semicolons of their own


Row = dict[str, str]  # a document's cells, by column


def prepare(material: Material) -> Row:
    extract, reference = material.extract, material.reference(material.extract.part)
    document, metadata = extract.document, reference.details
    sentences, phrases = material.key_sentences, material.spelled(phrases_passage)
    texts = [passage.texts[0] for passage in sentences]
    pages = list(dict.fromkeys(page_of(document, passage.spans[0]) for passage in sentences))
    own_verdict = part_verdicts(document, extract.marks).get(extract.part) if extract.part is not None else None
    return {
        "file": extract.given or str(extract.source.paths[0]),
        "verdict": own_verdict or extract.verdict or "",
        "pages": str(len(extract.shown_pages)),
        "title": metadata.title,
        "key_phrases": "; ".join(text for passage in phrases for text in passage.texts if text),
        "summary": joined(text or GAP for text in texts) if any(texts) else "",
        "summary_pages": " ".join(str(page + 1) for page in pages),
        "route": document.layout.route,
        "warnings": " ".join([*document.warnings, *material.warnings]),
        "creator": "; ".join(metadata.author_list),
        "date": metadata.date,
        "source": reference.book or metadata.source,
        "parts": BETWEEN.join(_parts(extract)),
        "tags": "; ".join(tags_of(extract.marks)),
        "notes": BETWEEN.join(material.notes_as_text()),
        "summary_labels": "; ".join(document.labels[page] or "?" for page in pages if any(document.labels)),
        "text_source": "machine-read" if material.machine_read else "text layer" * (document.layout.route == "text"),
        "doubtful_words": " ".join(doubtful_words([*material.byline(extract.part), *phrases, *sentences])),
        "type": reference.type.value,
    }


def bind(rows: Sequence[Row | ExportReport], output: Output) -> None:
    """UTF-8 with a byte order mark, without which Excel misreads accents. A report stands for a failed document."""
    cells = [_cells(row if isinstance(row, dict) else _failed_row(row)) for row in rows]
    with (
        output.writing_unlocked() as draft,
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)  # so that no ";" starts a cell where it is the separator
        writer.writerows([COLUMNS, *cells])


def _failed_row(report: ExportReport) -> Row:
    assert report.item
    try:
        verdict = UserStore().record(content_hash(report.item.source)).verdict
    except DocsumError as error:  # mostly that of which the row tells
        log.info("A failed document has no verdict: %s", error)
        verdict = None
    file = report.item.given or str(report.item.source.paths[0])
    return {"file": file, "verdict": verdict or "", "error": str(report.errors[-1])}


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
    cells = {column: printable(row.get(column, "")) for column in COLUMNS} | {"file": row["file"]}
    if long := [column for column, text in cells.items() if _cut(text) != text]:
        cells["warnings"] = f"Cut short to fit a cell: {', '.join(long)}. {cells['warnings']}".strip()
    return [_inert(_cut(text)) for text in cells.values()]


def _cut(text: str) -> str:
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * MAX_CELL:
        return text
    return f"{units[: 2 * (MAX_CELL - 5)].decode('utf-16-le', 'ignore').rsplit(' ', 1)[0]} {GAP}"


def _inert(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_OPENERS) else text
