"""The pages of a PNG, JPEG, HEIC or other picture, and what those of a TIFF have in common with them."""

import logging
import math
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import IO, Literal, NamedTuple

import numpy as np
from PIL import ExifTags, Image

from docsum_gui.core.errors import DocsumError, UnreadableFile
from docsum_gui.core.layout import Box, PageSize
from docsum_gui.pages.limits import check_pages, check_pixels
from docsum_gui.pages.raster import Bitmap, DamagedPage, Pixels, Raster, reduction
from docsum_gui.pages.reader import FileReader

Mode = Literal["L", "RGB"]

log = logging.getLogger(__name__)

FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "JPEG2000", "WEBP")
BAND_ROWS = 600  # a huge image is converted in bands, not copied whole; divisible by every reduction
CREDIBLE_DPI = (100, 10_000)  # below lie the 1, 72 and 96 that programs write when they do not know
MAX_ASPECT = 5  # of a pixel; a fax's are about 2 to 1
GUESSED_SIDE = 792  # points; with no credible dpi, the page is taken to be as long as a sheet of Letter
# A fax of standard quality is known by its shape if it lacks its dpi: the fixed width, and too few rows for a sheet.
FAX_WIDTH, FAX_ROWS, FAX_DPI = 1728, range(1000, 1200), (204, 98)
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

Image.MAX_IMAGE_PIXELS = None  # limits.py has ours


class Frame(NamedTuple):
    """An image of the file that is a page."""

    number: int
    size: PageSize
    side: int = 0  # pixels, the longer one
    orientation: int = 1  # as its tag has it

    def upright(self, image: Image.Image) -> Image.Image:
        return image.transpose(TURNS[self.orientation]) if self.orientation in TURNS else image


class Decoded(NamedTuple):
    image: Image.Image | Pixels  # upright; a bilevel one is booleans, true for black
    damaged: bool = False


