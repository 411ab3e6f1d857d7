"""Reads a PDF's own links and comments, for the viewer. MuPDF is loaded only once they are read."""

import logging
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from docsum_gui.core.layout import Box
from docsum_gui.pages.files import open_source
from docsum_gui.pages.source import Source

if TYPE_CHECKING:
    import pymupdf

log = logging.getLogger(__name__)

MAX_COMMENT = 5000  # characters; more would fill the screen


class Link(NamedTuple):
    """It leads to a point of this document, or else to an address outside it."""

    page: int
    box: Box  # on the page as a viewer shows it
    target: tuple[int, float, float] | None  # the page, and x and y on it
    address: str = ""


class Comment(NamedTuple):
    page: int
    box: Box
    author: str
    text: str


def read_annotations(source: Source) -> tuple[list[Link], list[Comment]]:
    """All links and comments, by page. A page whose annotations are malformed has none."""
    links: list[Link] = []
    comments: list[Comment] = []
    with open_source(source) as file:
        if "pdf" not in file.kinds:
            return links, comments
        from docsum_gui.pages.pdf.navigation import MUPDF_ERRORS

        for number, (_, index) in enumerate(file.origins):
            try:
                if file.kind(number) == "pdf" and (page := file.pdf_page(number)) is not None:
                    links += _links(page, number, number - index)
                    comments += _comments(page, number)
            except MUPDF_ERRORS as error:
                log.warning("The annotations of page %d cannot be read: %s", number + 1, type(error).__name__)
    return links, comments


def _links(page: "pymupdf.Page", number: int, first_page: int) -> Iterator[Link]:
    link = page.first_link
    while link:
        box, address = Box(*link.rect), link.uri or ""
        if address.startswith("#"):
            target, x, y = page.parent.resolve_link(address)
            if target >= 0:
                yield Link(number, box, (first_page + target, 0 if math.isnan(x) else x, 0 if math.isnan(y) else y))
        elif address:
            yield Link(number, box, None, address)
        link = link.next


def _comments(page: "pymupdf.Page", number: int) -> Iterator[Comment]:
    """The text of a redaction is left out, since it may repeat the words that are to be hidden."""
    import pymupdf

    hidden = pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW
    for annotation in page.annots():
        text = annotation.info["content"].strip()
        if text and not annotation.flags & hidden and annotation.type[0] != pymupdf.PDF_ANNOT_REDACT:
            box = Box(*(annotation.rect * page.rotation_matrix))
            yield Comment(number, box, annotation.info["title"], text[:MAX_COMMENT])
