"""Finds what a page holds and does not show: words, and the pixels and drawn letters beneath its covers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pymupdf
from pymupdf import mupdf

from docsum_gui.core.layout import Box
from docsum_gui.core.words import GAP, Floats
from docsum_gui.pages.files import PageFile
from docsum_gui.pages.pdf.drawing import shown_drawing
from docsum_gui.pages.raster import LEGIBLE, Pixels, Raster

LOOK_SIDE = 1200  # pixels along a page, at which a lost letter shows
SCAN_SHARE = 0.5  # of a page; with more under pictures it is a scan, and its text is some program's reading
CROPPED = 0.1  # of a scan; less is its margin
COVER_SHARE = 0.4  # of a page; a larger image is a layer of the scan
THINNEST_COVER = 3.5  # points; a rule or a scale bar is thinner
DARK = 100  # grey
FLAT_BAR, FLAT_PATCH = 0.7, 0.99  # the shares that have one shade: a bar may bear a label, and paper is mostly white
FAINTEST_WORD = 0.3  # of the contrast of a page's clear words; a bar with specks has less
GRAIN = 5  # grey levels, as a standard deviation
SAMPLES = np.arange(1, 201)[:, None] * [0.7549, 0.5698] % 1  # points spread evenly over a word, in no rows
BAR_SHAPE = 2  # width to height; a squarer block on a drawing is the key to a chart
CURVES_OF_A_WORD = 16  # the fewest; a dot in a chart has four
WORD = re.compile(r"\w{3,}")


class Hidden(NamedTuple):
    """What one page holds and does not show. Boxes are on the page as it is shown."""

    text: list[Box]  # the x-bands of hidden words
    covers: list[Box]  # whatever lies on a picture or on drawn letters
    secret: frozenset[str]  # the words in those places
    shown: frozenset[str]  # the others
    scanned: bool  # all its text goes, since OCR's words may lie anywhere near their print
    has_text: bool


def find_hidden(file: PageFile, number: int, page: pymupdf.Page, concealing: bool, gaps: list[Box]) -> Hidden | None:
    """`concealing` and `gaps` are what the analysis found: that the page hides print, and the bars in its text."""
    painted = page.get_bboxlog()
    kinds, boxes = np.array([kind for kind, _ in painted], str), _as_shown(page, [box for _, box in painted])
    pictures = boxes[np.char.startswith(kinds, "fill-im")].reshape(-1, 2, 2)
    whole, shown = (
        np.ptp(corners, axis=1).prod(axis=1).sum() for corners in (pictures, pictures.clip(0, page.rect[2:]))
    )
    scanned = bool(shown > SCAN_SHARE * abs(page.rect))
    has_text = bool(np.char.endswith(kinds, "text").any())
    covers, text = [*redaction_marks(page), *_covers_on_pictures(page, kinds, boxes, scanned)], []
    if scanned and shown < (1 - CROPPED) * whole:
        covers.append(Box(0, 0, 0, 0))  # what is cropped off has no place on the page
    if scanned and (concealing or has_text):
        covers += (raster := file.raster(number)).hidden
        text += [*gaps, *_words_without_print(page, raster)] if has_text else []
    if has_text and (concealing or covers or text or gaps):
        from docsum_gui.pages.text.layer import hidden_words  # which an ordinary copy need not load

        text += [Box(*box) for box in hidden_words(page).tolist()]
    if not (text or covers):
        return None
    words, boxes = placed_words(page)
    thirds = (boxes[:, 2:] - boxes[:, :2]) / 3
    places = np.array([*text, *covers])[:, None]
    hit = ((places[..., :2] < boxes[:, 2:] - thirds) & (places[..., 2:] > boxes[:, :2] + thirds)).all(2).any(0)
    secret, others = (_folded(np.array(words, object)[which]) for which in (hit, ~hit))
    return Hidden(text, covers, secret, others, scanned, has_text)


def words_of(page: pymupdf.Page, flags: int = 0) -> frozenset[str]:
    """The words of three letters or more that a page holds, in small letters."""
    return _folded([page.get_text(flags=flags, clip=pymupdf.INFINITE_RECT())])


def without(words: frozenset[str], text: str) -> str:
    """The text with a gap for each of those words."""
    return WORD.sub(lambda word: GAP if word[0].casefold() in words else word[0], text)


def _folded(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(WORD.findall(" ".join(texts).casefold()))


def placed_words(page: pymupdf.Page) -> tuple[list[str], Floats]:
    """All the words that a page holds, and their boxes on it as it is shown."""
    words = page.get_text("words", clip=pymupdf.INFINITE_RECT())
    return [word[4] for word in words], _as_shown(page, [word[:4] for word in words])


def _as_shown(page: pymupdf.Page, boxes: Sequence[Sequence[float]]) -> Floats:
    """PyMuPDF's boxes, which are those of the page before it is turned, on the page as it is shown."""
    turn = np.reshape(page.rotation_matrix, (3, 2))
    return np.sort(np.array(boxes, float).reshape(-1, 2, 2) @ turn[:2] + turn[2], axis=1).reshape(-1, 4)


