"""A bar on a scan stands in its line for the words that it covers. Other dark shapes do not."""

import cv2
import numpy as np
import pytest

from docsum_gui.core.words import NO_TERM, Ending
from workshop.typeset import Design, Role, invent_article, scan, typeset

PIXELS = 300 / 72  # to a point


@pytest.fixture(scope="module")
def page():
    """The image of a dozen full lines, and the true words of each."""
    scanned = scan(typeset(invent_article(), Design(columns=1)), "clean", pages=[0])
    lines = {}
    for word in scanned.truth.words:
        if word.page == 0 and word.role == Role.BODY:
            lines.setdefault(word.line, []).append(word)
    lines = [line for line in lines.values() if len(line) > 11][:12]
    return scanned.images[0][: round(lines[-1][0].baseline * PIXELS) + 400].copy(), lines


def bar(image, words, fill=0, spill=0):
    x0, x1 = min(word.box.x0 for word in words) - spill, max(word.box.x1 for word in words) + spill
    y0, y1 = words[0].baseline - 7.5 - spill, words[-1].baseline + 2.2 + spill
    image[round(y0 * PIXELS) : round(y1 * PIXELS), round(x0 * PIXELS) : round(x1 * PIXELS)] = fill


def middles(words):
    return np.array([((word.box.x0 + word.box.x1) / 2, word.baseline - 2) for word in words])


@pytest.mark.parametrize(("fill", "spill", "degrees"), [(0, 0, 0), (0, 2.4, 0), (90, 0, 0), (0, 0, 4), (0, 0, 90)])
def test_a_bar_stays_in_its_line_between_its_neighbours(see, page, fill, spill, degrees):
    image, line = page[0].copy(), page[1][4]
    bar(image, line[3:8], fill, spill)
    image = np.pad(image, ((0, max(image.shape[1] - len(image), 0)), (0, 0)), constant_values=255)
    turn = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[1] / 2), degrees, 1)
    seen = see(cv2.warpAffine(image, turn, image.shape[::-1], flags=cv2.INTER_NEAREST, borderValue=255))
    before, hidden, after = seen.rows_at(middles([line[2], line[5], line[8]]) @ turn[:, :2].T + turn[:, 2] / PIXELS)
    words = seen.layout.words
    assert np.flatnonzero(words.covered).tolist() == [hidden] == [before + 1] == [after - 1]
    assert words.line[before] == words.line[hidden] == words.line[after]
    assert words.term[hidden] == NO_TERM


def test_a_block_gives_a_row_to_each_line_and_is_no_picture(see, page):
    image, lines = page[0].copy(), page[1]
    bar(image, [word for line in lines[5:10] for word in line])
    seen = see(image)
    words = seen.layout.words
    assert seen.rows_at(middles([line[5] for line in lines[5:10]])).tolist() == np.flatnonzero(words.covered).tolist()
    assert all(graphic.box.y1 - graphic.box.y0 < 5 for graphic in seen.layout.graphics)


def test_words_that_bars_enclose_are_kept(see, page):
    image, lines = page[0].copy(), page[1]
    for hidden in (lines[0], lines[1][:3], lines[1][7:], lines[2]):
        bar(image, hidden, spill=1.4)
    seen = see(image)
    rows = seen.rows_at(middles(lines[1][2:8]))
    assert seen.layout.words.covered[rows].tolist() == [True, False, False, False, False, True]
    assert np.diff(rows).tolist() == [1] * 5


def test_the_period_after_a_bar_ends_it(see, page):
    image = page[0].copy()
    word = next(word for line in page[1] for word in line[1:-1] if word.text.endswith(".") and len(word.text) > 6)
    y, (x0, _, x1, _) = round(word.baseline * PIXELS), (round(edge * PIXELS) for edge in word.box)
    image[y - 32 : y + 9, x0 : x1 - 12] = 0
    words = see(image).layout.words
    assert words.ending[words.covered].argmax(axis=1).tolist() == [Ending.PERIOD]


def outline(image, words, thickness):
    bar(image, words, 255, spill=0.6)
    x0, x1 = min(word.box.x0 for word in words) - 1, max(word.box.x1 for word in words) + 1
    corners = (np.array([[x0, words[0].baseline - 8.5], [x1, words[-1].baseline + 3]]) * PIXELS).round().astype(int)
    cv2.rectangle(image, *corners.tolist(), 0, thickness)


