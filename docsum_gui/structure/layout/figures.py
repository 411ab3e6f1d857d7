"""Pairs each caption with its own picture, be that above it, beside it or below it. In doubt there is no figure."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from docsum_gui.core.arrays import Runs
from docsum_gui.core.cues import Cue
from docsum_gui.core.document import Figure
from docsum_gui.core.layout import Box
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.leaves import Leaves

# In pitches
SMALLEST = 3  # each way; anything less is a logo, a rule or a formula
PANEL = 1.5  # each way; a slimmer graphic is a rule or an axis
FARTHEST = 8  # between a picture and its caption, or between its panels
WIDEST_LABEL = 7  # and so the narrowest caption that tells how wide its picture is
NEAREST_LETTERING = 2.5  # between a picture and the labels and strokes that belong to it

FEWEST_LABELS = 5  # in a picture of which nothing else is seen, as with a tree or a pale chart

HEAD_MARGIN = 0.12  # of the leaf, at most

ABOVE, BELOW, LEFT, RIGHT = range(4)  # of the caption, where its picture may be
TURNS = (  # for each side, the columns and signs that turn boxes so that this side is above
    ([0, 1, 2, 3], [1, 1, 1, 1]),
    ([0, 3, 2, 1], [1, -1, 1, -1]),
    ([1, 0, 3, 2], [1, 1, 1, 1]),
    ([1, 2, 3, 0], [1, -1, 1, -1]),
)


class Ink(NamedTuple):
    """A leaf, as boxes in pitches."""

    parts: Floats  # graphics, and the lines that may be their lettering
    drawn: Bools  # which parts are graphics
    text: Floats  # running text and captions, which no picture holds
    tabular: Bools  # which of the text is the caption of a table
    top: float  # of the type area

    @property
    def panel(self) -> Bools:
        return self.drawn & ((self.parts[:, 2:] - self.parts[:, :2]).min(axis=1) > PANEL)


class Place(NamedTuple):
    """Where a caption's picture may be."""

    side: int
    facing: Bools  # the parts straight in front of the caption
    room: Bools  # those and the parts beside them, as far as no text comes between
    distance: float
    space: Floats  # the box in front of the caption, which may hold ink too pale to be seen


def caption_lines(segments: Segmentation, aside: Bools) -> Ints:
    """For each line, the line that opens its caption, or -1. A caption runs from "Figure" or "Table" down its block."""
    after_prose = np.roll(aside & (segments.lines.runs.lengths > 3), 1)
    opens = aside & (segments.labels > 0) & (segments.passages.opens | ~after_prose)
    runs = Runs(segments.blocks.opens | Runs.of(aside).opens | opens)
    return np.where(opens[runs.first], runs.first, -1)[runs.index]


def find_figures(leaves: Leaves, captions: Ints, running: Bools) -> tuple[Figure, ...]:
    """The figures, given the head of each line's caption and the lines of running text."""
    segments, lines, pitch = leaves.segments, leaves.lines, leaves.segments.font.pitch
    heads = np.flatnonzero((captions == np.arange(len(lines))) & (segments.labels == Cue.FIGURE) & ~leaves.in_contents)
    figures = []
    for own in Runs.of(lines.leaf[heads]).split(heads):
        ink = _ink(leaves, leaves.runs.index[own[0]], captions, running)
        boxes = [_bounds(lines.box[captions == head]) / pitch for head in own.tolist()]
        places = _chosen([list(_places(box, ink)) for box in boxes])
        places = {
            number: place for number, place in places.items() if not _is_in_doubt(place, boxes[number], places, ink)
        }
        for number, picture in _pictures(places, ink).items():
            rows = lines.take(np.flatnonzero(captions == own[number])).rows
            figures.append(Figure(int(lines.leaf[own[0]]), Box(*(picture * pitch).tolist()), rows))
    return tuple(figures)


