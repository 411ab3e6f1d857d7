"""Pictures in a PDF, and pages that are one picture."""

import io
import zlib

import cv2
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
LOSSLESS_HEADS = (b"\x89PNG", b"BM", b"GIF8", b"P")  # PNG, BMP, GIF and PNM
PAPER_STEP, INK_STEP = (
    3,
    12,
)  # pixels of a layered page to one of its background, and of its print's colours
FAINT = 10  # grey levels; print that differs less from its background is not kept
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

    A JPEG goes as it is, a layered page in layers, and a bilevel page without loss. So does any other that was stored
    without loss, if `exact`.
    """
    (reader, index), size = file.reader_of(page), file.sizes[page]
    stored = reader.picture_file(index) or b""
    if stored.startswith(JPEG_HEAD) and (jpeg := _stored_jpeg(target.pdf, stored)):
        return show(target, size, jpeg[0], turn=jpeg[1])
    if (ink := reader.stencil(index)) is not None:
        return show(target, size, *_layers(target.pdf, file.render(page, ink.shape[1] / size.width), ink))
    raster = file.raster(page)
    if raster.bilevel:
        return show(target, size, bilevel_image(target.pdf, raster.image))
    colour = file.render(page, raster.shape[1] / size.width)
    lossless = exact and (stored.startswith(LOSSLESS_HEADS) or reader.lossless)
    pixels = raster.pixels if is_grey(colour) else colour
    return show(target, size, shaded_image(target.pdf, pixels, None if lossless else JPEG_QUALITY))


def show(target: PdfPage, size: tuple[float, float], *images: pikepdf.Stream, turn: str = AS_STORED) -> None:
    """Replace all that a page draws by images that fill it, one over another."""
    origin, right, up = target.to_pdf(np.array([[0, size[1]], size, [0, 0]], float))
    named = {f"/Scan{place}": image for place, image in enumerate(images)}
    drawing = f"q {numbers([*(right - origin), *(up - origin), *origin])} cm {turn} cm {' Do '.join(named)} Do Q"
    target.page.Contents = target.pdf.make_stream(drawing.encode())
    target.page.Resources = Dictionary(XObject=Dictionary(named))


def is_grey(colour: Pixels) -> bool:
    return bool((colour[::4, ::4] == colour[::4, ::4, :1]).all())


def bilevel_image(pdf: pikepdf.Pdf, pixels: Pixels | Bitmap) -> pikepdf.Stream:
    """In Group 4, as scanners write it."""
    down, across = pixels.shape
    bits = ~pixels.rows if isinstance(pixels, Bitmap) else np.packbits(pixels > 127, axis=1)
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


def _layers(pdf: pikepdf.Pdf, colour: Pixels, ink: Pixels) -> tuple[pikepdf.Stream, pikepdf.Stream]:
    """A coarse background, and the print's colours with a sharp stencil: a twentieth of the size of one JPEG.

    Both are taken from the page as it is shown, since the file's own layers may each hold what the other covers.
    """
    colour = cv2.resize(colour, ink.shape[::-1], interpolation=cv2.INTER_NEAREST)  # it may be a pixel off
    paper = _coarse(colour, ~ink, PAPER_STEP)
    ink = ink & (cv2.cvtColor(cv2.absdiff(colour, cv2.resize(paper, ink.shape[::-1])), cv2.COLOR_RGB2GRAY) > FAINT)
    front, stencil = shaded_image(pdf, _coarse(colour, ink, INK_STEP)), bilevel_image(pdf, Bitmap.of_ink(ink))
    del stencil.ColorSpace
    stencil.ImageMask, front.Mask = True, stencil
    return shaded_image(pdf, paper, JPEG_QUALITY), front


def _coarse(colour: Pixels, counted: Pixels, step: int) -> Pixels:
    """The mean of the counted pixels in each square of that side. An empty one takes its neighbours' or the page's."""
    sample = np.s_[PAPER_STEP // 2 :: PAPER_STEP, PAPER_STEP // 2 :: PAPER_STEP]
    weighted = cv2.cvtColor(colour[sample], cv2.COLOR_RGB2RGBA) * counted[sample][..., None].astype(np.float32)
    sums: Pixels = cv2.resize(weighted, None, fx=PAPER_STEP / step, fy=PAPER_STEP / step, interpolation=cv2.INTER_AREA)
    sums += 1e-3 * cv2.blur(sums, (5, 5)) + 1e-6 * np.array(cv2.mean(sums), np.float32) + 1e-12
    return cv2.convertScaleAbs(sums[..., :3] / sums[..., 3:], alpha=255)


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
