"""What the page covers stays covered, and leaves a gap. What it only marks is read."""
# ruff: noqa: RUF005, since adding a tuple to a Rect moves its sides

import numpy as np
import pymupdf
import pytest

from docsum_gui.core.layout import PageSize
from docsum_gui.core.words import GAP, NO_TERM
from docsum_gui.pages.files import open_source
from docsum_gui.pages.source import Source
from docsum_gui.pages.text import layer
from tests.text.covers import (
    BLACK,
    COVERS,
    LINES,
    MARKINGS,
    RED,
    SECRET,
    WHITE,
    add_content,
    box_of,
    place,
    printed,
    scanned,
    upward,
)

WHOLE = "\n".join(LINES)
GAPPED = WHOLE.replace(SECRET, GAP)
KINDS = {"digital": printed, "OCR over": lambda: scanned(printed()), "OCR under": lambda: scanned(printed(), "under")}


def read(page):
    """The page's text line by line, and whether the file holds more."""
    text = layer.read_page(pymupdf.open(stream=page.parent.tobytes())[0])
    assert text.covered.tolist() == [word == GAP for word in text.texts]
    spaced = (("\n" if opens else " ") + word for word, opens in zip(text.texts, text.opens_line, strict=True))
    return "".join(spaced).strip(), text.conceals


def pieced(write_secret):
    """The page, with the name written in its place by the caller."""
    before, after = LINES[1].split(SECRET)
    page, left = printed([LINES[0], before]), place().x0 + 1
    write_secret(page, lambda **options: page.insert_text((left, 85), SECRET, fontname="tiro", fontsize=12, **options))
    page.insert_text((place().x1 - 1, 85), after, fontname="tiro", fontsize=12)
    page.insert_text((50, 100), "\n".join(LINES[2:]), fontname="tiro", fontsize=12, lineheight=1.25)
    return page


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("cover", COVERS)
def test_a_covered_name_is_a_gap(cover, kind):
    COVERS[cover](page := KINDS[kind](), place())
    labelled = cover == "white box with a label" and kind != "OCR under"
    assert read(page) == (GAPPED.replace(GAP, f"Witness A {GAP}") if labelled else GAPPED, True)


@pytest.mark.parametrize("kind", ["digital", "OCR over"])
@pytest.mark.parametrize("marking", MARKINGS)
def test_a_marked_name_is_read(marking, kind):
    MARKINGS[marking](page := KINDS[kind](), place())
    assert read(page) == (WHOLE, False)


@pytest.mark.parametrize("cover", COVERS)
def test_on_a_scan_any_cover_is_a_black_bar(cover, tmp_path):
    COVERS[cover](page := scanned(printed(), None), place())
    page.parent.save(tmp_path / "a.pdf")
    with open_source(Source((tmp_path / "a.pdf",))) as file:
        raster = file.raster(0)
    assert (raster.pixels[raster.area(place() + (4, 5, -4, -4))] < 60).mean() > 0.9
    assert raster.hidden or cover == "typed squares"


@pytest.mark.parametrize("marking", ["highlight", "red highlight", "translucent annotation", "note"])
def test_a_readers_marks_leave_a_scan_as_it_was(marking, tmp_path):
    (page := scanned(printed(), None)).parent.save(tmp_path / "a.pdf")
    MARKINGS.get(marking, lambda page, _: page.add_freetext_annot((50, 150, 200, 170), "Check this"))(page, place())
    page.parent.save(tmp_path / "b.pdf")
    with open_source(Source((tmp_path / "a.pdf", tmp_path / "b.pdf"))) as file:
        assert np.array_equal(file.raster(0).pixels, file.raster(1).pixels)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("kind", ["digital", "OCR over"])
def test_a_redaction_mark_is_a_bar_on_a_turned_and_cropped_page(kind, rotation, tmp_path):
    (page := KINDS[kind]()).add_redact_annot(place())
    page.set_cropbox((20, 30, 470, 190))
    page.set_rotation(rotation)
    assert read(page) == (GAPPED, True)
    page.parent.save(tmp_path / "a.pdf")
    with open_source(Source((tmp_path / "a.pdf",))) as file:
        assert file.render(0, 2, (place() + (-19, -29, -21, -31)) * page.rotation_matrix).max() == 0


