"""Draws lines that were set on a page of a PDF."""

import io
import zlib
from collections.abc import Sequence
from functools import cache

import numpy as np
import pymupdf
from PIL import Image

from docsum_gui.model.layout import Box
from docsum_gui.pages.raster import Pixels
from docsum_gui.sheet.content import printable
from docsum_gui.sheet.typeset import Label, PlacedImage, SheetLine, Tone, paste
from docsum_gui.sheet.word_images import RESOLUTION

INVISIBLE = 3  # PDF's text rendering mode
JPEG_QUALITY = 88  # for thumbnails, whose thin lines blur at the usual 75


class Painter:
    """Places the lines' coordinates on a page: scaled by `zoom`, from `origin`."""

    def __init__(self, page: pymupdf.Page, origin: tuple[float, float], zoom: float) -> None:
        self.page = page
        self.zoom = zoom
        self.matrix = pymupdf.Matrix(zoom, 0, 0, zoom, *origin)

    def draw(self, lines: Sequence[SheetLine]) -> None:
        """On an empty page. The pictures are opaque, so they go first. Text follows in reading order."""
        self._pictures([_picture(line.words) for line in lines if line.words])
        for figure in (image for line in lines for image in line.images if image.is_figure):
            self._figure(figure)
        rules = self.page.new_shape()
        for rule in (rule for line in lines for rule in line.rules):
            rules.draw_rect(self._rect(rule))
        rules.finish(color=None, fill=Tone.RULE.value, width=0)
        rules.commit()
        for line in lines:
            self._hidden_text([word for word in line.words if word.text], line.baseline)
            for label in line.labels:
                self.label(label)

    def label(self, label: Label) -> None:
        font, size = _font("hebo" if label.bold else "helv"), label.size * self.zoom
        start = pymupdf.Point(label.x, label.baseline) * self.matrix
        length = font.text_length(label.text, size)
        if label.align == "right":
            start.x -= length
        writer = pymupdf.TextWriter(self.page.rect)
        room = self.page.rect.width - self.matrix.e - start.x
        writer.append(start, label.text, font, size * min(1, room / max(length, 1)))
        writer.write_text(self.page, color=label.tone.value)

    def _rect(self, box: Box) -> pymupdf.Rect:
        return pymupdf.Rect(*box) * self.matrix

    def _pictures(self, pictures: Sequence[tuple[Box, Pixels]]) -> None:
        """As the page's first content. PyMuPDF's own way searches the page anew for each image, which is slow."""
        pdf, names, content = self.page.parent, "", ""
        for number, (box, pixels) in enumerate(pictures):
            rect = self._rect(box) * ~self.page.transformation_matrix
            names += f"/Line{number} {_add_grey(pdf, pixels)} 0 R"
            content += f"q {rect.width:.3f} 0 0 {rect.height:.3f} {rect.x0:.3f} {rect.y0:.3f} cm /Line{number} Do Q\n"
        xref = pdf.get_new_xref()
        pdf.update_object(xref, "<<>>")
        pdf.update_stream(xref, content.encode())
        self.page.set_contents(xref)
        pdf.xref_set_key(self.page.xref, "Resources", f"<</XObject<<{names}>>>>")

    def _figure(self, figure: PlacedImage) -> None:
        jpeg = io.BytesIO()
        Image.fromarray(figure.pixels).save(jpeg, "JPEG", quality=JPEG_QUALITY)
        self.page.insert_image(self._rect(figure.box), stream=jpeg.getvalue(), keep_proportion=False)

    def _hidden_text(self, words: Sequence[PlacedImage], baseline: float) -> None:
        """Under the word images, so that they can be searched, selected and spoken."""
        if not words:
            return
        font, texts = _font("helv"), [printable(word.text) for word in words]
        widths = [word.box.x1 - word.box.x0 for word in words]
        fits = [(width + 1.5) / max(font.text_length(text, 1), 0.1) for width, text in zip(widths, texts, strict=True)]
        size = float(np.quantile(fits, 0.15)) * self.zoom  # one size, or viewers take each word for a line
        writer = pymupdf.TextWriter(self.page.rect)
        for word, text, fit in zip(words, texts, fits, strict=True):
            start = pymupdf.Point(word.box.x0, baseline) * self.matrix
            writer.append(start, text + " ", font, min(size, fit * self.zoom))
        writer.write_text(self.page, render_mode=INVISIBLE)


def _picture(words: Sequence[PlacedImage]) -> tuple[Box, Pixels]:
    boxes = np.array([word.box for word in words])
    x, y = boxes[:, :2].min(axis=0).tolist()
    pixels = paste(words, Box(x, y, *boxes[:, 2:].max(axis=0).tolist()))
    return Box(x, y, x + pixels.shape[1] / RESOLUTION, y + pixels.shape[0] / RESOLUTION), pixels


@cache
def _font(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)


def _add_grey(pdf: pymupdf.Document, pixels: Pixels) -> int:
    """In sixteen greys, which look the same as 256 and take a third of the room."""
    down, across = pixels.shape
    even = np.pad(pixels, ((0, 0), (0, across % 2)))
    packed = even[:, 0::2] & 0xF0 | even[:, 1::2] >> 4
    xref = pdf.get_new_xref()
    pdf.update_object(
        xref, f"<</Type/XObject/Subtype/Image/Width {across}/Height {down}/ColorSpace/DeviceGray/BitsPerComponent 4>>"
    )
    pdf.update_stream(xref, zlib.compress(packed.tobytes(), 4), compress=False)
    pdf.xref_set_key(xref, "Filter", "/FlateDecode")
    return int(xref)
