"""The compiled loops agree with OpenCV or NumPy where those can do the same, and stay in bounds on odd input."""

from contextlib import suppress
from importlib.machinery import EXTENSION_SUFFIXES

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docsum_gui.pages.raster import Bitmap
from docsum_gui.vision import ink_loops
from docsum_gui.vision.clean import pixel_loops, shade
from docsum_gui.vision.components import find_components
from docsum_gui.vision.lines import baseline_loops, line_loops, strip_loops
from docsum_gui.vision.lines.finding import CURLED, FLAT, TextLines
from docsum_gui.vision.lines.fonts import HEIGHTS, find_profiles
from docsum_gui.vision.lines.strip import BASELINE, BREAK, MARGINS, ROWS, X_HEIGHT, Sampler, cut_strip
from docsum_gui.vision.words import class_loops, word_loops

quick = settings(max_examples=30, deadline=None)
dice = st.integers(0, 2**32 - 1).map(np.random.default_rng)
NO_RULES = np.empty((0, 3))


def inked(rng):
    return rng.random((rng.integers(2, 140), rng.choice([rng.integers(2, 200), 64, 128]))) < rng.random()


def any_boxes(rng, count):
    corners = rng.integers(0, 80, (count, 2))
    return np.hstack([corners, corners + rng.integers(1, 16, (count, 2))]).astype(float)


def one_line(left, right, *curve):
    ends = np.array([[left], [right], [(left + right) / 2]], float)
    return TextLines(*ends, np.array([[*curve, 0, 0, 0, 0][:5]], float), np.array([20.0]), np.array([9]))


@pytest.mark.parametrize(
    "module", [class_loops, baseline_loops, pixel_loops, ink_loops, line_loops, strip_loops, word_loops]
)
def test_the_loops_are_compiled(module):
    assert module.__file__.endswith(tuple(EXTENSION_SUFFIXES))


@quick
@given(dice)
def test_components_are_those_of_opencv(rng):
    ink = inked(rng)
    left, top, width, height, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))[2][1:].T
    expected = sorted(zip(left, top, left + width, top + height, strict=True))
    for image in (Bitmap.of_ink(ink), ink * np.uint8(255)):
        assert sorted(map(tuple, find_components(image).boxes)) == expected


@quick
@given(dice)
def test_coarse_looks_at_a_bitmap_are_those_at_its_bytes(rng):
    bitmap, (step, across) = Bitmap.of_ink(ink := inked(rng)), rng.integers(1, 4, 2).tolist()
    pixels = ink * np.uint8(255)
    assert np.array_equal(shade.transposed(bitmap).rows, np.packbits(ink.T, axis=1))
    assert cv2.absdiff(shade.halved(bitmap), shade.halved(pixels)).max() <= 1
    for image in (Bitmap.of_ink(whole := ink[:, :1].repeat(16, axis=1) ^ (np.arange(16) > 11)), whole * np.uint8(255)):
        means = np.empty((1, 2), np.float32)
        pixel_loops.mean_cells(*shade.memory_of(image), np.array([8.0, len(ink)]), len(ink), means)
        assert means[0] == pytest.approx([ink[:, 0].mean(), 0.5], abs=0.01)

    halves = Bitmap.of_ink(shade.halved(pixels) > shade.INK_LEVEL)
    runs = ink_loops.find_runs(bitmap.rows, bitmap.width, 1, ink.size)
    assert np.array_equal(runs, ink_loops.find_runs(halves.rows, halves.width, 0, ink.size))
    assert ink_loops.find_runs(bitmap.rows, bitmap.width, 1, len(runs) - 1) is None or not len(runs)

    expected = np.zeros(ink[::step, ::step].shape, np.uint8)
    for height, width in ((2 * across, across), (across, 2 * across)):
        block = np.ones((height, width), np.uint8)
        corners = cv2.erode(pixels[::step, ::step], block, anchor=(0, 0), borderValue=0)
        expected |= cv2.dilate(corners, block, anchor=(width - 1, height - 1))
    expected = expected[::across, ::across] > 0
    for image in (bitmap, ~pixels):
        found = pixel_loops.find_blocks(*shade.memory_of(image), 128, step, 2 * across, across)
        assert np.array_equal(found[:, : expected.shape[1]], expected)