def clipped(page, write):
    write()
    xref = page.get_contents()[-1]
    page.parent.update_stream(xref, b"q 0 0 9 9 re W n " + page.parent.xref_stream(xref) + b" Q")


UNSEEN = {
    "black on black": lambda page, write: (box_of(BLACK)(page, place()), write()),
    "red on red": lambda page, write: (box_of(RED)(page, place()), write(color=RED)),
    "white on white": lambda page, write: write(color=WHITE),
    "transparent": lambda page, write: write(fill_opacity=0.02),
    "invisible": lambda page, write: write(render_mode=3),
    "on a layer that is off": lambda page, write: write(oc=page.parent.add_ocg("names", on=False)),
    "clipped": clipped,
}


@pytest.mark.parametrize("way", UNSEEN)
def test_a_name_that_is_painted_unseen_is_a_gap(way):
    assert read(pieced(UNSEEN[way])) == (GAPPED, True)


def is_barred(page):
    return layer.read_page(pymupdf.open(stream=page.parent.tobytes())[0]).barred


@pytest.mark.parametrize("cover", COVERS)
def test_whatever_covers_a_name_is_a_bar_to_warn_of(cover):
    COVERS[cover](page := printed(), place())
    assert is_barred(page)


@pytest.mark.parametrize("way", UNSEEN)
def test_text_that_is_merely_unseen_lies_beneath_no_bar(way):
    assert is_barred(pieced(UNSEEN[way])) == (way in ("black on black", "red on red"))


def test_what_publishers_leave_unseen_is_neither_a_gap_nor_beneath_a_bar():
    page = printed()
    page.insert_text((50, 160), "Figure 2: the caption once more, in white", color=WHITE)
    page.insert_text((50, 20), "The committee reviewed the budget", fontsize=8)
    box_of(WHITE)(page, (40, 10, 300, 24))
    proof = printed(["An earlier proof of this page, clipped to its figure.", *LINES[1:]])
    proof.draw_rect(figure := pymupdf.Rect(300, 150, 400, 190))
    page.show_pdf_page(figure, proof.parent, clip=figure)
    assert (read(page), is_barred(page)) == ((WHOLE, True), False)


def test_white_type_on_black_is_read():
    assert read(pieced(lambda page, write: (box_of(BLACK)(page, place()), write(color=WHITE)))) == (WHOLE, False)


@pytest.mark.parametrize("kind", ["digital", "OCR over"])
def test_a_word_that_is_partly_covered_is_a_gap(kind):
    box_of(BLACK)(page := KINDS[kind](), place("naby"))
    assert read(page) == (WHOLE.replace("Varnaby", GAP), True)


@pytest.mark.parametrize("kind", ["digital", "OCR over"])
def test_the_stop_after_a_covered_word_still_ends_its_sentence(kind):
    box_of(BLACK)(page := KINDS[kind](), place("risen") + (0, 0, -1.2, 0))
    assert read(page)[0] == WHOLE.replace("risen.", f"{GAP} .")


@pytest.mark.parametrize("colour", [BLACK, WHITE, (0.5, 0.5, 0.5)])
def test_ocr_under_a_bar_that_is_burnt_into_the_scan_is_a_gap(colour):
    box_of(colour)(page := printed(), place())
    assert read(scanned(page)) == (GAPPED, True)


def test_what_is_cropped_off_a_line_is_a_gap_and_a_printers_slug_is_nothing():
    page = printed()
    page.insert_text((50, 190), "Proof of 3 May", fontsize=8)
    page.set_cropbox((0, 0, place("found").x0 + 12, 150))
    text = read(page)[0]
    assert text.split("\n")[0] == LINES[0].replace("found that", GAP)
    assert len(text.split("\n")) == len(LINES)


@pytest.mark.parametrize(("fill", "label"), [(BLACK, None), (WHITE, None), (BLACK, "(b)(6)")])
def test_an_applied_redaction_leaves_a_gap(fill, label):
    box_of(fill)(page := pieced(lambda *_: None), place())
    page.insert_text(place().bl + (20, -4), label or "", color=WHITE, fontsize=8)
    assert read(page) == (GAPPED, False)


