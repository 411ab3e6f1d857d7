"""A copy holds nothing of what its pages cover, and looks as they do."""

import shutil
import subprocess

import numpy as np
import pymupdf
import pytest

from docsum_gui.cli import arguments
from docsum_gui.cli.summarize import export_request
from docsum_gui.export.runner import ExportRunner
from docsum_gui.jobs.pool import Pool
from docsum_gui.pages.pdf.drawing import shown_drawing
from tests.export.writing import everything_in

PLAIN = "The committee reviewed the budget of the harbour and found that its costs had risen sharply. "
TEXT = f"{PLAIN * 2}We conclude that the informant Quillon Varnaby gave the papers to the auditor. {PLAIN * 3}"
SIZE = {"width": 400, "height": 260}


def typed(mode=0, shift=0):
    pdf = pymupdf.open()
    pdf.new_page(**SIZE).insert_textbox(
        (40, 40 + shift, 360, 240), TEXT, fontsize=12, fontname="tiro", render_mode=mode
    )
    return pdf


def scanned(printed, layer=None):
    pdf = layer or pymupdf.open()
    page = pdf[0] if layer else pdf.new_page(**SIZE)
    page.insert_image(page.rect, pixmap=printed[0].get_pixmap(dpi=300, colorspace=pymupdf.csGRAY))
    return pdf


[BAR] = typed()[0].search_for("Varnaby")


def box(page, shade=0):
    page.draw_rect(BAR, color=None, fill=(shade,) * 3)


def white_box(page):
    box(page, 1)


def labelled_box(page):
    box(page)
    page.insert_text(BAR.bl + (8, -5), "(b)(6)", fontsize=8, color=(1, 1, 1))  # noqa: RUF005


def annotation(page):
    square = page.add_rect_annot(BAR)
    square.set_colors(stroke=(0, 0, 0), fill=(0, 0, 0))
    square.set_info(content="Varnaby is covered here")
    square.update()


def mark_for_redaction(page):
    page.add_redact_annot(BAR + (0, 3, 0, -3))  # noqa: RUF005


def black_picture(page):
    page.insert_image(BAR, pixmap=pymupdf.Pixmap(pymupdf.csGRAY, 4, 4, bytes(16), False), keep_proportion=False)


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as started:
        yield started


@pytest.fixture
def copy_of(pool, tmp_path):
    def export(source, option="--annotated"):
        if isinstance(source, pymupdf.Document):
            source.save(source := tmp_path / "in.pdf", deflate=True)
        before = source.read_bytes()
        options = arguments.parse(["summarize", str(source), "--no-cache", option, str(tmp_path / "out")])
        [report] = ExportRunner(pool, export_request(options))
        assert not report.errors and source.read_bytes() == before
        return pymupdf.open(report.written[0])

    return export


