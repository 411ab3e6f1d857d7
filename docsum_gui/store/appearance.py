"""What a file's pages look like, in a few numbers, and which pages of two files look the same.

Both descriptions of a page are stored with the reader's work, so neither may change. No page can be read from them.
"""

import hashlib
import logging
import zlib
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Floats
from docsum_gui.pages.raster import DamagedPage
from docsum_gui.pages.source import Source

if TYPE_CHECKING:
    import pymupdf

    from docsum_gui.pages.files import PageFile

log = logging.getLogger(__name__)

GRID = 16  # cells along each side of a page, in which the area of its words is measured
CELLS, CELL_PIXELS = 14, 32  # likewise for its ink, at about 45 dpi: enough to tell one digit from another
PROJECTIONS = 6  # of each cell on a fixed random pattern; they keep distances (Johnson and Lindenstrauss)
STEP = 0.002  # of a stored projection; a cell of text gives some 1,200 steps, and another digit in it 30
BLUR = 1.5  # pixels; it hides how the page was resampled
AREAS = np.dtype((np.uint8, GRID**2))
PAGE = np.dtype([("ink", "<i2", (CELLS * CELLS, PROJECTIONS)), ("fields", "<u4"), ("typed", "<u8")])

NEAR = 0.1  # relative distance of two pages' word areas: most resampled pages are within it, and two of one series not
BATCH = 2000  # pages that are compared at once, which bounds the memory
INKED = 150  # steps; a cell with less holds paper or a speck
ROUNDING = 4  # steps, by which equal cells may differ
# Noise is the relative distance of the median cell. Two scans of one form that happen to lie within a point of each
# other have as little as a page that was resampled, so that much is allowed only where such luck is unlikely.
FAINT_NOISE, RESAMPLING_NOISE = 0.01, 0.25
SEVERAL = 3  # pages
# A cell is altered if it differs by that many times the noise, in a short and in a long file, or by that share.
OUTLIER, OUTLIER_OF_SEVERAL, ALTERED = 6, 12, 0.6

Pages = NDArray[Any]  # of PAGE
WordAreas = NDArray[np.uint8]  # of AREAS


class PageMatch(NamedTuple):
    """Where a page is in another file."""

    page: int
    turns: int  # clockwise quarter turns that it has been given there


def word_areas(layout: Layout) -> WordAreas:
    """The share of each cell that words take. It comes free with an analysis, and rules out nearly all other files."""
    rows, edges = np.arange(len(layout.words)), np.linspace(0, 1, GRID + 1, dtype=np.float32)
    pages = layout.pages_of(rows)
    boxes = (layout.page_boxes(rows) / np.tile(np.array(layout.pages)[pages], 2)).astype(np.float32)
    areas = np.zeros((len(layout.pages), GRID, GRID))
    for own in np.split(rows, np.flatnonzero(np.diff(pages)) + 1) if len(rows) else ():
        across, down = (np.diff(edges.clip(boxes[own, side, None], boxes[own, side + 2, None])) for side in (0, 1))
        areas[pages[own[0]]] += down.T @ across * GRID**2
    return (255 * areas.clip(0, 1)).round().astype(np.uint8).reshape(len(areas), -1)


def may_share_pages(areas: WordAreas, others: Sequence[WordAreas]) -> list[bool]:
    """For each other file, whether words lie alike on at least half of the shorter one's pages that have any."""
    own, *others = (pages[pages.any(axis=1)] for pages in (areas, *others))
    turned = np.concatenate([np.rot90(own.reshape(-1, GRID, GRID), turns, (1, 2)) for turns in range(4)])
    turned, near = turned.reshape(-1, GRID**2).astype("f4"), []
    pages, sizes = np.concatenate([own[:0], *others]), (turned**2).sum(axis=1)
    for some in (pages[start : start + BATCH].astype("f4") for start in range(0, len(pages), BATCH)):
        both = (some**2).sum(axis=1)[:, None] + sizes
        near += (both - 2 * some @ turned.T < NEAR**2 * both / 2).any(axis=1).tolist()
    flags = iter(near)
    counts = ((sum(islice(flags, len(other))), len(other)) for other in others)
    return [2 * alike >= min(len(own), count) > 0 or len(own) == count == 0 for alike, count in counts]


