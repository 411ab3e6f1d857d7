"""PDF objects as their source text, which is the quickest way to read and write many through PyMuPDF."""

import re
import zlib
from collections.abc import Iterable

import numpy as np
import pymupdf
from pymupdf import mupdf

from docsum_gui.core.layout import PageSize
from docsum_gui.core.words import Floats

EFFORT = 2  # of deflating; more takes much longer and saves little on pictures of type
# MuPDF prints every parenthesis inside a string escaped, so what looks like a reference there is passed over.
REFERENCE = re.compile(r"\((?:\\.|[^\\)])*\)|(?<![^\s\[\]>)])(\d+) \d+ R\b", re.DOTALL)


def add_object(pdf: pymupdf.Document, text: str = "null") -> int:
    """Add an object, and return its number."""
    xref: int = pdf.get_new_xref()
    pdf.update_object(xref, text)
    return xref


def add_stream(pdf: pymupdf.Document, content: bytes, entries: str = "", encoding: str = "") -> int:
    """Add a stream with those entries in its dictionary. It is deflated, unless it comes in an `encoding`."""
    xref = add_object(pdf, f"<<{entries}/Filter/{encoding or 'FlateDecode'}>>")
    buffer = mupdf.fz_new_buffer_from_copied_data(content if encoding else zlib.compress(content, EFFORT))
    mupdf.pdf_update_stream(mupdf.pdf_specifics(pdf.this), load(pdf, xref), buffer, 1)  # 1: it is encoded already
    return xref


def load(pdf: pymupdf.Document, xref: int) -> mupdf.PdfObj:
    return mupdf.pdf_new_indirect(mupdf.pdf_specifics(pdf.this), xref, 0)


def text_of(item: mupdf.PdfObj) -> str:
    """An object's source text; for an indirect one, its reference."""
    buffer = mupdf.FzBuffer(64)
    output = mupdf.FzOutput(buffer)
    mupdf.pdf_print_obj(output, item, 1, 1)
    output.fz_close_output()
    return str(mupdf.fz_buffer_extract(buffer).decode("latin-1"))


def items_of(array: mupdf.PdfObj) -> list[mupdf.PdfObj]:
    """Those of an array. Anything else has none."""
    return [mupdf.pdf_array_get(array, index) for index in range(mupdf.pdf_array_len(array))]


def entries_of(dictionary: mupdf.PdfObj) -> dict[str, mupdf.PdfObj]:
    """Those of a dictionary, by keys such as "/Type"."""
    places = range(mupdf.pdf_dict_len(dictionary))
    return {text_of(mupdf.pdf_dict_get_key(dictionary, n)): mupdf.pdf_dict_get_val(dictionary, n) for n in places}


def references(xrefs: Iterable[int]) -> str:
    return " ".join(f"{xref} 0 R" for xref in xrefs)


def numbers(values: Floats | Iterable[float]) -> str:
    return " ".join(map("{:.3f}".format, values.ravel().tolist() if isinstance(values, np.ndarray) else values))


def string(text: str) -> str:
    """Any text as a PDF string."""
    if text.isascii() and text.isprintable():
        return "(" + re.sub(r"[\\()]", r"\\\g<0>", text) + ")"
    return f"<FEFF{text.encode('utf-16-be', 'replace').hex()}>"


class PdfPage:
    """A page to which things are added. It converts from the page as a viewer shows it to the PDF's own space."""

    def __init__(self, pdf: pymupdf.Document, xref: int, size: PageSize) -> None:
        self.pdf, self.xref = pdf, xref
        box, shown = mupdf.FzRect(), mupdf.FzMatrix()
        mupdf.pdf_page_obj_transform(load(pdf, xref), box, shown)  # the boxes, /Rotate and /UserUnit
        area, back = mupdf.fz_transform_rect(box, shown), mupdf.fz_invert_matrix(shown)
        scale = np.array([[area.x1 - area.x0], [area.y1 - area.y0]]) / np.array(size)[:, None]
        self._steps, self._origin = scale * [[back.a, back.b], [back.c, back.d]], np.array([back.e, back.f])

    def to_pdf(self, points: Floats) -> Floats:
        return np.asarray(points @ self._steps + self._origin)

    def add_annotation(self, xref: int) -> None:
        self._extend("Annots", [], [xref])

    def add_beneath(self, content: bytes, font: tuple[str, int]) -> None:
        """Draw first, when no state that the page's own content leaves behind can matter."""
        page = load(self.pdf, self.xref)
        resources = mupdf.pdf_dict_gets_inheritable(page, "Resources")
        if not mupdf.pdf_is_dict(resources):
            resources = mupdf.pdf_dict_puts_dict(page, "Resources", 1)
        if not mupdf.pdf_is_dict(fonts := mupdf.pdf_dict_gets(resources, "Font")):
            fonts = mupdf.pdf_dict_puts_dict(resources, "Font", 1)
        mupdf.pdf_dict_puts(fonts, font[0], load(self.pdf, font[1]))
        self._extend("Contents", [add_stream(self.pdf, b"q\n" + content + b"\nQ\n")], [])

    def _extend(self, key: str, before: list[int], after: list[int]) -> None:
        """Into a new array, since pages may share the old one."""
        old = mupdf.pdf_dict_gets(load(self.pdf, self.xref), key)
        kept = " ".join(map(text_of, [old] if mupdf.pdf_is_stream(old) else items_of(old)))
        self.pdf.xref_set_key(self.xref, key, f"[{references(before)} {kept} {references(after)}]")
