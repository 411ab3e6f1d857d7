"""A layered scan is painted without the renderer, and shows what the renderer shows and no more."""

import cv2
import numpy as np
import pytest
from PIL import Image

from docsum_gui.pages.files import open_source
from docsum_gui.pages.pdf import rendering
from docsum_gui.pages.source import Source
from tests.pages.scanner_forms import DPI, Pdf, fill

SIZE = (701, 900)  # pixels; a width that no halving divides
WORDS = (100, 300, 500, 400)  # a box of pixels with print in it
PAPER, INK = "#f0e6c8", "#282018"
BOTH = fill(SIZE) + fill(SIZE, "B")


@pytest.fixture(scope="module")
def page(scanned):
    page = Image.fromarray(scanned.images[0][1200:2100, 300:1001] > 127)
    assert np.asarray(page.crop(WORDS)).mean() < 0.95
    return page


@pytest.fixture
def read(tmp_path):
    def raster_and_view(pdf):
        (tmp_path / "a.pdf").write_bytes(pdf.data())
        with open_source(Source((tmp_path / "a.pdf",))) as file:
            return file.raster(0), cv2.cvtColor(file.render(0, DPI / 72), cv2.COLOR_RGB2GRAY)

    return raster_and_view


@pytest.fixture
def unrendered(monkeypatch):
    monkeypatch.delattr(rendering, "_render_grey")


def tone(colour, patch=None, coarser=1):
    image = Image.new("RGB", SIZE, colour)
    image.paste(patch or colour, WORDS)
    return image.reduce(coarser)


def masked(page, paper, ink, content=BOTH, store=Pdf.jpeg_2000, **keys):
    pdf = Pdf()
    return pdf.page(
        SIZE, store(pdf, paper), store(pdf, ink, Mask=pdf.fax(page, ImageMask="true")), content=content, **keys
    )


def stencilled(page, paper, colour):
    pdf = Pdf()
    return pdf.page(
        SIZE, pdf.jpeg(paper), pdf.fax(page, ImageMask="true"), content=f"{fill(SIZE)}{colour} {fill(SIZE, 'B')}"
    )


def softly(page):
    pdf = Pdf()
    alpha = pdf.flate(page.convert("L"), BitsPerComponent=8, Decode="[1 0]")
    return pdf.page(SIZE, pdf.jpeg(tone(PAPER, coarser=3)), pdf.jpeg(tone(INK, coarser=3), SMask=alpha), content=BOTH)


def flate(pdf, image, **keys):
    return pdf.flate(image, BitsPerComponent=8, ColorSpace="/DeviceRGB", **keys)


def scan_behind_a_solid_mask(page):
    return masked(Image.new("1", SIZE), tone(PAPER, coarser=3), page.convert("RGB"))


def print_left_on_the_paper(page):
    paper, rest = tone(PAPER), page.copy()
    paper.paste(INK, WORDS, page.crop(WORDS).point(lambda white: 255 - white))
    rest.paste(1, WORDS)
    return masked(rest, paper, tone(INK))


SHOWN = {
    "JPEG 2000": (True, lambda page: masked(page, tone(PAPER, coarser=2), tone(INK))),
    "JPEG": (True, lambda page: masked(page, tone(PAPER, coarser=2), tone(INK), store=Pdf.jpeg)),
    "Flate": (True, lambda page: masked(page, tone(PAPER, coarser=4), tone(INK, coarser=4), store=flate)),
    "turned": (True, lambda page: masked(page, tone(PAPER), tone(INK), Rotate=90)),
    "aslant": (True, lambda page: masked(page, tone(PAPER), tone(INK), ".9994 .035 -.035 .9994 15 -12 cm " + BOTH)),
    "clipped": (True, lambda page: masked(page, tone(PAPER), tone(INK), "0 0 400 600 re W n " + BOTH)),
    "a grey stencil": (True, lambda page: stencilled(page, tone(PAPER, coarser=2), "0.2 g")),
    "a blue stencil": (False, lambda page: stencilled(page, tone(PAPER, coarser=2), "0 0 0.6 rg")),
    "a soft mask": (False, softly),
    "white print on a dark box": (False, lambda page: masked(page, tone(PAPER, INK), tone(INK, PAPER))),
    "the scan behind a solid mask": (False, scan_behind_a_solid_mask),
    "print left on the paper": (False, print_left_on_the_paper),
}


@pytest.mark.parametrize("form", SHOWN)
def test_layers_give_the_print_that_a_viewer_shows(form, page, read, unrendered):
    bilevel, make = SHOWN[form]
    raster, view = read(make(page))
    ours, theirs = (
        cv2.resize((grey < 128) * 1.0, (35, 45), interpolation=cv2.INTER_AREA) for grey in (raster.pixels, view)
    )
    assert np.abs(ours - theirs).max() < 0.15 < theirs.max()
    assert (raster.bilevel, raster.shape) == (bilevel, view.shape)


def patched(page, store, content):
    pdf = masked(page, tone(PAPER, coarser=2), tone(INK), BOTH + content + fill((400, 100), "C", 100, 500))
    pdf.document.xref_set_key(pdf.document[0].xref, "Resources/XObject/C", store(pdf))
    return pdf


COVERED = {
    "ink in the paper's colour": lambda page: masked(page, tone(PAPER), tone(INK, PAPER)),
    "a black bar on the paper": lambda page: masked(page, tone(PAPER, INK, 2), tone(INK)),
    "a grey bar in both": lambda page: masked(page, tone(PAPER, "#b4b4b4"), tone(INK, "#b4b4b4")),
    "a bar in the stencil's colour": lambda page: stencilled(page, tone(PAPER, "#464646"), "0.275 g"),
    "a white stencil on top": lambda page: patched(
        page, lambda pdf: pdf.fax(Image.new("1", (400, 100)), ImageMask="true"), "1 g "
    ),
    "a white image on top": lambda page: patched(page, lambda pdf: pdf.jpeg(Image.new("L", (40, 10), 255)), ""),
    "a box drawn on top": lambda page: masked(page, tone(PAPER), tone(INK), BOTH + "100 500 400 100 re f"),
}


@pytest.mark.parametrize("form", COVERED)
def test_what_the_page_covers_is_not_in_its_pixels(form, page, read):
    raster, _ = read(COVERED[form](page))
    left, top, right, bottom = WORDS
    inside = np.s_[top + 6 : bottom - 6, left + 6 : right - 6]
    pixels, paper = raster.pixels[inside], np.asarray(page)[inside]
    assert np.ptp(pixels) < 20 or abs(pixels[paper].mean() - pixels[~paper].mean()) < 3
    assert np.ptp(raster.pixels[:top]) > 150
