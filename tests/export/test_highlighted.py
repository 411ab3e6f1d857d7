import io
from dataclasses import replace

import numpy as np
import pymupdf
import pytest
from PIL import Image

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.core.layout import PageSize
from docsum_gui.export.kinds import HIGHLIGHTED
from docsum_gui.export.material import Material
from docsum_gui.export.output import Output
from docsum_gui.sheet.options import Options
from tests.export.writing import write

WIDTH, HEIGHT = 612, 792
# From the upright page to the one that a viewer shows, for each /Rotate.
TURNS = {
    0: [[1, 0, 0], [0, 1, 0]],
    90: [[0, -1, HEIGHT], [1, 0, 0]],
    180: [[-1, 0, WIDTH], [0, -1, HEIGHT]],
    270: [[0, 1, 0], [-1, 0, WIDTH]],
}


@pytest.fixture(params=["mupdf", "poppler"])
def view(request, run_tool):
    """A page at one pixel a point."""

    def render(path, page):
        if request.param == "mupdf":
            picture = pymupdf.open(path)[page].get_pixmap().tobytes("ppm")
        else:
            picture = run_tool("pdftoppm", "-r", 72, "-cropbox", "-f", page + 1, "-l", page + 1, path)
        return np.asarray(Image.open(io.BytesIO(picture)), int)

    return render


def copy_of(extracts, folder):
    write(HIGHLIGHTED, extracts, folder / "copy.pdf", Options())
    return folder / "copy.pdf"


def assert_highlighted(extract, pixels, page):
    """Yellow lies on the chosen words and on no others, and their ink still shows."""
    layout = extract.document.layout
    rows = np.flatnonzero(layout.words.leaf == page)
    chosen = np.isin(rows, np.concatenate([extract.document.sentences[index].words for index in extract.chosen]))
    prose = np.isin(rows, np.concatenate([sentence.words for sentence in extract.document.sentences]))
    patches = [pixels[y0 : y1 + 1, x0 : x1 + 1] for x0, y0, x1, y1 in layout.page_boxes(rows).astype(int)]
    yellow = np.array([(patch[..., 0] - patch[..., 2] > 20).mean() for patch in patches])
    assert yellow[chosen].min() > 0.6
    assert yellow[prose & ~chosen].max() < 0.5
    assert np.median([patches[place][..., 0].min() for place in np.flatnonzero(chosen)]) < 110


@pytest.mark.parametrize("rotation", TURNS)
def test_highlights_lie_on_their_words_whatever_the_rotation_and_boxes(rotation, view, printed, extract_of, tmp_path):
    with pymupdf.open("pdf", printed.pdf) as pdf:
        for page in pdf:
            pdf.xref_set_key(page.xref, "MediaBox", "[-50 -30 700 850]")
            pdf.xref_set_key(page.xref, "CropBox", f"[0 0 {WIDTH} {HEIGHT}]")
            pdf.xref_set_key(page.xref, "Rotate", str(rotation))
        pdf.save(tmp_path / "odd.pdf")
    size = PageSize(HEIGHT, WIDTH) if rotation % 180 else PageSize(WIDTH, HEIGHT)
    extract = extract_of(tmp_path / "odd.pdf", printed.truth, text=True, matrix=TURNS[rotation], pages=(size,) * 2)
    assert_highlighted(extract, view(copy_of([extract], tmp_path), 1), 1)
    assert_highlighted(extract, view(copy_of([extract, extract], tmp_path), 3), 1)


@pytest.mark.parametrize("rotation", TURNS)
def test_highlights_and_bookmarks_follow_a_user_unit_and_a_crop_box_past_the_media_box(
    rotation, printed, extract_of, tmp_path
):
    with pymupdf.open("pdf", printed.pdf) as pdf:
        for page in pdf:
            shifted = b"1 0 0 1 40 70 cm " + page.read_contents()
            page.set_contents(xref := page.get_contents()[0])
            pdf.update_stream(xref, shifted)
            boxes = {"MediaBox": f"[40 70 {WIDTH + 40} {HEIGHT + 70}]", "CropBox": "[-90 -60 900 999]"}
            for key, value in (boxes | {"Rotate": str(rotation), "UserUnit": "2"}).items():
                pdf.xref_set_key(page.xref, key, value)
        pdf.save(tmp_path / "odd.pdf")
    size = PageSize(HEIGHT, WIDTH) if rotation % 180 else PageSize(WIDTH, HEIGHT)
    doubled = {"matrix": 2 * np.array(TURNS[rotation]), "pages": (PageSize(2 * size.width, 2 * size.height),) * 2}
    extract = extract_of(tmp_path / "odd.pdf", printed.truth, text=True, **doubled)
    copy = pymupdf.open(copy_of([extract], tmp_path))
    shown = copy[1].get_pixmap()
    assert_highlighted(extract, np.asarray(Image.open(io.BytesIO(shown.tobytes("ppm"))), int), 1)
    x, y, *_ = printed.truth.words[printed.truth.headings[0][0]].box
    target = copy.xref_get_key(copy.get_outline_xrefs()[0], "Dest")[1]
    assert list(map(float, target.split("/XYZ")[1].split()[:2])) == pytest.approx([x + 40, HEIGHT - y + 70], abs=3)


