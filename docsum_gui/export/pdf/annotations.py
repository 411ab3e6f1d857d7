"""Standard annotations, each with its own appearance, so that every viewer shows and prints the same."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.core.words import Floats
from docsum_gui.export.pdf.objects import PdfPage, add_object, add_stream, numbers, string

OPACITY = 0.4  # the colour multiplies, and the words show through even where a printer ignores that
BLEED = 1.0  # points of colour around the ink
NOTE_SIDE = 20.0  # points
PRINTS = 4  # the annotation's flag

Colour = tuple[float, float, float]


@dataclass(frozen=True)
class Highlight:
    page: int
    quads: Floats  # (lines, 4, 2) on the page as it is shown, clockwise from the text's top left
    colour: Colour
    subject: str
    text: str

    def add_to(self, page: PdfPage) -> None:
        down = self.quads[:, 3:] - self.quads[:, :1]
        outwards = np.array([[-1], [-1], [1], [1]]) * down / np.linalg.norm(down, axis=2, keepdims=True).clip(1e-6)
        quads = page.to_pdf(self.quads + BLEED * outwards)
        rect, colour = numbers([*quads.min(axis=(0, 1)), *quads.max(axis=(0, 1))]), numbers(self.colour)
        paths = "".join("{} m {} l {} l {} l h\n".format(*map(numbers, quad)) for quad in quads)
        form = f"/Subtype/Form/BBox[{rect}]/Resources<</ExtGState<</Tint<</BM/Multiply/ca {OPACITY}>>>>>>"
        appearance = add_stream(page.pdf, f"/Tint gs {colour} rg\n{paths}f".encode(), form)
        entries = f"/Rect[{rect}]/QuadPoints[{numbers(quads[:, [0, 1, 3, 2]])}]/C[{colour}]/CA {OPACITY}/BM/Multiply"
        _add(page, f"/Subtype/Highlight{entries}/F {PRINTS}/AP<</N {appearance} 0 R>>", self.subject, self.text)


@dataclass(frozen=True)
class StickyNote:
    page: int
    place: int  # among those of its page, down the margin from the top left corner
    colour: Colour
    subject: str
    text: str

    def add_to(self, page: PdfPage) -> None:
        corners = page.to_pdf((np.array([[0.4, 0.4], [1.4, 1.4]]) + np.array([0, 1.2 * self.place])) * NOTE_SIDE)
        rect, colour = numbers([*corners.min(axis=0), *corners.max(axis=0)]), numbers(self.colour)
        icon = f"{colour} rg 0.3 G 1 1 18 18 re B 5 14 m 15 14 l 5 10 m 15 10 l 5 6 m 11 6 l S"
        appearance = add_stream(page.pdf, icon.encode(), "/Subtype/Form/BBox[0 0 20 20]")
        entries = f"/Subtype/Text/Name/Note/Rect[{rect}]/C[{colour}]/AP<</N {appearance} 0 R>>"
        _add(page, entries, self.subject, self.text)


def _add(page: PdfPage, entries: str, subject: str, text: str) -> None:
    about = f"/T(docsum)/Subj{string(subject)}/Contents{string(text)}"
    page.add_annotation(add_object(page.pdf, f"<</Type/Annot/P {page.xref} 0 R{entries}{about}>>"))
