"""Removes from the copy of a page all that the page hides.

Hidden letters and covered pixels are cut out, and the page stays as it was. If it then looks different or still hides
anything, and where a scan is cropped or has a bar on it, a picture of what it showed takes its place.
"""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pikepdf
import pymupdf
from pymupdf import mupdf

from docsum_gui.core.layout import Box
from docsum_gui.core.words import GAP, Floats
from docsum_gui.export.pdf.page import PdfPage, annotations_of, drop
from docsum_gui.export.pdf.pictures import JPEG_QUALITY, bilevel_image, is_grey, shaded_image, show
from docsum_gui.pages.files import PageFile
from docsum_gui.pages.hidden.annotated import shown_drawing
from docsum_gui.pages.raster import LEGIBLE, Pixels, Raster
from docsum_gui.pages.text.extraction import X_BAND
from docsum_gui.pages.text.layer import hidden_words

LOOK_SIDE = 1200  # pixels along a page, at which a lost letter shows
SCAN_SHARE = 0.5  # of a page; with more under pictures it is a scan, and its text is some program's reading
CROPPED = 0.1  # of a scan; less is its margin
COVER_SHARE = 0.4  # of a page; whatever is larger is a layer of the scan
THINNEST_COVER = 3.5  # points; a rule or a scale bar is thinner
DARK = 100  # grey
FLAT_BAR, FLAT_PATCH = 0.7, 0.99  # the shares that have one shade: a bar may bear a label, and paper is mostly white
FAINTEST_WORD = 0.3  # of the contrast of a page's usual word; a bar's specks and paper's grain have less
SAMPLES = np.arange(1, 201)[:, None] * [0.7549, 0.5698] % 1  # points spread evenly over a word, in no rows
TALLEST_LETTER = 8  # points by which a letter may reach past its x-band
BAR_SHAPE = 2  # width to height; a squarer block on a drawing is the key to a chart
CURVES_OF_A_WORD = 16  # the fewest; a dot in a chart has four
RIM = 0.5  # points at a cover's edge, where a pixel of the picture shows in part
LETTER_START = 0.05  # ems from its origin, at which a letter lies within its word
SAME_BASELINE = 0.05  # points
TEXT_KEYS = {"/Title", "/Contents", "/Subject", "/Subj", "/Keywords", "/Author", "/URI", "/Alt", "/ActualText"}
KEPT_ON_A_PICTURE = ("/Link", "/Text")  # annotations that do something; the others are drawn into it
SHOW, TJ = pikepdf.Operator("Tj"), pikepdf.Operator("TJ")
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
    kinds, boxes = np.array([kind for kind, _ in painted], str), as_shown(page, [box for _, box in painted])
    pictures = boxes[np.char.startswith(kinds, "fill-im")].reshape(-1, 2, 2)
    whole, shown = (
        np.ptp(corners, axis=1).prod(axis=1).sum() for corners in (pictures, pictures.clip(0, page.rect[2:]))
    )
    scanned = bool(shown > SCAN_SHARE * abs(page.rect))
    has_text = bool(np.char.endswith(kinds, "text").any())
    covers, text = [*_marks(page), *_covers_on_pictures(page, kinds, boxes, scanned)], []
    if scanned and shown < (1 - CROPPED) * whole:
        covers.append(Box(0, 0, 0, 0))  # what is cropped off has no place on the page
    if scanned and (concealing or has_text):
        covers += (raster := file.raster(number)).hidden
        text += [*gaps, *_words_without_print(page, raster)] if has_text else []
    if has_text and (concealing or covers or text or gaps):
        text += [Box(*box) for box in hidden_words(page).tolist()]
    if not (text or covers):
        return None
    words, boxes = placed_words(page)
    thirds = (boxes[:, 2:] - boxes[:, :2]) / 3
    places = np.array([*text, *covers])[:, None]
    hit = ((places[..., :2] < boxes[:, 2:] - thirds) & (places[..., 2:] > boxes[:, :2] + thirds)).all(2).any(0)
    return Hidden(
        text, covers, _folded(compress(words, np.ravel(hit))), _folded(compress(words, ~hit)), scanned, has_text
    )


