import json
from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.document import Sentence
from docsum_gui.core.layout import PageSize
from docsum_gui.core.marking.anchors import anchor_from_json, anchor_of, find_sentences, span_at


def anchor(document, index):
    return anchor_from_json(json.loads(json.dumps(anchor_of(document.layout, document.sentences[index].words))))


def test_every_sentence_is_found_again_after_boxes_shift_and_the_dpi_changes(of_scan):
    document, layout = of_scan.document, of_scan.document.layout
    later = replace(
        layout,
        pages=tuple(PageSize(2 * width, 2 * height) for width, height in layout.pages),
        words=replace(layout.words, box=2 * layout.words.box + 1.5),
    )
    indices = range(len(document.sentences))
    found = [find_sentences(replace(document, layout=later), anchor(document, index)) for index in indices]
    assert found == [[index] for index in indices]


@pytest.mark.parametrize("shift", [(7, -6), (0, 12), (-3, -14)])
def test_a_mark_whose_boxes_lie_a_line_out_of_place_still_falls_on_its_words(shift, of_scan):
    layout = of_scan.document.layout
    displaced = replace(layout, words=replace(layout.words, box=layout.words.box + np.tile(shift, 2)))
    for words in (sentence.words for sentence in of_scan.document.sentences):
        assert span_at(layout, anchor_of(displaced, words)).tolist() == words.tolist()


def test_a_mark_follows_its_words_when_sentences_are_split_joined_or_lost(of_scan):
    document = of_scan.document
    first, second = (sentence.words for sentence in document.sentences[:2])

    def found(*spans):
        return find_sentences(replace(document, sentences=tuple(Sentence(s, 0) for s in spans)), anchor(document, 0))

    assert found(first[:3], first[3:], second) == [0, 1]
    assert found(np.concatenate([first, second])) == [0]
    assert found(first[:-1], np.concatenate([first[-1:], second])) == [0]
    assert found(second) == found() == []


@pytest.mark.parametrize(
    "stored", [None, [], [[0, 0, 0, 1]], [[-1, 0, 0, 1, 1]], [[0, float("nan"), 0, 1, 1]], ["abcde"]]
)
def test_what_is_no_place_is_refused(stored):
    with pytest.raises(ValueError, match="a place must be"):
        anchor_from_json(stored)
