"""All of a document's words in reading order, running heads, captions and footnotes too."""

from itertools import groupby

import numpy as np

from docsum_gui.core.anchors import centres_inside
from docsum_gui.core.document import Document
from docsum_gui.core.words import Ints

SAME_BASELINE = 0.7  # x-heights; pieces of one printed line differ by less, and successive lines by twice that


def word_order(document: Document) -> Ints:
    """Every row of its words: leaf by leaf, block by block, line by line."""
    return np.argsort(_places(document)[1], kind="stable")


def printed_lines(document: Document) -> list[Ints]:
    """The same rows, as the lines in which they are printed."""
    line, place = _places(document)
    order = np.argsort(place, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(line[order])) + 1) if len(order) else []


def _places(document: Document) -> tuple[Ints, Ints]:
    """For each word, the number of its printed line, and that of its piece of a line, both in reading order."""
    words = document.words
    _, first, piece = np.unique(words.line, return_index=True, return_inverse=True)
    leaf, baseline, block = words.leaf[first], words.baseline[first], _blocks_of(document, first)
    down = np.lexsort((baseline, block, leaf))
    opens = (np.diff(leaf[down]) != 0) | (np.diff(block[down]) != 0)
    opens |= np.diff(baseline[down]) > SAME_BASELINE * words.size[first][down][1:]
    line = np.zeros(len(first), int)
    line[down[1:]] = np.cumsum(opens)
    return line[piece], np.argsort(np.lexsort((words.box[first, 0], line)))[piece]


def _blocks_of(document: Document, rows: Ints) -> Ints:
    """The block that each of those words lies in. Words in none come after all blocks."""
    words, block = document.words, np.full(len(rows), len(document.blocks))
    leaves = words.leaf[rows]
    for leaf, group in groupby(enumerate(document.blocks), lambda numbered: numbered[1].leaf):
        numbers, boxes = map(np.array, zip(*((number, each.box) for number, each in group), strict=True))
        here = np.arange(*np.searchsorted(leaves, [leaf, leaf + 1]))
        inside = centres_inside(words.box[rows[here]], boxes)
        block[here] = np.where(inside.any(axis=1), numbers[inside.argmax(axis=1)], block[here])
    return block
