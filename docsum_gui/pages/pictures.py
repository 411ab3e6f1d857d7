"""The pages of a TIFF, PNG, JPEG or other picture."""

import itertools
import logging
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image, TiffImagePlugin  # noqa: F401 (or Pillow loads all its plugins to find this one)
from PIL.ExifTags import Base as Tag

from docsum_gui.model.errors import DocsumError, UnreadableFile
from docsum_gui.model.layout import Bookmark, Box, PageSize
from docsum_gui.pages.decoder_errors import DecoderErrors
from docsum_gui.pages.limits import check_pages, check_pixels
from docsum_gui.pages.raster import LOST_PAGE, DamagedPage, Pixels, Raster, reduction
from docsum_gui.pages.tags import TURNS, is_page, orientation, page_size, tiff_tags

log = logging.getLogger(__name__)

FORMATS = ("TIFF", "JPEG", "PNG", "BMP", "GIF", "PPM", "JPEG2000", "WEBP")
BAND_ROWS = 600  # a huge image is converted in bands, not copied whole; divisible by every reduction
WHITE_IS_ZERO = 0  # a photometric interpretation
MAX_STRIP = 1 << 26  # bytes; a damaged header may claim any length

Image.MAX_IMAGE_PIXELS = None  # limits.py has ours


class PicturePages:
    locked = False

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.warnings: tuple[str, ...] = ()
        self._stream = path.open("rb")  # given a path, Pillow maps the file, and crashes if it then shrinks
        self._frames: list[int | None] = []  # of each page; None if its header is broken
        self._shown = lru_cache(maxsize=2)(self._for_viewer)  # a viewer asks for two pages, tile by tile
        try:
            with _quietly():
                self._image = Image.open(self._stream, formats=FORMATS)
                self.sizes = tuple(self._measure())
        except Exception as error:
            self._stream.close()
            if isinstance(error, DocsumError):
                raise
            log.warning("%s cannot be opened: %r", self.name, error)
            raise UnreadableFile(
                f"{self.name} is damaged or cut short, or its coding is one that docsum lacks"
            ) from error

    def check_limits(self) -> None:
        """They were checked on opening."""

    def labels(self) -> tuple[str | None, ...]:
        return ()

    def bookmarks(self) -> tuple[Bookmark, ...]:
        return ()

    def raster(self, page: int) -> Raster:
        with self._decoding(page), DecoderErrors() as errors:
            image = self._frame(page, "L")
            bilevel = image.mode == "1" and reduction(*image.size) == 1
            pixels = (
                np.frombuffer(image.tobytes("raw", "L"), np.uint8) if bilevel else np.asarray(_eight_bit(image, "L"))
            )
        pixels = pixels.reshape(image.height, image.width) if bilevel else pixels
        damaged = errors.damaged or self._has_holes()
        return Raster(page, self.sizes[page], pixels, bilevel, damaged)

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

    def _measure(self) -> Iterator[PageSize]:
        """Walk the chain of a TIFF's headers for as long as it holds. Other formats have one page."""
        image, broken = self._image, False
        for frame in itertools.count() if image.format == "TIFF" else [0]:
            try:
                image.seek(frame)
            except EOFError:
                break
            except Exception as error:
                log.warning("%s: the header of frame %d is broken: %r", self.name, frame, error)
                if broken:
                    break
                broken = True
            else:
                broken = False
                if not is_page(image):
                    continue
                check_pixels(self.name, *image.size)
            self._frames.append(None if broken else frame)
            check_pages(self.name, len(self._frames))
            yield LOST_PAGE if broken else page_size(image)
        if broken:
            self.warnings = (f"The file is damaged or cut short: any pages after {len(self._frames)} are missing.",)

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
        if (frame := self._frames[page]) is None:
            raise ValueError("broken header")
        if self._image.format == "TIFF":
            self._image.seek(frame)
            self._image.load()
            return self._image
        image = Image.open(self._stream, formats=FORMATS)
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
            self._image = Image.open(self._stream, formats=FORMATS)  # one that has failed is in no state to go on
            raise DamagedPage(f"Page {page + 1} of {self.name} is damaged") from error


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
