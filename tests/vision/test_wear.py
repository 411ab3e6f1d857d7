"""A page that is worn, marked or photographed gives the words of the clean one."""

import cv2
import numpy as np
import pymupdf
import pytest

from docsum_gui.core.layout import PageSize
from docsum_gui.core.words import NO_TERM, Opening
from docsum_gui.pages.raster import Raster
from docsum_gui.vision.page import segment_page
from workshop.typeset import Design, Role, Scanner, invent_article, scan, typeset

DPI = (200, 200)
PIXELS = 200 / 72  # to a point
RUSSIAN = "Суд рассмотрел дело о ручье, у которого друг друга ждут рыбаки. Утро было хмурое, трудное, и ветер дул. "
GREEK = "Ο ήλιος έφερε το φως στο μικρό χωριό, και οι ψαράδες γύρισαν από τη θάλασσα. Τώρα όλοι περιμένουν. "


@pytest.fixture(scope="module")
def page(printed):
    return scan(printed, Scanner(DPI, blur=0.5), pages=[0])


def body_lines(truth):
    lines = {}
    for word in truth.words:
        if word.page == 0 and word.role == Role.BODY:
            lines.setdefault(word.line, []).append(word)
    return list(lines.values())


def assert_whole(seen, truth, least=0.98, **options):
    """Nearly every word has a box to itself, and no line is broken or joined to another."""
    words, rows = seen.pair(truth, **options)
    pairs = {(word.line, line) for word, line in zip(words, seen.layout.words.line[rows], strict=True)}
    found = {(word.line, seen.layout.words.line[row]) for word, row in zip(words, rows, strict=True) if row >= 0}
    assert seen.share_found(truth, **options) > least
    assert len(found) == len({true for true, _ in pairs}) == len({ours for _, ours in found})


def set_in_type(html, size=11):
    with pymupdf.open() as document:
        sheet = document.new_page(width=400, height=420)
        sheet.insert_htmlbox((30, 30, 370, 410), html, css=f"* {{font-size: {size}px; font-family: serif}}")
        pixmap = sheet.get_pixmap(dpi=300, colorspace=pymupdf.csGRAY)
    return np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w)


def test_show_through(see, page):
    behind = cv2.GaussianBlur(np.roll(page.images[0][:, ::-1], 13, axis=0), (0, 0), 1)
    worn = page.images[0] * (1 - 0.5 * (1 - behind / 255))
    assert_whole(see(worn.astype(np.uint8), dpi=DPI), page.truth)


def test_grey_type_is_no_show_through(see, page):
    image = page.images[0].copy()
    image[1300:1700] = 255 - (255 - image[1300:1700]) * 0.6
    assert see(image, dpi=DPI).share_found(page.truth) > 0.95


def test_streaks_folds_and_shaky_underlines(see, page):
    image, rng = page.images[0].copy(), np.random.default_rng(0)
    height, width = image.shape
    for start, stop in (((400, 0), (406, height)), ((1200, 0), (1200, height)), ((0, 1300), (width, 1320))):
        cv2.line(image, start, stop, 0, 2)
    for line in body_lines(page.truth)[::5]:
        x = np.linspace(line[0].box.x0, line[-1].box.x1, 8) * PIXELS
        path = np.column_stack([x, line[0].baseline * PIXELS + 3 + rng.normal(0, 1.5, 8)])
        cv2.polylines(image, [path.astype(np.int32)], False, 0, 2)
    assert_whole(see(image, dpi=DPI), page.truth)


def test_a_strike_stays_in_the_strip_and_a_fold_does_not(page):
    image, (struck, folded) = page.images[0].copy(), body_lines(page.truth)[6:13:6]
    for line, x0, x1 in ((struck, struck[1].box.x0, struck[4].box.x1), (folded, 0, image.shape[1] / PIXELS)):
        y = round((line[0].baseline - 2.4) * PIXELS)
        cv2.line(image, (round(x0 * PIXELS), y), (round(x1 * PIXELS), y), 0, 1)
    [leaf], [words] = segment_page(Raster(0, PageSize(*np.divide(image.shape[::-1], PIXELS)), image, False))
    runs = zip(words.words.start, words.words.stop, strict=True)
    rows = np.flatnonzero(
        [(words.strip.pixels[start + 2 : stop - 2, 15] == 255).all() and stop > start + 12 for start, stop in runs]
    )
    assert leaf.leaf.bounds(leaf.text.words.box[rows])[:, 0] == pytest.approx([w.box.x0 for w in struck[1:5]], abs=2)
    assert (words.term[rows] == -1).all()


