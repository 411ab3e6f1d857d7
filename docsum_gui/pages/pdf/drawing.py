"""Draws a PDF page with its annotations and form fields, and with black bars where it is marked for redaction."""

from collections.abc import Iterator

import numpy as np
import pymupdf
from pymupdf import mupdf

from docsum_gui.core.layout import Box
from docsum_gui.pages.pdf.device import box_of
from docsum_gui.pages.raster import Pixels

BLACK = mupdf.new_floats(1)  # a C array of one zero
NOTES = (mupdf.PDF_ANNOT_TEXT, mupdf.PDF_ANNOT_FREE_TEXT, mupdf.PDF_ANNOT_FILE_ATTACHMENT, mupdf.PDF_ANNOT_SOUND)
TEXT_FIELDS = (mupdf.PDF_WIDGET_TYPE_TEXT, mupdf.PDF_WIDGET_TYPE_COMBOBOX, mupdf.PDF_WIDGET_TYPE_LISTBOX)
TYPEWRITER = mupdf.PDF_ANNOT_IT_FREETEXT_TYPEWRITER


def shown_drawing(page: pymupdf.Page) -> pymupdf.DisplayList:
    """The page as a viewer shows it, but with black bars where it is marked for redaction."""
    drawing, device = new_drawing(page)
    mupdf.fz_run_page_contents(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    _run_annotations(page, device)
    mupdf.fz_close_device(device)
    return drawing


def printed_drawing(page: pymupdf.Page) -> pymupdf.DisplayList:
    """The page with what is filled in on it, but without a reader's annotations."""
    drawing, device = new_drawing(page)
    run_contents(page, device, all_layers=False)
    run_entries(page, device)
    mupdf.fz_close_device(device)
    return drawing


def annotation_boxes(page: pymupdf.Page) -> list[Box]:
    """The bounds of each annotation, form field and redaction mark, on the page as shown."""
    rects = [mupdf.pdf_bound_annot(annotation) for annotation in _annotations(page)] + list(_redactions(page))
    return list(map(box_of, rects))


def annotations_drawing(page: pymupdf.Page) -> pymupdf.DisplayList:
    """The annotations, form fields and redaction bars alone."""
    drawing, device = new_drawing(page)
    _run_annotations(page, device)
    mupdf.fz_close_device(device)
    return drawing


def note_boxes(page: pymupdf.Page) -> list[Box]:
    """The bounds of a reader's written notes and of their icons."""
    return [box_of(mupdf.pdf_bound_annot(note)) for note in _annotations(page) if mupdf.pdf_annot_type(note) in NOTES]


def draw_grey(
    drawings: list[pymupdf.DisplayList], shape: tuple[int, ...], paper: int, within: Box | None = None
) -> Pixels:
    """Draw one over another, on paper of some shade, stretched to fill that many rows and columns.

    What does not reach into `within`, a box of the page, may be left out.
    """
    (rows, columns), rect = shape, drawings[0].rect
    pixmap = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, columns, rows), False)
    pixmap.clear_with(paper)
    device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), pixmap.this)
    scale = mupdf.fz_scale(columns / rect.width, rows / rect.height)
    area = mupdf.fz_transform_rect(mupdf.FzRect(*(within or rect)), scale)
    for drawing in drawings:
        mupdf.fz_run_display_list(drawing.this, device, scale, area, mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return np.array(pixmap.samples_mv, np.uint8).reshape(rows, columns)


def run_contents(page: pymupdf.Page, device: mupdf.FzDevice, all_layers: bool) -> None:
    """Run a page without its annotations through a device."""
    own, usage = mupdf.pdf_page_from_fz_page(page.this), None if all_layers else "View"
    mupdf.pdf_run_page_contents_with_usage(own, device, mupdf.FzMatrix(), usage, mupdf.FzCookie())


def run_entries(page: pymupdf.Page, device: mupdf.FzDevice) -> None:
    """Run what is filled in on a page through a device: its text fields, and what a typewriter tool wrote."""
    for entry in _entries(page):
        mupdf.pdf_run_annot(entry, device, mupdf.FzMatrix(), mupdf.FzCookie())


def entry_boxes(page: pymupdf.Page) -> list[Box]:
    return [box_of(mupdf.pdf_bound_annot(entry)) for entry in _entries(page)]


def new_drawing(page: pymupdf.Page) -> tuple[pymupdf.DisplayList, mupdf.FzDevice]:
    """An empty drawing of the page's size, and the device that records into it."""
    drawing = mupdf.FzDisplayList(mupdf.fz_bound_page(page.this))
    return pymupdf.DisplayList(drawing), mupdf.fz_new_list_device(drawing)


def _run_annotations(page: pymupdf.Page, device: mupdf.FzDevice) -> None:
    mupdf.fz_run_page_widgets(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_run_page_annots(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())  # which may cover a field
    grey = mupdf.fz_device_gray()
    for rect in _redactions(page):
        path = mupdf.fz_new_path()
        mupdf.fz_rectto(path, rect.x0, rect.y0, rect.x1, rect.y1)
        mupdf.fz_fill_path(device, path, 0, mupdf.FzMatrix(), grey, BLACK, 1, mupdf.FzColorParams())


def _annotations(page: pymupdf.Page) -> Iterator[mupdf.PdfAnnot]:
    """Annotations and form fields. Links, which draw nothing, are not among them."""
    own = mupdf.pdf_page_from_fz_page(page.this)
    for first, following in (
        (mupdf.pdf_first_annot, mupdf.pdf_next_annot),
        (mupdf.pdf_first_widget, mupdf.pdf_next_widget),
    ):
        annotation = first(own)
        while annotation.m_internal:
            yield annotation
            annotation = following(annotation)


def _entries(page: pymupdf.Page) -> Iterator[mupdf.PdfAnnot]:
    for annotation in _annotations(page):
        kind = mupdf.pdf_annot_type(annotation)
        is_typed = kind == mupdf.PDF_ANNOT_FREE_TEXT and mupdf.pdf_annot_intent(annotation) == TYPEWRITER
        if is_typed or (kind == mupdf.PDF_ANNOT_WIDGET and mupdf.pdf_widget_type(annotation) in TEXT_FIELDS):
            yield annotation


def _redactions(page: pymupdf.Page) -> Iterator[mupdf.FzRect]:
    """The areas that are marked for redaction, which viewers only outline."""
    for mark in _annotations(page):
        if mupdf.pdf_annot_type(mark) == mupdf.PDF_ANNOT_REDACT:
            quads = [mupdf.pdf_annot_quad_point(mark, n) for n in range(mupdf.pdf_annot_quad_point_count(mark))]
            yield from map(mupdf.fz_rect_from_quad, quads) if quads else [mupdf.pdf_bound_annot(mark)]
