"""Where a line stands: in its column, on its leaf, beside pictures, and among the prose and headings of the whole."""

import numpy as np

from docsum_gui.core.arrays import Runs, ranges, shifted
from docsum_gui.core.words import Bools, Floats, Ints
from docsum_gui.structure.layout.blocks import BODY_SIZE, Segmentation
from docsum_gui.structure.layout.leaves import Leaves
from docsum_gui.structure.layout.lines import LEAF_APART, NONE
from docsum_gui.structure.roles.classifiers import Features

MOST_GRAPHICS = 100  # on a leaf; the rest are specks
EARLY = ("abstract", "keywords", "introduction")  # sought near the start, and the others after it
LATE = ("conclusion", "thanks", "declaration", "references")
OPENING_PROSE = 600  # in the units of WordLines.prose: about two pages, past which no front matter runs


def place_features(leaves: Leaves, looks: Features) -> Features:
    """`looks` are the features of the lines themselves."""
    segments = leaves.segments
    boxes = segments.blocks.bounds(leaves.lines.box)
    return (
        _in_column(segments, boxes, leaves.zoom)
        | _on_leaf(leaves)
        | _by_graphics(segments, boxes)
        | _in_whole(leaves, looks)
    )


def _in_column(segments: Segmentation, boxes: Floats, zoom: Floats) -> Features:
    """How each line lies in the column of running text that is nearest to it."""
    lines, font, blocks = segments.lines, segments.font, segments.blocks
    start, size = (blocks.mean(column, lines.prose + 1e-6) for column in (lines.x0, lines.size / zoom))
    is_text = (np.abs(np.log(size / font.size)) < BODY_SIZE) & (blocks.lengths > 2) & (blocks.sum(lines.prose) > 1)
    (x0, y0, x1, y1), leaf, texts = boxes.T, lines.leaf[blocks.first], np.flatnonzero(is_text)
    own, other = _on_one_leaf(leaf, leaf[texts])
    other = texts[other]
    shared = np.minimum(x1[own], x1[other]) > np.maximum(x0[own], start[other])
    down, up = y0[other] - y1[own], y0[own] - y1[other]
    column, nearest_last = np.arange(len(blocks)), np.argsort(-np.maximum(down, up) - LEAF_APART * ~shared)
    column[own[nearest_last]] = other[nearest_last]
    inside, above, below = (
        np.bincount(own[shared & side], minlength=len(blocks))[blocks.index] > 0 for side in (True, up > 0, down > 0)
    )
    left, right = (
        (lines.x0 - start[column][blocks.index]) / font.size,
        (x1[column][blocks.index] - lines.x1) / font.size,
    )
    return {
        "in a column": inside,
        "text above": above,
        "text below": below,
        "small print at the foot": np.tanh(12 * np.log(font.size / size)).clip(0)[blocks.index] * (above & ~below),
        "from the column's left": np.tanh(left / 8),
        "from the column's right": np.tanh(right / 8),
        "flush left": np.exp(-(left**2)) * inside,
        "centred": np.exp(-((left - right) ** 2) / 8) * (left > 2),
        "beside the text": segments.in_side_block,
        "parted": segments.parted,
    }


def _on_leaf(leaves: Leaves) -> Features:
    """How near each line is to the head or the foot, and what the leaves around it say of it."""
    lines, leaf, (from_head, from_foot) = leaves.lines, leaves.runs.index, leaves.depths
    foot = leaves.around(leaves.runs.max(np.where(leaves.is_text, lines.baseline, 0)), 0.7)
    return {
        "over the type area": np.tanh((leaves.usual_top[leaf] - lines.baseline) / leaves.pitch[leaf]).clip(0),
        "under the type area": np.tanh((lines.baseline - foot[leaf]) / leaves.pitch[leaf]).clip(0),
        "at the top": np.exp(-from_head.clip(0)),
        "at the bottom": np.exp(-from_foot.clip(0)),
        "height": lines.baseline / leaves.heights[leaf],
        "opens its leaf": leaves.runs.opens,
        "running": leaves.running,
        "beside a number": leaves.has_folio,
        "in contents": leaves.in_contents,
        "worded": leaves.worded,
        "text of its leaf": leaves.is_text,
    }


