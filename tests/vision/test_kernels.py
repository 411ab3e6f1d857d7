"""Each compiled kernel agrees with its twin in every build, and refuses what would take it out of bounds."""

import ctypes
from unittest.mock import patch

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docsum_gui import native
from docsum_gui.core.network import Network
from docsum_gui.pages.bitmap import Bitmap
from docsum_gui.vision import groups, runs
from docsum_gui.vision.boxes import count_overlaps, paint_cells
from docsum_gui.vision.clean import shade
from docsum_gui.vision.clean.normalize import divide_by_paper
from docsum_gui.vision.geometry import deskew
from docsum_gui.vision.lines import baselines, gutters
from docsum_gui.vision.lines.finding import CURLED, FLAT, TextLines
from docsum_gui.vision.lines.neighbours import neighbours
from docsum_gui.vision.lines.sampling import Grid, Sampler
from docsum_gui.vision.lines.strip import ROWS, Strip
from docsum_gui.vision.words import ends, hitmiss
from docsum_gui.vision.words import images as word_images
from docsum_gui.vision.words.image_network import ImageNetwork
from docsum_gui.vision.words.spaces import ColumnRuns

pytestmark = pytest.mark.skipif(not native.compiled, reason="the kernels are not built")
BUILDS = [ctypes.CDLL(str(path)) for path in native.libraries()]
quick = settings(max_examples=30, deadline=None)
dice = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def agreed(compute, slack=0):
    """What the twin gives. The builds must give just the same as each other, and that within `slack`."""
    results = []
    for library in (None, *BUILDS):
        with patch.object(native, "compiled", library):
            results.append(compute())
    np.testing.assert_equal(results[1], results[-1])
    if slack:
        np.testing.assert_allclose(results[1], results[0], atol=slack)
    else:
        np.testing.assert_equal(results[1], results[0])
    return results[0]


def inked(rng):
    return rng.random((rng.integers(1, 140), rng.choice([rng.integers(1, 200), 64, 128]))) < rng.random()


def packed(ink):
    return Bitmap.of_ink(ink)


def any_shade(rng):
    ink = inked(rng)
    return packed(ink) if rng.random() < 0.5 else rng.integers(0, 256, ink.shape, np.uint8)[:, :: rng.choice([1, -1])]


def any_boxes(rng, count):
    corners = rng.integers(0, 80, (count, 2))
    return np.hstack([corners, corners + rng.integers(1, 16, (count, 2))]).astype(float)


def any_lines(rng, count):
    left = rng.uniform(-20, 100, count)
    curve = rng.normal(0, 1, (count, 5)) * (30, 0.1, 1e-3, 1e-5, 1e-7) + (50, 0, 0, 0, 0)
    return TextLines(left, left + 60, left + 30, curve, np.full(count, 9.0), np.full(count, 5))


def strip_of(pixels):
    return Strip(pixels, np.zeros(len(pixels), int), np.arange(len(pixels)), None, np.ones(1))


@quick
@given(dice)
def test_coarse_looks_at_a_shade(rng):
    image, (rows, columns, step, across) = any_shade(rng), rng.integers(1, (50, 50, 4, 4)).tolist()
    level = int(rng.integers(256))
    agreed(lambda: shade.halved(image))
    agreed(lambda: shade.subsampled(image, rows, columns))
    agreed(lambda: shade.find_blocks(image, level, step, 2 * across, across))
    np.testing.assert_equal(shade.lone_pixels(image, step), shade.lone_pixels(shade.as_bytes(image), step))


@quick
@given(dice, st.sampled_from([1, 2]), st.integers(0, 5000))
def test_runs(rng, pixel, room):
    image = any_shade(rng)
    agreed(lambda: runs.find_runs(image, pixel, room))


@quick
@given(dice)
def test_labels_and_boxes(rng):
    ink = inked(rng)
    found = runs.find_runs(packed(ink), 1, ink.size)
    label = agreed(lambda: runs.label_runs(found))
    assert label.max(initial=-1) + 2 == cv2.connectedComponents(ink.astype(np.uint8))[0]
    homography = np.eye(3) + rng.normal(0, 0.1, (3, 3)) * [[1], [1], [0.001]]
    agreed(lambda: runs.bound_runs(found, label, homography), 1e-9)


@quick
@given(dice, st.integers(1, 60))
def test_groups_neighbours_and_overlaps(rng, count):
    first, second = rng.integers(count, size=(2, count))
    rows, boxes, probes = rng.random((count, 11)), any_boxes(rng, count), any_boxes(rng, 9)
    agreed(lambda: groups.connected(count, first, second))
    agreed(lambda: groups.sums(rows, first))
    agreed(lambda: neighbours(boxes, 8.0))
    agreed(lambda: count_overlaps(probes, boxes))
    agreed(lambda: deskew.pile_up(*boxes.T[:2], np.arange(-30, 30, 7.0), 2.5))


@quick
@given(dice, st.sampled_from([FLAT, CURLED]))
def test_baselines(rng, stiffness):
    counts = rng.integers(1, 30, 4)
    boxes = any_boxes(rng, counts.sum()) * (9, 0.1, 9, 0.1) + rng.random((counts.sum(), 4)) + (0, 0, 9, 9)
    agreed(lambda: baselines.fit_baselines(boxes, counts, 200.0, stiffness), 1e-5)


@quick
@given(dice, st.integers(1, 9), st.integers(0, 40))
def test_channels(rng, reach, count):
    row, column, cells = rng.integers(reach, 30 - reach, count), rng.integers(1, 11, count), any_boxes(rng, 30) - 9
    blocked = agreed(lambda: paint_cells(cells, (30, 12)))
    _, channels = agreed(lambda: gutters.trace_channels(row, column, blocked, reach, 3))
    agreed(lambda: gutters.sum_cells(channels, row * 11, row * 11 + column - 3))