def cut_out(page: pymupdf.Page, hidden: Hidden) -> bool:
    """Remove a page's hidden letters and pixels. Returns whether that is enough, and has left its look as it was."""
    if _marks(page) or (hidden.covers and hidden.scanned):
        return False
    before = _look(page)
    if hidden.covers:
        _blank_pixels(page, hidden.covers)
    if hidden.text:
        _part_strings(page)
        options = pymupdf._make_PdfFilterOptions(instance_forms=1, sanitize=1, sopts=_LetterFilter(page, hidden))
        own = mupdf.pdf_page_from_fz_page(page.this)
        mupdf.pdf_filter_page_contents(own.doc(), own, options)
    spoken = hidden.secret & words_of(page) - words_of(page, pymupdf.TEXT_IGNORE_ACTUALTEXT)
    on_letters = any(_lies_on_letters(page, box) for box in hidden.covers)
    return not (spoken or on_letters or len(hidden_words(page))) and np.abs(_look(page) - before).max() < LEGIBLE


def flatten(target: PdfPage, file: PageFile, page: int, hidden: Hidden) -> None:
    """Replace a page by a picture of it, at the resolution of its scan."""
    raster = file.raster(page)
    scale = max(raster.shape[0] / raster.size.height, raster.shape[1] / raster.size.width)
    pixels = file.render(page, scale)
    for box in (*hidden.text, *hidden.covers):  # what shows faintly through a cover could be brought out again
        margin = min(box.x1 - box.x0, box.y1 - box.y0, TALLEST_LETTER) * np.array([-1, -1, 1, 1])
        x0, y0, x1, y1 = ((box + margin) * scale).round().clip(0).astype(int)
        if (area := pixels[y0:y1, x0:x1]).size:
            shade = np.median(area, axis=(0, 1))
            area[(np.abs(area - shade) < LEGIBLE).all(axis=2)] = shade
    if is_grey(pixels):
        pixels = np.ascontiguousarray(pixels[..., 0])
    if raster.bilevel and pixels.ndim == 2:
        image = bilevel_image(target.pdf, pixels)
    else:
        image = shaded_image(target.pdf, pixels, JPEG_QUALITY if hidden.scanned else None)
    show(target, raster.size, image)
    target.page.Annots = [one for one in annotations_of(target.page) if one.get("/Subtype") in KEPT_ON_A_PICTURE]


def drop_covered_links(target: PdfPage, hidden: Hidden) -> None:
    """A link, or a comment that is written on the page, goes with the words in its place."""
    middles = target.to_pdf(np.reshape([*hidden.text, *hidden.covers], (-1, 2, 2)).mean(axis=1))

    def is_covered(annotation: pikepdf.Dictionary) -> bool:
        if annotation.get("/Subtype") not in ("/Link", "/FreeText") or len(annotation.get("/Rect", ())) != 4:
            return False
        low, high = np.sort(np.array(list(annotation.Rect), float).reshape(2, 2), axis=0)
        return bool(((middles >= low) & (middles <= high)).all(axis=1).any())

    target.page.Annots = [one for one in annotations_of(target.page) if not is_covered(one)]


def scrub(pdf: pikepdf.Pdf, secret: frozenset[str], flattened: bool) -> None:
    """Take secret words out of bookmarks, comments, tags and details, and drop what may repeat the pages."""
    pikepdf.sanitize.remove_private_app_data(pdf)
    pikepdf.sanitize.remove_search_index(pdf)
    if flattened:
        drop(pdf.Root, "/StructTreeRoot", "/MarkInfo")
    if secret or flattened:
        pikepdf.sanitize.remove_attachments(pdf)
        drop(pdf.Root, "/Metadata")
    pending = list(pdf.objects) if secret else []
    while pending:
        if isinstance(holder := pending.pop(), pikepdf.Dictionary):
            drop(holder, "/RC")  # a comment once more, as rich text
            for key in TEXT_KEYS & set(holder.keys()):
                if isinstance(text := holder[key], pikepdf.String) and (left := without(secret, str(text))) != text:
                    holder[key] = left
        if isinstance(holder, pikepdf.Dictionary | pikepdf.Array):
            inner = holder.values() if isinstance(holder, pikepdf.Dictionary) else holder
            pending += [one for one in inner if isinstance(one, pikepdf.Object) and not one.is_indirect]


