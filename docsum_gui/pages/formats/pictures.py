"""The pages of a TIFF, PNG, JPEG or other picture."""

import itertools
import logging
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import IO, Literal, NamedTuple

import numpy as np
from PIL import Image, TiffImagePlugin  # noqa: F401 (or Pillow loads all its plugins to find this one)
from PIL.ExifTags import Base as Tag

from docsum_gui.core.errors import DocsumError, UnreadableFile
from docsum_gui.core.layout import Box, PageSize
from docsum_gui.pages.bitmap import MIRRORED, Bitmap
from docsum_gui.pages.formats.decoder_errors import DecoderErrors
from docsum_gui.pages.formats.group4 import decode_group4
from docsum_gui.pages.formats.tags import TURNS, FrameRole, frame_role, orientation, page_size, tiff_tags
from docsum_gui.pages.limits import check_pages, check_pixels
from docsum_gui.pages.raster import LOST_PAGE, DamagedPage, Pixels, Raster, reduction
from docsum_gui.pages.reader import FileReader

log = logging.getLogger(__name__)

FORMATS = ("TIFF", "JPEG", "PNG", "BMP", "GIF", "PPM", "JPEG2000", "WEBP")
PAGED_FORMATS = ("TIFF", "HEIF")
THUMBNAIL = 0.7  # of the largest frame's side; a larger one is a page, even if it is flagged as reduced
FRAMES_A_PAGE = 8  # the most that its thumbnails and masks make
BAND_ROWS = 600  # a huge image is converted in bands, not copied whole; divisible by every reduction
WHITE_IS_ZERO = 0  # a photometric interpretation
LOWEST_BIT_FIRST = 2  # a fill order
MAX_STRIPS = 500  # to a page; Pillow is quicker with more
MAX_STRIP = 1 << 26  # bytes; a damaged header may claim any length

Image.MAX_IMAGE_PIXELS = None  # limits.py has ours


class Frame(NamedTuple):
    number: int | None  # None if its header is broken
    size: PageSize
    role: FrameRole
    side: int  # pixels, the longer one
    upright: bool = False  # by its tag, which Pillow drops once it has turned the frame


