"""Reads the words that a scanned page holds besides its lines, so that search finds them and `text` prints them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from docsum_gui.core.layout import Layout, Leaf
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import Floats, Words
from docsum_gui.pages.raster import Raster
from docsum_gui.recognize.alphabet import UNKNOWN
from docsum_gui.recognize.overlay import LEAST_OVERLAP, lay_over, overlaps
from docsum_gui.recognize.page import LeafSpelling, spell_leaf
from docsum_gui.vision.clean.page_ink import PageInk
from docsum_gui.vision.leftovers import in_rows, page_of, ranks_over
from docsum_gui.vision.page import segment_page

SHORTEST = 3  # letters of a word that no stray marks make by chance
SURE = 0.9  # the network's sureness of each letter of a word, on average, from which it is print
LEAST_SPOILT = 4  # letters of a line in words that cannot be read, from which it is read again
MOST_SPOILT = 150  # words on a page, if they are most of it, for a second reading to be worth its time
LEGIBLE = 2  # the rank of a word in a legible line; one in a spoilt line has 0, and any other 1
INSIDE = 0.7  # of a word's box, under a sideways word whose letter it is

Spelled = tuple[Leaf, Words, LeafSpelling]


def extra_words(raster: Raster, ink: PageInk, leaves: Sequence[Spelled], turns: int) -> list[Layout]:
    """What the page's lines leave over, read along them (`turns` set them upright) and across them.

    Lines of illegible words are read again too: a rule, a neighbour of another size or the direction spoilt them.
    """
    quads = np.vstack([np.empty((0, 4, 2)), *(leaf.quads(words.box) for leaf, words, _ in leaves)])
    sure, unsure = np.hstack([np.empty((2, 0)), *(_letters_by_line(words, text) for _, words, text in leaves)])
    spoilt = unsure > np.maximum(sure, LEAST_SPOILT)
    if spoilt.sum() > max(len(spoilt) / 2, MOST_SPOILT):  # a worn page, or another script
        spoilt[:] = False
    spoilt &= np.array([bool(word) for *_, spelling in leaves for word in spelling.text], bool)  # or it may be struck
    read = ranks_over(ink, raster, quads, np.where(sure > unsure, LEGIBLE, ~spoilt))
    marks, is_turned = np.flatnonzero(read == 0), turns % 2 == 1
    found: list[Layout] = []
    if len(along := in_rows(ink, marks, is_turned)):
        found += legible_words(_spelled(page_of(ink, raster, along, marks), turns))
    marks = np.flatnonzero(read < LEGIBLE)
    # The letters of a column of short lines stand in rows both ways.
    if (
        len(across := in_rows(ink, marks, not is_turned))
        and np.isin(across, in_rows(ink, marks, is_turned)).mean() < 0.5
    ):
        page = page_of(ink, raster, across, marks)
        found += _without_doubles([one for way in (1, 3) for one in legible_words(_spelled(page, (turns + way) % 4))])
    return found


def legible_words(leaves: Iterable[Spelled]) -> Iterator[Layout]:
    """For each leaf that has any, the words of its legible lines, with their text."""
    for leaf, words, spelling in leaves:
        text = tuple(spelling.text)
        sure, unsure = _letters_by_line(words, spelling)
        kept = (sure > unsure) & ~words.covered & [bool(word) and UNKNOWN not in word for word in text]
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


def _letters_by_line(words: Words, spelling: LeafSpelling) -> Floats:
    """(2, n): how many letters on each word's line are in long words that are surely read, and how many not."""
    lengths = np.array([sum(map(str.isalnum, word)) for word in spelling.text])
    sure, lengths = spelling.sureness > SURE**lengths, lengths * (lengths >= SHORTEST)
    return np.array([np.bincount(words.line, lengths * kind)[words.line] for kind in (sure, ~sure)])


def _without_doubles(readings: list[Layout]) -> list[Layout]:
    """Where a place reads as words both ways up, as "pod" does, the way in which more of the page reads is right."""
    kept: list[Layout] = []
    for reading in sorted(readings, key=lambda one: -len("".join(one.words.text or ()))):
        kept.append(reduce(apart_from, map(page_boxes, kept), reading))
    return kept