def without(words: frozenset[str], text: str) -> str:
    return WORD.sub(lambda word: GAP if word[0].casefold() in words else word[0], text)


def words_of(page: pymupdf.Page, flags: int = 0) -> frozenset[str]:
    return _folded([page.get_text(flags=flags, clip=pymupdf.INFINITE_RECT())])


def _folded(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(WORD.findall(" ".join(texts).casefold()))


def placed_words(page: pymupdf.Page) -> tuple[list[str], Floats]:
    """All the words that a page holds, and their boxes on it as it is shown."""
    words = page.get_text("words", clip=pymupdf.INFINITE_RECT())
    return [word[4] for word in words], as_shown(page, [word[:4] for word in words])


def as_shown(page: pymupdf.Page, boxes: Sequence[Sequence[float]]) -> Floats:
    """PyMuPDF's boxes, which are those of the page before it is turned, on the page as it is shown."""
    turn = np.reshape(page.rotation_matrix, (3, 2))
    return np.sort(np.array(boxes, float).reshape(-1, 2, 2) @ turn[:2] + turn[2], axis=1).reshape(-1, 4)


def _marks(page: pymupdf.Page) -> list[Box]:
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
    return [Box(*box) for box in boxes[contrasts < FAINTEST_WORD * np.median(contrasts)].tolist()]


def _covers_on_pictures(page: pymupdf.Page, kinds: np.ndarray, boxes: Floats, scanned: bool) -> Iterator[Box]:
    """Of what a page paints: the bars that lie on an image or on drawn letters, and on a scan any flat patch."""
    sides = boxes[:, 2:] - boxes[:, :2]
    solid = np.isin(kinds, ("fill-path", "stroke-path", "fill-image"))
    solid &= (sides.min(axis=1) >= THINNEST_COVER) & (sides.prod(axis=1) < COVER_SHARE * abs(page.rect))
    images, paths = np.isin(kinds, ("fill-image", "fill-imgmask")), kinds == "fill-path"
    look = cache(lambda: _look(page))
    for place in np.flatnonzero(solid).tolist():
        box = boxes[place]
        shared = (np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])).min(axis=1)
        touched = np.flatnonzero(images & (shared >= THINNEST_COVER))
        on_image = (touched < place).any() and (scanned or not (touched > place).any())  # else it backs a picture
        is_long = sides[place].max() > BAR_SHAPE * sides[place].min()
        x0, y0, x1, y1 = (box * _zoom(page)).round().clip(0).astype(int)
        if not (on_image or (is_long and (paths & (shared > 1))[:place].any())):
            continue
        if (area := look()[y0 + 1 : y1 - 1, x0 + 1 : x1 - 1]).size:
            shade = np.median(area)
            least = FLAT_BAR if shade < DARK and is_long and not images[place] else FLAT_PATCH
            is_flat = (np.abs(area - shade) < LEGIBLE / 2).mean() > least
            if is_flat and (shade < DARK or scanned) and (on_image or _lies_on_letters(page, box, place)):
                yield Box(*box.tolist())


def _lies_on_letters(page: pymupdf.Page, box: Box | Floats, place: float = np.inf) -> bool:
    """Whether shapes as curly as letters reach into a box, before that place in the order of painting."""
    area = pymupdf.Rect(*box) * page.derotation_matrix
    paths = (path for path in _paths(page) if path["seqno"] < place and area.intersects(path["rect"]))
    return sum(item[0] == "c" and item[1] in area for path in paths for item in path["items"]) >= CURVES_OF_A_WORD


@lru_cache(maxsize=1)
def _paths(page: pymupdf.Page) -> list[dict[str, Any]]:
    return [path for path in page.get_cdrawings() if "f" in path["type"]]


def _zoom(page: pymupdf.Page) -> float:
    return float(LOOK_SIDE / max(page.rect.width, page.rect.height))


def _look(page: pymupdf.Page) -> Pixels:
    """The page as it is shown, in signed greys."""
    zoom = pymupdf.Matrix(_zoom(page), _zoom(page))
    pixmap = shown_drawing(page).get_pixmap(matrix=zoom, colorspace=pymupdf.csGRAY, alpha=False)
    return np.array(pixmap.samples_mv, np.int16).reshape(pixmap.h, pixmap.w)