class PicturePages(FileReader):
    def __init__(self, name: str, stream: IO[bytes]) -> None:
        """Takes over the stream. Given a path, Pillow would map the file, and crash if it then shrank."""
        self.name, self._stream = name, stream
        self._shown = lru_cache(maxsize=2)(self._for_viewer)  # a viewer asks for two pages, tile by tile
        try:
            with _quietly():
                self._formats = _formats(stream)
                self._image = Image.open(stream, formats=self._formats)
                self._frames = _pages(list(self._read_frames()))
        except Exception as error:
            stream.close()
            if isinstance(error, DocsumError):
                raise
            log.warning("%s cannot be opened: %r", name, error)
            raise UnreadableFile(f"{name} is damaged or cut short, or its coding is one that docsum lacks") from error
        self.sizes = tuple(frame.size for frame in self._frames)

    def picture_file(self, page: int) -> bytes | None:
        if len(self._frames) > 1:
            return None
        self._stream.seek(0)
        return self._stream.read()

    def raster(self, page: int) -> Raster:
        with self._decoding(page), DecoderErrors() as errors:
            if bitmap := self._group4(page):
                return Raster(page, self.sizes[page], bitmap, True)
            image = self._frame(page, "L")
            bilevel = image.mode == "1" and reduction(*image.size) == 1
            pixels = _packed(image) if bilevel else np.asarray(_eight_bit(image, "L"))
        damaged = errors.damaged or self._has_holes()
        return Raster(page, self.sizes[page], pixels, bilevel, damaged, coloured=_is_coloured(self._image))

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
        self._image.close()
        self._stream.close()

    def _read_frames(self) -> Iterator[Frame]:
        """Walk the chain of a TIFF's or HEIC's headers for as long as it holds. Other formats have one page."""
        image, broken = self._image, False
        for number in itertools.count() if image.format in PAGED_FORMATS else [0]:
            try:
                image.seek(number)
            except EOFError:
                break
            except Exception as error:
                log.warning("%s: the header of frame %d is broken: %r", self.name, number, error)
                if broken:
                    break
                broken = True
                yield Frame(None, LOST_PAGE, FrameRole.PAGE, 0)
            else:
                broken = False
                check_pixels(self.name, *image.size)
                yield Frame(number, page_size(image), frame_role(image), max(image.size), orientation(image) == 1)
            check_pages(self.name, number // FRAMES_A_PAGE)
        if broken:
            self.warnings = ("The file is damaged or cut short: pages may be missing at its end.",)

    def _group4(self, page: int) -> Bitmap | None:
        """An upright TIFF page of flawless Group 4 strips, decoded without Pillow; else None."""
        image, frame = self._image, self._frames[page].number
        if image.format != "TIFF" or frame is None or not self._frames[page].upright:
            return None
        image.seek(frame)
        tags, (width, height) = tiff_tags(image), image.size
        rows = min(tags.get(Tag.RowsPerStrip) or height, height)
        starts, lengths = tags.get(Tag.StripOffsets, ()), tags.get(Tag.StripByteCounts, ())
        is_plain = (image.info.get("compression"), image.mode) == ("group4", "1")
        is_plain &= reduction(width, height) == 1 and len(starts) <= MAX_STRIPS
        if not is_plain or not len(starts) == len(lengths) == math.ceil(height / rows):
            return None
        strips = []
        for top, start, length in zip(range(0, height, rows), starts, lengths, strict=True):
            self._stream.seek(start)
            data = self._stream.read(min(length, MAX_STRIP))
            data = data.translate(MIRRORED.tobytes()) if tags.get(Tag.FillOrder) == LOWEST_BIT_FIRST else data
            if not (strip := decode_group4(data, width, min(rows, height - top))):
                return None
            strips.append(strip.words)
        bitmap = Bitmap(np.vstack(strips), width)
        return bitmap.inverted() if tags.get(Tag.PhotometricInterpretation, WHITE_IS_ZERO) else bitmap

    def _has_holes(self) -> bool:
        """Whether Group 4 data hold a run of zeros, where a disk lost some. libtiff just stops there."""
        tags = tiff_tags(self._image)
        if self._image.info.get("compression") == "group4":
            for start, length in zip(tags.get(Tag.StripOffsets, ()), tags.get(Tag.StripByteCounts, ()), strict=False):
                self._stream.seek(start)
                if bytes(8) in self._stream.read(min(length, MAX_STRIP)).rstrip(b"\0"):
                    return True
        return False

    def _frame(self, page: int, mode: Literal["L", "RGB"]) -> Image.Image:
        """Decode a page and turn it by its tag. A JPEG is decoded straight to the mode and size that are wanted."""
        if (frame := self._frames[page].number) is None:
            raise ValueError("broken header")
        if self._image.format == "TIFF":
            self._image.seek(frame)
            self._image.load()
            return self._image
        image = Image.open(self._stream, formats=self._formats)
        image.seek(frame)
        factor = reduction(*image.size)
        image.draft(mode, (max(image.width // factor, 1), max(image.height // factor, 1)))
        turn = TURNS.get(orientation(image))
        image.load()
        return image if turn is None else image.transpose(turn)

    def _for_viewer(self, page: int) -> Image.Image:
        with self._decoding(page):
            image = self._frame(page, "RGB")
            return _eight_bit(image, "RGB" if _is_coloured(image) else "L")

    @contextmanager
    def _decoding(self, page: int) -> Iterator[None]:
        try:
            with _quietly():
                yield
        except MemoryError:
            raise
        except Exception as error:  # Pillow's errors for bad data are of every kind
            log.warning("%s: page %d cannot be decoded: %r", self.name, page + 1, error)
            self._image = Image.open(self._stream, formats=self._formats)  # one that has failed is in no state to go on
            raise DamagedPage(f"Page {page + 1} of {self.name} is damaged") from error


def _formats(stream: IO[bytes]) -> tuple[str, ...]:
    """Those of Pillow's formats that the stream may be in. The decoder of HEIC is loaded only for one."""
    head = stream.read(8)
    stream.seek(0)
    if head[4:] != b"ftyp":
        return FORMATS
    import pi_heif

    pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)
    return ("HEIF",)


def _pages(frames: list[Frame]) -> list[Frame]:
    """The frames that are no thumbnails or masks. Flags alone never leave a file without pages."""
    frames = [frame for frame in frames if frame.role != FrameRole.MASK] or frames
    largest = max(frame.side for frame in frames)
    return [frame for frame in frames if frame.role != FrameRole.REDUCED or frame.side > THUMBNAIL * largest]


def _packed(image: Image.Image) -> Bitmap:
    grey = np.frombuffer(image.tobytes("raw", "L"), np.uint8).reshape(image.height, image.width)
    return Bitmap.of_pixels(grey).inverted()  # Pillow's own packing is slower


def _is_coloured(image: Image.Image) -> bool:
    return Image.getmodebase(image.mode) != "L"


def _quietly() -> warnings.catch_warnings:
    """Silence Pillow, which warns of every odd tag."""
    return warnings.catch_warnings(action="ignore")


def _eight_bit(image: Image.Image, mode: Literal["L", "RGB"]) -> Image.Image:
    """A new image of eight bits, opaque, and within MAX_RASTER."""
    levels = _levels(image)
    factor = reduction(*image.size)
    if factor == 1:
        return _converted(image, mode, levels)
    whole = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for top in range(0, image.height, BAND_ROWS):
        band = image.crop((0, top, image.width, min(top + BAND_ROWS, image.height)))
        whole.paste(_converted(band, mode, levels).reduce(factor), (0, top // factor))
    return whole


def _levels(image: Image.Image) -> tuple[float, float] | None:
    """Black and white in an image deeper than eight bits, where 12 bits are often stored as 16."""
    if image.mode[0] not in "IF":
        return None
    sample = np.asarray(image.resize((256, 256), Image.Resampling.NEAREST))
    top = 2 ** math.ceil(math.log2(max(float(sample.max()), 1)))
    return (top, 0) if tiff_tags(image).get(Tag.PhotometricInterpretation) == WHITE_IS_ZERO else (0, top)


def _converted(image: Image.Image, mode: Literal["L", "RGB"], levels: tuple[float, float] | None) -> Image.Image:
    if levels:
        black, white = levels
        grey = np.subtract(np.asarray(image), black, dtype=np.float32)
        grey *= 255.9 / (white - black)
        return Image.fromarray(grey.clip(0, 255, out=grey).astype(np.uint8)).convert(mode)
    if image.has_transparency_data:
        image, paper = image.convert("RGBA"), Image.new(mode, image.size, "white")
        paper.paste(image.convert(mode), mask=image.getchannel("A"))
        return paper
    return (image.getchannel("L") if image.mode == "LAB" else image).convert(mode)
