"""The documents that are attached to a PDF. In a portfolio they are the content, and its own page is a cover."""

import io
import logging
from functools import partial
from pathlib import PurePath

import pymupdf
from pymupdf import mupdf

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.pages.formats.names import DOCUMENT_SUFFIXES, FOREIGN, natural_key
from docsum_gui.pages.limits import check_members, check_unpacked
from docsum_gui.pages.pdf.navigation import one_line
from docsum_gui.pages.source import Member

log = logging.getLogger(__name__)

COVER_WORDS = 60  # at most; a stock cover advises another viewer in about 30


def is_portfolio(document: pymupdf.Document) -> bool:
    return bool(document.xref_get_key(-1, "Root/Collection")[0] != "null")


def is_cover(page: pymupdf.Page) -> bool:
    """Whether it has a few words of type at most, and no scan."""
    scanned = any(abs(pymupdf.Rect(image["bbox"])) > abs(page.rect) / 2 for image in page.get_image_info())
    return not scanned and len(page.get_text("words")) <= COVER_WORDS


def attached_documents(name: str, document: pymupdf.Document) -> list[Member]:
    """In natural order. PyMuPDF's own list misses the files of a tree with branches, which Acrobat writes."""
    try:
        tree = mupdf.pdf_load_name_tree(mupdf.pdf_specifics(document.this), mupdf.pdf_new_name("EmbeddedFiles"))
    except mupdf.FzErrorBase as error:
        log.warning("The attachments of %s cannot be listed: %s", name, error)
        return []
    check_members(name, count := mupdf.pdf_dict_len(tree))
    members, sizes = [], []
    for entry in (mupdf.pdf_dict_get_val(tree, index) for index in range(count)):
        own_name = one_line(mupdf.pdf_to_text_string(mupdf.pdf_dict_getsa(entry, "UF", "F")))
        if mupdf.pdf_is_embedded_file(entry) and own_name.lower().endswith((*DOCUMENT_SUFFIXES, *FOREIGN)):
            members.append(Member(own_name, partial(_unpacked, f"{own_name} in {name}", entry)))
            sizes.append(mupdf.pdf_to_int64(mupdf.pdf_dict_getp(entry, "EF/F/Params/Size")))
    if is_portfolio(document):
        check_unpacked(name, sizes)
    return sorted(members, key=lambda member: natural_key(PurePath(member.name)))


def _unpacked(name: str, entry: mupdf.PdfObj) -> io.BytesIO:
    try:
        return io.BytesIO(mupdf.pdf_load_embedded_file_contents(entry).fz_buffer_extract())
    except mupdf.FzErrorBase as error:
        raise UnreadableFile(f"{name} is damaged") from error