def test_a_tiff_becomes_a_highlighted_pdf_of_modest_size(view, of_scan, tmp_path):
    copy = copy_of([of_scan], tmp_path)
    assert_highlighted(of_scan, view(copy, 0), 0)
    assert copy.stat().st_size < 4 * of_scan.source.paths[0].stat().st_size


def test_a_photograph_is_copied_as_its_orientation_tag_shows_it(view, straight_scan, extract_of, tmp_path):
    sideways = Image.fromarray(straight_scan.images[0]).reduce(2).transpose(Image.Transpose.ROTATE_90)
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways.save(tmp_path / "photo.jpg", exif=exif, dpi=(150, 150))
    extract = extract_of(tmp_path / "photo.jpg", straight_scan.truth, chosen=(0, 7))
    extract = replace(extract, pages=range(1))
    assert_highlighted(extract, view(copy_of([extract], tmp_path), 0), 0)


def test_annotations_are_standard_print_and_carry_their_text(of_text, printed, tmp_path):
    pdf = pymupdf.open(copy_of([of_text], tmp_path))
    found = [(note.type[1], note.flags, note.info["content"]) for page in pdf for note in page.annots()]
    texts = [printed.truth.text_of(printed.truth.sentences[index]) for index in of_text.chosen]
    assert list(dict.fromkeys(found)) == [("Highlight", pymupdf.PDF_ANNOT_IS_PRINT, text) for text in texts]


def test_headings_become_bookmarks_that_lead_to_them(of_text, of_scan, printed, tmp_path):
    truth = printed.truth
    bookmarks = pymupdf.open(copy_of([of_text], tmp_path)).get_toc(simple=False)
    for (_, title, page, target), rows in zip(bookmarks, truth.headings, strict=True):
        assert (title, page) == (truth.text_of(rows), truth.words[rows[0]].page + 1)
        assert tuple(target["to"]) == pytest.approx(truth.words[rows[0]].box[:2], abs=6)
    digest = pymupdf.open(copy_of([of_text, of_scan], tmp_path)).get_toc()
    assert digest[len(bookmarks) + 1 :][:2] == [[1, "scan.tif", 3], [2, truth.text_of(truth.headings[0]), 3]]


def test_a_pdf_keeps_its_passwords_and_bookmarks(printed, extract_of, tmp_path):
    with pymupdf.open("pdf", printed.pdf) as pdf:
        pdf.set_toc([[1, "Mine", 2]])
        pdf.save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open", owner_pw="own")
    original = (tmp_path / "locked.pdf").read_bytes()
    copy = copy_of([extract_of(tmp_path / "locked.pdf", printed.truth, text=True, password="open")], tmp_path)
    assert (tmp_path / "locked.pdf").read_bytes() == original
    pdf = pymupdf.open(copy)
    assert pdf.needs_pass and pdf.authenticate("open") and pdf.authenticate("own")
    assert pdf.get_toc()[:2] == [[1, "Mine", 2], [1, "Headings found by docsum", 1]]
    assert not pdf.is_repaired


def test_a_pdf_that_needs_repair_is_copied_too(view, printed, extract_of, tmp_path):
    (tmp_path / "torn.pdf").write_bytes(printed.pdf[: printed.pdf.rindex(b"startxref")])
    extract = extract_of(tmp_path / "torn.pdf", printed.truth, text=True)
    assert_highlighted(extract, view(copy_of([extract], tmp_path), 0), 0)


def test_highlights_are_not_laid_on_a_file_that_has_changed_since(printed, extract_of, tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(printed.pdf)
    part = HIGHLIGHTED.prepare(Material(extract_of(path, printed.truth, text=True), Options()))
    with pymupdf.open("pdf", printed.pdf) as pdf:
        pdf.new_page(0)
        path.write_bytes(pdf.tobytes())
    with pytest.raises(UnreadableFile, match=r"a\.pdf changed"):
        HIGHLIGHTED.bind([part], Output(tmp_path / "copy.pdf"))
    assert list(tmp_path.iterdir()) == [path]
