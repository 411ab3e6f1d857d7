from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.recognize.consistency import consistent, with_noughts
from docsum_gui.recognize.context import WordLinks, settle

ENGLISH = "the board met and heard that the old light had failed in the fog".split()  # noqa: SIM905


def settled(words, **links):
    """Each word is clear, or else a dict of its spellings, the likeliest first."""
    candidates = {row: tuple(word.items()) for row, word in enumerate(words) if isinstance(word, dict)}
    text, sureness = zip(*(candidates.get(row, [(word, 1.0)])[0] for row, word in enumerate(words)), strict=True)
    return settle(text, np.array(sureness), candidates, replace(WordLinks.apart(len(words)), **links)).text


def test_a_word_list_settles_a_doubtful_word():
    assert settled([*ENGLISH, {"harbonr": 0.7, "harbour": 0.3}])[-1] == "harbour"


def test_a_clear_word_is_never_changed():
    assert settled([*ENGLISH, "tbe"], term=np.array([0, *range(1, len(ENGLISH)), 0]))[-1] == "tbe"


def test_the_list_is_that_of_the_documents_language():
    doubtful = {"chien": 0.5, "chief": 0.5}
    assert settled([*ENGLISH, doubtful])[-1] == "chief"
    assert settled(["le", "garçon", "est", "dans", "la", "forêt", "avec", "son", doubtful])[-1] == "chien"


def test_a_name_is_settled_by_its_clear_prints():
    assert settled([*ENGLISH, "Zwickleby", {"Zwicklehy": 0.8, "Zwickleby": 0.2}])[-1] == "Zwickleby"


def test_a_class_votes():
    words = ["cat", "eat"] * 4 + [{"eat": 0.6, "cat": 0.4}]
    assert settled(words, term=np.array([0, 1] * 4 + [0]))[-1] == "cat"
    assert settled(words, term=np.array([0, 1] * 4 + [1]))[-1] == "eat"


def test_a_number_is_not_outvoted():
    assert settled(["1883"] * 9 + [{"1888": 0.6, "1883": 0.4}], term=np.zeros(10, int))[-1] == "1888"


def test_a_confusion_learned_from_common_words_settles_a_name():
    name = {"Quorncby": 0.6, "Quorneby": 0.4}
    assert settled([*ENGLISH, name])[-1] == "Quorncby"
    assert settled([*ENGLISH, *[{"thc": 0.7, "the": 0.3}] * 12, name])[-1] == "Quorneby"


def test_a_broken_word_is_judged_whole():
    words = ["the", "govern-", {"meat": 0.6, "ment": 0.4}]
    links = {"line": np.array([0, 0, 1]), "term": np.array([0, 1, 1]), "continues": np.array([False, False, True])}
    assert settled(words, **links) == ["the", "govern-", "ment"]


@pytest.mark.parametrize(
    ("read", "meant"),
    [("colleGe:", "college:"), ("PHILOsOPHY", "PHILOSOPHY"), ("(178o)", "(1780)"), ("I9o4", "1904")]
    + [(word, word) for word in ("McCoy", "mRNA", "PDFs", "pH", "H2O", "Jean-Paul", "O'Neill", "1st", "CO2")],
)
def test_a_doubtful_word_is_made_consistent(read, meant):
    assert consistent(read) == meant


def test_clear_print_may_be_inconsistent():
    assert settled(["PowerPoint", {"colleGe": 0.6, "colleGc": 0.3}]) == ["PowerPoint", "college"]


def test_a_digit_within_a_word_is_doubted_but_not_in_a_code():
    assert settled([*ENGLISH, {"zw1ckle": 0.8, "zwickle": 0.2}])[-1] == "zwickle"
    assert settled([*ENGLISH, {"p53x": 0.6, "pS3x": 0.4}])[-1] == "p53x"


def test_a_letter_that_the_document_lacks_is_doubted():
    assert settled([*ENGLISH, {"Zwiðle": 0.8, "Zwidle": 0.2}])[-1] == "Zwidle"


@pytest.mark.parametrize(
    ("read", "meant"), [("178o,", "1780,"), ("17o8", "1708"), ("2oth", "20th"), ("18o", "18o"), ("H2o", "H2o")]
)
def test_an_old_style_nought_is_a_digit(read, meant):
    assert with_noughts(read) == meant


def test_a_cyrillic_word_gets_one_case():
    assert consistent("гаВань") == "гавань"