def test_a_worn_column_rule_parts_lines_that_nearly_touch_it(see):
    scanned = scan(typeset(invent_article(), Design(gutter=4)), Scanner(DPI), pages=[0])
    image, lines = scanned.images[0].copy(), body_lines(scanned.truth)
    middle, top = image.shape[1] // 2, round(min(line[0].box.y0 for line in lines) * PIXELS)
    for y in range(top, 1900, 260):
        image[y : y + 110, middle - 1 : middle + 1] = 0
    assert_whole(see(image, dpi=DPI), scanned.truth, least=0.97)


@pytest.mark.parametrize(
    "corners",
    [
        [(0.18, 0.05), (0.84, 0.07), (0.97, 0.96), (0.03, 0.94)],
        [(0.04, 0.03), (0.9, 0.16), (0.92, 0.85), (0.05, 0.97)],
        [(0.95, 0.9), (0.1, 0.97), (0.04, 0.04), (0.88, 0.14)],
    ],
    ids=["from below", "from the left", "upside down"],
)
def test_a_photographed_page_is_rectified(see, page, corners):
    size = np.array(page.images[0].shape[::-1])
    unit = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)])
    camera = cv2.getPerspectiveTransform(np.float32(unit * size), np.float32(corners * size * 1.3))
    seen = see(cv2.warpPerspective(page.images[0], camera, (size * 1.3).astype(int), borderValue=110), dpi=DPI)

    def move(x, y):
        return cv2.perspectiveTransform(np.array([[[x, y]]]) * PIXELS, camera)[0, 0] / PIXELS

    assert_whole(seen, page.truth, move=move)
    words, rows = seen.pair(page.truth, move=move)
    # Rectified, the leaf is the page but for a scale and a shift in each direction.
    for true, ours in (
        ([word.box.x0 for word in words], seen.layout.words.box[rows, 0]),
        ([word.baseline for word in words], seen.layout.words.baseline[rows]),
    ):
        true, ours = np.array(true)[rows >= 0], ours[rows >= 0]
        assert np.percentile(np.abs(np.polyval(np.polyfit(ours, true, 1), ours) - true), 90) < 2


def test_a_flat_page_stays_affine(seen):
    assert all(leaf.is_affine for leaf in seen.layout.leaves)


def test_the_lines_of_a_curled_page_are_level_on_its_leaf(see, page):
    y, x = np.indices(page.images[0].shape, np.float32)
    sag = 60 * np.maximum(1 - x / 900, 0) ** 2
    words = see(cv2.remap(page.images[0], x, y - sag, cv2.INTER_LINEAR, borderValue=255), dpi=DPI).layout.words
    assert np.percentile([np.ptp(words.baseline[words.line == line]) for line in set(words.line)], 95) < 1


@pytest.mark.parametrize("turns", [(0, 0), (2, 2), (0, 2)])
def test_two_pages_one_above_the_other(see, page, turns):
    layout = see(np.vstack([np.rot90(page.images[0], turn) for turn in turns]), dpi=DPI).layout
    tops = [layout.page_boxes(np.flatnonzero(layout.words.leaf == leaf))[:, 1].min() for leaf in (0, 1)]
    assert sorted(leaf.quarter_turns for leaf in layout.leaves) == list(turns)
    assert (tops[0] < tops[1]) == (turns != (2, 2))


@pytest.mark.parametrize("turns", [0, 2])
@pytest.mark.parametrize("text", [RUSSIAN, GREEK], ids=["Russian", "Greek"])
def test_other_alphabets(see, text, turns):
    layout = see(np.rot90(set_in_type(text * 9), turns)).layout
    assert layout.leaves[0].quarter_turns == turns
    assert len(layout.words) == pytest.approx(9 * len(text.split()), abs=4)
    assert np.mean(layout.words.opening.argmax(axis=1) == Opening.LOWER) > 0.7


@pytest.mark.parametrize("number", ["1", "i"])
def test_a_lone_page_number_is_a_word(see, number):
    prose = "The harbour was dredged in the spring, and the work went on until winter. " * 9
    words = see(set_in_type(f'<p>{prose}</p><br><center style="font-size: 8px">{number}</center>')).layout.words
    last = words.baseline.argmax()
    assert (words.term[last] != NO_TERM, np.count_nonzero(words.line == words.line[last])) == (True, 1)


def test_a_turn_that_the_reader_sets_overrules_the_detected_one(page):
    raster = Raster(0, PageSize(612, 792), page.images[0][:900], False)
    assert [segment_page(raster, turns)[0][0].leaf.quarter_turns for turns in (None, 2)] == [0, 2]


def test_the_strip_is_handed_over_row_for_row(page):
    [content], [strip] = segment_page(Raster(0, PageSize(612, 324), page.images[0][:900], False))
    assert strip.strip.x[strip.words.start] / PIXELS == pytest.approx(content.text.words.box[:, 0], abs=0.01)
