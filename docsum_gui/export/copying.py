"""Writes copies of documents as one PDF, with whatever a format adds to their pages."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pymupdf

from docsum_gui.core.errors import ExportError
from docsum_gui.export.output import sign_pdf, writing
from docsum_gui.export.pdf.assembly import Assembly, Pages, own_copy
from docsum_gui.export.pdf.objects import PdfPage, add_object
from docsum_gui.export.pdf.outline import OutlineItem, append_outline, destination, own_items
from docsum_gui.pages.files import PageFile, keep_open, open_source
from docsum_gui.pages.numbering import name_pages
from docsum_gui.pages.source import FileVersion, Source
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.passages import printable

OUR_BOOKMARKS = "Headings found by docsum"  # over ours, where the file has its own


@dataclass(frozen=True)
class Copy:
    """Some or all of the pages of a document, as they are. A format adds to them by overriding `decorate`."""

    source: Source
    version: FileVersion  # the pages are copied later, in a digest perhaps much later
    pages: range
    name: str  # for its bookmark in a digest
    labels: Sequence[str | None]  # empty if the pages have none
    concealing: Sequence[int]  # those of the pages that hold text beneath their bars

    @classmethod
    def of(cls, extract: Extract, **more: Any) -> Self:
        document, pages, source = extract.document, extract.shown_pages, extract.source
        name = source.name if extract.part is None else f"{source.name}: {extract.part_name(extract.part)}"
        labels = document.layout.labels or (document.labels if any(document.labels) else ())
        concealing = [page for page in document.layout.concealing if page in pages]
        return cls(source, source.version(), pages, printable(name), labels, concealing, **more)

    def decorate(self, pdf: pymupdf.Document, pages: Pages) -> list[OutlineItem]:
        """Add to the copied pages, and return bookmarks to add."""
        return []


def write_copies(
    copies: Sequence[Copy], path: Path, inputs: Sequence[Path], notices: list[str], exact: bool, walked: bool = False
) -> None:
    """With `exact`, pictures lose nothing. With `walked`, a walk of its folder will take the copy for a document."""
    for copy in copies:
        copy.source.check_unchanged(copy.version)
    with writing(path, inputs, notices) as draft:
        try:
            if len(copies) > 1 or not _amend(copies[0], draft):
                notices += _assemble(copies, draft, exact, path.name)
        except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
            cause = str(error).rpartition(": ")[2].lower()  # MuPDF puts a code and the name of a C function first
            raise ExportError(f"{path.name} cannot be written: {cause}") from error
        sign_pdf(draft, skipped_by_walks=not walked)
    for copy in (copy for copy in copies if copy.concealing):
        where = f"{name_pages(copy.concealing)} of {copy.source.name}"
        notices.append(f"{path.name} still holds the text beneath the bars on {where}: anyone can copy it from there.")


def joined_pdf(source: Source) -> bytes:
    """All the files of a source as one PDF: the same bytes for the same files."""
    with pymupdf.open() as pdf, open_source(source) as file:
        assembly = Assembly(pdf)
        assembly.append(file, range(len(file.sizes)), ())
        assembly.finish(labelled=False)
        return bytes(pdf.tobytes(deflate=True, no_new_id=True))


def _amend(copy: Copy, draft: Path) -> bool:
    """Add to the PDF itself, if the copy is of one whole PDF. A sound one keeps its bytes, and so its signatures."""
    source, file = copy.source, keep_open(copy.source, copy.version)
    if len(source.paths) > 1 or len(copy.pages) < len(file.sizes) or not (original := own_copy(file, 0)):
        return False
    with original:
        if not original.stream and original.can_save_incrementally():
            shutil.copyfile(source.paths[0], draft)
            with pymupdf.open(draft, filetype="pdf") as pdf:
                if pdf.needs_pass:
                    pdf.authenticate(source.password)
                _decorate_whole(copy, pdf, file)
                add_object(pdf, "<<>>")  # our mark needs a revision of its own, or it would alter one that is signed
                if pdf.can_save_incrementally():
                    pdf.save(pdf.name, incremental=True, encryption=pymupdf.PDF_ENCRYPT_KEEP)
                    return True
        _decorate_whole(copy, original, file)
        with draft.open("wb") as stream:
            original.save(stream, encryption=pymupdf.PDF_ENCRYPT_KEEP)
    return True


def _decorate_whole(copy: Copy, pdf: pymupdf.Document, file: PageFile) -> None:
    ours = copy.decorate(pdf, {page: PdfPage(pdf, pdf.page_xref(page), file.sizes[page]) for page in copy.pages})
    append_outline(pdf, _apart(ours) if next(own_items(pdf), None) else ours)


def _assemble(copies: Sequence[Copy], draft: Path, exact: bool, name: str) -> list[str]:
    """A new PDF. That of one locked document has its password; of a digest, the user is told that it has none."""
    locked: dict[Source, None] = {}
    with pymupdf.open() as pdf:
        assembly, outline = Assembly(pdf, exact), []
        for copy in copies:
            file = keep_open(copy.source, copy.version)
            locked |= {copy.source: None} if file.locked else {}
            pages, own = assembly.append(file, copy.pages, copy.labels)
            ours = copy.decorate(pdf, pages)
            items = own + _apart(ours) if own else ours
            outline += [OutlineItem(copy.name, destination(pages[min(pages)]), items)] if len(copies) > 1 else items
        assembly.finish(labelled=any(copy.labels or copy.pages.start for copy in copies))
        append_outline(pdf, outline)
        password = copies[0].source.password if locked and len({copy.source for copy in copies}) == 1 else None
        lock = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password, "owner_pw": password}
        with draft.open("wb") as stream:
            pdf.save(stream, deflate=True, **(lock if password else {}))
    return [] if password else [unlocked_notice(source, name) for source in locked]


def unlocked_notice(source: Source, name: str) -> str:
    return f"{source.name} is locked, but {name} is not: it opens without a password."


def _apart(ours: list[OutlineItem]) -> list[OutlineItem]:
    return [OutlineItem(OUR_BOOKMARKS, ours[0].entries, ours)] if ours else []
