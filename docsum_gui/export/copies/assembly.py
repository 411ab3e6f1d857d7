"""Takes pages from any sources into a PDF, less what they hide. MuPDF edits their content, and qpdf copies them."""

import io
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import groupby
from typing import Any, cast

import numpy as np
import pikepdf
import pymupdf
from pikepdf import Dictionary, Name, OutlineItem
from pymupdf import mupdf

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.core.layout import PageSize
from docsum_gui.core.words import Floats
from docsum_gui.export.copies.hidden import Hidden, words_of
from docsum_gui.export.pdf.page import PdfPage, annotations_of, drop
from docsum_gui.export.pdf.pictures import show_scan
from docsum_gui.export.pdf.saving import ALLOWED
from docsum_gui.pages.files import PageFile
from docsum_gui.pages.pdf.document import MUPDF_ERRORS

log = logging.getLogger(__name__)

OUTWARD = (Name.GoToR, Name.URI, Name.Launch)  # actions that lead out of the file
MAX_DEPTH = 100  # of an outline

Pages = dict[int, PdfPage]  # by their places in the source
Targets = Mapping[tuple[int, int], pikepdf.Object]  # the copy of each page, by the number of its old object


class Assembly(ExitStack):
    """Append pages to `pdf`, and save that before closing.

    A PDF that is copied `alone` and whole keeps all that it has besides its pages. With `exact`, no picture that was
    stored without loss becomes a JPEG.
    """

    def __init__(self, alone: bool, exact: bool) -> None:
        super().__init__()
        self._alone, self._exact = alone, exact
        self.pdf = self.enter_context(pikepdf.new())
        self.is_new = True
        self.permissions = ALLOWED  # the flags that all its sources have
        self.secret: frozenset[str] = frozenset()  # the words that its pages held only where they are hidden
        self.textless: set[int] = set()  # those of the last pages appended that have lost their text

    def append(self, file: PageFile, wanted: range, hidden: Mapping[int, Hidden]) -> tuple[Pages, list[OutlineItem]]:
        """The copied pages, and the file's own bookmarks for them."""
        pages: Pages = {}
        outline: list[OutlineItem] = []
        self.textless = {page for page in hidden if hidden[page].scanned}
        for _, group in groupby(wanted, lambda page: file.origins[page][0]):
            run = list(group)
            if (shown := next(filter(None, (pdf_page(file, page) for page in run)), None)) is None:
                pages |= {page: self._picture(file, page) for page in run}
            else:
                with _reopened(shown.parent) as document:
                    source, copies = self._redacted(file, document, run, {p: hidden[p] for p in run if p in hidden})
                if self._alone and len(run) == len(file.sizes):
                    self.pdf, self.is_new, pages = self.enter_context(source), False, copies
                else:
                    with source:
                        outline += self._add_pages(source, copies, pages)
        plain = (mark for mark in file.bookmarks if mark.page in pages and self.is_new)  # such as a DjVu's
        return pages, outline or nested((m.level, OutlineItem(m.title, pages[m.page].destination())) for m in plain)

    def _redacted(
        self, file: PageFile, document: pymupdf.Document, run: list[int], hidden: Mapping[int, Hidden]
    ) -> tuple[pikepdf.Pdf, Pages]:
        """One of the file's PDFs, and that run of its pages less what they hide."""
        numbers = {page: file.origins[page][1] for page in run}
        password = file.source.password if document.needs_pass else None
        document.authenticate(password or "")
        self.permissions &= document.permissions
        is_whole = self._alone and len(run) == len(file.sizes)
        if document.is_form_pdf and (hidden or not is_whole):  # a field may hold more than its page shows
            document.bake(annots=False, widgets=True)
        if hidden:
            from docsum_gui.export.copies import redaction  # which an ordinary copy need not load
        flat = [page for page in hidden if not redaction.cut_out(document[numbers[page]], hidden[page])]
        secret = frozenset().union(*(one.secret for one in hidden.values()))
        for page in run:  # a word that the copy shows is no secret
            secret -= hidden[page].shown if page in hidden else set()
            if secret and page not in flat and pdf_page(file, page) is not None:
                secret -= words_of(document[numbers[page]])
        self.secret |= secret
        self.textless |= set(flat)
        source = _for_qpdf(document, password)
        _mend_outline(source)
        same = _same_pages(document, source)
        copies = {
            page: PdfPage(source, same[number], _matrix(document, number, file.sizes[page]))
            for page, number in numbers.items()
            if number in same
        }
        for page, copy in copies.items():
            if page in hidden:
                redaction.drop_covered_links(copy, hidden[page])
            if page in flat:
                redaction.flatten(copy, file, page, hidden[page])
            drop(copy.page.obj, "/Thumb")  # it may show what has since been covered
        if hidden or len(run) < len(source.pages):  # all the pages of a book may share one list of images
            for copy in copies.values():
                copy.page.remove_unreferenced_resources()
        if hidden:
            redaction.scrub(source, secret, bool(flat))
        return source, copies

    def _add_pages(self, source: pikepdf.Pdf, originals: Pages, pages: Pages) -> list[OutlineItem]:
        """Copy some pages of another PDF, note the copies in `pages`, and give the bookmarks that lead to them."""
        kept = {one.page.obj.objgen: one.page.obj for one in originals.values()}
        for one in originals.values():
            drop(one.page.obj, "/B", "/StructParents")  # threads and tags, which run through the other pages
            if annotations := annotations_of(one.page):
                one.page.Annots = [note for note in annotations if not _leads_away(source, note, kept)]
        first = len(self.pdf.pages)
        places = [source.pages.index(one.page) for one in originals.values()]
        self.pdf.add_pages_from(source, places, forms="strip", outlines="ignore")
        for place, (page, one) in enumerate(originals.items(), first):
            pages[page] = PdfPage(self.pdf, self.pdf.pages[place], one.matrix)
        targets = {one.page.obj.objgen: pages[page].page.obj for page, one in originals.items()}
        own = source.open_outline(MAX_DEPTH).root
        return list(self._carried(source, own, targets, outward=len(targets) == len(source.pages)))

    def _carried(
        self, source: pikepdf.Pdf, items: Sequence[OutlineItem], targets: Targets, outward: bool
    ) -> Iterator[OutlineItem]:
        """The bookmarks that lead to the pages, with their headings. pikepdf would drop those into other files."""
        for item in items:
            copy = OutlineItem(item.title, color=item.color, flags=item.flags)
            copy.children, copy.is_closed = list(self._carried(source, item.children, targets, outward)), True
            if (target := _target(source, item.obj)) and target[0].objgen in targets:
                copy.destination = pikepdf.Array([targets[target[0].objgen], *target[1:]])
            elif outward and item.action is not None and item.action.get("/S") in OUTWARD:
                copy.action = cast(Dictionary, self.pdf.copy_foreign(source.make_indirect(item.action)))
            if copy.children or copy.destination is not None or copy.action is not None:
                yield copy

    def _picture(self, file: PageFile, page: int) -> PdfPage:
        width, height = file.sizes[page]
        blank = self.pdf.add_blank_page()
        blank.MediaBox = [0, 0, round(width, 3), round(height, 3)]
        target = PdfPage(self.pdf, blank, np.array([[1, 0, 0], [0, -1, height]]))
        try:
            show_scan(target, file, page, self._exact)
        except (UnreadableFile, OSError) as error:
            log.warning("A lost page, of which the analysis has warned, keeps its place: %s", error)
        return target


