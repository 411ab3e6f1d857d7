"""Removes from the copy of a page all that the page hides.

Hidden letters and covered pixels are cut out, and the page stays as it was. If it then looks different or still hides
anything, and where a scan is cropped or has a bar on it, a picture of what it showed takes its place.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pikepdf
import pymupdf
from pymupdf import mupdf

from docsum_gui.core.layout import Box
from docsum_gui.export.copies.hidden import Hidden, lies_on_letters, look_of, redaction_marks, without, words_of
from docsum_gui.export.pdf.page import PdfPage, annotations_of, drop
from docsum_gui.export.pdf.pictures import JPEG_QUALITY, bilevel_image, is_grey, shaded_image, show
from docsum_gui.pages.files import PageFile
from docsum_gui.pages.pdf.drawing import shown_drawing
from docsum_gui.pages.raster import LEGIBLE
from docsum_gui.pages.text.extraction import X_BAND
from docsum_gui.pages.text.layer import hidden_words

TALLEST_LETTER = 8  # points by which a letter may reach past its x-band
RIM = 0.5  # points at a cover's edge, where a pixel of the picture shows in part
LETTER_START = 0.05  # ems from its origin, at which a letter lies within its word
SAME_BASELINE = 0.05  # points
TEXT_KEYS = {"/Title", "/Contents", "/Subject", "/Subj", "/Keywords", "/Author", "/URI", "/Alt", "/ActualText"}
KEPT_ON_A_PICTURE = ("/Link", "/Text")  # annotations that do something; the others are drawn into it
SHOW, TJ = pikepdf.Operator("Tj"), pikepdf.Operator("TJ")


def cut_out(page: pymupdf.Page, hidden: Hidden) -> bool:
    """Remove a page's hidden letters and pixels. Returns whether it now hides nothing, and looks as it did."""
    if redaction_marks(page) or (hidden.covers and hidden.scanned):
        return False
    before = look_of(shown_drawing(page))
    if hidden.covers:
        _blank_pixels(page, hidden.covers)
    if hidden.text:
        if not hidden.scanned:
            _part_strings(page)
        options = pymupdf._make_PdfFilterOptions(instance_forms=1, sanitize=1, sopts=_LetterFilter(page, hidden))
        own = mupdf.pdf_page_from_fz_page(page.this)
        mupdf.pdf_filter_page_contents(own.doc(), own, options)
    spoken = hidden.secret & words_of(page) - words_of(page, pymupdf.TEXT_IGNORE_ACTUALTEXT)
    on_letters = any(lies_on_letters(page, box) for box in hidden.covers)
    if spoken or on_letters or len(hidden_words(page)):
        return False
    return np.abs(look_of(shown_drawing(page)) - before).max() < LEGIBLE


def flatten(target: PdfPage, file: PageFile, page: int, hidden: Hidden) -> None:
    """Replace a page by a picture of it, at the resolution of its scan."""
    raster = file.raster(page)
    scale = max(raster.shape[0] / raster.size.height, raster.shape[1] / raster.size.width)
    pixels = file.render(page, scale)
    for box in (*hidden.text, *hidden.covers):  # what shows faintly through a cover could be brought out again
        margin = min(box.x1 - box.x0, box.y1 - box.y0, TALLEST_LETTER) * np.array([-1, -1, 1, 1])
        x0, y0, x1, y1 = ((box + margin) * scale).round().clip(0).astype(int)
        if (area := pixels[y0:y1, x0:x1]).size:
            shade = np.median(area, axis=(0, 1))
            area[(np.abs(area - shade) < LEGIBLE).all(axis=2)] = shade
    if is_grey(pixels):
        pixels = np.ascontiguousarray(pixels[..., 0])
    if raster.bilevel and pixels.ndim == 2:
        image = bilevel_image(target.pdf, pixels)
    else:
        image = shaded_image(target.pdf, pixels, JPEG_QUALITY if hidden.scanned else None)
    show(target, raster.size, image)
    target.page.Annots = [one for one in annotations_of(target.page) if one.get("/Subtype") in KEPT_ON_A_PICTURE]


def drop_covered_links(target: PdfPage, hidden: Hidden) -> None:
    """A link, or a comment that is written on the page, goes with the words in its place."""
    middles = target.to_pdf(np.reshape([*hidden.text, *hidden.covers], (-1, 2, 2)).mean(axis=1))

    def is_covered(annotation: pikepdf.Dictionary) -> bool:
        if annotation.get("/Subtype") not in ("/Link", "/FreeText") or len(annotation.get("/Rect", ())) != 4:
            return False
        low, high = np.sort(np.array(list(annotation.Rect), float).reshape(2, 2), axis=0)
        return bool(((middles >= low) & (middles <= high)).all(axis=1).any())

    target.page.Annots = [one for one in annotations_of(target.page) if not is_covered(one)]


