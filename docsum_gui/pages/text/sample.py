"""A glance at a few pages, to tell what kind of text a file carries before any page is read."""

import logging

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.core.scripts import script_of
from docsum_gui.pages.files import PageFile

log = logging.getLogger(__name__)

FEWEST_LETTERS = 120  # on a page, about 25 words; a stamp or a download notice has fewer


def layer_script(file: PageFile) -> str | None:
    """The script of its text layer, if it has one, by the first pages and two in the middle, as backs are blank."""
    middle = len(file.sizes) // 2
    for page in dict.fromkeys((0, middle, min(middle + 1, len(file.sizes) - 1), min(1, middle))):
        try:
            text = file.read_pdf_page(page, lambda page: page.get_text(flags=0))[0]
        except (UnreadableFile, TypeError):  # a damaged page, or a picture among joined files
            log.info("The text layer of page %d cannot be sampled", page + 1)
            continue
        if sum(map(str.isalpha, text)) >= FEWEST_LETTERS:
            return script_of(text)
    return None
