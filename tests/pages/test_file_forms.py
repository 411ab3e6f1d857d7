"""However a page is stored, analysis and the viewer get the same picture of it."""

import sys

import cv2
import numpy as np
import pymupdf
import pytest
from PIL import Image

from docsum_gui.core.layout import Box
from docsum_gui.pages import raster
from docsum_gui.pages.files import open_source
from docsum_gui.pages.source import Source
from tests.pages.scanner_forms import DPI, EXACT_PDFS, PDFS, PICTURES, Pdf, encoded, fill, with_text

SIZE = (700, 900)  # pixels; a width that fills no whole byte
POINTS = (168, 216)


@pytest.fixture(scope="module")
def page(scanned):
    """A corner of a scan, which no turn or flip leaves the same."""
    return Image.fromarray(scanned.images[0][100:1000, 100:800] > 127)


@pytest.fixture
def opened(tmp_path):
    files = []

    def open_data(data, name="scan", password=None):
        (tmp_path / name).write_bytes(data)
        files.append(open_source(Source((tmp_path / name,), password)))
        return files[-1]

    yield open_data
    for file in files:
        file.close()


def unlikeness(pixels, page):
    """The most that any patch of about a letter's size differs, from 0 to 1."""
    ours = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    small = [cv2.resize(grey, (35, 45), interpolation=cv2.INTER_AREA) for grey in (ours, np.asarray(page.convert("L")))]
    return cv2.absdiff(*small).max() / 255


def assert_shows(file, page):
    assert file.sizes == (pytest.approx(POINTS, abs=0.1),)
    found = file.raster(0)
    assert found.pixels.shape == SIZE[::-1]
    assert unlikeness(found.pixels, page) < 0.12
    assert not found.damaged and not file.warnings
    assert not found.bilevel or set(np.unique(found.pixels)) == {0, 255}


@pytest.mark.parametrize("form", PDFS)
def test_a_pdf_gives_the_page_at_its_own_resolution(form, page, opened):
    file = opened(PDFS[form](Pdf(), page).data())
    assert_shows(file, page)
    if form in EXACT_PDFS:
        assert file.raster(0).bilevel
        assert np.array_equal(file.raster(0).pixels, page.convert("L"))
    if form not in ("stamp", "watermark", "a tiny dense image"):
        assert unlikeness(file.render(0, DPI / 72), page) < 0.2


@pytest.mark.parametrize("form", PICTURES)
def test_a_picture_gives_the_page_at_its_own_resolution(form, page, opened):
    file = opened(PICTURES[form](page))
    assert_shows(file, page)
    assert unlikeness(file.render(0, DPI / 72), page) < 0.12
    assert_shows(file, page)  # Pillow turns a frame in place, which must not happen twice


def test_what_is_blacked_out_stays_unread(page, opened):
    pdf = Pdf()
    file = opened(pdf.page(SIZE, pdf.fax(page), content=fill(SIZE) + "-9 -9 799 459 re f").data())
    assert file.raster(0).pixels[455:].max() == 0


@pytest.mark.parametrize(("specks", "decoded"), [(1, True), (9, False)])
def test_a_stray_speck_on_a_scan_does_not_have_it_rendered(specks, decoded, page, opened):
    pdf = Pdf()
    file = opened(pdf.page(SIZE, pdf.fax(page), content=fill(SIZE) + "9 9 12 12 re f " * specks).data())
    assert file.raster(0).bilevel == decoded


def test_an_opaque_watermark_on_print_is_drawn(page, opened):
    file = opened(with_text(Pdf(), page, after="BT 1 g /F 300 Tf .7 .7 -.7 .7 200 200 Tm (COPY) Tj ET").data())
    assert unlikeness(file.raster(0).pixels, page) > 0.1
    assert unlikeness(file.raster(0).pixels, Image.fromarray(file.render(0, DPI / 72))) < 0.05


def test_a_clipped_or_inset_scan_has_white_around_it(page, opened):
    pdf = Pdf()
    content = "0 0 500 2000 re W n " + fill(SIZE, x=40, y=10)
    pixels = opened(pdf.page((800, 1000), pdf.fax(page), content=content).data()).raster(0).pixels
    expected = np.full((1000, 800), 255, np.uint8)
    expected[90:990, 40:500] = np.asarray(page.convert("L"))[:, :460]
    assert np.array_equal(pixels, expected)


