"""A glance at a few pages, to tell what kind of text a file carries before any page is read."""

import logging
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.pages.files import PageFile

if TYPE_CHECKING:
    import pymupdf

log = logging.getLogger(__name__)

FEWEST_LETTERS = 120  # on a page, about 25 words; a stamp or a download notice has fewer
LAST_LATIN = "\u024f"  # later letters are of other scripts, or Vietnamese


class LayerSample(NamedTuple):
    has_text: bool
    only_source: bool  # it is in a script that the recognizer cannot spell


def sample_layer(file: PageFile) -> LayerSample:
    """Look at the first pages and two in the middle, one of which is no blank back, until one has text."""
    middle = len(file.sizes) // 2
    for page in dict.fromkeys((0, middle, min(middle + 1, len(file.sizes) - 1), min(1, middle))):
        try:
            latin = file.read_pdf_page(page, _count_letters)[0]
        except (UnreadableFile, TypeError):  # a damaged page, or a picture among joined files
            log.info("The text layer of page %d cannot be sampled", page + 1)
            continue
        if latin.total() >= FEWEST_LETTERS:
            return LayerSample(True, latin[False] > latin[True])
    return LayerSample(False, False)


def _count_letters(page: "pymupdf.Page") -> Counter[bool]:
    """How many are Latin, and how many not."""
    return Counter(letter <= LAST_LATIN for letter in page.get_text(flags=0) if letter.isalpha())
