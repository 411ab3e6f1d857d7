"""Reads the words that a scanned page holds besides its lines, so that search finds them and `text` prints them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from docsum_gui.core.layout import Layout, Leaf
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import Bools, Floats, Words
from docsum_gui.pages.raster import Raster
from docsum_gui.recognize.alphabet import UNKNOWN
from docsum_gui.recognize.overlay import LEAST_OVERLAP, lay_over, overlaps
from docsum_gui.recognize.page import LeafSpelling, spell_leaf
from docsum_gui.vision.clean.page_ink import PageInk
from docsum_gui.vision.leftovers import leftover_print
from docsum_gui.vision.page import segment_page

SHORTEST = 3  # letters of a word that no stray marks make by chance
SURE = 0.9  # the network's sureness of each letter of a word, on average, from which it is print
MOST_ILLEGIBLE = 150  # words on a page, if they are most of it, for a second reading to be worth its time
INSIDE = 0.7  # of a word's box, under a sideways word whose letter it is

Spelled = tuple[Leaf, Words, LeafSpelling]


def extra_words(raster: Raster, ink: PageInk, leaves: Sequence[Spelled], turns: int) -> list[Layout]:
    """What the page's legible lines leave over, read along them (`turns` set them upright) and across them.

    That takes in the other lines, which a rule, a neighbour of another size or a wrong direction may have spoilt.
    """
    quads = np.vstack([np.empty((0, 4, 2)), *(leaf.quads(words.box) for leaf, words, _ in leaves)])
    legible = np.concatenate([np.empty(0, bool), *(_on_legible_lines(words, text) for _, words, text in leaves)])
    unspelled = np.array([not word for _, _, spelling in leaves for word in spelling.text], bool)  # as struck ones are
    if (~legible).sum() > max(len(legible) / 2, MOST_ILLEGIBLE):  # a worn page, or another script
        legible[:] = True
    found = []
    for read, ways in ((legible | unspelled, (turns,)), (legible, (turns + 1, turns + 3))):
        if left := leftover_print(ink, raster, quads[read], sideways=ways[0] % 2 == 1):
            found += _without_doubles([layout for way in ways for layout in legible_words(_spelled(left, way % 4))])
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


def reconciled(layout: Layout, transcript: Transcript, extra: Sequence[Layout]) -> tuple[Transcript, list[Layout]]:
    """Settle the places that have both a word of the layout and an extra one.

    Along the page, the extra word is another reading for search. Across it, the layout's word is one of its letters.
    """
    text, confidence, others = list(transcript.text), transcript.confidence.copy(), dict(transcript.other_readings)
    pages, kept = [leaf.page for leaf in layout.leaves], []
    for one in extra:
        leaves = bisect_left(pages, one.leaves[0].page), bisect_right(pages, one.leaves[0].page)
        rows = np.arange(*np.searchsorted(layout.words.leaf, leaves))
        rows = rows[~layout.words.covered[rows]]
        boxes, new = layout.page_boxes(rows), page_boxes(one)
        if not len(rows) or (one.leaves[0].quarter_turns - layout.leaves[leaves[0]].quarter_turns) % 2:
            inside = overlaps(boxes, new, 0).sum(axis=1) > INSIDE * (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
            for row in rows[inside].tolist():
                text[row], confidence[row] = "", 1
        else:
            readings = zip(rows.tolist(), lay_over(boxes, new, one.words.text or (), np.ones(len(new)))[0], strict=True)
            others |= {row: word for row, word in readings if word and word.casefold() != text[row].casefold()}
            one = apart_from(one, boxes)
        kept += [one] * bool(len(one.words))
    return replace(transcript, text=text, confidence=confidence, other_readings=others), kept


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