def _by_graphics(segments: Segmentation, boxes: Floats) -> Features:
    """Whether each line is framed, or next to a picture or a rule, as side boxes, captions and footnotes are."""
    lines, pitch, blocks = segments.lines, segments.font.pitch, segments.blocks
    widest = [own[np.argsort(own[:, 0] - own[:, 2])[:MOST_GRAPHICS]] for own in segments.graphics]
    graphics, leaf = np.concatenate(widest), lines.leaf[blocks.first]
    own, other = _on_one_leaf(leaf, np.repeat(np.arange(len(widest)), list(map(len, widest))))
    (x0, y0, x1, y1), (left, top, right, bottom) = boxes[own].T, graphics[other].T
    shared = (np.minimum(x1, right) > np.maximum(x0, left)) & (right - left > 3 * pitch)
    thin, middle = bottom - top < pitch, (y0 + y1) / 2
    above = np.exp(-(y0 - bottom).clip(0) / (3 * pitch)) * (shared & (bottom < middle))
    below = np.exp(-(top - y1).clip(0) / (3 * pitch)) * (shared & (top > middle))
    framed = shared & (top < y0 + pitch) & (y1 - pitch < bottom) & (left < x0 + pitch) & (right > x1 - pitch) & ~thin
    prose = blocks.sum(lines.prose * segments.in_body_font)
    # A border round all the text sets nothing apart.
    framed &= np.bincount(other, prose[own] * framed)[other] < 0.8 * np.bincount(leaf, prose)[leaf[own]] + 1
    pairs = {
        "framed": framed,
        "picture above": above * ~thin,
        "picture below": below * ~thin,
        "rule above": above * thin,
        "rule below": below * thin,
    }
    found, runs = np.zeros((len(pairs), len(blocks)), np.float32), Runs.of(own)
    found[:, own[runs.first]] = np.maximum.reduceat(np.array(list(pairs.values())), runs.first, axis=1)
    return dict(zip(pairs, found[:, blocks.index], strict=True))


def _on_one_leaf(leaf: Ints, other: Ints) -> tuple[Ints, Ints]:
    """Every pair of one thing and another that share a leaf, given the leaves of both kinds in order."""
    first, stop = np.searchsorted(other, leaf), np.searchsorted(other, leaf, "right")
    return np.repeat(np.arange(len(leaf)), stop - first), ranges(first, stop - first)


def _in_whole(leaves: Leaves, looks: Features) -> Features:
    """Among the leaves, the prose, and the headings that were spotted."""
    lines, passages, blocks, runs = leaves.lines, leaves.segments.passages, leaves.segments.blocks, leaves.runs
    prose = lines.prose * np.exp(-4 * looks["block size, closely"] ** 2) + 1e-6
    before = np.cumsum(prose, dtype=float) - prose
    other = (lines.prose - prose) * (looks["passage lines"] > 0.6) * (looks["block width"] > 0.7)
    worded = lines.size * (lines.runs.lengths > 2)
    opening = before[runs.first][runs.index] < 20
    titled = passages.opens & (looks["passage lines"] < 0.35) & (looks["passage width"] < 0.8)
    titled &= (looks["bold"] > 0.4) | (looks["size"] > 0.2) | (looks["CAPITALS words"] > 0.5)
    place = {
        "first leaf": runs.index == 0,
        "first two leaves": runs.index < 2,
        "no prose on earlier leaves": opening,
        "share of prose before": before / prose.sum(),
        "prose before": np.tanh(before[passages.first][passages.index] / 100),
        "other prose before": np.tanh((np.cumsum(other) - other)[blocks.first][blocks.index] / 40),
        "much prose before": np.tanh(before / OPENING_PROSE),
        "prose after": np.tanh((prose.sum() - before)[passages.last][passages.index] / 100),
        "beside the largest on the leaf": np.tanh(4 * np.log(lines.size / runs.max(worded).clip(1)[runs.index])),
        "beside the largest at the start": np.tanh(4 * np.log(lines.size / worded[opening].max(initial=1))),
        "headed passages before": np.tanh(np.cumsum(titled & (shifted(looks["passage lines"], 1) > 0.4)) / 2),
    }
    for name in ("size, closely", "LOWER words", "common words", "initials"):
        place[f"{name} ahead"], place[f"{name} behind"] = _either_side(looks[name], lines.runs.lengths**2.0)
    return place | _section_cues(passages, looks, before < min(0.4 * prose.sum(), OPENING_PROSE))


def _section_cues(passages: Runs, looks: Features, early: Bools) -> Features:
    found = {}
    set_off = (looks["width"] < 0.7) | (looks["first word stands out"] > 0.4) | (looks["first ends COLON"] > 0.5)
    opens = passages.opens & (looks["opens LOWER"] < 0.5)
    for name in EARLY + LATE:
        heads = opens & looks[f"leads {name}"] & (early if name in EARLY else ~early)
        heads &= set_off | (name in ("abstract", "keywords", "thanks"))
        last = np.maximum.accumulate(np.where(heads, passages.index, NONE))
        found[f"just after {name}"] = (last != NONE) * np.exp((last - passages.index).clip(-99) / 3.5)
        found[f"after {name}"] = last != NONE
        if name in EARLY:
            found[f"before {name}"] = (last == NONE) & heads.any()
    return found


def _either_side(values: Floats, weights: Floats, reach: int = 40) -> tuple[Floats, Floats]:
    """The weighted means over so many lines from each line on, and up to it."""
    total, weight = (np.convolve(part, np.ones(reach)) for part in (values * weights, weights))
    means = total / weight
    return means[reach - 1 :], means[: len(values)]
