"""Decodes with libtiff, and listens for the damage that it decodes past."""

import logging
import mmap
import re
import struct

import imagecodecs

from docsum_gui.pages.raster import Pixels

log = logging.getLogger(__name__)

DAMAGE = re.compile("at line|Corrupt|Premature")  # its other warnings are about odd tags


def decode_tiff(data: bytes | mmap.mmap, frame: int, rgba: bool = False) -> tuple[Pixels, bool]:
    """A frame's samples as they are stored, or as colours, and whether they are damaged. It may raise `TiffError`."""
    reports: list[str] = []

    def hear(record: logging.LogRecord) -> bool:
        reports.append(record.getMessage())
        return False  # a damaged fax draws a report for every row

    logging.getLogger("imagecodecs").addFilter(hear)
    try:
        pixels = imagecodecs.tiff_decode(data, index=frame, asrgb=rgba, verbose=1)
    finally:
        logging.getLogger("imagecodecs").removeFilter(hear)
        if reports:
            log.debug("libtiff made %d reports, the last of them: %s", len(reports), reports[-1])
    return pixels, any(map(DAMAGE.search, reports))


def decode_group4(data: bytes, width: int, height: int) -> Pixels | None:
    """Bare Group 4 data as booleans, true in the black runs. None unless they are flawless."""
    # Width, height, Group 4, white is zero, and where the one strip starts and how long it is.
    tags = {256: width, 257: height, 259: 4, 262: 0, 273: 8, 279: len(data)}
    directory = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    tiff = b"II*\0" + struct.pack("<I", 8 + len(data)) + data + struct.pack("<H", len(tags)) + directory + bytes(4)
    try:
        runs, damaged = decode_tiff(tiff, 0)
    except imagecodecs.TiffError as error:
        log.debug("Not Group 4, or not all of it: %s", error)
        return None
    return None if damaged else runs.reshape(height, width)
