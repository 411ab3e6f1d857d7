import numpy as np
import pytest

from docsum_gui.summary.features.published import fixed_phrases
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.scoring import gather_evidence
from docsum_gui.summary.stopwords import stop_odds


@pytest.fixture
def features():
    def features(document, kind):
        prose = Prose.of(document)
        return gather_evidence(prose, stop_odds(prose) > 0, kind).sentences

    return features


def test_each_model_has_its_own_bounds_on_length(written, filler, features):
    document = written(filler[0], " ".join(f"It is {'so ' * (words - 3)}cold." for words in (4, 5, 6, 40, 41)))
    assert features(document, "chen-bloomberg")["length"][4:].tolist() == [False, True, True, True, False]
    assert features(document, "kupiec")["length"][4:].tolist() == [False, False, True, True, True]


def test_location_tells_apart_the_first_ten_and_last_five_paragraphs(written, filler, features):
    location = features(written(*filler), "kupiec")["location"].reshape(20, 4)
    assert not location[10:15].any()
    ends = np.vstack([location[:10], location[15:]])
    assert np.array_equal(ends[:, 1], ends[:, 2])
    assert sorted(ends[:, [0, 1, 3]].ravel()) == list(range(1, 46))


def test_the_ten_richest_in_keywords_are_thematic(written, filler, features, find):
    rich = "Herring eat what herring find, and herring are what herring eat."
    document = written(*filler[:10], " ".join([rich] * 9), "It was not as it had been for them.", *filler[10:])
    thematic = features(document, "chen-bloomberg")["thematic"]
    assert thematic.sum() == 10
    assert thematic[find(document, rich)].all()
    assert not thematic[find(document, "It was not as")].any()


def test_a_fixed_phrase_or_a_heading_that_sums_up_marks_a_sentence(written, filler, features, find):
    letter = "The tides are the subject of this letter, as they were of the last."
    astride = "The keeper was sure of this. Letter after letter was sent to him."
    document = written(filler[0], "## Methods", letter, astride, "## Results", "### Tides", filler[1])
    marked = np.flatnonzero(features(document, "kupiec")["fixed phrase"]).tolist()
    assert marked == [*find(document, letter), len(document.sentences) - 4]
    assert len(fixed_phrases()) == 26


def test_uppercase_words_must_recur_inside_sentences_and_be_no_units(written, filler, features, find):
    named, unit = "The report of the ASTM was read by all of them.", "Mercury was shaken at 50 Hz in the dark."
    document = written(filler[0], *[named, unit] * 3, "It was sent to Paris by the night train.")
    assert np.flatnonzero(features(document, "kupiec")["uppercase"]).tolist() == find(document, named)
