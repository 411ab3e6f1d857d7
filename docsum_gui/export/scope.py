"""Narrows a summary to what is to be exported: the whole file, a part, each part, or a range of pages."""

from dataclasses import replace

import numpy as np

from docsum_gui.core.document import Document
from docsum_gui.core.errors import ExportError
from docsum_gui.core.marking.annotations import notes_of
from docsum_gui.core.marking.marks import Marks
from docsum_gui.core.transcript import Transcript
from docsum_gui.export.request import Scope
from docsum_gui.pages.source import Source
from docsum_gui.sheet.extract import Extract, extract_of
from docsum_gui.summary import DEFAULT_LENGTH
from docsum_gui.summary.summarize import Summary


def extracts_of(
    source: Source, summary: Summary, transcript: Transcript | None, marks: Marks, scope: Scope, length: int | None
) -> list[Extract]:
    """One, or one for each part. `length` is for whatever is not the summary's own part; None suits it to each."""
    document = summary.document
    notes = notes_of(document, marks)
    if scope.pages is not None:
        pages = range(scope.pages.start, min(scope.pages.stop, len(document.layout.pages)))
        if not pages:
            raise ExportError(f"{source.name} has no page {pages.start + 1}: it has {len(document.layout.pages):,}")
        extract = extract_of(source, _on_pages(summary, pages, length), transcript, marks, notes)
        own = (n for n in notes if n.span is not None and np.isin(document.layout.pages_of(n.span), pages).all())
        return [replace(extract, pages=pages, notes=tuple(own), keyphrases=())]  # the phrases may be other pages'
    if scope.part is not None and scope.part >= len(document.parts):
        raise ExportError(f"{source.name} has no part {scope.part + 1}: it has {len(document.parts):,}")
    parts = range(len(document.parts)) if scope.each_part else [scope.part]
    return [extract_of(source, _of_part(summary, part, length), transcript, marks, notes) for part in parts]


def as_excerpt(document: Document, first_page: int) -> Document:
    """A file of which only the front and some later pages were read, as one part.

    What was not read may lie between. So earlier headings are dropped, and so is a title that has no page to itself,
    which may be that of a bundle's first paper.
    """
    layout, title = document.layout, document.title
    if title is not None and len({leaf.page for leaf in layout.leaves if leaf.page < first_page}) < first_page:
        prose = layout.pages_of(np.array([sentence.words[0] for sentence in document.sentences], int))
        if layout.pages_of(title)[0] in prose:
            document = replace(document, title=None, name=None, authors=None, date=None, abstract=())
    pages = layout.pages_of(np.array([heading.words[0] for heading in document.headings], int))
    skipped = int((pages < first_page).sum())
    sentences = tuple(replace(one, heading=max(one.heading - skipped, -1)) for one in document.sentences)
    return replace(document, headings=document.headings[skipped:], sentences=sentences, parts=())


def _of_part(summary: Summary, part: int | None, length: int | None) -> Summary:
    if part == summary.part or len(summary.document.parts) == 1:
        return summary
    summary = replace(summary, part=part)
    return replace(summary, length=length or summary.default_length)


def _on_pages(summary: Summary, pages: range, length: int | None) -> Summary:
    """Only sentences that lie wholly on those pages, so that nothing of another page is handed on."""
    document = summary.document
    ends = np.array([sentence.words[[0, -1]] for sentence in document.sentences], int).reshape(-1, 2)
    outside = frozenset(np.flatnonzero(~np.isin(document.layout.pages_of(ends), pages).all(axis=1)).tolist())
    pinned, rejected = summary.pinned - outside, summary.rejected | outside
    return replace(summary, part=None, length=length or DEFAULT_LENGTH, pinned=pinned, rejected=rejected)