@pytest.mark.parametrize("scan", [False, True])
def test_a_redaction_of_whole_lines_leaves_gaps(scan):
    kept = LINES[0].removesuffix(" project and found that"), LINES[2].removeprefix("the committee in March, ")
    page = printed([kept[0]])
    page.insert_text((place("and the audit").x0 + 1, 100), kept[1], fontname="tiro", fontsize=12)
    page.insert_text((50, 115), LINES[3], fontname="tiro", fontsize=12)
    for text in ("project and found that", LINES[1], "the committee in March,"):
        box_of(BLACK)(page, place(text))
    if scan:
        page.insert_image(page.rect, pixmap=page.get_pixmap(dpi=200))
    assert read(page) == (f"{kept[0]} {GAP}\n{GAP}\n{GAP} {kept[1]}\n{LINES[3]}", False)


def test_rules_banners_and_charts_are_no_bars():
    page = printed()
    add_content(page, upward(page, pymupdf.Rect(50, 50, 400, 52)) + " f")
    page.draw_rect((50, 122, 400, 138), fill=BLACK)
    page.insert_text((55, 134), "Costs by year", color=WHITE)
    page.insert_text((50, 180), "1998")
    page.draw_rect((80, 171, 200, 182), fill=BLACK)
    assert read(page) == (f"{WHOLE}\nCosts by year\n1998", False)


def test_a_gap_has_the_bars_box_and_no_term_and_the_bar_is_no_picture():
    box_of(BLACK)(page := printed(), place())
    layout = layer.gather([layer.read_page(page)], [PageSize(480, 200)])
    [row] = np.flatnonzero(layout.words.covered)
    assert (layout.words.text[row], layout.words.term[row], layout.graphics) == (GAP, NO_TERM, ())
    assert layout.words.box[row] == pytest.approx(tuple(place()), abs=3)


@pytest.mark.parametrize("stretch", [0.8, 1.3])
def test_the_words_of_an_ocr_layer_are_fitted_to_their_ink(stretch):
    page, true = scanned(printed(), None), printed().get_text("words")
    for x0, _, _, _, text, _, line, _ in true:
        start = pymupdf.Point(x0, 70 + 15 * line)
        morph = start, pymupdf.Matrix(stretch, 1)
        page.insert_text(start, text + " ", fontname="tiro", fontsize=12, render_mode=3, morph=morph)
    assert layer.read_page(page).extent == pytest.approx(np.array([(word[0], word[2]) for word in true]), abs=1.6)


def test_a_footnotes_mark_that_ocr_sets_on_the_line_is_no_gap():
    page = printed()
    page.insert_text((place("work.").x1, 111), "16", fontname="tiro", fontsize=7)
    page = scanned(page)
    page.insert_text((place("work.").x1 + 1, 115), "16", fontname="tiro", fontsize=7, render_mode=3)
    text, conceals = read(page)
    assert (text.endswith("16"), GAP in text, conceals) == (True, False, False)


def test_a_word_that_ocr_overlaps_with_the_next_is_no_gap():
    page, start = scanned(printed(["It  was  so"]), None), 50
    for x, text in ((start, "It"), (start + 9.5, "was"), (start + 11.5, "so")):
        page.insert_text((x, 70), text + " ", fontname="tiro", fontsize=12, render_mode=3)
    assert read(page) == ("It was so", False)


@pytest.mark.parametrize(("label", "conceals"), [("MAXIMUM CURRENT", False), (f"Signed by {SECRET} in May", True)])
def test_words_of_ocr_on_blank_paper_are_left_out_and_a_stray_label_raises_no_alarm(label, conceals):
    page = scanned(printed())
    page.insert_text((200, 170), label, fontname="tiro", fontsize=12, render_mode=3)
    text, warned = read(page)
    assert (text.removesuffix(f"\n{GAP}"), warned) == (WHOLE, conceals)


@pytest.mark.parametrize("cover", ["white box", "yellow box", "noisy image"])
def test_a_cover_on_type_becomes_a_bar_for_vision(cover, tmp_path):
    COVERS[cover](page := printed(), place())
    page.parent.save(tmp_path / "a.pdf")
    with open_source(Source((tmp_path / "a.pdf",))) as file:
        plain = file.raster(0)
    barred = layer.with_gaps_barred(plain, layer.read_page(pymupdf.open(tmp_path / "a.pdf")[0]))
    assert barred.pixels[barred.area(place() + (4, 5, -4, -4))].max() == 0
    assert np.array_equal(*(one.pixels[one.area(place("informant"))] for one in (plain, barred)))
    assert len(barred.hidden) == 1
