"""Citations as RIS, for Zotero and EndNote: each with its file, its summary, and the reader's tags and notes."""

import html
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import rispy

from docsum_gui.core.annotations import tags_of
from docsum_gui.export.citing import MACHINE_READ, cited, notes_as_text
from docsum_gui.export.material import Material, doubtful_words
from docsum_gui.export.output import Output
from docsum_gui.sheet.passages import PassageKind, printable

LIST_TAGS = ["AU", "KW", "L1", "N1"]
NAME_SUFFIXES = ("Jr", "Sr", "II", "III")

Reference = dict[str, Any]


class _Writer(rispy.RisWriter):
    NEWLINE = "\r\n"  # as the format prescribes

    def set_header(self, count: int) -> str:
        """Importers want nothing before a reference's type."""
        return ""


def prepare(material: Material) -> Reference:
    extract, metadata = material.extract, material.metadata
    document, pages = extract.document, extract.shown_pages
    abstract = material.quotations(PassageKind.ABSTRACT, [sentence.words for sentence in extract.abstract])
    spans = [document.sentences[index].words for index in extract.chosen]
    picks = cited(material, PassageKind.SENTENCE, spans)
    notes = [f"Key sentences: {' '.join(picks)}"] * bool(picks) + notes_as_text(material)
    if material.machine_read:
        doubts = doubtful_words([*material.byline, *abstract, *material.quotations(PassageKind.SENTENCE, spans)])
        notes.append(MACHINE_READ + f" Doubtful: {' '.join(doubts)}" * bool(doubts))
    numbered = len(pages) < len(document.layout.pages) or (metadata.source and document.labels[0])
    reference = {
        "type_of_reference": "CHAP" if extract.part is not None else "JOUR" if metadata.source else "GEN",
        "title": metadata.title or extract.source.name,
        "authors": [_surname_first(name) for name in metadata.author_list],
        "year": metadata.year,
        "date": metadata.date if metadata.date != metadata.year else "",
        "secondary_title": metadata.source,
        "start_page": numbered and (document.labels[pages[0]] or str(pages[0] + 1)),
        "end_page": numbered and (document.labels[pages[-1]] or str(pages[-1] + 1)),
        "abstract": " ".join(text for passage in abstract for text in passage.texts),
        "keywords": list(tags_of(extract.marks)),
        # Zotero takes a note that holds a tag for HTML.
        "notes": [html.escape(note, quote=False) if "<" in note else note for note in notes],
    }
    files = {"file_attachments1": [_location(path.resolve()) for path in extract.source.paths]}
    return {name: _one_line(value) for name, value in reference.items() if value} | files


def bind(references: Sequence[Reference], output: Output) -> None:
    with output.writing_unlocked() as draft:
        draft.write_bytes(rispy.dumps(list(references), implementation=_Writer, list_tags=LIST_TAGS).encode())


def _location(path: Path) -> str:
    """The path as it is, or as a URL if it would not survive on a line of UTF-8."""
    return path.as_uri() if re.search(r"[\x00-\x1f\x85\u2028\u2029\ud800-\udfff]|\s$", str(path)) else str(path)


def _surname_first(name: str) -> str:
    """As RIS has it: "Byron, Ada". A name with a comma of its own, and what seems a body's name, stay as they are."""
    *given, surname = name.split()
    if "," in name or not 0 < len(given) <= 3 or {"of", "the", "for"} & set(map(str.lower, given)):
        return name
    while len(given) > 1 and (given[-1].islower() or surname.rstrip(".") in NAME_SUFFIXES):  # van, de la
        surname = f"{given.pop()} {surname}"
    return f"{surname}, {' '.join(given)}"


def _one_line(value: Any) -> Any:
    """A line break in the user's text could pass for a tag."""
    return [_one_line(one) for one in value] if isinstance(value, list) else printable(value).strip()
