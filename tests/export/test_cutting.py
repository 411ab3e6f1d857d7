import re
from dataclasses import replace

import cv2
import numpy as np
import pymupdf
import pytest
from PIL import Image

from docsum_gui.core.layout import Leaf, PageSize
from docsum_gui.core.words import Opening
from docsum_gui.pages.source import Source
from docsum_gui.sheet.cleaning import without_neighbours, without_underline
from docsum_gui.sheet.content import passages, sentence_passage
from docsum_gui.sheet.cutting import cut_passages
from docsum_gui.sheet.excerpt import Excerpt
from docsum_gui.sheet.passages import Passage, PassageKind
from docsum_gui.sheet.word_images import RESOLUTION, X_HEIGHTS
from workshop.typeset import Design, Scanner, invent_article, scan, typeset


def cut_one(extract, passage):
    return cut_passages(extract.source, Excerpt.of(extract.document.layout, [passage]), [passage])[passage]


def first_sentence(extract):
    return cut_one(extract, sentence_passage(extract.document, 0)).spans[0]


def likeness(one, other):
    """The correlation of two word images, at their best overlap."""
    padded = np.pad(one.pixels, 8, constant_values=255)
    return cv2.matchTemplate(padded, other.pixels, cv2.TM_CCOEFF_NORMED).max()


def test_words_stand_on_their_baseline_at_the_sheets_size(of_scan, straight_scan):
    rows = of_scan.document.sentences[0].words
    rows = rows[~of_scan.document.words.continues[rows]]
    checked = 0
    for row, cutout in zip(rows, first_sentence(of_scan), strict=True):
        word = straight_scan.truth.words[row]
        if word.text.isalpha():
            scale = X_HEIGHTS[PassageKind.SENTENCE] * RESOLUTION / word.x_height
            assert cutout.baseline == pytest.approx((word.baseline - word.box.y0) * scale, abs=2)
            assert cutout.pixels.shape[1] == pytest.approx((word.box.x1 - word.box.x0) * scale, abs=4)
            checked += 1
    assert checked > 5


@pytest.mark.parametrize(("degrees", "negative"), [(4, False), (93, False), (180, True)])
def test_a_turned_page_gives_the_same_upright_words(degrees, negative, of_scan, straight_scan, extract_of, tmp_path):
    side, angle = 1000, np.radians(degrees)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    matrix = np.column_stack([turn, side / 2 - turn @ np.array(straight_scan.truth.pages[0]) / 2])
    dots = 300 / 72
    pixels = cv2.warpAffine(straight_scan.images[0], matrix * [1, 1, dots], (round(side * dots),) * 2, borderValue=255)
    Image.fromarray((pixels > 127) ^ negative).save(tmp_path / "turned.tif", dpi=(300, 300))
    turned = extract_of(tmp_path / "turned.tif", straight_scan.truth, matrix=matrix, pages=(PageSize(side, side),) * 2)
    layout = turned.document.layout
    layout = replace(layout, leaves=tuple(replace(leaf, negative=negative) for leaf in layout.leaves))
    turned = replace(turned, document=replace(turned.document, layout=layout))
    assert min(map(likeness, first_sentence(turned), first_sentence(of_scan))) > 0.85


def test_an_ocr_layer_that_is_wrong_about_size_width_and_baseline_clips_no_letter(of_scan, of_text):
    words = of_text.document.words
    baseline, box = words.baseline + 0.4 * words.size, words.box.copy()
    box[:, 1], box[:, 3] = baseline - 1.2 * words.size, baseline
    box[:, 2] -= 0.15 * (box[:, 2] - box[:, 0])
    layer = replace(words, size=0.75 * words.size, baseline=baseline, box=box)
    document = replace(of_text.document, layout=replace(of_text.document.layout, words=layer))
    read = first_sentence(replace(of_scan, document=document))
    for word, true in zip(read[:5], first_sentence(of_scan), strict=False):
        assert (*word.pixels.shape, word.baseline) == pytest.approx((*true.pixels.shape, true.baseline), rel=0.1)


