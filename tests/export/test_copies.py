"""What a copy keeps of the file: alone, in a digest, and as some of its pages."""

import io
import shutil
import subprocess
import zipfile
from dataclasses import replace

import numpy as np
import pymupdf
import pytest
from PIL import Image, ImageOps

from docsum_gui.core.errors import ExportError
from docsum_gui.export.copies.assembly import Assembly
from docsum_gui.export.copies.copying import joined_pdf
from docsum_gui.export.kinds import HIGHLIGHTED, SHEET, SPLIT
from docsum_gui.pages.files import PageFile
from docsum_gui.pages.source import Source
from docsum_gui.pages.walk import is_output
from docsum_gui.sheet.options import Options
from tests.export.writing import everything_in, write

RED, WHITE = (255, 0, 0), (255, 255, 255)


@pytest.fixture
def rich(printed, extract_of, tmp_path):
    """With a layer that is off, labels, a comment, a field, and links and bookmarks of every kind."""
    with pymupdf.open("pdf", printed.pdf) as pdf:
        pdf[0].draw_rect((0, 0, 20, 20), fill=(1, 0, 0), oc=pdf.add_ocg("Off", on=False))
        pdf[0].draw_rect((30, 0, 50, 20), fill=(1, 0, 0), oc=pdf.add_ocg("On"))
        pdf[0].add_text_annot((300, 5), "See 3 0 R (twice")
        pdf.set_page_labels([{"startpage": 0, "style": "r"}, {"startpage": 1, "style": "D", "firstpagenum": 9}])
        second = f"[{pdf.page_xref(1)} 0 R/XYZ 72 500 null]"
        pdf.xref_set_key(pdf.pdf_catalog(), "Names", f"<</Dests<</Names[(two)<</D{second}>>]>>>>")
        pdf.set_toc([[1, "By name", 2], [2, "Elsewhere", 2], [1, "Plain", 1]])
        named, elsewhere, _ = pdf.get_outline_xrefs()
        pdf.xref_set_key(named, "A", "<</S/GoTo/D(two)>>")
        pdf.xref_set_key(elsewhere, "A", "<</S/GoToR/F(b.pdf)/D[0/Fit]>>")
        links = ("/Dest(two)", "/A<</S/URI/URI(mailto:a)>>")
        links = "".join(f"<</Subtype/Link/Rect[9 {y} 99 {y + 9}]{to}>>" for y, to in zip((9, 29), links, strict=True))
        pdf.xref_set_key(pdf.page_xref(0), "Annots", pdf.xref_get_key(pdf.page_xref(0), "Annots")[1][:-1] + links + "]")
        field = pymupdf.Widget()
        field.rect, field.field_name, field.field_value = pymupdf.Rect(9, 9, 200, 30), "name", "Filled in"
        field.field_type = pymupdf.PDF_WIDGET_TYPE_TEXT
        pdf[1].add_widget(field)
        pdf.save(tmp_path / "rich.pdf")
    extract = extract_of(tmp_path / "rich.pdf", printed.truth, text=True)
    layout = replace(extract.document.layout, labels=("i", "9"))
    return replace(extract, document=replace(extract.document, layout=layout))


def written(kind, extracts, folder):
    notices = write(kind, extracts, folder / "copy.pdf", Options())
    return pymupdf.open("pdf", (folder / "copy.pdf").read_bytes()), notices


@pytest.mark.parametrize("how", ["alone", "repaired", "digest"])
def test_a_copy_keeps_bookmarks_links_layers_labels_and_comments(how, rich, of_text, tmp_path):
    if how == "repaired":
        path = rich.source.paths[0]
        path.write_bytes(path.read_bytes().rpartition(b"startxref")[0])
    copy, notices = written(HIGHLIGHTED, [of_text, rich] if how == "digest" else [rich], tmp_path)
    first, page = len(copy) - 2, copy[-2]
    outline = {title: (level, number, target) for level, title, number, target in copy.get_toc(simple=False)}
    assert outline["By name"][:2] == (1 + (how == "digest"), first + 2)
    assert outline["Plain"][1] == outline["Headings found by docsum"][1] == first + 1
    assert outline["Elsewhere"][2]["file"] == "b.pdf"
    assert [link.get("uri") or link["page"] for link in page.get_links()] == [first + 1, "mailto:a"]
    assert [page.get_pixmap().pixel(x, 10) for x in (10, 40)] == [WHITE, RED]
    assert [one.get_label() for one in copy][-3:] == ["2", "i", "9"][-len(copy) :]
    assert next(page.annots()).info["content"] == "See 3 0 R (twice"
    assert "Filled in" in copy[-1].get_text()
    assert (notices, copy.is_repaired) == ([], False)


@pytest.mark.parametrize("pages", [None, range(1)])
@pytest.mark.parametrize(("key", "value"), [("Next", "(x)"), ("First", "7"), ("A", "5"), ("Dest", "4")])
def test_a_broken_bookmark_stops_no_copy(key, value, pages, rich, tmp_path):
    with pymupdf.open(rich.source.paths[0]) as pdf:
        pdf.xref_set_key(pdf.get_outline_xrefs()[-1], key, value)
        pdf.saveIncr()
    copy, _ = written(HIGHLIGHTED, [replace(rich, pages=pages, chosen=(0,))], tmp_path)
    assert "Introduction" in [title for _, title, _ in copy.get_toc()]


