"""Cuts the words and figures of passages from the original pages. This decodes, so it runs on a worker."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import cv2
import numpy as np

from docsum_gui.core.layout import Box, Graphic, Layout, Leaf, PageSize
from docsum_gui.core.quoting.quotation import Rows
from docsum_gui.core.scripts import CASED
from docsum_gui.core.words import Ints, Words
from docsum_gui.pages.files import PageFile, keep_open
from docsum_gui.pages.raster import Pixels
from docsum_gui.pages.source import Source
from docsum_gui.sheet.cleaning import on_white, page_outline, straighten, warp
from docsum_gui.sheet.excerpt import Excerpt
from docsum_gui.sheet.joining import whole_words
from docsum_gui.sheet.passages import HEADINGS, Passage, PassageKind
from docsum_gui.sheet.strips import WordRun, cut_run, mark_widths
from docsum_gui.sheet.text_metrics import TextMetrics
from docsum_gui.sheet.word_images import (
    BLANK,
    RESOLUTION,
    X_HEIGHTS,
    PassageImages,
    SheetImages,
    WordImage,
    inked_part,
)

RUNNING_TEXT = (PassageKind.SENTENCE, PassageKind.HIGHLIGHT, PassageKind.PHRASES)
THUMBNAIL_PIXELS = 640  # on the longer side: about 300 dpi on the sheet
FIGURE_MARGIN = 2.0  # points
SAME_SIZE = 1.15  # x-heights within this ratio differ only by the noise of measuring
ARABIC_SIZE = 1.15  # its letters are small for their line, and their dots must show
DROP_CAP = 1.8  # times the size of the words that follow
TALLEST = 1.7  # times the median height of a heading's words, even if most have only small letters

# In x-heights
CAPITAL = 1.48  # the height of one in Times, and in most book faces
LONGEST_HYPHEN = 1.35  # what is longer is a dash, and stays


class Cutter:
    """Cuts passages of one document. A span is cut once, however its words come to be joined."""

    def __init__(self, source: Source, layout: Layout | Excerpt) -> None:
        self._source, self._excerpt = source, layout if isinstance(layout, Excerpt) else Excerpt.whole(layout)
        self._spans: dict[tuple[PassageKind, Rows], list[WordImage]] = {}
        self._thumbnails: dict[Graphic, Pixels] = {}

    def images(self, passages: Sequence[Passage]) -> SheetImages:
        """Of whole words, ready to be set."""
        self._cut(passages, [figure for passage in passages for figure in passage.figures])
        return {passage: self._of_passage(passage) for passage in passages}

    def as_printed(self, passages: Sequence[Passage]) -> dict[int, WordImage]:
        """The image of each row that has ink and is not covered."""
        self._cut(passages, [])
        spans = ((span, self._spans[passage.kind, span]) for passage in passages for span in passage.spans)
        return {row: image for pair in spans for row, image in zip(*pair, strict=True) if not image.is_blank}

    def _of_passage(self, passage: Passage) -> PassageImages:
        cut = (self._spans[passage.kind, span] for span in passage.spans)
        spans = tuple(whole_words(self._excerpt, passage, place, images) for place, images in enumerate(cut))
        return PassageImages(spans, tuple(self._thumbnails[figure] for figure in passage.figures))

    def _cut(self, passages: Sequence[Passage], figures: Sequence[Graphic]) -> None:
        """Each page is decoded once, and only if something on it is needed."""
        excerpt, layout = self._excerpt, self._excerpt.layout
        wanted = {(passage.kind, span) for passage in passages for span in passage.spans} - self._spans.keys()
        if not (wanted or set(figures) - self._thumbnails.keys()):
            return
        plans = {(kind, span): list(_runs(excerpt, span, kind)) for kind, span in wanted}
        by_page: dict[int, set[WordRun]] = defaultdict(set)
        for run in (run for runs in plans.values() for run in runs if not layout.words.covered[run.rows[0]]):
            by_page[layout.leaves[layout.words.leaf[run.rows[0]]].page].add(run)
        cut: dict[WordRun, list[WordImage]] = {}
        file = keep_open(self._source, self._source.version())
        for page, runs in sorted(by_page.items()):
            raster = file.raster(page)
            metrics = TextMetrics(raster, layout)
            cut.update((run, cut_run(raster, layout, run, metrics)) for run in runs)
        for key, planned in plans.items():
            self._spans[key] = [image for run in planned for image in cut.get(run) or [BLANK] * len(run.rows)]
        for figure in set(figures) - self._thumbnails.keys():
            self._thumbnails[figure] = _thumbnail(file, layout, layout.leaves[figure.leaf], figure.box)


def cut_passages(source: Source, excerpt: Excerpt, passages: Sequence[Passage]) -> SheetImages:
    return Cutter(source, excerpt).images(passages)


def _runs(excerpt: Excerpt, span: Rows, kind: PassageKind) -> Iterator[WordRun]:
    """A span line by line. Covered words are runs of their own, which are never cut."""
    if not span:
        return
    words, rows = excerpt.layout.words, excerpt.own_rows(span)
    if kind is PassageKind.PART and (change := _change_of_size(words, rows)):  # "Chapter 3" and its name become alike
        yield from chain(_runs(excerpt, span[:change], kind), _runs(excerpt, span[change:], kind))
        return
    shown = rows[~words.covered[rows]]
    size = _x_height(excerpt.layout, shown, kind, excerpt.usual_size) if len(shown) else excerpt.usual_size
    breaks = np.diff(words.line[rows]) != 0
    leading, trailing = np.zeros(len(rows), bool), np.append(breaks | words.continues[rows[1:]], False)
    for place in np.flatnonzero(trailing):
        trailing[place] = mark_widths(words, rows[place])[1] <= LONGEST_HYPHEN
    if kind is PassageKind.PHRASES:
        leading[0] = trailing[-1] = True
    if excerpt.layout.leaves[words.leaf[rows[0]]].direction == "ttb":  # its marks are turned apart from its characters
        leading[:] = trailing[:] = True
    x_height = X_HEIGHTS[kind] * RESOLUTION * (ARABIC_SIZE if words.script[rows[0]] == b"Arab" else 1)
    heading = tuple(rows.tolist()) if kind in HEADINGS else ()
    for run in np.split(np.arange(len(rows)), np.flatnonzero(breaks | np.diff(words.covered[rows])) + 1):
        x0, y0, x1, y1 = words.box[rows[run[0]]].tolist()
        one_letter = len(run) == 1 and x1 - x0 < 2 * (y1 - y0)
        drop_cap = one_letter and kind is not PassageKind.TITLE and words.size[rows[run[0]]] > DROP_CAP * size
        own = (y1 - y0) / CAPITAL if drop_cap else size
        bare = tuple(zip(leading[run].tolist(), trailing[run].tolist(), strict=True))
        yield WordRun(tuple(rows[run].tolist()), heading, own, x_height, bare, bool(drop_cap))


def _change_of_size(words: Words, rows: Ints) -> int | None:
    """The place at which the first line in another size than the line before it begins."""
    starts = np.flatnonzero(np.diff(words.line[rows])) + 1
    sizes = [np.median(line) for line in np.split(words.size[rows], starts)]
    return next((int(start) for start in starts[np.abs(np.diff(np.log(sizes))) > np.log(SAME_SIZE)]), None)


def _x_height(layout: Layout, rows: Ints, kind: PassageKind, usual: float) -> float:
    """One for a whole span, and the same for all spans in the body's font, so that the sheet looks even."""
    words = layout.words
    size = float(np.median(words.size[rows]))
    if layout.leaves[words.leaf[rows[0]]].route == "text":
        return size
    if kind in HEADINGS and words.script[rows[0]].decode() in CASED:
        # A few words tell their x-height poorly, but a heading has capitals, and their height is plain.
        ascents = words.baseline[rows] - words.box[rows, 1]
        ascents = ascents[ascents <= TALLEST * np.median(ascents)]  # what is taller is an ornament or a blot
        tall = ascents[ascents > ascents.max(initial=0) / CAPITAL * SAME_SIZE]
        return float(np.median(tall)) / CAPITAL if len(tall) else usual
    return usual if kind in RUNNING_TEXT and 1 / SAME_SIZE < size / usual < SAME_SIZE else size


