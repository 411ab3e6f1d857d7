"""A PDF page that is one plain image is decoded directly, several times faster than it renders.

Whatever is not certainly the picture that a viewer shows gives None, and the page is rendered.
"""

import cv2
import numpy as np
import pymupdf
from pymupdf import mupdf

from docsum_gui.layout import PageSize
from docsum_gui.pages.complaints import Complaints
from docsum_gui.pages.paint import Paint, Placed
from docsum_gui.pages.raster import Pixels, Raster, reduction

SCAN_SHARE = 0.5  # of the page; a smaller image is a figure
STRAIGHT = 0.5  # pixels; an edge that strays less is taken to be level
SHORT = 0.01  # of the rows; many scanners write a few too few
BIT_FORMATS = (
    mupdf.FZ_IMAGE_RAW,
    mupdf.FZ_IMAGE_FAX,
    mupdf.FZ_IMAGE_FLATE,
    mupdf.FZ_IMAGE_LZW,
    mupdf.FZ_IMAGE_RLD,
    mupdf.FZ_IMAGE_JBIG2,
)


def embedded_raster(paint: Paint, page: int, size: PageSize) -> Raster | None:
    if paint.marks or len(paint.images) != 1:
        return None
    [placed] = paint.images
    width, height = placed.pixels
    share = abs(placed.visible) / (size.width * size.height)
    if not placed.direct or share < SCAN_SHARE or reduction(width / share, height) > 1 or not _is_level(placed):
        return None
    image = placed.image.m_internal
    stored = mupdf.ll_fz_compressed_image_buffer(image)
    if not stored:
        return None
    kind = mupdf.ll_fz_compressed_image_type(image)
    grey = image.imagemask or mupdf.ll_fz_colorspace_is_gray(image.colorspace)
    pixels, complaints = None, Complaints()
    if grey and image.bpc == 1 and kind in BIT_FORMATS:
        pixels = _from_bits(placed.image, stored)
    elif kind == mupdf.FZ_IMAGE_JPEG and not (image.use_decode or image.imagemask):
        with complaints:
            pixels = (
                _from_jpeg(placed.image, stored) if grey or mupdf.ll_fz_colorspace_is_rgb(image.colorspace) else None
            )
    if pixels is None:
        return None
    return Raster(page, size, _on_page(pixels, placed, size), image.bpc == 1, complaints.of_damage)


def _is_level(placed: Placed) -> bool:
    a, b, c, d, _, _ = map(abs, placed.matrix)
    width, height = placed.pixels
    return min(a, b) * width < STRAIGHT * max(a, b) and min(c, d) * height < STRAIGHT * max(c, d) and (a > b) == (d > c)


def _from_bits(image: mupdf.FzImage, stored: mupdf.fz_compressed_buffer) -> Pixels | None:
    width, height = image.w(), image.h()
    rows = np.empty((height, (width + 7) // 8), np.uint8)
    try:
        stream = mupdf.FzStream(mupdf.ll_fz_open_compressed_buffer(stored))
        count = mupdf.fz_read(stream, mupdf.python_mutable_buffer_data(rows.data), rows.size)
    except mupdf.FzErrorBase:
        return None
    if count < (1 - SHORT) * rows.size:
        return None
    if mupdf.floats_getitem(image.m_internal.decode, 0) > 0.5:
        np.invert(rows, out=rows)
    rows.reshape(-1)[count:] = 255
    bits = np.unpackbits(rows, axis=1, count=width)
    return np.negative(bits, out=bits)  # 1 wraps round to 255


def _from_jpeg(image: mupdf.FzImage, stored: mupdf.fz_compressed_buffer) -> Pixels | None:
    data = mupdf.FzBuffer(mupdf.ll_fz_keep_buffer(stored.buffer)).fz_buffer_extract_copy()
    if b"\xff\xd9" not in data[-32:]:  # cut short; MuPDF says so and OpenCV does not
        return None
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE | cv2.IMREAD_IGNORE_ORIENTATION)
    if pixels is None or pixels.shape != (image.h(), image.w()):
        return None
    return pixels.astype(np.uint8, copy=False)


def _on_page(pixels: Pixels, placed: Placed, size: PageSize) -> Pixels:
    """Turn and flip the image as it is placed, then crop or pad it to the page."""
    a, b, c, d, _, _ = placed.matrix
    if abs(b) > abs(a):
        pixels, a, d = cv2.transpose(pixels).astype(np.uint8, copy=False), c, b
    pixels = pixels[:: 1 if d > 0 else -1, :: 1 if a > 0 else -1]
    scale = pymupdf.Matrix(pixels.shape[1] / abs(a), pixels.shape[0] / abs(d))
    left, top, _, _ = map(round, pymupdf.Rect(0, 0, 1, 1) * placed.matrix * scale)
    x0, y0, x1, y1 = map(round, placed.visible * scale)
    shown = pixels[max(y0 - top, 0) : y1 - top, max(x0 - left, 0) : x1 - left]
    shape = round(size.height * scale.d), round(size.width * scale.a)
    if shown.shape == shape:
        return np.ascontiguousarray(shown)
    page = np.full(shape, 255, np.uint8)
    room = page[y0 : y0 + shown.shape[0], x0 : x0 + shown.shape[1]]
    room[:] = shown[: room.shape[0], : room.shape[1]]
    return page
