"""The values of an image in a PDF, for the codings that can be decoded faster than MuPDF draws them."""

import io
import logging
import re

import cv2
import numpy as np
import pymupdf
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


def read_samples(image: mupdf.fz_image, space: str = "GRAY", halvings: int = 0) -> Pixels | None:
    """A bilevel image as booleans, true for black, or a JPEG in GRAY or RGB, and halved up to so many times.

    None for any other kind, and for flawed data: MuPDF then draws what it can, and reports the damage.
    """
    if not (stored := mupdf.ll_fz_compressed_image_buffer(image)):
        return None
    grey = not image.colorspace or mupdf.ll_fz_colorspace_is_gray(image.colorspace)
    try:
        if grey and image.bpc == 1 and stored.params.type in BIT_FORMATS:
            return _from_bits(image, stored)
        if stored.params.type == mupdf.FZ_IMAGE_JPEG and not (image.use_decode or image.imagemask):
            is_plain = grey or mupdf.ll_fz_colorspace_is_rgb(image.colorspace)
            return _from_jpeg(image, stored, "GRAY" if grey else space, halvings) if is_plain else None
    except (mupdf.FzErrorBase, ValueError) as error:
        log.info("An image is left to the renderer: %s", error)
    return None


def read_shades(image: mupdf.FzImage, halvings: int) -> Pixels | None:
    """Any opaque image, in grey or colour. Where that saves time, it is halved so many times as it is decoded."""
    raw = image.m_internal
    if halvings and (coarse := _from_jpeg_2000(raw, halvings)) is not None:
        return coarse
    if raw.bpc > 1 and (samples := read_samples(raw, "RGB", halvings)) is not None:
        return samples
    pixmap = mupdf.fz_get_unscaled_pixmap_from_image(image)
    if not _is_grey_or_rgb(pixmap.m_internal.colorspace):
        pixmap = pymupdf.Pixmap(pymupdf.csRGB, pymupdf.Pixmap("raw", pixmap)).this
    pixels = _values(pixmap)
    if pixmap.alpha() and pixels[..., -1].min() < 255:
        return None
    if pixels.shape[2] == 4:
        return cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB)
    return pixels if pixels.shape[2] == 3 else np.ascontiguousarray(pixels[..., 0])


def read_mask(image: mupdf.FzImage) -> Pixels:
    """255 where a stencil or a mask lets paint through, and 0 where it does not."""
    if (samples := read_samples(image.m_internal)) is None:
        return np.ascontiguousarray(_values(mupdf.fz_get_unscaled_pixmap_from_image(image))[..., 0])
    if samples.dtype != bool:
        return samples
    black = samples.view(np.uint8)  # which a stencil paints, and a soft mask does not
    return np.negative(black, out=black) if image.imagemask() else np.subtract(black, 1, out=black)


def _values(pixmap: mupdf.FzPixmap) -> Pixels:
    return np.array(mupdf.fz_pixmap_samples_memoryview(pixmap), np.uint8).reshape(pixmap.h(), pixmap.w(), pixmap.n())


def _is_grey_or_rgb(space: mupdf.fz_colorspace) -> bool:
    return bool(mupdf.ll_fz_colorspace_is_gray(space) or mupdf.ll_fz_colorspace_is_rgb(space))


def _from_jpeg_2000(image: mupdf.fz_image, halvings: int) -> Pixels | None:
    """MuPDF decodes every level of detail, whatever size is asked for. Pillow stops early."""
    stored, is_plain = (
        mupdf.ll_fz_compressed_image_buffer(image),
        not image.use_decode and _is_grey_or_rgb(image.colorspace),
    )
    if not (stored and stored.params.type == mupdf.FZ_IMAGE_JPX and is_plain):
        return None
    from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

    try:
        picture = Jpeg2KImageFile(io.BytesIO(_bytes(stored)))
        if picture.mode not in ("L", "RGB") or picture.size != (image.w, image.h):
            return None
        picture.reduce = halvings
        # Pillow rounds the reduced size to the nearest, and then fails if the decoder has rounded it up.
        picture._size = image.w + -image.w % 2**halvings, image.h + -image.h % 2**halvings
        picture.load()
    except (OSError, SyntaxError, ValueError) as error:
        log.info("A JPEG 2000 image is left to MuPDF: %s", error)
        return None
    return np.asarray(picture)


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


def _from_jpeg(image: mupdf.fz_image, stored: mupdf.fz_compressed_buffer, space: str, halvings: int) -> Pixels | None:
    """The brightness alone takes a sixth of MuPDF's time. Neither MuPDF nor OpenCV reports damage."""
    from simplejpeg import decode_jpeg, decode_jpeg_header

    data = _bytes(stored)
    if decode_jpeg_header(data, strict=False)[:2] != (image.h, image.w):
        return None
    least = {"min_height": -(-image.h >> halvings), "min_width": -(-image.w >> halvings)}
    try:
        pixels = decode_jpeg(data, space, strict=True, **least)
    except ValueError as error:
        if not HARMLESS.search(str(error)):
            mupdf.fz_warn(f"jpeg error: {error}")  # a page's damage is judged from MuPDF's warnings
        pixels = decode_jpeg(data, space, strict=False, **least)
    return pixels[..., 0] if space == "GRAY" else pixels


def _bytes(stored: mupdf.fz_compressed_buffer) -> bytes:
    return mupdf.FzBuffer(mupdf.ll_fz_keep_buffer(stored.buffer)).fz_buffer_extract_copy()
