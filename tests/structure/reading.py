"""What the tests of structure share."""

import textwrap

import pymupdf

from docsum_gui.core.layout import PageSize
from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.transcript import Transcript
from docsum_gui.pages.text import layer
from workshop.typeset.prose import Writer


def layout_of(pdf):
    """The layout of a PDF's text layer, given its bytes."""
    with pymupdf.open(stream=pdf) as pages:
        return layer.gather([layer.read_page(page) for page in pages], [PageSize(*page.rect[2:]) for page in pages])


def text_of(document, span):
    """The span as it is quoted, without the marks for what it passes over."""
    return quote(document, span, Transcript.of_layer(document.words.text)).replace(" […]", "")


def printed(*pages):
    """The layout of pages that are lists of (text, x, y, size), and of (y, lines, seed) for a paragraph of prose."""
    with pymupdf.open() as pdf:
        for items in pages:
            page = pdf.new_page(width=432, height=648)
            for item in items:
                for text, x, y, size in [item] if len(item) == 4 else _paragraph(*item):
                    width = pymupdf.get_text_length(text, "tiro", size)
                    page.insert_text((216 - width / 2 if x is None else x, y), text, fontname="tiro", fontsize=size)
        return layout_of(pdf.tobytes())


def _paragraph(top, count, seed):
    writer = Writer(seed)
    lines = textwrap.wrap(" ".join(sentence for _ in range(count) for sentence in writer.sentences(2)), 76)[:count]
    lines[-1] = lines[-1].rstrip(".,") + "."
    return [(line, 54, top + 12 * place, 10) for place, line in enumerate(lines)]
