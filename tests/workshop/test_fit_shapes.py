"""The fitting of the shape networks still teaches what vision asks of them."""

import random

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.network import Network
from docsum_gui.core.words import Ending, Opening
from docsum_gui.vision.words.shapes import shipped_shapes
from workshop.descent import choice_gradient, descend
from workshop.fit_shapes.dataset import end_examples, space_examples, word_examples
from workshop.fit_shapes.scans import scan_strips
from workshop.fit_shapes.specimens import cue_words, specimen
from workshop.typeset import TIMES


def test_the_labels_of_a_new_specimen_agree_with_the_shipped_networks(printed):
    prose = [word.text for word in printed.truth.words]
    [scan] = scan_strips(
        [specimen(TIMES, 11, prose, cue_words(set(Cue) - {Cue.NONE}), random.Random(1))], seed=1, complete=True
    )
    shapes = shipped_shapes()
    spaces, (heads, tails) = space_examples(scan), end_examples(scan, shapes.space)
    prints = word_examples(scan, shapes.space, shapes.head, shapes.tail)

    assert len(heads.inputs) > 0.85 * len(scan.truth)
    assert np.mean((shapes.space(spaces.inputs) > 0) == spaces.answers) > 0.97
    assert np.mean(shapes.head(heads.inputs)[:, : len(Opening)].argmax(axis=1) == heads.answers[:, 0]) > 0.9
    assert np.mean(shapes.tail(tails.inputs)[:, : len(Ending)].argmax(axis=1) == tails.answers[:, 0]) > 0.9
    assert np.mean(shapes.cue_chances(prints.inputs).argmax(axis=1) == prints.answers[:, 4]) > 0.9


def test_descent_learns_what_no_straight_line_parts_and_the_file_keeps_it():
    points = np.random.default_rng(0).uniform(4, 6, (400, 2)).astype(np.float32)
    classes = ((points[:, 0] > 5) ^ (points[:, 1] > 5)).astype(int)
    batches = [(points, lambda outputs: choice_gradient(outputs, classes))] * 1000
    network = descend((2, 32, 2), batches, len(batches), points.mean(axis=0))
    stored = Network.from_json(network.to_json())
    assert np.mean(stored(points).argmax(axis=1) == classes) > 0.93
