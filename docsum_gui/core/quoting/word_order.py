"""All of a document's words in reading order, running heads, captions and footnotes too."""

import numpy as np

from docsum_gui.core.document import Document
from docsum_gui.core.words import Ints

SAME_BASELINE = 0.7  # x-heights; pieces of one printed line differ by less, and successive lines by twice that


def word_order(document: Document) -> Ints:
    """Every row of its words: leaf by leaf, block by block, line by line. Words in no block come last on their leaf."""
    count = len(document.words)
    rows = np.concatenate([*(block.words for block in document.blocks), np.arange(count)])
    pages = document.layout.pages_of(np.arange(count))
    return np.lexsort((np.unique(rows, return_index=True)[1], document.words.leaf, pages))


def printed_lines(document: Document) -> list[Ints]:
    """The same rows, as the lines in which they are printed."""
    words, order = document.words, word_order(document)
    opens = np.abs(np.diff(words.baseline[order])) > SAME_BASELINE * words.size[order[1:]]
    opens |= (np.diff(document.block_of[order]) != 0) | (np.diff(words.leaf[order]) != 0)
    return np.split(order, np.flatnonzero(opens & (np.diff(words.line[order]) != 0)) + 1) if len(order) else []


def word_flow(document: Document, order: Ints) -> Ints:
    """The body unbroken, so that a phrase is found across a footnote or a page, and then the rest of `order`."""
    body = np.concatenate([order[:0], *(sentence.words for sentence in document.sentences)])
    return np.concatenate([body, order[~np.isin(order, body, kind="table")]]).astype(np.int32)