def _ink(leaves: Leaves, leaf: int, captions: Ints, running: Bools) -> Ink:
    segments, lines, font, own = leaves.segments, leaves.lines, leaves.segments.font, leaves.own(leaf)
    graphics, boxes = segments.graphics[leaves.number[leaf]], lines.box[own]
    blocks, held = Runs.of(segments.blocks.index[own]), _overlap(graphics, boxes)
    full = (lines.runs.lengths[own] > 5) & (boxes[:, 2] - boxes[:, 0] > 0.75 * font.measure)
    prose = running[own] & blocks.any(lines.runs.lengths[own] > 3)[blocks.index]
    small_print = full & (blocks.lengths > 1)[blocks.index] & ~held.any(axis=0)
    prose &= (blocks.lengths > 2)[blocks.index] | full | ~held.any(axis=0)  # or it is a label that passed for text
    is_text = prose | small_print | (captions[own] >= 0) | leaves.running[own] | leaves.in_contents[own]
    # A frame round the text is no picture, nor is the rule or the banner of a running head.
    top = min(leaves.text_top.min() - font.pitch, HEAD_MARGIN * leaves.heights[leaf])
    graphics = graphics[((held & prose & full).sum(axis=1) < 3) & (graphics[:, 3] > top)]
    parts = np.vstack([graphics, boxes[~is_text & ~(leaves.in_margin[own] & (boxes[:, 3] < top - font.pitch))]])
    tabular = (captions[own] >= 0) & (segments.labels[captions[own]] == Cue.TABLE)
    return Ink(
        parts / font.pitch,
        np.arange(len(parts)) < len(graphics),
        boxes[is_text] / font.pitch,
        tabular[is_text],
        top / font.pitch,
    )


def _places(caption: Floats, ink: Ink) -> Iterator[Place]:
    """The sides of a caption on which a picture lies near it, with no text between."""
    for side, (columns, signs) in enumerate(TURNS):
        (left, top, right, _), parts, text = (boxes[..., columns] * signs for boxes in (caption, ink.parts, ink.text))
        middle = (parts[:, 1] + parts[:, 3]) / 2
        over = (text[:, 0] < right) & (text[:, 2] > left) & (text[:, 1] + text[:, 3] < 2 * top)
        ceiling = text[over, 3].max(initial=-np.inf)
        between = (middle > ceiling) & (middle < top)
        facing = between & (parts[:, 0] < right) & (parts[:, 2] > left)
        if not facing.any():
            continue
        if side == ABOVE and ink.tabular[over & (text[:, 3] == ceiling)].any():
            ceiling = _foot_of_table(parts[facing])
            between &= middle > ceiling
        level = (text[:, 3] > parts[facing & between, 1].min(initial=top) + 1) & (text[:, 1] < top - 1)
        centre = (parts[:, 0] + parts[:, 2]) / 2
        room = between & (centre > text[level & (text[:, 2] < left), 2].max(initial=-np.inf))
        room &= centre < text[level & (text[:, 0] > right), 0].min(initial=np.inf)
        facing &= room
        distance = top - parts[facing, 3].max(initial=-np.inf)
        if distance < FARTHEST and _is_picture(
            ink, facing if side in (LEFT, RIGHT) else room, side == ABOVE and distance < NEAREST_LETTERING
        ):
            space = (
                np.array([left, max(ceiling + 0.5, ink.top), right, top - 0.3])
                if side == ABOVE and right - left > WIDEST_LABEL
                else np.empty(0)
            )
            yield Place(side, facing, room, max(distance, 0), space)


def _foot_of_table(parts: Floats) -> float:
    """Where a table ends that has a picture under it: at the widest gap. With no gap it is all table."""
    parts = parts[np.argsort(parts[:, 1])]
    gaps = parts[1:, 1] - np.maximum.accumulate(parts[:-1, 3])
    return float(parts[gaps.argmax() + 1, 1] - gaps.max()) if gaps.max(initial=0) > 1 else np.inf


def _is_picture(ink: Ink, chosen: Bools, may_be_pale: bool) -> bool:
    widths = ink.parts[chosen, 2] - ink.parts[chosen, 0]
    shown = (chosen & ink.drawn).any() or (
        may_be_pale and len(widths) >= FEWEST_LABELS and np.median(widths) < WIDEST_LABEL
    )
    return bool(shown and (np.diff(_bounds(ink.parts[chosen]).reshape(2, 2), axis=0) > SMALLEST).all())


