"""Cuts a run of words out of one line, and finds where each begins and ends in its ink."""

from dataclasses import dataclass
from math import ceil, inf

import numpy as np

from docsum_gui.core.layout import Box, Layout
from docsum_gui.core.quoting.quotation import Rows
from docsum_gui.core.quoting.writing import has_unspaced
from docsum_gui.core.scripts import CASED, UNSPACED
from docsum_gui.core.words import Floats, Ints, Words
from docsum_gui.pages.raster import Pixels, Raster
from docsum_gui.pages.text.word_forms import word_form
from docsum_gui.sheet.cleaning import STROKE, straighten, whiten, without_neighbours, without_underline
from docsum_gui.sheet.text_metrics import TextMetrics
from docsum_gui.sheet.word_images import WordImage, trimmed

# In x-heights
# Of ink above and below the baseline, where a box may be too tight: in alphabets, in Chinese, and in Arabic or Hindi
REACH, SQUARE_REACH, DOTTED_REACH = (1.65, 0.55), (1.75, 0.25), (1.8, 0.8)
MARGIN = 0.6  # around a line: room to see that a stroke belongs to the next
HEADROOM = 1.9  # above the baseline, also where no letter is tall: room for dots and accents
SLACK = 0.12  # around a word's box, for soft edges
BAR_EDGE = 3  # pixels beyond a bar's box that its soft edge reaches

DRIFT_COST = 0.12  # of a gap's width, for each unit that it lies from where the text layer has a space
# In x-heights
MAX_DRIFT = 3.5  # how far an OCR layer may misplace the side of a word: some three letters
CLEAR_SPACE = 0.6  # a gap this wide is surely a space
OVERHANG = 0.24  # of an italic f or a soft edge beyond the word's box
SEARCH = 0.35  # either side of where a mark is expected to begin, for the white before it
MARK_WIDTH = 0.62  # of a hyphen, bracket or quote
STOP_WIDTH = 0.42  # of a period or comma
WIDE_MARK = 2.1  # of one that has a character's square to itself


@dataclass(frozen=True)
class WordRun:
    """Words of one line, cut at one scale."""

    rows: Rows
    heading: Rows  # the title or heading that they are part of, if any
    size: float  # their x-height on the leaf
    x_height: float  # and on the sheet, in pixels
    bare: tuple[tuple[bool, bool], ...]  # whether each word's leading and trailing punctuation may have to go
    drop_cap: bool


def cut_run(raster: Raster, layout: Layout, run: WordRun, metrics: TextMetrics) -> list[WordImage]:
    """One image for each row, as it is printed."""
    words, rows, x_height = layout.words, np.array(run.rows), run.x_height
    boxes = words.box[rows].astype(float)
    size, baselines = run.size, boxes[:, 3] if run.drop_cap else words.baseline[rows]
    leaf = layout.leaves[words.leaf[rows[0]]]
    script = words.script[rows[0]].decode()
    is_cased = script in CASED  # other scripts have no x-line, and long strokes under the baseline
    doubtful = leaf.route == "text" and is_cased and not run.drop_cap  # boxes from a text layer, not from the ink
    if doubtful:
        size, baselines = metrics.size(size, run.heading), metrics.baselines(rows, size)
    if doubtful or not is_cased:
        above, below = REACH if is_cased else SQUARE_REACH if script in UNSPACED else DOTTED_REACH
        boxes[:, 1] = np.minimum(boxes[:, 1], baselines - above * size)
        boxes[:, 3] = np.maximum(boxes[:, 3], baselines + below * size)
    margin, scale = np.array([MAX_DRIFT if doubtful else MARGIN, MARGIN]) * size, x_height / size
    area = Box(*(boxes[:, :2].min(axis=0) - margin), *(boxes[:, 2:].max(axis=0) + margin))
    area = area._replace(y0=min(area.y0, float(baselines.min()) - HEADROOM * size))
    boxes, baselines = (boxes - np.tile(area[:2], 2)) * scale, (baselines - area.y0) * scale

    strip = straighten(raster, leaf, area, scale)
    _erase_bars(strip, words, rows[0], area, scale)
    if _is_light_on_dark(strip[:, int(boxes[0, 0]) : ceil(boxes[-1, 2]) + 1]):
        strip = 255 - strip
    strip = whiten(strip, x_height, raster.bilevel)
    strip = without_underline(strip, baselines.max(), x_height) if is_cased else strip
    sides = boxes[:, 0::2]
    if script in UNSPACED and leaf.direction == "ltr":  # the dot between two names may be in the box of neither
        sides[:-1, 1] = np.where(
            np.diff(rows) == 1, np.maximum(sides[:-1, 1], sides[1:, 0] - x_height / 2), sides[:-1, 1]
        )
    if doubtful:
        top, bottom = np.median(baselines) + np.array([-1.45, 0.05]) * x_height
        sides = on_ink(strip[round(top) : round(bottom)], sides, x_height)

    fills_square = leaf.route == "text" and script in UNSPACED  # so its neighbour is right beside
    spread = columns(strip, sides, 0 if fills_square else OVERHANG * x_height)
    bands = np.maximum(baselines[:, None] + np.array([-0.9, -0.1]) * x_height, 0).round().astype(int)
    extents = np.maximum(boxes[:, 1::2] + np.array([-SLACK, SLACK]) * x_height + np.array([0, 1]), 0).astype(int)
    if run.heading or not is_cased or not raster.bilevel or not _stand_clear(strip, spread, extents):
        strip, extents = without_neighbours(strip, spread, bands, extents, is_cased)
    images, right = [], -inf
    for place, ((x0, x1), (y0, y1)) in enumerate(zip(spread.tolist(), extents.tolist(), strict=True)):
        piece = strip[:, x0:x1]
        core: tuple[int | None, int | None] = (None, None)
        if any(run.bare[place]):
            core = core_columns(piece, sides[place] - x0, mark_widths(words, rows[place]) * run.bare[place], x_height)
        image = trimmed(piece[y0:y1], round(baselines[place]) - y0, core)
        own = x_height if run.drop_cap else float(words.size[rows[place]]) * scale
        images.append(image._replace(x_height=own, gap=x0 + image.gap - right))
        right = -inf if image.is_blank else x0 + image.gap + image.pixels.shape[1]
    return images


