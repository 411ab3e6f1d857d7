"""What phones and libraries deliver: HEIC, archives of page images, and DjVu."""

import shutil
import subprocess
import zipfile

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from docsum_gui.core.errors import LockedFile, TooLarge, UnreadableFile
from docsum_gui.core.words import GAP
from docsum_gui.pages import limits
from docsum_gui.pages.files import open_source
from docsum_gui.pages.raster import DamagedPage
from docsum_gui.pages.source import Source
from docsum_gui.pages.text import layer
from docsum_gui.pages.walk import find_documents
from tests.pages.scanner_forms import encoded
from tests.text.covers import BLACK, LINES, SECRET, box_of, place, printed

needs_djvulibre = pytest.mark.skipif(not shutil.which("cjb2"), reason="DjVuLibre is not installed")


def cornered(width=64):
    """White, but for its top left corner."""
    image = Image.new("L", (width, 96), 255)
    image.paste(0, (0, 0, 32, 32))
    return image


def assert_cornered(pixels):
    grey = Image.fromarray(pixels).convert("L").resize((2, 3), Image.Resampling.BOX)
    assert (np.asarray(grey) < 128).tolist() == [[True, False], [False, False], [False, False]]


def opened(path, password=None):
    return open_source(Source((path,), password))


@pytest.mark.parametrize(("tag", "degrees"), [(1, 0), (6, 90), (3, 180), (8, 270)])
def test_a_heic_is_turned_as_a_viewer_turns_it(tag, degrees, tmp_path):
    exif = Image.Exif()
    exif[274] = tag
    stored = pillow_heif.from_pillow(cornered().convert("RGB").rotate(degrees, expand=True))
    stored.save(tmp_path / "a.heic", exif=exif.tobytes())
    with opened(tmp_path / "a.heic") as file:
        assert file.sizes == ((528, 792),)
        assert_cornered(file.raster(0).pixels)
        assert_cornered(file.render(0, 0.1))


def test_each_picture_of_a_heic_is_a_page(tmp_path):
    pictures = pillow_heif.from_pillow(cornered(64))
    pictures.add_from_pillow(cornered(80))
    pictures.save(tmp_path / "a.heic", primary_index=1)
    with opened(tmp_path / "a.heic") as file:
        assert [file.raster(page).pixels.shape for page in (1, 0)] == [(96, 80), (96, 64)]


def archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as written:
        for name, content in members.items():
            written.writestr(name, content)
    return path


PNG = encoded(cornered(), "PNG")


def test_an_archive_gives_its_pictures_in_natural_order_past_other_members(tmp_path):
    members = {
        "book/meta.xml": b"%PDF-",
        "book/p10.JPG": encoded(cornered(67), "JPEG"),
        "__MACOSX/book/._p2.png": b"x",
        "book/p2.png": PNG,
        "book/p9.tif": encoded(cornered(65), "TIFF", save_all=True, append_images=[cornered(66)]),
    }
    with opened(archive(tmp_path / "book.cbz", members)) as file:
        assert [file.raster(page).pixels.shape[1] for page in range(len(file.sizes))] == [64, 65, 66, 67]
        assert_cornered(file.render(0, 0.1))
        assert (file.kinds, file.warnings) == ({"picture"}, ())
        assert [file.reader_of(page)[0].picture_file(0) for page in (0, 1)] == [PNG, None]


def test_a_damaged_member_is_one_lost_page(tmp_path):
    with opened(archive(tmp_path / "a.zip", {"1.png": PNG, "2.png": b"?", "3.png": PNG})) as file:
        assert file.warnings[0].startswith("2.png in a.zip is not a document")
        with pytest.raises(DamagedPage, match=r"Page 2 of a\.zip"):
            file.raster(1)
        assert_cornered(file.raster(2).pixels)


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_MEMBERS", 2, "too many files"),
        ("MAX_PAGES", 2, "too many pages"),
        ("MAX_BYTES", 20_000, "its files would unpack"),
        ("MAX_MEMBER_BYTES", 5000, "one file would unpack"),
    ],
)
def test_an_archive_past_a_limit_is_refused_from_its_directory(limit, value, cause, tmp_path, monkeypatch):
    path = archive(tmp_path / "a.zip", {f"{page}.png": bytes(9000) for page in range(3)})
    monkeypatch.setattr(limits, limit, value)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(TooLarge, match=cause):
        opened(path)


def test_a_walk_passes_over_an_archive_without_pages_but_naming_it_says_why(tmp_path):
    archive(tmp_path / "book.zip", {"1.png": PNG})
    archive(tmp_path / "data.zip", {"a.csv": b"1"})
    archive(tmp_path / "letter.zip", {"word/document.xml": b"", "word/media/image1.png": PNG})
    (tmp_path / "short.zip").write_bytes((tmp_path / "book.zip").read_bytes()[:60])
    assert [listed.source.name for listed in find_documents([tmp_path])] == ["book.zip", "short.zip"]
    for name, cause in (("data", "holds no document"), ("short", "is damaged or cut short")):
        with pytest.raises(UnreadableFile, match=f"{name}.zip {cause}"):
            opened(tmp_path / f"{name}.zip")