def look(page):
    for highlight in page.annots([pymupdf.PDF_ANNOT_HIGHLIGHT]):
        highlight.set_flags(pymupdf.PDF_ANNOT_IS_HIDDEN)
    shown = shown_drawing(page).get_pixmap(matrix=pymupdf.Matrix(3, 3), colorspace=pymupdf.csGRAY, alpha=False)
    return np.frombuffer(shown.samples, np.uint8).reshape(-1, 30, shown.w // 30, 30).mean(axis=(1, 3))


def assert_clean(copy, original):
    text = copy[0].get_text()
    assert "informant" in text and "papers" in text and "Varnaby" not in text
    assert b"Varnaby" not in everything_in(copy) and b"Varnaby".hex().encode() not in everything_in(copy)
    assert np.abs(look(copy[0]) - look(original[0])).max() < 20
    for image in copy[0].get_image_info(xrefs=True):
        if image["width"] > 100:
            stored = pymupdf.Pixmap(copy, image["xref"])
            x0, y0, x1, y1 = (round(side * stored.w / SIZE["width"]) for side in BAR + (1, 5, -1, -5))  # noqa: RUF005
            beneath = np.frombuffer(stored.samples, np.uint8).reshape(stored.h, stored.w, -1)[y0:y1, x0:x1]
            assert beneath.std() < 10 or "(b)(6)" in original[0].get_text()


@pytest.mark.parametrize("cover", [box, white_box, labelled_box, annotation, mark_for_redaction, black_picture])
def test_covered_words_leave_a_digital_page(cover, copy_of):
    cover((pdf := typed())[0])
    pdf.set_toc([[1, "What Varnaby said", 1]])
    pdf.set_metadata({"title": "Varnaby"})
    assert_clean(copy := copy_of(pdf), pdf)
    assert copy.get_toc()[0][1] == "What […] said"
    assert any(image[2] > 100 for image in copy[0].get_images()) == (cover is mark_for_redaction)


@pytest.mark.parametrize(
    ("cover", "option"),
    [(box, "--searchable"), (white_box, "--split"), (annotation, "--annotated"), (mark_for_redaction, "--split")],
)
def test_covered_words_and_pixels_leave_a_scan(cover, option, copy_of):
    cover((pdf := scanned(typed(), typed(mode=3)))[0])
    assert_clean(copy_of(pdf, option), pdf)


@pytest.mark.parametrize(("cover", "shift"), [(box, 0), (box, 14), (white_box, 0)])
def test_an_ocr_layer_loses_the_words_that_were_painted_out_of_its_scan(cover, shift, copy_of):
    cover((printed := typed())[0])
    pdf = scanned(printed, typed(mode=3, shift=shift))
    assert_clean(copy_of(pdf, "--split"), pdf)


def test_a_bar_on_a_photograph_takes_the_pixels_beneath_it(copy_of):
    noise = np.random.default_rng(0).integers(100, 255, 50 * 50, np.uint8).tobytes()
    page = (pdf := typed())[0]
    page.insert_image((300, 200, 350, 250), pixmap=pymupdf.Pixmap(pymupdf.csGRAY, 50, 50, noise, False))
    page.draw_rect((310, 215, 340, 225), color=None, fill=(0, 0, 0))
    copy = copy_of(pdf, "--split")
    assert noise not in everything_in(copy) and "Quillon Varnaby" in copy[0].get_text()
    assert np.abs(look(copy[0]) - look(pdf[0])).max() < 20


def test_a_bar_on_letters_that_are_drawn_takes_them_along(copy_of):
    outlined = pymupdf.open("svg", typed()[0].get_svg_image(text_as_path=True).encode()).convert_to_pdf()
    box((pdf := pymupdf.open("pdf", outlined))[0])
    copy = copy_of(pdf, "--split")
    assert pdf[0].get_cdrawings() and not copy[0].get_cdrawings()
    assert np.abs(look(copy[0]) - look(pdf[0])).max() < 20


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_draft_under_a_white_form_goes_and_the_words_written_over_it_stay_type(rotation, copy_of):
    pdf, draft = pymupdf.open(), pymupdf.open()
    draft.new_page(**SIZE).insert_text((40, 54), "Varnaby wrote this draft, see his page", fontsize=11)
    (page := pdf.new_page(**SIZE)).show_pdf_page(page.rect, draft)
    page.draw_rect((30, 30, 370, 70), color=None, fill=(1, 1, 1))
    page.insert_textbox((40, 40, 360, 240), TEXT.replace("Varnaby", "Smith"), fontsize=12, fontname="tiro")
    page.insert_link({"kind": pymupdf.LINK_URI, "from": pymupdf.Rect(180, 44, 230, 57), "uri": "mailto:clerk"})
    page.set_rotation(rotation)
    copy = copy_of(pdf, "--split")
    assert copy[0].get_text().split() == TEXT.replace("Varnaby", "Smith").split()
    assert not copy[0].get_images() and b"clerk" not in everything_in(copy) and b"arnaby" not in everything_in(copy)


def test_a_scan_that_is_all_blacked_out_loses_its_ocr_layer(copy_of):
    (printed := typed())[0].draw_rect((20, 20, 380, 240), fill=(0, 0, 0))
    assert "Varnaby" not in copy_of(scanned(printed, typed(mode=3)), "--split")[0].get_text()


def test_a_scan_loses_what_is_cropped_off(copy_of):
    (pdf := scanned(typed(), typed(mode=3)))[0].set_cropbox((0, 0, 400, BAR.y0))
    copy = copy_of(pdf, "--split")
    [(_, _, width, height, *_)] = copy[0].get_images()
    assert height / width == pytest.approx(BAR.y0 / 400, abs=0.01)
    assert "committee" in copy[0].get_text() and "Varnaby" not in copy[0].get_text(clip=pymupdf.INFINITE_RECT())


def test_a_copy_holds_no_earlier_revision(copy_of, tmp_path):
    typed().save(path := tmp_path / "in.pdf")
    with pymupdf.open(path) as pdf:
        mark_for_redaction(pdf[0])
        pdf[0].apply_redactions()
        pdf.saveIncr()
    assert b"Varnaby".hex().encode() in everything_in(pymupdf.open(path))
    assert_clean(copy_of(path), pymupdf.open(path))


@pytest.mark.skipif(not shutil.which("djvused"), reason="DjVuLibre is not installed")
@pytest.mark.parametrize("option", ["--searchable", "--split"])
def test_a_copy_of_a_djvu_has_its_text(option, copy_of, tmp_path):
    page = typed()[0]
    shown = page.get_pixmap(dpi=288, colorspace=pymupdf.csGRAY)
    ink = np.packbits(np.frombuffer(shown.samples, np.uint8).reshape(shown.h, shown.w) < 128, axis=1)
    (tmp_path / "page.pbm").write_bytes(b"P4 %d %d " % (shown.w, shown.h) + ink.tobytes())
    zones = (
        f'(word {4 * x0:.0f} {shown.h - 4 * y1:.0f} {4 * x1:.0f} {shown.h - 4 * y0:.0f} "{text}")'
        for x0, y0, x1, y1, text, *_ in page.get_text("words")
    )
    (tmp_path / "layer").write_text(f"(page 0 0 {shown.w} {shown.h} {' '.join(zones)})")
    subprocess.run(["cjb2", "-dpi", "288", "page.pbm", "in.djvu"], cwd=tmp_path, check=True)
    subprocess.run(["djvused", "in.djvu", "-s", "-e", "select 1; set-txt layer"], cwd=tmp_path, check=True)
    assert copy_of(tmp_path / "in.djvu", option)[0].get_text().split() == TEXT.split()
