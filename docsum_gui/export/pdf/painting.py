"""Draws the lines of a sheet on the pages of a PDF."""

import zlib
from collections.abc import Sequence
from functools import cache
from itertools import groupby

import numpy as np
import pymupdf

from docsum_gui.core.layout import Box
from docsum_gui.export.pdf.objects import add_object, add_stream, numbers
from docsum_gui.export.pdf.pictures import add_image, image_entries
from docsum_gui.export.pdf.unseen_text import UnseenFont
from docsum_gui.pages.raster import Pixels
from docsum_gui.sheet.passages import printable
from docsum_gui.sheet.typeset import Label, PlacedImage, SheetLine, Tone, paste
from docsum_gui.sheet.word_images import RESOLUTION

JPEG_QUALITY = 88  # for thumbnails, whose thin lines blur at the usual 75
FACES = {False: "Helvetica", True: "Helvetica-Bold"}  # which every viewer has
DOTS = "[0 1.8] 0 d 0.9 w 1 J"  # under a doubtful word
DOTS_DROP = 1.7  # points below the baseline


class Painter:
    """Call `draw` and `end_page` for each page, and then `finish`. Lengths are points from the top left."""

    def __init__(self, pdf: pymupdf.Document, paper: tuple[float, float]) -> None:
        self._pdf, self._paper = pdf, paper
        self._unseen = UnseenFont(pdf)
        self._fonts = f"/{self._unseen.name} {self._unseen.xref} 0 R"
        for face in FACES.values():
            font = add_object(pdf, f"<</Type/Font/Subtype/Type1/BaseFont/{face}/Encoding/WinAnsiEncoding>>")
            self._fonts += f"/{face} {font} 0 R"
        self._content: list[str] = []
        self._images: list[int] = []
        self._foreign: list[tuple[Label, pymupdf.Point, float]] = []  # labels that need a font to be embedded
        self._embedded = False

    def draw(self, lines: Sequence[SheetLine], origin: tuple[float, float], zoom: float = 1) -> None:
        """The pictures are opaque, so they go first. Text follows in reading order."""
        self._content.append(f"q {zoom} 0 0 {-zoom} {origin[0]} {self._paper[1] - origin[1]} cm")
        for line in lines:
            if words := line.words:
                box, pixels = _picture(words)
                self._place(_add_grey(self._pdf, pixels), box)
            for figure in (image for image in line.images if image.is_figure):
                self._place(add_image(self._pdf, figure.pixels, JPEG_QUALITY), figure.box)
        for line in lines:
            for x0, y0, x1, y1 in line.rules:
                self._content.append(f"{numbers(Tone.RULE.value)} rg {numbers([x0, y0, x1 - x0, y1 - y0])} re f")
            pieces: list[PlacedImage | Label] = [*line.words, *line.labels]
            pieces.sort(key=lambda one: one.x if isinstance(one, Label) else one.box.x0)
            for _, run in groupby(pieces, type):
                alike = list(run)
                self._words([one for one in alike if isinstance(one, PlacedImage) and one.text])
                for label in (one for one in alike if isinstance(one, Label)):
                    self._label(label, origin, zoom)
        self._content.append("Q")

    def end_page(self) -> None:
        page = self._pdf.new_page(width=self._paper[0], height=self._paper[1])
        images = "".join(f"/Image{xref} {xref} 0 R" for xref in self._images)
        self._pdf.xref_set_key(page.xref, "Resources", f"<</Font<<{self._fonts}>>/XObject<<{images}>>>>")
        page.set_contents(add_stream(self._pdf, "\n".join(self._content).encode()))
        for label, start, size in self._foreign:
            writer = pymupdf.TextWriter(page.rect)
            writer.append(start, label.text, _font(label.bold), size)
            writer.write_text(page, color=label.tone.value)
            self._embedded = True
        self._content, self._images, self._foreign = [], [], []

    def finish(self) -> None:
        self._unseen.finish()
        if self._embedded:
            self._pdf.subset_fonts()

    def _place(self, image: int, box: Box) -> None:
        self._images.append(image)
        self._content.append(
            f"q {numbers([box.x1 - box.x0, 0, 0, box.y0 - box.y1, box.x0, box.y1])} cm /Image{image} Do Q"
        )

    def _words(self, words: Sequence[PlacedImage]) -> None:
        """Their unseen text, and dots under those whose text is doubtful."""
        if not words:
            return
        baselines = np.array([word.baseline for word in words])
        starts, ends = (np.column_stack([[word.box[side] for word in words], baselines]) for side in (0, 2))
        ups = np.tile([0, -words[0].x_height], (len(words), 1))
        self._content.append(self._unseen.line([printable(word.text) for word in words], starts, ends, ups))
        for word in (word for word in words if word.doubtful):
            start, end = (numbers([x, word.baseline + DOTS_DROP]) for x in (word.box.x0, word.box.x1))
            self._content.append(f"q {numbers(Tone.ACCENT.value)} RG {DOTS} {start} m {end} l S Q")

    def _label(self, label: Label, origin: tuple[float, float], zoom: float) -> None:
        """It is set smaller if it would run into the margin."""
        length = label.size * sum(_advance(letter, label.bold) for letter in label.text)
        x = label.x - length * (label.align == "right")
        size = label.size * min(1, ((self._paper[0] - 2 * origin[0]) / zoom - x + 0.01) / max(length, 1))
        try:
            codes = label.text.encode("cp1252").hex()
        except UnicodeEncodeError:
            self._foreign.append((label, pymupdf.Point(x, label.baseline) * zoom + origin, size * zoom))
        else:
            font = f"0 Tr /{FACES[label.bold]} {size:.2f} Tf {numbers(label.tone.value)} rg"
            self._content.append(f"BT {font} 1 0 0 -1 {numbers([x, label.baseline])} Tm<{codes}>Tj ET")


def _picture(words: Sequence[PlacedImage]) -> tuple[Box, Pixels]:
    boxes = np.array([word.box for word in words])
    x, y = boxes[:, :2].min(axis=0).tolist()
    pixels = paste(words, Box(x, y, *boxes[:, 2:].max(axis=0).tolist()))
    return Box(x, y, x + pixels.shape[1] / RESOLUTION, y + pixels.shape[0] / RESOLUTION), pixels


@cache
def _font(bold: bool) -> pymupdf.Font:
    return pymupdf.Font(FACES[bold])


@cache
def _advance(letter: str, bold: bool) -> float:
    """In ems."""
    return float(_font(bold).text_length(letter, 1))


def _add_grey(pdf: pymupdf.Document, pixels: Pixels) -> int:
    """In sixteen greys, which look the same as 256 and take a third of the room."""
    down, across = pixels.shape
    packed = pixels[:, 0::2] & 0xF0
    packed[:, : across // 2] |= pixels[:, 1::2] >> 4
    deflater = zlib.compressobj(1, strategy=zlib.Z_RLE)  # type is runs, so this is both quicker and smaller
    deflated = deflater.compress(packed.tobytes()) + deflater.flush()
    return add_stream(pdf, deflated, image_entries((across, down), "DeviceGray", 4), "FlateDecode")
