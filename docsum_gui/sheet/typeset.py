"""A passage as it was set: what to draw, and where, in points from its top left."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from math import ceil
from typing import Literal, NamedTuple, Self

import numpy as np
from PIL import Image

from docsum_gui.core.layout import Box
from docsum_gui.core.quoting.quotation import Rows
from docsum_gui.pages.raster import Pixels
from docsum_gui.sheet.word_images import RESOLUTION

Side = Literal["left", "right"]
OTHER_SIDE: dict[Side, Side] = {"left": "right", "right": "left"}


class Tone(Enum):
    """The value is the colour on paper. A window chooses its own to suit its theme."""

    INK = (0.0, 0.0, 0.0)
    QUIET = (0.38, 0.40, 0.44)
    ACCENT = (0.09, 0.31, 0.52)
    RULE = (0.76, 0.79, 0.83)


class PlacedImage(NamedTuple):
    """A word or a figure, and where it stands."""

    box: Box
    pixels: Pixels
    span: Rows  # the sentence, phrase, heading or caption that it belongs to
    text: str = ""
    doubtful: bool = False  # whether its text may be wrong
    descent: float = 0  # of a word, from its baseline to the foot of its box
    x_height: float = 0

    @property
    def is_figure(self) -> bool:
        return self.pixels.ndim == 3

    @property
    def baseline(self) -> float:
        return self.box.y1 - self.descent

    def moved(self, x: float, y: float) -> "PlacedImage":
        return PlacedImage(_moved(self.box, x, y), *self[1:])


class Label(NamedTuple):
    """Our own words, drawn in a sans serif face."""

    text: str
    x: float
    baseline: float
    size: float
    tone: Tone
    bold: bool = False
    align: Side = "left"


@dataclass(frozen=True)
class SheetLine:
    """The unit that a page break never divides. It is moved often, so its images follow only when they are wanted."""

    height: float
    baseline: float
    unmoved: tuple[PlacedImage, ...] = ()
    labels: tuple[Label, ...] = ()
    rules: tuple[Box, ...] = ()
    top: float = 0
    shift: tuple[float, float] = (0, 0)  # of the images

    @cached_property
    def images(self) -> tuple[PlacedImage, ...]:
        return tuple(image.moved(*self.shift) for image in self.unmoved)

    @property
    def words(self) -> list[PlacedImage]:
        return [image for image in self.images if not image.is_figure]

    @property
    def right(self) -> float:
        return self.unmoved[-1].box.x1 + self.shift[0]

    def moved(self, x: float, y: float) -> Self:
        labels = tuple(label._replace(x=label.x + x, baseline=label.baseline + y) for label in self.labels)
        rules, shift = tuple(_moved(rule, x, y) for rule in self.rules), (self.shift[0] + x, self.shift[1] + y)
        return type(self)(self.height, self.baseline + y, self.unmoved, labels, rules, self.top + y, shift)

    def mirrored(self, width: float) -> Self:
        """With everything as far from the right of that width as it was from the left."""
        images = tuple(image._replace(box=_mirrored(image.box, width)) for image in self.images)
        labels = tuple(label._replace(x=width - label.x, align=OTHER_SIDE[label.align]) for label in self.labels)
        rules = tuple(_mirrored(rule, width) for rule in self.rules)
        return type(self)(self.height, self.baseline, images, labels, rules, self.top)


@dataclass(frozen=True)
class TypesetPassage:
    width: float
    height: float  # with the space above and below
    lines: tuple[SheetLine, ...]

    @property
    def words(self) -> list[PlacedImage]:
        return [word for line in self.lines for word in line.words]

    def render(self, scale: float) -> Pixels:
        """All the words, black on white, at `scale` pixels a point. The caller draws figures, labels and rules."""
        across, down = max(ceil(self.width * scale), 1), max(ceil(self.height * scale), 1)
        pixels = paste(self.words, Box(0, 0, across / scale, down / scale))
        return np.asarray(Image.fromarray(pixels).resize((across, down), Image.Resampling.HAMMING))


def paste(words: Sequence[PlacedImage], area: Box) -> Pixels:
    """The words that lie in an area, on white, at RESOLUTION."""
    shape = (max(ceil((area.y1 - area.y0) * RESOLUTION), 1), max(ceil((area.x1 - area.x0) * RESOLUTION), 1))
    paper = np.full(shape, 255, np.uint8)
    for word in words:
        # The tiny offset keeps the words of a line from rounding apart where its baseline falls on half a pixel.
        x, y, across, down = (
            round(length * RESOLUTION + 1e-4)
            for length in (
                word.box.x0 - area.x0,
                word.box.y0 - area.y0,
                word.box.x1 - word.box.x0,
                word.box.y1 - word.box.y0,
            )
        )
        ink = word.pixels
        if across != ink.shape[1]:
            ink = np.asarray(Image.fromarray(ink).resize((max(across, 1), max(down, 1))))
        place = paper[y : y + ink.shape[0], x : x + ink.shape[1]]
        np.minimum(place, ink[: place.shape[0], : place.shape[1]], out=place)
    return paper


def _mirrored(box: Box, width: float) -> Box:
    return Box(width - box.x1, box.y0, width - box.x0, box.y1)


def _moved(box: Box, x: float, y: float) -> Box:
    return Box(box.x0 + x, box.y0 + y, box.x1 + x, box.y1 + y)
