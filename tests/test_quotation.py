"""Words become text without gaining or losing any unseen."""

import dataclasses

import numpy as np
import pytest

from docsum_gui.core.document import Sentence
from docsum_gui.core.hyphenation import Hyphenation
from docsum_gui.core.quotation import quote, quoted_words
from tests.spelled import spelled


def quoted(text):
    document, transcript = spelled(text)
    return quote(document, np.arange(len(document.words)), transcript)


@pytest.mark.parametrize(
    ("printed", "wanted"),
    [
        ("a sum-\nmary", "a summary"),
        ("a maximum-\nentropy-inspired parser", "a maximum-entropy-inspired parser"),
        ("knowledge-\nbased", "knowledge-based"),
        ("there-\nfore some-\nthing", "therefore something"),
        ("Anglo-\nSaxon DNA-\nbinding CONSTI-\nTUTION", "Anglo-Saxon DNA-binding CONSTITUTION"),
        ("pages 12-\n14", "pages 12-14"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("a thous-\nand", "a thousand"),
        ("pre- and post-war", "pre- and post-war"),
        ("soft\u00ad\nball", "softball"),
        ("a dash -\nthen", "a dash - then"),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_only_if_it_is_the_words_own(printed, wanted):
    assert quoted(printed) == wanted


def test_halves_with_no_hyphen_are_joined_only_after_a_drop_cap_or_into_a_word():
    document, transcript = spelled("“T\nwas black;\nand the\nend of a sum\nmary.")
    document.words.continues[[1, 3, 5, 9]] = True
    assert quote(document, np.arange(10), transcript) == "“Twas black; and the end of a summary."


def test_the_documents_own_spelling_decides():
    assert Hyphenation(["to-day", "to-", "day"]).keeps_hyphen("to-", "day")
    assert not Hyphenation(["wellknown", "well-", "known"]).keeps_hyphen("well-", "known")


def test_covered_words_are_one_gap_whatever_the_transcript_says_of_them():
    assert quoted("paid #Quillon\n#Varnaby in March") == "paid […] in March"
    assert quoted("the in-\n#formant left") == "the in- […] left"


def test_a_formula_that_is_passed_over_is_a_gap():
    document, transcript = spelled("we have\nx=y\nwhere x is small")
    sentence = Sentence(np.delete(np.arange(7), 2), 0)
    document = dataclasses.replace(document, sentences=(sentence,), omitted_after=frozenset({1}))
    assert quote(document, sentence.words, transcript) == "we have […] where x is small"
    assert quote(document, np.arange(7), transcript) == "we have x=y where x is small"
    assert quote(document, np.arange(2), transcript) == "we have […]"


def test_a_word_that_could_not_be_spelled_is_a_gap_and_a_doubtful_one_is_flagged():
    document, transcript = spelled("he did ?not ?agree")
    transcript = dataclasses.replace(transcript, text=("he", "did", "", "agree"))
    words = quoted_words(document, np.arange(4), transcript)
    assert [(word.text, word.doubtful) for word in words[2:]] == [("[…]", False), ("agree", True)]
