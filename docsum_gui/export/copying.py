"""The pages of any source as those of a PDF."""

import io

import pymupdf
from PIL import Image

from docsum_gui.model.errors import UnreadableFile
from docsum_gui.pages.files import PageFile, open_source
from docsum_gui.pages.source import Source

JPEG_QUALITY = 90  # leaves no visible ringing around type


def append_pages(source: Source, pdf: pymupdf.Document) -> None:
    """A page of a PDF goes as it is. A picture goes at its own resolution, as a viewer shows it."""
    with open_source(source) as file:
        for number, size in enumerate(file.sizes):
            try:
                if original := file.pdf_page(number):
                    pdf.insert_pdf(original.parent, from_page=original.number, to_page=original.number, final=False)
                    continue
                picture = _encoded(file, number)
            except (UnreadableFile, RuntimeError, pymupdf.mupdf.FzErrorBase):
                picture = None  # a lost page, of which the analysis has warned, keeps its place
            page = pdf.new_page(width=size.width, height=size.height)
            if picture:
                page.insert_image(page.rect, stream=picture, keep_proportion=False)


def joined_pdf(source: Source) -> bytes:
    """The same bytes for the same files."""
    with pymupdf.open() as pdf:
        append_pages(source, pdf)
        return bytes(pdf.tobytes(deflate=True, no_new_id=True))


def _encoded(file: PageFile, number: int) -> bytes:
    raster, encoded = file.raster(number), io.BytesIO()
    if raster.bilevel:
        Image.fromarray(raster.pixels > 127).save(encoded, "PNG", compress_level=1)
    else:
        colour = file.render(number, raster.pixels.shape[1] / raster.size.width)
        Image.fromarray(colour).save(encoded, "JPEG", quality=JPEG_QUALITY)
    return encoded.getvalue()