def _thumbnail(file: PageFile, layout: Layout, leaf: Leaf, figure: Box) -> Pixels:
    """A figure in colour, and upright. A bilevel scan has none to give, so its decoded page serves."""
    box = Box(*(np.array(figure) + np.array([-1, -1, 1, 1]) * FIGURE_MARGIN))
    scale = THUMBNAIL_PIXELS / max(box.x1 - box.x0, box.y1 - box.y0, 72)
    if leaf.route == "image" and (raster := file.raster(leaf.page)).bilevel:
        pixels = cv2.cvtColor(darkest := straighten(raster, leaf, box, scale), cv2.COLOR_GRAY2RGB)
    else:
        pixels = on_white(_rendered(file, layout.pages[leaf.page], leaf, box, scale))
        darkest = np.minimum.reduce(cv2.split(pixels))
    return leaf.as_printed(pixels[inked_part(darkest) or ...]).copy()


def _rendered(file: PageFile, page: PageSize, leaf: Leaf, area: Box, scale: float) -> Pixels:
    """An area of a leaf as a viewer shows it, at `scale` pixels to its unit."""
    zoom = scale / np.sqrt(abs(np.linalg.det(leaf.steps(area))))
    outline = page_outline(leaf, area)
    low = np.clip(outline.min(axis=0), 0, np.array(page) - 1)
    high = np.clip(outline.max(axis=0), low + 1, page)
    shown = file.render(leaf.page, float(zoom), Box(*low.tolist(), *high.tolist()))
    pixels = warp(shown, np.array([zoom, zoom]), low * zoom, leaf, area, scale)
    return 255 - pixels if leaf.negative else pixels
