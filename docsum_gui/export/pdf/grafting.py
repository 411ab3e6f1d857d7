"""Copies pages from one PDF into another, with their links, annotations, layers and bookmarks.

Each object is copied once. Nothing is copied that only the pages left behind use.
"""

import re
from collections.abc import Iterator, Sequence

import pymupdf
from pymupdf import mupdf

from docsum_gui.export.pdf.objects import REFERENCE, add_object, entries_of, items_of, load, text_of
from docsum_gui.export.pdf.outline import OutlineItem, nested, own_items
from docsum_gui.pages.pdf.navigation import one_line

INHERITED = ("Resources", "MediaBox", "CropBox", "Rotate")
LEFT_BEHIND = ("/Parent", "/Annots", "/B", "/StructParents", "/Thumb")  # the last may show what has since been covered
BEYOND_THE_PAGE = ("Page", "Pages", "Catalog", "StructTreeRoot", "StructElem")  # types that would bring all along
LAYER_LISTS = ("Order", "AS", "RBGroups", "Locked")  # of the default configuration
MAX_DEPTH = 100  # of an outline; what is deeper is raised to this


class Graft:
    """Some pages of `source`, which it alters in memory, as objects of `pdf`. `pages` are their new numbers there."""

    def __init__(self, source: pymupdf.Document, numbers: Sequence[int], pdf: pymupdf.Document, parent: int) -> None:
        self._source, self._pdf = source, pdf
        self._catalog = load(source, source.pdf_catalog())
        if source.is_form_pdf:  # fields of one name in two documents would show one value
            source.bake(annots=False, widgets=True)
        if len(numbers) < len(source):
            for number in numbers:
                _drop_unused_resources(source[number])
        originals = [source.page_xref(number) for number in numbers]
        self.pages = [add_object(pdf) for _ in numbers]
        self._new = dict(zip(originals, self.pages, strict=True))  # 0 for what is not copied
        self._pending: list[int] = []
        for original, xref in zip(originals, self.pages, strict=True):
            pdf.update_object(xref, f"<<{self._copied(self._page_entries(original))}/Type/Page/Parent {parent} 0 R>>")

    def outline(self) -> list[OutlineItem]:
        """The bookmarks that lead to these pages or out of the file, with the headings that group them."""
        return _pruned(nested(self._outline_items()))

    def layers(self) -> dict[str, str]:
        """The items of the lists that say which layers there are, which are off, and how a viewer offers them."""
        default = mupdf.pdf_dict_getp(self._catalog, "OCProperties/D")
        lists = {key: list(map(text_of, items_of(mupdf.pdf_dict_gets(default, key)))) for key in ("ON", "OFF")}
        lists |= {key: list(map(text_of, items_of(mupdf.pdf_dict_gets(default, key)))) for key in LAYER_LISTS}
        lists["OCGs"] = list(map(text_of, items_of(mupdf.pdf_dict_getp(self._catalog, "OCProperties/OCGs"))))
        if _name(default, "BaseState") == "OFF":
            lists["OFF"] += [layer for layer in lists["OCGs"] if layer not in lists["ON"]]
        return {key: self._copied(" ".join(items)) for key, items in lists.items() if items}

    def _page_entries(self, xref: int) -> str:
        page = load(self._source, xref)
        inherited = {f"/{key}": mupdf.pdf_dict_gets_inheritable(page, key) for key in INHERITED}
        entries = entries_of(page) | {key: value for key, value in inherited.items() if value.m_internal}
        annotations = " ".join(
            text_of(one) for one in items_of(mupdf.pdf_dict_gets(page, "Annots")) if self._stays(one)
        )
        kept = "".join(f"{key} {text_of(value)}" for key, value in entries.items() if key not in LEFT_BEHIND)
        return kept + (f"/Annots[{annotations}]" if annotations else "")

    def _stays(self, holder: mupdf.PdfObj) -> bool:
        """Whether a link or a bookmark still leads somewhere. A destination by name is made an explicit one."""
        action = mupdf.pdf_dict_gets(holder, "A")
        holder, key = (action, "D") if _name(action, "S") == "GoTo" else (holder, "Dest")
        target = mupdf.pdf_dict_gets(holder, key)
        if not target.m_internal:
            return bool(mupdf.pdf_is_dict(holder))
        if not mupdf.pdf_is_array(target):
            target = self._named(target)
        if not (items := items_of(target)):
            return False
        if mupdf.pdf_is_int(items[0]) and 0 <= (number := mupdf.pdf_to_int(items[0])) < len(self._source):
            mupdf.pdf_array_put(target, 0, load(self._source, self._source.page_xref(number)))
        mupdf.pdf_dict_puts(holder, key, mupdf.pdf_copy_array(target))
        return bool(self._new.get(mupdf.pdf_to_num(mupdf.pdf_array_get(target, 0))))

    def _named(self, name: mupdf.PdfObj) -> mupdf.PdfObj:
        found = mupdf.pdf_lookup_dest(mupdf.pdf_specifics(self._source.this), name)
        return mupdf.pdf_dict_gets(found, "D") if mupdf.pdf_is_dict(found) else found

    def _outline_items(self) -> Iterator[tuple[int, OutlineItem]]:
        for depth, item in own_items(self._source):
            entries = entries_of(item) if self._stays(item) else {}
            kept = "".join(f"{key} {text_of(entries[key])}" for key in ("/Dest", "/A", "/C", "/F") if key in entries)
            title = one_line(mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(item, "Title")))
            yield min(depth, MAX_DEPTH), OutlineItem(title, self._copied(kept))

    def _copied(self, text: str) -> str:
        """The text with its references renumbered, and all that they lead to copied."""
        text = REFERENCE.sub(self._renumbered, text)
        while self._pending:
            xref = self._pending.pop()
            new, body = self._new[xref], self._source.xref_object(xref, compressed=True, ascii=True)
            if self._source.xref_is_stream(xref):
                self._pdf.update_object(new, "<<>>")
                self._pdf.update_stream(new, content := self._source.xref_stream_raw(xref) or b"", compress=False)
                body = re.sub(r"/Length \d+( \d+ R)?", "", body, count=0)[:-2] + f"/Length {len(content)}>>"
            self._pdf.update_object(new, REFERENCE.sub(self._renumbered, body))
        return text

    def _renumbered(self, match: re.Match[str]) -> str:
        if not match[1]:  # a string
            return match[0]
        if (xref := int(match[1])) not in self._new:
            wanted = 0 < xref < self._source.xref_length()
            wanted = wanted and _name(load(self._source, xref), "Type") not in BEYOND_THE_PAGE
            self._new[xref] = add_object(self._pdf) if wanted else 0
            self._pending += [xref] * wanted
        return f"{self._new[xref]} 0 R" if self._new[xref] else "null"


def _name(dictionary: mupdf.PdfObj, key: str) -> str:
    return str(mupdf.pdf_to_name(mupdf.pdf_dict_gets(dictionary, key)))


def _pruned(items: list[OutlineItem]) -> list[OutlineItem]:
    kept = (OutlineItem(item.title, item.entries, _pruned(item.children)) for item in items)
    return [item for item in kept if item.entries or item.children]


def _drop_unused_resources(page: pymupdf.Page) -> None:
    """All the pages of a book may share one list of images, and a copy of some must not carry the others along."""
    resources = mupdf.pdf_dict_gets_inheritable(load(page.parent, page.xref), "Resources")
    listed = entries_of(mupdf.pdf_dict_gets(resources, "XObject"))
    if set(listed) - set(re.findall(r"(/[^\s/]+)\s+Do\b", page.read_contents().decode("latin-1"))):
        page.clean_contents()