@pytest.mark.parametrize("store", [Pdf.fax, lambda pdf, page: pdf.jpeg(page.convert("L"))])
def test_a_scan_placed_aslant_is_where_a_viewer_shows_it(store, page, opened):
    pdf = Pdf()
    content = "0 0 650 2000 re W n .9986 .0523 -.0523 .9986 30 -20 cm " + fill(SIZE)
    file = opened(pdf.page(SIZE, store(pdf, page), content=content).data())
    assert unlikeness(file.raster(0).pixels, Image.fromarray(file.render(0, DPI / 72))) < 0.1


def test_type_over_a_background_picture_is_read_at_300_dpi(opened):
    pdf = Pdf()
    content = fill((2550, 3300)) + "BT /F 200 Tf 600 1500 Td (Title) Tj ET"
    pixels = (
        opened(pdf.page((2550, 3300), pdf.jpeg(Image.new("L", (85, 110), 250)), content=content).data())
        .raster(0)
        .pixels
    )
    assert pixels.shape == (3300, 2550)
    assert pixels.min() == 0


def test_a_tiny_dense_image_alone_does_not_blow_the_page_up(page, opened, monkeypatch):
    monkeypatch.setattr("docsum_gui.pages.pdf.rendering.DENSE_PAGE", 4e6)
    pdf = Pdf()
    file = opened(pdf.page((2550, 3300), pdf.fax(page), content=fill((7, 9), x=900, y=900)).data())
    assert file.raster(0).pixels.size == pytest.approx(4e6, rel=0.01)


@pytest.mark.parametrize(
    "save",
    [lambda page: PDFS["group 4"](Pdf(), page).data(), *map(PICTURES.get, ("group4", "CMYK JPEG", "16-bit TIFF"))],
)
def test_a_huge_page_is_reduced(save, page, opened, monkeypatch):
    monkeypatch.setattr(raster, "MAX_RASTER", 200_000)
    found = opened(save(page)).raster(0)
    assert found.pixels.shape == (450, 350)
    assert unlikeness(found.pixels, page) < 0.15
    assert not found.bilevel


@pytest.mark.parametrize(
    ("dpi", "size"),
    [
        ((204, 98), (247.06, 661.22)),
        (None, (616, 792)),
        ((72, 72), (616, 792)),
        ((0, 0), (616, 792)),
        ((2, 1), (308, 792)),
    ],
)
def test_a_page_has_the_shape_that_its_dpi_gives_and_a_credible_size(dpi, size, page, opened):
    assert opened(encoded(page, "TIFF", dpi=dpi)).sizes == (pytest.approx(size, abs=0.01),)


def test_a_fax_without_its_dpi_is_known_by_its_shape(opened):
    assert opened(encoded(Image.new("1", (1728, 1078)), "PNG")).sizes == (pytest.approx((609.9, 792), abs=0.1),)


def test_the_frames_of_a_tiff_keep_their_own_tags_and_a_thumbnail_is_no_page(page, opened):
    thumbnail, sideways, plain = page.convert("L").reduce(10), page.rotate(90, expand=True), page.convert("RGB")
    thumbnail.encoderinfo = {"tiffinfo": {254: 1}}
    sideways.encoderinfo = {"tiffinfo": {274: 6}, "dpi": (150, 600)}
    plain.encoderinfo = {"dpi": None}
    file = opened(encoded(page, "TIFF", dpi=(DPI, DPI), save_all=True, append_images=[thumbnail, sideways, plain]))
    assert file.sizes == (POINTS, (84, 432), (616, 792))
    assert [unlikeness(file.raster(number).pixels, page) for number in (2, 1, 0, 1)] == [0] * 4


@pytest.mark.parametrize("flag", [{254: 1}, {255: 2}, {254: 4}])
def test_flags_drop_a_thumbnail_but_never_every_page(flag, page, opened):
    thumbnail = page.resize((70, 90))
    thumbnail.encoderinfo = {"tiffinfo": flag}
    assert len(opened(encoded(page, "TIFF", save_all=True, append_images=[thumbnail])).sizes) == 1
    assert len(opened(encoded(page, "TIFF", save_all=True, append_images=[page.copy()], tiffinfo=flag)).sizes) == 2


