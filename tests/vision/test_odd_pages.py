"""However a page lay on the scanner, its words are found where a viewer shows them."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from workshop.typeset import SCANNERS, Scanner, scan


@pytest.fixture(scope="module")
def image(scanned):
    return scanned.images[0]


@pytest.fixture(scope="module")
def truth(scanned):
    return scanned.truth


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_page(see, image, truth, turns):
    width, height = truth.pages[0]
    moves = {1: lambda x, y: (y, width - x), 2: lambda x, y: (width - x, height - y), 3: lambda x, y: (height - y, x)}
    seen = see(np.rot90(image, turns))
    assert seen.layout.leaves[0].quarter_turns == turns
    assert seen.share_found(truth, move=moves[turns]) > 0.98


def test_print_whose_hairlines_are_lost_is_not_taken_for_sideways(see, printed):
    pale = scan(printed, replace(SCANNERS["photocopy"], threshold=105, noise=12), pages=[0])
    seen = see(*pale.images)
    assert seen.layout.leaves[0].quarter_turns == 0
    assert seen.share_found(pale.truth) > 0.95


def test_a_page_far_askew(see, image, truth):
    turn = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), 6, 1)
    seen = see(cv2.warpAffine(image, turn, image.shape[::-1], flags=cv2.INTER_NEAREST, borderValue=0))
    assert seen.share_found(truth, move=lambda x, y: turn @ (x, y, 72 / 300)) > 0.98


@pytest.mark.parametrize("upside_down", [False, True])
def test_a_spread_gives_two_leaves_in_reading_order(see, scanned, upside_down):
    spread = np.hstack(scanned.images)
    spread[:, scanned.images[0].shape[1] - 30 : scanned.images[0].shape[1] + 30] = 0  # the fold's shadow
    width, height = scanned.truth.pages[0]
    seen = see(np.rot90(spread, 2 * upside_down))
    _, rows = seen.pair(scanned.truth, move=lambda x, y: (2 * width - x, height - y) if upside_down else (x, y))
    assert [leaf.page for leaf in seen.layout.leaves] == [0, 0]
    assert np.mean((rows >= 0) & (seen.layout.words.leaf[rows] == 0)) > 0.98


def test_a_negative(see, image, truth):
    seen = see(255 - image)
    assert seen.layout.leaves[0].negative
    assert seen.share_found(truth) > 0.98


def test_a_wide_black_border_makes_no_negative(see, image, truth):
    seen = see(np.pad(image, ((0, 1500), (0, 1500))))
    assert not seen.layout.leaves[0].negative
    assert seen.share_found(truth) > 0.98


def test_faint_print_on_dark_paper_in_uneven_light(see, printed):
    dim = scan(printed, Scanner((200, 200), blur=0.6, noise=2, paper=170, shadow=0.5), pages=[0])
    assert see(dim.images[0] // 2 + 60, dpi=(200, 200)).share_found(dim.truth) > 0.98


@pytest.mark.parametrize("dithered", [False, True])
def test_a_watermark(see, printed, dithered):
    grey = scan(printed, Scanner(), pages=[0])
    version = cv2.putText(
        np.full_like(grey.images[0], 255), "DRAFT", (150, 2400), cv2.FONT_HERSHEY_SIMPLEX, 22, 205, 130
    )
    cv2.line(version, (200, 3000), (2300, 900), 205, 400)
    stamped = np.minimum(grey.images[0], version)
    if dithered:
        stamped = np.array(Image.fromarray(stamped).convert("1").convert("L"))
    assert see(stamped).share_found(grey.truth) > 0.96


@pytest.mark.parametrize(("dpi", "least"), [((204, 98), 0.93), ((120, 120), 0.95), ((600, 600), 0.98)])
def test_any_resolution(see, printed, dpi, least):
    scanned = scan(printed, Scanner(dpi, threshold=None if dpi[0] == 120 else 150), pages=[0])
    assert see(*scanned.images, dpi=dpi).share_found(scanned.truth) > least


@pytest.mark.parametrize("dpis", [[72, 72, 72], [300, 72, 300]], ids=["every page", "one page"])
def test_a_wrong_dpi_leaves_sizes_comparable(see, image, dpis):
    words = see(image, image, image, dpis=[(dpi, dpi) for dpi in dpis]).layout.words
    assert [np.median(words.size[words.leaf == leaf]) for leaf in range(3)] == pytest.approx([4.6] * 3, abs=0.3)


def test_curved_lines_are_followed_with_a_warning(see, image, truth, seen):
    def sag(x):
        return 40 * (x / image.shape[1]) ** 4 + 60 * (x / image.shape[1] - 0.5) ** 2

    y, x = np.indices(image.shape, np.float32)
    curled = see(cv2.remap(image, x, y - sag(x), cv2.INTER_NEAREST, borderValue=255))
    assert curled.share_found(truth, move=lambda x, y: (x, y + sag(x * 300 / 72) * 72 / 300)) > 0.97
    assert curled.layout.warnings == ("The lines are curved on page 1, so sentences there may be broken.",)
    assert seen.layout.warnings == ()


@pytest.mark.parametrize("shade", [0, 255, 180])
@pytest.mark.parametrize("shape", [(1, 1), (3, 5000), (1100, 850)])
def test_a_blank_page_has_a_leaf_and_no_words(see, shape, shade):
    layout = see(np.full(shape, shade, np.uint8)).layout
    assert (len(layout.leaves), len(layout.words)) == (1, 0)


def test_blank_backs_change_nothing(see, image, truth):
    back = np.full_like(image, 255)
    back[900:903, 700:703] = 0
    seen = see(image, back)
    assert [leaf.page for leaf in seen.layout.leaves] == [0, 1]
    assert set(seen.layout.words.leaf) == {0}


@pytest.mark.parametrize("seed", range(12))
def test_scribbles_raise_no_error(see, seed):
    rng = np.random.default_rng(seed)
    page = np.full(rng.integers(20, 600, 2), 255, np.uint8)
    for x, y, across, down in rng.integers(1, (*page.shape[::-1], 14, 14), (3 ** (seed % 6), 4)).tolist():
        cv2.ellipse(page, (x, y), (across, down), 0, 0, 300, 0, 2)
    layout = see(page).layout
    assert np.isfinite(layout.words.box).all()
    assert (layout.words.box[:, 2:] > layout.words.box[:, :2]).all()


def test_a_title_page_in_capitals_is_not_turned_over_for_a_few_blots(see):
    page = np.full((3300, 2550), 255, np.uint8)
    for text, y in (("THE BUILDING OF THE WEIR", 900), ("HELEN REED", 2000)):
        cv2.putText(page, text, (600, y), cv2.FONT_HERSHEY_COMPLEX, 2, 0, 6)
        for x in np.flatnonzero(page[y - 3] == 0)[::80]:  # ink that has run
            page[y - 3 : y + 16, x : x + 5] = 0
    assert see(page).layout.leaves[0].quarter_turns == 0
