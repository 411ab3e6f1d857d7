"""Cuts the words and figures of passages from the original pages. This decodes, so it runs on a worker."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from docsum_gui.export.clippings import RESOLUTION, X_HEIGHTS, Clipping, Clippings, Cutout, Thumbnail
from docsum_gui.export.gauging import SAME_SIZE, Gauge, is_same_size
from docsum_gui.export.ink import on_white, straighten, warp, whiten, without_neighbours, without_underline
from docsum_gui.export.mending import mend
from docsum_gui.export.options import Options
from docsum_gui.export.passages import Kind, Passage, Rows
from docsum_gui.export.sides import columns, cores
from docsum_gui.export.tesseract import with_text
from docsum_gui.layout import Box, Graphic, Layout
from docsum_gui.pages.files import PageFile, open_source
from docsum_gui.pages.raster import Pixels, Raster
from docsum_gui.pages.source import Source
from docsum_gui.words import Ints, Opening, Words

THUMBNAIL_PIXELS = 640  # on the longer side: about 300 dpi on the sheet
FIGURE_MARGIN = 2.0  # points
DROP_CAP = 1.8  # times the size of the words that follow

# In x-heights
CAPITAL = 1.48
ASCENDER, DESCENDER = 1.65, 0.55
LONGEST_HYPHEN = 1.35  # what is longer is a dash, and stays
MARGIN = 0.6  # around a line: room to see that a stroke belongs to the next
SLACK = 0.12  # around a word's box, for soft edges


@dataclass(frozen=True)
class _Run:
    """Words of one line, cut at one scale."""

    rows: Rows
    size: float  # their x-height on the leaf
    x_height: float  # and on the sheet, in pixels
    bare: tuple[tuple[bool, bool], ...]  # whether to leave out each word's leading and trailing punctuation
    drop_cap: bool


def cut(source: Source, layout: Layout, passages: Sequence[Passage], options: Options) -> Clippings:
    clippings = _cut(source, layout, passages)
    if options.read_text and layout.words.text is None:
        return with_text(clippings, options.tesseract_language)
    return clippings


def _cut(source: Source, layout: Layout, passages: Sequence[Passage]) -> Clippings:
    """Each page is decoded once, and only if a word on it is needed."""
    words = layout.words
    usual = float(np.median(words.size)) if len(words) else 1
    plans = {passage: [list(_runs(words, span, passage.kind, usual)) for span in passage.spans] for passage in passages}
    by_page = defaultdict(set)
    for run in (run for spans in plans.values() for span in spans for run in span):
        by_page[layout.leaves[words.leaf[run.rows[0]]].page].add(run)
    cutouts: dict[_Run, list[Cutout]] = {}
    with open_source(source) as file:
        for page, runs in sorted(by_page.items()):
            raster = file.raster(page)
            gauge = Gauge(raster, layout, usual)
            cutouts.update((run, _cut_run(raster, layout, run, gauge)) for run in runs)
        return {
            passage: Clipping(
                tuple(
                    mend(words, rows, [word for run in runs for word in cutouts[run]], X_HEIGHTS[passage.kind])
                    for rows, runs in zip(passage.spans, spans, strict=True)
                ),
                tuple(_thumbnail(file, layout, figure) for figure in passage.figures),
            )
            for passage, spans in plans.items()
        }


def _runs(words: Words, span: Rows, kind: Kind, usual: float) -> Iterator[_Run]:
    if not span:
        return
    rows = np.array(span)
    size = _x_height(words, rows, kind, usual)
    dashed = words.box[rows, 2] - words.core[rows, 1] > LONGEST_HYPHEN * size
    compound = words.opening[rows[1:]].argmax(axis=1) == Opening.CAPITAL  # as in Anglo-|Saxon
    leading, trailing = np.zeros(len(rows), bool), np.append(words.continues[rows[1:]] & ~compound, False) & ~dashed
    if kind is Kind.PHRASES:
        leading[0] = trailing[-1] = True
    for run in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(words.line[rows])) + 1):
        x0, y0, x1, y1 = words.box[rows[run[0]]].tolist()
        one_letter = len(run) == 1 and x1 - x0 < 2 * (y1 - y0)
        drop_cap = one_letter and kind is not Kind.TITLE and words.size[rows[run[0]]] > DROP_CAP * size
        own = (y1 - y0) / CAPITAL if drop_cap else size
        bare = tuple(zip(leading[run].tolist(), trailing[run].tolist(), strict=True))
        yield _Run(tuple(rows[run].tolist()), own, X_HEIGHTS[kind] * RESOLUTION, bare, bool(drop_cap))


def _x_height(words: Words, rows: Ints, kind: Kind, usual: float) -> float:
    """One for a whole span, and the same for all spans in the body's font, so that the sheet looks even."""
    if kind in (Kind.TITLE, Kind.CONTENTS) and words.text is None:
        # A few words tell their x-height poorly, but a heading has capitals, and their height is plain.
        ascents = words.baseline[rows] - words.box[rows, 1]
        tall = ascents[ascents > ascents.max() / CAPITAL * SAME_SIZE]
        return float(np.median(tall)) / CAPITAL if len(tall) else usual
    size = float(np.median(words.size[rows]))
    return usual if kind in (Kind.SENTENCE, Kind.PHRASES) and is_same_size(size, usual) else size