class PicturePages(FileReader):
    def __init__(self, name: str, stream: IO[bytes]) -> None:
        """Takes over the stream."""
        self.name, self._stream = name, stream
        self._shown = lru_cache(maxsize=2)(self._for_viewer)  # a viewer asks for two pages, tile by tile
        try:
            with warnings.catch_warnings(action="ignore"):  # of every odd tag
                self._frames = list(self._read_frames())
        except Exception as error:
            stream.close()
            if isinstance(error, DocsumError):
                raise
            log.warning("%s cannot be opened: %r", name, error)
            raise UnreadableFile(f"{name} is damaged or cut short, or its coding is one that docsum lacks") from error
        self.sizes = tuple(frame.size for frame in self._frames)
        self.longest_side = max(frame.side for frame in self._frames)

    def picture_file(self, page: int) -> bytes | None:
        if len(self._frames) > 1:
            return None
        self._stream.seek(0)
        return self._stream.read()

    def raster(self, page: int) -> Raster:
        image, damaged = self._page(page, "L")
        if isinstance(image, np.ndarray) and reduction(*image.shape) == 1:
            return Raster(page, self.sizes[page], Bitmap.of_ink(image), True, damaged)
        grey = np.asarray(_eight_bit(image, "L"))
        return Raster(page, self.sizes[page], grey, False, damaged, coloured=_is_coloured(image))

    def render(self, page: int, scale: float, clip: Box) -> Pixels:
        image, (width, height) = self._shown(page), self.sizes[page]
        slack = 1e-3  # pixels; as MuPDF rounds, so that the tiles of either kind of file meet
        left, top = (math.floor(max(side, 0) * scale + slack) for side in clip[:2])
        right, bottom = (math.ceil(side * scale - slack) for side in (min(clip.x1, width), min(clip.y1, height)))
        if right <= left or bottom <= top:
            return np.zeros((0, 0, 3), np.uint8)
        x, y = image.width / width / scale, image.height / height / scale
        box = (left * x, top * y, min(right * x, image.width), min(bottom * y, image.height))
        tile = image.resize((right - left, bottom - top), Image.Resampling.BICUBIC, box, reducing_gap=2)
        return np.array(tile.convert("RGB"))

    def close(self) -> None:
        self._shown.cache_clear()
        self._stream.close()

    def _read_frames(self) -> Iterator[Frame]:
        """Each image of a HEIC is a page. Other formats have one."""
        image = self._open()
        for number in range(getattr(image, "n_frames", 1) if image.format == "HEIF" else 1):
            image.seek(number)
            check_pages(self.name, number)
            check_pixels(self.name, *image.size)
            turn, dpi = _orientation(image), image.info.get("dpi", (0, 0))
            yield Frame(number, page_size(*image.size, dpi, turn in SIDEWAYS, image.mode == "1"), max(image.size), turn)

    def _decode(self, frame: Frame, mode: Mode) -> Decoded:
        """A JPEG is decoded straight to the mode and size that are wanted."""
        image = self._open()
        image.seek(frame.number)
        factor, coloured = reduction(*image.size), _is_coloured(image)
        image.draft(mode, (max(image.width // factor, 1), max(image.height // factor, 1)))
        image.load()
        image = frame.upright(image)
        if image.mode == "1":
            return Decoded(np.asarray(image).view(np.uint8) == 0)
        image = Image.fromarray(stretched(np.asarray(image))) if image.mode[0] in "IF" else image
        image.info["coloured"] = coloured
        return Decoded(image)

    def _open(self) -> Image.Image:
        self._stream.seek(0)
        if self._stream.read(8)[4:] != b"ftyp":
            return Image.open(self._stream, formats=FORMATS)
        import pi_heif

        pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)
        return Image.open(self._stream, formats=("HEIF",))

    def _page(self, page: int, mode: Mode) -> Decoded:
        try:
            with warnings.catch_warnings(action="ignore"):
                return self._decode(self._frames[page], mode)
        except MemoryError:
            raise
        except Exception as error:  # the decoders' errors for bad data are of every kind
            log.warning("%s: page %d cannot be decoded: %r", self.name, page + 1, error)
            raise DamagedPage(f"Page {page + 1} of {self.name} is damaged") from error

    def _for_viewer(self, page: int) -> Image.Image:
        image = self._page(page, "RGB").image
        return _eight_bit(image, "RGB" if _is_coloured(image) else "L")


def page_size(width: int, height: int, dpi: tuple[float, float], sideways: bool, bilevel: bool = False) -> PageSize:
    """How large a page an image is, from its pixels and its resolution as they are stored."""
    x, y = map(float, dpi)
    if not (0 < x < math.inf and x / MAX_ASPECT < y < x * MAX_ASPECT):
        x = y = 1
    if max(x, y) < CREDIBLE_DPI[0] and bilevel and width == FAX_WIDTH and height in FAX_ROWS:
        x, y = FAX_DPI
    scale = 72 if CREDIBLE_DPI[0] <= round(max(x, y)) <= CREDIBLE_DPI[1] else GUESSED_SIDE / max(width / x, height / y)
    size = PageSize(width / x * scale, height / y * scale)
    return PageSize(*size[::-1]) if sideways else size


def stretched(samples: Pixels) -> Pixels:
    """Grey of any depth as eight bits. White is judged from the values, since 12 bits are often stored as 16."""
    white = 2 ** max(round(float(samples.max())), 1).bit_length() - 1
    grey = np.multiply(samples, 255.5 / white, dtype=np.float32)
    return grey.clip(0, 255, out=grey).astype(np.uint8)


def _orientation(image: Image.Image) -> int:
    exif = Image.Exif()  # the image's own getexif would decode a PNG
    try:
        exif.load(image.info.get("exif", b""))
        return int(exif.get(ExifTags.Base.Orientation, 1))
    except Exception as error:  # broken metadata does not make a broken picture
        log.info("Unreadable EXIF data, so the picture is taken as upright: %s", type(error).__name__)
        return 1


def _is_coloured(image: Image.Image | Pixels) -> bool:
    """Whether it is stored in colour, even if it was decoded to grey."""
    return isinstance(image, Image.Image) and image.info.get("coloured", Image.getmodebase(image.mode) != "L")


def _eight_bit(image: Image.Image | Pixels, mode: Mode) -> Image.Image:
    """A new image of eight bits, opaque, and within MAX_RASTER."""
    if isinstance(image, np.ndarray):
        image = Image.fromarray(image.view(np.uint8) - 1)
    factor = reduction(*image.size)
    if factor == 1:
        return _opaque(image, mode)
    whole = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for top in range(0, image.height, BAND_ROWS):
        band = image.crop((0, top, image.width, min(top + BAND_ROWS, image.height)))
        whole.paste(_opaque(band, mode).reduce(factor), (0, top // factor))
    return whole


def _opaque(image: Image.Image, mode: Mode) -> Image.Image:
    if image.has_transparency_data:
        image, paper = image.convert("RGBA"), Image.new(mode, image.size, "white")
        paper.paste(image.convert(mode), mask=image.getchannel("A"))
        return paper
    return image.convert(mode)
