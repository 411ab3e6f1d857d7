"""Pictures, paired with their captions."""

import numpy as np

from docsum_gui.document import Figure
from docsum_gui.layout import Box
from docsum_gui.structure.blocks import Galley
from docsum_gui.structure.runs import Runs
from docsum_gui.words import Bools, Cue, Floats, Ints, Opening

SMALLEST = 4  # pitches, each way; anything less is a logo, a rule or a formula
FARTHEST = 5  # pitches between a picture and its caption, or between its parts


def caption_lines(galley: Galley, aside: Bools) -> Ints:
    """For each line, the line that opens its caption, or -1. A caption runs from "Figure" or "Table" down its block."""
    lines, words = galley.lines, galley.lines.words
    labelled = np.isin(words.cue[lines.first], (Cue.FIGURE, Cue.TABLE)) & (
        words.opening[lines.first, Opening.LOWER] < 0.5
    )
    opens = aside & labelled & (galley.passages.opens | ~np.roll(aside, 1))
    runs = Runs(galley.blocks.opens | Runs.of(aside).opens | opens)
    return np.where(opens[runs.first], runs.first, -1)[runs.index]


def find_figures(galley: Galley, captions: Ints, running: Bools) -> tuple[Figure, ...]:
    """Each figure's caption takes the nearest picture, and then the parts and labels that lie near that."""
    lines, reach = galley.lines, FARTHEST * galley.font.pitch
    figures = []
    for own in Runs.of(lines.leaf).split(np.arange(len(lines))):
        leaf = int(lines.leaf[own[0]])
        heads = own[(captions[own] == own) & (lines.words.cue[lines.first[own]] == Cue.FIGURE)]
        if not len(heads):
            continue
        text, labels = lines.box[own[running[own]]], lines.box[own[~running[own] & (captions[own] < 0)]]
        parts = galley.graphics[leaf]
        parts = parts[((parts[:, 2:] - parts[:, :2]).min(axis=1) > galley.font.pitch) & (_covered(parts, text) < 3)]
        for head in heads:
            caption = lines.take(own[captions[own] == head])
            box = _bounds(caption.box)
            others = np.vstack([text, lines.box[own[(captions[own] >= 0) & (captions[own] != head)]]])
            picture, parts = _grown(box, parts, others, reach)
            if picture is not None and (picture[2:] - picture[:2]).min() > SMALLEST * galley.font.pitch:
                picture = _bounds(np.vstack([picture, labels[_distances(picture, labels) < galley.font.pitch]]))
                figures.append(Figure(leaf, Box(*_clear_of(picture, box).tolist()), caption.rows))
    return tuple(figures)


def _grown(caption: Floats, parts: Floats, text: Floats, reach: float) -> tuple[Floats | None, Floats]:
    """The picture of a caption, and the parts that are left. It never grows over other text."""
    distances = _distances(caption, parts) + 0.5 * reach * (parts[:, 1] > caption[1])  # captions mostly go below
    if not len(parts) or distances.min() > 1.5 * reach:
        return None, parts
    picture, parts = parts[distances.argmin()], np.delete(parts, distances.argmin(), axis=0)
    barriers = np.vstack([text, caption]) if not _covered(picture[None], caption[None])[0] else text
    while len(parts):
        unions = np.hstack([np.minimum(parts[:, :2], picture[:2]), np.maximum(parts[:, 2:], picture[2:])])
        near = (_distances(picture, parts) < reach) & (_covered(unions, barriers) <= _covered(picture[None], barriers))
        if not near.any():
            break
        picture, parts = unions[near.argmax()], np.delete(parts, near.argmax(), axis=0)
    return picture, parts


def _clear_of(picture: Floats, caption: Floats) -> Floats:
    """A frame may hold its caption too: keep what is above it."""
    framed = _covered(picture[None], caption[None])[0] and caption[1] > (picture[1] + picture[3]) / 2
    return np.array([*picture[:3], caption[1]]) if framed else picture


def _bounds(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _distances(box: Floats, others: Floats) -> Floats:
    return np.maximum(others[:, :2] - box[2:], box[:2] - others[:, 2:]).clip(0).sum(axis=1)


def _covered(boxes: Floats, lines: Floats) -> Ints:
    """How many of the lines have their middle in each box."""
    middles = (lines[:, :2] + lines[:, 2:]) / 2
    return ((boxes[:, None, :2] < middles) & (middles < boxes[:, None, 2:])).all(axis=2).sum(axis=1)
