"""Copies of documents as one PDF: their pages less what those hide, with whatever an export adds.

With nothing added, this is the export that splits a file into its parts.
"""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pikepdf
from pikepdf import OutlineItem

from docsum_gui.core.errors import ExportError
from docsum_gui.core.layout import Box
from docsum_gui.core.words import Floats
from docsum_gui.export.copies.assembly import MAX_DEPTH, Assembly, Pages, nested, page_labels, pdf_page
from docsum_gui.export.copies.hidden import Hidden, find_hidden, without
from docsum_gui.export.copies.text_layer import UnseenLine, add_lines, unseen_lines
from docsum_gui.export.material import Material
from docsum_gui.export.output import Output
from docsum_gui.export.pdf.page import Highlight, StickyNote
from docsum_gui.export.pdf.saving import save
from docsum_gui.export.pdf.unseen_text import UnseenFont
from docsum_gui.pages.files import PageFile, keep_open, open_source
from docsum_gui.pages.numbering import name_pages
from docsum_gui.pages.pdf.document import MUPDF_ERRORS
from docsum_gui.pages.raster import DamagedPage
from docsum_gui.pages.source import FileVersion, Source
from docsum_gui.pages.walk import copy_mark
from docsum_gui.sheet.passages import printable

OUR_BOOKMARKS = "Headings found by docsum"  # over ours, where the file has its own


class Bookmark(NamedTuple):
    depth: int
    title: str
    page: int
    point: Floats | None


@dataclass(frozen=True)
class Copy:
    """Some or all of the pages of a document, with what to take out of them and what to add."""

    source: Source
    version: FileVersion  # the pages are copied later, in a digest perhaps much later
    pages: range
    name: str  # for its bookmark in a digest
    labels: Sequence[str | None]  # empty if the pages have none
    hidden: Mapping[int, Hidden]
    lines: Mapping[int, Sequence[UnseenLine]]  # a page that hides something gets them only if it loses its own text
    annotations: Sequence[Highlight | StickyNote] = ()
    bookmarks: Sequence[Bookmark] = ()


def prepare(material: Material, searchable: bool = False) -> Copy:
    """Find what the pages hide, and the unseen text for those that lose theirs or, if `searchable`, lack any."""
    extract = material.extract
    document, pages, source = extract.document, extract.shown_pages, extract.source
    file = keep_open(source, version := source.version())
    hidden = {page: found for page in pages if (found := _hidden(material, file, page))}
    anew = {page for page in hidden if searchable or hidden[page].has_text}
    anew |= {page for page in pages if file.kind(page) == "djvu"}
    lines = unseen_lines(material, anew, completed=set(pages) - anew if searchable else set())
    name = source.name if extract.part is None else f"{source.name}: {extract.part_name(extract.part)}"
    labels = document.layout.labels or (document.labels if any(document.labels) else ())
    return Copy(source, version, pages, printable(name), labels, hidden, lines)


def bind(copies: Sequence[Copy], output: Output, exact: bool = True, marked: bool = False) -> None:
    """Write the copies as one PDF. With `exact`, pictures lose nothing. A walk of its folder skips a `marked` one."""
    for copy in copies:
        copy.source.check_unchanged(copy.version)
    try:
        with Assembly(len(copies) == 1, exact) as assembly:
            _assemble(copies, assembly)
            mark = copy_mark(path for copy in copies for path in copy.source.paths) if marked else b""
            save(assembly.pdf, output, mark, assembly.permissions)
    except (*MUPDF_ERRORS, pikepdf.PikepdfError) as error:
        cause = str(error).rpartition(": ")[2].lower()  # the libraries put a code or a place in the file first
        raise ExportError(f"{output.path.name} cannot be written: {cause}") from error
    for copy in copies:
        if pages := [page for page, hidden in copy.hidden.items() if hidden.secret or hidden.covers]:
            where = f"{name_pages(pages)} of {copy.source.name}"
            output.notices.append(f"What the file hides on {where} was left out of {output.path.name}.")


def joined_pdf(source: Source) -> bytes:
    """All the files of a source as one PDF: the same bytes for the same files."""
    with Assembly(alone=False, exact=False) as assembly, open_source(source) as file:
        assembly.append(file, range(len(file.sizes)), {})
        assembly.pdf.save(joined := io.BytesIO(), deterministic_id=True)
    return joined.getvalue()


def _hidden(material: Material, file: PageFile, page: int) -> Hidden | None:
    layout = material.extract.document.layout
    if (shown := pdf_page(file, page)) is None:
        return None
    rows = layout.words.covered.nonzero()[0]
    gaps = layout.page_boxes(rows[layout.pages_of(rows) == page]).tolist() if len(rows) else []
    try:
        return find_hidden(file, page, shown, page in layout.concealing, [Box(*box) for box in gaps])
    except DamagedPage:  # as the analysis has said; it shows nothing
        return None


def _assemble(copies: Sequence[Copy], assembly: Assembly) -> None:
    outline: list[OutlineItem] = []
    labels: list[str] = []
    for copy in copies:
        pages, own = assembly.append(keep_open(copy.source, copy.version), copy.pages, copy.hidden)
        ours = _decorate(copy, pages, assembly)
        if ours and (own or (not assembly.is_new and assembly.pdf.open_outline(0).root)):
            ours = _under(OUR_BOOKMARKS, ours[0].destination, ours)
        first = pages[min(pages)].destination()
        outline += _under(copy.name, first, own + ours) if len(copies) > 1 else own + ours
        labels += [(copy.labels[page] if copy.labels else None) or str(page + 1) for page in pages]
    if assembly.is_new and any(copy.labels or copy.pages.start for copy in copies):
        assembly.pdf.Root.PageLabels = page_labels(labels)
    if outline:
        with assembly.pdf.open_outline(MAX_DEPTH) as tree:
            tree.root.extend(outline)


def _decorate(copy: Copy, pages: Pages, assembly: Assembly) -> list[OutlineItem]:
    """Add to the copied pages, and return the bookmarks to add."""
    keep_text = copy.hidden.keys() - assembly.textless
    if unseen := sorted(copy.lines.keys() & pages.keys() - keep_text):
        font = UnseenFont(assembly.pdf)
        for page in unseen:
            add_lines(pages[page], copy.lines[page], font)
        font.finish()
    for note in (note for note in copy.annotations if note.page in pages):
        pages[note.page].annotate(note)
    # A part may have its name from a bookmark, with words that its page covers.
    return nested(
        (mark.depth, OutlineItem(without(assembly.secret, mark.title), pages[mark.page].destination(mark.point)))
        for mark in copy.bookmarks
        if mark.page in pages
    )


def _under(title: str, destination: Any, items: list[OutlineItem]) -> list[OutlineItem]:
    return nested([(0, OutlineItem(title, destination)), *((1, item) for item in items)])