def _blank_pixels(page: pymupdf.Page, boxes: Sequence[Box]) -> None:
    own = mupdf.pdf_page_from_fz_page(page.this)
    for x0, y0, x1, y1 in boxes:
        inside = mupdf.FzRect(x0 + RIM, y0 + RIM, x1 - RIM, y1 - RIM)
        mupdf.pdf_set_annot_rect(mupdf.pdf_create_annot(own, mupdf.PDF_ANNOT_REDACT), inside)
    options = mupdf.PdfRedactOptions()
    options.black_boxes, options.text = False, mupdf.PDF_REDACT_TEXT_NONE
    options.image_method, options.line_art = mupdf.PDF_REDACT_IMAGE_PIXELS, mupdf.PDF_REDACT_LINE_ART_NONE
    mupdf.pdf_redact_page(own.doc(), own, options)


def _part_strings(page: pymupdf.Page) -> None:
    """Show each string of a TJ array by itself. Within one, MuPDF 1.28 loses the width of a letter that it cuts out."""
    document = page.parent
    document.update_object(joined := document.get_new_xref(), "<<>>")
    document.update_stream(joined, page.read_contents())
    page.set_contents(joined)
    for xref in (joined, *(form[0] for form in page.get_xobjects())):
        parted: list[Any] = []
        with pikepdf.new() as scratch, warnings.catch_warnings(action="ignore"):  # of faults that MuPDF has got past
            for instruction in pikepdf.parse_content_stream(scratch.make_stream(document.xref_stream(xref) or b"")):
                match list(instruction.operands) if instruction.operator == TJ else None:
                    case [pikepdf.Array() as pieces]:
                        parted += [
                            ([one], SHOW) if isinstance(one, pikepdf.String) else ([[one]], TJ) for one in pieces
                        ]
                    case _:
                        parted.append(instruction)
            document.update_stream(xref, pikepdf.unparse_content_stream(parted))


class _LetterFilter(mupdf.PdfSanitizeFilterOptions2):
    """Tells MuPDF which letters to drop. Its redaction would also take those that are written over them."""

    def __init__(self, page: pymupdf.Page, hidden: Hidden) -> None:
        super().__init__()
        self.use_virtual_text_filter()
        self._all, self._shown = hidden.scanned, mupdf.FzMatrix()
        mupdf.pdf_page_transform(mupdf.pdf_page_from_fz_page(page.this), mupdf.FzRect(), self._shown)
        drawn = pymupdf.TextPage(page.get_displaylist(annots=False).get_textpage(pymupdf.TEXT_MEDIABOX_CLIP))
        spans = (
            span for block in drawn.extractRAWDICT()["blocks"] for line in block["lines"] for span in line["spans"]
        )
        self._drawn = np.array([letter["origin"] for span in spans for letter in span["chars"]]).reshape(-1, 2)
        corners = np.reshape(hidden.text, (-1, 2, 2))
        self._middles, self._halves = corners.mean(axis=1), np.ptp(corners, axis=1) / 2
        self._in_word = np.zeros(len(corners), bool)  # the word of the last letter, whose raised figures go with it
        self._done = self._in_word.copy()  # what comes to their place later is written over them

    def text_filter(self, _: Any, letters: Any, count: int, glyph: Any, ctm: Any, *rest: Any) -> int:
        if self._all:
            return 1
        placed = mupdf.fz_concat(mupdf.fz_concat(mupdf.FzMatrix(glyph), mupdf.FzMatrix(ctm)), self._shown)
        point = mupdf.fz_transform_point(mupdf.FzPoint(LETTER_START, sum(X_BAND) / 2), placed)
        along, off = int(abs(placed.b) > abs(placed.a)), np.abs(self._middles - (point.x, point.y))
        reach = np.where(self._in_word, TALLEST_LETTER, SAME_BASELINE)
        inside = (off[:, along] < self._halves[:, along]) & (off[:, 1 - along] < reach) & ~self._done
        self._done |= self._in_word & ~inside
        self._in_word = inside
        if inside.any() or not (off < self._halves + TALLEST_LETTER / 4).all(axis=1).any():
            return int(inside.any())
        return int(not (np.abs(self._drawn - (placed.e, placed.f)) < SAME_BASELINE).all(axis=1).any())  # clipped away
