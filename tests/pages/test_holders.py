"""Archives and portfolios are read for the documents in them, and what is not read is named."""

import io
import zipfile

import pymupdf
import pytest
from PIL import Image

from docsum_gui.core.errors import LockedFile, TooLarge, UnreadableFile
from docsum_gui.pages.files import open_source
from docsum_gui.pages.source import Source
from tests.pages.scanner_forms import encoded

LOGO, SCAN = (encoded(Image.new("L", size, 200), "PNG") for size in ((120, 60), (850, 1100)))
COVER = "For the best experience, open this portfolio in another viewer."


def pdf(*texts, toc=(), **options):
    document = pymupdf.open()
    for text in texts:
        document.new_page().insert_textbox((72, 72, 520, 770), text, fontname="tiro")
    document.set_toc(list(toc))
    return document.tobytes(**options)


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as written:
        for name, content in members.items():
            written.writestr(name, content)
    return data.getvalue()


def attaching(members, cover=COVER, collection=True):
    """Its tree of names has a branch, as Acrobat's have."""
    document = pymupdf.open(stream=pdf(cover))
    for number, (name, content) in enumerate(members.items()):
        document.embfile_add(f"<0>{number}", content, filename=name, ufilename=name)
    catalog = document.pdf_catalog()
    leaf = document.xref_get_key(catalog, "Names/EmbeddedFiles")[1]
    document.xref_set_key(catalog, "Names/EmbeddedFiles", f"<</Kids[{leaf}]>>")
    document.xref_set_key(catalog, "Collection", "<</View/D>>" if collection else "null")
    return document.tobytes()


@pytest.fixture
def opened(tmp_path):
    def open_data(data, name="in", password=None):
        (tmp_path / name).write_bytes(data)
        return open_source(Source((tmp_path / name,), password))

    return open_data


def texts(file):
    pages = range(len(file.sizes))
    return [file.pdf_page(page).get_text().strip() if file.kind(page) == "pdf" else None for page in pages]


@pytest.mark.parametrize("hold", [zipped, attaching])
def test_the_documents_inside_are_read_in_natural_order_under_their_names(hold, opened):
    members = {
        "b10.PDF": pdf("ten"),
        "logo.png": LOGO,
        "b2.pdf": pdf("two", "more", toc=[[1, "More", 2]]),
        "c.txt": b"notes",
        "d.zip": zipped({"e.pdf": pdf("deep")}),
        "letter.docx": zipped({"word/document.xml": b""}),
    }
    with opened(hold(members)) as file:
        assert texts(file) == ["two", "more", "ten", "notes", "deep"]
        assert file.starts == (0, 2, 3, 4)
        assert file.bookmarks == ((1, "b2", 0), (2, "More", 1), (1, "b10", 2), (1, "c", 3), (1, "e", 4))
        assert file.warnings == ("Not read in in: letter.docx (a Word file), logo.png.",)


@pytest.mark.parametrize("hold", [zipped, attaching])
def test_page_images_come_before_documents_and_a_damaged_one_is_a_lost_page(hold, opened):
    with opened(hold({"a.pdf": b"%PDF-1.4", "b.pdf": pdf("sound"), "z.png": SCAN})) as file:
        assert texts(file) == [None, None, "sound"]
        assert file.raster(0).shape == (1100, 850)
        assert file.warnings == ("a.pdf in in is cut short: no page can be found in it.",)


def test_a_portfolio_keeps_a_page_of_its_own_that_says_something(opened):
    with opened(attaching({"a.pdf": pdf("inner")}, cover="A covering letter. " * 30)) as file:
        assert [text[:5] for text in texts(file)] == ["A cov", "inner"]
        assert file.starts == (0, 1)


def test_the_attachments_of_an_ordinary_pdf_are_named(opened):
    with opened(attaching({"annex.pdf": pdf("annex"), "print.joboptions": b"x"}, collection=False)) as file:
        assert texts(file) == [COVER]
        assert "not read: annex.pdf." in file.warnings[0]


@pytest.mark.parametrize("hold", [zipped, attaching])
def test_a_locked_document_inside_asks_for_its_password(hold, opened):
    data = hold({"a.pdf": pdf("secret", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="word")})
    with pytest.raises(LockedFile, match=r"a\.pdf in in is locked"):
        opened(data)
    with opened(data, password="word") as file:
        assert (texts(file), file.locked) == (["secret"], True)


def test_archives_in_archives_end_at_a_limit(opened):
    with pytest.raises(TooLarge, match="lies too deep"):
        opened(zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.pdf": pdf("deep")})})})}))


@pytest.mark.parametrize(
    ("name", "data", "what"),
    [
        ("a.docx", zipped({"word/document.xml": b"", "word/media/image1.png": SCAN}), "is a Word file"),
        ("a.pdf", zipped({"word/document.xml": b""}), "is a Word file"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "is a Word file"),
        ("a.doc", b"{\\rtf1 text}", "is a Word file"),
        ("a", b"\xd0\xcf\x11\xe0" + bytes(600), "is a Word or other Office file"),
        ("a.xlsx", zipped({"xl/workbook.xml": b""}), "is an Excel file"),
        ("a.odt", zipped({"META-INF/manifest.xml": b""}), "is an OpenDocument file"),
        ("a.zip", zipped({"b.docx": b"?"}), r"holds no document that docsum opens, only b\.docx \(a Word file\)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_office_file_is_told_what_it_is(name, data, what, opened):
    with pytest.raises(UnreadableFile, match=f"^{name} {what}"):
        opened(data, name)
