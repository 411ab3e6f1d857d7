"""Draws the lines of a sheet on the pages of a PDF."""

import io
import zlib
from collections.abc import Sequence
from itertools import compress, groupby

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name

from docsum_gui.core.layout import Box
from docsum_gui.core.quoting.writing import is_right_to_left, reordered
from docsum_gui.export.pdf.page import numbers
from docsum_gui.export.pdf.pictures import image, shaded_image
from docsum_gui.export.pdf.unseen_text import UnseenFont
from docsum_gui.pages.formats.shaping import drawn_pages, ems, text_at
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

    def __init__(self, pdf: pikepdf.Pdf, paper: tuple[float, float]) -> None:
        self._pdf, self._paper = pdf, paper
        self._unseen = UnseenFont(pdf)
        self._fonts = {self._unseen.name: self._unseen.font}
        for face in (f"/{face}" for face in FACES.values()):
            font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(face), Encoding=Name.WinAnsiEncoding)
            self._fonts[face] = pdf.make_indirect(font)
        self._content: list[str] = []
        self._images: dict[str, pikepdf.Stream] = {}
        self._foreign: list[str] = [""]  # for each page, the operators of its labels in other scripts

    def draw(self, lines: Sequence[SheetLine], origin: tuple[float, float], zoom: float = 1) -> None:
        """The pictures are opaque, so they go first. Text follows in reading order."""
        self._content.append(f"q {zoom} 0 0 {-zoom} {origin[0]} {self._paper[1] - origin[1]} cm")
        for line in lines:
            if words := line.words:
                box, pixels = _picture(words)
                self._place(_sixteen_greys(self._pdf, pixels), box)
            for figure in (one for one in line.images if one.is_figure):
                self._place(shaded_image(self._pdf, figure.pixels, JPEG_QUALITY), figure.box)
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
        page = self._pdf.add_blank_page(page_size=self._paper)
        page.Resources = Dictionary(Font=Dictionary(self._fonts), XObject=Dictionary(self._images))
        page.Contents = self._pdf.make_stream("\n".join(self._content).encode())
        self._content, self._images, self._foreign = [], {}, [*self._foreign, ""]

    def finish(self) -> None:
        """Write the font, and lay over the pages the labels that need other fonts, and shaping."""
        self._unseen.finish()
        if not any(self._foreign):
            return
        with drawn_pages(self._foreign, self._paper) as labels:
            labels.subset_fonts()
            with pikepdf.open(io.BytesIO(labels.tobytes(garbage=4, deflate=True))) as overlays:
                for page, overlay in compress(zip(self._pdf.pages, overlays.pages, strict=False), self._foreign):
                    page.add_overlay(overlay, None)

    def _place(self, picture: pikepdf.Stream, box: Box) -> None:
        self._images[name := f"/Image{len(self._images)}"] = picture
        self._content.append(f"q {numbers([box.x1 - box.x0, 0, 0, box.y0 - box.y1, box.x0, box.y1])} cm {name} Do Q")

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
        shown, face = reordered(label.text, is_right_to_left(label.text.split())), FACES[label.bold]
        length, is_right = label.size * ems(shown, face), label.align == "right"
        room = label.x if is_right else (self._paper[0] - 2 * origin[0]) / zoom - label.x
        fit, colour = min(1, (room + 0.01) / max(length, 1)), f"{numbers(label.tone.value)} rg"
        size, x = label.size * fit, label.x - length * fit * is_right
        try:
            codes = label.text.encode("cp1252").hex()
        except UnicodeEncodeError:
            place = origin[0] + zoom * x, self._paper[1] - origin[1] - zoom * label.baseline
            self._foreign[-1] += f"{colour} {text_at(shown, face, size * zoom, *place)}\n"
        else:
            font = f"0 Tr /{face} {size:.2f} Tf {colour}"
            self._content.append(f"BT {font} 1 0 0 -1 {numbers([x, label.baseline])} Tm<{codes}>Tj ET")


def _picture(words: Sequence[PlacedImage]) -> tuple[Box, Pixels]:
    boxes = np.array([word.box for word in words])
    x, y = boxes[:, :2].min(axis=0).tolist()
    pixels = paste(words, Box(x, y, *boxes[:, 2:].max(axis=0).tolist()))
    return Box(x, y, x + pixels.shape[1] / RESOLUTION, y + pixels.shape[0] / RESOLUTION), pixels


def _sixteen_greys(pdf: pikepdf.Pdf, pixels: Pixels) -> pikepdf.Stream:
    """In sixteen greys, which look the same as 256 and take a third of the room."""
    down, across = pixels.shape
    packed = pixels[:, 0::2] & 0xF0
    packed[:, : across // 2] |= pixels[:, 1::2] >> 4
    deflater = zlib.compressobj(1, strategy=zlib.Z_RLE)  # type is runs, so this is both quicker and smaller
    deflated = deflater.compress(packed.tobytes()) + deflater.flush()
    return image(pdf, deflated, (across, down), 4)
