"""Pictures, paired with their captions."""

import numpy as np

from docsum_gui.core.arrays import Runs
from docsum_gui.core.cues import Cue
from docsum_gui.core.document import Figure
from docsum_gui.core.layout import Box
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.structure.layout.blocks import Segmentation
from docsum_gui.structure.layout.lines import BodyFont

SMALLEST = 3  # pitches, each way; anything less is a logo, a rule or a formula
FARTHEST = 6  # pitches between a picture and its caption, or between its panels
NEAREST_LETTERING = 2  # pitches between a picture and the labels and strokes that belong to it
ROUNDS = 8  # of growth


def caption_lines(segments: Segmentation, aside: Bools) -> Ints:
    """For each line, the line that opens its caption, or -1. A caption runs from "Figure" or "Table" down its block."""
    opens = (
        aside
        & (segments.labels > 0)
        & (segments.passages.opens | ~np.roll(aside & (segments.lines.runs.lengths > 3), 1))
    )
    runs = Runs(segments.blocks.opens | Runs.of(aside).opens | opens)
    return np.where(opens[runs.first], runs.first, -1)[runs.index]


def find_figures(segments: Segmentation, captions: Ints, running: Bools) -> tuple[Figure, ...]:
    """The figures. Each caption takes the nearest picture, and then the panels and lettering that lie near that."""
    lines, font = segments.lines, segments.font
    figures: list[Figure] = []
    heads = np.flatnonzero((captions == np.arange(len(lines))) & (segments.labels == Cue.FIGURE))
    # Running heads lie above the first line of text on any leaf.
    ceiling = lines.box[running, 1].min() - font.pitch if running.any() else 0
    full = (lines.runs.lengths > 5) & (lines.x1 - lines.x0 > 0.75 * font.measure)
    in_small_print = full & (segments.blocks.lengths > 1)[segments.blocks.index]
    for head in heads.tolist():
        leaf = int(lines.leaf[head])
        own = np.arange(*np.searchsorted(lines.leaf, [leaf, leaf + 1]))
        caption = lines.take(own[captions[own] == head])
        is_text = (running[own] & (lines.runs.lengths[own] > 3)) | (captions[own] >= 0)
        is_text |= in_small_print[own] & ~_holds(segments.graphics[leaf], lines.box[own]).any(axis=0)
        taken = np.array([figure.box for figure in figures[-9:] if figure.leaf == leaf]).reshape(-1, 4)
        parts = np.vstack([segments.graphics[leaf], lines.box[own[~is_text]]])
        drawn = np.arange(len(parts)) < len(segments.graphics[leaf])
        free = (parts[:, 3] > ceiling) & ~_holds(taken, parts).any(axis=0)
        text = np.vstack([lines.box[own[is_text]], taken])
        box = _picture(_bounds(caption.box), parts[free], drawn[free], text, ceiling, font)
        if (box[2:] - box[:2]).min() > SMALLEST * font.pitch:
            figures.append(Figure(leaf, Box(*box.tolist()), caption.rows))
    return tuple(figures)


def _picture(caption: Floats, parts: Floats, drawn: Bools, text: Floats, ceiling: float, font: BodyFont) -> Floats:
    panel = drawn & ((parts[:, 2:] - parts[:, :2]).min(axis=1) > 1.5 * font.pitch)
    below = parts[:, 1] > caption[1]  # captions mostly go under their pictures
    beside = (parts[:, 1] < caption[3]) & (parts[:, 3] > caption[1]) & (caption[2] - caption[0] < 0.8 * font.measure)
    distances = np.where(panel, _distances(caption, parts) / font.pitch / (1 + beside) + below * FARTHEST / 2, np.inf)
    if distances.min(initial=np.inf) < FARTHEST:
        box = _clear_of(parts[distances.argmin()], text)
    else:
        box = _space_above(caption, text, ceiling, font)
    for _ in range(ROUNDS):
        span, middles = _bounds(np.array([box, caption]))[::2], (parts[:, 0] + parts[:, 2]) / 2
        reach = np.where(panel, FARTHEST, np.where((span[0] < middles) & (middles < span[1]), NEAREST_LETTERING, 0.6))
        unions = np.hstack([np.minimum(parts[:, :2], box[:2]), np.maximum(parts[:, 2:], box[2:])])
        near = (_distances(box, parts) < reach * font.pitch) & (unions != box).any(axis=1)
        near[near] = ~_holds(unions[near], text).any(axis=1)
        if not near.any():
            break
        box = _clear_of(_bounds(unions[near]), text)
    return box


def _space_above(caption: Floats, text: Floats, ceiling: float, font: BodyFont) -> Floats:
    """Where the picture must be if it was not seen, as under an OCR layer: above the caption, in its column."""
    over = text[(text[:, 0] < caption[2]) & (text[:, 2] > caption[0]) & (text[:, 3] < caption[1])]
    span = _bounds(np.vstack([caption, over[np.argsort(over[:, 3])[-3:]]]))
    spare = max(font.measure - (span[2] - span[0]), 0) / 2
    top = over[:, 3].max(initial=ceiling)
    return _clear_of(
        np.array([max(span[0] - spare, 0), top + font.size, span[2] + spare, caption[1] - font.size]), text
    )


def _clear_of(box: Floats, text: Floats) -> Floats:
    """The box, cut on whichever side costs least until it holds no text. A frame may hold its caption, say."""
    while len(held := text[_holds(box[None], text)[0]]):
        cuts = np.tile(box, (4, 1))
        np.fill_diagonal(cuts, np.roll(held[0], 2))
        areas = (cuts[:, 2:] - cuts[:, :2]).clip(0).prod(axis=1)
        box = cuts[(areas / (1 + _holds(cuts, held).sum(axis=1)) ** 0.5).argmax()]
    return box


def _bounds(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _distances(box: Floats, others: Floats) -> Floats:
    return np.maximum(others[:, :2] - box[2:], box[:2] - others[:, 2:]).clip(0).sum(axis=1)


def _holds(boxes: Floats, others: Floats) -> Bools:
    """Whether each box reaches well into each of the others."""
    margin = (others[:, 2:] - others[:, :2]).min(axis=1, keepdims=True) / 4
    return ((boxes[:, None, :2] < others[:, 2:] - margin) & (others[:, :2] + margin < boxes[:, None, 2:])).all(axis=2)
