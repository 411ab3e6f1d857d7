"""Reads a PDF's own page labels and bookmarks. Either may be malformed, which never costs the document."""

import logging
from collections.abc import Iterator

import pymupdf
from pymupdf import mupdf

from docsum_gui.core.layout import Bookmark

log = logging.getLogger(__name__)

MUPDF_ERRORS = (mupdf.FzErrorBase, RuntimeError, ValueError, IndexError)
MAX_LABEL = 40  # characters; a longer label is no page number
MAX_TITLE = 500  # characters of a bookmark
MAX_SPELLED = 4999  # a larger number in Roman numerals or letters would run on and on
ROMAN_DIGITS = (
    ("", "m", "mm", "mmm", "mmmm"),
    *(
        ("", i, i * 2, i * 3, i + v, v, v + i, v + i * 2, v + i * 3, i + x)
        for i, v, x in ("cdm", "xlc", "ivx")  # the one, five and ten of each place
    ),
)


def read_labels(document: pymupdf.Document) -> tuple[str | None, ...]:
    """The label of each page (PDF 1.7, 12.4.2), or None where there is none.

    PyMuPDF's `get_label` garbles a Unicode prefix and misses deep trees, and MuPDF's own crashes on one that loops.
    """
    labels: list[str | None] = [None] * len(document)
    try:
        trailer = mupdf.pdf_trailer(mupdf.pdf_specifics(document.this))
        ranges = dict(_number_tree(mupdf.pdf_dict_getp(trailer, "Root/PageLabels")))
        starts = sorted(start for start in ranges if 0 <= start < len(labels))
        for start, stop in zip(starts, [*starts[1:], len(labels)], strict=False):
            style, prefix, first = (mupdf.pdf_dict_gets(ranges[start], key) for key in ("S", "P", "St"))
            name, text = mupdf.pdf_to_name(style), mupdf.pdf_to_text_string(prefix)
            for page, number in enumerate(range(stop - start), start):
                label = one_line(text + _numeral(max(mupdf.pdf_to_int(first), 1) + number, name))
                labels[page] = label if 0 < len(label) <= MAX_LABEL else None
    except mupdf.FzErrorBase as error:
        log.warning("The page labels cannot be read: %s", error)
    return tuple(labels)


def read_bookmarks(document: pymupdf.Document) -> tuple[Bookmark, ...]:
    """The outline's entries that lead to a page of this file."""
    try:
        entries = [Bookmark(level, one_line(title)[:MAX_TITLE], page - 1) for level, title, page in document.get_toc()]
    except MUPDF_ERRORS as error:
        log.warning("The outline cannot be read: %s", type(error).__name__)
        return ()
    return tuple(entry for entry in entries if entry.title and 0 <= entry.page < len(document))


def one_line(text: str) -> str:
    """The text with single spaces, and without what cannot be printed."""
    return " ".join("".join(letter for letter in text if letter.isprintable() or letter.isspace()).split())


def _number_tree(root: mupdf.PdfObj) -> Iterator[tuple[int, mupdf.PdfObj]]:
    """The keys and dictionaries of a number tree, even one that is unsorted or loops."""
    pending, seen = [root], set[int]()
    while pending:
        node = pending.pop()
        kids, entries = (mupdf.pdf_dict_gets(node, key) for key in ("Kids", "Nums"))
        numbers = {mupdf.pdf_to_num(node), mupdf.pdf_to_num(kids)} - {0}  # a direct object has none
        if numbers & seen:
            continue
        seen |= numbers
        pending += _items(kids)
        items = _items(entries)
        for key, value in zip(items[::2], items[1::2], strict=False):
            if mupdf.pdf_is_number(key) and mupdf.pdf_is_dict(value):
                yield mupdf.pdf_to_int(key), value


def _items(array: mupdf.PdfObj) -> list[mupdf.PdfObj]:
    return [mupdf.pdf_array_get(array, index) for index in range(mupdf.pdf_array_len(array))]


def _numeral(number: int, style: str) -> str:
    if style not in ("D", "R", "r", "A", "a"):
        return ""
    if style == "D" or number > MAX_SPELLED:
        return str(number)
    if style in "Rr":
        spelled = "".join(place[int(digit)] for place, digit in zip(ROMAN_DIGITS, f"{number:04}", strict=True))
    else:
        repeats, letter = divmod(number - 1, 26)
        spelled = chr(ord("a") + letter) * (repeats + 1)
    return spelled.upper() if style.isupper() else spelled
