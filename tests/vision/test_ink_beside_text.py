"""Rules, bars, headlines and halftones neither hide words nor pass for them."""

import cv2
import numpy as np
import pytest
from PIL import Image

from docsum_gui.core.words import NO_TERM
from docsum_gui.vision.components import find_components
from workshop.typeset import Design, Role, Scanner, invent_article, scan, typeset

PIXELS = 300 / 72  # to a point


def test_an_underline_that_touches_its_words_is_not_their_baseline(see, printed):
    scanned = scan(printed, "clean", pages=[0])
    image, title = scanned.images[0].copy(), [scanned.truth.words[word] for word in scanned.truth.title]
    line = [word for word in title if word.line == title[0].line]
    y = round(line[0].baseline * PIXELS)
    image[y : y + 7, round(line[0].box.x0 * PIXELS) : round(line[-1].box.x1 * PIXELS)] = 0
    seen = see(image)
    _, rows = seen.pair(scanned.truth, roles=(Role.TITLE,))
    assert seen.share_found(scanned.truth, roles=(Role.TITLE,)) == 1
    assert seen.layout.words.baseline[rows[0]] == pytest.approx(line[0].baseline, abs=0.9)


def test_a_redaction_is_no_word(see, scanned):
    image = scanned.images[0].copy()
    word = next(word for word in scanned.truth.words if word.role == Role.BODY and len(word.text) > 9)
    x0, y0, x1, y1 = (round(edge * PIXELS) for edge in word.box)
    image[y0:y1, x0:x1] = 0
    seen = see(image)
    [row] = seen.rows_at([((x0 + x1) / 2 / PIXELS, (y0 + y1) / 2 / PIXELS)])
    assert row == -1 or seen.layout.words.term[row] == NO_TERM


def test_a_heavy_headline_is_text(see):
    design = Design(title=Design().title.but(size=62, case="capitals"))
    scanned = scan(typeset(invent_article(), design), Scanner(blur=3, threshold=225), pages=[0])
    body = scan(typeset(invent_article(), design), "clean", pages=[0]).images[0]
    foot = round(max(scanned.truth.words[word].box.y1 for word in scanned.truth.title) * PIXELS) + 12
    assert see(np.vstack([scanned.images[0][:foot], body[foot:]])).share_found(scanned.truth, roles=(Role.TITLE,)) > 0.8


def test_a_broken_column_rule_joins_no_lines(see):
    scanned = scan(typeset(invent_article(), Design(gutter=11)), "clean", pages=[0])
    image, rng = scanned.images[0].copy(), np.random.default_rng(0)
    middle, top = image.shape[1] // 2, round(min(w.box.y0 for w in scanned.truth.words if w.role == Role.BODY) * PIXELS)
    for y in range(top, 3000, 130):
        image[y : y + rng.integers(50, 120), middle - 1 : middle + 1] = 0
    boxes = see(image).layout.words.box * PIXELS
    assert not np.any((boxes[:, 0] < middle) & (boxes[:, 2] > middle) & (boxes[:, 1] > top) & (boxes[:, 3] < 3000))


def test_a_black_surround_does_not_set_the_contrast_of_faint_print(see, printed):
    grey = scan(printed, Scanner((200, 200), blur=0.6), pages=[0])
    faint = (255 - 0.4 * (255 - grey.images[0])).astype(np.uint8)
    assert see(np.pad(faint, ((0, 500), (0, 300))), dpi=(200, 200)).share_found(grey.truth) > 0.98


def test_a_spread_that_lies_askew(see, scanned):
    spread = np.pad(np.hstack(scanned.images)[:, 100:-100], 200, constant_values=255)
    turn = cv2.getRotationMatrix2D((spread.shape[1] / 2, spread.shape[0] / 2), 8, 1)
    assert len(see(cv2.warpAffine(spread, turn, spread.shape[::-1], borderValue=255)).layout.leaves) == 2


def test_a_page_of_halftone_dots_is_not_traced_dot_by_dot():
    shade = np.zeros((2000, 2000), np.uint8)
    shade[::2, ::2] = 255
    assert len(find_components(shade).boxes) < 1000


@pytest.mark.parametrize("step", [0.3, 0.55])
def test_a_coarse_halftone_holds_no_words_and_costs_the_text_above_it_none(step, see, scanned):
    page = scanned.images[0].copy()
    y, x = np.ogrid[: len(page), : page.shape[1]]
    screen = np.cos((x + y) * step) + np.cos((x - y) * step) < 0.9 + 0.6 * np.sin(x / 300) * np.cos(y / 300)
    page[1200:] = 255
    alone = len(see(page).layout.words)
    page[1400:] = screen[1400:] * 255
    tops = see(page).layout.words.box[:, 1] * PIXELS
    assert np.count_nonzero(tops < 1200) == pytest.approx(alone, rel=0.02)
    assert np.count_nonzero(tops > 1400) <= 3 < alone


def test_a_dithered_photograph_is_a_graphic_and_holds_no_words(see, scanned):
    clouds = cv2.resize(np.random.default_rng(0).integers(0, 230, (9, 12), np.uint8), (1200, 900))
    page = np.vstack([scanned.images[0][:2000], np.full((1300, scanned.images[0].shape[1]), 255, np.uint8)])
    page[2200:3100, 600:1800] = Image.fromarray(clouds).convert("1").convert("L")
    layout = see(page).layout
    assert np.count_nonzero(layout.words.box[:, 1] * PIXELS > 2200) <= 3
    assert any(
        np.allclose(np.array(graphic.box) * PIXELS, (600, 2200, 1800, 3100), atol=70) for graphic in layout.graphics
    )
