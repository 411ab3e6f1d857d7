"""The values of an image in a PDF, for the codings that can be decoded faster than MuPDF draws them."""

import logging
import re

import numpy as np
from pymupdf import mupdf

from docsum_gui.pages.formats.libtiff import decode_group4
from docsum_gui.pages.raster import Pixels

log = logging.getLogger(__name__)

SHORT = 0.01  # of the rows; many scanners write a few too few
HARMLESS = re.compile(r" \d\d? extraneous|JFIF|Adobe|SOS parameters")  # what libjpeg says of some scanners' JPEGs
BIT_FORMATS = (
    mupdf.FZ_IMAGE_RAW,
    mupdf.FZ_IMAGE_FAX,
    mupdf.FZ_IMAGE_FLATE,
    mupdf.FZ_IMAGE_LZW,
    mupdf.FZ_IMAGE_RLD,
    mupdf.FZ_IMAGE_JBIG2,
)


def read_samples(image: mupdf.fz_image) -> Pixels | None:
    """A bilevel image as booleans, true for black, or a JPEG in grey.

    None for any other kind, and for flawed data: MuPDF then draws what it can, and reports the damage.
    """
    if not (stored := mupdf.ll_fz_compressed_image_buffer(image)):
        return None
    grey = image.imagemask or mupdf.ll_fz_colorspace_is_gray(image.colorspace)
    try:
        if grey and image.bpc == 1 and stored.params.type in BIT_FORMATS:
            return _from_bits(image, stored)
        if stored.params.type == mupdf.FZ_IMAGE_JPEG and not (image.use_decode or image.imagemask):
            return _from_jpeg(image, stored) if grey or mupdf.ll_fz_colorspace_is_rgb(image.colorspace) else None
    except (mupdf.FzErrorBase, ValueError) as error:
        log.info("An image is left to the renderer: %s", error)
    return None


def _from_bits(image: mupdf.fz_image, stored: mupdf.fz_compressed_buffer) -> Pixels | None:
    black = mupdf.floats_getitem(image.decode, 0) > 0.5  # the value of a black bit
    # libtiff decodes Group 4, which most scans are in, twice as fast as MuPDF. MuPDF keeps a fax's parameters to
    # itself, so the first bit tells which way round the values are, and a fax of another kind fails as Group 4.
    if (
        stored.params.type == mupdf.FZ_IMAGE_FAX
        and (runs := decode_group4(_bytes(stored), image.w, image.h)) is not None
    ):
        starts_black = _rows(image, stored, 1)[0, 0] >> 7 == black
        return runs if runs[0, 0] == starts_black else np.logical_not(runs, out=runs)
    rows = _rows(image, stored, image.h)
    if len(rows) < (1 - SHORT) * image.h:
        return None
    ink = np.pad(rows if black else ~rows, ((0, image.h - len(rows)), (0, 0)))
    return np.unpackbits(ink, axis=1, count=image.w).view(bool)


def _rows(image: mupdf.fz_image, stored: mupdf.fz_compressed_buffer, count: int) -> Pixels:
    """At most so many rows of packed bits."""
    rows = np.empty((count, (image.w + 7) // 8), np.uint8)
    stream = mupdf.FzStream(mupdf.ll_fz_open_compressed_buffer(stored))
    if not (read := mupdf.fz_read(stream, mupdf.python_mutable_buffer_data(rows.data), rows.size) // rows.shape[1]):
        raise ValueError("it has no rows")
    return rows[:read]


def _from_jpeg(image: mupdf.fz_image, stored: mupdf.fz_compressed_buffer) -> Pixels | None:
    """Decode only the brightness, in a sixth of MuPDF's time. Neither MuPDF nor OpenCV reports damage."""
    from simplejpeg import decode_jpeg, decode_jpeg_header

    data = _bytes(stored)
    if decode_jpeg_header(data, strict=False)[:2] != (image.h, image.w):
        return None
    try:
        return decode_jpeg(data, "GRAY", strict=True)[..., 0]
    except ValueError as error:
        if not HARMLESS.search(str(error)):
            mupdf.fz_warn(f"jpeg error: {error}")  # a page's damage is judged from MuPDF's warnings
        return decode_jpeg(data, "GRAY", strict=False)[..., 0]


def _bytes(stored: mupdf.fz_compressed_buffer) -> bytes:
    return mupdf.FzBuffer(mupdf.ll_fz_keep_buffer(stored.buffer)).fz_buffer_extract_copy()