def test_a_copy_of_some_pages_holds_nothing_of_the_others(rich, tmp_path):
    with pymupdf.open(path := rich.source.paths[0]) as pdf:
        secret = pdf.get_new_xref()
        pdf.update_object(secret, "<</Subtype/Form/BBox[0 0 9 9]>>")
        pdf.update_stream(secret, b"% only on the second page")
        pdf[0].clean_contents()
        resources = pdf.xref_get_key(pdf.page_xref(0), "Resources")
        owner, key = (int(resources[1].split()[0]), "") if resources[0] == "xref" else (pdf.page_xref(0), "Resources/")
        pdf.xref_set_key(owner, f"{key}XObject/Shared", f"{secret} 0 R")
        pdf.saveIncr()
    copy, _ = written(SPLIT, [replace(rich, pages=range(1))], tmp_path)
    everything = everything_in(copy)
    assert b"second page" not in everything and b"Filled in" not in everything
    assert everything.count(b"/Type /Page\n") == len(copy) == 1
    assert copy[0].get_text() == pymupdf.open(path)[0].get_text()
    assert [link["uri"] for link in copy[0].get_links()] == ["mailto:a"]
    assert not is_output(tmp_path / "copy.pdf")  # a part is a document in its own right


def test_a_part_keeps_its_page_numbers_and_only_its_own_highlights(of_bundle, tmp_path):
    copy, _ = written(HIGHLIGHTED, [replace(of_bundle, part=1)], tmp_path)
    assert [page.get_label() for page in copy] == ["135"]
    assert len(list(copy[0].annots())) == 1
    assert len(copy.get_toc()) == len(of_bundle.document.parts[1].headings) - 1


def test_the_bookmarks_of_a_bundle_stand_under_its_parts(of_bundle, tmp_path):
    outline = written(HIGHLIGHTED, [of_bundle], tmp_path)[0].get_toc()
    assert [entry for entry in outline if entry[0] == 1] == [[1, "The first", 1], [1, "The second: a/b", 2]]
    assert len(outline) == len(of_bundle.document.headings) + 1  # a part's title is not listed twice


@pytest.fixture
def locked(printed, extract_of, tmp_path):
    def make(password, encryption=pymupdf.PDF_ENCRYPT_AES_256, permissions=-1):
        with pymupdf.open("pdf", printed.pdf) as pdf:
            path = tmp_path / f"locked {password}.pdf"
            pdf.save(path, encryption=encryption, user_pw=password, owner_pw="own", permissions=permissions)
        return extract_of(path, printed.truth, text=True, password=password or None, chosen=(0,))

    return make


@pytest.mark.parametrize("kind", [SHEET, HIGHLIGHTED, SPLIT], ids=lambda kind: kind.module)
@pytest.mark.parametrize("encryption", [pymupdf.PDF_ENCRYPT_RC4_128, pymupdf.PDF_ENCRYPT_AES_256])
def test_every_pdf_from_a_locked_file_has_its_password(kind, encryption, locked, of_text, tmp_path):
    extract = locked("süß", encryption)
    for extracts in ([extract], [replace(extract, pages=range(1))], [of_text, extract]):
        pdf, _ = written(kind, extracts, tmp_path)
        assert pdf.needs_pass and pdf.authenticate("süß") and pdf[0].get_text()


def test_documents_with_different_passwords_make_no_digest(locked, tmp_path):
    with pytest.raises(ExportError, match="different passwords"):
        written(SHEET, [locked("one"), locked("two")], tmp_path)


@pytest.mark.parametrize("password", ["", "open"])
def test_a_copy_of_some_pages_keeps_the_limits_on_printing_and_copying(password, locked, of_text, tmp_path):
    extract = locked(password, permissions=pymupdf.PDF_PERM_ANNOTATE)
    for extracts in ([extract], [replace(extract, pages=range(1))], [of_text, extract]):
        pdf, _ = written(HIGHLIGHTED, extracts, tmp_path)
        assert pdf.authenticate(password) == 2  # as a user, and not as the owner
        limits = pymupdf.PDF_PERM_PRINT | pymupdf.PDF_PERM_COPY | pymupdf.PDF_PERM_ANNOTATE
        assert pdf.permissions & limits == pymupdf.PDF_PERM_ANNOTATE


