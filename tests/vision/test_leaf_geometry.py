"""A leaf maps points to its page and back, be it flat, seen at a slant or curled."""

import numpy as np
import pytest

from docsum_gui.core.layout import Box, Leaf

SLANT = np.array([[1, 0, 10], [0, 1, 20], [0, 0.005, 1]])
CURL = [[0, 0.1, 0], [0, 0.05, 0]]


def test_a_slant_shrinks_the_far_end():
    leaf = Leaf(0, 100, 200, SLANT)
    assert leaf.quads(np.array([[0, 0, 100, 200]]))[0].tolist() == [[10, 20], [110, 20], [55, 110], [5, 110]]
    assert leaf.steps(Box(0, 200, 100, 200))[:, 0] == pytest.approx([0.5, 0])
    assert not leaf.is_affine


def test_a_curl_lowers_the_middle_of_a_line():
    leaf = Leaf(0, 100, 200, np.eye(2, 3), curl=CURL)
    assert leaf.to_page(np.array([[0, 0], [50, 0], [25, 100]])).tolist() == [[0, 0], [50, 20], [25, 107.5]]


def test_the_way_back():
    leaf, points = Leaf(0, 100, 200, SLANT, curl=CURL), np.random.default_rng(0).uniform(0, 100, (5, 3, 2))
    assert leaf.from_page(leaf.to_page(points)) == pytest.approx(points, abs=0.01)
