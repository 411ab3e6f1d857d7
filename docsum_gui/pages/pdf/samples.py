"""The grey values of an image in a PDF, for the two codings that can be decoded faster than MuPDF draws them."""

import ctypes
import logging
from functools import cache
from itertools import takewhile
from typing import NamedTuple

import cv2
import numpy as np
import pymupdf
from pymupdf import mupdf

from docsum_gui.pages.bitmap import Bitmap
from docsum_gui.pages.formats.decoder_errors import DecoderErrors
from docsum_gui.pages.formats.group4 import decode_group4
from docsum_gui.pages.raster import Pixels

log = logging.getLogger(__name__)

SHORT = 0.01  # of the rows; many scanners write a few too few
JPEG_END, JPEG_PADDING = b"\xff\xd9", 32  # the marker, and the bytes from the end within which writers leave it
BIT_FORMATS = (
    mupdf.FZ_IMAGE_RAW,
    mupdf.FZ_IMAGE_FAX,
    mupdf.FZ_IMAGE_FLATE,
    mupdf.FZ_IMAGE_LZW,
    mupdf.FZ_IMAGE_RLD,
    mupdf.FZ_IMAGE_JBIG2,
)


class Samples(NamedTuple):
    image: Pixels | Bitmap
    damaged: bool = False


class FaxParameters(ctypes.Structure):
    """MuPDF's fz_compression_params for a fax, whose union its Python binding leaves out."""

    _fields_ = (
        ("type", ctypes.c_void_p),  # an int, padded to the union's alignment
        *((name, ctypes.c_int) for name in ("columns", "rows", "k", "eol", "byte_aligned", "eob", "black_is_1")),
    )


def read_samples(images: list[mupdf.fz_image]) -> list[Samples] | None:
    """Decode bilevel images and JPEGs. None if one is of any other kind, or cannot be decoded whole."""
    decoded = list(takewhile(bool, map(_read, images)))
    return [samples for samples in decoded if samples] if len(decoded) == len(images) else None


def _read(image: mupdf.fz_image) -> Samples | None:
    if not (stored := mupdf.ll_fz_compressed_image_buffer(image)):
        return None
    grey = image.imagemask or mupdf.ll_fz_colorspace_is_gray(image.colorspace)
    if grey and image.bpc == 1 and stored.params.type in BIT_FORMATS:
        return _from_bits(image, stored)
    if stored.params.type == mupdf.FZ_IMAGE_JPEG and not (image.use_decode or image.imagemask):
        return _from_jpeg(image, stored) if grey or mupdf.ll_fz_colorspace_is_rgb(image.colorspace) else None
    return None


def _from_bits(image: mupdf.fz_image, stored: mupdf.fz_compressed_buffer) -> Samples | None:
    inverted = mupdf.floats_getitem(image.decode, 0) > 0.5
    bitmap = _from_group4(image, stored, inverted) or _from_stream(image, stored, inverted)
    return Samples(bitmap) if bitmap else None


def _from_group4(image: mupdf.fz_image, stored: mupdf.fz_compressed_buffer, inverted: bool) -> Bitmap | None:
    if stored.params.type != mupdf.FZ_IMAGE_FAX or not fax_parameters_fit():
        return None
    fax = FaxParameters.from_address(int(stored.params.this))
    if fax.columns != image.w or fax.k >= 0 or fax.eol or fax.byte_aligned:
        return None
    bitmap = decode_group4(_bytes(stored), image.w, image.h)
    return bitmap.inverted() if bitmap and bool(fax.black_is_1) != inverted else bitmap


@cache
def fax_parameters_fit() -> bool:
    """Whether `FaxParameters` reads back what MuPDF was given. Under a MuPDF that has changed it, MuPDF decodes."""
    for eol, aligned, black in ((1, 0, 0), (0, 1, 0), (0, 0, 1)):
        flags = "/EndOfLine {}/EncodedByteAlign {}/BlackIs1 {}".format(
            *(("false", "true")[n] for n in (eol, aligned, black))
        )
        with pymupdf.open() as document:
            document.update_object(xref := document.get_new_xref(), "<</Width 24/Height 5/ImageMask true>>")
            document.update_stream(xref, b"\0", compress=False)
            document.xref_set_key(xref, "Filter", "/CCITTFaxDecode")
            document.xref_set_key(xref, "DecodeParms", f"<</Columns 24/Rows 5/K -7{flags}>>")
            pdf = mupdf.pdf_specifics(document.this)
            image = mupdf.pdf_load_image(pdf, mupdf.pdf_new_indirect(pdf, xref, 0))
            fax = FaxParameters.from_address(int(mupdf.ll_fz_compressed_image_buffer(image.m_internal).params.this))
            if (fax.columns, fax.k, fax.eol, fax.byte_aligned, fax.black_is_1) != (24, -7, eol, aligned, black):
                log.warning("This MuPDF lays out a fax's parameters otherwise, so Group 4 is decoded more slowly")
                return False
    return True


def _from_stream(image: mupdf.fz_image, stored: mupdf.fz_compressed_buffer, inverted: bool) -> Bitmap | None:
    rows = np.empty((image.h, (image.w + 7) // 8), np.uint8)
    try:
        stream = mupdf.FzStream(mupdf.ll_fz_open_compressed_buffer(stored))
        count = mupdf.fz_read(stream, mupdf.python_mutable_buffer_data(rows.data), rows.size)
    except mupdf.FzErrorBase as error:
        log.info("A bilevel image is left to the renderer: %s", error)
        return None
    if not inverted:
        np.invert(rows, out=rows)
    rows.reshape(-1)[count:] = 0
    return Bitmap.of_rows(rows, image.w) if count >= (1 - SHORT) * rows.size else None


def _from_jpeg(image: mupdf.fz_image, stored: mupdf.fz_compressed_buffer) -> Samples | None:
    """Decode only the brightness, which spares the colour planes."""
    data = _bytes(stored)
    if JPEG_END not in data[-JPEG_PADDING:]:  # cut short; MuPDF says so and OpenCV does not
        return None
    with DecoderErrors() as errors:
        pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE | cv2.IMREAD_IGNORE_ORIENTATION)
    if pixels is None or pixels.shape != (image.h, image.w):
        return None
    return Samples(pixels, errors.damaged)


def _bytes(stored: mupdf.fz_compressed_buffer) -> bytes:
    return mupdf.FzBuffer(mupdf.ll_fz_keep_buffer(stored.buffer)).fz_buffer_extract_copy()
