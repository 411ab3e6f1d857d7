"""What cannot be read is refused by name and cause, and damage costs only the pages that it touches."""

import io
import os
import struct
import zlib
from random import Random

import pymupdf
import pytest
import tifffile
from PIL import Image

from docsum_gui.core.errors import LockedFile, TooLarge, UnreadableFile
from docsum_gui.pages import limits
from docsum_gui.pages.files import open_source
from docsum_gui.pages.raster import DamagedPage
from docsum_gui.pages.source import Source
from tests.pages.scanner_forms import PDFS, Pdf, encoded


@pytest.fixture(scope="module")
def page(scanned):
    return Image.fromarray(scanned.images[0][1200:2100, 300:1000] > 127)


def pdf_of(page, form="group 4", pages=1, **options):
    pdf = Pdf()
    for _ in range(pages):
        PDFS[form](pdf, page)
    return pdf.data(**options)


def tiff_of(page, compression="group4", pages=4):
    return encoded(page, "TIFF", compression=compression, save_all=True, append_images=[page] * (pages - 1))


def png_header(width, height):
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0), b"IDAT")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def claiming(width, height):
    pdf = Pdf()
    return pdf.page((700, 900), pdf.image((width, height), b"\0")).data()


def source_of(folder, data, password=None):
    (folder / "scan.pdf").write_bytes(data)
    return Source((folder / "scan.pdf",), password)


def fates(source):
    """A letter for each page: whole, damaged or lost."""

    def fate(number):
        try:
            return "d" if file.raster(number).damaged else "w"
        except DamagedPage:
            return "l"

    with open_source(source) as file:
        return "".join(map(fate, range(len(file.sizes)))), " ".join(file.warnings)


