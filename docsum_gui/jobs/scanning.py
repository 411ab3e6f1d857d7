"""Reads a page that is a picture: finds the words in its pixels, and spells those that are wanted."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from docsum_gui.core.layout import Route
from docsum_gui.jobs.analysis import PageTask
from docsum_gui.pages.files import PageFile
from docsum_gui.recognize.layer import LayerReading, read_layer
from docsum_gui.recognize.page import LeafSpelling, spell_leaf, spell_rows
from docsum_gui.structure.layout.display_words import display_rows
from docsum_gui.vision.page import PageContent, WordStrip, segment_page

if TYPE_CHECKING:
    import pymupdf

    from docsum_gui.pages.text.layer import PageText

T = TypeVar("T")

log = logging.getLogger(__name__)

PROSE_LINE = 6  # words; the labels of a figure stand in shorter lines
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
        self._content, self._strips = segment_page(self.raster, task.turns)
        self._display_text = spell_display_words(self._content, self._strips)

    def has_more_prose_than(self, text: "PageText") -> bool:
        """Whether most of the running text that the page shows is missing from its text layer."""
        counts = (np.bincount(leaf.text.words.line) for leaf in self._content if leaf.text)
        return sum(count[count >= PROSE_LINE].sum() for count in counts) > max(2 * len(text.texts), FEWEST_PROSE)

    def page(self) -> ScannedPage:
        """The words, with every spelling if those were asked for, and what the page's text layer has to add."""
        boxes, covered = np.empty((0, 4)), np.empty(0, bool)
        for leaf in self._content:
            if leaf.text:
                boxes = np.vstack([boxes, leaf.leaf.bounds(leaf.text.words.box)])
                covered = np.append(covered, leaf.text.words.covered)
        helps, conceals = self._task.spelled and self._task.route == "auto", bool(self.raster.hidden)
        if layer := self._from_layer(read_layer) if helps or covered.any() else None:
            layer = layer.moved_onto(boxes)
            conceals |= layer.has_words_under(boxes[covered])
            layer = layer.clear_of(np.vstack([boxes[covered], *self.raster.hidden])) if helps else None
        spellings = self._spellings() if self._task.spelled else []
        return ScannedPage(self._content, self._display_text, spellings, layer, conceals)

    def _spellings(self) -> list[LeafSpelling]:
        if (language := self._task.language) is None:
            return [spell_leaf(strip) for strip in self._strips if strip]
        from docsum_gui.recognize.tesseract import read_leaf

        return [read_leaf(self.raster, leaf.leaf, leaf.text.words, language) for leaf in self._content if leaf.text]

    def _from_layer(self, read: "Callable[[pymupdf.Page], T]") -> T | None:
        """What is read from the page's text layer, if it has one that can be read."""
        try:
            return (
                None
                if self._file.kind(self._task.place) == "picture"
                else self._file.read_pdf_page(self._task.place, read)[0]
            )
        except Exception:
            log.warning("A page's text layer cannot be read", exc_info=True)
            return None


def spell_display_words(content: PageContent, strips: Sequence[WordStrip | None]) -> list[dict[int, str]]:
    """The few words that structure wants spelled, for each leaf that has words."""
    spelled = []
    for leaf, strip in zip(content, strips, strict=True):
        if leaf.text and strip:
            rows = display_rows(leaf.text.words)
            texts = zip(rows.tolist(), spell_rows(strip, rows), strict=True)
            spelled.append({row: text for row, text in texts if text and not leaf.text.words.covered[row]})
    return spelled
