"""Removes from the copy of a page all that the page hides.

Hidden text is cut out, and the page stays as it was. If it then looks different or still hides anything, as where a
bar lies on a picture, a picture of what it showed takes its place.
"""

import re
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
import pikepdf
import pymupdf
from pymupdf import mupdf

from docsum_gui.core.layout import Box
from docsum_gui.core.words import GAP, Floats, Ints
from docsum_gui.export.pdf.page import PdfPage, annotations_of, drop
from docsum_gui.export.pdf.pictures import JPEG_QUALITY, bilevel_image, is_grey, shaded_image, show
from docsum_gui.pages.files import PageFile
from docsum_gui.pages.hidden.annotated import shown_drawing
from docsum_gui.pages.raster import LEGIBLE, Pixels, Raster
from docsum_gui.pages.text.layer import hidden_words

LOOK_SIDE = 1200  # pixels along a page, at which a lost letter shows
SCAN_SHARE = 0.5  # of a page; with more under pictures it is a scan, and its text is some program's reading
COVER_SHARE = 0.4  # of a page; whatever is larger is a layer of the scan
THINNEST_COVER = 3.5  # points; a rule or a scale bar is thinner
DARK = 100  # grey
FLAT_BAR, FLAT_PATCH = 0.7, 0.99  # the shares that have one shade: a bar may bear a label, and paper is mostly white
FAINTEST_WORD = 0.3  # of the contrast of a page's usual word; a bar's specks and paper's grain have less
TALLEST_LETTER = 8  # points by which a letter may reach past its x-band
BAR_SHAPE = 2  # width to height; a squarer block on a drawing is the key to a chart
KEPT_ON_A_PICTURE = ("/Link", "/Text")  # annotations that do something; the others are drawn into it
SHOW, TJ = pikepdf.Operator("Tj"), pikepdf.Operator("TJ")
WORD = re.compile(r"\w{3,}")


class Hidden(NamedTuple):
    """What one page holds and does not show."""

    boxes: list[Box]  # on the page as it is shown
    words: frozenset[str]  # those of the hidden ones that it shows nowhere
    scanned: bool  # all its text goes, since OCR's words may lie anywhere near their print
    pictured: bool  # a cover lies on a picture or on drawn letters, or is only a mark for redaction
    has_text: bool


def find_hidden(file: PageFile, number: int, page: pymupdf.Page, concealing: bool, gaps: list[Box]) -> Hidden | None:
    """`concealing` and `gaps` are what the analysis found: that the page hides print, and the bars in its text."""
    painted = [(kind, pymupdf.Rect(box) * page.rotation_matrix) for kind, box in page.get_bboxlog()]
    pictures = sum(abs(box & page.rect) for kind, box in painted if kind.startswith("fill-im"))
    scanned, has_text = pictures > SCAN_SHARE * abs(page.rect), any("text" in kind for kind, _ in painted)
    marks = [mark.rect * page.rotation_matrix for mark in page.annots([mupdf.PDF_ANNOT_REDACT])]  # never applied
    covers = [Box(*box) for box in (*marks, *_covers_on_pictures(page, painted, scanned))]
    boxes = list(covers)
    if scanned and (concealing or has_text):
        covers += (raster := file.raster(number)).hidden
        boxes += [*raster.hidden, *gaps * has_text, *_words_without_print(page, raster)]
    if has_text and (concealing or boxes or gaps):
        boxes += [Box(*box) for box in hidden_words(page).tolist()]
    if not boxes:
        return None
    words: dict[bool, set[str]] = {True: set(), False: set()}
    for text, (x0, y0, x1, y1) in zip(*_words(page), strict=True):
        middle = (x0 + x1) / 2, y0 + (y1 - y0) / 3, y1 - (y1 - y0) / 3
        covered = any(box.x0 < middle[0] < box.x1 and box.y0 < middle[2] and middle[1] < box.y1 for box in boxes)
        words[covered].update(WORD.findall(text.casefold()))
    return Hidden(boxes, frozenset(words[True] - words[False]), scanned, bool(covers), has_text)