REFUSED = {
    "is empty": lambda page: b"",
    "is not a document": lambda page: b"Rar!" + bytes(500),
    "is a web page": lambda page: b"<!DOCTYPE html><html>Access denied",
    "is cut short": lambda page: pdf_of(page, use_objstms=True)[:2000],
    "is damaged:": lambda page: b"%PDF-1.4\nnothing\n%%EOF",
    "is damaged or cut short": lambda page: tiff_of(page)[:2000],
    "has no pages": lambda page: pdf_of(page).replace(b"/Count 1", b"/Count 0"),
    "is too large: it holds an image of 50,000 by 40,000": lambda page: png_header(50_000, 40_000),
    "is too large: it holds an image of 90,000 by 90,000": lambda page: claiming(90_000, 90_000),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(cause, page, tmp_path):
    with pytest.raises(UnreadableFile, match=f"^scan.pdf {cause}"):
        open_source(source_of(tmp_path, REFUSED[cause](page)))


def test_what_is_no_file_is_refused_without_waiting_on_it(tmp_path):
    with pytest.raises(UnreadableFile, match=r"gone.pdf was not found"):
        open_source(Source((tmp_path / "gone.pdf",)))
    with pytest.raises(UnreadableFile, match="is a folder with no documents"):
        open_source(Source((tmp_path,)))
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.pdf")
        with pytest.raises(UnreadableFile, match=r"pipe.pdf is not a file"):
            open_source(Source((tmp_path / "pipe.pdf",)))


def test_a_file_that_may_not_be_read_says_so(page, tmp_path, monkeypatch):
    def denied(*_):
        raise PermissionError(13, "Permission denied")

    source = source_of(tmp_path, pdf_of(page))
    monkeypatch.setattr("pathlib.Path.open", denied)  # modes do not stop the root user
    with pytest.raises(UnreadableFile, match=r"scan.pdf cannot be read: permission denied"):
        open_source(source)


@pytest.mark.parametrize(("password", "advice"), [(None, "give its password with --password"), ("no", "is wrong")])
def test_a_locked_file_asks_for_its_password(password, advice, page, tmp_path):
    data = pdf_of(page, encryption=pymupdf.PDF_ENCRYPT_AES_128, user_pw="secret")
    with pytest.raises(LockedFile, match=f"scan.pdf is locked: .*{advice}"):
        open_source(source_of(tmp_path, data, password))


def test_a_password_is_never_printed(tmp_path):
    assert "secret" not in repr(Source((tmp_path,), "secret"))


@pytest.mark.parametrize("save", [lambda page: pdf_of(page, pages=4), tiff_of])
@pytest.mark.parametrize(
    ("limit", "value", "cause"), [("MAX_PAGES", 3, "too many pages"), ("MAX_BYTES", 999, "too large")]
)
def test_a_file_past_a_limit_is_refused(save, limit, value, cause, page, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(TooLarge, match=cause):
        open_source(source_of(tmp_path, save(page)))


def test_a_broadsheet_at_600_dpi_is_within_the_limits(tmp_path):
    with open_source(source_of(tmp_path, png_header(14_100, 17_700))) as file:
        assert len(file.sizes) == 1


def test_a_huge_image_that_no_dictionary_lists_is_refused_before_it_is_decoded(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PIXELS", 100)
    data = Pdf().page((700, 900), content="700 0 0 900 0 0 cm BI/W 30/H 30/BPC 1/CS/G/F/AHx ID 00> EI").data()
    with open_source(source_of(tmp_path, data)) as file:
        with pytest.raises(TooLarge):
            file.raster(0)
        with pytest.raises(TooLarge):
            file.render(0, 1)


def overwritten(data, filler):
    at = len(data) * 6 // 10  # in the third of four pages
    return data[:at] + filler + data[at + len(filler) :]


NOISE, HOLE = Random(1).randbytes(1500), bytes(1500)
DAMAGED = {
    "PDF cut short": (lambda page: pdf_of(page, pages=4), None, "wwll"),
    "noise in Group 4": (lambda page: pdf_of(page, pages=4), NOISE, "wwdw"),
    "a hole in Group 4": (lambda page: pdf_of(page, pages=4), HOLE, "wwdw"),
    "noise in a JPEG": (lambda page: pdf_of(page, "grey JPEG", 4), NOISE, "wwdw"),
    "a hole in Flate": (lambda page: pdf_of(page, "flate bits", 4), HOLE, "wwdw"),
    "TIFF cut short": (tiff_of, None, "wwl"),
    "noise in a fax": (lambda page: tiff_of(page, "group3"), NOISE, "wwdw"),
    "noise in a Group 4 TIFF": (tiff_of, NOISE, "wwdw"),
    "a hole in a TIFF": (tiff_of, HOLE, "wwdw"),
    "noise in LZW": (lambda page: tiff_of(page, "tiff_lzw"), NOISE, "wwdw"),
    "JPEG cut short": (lambda page: encoded(page.convert("L"), "JPEG"), None, "l"),
}


@pytest.mark.parametrize("case", DAMAGED)
def test_damage_costs_only_its_pages(case, page, tmp_path, capfd):
    save, filler, expected = DAMAGED[case]
    data = save(page)
    found, warnings = fates(source_of(tmp_path, overwritten(data, filler) if filler else data[: len(data) * 6 // 10]))
    assert found == expected
    assert ("cut short" in warnings) == (not filler and len(expected) > 1)
    assert capfd.readouterr() == ("", "")


def test_a_scan_whose_rows_end_early_is_damaged(page, tmp_path):
    data = pdf_of(page).replace(b"/Height 900", b"/Height 990")
    assert fates(source_of(tmp_path, data)) == ("d", "")


def test_a_tiff_is_read_past_one_broken_header(page, tmp_path):
    before, *after = tiff_of(page).split(group_4 := struct.pack("<HHIH", 259, 3, 1, 4))
    unknown = struct.pack("<HHIH", 259, 3, 1, 999)
    assert fates(source_of(tmp_path, before + group_4 + after[0] + unknown + group_4.join(after[1:]))) == ("wlww", "")


def test_a_tiff_whose_headers_loop_has_each_page_once(page, tmp_path):
    data = bytearray(tiff_of(page, pages=2))
    with tifffile.TiffFile(io.BytesIO(data)) as tiff:
        end = tiff.pages.next_page_offset
    data[end : end + 4] = data[4:8]
    assert fates(source_of(tmp_path, data)) == ("ww", "")


def test_a_jpeg_with_a_few_bytes_too_many_is_sound(page, tmp_path):
    pdf, data = Pdf(), encoded(page.convert("L"), "JPEG").replace(b"\xff\xda", b"\0\0\0\xff\xda", 1)
    pdf.page(page.size, pdf.image(page.size, data, Filter="/DCTDecode", BitsPerComponent=8))
    assert fates(source_of(tmp_path, pdf.data())) == ("w", "")


def test_of_joined_files_an_unreadable_one_is_a_lost_page(page, tmp_path):
    paths = tuple(tmp_path / f"{number}.png" for number in range(3))
    page.save(paths[0])
    paths[1].touch()
    page.save(paths[2])
    with open_source(Source(paths)) as file:
        assert file.warnings == ("1.png is empty.",)
        assert file.raster(2).pixels.shape == (900, 700)