@pytest.mark.parametrize("save", [lambda page: PDFS["Rotate 90"](Pdf(), page).data(), PICTURES["TIFF orientation 6"]])
def test_a_tile_is_that_part_of_the_whole_page(save, page, opened):
    file = opened(save(page))
    whole, tile = file.render(0, 1.5), file.render(0, 1.5, Box(40.2, 100, 120, 999))
    assert tile.shape == (174, 120, 3)
    assert np.abs(tile.astype(int) - whole[150:, 60:180]).mean() < 1
    assert len(np.unique(tile)) > 50  # smooth, not bilevel


NAMES = [
    "Übersicht 論文 (1), 50% #2.PDF",
    "wrong.tif",
    "wrong.txt",
    "-n",
    *["caf\udce9.pdf"] * (sys.platform == "linux"),  # a name that is no UTF-8
]


@pytest.mark.parametrize("name", NAMES, ids=ascii)
@pytest.mark.parametrize("save", [lambda page: PDFS["group 4"](Pdf(), page).data(), PICTURES["group4"]])
def test_the_name_does_not_matter(name, save, page, opened):
    assert_shows(opened(save(page), name), page)


@pytest.mark.parametrize("cipher", [pymupdf.PDF_ENCRYPT_RC4_128, pymupdf.PDF_ENCRYPT_AES_256])
@pytest.mark.parametrize(("needed", "given"), [("sésame", "sésame"), ("", None), ("", "ignored")])
def test_a_password_opens_a_locked_file_and_others_ignore_it(cipher, needed, given, page, opened):
    data = PDFS["group 4"](Pdf(), page).data(encryption=cipher, user_pw=needed, owner_pw="owner", permissions=0)
    file = opened(data, password=given)
    assert_shows(file, page)
    assert file.locked == bool(needed)


def test_what_a_signature_covers_is_neither_shown_nor_analyzed(page, opened):
    pdf = Pdf()
    look = pdf.stream(b"0 0 99 99 re f", Subtype="/Form", BBox="[0 0 99 99]")
    field = f"[<</Subtype/Widget/FT/Sig/T(s)/F 4/Rect[50 50 99 99]/V<</Type/Sig/Contents<00>>>/AP<</N {look}>>>>]"
    file = opened(pdf.page(SIZE, pdf.fax(page), Annots=field).data())
    found = file.raster(0)
    assert found.bilevel and found.pixels[found.area(Box(51, 118, 98, 165))].max() == 0
    assert np.array_equal(found.pixels[:480], np.asarray(page.convert("L"))[:480])
    assert file.render(0, 1, Box(55, 120, 95, 160)).max() == 0


def test_joined_files_of_different_kinds_are_one_run_of_pages(page, tmp_path):
    paths = tmp_path / "1.tif", tmp_path / "2.pdf"
    paths[0].write_bytes(encoded(page.rotate(180), "TIFF", save_all=True, append_images=[page]))
    paths[1].write_bytes(PDFS["group 4"](Pdf(), page).data())
    with open_source(Source(paths)) as file:
        assert [unlikeness(file.raster(number).pixels, page) == 0 for number in (2, 0, 1)] == [True, False, True]
        assert file.raster(2).page == 2
        assert file.pdf_page(1) is None
        assert file.pdf_page(2).number == 0


@pytest.mark.parametrize("form", ["group4", "CMYK JPEG"])
def test_a_crop_is_that_part_of_the_pixels(form, page, opened):
    found = opened(PICTURES[form](page)).raster(0)
    for area in (np.s_[70:300, 61:333], np.s_[800:9999, 650:9999], np.s_[5:5, 9:3]):
        assert np.array_equal(found.crop(*area), found.pixels[area])


def test_decoded_pages_are_kept_within_a_limit(page, opened, monkeypatch):
    file = opened(encoded(page, "TIFF", save_all=True, append_images=[page, page], compression="group4"))
    images = [file.raster(number).image for number in (0, 1)]
    monkeypatch.setattr("docsum_gui.pages.files.KEPT_BYTES", 2 * images[0].nbytes)
    assert file.raster(0).image is images[0]
    file.raster(2)
    assert file.raster(0).image is images[0]
    assert file.raster(1).image is not images[1]