@pytest.mark.parametrize(("thickness", "degrees"), [(1, 0), (6, 0), (3, 2), (3, 90)])
def test_a_white_box_with_an_outline_is_a_bar(see, page, thickness, degrees):
    image, line = page[0].copy(), page[1][4]
    outline(image, line[3:8], thickness)
    image = np.pad(image, ((0, max(image.shape[1] - len(image), 0)), (0, 0)), constant_values=255)
    turn = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[1] / 2), degrees, 1)
    seen = see(cv2.warpAffine(image, turn, image.shape[::-1], flags=cv2.INTER_NEAREST, borderValue=255))
    before, hidden, after = seen.rows_at(middles([line[2], line[5], line[8]]) @ turn[:, :2].T + turn[:, 2] / PIXELS)
    assert np.flatnonzero(seen.layout.words.covered).tolist() == [hidden] == [before + 1] == [after - 1]


def test_white_boxes_that_touch_give_a_row_to_each_line(see, page):
    image, lines = page[0].copy(), page[1]
    for hidden in (lines[5][6:], lines[6], lines[7][:4]):
        outline(image, hidden, 5)
    seen = see(image)
    rows = seen.rows_at(middles([lines[5][8], lines[6][5], lines[7][2]]))
    assert sorted(rows) == np.flatnonzero(seen.layout.words.covered).tolist()


def test_a_framed_word_a_tick_box_and_the_empty_cell_of_a_table_cover_nothing(see, page):
    image = np.pad(page[0], ((0, 300), (0, 0)), constant_values=255)
    for x, y, text in ((300, 0, "Name"), (700, 0, "Share"), (300, 70, "North"), (700, 70, ""), (1300, 0, "Framed")):
        cv2.rectangle(image, (x, len(page[0]) + y), (x + 400, len(page[0]) + y + 70), 0, 3)
        cv2.putText(image, text, (x + 240, len(page[0]) + y + 48), cv2.FONT_HERSHEY_SIMPLEX, 1.1, 0, 3)
    x, y = round(page[1][3][0].box.x0 * PIXELS), round(page[1][3][0].baseline * PIXELS)
    cv2.rectangle(image, (x - 70, y - 45), (x - 20, y + 5), 0, 3)
    assert not see(image).layout.words.covered.any()


@pytest.mark.parametrize("ground", [0, 70])
def test_white_type_on_a_dark_panel_is_words(see, page, ground):
    image, lines = page[0].copy(), page[1][5:7]
    top, foot = round((lines[0][0].baseline - 9) * PIXELS), round((lines[1][0].baseline + 3.5) * PIXELS)
    panel = np.where(image[top:foot] > 128, ground, 255).astype(np.uint8)
    image = np.pad(image, ((0, 400), (0, 0)), constant_values=255)
    down = len(page[0]) + 100
    image[down - 30 : down + len(panel) + 30, 150:-150] = ground
    image[down : down + len(panel), 150:-150] = panel[:, 150:-150]
    words = [word for line in lines for word in line]
    seen = see(image)
    rows = seen.rows_at(middles(words) + np.array([0, (down - top) / PIXELS]))
    assert len(set(rows.tolist()) - {-1}) == len(words)
    assert not seen.layout.words.covered.any()


def test_a_rule_a_reversed_headline_a_photograph_and_a_punched_hole_cover_nothing(see, page):
    image = np.pad(page[0], ((0, 1100), (0, 0)), constant_values=255)
    top = len(page[0]) + 50
    image[top : top + 20, 300:2000] = 0
    image[top + 150 : top + 290, 300:1500] = 0
    cv2.putText(image, "LATEST NEWS", (350, top + 255), cv2.FONT_HERSHEY_DUPLEX, 3.2, 255, 9)
    clouds = np.random.default_rng(0).integers(0, 130, (5, 8), np.uint8)
    image[top + 450 : top + 950, 300:1100] = cv2.resize(clouds, (800, 500))
    cv2.circle(image, (round(page[1][5][0].box.x0 * PIXELS) - 60, round(page[1][5][0].baseline * PIXELS)), 40, 0, -1)
    assert not see(image).layout.words.covered.any()
