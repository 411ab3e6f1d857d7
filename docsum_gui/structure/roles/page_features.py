"""Features of a line's place on its leaf: in a column, in the margin, or beside a picture."""

import numpy as np

from docsum_gui.core.arrays import Runs
from docsum_gui.core.cues import FUNCTION_WORDS, among
from docsum_gui.core.words import NO_TERM, Floats, Ints
from docsum_gui.structure.layout.blocks import BODY_SIZE, Segmentation
from docsum_gui.structure.layout.lines import NONE
from docsum_gui.structure.roles.classifiers import Features

EDGE = 1.5  # pitches from the first or last line of a leaf, within which running heads are sought
MOST_GRAPHICS = 100  # on a leaf; the rest are specks


def column_features(segments: Segmentation) -> Features:
    """How each line lies in the column of running text that is nearest to it."""
    lines, font, blocks = segments.lines, segments.font, segments.blocks
    weight = blocks.sum(lines.prose)
    x0, x1, size = (blocks.mean(column, lines.prose + 1e-6) for column in (lines.x0, lines.x1, lines.size))
    boxes = blocks.bounds(lines.box)
    is_text = (np.abs(np.log(size / font.size)) < BODY_SIZE) & (blocks.lengths > 2) & (weight > 1)
    column, leaf_size = np.arange(len(blocks)), size.copy()
    text_above, text_below, in_column = np.zeros((3, len(blocks)), bool)
    for own in _by_leaf(lines.leaf[blocks.first]):
        leaf_size[own] = np.average(size[own], weights=weight[own] ** 2 + 1e-9)
        if len(text := own[is_text[own]]):
            shared = np.minimum(boxes[own, 2, None], x1[text]) > np.maximum(boxes[own, 0, None], x0[text])
            down = boxes[text, 1] - boxes[own, 3, None]
            up = boxes[own, 1, None] - boxes[text, 3]
            column[own] = text[(np.maximum(down, up) + 1e4 * ~shared).argmin(axis=1)]
            in_column[own] = shared.any(axis=1)
            text_above[own], text_below[own] = (shared & (up > 0)).any(axis=1), (shared & (down > 0)).any(axis=1)
    block = blocks.index
    left, right = (lines.x0 - x0[column[block]]) / font.size, (boxes[column[block], 2] - lines.x1) / font.size
    return {
        "in a column": in_column[block],
        "text above": text_above[block],
        "text below": text_below[block],
        "from the column's left": np.tanh(left / 8),
        "from the column's right": np.tanh(right / 8),
        "flush left": np.exp(-(left**2)) * in_column[block],
        "centred": np.exp(-((left - right) ** 2) / 8) * (left > 2),
        "size on the leaf": np.tanh(8 * np.log(size / leaf_size))[block],
    }


def margin_features(segments: Segmentation) -> Features:
    """How far each line lies outside the type area, and whether it repeats from leaf to leaf as a running head."""
    lines, font, words = segments.lines, segments.font, segments.lines.words
    leaves = Runs.of(lines.leaf)
    is_text, (top, bottom) = segments.in_body_font, segments.type_area
    worded = lines.x1 - lines.x0 > 1.5 * font.size
    from_top = (lines.baseline - leaves.min(np.where(worded, lines.baseline, 1e5))[leaves.index]) / font.pitch
    from_bottom = (leaves.max(lines.baseline * worded)[leaves.index] - lines.baseline) / font.pitch
    at_edge = (np.minimum(from_top, from_bottom) < EDGE) | (lines.above == NONE) | (lines.below == NONE)
    line = lines.runs.index
    counted = (
        (at_edge & ~is_text)[line] & (words.term[lines.rows] != NO_TERM) & ~among(words.cue[lines.rows], FUNCTION_WORDS)
    )
    key = (words.term[lines.rows].astype(np.int64) * 2 + (from_top < from_bottom)[line])[counted]
    seen, times = np.unique(
        np.unique(key * len(leaves) + leaves.index[line[counted]]) // len(leaves), return_counts=True
    )
    repeats = np.tanh((times[np.searchsorted(seen, key)] - 1) / np.clip(len(leaves) / 4, 1, 4))
    heights = np.array([leaf.height for leaf in segments.layout.leaves])
    return {
        "over the type area": np.tanh((top - lines.baseline) / font.pitch).clip(0),
        "under the type area": np.tanh((lines.baseline - bottom) / font.pitch).clip(0),
        "at the top": np.exp(-from_top.clip(0)),
        "at the bottom": np.exp(-from_bottom.clip(0)),
        "height": lines.baseline / heights[lines.leaf],
        "repeats": np.bincount(line[counted], repeats, len(lines))
        / np.bincount(line[counted], None, len(lines)).clip(1),
    }


def graphic_features(segments: Segmentation) -> Features:
    """Whether each line is framed, or next to a picture or a rule, as side boxes, captions and footnotes are."""
    lines, font, blocks = segments.lines, segments.font, segments.blocks
    boxes, leaf = blocks.bounds(lines.box), lines.leaf[blocks.first]
    prose = blocks.sum(lines.prose * (np.abs(np.log(lines.size / font.size)) < BODY_SIZE))
    found = np.zeros((5, len(blocks)), np.float32)
    for own in _by_leaf(leaf):
        if len(graphics := segments.graphics[leaf[own[0]]]):
            widest = np.argsort(graphics[:, 0] - graphics[:, 2])[:MOST_GRAPHICS]
            found[:, own] = _beside_graphics(boxes[own], prose[own], graphics[widest], font.pitch)
    names = ("framed", "picture above", "picture below", "rule above", "rule below")
    return dict(zip(names, found[:, blocks.index], strict=True))


def _beside_graphics(boxes: Floats, prose: Floats, graphics: Floats, pitch: float) -> Floats:
    (x0, y0, x1, y1), (left, top, right, bottom) = boxes.T[:, :, None], graphics.T
    shared = (np.minimum(x1, right) - np.maximum(x0, left) > 0) & (right - left > 3 * pitch)
    thin, middle = bottom - top < pitch, (y0 + y1) / 2
    above = np.exp(-(y0 - bottom).clip(0) / (3 * pitch)) * (shared & (bottom < middle))
    below = np.exp(-(top - y1).clip(0) / (3 * pitch)) * (shared & (top > middle))
    framed = shared & (top < y0 + pitch) & (y1 - pitch < bottom) & (left < x0 + pitch) & (right > x1 - pitch) & ~thin
    framed &= prose @ framed < 0.8 * prose.sum() + 1  # a border round all the text sets nothing apart
    return np.array([framed, above * ~thin, below * ~thin, above * thin, below * thin]).max(axis=2)


def _by_leaf(leaf: Ints) -> list[Ints]:
    return Runs.of(leaf).split(np.arange(len(leaf)))
