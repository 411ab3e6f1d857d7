"""What a picture's header says of it: how large a page it is, and which way up. Nothing is decoded."""

import logging
import math
from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

from PIL import Image
from PIL.ExifTags import Base as Tag

from docsum_gui.core.layout import PageSize

log = logging.getLogger(__name__)

CREDIBLE_DPI = (100, 10_000)  # below lie the 1, 72 and 96 that programs write when they do not know
MAX_ASPECT = 5  # of a pixel; a fax's are about 2 to 1
GUESSED_SIDE = 792  # points; with no credible dpi, the page is taken to be as long as a sheet of Letter
TURNS = {  # by orientation tag
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
SIDEWAYS = (5, 6, 7, 8)
CENTIMETRE = 3  # as a TIFF's unit of resolution
REDUCED_FLAG, MASK_FLAG = 0b001, 0b100  # of NewSubfileType
REDUCED_TYPE = 2  # of the older SubfileType
# A fax of standard quality is known by its shape if it lacks its dpi: the fixed width, and too few rows for a sheet.
FAX_WIDTH, FAX_ROWS, FAX_DPI = 1728, range(1000, 1200), (204, 98)


def tiff_tags(image: Image.Image) -> Mapping[int, Any]:
    """The tags of a TIFF's current frame; none for any other format."""
    return getattr(image, "tag_v2", {})


class FrameRole(Enum):
    """What a TIFF's tags say that a frame is."""

    PAGE = auto()
    REDUCED = auto()  # a thumbnail, though some scanners flag every page so
    MASK = auto()


def frame_role(image: Image.Image) -> FrameRole:
    tags = tiff_tags(image)
    flags = tags.get(Tag.NewSubfileType, 0)
    if flags & MASK_FLAG:
        return FrameRole.MASK
    return FrameRole.REDUCED if flags & REDUCED_FLAG or tags.get(Tag.SubfileType) == REDUCED_TYPE else FrameRole.PAGE


def orientation(image: Image.Image) -> int:
    if image.format == "TIFF":
        return tiff_tags(image).get(Tag.Orientation, 1)
    exif = Image.Exif()  # the image's own getexif would decode a PNG
    try:
        exif.load(image.info.get("exif", b""))
        return int(exif.get(Tag.Orientation, 1))
    except Exception as error:  # broken metadata does not make a broken picture
        log.info("Unreadable EXIF data, so the picture is taken as upright: %s", type(error).__name__)
        return 1


def page_size(image: Image.Image) -> PageSize:
    turned = orientation(image) in SIDEWAYS
    width, height = image.size[::-1] if turned and image.format == "TIFF" else image.size  # as they are stored
    x, y = _dpi(image)
    if max(x, y) < CREDIBLE_DPI[0] and image.mode == "1" and width == FAX_WIDTH and height in FAX_ROWS:
        x, y = FAX_DPI
    scale = 72 if CREDIBLE_DPI[0] <= round(max(x, y)) <= CREDIBLE_DPI[1] else GUESSED_SIDE / max(width / x, height / y)
    size = PageSize(width / x * scale, height / y * scale)
    return PageSize(*size[::-1]) if turned else size


def _dpi(image: Image.Image) -> tuple[float, float]:
    """The resolution across and down, or (1, 1) if it is missing or absurd."""
    if tags := tiff_tags(image):  # `info` keeps the dpi of an earlier frame
        unit = 2.54 if tags.get(Tag.ResolutionUnit) == CENTIMETRE else 1
        x, y = (float(tags.get(tag, 0)) * unit for tag in (Tag.XResolution, Tag.YResolution))
    else:
        x, y = map(float, image.info.get("dpi", (0, 0)))
    return (x, y) if 0 < x < math.inf and x / MAX_ASPECT < y < x * MAX_ASPECT else (1, 1)