def test_a_locked_archive_asks_for_its_password(tmp_path):
    data = bytearray(archive(tmp_path / "a.zip", {"1.png": PNG}).read_bytes())
    data[6] = data[data.rindex(b"PK\1\2") + 8] = 1  # the flag of encryption, in both headers
    (tmp_path / "a.zip").write_bytes(data)
    for password, advice in ((None, "give its password"), ("no", "is wrong")):
        with pytest.raises(LockedFile, match=advice):
            opened(tmp_path / "a.zip", password)


def djvu(path, images, script=""):
    parts = [path.with_name(f"p{number}.djvu") for number in range(len(images))]
    for image, part in zip(images, parts, strict=True):
        image.point(lambda grey: 255 * (grey > 128), "1").save(part.with_suffix(".pbm"))
        subprocess.run(["cjb2", "-dpi", "288", part.with_suffix(".pbm"), part], check=True)
    subprocess.run(["djvm", "-c", whole := path.with_name("whole.djvu"), *parts], check=True)
    subprocess.run(["djvused", "-s", whole], input=script.encode(), check=True)
    return whole.rename(path)


@needs_djvulibre
def test_a_djvu_gives_its_pages_labels_and_outline(tmp_path):
    outline = (
        '(bookmarks ("Один \\"1\\"" "#1" ("Two" "#p1.djvu")) ("Web" "http://a.org") ("Padded" "#002") ("No" "#3"))'
    )
    script = f'select 2; set-rotation 1; set-page-title "ii"; select; set-outline\n{outline}\n.\n'
    with opened(djvu(tmp_path / "-a #1?.djvu", [cornered(), cornered().rotate(-90, expand=True)], script)) as file:
        assert (file.sizes, file.kinds) == (((16, 24), (16, 24)), {"picture"})
        assert file.raster(1).bilevel and np.array_equal(file.raster(1).pixels, cornered())
        assert_cornered(file.render(0, 2))
        assert (file.labels, file.bookmarks) == ((None, "ii"), ((1, 'Один "1"', 0), (2, "Two", 1), (1, "Padded", 1)))


@needs_djvulibre
@pytest.mark.parametrize(("zones", "turns"), [("word", 0), ("word", 1), ("line", 0)])
def test_a_djvus_text_is_read_like_any_ocr_layer(zones, turns, tmp_path):
    box_of(BLACK)(page := printed(), place())
    pixmap = page.get_pixmap(dpi=288, colorspace="gray")
    image = Image.frombytes("L", (pixmap.w, pixmap.h), pixmap.samples).rotate(-90 * turns, expand=True)

    def zone(kind, x0, x1, line, content):
        y0, y1 = 130 - 15 * line, 138.3 - 15 * line
        box = (y0, 480 - x1, y1, 480 - x0) if turns else (x0, y0, x1, y1)
        return f"({kind} {' '.join(str(round(4 * side)) for side in box)} {content})"

    words, lines = page.get_text("words"), []
    for line, text in enumerate(LINES):
        own = [word for word in words if word[6] == line]
        inner = " ".join(zone("word", word[0], word[2], line, f'"{word[4]}"') for word in own)
        lines.append(zone("line", 50, own[-1][2], line, inner if zones == "word" else f'"{text}"'))
    hidden = f"(page 0 0 {image.width} {image.height} {' '.join(lines)})".replace("budget", "βούλευμα", 1)
    with opened(djvu(tmp_path / "a.djvu", [image], f"select 1; set-rotation {turns}; set-txt\n{hidden}\n.\n")) as file:
        text, _ = file.read_pdf_page(0, layer.read_page)
        assert file.kinds == {"djvu"}
    assert " ".join(text.texts) == " ".join(LINES).replace(SECRET, GAP).replace("budget", "βούλευμα", 1)
    assert text.conceals and not text.lacking and text.opens_line.sum() == len(LINES)
    assert (text.baseline[0], text.em[0]) == pytest.approx((70, 12), abs=0.5)


@needs_djvulibre
def test_a_djvu_that_is_cut_short_says_so(tmp_path):
    path = djvu(tmp_path / "a.djvu", [cornered()] * 3)
    path.write_bytes(path.read_bytes()[:-20])
    with opened(path) as file:
        assert "cut short" in file.warnings[0]
        assert_cornered(file.raster(0).pixels)
        with pytest.raises(DamagedPage):
            file.raster(2)


@needs_djvulibre
def test_a_djvu_is_read_in_an_archive(tmp_path):
    with opened(archive(tmp_path / "a.zip", {"b.djvu": djvu(tmp_path / "b.djvu", [cornered()]).read_bytes()})) as file:
        assert_cornered(file.raster(0).pixels)


def test_without_djvulibre_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "a.djvu").write_bytes(b"AT&TFORM\0\0\0\4DJVU")
    with pytest.raises(UnreadableFile, match=r"a\.djvu .* needs DjVuLibre: install djvulibre-bin"):
        opened(tmp_path / "a.djvu")