def test_lone_pixels_are_counted_in_their_cells():
    ink = np.zeros((20, 64), bool)
    ink[[1, 5, 5, 9, 9, 13, 14], [9, 15, 16, 40, 47, 20, 20]] = True
    for image in (Bitmap.of_ink(ink), ink * np.uint8(255)):
        pixel_loops.count_grains(
            *shade.memory_of(image), 4, np.array([32.0, 10]), counts := np.zeros((2, 2), np.float32)
        )
        assert counts.tolist() == [[1, 2], [0, 0]]


def test_a_grey_page_is_divided_by_its_paper():
    grey, paper = np.array([[0, 100, 200, 250]] * 2, np.uint8), np.full((1, 4), 200, np.float32)
    assert pixel_loops.divide_by_paper(grey, 1 / paper, 301).tolist() == [[255, 150, 0, 0]] * 2


@pytest.mark.parametrize("stiffness", [FLAT, CURLED])
def test_a_baseline_passes_through_the_feet_and_over_the_descenders(stiffness):
    left = np.arange(60) * 20.0
    foot, descends = 100 + 0.01 * (left - 590), np.arange(60) % 7 == 3
    boxes = np.column_stack([left, foot - 20 - 10 * (np.arange(60) % 3 == 0), left + 16, foot + 8 * descends])
    [fit], [count] = baseline_loops.fit_baselines(boxes, np.zeros(60, int), 500, np.array(stiffness))
    assert count == 60
    assert fit[:5] == pytest.approx([0, 1196, 30, 100, 5], abs=0.1)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("degrees", [0, 1, -3, 9, 90, 178, 271])
def test_a_line_is_read_as_opencv_would(degrees, packed):
    blots = cv2.GaussianBlur(np.random.default_rng(0).random((500, 500)), (0, 0), 3) > 0.5
    pixels = blots * np.uint8(255) if packed else cv2.GaussianBlur(blots * np.uint8(255), (0, 0), 1)
    matrix, lines, unit = cv2.getRotationMatrix2D((250, 250), degrees, 1), one_line(120, 360, 260, 0.01, 1e-4), 1.5
    sampler = Sampler.along(lines, 18, Bitmap.of_ink(blots) if packed else pixels, matrix)

    def read_by_opencv(x, rises):
        points = np.stack(np.broadcast_arrays(x[:, None], lines.baseline(0, x)[:, None] - rises), axis=-1)
        return cv2.remap(pixels, (points @ matrix[:, :2].T + matrix[:, 2] - 0.5).astype(np.float32), None, 1)

    strip = cut_strip(sampler, lines, np.array([unit * X_HEIGHT]), NO_RULES)
    assert strip.x[MARGINS[0]] == pytest.approx(120)
    expected = read_by_opencv(strip.x + unit / 2, unit * (BASELINE - 0.5 - np.arange(ROWS)))
    assert cv2.absdiff(strip.pixels, expected)[BREAK:-BREAK].mean() < 7  # half a pixel off gives 14
    profile = read_by_opencv(np.arange(120.5, 360), 20 * HEIGHTS).mean(axis=0)
    assert find_profiles(sampler, lines).ink[0] == pytest.approx(profile, abs=12)


@quick
@given(dice, st.sampled_from([1, 1e4, 1e30, np.inf, np.nan]))
def test_a_line_that_leaves_the_page_reads_paper_there(rng, far):
    rows, packed = shade.memory_of(Bitmap.of_ink(inked(rng)) if rng.random() < 0.5 else inked(rng).view(np.uint8))
    lines = one_line(*rng.uniform(-200, 200, 2), *rng.normal(0, 1, 3) * (far, 1, 0.1))
    matrix, unit, columns = (
        np.eye(2, 3) + rng.normal(0, 0.5, (2, 3)),
        rng.uniform(0.1, 40, 1),
        np.array([[300, 0, 300]]),
    )
    strip = strip_loops.read_lines(rows, packed, matrix, lines, lines.left, unit, columns, 20.5)[0]
    profile = strip_loops.sum_rows(rows, packed, matrix, lines, HEIGHTS)
    assert far < 1e9 or not (strip.any() or (profile > 0).any())


