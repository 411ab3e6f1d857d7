"""Quotations and notes as plain text, for the formats that have no pictures."""

from collections.abc import Sequence

from docsum_gui.core.document import Span
from docsum_gui.export.material import Material
from docsum_gui.sheet.pages import cite
from docsum_gui.sheet.passages import PassageKind

MACHINE_READ = "The text is machine-read from the page images, and may hold mistakes."


def cited(material: Material, kind: PassageKind, spans: Sequence[Span]) -> list[str]:
    """Each span in quotation marks with its page, or only its page if it is not spelled."""
    document = material.extract.document
    texts = (passage.texts[0] for passage in material.quotations(kind, spans))
    pages = (cite(document, document.layout.pages_of(span).tolist()) for span in spans)
    return [f"“{text}” ({page})" if text else f"({page})" for text, page in zip(texts, pages, strict=True)]


def notes_as_text(material: Material) -> list[str]:
    """The reader's notes and highlights, in order."""
    extract = material.extract
    spans = [note.span for note in extract.notes if note.span is not None]
    quotations = iter(cited(material, PassageKind.HIGHLIGHT, spans))
    return [
        extract.worded(note) if note.span is None else ": ".join(filter(None, (next(quotations), note.text)))
        for note in extract.notes
    ]