@quick
@given(dice, st.sampled_from([8, 28, 44]), st.sampled_from([2, 3]))
def test_lines_are_read(rng, rows, terms):
    matrix = (np.eye(3) + rng.normal(0, 1, (3, 3)) * rng.choice([0.01, 0.5]) * [[1], [1], [0.001]])[:terms]
    sampler, lines, unit = Sampler(any_shade(rng), matrix), any_lines(rng, 3), rng.uniform(0.3, 2.5, 3)
    agreed(lambda: sampler.read(lines, Grid(lines.left, unit, np.array([70, 0, 9]), unit, 20.5, rows)), 1)


def test_a_line_is_read_where_opencv_would():
    image = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 256, (99, 99), np.uint8), (0, 0), 1)
    one = np.ones(1)
    lines = TextLines(10 * one, 70 * one, 40 * one, np.array([[60, 0, 0, 0, 0.0]]), 9 * one, one)
    read = Sampler(image, np.eye(2, 3)).read(lines, Grid(10 * one, 1.5 * one, np.array([40]), 1.5 * one, 20.5, ROWS))
    matrix = np.array([[1.5, 0, 10.25], [0, 1.5, 28.75]])
    expected = cv2.warpAffine(image, matrix, (40, ROWS), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    assert cv2.absdiff(read.T.copy(), expected).max() <= 1


@quick
@given(dice, st.integers(1, 9))
def test_strips_and_their_words(rng, count):
    pixels = rng.integers(0, 256, (200, ROWS), np.uint8) * (rng.random((200, 1)) < 0.7)
    start, width = rng.integers(9, 120, (2, count)), rng.integers(1, 60, (2, count)) * [[1], [rng.integers(2)]]
    words, rest = map(ColumnRuns, start, start + width)
    columns, pairs = words.start[:, None] + ends.HEAD_COLUMNS, rng.integers(count, size=(2, 7))
    agreed(
        lambda: [
            (strip := strip_of(pixels)).bits,
            strip.soft,
            *(strip.seek(7 * columns, way, (4, 6)) for way in (1, -1)),
        ]
    )
    agreed(lambda: ends.end_features(strip := strip_of(pixels), words, columns, ends.stroke_weight(strip, words)))
    images, _ = word_images.cut_word_images(strip_of(pixels), words, rest)
    agreed(lambda: word_images.cut_word_images(strip_of(pixels), words, rest)[1], 1e-6)
    agreed(lambda: images.take(pairs[0]).bits)
    agreed(lambda: hitmiss.outliers(images, *pairs))


@quick
@given(dice, st.integers(0, 20), st.integers(1, 99), st.sampled_from([16, 48, 20]))
def test_a_first_layer_in_whole_numbers(rng, count, width, units):
    layers = tuple((rng.normal(0, 0.1, shape), rng.normal(0, 1, shape[1])) for shape in ((width, units), (units, 3)))
    stored, inputs = Network(layers).to_json(), rng.normal(0, 2, (count, width)) * (rng.random(width) < 0.6)
    expected = Network.from_json(stored)(inputs)
    np.testing.assert_allclose(ImageNetwork.from_json(stored)(inputs), expected, atol=2e-3)


@quick
@given(dice, st.floats(255, 750))
def test_division_by_the_paper(rng, full):
    grey, paper = (rng.integers(0, 256, rng.integers(1, most, 2), np.uint8) for most in (90, 9))
    agreed(lambda: divide_by_paper(grey, paper, full))


BLANK, ONE = np.zeros((9, ROWS), np.uint8), np.ones(1, int)


@pytest.mark.parametrize(
    ("kernel", "arguments"),
    [
        (shade.find_blocks, (BLANK, 9, 0, 2, 1)),
        (shade.subsampled, (BLANK.astype(int), 2, 2)),
        (runs.find_runs, (BLANK, 3, 9)),
        (runs.bound_runs, (np.zeros((1, 3), int), -ONE, np.eye(3))),
        (runs.bound_runs, (np.zeros((2, 3), int), ONE, np.eye(3))),
        (groups.connected, (1, ONE, ONE)),
        (groups.sums, (np.ones((1, 3)), -ONE)),
        (baselines.fit_baselines, (np.ones((2, 4)), ONE, 9, FLAT)),
        (gutters.trace_channels, (8 * ONE, ONE, np.zeros((10, 3), bool), 2, 3)),
        (gutters.sum_cells, (BLANK, ONE, BLANK.size * ONE)),
        (Sampler(BLANK, np.eye(3)).read, (any_lines(np.random.default_rng(0), 1), Grid(ONE, ONE, ONE, ONE, 0, 7))),
        (ImageNetwork(((np.ones((9, 16)), np.ones(16)),) * 2), (BLANK,)),
        (strip_of, (BLANK[:, 1:],)),
        (ends.measure_strokes, (strip_of(BLANK), ColumnRuns(ONE, 9 * ONE))),
        (word_images.copy_runs, (np.zeros(3, np.uint32), ONE, 3 * ONE)),
        (word_images.stretch_words, (BLANK[:, :14].copy(), np.array([[0], [5], [3], [5]]))),
        (hitmiss.outliers, (word_images.WordImages(np.zeros(3, np.uint32), 4 * ONE), 0 * ONE, 0 * ONE)),
    ],
)
def test_bounds_are_checked(kernel, arguments):
    with pytest.raises(ValueError, match=r"bounds|runs? |width|block|bytes"):
        kernel(*arguments)