def pdf_page(file: PageFile, page: int) -> pymupdf.Page | None:
    """None for a picture, and for a page or a file that is lost."""
    try:
        return file.pdf_page(page)
    except (UnreadableFile, *MUPDF_ERRORS):
        return None


def nested(items: Iterable[tuple[int, OutlineItem]]) -> list[OutlineItem]:
    """A folded tree from items in order, each with its depth."""
    roots: list[OutlineItem] = []
    ancestors: list[tuple[int, OutlineItem]] = []
    for depth, item in items:
        item.is_closed, ancestors = True, [pair for pair in ancestors if pair[0] < depth]
        (ancestors[-1][1].children if ancestors else roots).append(item)
        ancestors.append((depth, item))
    return roots


def page_labels(labels: Sequence[str]) -> Dictionary:
    """Numbers that count up share a range. Any other label is the prefix of a range of its own."""
    ranges: list[object] = []
    expected = ""
    for place, label in enumerate(labels):
        is_number = label.isascii() and label.isdecimal() and label[0] != "0" and len(label) < 9
        if label != expected:
            ranges += [place, Dictionary(S=Name.D, St=int(label)) if is_number else Dictionary(P=label)]
        expected = str(int(label) + 1) if is_number else ""
    return Dictionary(Nums=ranges)