def _stand_clear(strip: Pixels, spread: Ints, extents: Ints) -> bool:
    """Whether no stroke crosses the top or the bottom of any word's box. Most lines are so, and need no cleaning."""
    last = len(strip) - 1
    edges = (
        strip[min(y, last), x0:x1] for (x0, x1), ys in zip(spread.tolist(), extents.tolist(), strict=True) for y in ys
    )
    return bool(np.concatenate(list(edges)).min(initial=255) >= STROKE)


def _erase_bars(strip: Pixels, words: Words, row: int, area: Box, scale: float) -> None:
    """Paint paper over the covered words of a row's line, so that no sliver of a bar clings to its neighbour."""
    line = slice(*np.searchsorted(words.line, [words.line[row], words.line[row] + 1]))
    for x0, x1 in ((words.box[line][words.covered[line], 0::2] - area.x0) * scale).tolist():
        strip[:, max(int(x0) - BAR_EDGE, 0) : max(ceil(x1) + BAR_EDGE, 0)] = np.quantile(strip[::4, ::4], 0.8)


def _is_light_on_dark(strip: Pixels) -> bool:
    """As a heading on a coloured band is."""
    return bool(strip.size and 2 * np.median(strip) < int(strip.min()) + int(strip.max()))


def mark_widths(words: Words, row: int) -> Floats:
    """The punctuation before and after a word, in x-heights. With text, its spelling tells."""
    if words.text is None:
        return np.asarray(np.abs(words.core[row] - words.box[row, 0::2]) / words.size[row])
    before, _, after = words.text[row].partition(word_form(words.text[row]).core or words.text[row])
    return np.array([_width(before), _width(after)])


def on_ink(band: Pixels, claimed: Floats, x_height: float) -> Floats:
    """The sides of words as their ink has them. An OCR layer's may be some letters out.

    Neighbours part at one gap, the widest near where the layer has a space, so no ink is lost or cut twice.
    """
    blank = np.concatenate([[False], (band >= STROKE).all(axis=0), [False]])
    starts, stops = np.flatnonzero(np.diff(blank)).reshape(-1, 2).T
    if len(starts) < 2:
        return claimed
    spaces = np.sort(np.concatenate([claimed[:1, 0], claimed.ravel(), claimed[-1:, 1]]).reshape(-1, 2))
    drift = np.maximum(np.maximum(starts - spaces[:, 1:], spaces[:, :1] - stops), 0)
    middles = np.concatenate([[-np.inf], claimed.mean(axis=1), [np.inf]])[:, None]
    beyond = (stops < middles[:-1]) | (starts > middles[1:])  # the far side of either word
    gaps = (np.minimum(stops - starts, CLEAR_SPACE * x_height) - DRIFT_COST * drift - x_height * beyond).argmax(axis=1)
    sides = np.column_stack([stops[gaps[:-1]], starts[gaps[1:]]]).astype(float)
    return sides if (np.diff(gaps) >= 0).all() and gaps[-1] > gaps[0] else claimed


def columns(strip: Pixels, sides: Floats, overhang: float) -> Ints:
    """(n, 2): each word's first column and the one after its last.

    A cut lies a little outside the word, but never past halfway to its neighbour.
    """
    cuts = sides + overhang * np.array([-1, 1])
    between = (sides[:-1, 1] + sides[1:, 0]) / 2
    cuts[:-1, 1] = np.minimum(np.maximum(between, sides[:-1, 1]), cuts[:-1, 1])
    cuts[1:, 0] = np.minimum(np.maximum(between, cuts[1:, 0]), sides[1:, 0])
    left = np.minimum(np.maximum(cuts[:, 0].round(), 0), strip.shape[1] - 1)
    return np.column_stack([left, np.maximum(cuts[:, 1].round(), left + 1)]).astype(int)


def core_columns(word: Pixels, sides: Floats, marks: Floats, x_height: float) -> tuple[int | None, int | None]:
    """On each side of a word that has punctuation, the whitest column near where its `marks` begin."""

    def whitest(side: float, mark: float) -> int | None:
        if abs(mark) <= OVERHANG / 2:
            return None
        reach, expected = int(min(SEARCH, 0.7 * abs(mark)) * x_height), side + mark * x_height
        near = np.clip(round(expected) + np.arange(-reach, reach + 1), 0, word.shape[1] - 1)
        ink = (255 - word[:, near]).sum(axis=0) + 40 * np.abs(near - expected)  # of equals, the nearest
        return int(near[ink.argmin()])

    return whitest(sides[0], marks[0]), whitest(sides[1], -marks[1])


def _width(marks: str) -> float:
    return sum(STOP_WIDTH if mark in ".,;:،؛" else WIDE_MARK if has_unspaced(mark) else MARK_WIDTH for mark in marks)