def remove_text(document: pymupdf.Document, number: int, hidden: Hidden) -> bool:
    """Cut the hidden text out of a page. Returns whether that is enough, and has left its look as it was."""
    if hidden.pictured:
        return False
    before = _look(page := document[number])
    if not hidden.scanned:
        _part_strings(page)
    side = max(page.rect.width, page.rect.height)
    _redact(page, [Box(-side, -side, 2 * side, 2 * side)] if hidden.scanned else hidden.boxes)
    left = hidden.words.intersection(WORD.findall(" ".join(_words(page)[0]).casefold()))
    return not left and np.abs(_look(page) - before).max() < LEGIBLE and not len(hidden_words(page))


def flatten(target: PdfPage, file: PageFile, page: int, hidden: Hidden) -> None:
    """Replace a page by a picture of it, at the resolution of its scan."""
    raster = file.raster(page)
    scale = max(raster.shape[0] / raster.size.height, raster.shape[1] / raster.size.width)
    pixels = file.render(page, scale)
    for box in hidden.boxes:  # what shows faintly through a cover could be brought out again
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


def scrub(pdf: pikepdf.Pdf, words: frozenset[str]) -> None:
    """Take hidden words out of bookmarks, comments and details, and drop what may repeat the pages as they were."""
    pikepdf.sanitize.remove_attachments(pdf)
    pikepdf.sanitize.remove_private_app_data(pdf)
    pikepdf.sanitize.remove_search_index(pdf)
    drop(pdf.Root, "/StructTreeRoot", "/MarkInfo", "/Metadata")
    for holder in pdf.objects if words else ():
        if isinstance(holder, pikepdf.Dictionary):
            for one in (holder, *(annotations_of(pikepdf.Page(holder)) if holder.get("/Type") == "/Page" else ())):
                drop(one, "/RC")  # a comment once more, as rich text
                for key in ("/Title", "/Contents", "/Subject", "/Subj", "/Keywords", "/Author", "/URI"):
                    if isinstance(text := one.get(key), pikepdf.String):
                        one[key] = without(words, str(text))


def without(words: frozenset[str], text: str) -> str:
    return WORD.sub(lambda word: GAP if word[0].casefold() in words else word[0], text)


def _words(page: pymupdf.Page) -> tuple[list[str], Floats]:
    """All the words that a page holds, and their boxes on it as it is shown."""
    words, turn = page.get_text("words", clip=pymupdf.INFINITE_RECT()), np.reshape(page.rotation_matrix, (3, 2))
    corners = np.array([word[:4] for word in words]).reshape(-1, 2, 2) @ turn[:2] + turn[2]
    return [word[4] for word in words], np.sort(corners, axis=1).reshape(-1, 4)


def _words_without_print(page: pymupdf.Page, raster: Raster) -> list[Box]:
    """Where a scan's text has a word and its pixels are all one shade: it was blacked out or erased after OCR."""
    boxes = [Box(*box.tolist()) for text, box in zip(*_words(page), strict=True) if WORD.search(text)]
    insets = ((box, min(box.x1 - box.x0, box.y1 - box.y0) / 4) for box in boxes)
    areas = (raster.pixels[raster.area(Box(x0 + by, y0 + by, x1 - by, y1 - by))] for (x0, y0, x1, y1), by in insets)
    contrasts = np.array([cv2.meanStdDev(area)[1].item() if area.size else np.inf for area in areas])
    least = FAINTEST_WORD * np.median(contrasts) if boxes else 0
    return [box for box, contrast in zip(boxes, contrasts, strict=True) if contrast < least < np.inf]


