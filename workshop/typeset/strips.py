"""Strips, the slices that columns are filled with, and ways to combine them. Lengths are in points, y down."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from docsum_gui.pages.raster import Pixels
from workshop.typeset.design import Frame
from workshop.typeset.tokens import Token

FRAME_PADDING = 7
SHADE = 0.88  # light enough to read through


class PrintedLine(NamedTuple):
    words: Sequence[tuple[float, Token]]  # each with its x


class TurnedLine(NamedTuple):
    """Reads upwards. Its words are not in the truth."""

    words: Sequence[tuple[float, Token]]


class Drawing(NamedTuple):
    operators: str  # of PDF


class Photograph(NamedTuple):
    width: float
    height: float
    pixels: Pixels


class FigureArea(NamedTuple):
    """Prints nothing: it tells the truth where a figure is."""

    width: float
    height: float


Mark = PrintedLine | TurnedLine | Drawing | Photograph | FigureArea


@dataclass
class Strip:
    height: float = 0
    marks: list[tuple[float, float, Mark]] = field(default_factory=list)
    before: float = 0  # space above it, dropped at the top of a column
    after: float = 0  # the larger of two adjoining spaces counts
    baseline: float | None = None  # if it is one line of text
    keeps: bool = False  # stays with the next strip
    opens_page: bool = False
    floats: bool = False  # may move to the top or bottom of a later column
    wide: bool = False  # floats across all columns
    footnote: "Strip | None" = None

    def put(self, other: "Strip", x: float = 0, y: float = 0) -> Self:
        self.marks += [(x + left, y + top, mark) for left, top, mark in other.marks]
        self.height = max(self.height, y + other.height)
        return self

    def draw(self, operators: str) -> Self:
        """Beneath what is there."""
        self.marks.insert(0, (0, 0, Drawing(operators)))
        return self


def stack(strips: Iterable[Strip]) -> Strip:
    whole = Strip()
    for place, strip in enumerate(strips):
        whole.put(strip, y=whole.height + (max(whole.after, strip.before) if place else 0))
        whole.after = strip.after
    return whole


def spaced(strips: list[Strip], before: float = 0, after: float = 0) -> list[Strip]:
    """With at least that much room above and below."""
    if strips:
        strips[0].before = max(strips[0].before, before)
        strips[-1].after = max(strips[-1].after, after)
    return strips


def shifted(strips: list[Strip], x: float) -> list[Strip]:
    for strip in strips:
        strip.marks = [(x + left, top, mark) for left, top, mark in strip.marks]
    return strips


def turned(strip: Strip) -> Strip:
    """Its text and drawings, running up from the origin."""
    marks: list[tuple[float, float, Mark]] = []
    for x, y, mark in strip.marks:
        if isinstance(mark, PrintedLine):
            marks.append((y, -x, TurnedLine(mark.words)))
        elif isinstance(mark, Drawing):
            marks.append((y, -x, Drawing(f"0 -1 1 0 0 0 cm {mark.operators}")))
    return Strip(marks=marks)


def rule(width: float, weight: float = 0.5, space: float = 3) -> Strip:
    return Strip(weight, before=space, after=space).draw(f"0 0 {width:.2f} {weight} re f")


def inner_width(width: float, frame: Frame) -> float:
    return width - 2 * FRAME_PADDING if frame in ("box", "shade") else width


def framed(content: Strip, width: float, frame: Frame) -> Strip:
    """`content` is as wide as `inner_width` allows."""
    if frame == "none":
        return content
    if frame == "rules":
        return stack([rule(width, space=FRAME_PADDING), content, rule(width, space=FRAME_PADDING)])
    whole = Strip(content.height + 2 * FRAME_PADDING).put(content, FRAME_PADDING, FRAME_PADDING)
    outline = f"0 0 {width:.2f} {whole.height:.2f} re"
    return whole.draw(f"0.6 w {outline} S" if frame == "box" else f"{SHADE} g {outline} f")
