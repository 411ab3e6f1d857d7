from dataclasses import dataclass

import numpy as np
import pymupdf
import pytest

from docsum_gui.core.layout import Layout, PageSize
from docsum_gui.pages.raster import Raster
from docsum_gui.recognize.document import transcribe
from docsum_gui.recognize.images import WordPicture
from docsum_gui.recognize.page import spell_leaf
from docsum_gui.vision.gather import gather
from docsum_gui.vision.page import segment_page


@dataclass
class Spelled:
    raster: Raster
    layout: Layout
    strips: tuple

    def __post_init__(self):
        self.transcript = transcribe(self.layout, [spell_leaf(strip) for strip in self.strips if strip])

    def words(self, transcript=None):
        """From the top down."""
        text, words = (transcript or self.transcript).text, self.layout.words
        order = np.lexsort((words.box[:, 0], np.rint(words.baseline / 8)))
        return " ".join(text[row] for row in order).split()

    def pictures(self):
        """Each word, cut from an upright page."""
        words, zoom = self.layout.words, self.raster.pixels.shape[1] / self.raster.size.width
        boxes = np.rint(self.layout.page_boxes(np.arange(len(words))) * zoom + (-2, -2, 2, 2)).astype(int)
        return [
            WordPicture(self.raster.pixels[y0:y1, x0:x1], 2 + (baseline - box[1]) * zoom, size * zoom)
            for (x0, y0, x1, y1), box, baseline, size in zip(boxes, words.box, words.baseline, words.size, strict=True)
        ]


@pytest.fixture(scope="session")
def spell():
    def spell(pixels):
        size = PageSize(*(np.array(pixels.shape[::-1]) * 72 / 300).tolist())
        raster = Raster(0, size, np.ascontiguousarray(pixels), True)
        content, strips = segment_page(raster)
        return Spelled(raster, gather([content], [size]), strips)

    return spell


@pytest.fixture(scope="session")
def print_lines():
    def print_lines(lines, font="tiro"):
        """A bilevel page at 300 dpi."""
        page = pymupdf.open().new_page(width=480, height=500)
        writer = pymupdf.TextWriter(page.rect)
        for number, line in enumerate(lines):
            writer.append((30, 50 + 16 * number), line, pymupdf.Font(font), 11)
        writer.write_text(page)
        pixmap = page.get_pixmap(dpi=300, colorspace=pymupdf.csGRAY)
        grey = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width)
        return np.where(grey > 150, 255, 0).astype(np.uint8)

    return print_lines


@pytest.fixture(scope="session")
def letter_lines():
    return [
        "The harbour board met on 14 March 1887, and heard Mr. Okonkwo.",
        "He said that the old light had failed twice (in fog) since then,",
        "and that a new one would cost $2,300 if it were built of stone.",
        "Nobody disagreed; the clerk will write to Halvorsen about it.",
    ]


@pytest.fixture(scope="session")
def letter(spell, print_lines, letter_lines):
    return spell(print_lines(letter_lines))
