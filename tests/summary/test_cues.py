import json
from importlib.resources import files

import numpy as np
import pytest

from docsum_gui.core.cues import GENERAL_CUES, GENRE_CUES, Cue
from docsum_gui.pages.text.spelling import cue_spellings
from docsum_gui.vision.words.shapes import Shapes, shipped_shapes


@pytest.fixture
def stored():
    return json.loads(files("docsum_gui.models").joinpath("shapes.json").read_bytes())


@pytest.fixture(scope="module")
def canvases():
    inputs = len(shipped_shapes().signature.layers[0][0])
    return np.random.default_rng(0).random((200, inputs), np.float32) ** 4


def test_every_cue_but_the_initial_has_spellings():
    assert set(cue_spellings().values()) == (GENERAL_CUES | GENRE_CUES) - {Cue.INITIAL}


def test_the_genre_cues_take_nothing_from_the_general_ones(canvases):
    shapes, general = shipped_shapes(), list(GENERAL_CUES)
    chances = shapes.cue_chances(canvases)
    assert np.array_equal(chances[:, general], shapes.general_cues(canvases)[:, general])
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_the_outputs_of_a_network_go_by_their_stored_names(stored, canvases):
    names = stored["labels"]["general_cues"]
    we, table = names.index("WE"), names.index("TABLE")
    names[we], names[table] = names[table], names[we]
    swapped = Shapes.from_json(stored).cue_chances(canvases)
    assert np.array_equal(swapped[:, Cue.WE], shipped_shapes().cue_chances(canvases)[:, Cue.TABLE])


@pytest.mark.parametrize(("network", "change"), [("head", list.reverse), ("tail", list.pop), ("genre_cues", list.pop)])
def test_networks_fitted_to_other_labels_are_refused(stored, network, change):
    change(stored["labels"][network])
    with pytest.raises(ValueError, match="fitted to other labels"):
        Shapes.from_json(stored)