@pytest.mark.parametrize("pages", [None, range(1)])
def test_a_copy_claims_no_signature_and_no_standard(pages, printed, extract_of, tmp_path):
    with pymupdf.open("pdf", printed.pdf) as pdf:
        field = pymupdf.Widget()
        field.rect, field.field_name = pymupdf.Rect(9, 9, 200, 30), "signed"
        field.field_type = pymupdf.PDF_WIDGET_TYPE_SIGNATURE
        pdf.update_object(signature := pdf.get_new_xref(), "<</Type/Sig/ByteRange[0 9 99 9]/Contents<00>>>")
        pdf.xref_set_key(pdf[0].add_widget(field).xref, "V", f"{signature} 0 R")
        pdf.xref_set_key(pdf.pdf_catalog(), "Perms", f"<</DocMDP {signature} 0 R>>")
        pdf.set_xml_metadata(
            '<rdf:Description xmlns:pdfaid="x" pdfaid:part="2"><pdfaid:conformance>B</pdfaid:conformance>'
            "<dc:title>Kept</dc:title></rdf:Description>"
        )
        pdf.save(tmp_path / "signed.pdf")
    extract = replace(extract_of(tmp_path / "signed.pdf", printed.truth, text=True), pages=pages)
    copy, _ = written(HIGHLIGHTED, [extract], tmp_path)
    assert b"ByteRange" not in everything_in(copy) and copy.get_sigflags() <= 0
    assert copy.get_xml_metadata() == "<rdf:Description><dc:title>Kept</dc:title></rdf:Description>" * (not pages)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_is_copied_as_it_is_stored_and_shown_as_its_tag_says(orientation, tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = orientation, "a private remark"
    pixels = np.kron(np.array([[0, 50, 100], [150, 200, 250]], np.uint8), np.ones((400, 400), np.uint8))
    Image.fromarray(pixels).save(path := tmp_path / "photo.jpg", exif=exif, dpi=(144, 144))
    pdf = pymupdf.open("pdf", joined_pdf(Source((path,))))
    stored = pdf.xref_stream_raw(pdf[0].get_images()[0][0])
    assert path.read_bytes().endswith(stored[100:]) and b"private" not in stored
    wanted = ImageOps.exif_transpose(Image.open(path)).reduce(400)
    shown = Image.open(io.BytesIO(pdf[0].get_pixmap().tobytes("ppm"))).convert("L").resize(wanted.size, Image.BOX)
    assert np.asarray(shown) == pytest.approx(np.asarray(wanted, int), abs=4)


@pytest.mark.skipif(not shutil.which("djvumake"), reason="DjVuLibre is not installed")
def test_a_djvu_in_colour_is_copied_in_layers_which_hold_only_what_it_shows(printed, tmp_path):
    """Red print on buff paper. In its lower half the print has the paper's colour, and a bar lies on a dark patch."""
    shown = pymupdf.open("pdf", printed.pdf)[0].get_pixmap(dpi=144, colorspace=pymupdf.csGRAY)
    ink = np.frombuffer(shown.samples, np.uint8).reshape(shown.h, shown.w)[:1200, :1200] < 128
    ink = np.pad(ink, ((0, 0), (0, 1200 - ink.shape[1])))
    ink[0:120, 0:240] = True
    paper, front = np.full((400, 400, 3), (240, 220, 180), np.uint8), np.full((100, 100, 3), (160, 0, 0), np.uint8)
    paper[16:24, 32:48], front[50:] = 0, paper[-1, -1]
    for name, pixels in {"mask.pbm": ~ink, "paper.ppm": paper, "front.ppm": front}.items():
        Image.fromarray(pixels).save(tmp_path / name)
    for command in (
        *("cjb2 mask.pbm mask.djvu", "c44 -slice 140 paper.ppm paper.djvu", "c44 -slice 140 front.ppm front.djvu"),
        *("djvuextract paper.djvu BG44=paper", "djvuextract front.djvu BG44=front"),
        "djvumake in.djvu INFO=1200,1200,144 Sjbz=mask.djvu FG44=front BG44=paper",
    ):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    source = Source((tmp_path / "in.djvu",))
    pdf = pymupdf.open("pdf", copy := joined_pdf(source))
    assert len(copy) < 40_000
    seen = np.frombuffer(pdf[0].get_pixmap(dpi=144).samples, np.uint8).reshape(1200, 1200, 3)
    with PageFile(source) as file:
        assert (np.abs(seen.astype(int) - file.render(0, 2)) > 40).mean() < 0.001
    (back, *_), (_, mask, *_) = sorted(pdf[0].get_images(), key=lambda image: image[1])
    assert min(pymupdf.Pixmap(pdf, back).pixel(40, 20)) > 150
    stencil = np.frombuffer(pymupdf.Pixmap(pdf, mask).samples, np.uint8).reshape(1200, 1200)
    assert np.ptp(stencil[200:550]) and not np.ptp(stencil[700:])


def test_a_grey_tiff_in_an_archive_is_copied_without_loss(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (800, 640), np.uint8)
    Image.fromarray(pixels).save(tiff := io.BytesIO(), "TIFF", save_all=True, append_images=[Image.fromarray(pixels)])
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("pages.tif", tiff.getvalue())
    with Assembly(alone=True, exact=True) as assembly, PageFile(Source((tmp_path / "a.zip",))) as file:
        assembly.append(file, range(2), {})
        assert assembly.pdf.pages[1].Resources.XObject.Scan0.read_bytes() == pixels.tobytes()
