"""References as RIS, for Zotero and EndNote: each with its file, its summary, and the reader's tags and notes."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from docsum_gui.core.imprint import ReferenceType
from docsum_gui.core.marking.annotations import tags_of
from docsum_gui.export.citations import csl_item
from docsum_gui.export.material import MACHINE_READ, Material, doubtful_words
from docsum_gui.export.output import Output
from docsum_gui.sheet.passages import PassageKind, printable

TYPES = {
    ReferenceType.ARTICLE: "JOUR",
    ReferenceType.PAPER: "CPAPER",
    ReferenceType.BOOK: "BOOK",
    ReferenceType.CHAPTER: "CHAP",
    ReferenceType.REPORT: "RPRT",
    ReferenceType.THESIS: "THES",
    ReferenceType.CASE: "CASE",
    ReferenceType.PATENT: "PAT",
    ReferenceType.LETTER: "MANSCPT",
    ReferenceType.DOCUMENT: "GEN",
}


def prepare(material: Material) -> str:
    extract, reference = material.extract, material.reference(material.extract.part)
    document, item = extract.document, csl_item(reference, extract.source.name)
    abstract = material.quotations(PassageKind.ABSTRACT, [sentence.words for sentence in extract.abstract])
    picks = list(map(material.with_page, material.key_sentences))
    notes = [f"Key sentences: {' '.join(picks)}"] * bool(picks) + material.notes_as_text()
    if material.machine_read:
        doubts = doubtful_words([*material.byline(extract.part), *abstract, *material.key_sentences])
        notes.append(MACHINE_READ + f" Doubtful: {' '.join(doubts)}" * bool(doubts))
    shown, pages = extract.shown_pages, reference.pages.split("–")
    if len(shown) < len(document.labels):
        pages = [document.labels[page] or str(page + 1) for page in (shown[0], shown[-1])]
    date = item["issued"]["date-parts"][0] if "issued" in item else []
    printed_date = reference.details.date * (reference.details.date != reference.details.year)
    fields = [
        ("TY", TYPES[reference.type]),
        ("TI", item["title"]),
        *(("AU", _name(person)) for person in item.get("author", ())),
        ("PY", reference.details.year),
        ("DA", "/".join(f"{part:02}" for part in date) if len(date) > 1 else printed_date),
        ("T2", item.get("container-title")),
        ("T2" if reference.type is ReferenceType.DOCUMENT else "PB", item.get("publisher") or item.get("authority")),
        ("VL", item.get("volume")),
        ("IS", item.get("issue")),
        ("SV" if reference.type is ReferenceType.CASE else "SN", item.get("number")),
        ("SP", pages[0]),
        ("EP", pages[-1]),
        ("AB", " ".join(text for passage in abstract for text in passage.texts)),
        *(("KW", tag) for tag in tags_of(extract.marks)),
        # Zotero takes a note that holds a tag for HTML.
        *(("N1", html.escape(note, quote=False) if "<" in note else note) for note in notes),
    ]
    lines = [f"{tag}  - {printable(text).strip()}" for tag, text in fields if text]  # a line break could pass for a tag
    return "\r\n".join([*lines, *(f"L1  - {_location(path.resolve())}" for path in extract.source.paths), "ER  - \r\n"])


def bind(references: Sequence[str], output: Output) -> None:
    with output.writing_unlocked() as draft:
        draft.write_bytes("\r\n".join(references).encode())


def _name(person: dict[str, str]) -> str:
    """As RIS has it: "Smith, John A., Jr."."""
    return ", ".join(person[part] for part in ("literal", "family", "given", "suffix") if part in person)


def _location(path: Path) -> str:
    """The path as it is, or as a URL if it would not survive on a line of UTF-8."""
    return path.as_uri() if re.search(r"[\x00-\x1f\x85\u2028\u2029\ud800-\udfff]|\s$", str(path)) else str(path)
