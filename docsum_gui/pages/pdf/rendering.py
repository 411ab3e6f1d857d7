"""Turns a PDF page into grey pixels: decoded directly or rendered, and with whatever covers its print."""

import dataclasses
import math

import numpy as np
import pymupdf
from pymupdf import mupdf

from docsum_gui.core.layout import Box, PageSize
from docsum_gui.pages.hidden.covers import with_covers
from docsum_gui.pages.pdf.contents import PageContents
from docsum_gui.pages.pdf.embedded import embedded_raster
from docsum_gui.pages.pdf.layered import layered_raster
from docsum_gui.pages.raster import Pixels, Raster, reduction

TYPE_ZOOM = 300 / 72  # pixels a point, for type that is not scanned
TYPE_SIDES = (2400, 7000)  # pixels; the longer side is kept between these, in case the page's size is nonsense
TELLING_SHARE = 0.05  # of the area of all images; a logo's resolution is not the page's
DENSE_PAGE = 64_000_000  # pixels; the most that an image smaller than the page may ask for
STAMPED_INK = (0.005, 0.6)  # of a stamp's box; less is dust, and more is the scanner's border
OUTLINED_TYPE = 200  # paths; more than rules and redactions, so letters that were turned into curves


def page_raster(page: pymupdf.Page, contents: PageContents, enough: float = math.inf) -> Raster:
    """The page at the scan's own resolution. If it must be rendered, `enough` pixels a point will do."""
    size = PageSize(page.rect.width, page.rect.height)
    raster = embedded_raster(contents, page.number, size) or layered_raster(contents, page.number, size)
    if not raster or any(_lies_on_print(stamp, raster) for stamp in contents.stamps):
        raster = Raster(page.number, size, _render_grey(page, contents, enough), False)
    in_colour = not raster.bilevel and any(placed.image.n() > 1 for placed in contents.images)
    coloured = in_colour and contents.scanned and not contents.has_text
    overprinted = contents.paints_over_text and not contents.scanned
    raster = dataclasses.replace(raster, coloured=coloured, overprinted=overprinted)
    covered = with_covers(raster, page, contents)
    return covered if covered is raster else dataclasses.replace(covered, colours=None)  # the layers lack the covers


def _lies_on_print(stamp: Box, raster: Raster) -> bool:
    beneath = raster.crop(*raster.area(stamp))
    return bool(beneath.size and STAMPED_INK[0] < (beneath < 128).mean() < STAMPED_INK[1])


def _render_grey(page: pymupdf.Page, contents: PageContents, enough: float) -> Pixels:
    """Render the page's contents, without its annotations."""
    width, height = page.rect.width, page.rect.height
    zoom = min(_zoom(contents, width, height), enough)
    zoom /= reduction(width * zoom, height * zoom)
    exact = pymupdf.Matrix(max(round(width * zoom), 1) / width, max(round(height * zoom), 1) / height)
    mupdf.fz_disable_icc()  # colour management doubles the cost, and ink stays ink without it
    try:
        pixmap = page.get_pixmap(matrix=exact, colorspace=pymupdf.csGRAY, annots=False)
    finally:
        mupdf.fz_enable_icc()
    if contents.images:
        mupdf.fz_empty_store()  # the decoded images will not be needed again
    return np.array(pixmap.samples_mv, np.uint8).reshape(pixmap.h, pixmap.w)


def _zoom(contents: PageContents, width: float, height: float) -> float:
    """The pixels a point at which to render: the scan's own, or enough for type."""
    side, area = max(width, height), width * height
    for_type = min(max(TYPE_ZOOM, TYPE_SIDES[0] / side), TYPE_SIDES[1] / side)
    images = sorted((placed for placed in contents.images if placed.area), key=lambda placed: -placed.density)
    areas = np.cumsum([placed.area for placed in images])
    if not images or (contents.drawn and areas[-1] < area / 2):
        return for_type
    telling = int(np.searchsorted(areas, TELLING_SHARE * areas[-1]))
    zoom = images[telling].density
    if areas[telling] < area / 2:
        zoom = min(zoom, math.sqrt(DENSE_PAGE / area))
    return max(zoom, for_type) if contents.has_text or contents.drawn > OUTLINED_TYPE else zoom
