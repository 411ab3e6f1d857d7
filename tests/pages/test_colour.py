"""Coloured ink across print is taken out, and all other colour is left."""

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps

from docsum_gui.pages.files import PageFile, open_source
from docsum_gui.pages.source import Source


@pytest.fixture(scope="module")
def page(scanned):
    return Image.fromarray(scanned.images[0][1200:2300, 200:1200]).convert("L")


def raster_of(image, folder):
    image.save(folder / "a.jpg", quality=85)
    with open_source(Source((folder / "a.jpg",))) as file:
        return file.raster(0).pixels


def wrong_share(pixels, page):
    return np.mean((pixels < 128) != (np.asarray(page) < 128))


@pytest.mark.parametrize("colour", ["#d02030", "#3838b0", "#108040"])
def test_a_stamp_across_print_is_taken_out(colour, page, tmp_path):
    pen = ImageDraw.Draw(stamp := Image.new("RGB", page.size, "white"))
    pen.ellipse((150, 300, 850, 700), outline=colour, width=12)
    pen.text((500, 500), "FILED", colour, ImageFont.load_default(170), "mm", stroke_width=3)
    stamped = ImageChops.multiply(ImageOps.colorize(page, "#101010", "#f8f2e0"), stamp.rotate(15, fillcolor="white"))
    assert wrong_share(raster_of(stamped, tmp_path), page) < wrong_share(np.asarray(stamped.convert("L")), page) / 5


@pytest.mark.parametrize("colour", ["#ff7fbf", "#63bfff"])
def test_a_highlighter_pen_is_taken_out(colour, page, tmp_path):
    row = 100 + int(np.asarray(page)[100:-100].mean(axis=1).argmin())
    ImageDraw.Draw(pen := Image.new("RGB", page.size, "white")).line((0, row, 1000, row), colour, 24)
    pixels = raster_of(ImageChops.multiply(page.convert("RGB"), pen), tmp_path)
    assert np.percentile(pixels[row - 9 : row + 9], 70) > 245
    assert wrong_share(pixels, page) < 0.005


def test_a_coloured_heading_and_a_coloured_bar_are_left(page, tmp_path):
    pen = ImageDraw.Draw(marked := page.convert("RGB"))
    pen.rectangle((0, 0, 1000, 150), "white")
    pen.text((100, 30), "A red heading", "#c02020", ImageFont.load_default(80), stroke_width=2)
    pen.rectangle((200, 500, 700, 528), "#202090")
    assert wrong_share(raster_of(marked, tmp_path), marked.convert("L")) < 0.002


def test_clean_print_is_never_decoded_in_colour(page, tmp_path, monkeypatch):
    monkeypatch.setattr(PageFile, "render", lambda *_: pytest.fail("decoded in colour"))
    assert wrong_share(raster_of(ImageOps.colorize(page, "#181410", "#f0e8d0"), tmp_path), page) < 0.005
