"""A page of a copy, and what is added to it: highlights, notes and bookmarks.

An annotation has an appearance of its own, so that every viewer shows and prints the same.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name

from docsum_gui.core.layout import project
from docsum_gui.core.words import Floats

OPACITY = 0.4  # the colour multiplies, and the words show through even where a printer ignores that
BLEED = 1.0  # points of colour around the ink
NOTE_SIDE = 20.0  # points
PRINTS = 4  # the annotation's flag

Colour = tuple[float, float, float]


class Highlight(NamedTuple):
    page: int
    quads: Floats  # (lines, 4, 2) on the page as it is shown, from the top of the text's start along its line
    colour: Colour
    subject: str
    text: str


class StickyNote(NamedTuple):
    page: int
    place: int  # among those of its page, down the margin from the top left corner
    colour: Colour
    subject: str
    text: str


@dataclass(frozen=True)
class PdfPage:
    pdf: pikepdf.Pdf
    page: pikepdf.Page
    matrix: Floats  # (2, 3), from the page as a viewer shows it to the PDF's own space

    def to_pdf(self, points: Floats) -> Floats:
        return project(self.matrix, points)

    def destination(self, point: Floats | None = None) -> pikepdf.Array:
        """What leads to a point of the page as it is shown, or to the whole page."""
        view = [Name.Fit] if point is None else [Name.XYZ, *self.to_pdf(point).round(2).tolist(), None]
        return pikepdf.Array([self.page.obj, *view])

    def annotate(self, note: Highlight | StickyNote) -> None:
        entries = self._highlight(note) if isinstance(note, Highlight) else self._sticky_note(note)
        about: dict[str, Any] = {"T": "docsum", "Subj": note.subject, "Contents": note.text, "C": note.colour}
        added = self.pdf.make_indirect(Dictionary(Type=Name.Annot, P=self.page.obj, **about, **entries))
        self.page.Annots = pikepdf.Array([*annotations_of(self.page), added])  # pages may share the old array

    def _highlight(self, highlight: Highlight) -> dict[str, Any]:
        down = highlight.quads[:, 3:] - highlight.quads[:, :1]
        outwards = np.array([[-1], [-1], [1], [1]]) * down / np.linalg.norm(down, axis=2, keepdims=True).clip(1e-6)
        is_mirrored = np.linalg.det(highlight.quads[0, [1, 3]] - highlight.quads[0, 0]) < 0  # text from the right
        quads = self.to_pdf(highlight.quads + BLEED * outwards).round(2)[:, [1, 0, 3, 2] if is_mirrored else slice(4)]
        rect = [*quads.min(axis=(0, 1)).tolist(), *quads.max(axis=(0, 1)).tolist()]
        paths = "".join("{} m {} l {} l {} l h\n".format(*map(numbers, quad)) for quad in quads)
        tint = {"/ExtGState": {"/Tint": {"/BM": Name.Multiply, "/ca": OPACITY}}}
        return {
            "Subtype": Name.Highlight,
            "Rect": rect,
            "QuadPoints": quads[:, [0, 1, 3, 2]].ravel().tolist(),
            "CA": OPACITY,
            "BM": Name.Multiply,
            "F": PRINTS,
            "AP": self._appearance(f"/Tint gs {numbers(highlight.colour)} rg\n{paths}f", BBox=rect, Resources=tint),
        }

    def _sticky_note(self, note: StickyNote) -> dict[str, Any]:
        corners = self.to_pdf((np.array([[0.4, 0.4], [1.4, 1.4]]) + np.array([0, 1.2 * note.place])) * NOTE_SIDE)
        icon = f"{numbers(note.colour)} rg 0.3 G 1 1 18 18 re B 5 14 m 15 14 l 5 10 m 15 10 l 5 6 m 11 6 l S"
        return {
            "Subtype": Name.Text,
            "Name": Name.Note,
            "Rect": np.sort(corners, axis=0).ravel().tolist(),
            "AP": self._appearance(icon, BBox=[0, 0, NOTE_SIDE, NOTE_SIDE]),
        }

    def _appearance(self, drawing: str, **entries: Any) -> Dictionary:
        return Dictionary(N=self.pdf.make_stream(drawing.encode(), Subtype=Name.Form, **entries))


def annotations_of(page: pikepdf.Page) -> list[Dictionary]:
    listed = page.obj.get("/Annots")
    return [one for one in listed if isinstance(one, Dictionary)] if isinstance(listed, pikepdf.Array) else []


def drop(dictionary: pikepdf.Object | None, *keys: str) -> None:
    """Delete those of the keys that it has."""
    for key in keys:
        if isinstance(dictionary, Dictionary) and key in dictionary:
            del dictionary[key]


def numbers(values: Floats | Iterable[float]) -> str:
    """As the operands of a content stream."""
    return " ".join(map("{:.3f}".format, values.ravel().tolist() if isinstance(values, np.ndarray) else values))