@quick
@given(dice, st.integers(0, 60), st.sampled_from([1, -1, np.nan]))
def test_boxes_in_any_disorder_are_linked_or_refused(rng, count, odd):
    boxes = any_boxes(rng, count)
    boxes[rng.random(boxes.shape) < 0.05] *= odd
    with suppress(*([] if odd == 1 else [IndexError, ValueError, MemoryError])):
        left, right = line_loops.neighbours(boxes, 8)
        crosses = line_loops.crosses_gutter(boxes, left, right, 8, any_boxes(rng, 2) * 3 - 50)
        assert odd != 1 or (len(crosses) == len(left) and (boxes[left, 0] <= boxes[right, 0]).all())


@quick
@given(dice)
def test_a_strip_is_packed_and_its_words_are_measured(rng):
    pixels = rng.integers(0, 256, (200, ROWS), np.uint8) * (rng.random((200, 1)) < 0.7)
    bits, (start, width) = strip_loops.pack_columns(pixels, 110), rng.integers(1, 99, (2, 9))
    assert np.array_equal(bits, (pixels > 110) @ (1 << np.arange(ROWS)))
    soft = cv2.GaussianBlur((pixels[:, ::2] / 4 + pixels[:, 1::2] / 4), (1, 3), 0)
    assert np.abs(strip_loops.soften(pixels) - soft)[1:-1].max() <= 1
    words = [pixels[first : first + count] > 110 for first, count in zip(start, width, strict=True)]
    assert word_loops.measure_ink(bits, start, start + width)[0].tolist() == [word.sum() for word in words]


BLANK, BITS, ONE = np.zeros((9, ROWS), np.uint8), np.zeros(9, np.uint32), np.ones(1, int)
SOFT, RUN = BLANK[:, :14].copy(), np.array([[0, 0, 5]], np.int32)


@pytest.mark.parametrize(
    ("loop", "arguments"),
    [
        (ink_loops.find_runs, (BLANK, 8 * ROWS + 1, 0, 9)),
        (ink_loops.find_runs, (BLANK.astype(int), 8, 0, 9)),
        (pixel_loops.find_blocks, (BLANK, False, 9, 0, 2, 1)),
        (pixel_loops.halve_bits, (BLANK, 4 * ROWS + 1)),
        (pixel_loops.mean_cells, (BLANK, True, np.ones(2), 1, np.ones((10, 1), np.float32))),
        (ink_loops.bound_runs, (RUN, -ONE, 1)),
        (ink_loops.paint_runs, (RUN, 1, 0, BLANK)),
        (ink_loops.connected, (1, ONE, ONE)),
        (pixel_loops.divide_by_paper, (BLANK, np.ones((2, 3), np.float32), 255)),
        (baseline_loops.fit_baselines, (np.ones((2, 4)), ONE, 9, np.array(FLAT))),
        (line_loops.crosses_gutter, (np.ones((1, 4)), 0 * ONE, ONE, 9, np.empty((0, 4)))),
        (line_loops.crosses_gutter, (np.array([[0, 0, np.nan, 9], [0, 0, 9, 9]]), ONE, ONE, 9, np.empty((0, 4)))),
        (strip_loops.pack_columns, (SOFT, 9)),
        (strip_loops.soften, (SOFT,)),
        (word_loops.narrow, (BITS, ONE, 11 * ONE, 1)),
        (word_loops.measure_strokes, (BLANK, -ONE, ONE)),
        (word_loops.cut_gaps, (SOFT, 9 * ONE, 11 * ONE, ONE)),
        (word_loops.cut_words, (BITS, SOFT, np.array([[1], [8]]), np.zeros((2, 1), int))),
        (word_loops.copy_runs, (BITS, ONE, 9 * ONE)),
        (word_loops.match_images, (BITS, 10 * ONE, 0 * ONE, 0 * ONE)),
        (class_loops.mean_canvases, (BLANK, 0 * ONE, 2 * ONE)),
    ],
)
def test_what_would_leave_an_array_is_refused(loop, arguments):
    with pytest.raises((IndexError, ValueError)):
        loop(*arguments)