def _chosen(options: list[list[Place]]) -> dict[int, Place]:
    """A place for each caption that has one. Those with no choice go first, and what they face is theirs alone."""
    chosen: dict[int, Place] = {}
    while waiting := [number for number, own in enumerate(options) if own and number not in chosen]:
        number = min(waiting, key=lambda number: len(options[number]))
        taken = chosen[number] = min(options[number], key=_unlikeness)
        options = [[one for one in own if (one.facing & taken.facing).sum() <= one.facing.sum() / 2] for own in options]
    return chosen


def _unlikeness(place: Place) -> float:
    """In pitches. Most captions stand under their pictures, and most of the rest beside them."""
    return place.distance + {ABOVE: 0, LEFT: 2, RIGHT: 2, BELOW: FARTHEST}[place.side]


def _is_in_doubt(place: Place, caption: Floats, places: dict[int, Place], ink: Ink) -> bool:
    """Whether a caption is to have the picture below it, though one that is no other's lies over it."""
    x0, _, x1, y1 = ink.parts.T
    over = ink.panel & (x0 < caption[2]) & (x1 > caption[0]) & (np.abs(caption[1] - y1 - FARTHEST / 2) < FARTHEST / 2)
    return place.side == BELOW and bool((over & ~np.any([other.room for other in places.values()], axis=0)).any())


def _pictures(places: dict[int, Place], ink: Ink) -> dict[int, Floats]:
    """Each caption's box, grown from its nearest part by the panels and lettering that are nearer to no other's."""
    panel = ink.panel
    owner, boxes = np.full(len(panel), -1), {}
    for number, place in sorted(places.items()):
        columns, signs = TURNS[place.side]
        seeds = np.flatnonzero(place.facing & (panel if (place.facing & panel).any() else True))
        seed = seeds[(ink.parts[seeds][:, columns] * signs)[:, 3].argmax()]
        owner[seed], boxes[number] = number, ink.parts[seed]
    reach = np.where(panel, FARTHEST, NEAREST_LETTERING)
    for step in (0.1, 0.25, 0.5, 1):  # of the reach, so that what is near goes first
        for number, place in places.items():
            faced = np.any([other.facing for other in places.values()], axis=0) & ~place.facing
            free = place.room & ~faced
            while (near := free & (owner < 0) & (_distances(boxes[number], ink.parts) < step * reach)).any():
                owner[near] = number
                boxes[number] = _bounds(ink.parts[owner == number])
    cleared = {
        number: _clear_of(_bounds(np.append(box, places[number].space).reshape(-1, 4)), ink.text)
        for number, box in boxes.items()
    }
    return {number: box for number, box in cleared.items() if (box[2:] - box[:2]).min() > SMALLEST}


def _clear_of(box: Floats, text: Floats) -> Floats:
    """The box, cut on whichever side costs least until it holds no text. A frame may hold its caption, say."""
    while len(held := text[_overlap(box[None], text)[0]]):
        cuts = np.tile(box, (4, 1))
        np.fill_diagonal(cuts, np.roll(held[0], 2))
        areas = (cuts[:, 2:] - cuts[:, :2]).clip(0).prod(axis=1)
        box = cuts[(areas / (1 + _overlap(cuts, held).sum(axis=1)) ** 0.5).argmax()]
    return box


def _bounds(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _distances(box: Floats, others: Floats) -> Floats:
    return np.maximum(others[:, :2] - box[2:], box[:2] - others[:, 2:]).clip(0).sum(axis=1)


def _overlap(boxes: Floats, others: Floats) -> Bools:
    """Whether each box reaches well into each of the others."""
    margin = (others[:, 2:] - others[:, :2]).min(axis=1, keepdims=True) / 4
    return ((boxes[:, None, :2] < others[:, 2:] - margin) & (others[:, :2] + margin < boxes[:, None, 2:])).all(axis=2)
