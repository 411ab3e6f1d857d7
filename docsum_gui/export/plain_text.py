"""All the words of each page as plain text, in lines as they are printed."""

from docsum_gui.core.document import Document
from docsum_gui.core.quotation import quote_line
from docsum_gui.core.transcript import Transcript, with_extra_words
from docsum_gui.core.word_order import printed_lines
from docsum_gui.core.words import GAP


def page_texts(document: Document, transcript: Transcript) -> list[str]:
    """One text for each page of the file. It is empty if the page is blank or lost, or could not be spelled."""
    document, transcript = with_extra_words(document, transcript)
    layout = document.layout
    pages: list[list[str]] = [[] for _ in layout.pages]
    for rows in printed_lines(document):
        if line := quote_line(document, rows, transcript):
            pages[layout.leaves[document.words.leaf[rows[0]]].page].append(line + "\n")
    return ["".join(lines) if set(lines) != {GAP + "\n"} else "" for lines in pages]
