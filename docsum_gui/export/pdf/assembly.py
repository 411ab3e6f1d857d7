"""Builds a new PDF from the pages of any sources."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import pymupdf

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.export.pdf.grafting import Graft
from docsum_gui.export.pdf.objects import PdfPage, add_object, references, string
from docsum_gui.export.pdf.outline import OutlineItem, destination, nested
from docsum_gui.export.pdf.pictures import picture_entries
from docsum_gui.pages.files import PageFile

log = logging.getLogger(__name__)

Pages = dict[int, PdfPage]  # by their places in the source


class Assembly:
    """Append pages, and then `finish`. With `exact`, no picture that was stored without loss becomes a JPEG."""

    def __init__(self, pdf: pymupdf.Document, exact: bool = False) -> None:
        self._pdf, self._exact = pdf, exact
        self._tree = int(pdf.xref_get_key(pdf.pdf_catalog(), "Pages")[1].split()[0])
        self._pages: list[int] = []
        self._labels: list[str] = []
        self._layers: dict[str, str] = defaultdict(str)

    def append(self, file: PageFile, wanted: range, labels: Sequence[str | None]) -> tuple[Pages, list[OutlineItem]]:
        """The new pages, and the file's own bookmarks for them. A page without a label is known by its old place."""
        xrefs: list[int] = []
        outline: list[OutlineItem] = []
        for _, group in groupby(wanted, lambda page: file.places[page][0]):
            run = list(group)
            if original := own_copy(file, run[0]):
                with original:
                    graft = Graft(original, [file.places[page][1] for page in run], self._pdf, self._tree)
                    xrefs += graft.pages
                    outline += graft.outline()
                    for key, items in graft.layers().items():
                        self._layers[key] += f" {items}"
            else:
                xrefs += [self._picture(file, page) for page in run]
        pages = {page: PdfPage(self._pdf, xref, file.sizes[page]) for page, xref in zip(wanted, xrefs, strict=True)}
        self._pages += xrefs
        self._labels += [(labels[page] if labels else None) or str(page + 1) for page in wanted]
        plain = (mark for mark in file.bookmarks if mark.page in pages)  # such as a DjVu's
        return pages, outline or nested((m.level, OutlineItem(m.title, destination(pages[m.page]))) for m in plain)

    def finish(self, labelled: bool) -> None:
        pdf, catalog = self._pdf, self._pdf.pdf_catalog()
        pdf.update_object(self._tree, f"<</Type/Pages/Count {len(self._pages)}/Kids[{references(self._pages)}]>>")
        if labelled:
            pdf.xref_set_key(catalog, "PageLabels", f"<</Nums[{_label_ranges(self._labels)}]>>")
        if layers := self._layers.pop("OCGs", ""):
            default = "".join(f"/{key}[{items}]" for key, items in self._layers.items())
            pdf.xref_set_key(catalog, "OCProperties", f"<</OCGs[{layers}]/D<<{default}>>>>")

    def _picture(self, file: PageFile, page: int) -> int:
        try:
            entries = picture_entries(self._pdf, file, page, self._exact)
        except (UnreadableFile, OSError) as error:
            log.warning("A lost page, of which the analysis has warned, keeps its place: %s", error)
            entries = "/Resources<<>>"
        box = "/MediaBox[0 0 {:.3f} {:.3f}]".format(*file.sizes[page])
        return add_object(self._pdf, f"<</Type/Page/Parent {self._tree} 0 R{box}{entries}>>")


def own_copy(file: PageFile, page: int) -> pymupdf.Document | None:
    """The PDF that holds a page, opened anew so that it may be altered. None for a picture or a lost file."""
    try:
        shown = file.pdf_page(page)
    except UnreadableFile:
        return None
    if shown is None:
        return None
    stream = shown.parent.stream
    pdf = pymupdf.open(stream=stream, filetype="pdf") if stream else pymupdf.open(shown.parent.name, filetype="pdf")
    if pdf.needs_pass:
        pdf.authenticate(file.source.password)
    return pdf


def _label_ranges(labels: Sequence[str]) -> str:
    """Numbers that count up share a range. Any other label is the prefix of a range of its own."""
    ranges, expected = [], ""
    for place, label in enumerate(labels):
        is_number = label.isascii() and label.isdecimal() and label[0] != "0" and len(label) < 9
        if label != expected:
            ranges.append(f"{place}<</S/D/St {label}>>" if is_number else f"{place}<</P{string(label)}>>")
        expected = str(int(label) + 1) if is_number else ""
    return " ".join(ranges)
