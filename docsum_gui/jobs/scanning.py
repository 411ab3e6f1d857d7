"""Reads a page that is a picture: finds the words in its pixels, and spells those that are wanted."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from docsum_gui.core.layout import Layout, Leaf, Route
from docsum_gui.core.words import Floats, Words
from docsum_gui.jobs.analysis import PageTask
from docsum_gui.pages.files import PageFile
from docsum_gui.pages.raster import is_blank
from docsum_gui.recognize.extra import apart_from, extra_words, legible_words, page_boxes
from docsum_gui.recognize.layer import LayerReading, read_layer
from docsum_gui.recognize.page import LeafSpelling, spell_leaf, spell_rows
from docsum_gui.structure.layout.display_words import display_words
from docsum_gui.vision.clean.binarize import grey_sample
from docsum_gui.vision.page import PageContent, WordStrip, segment_leaves
from docsum_gui.vision.scripts.detection import find_leaves

if TYPE_CHECKING:
    import pymupdf

    from docsum_gui.pages.text.layer import PageText

T = TypeVar("T")

log = logging.getLogger(__name__)

PROSE_LINE = 6  # words; the labels of a figure stand in shorter lines
GLANCE = 600  # samples along each side of a page, to tell whether it is blank
FEWEST_PROSE = 30  # words in such lines; a photograph's grain makes fewer


class ScannedPage(NamedTuple):
    """What was found in one page's pixels. The lists have an entry for each leaf that has words."""

    content: PageContent
    display_text: list[dict[int, str]]  # by the leaf's own rows
    spellings: list[LeafSpelling]  # empty unless every word was asked for
    layer: LayerReading | None  # likewise
    barred: bool  # the file holds words that the page covers

    @property
    def conceals(self) -> bool:
        return self.barred

    @property
    def route(self) -> Route | None:
        return "image" if self.display_text else None


class ScanReader:
    """Making one decodes the page and finds its words."""

    def __init__(self, file: PageFile, task: PageTask) -> None:
        self._file, self._task = file, task
        self.raster = replace(file.raster(task.place), page=task.page)
        if self.raster.overprinted:
            from docsum_gui.pages.text.layer import read_page, with_gaps_barred

            if (text := self._from_layer(read_page)) and text.barred:
                self.raster = with_gaps_barred(self.raster, text)
        cuts = find_leaves(self.raster, task.turns)
        self._ink, (self._content, self._strips) = cuts[0].ink, segment_leaves(cuts)
        self._leaves = [(leaf.leaf, leaf.text.words) for leaf in self._content if leaf.text]
        self._display_text = spell_display_words(self._content, self._strips)

    @property
    def is_wordless(self) -> bool:
        """Whether the page shows something, and no word was found in it."""
        return not self._leaves and not is_blank(grey_sample(self.raster.image, GLANCE, GLANCE))

    def has_more_prose_than(self, text: "PageText") -> bool:
        """Whether most of the running text that the page shows is missing from its text layer."""
        return sum(count_prose(words) for _, words in self._leaves) > max(2 * len(text.texts), FEWEST_PROSE)

    def page(self) -> ScannedPage:
        """The words, with every spelling if those were asked for, and what the page's text layer has to add."""
        covered = np.concatenate([np.empty(0, bool), *(words.covered for _, words in self._leaves)])
        helps, barred = self._task.spelled and self._task.route == "auto", bool(self.raster.hidden)
        if layer := self._from_layer(read_layer) if helps or covered.any() else None:
            layer, bars = layer.moved_onto(self._boxes), self._boxes[covered]
            barred |= layer.has_words_under(bars)
            layer = layer.clear_of(np.vstack([bars, *self.raster.hidden])) if helps else None
        spellings = self._spellings if self._task.spelled else []
        return ScannedPage(self._content, self._display_text, spellings, layer, barred)

    def extra(self, beside: "PageText | None" = None) -> list[Layout]:
        """The words that are in none of the page's lines, or `beside` its text if the page is read from that."""
        leaves = [(*leaf, spelling) for leaf, spelling in zip(self._leaves, self._spellings, strict=True)]
        turns = self._content[0].leaf.quarter_turns
        is_ours = not (self._task.language or any(words.caseless[0] for _, words in self._leaves))
        found = extra_words(self.raster, self._ink, leaves, turns) if self._ink and is_ours else []
        if beside or (self._task.route == "auto" and self._file.kind(self._task.place) == "pdf"):
            from docsum_gui.pages.text.layer import gather, read_stamps

            texts = (beside, *beside.across) if beside else self._from_layer(read_stamps) or ()
            typed = [gather([text.on_page(self._task.page)], ()) for text in texts]
            if beside:
                known = np.vstack(list(map(page_boxes, typed)))
                found = [apart_from(layout, known) for layout in (*legible_words(leaves), *found)]
            else:
                known = np.vstack([self._boxes, *map(page_boxes, found)])
                found += [apart_from(layout, known) for layout in typed]
        return [layout for layout in found if len(layout.words)]

    @cached_property
    def _boxes(self) -> Floats:
        return np.vstack([np.empty((0, 4)), *(leaf.bounds(words.box) for leaf, words in self._leaves)])

    @cached_property
    def _spellings(self) -> list[LeafSpelling]:
        strips = filter(None, self._strips)
        return [self._spell(leaf, words, strip) for (leaf, words), strip in zip(self._leaves, strips, strict=True)]

    def _spell(self, leaf: Leaf, words: Words, strip: WordStrip) -> LeafSpelling:
        if (language := self._task.language) is None and not words.caseless[0]:
            return spell_leaf(strip)
        from docsum_gui.recognize import other_scripts, tesseract

        if language and not words.caseless[0]:
            return tesseract.read_leaf(self.raster, leaf, words, language)
        return other_scripts.read_leaf(self.raster, leaf, words, language)

    def _from_layer(self, read: "Callable[[pymupdf.Page], T]") -> T | None:
        """What is read from the page's text layer, if it has one that can be read."""
        if self._file.kind(self._task.place) == "picture":
            return None
        try:
            return self._file.read_pdf_page(self._task.place, read)[0]
        except Exception:
            log.warning("A page's text layer cannot be read", exc_info=True)
            return None


def count_prose(words: Words) -> int:
    """How many of the words stand in long lines."""
    counts = np.bincount(words.line)
    return int(counts[counts >= PROSE_LINE].sum())


def spell_display_words(content: PageContent, strips: Sequence[WordStrip | None]) -> list[dict[int, str]]:
    """The few words that structure wants spelled, for each leaf that has words."""
    spelled: list[dict[int, str]] = []
    for leaf, strip in zip(content, strips, strict=True):
        if leaf.text and leaf.text.words.caseless[0]:
            spelled.append({})
        elif leaf.text and strip:
            wanted, careful = display_words(leaf.text.words, leaf.leaf.page)
            rows = np.flatnonzero(wanted)
            texts = zip(rows.tolist(), spell_rows(strip, rows, careful[rows]), strict=True)
            spelled.append({row: text for row, text in texts if text and not leaf.text.words.covered[row]})
    return spelled
