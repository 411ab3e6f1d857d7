"""What either route sees: words and pictures on leaves, before any structure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from docsum_gui.core.words import NO_TERM, Floats, Ints, Words

Route = Literal["image", "text"]
Direction = Literal["ltr", "rtl", "ttb"]  # of a line: from the left, from the right, or from the top
# A step along a line and a step on to the next line, as the columns of a matrix, on a page that is held upright.
AXES = {"ltr": ((1, 0), (0, 1)), "rtl": ((-1, 0), (0, 1)), "ttb": ((0, -1), (1, 0))}

CURL_PIECE = 3  # words; so short a piece of a curled line is as good as straight


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float


class PageSize(NamedTuple):
    """A page as an ordinary viewer shows it, in points."""

    width: float
    height: float


def project(matrix: Floats, points: Floats) -> Floats:
    """Points (..., 2) under a (2, 3) affine map or a (3, 3) homography."""
    moved = points @ matrix[:, :2].T + matrix[:, 2]
    return moved if len(matrix) == 2 else moved[..., :2] / moved[..., 2:]


@dataclass(frozen=True)
class Leaf:
    """One upright, straightened side of paper. A page holds one, or two if it is a spread.

    Its x runs along the lines as they are read, and its y from each line to the next. So a leaf of right-to-left text
    is the mirror image of its paper, and one of vertical text lies on its side, and later steps need know of neither.
    Lengths are in about points, and are comparable between the leaves of a document.
    All turning, splitting, scaling, deskewing and rectifying is composed into `matrix`, which follows `curl`.
    Nothing but this class converts coordinates.
    """

    page: int
    width: float
    height: float
    matrix: Floats  # from the leaf to its page: (2, 3) if it is affine, and (3, 3) if the page was seen at a slant
    negative: bool = False  # printed white on black
    # How far the lines of a curled page sag, in heights of the leaf, at the knots of an even grid over it.
    curl: Sequence[Sequence[float]] = ()
    route: Route = "image"  # whether its words were found in its pixels or in its text layer
    direction: Direction = "ltr"

    def directed(self, direction: Direction) -> "Leaf":
        """The same paper as this left-to-right leaf, with its axes along lines of that direction."""
        axes = np.array(AXES[direction])
        width, height = (np.abs(axes) @ (self.width, self.height)).tolist()
        corner = (0 if direction == "ltr" else self.width, 0)
        matrix = self.matrix @ np.vstack([np.column_stack([axes, corner]), (0, 0, 1)])
        curl = {"ltr": self.curl, "rtl": tuple(row[::-1] for row in self.curl), "ttb": ()}[direction]
        return replace(self, width=width, height=height, matrix=matrix, curl=curl, direction=direction)

    def as_printed(self, picture: NDArray[Any]) -> NDArray[Any]:
        """A picture that was cut along this leaf's axes, with its letters the right way round."""
        return (
            picture
            if self.direction == "ltr"
            else (picture if self.direction == "rtl" else picture.swapaxes(0, 1))[:, ::-1]
        )

    @property
    def homography(self) -> Floats:
        """`matrix` as (3, 3)."""
        return np.vstack([self.matrix, (0, 0, 1)])[:3]

    @property
    def is_affine(self) -> bool:
        """Whether `steps` are the same all over the leaf, as on any flat scan."""
        return len(self.matrix) == 2 and not self.curl

    def to_page(self, points: Floats) -> Floats:
        """Points (..., 2) of the leaf, on its page."""
        return project(self.matrix, points + self._sag(points) if self.curl else points)

    def from_page(self, points: Floats) -> Floats:
        """Points (..., 2) of the page, on this leaf."""
        return self.flattened(project(np.linalg.inv(self.homography), points))

    def flattened(self, points: Floats) -> Floats:
        """Undo the curl alone. It changes slowly down the page, so a few rounds of iteration invert it."""
        flat = points
        for _ in range(4 if self.curl else 0):
            flat = points - self._sag(flat)
        return flat

    def steps(self, box: Box) -> Floats:
        """The (2, 2) Jacobian in the middle of a box: its columns are a unit across and a unit down, on the page."""
        if self.is_affine:
            return self.matrix[:, :2]
        middle = np.reshape(box, (2, 2)).mean(axis=0)
        return (self.to_page(middle + np.eye(2)) - self.to_page(middle)).T

    def _sag(self, points: Floats) -> Floats:
        """The (0, y) by which the curl moves each point, interpolated bilinearly."""
        knots = np.array(self.curl) * self.height
        last = np.array(knots.shape[::-1]) - 1
        place = np.clip(points / (self.width, self.height), 0, 1) * last
        cell = np.minimum(place.astype(int), last - 1)
        (column, row), (across, down) = np.moveaxis(cell, -1, 0), np.moveaxis(place - cell, -1, 0)
        above, below = (knots[at, column] * (1 - across) + knots[at, column + 1] * across for at in (row, row + 1))
        return (above + (below - above) * down)[..., None] * np.array([0, 1])

    def quads(self, boxes: Floats) -> Floats:
        """(n, 4, 2) corners on the page: the top at the text's start and end, then the foot at its end and start."""
        return self.to_page(boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]])

    def bounds(self, boxes: Floats) -> Floats:
        """The bounding boxes of those boxes on the page."""
        if not self.is_affine:
            quads = self.quads(boxes)
            return np.hstack([quads.min(axis=1), quads.max(axis=1)])
        centres = (self.matrix[:, :2] @ (boxes[:, :2] + boxes[:, 2:])[..., None])[..., 0] / 2 + self.matrix[:, 2]
        halves = (np.abs(self.matrix[:, :2]) @ (boxes[:, 2:] - boxes[:, :2])[..., None])[..., 0] / 2
        return np.hstack([centres - halves, centres + halves])

    @property
    def quarter_turns(self) -> int:
        """How many times to turn the page clockwise so that this leaf is upright."""
        x, y = self.steps(Box(0, 0, self.width, self.height)) @ AXES[self.direction][0]
        return round(-float(np.arctan2(y, x)) / (np.pi / 2)) % 4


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

    route: Route  # "image" if any word was found in pixels
    pages: tuple[PageSize, ...]
    leaves: tuple[Leaf, ...]  # in reading order; a lost page has none
    words: Words
    graphics: tuple[Graphic, ...] = ()
    markup: tuple[Markup, ...] | None = None  # if given, it replaces the analysis of geometry
    warnings: tuple[str, ...] = ()
    labels: tuple[str | None, ...] = ()  # the file's own label for each page; empty if it has none
    bookmarks: tuple[Bookmark, ...] = ()
    starts: tuple[int, ...] = ()  # the first page of each document that an archive or a portfolio holds
    ocr_layer: bool = False  # on the text route: the text lies unseen over a scan, so some program read it
    concealing: tuple[int, ...] = ()  # pages on which the file still holds text or print that the page covers
    # On the image route, the words that are spelled for structure: page numbers, running heads and headings, and all
    # those of born-digital pages.
    display_text: Mapping[int, str] = field(default_factory=dict)
    # Words that run across their page, with their text. Structure never sees them, but search does.
    extra: "Layout | None" = None

    def followed_by(self, other: "Layout | None") -> "Layout":
        """With another's leaves and words after its own, which keep their numbers. The pages are then out of order."""
        if other is None:
            return self
        first_line, first_term = (column.max(initial=-1) + 1 for column in (self.words.line, self.words.term))
        more, term = other.words, np.where(other.words.term == NO_TERM, NO_TERM, other.words.term + first_term)
        more = replace(more, leaf=more.leaf + len(self.leaves), line=more.line + first_line, term=term)
        graphics = (*self.graphics, *(Graphic(one.leaf + len(self.leaves), one.box) for one in other.graphics))
        return replace(self, leaves=self.leaves + other.leaves, words=Words.join([self.words, more]), graphics=graphics)

    def boxes_only(self) -> "Layout":
        """With no more than it takes to say where words lie, in a quarter of the memory."""
        words = replace(Words.none(), leaf=self.words.leaf, line=self.words.line, box=self.words.box)
        return Layout(self.route, self.pages, self.leaves, words)

    @property
    def mixed(self) -> bool:
        """Whether it has words of both born-digital and scanned pages."""
        return self.route == "image" and any(self.leaves[leaf].route == "text" for leaf in np.unique(self.words.leaf))

    def spelling(self, row: int) -> str:
        """A word's text, if the route or `display_text` has it, and otherwise empty."""
        return self.words.text[row] if self.words.text else self.display_text.get(row, "")

    def pages_of(self, rows: Ints) -> Ints:
        return np.array([leaf.page for leaf in self.leaves], np.int32)[self.words.leaf[rows]]

    def page_boxes(self, rows: Ints) -> Floats:
        """The bounding boxes of those words on their pages."""
        boxes, leaves = self.words.box[rows], self.words.leaf[rows]
        bounds = np.empty(boxes.shape)
        order = np.argsort(leaves, kind="stable")
        for run in np.split(order, np.flatnonzero(np.diff(leaves[order])) + 1) if len(order) else ():
            bounds[run] = self.leaves[leaves[run[0]]].bounds(boxes[run])
        return bounds

    def line_quads(self, rows: Ints) -> list[tuple[int, Floats]]:
        """The page and the (4, 2) quadrilateral of each line that a span touches: its highlight.

        A curled line has several, end to end.
        """
        words, quads = self.words, []
        columns = (column[rows].tolist() for column in (words.line, words.leaf, words.box))
        for (_, number), run in groupby(zip(*columns, strict=True), lambda word: word[:2]):  # too few words for NumPy
            x0, y0, x1, y1 = zip(*(box for *_, box in run), strict=True)
            leaf, edges = self.leaves[number], [min(x0), max(x1)]
            if leaf.curl:
                edges = np.linspace(edges[0], edges[1], len(x0) // CURL_PIECE + 2).tolist()
            boxes = np.array([(start, min(y0), end, max(y1)) for start, end in pairwise(edges)])
            quads += [(leaf.page, quad) for quad in leaf.quads(boxes)]
        return quads
