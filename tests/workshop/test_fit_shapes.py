"""The fitting of the shape networks still teaches what vision asks of them."""

import random

import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import Ending, Opening
from docsum_gui.vision.words.shapes import shipped_shapes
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
    words = word_examples(scan, shapes.space, shapes.head, shapes.tail)

    assert len(heads.ink) > 0.85 * len(scan.truth)
    assert np.mean((shapes.space(spaces.ink, spaces.measures)[0] > 0) == spaces.answers) > 0.97
    assert np.mean(shapes.head(heads.ink, heads.measures)[0].argmax(axis=1) == heads.answers[:, 0]) > 0.9
    assert np.mean(shapes.tail(tails.ink, tails.measures)[0].argmax(axis=1) == tails.answers[:, 0]) > 0.9
    cue, chance = shapes.likeliest_cues(words.ink, words.measures)
    assert np.mean(np.where(chance > 0.5, cue, Cue.NONE) == words.answers[:, 4]) > 0.9


def test_the_shipped_networks_were_fitted_to_the_labels_that_the_code_has():
    shapes = shipped_shapes()
    assert shapes.head.metadata["labels"].split() == list(Opening.__members__)
    assert shapes.tail.metadata["labels"].split() == list(Ending.__members__)
    assert {"NONE", *shapes.cues.metadata["labels"].split()} == set(Cue.__members__)
