"""Cuts the words and figures of passages from the original pages. This decodes, so it runs on a worker."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from docsum_gui.model.layout import Box, Graphic, Layout
from docsum_gui.model.words import Ints, Opening, Words
from docsum_gui.pages.files import PageFile, open_source
from docsum_gui.pages.source import Source
from docsum_gui.sheet.cleaning import inked_part, on_white, warp
from docsum_gui.sheet.content import Passage, PassageKind, Rows
from docsum_gui.sheet.dehyphenate import dehyphenate
from docsum_gui.sheet.options import Options
from docsum_gui.sheet.strips import WordRun, cut_run
from docsum_gui.sheet.tesseract import with_text
from docsum_gui.sheet.text_metrics import TextMetrics
from docsum_gui.sheet.word_boundaries import mark_widths
from docsum_gui.sheet.word_images import RESOLUTION, X_HEIGHTS, PassageImages, SheetImages, Thumbnail, WordImage

HEADINGS = (PassageKind.TITLE, PassageKind.CONTENTS)
THUMBNAIL_PIXELS = 640  # on the longer side: about 300 dpi on the sheet
FIGURE_MARGIN = 2.0  # points
SAME_SIZE = 1.15  # x-heights within this ratio differ only by the noise of measuring
DROP_CAP = 1.8  # times the size of the words that follow

# In x-heights
CAPITAL = 1.48  # the height of one in Times, and in most book faces
LONGEST_HYPHEN = 1.35  # what is longer is a dash, and stays


def cut(source: Source, layout: Layout, passages: Sequence[Passage], options: Options) -> SheetImages:
    clippings = _cut(source, layout, passages)
    if options.read_text and layout.words.text is None:
        return with_text(clippings, options.tesseract_language)
    return clippings


def _cut(source: Source, layout: Layout, passages: Sequence[Passage]) -> SheetImages:
    """Each page is decoded once, and only if a word on it is needed."""
    words = layout.words
    usual = float(np.median(words.size)) if len(words) else 1
    plans = {passage: [list(_runs(words, span, passage.kind, usual)) for span in passage.spans] for passage in passages}
    by_page = defaultdict(set)
    for run in (run for spans in plans.values() for span in spans for run in span):
        by_page[layout.leaves[words.leaf[run.rows[0]]].page].add(run)
    cutouts: dict[WordRun, list[WordImage]] = {}
    with open_source(source) as file:
        for page, runs in sorted(by_page.items()):
            raster = file.raster(page)
            metrics = TextMetrics(raster, layout)
            cutouts.update((run, cut_run(raster, layout, run, metrics)) for run in runs)
        return {
            passage: PassageImages(
                tuple(
                    dehyphenate(words, rows, [word for run in runs for word in cutouts[run]], X_HEIGHTS[passage.kind])
                    for rows, runs in zip(passage.spans, spans, strict=True)
                ),
                tuple(_thumbnail(file, layout, figure) for figure in passage.figures),
            )
            for passage, spans in plans.items()
        }


def _runs(words: Words, span: Rows, kind: PassageKind, usual: float) -> Iterator[WordRun]:
    if not span:
        return
    rows = np.array(span)
    size = _x_height(words, rows, kind, usual)
    dashed = mark_widths(words, rows)[:, 1] > LONGEST_HYPHEN
    compound = words.opening[rows[1:]].argmax(axis=1) == Opening.CAPITAL  # as in Anglo-|Saxon
    leading, trailing = np.zeros(len(rows), bool), np.append(words.continues[rows[1:]] & ~compound, False) & ~dashed
    if kind is PassageKind.PHRASES:
        leading[0] = trailing[-1] = True
    heading = span if kind in HEADINGS else ()
    for run in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(words.line[rows])) + 1):
        x0, y0, x1, y1 = words.box[rows[run[0]]].tolist()
        one_letter = len(run) == 1 and x1 - x0 < 2 * (y1 - y0)
        drop_cap = one_letter and kind is not PassageKind.TITLE and words.size[rows[run[0]]] > DROP_CAP * size
        own = (y1 - y0) / CAPITAL if drop_cap else size
        bare = tuple(zip(leading[run].tolist(), trailing[run].tolist(), strict=True))
        yield WordRun(tuple(rows[run].tolist()), heading, own, X_HEIGHTS[kind] * RESOLUTION, bare, bool(drop_cap))


def _x_height(words: Words, rows: Ints, kind: PassageKind, usual: float) -> float:
    """One for a whole span, and the same for all spans in the body's font, so that the sheet looks even."""
    size = float(np.median(words.size[rows]))
    if words.text:
        return size
    if kind in HEADINGS:
        # A few words tell their x-height poorly, but a heading has capitals, and their height is plain.
        ascents = words.baseline[rows] - words.box[rows, 1]
        tall = ascents[ascents > ascents.max() / CAPITAL * SAME_SIZE]
        return float(np.median(tall)) / CAPITAL if len(tall) else usual
    return (
        usual
        if kind in (PassageKind.SENTENCE, PassageKind.PHRASES) and 1 / SAME_SIZE < size / usual < SAME_SIZE
        else size
    )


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
    pixels = on_white(255 - pixels if leaf.negative else pixels)
    return Thumbnail(pixels[inked_part(pixels.min(axis=2)) or ...].copy(), leaf.page)
