"""Moves marks onto the printed words: from an OCR layer that is out of place, or from text that was set unshaped."""

import logging
from dataclasses import replace
from functools import cache

import numpy as np

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.core.layout import Layout
from docsum_gui.core.marking.anchors import Spot, anchor_of, span_at, words_on
from docsum_gui.core.marking.marks import Mark, Marks
from docsum_gui.core.words import Floats
from docsum_gui.pages.source import Source

log = logging.getLogger(__name__)

IN_PLACE = 4  # points; a layer that is off by less still lies on its words
SAME_EDGE = 1.5  # points by which two analyses may differ on a word's ink


def on_print(source: Source, layout: Layout, marks: Marks) -> Marks:
    """The marks, with the boxes of their printed words where they had those of a displaced layer."""
    if layout.markup is not None:
        return _on_shaped_text(source, layout, marks)

    @cache
    def offset(page: int) -> Floats:
        """From the page's layer to its print, as a box in fractions of the page."""
        from docsum_gui.pages.files import keep_open
        from docsum_gui.recognize.layer import read_layer

        try:
            file = keep_open(source, source.version())
            layer = None if file.kind(page) == "picture" else file.read_pdf_page(page, read_layer)[0]
        except UnreadableFile as error:
            log.info("Marks stay where they are: %s", error)
            layer = None
        shift = layer.offset_to(layout.page_boxes(words_on(layout, page)[0])) if layer else np.zeros(2)
        return np.tile(shift * (np.abs(shift).max() >= IN_PLACE) / layout.pages[page], 2)

    def moved(mark: Mark) -> Mark:
        pages = {spot.page for spot in mark.anchor}
        if not pages or not pages <= scanned or _is_of_ink(layout, mark) or not any(offset(one).any() for one in pages):
            return mark
        span = span_at(layout, tuple(Spot(spot.page, *(spot[1:] + offset(spot.page))) for spot in mark.anchor))
        return replace(mark, anchor=anchor_of(layout, span)) if len(span) else mark

    scanned = {leaf.page for leaf in layout.leaves if leaf.route == "image"}
    return frozenset(map(moved, marks))


def _on_shaped_text(source: Source, layout: Layout, marks: Marks) -> Marks:
    """The marks of a text file, on the same letters, where they have the boxes of its unshaped words."""
    from docsum_gui.pages.text.markup import read_layout

    if not (astray := {mark for mark in marks if mark.anchor and not _is_of_ink(layout, mark)}):
        return marks
    unshaped = read_layout(source.paths[0], unshaped=True)
    before, after = (
        np.cumsum([len(word.replace(" ", "")) for word in one.words.text or ()]) for one in (unshaped, layout)
    )

    def moved(mark: Mark) -> Mark:
        if mark not in astray or not _is_of_ink(unshaped, mark):
            return mark
        is_marked = np.isin(np.searchsorted(before, after), span_at(unshaped, mark.anchor))
        return replace(mark, anchor=anchor_of(layout, np.flatnonzero(is_marked))) if is_marked.any() else mark

    return frozenset(map(moved, marks))


def _is_of_ink(layout: Layout, mark: Mark) -> bool:
    """Whether most of its boxes are those of words in the pixels. A layer's are as tall as its font."""
    page = mark.anchor[0].page
    spots = np.array([spot[1:] for spot in mark.anchor if spot.page == page])
    if page >= len(layout.pages):
        return False
    off = np.abs(words_on(layout, page)[1] - spots[:, None]) * np.tile(layout.pages[page], 2)
    return bool((off.max(axis=2) < SAME_EDGE).any(axis=1).mean() >= 0.5)