def redaction_marks(page: pymupdf.Page) -> list[Box]:
    """Where a page is marked for a redaction that was never applied."""
    return [Box(*mark.rect * page.rotation_matrix) for mark in page.annots([mupdf.PDF_ANNOT_REDACT])]


def _words_without_print(page: pymupdf.Page, raster: Raster) -> list[Box]:
    """Where a scan's text has a word and its pixels are all one shade: it was blacked out or erased after OCR."""
    words, boxes = placed_words(page)
    boxes = boxes[np.array([bool(WORD.search(word)) for word in words], bool)]
    if not len(boxes):
        return []
    inset = (boxes[:, 2:] - boxes[:, :2]).min(axis=1, keepdims=True) / 4
    low, high = boxes[:, None, :2] + inset[:, None], boxes[:, None, 2:] - inset[:, None]
    x, y = ((low + (high - low) * SAMPLES) * raster.shape[::-1] / raster.size).astype(int).transpose(2, 0, 1)
    contrasts = raster.pixels[y.clip(0, raster.shape[0] - 1), x.clip(0, raster.shape[1] - 1)].std(axis=1)
    least = max(FAINTEST_WORD * np.quantile(contrasts, 0.9), GRAIN)  # most of a page may be blacked out
    return [Box(*box) for box in boxes[contrasts < least].tolist()]


def _covers_on_pictures(page: pymupdf.Page, kinds: np.ndarray, boxes: Floats, scanned: bool) -> Iterator[Box]:
    """Of what a page paints: the bars that lie on an image or on drawn letters, and on a scan any flat patch."""
    sides = boxes[:, 2:] - boxes[:, :2]
    solid = np.isin(kinds, ("fill-path", "stroke-path", "fill-image"))
    solid &= sides.min(axis=1) >= THINNEST_COVER
    solid &= (kinds != "fill-image") | (sides.prod(axis=1) < COVER_SHARE * abs(page.rect))
    images, paths = np.isin(kinds, ("fill-image", "fill-imgmask")), kinds == "fill-path"
    drawing = cache(lambda: shown_drawing(page))
    for place in np.flatnonzero(solid).tolist():
        box = boxes[place]
        shared = (np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])).min(axis=1)
        touched = np.flatnonzero(images & (shared >= THINNEST_COVER))
        on_image = (touched < place).any() and (scanned or not (touched > place).any())  # else it backs a picture
        is_long = sides[place].max() > BAR_SHAPE * sides[place].min()
        if not (on_image or (is_long and (paths & (shared > 1))[:place].any())):
            continue
        if (area := look_of(drawing(), Box(*box.tolist()))[1:-1, 1:-1]).size:
            shade = np.median(area)
            least = FLAT_BAR if shade < DARK and is_long and not images[place] else FLAT_PATCH
            is_flat = (np.abs(area - shade) < LEGIBLE / 2).mean() > least
            if is_flat and (shade < DARK or scanned) and (on_image or lies_on_letters(page, box, place)):
                yield Box(*box.tolist())


def lies_on_letters(page: pymupdf.Page, box: Box | Floats, place: float = np.inf) -> bool:
    """Whether shapes as curly as letters reach into a box, before that place in the order of painting."""
    area = pymupdf.Rect(*box) * page.derotation_matrix
    paths = (path for path in _paths(page) if path["seqno"] < place and area.intersects(path["rect"]))
    return sum(item[0] == "c" and item[1] in area for path in paths for item in path["items"]) >= CURVES_OF_A_WORD


@lru_cache(maxsize=1)
def _paths(page: pymupdf.Page) -> list[dict[str, Any]]:
    return [path for path in page.get_cdrawings() if "f" in path["type"]]


def look_of(drawing: pymupdf.DisplayList, clip: Box | None = None) -> Pixels:
    """A page, or a box of it, in signed greys."""
    zoom = LOOK_SIDE / max(drawing.rect.width, drawing.rect.height)
    pixmap = drawing.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY, alpha=False, clip=clip)
    return np.array(pixmap.samples_mv, np.int16).reshape(pixmap.h, pixmap.w)
