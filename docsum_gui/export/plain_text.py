"""All the words of each page as plain text, in lines as they are printed."""

from collections.abc import Iterator

import numpy as np

from docsum_gui.core.document import Document
from docsum_gui.core.quoting.quotation import quote, quote_line
from docsum_gui.core.quoting.word_order import printed_lines
from docsum_gui.core.transcript import Transcript, with_extra_words
from docsum_gui.core.words import GAP, Ints
from docsum_gui.structure.sentences.broken_words import CAP_SIZE


def page_texts(document: Document, transcript: Transcript) -> list[str]:
    """One text for each page of the file. It is empty if the page is blank or lost, or could not be spelled."""
    document, transcript = with_extra_words(document, transcript)
    layout = document.layout
    pages: list[list[str]] = [[] for _ in layout.pages]
    for rows, line in _lines(document, transcript):
        if line:
            pages[layout.leaves[document.words.leaf[rows[0]]].page].append(line + "\n")
    return ["".join(lines) if set(lines) != {GAP + "\n"} else "" for lines in pages]


def _lines(document: Document, transcript: Transcript) -> Iterator[tuple[Ints, str]]:
    """The rows and the text of each printed line. A drop cap is part of the word that it opens."""
    words, lines = document.words, printed_lines(document)

    def is_drop_cap(row: int, following: int) -> bool:
        return bool(words.continues[following] and words.size[row] > CAP_SIZE * words.size[following])

    for place, rows in enumerate(lines):
        if len(rows) == 1 and place + 1 < len(lines) and is_drop_cap(rows[0], lines[place + 1][0]):
            lines[place + 1] = np.append(rows, lines[place + 1])
        elif len(rows) > 1 and is_drop_cap(rows[0], rows[1]):
            yield rows, f"{quote(document, rows[:2], transcript)} {quote_line(document, rows[2:], transcript)}".strip()
        else:
            yield rows, quote_line(document, rows, transcript)
