"""Group 4, which most scans are coded in, decoded by the libtiff that Pillow carries.

It takes half the time of MuPDF's decoder, and that is a tenth of a page's whole cost. Pillow's own way to it loses the
gain again by unpacking the bits slowly, so it is called directly. Where Pillow hides libtiff, as on Windows, and
wherever the data are not flawless, there is no result and MuPDF decodes them.
"""

import ctypes
import io
import logging
import struct
from ctypes import CFUNCTYPE, c_char_p, c_int, c_ssize_t, c_uint32, c_uint64, c_void_p
from functools import cache

import numpy as np

from docsum_gui.pages.decoder_errors import DecoderErrors
from docsum_gui.pages.raster import Pixels

log = logging.getLogger(__name__)

Transfer = CFUNCTYPE(c_ssize_t, c_void_p, c_void_p, c_ssize_t)
Seek = CFUNCTYPE(c_uint64, c_void_p, c_uint64, c_int)
Close = CFUNCTYPE(c_int, c_void_p)
Size = CFUNCTYPE(c_uint64, c_void_p)

HEADER_BYTES = 8
UNTOUCHED = 0b10100101  # still in the last row if the data end early, of which an older libtiff says nothing


def decode_group4(data: bytes, width: int, height: int) -> Pixels | None:
    """Decode to rows of packed bits, in which black is 1."""
    if (libtiff := _libtiff()) is None:
        return None
    content = _as_tiff(data, width, height)
    file = io.BytesIO(content)
    callbacks = (
        Transfer(lambda _, address, count: file.readinto((ctypes.c_char * count).from_address(address))),
        Transfer(lambda *_: 0),
        Seek(lambda _, offset, whence: file.seek(offset, whence)),
        Close(lambda _: 0),
        Size(lambda _: len(content)),
    )
    rows = np.empty((height, (width + 7) // 8), np.uint8)
    rows[-1] = UNTOUCHED
    with DecoderErrors() as errors:
        if not (tiff := libtiff.TIFFClientOpen(b"scan", b"rmc", None, *callbacks, None, None)):  # unmapped, unchopped
            return None
        count = libtiff.TIFFReadEncodedStrip(tiff, 0, rows.ctypes.data, rows.size)
        libtiff.TIFFClose(tiff)
    return None if count != rows.size or errors.damaged or rows[-1, 0] == UNTOUCHED else rows


def _as_tiff(data: bytes, width: int, height: int) -> bytes:
    """The least TIFF: width, height, Group 4, white is zero, and where its one strip starts and how long it is."""
    tags = {256: width, 257: height, 259: 4, 262: 0, 273: HEADER_BYTES, 279: len(data)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return (
        b"II*\0"
        + struct.pack("<I", HEADER_BYTES + len(data))
        + data
        + struct.pack("<H", len(tags))
        + entries
        + bytes(4)
    )


@cache
def _libtiff() -> ctypes.CDLL | None:
    from PIL import Image

    try:
        library = ctypes.CDLL(Image.core.__file__)  # symbols are also sought in the libraries that it uses
        library.TIFFClientOpen.restype = c_void_p
    except (OSError, AttributeError) as error:
        log.debug("Pillow hides libtiff, so MuPDF decodes Group 4: %s", error)
        return None
    library.TIFFClientOpen.argtypes = (
        c_char_p,
        c_char_p,
        c_void_p,
        Transfer,
        Transfer,
        Seek,
        Close,
        Size,
        *[c_void_p] * 2,
    )
    library.TIFFReadEncodedStrip.restype = c_ssize_t
    library.TIFFReadEncodedStrip.argtypes = (c_void_p, c_uint32, c_void_p, c_ssize_t)
    library.TIFFClose.restype, library.TIFFClose.argtypes = None, (c_void_p,)
    return library
