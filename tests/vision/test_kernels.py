"""Each compiled kernel agrees with its NumPy twin, and refuses what would take it out of bounds."""

from unittest.mock import patch

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docsum_gui.vision import kernels

pytestmark = pytest.mark.skipif(not kernels.compiled, reason="the kernels are not built")
quick = settings(max_examples=40, deadline=None)
seeds = st.integers(0, 2**32 - 1)


def both(kernel, *arguments):
    with patch.object(kernels, "compiled", None):
        twin = kernel(*arguments)
    return kernel(*arguments), twin


@st.composite
def shades(draw):
    rng, shape = np.random.default_rng(draw(seeds)), draw(st.tuples(st.integers(1, 30), st.integers(1, 70)))
    return rng.integers(0, 256, shape, np.uint8)[:, :: draw(st.sampled_from([1, -1, 2]))]


@quick
@given(shades(), st.sampled_from([1, 2]), st.integers(0, 255), st.integers(0, 900))
def test_runs(shade, pixel, level, room):
    np.testing.assert_equal(*both(kernels.find_runs, shade, pixel, level, room))


@quick
@given(shades(), st.integers(0, 255), seeds)
def test_labels_and_boxes(shade, level, seed):
    runs = kernels.find_runs(shade, 1, level, shade.size)
    label, twin = both(kernels.label_runs, runs)
    assert label.tolist() == twin.tolist()
    assert label.max(initial=-1) + 2 == cv2.connectedComponents((shade > level).astype(np.uint8))[0]
    homography = np.eye(3) + np.random.default_rng(seed).normal(0, 0.1, (3, 3)) * [[1], [1], [0.01]]
    np.testing.assert_allclose(*both(kernels.bound_runs, runs, label, homography), atol=1e-9)


@quick
@given(seeds, st.integers(1, 9), st.integers(0, 40))
def test_channels(seed, reach, count):
    rng = np.random.default_rng(seed)
    row, column = rng.integers(reach, 30 - reach, count), rng.integers(1, 11, count)
    np.testing.assert_equal(*both(kernels.trace_channels, row, column, rng.random((30, 12)) < 0.2, reach, 3))


@pytest.mark.parametrize(
    ("kernel", "arguments"),
    [
        (kernels.find_runs, (np.zeros((4, 4), np.uint8), 3, 110, 9)),
        (kernels.bound_runs, (np.zeros((1, 3), int), np.array([-1]), np.eye(3))),
        (kernels.bound_runs, (np.zeros((2, 3), int), np.array([0]), np.eye(3))),
        (kernels.trace_channels, (np.array([8]), np.array([1]), np.zeros((10, 3), bool), 2, 3)),
    ],
)
def test_bounds_are_checked(kernel, arguments):
    with pytest.raises(ValueError, match=r"runs? |grid"):
        kernel(*arguments)
