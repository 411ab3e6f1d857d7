"""Reads the words that a scanned page holds besides its lines, so that search finds them and `text` prints them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from docsum_gui.core.layout import Layout, Leaf
from docsum_gui.core.transcript import DOUBTFUL, Transcript
from docsum_gui.core.words import Bools, Floats, Words
from docsum_gui.pages.raster import Raster
from docsum_gui.recognize.alphabet import UNKNOWN
from docsum_gui.recognize.overlay import LEAST_OVERLAP, overlaps
from docsum_gui.recognize.page import LeafSpelling, spell_leaf
from docsum_gui.vision.clean.page_ink import PageInk
from docsum_gui.vision.leftovers import leftover_print
from docsum_gui.vision.page import segment_page

SHORTEST = 3  # letters of a word that no stray marks make by chance
SURE = 0.9  # the network's sureness of each letter of a word, on average, from which it is print

Spelled = tuple[Leaf, Words, LeafSpelling]


def extra_words(raster: Raster, ink: PageInk, leaves: Sequence[Spelled], turns: int) -> list[Layout]:
    """What is left over along the page's lines, which `turns` set upright, and what runs across them.

    Sideways letters may have been taken for short words of the page, so only its legible lines count as read there.
    """
    every = [leaf.quads(words.box) for leaf, words, _ in leaves]
    legible = [
        quads[_on_legible_lines(words, spelling)] for quads, (_, words, spelling) in zip(every, leaves, strict=True)
    ]
    found = []
    for read, ways in ((every, (turns,)), (legible, (turns + 1, turns + 3))):
        if left := leftover_print(ink, raster, np.vstack([np.empty((0, 4, 2)), *read]), sideways=ways[0] % 2 == 1):
            readings = [layout for way in ways for layout in legible_words(_spelled(left, way % 4))]
            found += _without_doubles(readings)
    return found


def legible_words(leaves: Iterator[Spelled] | Sequence[Spelled]) -> Iterator[Layout]:
    """For each leaf that has any, the words of its legible lines, with their text."""
    for leaf, words, spelling in leaves:
        text = tuple(spelling.text)
        kept = (
            _on_legible_lines(words, spelling) & ~words.covered & [bool(word) and UNKNOWN not in word for word in text]
        )
        if kept.any():
            own = replace(words, text=text, continues=np.zeros(len(words), bool)).take(np.flatnonzero(kept))
            yield Layout("image", (), (leaf,), own)


def without_misread(layout: Layout, transcript: Transcript, extra: Sequence[Layout]) -> Transcript:
    """The transcript without the odd letters that sideways words were read as, along the page."""
    text, confidence, pages = list(transcript.text), transcript.confidence.copy(), [leaf.page for leaf in layout.leaves]
    for one in extra:
        leaves = bisect_left(pages, one.leaves[0].page), bisect_right(pages, one.leaves[0].page)
        rows = np.arange(*np.searchsorted(layout.words.leaf, leaves))
        rows = rows[overlaps(layout.page_boxes(rows), page_boxes(one), LEAST_OVERLAP).any(axis=1)]
        for row in rows[~layout.words.covered[rows]].tolist():
            if len(text[row]) <= SHORTEST or confidence[row] < DOUBTFUL:
                text[row], confidence[row] = "", 1
    return replace(transcript, text=text, confidence=confidence)


def apart_from(layout: Layout, boxes: Floats) -> Layout:
    """Without the words that lie on those boxes of their page."""
    rows = np.arange(len(layout.words))
    return replace(
        layout, words=layout.words.take(rows[~overlaps(page_boxes(layout), boxes, LEAST_OVERLAP).any(axis=1)])
    )


def page_boxes(layout: Layout) -> Floats:
    return layout.page_boxes(np.arange(len(layout.words)))


def _spelled(raster: Raster, turns: int) -> Iterator[Spelled]:
    for found, strip in zip(*segment_page(raster, turns), strict=True):
        if found.text and strip:
            yield found.leaf, found.text.words, spell_leaf(strip)


def _on_legible_lines(words: Words, spelling: LeafSpelling) -> Bools:
    """Whether half of the letters on each word's line are in long words that are surely read."""
    lengths = np.array([sum(map(str.isalnum, word)) for word in spelling.text])
    sure = (lengths >= SHORTEST) & (spelling.sureness > SURE**lengths)
    return (2 * np.bincount(words.line, lengths * sure) > np.bincount(words.line, lengths))[words.line]


def _without_doubles(readings: list[Layout]) -> list[Layout]:
    """Where a place reads as words both ways up, as "pod" does, the way in which more of the page reads is right."""
    kept: list[Layout] = []
    for reading in sorted(readings, key=lambda one: -len("".join(one.words.text or ()))):
        kept.append(reduce(apart_from, map(page_boxes, kept), reading))
    return kept