def scrub(pdf: pikepdf.Pdf, secret: frozenset[str], flattened: bool) -> None:
    """Take secret words out of bookmarks, comments, tags and details, and drop what may repeat the pages."""
    pikepdf.sanitize.remove_private_app_data(pdf)
    pikepdf.sanitize.remove_search_index(pdf)
    if flattened:
        drop(pdf.Root, "/StructTreeRoot", "/MarkInfo")
    if secret or flattened:
        pikepdf.sanitize.remove_attachments(pdf)
        drop(pdf.Root, "/Metadata")
    pending = list(pdf.objects) if secret else []
    while pending:
        if isinstance(holder := pending.pop(), pikepdf.Dictionary):
            drop(holder, "/RC")  # a comment once more, as rich text
            for key in TEXT_KEYS & set(holder.keys()):
                if isinstance(text := holder[key], pikepdf.String) and (left := without(secret, str(text))) != text:
                    holder[key] = left
        if isinstance(holder, pikepdf.Dictionary | pikepdf.Array):
            inner = holder.values() if isinstance(holder, pikepdf.Dictionary) else holder
            pending += [one for one in inner if isinstance(one, pikepdf.Object) and not one.is_indirect]


def _blank_pixels(page: pymupdf.Page, boxes: Sequence[Box]) -> None:
    own = mupdf.pdf_page_from_fz_page(page.this)
    for x0, y0, x1, y1 in boxes:
        inside = mupdf.FzRect(x0 + RIM, y0 + RIM, x1 - RIM, y1 - RIM)
        mupdf.pdf_set_annot_rect(mupdf.pdf_create_annot(own, mupdf.PDF_ANNOT_REDACT), inside)
    options = mupdf.PdfRedactOptions()
    options.black_boxes, options.text = False, mupdf.PDF_REDACT_TEXT_NONE
    options.image_method, options.line_art = mupdf.PDF_REDACT_IMAGE_PIXELS, mupdf.PDF_REDACT_LINE_ART_NONE
    mupdf.pdf_redact_page(own.doc(), own, options)


def _part_strings(page: pymupdf.Page) -> None:
    """Show each string of a TJ array by itself. Within one, MuPDF 1.28 loses the width of a letter that it cuts out."""
    document = page.parent
    document.update_object(joined := document.get_new_xref(), "<<>>")
    document.update_stream(joined, page.read_contents())
    page.set_contents(joined)
    for xref in (joined, *(form[0] for form in page.get_xobjects())):
        parted: list[Any] = []
        with pikepdf.new() as scratch, warnings.catch_warnings(action="ignore"):  # of faults that MuPDF has got past
            for instruction in pikepdf.parse_content_stream(scratch.make_stream(document.xref_stream(xref) or b"")):
                match list(instruction.operands) if instruction.operator == TJ else None:
                    case [pikepdf.Array() as pieces]:
                        parted += [
                            ([one], SHOW) if isinstance(one, pikepdf.String) else ([[one]], TJ) for one in pieces
                        ]
                    case _:
                        parted.append(instruction)
            document.update_stream(xref, pikepdf.unparse_content_stream(parted))


class _LetterFilter(mupdf.PdfSanitizeFilterOptions2):
    """Tells MuPDF which letters to drop. Its redaction would also take those that are written over them."""

    def __init__(self, page: pymupdf.Page, hidden: Hidden) -> None:
        super().__init__()
        self.use_virtual_text_filter()
        self._all, self._shown = hidden.scanned, mupdf.FzMatrix()
        mupdf.pdf_page_transform(mupdf.pdf_page_from_fz_page(page.this), mupdf.FzRect(), self._shown)
        drawn = pymupdf.TextPage(page.get_displaylist(annots=False).get_textpage(pymupdf.TEXT_MEDIABOX_CLIP))
        spans = (
            span for block in drawn.extractRAWDICT()["blocks"] for line in block["lines"] for span in line["spans"]
        )
        self._drawn = np.array([letter["origin"] for span in spans for letter in span["chars"]]).reshape(-1, 2)
        corners = np.reshape(hidden.text, (-1, 2, 2))
        self._middles, self._halves = corners.mean(axis=1), np.ptp(corners, axis=1) / 2
        self._in_word = np.zeros(len(corners), bool)  # the word of the last letter, whose raised figures go with it
        self._done = self._in_word.copy()  # what comes to their place later is written over them

    def text_filter(self, _: Any, letters: Any, count: int, glyph: Any, ctm: Any, *rest: Any) -> int:
        if self._all:
            return 1
        placed = mupdf.fz_concat(mupdf.fz_concat(mupdf.FzMatrix(glyph), mupdf.FzMatrix(ctm)), self._shown)
        point = mupdf.fz_transform_point(mupdf.FzPoint(LETTER_START, sum(X_BAND) / 2), placed)
        along, off = int(abs(placed.b) > abs(placed.a)), np.abs(self._middles - (point.x, point.y))
        reach = np.where(self._in_word, TALLEST_LETTER, SAME_BASELINE)
        inside = (off[:, along] < self._halves[:, along]) & (off[:, 1 - along] < reach) & ~self._done
        self._done |= self._in_word & ~inside
        self._in_word = inside
        if inside.any() or not (off < self._halves + TALLEST_LETTER / 4).all(axis=1).any():
            return int(inside.any())
        return int(not (np.abs(self._drawn - (placed.e, placed.f)) < SAME_BASELINE).all(axis=1).any())  # clipped away
