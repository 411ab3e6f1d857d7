import numpy as np

from docsum_gui.core.cues import Cue
from docsum_gui.core.words import NO_TERM, Ending, Opening
from docsum_gui.pages.text.terms import spelled_columns


def test_forms_of_a_word_are_one_term():
    texts = ["Fields,", "“ﬁeld”", "(fielded).", "river", "—"]
    term = spelled_columns(texts, np.zeros(5, bool)).term
    assert term.tolist() == [0, 0, 0, 1, NO_TERM]


def test_both_halves_of_a_broken_word_are_the_whole():
    columns = spelled_columns(["Con-", "clusion.", "conclusions", "con"], np.array([False, True, False, False]))
    assert columns.term.tolist() == [0, 0, 0, 1]
    assert columns.cue.tolist() == [Cue.CONCLUSION] * 3 + [Cue.NONE]
    assert columns.opening[:2].argmax(axis=1).tolist() == [Opening.CAPITAL, Opening.LOWER]
    assert columns.ending[:2].argmax(axis=1).tolist() == [Ending.HYPHEN, Ending.PERIOD]