def _cut_run(raster: Raster, layout: Layout, run: _Run, gauge: Gauge) -> list[Cutout]:
    words, rows = layout.words, np.array(run.rows)
    boxes = words.box[rows].astype(float)
    size, baselines = run.size, boxes[:, 3] if run.drop_cap else words.baseline[rows]
    if words.text and not run.drop_cap:
        size, shift = gauge.correct(rows[0], size)
        baselines = baselines + shift
        boxes[:, 1] = np.minimum(boxes[:, 1], baselines - ASCENDER * size)
        boxes[:, 3] = np.maximum(boxes[:, 3], baselines + DESCENDER * size)
    x_height, scale = run.x_height, run.x_height / size
    area = Box(*(boxes[:, :2].min(axis=0) - MARGIN * size), *(boxes[:, 2:].max(axis=0) + MARGIN * size))
    strip = straighten(raster, layout.leaves[words.leaf[rows[0]]], area, scale)
    if layout.route == "text" and 2 * np.median(strip) < int(strip.min()) + int(strip.max()):
        strip = 255 - strip  # white type on a coloured band
    strip = whiten(strip, x_height, raster.bilevel)
    strip = without_underline(strip, (baselines.max() - area.y0) * scale, x_height)
    sides, core = (boxes[:, 0::2] - area.x0) * scale, (cores(words, rows) - area.x0) * scale
    spread = columns(strip, sides, core, np.array(run.bare), x_height)
    heights = (boxes[:, 1::2] + [-SLACK * size, SLACK * size] - area.y0) * scale
    cutouts = []
    for row, (x0, x1), (y0, y1), y in zip(rows, spread, heights, (baselines - area.y0) * scale, strict=True):
        band, extent = slice(max(round(y - 0.9 * x_height), 0), round(y - 0.1 * x_height)), slice(int(y0), ceil(y1))
        piece = without_neighbours(strip[:, x0:x1], band, extent)
        cutouts.append(_trimmed(piece[extent], round(y) - extent.start, words.text[row] if words.text else ""))
    return cutouts


def _trimmed(pixels: Pixels, baseline: int, text: str) -> Cutout:
    inked = pixels < 230
    across, down = np.flatnonzero(inked.any(axis=0)), np.flatnonzero(inked.any(axis=1))
    if not len(across):
        return Cutout(np.full((1, 1), 255, np.uint8), 1, text)
    return Cutout(pixels[down[0] : down[-1] + 1, across[0] : across[-1] + 1].copy(), baseline - int(down[0]), text)


def _thumbnail(file: PageFile, layout: Layout, figure: Graphic) -> Thumbnail:
    """In colour, and upright."""
    leaf, box = layout.leaves[figure.leaf], Box(*(np.array(figure.box) + np.array([-1, -1, 1, 1]) * FIGURE_MARGIN))
    scale = THUMBNAIL_PIXELS / max(box.x1 - box.x0, box.y1 - box.y0, 72)
    zoom = scale / np.sqrt(abs(np.linalg.det(leaf.matrix[:, :2])))
    quad = leaf.quads(np.array([box]))[0]
    low = np.clip(quad.min(axis=0), 0, np.array(layout.pages[leaf.page]) - 1)
    high = np.clip(quad.max(axis=0), low + 1, layout.pages[leaf.page])
    shown = file.render(leaf.page, float(zoom), Box(*low.tolist(), *high.tolist()))
    pixels = warp(shown, leaf.matrix[:, :2] * zoom / scale, (quad[0] - low) * zoom, box, scale)
    return Thumbnail(on_white(255 - pixels if leaf.negative else pixels), leaf.page)
