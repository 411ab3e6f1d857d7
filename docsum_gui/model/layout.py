"""What either route sees: words and pictures on leaves, before any structure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from docsum_gui.model.words import Floats, Ints, Words

Route = Literal["image", "text"]


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float


class PageSize(NamedTuple):
    """A page as an ordinary viewer shows it, in points."""

    width: float
    height: float


@dataclass(frozen=True)
class Leaf:
    """One upright, straightened side of paper. A page holds one, or two if it is a spread.

    Its coordinates run from the top left, in about points, and are comparable between the leaves of a document.
    All turning, splitting, scaling and deskewing is composed into `matrix`; nothing else converts coordinates.
    """

    page: int
    width: float
    height: float
    matrix: Floats  # (2, 3) affine, from the leaf to its page
    negative: bool = False  # printed white on black

    def to_page(self, points: Floats) -> Floats:
        return points @ self.matrix[:, :2].T + self.matrix[:, 2]

    def from_page(self, points: Floats) -> Floats:
        return (points - self.matrix[:, 2]) @ np.linalg.inv(self.matrix[:, :2]).T

    def quads(self, boxes: Floats) -> Floats:
        """(n, 4, 2) corners on the page: the text's top left, top right, bottom right and bottom left."""
        return self.to_page(boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]])

    @property
    def quarter_turns(self) -> int:
        """How many times to turn the page clockwise so that this leaf is upright."""
        return round(-float(np.arctan2(self.matrix[1, 0], self.matrix[0, 0])) / (np.pi / 2)) % 4


@dataclass(frozen=True)
class Graphic:
    """Ink that is not text: a photograph, a drawing, a frame or a rule."""

    leaf: int
    box: Box


@dataclass(frozen=True)
class Markup:
    """A block that the file itself declares, as Markdown does: a run of consecutive words."""

    start: int
    stop: int
    level: int | None  # 0 for the title, 1 and up for a heading, None for a paragraph


class Bookmark(NamedTuple):
    """An entry of the file's own outline."""

    level: int  # from 1
    title: str
    page: int


@dataclass(frozen=True)
class Layout:
    """The costly part of an analysis, and so the part that is cached."""

    route: Route
    pages: tuple[PageSize, ...]
    leaves: tuple[Leaf, ...]  # in reading order; a lost page has none
    words: Words
    graphics: tuple[Graphic, ...] = ()
    markup: tuple[Markup, ...] | None = None  # if given, it replaces the analysis of geometry
    warnings: tuple[str, ...] = ()
    labels: tuple[str | None, ...] = ()  # the file's own label for each page; empty if it has none
    bookmarks: tuple[Bookmark, ...] = ()
    # On the image route, the few words that are spelled for structure: page numbers, running heads and headings.
    display_text: Mapping[int, str] = field(default_factory=dict)

    def spelling(self, row: int) -> str:
        """A word's text, if the route or `display_text` has it, and otherwise empty."""
        return self.words.text[row] if self.words.text else self.display_text.get(row, "")

    def pages_of(self, rows: Ints) -> Ints:
        return np.array([leaf.page for leaf in self.leaves], np.int32)[self.words.leaf[rows]]

    def page_boxes(self, rows: Ints) -> Floats:
        """The bounding boxes of those words on their pages."""
        matrices = np.array([leaf.matrix for leaf in self.leaves]).reshape(-1, 2, 3)[self.words.leaf[rows]]
        boxes = self.words.box[rows]
        centres = (matrices[..., :2] @ (boxes[:, :2] + boxes[:, 2:])[..., None])[..., 0] / 2 + matrices[..., 2]
        halves = (np.abs(matrices[..., :2]) @ (boxes[:, 2:] - boxes[:, :2])[..., None])[..., 0] / 2
        return np.hstack([centres - halves, centres + halves])

    def line_quads(self, rows: Ints) -> list[tuple[int, Floats]]:
        """The page and the (4, 2) quadrilateral of each line that a span touches: its highlight."""
        words, quads = self.words, []
        for run in np.split(rows, np.flatnonzero(np.diff(words.line[rows])) + 1) if len(rows) else ():
            leaf = self.leaves[words.leaf[run[0]]]
            box = np.concatenate([words.box[run, :2].min(axis=0), words.box[run, 2:].max(axis=0)])
            quads.append((leaf.page, leaf.quads(box[None])[0]))
        return quads