def describe_pages(source: Source) -> Pages:
    """Each page as it is, and turned back by one, two and three quarters: (4, pages). Comments are no part of it."""
    import cv2

    from docsum_gui.pages.files import open_source

    noise = hashlib.shake_128(b"docsum").digest(CELL_PIXELS**2 * PROJECTIONS // 8)
    patterns = np.unpackbits(np.frombuffer(noise, np.uint8)).reshape(-1, PROJECTIONS).astype("f4")
    patterns = 2 * (patterns - patterns.mean(axis=0)) / np.sqrt(PROJECTIONS) / STEP  # blind to the paper's shade
    with open_source(source) as file:
        pages = np.zeros((4, len(file.sizes)), PAGE)
        for number in range(len(file.sizes)):
            try:
                grey, pages["fields"][:, number], pages["typed"][:, number] = _shown(file, number)
            except DamagedPage as error:
                log.info("A page counts as blank: %s", error)
                continue
            small = cv2.resize(grey, (CELLS * CELL_PIXELS,) * 2, interpolation=cv2.INTER_AREA)
            small = cv2.GaussianBlur(small, (0, 0), BLUR)
            for turns in range(4):
                cells = np.rot90(small, turns).reshape(CELLS, CELL_PIXELS, CELLS, CELL_PIXELS).swapaxes(1, 2)
                pages["ink"][turns, number] = (cells.reshape(CELLS**2, -1) @ patterns).round()
    return pages


def inked(pages: Pages) -> list[int]:
    """The pages that are not blank."""
    return np.flatnonzero((np.linalg.norm(pages["ink"].astype("f4"), axis=-1) > INKED).any(axis=-1)).tolist()


def match_pages(old: Pages, new: Pages, same_name: bool) -> tuple[dict[int, PageMatch], dict[int, PageMatch]]:
    """Where the old file's pages are in the new one: those that are the same, and those that have been altered."""
    wanted, present = inked(old), inked(new[0])
    several = min(len(wanted), len(present)) >= SEVERAL
    limits = RESAMPLING_NOISE if several or same_name else FAINT_NOISE, OUTLIER_OF_SEVERAL if several else OUTLIER
    ways = [PageMatch(page, turns) for turns in range(4) for page in present]
    directions = new["ink"][:, present].reshape(len(ways), PAGE["ink"].shape[0] * PROJECTIONS).astype("f4")
    directions /= np.linalg.norm(directions, axis=1, keepdims=True).clip(1)
    found, altered, taken, last = dict[int, PageMatch](), dict[int, PageMatch](), set[int](), -1
    for page in wanted:
        ink = old["ink"][page].astype("f4").ravel()
        alike = [ways[way] for way in np.flatnonzero(directions @ ink > np.linalg.norm(ink) / 2)]
        for match in sorted(alike, key=lambda match: match.page < last):  # pages that repeat keep their order
            if (
                match.page not in taken
                and (same := _same(old[page], new[match.turns, match.page], *limits)) is not None
            ):
                (found if same else altered).setdefault(page, match)
                if same:
                    taken.add(last := match.page)
                    break
    return found, {page: match for page, match in altered.items() if page not in found and match.page not in taken}


def _same(old: Any, new: Any, max_noise: float, outlier: float) -> bool | None:
    """True if two pages differ only by noise, False if they do but for a few places, and None if they are unrelated."""
    one, other = old["ink"].astype("f4"), new["ink"].astype("f4")
    sizes = np.linalg.norm([one, other], axis=2)
    cells = sizes.max(axis=0) > INKED
    gain = np.median(sizes[1, cells] / sizes[0, cells].clip(1))  # the contrast may have been changed
    distances, size = np.linalg.norm(gain * one - other, axis=1), np.maximum(gain * sizes[0], sizes[1]).clip(1)
    if not gain or (noise := np.median(distances[cells] / size[cells])) > max_noise:
        return None
    allowed = min(outlier * noise, ALTERED) * np.maximum(size, np.median(size[cells])) + ROUNDING
    retyped = old["typed"] & ~new["typed"] and new["typed"] & ~old["typed"]
    return bool((distances < allowed).all() and old["fields"] == new["fields"] and not retyped)


def _shown(file: "PageFile", number: int) -> tuple[Floats, int, int]:
    """A page's pixels from 0 to 1 without its annotations, and what has been filled in on it."""
    scale = 2 * CELLS * CELL_PIXELS / min(file.sizes[number])
    scale = min(scale, 8 * CELLS * CELL_PIXELS / max(file.sizes[number]))  # a till roll
    if (page := file.pdf_page(number)) is None:
        pixels, filled = file.render(number, scale), (0, 0)
    else:
        pixels, filled = file.read_pdf_page(number, lambda page: _contents(page, scale))[0], _filled_in(page)
    return (pixels[..., 0].astype("f4") + pixels[..., 1]) / 510, *filled  # without blue, a yellow marker is white


def _contents(page: "pymupdf.Page", scale: float) -> NDArray[np.uint8]:
    import pymupdf

    exact = pymupdf.Matrix(*(max(round(side * scale), 1) / side for side in (page.rect.width, page.rect.height)))
    pixmap = page.get_pixmap(matrix=exact, annots=False)
    return np.array(pixmap.samples_mv, np.uint8).reshape(pixmap.h, pixmap.w, 3)


def _filled_in(page: "pymupdf.Page") -> tuple[int, int]:
    """A checksum of the values of a form's fields, and a bit for each text that has been typed onto the page."""
    import pymupdf

    fields = (field for field in page.widgets() if field.field_type != pymupdf.PDF_WIDGET_TYPE_SIGNATURE)
    values = sorted(f"{one.field_name} {one.field_value}" for one in fields if one.field_value not in (None, "", "Off"))
    typed = (annotation.info["content"] for annotation in page.annots([pymupdf.PDF_ANNOT_FREE_TEXT]))
    return _checksum("\n".join(values)), sum({1 << _checksum(text) % 64 for text in typed})


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
