"""Pictures in a PDF, and pages that are one picture."""

import io
import zlib
from pathlib import Path

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name
from PIL import Image
from pymupdf import mupdf

from docsum_gui.export.pdf.page import PdfPage, numbers
from docsum_gui.pages.files import PageFile
from docsum_gui.pages.raster import Bitmap, Pixels

JPEG_QUALITY = 90  # leaves no visible ringing around type
EFFORT = 2  # of deflating; more takes much longer and saves little on pictures of type
SCREENED = 0.15  # of a bilevel page's raw size; Group 4 that takes more codes a halftone, which deflates better
JPEG_HEAD = b"\xff\xd8\xff"
LOSSLESS_HEADS = (b"\x89PNG", b"II", b"MM", b"BM", b"GIF8", b"P")  # PNG, TIFF, BMP, GIF and PNM
SPACES = {"L": Name.DeviceGray, "RGB": Name.DeviceRGB}
ORIENTATION = 0x0112  # the EXIF tag
# For each of its values, the matrix that stands the stored image upright in the unit square.
UPRIGHT = {
    2: "-1 0 0 1 1 0",
    3: "-1 0 0 -1 1 1",
    4: "1 0 0 -1 0 1",
    5: "0 -1 -1 0 1 1",
    6: "0 -1 1 0 0 1",
    7: "0 1 1 0 0 0",
    8: "0 1 -1 0 1 0",
}
AS_STORED = "1 0 0 1 0 0"


def show_scan(target: PdfPage, file: PageFile, page: int, exact: bool) -> None:
    """Make the target show a page that is a picture, at its own resolution.

    A JPEG goes as it is, and a bilevel page without loss. So does any other that was stored so, if `exact`.
    """
    stored, size = file.picture_file(page) or b"", file.sizes[page]
    if stored.startswith(JPEG_HEAD) and (jpeg := _stored_jpeg(target.pdf, stored)):
        return show(target, size, *jpeg)
    raster = file.raster(page)
    if raster.bilevel:
        return show(target, size, bilevel_image(target.pdf, raster.image))
    colour = file.render(page, raster.shape[1] / size.width)
    lossless = exact and (stored.startswith(LOSSLESS_HEADS) or _is_tiff(file.places[page][0]))
    pixels = raster.pixels if is_grey(colour) else colour
    return show(target, size, shaded_image(target.pdf, pixels, None if lossless else JPEG_QUALITY))


def show(target: PdfPage, size: tuple[float, float], image: pikepdf.Stream, turn: str = AS_STORED) -> None:
    """Replace all that a page draws by an image that fills it."""
    origin, right, up = target.to_pdf(np.array([[0, size[1]], size, [0, 0]], float))
    drawing = f"q {numbers([*(right - origin), *(up - origin), *origin])} cm {turn} cm /Scan Do Q"
    target.page.Contents = target.pdf.make_stream(drawing.encode())
    target.page.Resources = Dictionary(XObject=Dictionary(Scan=image))


def is_grey(colour: Pixels) -> bool:
    return bool((colour[::4, ::4] == colour[::4, ::4, :1]).all())


def bilevel_image(pdf: pikepdf.Pdf, pixels: Pixels | Bitmap) -> pikepdf.Stream:
    """In Group 4, as scanners write it."""
    (down, across), bits = (
        pixels.shape,
        ~pixels.rows if isinstance(pixels, Bitmap) else np.packbits(pixels > 127, axis=1),
    )
    raw = bits.tobytes()
    fax = mupdf.fz_buffer_extract(
        mupdf.fz_compress_ccitt_fax_g4(mupdf.python_buffer_data(raw), across, down, bits.shape[1])
    )
    if len(fax) > SCREENED * len(raw) and len(deflated := zlib.compress(raw, EFFORT)) < len(fax):
        return image(pdf, deflated, (across, down), 1)
    parameters = Dictionary(K=-1, Columns=across, Rows=down)
    return image(pdf, fax, (across, down), 1, Filter=Name.CCITTFaxDecode, DecodeParms=parameters)


def shaded_image(pdf: pikepdf.Pdf, pixels: Pixels, quality: int | None = None) -> pikepdf.Stream:
    """Grey or colour pixels: as a JPEG of that quality, or else without loss."""
    picture = Image.fromarray(pixels)
    if quality is None:
        return image(pdf, zlib.compress(pixels.tobytes(), EFFORT), picture.size, ColorSpace=SPACES[picture.mode])
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=quality)
    return image(pdf, jpeg.getvalue(), picture.size, ColorSpace=SPACES[picture.mode], Filter=Name.DCTDecode)


def image(pdf: pikepdf.Pdf, encoded: bytes, size: tuple[int, int], bits: int = 8, **entries: object) -> pikepdf.Stream:
    """An image that is grey and deflated, unless the entries say otherwise."""
    entries = {"ColorSpace": Name.DeviceGray, "Filter": Name.FlateDecode} | entries
    return pdf.make_stream(encoded, Subtype=Name.Image, Width=size[0], Height=size[1], BitsPerComponent=bits, **entries)


def _is_tiff(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(2) in (b"II", b"MM")


def _stored_jpeg(pdf: pikepdf.Pdf, stored: bytes) -> tuple[pikepdf.Stream, str] | None:
    """Without its EXIF data, whose thumbnail may show what has since been covered. img2pdf would keep that."""
    with Image.open(io.BytesIO(stored)) as jpeg:
        if jpeg.format != "JPEG" or jpeg.mode not in SPACES:
            return None
        for marker, segment in jpeg.applist:  # type: ignore[attr-defined]
            if marker in ("APP1", "APP13"):
                head = bytes([0xFF, 0xE0 + int(marker[3:])]) + (len(segment) + 2).to_bytes(2)
                stored = stored.replace(head + segment, b"", 1)
        bare = image(pdf, stored, jpeg.size, ColorSpace=SPACES[jpeg.mode], Filter=Name.DCTDecode)
        return bare, UPRIGHT.get(jpeg.getexif().get(ORIENTATION, 1), AS_STORED)