def test_dim_uneven_paper_becomes_white_and_its_ink_black(printed, extract_of, of_scan, tmp_path):
    dim = scan(printed, Scanner((200, 200), blur=0.6, noise=4, paper=170, shadow=0.4), pages=[0])
    words = first_sentence(extract_of(dim.save(tmp_path / "dim.png"), printed.truth))
    pixels = np.concatenate([word.pixels.ravel() for word in words])
    assert (pixels == 255).mean() > 0.5
    assert (pixels < 40).mean() > 0.08
    assert min(map(likeness, words, first_sentence(of_scan))) > 0.75


@pytest.mark.parametrize("route", ["of_scan", "of_text"])
def test_a_broken_word_is_mended_without_its_hyphen(route, request, printed):
    extract = request.getfixturevalue(route)
    truth, words = printed.truth, extract.document.words
    whole = {word.text: row for row, word in enumerate(truth.words) if word.sentence >= 0 and not word.continues}
    broken = [row for row in np.flatnonzero(words.continues) if truth.text_of([row - 1, row]) in whole]
    assert broken
    for row in broken[:3]:
        rows = (row - 1, row), (whole[truth.text_of([row - 1, row])],)
        [mended], [unbroken] = cut_one(extract, Passage(PassageKind.SENTENCE, rows)).spans
        assert mended.width == pytest.approx(unbroken.width, abs=1)
        assert mended.text == unbroken.text


@pytest.mark.parametrize("joint", ["dash", "capital"])
def test_a_dash_at_a_lines_end_stays_and_so_does_a_hyphen_before_a_capital(joint, of_scan):
    words = of_scan.document.words
    row = int(np.flatnonzero(words.continues)[0])
    passage, core, opening = Passage(PassageKind.SENTENCE, ((row - 1, row),)), words.core.copy(), words.opening.copy()
    if joint == "dash":
        core[row - 1, 1] = words.box[row - 1, 2] - 2 * words.size[row - 1]
    else:
        opening[row] = np.eye(len(Opening))[Opening.CAPITAL]
    layout = replace(of_scan.document.layout, words=replace(words, core=core, opening=opening))
    [[dashed]] = cut_passages(of_scan.source, Excerpt.whole(layout), [passage])[passage].spans
    assert dashed.width > cut_one(of_scan, passage).spans[0][0].width + 2


def test_a_drop_cap_shrinks_to_a_capital_and_joins_its_word(extract_of, of_text, tmp_path):
    printed = typeset(invent_article(), Design(drop_cap=3))
    extract = extract_of(printed.save(tmp_path / "drop.pdf"), printed.truth, text=True)
    dropped, plain = first_sentence(extract)[0], first_sentence(of_text)[0]
    assert dropped.text == plain.text
    assert dropped.pixels.shape == pytest.approx(plain.pixels.shape, rel=0.2)


def test_white_type_on_a_dark_band_becomes_black_on_white(of_text, printed, tmp_path):
    with pymupdf.open("pdf", printed.pdf) as pdf:
        pixmap = pdf[0].get_pixmap(dpi=200, colorspace=pymupdf.csGRAY)
    pixmap.invert_irect()
    pixmap.save(tmp_path / "dark.png")
    dark = first_sentence(replace(of_text, source=Source((tmp_path / "dark.png",))))
    assert min(map(likeness, dark, first_sentence(of_text))) > 0.75


def test_a_key_phrase_loses_its_period(of_text):
    rows = (tuple(of_text.keyphrases[0].tolist()),)
    bare, full = (
        cut_one(of_text, Passage(kind, rows)).spans[0][-1] for kind in (PassageKind.PHRASES, PassageKind.SENTENCE)
    )
    assert 1 < full.width - bare.width < 3


def test_descenders_of_the_line_above_are_erased_but_the_dot_of_an_i_stays():
    strip = np.full((70, 40), 255, np.uint8)
    strip[30:54, 5:9] = strip[20:24, 5:9] = 0
    letter = strip.copy()
    strip[0:20, 25:29] = 0
    cleaned, extents = without_neighbours(strip, *np.array([[[0, 40]], [[32, 52]], [[28, 66]]]))
    assert np.array_equal(cleaned, letter)
    assert extents.tolist() == [[18, 66]]  # the box had stopped short of the dot