def _reopened(document: pymupdf.Document) -> pymupdf.Document:
    """The same PDF once more, so that it may be altered."""
    if document.name and not document.stream:
        return pymupdf.open(document.name, filetype="pdf")
    return pymupdf.open("pdf", document.stream or document.tobytes())  # of an archive, or typeset from a text


def _for_qpdf(document: pymupdf.Document, password: str | None) -> pikepdf.Pdf:
    """The file as MuPDF has read, repaired or edited it."""
    is_file = not (document.stream or document.is_dirty or document.is_repaired)
    content = document.name if is_file else io.BytesIO(document.tobytes(encryption=pymupdf.PDF_ENCRYPT_KEEP))
    if document.xref_get_key(-1, "Encrypt/R")[1] in ("2", "3", "4"):  # passwords were not yet Unicode
        return pikepdf.open(content, password=(password or "").encode("pdfdoc_pikepdf", "replace"))
    return pikepdf.open(content, password=password or "")


def _mend_outline(pdf: pikepdf.Pdf) -> None:
    """Drop the broken entries that viewers pass over and pikepdf refuses."""
    wanted = {"/A": Dictionary, "/Dest": pikepdf.Array | pikepdf.String | Name}
    pending, seen = [(pdf.Root, "/Outlines")], pikepdf.ObjectSet()
    while pending:
        holder, link = pending.pop()
        if isinstance(item := holder.get(link), Dictionary) and seen.add(item):
            drop(item, *(key for key, kind in wanted.items() if not isinstance(item.get(key), kind)))
            pending += [(item, "/First"), (item, "/Next")]
        else:
            drop(holder, link)


def _same_pages(document: pymupdf.Document, source: pikepdf.Pdf) -> dict[int, pikepdf.Page]:
    """qpdf's pages by MuPDF's numbers, which also count those that are lost."""
    if len(source.pages) == len(document):
        return dict(enumerate(source.pages))
    by_object = {page.obj.objgen[0]: page for page in source.pages}
    found = {}
    for number in range(len(document)):
        with suppress(*MUPDF_ERRORS, KeyError):
            found[number] = by_object[document.page_xref(number)]
    return found


def _matrix(document: pymupdf.Document, number: int, size: PageSize) -> Floats:
    """From the page as it is shown to its own space: through its boxes, /Rotate and /UserUnit."""
    box, shown = mupdf.FzRect(), mupdf.FzMatrix()
    mupdf.pdf_page_obj_transform(mupdf.pdf_lookup_page_obj(mupdf.pdf_specifics(document.this), number), box, shown)
    area, back = mupdf.fz_transform_rect(box, shown), mupdf.fz_invert_matrix(shown)
    scale = (area.x1 - area.x0) / size.width, (area.y1 - area.y0) / size.height, 1
    return np.array([[back.a, back.c, back.e], [back.b, back.d, back.f]]) * scale


def _target(source: pikepdf.Pdf, holder: Dictionary | None) -> list[pikepdf.Object] | None:
    """The page and the view to which a link or a bookmark leads: empty if that is lost, and None if it is no page."""
    if holder is None:
        return None
    named: Any = holder.get("/Dest")
    if isinstance(action := holder.get("/A"), Dictionary):
        named = action.get("/D") if action.get("/S") == Name.GoTo else None
    if named is None:
        return None
    if isinstance(named, pikepdf.String | Name):
        found = OutlineItem("", named).resolved_destination(source)
        named = found.to_array() if found else []
    target = list(named) if isinstance(named, pikepdf.Array) else []
    if target and isinstance(target[0], int) and 0 <= target[0] < len(source.pages):
        target[0] = source.pages[target[0]].obj
    return target if target and isinstance(target[0], Dictionary) else []


def _leads_away(source: pikepdf.Pdf, annotation: Dictionary, kept: Targets) -> bool:
    target = _target(source, annotation)
    return target is not None and not (target and target[0].objgen in kept)
