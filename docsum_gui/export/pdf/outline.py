"""Adds bookmarks to a PDF's outline, and rewrites none that it has."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import pymupdf
from pymupdf import mupdf

from docsum_gui.core.words import Floats
from docsum_gui.export.pdf.objects import PdfPage, add_object, load, numbers, string


@dataclass
class OutlineItem:
    title: str
    entries: str  # of its dictionary: where it leads, and perhaps its colour and style
    children: list["OutlineItem"] = field(default_factory=list)


def destination(page: PdfPage, point: Floats | None = None) -> str:
    """The entry that leads to a point of the page as it is shown, or to the whole page."""
    view = "/Fit" if point is None else f"/XYZ {numbers(page.to_pdf(point))} null"
    return f"/Dest[{page.xref} 0 R{view}]"


def nested(items: Iterable[tuple[int, OutlineItem]]) -> list[OutlineItem]:
    """A tree from items in order, each with its depth."""
    roots: list[OutlineItem] = []
    ancestors: list[tuple[int, OutlineItem]] = []
    for depth, item in items:
        ancestors = [pair for pair in ancestors if pair[0] < depth]
        (ancestors[-1][1].children if ancestors else roots).append(item)
        ancestors.append((depth, item))
    return roots


def own_items(pdf: pymupdf.Document) -> Iterator[tuple[int, mupdf.PdfObj]]:
    """The dictionaries of a PDF's outline in order, each with its depth, even if their links go round in a circle."""
    pending, seen = [(0, mupdf.pdf_dict_getp(load(pdf, pdf.pdf_catalog()), "Outlines/First"))], {0}
    while pending:
        depth, item = pending.pop()
        if mupdf.pdf_is_dict(item) and mupdf.pdf_to_num(item) not in seen:
            seen.add(mupdf.pdf_to_num(item))
            yield depth, item
            pending += [(depth, mupdf.pdf_dict_gets(item, "Next")), (depth + 1, mupdf.pdf_dict_gets(item, "First"))]


def append_outline(pdf: pymupdf.Document, items: Sequence[OutlineItem]) -> None:
    """After the last bookmark of the top level."""
    if not items:
        return
    tops = [mupdf.pdf_to_num(item) for depth, item in own_items(pdf) if not depth]
    old = mupdf.pdf_dict_gets(load(pdf, pdf.pdf_catalog()), "Outlines")
    root = (tops and mupdf.pdf_to_num(old)) or add_object(pdf, "<</Type/Outlines>>")
    shown = max(mupdf.pdf_to_int(mupdf.pdf_dict_gets(old, "Count")), len(tops)) if tops else 0
    xrefs = _add_items(pdf, items, root, tops[-1] if tops else 0)
    if tops:
        pdf.xref_set_key(tops[-1], "Next", f"{xrefs[0]} 0 R")
    pdf.xref_set_key(root, "First", f"{(tops or xrefs)[0]} 0 R")
    pdf.xref_set_key(root, "Last", f"{xrefs[-1]} 0 R")
    pdf.xref_set_key(root, "Count", str(shown + len(items)))
    pdf.xref_set_key(pdf.pdf_catalog(), "Outlines", f"{root} 0 R")


def _add_items(pdf: pymupdf.Document, items: Sequence[OutlineItem], parent: int, before: int = 0) -> list[int]:
    """Siblings, each folded, with all that is below them."""
    xrefs = [add_object(pdf) for _ in items]
    for item, previous, xref, following in zip(items, [before, *xrefs], xrefs, [*xrefs[1:], 0], strict=False):
        children = _add_items(pdf, item.children, xref) or [0]
        links = {"Parent": parent, "Prev": previous, "Next": following, "First": children[0], "Last": children[-1]}
        entries = "".join(f"/{key} {target} 0 R" for key, target in links.items() if target)
        count = f"/Count -{len(children)}" if item.children else ""
        pdf.update_object(xref, f"<</Title{string(item.title)}{item.entries}{entries}{count}>>")
    return xrefs
