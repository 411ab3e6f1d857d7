"""The summary sheet as a PDF, and a digest of many."""

import io
from collections.abc import Sequence
from textwrap import shorten

import pikepdf

from docsum_gui.export.material import Material
from docsum_gui.export.output import Output
from docsum_gui.export.pdf.painting import Painter
from docsum_gui.export.pdf.saving import save
from docsum_gui.sheet.content import MAX_HEADINGS, passages
from docsum_gui.sheet.options import PAPERS
from docsum_gui.sheet.pagination import paginate
from docsum_gui.sheet.passages import printable
from docsum_gui.sheet.typeset import Label, SheetLine, Tone
from docsum_gui.sheet.word_images import SheetImages
from docsum_gui.summary import DEFAULT_LENGTH

SIDE, HEAD, FOOT = 66.0, 58.0, 62.0  # points of margin
FOOTER_DROP = 30.0  # points from the type area to the footer's baseline
FOOTER_LINE = 9.0  # points
FOOTER_LETTERS = 90  # of the file's name, which leaves room for the page number
TITLE_LETTERS = 200  # in a bookmark or the metadata
# What is tried until a sheet fits one page: the zoom, the most headings, and whether it keeps its figures. Any sheet's
# type may shrink a little for that. One of the usual length also loses the lower levels of its contents, then its
# figures, and last some more of its size.
SHRUNK = [(zoom, MAX_HEADINGS, True) for zoom in (0.96, 0.92, 0.88)]
CUT = [(0.88, 24, True), (0.88, 12, True), (0.92, 12, False), *((zoom, 8, False) for zoom in (0.86, 0.8, 0.74, 0.68))]


def prepare(material: Material) -> bytes:
    """A PDF, which has the document's title."""
    extract, options, everything = material.extract, material.options, material.sheet
    images = material.cutter.images(everything)
    zoom, pages = _fitted(material, images)
    width, height = PAPERS[options.paper]
    name = printable(extract.source.name)
    with pikepdf.new() as pdf:
        painter = Painter(pdf, (width, height))
        for number, lines in enumerate(pages, 1):
            footer = [Label(_caveat(lines), 0, -FOOTER_LINE, 7, Tone.QUIET)] if material.machine_read else []
            if len(pages) > 1:
                footer.append(Label(name[:FOOTER_LETTERS], 0, 0, 7, Tone.QUIET))
                footer.append(Label(f"{number} of {len(pages)}", width - 2 * SIDE, 0, 7, Tone.QUIET, align="right"))
            painter.draw(lines, (SIDE, HEAD), zoom)
            painter.draw([SheetLine(0, 0, labels=tuple(footer))], (SIDE, height - FOOT + FOOTER_DROP))
            painter.end_page()
        painter.finish()
        title = shorten(printable(everything[0].label or " ".join(everything[0].texts)), TITLE_LETTERS, placeholder="…")
        pdf.docinfo.Title = title or name
        pdf.save(sheet := io.BytesIO())
    return sheet.getvalue()


def bind(sheets: Sequence[bytes], output: Output) -> None:
    """Each sheet starts a page, and in a digest has a bookmark."""
    with pikepdf.new() as digest:
        bookmarks = []
        for sheet in sheets:
            with pikepdf.open(io.BytesIO(sheet)) as pdf:
                bookmarks.append(pikepdf.OutlineItem(str(pdf.docinfo.Title), len(digest.pages)))
                digest.pages.extend(pdf.pages)
        if len(sheets) > 1:
            with digest.open_outline() as outline:
                outline.root = bookmarks
            digest.Root.PageMode = pikepdf.Name.UseOutlines
        title = f"Summary of {bookmarks[0].title}" if len(sheets) == 1 else f"Digest of {len(sheets)} documents"
        digest.docinfo.Title, digest.docinfo.Creator = title, "docsum"
        save(digest, output)


def _caveat(lines: Sequence[SheetLine]) -> str:
    doubts = " Dots mark the doubtful words." * any(word.doubtful for line in lines for word in line.words)
    return f"These words are pictures of the page. Text that you copy or search here is machine-read.{doubts}"


def _fitted(material: Material, images: SheetImages) -> tuple[float, list[list[SheetLine]]]:
    """The zoom, and the lines of each page."""
    extract, options = material.extract, material.options
    width, height = PAPERS[options.paper]

    def pages(zoom: float, headings: int = MAX_HEADINGS, figures: bool = True) -> list[list[SheetLine]]:
        is_whole = headings == MAX_HEADINGS and figures
        shown = material.sheet if is_whole else passages(extract, options.figures and figures, headings)
        return paginate(shown, images, (width - 2 * SIDE) / zoom, (height - HEAD - FOOT) / zoom)

    natural = pages(size := options.text_size / 100)
    is_usual = len(extract.chosen) <= DEFAULT_LENGTH and not extract.notes
    used = sum(max(line.top + line.height for line in page) for page in natural) / (height - HEAD - FOOT)
    for zoom, headings, figures in SHRUNK + CUT * is_usual if len(natural) > 1 and size == 1 else ():
        hopeless = headings == MAX_HEADINGS and used * zoom**2 > 1  # at best, the type's area shrinks so
        if not hopeless and len(tighter := pages(zoom, headings, figures)) == 1:
            return zoom, tighter
    return size, natural
