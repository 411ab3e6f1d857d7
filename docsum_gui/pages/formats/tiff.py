"""The pages of a TIFF. tifffile reads its headers, and libtiff, which is faster and knows more codings, its pixels."""

import io
import itertools
import logging
import mmap
from collections.abc import Iterator
from contextlib import nullcontext

import imagecodecs
import numpy as np
from PIL import Image
from tifffile import PHOTOMETRIC, RESUNIT, TiffFile, TiffPage

from docsum_gui.pages.formats.libtiff import decode_tiff
from docsum_gui.pages.formats.pictures import SIDEWAYS, TURNS, Decoded, Frame, Mode, PicturePages, page_size, stretched
from docsum_gui.pages.limits import check_pages, check_pixels
from docsum_gui.pages.raster import LOST_PAGE

log = logging.getLogger(__name__)

THUMBNAIL = 0.7  # of the largest frame's side; a larger one is a page, even if it is flagged as reduced
FRAMES_A_PAGE = 8  # the most that its thumbnails and masks make
GREYS = (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.MINISBLACK)


class TiffPages(PicturePages):
    lossless = True

    def _read_frames(self) -> Iterator[Frame]:
        """The frames that are no thumbnails or masks. Flags alone never leave a file without pages."""
        with TiffFile(self._stream, name="tiff") as tiff:
            self._headers = list(self._read_headers(tiff))
            pages = [page for page in self._headers if page and not page.is_mask] or list(filter(None, self._headers))
            sides = {page.index: max(page.imagewidth, page.imagelength) for page in pages}
            least = THUMBNAIL * max(sides.values())
            kept = {page.index for page in pages if not page.is_reduced or sides[page.index] > least}
            for number, page in enumerate(self._headers):
                if page is None:
                    yield Frame(number, LOST_PAGE)
                elif number in kept:
                    check_pixels(self.name, page.imagewidth, page.imagelength)
                    unit = 2.54 if page.resolutionunit == RESUNIT.CENTIMETER else 1
                    x, y = page.resolution
                    turn, bilevel = page.tags.valueof("Orientation", 1), page.bitspersample == 1
                    size = page_size(page.imagewidth, page.imagelength, (x * unit, y * unit), turn in SIDEWAYS, bilevel)
                    yield Frame(number, size, sides[number], turn)

    def _read_headers(self, tiff: TiffFile) -> Iterator[TiffPage | None]:
        """Walk the chain of headers for as long as it holds. A broken one is None."""
        seen = set()
        for number in itertools.count():
            check_pages(self.name, number // FRAMES_A_PAGE)
            try:
                page = tiff.pages.get(number).aspage()
            except IndexError:
                break
            except ValueError as error:
                log.warning("%s: the header of frame %d is broken: %r", self.name, number, error)
                yield None
            else:
                if page.offset in seen:
                    return
                seen.add(page.offset)
                yield page if page.imagewidth and page.imagelength else None
        tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
        if tiff.filehandle.read(tiff.tiff.offsetsize) != bytes(tiff.tiff.offsetsize):
            self.warnings = ("The file is damaged or cut short: pages may be missing at its end.",)
            yield None

    def _decode(self, frame: Frame, mode: Mode) -> Decoded:
        if not (page := self._headers[frame.number]):
            raise ValueError("its header is broken")
        stream, damaged = self._stream, False
        held = isinstance(stream, io.BytesIO) and nullcontext(stream.getvalue())
        with held or mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            try:
                if page.photometric in GREYS and page.samplesperpixel == 1:
                    return _grey(page, frame, *decode_tiff(data, frame.number))
            except imagecodecs.TiffError as error:  # only its reader of colours goes on to the end
                log.warning("%s: frame %d is read only in part: %s", self.name, frame.number, error)
                damaged = True
            colours, reported = decode_tiff(data, frame.number, rgba=True)
        layout = "RGBa" if page.extrasamples else "RGBX"
        image = Image.frombuffer(layout, (page.imagewidth, page.imagelength), colours, "raw", layout, 0, 1)
        if frame.orientation in TURNS and (flip := TURNS.get((frame.orientation - 1) % 4 + 1)) is not None:
            image = image.transpose(flip)  # libtiff has flipped it by its tag, and cannot turn it
        return Decoded(frame.upright(image), damaged or reported)


def _grey(page: TiffPage, frame: Frame, samples: np.ndarray, damaged: bool) -> Decoded:
    samples, negative = samples.reshape(page.imagelength, page.imagewidth), page.photometric == PHOTOMETRIC.MINISWHITE
    if samples.dtype == bool:
        ink = samples if negative else np.logical_not(samples, out=samples)
        if frame.orientation in TURNS:
            ink = np.asarray(frame.upright(Image.fromarray(ink.view(np.uint8)))).view(bool)
        return Decoded(ink, damaged)
    grey = samples if page.bitspersample == 8 else stretched(samples)
    return Decoded(frame.upright(Image.fromarray(~grey if negative else grey)), damaged)
