"""Pages that are pictures, as pages of a PDF."""

import io
from pathlib import Path

import numpy as np
import pymupdf
from PIL import Image

from docsum_gui.export.pdf.objects import add_stream
from docsum_gui.pages.files import PageFile
from docsum_gui.pages.raster import Pixels

JPEG_QUALITY = 90  # leaves no visible ringing around type
JPEG_HEAD = b"\xff\xd8\xff"
LOSSLESS_HEADS = (b"\x89PNG", b"II", b"MM", b"BM", b"GIF8", b"P")  # PNG, TIFF, BMP, GIF and PNM
SPACES = {"L": "DeviceGray", "RGB": "DeviceRGB"}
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


def picture_entries(pdf: pymupdf.Document, file: PageFile, page: int, exact: bool) -> str:
    """The resources and contents of a page that shows the picture at its own resolution.

    A JPEG goes as it is, and a bilevel page without loss. So does any other that was stored so, if `exact`.
    """
    stored = file.picture_file(page) or b""
    lossless = exact and (stored.startswith(LOSSLESS_HEADS) or _is_tiff(file.places[page][0]))
    image, matrix = (stored.startswith(JPEG_HEAD) and _jpeg(pdf, stored)) or (
        _decoded(pdf, file, page, lossless),
        AS_STORED,
    )
    width, height = file.sizes[page]
    content = add_stream(pdf, f"q {width:.3f} 0 0 {height:.3f} 0 0 cm {matrix} cm /Scan Do Q".encode())
    return f"/Resources<</XObject<</Scan {image} 0 R>>>>/Contents {content} 0 R"


def add_image(pdf: pymupdf.Document, pixels: Pixels, quality: int | None = None) -> int:
    """Grey or colour pixels: as a JPEG of that quality, or else without loss."""
    image = Image.fromarray(pixels)
    entries = image_entries(image.size, SPACES[image.mode], 8)
    if quality is None:
        return add_stream(pdf, pixels.tobytes(), entries)
    image.save(jpeg := io.BytesIO(), "JPEG", quality=quality)
    return add_stream(pdf, jpeg.getvalue(), entries, "DCTDecode")


def image_entries(size: tuple[int, int], space: str, bits: int) -> str:
    return f"/Type/XObject/Subtype/Image/Width {size[0]}/Height {size[1]}/ColorSpace/{space}/BitsPerComponent {bits}"


def _is_tiff(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(2) in (b"II", b"MM")


def _jpeg(pdf: pymupdf.Document, stored: bytes) -> tuple[int, str] | None:
    """Without its EXIF data, whose thumbnail may show what has since been covered."""
    with Image.open(io.BytesIO(stored)) as image:
        if image.format != "JPEG" or image.mode not in SPACES:
            return None
        for marker, segment in image.applist:  # type: ignore[attr-defined]
            if marker in ("APP1", "APP13"):
                head = bytes([0xFF, 0xE0 + int(marker[3:])]) + (len(segment) + 2).to_bytes(2)
                stored = stored.replace(head + segment, b"", 1)
        xref = add_stream(pdf, stored, image_entries(image.size, SPACES[image.mode], 8), "DCTDecode")
        return xref, UPRIGHT.get(image.getexif().get(ORIENTATION, 1), AS_STORED)


def _decoded(pdf: pymupdf.Document, file: PageFile, page: int, lossless: bool) -> int:
    raster = file.raster(page)
    down, across = raster.pixels.shape
    if raster.bilevel:
        bits = np.packbits(raster.pixels > 127, axis=1)
        return add_stream(pdf, bits.tobytes(), image_entries((across, down), "DeviceGray", 1))
    colour = file.render(page, across / raster.size.width)
    is_grey = (colour[::4, ::4] == colour[::4, ::4, :1]).all()
    return add_image(pdf, raster.pixels if is_grey else colour, None if lossless else JPEG_QUALITY)
