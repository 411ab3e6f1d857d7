import random
import string

import numpy as np
import pymupdf
import pytest

from docsum_gui.core.layout import PageSize
from docsum_gui.pages.text import layer
from docsum_gui.pages.text.fonts import measure_fonts

PROSE = "the herons came back to the valley in the spring and they nested by the old mill on the river"


def layout_of(pdf):
    return layer.gather([layer.read_page(page) for page in pdf], [PageSize(*page.rect[2:]) for page in pdf])


def is_sound(pdf):
    texts = [layer.read_page(page) for page in pdf]
    return layer.reads_as_language(texts) and not any(text.lacking for text in texts)


def on_print(pdf):
    """Lay a scan of close print under each page, so that hidden text has ink wherever it lies."""
    grey = np.tile(np.array([0, 255, 255], np.uint8), (842, 198))
    for page in pdf:
        page.insert_image(page.rect, pixmap=pymupdf.Pixmap(pymupdf.csGRAY, 594, 842, grey.tobytes(), 0), overlay=False)
    return pdf


def write(page, lines, **options):
    page.insert_text((60, 120), "\n".join(lines), fontsize=9, **options)


def test_words_lie_where_they_are_printed(printed):
    words, truth = layout_of(pymupdf.open(stream=printed.pdf)).words, printed.truth
    rows = {
        (leaf, round(y), text): row
        for row, (leaf, y, text) in enumerate(zip(words.leaf, words.baseline.tolist(), words.text, strict=True))
    }
    title = [truth.words[index] for index in truth.title if truth.words[index].text not in ("the", "a")]
    found = [rows[word.page, round(word.baseline), word.text] for word in title]
    assert words.box[found][:, ::2] == pytest.approx(np.array([word.box[::2] for word in title]), abs=2)
    assert words.size[found] == pytest.approx([word.x_height for word in title], rel=0.1)
    assert words.bold[found].all()
    assert words.continues.sum() == pytest.approx(sum(word.continues for word in truth.words), abs=2)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_turned_and_cropped_page_is_read_upright(rotation):
    pdf = pymupdf.open()
    page = pdf.new_page()
    write(page, ["one two", "three"])
    page.draw_rect((100, 300, 200, 340))
    page.set_cropbox((20, 30, 500, 700))
    page.set_rotation(rotation)
    layout = layout_of(pdf)
    assert (layout.words.text, layout.words.line.tolist()) == (("one", "two", "three"), [0, 0, 1])
    assert layout.words.baseline[0] == pytest.approx(90)
    assert layout.graphics[0].box == pytest.approx((80, 270, 180, 310), abs=10)
    shown = page.search_for("three")[0] * page.rotation_matrix
    assert layout.page_boxes(np.array([2]))[0] == pytest.approx(tuple(shown), abs=4)


def test_bold_and_italic_are_seen_in_fonts_whose_names_say_nothing():
    pdf = pymupdf.open()
    page = pdf.new_page()
    for number, name in enumerate(["tiro", "tiro", "tibo", "tiit"]):
        page.insert_text((60, 100 + 20 * number), PROSE, fontname=name, fontsize=10)
    drawing = page.get_displaylist()
    spans = [line["spans"][0] for block in page.get_text("rawdict")["blocks"] for line in block["lines"]]
    body, _, bold, italic = measure_fonts(
        [s | {"font": f"F{n}", "flags": 0} for n, s in enumerate(spans)], drawing
    ).values()
    assert [(face.boldness(body), face.italic) for face in (body, bold, italic)] == [(0, False), (1, False), (0, True)]


def test_the_words_of_a_line_may_be_written_in_any_order():
    pdf = pymupdf.open()
    page = pdf.new_page()
    for x, text in ((60, "one"), (104, "three"), (82, "two"), (300, "far")):
        page.insert_text((x, 100), text, fontsize=10)
    words = layout_of(pdf).words
    assert (words.text, words.line.tolist()) == (("one", "two", "three", "far"), [0, 0, 0, 1])


def test_hidden_text_of_one_pitch_has_one_size():
    pdf = pymupdf.open()
    for size in (10, 10, 8.5):
        pdf.new_page().insert_text(
            (60, 120), "\n".join([PROSE] * 20), fontsize=size, lineheight=12 / size, render_mode=3
        )
    sizes = layout_of(on_print(pdf)).words.size
    assert sizes[-1] == pytest.approx(sizes[0], rel=0.02)


def test_a_born_digital_article_is_sound_even_with_an_empty_page(printed):
    pdf = pymupdf.open(stream=printed.pdf)
    pdf.new_page()
    assert is_sound(pdf)


def test_a_scan_is_sound_only_under_a_whole_layer():
    pdf = pymupdf.open()
    pdf.new_page(), pdf.new_page()
    on_print(pdf)
    assert not is_sound(pdf)
    for page in pdf:
        page.insert_text((20, page.rect.height - 15), f"{PROSE} {PROSE}", fontsize=6)
    assert not is_sound(pdf), "a stamped footer is no text layer"
    write(pdf[0], [PROSE] * 20, render_mode=3)
    assert not is_sound(pdf), "the second page is still unread"
    write(pdf[1], [PROSE] * 20, render_mode=3)
    assert is_sound(pdf)
    blank = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 60, 80))
    blank.clear_with(240)
    back = pdf.new_page()
    back.insert_image(back.rect, pixmap=blank)
    assert is_sound(pdf), "a blank back has nothing to read"


@pytest.mark.parametrize("alphabet", [string.ascii_lowercase, string.ascii_letters, string.printable[:94], "Il1|.,;:'"])
def test_garbage_is_not_sound(alphabet):
    rng, pdf = random.Random(0), pymupdf.open()
    write(
        pdf.new_page(),
        [" ".join("".join(rng.choices(alphabet, k=rng.randint(2, 9))) for _ in range(12)) for _ in range(40)],
    )
    assert not is_sound(pdf)


def test_hidden_text_that_lies_beside_the_print_is_not_sound(scanned_pdf):
    pdf = pymupdf.open(scanned_pdf)
    for page in pdf:
        page.insert_text((2, 100), "\n".join(["the mill"] * 50), fontsize=9, render_mode=3)
        write(page, [PROSE] * 5, render_mode=3)
    assert not is_sound(pdf)


def test_a_font_that_maps_to_the_wrong_letters_is_not_sound():
    pdf = pymupdf.open()
    write(pdf.new_page(), [PROSE.translate({code: code - 29 for code in range(97, 123)})] * 20)
    assert not is_sound(pdf)


def test_unpainted_spaces_as_word_leaves_them_do_not_make_a_page_a_scan():
    write(page := pymupdf.open().new_page(), [PROSE] * 20)
    page.insert_text((50, 30), "     ", render_mode=3)
    assert not layer.read_page(page).scanned