def test_a_heading_keeps_the_dots_of_its_is_though_its_boxes_lack_them(of_scan, printed):
    words, texts = of_scan.document.words, [word.text for word in printed.truth.words]
    dotted = next(row for row, text in enumerate(texts) if re.fullmatch("[acemnorsu]+i[acemnorsu]+", text))
    box, title = words.box.copy(), Passage(PassageKind.TITLE, ((dotted - 1, dotted, dotted + 1),))
    box[dotted, 1] = words.baseline[dotted] - words.size[dotted]
    layout = replace(of_scan.document.layout, words=replace(words, box=box))
    [low] = cut_passages(of_scan.source, Excerpt.whole(layout), [title])[title].spans
    assert low[1].baseline == cut_one(of_scan, title).spans[0][1].baseline > 1.3 * X_HEIGHTS[title.kind] * RESOLUTION


def test_a_parts_number_and_name_get_one_size_and_wide_spaces_stay_wide(of_text, of_scan):
    document = of_text.document
    large, small = document.title[:2].tolist(), document.sentences[0].words[:2].tolist()
    [both], [alone] = (
        cut_one(of_text, Passage(PassageKind.PART, (tuple(rows),))).spans for rows in (large + small, small)
    )
    assert both[3].width == pytest.approx(alone[1].width, abs=0.3)
    [spaced] = cut_one(of_scan, Passage(PassageKind.PART, ((small[0], small[0] + 3),))).spans
    assert spaced[0].pixels[:, -10:].min() == 255


def test_one_tall_blot_does_not_shrink_a_heading(of_scan):
    words, title = of_scan.document.words, passages(of_scan)[0]
    box = words.box.copy()
    box[title.spans[0][-1], 1] -= 3 * words.size[title.spans[0][-1]]
    layout = replace(of_scan.document.layout, words=replace(words, box=box))
    [blotted] = cut_passages(of_scan.source, Excerpt.whole(layout), [title])[title].spans
    assert blotted[0].width == pytest.approx(cut_one(of_scan, title).spans[0][0].width, rel=0.05)


@pytest.mark.parametrize("curl", [0, 0.012])
def test_words_of_a_slanted_and_curled_page_stand_straight_and_whole(curl, of_scan, straight_scan, tmp_path):
    size, dots = straight_scan.truth.pages[0], 300 / 72
    slant = np.array([[0.85, 0.06, 20], [0.03, 0.9, 15], [1.5e-4, 0.5e-4, 1]])
    leaf = Leaf(0, *size, slant, curl=((0, curl, 0, -curl, 0),) * 2 if curl else ())
    coarse = np.stack(np.meshgrid(*((np.arange(side // 6) + 0.5) * 6 for side in size)), -1)
    places = cv2.resize((leaf.from_page(coarse) * dots - 0.5).astype(np.float32), straight_scan.images[0].shape[::-1])
    photograph = cv2.remap(straight_scan.images[0], places, None, cv2.INTER_LINEAR, borderValue=255)
    Image.fromarray(photograph).save(tmp_path / "photo.tif", dpi=(300, 300))
    document = replace(of_scan.document, layout=replace(of_scan.document.layout, leaves=(leaf,)))
    words = first_sentence(replace(of_scan, source=Source((tmp_path / "photo.tif",)), document=document))
    assert min(map(likeness, words, first_sentence(of_scan))) > 0.8


def test_a_worker_is_sent_only_the_words_that_it_cuts(of_scan):
    passage = sentence_passage(of_scan.document, len(of_scan.document.sentences) - 1)
    layout = Excerpt.of(of_scan.document.layout, [passage]).layout
    assert len(layout.words) == len(passage.spans[0])


def test_an_underline_is_erased_but_not_the_descenders_that_meet_it():
    strip = np.full((70, 200), 255, np.uint8)
    strip[20:58, 90:94] = strip[20:51, 140:144] = 0
    letter = strip.copy()
    strip[48:51] = 0
    assert np.array_equal(without_underline(strip, baseline=44, x_height=24), letter)


def test_a_figure_keeps_its_proportions_and_its_page(of_text, printed):
    [figure] = printed.truth.figures
    [thumbnail] = cut_one(of_text, passages(of_text)[-1]).thumbnails
    down, across, _ = thumbnail.shape
    assert across / down == pytest.approx((figure.box.x1 - figure.box.x0) / (figure.box.y1 - figure.box.y0), rel=0.12)
    assert thumbnail.min() < 100 < np.median(thumbnail)