def _covers_on_pictures(
    page: pymupdf.Page, painted: list[tuple[str, pymupdf.Rect]], scanned: bool
) -> Iterator[pymupdf.Rect]:
    """The bars that lie on an image or on drawn letters, and on a scan also the patches of any shade."""
    kinds, boxes = np.array([kind for kind, _ in painted]), np.array([tuple(box) for _, box in painted]).reshape(-1, 4)
    sides = boxes[:, 2:] - boxes[:, :2]
    solid = np.isin(kinds, ("fill-path", "stroke-path", "fill-image"))
    solid &= (sides.min(axis=1) >= THINNEST_COVER) & (sides.prod(axis=1) < COVER_SHARE * abs(page.rect))
    images, paths = np.flatnonzero(np.isin(kinds, ("fill-image", "fill-imgmask"))), np.flatnonzero(kinds == "fill-path")
    look, curved = cache(lambda: _look(page)), cache(lambda: _curved(page))

    def lies_on(place: int, beneath: Ints, least: float) -> Ints:
        beneath = beneath[beneath < place]
        shared = np.minimum(boxes[beneath, 2:], boxes[place, 2:]) - np.maximum(boxes[beneath, :2], boxes[place, :2])
        return beneath[(shared >= least).all(axis=1)]

    for place in np.flatnonzero(solid).tolist():
        box, on_image = painted[place][1], len(lies_on(place, images, THINNEST_COVER)) > 0
        is_long = sides[place].max() > BAR_SHAPE * sides[place].min()
        if on_image or (is_long and len(drawn := lies_on(place, paths, THINNEST_COVER / 2))):
            x0, y0, x1, y1 = (max(round(side * _zoom(page)), 0) for side in box)
            if not (area := look()[y0 + 1 : y1 - 1, x0 + 1 : x1 - 1]).size:
                continue
            shade = np.median(area)
            flat = (np.abs(area - shade) < LEGIBLE / 2).mean()
            is_bar = shade < DARK and flat > FLAT_BAR
            if (is_bar or (scanned and flat > FLAT_PATCH)) if on_image else is_bar and curved() & set(drawn.tolist()):
                yield box


def _curved(page: pymupdf.Page) -> set[int]:
    """The places, in the order of painting, of the filled shapes that have curves, as letters do."""
    return {path["seqno"] for path in page.get_cdrawings() if any(item[0] == "c" for item in path["items"])}


def _zoom(page: pymupdf.Page) -> float:
    return float(LOOK_SIDE / max(page.rect.width, page.rect.height))


def _look(page: pymupdf.Page) -> Pixels:
    """The page as it is shown, in signed greys."""
    zoom = pymupdf.Matrix(_zoom(page), _zoom(page))
    pixmap = shown_drawing(page).get_pixmap(matrix=zoom, colorspace=pymupdf.csGRAY, alpha=False)
    return np.array(pixmap.samples_mv, np.int16).reshape(pixmap.h, pixmap.w)


def _part_strings(page: pymupdf.Page) -> None:
    """Show each string of a TJ array by itself. Within one, MuPDF 1.28 loses the width of a letter that it cuts out."""
    with pikepdf.new() as scratch, warnings.catch_warnings(action="ignore"):  # of faults that MuPDF has got past
        parted: list[Any] = []
        for instruction in pikepdf.parse_content_stream(scratch.make_stream(page.read_contents())):
            match list(instruction.operands) if instruction.operator == TJ else None:
                case [pikepdf.Array() as pieces]:
                    parted += [([one], SHOW) if isinstance(one, pikepdf.String) else ([[one]], TJ) for one in pieces]
                case _:
                    parted.append(instruction)
        content = pikepdf.unparse_content_stream(parted)
    page.parent.update_object(xref := page.parent.get_new_xref(), "<<>>")
    page.parent.update_stream(xref, content)
    page.set_contents(xref)


def _redact(page: pymupdf.Page, areas: Sequence[Box]) -> None:
    """Remove the text in those areas of the page as it is shown."""
    own = mupdf.pdf_page_from_fz_page(page.this)
    for area in areas:
        mupdf.pdf_set_annot_rect(mupdf.pdf_create_annot(own, mupdf.PDF_ANNOT_REDACT), mupdf.FzRect(*area))
    options = mupdf.PdfRedactOptions()
    options.black_boxes, options.text = False, mupdf.PDF_REDACT_TEXT_REMOVE
    options.image_method, options.line_art = mupdf.PDF_REDACT_IMAGE_NONE, mupdf.PDF_REDACT_LINE_ART_NONE
    mupdf.pdf_redact_page(mupdf.pdf_specifics(page.parent.this), own, options)
